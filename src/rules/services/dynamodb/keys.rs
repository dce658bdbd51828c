//! A table's keys against its attribute definitions.

use rustc_hash::FxHashSet;

use super::{CREATE_TABLE, CREATE_TABLE_TESTS, GLOBAL_TABLE, TABLE};
use crate::catalogue::{coded, rule};
use crate::eval::{Choice, Resource, Value};
use crate::rules::api::cases::{cases, known_items};
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints};

const KEYS: [&str; 3] = [
    "KeySchema/*/AttributeName",
    "GlobalSecondaryIndexes/*/KeySchema/*/AttributeName",
    "LocalSecondaryIndexes/*/KeySchema/*/AttributeName",
];
const MOST_PARTS: usize = 4;
const UNUSED_BY_TABLE: &str =
    "Number of attributes in KeySchema does not exactly match number of attributes defined in AttributeDefinitions";
const UNUSED_BY_INDEXES: &str = "Some AttributeDefinitions are not used";

rule!(ATTRIBUTES {
    id: "dynamodb-key-attributes",
    constraint: (
        "definitions-are-used",
        refused("https://github.com/aws-cloudformation/cfn-lint/issues/1037")
            .says(&[UNUSED_BY_TABLE, UNUSED_BY_INDEXES])
    ),
    summary: "A table's attribute definitions are not exactly the attributes of its keys.",
    explanation: "`AttributeDefinitions` gives the types of the keys of the table and its indexes. It is no schema for the items, and DynamoDB refuses any other attribute there.",
    cure: "Define each attribute that a key uses, and no other.",
    cfn_lint: &["E3039"],
    sources: &[CREATE_TABLE],
    example: "
          Resources:
            Ledger:
              Type: AWS::DynamoDB::Table
              Properties:
                BillingMode: PAY_PER_REQUEST
                KeySchema: [{AttributeName: id, KeyType: HASH}]
                AttributeDefinitions:
                  - {AttributeName: id, AttributeType: S}
        -         - {AttributeName: amount, AttributeType: N}
    ",
});

/// The values that are surely not among the others, each narrowed to when it is not.
fn not_among<'v>(cx: &Cx, values: &[Value<'v>], others: &[Value]) -> Vec<(Value<'v>, &'v str)> {
    let names = Names::of_values(cx, others.iter().copied());
    let narrow = |value: &Value<'v>| {
        let name = value.text()?;
        let guard = names.lacking(cx, name, value.guard);
        if guard.is_possible() { Some((Value { guard, ..*value }, name)) } else { None }
    };
    values.iter().filter_map(narrow).collect()
}

coded!(KEY_DEFINED {
    rule: ATTRIBUTES,
    name: "keys-are-defined",
    evidence: refused(CREATE_TABLE_TESTS).says(&["Some index key attributes are not defined in AttributeDefinitions"]),
    help: "Define it there, with its type.",
    example: "
          Type: AWS::DynamoDB::Table
          Properties:
            AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
        -   KeySchema: [{AttributeName: id, KeyType: HASH}, {AttributeName: day, KeyType: RANGE}]
        +   KeySchema: [{AttributeName: id, KeyType: HASH}]
    ",
});

check!(Resource, [TABLE, GLOBAL_TABLE], [ATTRIBUTES], check_attributes);

fn check_attributes(cx: &Cx, table: &Resource) {
    if table.lacks("AttributeDefinitions") || table.lacks("KeySchema") {
        return;
    }
    let defined = table.at("AttributeDefinitions/*/AttributeName");
    let mut keys: Vec<_> = KEYS.iter().flat_map(|path| table.at(path)).collect();
    let undefined = not_among(cx, &keys, &defined);
    keys.extend(table.at("VectorIndexes/*/SearchSchema/*/AttributeName"));
    keys.extend(table.at("VectorIndexes/*/VectorAttribute/AttributeName"));
    let unused = not_among(cx, &defined, &keys);
    let mut reported = FxHashSet::default();
    for &(key, name) in undefined.iter().filter(|(key, name)| reported.insert((*name, key.guard))) {
        cx.report(&KEY_DEFINED, key, format!("the key {} is not in `AttributeDefinitions`", key.shown())).suggest_name(
            cx.files(),
            name,
            unused.iter().take(50).map(|&(_, name)| name),
        );
    }
    // A misspelt key also leaves its definition unused, and is one mistake.
    let misspelt = cx.guards().any(undefined.iter().map(|(key, _)| key.guard));
    let has_indexes = !table.lacks("GlobalSecondaryIndexes") || !table.lacks("LocalSecondaryIndexes");
    for (definition, _) in unused {
        let message = format!("`AttributeDefinitions` has {}, which no `KeySchema` uses", definition.shown());
        cx.report(&ATTRIBUTES, definition, message)
            .only_if(cx.guards().without(definition.guard, misspelt))
            .help("Remove it. Items may hold any attribute without its being defined.")
            .aws_as(if has_indexes { UNUSED_BY_INDEXES } else { UNUSED_BY_TABLE }, &[]);
    }
}

constraints!(
    [TABLE],
    ATTRIBUTES,
    [requires(&["AttributeDefinitions"])
        .when(Set("KeySchema"))
        .named("needs-definitions", reference("AWS::DynamoDB::Table AttributeDefinitions"))]
);

