//! What passes between stacks that are not nested in each other: exports, imports and `Fn::GetStackOutput`.

mod account;
mod index;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::siblings::Taken;
use crate::catalogue::{coded, rule};
use crate::eval::{Guard, Import, Part, Value};
use crate::rules::StackCx;
use crate::source::Span;
pub use account::match_up;

rule!(DUPLICATE_EXPORT {
    id: "duplicate-export",
    category: Stacks,
    summary: "Two outputs export the same name.",
    explanation: "An export's name is unique in its account and region, so a template with a fixed export name can be deployed there only once, as a nested stack too.",
    cure: "Put `${AWS::StackName}` in the name.",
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

coded!(EXPORTED_ELSEWHERE {
    rule: DUPLICATE_EXPORT,
    name: "unique-in-account",
    evidence: refused("https://github.com/aws/aws-pdk/issues/239")
        .says(&["Export with name {} is already exported by stack {}"]),
    example: "
          Resources:
            Queues: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: queues.yaml}}
          Outputs:
        -   Stack: {Value: !Ref Queues, Export: {Name: jobs}}
        +   Stack: {Value: !Ref Queues, Export: {Name: queues}}
          === queues.yaml
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
            Url: {Value: !Ref Jobs, Export: {Name: jobs}}
    ",
});

coded!(EXPORTED_TWICE {
    rule: DUPLICATE_EXPORT,
    name: "unique-in-template",
    evidence: refused("https://github.com/compose-x/ecs_composex/issues/444").says(&["Template format error: The Outputs section contains duplicate Export names: [{}]. Specify a unique name for each export."]),
    help: "Give each export a name of its own.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
            Url: {Value: !Ref Jobs, Export: {Name: jobs}}
        -   Arn: {Value: !GetAtt Jobs.Arn, Export: {Name: jobs}}
        +   Arn: {Value: !GetAtt Jobs.Arn, Export: {Name: jobs-arn}}
    ",
});

rule!(UNKNOWN_IMPORT {
    id: "unknown-import",
    constraint: (
        "export-exists",
        refused("https://github.com/aws-cloudformation/aws-cloudformation-templates/issues/263")
            .says(&["No export named {} found"])
    ),
    category: Stacks,
    summary: "A stack reads an export or an output that no stack gives.",
    explanation: "`Fn::ImportValue` names an export in the same account and region, and `Fn::GetStackOutput` an output of a named stack. An export is surely missing only if the request's `inventory` lists the account's exports.",
    cure: "Correct the name, or deploy the stack that gives it first.",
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

coded!(UNKNOWN_STACK_OUTPUT {
    rule: UNKNOWN_IMPORT,
    name: "stack-output-exists",
    evidence: documented(
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/intrinsic-function-reference-getstackoutput.md"
    ),
    example: "
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
        -     Properties: {DisplayName: {Fn::GetStackOutput: {StackName: queues, OutputName: Title}}}
        +     Properties: {DisplayName: {Fn::GetStackOutput: {StackName: queues, OutputName: Url}}}
          === queues.yaml
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
            Url: {Value: !Ref Jobs}
          === request.yaml
          parameter_sets: [{template: queues.yaml, stack_name: queues}]
    ",
});

rule!(IMPORT_CYCLE {
    id: "import-cycle",
    constraint: (
        "no-cycle",
        documented(
            "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/00e7f68b/doc_source/intrinsic-function-reference-importvalue.md"
        )
    ),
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
            ending: if value.text().is_none() { Some(known(value.parts().last())) } else { None },
            span: value.origin.unwrap_or(value.span),
            is_certain: value.guard == value.reach,
            is_unconditional: value.guard == Guard::ALWAYS,
            label: label.to_owned(),
        }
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
    /// For a stack of a CDK app, the physical names that it takes.
    pub names: Vec<Taken>,
}

/// The exports of one tree of stacks, as they are evaluated.
#[derive(Default)]
pub struct TreeExports<'a> {
    by_name: RefCell<FxHashMap<String, Vec<(Value<'a>, &'a str)>>>,
    boundary: RefCell<Boundary>,
}

impl<'a> TreeExports<'a> {
    pub fn add(&self, cx: &StackCx<'a>, label: &'a str) {
        let mut boundary = self.boundary.borrow_mut();
        for name in cx.stack.outputs().iter().filter_map(|output| output.export).flat_map(|name| name.each()) {
            self.check_unique(cx, name, label);
            boundary.exports.push(Name::of(name, label));
        }
        // After the outputs, which may import too, and which no check need have evaluated.
        for import in cx.stack.take_imports() {
            match import {
                Import::Export(name) => boundary
                    .imports
                    .extend(name.each().filter(|name| name.text().is_some()).map(|name| Name::of(name, label))),
                Import::Output(read) if read.lacks("Region") && read.lacks("RoleArn") => {
                    let (stack, output) = (read.get("StackName").or_unknown(), read.get("OutputName").or_unknown());
                    boundary.reads.extend(
                        stack.text().zip(output.text()).map(|(stack, _)| (stack.to_owned(), Name::of(output, label))),
                    );
                }
                Import::Output(_) => {}
            }
        }
        if label.is_empty() && !cx.template.has_more_outputs && !cx.template.expansion.has_unknown_macro {
            boundary.outputs =
                Some(cx.stack.outputs().iter().map(|output| output.declaration.name.to_owned()).collect());
        }
    }

    fn check_unique(&self, cx: &StackCx<'a>, name: Value<'a>, label: &'a str) {
        const MOST_NAMESAKES: usize = 16;
        let mut by_name = self.by_name.borrow_mut();
        let namesakes = by_name.entry(name.render()).or_default();
        let rivals = namesakes.iter().filter(|(earlier, _)| earlier.is_same(&name));
        let rivals = rivals.map(|&rival| (rival, rival.0, cx.guards().and(rival.0.guard, name.guard)));
        if let Some(((earlier, owner), _)) = cx.stack.surest_clash(name, rivals) {
            let stack = |label: &str| if label.is_empty() { "the root stack".to_owned() } else { format!("`{label}`") };
            let (broken, by) = if owner == label {
                (&EXPORTED_TWICE, "twice".to_owned())
            } else {
                (&EXPORTED_ELSEWHERE, format!("by both {} and {}", stack(owner), stack(label)))
            };
            let first_stack = if owner.is_empty() { cx.environment.stack_name.unwrap_or("...") } else { owner };
            cx.report_use(broken, name, format!("the name {} is exported {by}", name.shown()))
                .only_if(earlier.guard)
                .clashes_with(earlier)
                .related(earlier.span, "the first export")
                .aws(&[&name.render(), first_stack]);
        }
        if namesakes.len() < MOST_NAMESAKES {
            namesakes.push((name, label));
        }
    }

    pub fn into_boundary(self) -> Boundary {
        self.boundary.into_inner()
    }
}
