//! What applies to published versions: SnapStart, provisioned concurrency and weighted aliases.

use rustc_hash::FxHashSet;

use super::{ALIAS, FUNCTION, VERSION, functions_of};
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::registry::Runtime;
use crate::rules::{Cx, StackCx, check, constraints};

const SNAPSTART_GUIDE: &str = "https://docs.aws.amazon.com/lambda/latest/dg/snapstart.html";
const SNAPSTART_LIMITS: &str = "https://raw.githubusercontent.com/aws/agent-toolkit-for-aws/main/skills/core-skills/aws-serverless/references/lambda.md";
const REGIONS_WITHOUT_SNAPSTART: [&str; 2] = ["ap-east-2", "ap-southeast-6"];

rule!(SNAPSTART {
    id: "lambda-snapstart",
    constraint: ("runtime", documented(SNAPSTART_LIMITS)),
    summary: "A function has SnapStart together with something that SnapStart does not support.",
    explanation: "SnapStart works from Java 11, Python 3.12 and .NET 8 on. It cannot be combined with a file system, more than 512 MB of `/tmp`, or provisioned concurrency.",
    cure: "Remove `SnapStart`, or the setting that it cannot be combined with.",
    cfn_lint: &["E2530"],
    sources: &[SNAPSTART_GUIDE],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
        -       Runtime: python3.11
        +       Runtime: python3.14
                SnapStart: {ApplyOn: PublishedVersions}
    ",
});

constraints!(
    [FUNCTION],
    SNAPSTART,
    [
        range("EphemeralStorage/Size", 512.0, 512.0)
            .when(Is("SnapStart/ApplyOn", &["PublishedVersions"]))
            .named("storage-size", documented(SNAPSTART_LIMITS)),
        forbids(&["FileSystemConfigs/*"])
            .when(Is("SnapStart/ApplyOn", &["PublishedVersions"]))
            .named("no-file-system", documented(SNAPSTART_LIMITS)),
    ]
);

fn snapstarts<'a>(function: &Resource<'a>) -> impl Iterator<Item = Value<'a>> + use<'a> {
    function.at("SnapStart/ApplyOn").into_iter().filter(|value| value.is("PublishedVersions"))
}

fn lacks_snapstart(runtime: &Runtime) -> bool {
    match runtime.name.strip_prefix("python3.") {
        Some(minor) => minor.parse().is_ok_and(|minor: u32| minor < 12),
        None => ["nodejs", "ruby", "go1", "provided", "java8", "python2", "dotnetcore", "dotnet6"]
            .iter()
            .any(|family| runtime.name.starts_with(family)),
    }
}

coded!(SNAPSTART_REGION {
    rule: SNAPSTART,
    name: "region",
    evidence: documented("https://docs.amazonaws.cn/lambda/latest/dg/snapstart.html"),
    severity: Warning,
    help: "Set it under a condition on the region.",
    example: "
          Type: AWS::Lambda::Function
          Properties:
            Runtime: python3.14
        -   SnapStart: {ApplyOn: PublishedVersions}
          === request.yaml
          regions: [ap-east-2]
    ",
});

check!(Resource, [FUNCTION], [SNAPSTART], check_snapstart);

fn check_snapstart(cx: &Cx, function: &Resource) {
    for snapstart in snapstarts(function) {
        for (runtime, name) in
            function.texts("Runtime").filter(|(_, name)| cx.registry.runtime(name).is_some_and(lacks_snapstart))
        {
            cx.report(&SNAPSTART, runtime, format!("`SnapStart` does not support the runtime `{name}`"))
                .given(snapstart)
                .help("Remove `SnapStart`, or use Java 11, Python 3.12, .NET 8 or later.");
        }
        if cx.region().is_some_and(|region| REGIONS_WITHOUT_SNAPSTART.contains(&region.name())) {
            cx.report(&SNAPSTART_REGION, snapstart, format!("AWS does not list `SnapStart` for {REGIONS}"));
        }
    }
}

rule!(SNAPSTART_UNUSED {
    id: "lambda-snapstart-unused",
    constraint: ("needs-version", reference("AWS::Lambda::Function SnapStart.ApplyOn")),
    severity: Warning,
    summary: "A function has SnapStart, but the template publishes no version of it.",
    explanation: "Lambda takes the snapshot when a version is published. Calls to `$LATEST` start cold as before.",
    cure: "Add an `AWS::Lambda::Version`, or in SAM `AutoPublishAlias`, and call that.",
    cfn_lint: &["W2530"],
    sources: &[SNAPSTART_GUIDE],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
        >       SnapStart: {ApplyOn: PublishedVersions}
        +   Published:
        +     Type: AWS::Lambda::Version
        +     Properties: {FunctionName: !Ref Worker}
    ",
});

