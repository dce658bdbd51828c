//! What refers to a cluster by its ARN: replicators, policies and secrets.

use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::arn::{Outline, is_account_id};
use crate::rules::api::clash::repeats;
use crate::rules::api::document;
use crate::rules::iam::one_or_many;
use crate::rules::services::kinesis::are_other_arns;
use crate::rules::{Cx, check, constraints};

const REPLICATOR: &str = "AWS::MSK::Replicator";
const SECRETS: &str = "AWS::MSK::BatchScramSecret";
const CLUSTERS: &str = "KafkaClusters/*";
const CLUSTER_ARNS: &str = "KafkaClusters/*/AmazonMskCluster/MskClusterArn";
const FLOWS: &str = "ReplicationInfoList/*";

rule!(LINK {
    id: "msk-cluster-link",
    summary: "A replicator, a policy or a list of secrets does not fit the clusters that it is for.",
    explanation: "A replicator copies between the two clusters that it lists, within one account, and runs in the target's region. A cluster's policy is about that cluster, and its secrets are in its account.",
    cure: "Add, change or remove the property, as the message says.",
    sources: &["https://docs.aws.amazon.com/msk/latest/developerguide/msk-replicator.html"],
    example: "
          Resources:
            Logins:
              Type: AWS::MSK::BatchScramSecret
              Properties:
                ClusterArn: !ImportValue events
                SecretArnList:
                  - arn:aws:secretsmanager:us-east-1:111122223333:secret:AmazonMSK_shop-AbCdEf
        -         - arn:aws:secretsmanager:us-east-1:111122223333:secret:AmazonMSK_shop-AbCdEf
    ",
});

#[rustfmt::skip]
constraints!([SECRETS], LINK, [
    unique("SecretArnList/*").help("List each secret once.")
        .named("secrets-differ", preflight("pf-msk-scram-secret-list-unique")),
]);

#[rustfmt::skip]
constraints!([REPLICATOR], LINK, [
    exclusive(&["AmazonMskCluster", "ApacheKafkaCluster"]).within(CLUSTERS)
        .named("cluster-has-one-kind", preflight("pf-msk-replicator-kafka-cluster-exactly-one-kind")
            .says(&["Cannot specify both AmazonMskCluster and ApacheKafkaCluster in a kafkaCluster object"])),
    requires(&["ClientAuthentication"]).within(CLUSTERS).when(Set("ApacheKafkaCluster")).unless(&["AmazonMskCluster"])
        .named("own-kafka-needs-authentication", preflight("pf-msk-replicator-apache-kafka-cluster-requires-auth")
            .says(&["Apache Kafka clusters require authentication configuration."])),
    forbids(&["VpcConfig"]).within(CLUSTERS).when(Set("ApacheKafkaCluster")).unless(&["AmazonMskCluster"])
        .named("own-kafka-has-no-vpc", preflight("pf-msk-replicator-vpc-config-only-for-msk-cluster")
            .says(&["The vpcConfig parameter is only supported for AmazonMskCluster"])),
    exclusive(&["SourceKafkaClusterArn", "SourceKafkaClusterId"]).within(FLOWS)
        .named("source-is-named-once", preflight("pf-msk-replicator-source-arn-xor-id")
            .says(&["Cannot specify both sourceKafkaClusterArn and sourceKafkaClusterId"])),
    in_own_region("TargetKafkaClusterArn").within(FLOWS).help("Deploy the replicator where the target cluster is.")
        .named("target-region", preflight("pf-msk-replicator-target-cluster-region")),
    one_of("TopicReplication/TopicNameConfiguration/Type", &["IDENTICAL"]).within(FLOWS)
        .when(Is("ConsumerGroupReplication/ConsumerGroupOffsetSyncMode", &["ENHANCED"]))
        .help("Use `IDENTICAL`, or the mode `LEGACY`.")
        .named("enhanced-needs-identical-names", preflight("pf-msk-replicator-enhanced-sync-requires-identical")),
]);

