//! Internet, NAT and VPN gateways, and Elastic IPs.

use rustc_hash::FxHashSet;

use crate::catalogue::evidence::documented;
use crate::catalogue::{Evidence, coded, rule};
use crate::eval::Value;
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::{StackCx, check, constraints};

const ATTACHMENT: &str = "AWS::EC2::VPCGatewayAttachment";
const NAT_GATEWAY: &str = "AWS::EC2::NatGateway";

rule!(GATEWAY {
    id: "ec2-gateway",
    summary: "A gateway, or its attachment, lacks what it needs or has what it cannot use.",
    explanation: "An attachment joins one gateway to a VPC, and a NAT gateway stands in a subnet unless it is regional.",
    cure: "Name either an internet gateway or a VPN gateway, and write a second attachment for the other.",
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-resource-ec2-vpcgatewayattachment.html",
        "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateNatGateway.html",
    ],
    example: "
          Parameters:
            Subnet: {Type: AWS::EC2::Subnet::Id}
          Resources:
            Nat:
              Type: AWS::EC2::NatGateway
        >     Properties:
                ConnectivityType: private
        +       SubnetId: !Ref Subnet
    ",
});

constraints!(
    [ATTACHMENT],
    GATEWAY,
    [
        requires_any(&["InternetGatewayId", "VpnGatewayId"])
            .named("attachment-needs-gateway", reference("AWS::EC2::VPCGatewayAttachment InternetGatewayId")),
        exclusive(&["InternetGatewayId", "VpnGatewayId"])
            .named("attachment-has-one-gateway", reference("AWS::EC2::VPCGatewayAttachment InternetGatewayId"))
    ]
);

const NEEDS_SUBNET: Evidence = documented(
    "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/07b5c3fa3f1eede4e6be49055901303493886451/doc_source/aws-resource-ec2-natgateway.md",
);

constraints!(
    [NAT_GATEWAY],
    GATEWAY,
    [
        requires(&["SubnetId"])
            .when(IsOrUnset("AvailabilityMode", &["zonal"]))
            .help("Name the subnet that it stands in.")
            .named("zonal-nat-needs-subnet", NEEDS_SUBNET),
        forbids(&["AllocationId"])
            .when(Is("ConnectivityType", &["private"]))
            .help("A private gateway has no Elastic IP. Remove it.")
            .named("private-nat-has-no-address", preflight("pf-ec2-natgw-allocation")),
        exclusive(&["SecondaryPrivateIpAddressCount", "SecondaryPrivateIpAddresses"])
            .when(IsOrUnset("ConnectivityType", &["public"]))
            .help("Give the addresses, or how many to assign.")
            .named("secondary-list-or-count", preflight("pf-ec2-natgw-secondary-ip-exclusive")),
        requires(&["VpcId"])
            .when(Is("AvailabilityMode", &["regional"]))
            .help("Name the VPC that it serves.")
            .warns()
            .named("regional-nat-needs-vpc", UNPROVEN),
        forbids(&["SubnetId"])
            .when(Is("AvailabilityMode", &["regional"]))
            .help("A regional gateway belongs to the whole VPC. Remove `SubnetId`.")
            .warns()
            .named("regional-nat-has-no-subnet", UNPROVEN),
    ]
);

rule!(TAKEN {
    id: "ec2-already-attached",
    constraint: (
        "address-serves-one-nat",
        refused("https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/1418")
            .says(&["Elastic IP address [{}] is already associated"])
    ),
    summary: "A gateway or an Elastic IP is attached twice, or a VPC gets a second gateway of one kind.",
    explanation: "An internet gateway serves one VPC, a VPC has one internet gateway and one VPN gateway, and an \
        Elastic IP serves one NAT gateway.",
    cure: "Declare one for each use, or remove the second use.",
    sources: &["https://docs.aws.amazon.com/vpc/latest/userguide/amazon-vpc-limits.html"],
    example: "
          Parameters:
            Left: {Type: AWS::EC2::Subnet::Id}
            Right: {Type: AWS::EC2::Subnet::Id}
          Resources:
            LeftAddress: {Type: AWS::EC2::EIP}
            RightAddress: {Type: AWS::EC2::EIP}
            LeftNat:
              Type: AWS::EC2::NatGateway
              Properties: {SubnetId: !Ref Left, AllocationId: !GetAtt LeftAddress.AllocationId}
            RightNat:
              Type: AWS::EC2::NatGateway
        -     Properties: {SubnetId: !Ref Right, AllocationId: !GetAtt LeftAddress.AllocationId}
        +     Properties: {SubnetId: !Ref Right, AllocationId: !GetAtt RightAddress.AllocationId}
    ",
});

