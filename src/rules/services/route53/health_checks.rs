//! Health checks.

use std::net::IpAddr;

use super::MOST_COMPARED;
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::{Cx, StackCx, check, constraints};

const HEALTH_CHECK: &str = "AWS::Route53::HealthCheck";
const ALARM: &str = "AWS::CloudWatch::Alarm";
const CONFIG: &str = "HealthCheckConfig";
const OF_ENDPOINT: &[&str] = &["HTTP", "HTTPS", "HTTP_STR_MATCH", "HTTPS_STR_MATCH", "TCP"];
const OF_TEXT: &[&str] = &["HTTP_STR_MATCH", "HTTPS_STR_MATCH"];

rule!(SETTINGS {
    id: "route53-health-check",
    summary: "A health check's settings do not fit its type.",
    explanation: "A check watches a public endpoint, other checks, an alarm or a routing control, and has the settings of only that one.",
    cure: "Remove it, or change the check's `Type`.",
    cfn_lint: &["E3661"],
    sources: &["https://docs.aws.amazon.com/Route53/latest/APIReference/API_HealthCheckConfig.html"],
    example: "
          Resources:
            Up:
              Type: AWS::Route53::HealthCheck
              Properties:
        >       HealthCheckConfig:
                  Type: CLOUDWATCH_METRIC
        +         AlarmIdentifier: {Name: errors, Region: us-east-1}
    ",
});

constraints!(
    [HEALTH_CHECK],
    SETTINGS,
    [
        requires(&["AlarmIdentifier"])
            .within(CONFIG)
            .when(Is("Type", &["CLOUDWATCH_METRIC"]))
            .help("Name the alarm.")
            .named("metric-needs-alarm", preflight("pf-route53-healthcheck-alarmidentifier-required-cloudwatch")),
        requires(&["RoutingControlArn"])
            .within(CONFIG)
            .when(Is("Type", &["RECOVERY_CONTROL"]))
            .help("Name the control.")
            .named("recovery-needs-control", preflight("pf-route53-healthcheck-routingcontrolarn-required")),
        requires(&["SearchString"])
            .within(CONFIG)
            .when(Is("Type", OF_TEXT))
            .help("Give the text to look for.")
            .named("match-needs-search-string", preflight("pf-route53-healthcheck-searchstring-required-strmatch")),
        requires(&["Port"])
            .within(CONFIG)
            .when(Is("Type", &["TCP"]))
            .help("Give the port to connect to.")
            .named("tcp-needs-port", documented("https://github.com/go-to-k/cdk-real-drift/issues/1703")),
        requires_any(&["IPAddress", "FullyQualifiedDomainName"])
            .within(CONFIG)
            .when(Is("Type", OF_ENDPOINT))
            .help("Name the endpoint.")
            .named("needs-endpoint", preflight("pf-route53-healthcheck-endpoint-required")),
        forbids(&["SearchString"])
            .within(CONFIG)
            .when(IsNot("Type", OF_TEXT))
            .named("search-string-needs-match", preflight("pf-route53-healthcheck-searchstring-strmatch-only")),
        forbids(&["ResourcePath"])
            .within(CONFIG)
            .when(Is("Type", &["TCP", "CALCULATED", "CLOUDWATCH_METRIC"]))
            .named("path-needs-http", preflight("pf-route53-healthcheck-resourcepath-http-only")),
        forbids(&["IPAddress"]).within(CONFIG).when(Is("Type", &["CALCULATED", "CLOUDWATCH_METRIC"])).named(
            "address-needs-endpoint-type",
            preflight("pf-route53-healthcheck-ipaddress-calculated pf-route53-healthcheck-ipaddress-cloudwatch-metric")
        ),
        forbids(&["Port"]).within(CONFIG).when(Is("Type", &["CALCULATED", "CLOUDWATCH_METRIC"])).named(
            "port-needs-endpoint-type",
            preflight("pf-route53-healthcheck-port-calculated pf-route53-healthcheck-port-cloudwatch-metric")
        ),
        forbids(&["AlarmIdentifier"])
            .within(CONFIG)
            .when(IsNot("Type", &["CLOUDWATCH_METRIC"]))
            .named("alarm-needs-metric", preflight("pf-route53-healthcheck-alarmidentifier-cloudwatch-only")),
        forbids(&["InsufficientDataHealthStatus"]).within(CONFIG).when(IsNot("Type", &["CLOUDWATCH_METRIC"])).named(
            "missing-data-status-needs-metric",
            preflight("pf-route53-healthcheck-insufficientdata-cloudwatch-only")
        ),
        forbids(&["HealthThreshold"])
            .within(CONFIG)
            .when(IsNot("Type", &["CALCULATED"]))
            .named("threshold-needs-calculated", preflight("pf-route53-healthcheck-healththreshold-only-calculated")),
        items("ChildHealthChecks", 0, 0)
            .within(CONFIG)
            .when(IsNot("Type", &["CALCULATED"]))
            .named("children-need-calculated", preflight("pf-route53-healthcheck-childhealthchecks-only-calculated")),
        none_of("EnableSNI", &["true"])
            .within(CONFIG)
            .when(Is("Type", &["HTTP", "HTTP_STR_MATCH", "TCP"]))
            .named("sni-needs-https", preflight("pf-route53-healthcheck-enablesni-https-only")),
        one_of("HealthCheckConfig/RequestInterval", &["10", "30"])
            .help("Use 10 or 30 seconds.")
            .named("request-interval-values", preflight("pf-route53-healthcheck-requestinterval-discrete")),
    ]
);

