//! A function's subnets, against its security groups and the file system that it mounts.

use super::FUNCTION;
use crate::catalogue::{coded, rule};
use crate::eval::{Operation, Part, Resource, Source, Value};
use crate::rules::api::readings::readings;
use crate::rules::services::ec2::{SECURITY_GROUP, SUBNET, VPC};
use crate::rules::services::parts::may_hide_parts;
use crate::rules::{Cx, StackCx, check};

const SUBNETS: &str = "VpcConfig/SubnetIds/*";
/// Twice the subnets that the schema allows, which leaves room for conditions.
const MOST_COMPARED: usize = 32;

rule!(NETWORK {
    id: "lambda-network",
    constraint: (
        "shared-tenancy",
        preflight("pf-lambda-vpc-no-dedicated-tenancy").says(&["Lambda only supports default tenancy VPCs."])
    ),
    summary: "A function cannot be attached to its subnets, or cannot reach its file system from them.",
    explanation: "A function's subnets and security groups are in one VPC, whose tenancy is not dedicated. A file \
        system that it mounts has a mount target ready in the zone of each subnet.",
    cure: "Use subnets of a VPC with the default tenancy, and peer that with the dedicated one.",
    sources: &["https://docs.aws.amazon.com/lambda/latest/dg/foundation-networking.html"],
    example: "
          Resources:
            Network:
              Type: AWS::EC2::VPC
              Properties:
                CidrBlock: 10.0.0.0/16
        -       InstanceTenancy: dedicated
            Private:
              Type: AWS::EC2::Subnet
              Properties: {VpcId: !Ref Network, CidrBlock: 10.0.1.0/24}
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
        >       VpcConfig: {SubnetIds: [!Ref Private], SecurityGroupIds: [!ImportValue workers]}
    ",
});

coded!(ONE_VPC {
    rule: NETWORK,
    name: "one-vpc",
    evidence: preflight("pf-lambda-vpc-same-vpc"),
    help: "Give the subnets and the security groups the same `VpcId`.",
    example: "
          Resources:
            Left: {Type: AWS::EC2::VPC}
            Right: {Type: AWS::EC2::VPC}
            Private: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Left}}
        -   Workers: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref Right}}
        +   Workers: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref Left}}
            Worker:
              Type: AWS::Lambda::Function
        >     Properties: {VpcConfig: {SubnetIds: [!Ref Private], SecurityGroupIds: [!Ref Workers]}}
    ",
});

check!(Stack, [FUNCTION], [NETWORK], |cx| {
    let shares_groups = cx.resources_of("AWS::EC2::SecurityGroupVpcAssociation").next().is_some();
    for function in cx.resources_of(FUNCTION) {
        check_vpc(cx, function, shares_groups);
        check_mounts(cx, function);
    }
});

fn check_vpc(cx: &Cx, function: &Resource, shares_groups: bool) {
    // The first subnet whose VPC the template creates speaks for the others.
    let home = cx.targets(function, SUBNETS, SUBNET).into_iter().find_map(|(id, subnet)| {
        let (vpc_id, vpc) = cx.targets(subnet, "VpcId", VPC).into_iter().next()?;
        Some((id, vpc_id, vpc))
    });
    let Some((subnet_id, vpc_id, vpc)) = home else { return };
    for tenancy in vpc.at("InstanceTenancy").into_iter().filter(|tenancy| tenancy.is("dedicated")) {
        let message = format!("`SubnetIds` leads into `{}`, whose `InstanceTenancy` is `dedicated`", vpc.name);
        cx.report_use(&NETWORK, subnet_id, message).given(vpc_id).given(tenancy).aws(&[]);
    }
    if shares_groups {
        return;
    }
    let is_other = |id: &Value| match cx.target(*id) {
        Some(other) => other.type_name == VPC && other.index != vpc.index,
        None => id.text().is_some(),
    };
    for (group_id, group) in cx.targets(function, "VpcConfig/SecurityGroupIds/*", SECURITY_GROUP) {
        for other in group.present("VpcId").into_iter().filter(is_other) {
            let message =
                format!("`SecurityGroupIds` has `{}`, which is not in the subnets' VPC `{}`", group.name, vpc.name);
            cx.report_use(&ONE_VPC, group_id, message).given(other).given(subnet_id).given(vpc_id);
        }
    }
}