coded!(SECOND_VPC {
    rule: TAKEN,
    name: "gateway-serves-one-vpc",
    evidence: refused("https://github.com/berlioz-the/berlioz/issues/1")
        .says(&["resource {} is already attached to network {}"]),
    example: "
          Resources:
            Left:
              Type: AWS::EC2::VPCGatewayAttachment
              Properties: {VpcId: !ImportValue vpc-1, InternetGatewayId: !ImportValue gateway-1}
            Right:
              Type: AWS::EC2::VPCGatewayAttachment
        -     Properties: {VpcId: !ImportValue vpc-2, InternetGatewayId: !ImportValue gateway-1}
        +     Properties: {VpcId: !ImportValue vpc-2, InternetGatewayId: !ImportValue gateway-2}
    ",
});

coded!(SECOND_INTERNET_GATEWAY {
    rule: TAKEN,
    name: "one-internet-gateway",
    evidence: preflight("pf-ec2-vpc-single-igw"),
    example: "
          Resources:
            Left:
              Type: AWS::EC2::VPCGatewayAttachment
              Properties: {VpcId: !ImportValue vpc-1, InternetGatewayId: !ImportValue gateway-1}
            Right:
              Type: AWS::EC2::VPCGatewayAttachment
        -     Properties: {VpcId: !ImportValue vpc-1, InternetGatewayId: !ImportValue gateway-2}
        +     Properties: {VpcId: !ImportValue vpc-2, InternetGatewayId: !ImportValue gateway-2}
    ",
});

coded!(SECOND_VPN_GATEWAY {
    rule: TAKEN,
    name: "one-vpn-gateway",
    evidence: botocore("ec2 AttachVpnGateway"),
    example: "
          Resources:
            Left:
              Type: AWS::EC2::VPCGatewayAttachment
              Properties: {VpcId: !ImportValue vpc-1, VpnGatewayId: !ImportValue gateway-1}
            Right:
              Type: AWS::EC2::VPCGatewayAttachment
        -     Properties: {VpcId: !ImportValue vpc-1, VpnGatewayId: !ImportValue gateway-2}
        +     Properties: {VpcId: !ImportValue vpc-2, VpnGatewayId: !ImportValue gateway-2}
    ",
});

check!(Claims, [ATTACHMENT, NAT_GATEWAY], [TAKEN], check_taken);

fn check_taken(cx: &StackCx) {
    // Among the resources of the type that set the second key, the first key must differ.
    let unique = [
        (&TAKEN, NAT_GATEWAY, "AllocationId", "AllocationId"),
        (&SECOND_VPC, ATTACHMENT, "InternetGatewayId", "InternetGatewayId"),
        (&SECOND_INTERNET_GATEWAY, ATTACHMENT, "VpcId", "InternetGatewayId"),
        (&SECOND_VPN_GATEWAY, ATTACHMENT, "VpcId", "VpnGatewayId"),
    ];
    let mut reported = FxHashSet::default();
    for (constraint, type_name, key, kind) in unique {
        let claims = cx.resources_of(type_name).flat_map(|resource| {
            let narrowed =
                resource.present(kind).into_iter().map(|it| Value { guard: it.guard, ..resource.properties });
            narrowed.map(|owner| Claims::at(cx, &owner, &[key]))
        });
        let found: Vec<_> = clashes(cx, claims).into_iter().filter(|clash| !reported.contains(clash.owner)).collect();
        for clash in found {
            let (owner, earlier, shown) = (clash.owner, clash.earlier_owner, clash.value.shown());
            clash.report(cx, constraint, format!("`{key}` of `{owner}` is {shown}, which `{earlier}` already uses"));
            reported.insert(owner);
        }
    }
}

