//! Which changes of a property replace a resource: what its schema says, and what the schema leaves open.
//!
//! The facts beyond the schemas are from the template reference's "Update requires", and for RDS from
//! `ImmutabilityHelper` in aws-cloudformation/aws-cloudformation-resource-providers-rds.

use rustc_hash::FxHashMap;

use super::compare::Difference;
use super::fate::{Comparison, Fate};
use super::when::When;
use crate::eval::{Resource, Source, Value};

#[derive(Clone, Copy)]
enum Replaces {
    Yes,
    No,
    Perhaps,
}

impl Replaces {
    fn unless(holds: Option<bool>) -> Self {
        holds.map_or(Self::Perhaps, |holds| if holds { Self::No } else { Self::Yes })
    }
}

/// Whether a switch is on. None if a condition or an unknown decides.
fn is_on(owner: &Value, path: &'static str) -> Option<bool> {
    match &owner.at(path)[..] {
        [only] if only.is_absent() => Some(false),
        [only] => only.boolean(),
        _ => None,
    }
}

/// What is known beyond the schema. None if the schema decides.
fn known(old: &Resource, new: &Resource, difference: &Difference) -> Option<Replaces> {
    use Replaces::{No, Perhaps, Yes};
    let is_cleared = difference.new.is_absent() || difference.new.is("");
    let texts = difference.old.text().zip(difference.new.text());
    let policy = |name| is_on(&new.attributes, name);
    Some(match (new.type_name.strip_prefix("AWS::")?, difference.property()) {
        ("AutoScaling::AutoScalingGroup", "LaunchConfigurationName" | "LaunchTemplate" | "MixedInstancesPolicy")
        | ("AutoScaling::AutoScalingGroup", "VPCZoneIdentifier") => {
            Replaces::unless(policy("UpdatePolicy/AutoScalingReplacingUpdate/WillReplace").map(|is_on| !is_on))
        }
        ("DynamoDB::Table", "KeySchema") => Yes,
        // No API changes them, and only older editions of the reference say that the table is replaced.
        ("DynamoDB::Table", "LocalSecondaryIndexes") => Perhaps,
        ("DynamoDB::Table", "AttributeDefinitions") if retypes_attribute(old, new) => Yes,
        ("EC2::Instance", "InstanceType" | "UserData" | "SecurityGroupIds" | "EbsOptimized") => No,
        ("EC2::Instance", "BlockDeviceMappings") if difference.new.name == "DeleteOnTermination" => No,
        ("EC2::Instance", "BlockDeviceMappings") => Yes,
        ("EC2::VPC", "InstanceTenancy") => Replaces::unless(Some(is_cleared || difference.new.is("default"))),
        ("ElastiCache::ReplicationGroup", "NodeGroupConfiguration" | "NumNodeGroups") => {
            if policy("UpdatePolicy/UseOnlineResharding") == Some(true) { No } else { Perhaps }
        }
        ("Elasticsearch::Domain", "ElasticsearchVersion") | ("OpenSearchService::Domain", "EngineVersion") => {
            Replaces::unless(policy("UpdatePolicy/EnableVersionUpgrade"))
        }
        ("RDS::DBCluster" | "RDS::DBInstance", "Engine") => Replaces::unless(texts.map(is_same_engine)),
        ("RDS::DBCluster", "GlobalClusterIdentifier") => Replaces::unless(Some(is_cleared)),
        ("RDS::DBCluster", "MasterUsername") => No,
        ("RDS::DBInstance", "AvailabilityZone") if is_cleared => {
            if is_on(new, "MultiAZ") == Some(true) {
                No
            } else {
                Perhaps
            }
        }
        ("RDS::DBInstance", "AvailabilityZone") => Yes,
        ("RDS::DBInstance", "PerformanceInsightsKMSKeyId") if difference.old.is_absent() => No,
        ("RDS::DBInstance", "DBSnapshotIdentifier" | "DBClusterSnapshotIdentifier" | "SourceDBInstanceIdentifier") => {
            Replaces::unless(Some(is_cleared))
        }
        (
            "RDS::DBInstance",
            "AutoMinorVersionUpgrade" | "BackupRetentionPeriod" | "DBParameterGroupName" | "MultiAZ",
        )
        | ("RDS::DBInstance", "PreferredMaintenanceWindow") => No,
        ("SSM::Document", "Content" | "Attachments" | "VersionName" | "DocumentFormat" | "TargetType" | "Requires") => {
            let method = new.get("UpdateMethod").or_unknown();
            Replaces::unless(if method.is_absent() { Some(false) } else { method.text().map(|it| it == "NewVersion") })
        }
        _ => return None,
    })
}

