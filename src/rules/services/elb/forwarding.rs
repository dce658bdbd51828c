//! The settings of single actions, and the target groups that one action spreads requests over.

use super::actions::ACTIONS;
use super::routing::{can_forward, of_listener};
use super::{LISTENER, LISTENER_RULE, TARGET_GROUP, TRANSPORT};
use crate::catalogue::evidence::botocore;
use crate::catalogue::{Constraint, coded};
use crate::eval::{Resource, Source, Unknown, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::api::requirement::{Named, When, forbids};
use crate::rules::{Cx, check, requirements};

const GROUPS: &str = "ForwardConfig/TargetGroups/*/TargetGroupArn";
const MOST_EXTRA_PARAMETERS: usize = 10;

const fn only_for(settings: &'static [&'static str], kind: &'static [&'static str]) -> Named {
    forbids(settings)
        .when(When::IsNot("Type", kind))
        .help("These settings are for another `Type` of action. Remove them, or change the type.")
        .warns()
        .named("settings-fit-type", botocore("elbv2 Action"))
}

#[rustfmt::skip]
requirements!(ACTION, ACTIONS,
    "Web: {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {Actions: [{HERE}]}}", [
    only_for(&["ForwardConfig"], &["forward"]),
    only_for(&["RedirectConfig"], &["redirect"]),
    only_for(&["FixedResponseConfig"], &["fixed-response"]),
    only_for(&["AuthenticateCognitoConfig"], &["authenticate-cognito"]),
    only_for(&["AuthenticateOidcConfig"], &["authenticate-oidc"]),
    range("ForwardConfig/TargetGroups/*/Weight", 0.0, f64::INFINITY).help("Give a weight from 0 to 999.")
        .named("weight-not-negative", preflight("pf-elbv2-action-forward-weight-range")),
    in_own_region("AuthenticateCognitoConfig/UserPoolArn")
        .help("For a user pool in another region, use an `authenticate-oidc` action.")
        .named("user-pool-region", preflight("pf-elbv2-action-cognito-userpool-region")),
]);

check!(Resource, [LISTENER, LISTENER_RULE], [ACTIONS], |cx, resource| {
    for action in resource.present(if resource.type_name == LISTENER { "DefaultActions/*" } else { "Actions/*" }) {
        ACTION.check(cx, &action);
        check_extra_parameters(cx, &action);
        check_both_forms(cx, &action);
        check_groups_agree(cx, resource, &action);
        check_redirect_port(cx, resource, &action);
    }
});

coded!(EXTRA_PARAMETERS {
    rule: ACTIONS,
    name: "extra-parameter-count",
    evidence: preflight("pf-elbv2-action-oidc-extra-params-max"),
    help: "Pass only the parameters that the identity provider needs.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::ListenerRule
          Properties:
            Actions:
              - AuthenticateOidcConfig:
        -         AuthenticationRequestExtraParams: {a: x, b: x, c: x, d: x, e: x, f: x, g: x, h: x, i: x, j: x, k: x}
        +         AuthenticationRequestExtraParams: {a: x, b: x, c: x, d: x, e: x, f: x, g: x, h: x, i: x, j: x}
    ",
});

fn check_extra_parameters(cx: &Cx, action: &Value) {
    for parameters in action.present("*/AuthenticationRequestExtraParams") {
        let count = parameters.members().into_iter().flatten().filter(|member| member.is_present()).count();
        if count > MOST_EXTRA_PARAMETERS {
            let message =
                format!("`{}` has {count} entries, but may have at most {MOST_EXTRA_PARAMETERS}", parameters.name);
            cx.report_use(&EXTRA_PARAMETERS, parameters, message);
        }
    }
}

coded!(FORMS_DIFFER {
    rule: ACTIONS,
    name: "forward-forms-agree",
    evidence: preflight("pf-elbv2-action-forward-tgarn-conflict"),
    help: "Remove `TargetGroupArn`, and list every group in `ForwardConfig`.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::ListenerRule
          Properties:
            Actions:
              - Type: forward
        -       TargetGroupArn: !ImportValue blue
                ForwardConfig:
                  {TargetGroups: [{TargetGroupArn: !ImportValue blue}, {TargetGroupArn: !ImportValue green}]}
    ",
});

/// A group that the template creates is new, so no parameter, import or written ARN names it.
fn surely_differ(cx: &Cx, a: Value, b: Value) -> bool {
    let created = |arn| cx.target(arn).filter(|it| it.type_name == TARGET_GROUP).map(|it| it.index);
    let is_old = |arn: Value| {
        let is_given = |it: &Unknown| matches!(it.source, Source::Parameter { .. } | Source::Import);
        arn.text().is_some() || arn.unknown().is_some_and(is_given)
    };
    match (created(a), created(b)) {
        (Some(a), Some(b)) => a != b,
        (Some(_), None) => is_old(b),
        (None, Some(_)) => is_old(a),
        (None, None) => a.text().zip(b.text()).is_some_and(|(a, b)| a != b),
    }
}

fn check_both_forms(cx: &Cx, action: &Value) {
    for own in action.present("TargetGroupArn").into_iter().filter(|own| !own.is("")) {
        let lists = action.present("ForwardConfig/TargetGroups");
        let several = lists.into_iter().filter(|list| list.count().is_some_and(|(least, _)| least > 1));
        let others = action.present(GROUPS).into_iter().filter(|&other| surely_differ(cx, own, other));
        let guard = cx.guards().any(several.chain(others).map(|value| value.guard));
        cx.report_use(&FORMS_DIFFER, own, "`TargetGroupArn` is set, but `ForwardConfig` lists another target group")
            .only_if(guard);
    }
}

