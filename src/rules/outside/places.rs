//! Properties whose resource must be in a certain region, or in the stack's own account.

use super::literals::{ARN_PAGE, severity};
use super::walk::{Site, each_string};
use crate::catalogue::{coded, rule};
use crate::diagnostic::{Patch, REGIONS};
use crate::rules::api::arn::{Arn, has_wildcard, is_account_id};
use crate::rules::{Cx, check};
use crate::words::quote;

/// The region in which the global services keep their certificates, firewalls and functions.
const GLOBAL_HOME: &str = "us-east-1";

/// A type without its `AWS::`, and paths within it that spaces keep apart.
type Places = [(&'static str, &'static str)];

/// What must be in the stack's own region.
#[rustfmt::skip]
static SAME_REGION: &Places = &[
    ("ApiGateway::DomainName", "RegionalCertificateArn"),
    ("ApiGateway::Stage", "AccessLogSetting.DestinationArn"),
    ("ApiGateway::VpcLink", "TargetArns"),
    ("ApiGatewayV2::DomainName", "DomainNameConfigurations.CertificateArn"),
    ("ApiGatewayV2::Stage", "AccessLogSettings.DestinationArn"),
    ("AutoScaling::AutoScalingGroup", "TargetGroupARNs NotificationConfigurations.TopicARN"),
    ("Backup::BackupVault", "EncryptionKeyArn"),
    ("CloudFormation::CustomResource", "ServiceToken"),
    ("CloudWatch::Alarm", "AlarmActions OKActions InsufficientDataActions"),
    ("CloudWatch::CompositeAlarm", "AlarmActions OKActions InsufficientDataActions"),
    ("DynamoDB::Table", "SSESpecification.KMSMasterKeyId KinesisStreamSpecification.StreamArn"),
    ("EC2::Instance", "BlockDeviceMappings.Ebs.KmsKeyId"),
    ("EC2::Volume", "KmsKeyId"),
    ("ECR::Repository", "EncryptionConfiguration.KmsKey"),
    ("ECS::Service", "Cluster TaskDefinition LoadBalancers.TargetGroupArn"),
    ("EFS::FileSystem", "KmsKeyId"),
    ("EKS::Cluster", "EncryptionConfig.Provider.KeyArn"),
    ("ElastiCache::ReplicationGroup", "KmsKeyId"),
    ("ElasticLoadBalancing::LoadBalancer", "Listeners.SSLCertificateId"),
    ("ElasticLoadBalancingV2::Listener", "LoadBalancerArn Certificates.CertificateArn DefaultActions.TargetGroupArn"),
    ("ElasticLoadBalancingV2::ListenerCertificate", "ListenerArn Certificates.CertificateArn"),
    ("ElasticLoadBalancingV2::ListenerRule", "ListenerArn Actions.TargetGroupArn"),
    ("Events::Rule", "Targets.DeadLetterConfig.Arn"),
    ("KMS::Alias", "TargetKeyId"),
    ("Kinesis::Stream", "StreamEncryption.KeyId"),
    ("Kinesis::StreamConsumer", "StreamARN"),
    ("Lambda::EventInvokeConfig", "DestinationConfig.OnFailure.Destination DestinationConfig.OnSuccess.Destination"),
    ("Lambda::EventSourceMapping", "EventSourceArn FunctionName"),
    ("Lambda::Function", "Layers KmsKeyArn DeadLetterConfig.TargetArn CodeSigningConfigArn FileSystemConfigs.Arn"),
    ("Lambda::Permission", "FunctionName"),
    ("Logs::LogGroup", "KmsKeyId"),
    ("Logs::SubscriptionFilter", "DestinationArn"),
    ("OpenSearchService::Domain", "EncryptionAtRestOptions.KmsKeyId DomainEndpointOptions.CustomEndpointCertificateArn"),
    ("RDS::DBCluster", "KmsKeyId PerformanceInsightsKmsKeyId"),
    ("RDS::DBInstance", "KmsKeyId PerformanceInsightsKMSKeyId"),
    ("S3::Bucket", "NotificationConfiguration.LambdaConfigurations.Function"),
    ("S3::Bucket", "NotificationConfiguration.QueueConfigurations.Queue NotificationConfiguration.TopicConfigurations.Topic"),
    ("SNS::TopicPolicy", "Topics"),
    ("Scheduler::Schedule", "Target.Arn"),
    ("SecretsManager::RotationSchedule", "RotationLambdaARN"),
    ("SecretsManager::Secret", "KmsKeyId"),
    ("WAFv2::WebACLAssociation", "ResourceArn WebACLArn"),
];

/// What must be in [`GLOBAL_HOME`], wherever the stack is.
#[rustfmt::skip]
static IN_GLOBAL_HOME: &Places = &[
    ("ApiGateway::DomainName", "CertificateArn"),
    ("AppSync::DomainName", "CertificateArn"),
    ("CloudFront::Distribution", "DistributionConfig.ViewerCertificate.AcmCertificateArn DistributionConfig.WebACLId"),
    ("CloudFront::Distribution", "DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations.LambdaFunctionARN"),
    ("CloudFront::Distribution", "DistributionConfig.CacheBehaviors.LambdaFunctionAssociations.LambdaFunctionARN"),
    ("Cognito::UserPoolDomain", "CustomDomainConfig.CertificateArn"),
    ("Route53::HostedZone", "QueryLoggingConfig.CloudWatchLogsLogGroupArn"),
];

