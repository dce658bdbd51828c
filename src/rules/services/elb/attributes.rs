//! What the attributes of load balancers, listeners and target groups have in common.

use super::balancers::ATTRIBUTE;
use super::{BALANCER, HTTP, LISTENER, TARGET_GROUP, TRANSPORT};
use crate::catalogue::{Severity, coded};
use crate::eval::{Guard, Resource, Value};
use crate::rules::{Cx, check, constraints};
use crate::words::near_miss;

/// The attributes of one type of resource.
pub struct Attributes {
    path: &'static str,
    owner: &'static str,
    keys: &'static [&'static [&'static str]],
}

pub const BALANCER_SWITCHES: &[&str] = &[
    "access_logs.s3.enabled",
    "connection_logs.s3.enabled",
    "deletion_protection.enabled",
    "health_check_logs.s3.enabled",
    "ipv6.deny_all_igw_traffic",
    "load_balancing.cross_zone.enabled",
    "routing.http.drop_invalid_header_fields.enabled",
    "routing.http.preserve_host_header.enabled",
    "routing.http.x_amzn_tls_kx.enabled",
    "routing.http.x_amzn_tls_version_and_cipher_suite.enabled",
    "routing.http.xff_client_port.enabled",
    "routing.http2.enabled",
    "waf.fail_open.enabled",
    "zonal_shift.config.enabled",
];

const BALANCER_SETTINGS: &[&str] = &[
    "access_logs.s3.bucket",
    "access_logs.s3.prefix",
    "client_keep_alive.seconds",
    "connection_logs.s3.bucket",
    "connection_logs.s3.prefix",
    "ddos_protection.syn_cookie.mode",
    "dns_record.client_routing_policy",
    "health_check_logs.s3.bucket",
    "health_check_logs.s3.prefix",
    "idle_timeout.timeout_seconds",
    "routing.http.desync_mitigation_mode",
    "routing.http.xff_header_processing.mode",
    "secondary_ips.auto_assigned.per_subnet",
];

pub const GROUP_SWITCHES: &[&str] = &[
    "deregistration_delay.connection_termination.enabled",
    "lambda.multi_value_headers.enabled",
    "preserve_client_ip.enabled",
    "proxy_protocol_v2.enabled",
    "routing.http2.rst_stream_error_forwarding.enabled",
    "send_tcp_reset.on_deregistration.enabled",
    "send_tcp_reset.on_unhealthy.enabled",
    "stickiness.enabled",
    "target_health_state.unhealthy.connection_termination.enabled",
];

const GROUP_SETTINGS: &[&str] = &[
    "deregistration_delay.timeout_seconds",
    "load_balancing.algorithm.anomaly_mitigation",
    "load_balancing.algorithm.type",
    "load_balancing.cross_zone.enabled",
    "slow_start.duration_seconds",
    "stickiness.app_cookie.cookie_name",
    "stickiness.app_cookie.duration_seconds",
    "stickiness.lb_cookie.duration_seconds",
    "stickiness.type",
    "target_failover.on_deregistration",
    "target_failover.on_unhealthy",
    "target_group_health.dns_failover.minimum_healthy_targets.count",
    "target_group_health.dns_failover.minimum_healthy_targets.percentage",
    "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count",
    "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage",
    "target_health_state.unhealthy.draining_interval_seconds",
    "waf.http2.traffic_inspection_behavior",
];

const HTTP_LISTENER_KEYS: &[&str] = &[
    "routing.http.request.x_amzn_mtls_clientcert.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_issuer.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_leaf.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_serial_number.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_subject.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_validity.header_name",
    "routing.http.request.x_amzn_tls_cipher_suite.header_name",
    "routing.http.request.x_amzn_tls_version.header_name",
    "routing.http.response.access_control_allow_credentials.header_value",
    "routing.http.response.access_control_allow_headers.header_value",
    "routing.http.response.access_control_allow_methods.header_value",
    "routing.http.response.access_control_allow_origin.header_value",
    "routing.http.response.access_control_expose_headers.header_value",
    "routing.http.response.access_control_max_age.header_value",
    "routing.http.response.content_security_policy.header_value",
    "routing.http.response.server.enabled",
    "routing.http.response.strict_transport_security.header_value",
    "routing.http.response.x_content_type_options.header_value",
    "routing.http.response.x_frame_options.header_value",
];

const RESET_WHEN_IDLE: &str = "send_tcp_reset.on_idle_timeout.enabled";
const TCP_LISTENER_KEYS: &[&str] = &["tcp.idle_timeout.seconds", RESET_WHEN_IDLE];

pub const OF_BALANCER: Attributes = Attributes {
    path: "LoadBalancerAttributes/*",
    owner: "load balancer",
    keys: &[BALANCER_SWITCHES, BALANCER_SETTINGS],
};
pub const OF_GROUP: Attributes =
    Attributes { path: "TargetGroupAttributes/*", owner: "target group", keys: &[GROUP_SWITCHES, GROUP_SETTINGS] };
const OF_LISTENER: Attributes =
    Attributes { path: "ListenerAttributes/*", owner: "listener", keys: &[HTTP_LISTENER_KEYS, TCP_LISTENER_KEYS] };

impl Attributes {
    /// The values that a resource gives one attribute.
    pub fn values<'a>(&self, cx: &Cx, resource: &Value<'a>, key: &str) -> Vec<Value<'a>> {
        let mut found = Vec::new();
        for attribute in resource.present(self.path) {
            for (name, _) in attribute.texts("Key").filter(|&(_, name)| name == key) {
                found.extend(attribute.present("Value").into_iter().map(|value| cx.narrow(value, name.guard)));
            }
        }
        found
    }

    /// When a resource surely leaves an attribute out.
    pub fn left_out(&self, cx: &Cx, resource: &Value, key: &str) -> Guard {
        let names = resource.at(self.path).into_iter().flat_map(|attribute| attribute.at("Key"));
        let candidates = names.filter(|name| !name.is_absent() && name.text().is_none_or(|name| name == key));
        cx.guards().without(resource.guard, cx.guards().any(candidates.map(|name| name.guard)))
    }

    fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().copied().flatten().copied()
    }

    fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|keys| keys.contains(&key))
    }
}