coded!(TWO_CLUSTERS {
    rule: LINK,
    name: "clusters-differ",
    evidence: preflight("pf-msk-replicator-source-target-differ")
        .says(&["Kafka cluster list contains duplicate cluster ARNs"]),
    help: "List the source and the target.",
    example: "
          Type: AWS::MSK::Replicator
          Properties:
            KafkaClusters:
              - {AmazonMskCluster: {MskClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/a/1'}, VpcConfig: {}}
        -     - {AmazonMskCluster: {MskClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/a/1'}}
        +     - {AmazonMskCluster: {MskClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/b/2'}}
    ",
});

coded!(LISTED {
    rule: LINK,
    name: "cluster-is-listed",
    evidence: preflight("pf-msk-replicator-arns-match-kafka-clusters")
        .says(&["Source and target Kafka cluster ARNs must be present in kafkaClusters"]),
    help: "Repeat one of the ARNs in `KafkaClusters`.",
    example: "
          Type: AWS::MSK::Replicator
          Properties:
            KafkaClusters: [{AmazonMskCluster: {MskClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/a/1'}}]
        -   ReplicationInfoList: [{SourceKafkaClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/b/2'}]
        +   ReplicationInfoList: [{SourceKafkaClusterArn: 'arn:aws:kafka:us-east-1:111122223333:cluster/a/1'}]
    ",
});

coded!(ONE_ACCOUNT {
    rule: LINK,
    name: "one-account",
    evidence: preflight(
        "pf-msk-replicator-clusters-same-account pf-msk-replicator-service-role-account pf-msk-scram-secret-account"
    ),
    help: "Use one of the cluster's account.",
    example: "
          Type: AWS::MSK::BatchScramSecret
          Properties:
            ClusterArn: arn:aws:kafka:us-east-1:111122223333:cluster/events/1
        -   SecretArnList: ['arn:aws:secretsmanager:us-east-1:444455556666:secret:AmazonMSK_shop-AbCdEf']
        +   SecretArnList: ['arn:aws:secretsmanager:us-east-1:111122223333:secret:AmazonMSK_shop-AbCdEf']
    ",
});

coded!(OWN_CLUSTER {
    rule: LINK,
    name: "policy-names-own-cluster",
    evidence: preflight("pf-msk-clusterpolicy-resource-matches-cluster")
        .says(&["The cluster policy is not valid. Invalid cluster arn"]),
    help: "Give `Resource` the same value as `ClusterArn`.",
    example: "
          Type: AWS::MSK::ClusterPolicy
          Properties:
            ClusterArn: arn:aws:kafka:us-east-1:111122223333:cluster/events/1
        -   Policy: {Statement: [{Resource: 'arn:aws:kafka:us-east-1:111122223333:cluster/orders/2'}]}
        +   Policy: {Statement: [{Resource: 'arn:aws:kafka:us-east-1:111122223333:cluster/events/1'}]}
    ",
});

check!(Resource, [SECRETS], [LINK], |cx, secrets| check_account(cx, secrets, "SecretArnList/*", "ClusterArn"));
check!(Resource, [REPLICATOR], [LINK], check_replicator);
check!(Resource, ["AWS::MSK::ClusterPolicy"], [LINK], check_policy);

fn account_of(arn: Value<'_>) -> Option<(Value<'_>, &str)> {
    Some((arn, Outline::of(arn)?.arn()?.account.filter(|account| is_account_id(account))?))
}

fn check_account(cx: &Cx, owner: &Resource, path: &'static str, clusters: &'static str) {
    let Some((cluster, own)) = owner.present(clusters).into_iter().find_map(account_of) else { return };
    for (arn, account) in owner.present(path).into_iter().filter_map(account_of).filter(|&(_, it)| it != own) {
        let message =
            format!("`{}` is in the account {account}, but the cluster {} is in {own}", arn.name, cluster.shown());
        cx.report(&ONE_ACCOUNT, arn, message).given(cluster);
    }
}

fn check_replicator(cx: &Cx, replicator: &Resource) {
    /// There are two clusters, so this only bounds the pairs that are compared.
    const MOST_VARIANTS: usize = 32;
    check_account(cx, replicator, CLUSTER_ARNS, CLUSTER_ARNS);
    check_account(cx, replicator, "ServiceExecutionRoleArn", CLUSTER_ARNS);
    // The schema refuses two entries that are the same throughout.
    if !matches!(&replicator.present(CLUSTERS)[..], [first, second] if first.is_same(second)) {
        for clash in repeats(cx, replicator, CLUSTER_ARNS) {
            clash.report(
                cx,
                &TWO_CLUSTERS,
                format!("`KafkaClusters` has the `MskClusterArn` {} twice", clash.value.shown()),
            );
        }
    }
    let mut listed = replicator.at(CLUSTER_ARNS);
    listed.retain(|arn| !arn.is_absent());
    if listed.is_empty() || listed.len() > MOST_VARIANTS {
        return;
    }
    let ends = ["ReplicationInfoList/*/SourceKafkaClusterArn", "ReplicationInfoList/*/TargetKafkaClusterArn"];
    for end in ends.iter().flat_map(|path| replicator.present(path)) {
        if listed.iter().all(|&arn| are_other_arns(cx, end, arn)) {
            cx.report(&LISTED, end, format!("`{}` is {}, which `KafkaClusters` does not list", end.name, end.shown()));
        }
    }
}

fn check_policy(cx: &Cx, policy: &Resource) {
    // A policy may also name the cluster's topics and groups.
    let is_one_cluster = |resource: &Value| match cx.target(*resource) {
        Some(_) => true,
        None => resource.holds(":cluster/") && !resource.holds("*") && !resource.holds("?"),
    };
    for text in policy.present("Policy") {
        let statements = one_or_many(document::read(cx, text).get("Statement"));
        for resource in statements.flat_map(|statement| one_or_many(statement.get("Resource"))).filter(is_one_cluster) {
            for own in policy.present("ClusterArn").into_iter().filter(|&own| are_other_arns(cx, resource, own)) {
                let message =
                    format!("`Resource` is {}, but the policy's `ClusterArn` is {}", resource.shown(), own.shown());
                cx.report(&OWN_CLUSTER, resource, message).given(own);
            }
        }
    }
}
