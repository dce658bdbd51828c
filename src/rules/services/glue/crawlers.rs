//! Glue's crawlers.

use super::is_plain_text;
use crate::catalogue::evidence::{preflight, refused};
use crate::catalogue::{Evidence, coded, confirmed, rule};
use crate::eval::{Data, Resource};
use crate::rules::api::document;
use crate::rules::api::requirement::When;
use crate::rules::{Cx, check, constraints};
use crate::source::ScalarType;

rule!(CRAWLER {
    id: "glue-crawler",
    summary: "A crawler has nowhere to write, or a target, a policy or a configuration that Glue refuses.",
    explanation: "A crawler needs a database unless it crawls catalogue tables. One that crawls only new folders must merely log changes of schema, and one that crawls catalogue tables must log deletions.",
    cure: "Set the behaviour in `SchemaChangePolicy` to `LOG`.",
    sources: &[
        "https://docs.aws.amazon.com/glue/latest/webapi/API_CreateCrawler.html",
        "https://docs.aws.amazon.com/glue/latest/dg/incremental-crawls.html",
    ],
    example: "
          Resources:
            Orders:
              Type: AWS::Glue::Crawler
              Properties:
                Role: !ImportValue etl-role
                DatabaseName: shop
                Targets: {S3Targets: [{Path: 's3://shop-orders/'}]}
                RecrawlPolicy: {RecrawlBehavior: CRAWL_NEW_FOLDERS_ONLY}
        -       SchemaChangePolicy: {UpdateBehavior: UPDATE_IN_DATABASE, DeleteBehavior: LOG}
        +       SchemaChangePolicy: {UpdateBehavior: LOG, DeleteBehavior: LOG}
    ",
});

const ONLY_NEW_FOLDERS: When = When::Is("RecrawlPolicy/RecrawlBehavior", &["CRAWL_NEW_FOLDERS_ONLY"]);
const ONLY_LOG: Evidence = refused("https://github.com/LBHackney-IT/Data-Platform/pull/2418");
const CRAWLER_GUIDE: &str = "https://github.com/awsdocs/aws-glue-developer-guide/blob/025e51c576db79d08290fa9b205b15534fedb7a8/doc_source/define-crawler.md";

constraints!(
    ["AWS::Glue::Crawler"],
    CRAWLER,
    [
        requires(&["DatabaseName"])
            .unless(&["Targets/CatalogTargets"])
            .help("Name the database for its tables.")
            .named("needs-database", preflight("pf-glue-crawler-non-catalog-target-database-name")),
        one_of("SchemaChangePolicy/UpdateBehavior", &["LOG"])
            .when(ONLY_NEW_FOLDERS)
            .named("new-folders-log-updates", ONLY_LOG),
        one_of("SchemaChangePolicy/DeleteBehavior", &["LOG"])
            .when(ONLY_NEW_FOLDERS)
            .named("new-folders-log-deletions", ONLY_LOG),
        requires(&["SchemaChangePolicy"]).when(ONLY_NEW_FOLDERS).warns().named("new-folders-need-policy", ONLY_LOG),
        one_of("SchemaChangePolicy/DeleteBehavior", &["LOG"])
            .when(Set("Targets/CatalogTargets"))
            .named("catalog-logs-deletions", documented(CRAWLER_GUIDE)),
    ]
);

const ON_EVENTS: When = When::Is("RecrawlPolicy/RecrawlBehavior", &["CRAWL_EVENT_MODE"]);
const OTHER_STORES: &[&str] =
    &["JdbcTargets", "DynamoDBTargets", "MongoDBTargets", "DeltaTargets", "HudiTargets", "IcebergTargets"];
const ONLY_S3: Evidence = preflight("pf-glue-crawler-recrawl-behavior-s3-only");
const CRAWL_ALL: &str = "Use `CRAWL_EVERYTHING`, or give this target a crawler of its own.";
const UNCONNECTED: Evidence =
    preflight("pf-glue-crawler-target-connection-name").says(&["Connection name cannot be equal to null or empty."]);

