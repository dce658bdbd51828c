//! VPC endpoints and prefix lists.

use super::VPC;
use crate::catalogue::evidence::{documented, refused};
use crate::catalogue::{Evidence, coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::clash::{Claims, clashes, repeats};
use crate::rules::{Cx, check, constraints};

const ENDPOINT: &str = "AWS::EC2::VPCEndpoint";
const PREFIX_LIST: &str = "AWS::EC2::PrefixList";
const CREATE_ENDPOINT: &str = "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpcEndpoint.html";

rule!(ENDPOINT_TYPE {
    id: "ec2-endpoint-type",
    constraint: (
        "service-has-gateway",
        preflight("pf-ec2-vpce-gateway-service")
            .says(&["Endpoint type (Gateway) does not match available service types"])
    ),
    summary: "A VPC endpoint's service or settings do not fit its type.",
    explanation: "An endpoint is a gateway unless `VpcEndpointType` says otherwise. Gateways exist only for S3 and \
        DynamoDB, and take route tables; interfaces take subnets, security groups and private DNS.",
    cure: "Set `VpcEndpointType: Interface`.",
    sources: &[CREATE_ENDPOINT],
    example: r#"
          Parameters:
            Network: {Type: AWS::EC2::VPC::Id}
          Resources:
            Queues:
              Type: AWS::EC2::VPCEndpoint
              Properties:
                VpcId: !Ref Network
        >       ServiceName: !Sub "com.amazonaws.${AWS::Region}.sqs"
        +       VpcEndpointType: Interface
    "#,
});

coded!(GATEWAY_SUBNETS {
    rule: ENDPOINT_TYPE,
    name: "gateway-has-no-subnets",
    evidence: preflight("pf-ec2-vpce-type-config")
        .says(&["Subnet IDs are only supported for Interface and GatewayLoadBalancer type VPC Endpoints."]),
    example: "
          Type: AWS::EC2::VPCEndpoint
        - Properties: {SubnetIds: [!ImportValue subnet]}
        + Properties: {SubnetIds: [!ImportValue subnet], VpcEndpointType: Interface}
    ",
});

coded!(GATEWAY_GROUPS {
    rule: ENDPOINT_TYPE,
    name: "gateway-has-no-groups",
    evidence: reference("AWS::EC2::VPCEndpoint SecurityGroupIds"),
    example: "
          Type: AWS::EC2::VPCEndpoint
        - Properties: {SecurityGroupIds: [!ImportValue group]}
        + Properties: {SecurityGroupIds: [!ImportValue group], VpcEndpointType: Interface}
    ",
});

coded!(GATEWAY_DNS {
    rule: ENDPOINT_TYPE,
    name: "gateway-has-no-private-dns",
    evidence: reference("AWS::EC2::VPCEndpoint PrivateDnsEnabled"),
    example: "
          Type: AWS::EC2::VPCEndpoint
        - Properties: {PrivateDnsEnabled: true}
        + Properties: {PrivateDnsEnabled: true, VpcEndpointType: Interface}
    ",
});

check!(Resource, [ENDPOINT], [ENDPOINT_TYPE], check_gateway);

/// Only the first unfit property is reported, since they mostly have one cause: an interface endpoint without its type.
fn check_gateway(cx: &Cx, endpoint: &Resource) {
    let has_gateway = |name: &Value| [".s3", ".dynamodb", ".s3express"].iter().any(|end| name.may_end_with(end));
    for (kind, _) in endpoint.texts_or("VpcEndpointType", "Gateway").filter(|&(_, kind)| kind == "Gateway") {
        let services = endpoint.present("ServiceName").into_iter().filter(|name| !has_gateway(name));
        let lists = ["SubnetIds", "SecurityGroupIds"].into_iter().flat_map(|path| endpoint.present(path));
        let private_dns = endpoint.present("PrivateDnsEnabled").into_iter().filter(|it| it.boolean() == Some(true));
        let mut unfit = services
            .chain(lists.filter(|list| list.count().is_none_or(|(least, _)| least > 0)))
            .chain(private_dns)
            .filter(|value| cx.guards().and(value.guard, kind.guard).is_possible())
            .peekable();
        let first = unfit.peek().map(|value| value.name);
        for value in unfit.filter(|value| Some(value.name) == first) {
            let gateway = format!("`{}` is a gateway endpoint as `VpcEndpointType` is {}", endpoint.name, kind.shown());
            let broken = match value.name {
                "ServiceName" => &ENDPOINT_TYPE,
                "SubnetIds" => &GATEWAY_SUBNETS,
                "SecurityGroupIds" => &GATEWAY_GROUPS,
                _ => &GATEWAY_DNS,
            };
            let message = if value.name == "ServiceName" {
                format!("{gateway}, but its `ServiceName` is {}, which has no gateway", value.shown())
            } else {
                format!("{gateway}, and so takes no `{}`", value.name)
            };
            cx.report_use(broken, value, message).given(kind);
        }
    }
}

const NEEDS_SERVICE: Evidence = documented(
    "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/06f1a219aa82f2dfc76cf7eec1ce93384ee6b977/doc_source/aws-resource-ec2-vpcendpoint.md",
);

constraints!(
    [ENDPOINT],
    ENDPOINT_TYPE,
    [
        requires(&["ServiceName"])
            .when(IsOrUnset("VpcEndpointType", &["Gateway", "Interface", "GatewayLoadBalancer"]))
            .help("Name the service, as in `com.amazonaws.us-east-1.s3`.")
            .named("needs-service", NEEDS_SERVICE),
        forbids(&["RouteTableIds"])
            .when(Is("VpcEndpointType", &["Interface", "GatewayLoadBalancer"]))
            .help("Only gateway endpoints take route tables. List `SubnetIds` instead.")
            .named("route-tables-need-gateway", preflight("pf-ec2-vpce-type-config")),
        items("SubnetIds", 0, 1)
            .when(Is("VpcEndpointType", &["GatewayLoadBalancer"]))
            .help("Declare an endpoint for each subnet.")
            .named("balancer-has-one-subnet", reference("AWS::EC2::VPCEndpoint SubnetIds")),
    ]
);

coded!(FOREIGN_SERVICE {
    rule: ENDPOINT_TYPE,
    name: "service-region",
    evidence: preflight("pf-ec2-vpce-service-region"),
    help: "Build the name with `${AWS::Region}`, or set `ServiceRegion`.",
    example: "
          Type: AWS::EC2::VPCEndpoint
        - Properties: {ServiceName: com.amazonaws.eu-west-1.s3}
        + Properties: {ServiceName: com.amazonaws.us-east-1.s3}
          === request.yaml
          regions: [us-east-1]
    ",
});

check!(Resource, [ENDPOINT], [ENDPOINT_TYPE], check_service_region);

fn check_service_region(cx: &Cx, endpoint: &Resource) {
    let Some(own) = cx.region() else { return };
    for (service, name) in endpoint.texts("ServiceName") {
        let Some((region, _)) = name.strip_prefix("com.amazonaws.").and_then(|rest| rest.split_once('.')) else {
            continue;
        };
        if region == own.name() || cx.registry.region(region).is_none() {
            continue;
        }
        for unset in endpoint.absent("ServiceRegion") {
            let message = format!("`ServiceName` is in `{region}`, but must be in the stack's region, {REGIONS}");
            cx.report(&FOREIGN_SERVICE, service, message).given(unset);
        }
    }
}

rule!(PRIVATE_DNS {
    id: "ec2-endpoint-private-dns",
    summary: "A VPC endpoint asks for private DNS that its VPC cannot give.",
    explanation: "Private DNS needs both DNS settings of the VPC, and `EnableDnsHostnames` is off unless it is set. \
        Only one endpoint in a VPC can answer for a service's name.",
    cure: "Turn private DNS off on all but one of the service's endpoints.",
    cfn_lint: &["E3064"],
    sources: &[CREATE_ENDPOINT],
    example: r#"
          Resources:
            Network:
              Type: AWS::EC2::VPC
              Properties:
                CidrBlock: 10.0.0.0/16
        +       EnableDnsHostnames: true
            Queues:
              Type: AWS::EC2::VPCEndpoint
              Properties:
                VpcId: !Ref Network
                VpcEndpointType: Interface
                ServiceName: !Sub "com.amazonaws.${AWS::Region}.sqs"
        >       PrivateDnsEnabled: true
    "#,
});

const NEEDS_VPC_DNS: Evidence = refused("https://docs.aws.amazon.com/guardduty/latest/ug/gdu-assess-coverage-ec2.html")
    .says(&[
        "Enabling private DNS requires both enableDnsSupport and enableDnsHostnames VPC attributes set to true for {}",
    ]);

constraints!(
    [ENDPOINT],
    PRIVATE_DNS,
    [
        none_of("PrivateDnsEnabled", &["true"])
            .when(Of("VpcId", VPC, &IsOrUnset("EnableDnsHostnames", &["false"])))
            .help("Set `EnableDnsHostnames: true` on the VPC.")
            .named("needs-dns-hostnames", NEEDS_VPC_DNS),
        none_of("PrivateDnsEnabled", &["true"])
            .when(Of("VpcId", VPC, &Is("EnableDnsSupport", &["false"])))
            .when(Of("VpcId", VPC, &Is("EnableDnsHostnames", &["true"])))
            .help("Set `EnableDnsSupport: true` on the VPC.")
            .named("needs-dns-support", NEEDS_VPC_DNS),
    ]
);

coded!(SECOND_ANSWER {
    rule: PRIVATE_DNS,
    name: "one-per-service",
    evidence: refused("https://github.com/hashicorp/terraform-provider-aws/issues/17535").says(&[
        "private-dns-enabled cannot be set because there is already a conflicting DNS domain for {} in the VPC {}"
    ]),
    example: "
          Resources:
            First:
              Type: AWS::EC2::VPCEndpoint
              Properties:
                VpcEndpointType: Interface
                VpcId: !ImportValue vpc
                ServiceName: com.amazonaws.eu-west-1.sqs
                PrivateDnsEnabled: true
            Second:
              Type: AWS::EC2::VPCEndpoint
              Properties:
                VpcEndpointType: Interface
                VpcId: !ImportValue vpc
        >       ServiceName: com.amazonaws.eu-west-1.sqs
        -       PrivateDnsEnabled: true
    ",
});

check!(Claims, [ENDPOINT], [PRIVATE_DNS], |cx| {
    let claims = cx.resources_of(ENDPOINT).map(|endpoint| {
        let enabled = endpoint.present("PrivateDnsEnabled").into_iter().filter(|it| it.boolean() == Some(true));
        Claims::at(cx, endpoint, &["VpcId"]).and(cx, enabled).and(cx, endpoint.present("ServiceName"))
    });
    for clash in clashes(cx, claims) {
        let (owner, earlier, shown) = (clash.owner, clash.earlier_owner, clash.value.shown());
        let message = format!("`{owner}` and `{earlier}` both have `PrivateDnsEnabled` for {shown} in one VPC");
        clash.report(cx, &SECOND_ANSWER, message);
    }
});

rule!(PREFIX_ENTRIES {
    id: "ec2-prefix-list",
    constraint: ("within-max-entries", preflight("pf-ec2-prefix-list-max-entries")),
    summary: "A prefix list's entries do not fit its size or its address family, or its name is reserved.",
    explanation: "A list holds up to `MaxEntries` distinct ranges, all of its `AddressFamily`.",
    cure: "Raise `MaxEntries`, or remove entries.",
    cfn_lint: &["E3732"],
    sources: &["https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateManagedPrefixList.html"],
    example: "
          Resources:
            Offices:
              Type: AWS::EC2::PrefixList
              Properties:
                PrefixListName: offices
                AddressFamily: IPv4
        -       MaxEntries: 1
        +       MaxEntries: 5
                Entries: [{Cidr: 192.0.2.0/24}, {Cidr: 198.51.100.0/24}]
    ",
});

constraints!(
    [PREFIX_LIST],
    PREFIX_ENTRIES,
    [
        requires(&["MaxEntries"])
            .help("A new list needs it. Say how many entries it may come to hold.")
            .warns()
            .named("needs-max-entries", reference("AWS::EC2::PrefixList MaxEntries")),
        matches(
            "PrefixListName",
            r"(?!com\.(amazonaws|amazon|aws)\.).*",
            "not start with `com.amazonaws.`, `com.amazon.` or `com.aws.`"
        )
        .broken_by("com.amazonaws.offices")
        .help("Choose another name.")
        .named("name-not-reserved", preflight("pf-ec2-prefix-list-name-reserved")),
        matches("Entries/*/Cidr", r"[^:]*", "be an IPv4 range")
            .broken_by("2001:db8::/32")
            .when(Is("AddressFamily", &["IPv4"]))
            .help("Keep a list for each family.")
            .named("ipv4-entries", preflight("pf-ec2-prefix-list-address-family")),
        matches("Entries/*/Cidr", r".*:.*", "be an IPv6 range")
            .when(Is("AddressFamily", &["IPv6"]))
            .help("Keep a list for each family.")
            .named("ipv6-entries", preflight("pf-ec2-prefix-list-address-family")),
    ]
);

coded!(REPEATED_ENTRY {
    rule: PREFIX_ENTRIES,
    name: "distinct-entries",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Remove one of the two.",
    example: "
          Type: AWS::EC2::PrefixList
        - Properties: {Entries: [{Cidr: 192.0.2.0/24}, {Cidr: 192.0.2.0/24}]}
        + Properties: {Entries: [{Cidr: 192.0.2.0/24}]}
    ",
});

check!(Resource, [PREFIX_LIST], [PREFIX_ENTRIES], check_prefix_entries);

fn check_prefix_entries(cx: &Cx, list: &Resource) {
    for entries in list.present("Entries") {
        let Some((least, _)) = entries.count() else { continue };
        for (limit, most) in list.numbers("MaxEntries").filter(|&(_, most)| least as f64 > most) {
            let message = format!("`MaxEntries` is {most}, but `{}` has {least} `Entries`", list.name);
            cx.report(&PREFIX_ENTRIES, limit, message).given(entries);
        }
    }
    for clash in repeats(cx, list, "Entries/*/Cidr") {
        let message = format!("`{}` lists the `Cidr` {} twice", list.name, clash.value.shown());
        clash.report(cx, &REPEATED_ENTRY, message);
    }
}
