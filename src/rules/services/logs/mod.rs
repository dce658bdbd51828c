//! CloudWatch Logs: log groups and their filters.

mod delivery;
mod patterns;
mod policies;
mod transformers;

use rustc_hash::FxHashMap;

use crate::catalogue::{coded, confirmed, rule};
use crate::eval::{Data, Part, Resource, Value};

use crate::rules::{Cx, StackCx, check, constraints};

const GROUP: &str = "AWS::Logs::LogGroup";
const DETECTOR: &str = "AWS::Logs::LogAnomalyDetector";
const METRIC_FILTER: &str = "AWS::Logs::MetricFilter";
const TRANSFORMER: &str = "AWS::Logs::Transformer";
const SUBSCRIPTION: &str = "AWS::Logs::SubscriptionFilter";
const PUT_SUBSCRIPTION: &str =
    "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_PutSubscriptionFilter.html";
const MOST_SUBSCRIPTIONS: usize = 5;
/// How many of a group's earlier filters each one is compared with.
const MOST_COMPARED: usize = 64;

rule!(GROUP_SETTING {
    id: "logs-group-setting",
    constraint: ("name-not-reserved", botocore("logs CreateLogGroup")),
    summary: "A log group has a name or a class that does not allow what is asked of it.",
    explanation: "Names that start with `aws/` are AWS's own. Only groups of the standard class can have metric filters, and those for infrequent access have no subscriptions either.",
    cure: "Use the `STANDARD` class for a group that has filters.",
    sources: &[
        "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_CreateLogGroup.html",
        "https://docs.aws.amazon.com/AmazonCloudWatch/latest/logs/CloudWatch_Logs_Log_Classes.html",
    ],
    example: "
          Resources:
            Journal:
              Type: AWS::Logs::LogGroup
              Properties:
        -       LogGroupName: aws/lambda/worker
        +       LogGroupName: /aws/lambda/worker
    ",
});

check!(Resource, [GROUP], [GROUP_SETTING], |cx, group| {
    for name in group.present("LogGroupName") {
        if name.known_start().starts_with("aws/") {
            let message = format!("`LogGroupName` is {}, but cannot start with `aws/`", name.shown());
            cx.report(&GROUP_SETTING, name, message).help("Start it with `/aws/`.");
        }
    }
});

coded!(CLASS {
    rule: GROUP_SETTING,
    name: "filters-need-standard-class",
    evidence: preflight("pf-logs-infrequent-access-metric-filter pf-logs-infrequent-access-subscription-filter"),
    example: "
          Resources:
        -   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: INFREQUENT_ACCESS}}
        +   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: STANDARD}}
        >   Errors: {Type: AWS::Logs::MetricFilter, Properties: {LogGroupName: !Ref Journal}}
    ",
});

coded!(DETECTOR_CLASS {
    rule: GROUP_SETTING,
    name: "detector-needs-standard-class",
    evidence: preflight("pf-logs-infrequent-access-anomaly-detector").says(&[STANDARD_TEXT]),
    help: USE_STANDARD,
    example: "
          Resources:
        -   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: INFREQUENT_ACCESS}}
        +   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: STANDARD}}
            Watch:
              Type: AWS::Logs::LogAnomalyDetector
        >     Properties: {LogGroupArnList: [!Sub 'arn:aws:logs:${AWS::Region}:${AWS::AccountId}:log-group:${Journal}']}
    ",
});

coded!(TRANSFORMER_CLASS {
    rule: GROUP_SETTING,
    name: "transformer-needs-standard-class",
    evidence: preflight("pf-logs-infrequent-access-transformer").says(&[STANDARD_TEXT]),
    help: USE_STANDARD,
    example: "
          Resources:
        -   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: INFREQUENT_ACCESS}}
        +   Journal: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: STANDARD}}
        >   Tidy: {Type: AWS::Logs::Transformer, Properties: {LogGroupIdentifier: !Ref Journal}}
    ",
});

check!(Stack, [METRIC_FILTER, SUBSCRIPTION, DETECTOR, TRANSFORMER], [GROUP_SETTING], check_classes);