/// What must be in the stack's own account: roles that are passed to a service, and policies that are attached.
#[rustfmt::skip]
static SAME_ACCOUNT: &Places = &[
    ("CodeBuild::Project", "ServiceRole"),
    ("CodePipeline::Pipeline", "RoleArn"),
    ("ECS::TaskDefinition", "ExecutionRoleArn TaskRoleArn"),
    ("EKS::Cluster", "RoleArn"),
    ("EKS::Nodegroup", "NodeRole"),
    ("Events::Rule", "RoleArn Targets.RoleArn"),
    ("Glue::Crawler", "Role"),
    ("Glue::Job", "Role"),
    ("IAM::Group", "ManagedPolicyArns"),
    ("IAM::Role", "ManagedPolicyArns PermissionsBoundary"),
    ("IAM::User", "ManagedPolicyArns PermissionsBoundary"),
    ("KinesisFirehose::DeliveryStream", "ExtendedS3DestinationConfiguration.RoleARN S3DestinationConfiguration.RoleARN"),
    ("Lambda::Function", "Role"),
    ("Logs::SubscriptionFilter", "RoleArn"),
    ("Pipes::Pipe", "RoleArn"),
    ("RDS::DBInstance", "MonitoringRoleArn"),
    ("S3::Bucket", "ReplicationConfiguration.Role"),
    ("Scheduler::Schedule", "Target.RoleArn"),
    ("StepFunctions::StateMachine", "RoleArn"),
];

rule!(pub OTHER_REGION {
    id: "resource-in-other-region",
    constraint: (
        "same-region",
        preflight("pf-lambda-esm-sqs-same-region pf-lambda-layer-arn-region pf-elbv2-listener-cert-region")
    ),
    category: References,
    summary: "An ARN is in a region or partition that the service cannot use.",
    explanation: "Most services reach only their own region for triggers, layers, keys, certificates and alarm actions, and nothing reaches across partitions. CloudFront, and what is built on it, takes certificates, firewalls and functions only from us-east-1.",
    cure: "Use a resource in the right region, and build its ARN from `AWS::Partition` and `AWS::Region`.",
    sources: &[
        ARN_PAGE,
        "https://docs.aws.amazon.com/lambda/latest/dg/with-sqs.html",
        "https://docs.aws.amazon.com/AmazonCloudFront/latest/DeveloperGuide/cnames-and-https-requirements.html",
    ],
    example: "
          Resources:
            Trigger:
              Type: AWS::Lambda::EventSourceMapping
              Properties:
                FunctionName: worker
        -       EventSourceArn: arn:aws:sqs:us-west-2:111122223333:jobs
        +       EventSourceArn: arn:aws:sqs:eu-west-1:111122223333:jobs
          === request.yaml
          regions: [eu-west-1]
    ",
});

rule!(pub OTHER_ACCOUNT {
    id: "resource-in-other-account",
    constraint: (
        "own-role",
        preflight("pf-firehose-role-arn-account pf-cloudwatch-metric-stream-role-account")
            .says(&["Cross-account pass role is not allowed."])
    ),
    category: References,
    summary: "A role or a managed policy belongs to another account than the stack.",
    explanation: "A role can be passed only to a service in its own account, and a customer's managed policy attached only there.",
    cure: "Use one in the stack's account, and build its ARN from `AWS::AccountId`.",
    sources: &["https://docs.aws.amazon.com/IAM/latest/UserGuide/id_roles_use_passrole.html"],
    example: r#"
          Resources:
            Nightly:
              Type: AWS::Events::Rule
              Properties:
                ScheduleExpression: rate(1 day)
        -       RoleArn: arn:aws:iam::444455556666:role/nightly
        +       RoleArn: arn:aws:iam::111122223333:role/nightly
          === request.yaml
          parameter_sets: [{account_id: "111122223333"}]
    "#,
});

fn is_among(places: &Places, site: &Site) -> bool {
    let own = site.owner.type_name.strip_prefix("AWS::");
    places.iter().any(|&(name, paths)| Some(name) == own && paths.split(' ').any(|path| site.is_at(path)))
}

/// Whether AWS is known to look up the resource that a property names.
pub fn is_looked_up(site: &Site) -> bool {
    [SAME_REGION, IN_GLOBAL_HOME, SAME_ACCOUNT].iter().any(|places| is_among(places, site))
}

coded!(SAME_PARTITION {
    rule: OTHER_REGION,
    name: "same-partition",
    evidence: preflight("pf-iam-policy-arn-partition"),
    help: "Write `arn:${AWS::Partition}:` in an `Fn::Sub`.",
    example: "
          Type: AWS::IAM::Group
          Properties:
        -   ManagedPolicyArns: [arn:aws-cn:iam::aws:policy/ReadOnlyAccess]
        +   ManagedPolicyArns: [arn:aws:iam::aws:policy/ReadOnlyAccess]
          === request.yaml
          regions: [eu-west-1]
    ",
});