coded!(EARLY_MOUNT {
    rule: NETWORK,
    name: "waits-for-mount-targets",
    evidence: preflight("pf-lambda-efs-mount-target-dependson")
        .says(&["but not all are in the available life cycle state yet"]),
    severity: Warning,
    help: "List the mount targets in the function's `DependsOn`. An access point does not wait for them.",
    example: "
          Resources:
            Files: {Type: AWS::EFS::FileSystem}
            Mount: {Type: AWS::EFS::MountTarget, Properties: {FileSystemId: !Ref Files}}
            Door: {Type: AWS::EFS::AccessPoint, Properties: {FileSystemId: !Ref Files}}
            Worker:
              Type: AWS::Lambda::Function
        +     DependsOn: Mount
        >     Properties: {VpcConfig: {}, FileSystemConfigs: [{Arn: !GetAtt Door.Arn}]}
    ",
});

// Only a warning, since another stack may have added a mount target to a file system that is live.
coded!(ZONE_WITHOUT_MOUNT {
    rule: NETWORK,
    name: "mount-target-in-each-zone",
    evidence: preflight("pf-lambda-efs-mount-target-every-az")
        .says(&["does not have mount targets created in all availability zones the function will execute in"]),
    severity: Warning,
    help: "Add a mount target in that zone, or remove the subnet.",
    example: "
          Resources:
            Left: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1a}}
            Right: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1b}}
            Files: {Type: AWS::EFS::FileSystem}
            Mount: {Type: AWS::EFS::MountTarget, Properties: {FileSystemId: !Ref Files, SubnetId: !Ref Left}}
            Door: {Type: AWS::EFS::AccessPoint, Properties: {FileSystemId: !Ref Files}}
            Worker:
              Type: AWS::Lambda::Function
              DependsOn: Mount
              Properties:
                FileSystemConfigs: [{Arn: !GetAtt Door.Arn}]
        -       VpcConfig: {SubnetIds: [!Ref Left, !Ref Right]}
        +       VpcConfig: {SubnetIds: [!Ref Left]}
    ",
});

fn check_mounts(cx: &StackCx, function: &Resource) {
    let reads = function.present("FileSystemConfigs/*/Arn").into_iter().flat_map(|arn| readings(cx, arn));
    for read in reads.filter(|read| read.resource.type_name == "AWS::EFS::AccessPoint").take(MOST_COMPARED) {
        let Some(id) = read.resource.get("FileSystemId").only() else { continue };
        let Some(files) = cx.target(id).filter(|files| files.type_name == "AWS::EFS::FileSystem") else { continue };
        let may_be_ours = |mount: &&Resource| {
            mount.at("FileSystemId").into_iter().any(|id| cx.target(id).is_none_or(|it| it.index == files.index))
        };
        let mounts: Vec<_> = cx.resources_of("AWS::EFS::MountTarget").filter(may_be_ours).collect();
        let Some(first) = mounts.first() else { continue };
        if !cx.waits_for(function, |index| mounts.iter().any(|mount| mount.index == index)) {
            let message = format!("`{}` does not wait for a mount target, such as `{}`", function.name, first.name);
            cx.report_use(&EARLY_MOUNT, read.value, message).aws(&[]);
        }
        if mounts.len() <= MOST_COMPARED && !may_hide_parts(cx) {
            check_zones(cx, function, &mounts, read.value);
        }
    }
}

fn check_zones(cx: &Cx, function: &Resource, mounts: &[&Resource], arn: Value) {
    for (id, subnet) in cx.targets(function, SUBNETS, SUBNET).into_iter().take(MOST_COMPARED) {
        let Some(zone) = subnet.get("AvailabilityZone").only() else { continue };
        let is_elsewhere = |mount: &&Resource| {
            let theirs = mount.get("SubnetId").only().and_then(|id| cx.target(id)?.get("AvailabilityZone").only());
            theirs.is_some_and(|theirs| are_other_zones(zone, theirs))
        };
        if mounts.iter().all(is_elsewhere) {
            let message = format!("`SubnetIds` has `{}`, in whose zone the template has no mount target", subnet.name);
            cx.report_use(&ZONE_WITHOUT_MOUNT, id, message).given(arn).given(zone).aws(&[]);
        }
    }
}

/// Whether two zones surely differ, as `${AWS::Region}a` and `${AWS::Region}b` do.
fn are_other_zones(a: Value, b: Value) -> bool {
    let letter = |zone: Value| match zone.parts().last() {
        Some(Part::Known(end)) => end.chars().last(),
        _ => None,
    };
    letter(a).zip(letter(b)).is_some_and(|(a, b)| a != b) || rank(a).zip(rank(b)).is_some_and(|(a, b)| a != b)
}

/// The index at which a zone is selected from `Fn::GetAZs`.
fn rank(zone: Value) -> Option<f64> {
    let term = zone.unknown()?.term.filter(|term| term.operation == Operation::Select)?;
    let [index, list] = term.operands else { return None };
    if list.only()?.unknown()?.source == Source::Zones { index.only()?.number() } else { None }
}