fn is_same_engine((old, new): (&str, &str)) -> bool {
    old.eq_ignore_ascii_case(new)
        || matches!((old, new), ("aurora", "aurora-mysql") | ("oracle-se" | "oracle-se1", "oracle-se2"))
        || new.strip_suffix("-cdb") == Some(old)
}

/// Whether an attribute that both sides define gets another type.
fn retypes_attribute(old: &Resource, new: &Resource) -> bool {
    fn types<'a>(table: &Resource<'a>) -> FxHashMap<&'a str, &'a str> {
        let text = |attribute: Value<'a>, key| attribute.get(key).only()?.text();
        let attributes = table.at("AttributeDefinitions/*").into_iter();
        attributes.filter_map(|it| text(it, "AttributeName").zip(text(it, "AttributeType"))).collect()
    }
    let were = types(old);
    types(new).iter().any(|(name, is)| were.get(name).is_some_and(|was| was != is))
}

impl<'a> Comparison<'a> {
    /// When a difference replaces its resource.
    pub fn replaces(&self, fate: &Fate, old: &Resource, new: &Resource<'a>, difference: &Difference<'a>) -> When {
        let guards = self.guards();
        let when = match (known(old, new, difference), new.facts) {
            _ if fate.is_custom() => When::NEVER,
            (Some(Replaces::Yes), _) => difference.when,
            (Some(Replaces::Perhaps), _) => difference.when.unsure(),
            (Some(Replaces::No), _) | (None, None) => When::NEVER,
            (None, Some(facts)) => {
                let at = |paths: &'a [String]| {
                    // A list may gain an item, though none of its items may change.
                    let one = |path: &'a String| match difference.at(self, path) {
                        when if path.contains('*') => when.unsure(),
                        when => when,
                    };
                    When::any(guards, paths.iter().map(one))
                };
                at(&facts.create_only).or(guards, at(&facts.conditionally_create_only).unsure())
            }
        };
        // The handlers of RDS compare names in lower case.
        let texts = difference.old.text().zip(difference.new.text());
        let is_recased =
            new.type_name.starts_with("AWS::RDS::") && texts.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        if difference.is_cosmetic || is_recased { when.unsure() } else { when }
    }

    /// SAM names a function's version for its code, and an API's deployment for its definition, so each is made anew
    /// when that changes.
    pub fn republished(&self, fate: &Fate<'a>, new: &Resource<'a>) -> When {
        let (owner, content): (_, &[_]) = match new.type_name {
            _ if !fate.stack.new.is_some_and(|stack| stack.cx.is_generated(new)) => return When::NEVER,
            "AWS::ApiGateway::Deployment" => ("RestApiId", &["Body", "BodyS3Location"]),
            "AWS::Lambda::Version" => ("FunctionName", &["Code"]),
            _ => return When::NEVER,
        };
        let owner = match new.get(owner).or_unknown().unknown().map(|unknown| unknown.source) {
            Some(Source::Resource { stack, name, .. }) => self.fate(stack, name),
            _ => None,
        };
        let changes = owner.into_iter().flat_map(|owner| content.iter().map(|path| self.changed(owner, path)));
        When::any(self.guards(), changes).within(self.guards(), fate.kept)
    }
}
