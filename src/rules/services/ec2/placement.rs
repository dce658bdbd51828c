//! The VPC and the zone that a resource's subnets and security groups put it in.

use super::{INSTANCE, LAUNCH_TEMPLATE, SECURITY_GROUP, SUBNET, VPC};
use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::{Cx, StackCx, check};

rule!(pub VPC_MISMATCH {
    id: "ec2-vpc-mismatch",
    constraint: (
        "one-vpc",
        refused("https://github.com/ansible/ansible-modules-core/issues/347")
            .says(&["Security group {} and subnet {} belong to different networks."])
    ),
    summary: "A resource joins subnets, security groups or route tables of different VPCs.",
    explanation: "All that a resource is attached to must be in one VPC. A security group without a `VpcId` is in \
        the account's default VPC.",
    cure: "Give them all the same `VpcId`.",
    cfn_lint: &["E3714"],
    sources: &["https://docs.aws.amazon.com/vpc/latest/userguide/vpc-security-groups.html"],
    example: "
          Resources:
            Network:
              Type: AWS::EC2::VPC
              Properties: {CidrBlock: 10.0.0.0/16}
            Private:
              Type: AWS::EC2::Subnet
              Properties: {VpcId: !Ref Network, CidrBlock: 10.0.1.0/24}
            Web:
              Type: AWS::EC2::SecurityGroup
              Properties:
                GroupDescription: Web servers
        +       VpcId: !Ref Network
            Interface:
              Type: AWS::EC2::NetworkInterface
              Properties:
                SubnetId: !Ref Private
        >       GroupSet: [!GetAtt Web.GroupId]
    ",
});

/// For each type, the paths of the references that must all lead into one VPC.
macro_rules! share_a_vpc {
    ($($type_name:expr => $paths:expr),+ $(,)?) => {
        $(check!(Stack, [$type_name], [VPC_MISMATCH], |cx| {
            cx.resources_of($type_name).for_each(|resource| check_one_vpc(cx, resource, &$paths));
        });)+
    };
}

share_a_vpc! {
    INSTANCE => ["SubnetId", "NetworkInterfaces/*/SubnetId", "SecurityGroupIds/*", "NetworkInterfaces/*/GroupSet/*"],
    LAUNCH_TEMPLATE => [
        "LaunchTemplateData/NetworkInterfaces/*/SubnetId",
        "LaunchTemplateData/NetworkInterfaces/*/Groups/*",
        "LaunchTemplateData/SecurityGroupIds/*",
    ],
    "AWS::EC2::NetworkInterface" => ["SubnetId", "GroupSet/*"],
    "AWS::EC2::SubnetNetworkAclAssociation" => ["SubnetId", "NetworkAclId"],
    "AWS::EC2::SubnetRouteTableAssociation" => ["SubnetId", "RouteTableId"],
    "AWS::EC2::VPCEndpoint" => ["VpcId", "SubnetIds/*", "RouteTableIds/*", "SecurityGroupIds/*"],
    "AWS::AutoScaling::AutoScalingGroup" => ["VPCZoneIdentifier/*", "TargetGroupARNs/*"],
    "AWS::ECS::Service" => [
        "NetworkConfiguration/AwsvpcConfiguration/Subnets/*",
        "NetworkConfiguration/AwsvpcConfiguration/SecurityGroups/*",
    ],
    "AWS::EFS::MountTarget" => ["SubnetId", "SecurityGroups/*"],
    "AWS::EKS::Cluster" => ["ResourcesVpcConfig/SubnetIds/*", "ResourcesVpcConfig/SecurityGroupIds/*"],
    "AWS::ElasticLoadBalancing::LoadBalancer" => ["Subnets/*", "SecurityGroups/*"],
    "AWS::ElasticLoadBalancingV2::LoadBalancer" => ["Subnets/*", "SubnetMappings/*/SubnetId", "SecurityGroups/*"],
    "AWS::NeptuneGraph::PrivateGraphEndpoint" => ["VpcId", "SubnetIds/*", "SecurityGroupIds/*"],
}

