//! Stages, whether of their own or described by a deployment.

use super::{DEPLOYMENT, STAGE, VERBS};
use crate::catalogue::evidence::{botocore, preflight, refused};
use crate::catalogue::{coded, rule};
use crate::eval::Resource;
use crate::rules::api::arn::Outline;
use crate::rules::api::requirement::{Named, matches, one_of};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const CACHE_SIZES: &[&str] = &["0.5", "1.6", "6.1", "13.5", "28.4", "58.2", "118", "237", "118.0", "237.0"];
const CREATE_STAGE: &str = "https://docs.aws.amazon.com/apigateway/latest/api/API_CreateStage.html";
const TWO_LINES: &str = "https://github.com/ministryofjustice/cloud-platform-environments/pull/12962";

rule!(pub STAGE_SETTINGS {
    id: "apigateway-stage",
    summary: "A stage's name, variables, cache or access log is one that API Gateway refuses.",
    explanation: "Names and variables take few characters. An access log goes to a log group or a delivery stream, in a format of one line that holds the request's id.",
    cure: "Set the property as the message says.",
    sources: &[CREATE_STAGE, "https://docs.aws.amazon.com/apigateway/latest/developerguide/set-up-logging.html"],
    example: "
          Resources:
            Live:
              Type: AWS::ApiGateway::Stage
              Properties:
                RestApiId: a1b2c3
                DeploymentId: d4e5f6
        -       StageName: v1.0
        +       StageName: v1
    ",
});

const fn stage_name() -> Named {
    matches("StageName", r"[\w-]+", "hold only letters, digits, `-` and `_`")
        .help("Rename the stage.")
        .named("name-characters", preflight("pf-apigw-stage-name-charset").says(&["Stage name only allows a-zA-Z0-9_"]))
}

const fn cache_size(path: &'static str) -> Named {
    one_of(path, CACHE_SIZES).named("cache-size-values", botocore("apigateway CacheClusterSize"))
}

pub const fn log_format_is_one_line(path: &'static str) -> Named {
    matches(path, r"[^\n]*\n?", "be one line")
        .help("Join the lines. In YAML, use `>-` and indent them alike.")
        .named("log-format-is-one-line", refused(TWO_LINES).says(&["Access Log format must be single line"]))
}

pub const fn log_format_names_request(path: &'static str) -> Named {
    matches(path, r"(?s).*context\.(requestId|extendedRequestId).*", "hold `$context.requestId`").help("Add it.").named(
        "log-format-has-request-id",
        preflight("pf-apigw-access-log-format-request-id pf-apigwv2-access-log-format-request-id"),
    )
}

constraints!(
    [STAGE],
    STAGE_SETTINGS,
    [
        stage_name(),
        length("StageName", 1, 128).named("name-length", botocore("apigateway CreateStageRequest.stageName")),
        cache_size("CacheClusterSize"),
        matches("Variables/*", r"[\w .~:/?#&=,-]*", "hold only letters, digits, spaces and `-._:/?&=,`")
            .named("variable-value", preflight("pf-apigw-stage-variable-value")),
        takes_arn("AccessLogSetting/DestinationArn", &["logs", "firehose"])
            .help("Give a log group's ARN.")
            .named("log-destination", preflight("pf-apigw-stage-access-log-destination-arn")),
        log_format_is_one_line("AccessLogSetting/Format"),
        log_format_names_request("AccessLogSetting/Format"),
    ]
);

constraints!([DEPLOYMENT], STAGE_SETTINGS, [stage_name(), cache_size("StageDescription/CacheClusterSize")]);

coded!(VARIABLE_NAME {
    rule: STAGE_SETTINGS,
    name: "variable-name",
    evidence: preflight("pf-apigw-stage-variable-name"),
    help: "Rename it.",
    example: "
          Type: AWS::ApiGateway::Stage
        - Properties: {Variables: {table-name: orders}}
        + Properties: {Variables: {table_name: orders}}
    ",
});

check!(Resource, [STAGE], [STAGE_SETTINGS], check_variable_names);

fn check_variable_names(cx: &Cx, stage: &Resource) {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    for variable in stage.present("Variables/*").into_iter().filter(|variable| !is_name(variable.name)) {
        let message = format!("the stage variable {} must be named with letters, digits and `_`", quote(variable.name));
        cx.report(&VARIABLE_NAME, variable.key(), message);
    }
}

rule!(METHOD_SETTING {
    id: "apigateway-method-setting",
    constraint: ("path-starts-with-slash", preflight("pf-apigw-stage-method-setting-resource-path")),
    summary: "An item of a stage's `MethodSettings` names no method, or has a value out of range.",
    explanation: "`ResourcePath` starts with `/`, and `/*` stands for every path. A cached response is kept for an hour at most.",
    cure: "Write `/*` for every path, or one such as `/~1orders`, with `~1` for each of its slashes.",
    cfn_lint: &["E3723"],
    sources: &["https://github.com/aws-cloudformation/cfn-lint/issues/2148"],
    example: "
          Resources:
            Live:
              Type: AWS::ApiGateway::Stage
              Properties:
                RestApiId: a1b2c3
                DeploymentId: d4e5f6
                StageName: live
                MethodSettings:
        -         - {HttpMethod: '*', ResourcePath: '*', MetricsEnabled: true}
        +         - {HttpMethod: '*', ResourcePath: '/*', MetricsEnabled: true}
    ",
});

