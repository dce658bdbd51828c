//! Where policies stand, and how each service's reading of the policy language differs.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::limits::{self, Limit};

/// What a policy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Says what a user, group, role or session may do.
    Identity,
    /// Says who may assume a role.
    Trust,
    /// Says who may use the resource that it is attached to.
    Resource,
    /// Only limits what other policies allow: a VPC endpoint's, or an organization's.
    Filter,
}

/// Whether a statement has an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    /// The service takes a statement without it, which then has no effect.
    Expected,
    Optional,
    Refused,
}

/// Who reads a policy. The services named here check more than its grammar, or word their refusals their own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Enforcer {
    Iam,
    S3,
    Sqs,
    Sns,
    Kms,
    Ecr,
    AgentCore,
    Other,
}

#[derive(Debug)]
pub(super) struct Dialect {
    pub kind: Kind,
    /// "a bucket policy".
    pub noun: &'static str,
    pub enforcer: Enforcer,
    pub principal: Need,
    pub resource: Need,
    /// The service takes only its own actions, which have this prefix.
    pub own_prefix: Option<&'static str>,
    /// How long one document may be.
    pub limit: Option<&'static Limit>,
    pub needs_current_version: bool,
    /// The id of the cfn-lint rule that reads such a policy, if one does.
    pub cfn_lint: Option<&'static str>,
}

const IDENTITY: Dialect = Dialect {
    kind: Kind::Identity,
    noun: "an identity policy",
    enforcer: Enforcer::Iam,
    principal: Need::Refused,
    resource: Need::Required,
    own_prefix: None,
    limit: None,
    needs_current_version: false,
    cfn_lint: Some("E3510"),
};
const MANAGED: Dialect =
    Dialect { noun: "a managed policy", limit: Some(&limits::MANAGED), needs_current_version: true, ..IDENTITY };
const PERMISSION_SET: Dialect =
    Dialect { noun: "a permission set's policy", limit: Some(&limits::PERMISSION_SET), ..IDENTITY };
const SESSION: Dialect = Dialect { noun: "a session policy", enforcer: Enforcer::Other, cfn_lint: None, ..IDENTITY };
const IOT: Dialect = Dialect { noun: "an IoT policy", limit: Some(&limits::IOT), ..SESSION };
const TRUST: Dialect = Dialect {
    kind: Kind::Trust,
    noun: "a trust policy",
    cfn_lint: Some("E3530"),
    principal: Need::Required,
    resource: Need::Refused,
    own_prefix: Some("sts"),
    limit: Some(&limits::TRUST),
    ..IDENTITY
};
const RESOURCE: Dialect = Dialect {
    kind: Kind::Resource,
    noun: "a resource policy",
    enforcer: Enforcer::Other,
    principal: Need::Expected,
    resource: Need::Optional,
    own_prefix: None,
    limit: None,
    needs_current_version: false,
    cfn_lint: None,
};
const STRICT: Dialect = Dialect { principal: Need::Required, resource: Need::Required, ..RESOURCE };
const ACCESS_POINT: Dialect =
    Dialect { noun: "an access point policy", enforcer: Enforcer::S3, limit: Some(&limits::ACCESS_POINT), ..STRICT };
const BUCKET: Dialect = Dialect {
    noun: "a bucket policy",
    cfn_lint: Some("E3512"),
    own_prefix: Some("s3"),
    limit: Some(&limits::BUCKET),
    ..ACCESS_POINT
};
const QUEUE: Dialect = Dialect {
    noun: "a queue policy",
    cfn_lint: Some("E3512"),
    enforcer: Enforcer::Sqs,
    own_prefix: Some("sqs"),
    ..RESOURCE
};
const TOPIC: Dialect = Dialect {
    noun: "a topic policy",
    cfn_lint: Some("E3512"),
    enforcer: Enforcer::Sns,
    principal: Need::Required,
    resource: Need::Expected,
    own_prefix: Some("sns"),
    limit: Some(&limits::TOPIC),
    ..RESOURCE
};
const KEY: Dialect = Dialect {
    noun: "a key policy",
    cfn_lint: Some("E3512"),
    enforcer: Enforcer::Kms,
    resource: Need::Expected,
    limit: Some(&limits::KEY),
    ..STRICT
};
const REPOSITORY: Dialect = Dialect {
    noun: "a repository policy",
    cfn_lint: Some("E3513"),
    enforcer: Enforcer::Ecr,
    resource: Need::Refused,
    limit: Some(&limits::REPOSITORY),
    ..RESOURCE
};
const AGENT: Dialect = Dialect {
    noun: "an AgentCore policy",
    enforcer: Enforcer::AgentCore,
    own_prefix: Some("bedrock-agentcore"),
    ..STRICT
};
const SECRET: Dialect = Dialect { noun: "a secret's policy", limit: Some(&limits::SECRET), ..STRICT };
const TABLE: Dialect = Dialect { noun: "a table's policy", limit: Some(&limits::TABLE), ..STRICT };
const LOGS: Dialect = Dialect { limit: Some(&limits::LOGS), ..RESOURCE };
const SEARCH: Dialect =
    Dialect { noun: "a domain's access policy", cfn_lint: Some("E3512"), resource: Need::Expected, ..RESOURCE };
