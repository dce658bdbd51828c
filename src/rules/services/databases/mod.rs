//! What RDS, DocumentDB, Neptune, Redshift, the caches and the brokers have in common.

mod attributes;
mod confirmed;
mod credentials;
mod families;
mod names;
mod passwords;
mod reserved;
pub mod subnets;
mod subscriptions;
mod windows;

#[cfg(test)]
mod tests;

use crate::catalogue::Constraint;
use crate::eval::{Choice, Data, Part, Resource, Source, Value};
use crate::rules::Cx;
use crate::words::count;

pub const RDS_INSTANCE: &str = "AWS::RDS::DBInstance";
pub const RDS_CLUSTER: &str = "AWS::RDS::DBCluster";
pub const DOCDB_INSTANCE: &str = "AWS::DocDB::DBInstance";
pub const DOCDB_CLUSTER: &str = "AWS::DocDB::DBCluster";
pub const ELASTIC_CLUSTER: &str = "AWS::DocDBElastic::Cluster";
pub const NEPTUNE_INSTANCE: &str = "AWS::Neptune::DBInstance";
pub const NEPTUNE_CLUSTER: &str = "AWS::Neptune::DBCluster";
pub const REDSHIFT_CLUSTER: &str = "AWS::Redshift::Cluster";
pub const CACHE_CLUSTER: &str = "AWS::ElastiCache::CacheCluster";
pub const REPLICATION_GROUP: &str = "AWS::ElastiCache::ReplicationGroup";
pub const MEMORYDB_CLUSTER: &str = "AWS::MemoryDB::Cluster";
pub const DAX_CLUSTER: &str = "AWS::DAX::Cluster";
pub const OPENSEARCH_DOMAIN: &str = "AWS::OpenSearchService::Domain";
pub const ELASTICSEARCH_DOMAIN: &str = "AWS::Elasticsearch::Domain";

pub const CREATE_INSTANCE: &str = "https://docs.aws.amazon.com/AmazonRDS/latest/APIReference/API_CreateDBInstance.html";
pub const CREATE_CLUSTER: &str = "https://docs.aws.amazon.com/AmazonRDS/latest/APIReference/API_CreateDBCluster.html";
pub const CREATE_REPLICATION_GROUP: &str =
    "https://docs.aws.amazon.com/AmazonElastiCache/latest/APIReference/API_CreateReplicationGroup.html";
pub const CREATE_REDSHIFT_CLUSTER: &str =
    "https://docs.aws.amazon.com/redshift/latest/APIReference/API_CreateCluster.html";
pub const DOCDB_ARGUMENTS: &str =
    "https://github.com/hashicorp/terraform-provider-aws/blob/092ac5abce/website/docs/r/docdb_cluster.html.markdown";

/// With any of these, a database takes its engine, storage and users from something that exists already.
pub const ORIGINS: &[&str] = &[
    "DBClusterSnapshotIdentifier",
    "DBSnapshotIdentifier",
    "GlobalClusterIdentifier",
    "ReplicationSourceIdentifier",
    "SnapshotIdentifier",
    "SourceDBClusterIdentifier",
    "SourceDBInstanceAutomatedBackupsArn",
    "SourceDBInstanceIdentifier",
    "SourceDbClusterResourceId",
    "SourceDbiResourceId",
    "WithExpressConfiguration",
];
/// With any of these, an instance is a replica and a cluster a clone, or either is restored to a point in time.
/// CloudFormation then sends no engine, licence or database name, or not always.
pub const LIVE_SOURCES: &[&str] = &["SourceDBClusterIdentifier", "SourceDBInstanceIdentifier"];
/// With this, an instance takes its engine, storage and users from its cluster.
pub const MEMBERSHIP: &[&str] = &["DBClusterIdentifier"];
/// The engines whose instances exist only in a cluster.
pub const CLUSTER_ENGINES: &[&str] = &["aurora", "aurora-mysql", "aurora-postgresql", "docdb", "neptune"];

/// The recipe of the secret that a dynamic reference reads, if the stack may generate that secret.
fn generator<'a, 'v>(cx: &Cx<'a>, reference: Value<'v>) -> Option<Choice<'a>> {
    let resource = |&(part, _): &(Part<'v>, _)| match part {
        Part::Hole(unknown) => cx.target(reference.with(Data::Unknown(unknown))),
        Part::Known(_) => None,
    };
    let secret = reference.segments?.iter().find_map(resource)?;
    let is_read = reference.unknown()?.source == Source::Dynamic && secret.type_name == "AWS::SecretsManager::Secret";
    let recipe = secret.get("GenerateSecretString");
    if is_read && !recipe.is_absent() { Some(recipe) } else { None }
}

/// The lists at a path whose length is certain, each with that length.
pub fn counted<'a>(owner: &Value<'a>, path: &'a str) -> impl Iterator<Item = (Value<'a>, usize)> + use<'a> {
    let certain =
        |list: Value<'a>| list.count().filter(|(least, most)| least == most).map(|(length, _)| (list, length));
    owner.at(path).into_iter().filter_map(certain)
}

/// Reports a list of zones that does not have one for each node.
pub fn check_zone_per_node(
    cx: &Cx,
    broken: &'static Constraint,
    resource: &Resource,
    zones: &'static str,
    nodes: &'static str,
) {
    for (list, length) in counted(resource, zones).filter(|&(_, length)| length > 0) {
        for (number, wanted) in resource.numbers(nodes).filter(|&(_, wanted)| wanted != length as f64) {
            cx.report(broken, list, format!("`{zones}` lists {}, but `{nodes}` is {wanted}", count(length, "zone")))
                .given(number)
                .help("List one zone for each node. A zone may stand more than once.");
        }
    }
}