fn check_classes(cx: &StackCx) {
    let names =
        cx.resources_of(GROUP).flat_map(|group| group.present("LogGroupName").into_iter().map(move |it| (it, group)));
    let by_name: FxHashMap<_, _> = names.map(|(name, group)| (name.render(), (name, group))).collect();
    let uses = [
        (METRIC_FILTER, "LogGroupName", &CLASS, "filters"),
        (SUBSCRIPTION, "LogGroupName", &CLASS, "filters"),
        (DETECTOR, "LogGroupArnList/*", &DETECTOR_CLASS, "anomaly detector"),
        (TRANSFORMER, "LogGroupIdentifier", &TRANSFORMER_CLASS, "transformer"),
    ];
    for (type_name, path, broken, things) in uses {
        for name in cx.resources_of(type_name).flat_map(|user| user.present(path)) {
            let declared = named_by(cx, name).filter(|it| it.type_name == GROUP).map(|group| (name, group));
            let spelt = || by_name.get(&name.render()).copied().filter(|(own, _)| own.is_same(&name));
            let Some((own, group)) = declared.or_else(spelt) else { continue };
            for class in group.at("LogGroupClass").into_iter().filter(|class| class.is("INFREQUENT_ACCESS")) {
                let message =
                    format!("the `LogGroupClass` of `{}` is `INFREQUENT_ACCESS`, which takes no {things}", group.name);
                cx.report_use(broken, name, message).given(class).given(own);
            }
        }
    }
}

/// The log group, bucket or stream that a value refers to, or whose ARN it builds from a `Ref`.
pub(super) fn named_by<'a>(cx: &Cx<'a>, value: Value) -> Option<&'a Resource<'a>> {
    let parts: Vec<_> = value.parts().collect();
    match parts[..] {
        [.., Part::Known(before), Part::Hole(name)]
        | [.., Part::Known(before), Part::Hole(name), Part::Known(":*")]
            if [":log-group:", ":s3:::", ":deliverystream/"].iter().any(|kind| before.ends_with(kind)) =>
        {
            cx.target(Value { data: Data::Unknown(name), ..value })
        }
        _ => cx.target(value),
    }
}

const STANDARD_TEXT: &str = "This operation is only supported on the Standard log class.";
const USE_STANDARD: &str = "Use the `STANDARD` class for that group.";

#[rustfmt::skip]
constraints!([DETECTOR], GROUP_SETTING, [
    items("LogGroupArnList", 0, 1).help("Declare a detector for each group.")
        .named("detector-watches-one-group", preflight("pf-logs-anomaly-detector-single-log-group")
            .says(&["Only 1 log group arn is supported in the list."])),
]);

#[rustfmt::skip]
constraints!(["AWS::Logs::QueryDefinition"], GROUP_SETTING, [
    items("LogGroupNames", 0, 50).help("Split it into several queries.")
        .named("query-group-count", preflight("pf-logs-query-definition-log-groups-max")
            .says(&["Too many log groups specified"])),
]);

confirmed!((
    "pf-logs-destination-policy-json",
    "policy-structure/policy-is-map",
    "AWS::Logs::Destination {DestinationPolicy: allow-all}"
));

rule!(DESTINATION {
    id: "logs-subscription-destination",
    summary: "A subscription filter's destination or role is not one that CloudWatch Logs takes.",
    explanation: "Events go to a function, a Kinesis stream, a Firehose stream or a logs destination, named by ARN. A stream needs a role to be written with, and a function must have none, since its own permission lets the call in.",
    cure: "Give the ARN of a function, a stream or a logs destination.",
    sources: &[PUT_SUBSCRIPTION],
    example: r#"
          Resources:
            Clicks:
              Type: AWS::Kinesis::Stream
              Properties: {ShardCount: 1}
        >   Forward:
              Type: AWS::Logs::SubscriptionFilter
        >     Properties:
                LogGroupName: /shop/journal
                FilterPattern: ""
                DestinationArn: !GetAtt Clicks.Arn
        +       RoleArn: arn:aws:iam::111122223333:role/forward
    "#,
});