#[rustfmt::skip]
constraints!([LISTENER], ATTRIBUTE, [
    none_of("ListenerAttributes/*/Key", TCP_LISTENER_KEYS).when(Is("Protocol", HTTP))
        .named("listener-key-fits-type", preflight("pf-elbv2-listener-attr-key-lb-type")),
    none_of("ListenerAttributes/*/Key", HTTP_LISTENER_KEYS).when(Is("Protocol", TRANSPORT))
        .named("listener-key-fits-type", preflight("pf-elbv2-listener-attr-key-lb-type")),
    none_of("ListenerAttributes/*/Key", &[RESET_WHEN_IDLE]).when(Is("Protocol", TRANSPORT))
        .named("listener-key-fits-type", preflight("pf-elbv2-listener-attr-key-lb-type")),
    none_of("ListenerAttributes/*/Key", HTTP_LISTENER_KEYS)
        .when(Of("LoadBalancerArn", BALANCER, &Is("Type", &["gateway"])))
        .named("listener-key-fits-type", preflight("pf-elbv2-listener-attr-key-lb-type")),
]);

coded!(UNKNOWN_KEY {
    rule: ATTRIBUTE,
    name: "known-key",
    evidence: preflight("pf-elbv2-lb-attr-key-known pf-elbv2-listener-attr-key-known pf-elbv2-tg-attr-key-known"),
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
        - Properties: {TargetGroupAttributes: [{Key: stickiness.enable, Value: 'true'}]}
        + Properties: {TargetGroupAttributes: [{Key: stickiness.enabled, Value: 'true'}]}
    ",
});

