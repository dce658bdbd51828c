//! An export can neither change nor go while another stack imports it.

use rustc_hash::FxHashMap;

use super::Judge;
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::deployment::{Evaluated, Inputs, Run};
use crate::diagnostic::{Diagnostic, Doubt, Sink};
use crate::eval::{Guard, Import, Output, Part, Value};
use crate::source::Span;
use crate::update::fate::{Comparison, StackPair};
use crate::update::pairing::RunPair;
use crate::update::when::When;
use crate::words::{all_of, quote};

/// The importers that one finding names.
const MOST_IMPORTERS: usize = 10;

rule!(REMOVED {
    id: "export-in-use",
    constraint: (
        "not-removed",
        refused("https://github.com/aws/aws-cdk/issues/7602")
            .says(&["Export {} cannot be deleted as it is in use by {}"])
    ),
    category: Update,
    summary: "An export is changed or removed while another stack imports it, or moves to another nested stack.",
    explanation: "CloudFormation finds out after it has updated the resources, and rolls back. The importers are those among the files, and those that the request's `inventory` lists.",
    cure: "First deploy the importing stacks without the import, and then change the export.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        >   Url:
              Value: !Ref Jobs
        +     Export: {Name: jobs-url}
          === request.yaml
          inventory: {imports: {jobs-url: [workers]}}
    ",
});

coded!(CHANGED {
    rule: REMOVED,
    name: "not-changed",
    evidence: refused("https://github.com/aws/aws-cdk/issues/5304")
        .says(&["Export {} cannot be updated as it is in use by {}"]),
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        -   Queue: {Value: !GetAtt Jobs.Arn, Export: {Name: jobs}}
        +   Queue: {Value: !Ref Jobs, Export: {Name: jobs}}
          === request.yaml
          inventory: {imports: {jobs: [workers]}}
    ",
});

coded!(MOVED {
    rule: REMOVED,
    name: "not-moved",
    evidence: refused(
        "https://github.com/aws-solutions-library-samples/accelerated-intelligent-document-processing-on-aws/issues/845"
    )
    .says(&["Export with name {} is already exported by stack {}"]),
    help: "Remove the export in one update, and add it to the other stack in the next.",
    example: "
          Resources:
        -   Messaging: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: queues.yaml}}
        +   Queues: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: queues.yaml}}
          === queues.yaml
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        >   Url: {Value: !Ref Jobs, Export: {Name: jobs}}
    ",
});

/// An export that moves within a tree of stacks. Those above the new exporter, and those that are removed, let go of it
/// last.
pub fn check_moves<'a>(judge: &Judge<'_, 'a>) {
    let (comparison, guards) = (judge.comparison, judge.comparison.guards());
    let deployed =
        comparison.stacks.iter().flat_map(|pair| exports(pair.old).map(move |(name, _)| (name.render(), (pair, name))));
    let deployed: FxHashMap<_, _> = deployed.collect();
    for pair in &comparison.stacks {
        for (name, _) in exports(pair.new) {
            let Some(&(holder, held)) = deployed.get(&name.render()).filter(|(it, _)| it.label != pair.label) else {
                continue;
            };
            let both = guards.and(name.guard, held.guard);
            let is_own = guards.any(exports(pair.old).filter(|(old, _)| old.is_same(&name)).map(|(old, _)| old.guard));
            let failing = guards.without(both, guards.or(is_own, comparison.differs(held, name, both).possibly));
            let Some(fate) = comparison.fates.iter().find(|fate| fate.stack.label == holder.label) else { continue };
            let holder_name = if holder.label.is_empty() { "the root stack".to_owned() } else { quote(holder.label) };
            let message = format!("the export {} moves here while {holder_name} still has it", name.shown());
            let is_last = holder.new.is_none() || holder.label.is_empty();
            judge
                .report(&MOVED, (fate, name.span), (When::surely(failing), name.reach), message)
                .aws(&[&name.render(), if holder.label.is_empty() { "..." } else { holder.label }])
                .at_most(if is_last { Severity::Error } else { Severity::Warning });
        }
    }
}

/// The name of an export or an import.
struct Name {
    /// With `${Name}` for each unknown part.
    text: String,
    /// For a name that is not wholly known, its known start and end.
    ends: Option<(String, String)>,
}

impl Name {
    fn of(value: Value) -> Self {
        let end = if let Some(Part::Known(end)) = value.parts().last() { end } else { "" };
        let ends = if value.text().is_some() { None } else { Some((value.known_start().to_owned(), end.to_owned())) };
        Self { text: value.render(), ends }
    }

