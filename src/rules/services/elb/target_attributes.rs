//! Target groups' attributes, against the kind of group and against each other.

use super::attributes::{GROUP_SWITCHES, OF_GROUP};
use super::balancers::ATTRIBUTE;
use super::{HTTP, TARGET_GROUP, TRANSPORT};
use crate::catalogue::coded;
use crate::eval::{Guard, Resource, Value};
use crate::rules::{Cx, check, constraints};

const EACH: &str = "TargetGroupAttributes/*";
const KEYS: &str = "TargetGroupAttributes/*/Key";
const HTTP_KEYS: &[&str] = &["load_balancing.algorithm.type", "load_balancing.algorithm.anomaly_mitigation"];
const TRANSPORT_KEYS: &[&str] = &[
    "deregistration_delay.connection_termination.enabled",
    "target_health_state.unhealthy.connection_termination.enabled",
    "target_health_state.unhealthy.draining_interval_seconds",
];
const GENEVE_KEYS: &[&str] = &["target_failover.on_deregistration", "target_failover.on_unhealthy"];
const ROUTING_COUNT: &str = "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count";
const ROUTING_PERCENTAGE: &str = "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage";
const DNS_COUNT: &str = "target_group_health.dns_failover.minimum_healthy_targets.count";
const DNS_PERCENTAGE: &str = "target_group_health.dns_failover.minimum_healthy_targets.percentage";

#[rustfmt::skip]
constraints!([TARGET_GROUP], ATTRIBUTE, [
    none_of(KEYS, HTTP_KEYS).when(Is("Protocol", TRANSPORT))
        .help("Only an Application Load Balancer's target group has this attribute. Remove it.")
        .named("algorithm-needs-http", botocore("elbv2 TargetGroupAttribute.Key")),
    none_of(KEYS, TRANSPORT_KEYS).when(Is("Protocol", HTTP))
        .help("Only a Network Load Balancer's target group has this attribute. Remove it.")
        .named("termination-needs-transport", botocore("elbv2 TargetGroupAttribute.Key")),
    none_of(KEYS, GENEVE_KEYS).when(IsNot("Protocol", &["GENEVE"]))
        .help("Only a Gateway Load Balancer's target group has this attribute. Remove it.")
        .named("failover-needs-geneve", botocore("elbv2 TargetGroupAttribute.Key")),
    one_of("Value", &["true", "false"]).within(EACH).when(Is("Key", GROUP_SWITCHES))
        .named("group-switch-values", preflight("pf-elbv2-tg-attr-boolean-value")),
    matches("Value", r"\s*(off|\+?0*[1-9]\d*)\s*", "be `off` or a number from 1 up").within(EACH)
        .when(Is("Key", &[ROUTING_COUNT, DNS_COUNT]))
        .named("healthy-count-range", preflight("pf-elbv2-tg-attr-health-count-value")),
    matches("Value", r"\s*(off|\+?0*([1-9]\d?|100))\s*", "be `off` or a number from 1 to 100").within(EACH)
        .when(Is("Key", &[ROUTING_PERCENTAGE, DNS_PERCENTAGE]))
        .named("healthy-percentage-range", preflight("pf-elbv2-tg-attr-health-percentage-range")),
    matches(KEYS, r"(?s)(?!deregistration_delay\.timeout_seconds$).*", "apply to a function")
        .broken_by("deregistration_delay.timeout_seconds").when(Is("TargetType", &["lambda"])).explains_owner()
        .help("A function has no connections to drain. Remove the attribute.")
        .named("function-has-no-delay", preflight("pf-elbv2-tg-attr-dereg-delay-lambda")),
    none_of(KEYS, &["lambda.multi_value_headers.enabled"]).when(IsOrUnset("TargetType", &["instance", "ip", "alb"]))
        .help("Only a function's target group has this attribute. Remove it.")
        .named("headers-need-function", preflight("pf-elbv2-tg-attr-lambda-scope")),
    matches(KEYS, r"(?s)(?!send_tcp_reset\.).*", "apply to the group's protocol")
        .broken_by("send_tcp_reset.on_unhealthy.enabled").when(IsNotOrUnset("Protocol", &["GENEVE"])).explains_owner()
        .help("Only a Gateway Load Balancer's target group has this attribute. Remove it.")
        .named("resets-need-geneve", preflight("pf-elbv2-tg-attr-send-tcp-reset-gwlb-only")),
    matches(KEYS, r"(?s)(?!slow_start\.duration_seconds$).*", "apply to the group's protocol")
        .broken_by("slow_start.duration_seconds").when(IsNotOrUnset("Protocol", HTTP)).explains_owner()
        .help("Only targets that are reached over HTTP or HTTPS start slowly. Remove the attribute.")
        .named("slow-start-needs-http", preflight("pf-elbv2-tg-attr-slow-start-scope")),
]);

