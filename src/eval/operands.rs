//! Whether a function is given a list where it takes one, and a string where it takes one.

use super::{Choice, Data, Draft, Source, Stack, Value};
use crate::catalogue::{Constraint, coded, rule};
use crate::registry::Shape;
use crate::template::cfn_lint::{Site, call_ids, set_ids};
use crate::template::{EQUALS_ERROR, Function, rewrite};
use crate::words::quote;

pub(super) const SUB_VARIABLE_ERROR: &str = "Template error: every value of the context object of every Fn::Sub object must be a string or a function that returns a string";

const WRONG_SHAPE_ERRORS: &[&str] = &[
    "Template error: variable {} in Fn::Sub expression does not resolve to a string",
    SUB_VARIABLE_ERROR,
    EQUALS_ERROR,
    Function::Base64.aws_error().unwrap(),
    Function::FindInMap.aws_error().unwrap(),
    Function::Join.aws_error().unwrap(),
    Function::Select.aws_error().unwrap(),
    Function::Split.aws_error().unwrap(),
];

rule!(FUNCTION_ARGUMENT {
    id: "function-argument-type",
    constraint: (
        "list-or-string",
        refused("https://github.com/org-formation/org-formation-cli/issues/412").says(WRONG_SHAPE_ERRORS)
    ),
    category: Types,
    summary: "A function is given a list where it takes a string, or a string where it takes a list.",
    explanation: "CloudFormation never converts between the two. A list parameter, `Fn::Split`, `Fn::GetAZs` and some attributes are lists; a `String` parameter, an import and a nested stack's output are strings, even when they hold commas.",
    cure: "Turn a list into a string with `Fn::Join`, and a string into a list with `Fn::Split`.",
    cfn_lint: call_ids![],
    example: r#"
          Parameters:
            Teams: {Type: CommaDelimitedList}
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: !Sub "for ${Teams}"
        +       DisplayName: !Sub ["for ${Names}", {Names: !Join [",", !Ref Teams]}]
    "#,
});

coded!(pub(super) SELECT_INDEX {
    rule: FUNCTION_ARGUMENT,
    name: "select-index-is-number",
    evidence: refused("localstack/localstack tests/aws/services/cloudformation/test_change_set_fn_select.snapshot.json")
        .says(&[const { Function::Select.aws_error().unwrap() }]),
    help: "The index comes first, and then the list.",
    example: "
          Type: AWS::SQS::Queue
        - Properties: {QueueName: !Select [first, [jobs, mail]]}
        + Properties: {QueueName: !Select [0, [jobs, mail]]}
    ",
});

coded!(pub(super) ZONES_REGION {
    rule: FUNCTION_ARGUMENT,
    name: "zones-of-a-region",
    evidence: documented("https://github.com/awsdocs/aws-cloudformation-user-guide/blob/00e7f68b/doc_source/intrinsic-function-reference-getavailabilityzones.md"),
    severity: Warning,
    help: "Give it an empty string for the stack's own region.",
    example: "
          Type: AWS::SQS::Queue
        - Properties: {QueueName: !Select [0, !GetAZs europe]}
        + Properties: {QueueName: !Select [0, !GetAZs eu-west-1]}
    ",
});

coded!(pub(super) CIDR_NUMBER {
    rule: FUNCTION_ARGUMENT,
    name: "cidr-takes-numbers",
    evidence: documented("https://github.com/awsdocs/aws-cloudformation-user-guide/blob/1237e1c7/doc_source/intrinsic-function-reference-cidr.md"),
    help: "The arguments are the range, a count and a number of bits.",
    example: "
          Type: AWS::SQS::Queue
        - Properties: {QueueName: !Select [0, !Cidr [10.0.0.0/16, four, 8]]}
        + Properties: {QueueName: !Select [0, !Cidr [10.0.0.0/16, 4, 8]]}
    ",
});

coded!(pub(super) SUB_NO_VALUE {
    rule: FUNCTION_ARGUMENT,
    name: "sub-variable-has-a-value",
    evidence: refused("https://github.com/localstack/localstack/pull/13000").says(&[SUB_VARIABLE_ERROR]),
    help: "Give it an empty string.",
    example: "
          Type: AWS::SQS::Queue
        - Properties: {QueueName: !Sub ['jobs${End}', {End: !Ref AWS::NoValue}]}
        + Properties: {QueueName: !Sub ['jobs${End}', {End: ''}]}
    ",
});

coded!(pub(super) JSON_OF_STRING {
    rule: FUNCTION_ARGUMENT,
    name: "json-of-a-collection",
    evidence: documented("https://github.com/awsdocs/aws-cloudformation-user-guide/blob/7559a42b/doc_source/intrinsic-function-reference-ToJsonString.md"),
    help: "Use the string as it is.",
    example: "
          Transform: AWS::LanguageExtensions
          Resources:
        -   Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: {Fn::ToJsonString: jobs}}}
        +   Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}
    ",
});

