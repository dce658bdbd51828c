//! What a function's kind of package, of compute and of tenancy rules out.

use super::function::{PACKAGE, SETTING};
use super::{ALIAS, FUNCTION, URL, VERSION};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::Resource;
use crate::rules::api::requirement::{Named, Requirement, When};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const IS_IMAGE: When = When::Is("PackageType", &["Image"]);

/// An `ImageConfig` that is empty is not known to be refused.
const fn needs_image(setting: Requirement) -> Named {
    setting
        .when(When::IsOrUnset("PackageType", &["Zip"]))
        .unless(&["Code/ImageUri"])
        .help("Remove `ImageConfig`, which only a container image has.")
        .named(
            "zip-takes-no-image-config",
            preflight("pf-lambda-imageconfig-requires-image")
                .says(&["The ImageConfig parameter is not supported for functions created with deployment packages."]),
        )
}

#[rustfmt::skip]
constraints!([FUNCTION], PACKAGE, [
    forbids(&["CodeSigningConfigArn"]).when(IS_IMAGE).help("Remove it. Lambda checks the signatures of archives only.")
        .named("image-takes-no-signing", preflight("pf-lambda-code-signing-zip-only")
            .says(&["Code signing is not supported for functions created with container images."])),
    forbids(&["Code/S3ObjectStorageMode"]).when(IS_IMAGE)
        .named("image-takes-no-storage-mode", preflight("pf-lambda-s3-storage-mode-zip-only")
            .says(&["Do not include S3ObjectStorageMode when the function PackageType is Image."])),
    needs_image(forbids(&["ImageConfig/Command"])),
    needs_image(forbids(&["ImageConfig/EntryPoint"]).unless(&["ImageConfig/Command"])),
    needs_image(forbids(&["ImageConfig/WorkingDirectory"]).unless(&["ImageConfig/Command", "ImageConfig/EntryPoint"])),
    matches("Code/ImageUri", r"(?!public\.ecr\.aws/).*", "be in a private ECR repository, not in ECR Public")
        .broken_by("public.ecr.aws/lambda/python").aws_quotes_value()
        .help("Push the image to ECR in the function's region.")
        .named("image-not-public", preflight("pf-lambda-image-uri-private-ecr")
            .says(&["Source image {} is not valid. Provide a valid source image."])),
]);

coded!(IMAGE_REGION {
    rule: PACKAGE,
    name: "image-in-own-region",
    evidence: preflight("pf-lambda-image-uri-region"),
    help: "Replicate the image to the stack's region, and build its address from `AWS::Region`.",
    cfn_lint: &[],
    example: "
          Type: AWS::Lambda::Function
          Properties:
            PackageType: Image
        -   Code: {ImageUri: 111122223333.dkr.ecr.us-west-2.amazonaws.com/worker}
        +   Code: {ImageUri: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/worker}
          === request.yaml
          regions: [eu-west-1]
    ",
});

coded!(IMAGE_ENDPOINT {
    rule: PACKAGE,
    name: "image-not-from-fips",
    evidence: preflight("pf-lambda-image-uri-no-fips"),
    help: "Write `.dkr.ecr.` in its place.",
    cfn_lint: &[],
    example: "
          Type: AWS::Lambda::Function
          Properties:
            PackageType: Image
        -   Code: {ImageUri: 111122223333.dkr.ecr-fips.us-east-1.amazonaws.com/worker}
        +   Code: {ImageUri: 111122223333.dkr.ecr.us-east-1.amazonaws.com/worker}
    ",
});

check!(Resource, [FUNCTION], [PACKAGE], check_image_registry);

fn check_image_registry(cx: &Cx, function: &Resource) {
    for image in function.present("Code/ImageUri") {
        if image.holds(".dkr.ecr-fips.") {
            cx.report(&IMAGE_ENDPOINT, image, "`ImageUri` holds `.dkr.ecr-fips.`, but Lambda reads no FIPS endpoint");
        }
        let region = image.known_parts().find_map(|text| Some(text.split_once(".dkr.ecr.")?.1.split_once('.')?.0));
        if let Some(region) = region
            && cx.region().is_some_and(|own| own.name() != region)
        {
            let message = format!("`ImageUri` is in {}, but must be in the stack's region, {REGIONS}", quote(region));
            cx.report(&IMAGE_REGION, image, message);
        }
    }
}

