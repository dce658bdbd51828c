//! What the readers of all shapes share: the set being built, and findings that show no value.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Discovery, Set, Unreadable, drop_overridden};
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::diagnostic::{Diagnostic, Patch, Sink};
use crate::inputs::capabilities::Grant;
use crate::inputs::plan::{Argument, ArgumentValue};
use crate::source::{Files, Kind, Node, Quirk, ScalarType, SourceFile, Span, Syntax, syntax_of};
use crate::words;

rule!(MALFORMED {
    id: "malformed-parameter-file",
    constraint: ("readable", botocore("cloudformation Parameter")),
    category: Parameters,
    summary: "A parameter file is not in a shape that a deploying tool reads.",
    explanation: "The AWS CLI, CodePipeline, Git sync and SAM each refuse a parameter file that does not parse, or whose entries lack a name or a value, before any stack is made.",
    cure: "Give each entry a name and one value, in one of the shapes that the tools read.",
    cfn_lint: &["E0100", "E0200"],
    sources: &["https://docs.aws.amazon.com/AWSCloudFormation/latest/APIReference/API_Parameter.html"],
    example: r#"
          Parameters:
            Name: {Type: String}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Name
          === prod.json
        - [{"ParameterKey": "Name", "Value": "jobs"}]
        + [{"ParameterKey": "Name", "ParameterValue": "jobs"}]
    "#,
});

coded!(pub NO_VALUE {
    rule: MALFORMED,
    name: "has-a-value",
    evidence: refused("https://github.com/eugene-manuilov/cfpack/issues/40").says(&["Need to specify either usePreviousValue as true or a value for the parameter"]),
    example: r#"
          Parameters:
            Name: {Type: String}
          Resources:
            Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}
          === prod.json
        - [{"ParameterKey": "Name", "UsePreviousValue": false}]
        + [{"ParameterKey": "Name", "ParameterValue": "jobs"}]
    "#,
});

coded!(pub TWO_VALUES {
    rule: MALFORMED,
    name: "has-one-value",
    evidence: refused("https://github.com/widdix/cfn-create-or-update/pull/15").says(&["Invalid input for parameter key {}. Cannot specify usePreviousValue as true and non empty value for a parameter"]),
    example: r#"
          Parameters:
            Name: {Type: String}
          Resources:
            Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}
          === prod.json
        - [{"ParameterKey": "Name", "ParameterValue": "jobs", "UsePreviousValue": true}]
        + [{"ParameterKey": "Name", "ParameterValue": "jobs"}]
    "#,
});

rule!(GIVEN_TWICE {
    id: "parameter-given-twice",
    constraint: ("given-once", UNPROVEN),
    category: Parameters,
    severity: Warning,
    summary: "A parameter file gives one name two values.",
    explanation: "Only one of the values can reach the stack, so a change to the other has no effect.",
    cure: "Remove the value that is not meant.",
    example: "
          Parameters:
            Name: {Type: String}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Name
          === prod.env
          Name=jobs
        - Name=tasks
    ",
});

/// Ten times what a template may declare.
const MOST_VALUES: usize = 2_000;
const MOST_FAULTS: usize = 100;

/// Hides a line on which it cannot be told what is a value.
pub fn mask_line(files: &Files, sink: &Sink, span: Span) {
    sink.secret(Some(Span::new(span.file, files.get(span.file).line_around(span.range().start))), "");
}

pub struct ValuesReader<'a, 'r> {
    pub arena: &'a Bump,
    pub files: &'r Files<'a>,
    pub sink: &'r Sink,
    pub set: Set<'a>,
    /// False for values in the request itself, whose spans mean nothing.
    pub is_in_file: bool,
    faults: Vec<Diagnostic>,
    is_full: bool,
}

impl<'a, 'r> ValuesReader<'a, 'r> {
    pub fn for_file(discovery: &Discovery<'a, 'r>, sink: &'r Sink, file: &SourceFile) -> Self {
        Self { set: Set::named(file.path.to_owned()), is_in_file: true, ..Self::inline(discovery, sink) }
    }

    pub fn inline(discovery: &Discovery<'a, 'r>, sink: &'r Sink) -> Self {
        let Discovery { arena, files, .. } = *discovery;
        Self { arena, files, sink, set: Set::default(), is_in_file: false, faults: Vec::new(), is_full: false }
    }

    pub fn give(&mut self, name: &'a str, name_span: Span, value: ArgumentValue<'a>, span: Span) {
        self.add(Argument::new(name, name_span, value, span), name_span);
    }

    pub fn add(&mut self, mut argument: Argument<'a>, name_span: Span) {
        if !self.is_in_file {
            (argument.name_span, argument.span) = (None, None);
        }
        if self.set.call.arguments.len() < MOST_VALUES {
            self.set.call.arguments.push(argument);
        } else if !std::mem::replace(&mut self.is_full, true) {
            mask_line(self.files, self.sink, name_span);
            self.lost(name_span, format!("there are more than {MOST_VALUES} values, and a stack takes at most 200"));
        }
    }

