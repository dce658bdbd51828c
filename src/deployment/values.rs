//! Whether one value is fit for its parameter: the constraints, and for AWS's own types the form, the
//! region and the inventory.

use crate::catalogue::{Severity, coded, rule, times_ten};
use crate::diagnostic::{Patch, REGIONS, Sink};
use crate::eval::{Data, Source, Value};
use crate::registry::Form;
use crate::rules::{StackCx, TemplateCx, check, schema};
use crate::source::{Span, has_dynamic_reference};
use crate::template::{AwsType, BREACH_TEXTS, Parameter};
use crate::words::quote;

const LONGEST_VALUE_BYTES: usize = 4_096;
const LONGEST_STACK_NAME: usize = 128;

rule!(VALUE_CONSTRAINT {
    id: "parameter-constraint",
    constraint: ("meets-constraints", refused("https://github.com/aws/aws-sdk-ruby/issues/1414").says(BREACH_TEXTS)),
    category: Parameters,
    summary: "A value does not meet its parameter's type or constraints.",
    explanation: "CloudFormation checks each value against `AllowedValues`, `AllowedPattern`, the lengths and the bounds before it does anything else. A pattern must match the whole value, and each member of a list is checked by itself.",
    cure: "Change the value, or widen the constraint.",
    cfn_lint: &["E2900"],
    example: "
          Parameters:
            Stage: {Type: String, AllowedValues: [dev, prod]}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Stage
          === prod.yaml
        - Stage: production
        + Stage: prod
          === request.yaml
          parameter_sets: [{file: prod.yaml}]
    ",
});

coded!(VALUE_LENGTH {
    rule: VALUE_CONSTRAINT,
    name: "within-quota",
    evidence: documented(
        "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/056fba84/doc_source/cloudformation-limits.md"
    ),
    help: "Split it over several parameters, or keep it in S3 or Parameter Store and pass its name.",
    example: concat!(
        "
          Parameters: {Motto: {Type: String}}
          Resources: {Alerts: {Type: AWS::SNS::Topic, Metadata: {Motto: !Ref Motto}}}
          === request.yaml
          parameter_sets: [{file: prod.yaml}]
          === prod.yaml
        + Motto: short
        - Motto: ",
        times_ten!(times_ten!(times_ten!("wordy")))
    ),
});

rule!(AWS_TYPED_VALUE {
    id: "parameter-not-in-account",
    constraint: (
        "exists",
        refused("https://github.com/PacktPublishing/Implementing-DevOps-on-AWS/issues/2")
            .says(&["Parameter validation failed: parameter value {} for parameter name {} does not exist"])
    ),
    category: Parameters,
    summary: "The value of a parameter of an AWS type cannot exist in the stack's account and region.",
    explanation: "For a type such as `AWS::EC2::Subnet::Id`, CloudFormation looks each value up before it creates anything. One of another form, a zone of another region, or one that the inventory lacks is not found, and nor is an empty one.",
    cure: "Give a value that exists. For an optional parameter, use the type `String`.",
    example: r#"
          Parameters:
            Zone: {Type: "AWS::EC2::AvailabilityZone::Name"}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Zone
          === prod.yaml
        - Zone: us-east-1a
        + Zone: eu-west-1a
          === request.yaml
          parameter_sets: [{file: prod.yaml, region: eu-west-1}]
    "#,
});

coded!(STORE_KEY {
    rule: AWS_TYPED_VALUE,
    name: "names-a-stored-value",
    evidence: refused("https://github.com/awslabs/aws-deployment-framework/issues/339")
        .says(&["Unable to fetch parameters [{}] from parameter store for this account."]),
    example: r#"
          Parameters:
            Name: {Type: 'AWS::SSM::Parameter::Value<String>'}
          Resources:
            Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}
          === prod.json
        - [{"ParameterKey": "Name", "ParameterValue": "job queue"}]
        + [{"ParameterKey": "Name", "ParameterValue": "/queues/jobs"}]
    "#,
});