#[rustfmt::skip]
constraints!(["AWS::Glue::Crawler"], CRAWLER, [
    forbids(OTHER_STORES).within("Targets").when_root(ON_EVENTS).help(CRAWL_ALL).named("mode-needs-s3", ONLY_S3),
    forbids(OTHER_STORES).within("Targets").when_root(ONLY_NEW_FOLDERS).help(CRAWL_ALL).named("mode-needs-s3", ONLY_S3),
    forbids(&["Targets/CatalogTargets"]).when(ONLY_NEW_FOLDERS).help(CRAWL_ALL).named("mode-needs-s3", ONLY_S3),
    range("Targets/DynamoDBTargets/*/ScanRate", 0.1, 1.5).help("Give the share of the table's read capacity.")
        .named("scan-rate-range", preflight("pf-glue-crawler-dynamodb-scan-rate")
            .says(&["Invalid scan rate value. Valid values are between 0.1 to 1.5"])),
    matches("Targets/S3Targets/*/Path", "[^/].*", "not start with `/`").help("Write it as `s3://bucket/prefix/`.")
        .named("path-has-no-leading-slash", preflight("pf-glue-crawler-s3-target-path")
            .says(&["Invalid S3 Target Path"])),
    matches("Schedule/ScheduleExpression", r"(?!rate\().*", "be a `cron(…)`: a crawler takes no rate")
        .broken_by("rate(1 day)").help("Write it as `cron(0 2 * * ? *)`.")
        .named("schedule-is-no-rate", preflight("pf-glue-crawler-schedule-cron-only")
            .says(&["Invalid schedule cron expression. Expected format: Cron(CRON_EXPRESSION)"])),
    requires(&["ConnectionName"]).within("Targets/JdbcTargets/*").help("Name the connection to the database.")
        .named("database-needs-connection", UNCONNECTED),
    requires(&["ConnectionName"]).within("Targets/MongoDBTargets/*").help("Name the connection to the database.")
        .named("database-needs-connection", UNCONNECTED),
]);

confirmed!((
    "pf-glue-crawler-schedule-day-of-month-or-week",
    "schedule-expression/one-day-is-open",
    "AWS::Glue::Crawler {Schedule: {ScheduleExpression: 'cron(0 1 * * * *)'}}"
));

coded!(NEEDS_QUEUE {
    rule: CRAWLER,
    name: "events-need-queue",
    evidence: preflight("pf-glue-crawler-event-mode-requires-event-queue")
        .says(&["Event queue ARN is required when event crawler is selected."]),
    help: "Name the queue that gets the bucket's events.",
    example: "
          Type: AWS::Glue::Crawler
          Properties:
        >   RecrawlPolicy: {RecrawlBehavior: CRAWL_EVENT_MODE}
        -   Targets: {S3Targets: [{Path: 's3://shop-orders/'}]}
        +   Targets: {S3Targets: [{Path: 's3://shop-orders/', EventQueueArn: !ImportValue queue}]}
    ",
});

coded!(IS_JSON {
    rule: CRAWLER,
    name: "configuration-is-json",
    evidence: preflight("pf-glue-crawler-configuration-json")
        .says(&["Crawler configuration not valid: Error parsing JSON"]),
    help: r#"Write it as a string such as `{"Version": 1.0}`."#,
    example: r#"
          Type: AWS::Glue::Crawler
        - Properties: {Configuration: Version=1.0}
        + Properties: {Configuration: '{"Version": 1.0}'}
    "#,
});

coded!(VERSION {
    rule: CRAWLER,
    name: "configuration-has-version",
    evidence: preflight("pf-glue-crawler-configuration-version pf-glue-crawler-configuration-version-type"),
    help: r#"Write `"Version": 1.0`, with no quotes around the number."#,
    example: r#"
          Type: AWS::Glue::Crawler
        - Properties: {Configuration: '{"Version": "1.0"}'}
        + Properties: {Configuration: '{"Version": 1.0}'}
    "#,
});

check!(Resource, ["AWS::Glue::Crawler"], [CRAWLER, document::JSON_SYNTAX], |cx, crawler| {
    check_event_queue(cx, crawler);
    check_configuration(cx, crawler);
});

fn check_event_queue(cx: &Cx, crawler: &Resource) {
    let guards = cx.guards();
    let has_buckets = guards.any(crawler.present("Targets/S3Targets/*").iter().map(|target| target.guard));
    let queues = crawler.at("Targets/*/*/EventQueueArn").into_iter().filter(|queue| !queue.is_absent());
    let lacking = guards.without(has_buckets, guards.any(queues.map(|queue| queue.guard)));
    for mode in ON_EVENTS.witnesses(cx, crawler) {
        let message = "`RecrawlBehavior` is `CRAWL_EVENT_MODE`, but none of the `S3Targets` has an `EventQueueArn`";
        cx.report_use(&NEEDS_QUEUE, mode, message).only_if(lacking);
    }
}

fn check_configuration(cx: &Cx, crawler: &Resource) {
    for text in crawler.present("Configuration").into_iter().filter(|text| !text.known_start().is_empty()) {
        if is_plain_text(&text) {
            cx.report(&IS_JSON, text, format!("`Configuration` is {}, which is no JSON object", text.shown()));
            continue;
        }
        for version in document::read_checked(cx, text).at("Version") {
            let message = match version.data {
                Data::Absent => "`Configuration` needs `Version`",
                Data::Scalar(scalar) if scalar.ty != ScalarType::Number => {
                    "`Version` must be a number in `Configuration`"
                }
                _ => continue,
            };
            cx.report(&VERSION, version, message);
        }
    }
}