coded!(MIXED_FAMILIES {
    rule: ACTIONS,
    name: "groups-share-address-type",
    evidence: preflight("pf-elbv2-action-forward-same-ip-type")
        .says(&["The IP address types of the target groups for a single action must be the same"]),
    help: "Give the groups the same `IpAddressType`.",
    example: "
          Resources:
            Blue: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {IpAddressType: ipv6}}
        -   Green: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {IpAddressType: ipv4}}
        +   Green: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {IpAddressType: ipv6}}
            Web:
              Type: AWS::ElasticLoadBalancingV2::ListenerRule
              Properties:
        >       Actions: [{ForwardConfig: {TargetGroups: [{TargetGroupArn: !Ref Blue}, {TargetGroupArn: !Ref Green}]}}]
    ",
});

// Only a warning: in the recorded refusal, one group did not fit the listener, which is a mistake by itself.
coded!(MIXED_PROTOCOLS {
    rule: ACTIONS,
    name: "groups-share-protocol",
    evidence: preflight("pf-elbv2-action-forward-same-protocol"),
    severity: Warning,
    help: "Give the groups the same `Protocol`.",
    example: "
          Resources:
            Blue: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {Protocol: TLS}}
        -   Green: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {Protocol: TCP}}
        +   Green: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {Protocol: TLS}}
            Web:
              Type: AWS::ElasticLoadBalancingV2::Listener
              Properties:
                Protocol: TLS
                DefaultActions:
        >         - ForwardConfig: {TargetGroups: [{TargetGroupArn: !Ref Blue}, {TargetGroupArn: !Ref Green}]}
    ",
});

fn check_groups_agree(cx: &Cx, resource: &Resource, action: &Value) {
    let groups = cx.targets(action, GROUPS, TARGET_GROUP);
    let compare =
        |broken: &'static Constraint, key: &'static str, default: &'static str, counts: &dyn Fn(&str) -> bool| {
            let mut all = Vec::new();
            for &(arn, group) in &groups {
                for (value, text) in group.texts_or(key, default).filter(|(_, text)| counts(text)) {
                    all.push(((arn, group.name, text), cx.guards().and(arn.guard, value.guard)));
                }
            }
            for ((_, first, wanted), guard) in first_causes(cx, all.iter().copied()) {
                for &((arn, name, text), own) in all.iter().filter(|((.., text), _)| *text != wanted) {
                    let message = format!(
                        "`{key}` of `{name}` is `{text}`, but that of `{first}` in the same action is `{wanted}`"
                    );
                    cx.report_use(broken, arn, message).only_if(guard).only_if(own);
                }
            }
        };
    compare(&MIXED_FAMILIES, "IpAddressType", "ipv4", &|kind| matches!(kind, "ipv4" | "ipv6"));
    let is_taken = |theirs: &str| resource.texts("Protocol").all(|(_, ours)| can_forward(ours, theirs));
    compare(&MIXED_PROTOCOLS, "Protocol", "", &|protocol| TRANSPORT.contains(&protocol) && is_taken(protocol));
}

coded!(HTTPS_ON_PLAIN_PORT {
    rule: ACTIONS,
    name: "https-redirect-changes-port",
    evidence: botocore("elbv2 RedirectActionConfig"),
    severity: Warning,
    help: "Set `Port` to that of the HTTPS listener, which is mostly 443.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::Listener
          Properties:
            Protocol: HTTP
            Port: 80
        -   DefaultActions: [{Type: redirect, RedirectConfig: {StatusCode: HTTP_301, Protocol: HTTPS}}]
        +   DefaultActions: [{Type: redirect, RedirectConfig: {StatusCode: HTTP_301, Protocol: HTTPS, Port: '443'}}]
    ",
});

/// The listener is created, but its clients start TLS with a port that speaks plain HTTP.
fn check_redirect_port(cx: &Cx, resource: &Resource, action: &Value) {
    let when = |owner: &Value, key, test: &dyn Fn(&Value) -> bool| {
        cx.guards().any(owner.at(key).iter().filter(|it| test(it)).map(|it| it.guard))
    };
    for redirect in action.present("RedirectConfig") {
        let protocols = of_listener(cx, resource, "Protocol");
        let is_plain = cx.guards().any(protocols.iter().filter(|it| it.is("HTTP")).map(|it| it.guard));
        let is_upgrade = cx.guards().and(is_plain, when(&redirect, "Protocol", &|it| it.is("HTTPS")));
        let keeps_host = when(&redirect, "Host", &|it| it.is_absent() || it.is("#{host}"));
        // On 443, something in front of the load balancer ends TLS.
        for own in
            of_listener(cx, resource, "Port").into_iter().filter(|own| own.number().is_some_and(|it| it != 443.0))
        {
            let keeps_port =
                when(&redirect, "Port", &|it| it.is_absent() || it.is("#{port}") || it.number() == own.number());
            let message =
                format!("`RedirectConfig` sends clients to HTTPS on the plain port {}, not on 443", own.shown());
            let mut finding = cx.report_use(&HTTPS_ON_PLAIN_PORT, redirect, message);
            finding.given(own).only_if(is_upgrade).only_if(keeps_port);
            // Another host may serve HTTPS on any port but this one.
            if !own.is("80") {
                finding.only_if(keeps_host);
            }
        }
    }
}
