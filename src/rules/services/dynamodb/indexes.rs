//! A table's secondary indexes: their names, their number and what they project.

use super::{CREATE_TABLE, CREATE_TABLE_TESTS, GLOBAL_TABLE, TABLE};
use crate::catalogue::{coded, rule};
use crate::eval::Resource;
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::{Cx, check, constraints};

const GLOBAL: &str = "GlobalSecondaryIndexes/*/Projection";
const LOCAL: &str = "LocalSecondaryIndexes/*/Projection";
const MOST_PROJECTED: usize = 100;

rule!(PROJECTION {
    id: "dynamodb-projection",
    constraint: (
        "include-needs-attributes",
        preflight("pf-dynamodb-gsi-projection-nonkey pf-dynamodb-global-table-projection-nonkey")
            .says(&["ProjectionType is INCLUDE, but NonKeyAttributes is not specified"])
    ),
    summary: "An index's projection does not fit its list of attributes.",
    explanation: "`INCLUDE` needs `NonKeyAttributes`, and `ALL` and `KEYS_ONLY` refuse it. An index lists up to 20 attributes, and a table's indexes together up to 100.",
    cure: "List the attributes to copy under `INCLUDE`, or project `ALL` or `KEYS_ONLY` with no list.",
    sources: &["https://docs.aws.amazon.com/amazondynamodb/latest/APIReference/API_Projection.html"],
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
                    KeySchema: [{AttributeName: day, KeyType: HASH}]
        -           Projection: {ProjectionType: INCLUDE}
        +           Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [amount]}
    ",
});

const CHOOSE: &str = "Add `ProjectionType`: `ALL`, `KEYS_ONLY` or `INCLUDE`.";

constraints!(
    [TABLE, GLOBAL_TABLE],
    PROJECTION,
    [
        requires(&["ProjectionType"]).within(GLOBAL).help(CHOOSE).named("needs-type", refused(CREATE_TABLE_TESTS)),
        requires(&["ProjectionType"]).within(LOCAL).help(CHOOSE).named("needs-type", refused(CREATE_TABLE_TESTS))
    ]
);

coded!(NEEDS_INCLUDE {
    rule: PROJECTION,
    name: "attributes-need-include",
    evidence: refused(CREATE_TABLE_TESTS).says(&["ProjectionType is {}, but NonKeyAttributes is specified"]),
    example: "
          Type: AWS::DynamoDB::Table
          Properties:
            GlobalSecondaryIndexes:
        -     - Projection: {ProjectionType: ALL, NonKeyAttributes: [a]}
        +     - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a]}
    ",
});

coded!(INDEX_WIDTH {
    rule: PROJECTION,
    name: "attribute-count",
    evidence: preflight("pf-dynamodb-projection-nonkey-limit"),
    example: "
          Type: AWS::DynamoDB::Table
          Properties:
            GlobalSecondaryIndexes:
        -     - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u]}
        +     - Projection: {ProjectionType: ALL}
    ",
});

coded!(TABLE_WIDTH {
    rule: PROJECTION,
    name: "total-attribute-count",
    evidence: preflight("pf-dynamodb-projection-nonkey-total"),
    help: "Project `ALL` in the widest ones.",
    example: "
          Type: AWS::DynamoDB::Table
        > Properties:
            GlobalSecondaryIndexes:
              - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
              - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
              - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
              - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
              - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
        -     - Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
        +     - Projection: {ProjectionType: ALL}
    ",
});

check!(Resource, [TABLE, GLOBAL_TABLE], [PROJECTION], check_projections);

fn check_projections(cx: &Cx, table: &Resource) {
    let mut projected = 0;
    for projection in [GLOBAL, LOCAL].iter().flat_map(|path| table.present(path)) {
        let mut width = 0;
        for (kind, name) in projection.texts("ProjectionType") {
            for listed in projection.at("NonKeyAttributes") {
                let (least, most) = if listed.is_absent() { (0, 0) } else { listed.count().unwrap_or((0, usize::MAX)) };
                let (broken, fault) = match name {
                    "INCLUDE" if most == 0 => (&PROJECTION, "needs `NonKeyAttributes`"),
                    "INCLUDE" if least > 20 => (&INDEX_WIDTH, "takes at most 20 `NonKeyAttributes`"),
                    "ALL" | "KEYS_ONLY" if least > 0 => (&NEEDS_INCLUDE, "takes no `NonKeyAttributes`"),
                    _ => {
                        if listed.guard == table.guard {
                            width = least;
                        }
                        continue;
                    }
                };
                let message = format!("`ProjectionType` is `{name}`, which {fault}");
                cx.report_use(broken, listed, message).given(kind).aws(&[name]);
            }
        }
        projected += width;
    }
    if projected > MOST_PROJECTED {
        let message = format!(
            "the indexes of `{}` list {projected} `NonKeyAttributes`, but may list at most {MOST_PROJECTED}",
            table.name
        );
        cx.report_use(&TABLE_WIDTH, table.properties, message);
    }
}

rule!(INDEXES {
    id: "dynamodb-indexes",
    constraint: ("names-unique", preflight("pf-dynamodb-duplicate-index-name").says(&["Duplicate index name: {}"])),
    summary: "A table has too many indexes, or two of one name.",
    explanation: "A table has up to 5 local indexes and, unless its quota is raised, 20 global ones. All of them share one set of names.",
    cure: "Give each index a name of its own.",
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
                    KeySchema: [{AttributeName: day, KeyType: HASH}]
                    Projection: {ProjectionType: ALL}
        -         - IndexName: by-day
        +         - IndexName: keys-by-day
                    KeySchema: [{AttributeName: day, KeyType: HASH}]
                    Projection: {ProjectionType: KEYS_ONLY}
    ",
});

constraints!(
    [TABLE, GLOBAL_TABLE],
    INDEXES,
    [
        items("LocalSecondaryIndexes", 0, 5)
            .help("Make some of them global indexes.")
            .named("local-count", preflight("pf-dynamodb-lsi-count pf-dynamodb-global-table-lsi-count")),
        items("GlobalSecondaryIndexes", 0, 20)
            .warns()
            .help("Remove some, or have the account's quota raised.")
            .named("global-count", reference("AWS::DynamoDB::Table GlobalSecondaryIndexes")),
    ]
);

check!(Resource, [TABLE, GLOBAL_TABLE], [INDEXES], check_names);

fn check_names(cx: &Cx, table: &Resource) {
    let paths =
        ["LocalSecondaryIndexes/*/IndexName", "GlobalSecondaryIndexes/*/IndexName", "VectorIndexes/*/IndexName"];
    let names = paths.iter().flat_map(|path| table.present(path));
    for clash in clashes(cx, names.map(|name| Claims::at(cx, &name, &[""]))) {
        let message = format!("two indexes have the `IndexName` {}", clash.value.shown());
        clash.report(cx, &INDEXES, message).aws(&[&clash.value.render()]);
    }
}
