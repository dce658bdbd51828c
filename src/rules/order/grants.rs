//! A service tries its access when a resource is created, and the grant is a resource of its own.

use super::need::{Need, Place, each_setting, need};
use super::require_first;
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::readings::readings;
use crate::rules::{StackCx, check};

const BALANCER: &str = "ElasticLoadBalancingV2::LoadBalancer";
const NO_PERMISSION: &str = "elasticloadbalancing principal does not have permission to invoke {} from target group {}";

rule!(pub BEFORE_GRANT {
    id: "created-before-grant",
    constraint: ("waits-for-resource-policy", refused("https://github.com/aws/aws-cdk/issues/1172")),
    severity: Warning,
    summary: "A resource may be created before the policy or the permission that it needs.",
    explanation: "Some services try their access to a bucket, a topic or a function, or try a role's permissions, when the resource is created. Referring to the bucket or the role does not wait for a policy that is a resource of its own.",
    cure: "Name the policy or the permission in `DependsOn`.",
    example: "
          Resources:
            Logs: {Type: AWS::S3::Bucket}
            Delivery:
              Type: AWS::S3::BucketPolicy
              Properties:
                Bucket: !Ref Logs
                PolicyDocument:
                  Version: '2012-10-17'
                  Statement:
                    - Effect: Allow
                      Principal: {Service: cloudtrail.amazonaws.com}
                      Action: [s3:GetBucketAcl, s3:PutObject]
                      Resource: [!GetAtt Logs.Arn, !Sub '${Logs.Arn}/*']
            Audit:
              Type: AWS::CloudTrail::Trail
        +     DependsOn: Delivery
        >     Properties: {IsLogging: true, S3BucketName: !Ref Logs}
    ",
});

coded!(BEFORE_PERMISSION {
    rule: BEFORE_GRANT,
    name: "waits-for-permission",
    evidence: refused("https://github.com/aws/aws-cdk/issues/4663"),
    example: "
          Resources:
            Proxy: {Type: AWS::Lambda::Function}
            Invite: {Type: AWS::Lambda::Permission, Properties: {FunctionName: !Ref Proxy, Principal: logs.amazonaws.com}}
            Feed:
              Type: AWS::Logs::SubscriptionFilter
        +     DependsOn: Invite
        >     Properties: {DestinationArn: !GetAtt Proxy.Arn}
    ",
});

