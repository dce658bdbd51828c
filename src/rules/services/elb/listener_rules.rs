//! The conditions and priorities of listener rules.

use super::{CREATE_RULE, LISTENER_RULE};
use crate::catalogue::evidence::{preflight, refused};
use crate::catalogue::{Evidence, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::cases::cases;
use crate::rules::api::clash::{Claims, clashes, repeats};
use crate::rules::api::requirement::{Named, Requirement, exclusive, matches};
use crate::rules::{Cx, check, constraints};

const MOST_CONDITION_VALUES: usize = 5;

rule!(CONDITIONS {
    id: "elb-rule-conditions",
    constraint: (
        "value-count",
        preflight("pf-elbv2-rule-condition-values-max").says(&["A rule can only have '5' condition values"])
    ),
    summary: "A listener rule has too many values to match, or repeats a kind of condition.",
    explanation: "A rule matches at most five values in all, each of up to 128 characters. It has at most one condition \
        on each of the host, the path, the method and the source.",
    cure: "Split it into several rules with the same actions.",
    sources: &["https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_RuleCondition.html"],
    example: "
          Parameters:
            Listener: {Type: String}
            Pool: {Type: String}
          Resources:
            Api:
              Type: AWS::ElasticLoadBalancingV2::ListenerRule
              Properties:
                ListenerArn: !Ref Listener
                Priority: 10
                Actions: [{Type: forward, TargetGroupArn: !Ref Pool}]
        >       Conditions:
                  - {Field: host-header, Values: [example.com, www.example.com]}
        -         - {Field: path-pattern, Values: [/v1/a, /v1/b, /v1/c, /v1/d]}
        +         - {Field: path-pattern, Values: [/v1/*]}
    ",
});

const BOTH_FORMS: &str = "https://github.com/aws-controllers-k8s/community/issues/2759";
const ONE_PLACE: &str = "Give a condition's values in one place, and each kind a condition of its own.";
const SHORTEN: &str = "Shorten it with a wildcard.";

constraints!(
    [LISTENER_RULE],
    CONDITIONS,
    [
        length("Conditions/*/Values/*", 1, 128)
            .help(SHORTEN)
            .named("value-length", preflight("pf-elbv2-rule-value-length-128")),
        length("Conditions/*/HostHeaderConfig/Values/*", 1, 128)
            .help(SHORTEN)
            .named("value-length", preflight("pf-elbv2-rule-value-length-128")),
        length("Conditions/*/PathPatternConfig/Values/*", 1, 128)
            .help(SHORTEN)
            .named("value-length", preflight("pf-elbv2-rule-value-length-128")),
        exclusive(&["HostHeaderConfig", "Values"])
            .within("Conditions/*")
            .help(ONE_PLACE)
            .named("values-in-one-place", refused(BOTH_FORMS)),
        exclusive(&["PathPatternConfig", "Values"])
            .within("Conditions/*")
            .help(ONE_PLACE)
            .named("values-in-one-place", refused(BOTH_FORMS)),
        exclusive(&["HostHeaderConfig", "PathPatternConfig"])
            .within("Conditions/*")
            .help(ONE_PLACE)
            .warns()
            .named("one-kind-per-condition", UNPROVEN),
    ]
);

const FORMS: &[&str] = &["Values", "RegexValues"];
const TWO_FORMS: Evidence = preflight("pf-elbv2-rule-regex-and-values-exclusive");
const NO_VALUES: Evidence = preflight("pf-elbv2-rule-condition-empty-values");
const NO_DOT: Evidence = preflight("pf-elbv2-rule-host-header-format")
    .says(&["Condition value '{}' contains a character that is not valid"]);

const fn one_form(within: &'static str) -> Named {
    let help = "Match either plain values or regular expressions.";
    exclusive(FORMS).within(within).explains_owner().help(help).named("values-or-expressions", TWO_FORMS)
}

const fn has_values(list: Requirement) -> Named {
    list.help("List a value to match, or remove the condition.").named("needs-value", NO_VALUES)
}

/// It lets a value with no dot pass, which another constraint reports.
const fn bare_host(path: &'static str) -> Requirement {
    matches(path, r"(?s)[^:/]*|[^.*]*", "be a host name with no scheme, port or path")
        .broken_by("example.com:8443")
        .help("Give the name alone. `RegexValues` can match a port.")
}

const NO_PORT: Evidence = refused("https://github.com/hashicorp/terraform-provider-aws/issues/49147");

#[rustfmt::skip]
constraints!([LISTENER_RULE], CONDITIONS, [
    bare_host("Conditions/*/HostHeaderConfig/Values/*").named("host-is-bare", NO_PORT),
    bare_host("Values/*").within("Conditions/*").when(Is("Field", &["host-header"])).named("host-is-bare", NO_PORT),
    one_form("Conditions/*"),
    one_form("Conditions/*/HostHeaderConfig"),
    one_form("Conditions/*/HttpHeaderConfig"),
    one_form("Conditions/*/PathPatternConfig"),
    has_values(items("Conditions/*/HttpRequestMethodConfig/Values", 1, usize::MAX)),
    has_values(items("Conditions/*/QueryStringConfig/Values", 1, usize::MAX)),
    has_values(items("Values", 1, usize::MAX).within("Conditions/*/SourceIpConfig").unless(&["IpAddressType"])),
    has_values(items("Values", 1, usize::MAX).within("Conditions/*").when(Is("Field", &["host-header", "path-pattern"]))
        .unless(&["RegexValues", "HostHeaderConfig", "PathPatternConfig"])),
    matches("Values/*", r"(?s).*[.*].*", "be a host name with a dot").within("Conditions/*")
        .when(Is("Field", &["host-header"]))
        .aws_quotes_value().help("Give the whole name, as in `api.example.com`.").named("host-has-dot", NO_DOT),
]);

coded!(REPEATED_FIELD {
    rule: CONDITIONS,
    name: "unique-fields",
    evidence: preflight("pf-elbv2-rule-condition-duplicate-field").says(&["A rule can only have one '{}' condition"]),
    help: "List the values in one condition.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::ListenerRule
          Properties:
        -   Conditions: [{Field: path-pattern, Values: [/a]}, {Field: path-pattern, Values: [/b]}]
        +   Conditions: [{Field: path-pattern, PathPatternConfig: {Values: [/a, /b]}}]
    ",
});

check!(Resource, [LISTENER_RULE], [CONDITIONS], check_conditions);

fn check_conditions(cx: &Cx, rule: &Resource) {
    let is_single = |field: &Value| {
        ["host-header", "path-pattern", "http-request-method", "source-ip"].iter().any(|it| field.is(it))
    };
    for clash in repeats(cx, rule, "Conditions/*/Field").into_iter().filter(|clash| is_single(&clash.value)) {
        let message = format!("`{}` has two conditions whose `Field` is {}", rule.name, clash.value.shown());
        clash.report(cx, &REPEATED_FIELD, message).aws(&[&clash.value.render()]);
    }
    for conditions in cases(cx, rule.get("Conditions"), &["*/Values", "*/RegexValues", "*/*/Values", "*/*/RegexValues"])
    {
        // A condition that is given in both forms is faulted for that, and counted once.
        let values_of = |condition: &Value| {
            let lists = ["Values", "RegexValues", "*/Values", "*/RegexValues"].map(|path| condition.at(path));
            let sure = lists.iter().flatten().filter(|list| cx.guards().implies(conditions.guard, list.guard));
            sure.filter_map(|list| Some(list.count()?.0)).max().unwrap_or(0)
        };
        let counts: Vec<_> = conditions.present("*").iter().map(values_of).collect();
        let total: usize = counts.iter().sum();
        // The schema bounds each single list.
        if total > MOST_CONDITION_VALUES && counts.iter().all(|&count| count <= MOST_CONDITION_VALUES) {
            let message = format!("`Conditions` of `{}` have {total} values, but a rule matches at most 5", rule.name);
            cx.report_use(&CONDITIONS, conditions, message);
        }
    }
}

rule!(DUPLICATE_PRIORITY {
    id: "elb-duplicate-rule-priority",
    constraint: (
        "unique-priorities",
        preflight("pf-elbv2-rule-priority-unique").says(&["Priority '{}' is currently in use"])
    ),
    summary: "Two rules of one listener have the same priority.",
    explanation: "Rules are tried in the order of their priorities, so no two may share one.",
    cure: "Give each rule of the listener a `Priority` of its own.",
    sources: &[CREATE_RULE],
    example: "
          Parameters:
            Listener: {Type: String}
            Pool: {Type: String}
          Resources:
            Api:
              Type: AWS::ElasticLoadBalancingV2::ListenerRule
              Properties:
                ListenerArn: !Ref Listener
                Priority: 10
                Conditions: [{Field: path-pattern, Values: [/api/*]}]
                Actions: [{Type: forward, TargetGroupArn: !Ref Pool}]
            Admin:
              Type: AWS::ElasticLoadBalancingV2::ListenerRule
              Properties:
                ListenerArn: !Ref Listener
        -       Priority: 10
        +       Priority: 20
                Conditions: [{Field: path-pattern, Values: [/admin/*]}]
                Actions: [{Type: forward, TargetGroupArn: !Ref Pool}]
    ",
});

check!(Claims, [LISTENER_RULE], [DUPLICATE_PRIORITY], |cx| {
    for clash in clashes(cx, cx.resources_of(LISTENER_RULE).map(|it| Claims::at(cx, it, &["ListenerArn", "Priority"])))
    {
        let (owner, earlier, shown) = (clash.owner, clash.earlier_owner, clash.value.shown());
        let message = format!("`Priority` of `{owner}` is {shown}, which `{earlier}` has on the same listener");
        clash.report(cx, &DUPLICATE_PRIORITY, message).aws(&[&clash.value.render()]);
    }
});
