//! How other services find a service: Service Connect and Cloud Map.

use super::{CLUSTER, CREATE_SERVICE, SERVICE};
use crate::catalogue::{coded, rule};
use crate::rules::{check, constraints};

/// Bounds the registries whose records are each read. ECS allows a service one.
const MOST_REGISTRIES: usize = 100;

rule!(DISCOVERY {
    id: "ecs-service-discovery",
    summary: "A service's Service Connect or Cloud Map settings are not ones that ECS takes.",
    explanation: "Service Connect needs a namespace, from the service or its cluster, and gives each port one alias. Cloud Map records a port only in an `SRV` record.",
    cure: "Set `Namespace`, or give the cluster `ServiceConnectDefaults`.",
    sources: &[CREATE_SERVICE],
    example: "
          Resources:
            Cluster: {Type: AWS::ECS::Cluster}
            Web:
              Type: AWS::ECS::Service
              Properties:
                Cluster: !Ref Cluster
                TaskDefinition: !ImportValue web-task
        -       ServiceConnectConfiguration: {Enabled: true}
        +       ServiceConnectConfiguration: {Enabled: true, Namespace: shop}
    ",
});

const ALIAS_WORDS: &str = "be up to 127 letters, digits and `._-`, and not start with `-`";

#[rustfmt::skip]
constraints!([SERVICE], DISCOVERY, [
    requires(&["Namespace"]).within("ServiceConnectConfiguration").when(Is("Enabled", TRUE))
        .when_root(Of("Cluster", CLUSTER, &Unset("ServiceConnectDefaults")))
        .named("needs-namespace", preflight("pf-ecs-svc-connect-without-namespace").says(&["Namespace is missing"])),
    items("ServiceConnectConfiguration/Services/*/ClientAliases", 0, 1).help("Keep one alias.")
        .named("one-alias", preflight("pf-ecs-svc-connect-client-aliases-max")),
    matches("ClientAliases/*/DnsName", r"[\w.][\w.-]{0,126}", ALIAS_WORDS)
        .within("ServiceConnectConfiguration/Services/*").help("Give a host name alone, with no scheme and no port.")
        .named("alias-form", preflight("pf-ecs-svc-connect-client-alias-dns-name")
            .says(&["The DNS name that you provided is invalid"])),
]);

coded!(NEEDLESS_PORT {
    rule: DISCOVERY,
    name: "port-needs-srv-record",
    evidence: preflight("pf-ecs-svc-registries-port-with-awsvpc")
        .says(&["The values specified for serviceRegistries do not require a value for 'containerPort'"]),
    help: "Remove it, or give the Cloud Map service an `SRV` record.",
    example: "
          Resources:
        -   Entry: {Type: AWS::ServiceDiscovery::Service, Properties: {DnsConfig: {DnsRecords: [{Type: A}]}}}
        +   Entry: {Type: AWS::ServiceDiscovery::Service, Properties: {DnsConfig: {DnsRecords: [{Type: SRV}]}}}
            Web:
              Type: AWS::ECS::Service
        >     Properties: {ServiceRegistries: [{RegistryArn: !GetAtt Entry.Arn, ContainerPort: 80}]}
    ",
});

check!(Resource, [SERVICE], [DISCOVERY], |cx, service| {
    let guards = cx.guards();
    for registry in service.present("ServiceRegistries/*").into_iter().take(MOST_REGISTRIES) {
        for (arn, entry) in cx.targets(&registry, "RegistryArn", "AWS::ServiceDiscovery::Service") {
            let (addresses, others): (Vec<_>, Vec<_>) =
                entry.at("DnsConfig/DnsRecords/*/Type").into_iter().partition(|kind| kind.is("A") || kind.is("AAAA"));
            let has_address = guards.any(addresses.iter().map(|kind| kind.guard));
            let is_portless = guards.without(has_address, guards.any(others.iter().map(|kind| kind.guard)));
            for port in registry.present("ContainerPort") {
                let message = format!("`ContainerPort` cannot be set, as `{}` has no `SRV` record", entry.name);
                cx.report_use(&NEEDLESS_PORT, port, message).given(arn).only_if(is_portless);
            }
        }
    }
});