coded!(NO_VALUE {
    rule: ATTRIBUTE,
    name: "needs-value",
    evidence: refused("go-to-k/cdkd src/provisioning/providers/elbv2-provider.ts")
        .says(&["A target group attribute value must be specified"]),
    help: "Give the attribute a value, or remove it.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
        - Properties: {TargetGroupAttributes: [{Key: stickiness.enabled}, {Value: 'true'}]}
        + Properties: {TargetGroupAttributes: [{Key: stickiness.enabled, Value: 'true'}]}
    ",
});

coded!(NO_KEY {
    rule: ATTRIBUTE,
    name: "needs-key",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Say which attribute the value is for.",
    example: "
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
        - Properties: {TargetGroupAttributes: [{Value: 'true'}]}
        + Properties: {TargetGroupAttributes: [{Key: stickiness.enabled, Value: 'true'}]}
    ",
});

check!(Resource, [BALANCER, LISTENER, TARGET_GROUP], [ATTRIBUTE], |cx, resource| {
    let kind = match resource.type_name {
        BALANCER => &OF_BALANCER,
        LISTENER => &OF_LISTENER,
        _ => &OF_GROUP,
    };
    check_pairs(cx, resource, kind);
    for attribute in resource.present(kind.path) {
        for (key, name) in attribute.texts("Key").filter(|(_, name)| !kind.has(name)) {
            report_unknown(cx, kind, key, name);
        }
    }
});

/// AWS adds attributes often, so only a slip for a known one, or one of another resource, is an error.
fn report_unknown(cx: &Cx, kind: &Attributes, key: Value, name: &str) {
    let message = format!("`Key` is {}, which is no known attribute of a {}", key.shown(), kind.owner);
    let mut finding = cx.report(&UNKNOWN_KEY, key, message);
    if let Some(other) = [OF_BALANCER, OF_GROUP, OF_LISTENER].iter().find(|other| other.has(name)) {
        finding.help(format!("Set it on the {}.", other.owner));
        return;
    }
    // Another number may mean a newer protocol.
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    if near_miss(name, kind.keys()).is_some_and(|miss| digits(miss.text) == digits(name) || digits(name).is_empty()) {
        finding.suggest_name(cx.files(), name, kind.keys());
    } else {
        finding.at_most(Severity::Warning);
    }
}

/// A target group refuses an attribute without a value. A load balancer or a listener then uses the default, unless
/// the attribute takes true or false.
fn check_pairs(cx: &Cx, resource: &Resource, kind: &Attributes) {
    let attributes = resource.present(kind.path);
    let keyless: Vec<_> =
        attributes.iter().flat_map(|it| it.present("Value").into_iter().flat_map(|_| it.absent("Key"))).collect();
    let is_group = resource.type_name == TARGET_GROUP;
    let mut has_valueless = false;
    for attribute in &attributes {
        for key in attribute.present("Key") {
            let is_refused = is_group || key.text().is_some_and(|key| key.ends_with(".enabled"));
            for value in attribute.at("Value").into_iter().filter(|it| it.is_absent() || (is_refused && it.is(""))) {
                has_valueless = true;
                let mut finding = cx.report(&NO_VALUE, value, format!("the attribute {} has no `Value`", key.shown()));
                finding.given(key).at_most(if is_refused { Severity::Error } else { Severity::Warning });
                if is_group {
                    finding.aws(&[]);
                }
                if !keyless.is_empty() {
                    finding.help("Put `Key` and `Value` in one item of the list: remove the dash between them.");
                }
            }
        }
    }
    // Beside a key without a value, a value without a key is the other half of the same mistake.
    if !has_valueless {
        for key in keyless {
            cx.report(&NO_KEY, key, format!("an attribute of `{}` has a `Value` but no `Key`", resource.name));
        }
    }
}