#[rustfmt::skip]
constraints!([HEALTH_CHECK], SETTINGS, [
    forbids(&["Regions"]).within(CONFIG).when(Is("Type", &["CALCULATED", "CLOUDWATCH_METRIC", "RECOVERY_CONTROL"]))
        .named("regions-need-endpoint-type", preflight("pf-route53-healthcheck-regions-endpoint-types-only")),
    forbids(&["FailureThreshold", "RequestInterval"]).within(CONFIG).when(Is("Type", &["RECOVERY_CONTROL"]))
        .named("recovery-has-no-probes", preflight("pf-route53-healthcheck-failurethreshold-recovery-control \
            pf-route53-healthcheck-requestinterval-recovery-control")),
    none_of("MeasureLatency", TRUE).within(CONFIG).when(Is("Type", &["RECOVERY_CONTROL"]))
        .named("recovery-has-no-latency", preflight("pf-route53-healthcheck-measurelatency-recovery-control")),
    items("ChildHealthChecks", 0, 255).within(CONFIG).when(Is("Type", &["CALCULATED"])).warns()
        .help("That is the documented quota. Watch fewer checks.")
        .named("child-count", preflight("pf-route53-healthcheck-childhealthchecks-quota-255")),
    unique("ChildHealthChecks/*").within(CONFIG).help("List each once.")
        .named("children-differ", preflight("pf-route53-healthcheck-childhealthchecks-quota-255")
            .says(&["Calculated health checks must not have duplicate child health check IDs."])),
]);

coded!(PUBLIC_ADDRESS {
    rule: SETTINGS,
    name: "address-is-public",
    evidence: preflight("pf-route53-healthcheck-ipaddress-private-range"),
    help: "Give a public address, or watch a CloudWatch alarm.",
    example: "
          Type: AWS::Route53::HealthCheck
        - Properties: {HealthCheckConfig: {Type: HTTP, IPAddress: 10.0.0.5}}
        + Properties: {HealthCheckConfig: {Type: HTTP, FullyQualifiedDomainName: www.example.com}}
    ",
});

check!(Resource, [HEALTH_CHECK], [SETTINGS], check_address);

fn is_hidden(address: IpAddr) -> bool {
    let is_reserved = match address {
        IpAddr::V4(ip) => {
            let is_shared = matches!(ip.octets(), [100, 64..=127, ..]);
            ip.is_private() || ip.is_link_local() || ip.is_documentation() || is_shared
        }
        IpAddr::V6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
    };
    is_reserved || address.is_loopback() || address.is_multicast()
}

fn check_address(cx: &Cx, health_check: &Resource) {
    for (kind, _) in health_check.texts_or("HealthCheckConfig/EndpointType", "PUBLIC").filter(|&(_, it)| it == "PUBLIC")
    {
        for (address, text) in health_check.texts("HealthCheckConfig/IPAddress") {
            if text.parse().is_ok_and(is_hidden) {
                let message = format!("`IPAddress` is {}, which Route 53's checkers cannot reach", address.shown());
                cx.report(&PUBLIC_ADDRESS, address, message).given(kind);
            }
        }
    }
}