constraints!(
    [SUBSCRIPTION],
    DESTINATION,
    [
        takes_arn("DestinationArn", &["lambda", "kinesis", "firehose", "logs"])
            .named("destination-is-arn", preflight("pf-logs-subscription-destination-vendor")),
        requires(&["RoleArn"])
            .when(IsArnOf("DestinationArn", &["kinesis", "firehose"]))
            .help("Give a role that CloudWatch Logs can assume, and that may write to the stream.")
            .named(
                "stream-needs-role",
                preflight("pf-logs-subscription-kinesis-role pf-logs-subscription-firehose-role")
            ),
        forbids(&["RoleArn"])
            .when(IsArnOf("DestinationArn", &["lambda"]))
            .help("Remove it, and add an `AWS::Lambda::Permission` for `logs.amazonaws.com`.")
            .named("function-takes-no-role", preflight("pf-logs-subscription-lambda-no-role")),
    ]
);
constraints!(
    ["AWS::Logs::Destination"],
    DESTINATION,
    [takes_arn("TargetArn", &["kinesis", "firehose", "lambda"])
        .help("Give the ARN of a stream.")
        .named("target-is-arn", botocore("logs PutDestinationRequest.targetArn"))]
);

rule!(SUBSCRIPTIONS {
    id: "logs-subscription-count",
    constraint: (
        "at-most-five",
        refused("https://github.com/amplify-education/serverless-log-forwarding/issues/15")
            .says(&["Resource limit exceeded."])
    ),
    summary: "A log group has more than five subscription filters.",
    explanation: "The limit is fixed, and counts the filters of all stacks.",
    cure: "Send the events to one stream, and fan out from there.",
    cfn_lint: &["E2529"],
    sources: &[PUT_SUBSCRIPTION],
    example: r#"
          Transform: AWS::LanguageExtensions
          Resources:
            Fn::ForEach::Readers:
              - Reader
        -     - [Audit, Billing, Fraud, Search, Support, Usage]
        +     - [Audit, Billing, Fraud, Search, Support]
              - Forward${Reader}:
                  Type: AWS::Logs::SubscriptionFilter
                  Properties:
        >           LogGroupName: /shop/journal
                    FilterPattern: ""
                    DestinationArn: !ImportValue {"Fn::Sub": "${Reader}-arn"}
    "#,
});

check!(Stack, [SUBSCRIPTION], [SUBSCRIPTIONS], check_subscription_count);

fn check_subscription_count(cx: &StackCx) {
    let mut groups = FxHashMap::<String, Vec<Value>>::default();
    for name in cx.resources_of(SUBSCRIPTION).flat_map(|filter| filter.present("LogGroupName")) {
        let earlier = groups.entry(name.render()).or_default();
        let is_beside = |other: &&Value| other.is_same(&name) && cx.guards().implies(name.guard, other.guard);
        if earlier.iter().filter(is_beside).count() == MOST_SUBSCRIPTIONS {
            let message = format!(
                "this is the sixth subscription filter on {}, but a log group may have at most 5",
                name.shown()
            );
            cx.report_use(&SUBSCRIPTIONS, name, message);
        }
        if earlier.len() < MOST_COMPARED {
            earlier.push(name);
        }
    }
}

rule!(METRIC {
    id: "logs-metric-transformation",
    summary: "A metric filter's metric does not fit its pattern or its own settings.",
    explanation: "Dimensions and values are read from the fields of a JSON or a space-delimited pattern, and a metric with dimensions has no default value. Namespaces that start with `AWS/` are AWS's own.",
    cure: "Use a pattern in `{ }` or `[ ]`, and name its fields as `$.field` or `$field`.",
    sources: &[
        "https://docs.aws.amazon.com/AmazonCloudWatchLogs/latest/APIReference/API_MetricTransformation.html",
        "https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/1839",
    ],
    example: r#"
          Resources:
            Errors:
              Type: AWS::Logs::MetricFilter
              Properties:
                LogGroupName: /shop/journal
                FilterPattern: '{ $.level = "error" }'
                MetricTransformations:
                  - MetricNamespace: Shop
                    MetricName: Errors
                    MetricValue: "1"
                    Dimensions: [{Key: Route, Value: $.route}]
        -           DefaultValue: 0
    "#,
});