    /// Whether two names, of which some part is unknown, have known text in common and none that differs.
    fn resembles(&self, other: &Name) -> bool {
        let whole = |name: &'_ Name| name.ends.clone().unwrap_or_else(|| (name.text.clone(), name.text.clone()));
        let ((start, end), (other_start, other_end)) = (whole(self), whole(other));
        (self.ends.is_some() || other.ends.is_some())
            && (start.starts_with(&other_start) || other_start.starts_with(&start))
            && (end.ends_with(&other_end) || other_end.ends_with(&end))
            && start.len().min(other_start.len()) + end.len().min(other_end.len()) > 0
    }
}

/// An export that is changed or removed.
struct Withdrawal {
    name: Name,
    broken: &'static Constraint,
    span: Span,
    is_certain: bool,
    doubt: Option<Doubt>,
    when: Vec<(String, String)>,
}

/// An import of the deployed stack.
struct Use {
    name: Name,
    is_certain: bool,
    /// Where the new side still has it.
    stays_at: Option<Span>,
    /// The nested stack that has it. Empty for the root.
    label: String,
}

/// What one deployment's update means for other stacks, and theirs for it.
#[derive(Default)]
pub struct ExportEffects {
    withdrawals: Vec<Withdrawal>,
    uses: Vec<Use>,
}

fn imports<'a>(stack: Option<&Evaluated<'a>>) -> Vec<Value<'a>> {
    let Some(stack) = stack.map(|stack| stack.cx.stack) else { return Vec::new() };
    stack.outputs();
    let names = stack.take_imports().into_iter().filter_map(|import| match import {
        Import::Export(name) => Some(name),
        Import::Output(_) => None,
    });
    names.flat_map(|name| name.each()).collect()
}

fn exports<'a>(stack: Option<&Evaluated<'a>>) -> impl Iterator<Item = (Value<'a>, &'a Output<'a>)> + use<'a> {
    let outputs = stack.filter(|stack| stack.is_in_account).map_or(&[][..], |stack| stack.cx.stack.outputs());
    outputs
        .iter()
        .flat_map(|output| output.export.into_iter().flat_map(|name| name.each()).map(move |name| (name, output)))
}

impl ExportEffects {
    pub fn of<'a>(comparison: &Comparison<'a>) -> Self {
        let mut effects = Self::default();
        for pair in comparison.session.budget.until_stopped(&comparison.stacks) {
            let staying: FxHashMap<_, _> =
                imports(pair.new).into_iter().map(|name| (name.render(), name.span)).collect();
            for import in imports(pair.old) {
                let (name, label) = (Name::of(import), pair.label.to_owned());
                let is_certain = pair.doubt.is_none() && comparison.session.always_holds(Guard::ALWAYS, import.guard);
                effects.uses.push(Use { stays_at: staying.get(&name.text).copied(), name, is_certain, label });
            }
            if !pair.anchor.file.is_previous() {
                effects.add_withdrawals(comparison, pair);
            }
        }
        effects
    }

    fn add_withdrawals<'a>(&mut self, comparison: &Comparison<'a>, pair: &StackPair<'a>) {
        let (guards, successors) = (comparison.guards(), exports(pair.new).collect::<Vec<_>>());
        let template = pair.new.map(|stack| stack.cx.template);
        for (name, old) in comparison.session.budget.until_stopped(exports(pair.old)) {
            let (mut stays, mut changes, mut changed_at) = (When::NEVER, When::NEVER, None);
            for &(new_name, new) in
                successors.iter().filter(|(it, _)| it.text().zip(name.text()).is_none_or(|(a, b)| a == b))
            {
                let both = guards.and(name.guard, new_name.guard);
                let is_it = When::surely(both).without(guards, comparison.differs(name, new_name, both));
                stays = stays.or(guards, is_it);
                for difference in comparison.differences(old.value, new.value, is_it.surely) {
                    changes = changes.or(guards, difference.when);
                    changed_at = changed_at.or(Some(comparison.cause(difference.old, difference.new)));
                }
            }
            let output = template.and_then(|it| it.outputs.iter().find(|output| output.name == old.declaration.name));
            let renamed = successors.iter().find(|(_, new)| new.declaration.name == old.declaration.name);
            let section = template.and_then(|template| template.written.entry("Outputs"));
            let removed_at = renamed.map(|&(new_name, _)| comparison.cause(name, new_name));
            let removed_at = removed_at.or(output.map(|it| it.key_span)).or(section.map(|it| it.key_span));
            let is_hidden = template.is_some_and(|template| template.has_more_outputs);
            let removes = When::surely(name.guard).without(guards, stays);
            for (broken, span, when) in [(&REMOVED, removed_at, removes), (&CHANGED, changed_at, changes)] {
                if comparison.can_hold(when.possibly) {
                    self.withdrawals.push(Withdrawal {
                        name: Name::of(name),
                        broken,
                        span: span.unwrap_or(pair.anchor),
                        is_certain: !is_hidden && comparison.session.always_holds(name.reach, when.surely),
                        doubt: pair.doubt,
                        when: guards.example(when.possibly),
                    });
                }
            }
        }
    }
}

