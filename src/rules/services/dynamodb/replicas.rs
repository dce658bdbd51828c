//! A global table's replicas.

use rustc_hash::FxHashSet;

use super::GLOBAL_TABLE;
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::clash::repeats;
use crate::rules::api::names::Names;
use crate::rules::services::regions::region_of;
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

rule!(pub REPLICAS {
    id: "dynamodb-replicas",
    constraint: ("replicas-need-stream", preflight("pf-dynamodb-global-table-stream-required")),
    summary: "A global table's replicas are not ones that DynamoDB can set up.",
    explanation: "There is one replica in each region, and one of them is in the stack's own. Replicas are kept in step through the table's stream, and their settings name the table's own indexes.",
    cure: "List each region once, the stack's own among them.",
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-dynamodb-globaltable.html"
    ],
    example: "
          Resources:
        >   Ledger:
              Type: AWS::DynamoDB::GlobalTable
        >     Properties:
                BillingMode: PAY_PER_REQUEST
                AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
                KeySchema: [{AttributeName: id, KeyType: HASH}]
                Replicas: [{Region: us-east-1}, {Region: eu-west-1}]
        +       StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}
    ",
});

constraints!(
    [GLOBAL_TABLE],
    REPLICAS,
    [
        forbids(&["GlobalTableWitnesses"])
            .when(IsOrUnset("MultiRegionConsistency", &["EVENTUAL"]))
            .help("Set `MultiRegionConsistency: STRONG`, or remove the witness.")
            .named("witness-needs-strong", preflight("pf-dynamodb-global-table-witness-requires-mrsc")),
        none_of("TimeToLiveSpecification/Enabled", &["true"])
            .when(Is("MultiRegionConsistency", &["STRONG"]))
            .help("AWS does not support expiry on strongly consistent tables. Turn it off.")
            .named(
                "strong-has-no-expiry",
                preflight("pf-dynamodb-global-table-mrsc-ttl").says(&[
                    "Time To Live is not supported for global tables with MultiRegionConsistency set to STRONG"
                ])
            ),
    ]
);

coded!(UNIQUE_REGION {
    rule: REPLICAS,
    name: "one-per-region",
    evidence: documented(
        "https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/globaltables-CoreConcepts.html"
    ),
    example: "
          Type: AWS::DynamoDB::GlobalTable
        - Properties: {Replicas: [{Region: us-east-1}, {Region: us-east-1, TableClass: STANDARD}]}
        + Properties: {Replicas: [{Region: us-east-1}]}
    ",
});