coded!(PLAIN_CHILD {
    rule: SETTINGS,
    name: "child-is-not-calculated",
    evidence: preflight("pf-route53-healthcheck-calculated-child-calculated"),
    help: "List that check's own children here.",
    example: "
          Resources:
        -   Web: {Type: AWS::Route53::HealthCheck, Properties: {HealthCheckConfig: {Type: CALCULATED}}}
        +   Web: {Type: AWS::Route53::HealthCheck, Properties: {HealthCheckConfig: {Type: HTTP}}}
            All:
              Type: AWS::Route53::HealthCheck
        >     Properties: {HealthCheckConfig: {Type: CALCULATED, ChildHealthChecks: [!Ref Web]}}
    ",
});

check!(Resource, [HEALTH_CHECK], [SETTINGS], check_children);

fn check_children(cx: &Cx, parent: &Resource) {
    for (id, child) in cx.targets(parent, "HealthCheckConfig/ChildHealthChecks/*", HEALTH_CHECK) {
        for (kind, _) in child.texts("HealthCheckConfig/Type").filter(|&(_, kind)| kind == "CALCULATED") {
            let message = format!("`ChildHealthChecks` has `{}`, which is a calculated check itself", child.name);
            cx.report_use(&PLAIN_CHILD, id, message).given(kind);
        }
    }
}

coded!(PLAIN_ALARM {
    rule: SETTINGS,
    name: "alarm-is-plain",
    evidence: preflight(
        "pf-route53-healthcheck-alarm-extended-statistic pf-route53-healthcheck-alarm-high-resolution \
        pf-route53-healthcheck-alarm-metric-math"
    ),
    help: "Watch an alarm on one metric, with a `Statistic` and a `Period` of 60 seconds or more.",
    example: "
          Resources:
        -   Slow: {Type: AWS::CloudWatch::Alarm, Properties: {ExtendedStatistic: p99}}
        +   Slow: {Type: AWS::CloudWatch::Alarm, Properties: {Statistic: Average}}
            Up:
              Type: AWS::Route53::HealthCheck
        >     Properties: {HealthCheckConfig: {Type: CLOUDWATCH_METRIC, AlarmIdentifier: {Name: !Ref Slow}}}
    ",
});

check!(Stack, [HEALTH_CHECK], [SETTINGS], check_alarms);

fn check_alarms(cx: &StackCx) {
    let alarms: Vec<_> = cx.resources_of(ALARM).take(MOST_COMPARED).collect();
    let is_elsewhere = |region: &str| cx.region().is_some_and(|own| own.name() != region);
    let watched = cx.resources_of(HEALTH_CHECK).flat_map(|it| it.present("HealthCheckConfig/AlarmIdentifier"));
    for identifier in cx.session.budget.until_stopped(watched) {
        for name in identifier.present("Name") {
            if let Some(alarm) = cx.target(name).filter(|it| it.type_name == ALARM) {
                check_alarm(cx, name, alarm);
            } else if !identifier.texts("Region").any(|(_, region)| is_elsewhere(region)) {
                for alarm in &alarms {
                    for own in alarm.present("AlarmName").into_iter().filter(|own| own.is_same(&name)) {
                        check_alarm(cx, cx.narrow(name, own.guard), alarm);
                    }
                }
            }
        }
    }
}

fn check_alarm(cx: &Cx, name: Value, alarm: &Resource) {
    let extended = alarm.present("ExtendedStatistic").into_iter().filter(|it| !it.is(""));
    let short = alarm.numbers("Period").filter(|&(_, seconds)| seconds < 60.0);
    let faults = extended
        .map(|it| (it, "has an `ExtendedStatistic`"))
        .chain(short.map(|(it, _)| (it, "has a `Period` below 60 seconds")))
        .chain(alarm.present("Metrics/*/Expression").into_iter().take(1).map(|it| (it, "uses metric math")));
    for (setting, fault) in faults {
        let message = format!("`AlarmIdentifier` names `{}`, which {fault} and so cannot be watched", alarm.name);
        cx.report_use(&PLAIN_ALARM, name, message).given(setting);
    }
}