rule!(KEY_SCHEMA {
    id: "dynamodb-index-key",
    constraint: ("hash-comes-first", botocore("dynamodb CreateTableInput.KeySchema")),
    summary: "An index's key is not one that DynamoDB takes.",
    explanation: "A key lists its `HASH` attributes first and then its `RANGE` ones, up to four of each. A local index shares the table's `HASH` key.",
    cure: "List the `HASH` attributes first, then the `RANGE` ones.",
    sources: &[CREATE_TABLE],
    example: "
          Resources:
            Ledger:
              Type: AWS::DynamoDB::Table
              Properties:
                BillingMode: PAY_PER_REQUEST
                AttributeDefinitions: [{AttributeName: id, AttributeType: S}, {AttributeName: day, AttributeType: S}]
                KeySchema: [{AttributeName: id, KeyType: HASH}]
                GlobalSecondaryIndexes:
                  - IndexName: by-day
                    Projection: {ProjectionType: ALL}
        -           KeySchema: [{AttributeName: day, KeyType: RANGE}]
        +           KeySchema: [{AttributeName: day, KeyType: HASH}]
    ",
});

constraints!(
    [TABLE],
    KEY_SCHEMA,
    [one_of("GlobalSecondaryIndexes/*/KeySchema/*/KeyType", &["HASH", "RANGE"])
        .help("Use `HASH` for a partition key and `RANGE` for a sort key.")
        .named("key-type-values", botocore("dynamodb KeyType"))]
);

coded!(SAME_PARTITION {
    rule: KEY_SCHEMA,
    name: "local-shares-hash-key",
    evidence: preflight("pf-dynamodb-lsi-shape pf-dynamodb-global-table-lsi-shape"),
    help: "Use the table's, or make it a global index.",
    example: "
          Type: AWS::DynamoDB::Table
          Properties:
            KeySchema: [{AttributeName: id, KeyType: HASH}]
        -   LocalSecondaryIndexes: [{KeySchema: [{AttributeName: shop, KeyType: HASH}, {AttributeName: day, KeyType: RANGE}]}]
        +   LocalSecondaryIndexes: [{KeySchema: [{AttributeName: id, KeyType: HASH}, {AttributeName: day, KeyType: RANGE}]}]
    ",
});

check!(Resource, [TABLE, GLOBAL_TABLE], [KEY_SCHEMA], check_index_keys);

fn check_index_keys(cx: &Cx, table: &Resource) {
    let schemas = |path| table.present(path).into_iter().flat_map(|key| cases(cx, key, &["*/KeyType"]));
    for key in schemas("GlobalSecondaryIndexes/*/KeySchema") {
        let types: Vec<_> =
            known_items(key).into_iter().flatten().map(|part| part.get("KeyType").or_unknown()).collect();
        if types.iter().all(|it| it.is("HASH") || it.is("RANGE")) {
            check_order(cx, key, &types);
        }
    }
    let partition_keys = |path| schemas(path).filter_map(partition_key).flat_map(|name| name.each());
    for other in partition_keys("LocalSecondaryIndexes/*/KeySchema") {
        for own in partition_keys("KeySchema") {
            if own.text().zip(other.text()).is_some_and(|(own, other)| own != other) {
                let message = format!(
                    "the `HASH` key in `LocalSecondaryIndexes` is {}, but must be the table's, {}",
                    other.shown(),
                    own.shown()
                );
                cx.report(&SAME_PARTITION, other, message).given(own);
            }
        }
    }
}

fn partition_key<'a>(key: Value<'a>) -> Option<Choice<'a>> {
    let first = known_items(key)?.next()?;
    if first.get("KeyType").only()?.is("HASH") { Some(first.get("AttributeName")) } else { None }
}

coded!(PART_COUNT {
    rule: KEY_SCHEMA,
    name: "attribute-count",
    evidence: botocore("dynamodb CreateTableInput.GlobalSecondaryIndexes"),
    help: "Join some of them into one attribute.",
    example: "
          Type: AWS::DynamoDB::Table
          Properties:
            GlobalSecondaryIndexes:
        >     - KeySchema:
                  - {AttributeName: a, KeyType: HASH}
                  - {AttributeName: b, KeyType: HASH}
                  - {AttributeName: c, KeyType: HASH}
                  - {AttributeName: d, KeyType: HASH}
        -         - {AttributeName: e, KeyType: HASH}
    ",
});

fn check_order(cx: &Cx, key: Value, types: &[Value]) {
    let hashes = types.iter().take_while(|it| it.is("HASH")).count();
    if hashes == 0
        && let Some(&first) = types.first()
    {
        cx.report(&KEY_SCHEMA, first, "an index's `KeySchema` starts with `RANGE`, but must start with `HASH`");
    } else if let Some(&late) = types.iter().skip(hashes).find(|it| it.is("HASH")) {
        cx.report(&KEY_SCHEMA, late, "an index's `KeySchema` has `HASH` after `RANGE`");
    } else if hashes.max(types.len() - hashes) > MOST_PARTS {
        cx.report_use(&PART_COUNT, key, "an index's `KeySchema` may have at most 4 `HASH` and 4 `RANGE` attributes");
    }
}
