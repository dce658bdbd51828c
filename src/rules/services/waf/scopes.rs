//! What goes with each scope, and the sets and groups that statements refer to.

use super::{ACL, GROUP, IP_SET, PATTERN_SET, in_statements};
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::arn::{Arn, Outline, is_account_id};
use crate::rules::api::kind::Kind;
use crate::rules::api::requirement::When;
use crate::rules::{Cx, check, constraints};
use crate::template::rewrite;

/// Where all that has the scope `CLOUDFRONT` is kept.
const HOME: &str = "us-east-1";
const SCOPE_TEXT: &str = "The scope is not valid.";
const IS_REGIONAL: When = When::Is("Scope", &["REGIONAL"]);
const FEATURES: &str = "pf-wafv2-cloudfront-only-features";

rule!(SCOPE {
    id: "waf-scope",
    constraint: ("cloudfront-in-us-east-1", preflight("pf-wafv2-scope-region").says(&[SCOPE_TEXT])),
    summary: "A WAF resource's scope does not fit its region or its settings.",
    explanation: "What protects CloudFront is created in us-east-1, wherever the origins are. Only that can inspect responses or charge for requests.",
    cure: "Create it in a stack in us-east-1, and pass its ARN on.",
    sources: &["https://docs.aws.amazon.com/waf/latest/APIReference/API_CreateWebACL.html"],
    example: "
          Resources:
            Office:
              Type: AWS::WAFv2::IPSet
              Properties:
        -       Scope: CLOUDFRONT
        +       Scope: REGIONAL
                IPAddressVersion: IPV4
                Addresses: [192.0.2.0/24]
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [ACL, GROUP, IP_SET, PATTERN_SET], [SCOPE], |cx, resource| {
    for scope in resource.present("Scope").into_iter().filter(|scope| scope.is("CLOUDFRONT")) {
        if cx.region().is_some_and(|region| region.partition() == "aws" && region.name() != HOME) {
            cx.report(
                &SCOPE,
                scope,
                format!("`Scope` is `CLOUDFRONT`, which needs {HOME}, but the stack is in {REGIONS}"),
            );
        }
    }
});

#[rustfmt::skip]
constraints!([ACL], SCOPE, [
    forbids(&["CLOUDFRONT"]).within("AssociationConfig/RequestBody").when_root(IS_REGIONAL)
        .help("Name the regional kind of resource, such as `API_GATEWAY`.")
        .named("body-limit-fits-scope", preflight("pf-wafv2-association-config-scope").says(&[SCOPE_TEXT])),
    forbids(&["API_GATEWAY", "APP_RUNNER_SERVICE", "COGNITO_USER_POOL", "VERIFIED_ACCESS_INSTANCE"])
        .within("AssociationConfig/RequestBody").when_root(Is("Scope", &["CLOUDFRONT"]))
        .help("Use the key `CLOUDFRONT`.")
        .named("body-limit-fits-scope", preflight("pf-wafv2-association-config-scope").says(&[SCOPE_TEXT])),
    forbids(&["Rules/*/Statement/ManagedRuleGroupStatement/ManagedRuleGroupConfigs/*/*/ResponseInspection"])
        .when(IS_REGIONAL).help("Remove it.")
        .named("responses-need-cloudfront", preflight(FEATURES)
            .says(&["Your request contains fields that belong to a feature you are not allowed to use."])),
    forbids(&["Rules/*/Action/Monetize"]).when(IS_REGIONAL).help("Choose another action.")
        .named("monetize-needs-cloudfront", preflight(FEATURES)
            .says(&["Monetization is not available for regional resources."])),
    requires(&["MonetizationConfig"]).when(Set("Rules/*/Action/Monetize")).when(Is("Scope", &["CLOUDFRONT"]))
        .help("Say how the requests are paid for.")
        .named("monetize-needs-config", preflight(FEATURES)
            .says(&["MonetizeAction requires MonetizationConfig to be configured on the WebACL."])),
]);

/// The path of each kind of reference, the type that it names, and that type's word in an ARN.
const REFERENCES: [(&str, &str, &str); 3] = [
    ("IPSetReferenceStatement/Arn", IP_SET, "ipset"),
    ("RegexPatternSetReferenceStatement/Arn", PATTERN_SET, "regexpatternset"),
    ("RuleGroupReferenceStatement/Arn", GROUP, "rulegroup"),
];
const RECORD: &str = "pf-wafv2-reference-arn";
const BAD_ARN_TEXT: &str =
    "The ARN isn't valid. A valid ARN begins with arn: and includes other information separated by colons or slashes.";

rule!(REFERENCE {
    id: "waf-reference",
    constraint: ("arn-of-right-kind", preflight(RECORD).says(&[BAD_ARN_TEXT])),
    summary: "A statement refers to a set or a rule group that it cannot use.",
    explanation: "It takes the ARN of a resource of its own kind, in the same scope and region. Only a rule group can be shared with another account.",
    cure: "Give the `Arn` of a resource of the statement's kind.",
    sources: &["https://docs.aws.amazon.com/waf/latest/APIReference/API_IPSetReferenceStatement.html"],
    example: "
          Resources:
            Front:
              Type: AWS::WAFv2::WebACL
              Properties:
                Scope: REGIONAL
                DefaultAction: {Allow: {}}
                VisibilityConfig: {MetricName: front, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: true}
                Rules:
                  - Name: first
                    Priority: 1
                    VisibilityConfig: {MetricName: first, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: true}
                    Action: {Block: {}}
        -           Statement: {IPSetReferenceStatement: {Arn: !Ref Banned}}
        +           Statement: {IPSetReferenceStatement: {Arn: !GetAtt Banned.Arn}}
            Banned:
              Type: AWS::WAFv2::IPSet
              Properties: {Scope: REGIONAL, IPAddressVersion: IPV4, Addresses: [192.0.2.0/24]}
    ",
});

coded!(SAME_PLACE {
    rule: REFERENCE,
    name: "same-scope-and-place",
    evidence: preflight(RECORD).says(&[BAD_ARN_TEXT]),
    help: "Create one beside this resource, with the same `Scope`.",
    example: "
          Resources:
        -   Banned: {Type: AWS::WAFv2::IPSet, Properties: {Scope: CLOUDFRONT}}
        +   Banned: {Type: AWS::WAFv2::IPSet, Properties: {Scope: REGIONAL}}
            Front:
              Type: AWS::WAFv2::WebACL
        >     Properties: {Scope: REGIONAL, Rules: [{Statement: {IPSetReferenceStatement: {Arn: !GetAtt Banned.Arn}}}]}
    ",
});

check!(Resource, [ACL, GROUP], [REFERENCE], |cx, owner| {
    for (path, type_name, word) in REFERENCES {
        for value in in_statements(cx, owner, path) {
            if let Some(target) = cx.target(value).filter(|target| target.type_name.starts_with("AWS::WAF")) {
                check_declared(cx, owner, value, target, type_name);
            } else if Kind::Arn(&["wafv2"]).check(cx, &REFERENCE, value).is_none()
                && let Some(arn) = Outline::of(value).and_then(|outline| outline.arn())
            {
                check_written(cx, owner, value, arn, word);
            }
        }
    }
});

fn check_declared(cx: &Cx, owner: &Resource, value: Value, target: &Resource, type_name: &str) {
    let name = target.name;
    if target.type_name != type_name {
        let message = format!("`Arn` takes an `{type_name}`, but `{name}` is an `{}`", target.type_name);
        cx.report_use(&REFERENCE, value, message);
    } else if value.attribute() != Some("Arn") {
        cx.report_use(&REFERENCE, value, format!("`Arn` is {}, which is not the ARN of `{name}`", value.shown()))
            .help(format!("Use `!GetAtt {name}.Arn`."))
            .fix(rewrite::reference(cx.files(), value.span, name, Some("Arn")));
    } else {
        for (ours, own) in owner.texts("Scope") {
            for (theirs, _) in target.texts("Scope").filter(|&(_, other)| other != own) {
                let message = format!(
                    "the `Scope` of `{name}` is {}, but that of `{}` is {}",
                    theirs.shown(),
                    owner.name,
                    ours.shown()
                );
                cx.report_use(&SAME_PLACE, value, message).given(ours).given(theirs);
            }
        }
    }
}

fn check_written(cx: &Cx, owner: &Resource, value: Value, arn: Arn, word: &str) {
    let may_be_in = |scope: &str| arn.resource_may_start_with(&format!("{scope}/{word}/"));
    if !may_be_in("regional") && !may_be_in("global") {
        cx.report(&REFERENCE, value, format!("`Arn` is {}, but must name a WAF `{word}`", value.shown()));
        return;
    }
    let is_foreign =
        |account: &str| is_account_id(account) && cx.environment.account_id.is_some_and(|own| own != account);
    if word != "rulegroup" && arn.account.is_some_and(is_foreign) {
        cx.report(&SAME_PLACE, value, "`Arn` is in another account than the stack").without_aws();
    }
    for (scope, name) in owner.texts("Scope") {
        let wanted = if name == "CLOUDFRONT" { "global" } else { "regional" };
        if !may_be_in(wanted) {
            let message = format!("`Scope` is {}, so `Arn` must name a `{wanted}` resource", scope.shown());
            cx.report(&SAME_PLACE, value, message).given(scope);
        } else if let Some((there, here)) = arn.region.zip(cx.region())
            && there != here.name()
            && (name != "CLOUDFRONT" || there != HOME)
        {
            let message = format!("`Arn` is {}, but must be in the stack's region, {REGIONS}", value.shown());
            cx.report(&SAME_PLACE, value, message).given(scope);
        }
    }
}