check!(Stack, [FUNCTION], [SNAPSTART_UNUSED], check_snapstart_is_used);

fn check_snapstart_is_used(cx: &StackCx) {
    let mut published = FxHashSet::default();
    for version in cx.resources_of(VERSION) {
        let functions = functions_of(cx, version);
        if functions.is_empty() {
            return;
        }
        published.extend(functions.iter().map(|(_, function)| function.index));
    }
    for function in cx.resources_of(FUNCTION).filter(|function| !published.contains(&function.index)) {
        for snapstart in snapstarts(function) {
            let message = format!("`SnapStart` has no effect, since no version of `{}` is published", function.name);
            cx.report_use(&SNAPSTART_UNUSED, snapstart, message);
        }
    }
}

rule!(CONCURRENCY {
    id: "lambda-provisioned-concurrency",
    constraint: ("within-reserved", preflight("pf-lambda-provisioned-sum-not-exceed-reserved")),
    summary: "An alias or a version provisions more concurrency than its function reserves.",
    explanation: "Reserved concurrency is a function's upper bound, and provisioned concurrency is a part of it.",
    cure: "Raise `ReservedConcurrentExecutions`, or provision less.",
    sources: &["https://docs.aws.amazon.com/lambda/latest/dg/provisioned-concurrency.html"],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
                ReservedConcurrentExecutions: 5
            Published:
              Type: AWS::Lambda::Version
              Properties:
                FunctionName: !Ref Worker
                ProvisionedConcurrencyConfig:
        -         ProvisionedConcurrentExecutions: 10
        +         ProvisionedConcurrentExecutions: 5
    ",
});

coded!(SNAPSTART_PROVISIONED {
    rule: SNAPSTART,
    name: "no-provisioned-concurrency",
    evidence: documented(SNAPSTART_LIMITS),
    example: "
          Resources:
            Worker: {Type: AWS::Lambda::Function, Properties: {SnapStart: {ApplyOn: PublishedVersions}}}
            Published:
              Type: AWS::Lambda::Version
              Properties:
                FunctionName: !Ref Worker
        -       ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 5}
    ",
});

check!(Resource, [ALIAS, VERSION], [CONCURRENCY, SNAPSTART], check_provisioned_concurrency);

fn check_provisioned_concurrency(cx: &Cx, published: &Resource) {
    for provisioned in published.present("ProvisionedConcurrencyConfig/ProvisionedConcurrentExecutions") {
        for (name, function) in functions_of(cx, published) {
            for snapstart in snapstarts(function) {
                let message =
                    format!("`{}` has `SnapStart`, and so cannot have `ProvisionedConcurrencyConfig`", function.name);
                cx.report_use(&SNAPSTART_PROVISIONED, provisioned, message).given(name).given(snapstart);
            }
            let Some(wanted) = provisioned.number() else { continue };
            for (reserved, most) in function.numbers("ReservedConcurrentExecutions").filter(|&(_, most)| most < wanted)
            {
                let message = format!(
                    "`ProvisionedConcurrentExecutions` is {wanted}, but the `ReservedConcurrentExecutions` of `{}` is only {most}",
                    function.name
                );
                cx.report(&CONCURRENCY, provisioned, message).given(name).given(reserved);
            }
        }
    }
}

rule!(ROUTING {
    id: "lambda-alias-routing",
    constraint: ("other-version", preflight("pf-lambda-alias-additional-version-distinct")),
    summary: "An alias shifts traffic to the version that it points at anyway.",
    explanation: "`AdditionalVersionWeights` names a second version, and Lambda refuses the first one there.",
    cure: "Name another version, or remove `RoutingConfig`.",
    sources: &["https://docs.aws.amazon.com/lambda/latest/dg/configuring-alias-routing.html"],
    example: r#"
          Resources:
            Live:
              Type: AWS::Lambda::Alias
              Properties:
                Name: live
                FunctionName: worker
                FunctionVersion: "7"
                RoutingConfig:
                  AdditionalVersionWeights:
        -           - {FunctionVersion: "7", FunctionWeight: 0.1}
        +           - {FunctionVersion: "8", FunctionWeight: 0.1}
    "#,
});

check!(Resource, [ALIAS], [ROUTING], check_routing);

fn check_routing(cx: &Cx, alias: &Resource) {
    for other in alias.present("RoutingConfig/AdditionalVersionWeights/*/FunctionVersion") {
        for own in alias.present("FunctionVersion").into_iter().filter(|own| own.is_same(&other)) {
            let message =
                format!("`AdditionalVersionWeights` names {}, which is the alias's own version", other.shown());
            cx.report(&ROUTING, other, message).given(own);
        }
    }
}
