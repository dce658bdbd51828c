//! Resolver rules.

use super::{ENDPOINT, ipv4};
use crate::catalogue::{coded, rule};
use crate::eval::{Data, Resource};
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints};

const RULE: &str = "AWS::Route53Resolver::ResolverRule";
const QUOTAS: &str = "https://github.com/awsdocs/amazon-route53-docs/blob/095e870808689b4e9d40065a3b41804ac626b829/doc_source/DNSLimitations.md";

rule!(SETTINGS {
    id: "route53-resolver-rule",
    summary: "A Resolver rule has settings that do not fit its type or its endpoint.",
    explanation: "A `FORWARD` rule sends a domain through an outbound endpoint to up to six addresses of one family. A `DELEGATE` rule has an endpoint and a record, and a `SYSTEM` rule only a domain.",
    cure: "Change the property as the message says, or change `RuleType`.",
    example: "
          Resources:
            Corp:
              Type: AWS::Route53Resolver::ResolverRule
        >     Properties:
                RuleType: FORWARD
                DomainName: corp.example.com
                TargetIps: [{Ip: 10.0.0.10}]
        +       ResolverEndpointId: !ImportValue outbound
    ",
});

#[rustfmt::skip]
constraints!([RULE], SETTINGS, [
    requires(&["ResolverEndpointId", "TargetIps"]).when(Is("RuleType", &["FORWARD"]))
        .named("forward-needs-targets", preflight("pf-route53resolver-rule-forward-requires-endpoint-and-targetips")),
    requires(&["ResolverEndpointId", "DelegationRecord"]).when(Is("RuleType", &["DELEGATE"]))
        .named("delegate-needs-record", preflight("pf-route53resolver-rule-delegate-requires-endpoint-and-record")),
    forbids(&["TargetIps", "DomainName"]).when(Is("RuleType", &["DELEGATE"])).named(
        "delegate-has-no-targets", preflight("pf-route53resolver-rule-delegate-forbids-targetips-and-domainname")),
    requires(&["DomainName"]).when(Is("RuleType", &["SYSTEM"]))
        .named("system-needs-domain", preflight("pf-route53resolver-rule-system-requires-domainname")),
    forbids(&["ResolverEndpointId", "TargetIps"]).when(Is("RuleType", &["SYSTEM"]))
        .named("system-has-no-targets", preflight("pf-route53resolver-rule-system-forbids-endpoint-and-targetips")),
    none_of("RuleType", &["RECURSIVE"]).help("Only Resolver makes such rules. Use `SYSTEM`.")
        .named("is-not-recursive", preflight("pf-route53resolver-rule-recursive-not-creatable")),
    refuses("ResolverEndpointId")
        .when(Of("ResolverEndpointId", ENDPOINT, &Is("Direction", &["INBOUND", "INBOUND_DELEGATION"])))
        .help("Use an `OUTBOUND` endpoint.")
        .named("endpoint-is-outbound", preflight("pf-route53resolver-rule-endpointid-must-be-outbound")),
    items("TargetIps", 0, 6).help("Keep six of them.").named("target-count", documented(QUOTAS)),
    ipv4("TargetIps/*/Ip").named("target-ipv4-form", preflight("pf-route53resolver-rule-targetip-ip-format")),
    matches("TargetIps/*/Ipv6", r"[0-9A-Fa-f]{0,4}(:[0-9A-Fa-f]{0,4}){2,8}(\.\d+){0,3}", "be an IPv6 address")
        .help("Write one such as `2001:db8::10`.")
        .named("target-ipv6-form", preflight("pf-route53resolver-rule-targetip-ipv6-format")),
    exclusive(&["TargetIps/*/Ip", "TargetIps/*/Ipv6"]).help("Give all the targets addresses of one family.")
        .named("one-address-family", preflight("pf-route53resolver-rule-targetips-address-family-exclusive")),
    forbids(&["ServerNameIndication"]).within("TargetIps/*").when(IsOrUnset("Protocol", &["Do53"]))
        .help("Only DoH uses it, and Resolver may refuse it. Remove it, or use `Protocol: DoH`.").warns()
        .named("server-name-needs-doh", preflight("pf-route53resolver-rule-targetip-sni-doh-only")),
]);

coded!(PROTOCOL {
    rule: SETTINGS,
    name: "endpoint-speaks-protocol",
    evidence: preflight("pf-route53resolver-rule-targetip-protocol-matches-endpoint"),
    help: "Add it to the endpoint's `Protocols`.",
    example: "
          Resources:
        -   Out: {Type: AWS::Route53Resolver::ResolverEndpoint}
        +   Out: {Type: AWS::Route53Resolver::ResolverEndpoint, Properties: {Protocols: [Do53, DoH]}}
            Corp:
              Type: AWS::Route53Resolver::ResolverRule
        >     Properties: {ResolverEndpointId: !Ref Out, TargetIps: [{Ip: 10.0.0.10, Protocol: DoH}]}
    ",
});

check!(Resource, [RULE], [SETTINGS], check_protocols);

fn check_protocols(cx: &Cx, rule: &Resource) {
    for (id, endpoint) in cx.targets(rule, "ResolverEndpointId", ENDPOINT) {
        let default = endpoint.absent("Protocols").into_iter().map(|it| it.with(Data::string("Do53")));
        let offered = Names::of_values(cx, endpoint.at("Protocols/*").into_iter().chain(default));
        for (protocol, name) in rule.texts("TargetIps/*/Protocol") {
            let lacking = offered.lacking(cx, name, endpoint.guard);
            let message = format!("`Protocol` is {}, which `{}` does not speak", protocol.shown(), endpoint.name);
            cx.report(&PROTOCOL, protocol, message).given(id).only_if(lacking);
        }
    }
}