coded!(IN_HOME_REGION {
    rule: OTHER_REGION,
    name: "in-us-east-1",
    evidence: preflight(
        "pf-cloudfront-edge-lambda-region pf-appsync-domain-cert-region pf-cognito-custom-domain-cert-region"
    ),
    help: "Create the resource in us-east-1, wherever this stack is.",
    example: "
          Type: AWS::AppSync::DomainName
          Properties:
        -   CertificateArn: arn:aws:acm:eu-west-1:111122223333:certificate/shop
        +   CertificateArn: arn:aws:acm:us-east-1:111122223333:certificate/shop
    ",
});

coded!(OWN_POLICY {
    rule: OTHER_ACCOUNT,
    name: "own-policy",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::IAM::Group
          Properties:
        -   ManagedPolicyArns: [arn:aws:iam::444455556666:policy/read]
        +   ManagedPolicyArns: [arn:aws:iam::111122223333:policy/read]
          === request.yaml
          parameter_sets: [{account_id: '111122223333'}]
    ",
});

/// Reports an ARN that its property cannot use from where the stack is, and then gives false.
pub fn is_within_reach(cx: &Cx, site: &Site, arn: Arn) -> bool {
    let (value, stack) = (site.value, cx.environment);
    let region = arn.region.filter(|region| !region.is_empty() && !has_wildcard(region));
    if let Some(partition) = arn.foreign_partition(stack.partition()) {
        let place = if stack.partition().is_some() { format!("that of {REGIONS}") } else { "one of AWS's".to_owned() };
        let message = format!("`{}` is in the partition {}, which is not {place}", value.name, quote(partition));
        let mut finding = cx.report(&SAME_PARTITION, value, message);
        finding.at_most(severity(site, arn.service));
        // With a region given, the template may be meant for another partition too, and a fixed one is no cure.
        if stack.partition().is_none() {
            let patch = Patch::rename(cx.files(), finding.span, &format!("arn:{partition}:"), "arn:aws:");
            finding.fix(patch);
        }
    } else if let Some(region) = region.filter(|&region| region != GLOBAL_HOME)
        && arn.partition.is_none_or(|partition| partition == "aws")
        && is_among(IN_GLOBAL_HOME, site)
    {
        let message = format!("`{}` must be in {GLOBAL_HOME}, but this ARN is in {}", value.name, quote(region));
        cx.report(&IN_HOME_REGION, value, message);
    } else if let Some(region) = region
        && is_among(SAME_REGION, site)
        && cx.region().is_some_and(|own| own.name() != region)
    {
        let message = format!("`{}` is in {}, but must be in the stack's region, {REGIONS}", value.name, quote(region));
        cx.report(&OTHER_REGION, value, message);
    } else if let Some(account) = arn.account.filter(|account| is_account_id(account))
        && stack.account_id.is_some_and(|own| own != account)
        && is_among(SAME_ACCOUNT, site)
    {
        let message = format!("`{}` is in the account {account}, but must be in the stack's own", value.name);
        let broken = if arn.resource_may_start_with("role/") { &OTHER_ACCOUNT } else { &OWN_POLICY };
        cx.report(broken, value, message);
    } else {
        return true;
    }
    false
}

check!(
    Resource,
    [
        "AWS::ApiGateway::DomainName",
        "AWS::AppSync::DomainName",
        "AWS::CloudFront::Distribution",
        "AWS::Cognito::UserPoolDomain",
        "AWS::Route53::HostedZone"
    ],
    [OTHER_REGION],
    |cx, resource| {
        if cx.region().is_some_and(|region| region.partition() == "aws" && region.name() != GLOBAL_HOME) {
            each_string(resource, |site| check_own_resource(cx, site));
        }
    }
);

/// What this stack creates is in this stack's region.
fn check_own_resource(cx: &Cx, site: &Site) {
    let is_regional = |type_name: &str| {
        ["AWS::CertificateManager::", "AWS::Lambda::", "AWS::Logs::", "AWS::WAFv2::"]
            .iter()
            .any(|it| type_name.starts_with(it))
    };
    if let Some(target) = cx.target(site.value).filter(|target| is_regional(target.type_name))
        && is_among(IN_GLOBAL_HOME, site)
    {
        let message =
            format!("`{}` must be in {GLOBAL_HOME}, but `{}` is created in {REGIONS}", site.value.name, target.name);
        cx.report(&IN_HOME_REGION, site.value, message)
            .help("Create it in a stack in us-east-1, and pass its ARN as a parameter.");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::outside::walk::has_property;

    #[test]
    fn every_place_is_a_real_property() {
        for (name, paths) in [SAME_REGION, IN_GLOBAL_HOME, SAME_ACCOUNT].into_iter().flatten() {
            let facts = crate::Registry::embedded().resource_type(&format!("AWS::{name}"), None).expect(name);
            for path in paths.split(' ') {
                assert!(has_property(facts, &path.split('.').collect::<Vec<_>>()), "{name} {path}");
            }
        }
    }
}
