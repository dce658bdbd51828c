//! Kinesis data streams.

use crate::catalogue::evidence::preflight;
use crate::catalogue::{Evidence, coded, confirmed, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::api::document;
use crate::rules::iam::one_or_many;
use crate::rules::{Cx, check, constraints};

rule!(STREAM {
    id: "kinesis-stream-setting",
    summary: "A stream's shards, retention, metrics or consumers do not fit what Kinesis takes.",
    explanation: "A provisioned stream says how many shards it has, and an on-demand one must not. Records are kept for 24 hours or more.",
    cure: "Give `ShardCount` exactly when `StreamMode` is `PROVISIONED`.",
    sources: &["https://docs.aws.amazon.com/kinesis/latest/APIReference/API_CreateStream.html"],
    example: "
          Resources:
            Clicks:
              Type: AWS::Kinesis::Stream
              Properties:
                StreamModeDetails: {StreamMode: ON_DEMAND}
        -       ShardCount: 2
    ",
});

constraints!(
    ["AWS::Kinesis::Stream"],
    STREAM,
    [
        forbids(&["ShardCount"]).when(Is("StreamModeDetails/StreamMode", &["ON_DEMAND"])).named(
            "on-demand-takes-no-shards",
            preflight("pf-kinesis-on-demand-shard-count")
                .says(&["ShardCount is not expected when StreamMode=ON_DEMAND"])
        ),
        requires(&["ShardCount"])
            .when(Is("StreamModeDetails/StreamMode", &["PROVISIONED"]))
            .named("provisioned-needs-shards", preflight("pf-kinesis-provisioned-shard-count")),
        range("RetentionPeriodHours", 24.0, f64::INFINITY).help("Give 24 hours or more.").named(
            "least-retention",
            refused("mhart/kinesalite test/increaseStreamRetentionPeriod.js")
                .says(&["Minimum allowed retention period is 24 hours."])
        ),
    ]
);

const WARM: &[&str] = &["WarmThroughputMiBps"];
const NOT_ON_DEMAND: Evidence = preflight("pf-kinesis-warm-throughput-shard-count")
    .says(&["WarmThroughputMiBps can only be set for ON_DEMAND streams"]);
const GO_ON_DEMAND: &str = "Remove it, or make the stream `ON_DEMAND`, with no `ShardCount`.";
const METRICS: &str = "DesiredShardLevelMetrics/*";

#[rustfmt::skip]
constraints!(["AWS::Kinesis::Stream"], STREAM, [
    forbids(WARM).when(Is("StreamModeDetails/StreamMode", &["PROVISIONED"]))
        .help(GO_ON_DEMAND).named("warmth-needs-on-demand", NOT_ON_DEMAND),
    forbids(WARM).when(Set("ShardCount")).unless(&["StreamModeDetails"])
        .help(GO_ON_DEMAND).named("warmth-needs-on-demand", NOT_ON_DEMAND),
    one_of(METRICS, &["ALL"]).when(Is(METRICS, &["ALL"])).help("`ALL` covers the others. Remove them, or remove it.")
        .named("all-metrics-stands-alone", preflight("pf-kinesis-shard-level-metrics-all")
            .says(&["DesiredShardLevelMetrics cannot have ALL with other metric names"])),
]);

#[rustfmt::skip]
confirmed!(
    ("pf-kinesis-consumer-stream-region", "resource-in-other-region/same-region",
        "AWS::Kinesis::StreamConsumer {StreamARN: 'arn:aws:kinesis:eu-west-1:111122223333:stream/clicks'}"),
    ("pf-kinesis-encryption-key-region", "resource-in-other-region/same-region",
        "AWS::Kinesis::Stream {StreamEncryption: {KeyId: 'arn:aws:kms:eu-west-1:111122223333:alias/clicks'}}"),
);

const CONSUMER: &str = "AWS::Kinesis::StreamConsumer";

coded!(CONSUMER_NAME {
    rule: STREAM,
    name: "consumer-names-differ",
    evidence: preflight("pf-kinesis-consumer-duplicate-name"),
    help: "Give each consumer of a stream a name of its own.",
    example: "
          Resources:
            Clicks: {Type: AWS::Kinesis::Stream}
            Audit: {Type: AWS::Kinesis::StreamConsumer, Properties: {StreamARN: !GetAtt Clicks.Arn, ConsumerName: log}}
        -   Stats: {Type: AWS::Kinesis::StreamConsumer, Properties: {StreamARN: !GetAtt Clicks.Arn, ConsumerName: log}}
        +   Stats: {Type: AWS::Kinesis::StreamConsumer, Properties: {StreamARN: !GetAtt Clicks.Arn, ConsumerName: sum}}
    ",
});

check!(Claims, [CONSUMER], [STREAM], |cx| {
    for clash in clashes(cx, cx.resources_of(CONSUMER).map(|it| Claims::at(cx, it, &["StreamARN", "ConsumerName"]))) {
        let (owner, earlier, shown) = (clash.owner, clash.earlier_owner, clash.value.shown());
        let message = format!("`ConsumerName` of `{owner}` is {shown}, which `{earlier}` has on the same stream");
        clash.report(cx, &CONSUMER_NAME, message);
    }
});

const POLICY: &str = "AWS::Kinesis::ResourcePolicy";

rule!(RESOURCE_POLICY {
    id: "kinesis-resource-policy",
    constraint: ("actions-are-named", preflight("pf-kinesis-resource-policy-action")),
    summary: "A stream's resource policy has a statement that Kinesis refuses, though IAM would take it.",
    explanation: "Each statement has a `Principal`, names Kinesis's actions one by one, and has as its `Resource` the very stream or consumer that the policy is attached to.",
    cure: "List each action in full, such as `kinesis:GetRecords`.",
    sources: &["https://docs.aws.amazon.com/streams/latest/dev/controlling-access.html"],
    example: "
          Resources:
            Clicks:
              Type: AWS::Kinesis::Stream
              Properties: {ShardCount: 1}
            Share:
              Type: AWS::Kinesis::ResourcePolicy
              Properties:
                ResourceArn: !GetAtt Clicks.Arn
                ResourcePolicy:
                  Version: '2012-10-17'
                  Statement:
                    - Effect: Allow
                      Principal: {AWS: '444455556666'}
                      Resource: !GetAtt Clicks.Arn
        -             Action: kinesis:Get*
        +             Action: [kinesis:GetRecords, kinesis:GetShardIterator]
    ",
});

#[rustfmt::skip]
constraints!([POLICY], RESOURCE_POLICY, [
    in_own_region("ResourceArn").help("Deploy the policy where the stream is.")
        .named("stream-region", preflight("pf-kinesis-resource-policy-region")),
]);

coded!(PRINCIPAL {
    rule: RESOURCE_POLICY,
    name: "needs-principal",
    evidence: preflight("pf-kinesis-resource-policy-principal"),
    help: "Name in `Principal` whom the statement is for.",
    example: "
          Type: AWS::Kinesis::ResourcePolicy
        - Properties: {ResourcePolicy: {Statement: [{Effect: Deny, NotPrincipal: {AWS: '444455556666'}}]}}
        + Properties: {ResourcePolicy: {Statement: [{Effect: Allow, Principal: {AWS: '444455556666'}}]}}
    ",
});

coded!(OWN_RESOURCE {
    rule: RESOURCE_POLICY,
    name: "resource-is-its-own",
    evidence: preflight("pf-kinesis-resource-policy-resource")
        .says(&["The resource policy's resource must be the same as the resource ARN."]),
    help: "Give `Resource` the same value as `ResourceArn`.",
    example: "
          Type: AWS::Kinesis::ResourcePolicy
          Properties:
            ResourceArn: !ImportValue clicks
        -   ResourcePolicy: {Statement: [{Resource: '*'}]}
        +   ResourcePolicy: {Statement: [{Resource: !ImportValue clicks}]}
    ",
});

/// Whether a value that is read from a resource is surely that resource's own ARN. A policy and a batch of secrets give
/// that of what they are attached to, and a type of another service, such as a custom resource, may pass on any.
fn is_own_arn(value: Value, owner: &Resource) -> bool {
    match owner.type_name {
        POLICY | "AWS::MSK::ClusterPolicy" | "AWS::MSK::BatchScramSecret" => false,
        CONSUMER => value.attribute() != Some("StreamARN"),
        name => name.starts_with("AWS::Kinesis::") || name.starts_with("AWS::MSK::"),
    }
}

/// Whether two ARNs surely name different things.
pub(super) fn are_other_arns(cx: &Cx, first: Value, second: Value) -> bool {
    if let (Some(a), Some(b)) = (cx.target(first), cx.target(second)) {
        return a.index != b.index && is_own_arn(first, a) && is_own_arn(second, b);
    }
    let (Some(a), Some(b)) = (Outline::of(first).and_then(|it| it.arn()), Outline::of(second).and_then(|it| it.arn()))
    else {
        return false;
    };
    let fields = [(a.service, b.service), (a.region, b.region), (a.account, b.account), (a.resource, b.resource)];
    fields.into_iter().any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b))
}

