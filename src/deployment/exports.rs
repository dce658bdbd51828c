//! What passes between stacks that are not nested in each other: exports, imports and `Fn::GetStackOutput`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Inputs;
use super::run::Outcome;
use super::schedule::Run;
use crate::eval::{Guard, Import, Part, Value};
use crate::report::words::{all_of, near_miss, quote};
use crate::report::{Diagnostic, Rule, Severity, Sink, rule};
use crate::rules::Cx;
use crate::source::Span;
use crate::template::graph;

rule!(DUPLICATE_EXPORT {
    id: "duplicate-export",
    category: Stacks,
    summary: "Two outputs export the same name.",
    explanation: "An export's name is unique in its account and region, so a template with a fixed export name can be deployed there only once, as a nested stack too.",
    cure: "Put `${AWS::StackName}` in the name.",
    aws_errors: &[
        "Export with name {} is already exported by stack {}",
        "Template format error: The Outputs section contains duplicate Export names: [{}]. Specify a unique name for each export.",
    ],
    cfn_lint: &["E6103"],
    sources: &["https://github.com/aws/aws-pdk/issues/239"],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          Outputs:
            Url:
              Value: !Ref Jobs
              Export: {Name: jobs}
            Arn:
              Value: !GetAtt Jobs.Arn
        -     Export: {Name: jobs}
        +     Export: {Name: jobs-arn}
    ",
});

rule!(UNKNOWN_IMPORT {
    id: "unknown-import",
    category: Stacks,
    summary: "A stack reads an export or an output that no stack gives.",
    explanation: "`Fn::ImportValue` names an export in the same account and region, and `Fn::GetStackOutput` an output of a named stack. An export is surely missing only if the request's `inventory` lists the account's exports.",
    cure: "Correct the name, or deploy the stack that gives it first.",
    aws_errors: &["No export named {} found"],
    example: "
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: !ImportValue team-nam
        +       DisplayName: !ImportValue team-name
          === request.yaml
          inventory: {exports: [team-name]}
    ",
});

rule!(IMPORT_CYCLE {
    id: "import-cycle",
    category: Stacks,
    summary: "Stacks import from each other in a circle, or a stack from itself.",
    explanation: "An export exists only once its stack has been created, so none of them can be created first.",
    cure: "Move what both need into a third stack. Within one stack, refer to the resource itself.",
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: !ImportValue jobs-name
        +       DisplayName: !GetAtt Jobs.QueueName
          Outputs:
            Name:
              Value: !GetAtt Jobs.QueueName
              Export: {Name: jobs-name}
    ",
});

/// The name of an export or an import.
#[derive(Clone, Debug)]
struct Name {
    /// The whole name, or else the known text at its start.
    text: String,
    /// For a name that is not wholly known, the known text at its end.
    ending: Option<String>,
    span: Span,
    /// It is this name whenever its line is reached.
    is_certain: bool,
    /// Its line is always reached.
    is_unconditional: bool,
    /// The nested stack that has it. Empty for the root.
    label: String,
}

impl Name {
    fn of(value: Value, label: &str) -> Self {
        let known = |part| if let Some(Part::Known(text)) = part { text.to_owned() } else { String::new() };
        Self {
            text: known(value.parts().next()),
            ending: value.text().is_none().then(|| known(value.parts().last())),
            span: value.origin.unwrap_or(value.span),
            is_certain: value.guard == value.reach,
            is_unconditional: value.guard == Guard::ALWAYS,
            label: label.to_owned(),
        }
    }

    fn may_be(&self, name: &str) -> bool {
        self.ending.as_ref().map_or(self.text == name, |ending| name.starts_with(&self.text) && name.ends_with(ending))
    }
}

