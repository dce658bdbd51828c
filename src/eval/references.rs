//! What one resource reads from another, and whether the other will be there.

use super::stack::Dependency;
use super::{Choice, Guard, Source, Stack, Unknown, Value};
use crate::catalogue::rule;
use crate::registry::Shape;
use crate::source::Span;
use crate::template::cfn_lint::Site;
use crate::template::{Existence, NESTED_STACK, Target};
use crate::words::{all_of, quote};

rule!(ABSENT_RESOURCE {
    id: "resource-may-not-exist",
    constraint: (
        "target-is-created",
        refused("localstack/localstack tests/aws/services/cloudformation/engine/test_conditions.py")
            .says(&["Template format error: Unresolved resource dependencies [{}] in the {} block of the template"])
    ),
    category: References,
    summary: "Something that is created refers to a resource whose condition is false.",
    explanation: "CloudFormation drops the resources whose conditions are false, and then refuses every reference to them that is left, in `Ref`, `Fn::GetAtt`, `Fn::Sub` or `DependsOn`.",
    cure: "Give the referring resource or output the same `Condition`, or put the reference in an `Fn::If` on it.",
    cfn_lint: &["W1001", "E3005"],
    example: r#"
          Conditions:
            IsEast: !Equals [!Ref "AWS::Region", us-east-1]
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Condition: IsEast
          Outputs:
            Topic:
        +     Condition: IsEast
        >     Value: !Ref Alerts
          === request.yaml
          regions: [eu-west-1]
    "#,
});

rule!(UNKNOWN_OUTPUT {
    id: "unknown-stack-output",
    constraint: (
        "output-exists",
        refused("https://github.com/aws-amplify/amplify-cli/issues/11723")
            .says(&["Output '{}' not found in stack '{}'"])
    ),
    category: Stacks,
    summary: "A stack reads an output that its nested stack does not have.",
    explanation: "`Outputs.Name` must name an output of the child's template whose condition holds. CloudFormation finds out only after it has created the child, and then rolls back.",
    cure: "Correct the name, or add the output to the child.",
    example: "
          Resources:
            Queues:
              Type: AWS::CloudFormation::Stack
              Properties:
                TemplateURL: https://example.s3.amazonaws.com/queues.yaml
          Outputs:
            Queue:
        -     Value: !GetAtt Queues.Outputs.QueueARN
        +     Value: !GetAtt Queues.Outputs.QueueArn
          === queues.yaml
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          Outputs:
            QueueArn:
              Value: !GetAtt Jobs.Arn
    ",
});

impl<'a> Stack<'a> {
    pub(super) fn reference(&self, target: &Target<'a>, here: Value<'a>) -> Choice<'a> {
        self.depend_on(target.resource, here.span, here.reach);
        let declaration = &self.template.resources[target.resource];
        let (name, type_name) = (declaration.name, declaration.type_name);
        let source =
            Source::Resource { stack: self.id, index: target.resource, name, type_name, attribute: target.attribute };
        let single = Unknown {
            facts: target.facts,
            least_length: usize::from(target.attribute.is_none()),
            ..Unknown::new(Shape::Scalar, source)
        };
        let output = if type_name == NESTED_STACK {
            target.attribute.and_then(|attribute| attribute.strip_prefix("Outputs."))
        } else {
            None
        };
        let unknown = match target.facts.map(|facts| facts.shape) {
            _ if output.is_some() || target.attribute.is_none() => single,
            Some(Shape::List) => {
                // Some attributes are lists of objects, so a member's shape is known only with its form.
                let shape =
                    if target.facts.is_some_and(|facts| !facts.kinds.is_empty()) { Shape::Scalar } else { Shape::Any };
                let member = self.session.arena.alloc(Unknown { shape, source: Source::Computed, ..single });
                Unknown { shape: Shape::List, member: Some(member), ..single }
            }
            shape => Unknown { shape: shape.unwrap_or_default(), ..single },
        };
        let unknown = self.unknown(unknown, here);
        let outputs = output.and_then(|_| self.nested_outputs.borrow().get(&target.resource).copied());
        output
            .zip(outputs)
            .map_or(unknown.into(), |(output, outputs)| self.nested_output(name, output, outputs, unknown))
    }

    fn nested_output(&self, stack: &str, name: &'a str, outputs: Value<'a>, here: Value<'a>) -> Choice<'a> {
        let output = outputs.get(name);
        let exists = self.guards().any(output.each().filter(|value| !value.is_absent()).map(|value| value.guard));
        let lacking = self.guards().without(outputs.guard, exists);
        let members = outputs.members().unwrap_or_default();
        if members.iter().any(|member| member.name() == name) {
            self.report_use(
                &UNKNOWN_OUTPUT,
                here,
                format!("the nested stack `{stack}` has the output `{name}` only under a condition"),
            )
            .only_if(lacking)
            .help("Read it in an `Fn::If` on the same test, or give the child's output a value in both cases.")
            .related(output.key_span(), "the output")
            .aws(&[name, stack]);
        } else if output.is_absent() {
            let names = || members.iter().map(|member| member.name());
            self.report_use(&UNKNOWN_OUTPUT, here, format!("the nested stack `{stack}` has no output {}", quote(name)))
                .help(format!("Its template gives {}.", all_of(names())))
                .aws(&[name, stack])
                .suggest_name(self.files(), name, names());
        }
        let is_scalar = |value: &Value| value.shape() == Shape::Scalar;
        let alternatives = output.each().map(|value| {
            if is_scalar(&value) { value } else { Value { guard: value.guard, reach: Guard::ALWAYS, ..here } }
        });
        // The child's own conditions are no part of what reaches this line.
        let alternatives: Vec<_> = alternatives
            .map(|value| Value {
                reach: Guard::ALWAYS,
                origin: if value.text().is_some() { value.origin } else { None },
                ..value
            })
            .collect();
        self.relocate(self.choose(alternatives, here), here)
    }

    pub(super) fn depend_on(&self, index: usize, span: Span, reach: Guard) {
        let current = self.current.get();
        if let Some(from) = current
            && self.template.may_have_cycle
        {
            self.dependencies.borrow_mut().entry(from).or_default().push(Dependency { to: index, span, guard: reach });
        }
        let needed = &self.template.resources[index];
        let Existence::When(condition) = needed.existence else { return };
        let lacking = self.guards().without(reach, self.exists(index));
        if lacking.is_possible() {
            let condition = self.template.conditions[condition].name;
            let is_depends_on = Site::of(&self.template.written, span).is_under("DependsOn");
            self.report_at(
                &ABSENT_RESOURCE,
                span,
                reach,
                format!("`{}` is not created when `{condition}` is false, but is still needed here", needed.name),
            )
            .only_if(lacking)
            .cfn_lint(&[if is_depends_on { "E3005" } else { "W1001" }])
            .help(format!("Add `Condition: {condition}` here too, or refer to it inside `!If [{condition}, ...]`."))
            .related(needed.body.get("Condition").map_or(needed.key_span, |name| name.span), "its condition")
            .aws(&[needed.name, if current.is_some() { "Resources" } else { "Outputs" }]);
        }
    }
}
