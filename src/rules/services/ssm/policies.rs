//! The policies by which a parameter expires, or tells that it is about to or has not changed.

use crate::catalogue::{coded, rule};
use crate::eval::Value;
use crate::rules::api::document::{self, JSON_SYNTAX};
use crate::rules::{Cx, check, requirements};

const MOST_POLICIES: usize = 10;
const NOTIFICATIONS: &[&str] = &["ExpirationNotification", "NoChangeNotification"];
const MISSING_TEXT: &str = "Mandatory policy attribute {} is missing.";

rule!(POLICIES {
    id: "ssm-parameter-policy",
    constraint: (
        "notification-needs-expiration",
        preflight("pf-ssm-parameter-policies")
            .says(&["Expiration notification policies are missing expiration policy"])
    ),
    summary: "A parameter's policies are not ones that Parameter Store takes.",
    explanation: "`Policies` is a JSON list of up to 10 policies, each with a `Type`, the `Version` `1.0` and its `Attributes`. One of them at most is an `Expiration`, which an `ExpirationNotification` needs.",
    cure: "Write the policy as the message says.",
    example: r#"
          Resources:
            Token:
              Type: AWS::SSM::Parameter
              Properties:
                Type: String
                Tier: Advanced
                Value: none
                Policies: |
        -         [{"Type": "ExpirationNotification", "Version": "1.0", "Attributes": {"Before": "5", "Unit": "Days"}}]
        +         [{"Type": "NoChangeNotification", "Version": "1.0", "Attributes": {"After": "5", "Unit": "Days"}}]
    "#,
});

#[rustfmt::skip]
requirements!(POLICY, POLICIES, "Token: {Type: AWS::SSM::Parameter, Properties: {Policies: [{HERE}]}}", [
    requires(&["Type", "Version", "Attributes"])
        .named("required-fields", preflight("pf-ssm-parameter-policies").says(&[MISSING_TEXT])),
    matches("Type", "Expiration|ExpirationNotification|NoChangeNotification",
        "be `Expiration`, `ExpirationNotification` or `NoChangeNotification`").aws_quotes_value()
        .named("type-values", preflight("pf-ssm-parameter-policies").says(&["Policy type {} is not supported."])),
    one_of("Version", &["1.0"])
        .named("version-is-1-0", preflight("pf-ssm-parameter-policies").says(&["Unsupported policy version."])),
    requires(&["Timestamp"]).within("Attributes").when_root(Is("Type", &["Expiration"]))
        .named("required-attributes", preflight("pf-ssm-parameter-policies").says(&[MISSING_TEXT])),
    requires(&["Before", "Unit"]).within("Attributes").when_root(Is("Type", &["ExpirationNotification"]))
        .named("required-attributes", preflight("pf-ssm-parameter-policies").says(&[MISSING_TEXT])),
    requires(&["After", "Unit"]).within("Attributes").when_root(Is("Type", &["NoChangeNotification"]))
        .named("required-attributes", preflight("pf-ssm-parameter-policies").says(&[MISSING_TEXT])),
    matches("Attributes/Timestamp", r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)",
        "be a time such as `2030-01-31T08:00:00.000Z`").when(Is("Type", &["Expiration"]))
        .named("timestamp-form", preflight("pf-ssm-parameter-policies")),
    matches("Attributes/Before", r"0*[1-9]\d*", "be a whole number above 0").when(Is("Type", NOTIFICATIONS))
        .named("period-is-positive", preflight("pf-ssm-parameter-policies")),
    matches("Attributes/After", r"0*[1-9]\d*", "be a whole number above 0").when(Is("Type", NOTIFICATIONS))
        .named("period-is-positive", preflight("pf-ssm-parameter-policies")),
    one_of("Attributes/Unit", &["Days", "Hours"]).when(Is("Type", NOTIFICATIONS))
        .named("unit-values", preflight("pf-ssm-parameter-policies").says(&["Supported time units: DAYS HOURS"])),
]);

coded!(SHORT_LIST {
    rule: POLICIES,
    name: "list-of-up-to-ten",
    evidence: preflight("pf-ssm-parameter-policies"),
    help: "Give up to 10 policies, between `[` and `]`.",
    example: "
          Type: AWS::SSM::Parameter
        - Properties: {Policies: Expiration}
        + Properties: {Policies: '[]'}
    ",
});

coded!(ONE_EXPIRATION {
    rule: POLICIES,
    name: "one-expiration",
    evidence: preflight("pf-ssm-parameter-policies").says(&["There can be only one expiration policy"]),
    help: "Keep one of them.",
    example: r#"
          Type: AWS::SSM::Parameter
        - Properties: {Policies: '[{"Type": "Expiration"}, {"Type": "Expiration"}]'}
        + Properties: {Policies: '[{"Type": "Expiration"}]'}
    "#,
});

check!(Resource, ["AWS::SSM::Parameter"], [POLICIES, JSON_SYNTAX], |cx, parameter| {
    // An empty map counts as no policy, and is not judged.
    let is_filled = |policy: &Value| policy.members().is_some_and(|fields| !fields.is_empty());
    for written in parameter.present("Policies") {
        let list = document::read_checked(cx, written);
        if is_filled(&list) || list.text().is_some_and(|text| !text.trim().is_empty()) {
            cx.report(&SHORT_LIST, written, format!("`Policies` is {}, which is no JSON list", written.shown()));
        } else if list.items().is_some() {
            list.present("*").into_iter().filter(is_filled).for_each(|policy| POLICY.check(cx, &policy));
            check_together(cx, list);
        }
    }
});

fn check_together(cx: &Cx, list: Value) {
    if let Some((number, _)) = list.count().filter(|&(least, _)| least > MOST_POLICIES) {
        let message = format!("`Policies` has {number} policies, but may have at most {MOST_POLICIES}");
        cx.report_use(&SHORT_LIST, list, message);
    }
    let types = list.at("*/Type");
    let mut expirations = types.iter().filter(|kind| kind.is("Expiration"));
    match (expirations.next(), expirations.next()) {
        (Some(&first), Some(&second)) => {
            cx.report(&ONE_EXPIRATION, second, "`Policies` has a second `Expiration`").given(first);
        }
        (None, _) if types.iter().all(|kind| NOTIFICATIONS.iter().any(|name| kind.is(name))) => {
            if let Some(&notice) = types.iter().find(|kind| kind.is("ExpirationNotification")) {
                cx.report(&POLICIES, notice, "`Policies` has an `ExpirationNotification`, but no `Expiration`")
                    .help("Add an `Expiration` policy.");
            }
        }
        _ => {}
    }
}
