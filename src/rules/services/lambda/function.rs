//! A function's own settings.

use super::{CREATE_FUNCTION, FUNCTION, MAPPING};
use crate::catalogue::{coded, rule};
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::requirement::is_set;
use crate::rules::services::sqs::fifo_marks;
use crate::rules::{Cx, check, constraints};
use crate::words::all_of;

const ARCHIVE_TEXT: &str =
    "Runtime and Handler are mandatory parameters for functions created with deployment packages.";
const IMAGE_TEXT: &str =
    "Please don't provide Handler or Runtime or Layer when the intended function PackageType is Image.";

rule!(pub(super) PACKAGE {
    id: "lambda-package",
    constraint: (
        "zip-needs-runtime-and-handler",
        refused("https://github.com/boto/boto3/issues/2705").says(&[ARCHIVE_TEXT])
    ),
    summary: "A function's settings do not fit its kind of package.",
    explanation: "A zip archive, which is the default, needs `Runtime` and `Handler`, and its code inline or in S3. A container image needs `PackageType: Image` and `ImageUri`, and brings its own runtime, handler and layers.",
    cure: "Keep the settings of one kind of package.",
    cfn_lint: &["E3678", "E3685", "W2533"],
    sources: &[CREATE_FUNCTION],
    example: "
          Resources:
        >   Worker:
              Type: AWS::Lambda::Function
        >     Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
        +       Runtime: python3.14
    ",
});

coded!(ZIP_WITH_IMAGE {
    rule: PACKAGE,
    name: "zip-takes-no-image",
    evidence: preflight("pf-lambda-zip-no-imageuri"),
    help: "Add `PackageType: Image`, and remove `Runtime` and `Handler`.",
    cfn_lint: &[],
    example: "
          Type: AWS::Lambda::Function
          Properties:
        >   Code: {ImageUri: !ImportValue image}
        +   PackageType: Image
    ",
});

coded!(IMAGE_WITH_RUNTIME {
    rule: PACKAGE,
    name: "image-takes-no-runtime",
    evidence: refused("https://github.com/pulumi/pulumi-aws/issues/5439").says(&[IMAGE_TEXT]),
    cfn_lint: &["E3685"],
    example: "
          Type: AWS::Lambda::Function
          Properties:
            PackageType: Image
            Code: {ImageUri: !ImportValue image}
        -   Runtime: python3.14
    ",
});

coded!(IMAGE_WITH_ARCHIVE {
    rule: PACKAGE,
    name: "image-takes-no-archive",
    evidence: botocore("lambda FunctionCode"),
    cfn_lint: &[],
    example: "
          Type: AWS::Lambda::Function
          Properties:
            PackageType: Image
        -   Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
        +   Code: {ImageUri: !ImportValue image}
    ",
});

coded!(IMAGE_NEEDS_URI {
    rule: PACKAGE,
    name: "image-needs-uri",
    evidence: preflight("pf-lambda-image-requires-imageuri"),
    help: "Give the address of the image in ECR.",
    cfn_lint: &[],
    example: "
          Type: AWS::Lambda::Function
          Properties:
            PackageType: Image
        -   Code: {}
        +   Code: {ImageUri: !ImportValue image}
    ",
});

check!(Resource, [FUNCTION], [PACKAGE], check_package);

fn check_package(cx: &Cx, function: &Resource) {
    for (package, kind) in function.texts_or("PackageType", "Zip") {
        match kind {
            "Zip" => check_archive(cx, function, package),
            "Image" => check_image(cx, function, package),
            _ => {}
        }
    }
}

fn check_archive(cx: &Cx, function: &Resource, package: Value) {
    let images = function.present("Code/ImageUri");
    for &image in images.iter().filter(|image| !image.is("")) {
        cx.report_use(
            &ZIP_WITH_IMAGE,
            image,
            "`ImageUri` needs `PackageType: Image`, but the function is a zip archive",
        )
        .given(package);
    }
    // `RuntimeConfig` names a runtime that the account manages itself.
    let keys = if function.lacks("RuntimeConfig") { &["Runtime", "Handler"][..] } else { &[] };
    let lacking: Vec<_> = keys.iter().filter_map(|key| function.absent(key).first().copied()).collect();
    if let Some(&first) = lacking.first() {
        let names = all_of(lacking.iter().map(|value| value.name));
        let is_archive = cx.guards().without(first.guard, cx.guards().any(images.iter().map(|image| image.guard)));
        let is_inline = !function.present("Code/ZipFile").is_empty();
        cx.report(&PACKAGE, first, format!("`{}` is a zip archive, and so needs {names}", function.name))
            .given(package)
            .only_if(is_archive)
            .help(format!("Add {names}, or deploy an image with `PackageType: Image`."))
            .cfn_lint(if is_inline && first.name == "Runtime" { &["E3678", "W2533"] } else { &["W2533"] });
    }
}