const DEFAULT_WITH_DIMENSIONS: &str =
    "Invalid metric transformation: dimensions and default value are mutually exclusive properties";

constraints!(
    [METRIC_FILTER],
    METRIC,
    [forbids(&["DefaultValue"])
        .within("MetricTransformations/*")
        .when(Set("Dimensions"))
        .help("Remove `DefaultValue`, or the dimensions.")
        .named(
            "dimensions-exclude-default",
            preflight("pf-logs-metric-dimensions-default-exclusive").says(&[DEFAULT_WITH_DIMENSIONS])
        )]
);

#[rustfmt::skip]
constraints!([METRIC_FILTER], METRIC, [
    matches("FilterName", "[^:*]*", "hold no `:` or `*`").broken_by("shop:errors").help("Rename it.")
        .named("filter-name-form", preflight("pf-logs-filter-name-charset")),
]);

coded!(NEEDS_FIELDS {
    rule: METRIC,
    name: "dimensions-need-fields",
    evidence: refused("https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/1839")
        .says(&["The specified filter pattern does not support dimensions"]),
    example: "
          Type: AWS::Logs::MetricFilter
          Properties:
        -   FilterPattern: ERROR
        +   FilterPattern: '{ $.level = error }'
        >   MetricTransformations: [{Dimensions: [{Key: Route, Value: $.route}]}]
    ",
});

coded!(DIMENSION_IS_FIELD {
    rule: METRIC,
    name: "dimension-is-field",
    evidence: preflight("pf-logs-metric-dimension-selector"),
    help: "Write a field such as `$.route`. A fixed text can go in `MetricName`.",
    example: "
          Type: AWS::Logs::MetricFilter
          Properties:
            FilterPattern: '{ $.level = error }'
        -   MetricTransformations: [{Dimensions: [{Key: Route, Value: checkout}]}]
        +   MetricTransformations: [{Dimensions: [{Key: Route, Value: $.route}]}]
    ",
});

coded!(OWN_NAMESPACE {
    rule: METRIC,
    name: "namespace-not-reserved",
    evidence: preflight("pf-logs-metric-namespace-reserved")
        .says(&["Metric namespaces starting with AWS/ are reserved for AWS."]),
    help: "Use a namespace of your own.",
    example: "
          Type: AWS::Logs::MetricFilter
        - Properties: {MetricTransformations: [{MetricNamespace: AWS/Shop}]}
        + Properties: {MetricTransformations: [{MetricNamespace: Shop}]}
    ",
});

check!(Resource, [METRIC_FILTER], [METRIC], check_metric);

fn check_metric(cx: &Cx, filter: &Resource) {
    for (pattern, text) in filter.texts("FilterPattern") {
        let has_fields = text.trim_start().starts_with(['{', '[']);
        for dimensions in filter.present("MetricTransformations/*/Dimensions") {
            if !has_fields {
                let message = format!("`Dimensions` need fields, but the `FilterPattern` {} has none", pattern.shown());
                cx.report_use(&NEEDS_FIELDS, dimensions, message).given(pattern);
                continue;
            }
            for value in dimensions.present("*/Value").into_iter().filter(|value| !value.may_start_with("$")) {
                let message = format!("a dimension's `Value` is {}, but must name a field of the event", value.shown());
                cx.report(&DIMENSION_IS_FIELD, value, message).given(pattern);
            }
        }
    }
    for (namespace, _) in
        filter.texts("MetricTransformations/*/MetricNamespace").filter(|(_, it)| it.starts_with("AWS/"))
    {
        let message = format!("`MetricNamespace` is {}, but `AWS/` is kept for AWS", namespace.shown());
        cx.report(&OWN_NAMESPACE, namespace, message);
    }
}