    pub fn grant<'n>(&mut self, capabilities: impl IntoIterator<Item = (&'n str, Span)>) {
        let Grant { meant, faults } = Grant::read(capabilities, self.files);
        self.set.call.capabilities = meant;
        self.faults.extend(faults);
    }

    /// A bare `yes` or `0x10` is passed as it is written, unlike in a template.
    pub fn scalar(&self, node: &Node<'a>) -> Option<&'a str> {
        match node.kind {
            Kind::Scalar(scalar) if scalar.ty == ScalarType::String => Some(scalar.text),
            Kind::Scalar(_) => Some(self.files.text(node.span)),
            Kind::Null => Some(""),
            _ => None,
        }
    }

    pub fn value(&self, node: &Node<'a>) -> ArgumentValue<'a> {
        match (self.scalar(node), node.kind) {
            (Some(text), _) => ArgumentValue::Text(text),
            (_, Kind::Opaque) => ArgumentValue::Unknown,
            (_, Kind::List(items)) => {
                let members: Option<Vec<_>> = items.iter().map(|item| self.scalar(item)).collect();
                ArgumentValue::NotText { joined: members.map(|members| &*self.arena.alloc_str(&members.join(","))) }
            }
            _ => ArgumentValue::NotText { joined: None },
        }
    }

    pub fn fault(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report(&MALFORMED, span, message)
    }

    pub fn report(&mut self, broken: &'static Constraint, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        // cfn-lint reads two shapes: lists in JSON, and Git sync's YAML.
        let is_json = syntax_of(self.files.get(span.file).text) == Syntax::Json;
        let id = if is_json { "E0200" } else { "E0100" };
        self.keep(Diagnostic::new(broken, span, message)).cfn_lint(&[id])
    }

    /// Past [`MOST_FAULTS`], each new fault replaces the last one kept.
    fn keep(&mut self, fault: Diagnostic) -> &mut Diagnostic {
        self.faults.truncate(MOST_FAULTS - 1);
        self.faults.push_mut(fault)
    }

    /// Reports something that could not be read. It may have been any parameter's value.
    pub fn lost(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.set.call.is_partial = true;
        self.sink.secret(Some(span), "");
        self.fault(span, message)
    }

    pub fn unreadable(&mut self, Unreadable { span, syntax, cause, help }: Unreadable) {
        mask_line(self.files, self.sink, span);
        self.lost(span, format!("this parameter file is not valid {syntax}: {cause}")).help = help.map(str::to_owned);
    }

    pub fn quirks(&mut self, quirks: &[Quirk<'a>]) {
        let mut name_starts: Vec<_> = self.set.call.arguments.iter().filter_map(|a| Some(a.name_span?.start)).collect();
        name_starts.sort_unstable();
        for &quirk in quirks {
            match quirk {
                Quirk::DuplicateKey { key, earlier, later } => {
                    // The earlier value is not in the tree, but it ends before the next name.
                    let next_name = name_starts.get(name_starts.partition_point(|&start| start <= earlier.start));
                    let end = next_name.map_or(later.start, |&start| start.min(later.start));
                    self.sink.secret(Some(Span { end: end.max(earlier.end), ..earlier.after() }), "");
                    self.given_twice(key, earlier, later);
                }
                // A `.yaml` or `.yml` file is read as YAML, which allows the comma.
                Quirk::TrailingComma(span) if !self.files.get(span.file).path.ends_with("ml") => {
                    self.fault(
                        span,
                        "a comma follows the last member, which the tools that read JSON parameter files refuse",
                    )
                    .fix(Patch::replace("Remove the comma", span, "").safe());
                }
                Quirk::ExtraDocument(span) => {
                    self.sink.unchecked(span, "only a parameter file's first document is read")
                }
                _ => {}
            }
        }
        if let Some(&Quirk::JsonComment(span)) = quirks.iter().find(|quirk| matches!(quirk, Quirk::JsonComment(_))) {
            self.sink.secret(Some(span), "");
            self.fault(span, "JSON has no comments, and the AWS CLI refuses a parameter file that holds one")
                .help("Remove the comments, unless a step of your own does so before the deployment.")
                .at_most(Severity::Warning);
        }
    }

    fn given_twice(&mut self, name: &str, earlier: Span, later: Span) {
        let message = format!("{} is given twice; this value is the one that was checked", words::quote(name));
        self.keep(Diagnostic::new(&GIVEN_TWICE, later, message)).related(earlier, "first given here");
    }

    /// Lets later values override earlier ones without remark.
    pub fn settle(&mut self) -> Vec<Argument<'a>> {
        let lost = drop_overridden(&mut self.set.call.arguments);
        lost.iter().for_each(|argument| self.sink.secret(argument.span, ""));
        lost
    }

    pub fn finish(mut self) -> Set<'a> {
        let lost = self.settle();
        let kept: FxHashMap<_, _> = self.set.call.arguments.iter().map(|kept| (kept.name, kept.name_span)).collect();
        for argument in lost {
            if let Some((earlier, later)) = argument.name_span.zip(kept[argument.name]) {
                self.given_twice(argument.name, earlier, later);
            }
        }
        // The set may never meet a template that tells which of its values are secret.
        let line_of = |span: Span| (span.file, self.files.get(span.file).line_around(span.range().start).start);
        let shown: FxHashSet<_> = self.faults.iter().map(|fault| line_of(fault.span)).collect();
        let values = self.set.call.arguments.iter().filter_map(|argument| argument.span);
        values
            .filter(|&span| !shown.is_empty() && shown.contains(&line_of(span)))
            .for_each(|span| self.sink.secret(Some(span), ""));
        self.faults.into_iter().for_each(|fault| self.sink.push(fault));
        self.set
    }
}