rule!(EIP_DOMAIN {
    id: "ec2-eip-domain",
    severity: Warning,
    summary: "An Elastic IP's `Domain` is a word that EC2 does not know.",
    explanation: "`Domain` is the word `vpc`, not a VPC's id or a DNS name. EC2 reads anything else as `vpc`.",
    cure: "Write `Domain: vpc`, or leave it out.",
    cfn_lint: &["W3700"],
    sources: &["https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_AllocateAddress.html"],
    example: "
          Resources:
            Address:
              Type: AWS::EC2::EIP
              Properties:
        -       Domain: example.com
        +       Domain: vpc
    ",
});

constraints!(
    ["AWS::EC2::EIP"],
    EIP_DOMAIN,
    [one_of("Domain", &["vpc", "standard"]).named("known-domain", botocore("ec2 AllocateAddressRequest.Domain"))]
);

rule!(pub(super) VPN {
    id: "ec2-vpn",
    summary: "A VPN or transit gateway has a type, an AS number or a tunnel setting that EC2 refuses.",
    explanation: "The only type is `ipsec.1`. Amazon's side takes a private AS number. A tunnel's inside range is a \
        /30 of 169.254.0.0/16.",
    cure: "Write `Type: ipsec.1`.",
    cfn_lint: &["W3703"],
    sources: &[
        "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpnGateway.html",
        "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_VpnTunnelOptionsSpecification.html",
    ],
    example: "
          Resources:
            Hub:
              Type: AWS::EC2::VPNGateway
              Properties:
                Type: ipsec.1
        -       AmazonSideAsn: 16509
        +       AmazonSideAsn: 64512
    ",
});

const PRIVATE_ASN: &str =
    r"645(1[2-9]|[2-9]\d)|64[6-9]\d\d|65[0-4]\d\d|655([0-2]\d|3[0-4])|42\d{8}|7224|9059|10124|17493|17943";

constraints!(
    ["AWS::EC2::VPNGateway", "AWS::EC2::CustomerGateway", "AWS::EC2::VPNConnection", "AWS::EC2::TransitGateway"],
    VPN,
    [
        one_of("Type", &["ipsec.1"]).warns().named("type-is-ipsec", botocore("ec2 GatewayType")),
        matches("AmazonSideAsn", PRIVATE_ASN, "be from 64512 to 65534, or from 4200000000 to 4294967294")
            .help("Choose a private AS number, or leave it out for 64512.")
            .named("private-asn", preflight("pf-ec2-tgw-amazon-side-asn")),
        exclusive(&["BgpAsn", "BgpAsnExtended"])
            .help("Keep the one whose range holds the number.")
            .named("one-customer-asn", reference("AWS::EC2::CustomerGateway BgpAsnExtended")),
    ]
);

constraints!(
    ["AWS::EC2::VPNConnection"],
    VPN,
    [
        requires_any(&["VpnGatewayId", "TransitGatewayId", "VpnConcentratorId"])
            .help("Name the gateway on Amazon's side.")
            .warns()
            .named("connection-needs-gateway", reference("AWS::EC2::VPNConnection VpnGatewayId")),
        items("VpnTunnelOptionsSpecifications", 0, 2)
            .help("A connection has two tunnels.")
            .named("two-tunnels", documented("https://docs.aws.amazon.com/vpn/latest/s2svpn/VPNTunnels.html")),
        matches("TunnelInsideCidr", r"169\.254\.\d+\.\d+/30", "be a /30 within `169.254.0.0/16`")
            .within("VpnTunnelOptionsSpecifications/*")
            .help("Choose a range such as `169.254.10.0/30`.")
            .named("tunnel-range", preflight("pf-ec2-vpn-tunnel-inside-cidr")),
        matches("TunnelInsideCidr", r"(?!169\.254\.([0-5]\.0|169\.252)/30).*", "not be one that AWS reserves")
            .within("VpnTunnelOptionsSpecifications/*")
            .help("Choose a range such as `169.254.10.0/30`.")
            .named("tunnel-range-not-reserved", preflight("pf-ec2-vpn-tunnel-inside-cidr")),
    ]
);