/// A reference, the resource that it names, and that resource's VPC.
#[derive(Clone, Copy)]
struct Member<'a> {
    reference: Value<'a>,
    resource: &'a Resource<'a>,
    vpc: Value<'a>,
}

impl Member<'_> {
    fn guard(&self, cx: &Cx) -> Guard {
        cx.guards().and(self.reference.guard, self.vpc.guard)
    }
}

fn members<'a>(cx: &'a Cx, reference: Value<'a>) -> Vec<Member<'a>> {
    let Some(resource) = cx.target(reference) else { return Vec::new() };
    let member = |vpc| Member { reference, resource, vpc };
    match resource.type_name {
        VPC => vec![member(reference)],
        SECURITY_GROUP => resource.at("VpcId").into_iter().map(member).collect(),
        _ => resource.present("VpcId").into_iter().map(member).collect(),
    }
}

/// A VPC that the template creates is new, so it differs from any other new one, any written id and the default VPC.
pub fn surely_differ(cx: &Cx, a: Value, b: Value) -> bool {
    let created = |vpc| cx.target(vpc).filter(|it| it.type_name == VPC).map(|it| it.index);
    let is_old = |vpc: Value| vpc.is_absent() || vpc.text().is_some();
    match (created(a), created(b)) {
        (Some(a), Some(b)) => a != b,
        (Some(_), None) => is_old(b),
        (None, Some(_)) => is_old(a),
        (None, None) => a.text().zip(b.text()).is_some_and(|(a, b)| a != b),
    }
}

fn check_one_vpc<'a>(cx: &'a StackCx, resource: &'a Resource<'a>, paths: &[&'static str]) {
    let references = paths.iter().flat_map(|path| resource.present(path));
    let members_of = |reference: Value<'a>| match reference.text() {
        Some(_) if reference.name == "VpcId" => vec![Member { reference, resource, vpc: reference }],
        _ => members(cx, reference),
    };
    let all: Vec<_> = references.flat_map(members_of).collect();
    for (first, guard) in first_causes(cx, all.iter().map(|&member| (member, member.guard(cx)))) {
        check_same_vpc(cx, resource, first, guard, &all);
    }
}

/// Compares the others with `first`, under the `guard` that no earlier member is there to compare them with.
fn check_same_vpc(cx: &StackCx, resource: &Resource, first: Member, guard: Guard, all: &[Member]) {
    let describe = |member: Member| match cx.target(member.vpc) {
        _ if member.resource.type_name == VPC => format!("`VpcId` is `{}`", member.resource.name),
        _ if member.vpc.is_absent() => {
            format!("`{}` has no `VpcId` and so is in the default VPC", member.resource.name)
        }
        Some(vpc) => format!("`{}` is in the VPC `{}`", member.resource.name, vpc.name),
        None => format!("`{}` is in the VPC {}", member.resource.name, member.vpc.shown()),
    };
    let mut strays: Vec<_> = all.iter().copied().filter(|other| surely_differ(cx, first.vpc, other.vpc)).collect();
    if strays.is_empty() {
        return;
    }
    if shares_groups(cx) {
        strays.retain(|other| [first, *other].iter().all(|it| it.resource.type_name != SECURITY_GROUP));
    }
    // An instance may have interfaces in several VPCs.
    let launch = if resource.type_name == LAUNCH_TEMPLATE { "LaunchTemplateData" } else { "" };
    let has_several = resource.at(launch).iter().any(|it| it.present("NetworkInterfaces/*").len() > 1);
    let severity = if has_several { Severity::Warning } else { Severity::Error };
    for other in strays {
        let message = format!("`{}` spans two VPCs: {}, but {}", resource.name, describe(other), describe(first));
        let mut finding = cx.report_use(&VPC_MISMATCH, other.reference, message);
        finding.given(other.vpc).given(first.vpc).only_if(guard).at_most(severity);
    }
}