rule!(STACK_NAME {
    id: "invalid-stack-name",
    constraint: ("form", refused("https://github.com/hashicorp/terraform-provider-aws/issues/42668").says(&["1 validation error detected: Value '{}' at 'stackName' failed to satisfy constraint: Member must satisfy regular expression pattern: [a-zA-Z][-a-zA-Z0-9]*"])),
    category: Parameters,
    summary: "A deployment's stack name is not one that CloudFormation takes.",
    explanation: "A stack's name starts with a letter and has up to 128 letters, digits and hyphens.",
    cure: "Use `-` in the place of `_`, `.` and spaces.",
    example: "
        > Resources:
            Jobs:
              Type: AWS::SQS::Queue
          === request.yaml
        - parameter_sets: [{stack_name: shop_jobs}]
        + parameter_sets: [{stack_name: shop-jobs}]
    ",
});

pub fn is_stack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.len() <= LONGEST_STACK_NAME
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// A stack that exists may be given by its ARN.
pub fn check_stack_name(name: &str, place: Span, sink: &Sink) {
    if !is_stack_name(name) && !name.starts_with("arn:") {
        sink.report(&STACK_NAME, place, format!("{} cannot be a stack's name", quote(name)))
            .help(STACK_NAME.rule.explanation)
            .aws(&[name]);
    }
}

/// The value, or an opaque one in its place if it has been reported.
pub fn check<'a>(cx: &StackCx<'a>, parameter: &Parameter<'a>, value: Value<'a>) -> Value<'a> {
    let aws_type = if !parameter.ty.is_stored { parameter.ty.aws } else { None };
    let is_fit = match value.text() {
        Some(text) if has_dynamic_reference(text) => true,
        Some(text) if parameter.ty.is_stored && !is_store_key(text) => {
            cx.report(&STORE_KEY, value, format!("`{}` takes the name of an entry in Parameter Store, and its value cannot be one", parameter.name))
                .help("Give the entry's name, such as `/shop/image`. For an optional or a literal value, use the type `String`.")
                .related(parameter.key_span, "declared here")
                .aws(&[if parameter.is_secret { "****" } else { text }]);
            false
        }
        Some(text) => {
            meets_constraints(cx, parameter, value, text)
                && aws_type.is_none_or(|aws_type| may_exist(cx, parameter, aws_type, value, text))
        }
        None if parameter.ty.is_stored => may_be_store_key(cx, parameter, value),
        None => aws_type.is_none_or(|aws_type| may_be_of_kind(cx, parameter, aws_type, value)),
    };
    if is_fit { value } else { value.with(Data::OPAQUE) }
}

/// A parent that passes on its own Parameter Store parameter passes what is stored, not the name.
fn may_be_store_key(cx: &StackCx, parameter: &Parameter, value: Value) -> bool {
    let is_id = value
        .unknown()
        .is_some_and(|id| matches!(id.source, Source::Parameter { .. }) && matches!(id.form(), Form::Prefixed(_)));
    if is_id {
        cx.report(&STORE_KEY, value, format!("`{}` takes the name of an entry in Parameter Store, but {} is an id", parameter.name, value.shown()))
   .help("`Ref` gives what is stored. Declare the child's parameter with the type of that value, or pass the entry's name as a `String`.")
   .related(parameter.key_span, "declared here")
   .aws(&[&value.render()]);
    }
    !is_id
}

/// A name, perhaps with a version, or an ARN.
fn is_store_key(text: &str) -> bool {
    !text.trim().is_empty() && text.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/:".contains(&byte))
}

fn meets_constraints<'a>(cx: &StackCx<'a>, parameter: &Parameter<'a>, value: Value<'a>, text: &'a str) -> bool {
    if text.len() > LONGEST_VALUE_BYTES {
        cx.report(
            &VALUE_LENGTH,
            value,
            format!("the value of `{}` is longer than {LONGEST_VALUE_BYTES} bytes", parameter.name),
        );
        return false;
    }
    let Some(breach) = parameter.breach(text, cx.session.budget) else { return true };
    let mut finding = cx.report(
        &VALUE_CONSTRAINT,
        value,
        format!("the value of `{}` is not valid: {}", parameter.name, breach.reason),
    );
    let patch = breach
        .near_miss
        .zip(value.origin)
        .and_then(|((wrong, meant), span)| Patch::rename(cx.files(), span, wrong, meant));
    finding.help(breach.help).related(breach.span, "the constraint").fix(patch).at_most(if breach.is_certain {
        Severity::Error
    } else {
        Severity::Warning
    });
    if let Some((text, detail)) = breach.aws_text {
        finding.aws_as(text, &[parameter.name, detail]);
    }
    false
}

