//! The regions and accounts of the other services that a user pool calls on.

use super::{CLIENT, LOG_DELIVERY, POOL, RISK};
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::{Cx, check, constraints};
use crate::words::{any_of, quote};

const SES_PATHS: [&str; 2] =
    ["EmailConfiguration/SourceArn", "AccountTakeoverRiskConfiguration/NotifyConfiguration/SourceArn"];
const FIRST_SES_REGIONS: &[&str] = &["eu-west-1", "us-east-1", "us-west-2"];

/// Where else a pool in a region may have its SES identity. None where that is not known.
fn other_ses_regions(own: &str) -> Option<(&'static [&'static str], Severity)> {
    match own {
        "ap-northeast-1" | "ap-southeast-2" | "eu-west-1" | "us-east-1" | "us-west-2" => {
            Some((FIRST_SES_REGIONS, Severity::Error))
        }
        "ap-northeast-3" | "eu-north-1" | "eu-west-3" | "sa-east-1" | "us-west-1" => Some((&[], Severity::Error)),
        // Of the same age as the first five, but no refusal is on record.
        "ap-northeast-2" | "ap-south-1" | "ap-southeast-1" | "ca-central-1" | "eu-central-1" | "eu-west-2"
        | "us-east-2" => Some((FIRST_SES_REGIONS, Severity::Warning)),
        _ => None,
    }
}

/// Likewise for SNS, from the time when few regions could send text messages.
fn other_sns_regions(own: &str) -> Option<&'static [&'static str]> {
    match own {
        "ap-northeast-1" | "ap-southeast-1" | "ap-southeast-2" | "eu-west-1" | "us-east-1" | "us-west-2" => Some(&[]),
        "ap-northeast-2" => Some(&["ap-northeast-1"]),
        "ap-south-1" => Some(&["ap-southeast-1"]),
        "ca-central-1" | "us-east-2" => Some(&["us-east-1"]),
        "eu-central-1" | "eu-west-2" => Some(&["eu-west-1"]),
        _ => None,
    }
}

rule!(PLACE {
    id: "cognito-region",
    constraint: ("ses-region", preflight("pf-cognito-email-sourcearn-region pf-cognito-risk-notify-source-arn-region")),
    summary: "A user pool calls on a function, a key, a role or a sender in a region or an account that it cannot use.",
    explanation: "Triggers, keys and logs are in the pool's region. So are SES, SNS and Pinpoint, though some older regions may use one of the regions that had those services first.",
    cure: "Use one in the stack's own region and account.",
    sources: &["https://docs.aws.amazon.com/cognito/latest/developerguide/user-pool-sms-settings.html"],
    example: "
          Resources:
            Users:
              Type: AWS::Cognito::UserPool
              Properties:
                EmailConfiguration:
                  EmailSendingAccount: DEVELOPER
        -         SourceArn: arn:aws:ses:eu-central-1:111122223333:identity/example.com
        +         SourceArn: arn:aws:ses:us-east-1:111122223333:identity/example.com
          === request.yaml
          regions: [us-east-1]
    ",
});

#[rustfmt::skip]
constraints!([POOL], PLACE, [
    in_own_region("LambdaConfig/*")
        .named("trigger-region", preflight("pf-cognito-lambda-config-region pf-cognito-custom-sender-kms-region")),
    in_own_region("LambdaConfig/*/LambdaArn").named("versioned-trigger-region",
        preflight("pf-cognito-lambda-config-region").says(&["Cross-region lambda functions are not supported"])),
]);

#[rustfmt::skip]
constraints!(["AWS::Cognito::UserPoolGroup"], PLACE, [
    in_own_account("RoleArn").named("group-role-account", preflight("pf-cognito-group-role-arn-account")
        .says(&["Cross-account pass role is not allowed."])),
]);

#[rustfmt::skip]
constraints!([LOG_DELIVERY], PLACE, [
    in_own_region("LogConfigurations/*/CloudWatchLogsConfiguration/LogGroupArn")
        .named("log-group-region", preflight("pf-cognito-log-delivery-log-group-region")
            .says(&["ARN does not belong to current region"])),
]);

coded!(SNS_REGION {
    rule: PLACE,
    name: "sns-region",
    evidence: preflight("pf-cognito-sms-configuration-sns-region"),
    help: "Leave it out.",
    example: "
          Type: AWS::Cognito::UserPool
        - Properties: {SmsConfiguration: {SnsRegion: us-west-2}}
        + Properties: {SmsConfiguration: {SnsRegion: us-east-1}}
          === request.yaml
          regions: [us-east-2]
    ",
});

coded!(PINPOINT_REGION {
    rule: PLACE,
    name: "pinpoint-region",
    evidence: preflight("pf-cognito-analytics-arn-region"),
    example: "
          Type: AWS::Cognito::UserPoolClient
        - Properties: {AnalyticsConfiguration: {ApplicationArn: 'arn:aws:mobiletargeting:eu-west-1:111122223333:a'}}
        + Properties: {AnalyticsConfiguration: {ApplicationArn: 'arn:aws:mobiletargeting:us-east-1:111122223333:a'}}
          === request.yaml
          regions: [us-east-1]
    ",
});

check!(Resource, [POOL, RISK, CLIENT], [PLACE], check_regions);

fn check_regions(cx: &Cx, resource: &Resource) {
    let Some(own) = cx.region().map(|region| region.name()) else { return };
    let judge = |broken: &'static Constraint, (value, region): (Value, &str), others: &[&str], severity| {
        if region.is_empty() || region == own || others.contains(&region) {
            return;
        }
        let or_else = if others.is_empty() { String::new() } else { format!(", or else {}", any_of(others)) };
        let (name, region) = (value.name, quote(region));
        let message = format!("`{name}` names {region}, but must name the stack's region, {REGIONS}{or_else}");
        cx.report(broken, value, message).at_most(severity);
    };
    let arns = |path: &'static str| resource.present(path).into_iter().filter_map(with_region);
    if let Some((others, severity)) = other_ses_regions(own) {
        SES_PATHS.into_iter().flat_map(arns).for_each(|arn| judge(&PLACE, arn, others, severity));
    }
    if let Some(others) = other_sns_regions(own) {
        resource.texts("SmsConfiguration/SnsRegion").for_each(|it| judge(&SNS_REGION, it, others, Severity::Error));
    }
    // A region that has no Pinpoint sends its events to North Virginia.
    let others: &[&str] = if own == "us-east-1" { &[] } else { &["us-east-1"] };
    arns("AnalyticsConfiguration/ApplicationArn").for_each(|arn| judge(&PINPOINT_REGION, arn, others, Severity::Error));
}

fn with_region<'a>(arn: Value<'a>) -> Option<(Value<'a>, &'a str)> {
    Some((arn, Outline::of(arn)?.arn()?.region?))
}
