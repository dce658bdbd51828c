//! Lambda@Edge and CloudFront Functions.

use super::{DISTRIBUTION, behaviors};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::{Cx, check, constraints};

const FUNCTION_ARNS: &str = "LambdaFunctionAssociations/*/LambdaFunctionARN";
const VERSION: &str = "AWS::Lambda::Version";
const FUNCTION: &str = "AWS::Lambda::Function";
const LONGEST_RUN: f64 = 30.0;
const RESTRICTIONS: &str = "https://github.com/awsdocs/amazon-cloudfront-developer-guide/blob/5999c0d83fcae727dfab5e6645c74375d0125acf/doc_source/edge-functions-restrictions.md";
const QUOTAS: &str = "https://github.com/awsdocs/amazon-cloudfront-developer-guide/blob/0fca9755bb73fbcfb4463c9bc4d9ef3b714672d0/doc_source/cloudfront-limits.md";

rule!(EDGE {
    id: "cloudfront-function",
    constraint: ("numbered-version", preflight("pf-cloudfront-edge-lambda-version")),
    summary: "A function is one that CloudFront cannot run at the edge.",
    explanation: "Lambda@Edge runs a numbered version, on x86, for 30 seconds at most, without environment variables, layers or a VPC. A CloudFront Function has up to 10 KB of code.",
    cure: "Publish an `AWS::Lambda::Version`, and give its `Ref`.",
    sources: &["https://docs.aws.amazon.com/AmazonCloudFront/latest/DeveloperGuide/edge-functions-restrictions.html"],
    example: "
          Resources:
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
                  Enabled: true
                  Origins: [{Id: web, DomainName: web.example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}]
                  DefaultCacheBehavior:
                    TargetOriginId: web
                    ViewerProtocolPolicy: https-only
                    ForwardedValues: {QueryString: false}
                    LambdaFunctionAssociations:
                      - EventType: viewer-request
        -               LambdaFunctionARN: arn:aws:lambda:us-east-1:111122223333:function:auth
        +               LambdaFunctionARN: arn:aws:lambda:us-east-1:111122223333:function:auth:3
    ",
});

constraints!(
    ["AWS::CloudFront::Function"],
    EDGE,
    [
        length("FunctionCode", 1, 10_240)
            .help("Shorten the code, or move its data into a key value store.")
            .named("code-size", preflight("pf-cloudfront-function-code-size")),
        length("FunctionConfig/Comment", 0, 128)
            .help("Shorten it.")
            .named("comment-length", botocore("cloudfront FunctionConfig.Comment")),
        items("KeyValueStoreAssociations", 0, 0)
            .within("FunctionConfig")
            .when(Is("Runtime", &["cloudfront-js-1.0"]))
            .help("Use `cloudfront-js-2.0`.")
            .named("store-needs-newer-runtime", preflight("pf-cloudfront-function-kvs-requires-runtime-2")),
        items("FunctionConfig/KeyValueStoreAssociations", 0, 1)
            .help("Keep one store.")
            .named("one-store", preflight("pf-cloudfront-function-kvs-association-count")),
    ]
);

check!(Resource, [DISTRIBUTION], [EDGE], check_associations);

fn check_associations(cx: &Cx, distribution: &Resource) {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    for arn in behaviors(distribution).flat_map(|behavior| behavior.present(FUNCTION_ARNS)) {
        let target = cx.target(arn);
        let is_unnumbered = target.is_some_and(|it| [FUNCTION, "AWS::Lambda::Alias"].contains(&it.type_name))
            || arn.text().and_then(|text| text.rsplit(':').next()).is_some_and(|last| !is_number(last));
        if is_unnumbered {
            cx.report(&EDGE, arn, format!("`LambdaFunctionARN` is {}, which is no numbered version", arn.shown()));
        }
        for version in target.into_iter().filter(|it| it.type_name == VERSION) {
            for (name, function) in cx.targets(version, "FunctionName", FUNCTION) {
                check_function(cx, function, cx.narrow(arn, name.guard));
            }
        }
    }
}

const CHANGE_FUNCTION: &str = "Change the function. With SAM, look in `Globals` too.";

/// The example of a function at the edge that is mended by removing one setting.
macro_rules! edge_function_with {
    ($setting:literal) => {
        concat!(
            "
          Resources:
            Auth:
              Type: AWS::Lambda::Function
              Properties:
                Role: !ImportValue edge-role
        -       ",
            $setting,
            "
            Published: {Type: AWS::Lambda::Version, Properties: {FunctionName: !Ref Auth}}
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
                  DefaultCacheBehavior: {LambdaFunctionAssociations: [{LambdaFunctionARN: !Ref Published}]}
            "
        )
    };
}

coded!(NO_VARIABLES {
    rule: EDGE,
    name: "no-environment-variables",
    evidence: documented(RESTRICTIONS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!("Environment: {Variables: {STAGE: live}}"),
});

coded!(NO_LAYERS {
    rule: EDGE,
    name: "no-layers",
    evidence: documented(RESTRICTIONS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!("Layers: [!ImportValue layer]"),
});

coded!(NO_VPC {
    rule: EDGE,
    name: "no-vpc",
    evidence: documented(RESTRICTIONS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!(
        "VpcConfig: {SubnetIds: [!ImportValue subnet], SecurityGroupIds: [!ImportValue group]}"
    ),
});

coded!(NO_DEAD_LETTERS {
    rule: EDGE,
    name: "no-dead-letter-queue",
    evidence: documented(RESTRICTIONS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!("DeadLetterConfig: {TargetArn: !ImportValue failed}"),
});

coded!(NO_ARM {
    rule: EDGE,
    name: "no-arm64",
    evidence: documented(RESTRICTIONS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!("Architectures: [arm64]"),
});

coded!(TIMEOUT {
    rule: EDGE,
    name: "timeout-limit",
    evidence: documented(QUOTAS),
    help: CHANGE_FUNCTION,
    example: edge_function_with!("Timeout: 60"),
});

fn check_function(cx: &Cx, function: &Resource, arn: Value) {
    let first = |path| function.present(path).into_iter().next();
    let arm = function.present("Architectures/*").into_iter().find(|it| it.is("arm64"));
    let long_run = function.numbers("Timeout").find(|&(_, seconds)| seconds > LONGEST_RUN).map(|(timeout, _)| timeout);
    for (broken, setting, fault) in [
        (&NO_VARIABLES, first("Environment/Variables/*"), "have environment variables"),
        (&NO_LAYERS, first("Layers/*"), "have layers"),
        (&NO_VPC, first("VpcConfig/SubnetIds/*"), "be in a VPC"),
        (&NO_DEAD_LETTERS, first("DeadLetterConfig/TargetArn"), "have a dead-letter queue"),
        (&NO_ARM, arm, "use `arm64`"),
        (&TIMEOUT, long_run, "have a `Timeout` above 30 seconds"),
    ] {
        if let Some(setting) = setting {
            let message = format!("`{}` runs at the edge, and so cannot {fault}", function.name);
            cx.report_use(broken, setting, message).given(arn);
        }
    }
}