coded!(OWN_REGION {
    rule: REPLICAS,
    name: "one-in-own-region",
    evidence: preflight("pf-dynamodb-global-table-replica-region"),
    help: "Add `- Region: !Ref AWS::Region`.",
    example: "
          Type: AWS::DynamoDB::GlobalTable
        - Properties: {Replicas: [{Region: us-east-1}]}
        + Properties: {Replicas: [{Region: !Ref AWS::Region}]}
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [GLOBAL_TABLE], [REPLICAS], check_replicas);

fn check_replicas(cx: &Cx, table: &Resource) {
    for replicas in table.present("Replicas") {
        let regions = replicas.at("*/Region");
        for clash in repeats(cx, &replicas, "*/Region") {
            clash.report(cx, &UNIQUE_REGION, format!("two `Replicas` have the `Region` {}", clash.value.shown()));
        }
        if let Some(own) = cx.region()
            && !regions.is_empty()
        {
            let lacking = Names::of_values(cx, regions).lacking(cx, own.name(), replicas.guard);
            let message = format!("`Replicas` has none in {REGIONS}, where the stack is deployed");
            cx.report_use(&OWN_REGION, replicas, message).only_if(lacking);
        }
        if replicas.count().is_some_and(|(least, _)| least > 1) {
            check_stream(cx, table, replicas);
        }
    }
    check_index_names(cx, table);
    check_keys_and_streams(cx, table);
}

fn check_stream(cx: &Cx, table: &Resource, replicas: Value) {
    for (mode, _) in table.texts_or("MultiRegionConsistency", "EVENTUAL").filter(|&(_, mode)| mode == "EVENTUAL") {
        for lacking in table.absent("StreamSpecification") {
            let message = format!("`{}` has several `Replicas`, and so needs `StreamSpecification`", table.name);
            cx.report(&REPLICAS, lacking, message)
                .given(replicas)
                .given(mode)
                .help("Add `StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}`.");
        }
    }
}

coded!(INDEX_EXISTS {
    rule: REPLICAS,
    name: "index-exists",
    evidence: preflight("pf-dynamodb-global-table-replica-gsi-name"),
    help: "Name one of the table's `GlobalSecondaryIndexes`.",
    example: "
          Type: AWS::DynamoDB::GlobalTable
          Properties:
        >   Replicas: [{Region: !Ref AWS::Region, GlobalSecondaryIndexes: [{IndexName: by-day}]}]
        +   GlobalSecondaryIndexes: [{IndexName: by-day}]
    ",
});

fn check_index_names(cx: &Cx, table: &Resource) {
    let declared = table.at("GlobalSecondaryIndexes/*/IndexName");
    let Some(names) = declared.iter().map(Value::text).collect::<Option<FxHashSet<_>>>() else { return };
    if !table.lacks("GlobalTableSourceArn") {
        return;
    }
    for (value, _) in
        table.texts("Replicas/*/GlobalSecondaryIndexes/*/IndexName").filter(|(_, name)| !names.contains(name))
    {
        let message = format!("a replica has settings for {}, which is no index of the table", value.shown());
        cx.report(&INDEX_EXISTS, value, message);
    }
}

const KEY: &str = "SSESpecification/KMSMasterKeyId";

coded!(KEY_REGION {
    rule: REPLICAS,
    name: "key-in-replica-region",
    evidence: preflight("pf-dynamodb-global-table-replica-sse-key-region"),
    help: "Give each replica a key in its own region.",
    example: "
          Type: AWS::DynamoDB::GlobalTable
          Properties:
            Replicas:
              - Region: eu-west-1
        -       SSESpecification: {KMSMasterKeyId: 'arn:aws:kms:us-east-1:111122223333:alias/ledger'}
        +       SSESpecification: {KMSMasterKeyId: 'arn:aws:kms:eu-west-1:111122223333:alias/ledger'}
    ",
});

coded!(STREAM_REGION {
    rule: REPLICAS,
    name: "stream-in-replica-region",
    evidence: preflight("pf-dynamodb-global-table-replica-kinesis-region"),
    help: "Give each replica a stream in its own region.",
    example: "
          Type: AWS::DynamoDB::GlobalTable
          Properties:
            Replicas:
              - Region: eu-west-1
        -       KinesisStreamSpecification: {StreamArn: 'arn:aws:kinesis:us-east-1:111122223333:stream/changes'}
        +       KinesisStreamSpecification: {StreamArn: 'arn:aws:kinesis:eu-west-1:111122223333:stream/changes'}
    ",
});

coded!(KEY_FOR_EACH {
    rule: REPLICAS,
    name: "key-for-each-or-none",
    evidence: preflight("pf-dynamodb-global-table-replica-sse-key-coverage"),
    help: "Give each replica a key in its own region, or give none of them one.",
    example: "
          Type: AWS::DynamoDB::GlobalTable
          Properties:
            Replicas:
              - {Region: us-east-1, SSESpecification: {KMSMasterKeyId: alias/ledger}}
        -     - {Region: eu-west-1}
        +     - {Region: eu-west-1, SSESpecification: {KMSMasterKeyId: alias/ledger}}
    ",
});

fn check_keys_and_streams(cx: &Cx, table: &Resource) {
    let keys = table.present("Replicas/*/SSESpecification/KMSMasterKeyId");
    let has_key = cx.guards().any(keys.iter().map(|key| key.guard));
    for replica in table.present("Replicas/*") {
        for lacking in replica.absent(KEY) {
            let message = "a replica lacks `SSESpecification.KMSMasterKeyId`, though another has one";
            cx.report(&KEY_FOR_EACH, lacking, message).only_if(has_key);
        }
        for (path, broken) in [(KEY, &KEY_REGION), ("KinesisStreamSpecification/StreamArn", &STREAM_REGION)] {
            for arn in replica.present(path) {
                let Some(theirs) = region_of(cx, arn) else { continue };
                for (region, own) in replica.texts("Region").filter(|&(_, own)| own != theirs) {
                    let message = format!("`{}` is in {}, but its replica in {}", arn.name, quote(theirs), quote(own));
                    cx.report(broken, arn, message).given(region);
                }
            }
        }
    }
}