/// Whether a security group may serve other VPCs than its own.
fn shares_groups(cx: &StackCx) -> bool {
    cx.resources_of("AWS::EC2::SecurityGroupVpcAssociation").next().is_some()
}

coded!(NO_SUBNET {
    rule: VPC_MISMATCH,
    name: "instance-needs-subnet",
    evidence: refused("https://github.com/QT-DevOps/DevOpsIssues/issues/256"),
    help: "Without a subnet, an instance starts in the default VPC.",
    example: "
          Resources:
            Network: {Type: AWS::EC2::VPC}
            Web: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref Network}}
            Server:
              Type: AWS::EC2::Instance
        -     Properties: {SecurityGroupIds: [!Ref Web]}
        +     Properties: {SecurityGroupIds: [!Ref Web], SubnetId: !ImportValue subnet}
    ",
});

check!(Stack, [INSTANCE], [VPC_MISMATCH], |cx| cx.resources_of(INSTANCE).for_each(|it| check_default_vpc(cx, it)));

/// An instance that names no subnet starts in the default VPC.
fn check_default_vpc(cx: &StackCx, instance: &Resource) {
    if !["SubnetId", "NetworkInterfaces", "LaunchTemplate"].iter().all(|key| instance.lacks(key)) {
        return;
    }
    let Some(subnet) = instance.get("SubnetId").only() else { return };
    let groups = instance.present("SecurityGroupIds/*").into_iter().flat_map(|group| members(cx, group));
    let strays = groups.filter(|group| surely_differ(cx, group.vpc, subnet) && !shares_groups(cx));
    for (group, guard) in first_causes(cx, strays.map(|group| (group, group.guard(cx)))) {
        let message = format!(
            "`{}` needs a `SubnetId` in the VPC of its security group `{}`",
            instance.name, group.resource.name
        );
        cx.report(&NO_SUBNET, subnet, message).given(group.reference).given(group.vpc).only_if(guard);
    }
}

rule!(SHARED_ZONE {
    id: "ec2-subnets-share-zone",
    constraint: (
        "balancer-one-per-zone",
        preflight("pf-elbv2-lb-one-subnet-per-az")
            .says(&["A load balancer cannot be attached to multiple subnets in the same Availability Zone"])
    ),
    summary: "A resource that takes one subnet for each zone is given two in the same zone.",
    explanation: "A load balancer, an interface endpoint and a transit gateway attachment have one network interface \
        in each zone.",
    cure: "Name one subnet for each availability zone.",
    sources: &["https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_CreateLoadBalancer.html"],
    example: "
          Parameters:
            Network: {Type: AWS::EC2::VPC::Id}
          Resources:
            Left:
              Type: AWS::EC2::Subnet
              Properties: {VpcId: !Ref Network, CidrBlock: 10.0.0.0/24, AvailabilityZone: !Select [0, !GetAZs '']}
            Right:
              Type: AWS::EC2::Subnet
        -     Properties: {VpcId: !Ref Network, CidrBlock: 10.0.1.0/24, AvailabilityZone: !Select [0, !GetAZs '']}
        +     Properties: {VpcId: !Ref Network, CidrBlock: 10.0.1.0/24, AvailabilityZone: !Select [1, !GetAZs '']}
            Balancer:
              Type: AWS::ElasticLoadBalancingV2::LoadBalancer
              Properties:
        >       Subnets: [!Ref Left, !Ref Right]
    ",
});

coded!(ENDPOINT_ZONE {
    rule: SHARED_ZONE,
    name: "endpoint-one-per-zone",
    evidence: preflight("pf-ec2-vpce-subnet-az-unique")
        .says(&["Found another VPC endpoint subnet in the availability zone"]),
    example: "
          Resources:
            Left: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1a}}
        -   Right: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1a}}
        +   Right: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1b}}
        >   Link: {Type: AWS::EC2::VPCEndpoint, Properties: {SubnetIds: [!Ref Left, !Ref Right]}}
    ",
});