rule!(ATTRIBUTE_NOT_TEXT {
    id: "attribute-not-a-string",
    constraint: ("number-as-text", UNPROVEN),
    category: Types,
    severity: Warning,
    summary: "An attribute that is a number or a boolean is used where a string is needed.",
    explanation: "CloudFormation turns a literal number into a string, but for some resource types refuses an attribute that is one in `Fn::Sub`, in `Fn::Join` and as an output's value.",
    cure: "Use the parameter or the literal that the resource got the value from.",
    cfn_lint: &["E6101"],
    example: r#"
          Resources:
            Spare:
              Type: AWS::EC2::CapacityReservation
              Properties:
                InstanceCount: 1
                InstanceType: m7i.large
                InstancePlatform: Linux/UNIX
                AvailabilityZone: !Select [0, !GetAZs ""]
          Outputs:
            Count:
        -     Value: !GetAtt Spare.TotalInstanceCount
        +     Value: 1
    "#,
});

impl<'a> Stack<'a> {
    /// The value, with each alternative that has another shape than `wanted` reported and made opaque.
    /// `role` completes "… must be a list".
    pub(super) fn operand(
        &self,
        value: Choice<'a>,
        wanted: Shape,
        role: &str,
        aws_error: Option<&'static str>,
    ) -> Choice<'a> {
        let fits = |value: &Value| value.shape() == wanted || value.shape() == Shape::Any;
        if value.alternatives().iter().all(fits) {
            return value;
        }
        let mend = |value: Value<'a>| {
            if fits(&value) {
                return value;
            }
            self.report_operand(value, wanted, role, aws_error);
            value.with(Data::OPAQUE)
        };
        self.choose(value.each().map(mend), value.or_unknown())
    }

    /// Warns of an attribute that is a number or a boolean where a string is needed. Ports are known to work.
    pub fn check_is_text(&self, value: Value) {
        let attribute =
            value.unknown().filter(|unknown| matches!(unknown.source, Source::Resource { attribute: Some(_), .. }));
        if attribute
            .and_then(|unknown| unknown.facts)
            .is_some_and(|facts| facts.is_not_text && !facts.name.ends_with("Port"))
        {
            self.report_use(
                &ATTRIBUTE_NOT_TEXT,
                value,
                format!("{} is a number or a boolean, which may not be taken for a string here", value.shown()),
            );
        }
    }

    /// A finding on the expression that gives an argument.
    pub(super) fn report_argument(
        &self,
        broken: &'static Constraint,
        value: Value,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        self.with_call_id(self.report_use(broken, value, message), value)
    }

    /// A finding on an argument's value, where that was written.
    pub(super) fn report_argument_value(
        &self,
        broken: &'static Constraint,
        value: Value,
        message: String,
    ) -> Draft<'_, 'a> {
        self.with_call_id(self.report(broken, value, message), value)
    }

    fn with_call_id<'s>(&self, mut finding: Draft<'s, 'a>, value: Value) -> Draft<'s, 'a> {
        set_ids(&mut finding, Site::of(&self.template.written, value.span).call_id());
        finding
    }

    fn report_operand(&self, value: Value<'a>, wanted: Shape, role: &str, aws_error: Option<&'static str>) {
        let files = self.files();
        let variable = files.text(value.span).strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        let message = format!(
            "{} is {}, but {role} must be {}",
            self.subject(value),
            value.shape().describe(),
            wanted.describe()
        );
        let mut finding = self.report_argument(&FUNCTION_ARGUMENT, value, message);
        if let Some(text) = aws_error {
            finding.aws_as(text, &[]);
        }
        match (value.shape(), wanted, variable) {
            (_, _, Some(name)) => finding
                .aws(&[name])
                .help(format!("Join it in a variable of the `Fn::Sub`: `Joined: !Join [\",\", {}]`.", reading(name))),
            (Shape::List, ..) if aws_error == Function::Split.aws_error() => {
                finding.help("It is a list already: use it without `Fn::Split`.")
            }
            (Shape::List, ..) => finding
                .help("Join it with `Fn::Join`, or pick one item with `Fn::Select`.")
                .fix(rewrite::join(files, value.span)),
            (Shape::Scalar, Shape::List, _) => finding
                .help("Split it with `Fn::Split`, or declare the parameter that it comes from as `CommaDelimitedList`.")
                .fix(rewrite::split(files, value.span)),
            _ if value.get("Condition").is_present() => finding.help("A condition gives no value. Combine it with `Fn::And`, `Fn::Or` or `Fn::Not`, or choose a value with `Fn::If`."),
            _ => finding.help("Check the indentation. A function is the only key of its map."),
        };
    }

    /// How a message about a value's type names it: by the expression that gives it, where that is short.
    pub fn subject(&self, value: Value) -> String {
        let written = self.files().text(value.span);
        match value.unknown().and_then(|unknown| unknown.label()) {
            Some(name) => format!("`{name}`"),
            None if written.len() <= 60 && !written.contains('\n') && !written.is_empty() => quote(written),
            None => "this value".to_owned(),
        }
    }
}

fn reading(name: &str) -> String {
    format!("{} {name}", if name.contains('.') { "!GetAtt" } else { "!Ref" })
}