const ENDPOINT: Dialect =
    Dialect { kind: Kind::Filter, noun: "an endpoint policy", limit: Some(&limits::ENDPOINT), ..RESOURCE };
const CONTROL: Dialect =
    Dialect { kind: Kind::Filter, noun: "a control policy", principal: Need::Optional, ..RESOURCE };

/// Its `Content` is in the policy language only for the types in [`CONTROL_TYPES`].
pub(super) const ORGANIZATION_POLICY: &str = "AWS::Organizations::Policy";
pub(super) const CONTROL_TYPES: [&str; 2] = ["SERVICE_CONTROL_POLICY", "RESOURCE_CONTROL_POLICY"];

/// A resource type, the path of a policy in it, and that policy's dialect.
type Place = (&'static str, &'static str, &'static Dialect);

/// Sorted by type.
static PLACES: &[Place] = &[
    ("AWS::APS::ResourcePolicy", "PolicyDocument", &RESOURCE),
    ("AWS::ApiGateway::DomainNameV2", "Policy", &RESOURCE),
    ("AWS::ApiGateway::RestApi", "Policy", &RESOURCE),
    ("AWS::Backup::BackupVault", "AccessPolicy", &RESOURCE),
    ("AWS::Backup::LogicallyAirGappedBackupVault", "AccessPolicy", &RESOURCE),
    ("AWS::Bedrock::ResourcePolicy", "PolicyDocument", &RESOURCE),
    ("AWS::BedrockAgentCore::ResourcePolicy", "Policy", &AGENT),
    ("AWS::CloudTrail::ResourcePolicy", "ResourcePolicy", &RESOURCE),
    ("AWS::CodeArtifact::Domain", "PermissionsPolicyDocument", &RESOURCE),
    ("AWS::CodeArtifact::Repository", "PermissionsPolicyDocument", &RESOURCE),
    ("AWS::DSQL::Cluster", "PolicyDocument", &RESOURCE),
    ("AWS::DynamoDB::GlobalTable", "Replicas/*/ResourcePolicy/PolicyDocument", &TABLE),
    ("AWS::DynamoDB::Table", "ResourcePolicy/PolicyDocument", &TABLE),
    ("AWS::DynamoDB::Table", "StreamSpecification/ResourcePolicy/PolicyDocument", &TABLE),
    ("AWS::EC2::VPCEndpoint", "PolicyDocument", &ENDPOINT),
    ("AWS::ECR::PublicRepository", "RepositoryPolicyText", &RESOURCE),
    ("AWS::ECR::RegistryPolicy", "PolicyText", &RESOURCE),
    ("AWS::ECR::Repository", "RepositoryPolicyText", &REPOSITORY),
    ("AWS::ECR::RepositoryCreationTemplate", "RepositoryPolicy", &REPOSITORY),
    ("AWS::EFS::FileSystem", "FileSystemPolicy", &RESOURCE),
    ("AWS::EKS::PodIdentityAssociation", "Policy", &SESSION),
    ("AWS::Elasticsearch::Domain", "AccessPolicies", &SEARCH),
    ("AWS::EventSchemas::RegistryPolicy", "Policy", &RESOURCE),
    ("AWS::Events::EventBus", "Policy", &RESOURCE),
    ("AWS::IAM::Group", "Policies/*/PolicyDocument", &IDENTITY),
    ("AWS::IAM::GroupPolicy", "PolicyDocument", &IDENTITY),
    ("AWS::IAM::ManagedPolicy", "PolicyDocument", &MANAGED),
    ("AWS::IAM::Policy", "PolicyDocument", &IDENTITY),
    ("AWS::IAM::Role", "AssumeRolePolicyDocument", &TRUST),
    ("AWS::IAM::Role", "Policies/*/PolicyDocument", &IDENTITY),
    ("AWS::IAM::RolePolicy", "PolicyDocument", &IDENTITY),
    ("AWS::IAM::User", "Policies/*/PolicyDocument", &IDENTITY),
    ("AWS::IAM::UserPolicy", "PolicyDocument", &IDENTITY),
    ("AWS::IoT::Policy", "PolicyDocument", &IOT),
    ("AWS::KMS::Key", "KeyPolicy", &KEY),
    ("AWS::KMS::ReplicaKey", "KeyPolicy", &KEY),
    ("AWS::Kinesis::ResourcePolicy", "ResourcePolicy", &RESOURCE),
    ("AWS::Lambda::ResourcePolicy", "PolicyDocument", &RESOURCE),
    ("AWS::Lex::ResourcePolicy", "Policy", &RESOURCE),
    ("AWS::Logs::Destination", "DestinationPolicy", &RESOURCE),
    ("AWS::Logs::LogGroup", "ResourcePolicyDocument", &RESOURCE),
    ("AWS::Logs::ResourcePolicy", "PolicyDocument", &LOGS),
    ("AWS::MSK::ClusterPolicy", "Policy", &RESOURCE),
    ("AWS::MediaPackageV2::ChannelPolicy", "Policy", &RESOURCE),
    ("AWS::MediaPackageV2::OriginEndpointPolicy", "Policy", &RESOURCE),
    ("AWS::MediaStore::Container", "Policy", &RESOURCE),
    ("AWS::MediaTailor::ChannelPolicy", "Policy", &RESOURCE),
    ("AWS::Oam::Sink", "Policy", &RESOURCE),
    ("AWS::OpenSearchService::Domain", "AccessPolicies", &SEARCH),
    ("AWS::Organizations::Policy", "Content", &CONTROL),
    ("AWS::Organizations::ResourcePolicy", "Content", &RESOURCE),
    ("AWS::S3::AccessPoint", "Policy", &ACCESS_POINT),
    ("AWS::S3::BucketPolicy", "PolicyDocument", &BUCKET),
    ("AWS::S3::MultiRegionAccessPointPolicy", "Policy", &ACCESS_POINT),
    ("AWS::S3Express::AccessPoint", "Policy", &RESOURCE),
    ("AWS::S3Express::BucketPolicy", "PolicyDocument", &RESOURCE),
    ("AWS::S3ObjectLambda::AccessPointPolicy", "PolicyDocument", &RESOURCE),
    ("AWS::S3Outposts::AccessPoint", "Policy", &RESOURCE),
    ("AWS::S3Outposts::BucketPolicy", "PolicyDocument", &RESOURCE),
    ("AWS::S3Tables::TableBucketPolicy", "ResourcePolicy", &RESOURCE),
    ("AWS::S3Tables::TablePolicy", "ResourcePolicy", &RESOURCE),
    ("AWS::S3Vectors::VectorBucketPolicy", "Policy", &RESOURCE),
    ("AWS::SNS::TopicInlinePolicy", "PolicyDocument", &TOPIC),
    ("AWS::SNS::TopicPolicy", "PolicyDocument", &TOPIC),
    ("AWS::SQS::QueueInlinePolicy", "PolicyDocument", &QUEUE),
    ("AWS::SQS::QueuePolicy", "PolicyDocument", &QUEUE),
    ("AWS::SSM::ResourcePolicy", "Policy", &RESOURCE),
    ("AWS::SSO::PermissionSet", "InlinePolicy", &PERMISSION_SET),
    ("AWS::SageMaker::ModelPackageGroup", "ModelPackageGroupPolicy", &RESOURCE),
    ("AWS::SecretsManager::ResourcePolicy", "ResourcePolicy", &SECRET),
    ("AWS::Transfer::User", "Policy", &SESSION),
    ("AWS::VpcLattice::AuthPolicy", "Policy", &RESOURCE),
    ("AWS::VpcLattice::ResourcePolicy", "Policy", &RESOURCE),
    ("AWS::XRay::ResourcePolicy", "PolicyDocument", &RESOURCE),
];

/// The path and the dialect of each policy that a resource of this type may have.
pub(super) fn places(type_name: &str) -> impl Iterator<Item = (&'static str, &'static Dialect)> {
    // Every resource is asked.
    static BY_TYPE: LazyLock<FxHashMap<&str, &[Place]>> =
        LazyLock::new(|| PLACES.chunk_by(|a, b| a.0 == b.0).map(|places| (places[0].0, places)).collect());
    BY_TYPE.get(type_name).copied().unwrap_or_default().iter().map(|&(_, path, dialect)| (path, dialect))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_sorted_and_name_real_properties() {
        assert!(PLACES.is_sorted_by_key(|&(name, ..)| name));
        for (name, path, _) in PLACES {
            let schema = &crate::Registry::embedded().resource_type(name, None).expect(name).schema;
            assert!(schema.property(path.split('/').next().unwrap()).is_some(), "{name} {path}");
        }
    }
}