rule!(TARGET_BEFORE_PERMISSION {
    id: "target-before-permission",
    constraint: (
        "permission-comes-first",
        refused("https://github.com/terraform-aws-modules/terraform-aws-alb/issues/210").says(&[NO_PERMISSION])
    ),
    summary: "A target group registers a function whose permission refers to the group.",
    explanation: "The group registers its function when it is created, which needs the permission. A permission that refers to the group is always created after it.",
    cure: "Give the group a `Name`, build `SourceArn` from that with a `*` for the id, and name the permission in the group's `DependsOn`.",
    sources: &["https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/230"],
    example: "
          Resources:
            Proxy:
              Type: AWS::Lambda::Function
              Properties:
                Role: !ImportValue proxy-role
                Code: {S3Bucket: example-artifacts, S3Key: proxy.zip}
                Handler: proxy.run
                Runtime: python3.14
            Pool:
              Type: AWS::ElasticLoadBalancingV2::TargetGroup
        +     DependsOn: Invite
              Properties:
                Name: proxy
                TargetType: lambda
        >       Targets: [{Id: !GetAtt Proxy.Arn}]
            Invite:
              Type: AWS::Lambda::Permission
              Properties:
                FunctionName: !Ref Proxy
                Action: lambda:InvokeFunction
                Principal: elasticloadbalancing.amazonaws.com
        -       SourceArn: !Ref Pool
        +       SourceArn: !Sub arn:${AWS::Partition}:elasticloadbalancing:${AWS::Region}:${AWS::AccountId}:targetgroup/proxy/*
    ",
});

const fn by_policy(user: Place, provider: Place) -> Need {
    need(&BEFORE_GRANT, user, provider)
}

const fn by_permission(user: Place, service: &'static str) -> Need {
    need(&BEFORE_PERMISSION, user, ("Lambda::Permission", "FunctionName")).to(service)
}

const BUCKET_POLICY: Place = ("S3::BucketPolicy", "Bucket");
const TOPIC_POLICY: Place = ("SNS::TopicPolicy", "Topics/*");
const TARGETS: Place = ("ElasticLoadBalancingV2::TargetGroup", "Targets/*/Id");

pub(super) static NEEDS: &[Need] = &[
    by_policy(("CloudTrail::Trail", "S3BucketName"), BUCKET_POLICY),
    by_policy(("CloudTrail::Trail", "SnsTopicName"), TOPIC_POLICY),
    by_policy(("CUR::ReportDefinition", "S3Bucket"), BUCKET_POLICY),
    by_policy(("ElasticLoadBalancing::LoadBalancer", "AccessLoggingPolicy/S3BucketName"), BUCKET_POLICY),
    by_policy((BALANCER, "LoadBalancerAttributes/*/Value"), BUCKET_POLICY),
    by_policy(("S3::Bucket", "NotificationConfiguration/TopicConfigurations/*/Topic"), TOPIC_POLICY),
    by_policy(("SES::ReceiptRule", "Rule/Actions/*/S3Action/BucketName"), BUCKET_POLICY),
    by_permission(TARGETS, "elasticloadbalancing."),
    by_permission(("Config::ConfigRule", "Source/SourceIdentifier"), "config."),
    by_permission(("Logs::SubscriptionFilter", "DestinationArn"), "logs."),
    by_permission(("SecretsManager::RotationSchedule", "RotationLambdaARN"), "secretsmanager."),
    by_permission(("SES::ReceiptRule", "Rule/Actions/*/LambdaAction/FunctionArn"), "ses."),
];

check!(Stack, [], [BEFORE_GRANT, TARGET_BEFORE_PERMISSION], |cx| {
    each_setting(cx, NEEDS, |need, (user, setting), candidates| {
        let grants = need.providers(cx, (user, setting), candidates);
        if grants.is_empty() || is_logging_off(cx, user, setting) {
            return;
        }
        if need.user != TARGETS || !report_late_permission(cx, (user, setting), &grants) {
            require_first(cx, need.broken, (user, setting), &grants, "grants the access that is tried at once");
        }
    });
});

/// A load balancer tries its bucket only once it is to write there.
fn is_logging_off(cx: &StackCx, balancer: &Resource, bucket: Value) -> bool {
    let attributes = balancer.present("LoadBalancerAttributes/*");
    if !cx.session.charge(size_of_val(attributes.as_slice())) {
        return true;
    }
    let holds = |attribute: &&Value| attribute.at("Value").iter().any(|value| value.span == bucket.span);
    let is_off = |owner: &Value, path| owner.at(path).iter().all(|switch| switch.boolean() == Some(false));
    let Some(attribute) = attributes.iter().find(holds) else { return is_off(balancer, "AccessLoggingPolicy/Enabled") };
    attribute.texts("Key").filter_map(|(_, key)| key.strip_suffix(".bucket")).all(|log| {
        let is_switch = |other: &&Value| other.texts("Key").any(|(_, key)| key.strip_suffix(".enabled") == Some(log));
        attributes.iter().filter(is_switch).all(|switch| is_off(switch, "Value"))
    })
}

/// Reports a target group that each of its `grants` waits for, and says whether it did. It does not if the group
/// waits for something else that may give the permission.
fn report_late_permission(cx: &StackCx, (group, target): (&Resource, Value), grants: &[(&Resource, Value)]) -> bool {
    let reading = |grant: &Resource| {
        let read = readings(cx, grant.properties).into_iter().find(|read| read.resource.index == group.index)?;
        Some(read.value.guard)
    };
    let may_grant = |index: usize| {
        let other = &cx.template.resources[index];
        other.facts.is_none()
            || other.type_name.starts_with("AWS::CloudFormation::")
            || other.type_name == "AWS::Lambda::Permission"
    };
    let Some(late) = grants.iter().map(|(grant, _)| reading(grant)).collect::<Option<Vec<_>>>() else { return false };
    let (Some(function), Some((grant, _))) = (cx.target(target), grants.first()) else { return false };
    if !function.type_name.starts_with("AWS::Lambda::") || cx.waits_for(group, may_grant) {
        return false;
    }
    let message = format!(
        "`{}` registers this function at once, but `{}`, which permits that, refers to the group and so comes after it",
        group.name, grant.name
    );
    cx.report_use(&TARGET_BEFORE_PERMISSION, target, message)
        .only_if(cx.guards().all(late))
        .aws(&[function.name, group.name])
        .related(grant.declaration.key_span, "the permission");
    true
}
