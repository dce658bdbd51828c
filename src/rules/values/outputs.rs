//! The values of outputs and the names of exports.

use crate::catalogue::{Constraint, coded, rule};
use crate::eval::{Choice, Value};
use crate::registry::Shape;
use crate::rules::{Cx, StackCx, check};
use crate::template::cfn_lint::set_ids;
use crate::template::rewrite;

const LONGEST_EXPORT_NAME: usize = 256;
const LONGEST_EXPORTED_VALUE: usize = 1_024;

const NOT_EVALUATED_TO_STRING: &str =
    "Template format error: The Value field of every Outputs member must evaluate to a String.";
const NOT_A_STRING: &str = "Template format error: Every Value member must be a string.";
const MALFORMED_NAME: &str = "The Name field of every Export member must be specified and consist only of alphanumeric \
    characters, colons, or hyphens.";
const EMPTY_EXPORT: &str = "Cannot export output {}. Exported values must not be empty or whitespace-only.";

rule!(OUTPUT_NOT_A_STRING {
    id: "output-not-a-string",
    constraint: (
        "value-is-string",
        refused("badmintoncryer/cdk-preflight rules/cloudformation/pf-cfn-export-value-list/meta.yaml")
            .says(&[NOT_A_STRING, NOT_EVALUATED_TO_STRING])
    ),
    category: Types,
    summary: "An output's value, or its export's name, is a list or a map.",
    explanation: "Outputs are strings, so a list cannot pass from one stack to another as it is.",
    cure: "Join the list with `Fn::Join`, and split it with `Fn::Split` where it is read.",
    cfn_lint: &["E1010", "E1015", "E1018", "E1020", "E1024", "E6101", "E6102"],
    sources: &["https://github.com/aws-samples/sessions-with-aws-sam/pull/7"],
    example: r#"
          Resources:
            Zone:
              Type: AWS::Route53::HostedZone
              Properties:
                Name: shop.example.com
          Outputs:
            Delegates:
        -     Value: !GetAtt Zone.NameServers
        +     Value: !Join [",", !GetAtt Zone.NameServers]
    "#,
});

rule!(EXPORT_NAME {
    id: "invalid-export-name",
    constraint: (
        "characters",
        refused("https://github.com/aws-samples/startup-kit-templates/issues/45").says(&[MALFORMED_NAME])
    ),
    category: Structure,
    summary: "An export's name holds a character that CloudFormation does not take, or is too long.",
    explanation: "An export's name has 1 to 256 letters, digits, colons and hyphens.",
    cure: "Use `-` or `:` in the place of `_`, `.` and `/`.",
    sources: &["https://github.com/aws/aws-cdk/issues/5845"],
    example: "
          Resources:
            Inbox:
              Type: AWS::SQS::Queue
          Outputs:
            InboxArn:
              Value: !GetAtt Inbox.Arn
              Export:
        -       Name: shop.inbox
        +       Name: shop-inbox
    ",
});

rule!(EXPORTED_VALUE {
    id: "invalid-exported-value",
    constraint: ("not-empty", refused("zeroae/zae-limiter tests/unit/test_cfn_exports.py").says(&[EMPTY_EXPORT])),
    category: Stacks,
    summary: "An exported output's value is empty or too long.",
    explanation: "An output may be empty, but one that is exported has 1 to 1,024 characters.",
    cure: "Give the output a `Condition` under which it has a value, or export a placeholder such as `none`.",
    example: r#"
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          Outputs:
            Failed:
        -     Value: ""
        +     Value: none
              Export: {Name: failed-jobs}
    "#,
});

coded!(NAME_IS_STRING {
    rule: OUTPUT_NOT_A_STRING,
    name: "export-name-is-string",
    evidence: refused("https://github.com/aws-samples/startup-kit-templates/issues/45"),
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        -   Queue: {Value: !Ref Jobs, Export: {Name: [shop, jobs]}}
        +   Queue: {Value: !Ref Jobs, Export: {Name: shop-jobs}}
    ",
});

coded!(HAS_VALUE {
    rule: OUTPUT_NOT_A_STRING,
    name: "not-left-out",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Give the whole output a `Condition`.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        -   Queue: {Value: !Ref AWS::NoValue}
        +   Queue: {Value: !Ref Jobs}
    ",
});