/// One stack that imports an export, and whether it surely still does when the export's stack is updated.
struct Importer {
    stack: String,
    is_certain: bool,
    place: Option<Span>,
}

/// `all_effects` are those of `pairs`, in their order.
pub fn check(inputs: Inputs, previous: Inputs, pairs: &[RunPair], all_effects: &[ExportEffects], sink: &Sink) {
    let users = pairs.iter().zip(all_effects).filter_map(|(pair, effects)| Some((pair.old.as_ref()?, pair, effects)));
    let uses: Vec<_> =
        users.flat_map(|(run, pair, effects)| effects.uses.iter().map(move |it| (run, pair, it))).collect();
    let listed = inputs.request.inventory.imports.iter().flatten();
    let listed: Vec<_> = listed.map(|(text, stacks)| (Name { text: text.clone(), ends: None }, stacks)).collect();
    let stack_of = |run: &Run, label: &str| {
        let root = run.stack_name().unwrap_or(previous.path_of(run.template));
        if label.is_empty() { root.to_owned() } else { format!("{root}/{label}") }
    };
    for (pair, effects) in pairs.iter().zip(all_effects) {
        let Some(exporter) = pair.new.as_ref() else { continue };
        for withdrawal in inputs.budget.until_stopped(&effects.withdrawals) {
            let name = &withdrawal.name;
            let is_it = |other: &Name| name.ends.is_none() && other.ends.is_none() && other.text == name.text;
            let mut importers = Vec::new();
            for &(run, user, import) in uses.iter().filter(|(run, ..)| run.may_meet(exporter)) {
                let is_own =
                    pair.old.as_ref().is_some_and(|own| own.template == run.template) && import.label.is_empty();
                if is_it(&import.name) || (!user.is_extra && !is_own && name.resembles(&import.name)) {
                    let is_certain = is_it(&import.name) && import.is_certain && import.stays_at.is_some();
                    importers.push(Importer {
                        stack: stack_of(run, &import.label),
                        is_certain,
                        place: import.stays_at,
                    });
                }
            }
            for (other, stacks) in listed.iter().filter(|(other, _)| is_it(other) || name.resembles(other)) {
                let importer =
                    |stack: &String| Importer { stack: stack.clone(), is_certain: is_it(other), place: None };
                importers.extend(stacks.iter().map(importer));
            }
            match finding(withdrawal, importers) {
                Some(finding) if pair.is_extra && finding.severity < Severity::Error => {}
                Some(mut finding) => {
                    let is_heard = exporter.admit(inputs, &mut finding);
                    if is_heard {
                        sink.push(finding);
                    }
                }
                None if inputs.request.inventory.imports.is_none() && !pair.is_extra => {
                    let name = quote(&name.text);
                    let cure = "list the importers in the inventory's `imports`";
                    let reason = format!("the update fails if a stack outside these files imports {name}; {cure}");
                    sink.unchecked(withdrawal.span, reason);
                }
                None => {}
            }
        }
    }
}

fn finding(withdrawal: &Withdrawal, mut importers: Vec<Importer>) -> Option<Diagnostic> {
    let is_imported = importers.iter().any(|importer| importer.is_certain);
    importers.retain(|importer| importer.is_certain == is_imported);
    importers.sort_by(|a, b| a.stack.cmp(&b.stack));
    importers.dedup_by(|a, b| a.stack == b.stack);
    let first = importers.first()?;
    let verb = if std::ptr::eq(withdrawal.broken, &REMOVED) { "removed" } else { "changed" };
    let step = format!("{} {verb}", if withdrawal.is_certain { "is" } else { "may be" });
    let (name, by) = (quote(&withdrawal.name.text), all_of(importers.iter().map(|importer| &importer.stack)));
    let message =
        format!("the export {name} {step}, but {} imported by {by}", if is_imported { "is" } else { "may still be" });
    let mut finding = Diagnostic::new(withdrawal.broken, withdrawal.span, message);
    finding.aws(&[&withdrawal.name.text, &first.stack]).add_doubt(withdrawal.doubt);
    finding.at_most(if withdrawal.is_certain && is_imported { Severity::Error } else { Severity::Warning });
    finding.when.clone_from(&withdrawal.when);
    for place in importers.iter().filter_map(|importer| importer.place).take(MOST_IMPORTERS) {
        finding.related(place, "imported here");
    }
    Some(finding)
}