fn check_image(cx: &Cx, function: &Resource, package: Value) {
    let settings = ["Runtime", "Handler", "Layers", "Code/ZipFile", "Code/S3Bucket"];
    let set: Vec<_> = settings.iter().filter_map(|path| function.present(path).into_iter().find(is_set)).collect();
    let mut reported = Guard::NEVER;
    for setting in set.iter().copied() {
        let names = all_of(set.iter().filter(|other| other.guard == setting.guard).map(|other| other.name));
        let broken = match setting.name {
            "ZipFile" | "S3Bucket" => &IMAGE_WITH_ARCHIVE,
            _ => &IMAGE_WITH_RUNTIME,
        };
        cx.report_use(broken, setting, format!("`{}` is a container image, and so cannot have {names}", function.name))
            .given(package)
            .only_if(cx.guards().without(setting.guard, reported))
            .help(format!("Remove {names}. `ImageConfig` overrides the image's command."));
        reported = cx.guards().or(reported, setting.guard);
    }
    if set.is_empty() && !function.lacks("Code") {
        for lacking in function.absent("Code/ImageUri") {
            let message = format!("`{}` is a container image, and so needs `ImageUri`", function.name);
            cx.report(&IMAGE_NEEDS_URI, lacking, message).given(package);
        }
    }
}

constraints!(
    [FUNCTION],
    PACKAGE,
    [
        requires(&["S3Key"])
            .within("Code")
            .when(Set("S3Bucket"))
            .when(Unset("ZipFile"))
            .help("Give the key of the archive in the bucket.")
            .named("bucket-needs-key", preflight("pf-lambda-code-s3-pair")),
        requires(&["S3Bucket"])
            .within("Code")
            .when(Set("S3Key"))
            .when(Unset("ZipFile"))
            .help("Give the name of the bucket that holds the archive.")
            .named("key-needs-bucket", preflight("pf-lambda-code-s3-pair")),
        forbids(&["S3Bucket"])
            .within("Code")
            .when(Set("ZipFile"))
            .help("Give the code inline or in S3, not both.")
            .named("inline-takes-no-bucket", preflight("pf-lambda-code-zipfile-exclusive")),
        matches("Code/ImageUri", r".+\.dkr[.-]ecr.+|public\.ecr\.aws/.*", "be an image in a private ECR repository")
            .when(Is("PackageType", &["Image"]))
            .warns()
            .help("Lambda reads from no other registry. Push the image to ECR in the function's region.")
            .named("image-in-private-ecr", preflight("pf-lambda-image-uri-private-ecr")),
    ]
);

rule!(INLINE_CODE {
    id: "lambda-inline-code",
    summary: "A function's inline code cannot be run with its runtime or handler.",
    explanation: "CloudFormation saves `ZipFile` as a file named `index`, and does so only for Node.js and Python. A handler in another file deploys, and then fails each call.",
    cure: "Use a Node.js or Python runtime and a handler that starts with `index.`, or put the code in S3.",
    cfn_lint: &["E3677"],
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-properties-lambda-function-code.html"
    ],
    example: r#"
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {ZipFile: "def run(event, context): return 1"}
                Handler: index.run
        -       Runtime: ruby4.0
        +       Runtime: python3.14
    "#,
});

constraints!(
    [FUNCTION],
    INLINE_CODE,
    [
        // A name of no family is left to the rule on runtimes.
        matches("Runtime", "(?!dotnet|go|java|provided|ruby).*", "be a Node.js or Python runtime")
            .when(Set("Code/ZipFile"))
            .help("Upload the code to S3 as an archive, and give `S3Bucket` and `S3Key`.")
            .named("node-or-python", reference("AWS::Lambda::Function Code.ZipFile")),
        matches("Handler", r"index\..+", "start with `index.`")
            .when(Set("Code/ZipFile"))
            .warns()
            .help("Inline code is saved as the file `index`, so Lambda would not find this handler.")
            .named("handler-in-index", reference("AWS::Lambda::Function Code.ZipFile")),
    ]
);

rule!(LIMIT {
    id: "lambda-limit",
    summary: "A function asks for more time or memory than its kind of compute gives.",
    explanation: "The schema's upper bounds are those of Lambda Managed Instances. Other functions run for up to 1,800 seconds, in up to 10,240 MB.",
    cure: "Lower it, or run the function on Managed Instances with `CapacityProviderConfig`.",
    cfn_lint: &["E3717"],
    sources: &[CREATE_FUNCTION],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
        -       Timeout: 3600
        +       Timeout: 900
    ",
});