fn may_exist(cx: &StackCx, parameter: &Parameter, aws_type: &AwsType, value: Value, text: &str) -> bool {
    let listed = cx.inventory.resources.get(aws_type.resource_type());
    let fault_of = |member: &str| {
        if !has_form(aws_type, member) {
            Some(format!("is not {}", aws_type.noun))
        } else if aws_type.is_zone() && cx.region().is_some_and(|region| !region.has_zone(member)) {
            Some(format!("is not a zone of {REGIONS}"))
        } else {
            // An inventory lists a security group's id, which says nothing of its name.
            let is_listed_so = !aws_type.name.ends_with("::GroupName");
            listed
                .filter(|listed| {
                    is_listed_so
                        && !listed.iter().any(|known| known.rsplit('/').next() == Some(member) || known == member)
                })
                .map(|_| "is not in the account's inventory".to_owned())
        }
    };
    let Some((member, fault)) =
        parameter.ty.members(text).into_iter().find_map(|member| Some((member, fault_of(member)?)))
    else {
        return true;
    };
    let (shown, echoed) = if parameter.is_secret { ("it".to_owned(), "****") } else { (quote(member), member) };
    cx.report(&AWS_TYPED_VALUE, value, format!("the value of `{}` cannot be found: {shown} {fault}", parameter.name))
        .related(parameter.key_span, "declared here")
        .aws(&[echoed, parameter.name]);
    false
}

coded!(NONE_FITS {
    rule: AWS_TYPED_VALUE,
    name: "some-allowed-value-fits",
    evidence: refused("https://github.com/PacktPublishing/Implementing-DevOps-on-AWS/issues/2"),
    help: "If they are only labels, give the parameter the type `String`.",
    example: "
          Parameters:
        -   Tier: {Type: AWS::EC2::Subnet::Id, AllowedValues: [private, public]}
        +   Tier: {Type: String, AllowedValues: [private, public]}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
    ",
});

check!(Template, [], [AWS_TYPED_VALUE], check_allowed_values);

fn check_allowed_values(cx: &TemplateCx) {
    for parameter in cx.template.parameters.iter().filter(|parameter| !parameter.ty.is_stored) {
        let Some((aws_type, allowed)) = parameter.ty.aws.zip(parameter.body.entry("AllowedValues")) else { continue };
        let may_fit = |text: &str| {
            has_dynamic_reference(text) || parameter.ty.members(text).iter().all(|member| has_form(aws_type, member))
        };
        let values = allowed.value.items();
        if !values.is_empty() && !values.iter().any(|value| value.text().is_none_or(may_fit)) {
            let message =
                format!("`{}` must be {}, which none of its `AllowedValues` is", parameter.name, aws_type.noun);
            cx.sink.report(&NONE_FITS, allowed.key_span, message);
        }
    }
}

fn has_form(aws_type: &AwsType, text: &str) -> bool {
    match text.strip_prefix(aws_type.prefix) {
        Some(digits) if !aws_type.prefix.is_empty() => {
            matches!(digits.len(), 8 | 17) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        Some(_) if aws_type.is_zone() => {
            text.split('-').count() >= 3 && text.ends_with(|c: char| c.is_ascii_lowercase() || text.contains("wlz"))
        }
        Some(_) if aws_type.name.contains("HostedZone") => !text.is_empty() && !text.contains('.'),
        Some(name) => !name.is_empty(),
        None => false,
    }
}

/// For a value that a parent reads from one of its resources.
fn may_be_of_kind(cx: &StackCx, parameter: &Parameter, aws_type: &AwsType, value: Value) -> bool {
    let fits = |value: Value| {
        aws_type.prefix.is_empty()
            || value.unknown().is_none_or(|unknown| *unknown.form() == Form::Any)
            || value.may_start_with(aws_type.prefix)
    };
    if !fits(value) {
        let mut finding = cx.report(
            &AWS_TYPED_VALUE,
            value,
            format!("`{}` takes {}, but is given {}", parameter.name, aws_type.noun, value.shown()),
        );
        finding.help("Pass the resource that the child expects.").related(parameter.key_span, "declared here");
        schema::suggest_attribute(cx, &mut finding, value, |other| {
            other.unknown().is_some_and(|other| *other.form() == aws_type.facts.form)
        });
    }
    fits(value)
}