constraints!(
    [STAGE],
    METHOD_SETTING,
    [
        range("MethodSettings/*/CacheTtlInSeconds", 0.0, 3600.0)
            .help("Lower it.")
            .named("cache-ttl-range", preflight("pf-apigw-stage-cache-ttl-range")),
        one_of("MethodSettings/*/HttpMethod", VERBS).help("Use one verb, or `'*'` for all.").named(
            "verb-values",
            preflight("pf-apigw-stage-method-setting-http-method").says(&["Invalid method setting path"])
        ),
        one_of("MethodSettings/*/LoggingLevel", &["OFF", "ERROR", "INFO"])
            .help("Use `ERROR`, `INFO` or `'OFF'`.")
            .named("logging-level-values", reference("AWS::ApiGateway::Stage MethodSetting.LoggingLevel")),
    ]
);

rule!(EMPTY_SETTING {
    id: "apigateway-method-setting-empty",
    constraint: ("sets-something", UNPROVEN),
    severity: Warning,
    summary: "An item of a stage's `MethodSettings` names methods but sets nothing.",
    explanation: "API Gateway drops it.",
    cure: "Add a setting, such as `MetricsEnabled`, or remove the item.",
    cfn_lint: &["W3705"],
    sources: &["https://github.com/aws-cloudformation/cfn-lint/pull/4550"],
    example: "
          Resources:
            Live:
              Type: AWS::ApiGateway::Stage
              Properties:
                RestApiId: a1b2c3
                DeploymentId: d4e5f6
                StageName: live
                MethodSettings:
        -         - {HttpMethod: '*', ResourcePath: '/*'}
        +         - {HttpMethod: '*', ResourcePath: '/*', MetricsEnabled: true}
    ",
});

check!(Resource, [STAGE], [METHOD_SETTING, EMPTY_SETTING], check_method_settings);

fn check_method_settings(cx: &Cx, stage: &Resource) {
    let is_setting = |name: &str| !["HttpMethod", "ResourcePath"].contains(&name);
    for item in stage.present("MethodSettings/*") {
        let Some(members) = item.members() else { continue };
        // `lacks` is false for an open map, which may have a setting that it does not show.
        if !members.iter().any(|member| is_setting(member.name())) && item.lacks("MetricsEnabled") {
            cx.report(&EMPTY_SETTING, item, "this item of `MethodSettings` sets nothing");
        }
        let settings = item.present("*");
        let is_set = cx.guards().any(settings.iter().filter(|it| is_setting(it.name)).map(|setting| setting.guard));
        for path in item.present("ResourcePath").into_iter().filter(|path| !path.may_start_with("/")) {
            cx.report(&METHOD_SETTING, path, format!("`ResourcePath` is {}, but must start with `/`", path.shown()))
                .only_if(is_set);
        }
    }
}

coded!(STREAM_NAME {
    rule: STAGE_SETTINGS,
    name: "log-stream-name",
    evidence: preflight("pf-apigw-stage-access-log-firehose-prefix")
        .says(&["Kinesis Firehose delivery stream name must begin with the characters 'amazon-apigateway-'"]),
    help: "Rename the delivery stream.",
    example: "
          Resources:
        -   Log: {Type: AWS::KinesisFirehose::DeliveryStream, Properties: {DeliveryStreamName: access}}
        +   Log: {Type: AWS::KinesisFirehose::DeliveryStream, Properties: {DeliveryStreamName: amazon-apigateway-access}}
        >   Live: {Type: AWS::ApiGateway::Stage, Properties: {AccessLogSetting: {DestinationArn: !GetAtt Log.Arn}}}
    ",
});

check!(Resource, [STAGE], [STAGE_SETTINGS], check_log_stream);

fn check_log_stream(cx: &Cx, stage: &Resource) {
    const MESSAGE: &str = "`DestinationArn` is a delivery stream whose name does not start with `amazon-apigateway-`";
    for destination in stage.present("AccessLogSetting/DestinationArn") {
        if let Some(stream) = cx.target(destination) {
            for name in
                stream.present("DeliveryStreamName").into_iter().filter(|it| !it.may_start_with("amazon-apigateway-"))
            {
                cx.report_use(&STREAM_NAME, destination, MESSAGE).given(name).aws(&[]);
            }
        } else if let Some(arn) = Outline::of(destination).and_then(|outline| outline.arn())
            && arn.service == Some("firehose")
            && !arn.resource_may_start_with("deliverystream/amazon-apigateway-")
        {
            cx.report(&STREAM_NAME, destination, MESSAGE).aws(&[]);
        }
    }
}