/// What one run gives to other stacks and takes from them.
#[derive(Default)]
pub struct Boundary {
    exports: Vec<Name>,
    imports: Vec<Name>,
    /// The names of the root's outputs, if they are all known.
    outputs: Option<Vec<String>>,
    /// The stack and the output that each `Fn::GetStackOutput` in this account and region names.
    reads: Vec<(String, Name)>,
}

/// The exports of one tree of stacks, as they are evaluated.
#[derive(Default)]
pub struct TreeExports<'a> {
    by_name: RefCell<FxHashMap<String, Vec<(Value<'a>, &'a str)>>>,
    boundary: RefCell<Boundary>,
}

impl<'a> TreeExports<'a> {
    pub fn add(&self, cx: &Cx<'a>, label: &'a str) {
        let mut boundary = self.boundary.borrow_mut();
        for name in cx.outputs().iter().filter_map(|output| output.export).flat_map(|name| name.each()) {
            self.check_unique(cx, name, label);
            boundary.exports.push(Name::of(name, label));
        }
        for import in cx.take_imports() {
            match import {
                Import::Export(name) => boundary
                    .imports
                    .extend(name.each().filter(|name| name.text().is_some()).map(|name| Name::of(name, label))),
                Import::Output(read) if read.get("Region").is_absent() && read.get("RoleArn").is_absent() => {
                    let (stack, output) = (read.get("StackName"), read.get("OutputName"));
                    boundary.reads.extend(
                        stack.text().zip(output.text()).map(|(stack, _)| (stack.to_owned(), Name::of(output, label))),
                    );
                }
                Import::Output(_) => {}
            }
        }
        if label.is_empty() && !cx.template.has_more_outputs && !cx.template.expansion.has_unknown_macro {
            boundary.outputs = Some(cx.outputs().iter().map(|output| output.declaration.name.to_owned()).collect());
        }
    }

    fn check_unique(&self, cx: &Cx<'a>, name: Value<'a>, label: &'a str) {
        const MOST_NAMESAKES: usize = 16;
        let mut by_name = self.by_name.borrow_mut();
        let namesakes = by_name.entry(name.render()).or_default();
        if let Some(&(earlier, owner)) = namesakes
            .iter()
            .find(|(earlier, _)| earlier.is_same(&name) && cx.guards().and(earlier.guard, name.guard).is_possible())
        {
            let stack = |label: &str| if label.is_empty() { "the root stack".to_owned() } else { format!("`{label}`") };
            let by = if owner == label {
                "twice".to_owned()
            } else {
                format!("by both {} and {}", stack(owner), stack(label))
            };
            cx.report_use(&DUPLICATE_EXPORT, name, format!("the name {} is exported {by}", name.shown()))
                .only_if(earlier.guard)
                .related(earlier.span, "the first export")
                .help(if owner == label { "Give each export a name of its own." } else { DUPLICATE_EXPORT.cure })
                .aws_nth(
                    usize::from(owner == label),
                    &[
                        &name.render(),
                        if owner.is_empty() { cx.environment.stack_name.unwrap_or("...") } else { owner },
                    ],
                );
        } else if namesakes.len() < MOST_NAMESAKES {
            namesakes.push((name, label));
        }
    }

    pub fn into_boundary(self) -> Boundary {
        self.boundary.into_inner()
    }
}

/// All the runs of a request, seen from outside.
struct Account<'r> {
    inputs: Inputs<'r>,
    runs: &'r [Run<'r>],
    outcomes: &'r [Outcome],
    /// The exports whose names are known, each with its run.
    known: FxHashMap<&'r str, Vec<(usize, &'r Name)>>,
    sink: &'r Sink,
}

