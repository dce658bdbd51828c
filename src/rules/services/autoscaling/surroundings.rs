//! A group against its subnets, target groups, topics and warm pool.

use super::GROUP;
use super::groups::SETTINGS;
use super::mixed_instances::WEIGHTS;
use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::api::names::Names;
use crate::rules::api::requirement::is_set;
use crate::rules::services::ec2::{LAUNCH_TEMPLATE, SUBNET};
use crate::rules::services::elb::TARGET_GROUP;
use crate::rules::services::elb::attributes::OF_GROUP;
use crate::rules::{Cx, check};

const MOST_TOPICS: usize = 10;
/// Bounds the target groups whose attributes are each searched.
const MOST_TARGET_GROUPS: usize = 100;

check!(Resource, [GROUP], [SETTINGS], |cx, group| {
    check_zones(cx, group);
    check_zonal_shift(cx, group);
    check_topics(cx, group);
});

coded!(UNLISTED_ZONE {
    rule: SETTINGS,
    name: "zones-cover-subnets",
    evidence: preflight("pf-asg-vpczone-az-mismatch")
        .says(&["The availability zones of the specified subnets and the Auto Scaling group do not match"]),
    help: "Remove `AvailabilityZones`. The subnets decide the zones.",
    example: "
          Resources:
            Private: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: eu-west-1b}}
            Fleet:
              Type: AWS::AutoScaling::AutoScalingGroup
        -     Properties: {VPCZoneIdentifier: [!Ref Private], AvailabilityZones: [eu-west-1a]}
        +     Properties: {VPCZoneIdentifier: [!Ref Private]}
    ",
});

fn check_zones(cx: &Cx, group: &Resource) {
    for list in group.present("AvailabilityZones").into_iter().filter(is_set) {
        let listed = Names::of_values(cx, list.at("*"));
        for (id, subnet) in cx.targets(group, "VPCZoneIdentifier/*", SUBNET) {
            for (zone, name) in subnet.texts("AvailabilityZone") {
                let message =
                    format!("`{}` is in {}, which `AvailabilityZones` does not list", subnet.name, zone.shown());
                cx.report_use(&UNLISTED_ZONE, id, message)
                    .given(zone)
                    .only_if(listed.lacking(cx, name, list.guard))
                    .aws(&[]);
            }
        }
    }
}

coded!(NO_WAY_OUT {
    rule: SETTINGS,
    name: "zonal-shift-needs-cross-zone",
    evidence: preflight("pf-asg-zonalshift-cross-zone-disabled-requires-skip-validation"),
    help: "Let the target group balance across zones, or set `SkipZonalShiftValidation: true`.",
    example: "
          Resources:
            Pool:
              Type: AWS::ElasticLoadBalancingV2::TargetGroup
              Properties: {TargetGroupAttributes: [{Key: load_balancing.cross_zone.enabled, Value: 'false'}]}
            Fleet:
              Type: AWS::AutoScaling::AutoScalingGroup
              Properties:
                TargetGroupARNs: [!Ref Pool]
        >       AvailabilityZoneImpairmentPolicy: {ZonalShiftEnabled: true}
        +       SkipZonalShiftValidation: true
    ",
});

fn check_zonal_shift(cx: &Cx, group: &Resource) {
    for (shift, _) in group.booleans_or("AvailabilityZoneImpairmentPolicy/ZonalShiftEnabled", false).filter(|it| it.1) {
        let validated = group.booleans_or("SkipZonalShiftValidation", false).filter(|it| !it.1);
        let is_validated = cx.guards().any(validated.map(|(value, _)| value.guard));
        for (arn, pool) in cx.targets(group, "TargetGroupARNs/*", TARGET_GROUP).into_iter().take(MOST_TARGET_GROUPS) {
            for off in
                OF_GROUP.values(cx, pool, "load_balancing.cross_zone.enabled").into_iter().filter(|it| it.is("false"))
            {
                let message = format!("`ZonalShiftEnabled` is true, but `{}` does not balance across zones", pool.name);
                cx.report(&NO_WAY_OUT, shift, message).given(off).only_if(arn.guard).only_if(is_validated);
            }
        }
    }
}

coded!(TOPIC_COUNT {
    rule: SETTINGS,
    name: "topic-count",
    evidence: preflight("pf-asg-notification-sns-topics-max-10"),
    help: "Notify one topic, and subscribe the receivers to that.",
    example: "
          Type: AWS::AutoScaling::AutoScalingGroup
          Properties:
            NotificationConfigurations: [
              {TopicARN: !ImportValue a}, {TopicARN: !ImportValue b}, {TopicARN: !ImportValue c},
              {TopicARN: !ImportValue d}, {TopicARN: !ImportValue e}, {TopicARN: !ImportValue f},
              {TopicARN: !ImportValue g}, {TopicARN: !ImportValue h}, {TopicARN: !ImportValue i},
        -     {TopicARN: !ImportValue j}, {TopicARN: !ImportValue k}]
        +     {TopicARN: !ImportValue j}, {TopicARN: !ImportValue a}]
    ",
});

fn check_topics(cx: &Cx, group: &Resource) {
    for list in group.present("NotificationConfigurations") {
        let mut seen: Vec<Value> = Vec::new();
        for topic in list.present("*/TopicARN").into_iter().filter(|it| cx.guards().implies(list.guard, it.guard)) {
            if seen.iter().any(|earlier| earlier.is_same(&topic)) {
                continue;
            }
            if seen.len() == MOST_TOPICS {
                cx.report_use(&TOPIC_COUNT, topic, format!("`{}` may name at most {MOST_TOPICS} topics", list.name));
                break;
            }
            seen.push(topic);
        }
    }
}