coded!(NO_COOKIE_NAME {
    rule: ATTRIBUTE,
    name: "app-cookie-needs-name",
    evidence: preflight("pf-elbv2-app-cookie-name")
        .says(&["You must set an application cookie name to enable stickiness of type 'app_cookie'"]),
    help: "Add the attribute `stickiness.app_cookie.cookie_name`, or use `lb_cookie`.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            TargetGroupAttributes:
              - {Key: stickiness.enabled, Value: 'true'}
        -     - {Key: stickiness.type, Value: app_cookie}
        +     - {Key: stickiness.type, Value: lb_cookie}
    ",
});

coded!(NOT_WEIGHTED {
    rule: ATTRIBUTE,
    name: "mitigation-needs-weighted-random",
    evidence: preflight("pf-elbv2-tg-attr-anomaly-mitigation-requires-weighted-random"),
    help: "Set `load_balancing.algorithm.type` to `weighted_random`.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            TargetGroupAttributes:
        >     - {Key: load_balancing.algorithm.anomaly_mitigation, Value: 'on'}
        +     - {Key: load_balancing.algorithm.type, Value: weighted_random}
    ",
});

coded!(NOTHING_TO_DRAIN {
    rule: ATTRIBUTE,
    name: "draining-needs-open-connections",
    evidence: preflight("pf-elbv2-tg-attr-draining-interval-requires-termination-off"),
    help: "Turn the termination of connections off, or remove the interval.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            TargetGroupAttributes:
        -     - {Key: target_health_state.unhealthy.connection_termination.enabled, Value: 'true'}
        +     - {Key: target_health_state.unhealthy.connection_termination.enabled, Value: 'false'}
        >     - {Key: target_health_state.unhealthy.draining_interval_seconds, Value: '60'}
    ",
});

coded!(FAILOVERS_DIFFER {
    rule: ATTRIBUTE,
    name: "failovers-agree",
    evidence: preflight("pf-elbv2-tg-attr-target-failover-pair-equal"),
    help: "Give both the same value.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            TargetGroupAttributes:
              - {Key: target_failover.on_deregistration, Value: rebalance}
        -     - {Key: target_failover.on_unhealthy, Value: no_rebalance}
        +     - {Key: target_failover.on_unhealthy, Value: rebalance}
    ",
});

coded!(THRESHOLDS_CROSSED {
    rule: ATTRIBUTE,
    name: "thresholds-in-order",
    evidence: preflight("pf-elbv2-tg-attr-dns-failover-threshold-order"),
    help: "Raise the threshold of `dns_failover`, or lower that of `unhealthy_state_routing`.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            TargetGroupAttributes:
              - {Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count, Value: '2'}
        -     - {Key: target_group_health.dns_failover.minimum_healthy_targets.count, Value: '1'}
        +     - {Key: target_group_health.dns_failover.minimum_healthy_targets.count, Value: '2'}
    ",
});

coded!(UDP_HIDES_CLIENT {
    rule: ATTRIBUTE,
    name: "udp-preserves-client-ip",
    evidence: preflight("pf-elbv2-tg-attr-preserve-client-ip-udp"),
    help: "Over UDP the client's address is always kept. Remove the attribute.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
        - Properties: {Protocol: UDP, TargetGroupAttributes: [{Key: preserve_client_ip.enabled, Value: 'false'}]}
        + Properties: {Protocol: TCP, TargetGroupAttributes: [{Key: preserve_client_ip.enabled, Value: 'false'}]}
    ",
});