check!(Resource, [POLICY], [RESOURCE_POLICY], |cx, policy| {
    for text in policy.present("ResourcePolicy") {
        for statement in one_or_many(document::read(cx, text).get("Statement")) {
            check_statement(cx, policy, &statement);
        }
    }
});

fn check_statement(cx: &Cx, policy: &Resource, statement: &Value) {
    for others in statement.at("NotPrincipal") {
        if others.is_present() {
            cx.report_use(&PRINCIPAL, others, "a stream's policy cannot have `NotPrincipal`");
        } else if others.is_absent() {
            for lacking in statement.absent("Principal") {
                cx.report(&PRINCIPAL, lacking, "a statement of a stream's policy needs `Principal`").given(others);
            }
        }
    }
    for action in one_or_many(statement.get("Action")) {
        let service = action.known_start().split_once(':').map(|(service, _)| service);
        let fault = match service {
            _ if action.holds("*") => "can have no wildcard",
            Some(service) if !service.eq_ignore_ascii_case("kinesis") => "takes only the actions of Kinesis",
            _ => continue,
        };
        cx.report(&RESOURCE_POLICY, action, format!("`Action` is {}, but a stream's policy {fault}", action.shown()));
    }
    for resource in one_or_many(statement.get("Resource")) {
        for own in policy.present("ResourceArn") {
            if resource.holds("*") || are_other_arns(cx, resource, own) {
                let message = format!(
                    "`Resource` is {}, but must equal `ResourceArn`, which is {}",
                    resource.shown(),
                    own.shown()
                );
                cx.report(&OWN_RESOURCE, resource, message).given(own);
            }
        }
    }
}