coded!(ATTACHMENT_ZONE {
    rule: SHARED_ZONE,
    name: "attachment-one-per-zone",
    evidence: botocore("ec2 CreateTransitGatewayVpcAttachmentRequest.SubnetIds"),
    example: "
          Resources:
            Left: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1a}}
        -   Right: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1a}}
        +   Right: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1b}}
        >   Link: {Type: AWS::EC2::TransitGatewayAttachment, Properties: {SubnetIds: [!Ref Left, !Ref Right]}}
    ",
});

check!(
    Resource,
    [
        "AWS::EC2::TransitGatewayAttachment",
        "AWS::EC2::TransitGatewayVpcAttachment",
        "AWS::EC2::VPCEndpoint",
        "AWS::ElasticLoadBalancing::LoadBalancer",
        "AWS::ElasticLoadBalancingV2::LoadBalancer",
    ],
    [SHARED_ZONE],
    check_zones
);

/// The zone of the subnet that a value names, at that value's place. Where the zone is unknown, it gives the subnet
/// itself, since one subnet named twice is in one zone.
pub fn zones<'a>(cx: &'a Cx, subnet: Value<'a>) -> Vec<Value<'a>> {
    let declared = cx.target(subnet).filter(|target| target.type_name == SUBNET);
    let named =
        declared.into_iter().flat_map(|it| ["AvailabilityZone", "AvailabilityZoneId"].map(|key| it.present(key)));
    let in_place =
        |zone: Value<'a>| Value { guard: cx.guards().and(zone.guard, subnet.guard), ..subnet.with(zone.data) };
    let zones: Vec<_> = named.flatten().map(in_place).collect();
    if zones.is_empty() { vec![subnet] } else { zones }
}

/// Whether a subnet is on an Outpost or in a Local Zone, such as `us-west-2-lax-1a`, where one subnet will do.
pub fn is_at_the_edge(cx: &Cx, subnet: Value) -> bool {
    // A region's name has two hyphens or three, and so has that of a zone within it.
    let is_local = |zone: &Value| {
        let hyphens: usize = zone.known_parts().map(|text| text.matches('-').count()).sum();
        hyphens > if zone.text().is_some() { 3 } else { 1 }
    };
    // An ordinary zone's id has one hyphen, as `use1-az1` has. A Local Zone's is like `use1-bos1-az1`.
    let is_local_id = |id: &Value| id.known_parts().map(|text| text.matches('-').count()).sum::<usize>() > 1;
    cx.target(subnet).is_some_and(|subnet| {
        !subnet.lacks("OutpostArn")
            || subnet.present("AvailabilityZone").iter().any(is_local)
            || subnet.present("AvailabilityZoneId").iter().any(is_local_id)
    })
}

fn check_zones(cx: &Cx, resource: &Resource) {
    let constraint = match resource.type_name {
        "AWS::EC2::VPCEndpoint" => &ENDPOINT_ZONE,
        name if name.ends_with("Attachment") => &ATTACHMENT_ZONE,
        _ => &SHARED_ZONE,
    };
    let subnets = ["Subnets/*", "SubnetIds/*", "SubnetMappings/*/SubnetId"].map(|path| resource.present(path));
    let claims = subnets.into_iter().flatten().filter_map(|subnet| {
        let owner = Value { name: cx.target(subnet)?.name, ..subnet };
        Some(Claims::at(cx, &owner, &[]).and(cx, zones(cx, subnet)))
    });
    for clash in clashes(cx, claims) {
        let message = format!(
            "`{}` of `{}` has `{}` and `{}`, which are in the same availability zone",
            clash.value.name, resource.name, clash.earlier_owner, clash.owner
        );
        clash.report(cx, constraint, message);
    }
}