check!(Resource, [TARGET_GROUP], [ATTRIBUTE], |cx, group| {
    check_needed(cx, group);
    check_pairs(cx, group);
    for value in set_to(cx, group, "preserve_client_ip.enabled", "false") {
        for (protocol, name) in group.texts("Protocol").filter(|(_, it)| it.ends_with("UDP") || it.ends_with("QUIC")) {
            let message = format!("`preserve_client_ip.enabled` cannot be false when `Protocol` is `{name}`");
            cx.report(&UDP_HIDES_CLIENT, value, message).given(protocol).explains(group.properties);
        }
    }
});

fn set_to<'a>(cx: &Cx, group: &Resource<'a>, key: &str, text: &str) -> Vec<Value<'a>> {
    let mut values = OF_GROUP.values(cx, group, key);
    values.retain(|value| value.is(text));
    values
}

/// When a group gives an attribute one of these texts.
fn when_set_to(cx: &Cx, group: &Resource, key: &str, texts: &[&str]) -> Guard {
    cx.guards().any(texts.iter().flat_map(|text| set_to(cx, group, key, text)).map(|value| value.guard))
}

/// The attributes that need another.
fn check_needed(cx: &Cx, group: &Resource) {
    const ALGORITHM: &str = "load_balancing.algorithm.type";
    let list = group.get("TargetGroupAttributes").or_unknown();
    let is_sticky = when_set_to(cx, group, "stickiness.enabled", &["true"]);
    let is_unnamed = OF_GROUP.left_out(cx, group, "stickiness.app_cookie.cookie_name");
    for kind in set_to(cx, group, "stickiness.type", "app_cookie") {
        cx.report(&NO_COOKIE_NAME, kind, "`stickiness.type` is `app_cookie`, but no cookie is named")
            .only_if(is_sticky)
            .only_if(is_unnamed)
            .explains(list)
            .aws(&[]);
    }
    let is_other = when_set_to(cx, group, ALGORITHM, &["round_robin", "least_outstanding_requests"]);
    let is_unweighted = cx.guards().or(is_other, OF_GROUP.left_out(cx, group, ALGORITHM));
    for mitigation in set_to(cx, group, "load_balancing.algorithm.anomaly_mitigation", "on") {
        let message = "`load_balancing.algorithm.anomaly_mitigation` is on, but the algorithm is not `weighted_random`";
        cx.report(&NOT_WEIGHTED, mitigation, message).only_if(is_unweighted).explains(list);
    }
}

/// The attributes whose values may contradict another's.
fn check_pairs(cx: &Cx, group: &Resource) {
    /// Bounds the work on a list that repeats one key.
    const MOST_VALUES: usize = 16;
    type Clash = fn(&Value, &Value) -> bool;
    let is_below: Clash = |ours, theirs| ours.number().zip(theirs.number()).is_some_and(|(a, b)| a < b);
    let is_cut: Clash = |ours, theirs| ours.number().is_some_and(|it| it > 0.0) && theirs.boolean() == Some(true);
    let differs: Clash = |ours, theirs| {
        (ours.is("rebalance") && theirs.is("no_rebalance")) || (ours.is("no_rebalance") && theirs.is("rebalance"))
    };
    let pairs = [
        (&THRESHOLDS_CROSSED, DNS_COUNT, "must be at least", ROUTING_COUNT, is_below),
        (&THRESHOLDS_CROSSED, DNS_PERCENTAGE, "must be at least", ROUTING_PERCENTAGE, is_below),
        (&FAILOVERS_DIFFER, "target_failover.on_unhealthy", "must equal", "target_failover.on_deregistration", differs),
        (
            &NOTHING_TO_DRAIN,
            "target_health_state.unhealthy.draining_interval_seconds",
            "cannot be set beside",
            "target_health_state.unhealthy.connection_termination.enabled",
            is_cut,
        ),
    ];
    for (broken, key, relation, other_key, clash) in pairs {
        for ours in OF_GROUP.values(cx, group, key).into_iter().take(MOST_VALUES) {
            for theirs in OF_GROUP.values(cx, group, other_key).into_iter().filter(|theirs| clash(&ours, theirs)) {
                let (shown, other_shown) = (ours.shown(), theirs.shown());
                let message = format!("`{key}` is {shown}, but {relation} `{other_key}`, which is {other_shown}");
                cx.report(broken, ours, message).given(theirs).explains(group.properties);
            }
        }
    }
}
