//! The VPCs and the addresses of target groups, against those of their load balancers and targets.

use std::net::{IpAddr, Ipv4Addr};

use super::routing::{INCOMPATIBLE, forwards, of_listener};
use super::target_groups::SETTINGS;
use super::{BALANCER, LISTENER, LISTENER_RULE, TARGET_GROUP};
use crate::catalogue::{Severity, coded};
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::services::ec2::addresses::ranges;
use crate::rules::services::ec2::placement::{VPC_MISMATCH, surely_differ};
use crate::rules::services::ec2::{SUBNET, VPC};
use crate::rules::{Cx, StackCx, check};

coded!(OTHER_VPC {
    rule: VPC_MISMATCH,
    name: "target-group-in-balancer-vpc",
    evidence: preflight("pf-elbv2-listener-tg-vpc-match"),
    example: "
          Resources:
            Left: {Type: AWS::EC2::VPC}
            Right: {Type: AWS::EC2::VPC}
            Public: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Left}}
            Front: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {Subnets: [!Ref Public]}}
        -   Pool: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {VpcId: !Ref Right}}
        +   Pool: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {VpcId: !Ref Left}}
            Web:
              Type: AWS::ElasticLoadBalancingV2::Listener
        >     Properties: {LoadBalancerArn: !Ref Front, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Pool}]}
    ",
});

coded!(NEEDS_DUALSTACK {
    rule: INCOMPATIBLE,
    name: "ipv6-needs-dualstack",
    evidence: preflight("pf-elbv2-tg-ipv6-with-ipv4-lb"),
    help: "Set `IpAddressType: dualstack` on the load balancer.",
    example: "
          Resources:
        -   Front: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {IpAddressType: ipv4}}
        +   Front: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {IpAddressType: dualstack}}
            Pool: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {IpAddressType: ipv6}}
            Web:
              Type: AWS::ElasticLoadBalancingV2::Listener
        >     Properties: {LoadBalancerArn: !Ref Front, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Pool}]}
    ",
});

check!(Resource, [LISTENER, LISTENER_RULE], [INCOMPATIBLE, VPC_MISMATCH], |cx, resource| {
    for reference in of_listener(cx, resource, "LoadBalancerArn") {
        let Some(balancer) = cx.target(reference).filter(|it| it.type_name == BALANCER) else { continue };
        let vpcs = vpcs_of(cx, balancer);
        for (arn, group) in forwards(cx, resource) {
            check_forward(cx, cx.narrow(arn, reference.guard), group, balancer, &vpcs);
        }
    }
});

/// The `VpcId` of a load balancer's first subnet, and when it is the first. Conditions may give several.
fn vpcs_of<'a>(cx: &Cx<'a>, balancer: &Resource) -> Vec<(Value<'a>, Guard)> {
    let mut vpcs = Vec::new();
    for (id, subnet) in
        ["Subnets/*", "SubnetMappings/*/SubnetId"].iter().flat_map(|it| cx.targets(balancer, it, SUBNET))
    {
        vpcs.extend(subnet.present("VpcId").into_iter().map(|vpc| (vpc, cx.guards().and(vpc.guard, id.guard))));
    }
    first_causes(cx, vpcs)
}

fn check_forward(cx: &Cx, arn: Value, group: &Resource, balancer: &Resource, vpcs: &[(Value, Guard)]) {
    for (theirs, _) in group.texts("IpAddressType").filter(|&(_, kind)| kind == "ipv6") {
        for (ours, _) in balancer.texts_or("IpAddressType", "ipv4").filter(|&(_, kind)| kind == "ipv4") {
            let message =
                format!("`IpAddressType` of `{}` is `ipv6`, but `{}` has only IPv4", group.name, balancer.name);
            cx.report_use(&NEEDS_DUALSTACK, arn, message).given(theirs).given(ours);
        }
    }
    for &(ours, guard) in vpcs {
        for theirs in group.present("VpcId").into_iter().filter(|&theirs| surely_differ(cx, ours, theirs)) {
            let (name, shown) = (group.name, theirs.shown());
            let message = format!("`VpcId` of `{name}` is {shown}, but `{}` is in {}", balancer.name, ours.shown());
            cx.report_use(&OTHER_VPC, arn, message).given(theirs).given(ours).only_if(guard);
        }
    }
}

coded!(PUBLIC_TARGET {
    rule: SETTINGS,
    name: "ip-target-is-private",
    evidence: preflight("pf-elbv2-tg-target-ip-not-public")
        .says(&["The IP address '{}' is not allowed, as it must be an address from a VPC subnet, RFC1918, or RFC6598"]),
    help: "Give a private address, or one from the VPC's own range.",
    cfn_lint: &[],
    example: "
          Resources:
            Network: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
            Pool:
              Type: AWS::ElasticLoadBalancingV2::TargetGroup
        -     Properties: {VpcId: !Ref Network, TargetType: ip, Targets: [{Id: 198.51.100.7}]}
        +     Properties: {VpcId: !Ref Network, TargetType: ip, Targets: [{Id: 10.0.1.7}]}
    ",
});

check!(Stack, [TARGET_GROUP], [SETTINGS], |cx| cx.resources_of(TARGET_GROUP).for_each(|it| check_targets(cx, it)));

fn is_private(address: Ipv4Addr) -> bool {
    address.is_private() || matches!(address.octets(), [100, 64..=127, ..])
}

/// A VPC may have a public range, so it is an error only where all of the VPC's ranges are known.
fn check_targets(cx: &StackCx, group: &Resource) {
    for (id, text) in group.texts("Targets/*/Id") {
        let Some(address) = text.parse().ok().filter(|&address| !is_private(address)) else { continue };
        let vpcs = cx.targets(group, "VpcId", VPC);
        let own: Vec<_> = vpcs.iter().flat_map(|(_, vpc)| ranges(vpc, "CidrBlock")).collect();
        if own.iter().any(|(_, range)| range.contains(&IpAddr::V4(address))) {
            continue;
        }
        let is_known = cx.resources_of("AWS::EC2::VPCCidrBlock").next().is_none()
            && cx.guards().implies(id.guard, cx.guards().any(own.iter().map(|(block, _)| block.guard)))
            && vpcs.len() == group.at("VpcId").len();
        for (kind, _) in group.texts("TargetType").filter(|&(_, kind)| kind == "ip") {
            cx.report(&PUBLIC_TARGET, id, format!("`Id` is `{address}`, which is a public address"))
                .given(kind)
                .at_most(if is_known { Severity::Error } else { Severity::Warning })
                .aws(&[text]);
        }
    }
}