#[rustfmt::skip]
constraints!([FUNCTION], SETTING, [
    in_own_region("DurableConfig/KMSKeyArn").help("Use a key in the stack's region.")
        .named("durable-key-region", preflight("pf-lambda-durable-kms-key-region")),
    in_own_region("RuntimeManagementConfig/RuntimeVersionArn").help("Build the ARN from `AWS::Region`.")
        .named("runtime-version-region", preflight("pf-lambda-runtime-version-arn-region")),
]);

rule!(COMPUTE {
    id: "lambda-compute-mode",
    summary: "A function on Managed Instances, or one that isolates tenants, uses what such a function cannot have.",
    explanation: "Managed Instances run only recent runtimes, and log in JSON. A function that isolates tenants \
        starts an environment for each, and so has no URL, no SnapStart and no provisioned concurrency.",
    cure: "Change the setting, or make it an ordinary function.",
    sources: &[
        "https://docs.aws.amazon.com/lambda/latest/dg/lambda-managed-instances-runtimes.html",
        "https://docs.aws.amazon.com/lambda/latest/dg/tenant-isolation.html",
    ],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
                TenancyConfig: {TenantIsolationMode: PER_TENANT}
        -       SnapStart: {ApplyOn: PublishedVersions}
    ",
});

const IS_MANAGED: When = When::Set("CapacityProviderConfig");
const ISOLATES_TENANTS: When = When::Set("TenancyConfig");
#[rustfmt::skip]
const BEFORE_MANAGED_INSTANCES: &[&str] = &[
    "python3.12", "python3.11", "python3.10", "python3.9", "nodejs20.x", "nodejs18.x", "nodejs16.x", "java17", "java11",
    "java8.al2", "dotnet6", "provided.al2",
];

#[rustfmt::skip]
constraints!([FUNCTION], COMPUTE, [
    in_own_region("CapacityProviderConfig/LambdaManagedInstancesCapacityProviderConfig/CapacityProviderArn")
        .help("Use a capacity provider in the stack's region.")
        .named("provider-region", preflight("pf-lambda-capacity-provider-arn-region")),
    none_of("LoggingConfig/LogFormat", &["Text"]).when(IS_MANAGED).help("Use `JSON`, or leave it out.")
        .named("managed-logs-json", preflight("pf-lambda-capacity-provider-json-log-only")),
    none_of("Runtime", BEFORE_MANAGED_INSTANCES).when(IS_MANAGED).aws_quotes_value()
        .help("Use Python 3.13, Node.js 22, Java 21, .NET 8, `provided.al2023` or later.")
        .named("managed-runtime", preflight("pf-lambda-capacity-provider-runtime")
            .says(&["Runtime Enum {} does not support specified feature: Lambda Managed Instances"])),
    matches("Runtime", "(?!ruby).+", "not be a Ruby runtime").broken_by("ruby3.4").when(IS_MANAGED).warns()
        .named("managed-language", preflight("pf-lambda-capacity-provider-runtime")),
    requires(&["MinExecutionEnvironments", "MaxExecutionEnvironments"]).within("FunctionScalingConfig").warns()
        .help("Give both bounds.").named("scaling-has-both-bounds", preflight("pf-lambda-scaling-min-max-pair")),
    range("MaxExecutionEnvironments", 0.0, 0.0).within("FunctionScalingConfig")
        .when(Is("MinExecutionEnvironments", &["0"])).warns()
        .help("Raise the minimum, or set both to 0 to switch the function off.")
        .named("scaling-zero-is-both", preflight("pf-lambda-scaling-min-zero-requires-max-zero")),
    none_of("SnapStart/ApplyOn", &["PublishedVersions"]).when(ISOLATES_TENANTS).help("Remove `SnapStart`.")
        .named("tenancy-takes-no-snapstart", preflight("pf-lambda-tenancy-no-snapstart")
            .says(&["SnapStart is not supported for functions enabled with tenancy configuration."])),
]);

#[rustfmt::skip]
constraints!([URL], COMPUTE, [
    refuses("TargetFunctionArn").when(Of("TargetFunctionArn", FUNCTION, &ISOLATES_TENANTS))
        .help("A URL cannot pass on a tenant's id. Call the function through a REST API.")
        .named("tenancy-takes-no-url", preflight("pf-lambda-tenancy-no-function-url")),
]);

#[rustfmt::skip]
constraints!([ALIAS, VERSION], COMPUTE, [
    forbids(&["ProvisionedConcurrencyConfig"]).when(Of("FunctionName", FUNCTION, &ISOLATES_TENANTS))
        .named("tenancy-is-not-provisioned", preflight("pf-lambda-tenancy-no-provisioned-concurrency")),
]);