pub fn match_up(inputs: Inputs, runs: &[Run], outcomes: &[Outcome], sink: &Sink) {
    let mut account = Account { inputs, runs, outcomes, known: FxHashMap::default(), sink };
    for (run, export) in account.all(|boundary| &boundary.exports).filter(|(_, export)| export.ending.is_none()) {
        account.check_unique(run, export);
        account.known.entry(&export.text).or_default().push((run, export));
    }
    let mut needs: Vec<Vec<(usize, &Name)>> = vec![Vec::new(); runs.len()];
    for (run, import) in account.all(|boundary| &boundary.imports).take_while(|_| !inputs.budget.is_stopped()) {
        needs[run].extend(account.exporter(run, import).map(|exporter| (exporter, import)));
    }
    account.check_cycles(&needs);
    for (run, (stack, output)) in account.all(|boundary| &boundary.reads).take_while(|_| !inputs.budget.is_stopped()) {
        account.check_read(run, stack, output);
    }
}

impl<'r> Account<'r> {
    fn all<T: 'r, Part: Fn(&'r Boundary) -> &'r Vec<T>>(
        &self,
        part: Part,
    ) -> impl Iterator<Item = (usize, &'r T)> + use<'r, T, Part> {
        self.outcomes
            .iter()
            .enumerate()
            .flat_map(move |(run, outcome)| part(&outcome.boundary).iter().map(move |item| (run, item)))
    }

    fn account_of(&self, run: usize) -> Option<&'r str> {
        self.runs[run].call?.account_id
    }

    fn stack_of(&self, run: usize) -> Option<&'r str> {
        self.runs[run].call?.stack_name
    }

    fn name_of(&self, run: usize) -> &'r str {
        let path = self.inputs.files.get(self.inputs.plan.templates[self.runs[run].template].file).path;
        self.stack_of(run).unwrap_or(path)
    }

    /// False if two runs are known to go to different accounts or regions.
    fn may_meet(&self, a: usize, b: usize) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_none_or(|(a, b)| a == b)
        }
        agree(self.runs[a].region, self.runs[b].region) && agree(self.account_of(a), self.account_of(b))
    }

    fn is_in_inventory(&self, name: &str) -> Option<bool> {
        self.inputs.request.inventory.exports.as_ref().map(|listed| listed.iter().any(|known| known == name))
    }

    fn file(&self, rule: &'static Rule, run: usize, name: &Name, message: String, amend: impl FnOnce(&mut Diagnostic)) {
        let mut finding = self.sink.report(rule, name.span, message);
        finding.help(rule.cure).at_most(if name.is_certain { Severity::Error } else { Severity::Warning });
        self.runs[run].label(&mut finding);
        amend(&mut finding);
    }

    fn check_unique(&self, run: usize, export: &Name) {
        let is_listed = |run: usize| self.runs[run].call.is_some_and(|call| !call.is_guessed);
        // Two sets for one template are most often two accounts, or two ways to update one stack.
        let are_two_stacks = |other: usize| match self.stack_of(run).zip(self.stack_of(other)) {
            Some((ours, theirs)) => ours != theirs,
            None => self.runs[other].template != self.runs[run].template,
        };
        let namesakes = self.known.get(export.text.as_str()).into_iter().flatten();
        let Some(&(other, earlier)) = namesakes.take(64).find(|&&(other, earlier)| {
            self.may_meet(run, other) && are_two_stacks(other) && export.is_certain && earlier.is_certain
        }) else {
            return;
        };
        let is_one_account = self.account_of(run) == self.account_of(other)
            && (self.account_of(run).is_some()
                || self.inputs.request.inventory.exports.is_some()
                || self.runs[other].template != self.runs[run].template);
        let is_certain = is_listed(run)
            && is_listed(other)
            && is_one_account
            && self.runs[run].region == self.runs[other].region
            && earlier.is_unconditional;
        let message = format!(
            "the name {} is exported by both `{}` and `{}`, which cannot share an account and a region",
            quote(&export.text),
            self.name_of(other),
            self.name_of(run)
        );
        self.file(&DUPLICATE_EXPORT, run, export, message, |finding| {
            finding
                .related(earlier.span, "the other export")
                .aws(&[&export.text, self.name_of(other)])
                .at_most(if is_certain { Severity::Error } else { Severity::Warning });
        });
    }

    /// The one run that must be deployed before an import works. Reports an import that nothing gives.
    fn exporter(&self, run: usize, import: &Name) -> Option<usize> {
        let name = import.text.as_str();
        let is_listed = self.is_in_inventory(name);
        let mut exporters = self.known.get(name).into_iter().flatten().filter(|&&(other, _)| self.may_meet(run, other));
        if let Some(&(other, export)) = exporters.next() {
            // One nested stack may import from another that is created before it.
            let is_sole_source = is_listed != Some(true)
                && exporters.all(|&(third, _)| self.runs[third].template == self.runs[other].template);
            return Some(other).filter(|_| {
                is_sole_source && import.is_unconditional && (other != run || export.label == import.label)
            });
        }
        let nearby = || {
            self.all(|boundary| &boundary.exports)
                .filter(|&(other, _)| self.may_meet(run, other))
                .map(|(_, export)| export)
        };
        if is_listed == Some(true) || nearby().any(|export| export.may_be(name)) {
            return None;
        }
        let listed = self.inputs.request.inventory.exports.iter().flatten().map(String::as_str);
        let names: Vec<_> = nearby()
            .filter(|export| export.ending.is_none() && export.span.file != import.span.file)
            .map(|export| export.text.as_str())
            .chain(listed)
            .collect();
        let message = match is_listed {
            Some(_) => format!("neither the account nor any stack here exports {}", quote(name)),
            None if near_miss(name, names.iter().copied()).is_some_and(|miss| miss.distance <= 1) => {
                format!("no stack here exports {}, though one exports nearly that", quote(name))
            }
            None => return None,
        };
        self.file(&UNKNOWN_IMPORT, run, import, message, |finding| {
            finding.aws(&[name]).suggest_name(self.inputs.files, name, names).at_most(if is_listed.is_some() {
                Severity::Error
            } else {
                Severity::Warning
            });
        });
        None
    }

    fn check_cycles(&self, needs: &[Vec<(usize, &Name)>]) {
        let edges: Vec<Vec<_>> =
            needs.iter().map(|needs| needs.iter().map(|&(exporter, _)| exporter).collect()).collect();
        for cycle in graph::order(&edges).cycles {
            let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
            let imports: Vec<_> = steps
                .filter_map(|(&from, &to)| needs[from].iter().find(|&&(exporter, _)| exporter == to))
                .map(|&(_, import)| import)
                .collect();
            let Some((&run, first)) = cycle.first().zip(imports.first()) else { continue };
            let message = match cycle.len() {
                1 => format!("this stack imports {}, which it exports itself", quote(&first.text)),
                _ => format!(
                    "these stacks import from each other in a circle: {}",
                    graph::show_cycle(cycle.iter().map(|&run| self.name_of(run)))
                ),
            };
            self.file(&IMPORT_CYCLE, run, first, message, |finding| {
                for import in imports.iter().take(10) {
                    finding.related(import.span, format!("{} is imported here", quote(&import.text)));
                }
            });
        }
    }

    fn check_read(&self, run: usize, stack: &str, output: &Name) {
        let named =
            (0..self.runs.len()).filter(|&other| self.stack_of(other) == Some(stack) && self.may_meet(run, other));
        let Some(outputs) =
            named.map(|other| self.outcomes[other].boundary.outputs.as_ref()).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        if let Some(names) = outputs.first().filter(|_| outputs.iter().all(|names| !names.contains(&output.text))) {
            self.file(
                &UNKNOWN_IMPORT,
                run,
                output,
                format!("the stack `{stack}` has no output {}", quote(&output.text)),
                |finding| {
                    finding.help(format!("It gives {}.", all_of(names.iter()))).suggest_name(
                        self.inputs.files,
                        &output.text,
                        names.iter().map(String::as_str),
                    );
                },
            );
        }
    }
}