rule!(WARM_POOL {
    id: "autoscaling-warm-pool",
    constraint: (
        "no-spot",
        preflight("pf-asg-wp-spot-incompatible")
            .says(&["You can't add a warm pool to an Auto Scaling group that requests Spot Instances"])
    ),
    summary: "A warm pool is added to a group that cannot have one.",
    explanation: "A group with Spot Instances or with weighted instance types has no warm pool. Instances hibernate \
        only to an encrypted root volume.",
    cure: "Remove the warm pool, or launch On-Demand Instances without weights.",
    sources: &["https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_PutWarmPool.html"],
    example: "
          Resources:
            Launch:
              Type: AWS::EC2::LaunchTemplate
              Properties:
                LaunchTemplateData:
                  ImageId: !ImportValue image
        -         InstanceMarketOptions: {MarketType: spot}
            Fleet:
              Type: AWS::AutoScaling::AutoScalingGroup
              Properties:
                LaunchTemplate: {LaunchTemplateId: !Ref Launch, Version: !GetAtt Launch.LatestVersionNumber}
                AvailabilityZones: !GetAZs ''
                MinSize: '1'
                MaxSize: '4'
            Spare:
              Type: AWS::AutoScaling::WarmPool
        >     Properties: {AutoScalingGroupName: !Ref Fleet}
    ",
});

coded!(WEIGHTED {
    rule: WARM_POOL,
    name: "no-weights",
    evidence: preflight("pf-asg-wp-weighted-mixed-instances-incompatible"),
    example: "
          Resources:
            Fleet:
              Type: AWS::AutoScaling::AutoScalingGroup
        -     Properties: {MixedInstancesPolicy: {LaunchTemplate: {Overrides: [{WeightedCapacity: '2'}]}}}
        >   Spare: {Type: AWS::AutoScaling::WarmPool, Properties: {AutoScalingGroupName: !Ref Fleet}}
    ",
});

coded!(PLAIN_ROOT {
    rule: WARM_POOL,
    name: "hibernation-needs-encryption",
    evidence: preflight("pf-asg-wp-hibernated-requires-encrypted-root")
        .says(&["For hibernation, the root device volume must be encrypted."]),
    help: "Set `Encrypted: true` on the launch template's root volume.",
    example: "
          Resources:
            Launch:
              Type: AWS::EC2::LaunchTemplate
              Properties:
        -       LaunchTemplateData: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {Encrypted: false}}]}
        +       LaunchTemplateData: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {Encrypted: true}}]}
            Fleet:
              Type: AWS::AutoScaling::AutoScalingGroup
              Properties: {LaunchTemplate: {LaunchTemplateId: !Ref Launch}}
            Spare:
              Type: AWS::AutoScaling::WarmPool
        >     Properties: {AutoScalingGroupName: !Ref Fleet, PoolState: Hibernated}
    ",
});

check!(Resource, ["AWS::AutoScaling::WarmPool"], [WARM_POOL], check_warm_pool);

fn check_warm_pool(cx: &Cx, pool: &Resource) {
    const TEMPLATES: [&str; 2] = [
        "LaunchTemplate/LaunchTemplateId",
        "MixedInstancesPolicy/LaunchTemplate/LaunchTemplateSpecification/LaunchTemplateId",
    ];
    for (name, group) in cx.targets(pool, "AutoScalingGroupName", GROUP) {
        for (weight, guard) in first_causes(cx, group.present(WEIGHTS).into_iter().map(|it| (it, it.guard))) {
            let message =
                format!("`{}` cannot have a warm pool, since its overrides have a `WeightedCapacity`", group.name);
            cx.report_use(&WEIGHTED, name, message).given(weight).only_if(guard);
        }
        for (id, template) in TEMPLATES.iter().flat_map(|path| cx.targets(group, path, LAUNCH_TEMPLATE)) {
            let markets = template.present("LaunchTemplateData/InstanceMarketOptions/MarketType");
            for market in markets.into_iter().filter(|market| market.is("spot")) {
                let message = format!("`{}` cannot have a warm pool, since its `MarketType` is `spot`", group.name);
                cx.report_use(&WARM_POOL, name, message).given(market).only_if(id.guard).aws(&[]);
            }
            for state in pool.present("PoolState").into_iter().filter(|state| state.is("Hibernated")) {
                check_root_volume(cx, cx.narrow(state, cx.guards().and(name.guard, id.guard)), template);
            }
        }
    }
}

/// Where the template does not say, the image or the account may still encrypt the volume.
fn check_root_volume(cx: &Cx, state: Value, template: &Resource) {
    for mapping in template.present("LaunchTemplateData/BlockDeviceMappings/*") {
        for (device, _) in mapping.texts("DeviceName").filter(|(_, name)| matches!(*name, "/dev/xvda" | "/dev/sda1")) {
            for (flag, _) in mapping.booleans_or("Ebs/Encrypted", false).filter(|it| !it.1) {
                let message =
                    format!("`PoolState` is `Hibernated`, but `{}` does not encrypt its root volume", template.name);
                cx.report(&PLAIN_ROOT, state, message)
                    .given(flag)
                    .only_if(device.guard)
                    .at_most(if flag.is_absent() { Severity::Warning } else { Severity::Error })
                    .aws(&[]);
            }
        }
    }
}