constraints!(
    [FUNCTION],
    LIMIT,
    [
        range("Timeout", 1.0, 1800.0)
            .when(Unset("CapacityProviderConfig"))
            .named("timeout", botocore("lambda CreateFunctionRequest.Timeout")),
        range("MemorySize", 128.0, 10240.0)
            .when(Unset("CapacityProviderConfig"))
            .warns()
            .named("memory", preflight("pf-lambda-memory-max")),
    ]
);

rule!(pub(super) SETTING {
    id: "lambda-setting-needs-another",
    constraint: ("log-level-needs-json", preflight("pf-lambda-loglevel-requires-json")),
    summary: "A function has a setting without the one that it depends on, or one that names what it cannot use.",
    explanation: "Lambda filters logs by level only in the JSON format, and reaches a file system only from inside a VPC. Its key and its runtime version are in its own region.",
    cure: "Add the other setting, or remove this one.",
    cfn_lint: &["E3696"],
    sources: &[CREATE_FUNCTION],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
                Runtime: python3.14
                LoggingConfig:
        +         LogFormat: JSON
        >         ApplicationLogLevel: WARN
    ",
});

constraints!(
    [FUNCTION],
    SETTING,
    [forbids(&["FileSystemConfigs/*"])
        .when(Unset("VpcConfig"))
        .when(Unset("CapacityProviderConfig"))
        .help("Add `VpcConfig`, with subnets in which the file system has mount targets.")
        .named("file-system-needs-vpc", preflight("pf-lambda-efs-requires-vpc"))]
);

check!(Resource, [FUNCTION], [SETTING], check_log_levels);

fn check_log_levels(cx: &Cx, function: &Resource) {
    let default = if function.lacks("CapacityProviderConfig") { "Text" } else { "JSON" };
    for logging in function.present("LoggingConfig") {
        let mut levels = ["ApplicationLogLevel", "SystemLogLevel"].into_iter().flat_map(|key| logging.present(key));
        let Some(level) = levels.find(|level| !level.is("")) else { continue };
        for (format, _) in logging.texts_or("LogFormat", default).filter(|&(_, format)| format == "Text") {
            cx.report_use(
                &SETTING,
                level,
                format!("`{}` needs `LogFormat: JSON`, but the format is `Text`", level.name),
            )
            .given(format)
            .help("Set `LogFormat: JSON`, or remove the log levels.");
        }
    }
}

rule!(DESTINATION {
    id: "lambda-destination",
    constraint: (
        "not-fifo",
        preflight(
            "pf-lambda-dlq-no-fifo pf-lambda-eic-destination-no-sqs-fifo pf-lambda-eic-destination-no-sns-fifo \
             pf-lambda-esm-ddb-destination-standard-only"
        )
    ),
    summary: "A function's failed or finished events go to something that Lambda cannot send to.",
    explanation: "Lambda takes the ARN of a standard queue or a standard topic. It sends no message group, so it refuses FIFO ones.",
    cure: "Give the ARN of a standard queue or topic.",
    sources: &["https://docs.aws.amazon.com/lambda/latest/dg/invocation-async-retain-records.html"],
    example: "
          Resources:
            Failed:
              Type: AWS::SQS::Queue
        -     Properties: {FifoQueue: true}
            Retries:
              Type: AWS::Lambda::EventInvokeConfig
              Properties:
                FunctionName: worker
                Qualifier: $LATEST
                DestinationConfig:
        >         OnFailure: {Destination: !GetAtt Failed.Arn}
    ",
});

constraints!(
    [FUNCTION],
    DESTINATION,
    [takes_arn("DeadLetterConfig/TargetArn", &["sqs", "sns"])
        .named("dead-letter-is-queue-or-topic", preflight("pf-lambda-dlq-service"))]
);

check!(Resource, [FUNCTION, "AWS::Lambda::EventInvokeConfig", MAPPING], [DESTINATION], check_fifo_destinations);

fn check_fifo_destinations(cx: &Cx, owner: &Resource) {
    let paths = ["DeadLetterConfig/TargetArn", "DestinationConfig/*/Destination"];
    for arn in paths.iter().flat_map(|path| owner.present(path)) {
        for mark in fifo_marks(cx, arn) {
            let message = format!("`{}` is {}, which is FIFO, and Lambda cannot send to that", arn.name, arn.shown());
            cx.report(&DESTINATION, arn, message).given(mark);
        }
    }
}