coded!(NAME_LENGTH {
    rule: EXPORT_NAME,
    name: "length",
    evidence: refused("badmintoncryer/cdk-preflight rules/cloudformation/pf-cfn-export-name-max/meta.yaml"),
    help: "Shorten it.",
    example: "
          Parameters:
        -   Text: {Type: String, MinLength: 257}
        +   Text: {Type: String, MinLength: 256}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        >   Queue: {Value: !Ref Jobs, Export: {Name: !Ref Text}}
    ",
});

coded!(VALUE_LENGTH {
    rule: EXPORTED_VALUE,
    name: "length",
    evidence: refused("badmintoncryer/cdk-preflight rules/cloudformation/pf-cfn-export-value-max/meta.yaml")
        .says(&["Cannot export output {} with length {}. Max length of 1024 exceeded."]),
    help: "Keep it in Parameter Store, and export the parameter's name.",
    example: "
          Parameters:
        -   Text: {Type: String, MinLength: 1025}
        +   Text: {Type: String, MinLength: 1024}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          Outputs:
        >   Queue: {Value: !Ref Text, Export: {Name: jobs}}
    ",
});

check!(Stack, [], [OUTPUT_NOT_A_STRING, EXPORT_NAME, EXPORTED_VALUE], |cx| {
    for output in cx.stack.outputs() {
        for value in output.value.each() {
            check_is_string(cx, &OUTPUT_NOT_A_STRING, value, "an output's value");
            if output.export.is_some() {
                check_exported_value(cx, value);
            }
        }
        for name in output.export.iter().flat_map(Choice::each) {
            check_is_string(cx, &NAME_IS_STRING, name, "an export's name");
            check_export_name(cx, name);
        }
    }
});

fn check_is_string(cx: &StackCx, constraint: &'static Constraint, value: Value, role: &str) {
    cx.stack.check_is_text(value);
    let report = |broken, message: String| {
        let mut finding = cx.report_use(broken, value, message);
        let site = cx.site(value.span);
        set_ids(
            &mut finding,
            if site.is_computed() || site.is_under("Value") { site.call_id() } else { Some("E6102") },
        );
        finding
    };
    if value.is_absent() {
        report(&HAS_VALUE, format!("{role} must be a string, but is `AWS::NoValue`"));
    }
    if !matches!(value.shape(), Shape::List | Shape::Map) {
        return;
    }
    let message = format!("{} is {}, but {role} must be a string", cx.subject(value), value.shape().describe());
    let is_literal = value.members().is_some() || cx.files().text(value.span).starts_with(['[', '-']);
    let mut finding = report(constraint, message);
    if std::ptr::eq(constraint, &NAME_IS_STRING) {
        // The usual fix joins with commas, which an export's name cannot hold.
        finding.help("Give one string, or join the parts with `-`.");
        return;
    }
    if !is_literal {
        finding.aws_as(NOT_EVALUATED_TO_STRING, &[]);
    }
    if value.shape() == Shape::List {
        finding
            .help("Join it with `Fn::Join`, and split it with `Fn::Split` where it is read.")
            .fix(rewrite::join(cx.files(), value.span));
    } else {
        finding.help("Give each part an output of its own. A function is the only key of its map.");
    }
}

fn check_exported_value(cx: &Cx, value: Value) {
    let length = value.least_length();
    if value.text().is_some_and(|text| text.trim().is_empty()) {
        cx.report(&EXPORTED_VALUE, value, format!("`{}` is exported, so its value cannot be empty", value.name))
            .aws(&[value.name]);
    } else if length > LONGEST_EXPORTED_VALUE {
        let message =
            format!("`{}` is exported, so its value may have at most {LONGEST_EXPORTED_VALUE} characters", value.name);
        cx.report(&VALUE_LENGTH, value, message).aws(&[value.name, &length.to_string()]);
    }
}

fn check_export_name(cx: &Cx, name: Value) {
    let is_refused = |c: char| !c.is_ascii_alphanumeric() && c != ':' && c != '-';
    let refused = name.known_parts().flat_map(str::chars).find(|&c| is_refused(c));
    let fault = match refused {
        Some(character) => format!("holds {character:?}"),
        None if name.is("") => "is empty".to_owned(),
        None if name.least_length() > LONGEST_EXPORT_NAME => {
            let message = format!("the export name {} is longer than {LONGEST_EXPORT_NAME} characters", name.shown());
            cx.report(&NAME_LENGTH, name, message);
            return;
        }
        None => return,
    };
    cx.report(&EXPORT_NAME, name, format!("the export name {} {fault}", name.shown()))
        .help("Use only letters, digits, `:` and `-`.");
}
