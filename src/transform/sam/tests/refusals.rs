//! What the transform refuses, each with one finding.

use super::*;

fn findings(text: &str) -> Vec<String> {
    try_run(&with_head(text), &Budget::default()).unwrap().1
}

/// Each row is a resource's properties, and the words of the one finding that they draw.
#[track_caller]
fn each_draws(kind: &str, rows: &[(&str, &str, &str)]) {
    for (properties, head, words) in rows {
        let found = findings(&format!(
            "Parameters: {{Blank: {{Type: String, Default: ''}}}}\nResources:\n  Pool: {{Type: AWS::Cognito::UserPool}}\n  \
             Shop: {{Type: AWS::Serverless::{kind}, Properties: {{{properties}}}}}\n"
        ));
        let is_meant = |only: &String| only.starts_with(&format!("6 {head}: ")) && only.contains(words);
        assert!(matches!(&found[..], [only] if is_meant(only)), "{properties}\n{found:#?}");
    }
}

#[test]
fn functions() {
    each_draws(
        "Function",
        &[
            ("Timeot: 3", "error sam-unknown-property", "`Timeot`"),
            ("Role: arn, Policies: [Admin]", "warning sam-ignored-setting", "a `Role` of its own"),
            ("Layers: one", "error sam-invalid-value", "must be a list"),
            (
                "PackageType: Image, ImageUri: x, Runtime: go",
                "error sam-conflicting-properties",
                "cannot have `Runtime`",
            ),
            ("DeadLetterQueue: {Type: SQS}", "error sam-missing-property", "`TargetArn`"),
            ("DeploymentPreference: {Type: AllAtOnce}", "error sam-conflicting-properties", "`AutoPublishAlias`"),
            ("AutoPublishAlias: '12'", "error sam-invalid-value", "no name for an alias"),
            ("AutoPublishAlias: !Ref Blank", "warning sam-invalid-value", "an empty string"),
            ("CodeUri: !Sub 's3://${Blank}/a'", "warning sam-code-location", "is a function"),
            (
                "EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: Lambda}}}",
                "error sam-missing-property",
                "`Destination`",
            ),
            ("Policies: [S3ReadPolcy: {BucketName: a}]", "error sam-policy", "no policy template `S3ReadPolcy`"),
            ("Policies: [VPCAccessPolicy: null]", "error sam-policy", "needs a map"),
            ("Policies: [VPCAccessPolicy]", "error sam-policy", "written as a managed policy"),
            ("Policies: [!If [C, Admin, {Statement: []}]]", "error sam-policy", "different kinds"),
        ],
    );
}

#[test]
fn events() {
    let rows = [
        ("{Type: API, Properties: {Path: /, Method: get}}", "error sam-event", "no event type `API`"),
        ("{Type: SQS, Properties: {Queu: arn}}", "error sam-unknown-property", "`Queu`"),
        ("{Type: SQS, Properties: {Queue: arn, BatchSize: '5'}}", "error sam-invalid-value", "a whole number"),
        ("{Type: S3, Properties: {Bucket: !Ref Blank, Events: a}}", "error sam-event", "`AWS::S3::Bucket`"),
        ("{Type: Cognito, Properties: {UserPool: !Ref Pool, Trigger: [A, A]}}", "error sam-event", "already has"),
        ("{Type: HttpApi}, Again: {Type: HttpApi}", "error sam-event", "already has a route"),
        ("{Type: HttpApi, Properties: {Auth: {Authorizer: AWS_IAM}}}", "error sam-api-auth", "no authorizer"),
        ("{Type: Api, Properties: {Path: /, Method: get, Auth: {Authorizer: NONE}}}", "error sam-api-auth", "`NONE`"),
        (
            "{Type: Schedule, Properties: {Schedule: a, Enabled: !Ref Blank}}",
            "warning sam-ignored-setting",
            "always on",
        ),
        ("{Type: MQ, Properties: {Broker: b, SourceAccessConfigurations: []}}", "error sam-event", "`BASIC_AUTH`"),
    ];
    for (event, head, words) in rows {
        each_draws("Function", &[(&format!("Events: {{Call: {event}}}"), head, words)]);
    }
}

#[test]
fn apis() {
    each_draws(
        "Api",
        &[
            ("StageName: 1", "error sam-invalid-value", "must be a string"),
            ("StageName: a, Cors: {AllowCredentials: true}", "error sam-conflicting-properties", "every origin"),
            (
                "StageName: a, Cors: x, DefinitionBody: {swagger: 2}",
                "error sam-api-definition",
                "no OpenAPI definition",
            ),
            (
                "StageName: a, Auth: {DefaultAuthorizer: B, Authorizers: {A: {}}}",
                "error sam-api-auth",
                "no authorizer `B`",
            ),
            (
                "StageName: a, Auth: {DefaultAuthorizer: !If [C, AWS_IAM, NONE]}",
                "warning sam-ignored-setting",
                "leaves the API open",
            ),
            ("StageName: a, Domain: {DomainName: a}", "error sam-missing-property", "`CertificateArn`"),
        ],
    );
    each_draws(
        "HttpApi",
        &[
            ("DefinitionUri: api.yaml, Tags: {a: b}", "error sam-api-definition", "`Tags`"),
            (
                "Auth: {Authorizers: {A: {JwtConfiguration: {issuer: a}}}}",
                "error sam-missing-property",
                "`IdentitySource`",
            ),
        ],
    );
}

#[test]
fn connectors() {
    each_draws(
        "Connector",
        &[
            ("Source: {Id: Pool}, Destination: {Id: Pool}, Permissions: [Read]", "error sam-connector", "no connector"),
            ("Source: {Id: Pol}, Destination: {Id: Pool}, Permissions: [Read]", "error sam-connector", "`Pol`"),
            (
                "Source: {Type: AWS::Lambda::Function}, Destination: {Type: AWS::S3::Bucket, Arn: a}, Permissions: [Read]",
                "error sam-missing-property",
                "`RoleName`",
            ),
        ],
    );
}

#[test]
fn a_mistake_in_globals_is_reported_once() {
    for globals in ["Runtim: a", "Runtime: a, Layers: b"] {
        let found = findings(&format!(
            "Transform: AWS::Serverless-2016-10-31\nGlobals: {{Function: {{Handler: a, CodeUri: b, {globals}}}}}\n\
             Resources: {{A: {{Type: AWS::Serverless::Function}}, B: {{Type: AWS::Serverless::Function}}}}"
        ));
        assert!(matches!(&found[..], [only] if only.starts_with("2 error")), "{found:#?}");
    }
}

#[test]
fn what_runs_first_may_mend_what_sam_would_refuse() {
    for first in ["AWS::LanguageExtensions", "OurMacro"] {
        let found = findings(&format!(
            "Transform: [{first}, AWS::Serverless-2016-10-31]\nResources:\n  A:\n    Type: AWS::Serverless::Function\n    \
             Properties: {{Runtime: a, Handler: b, CodeUri: !Sub 's3://b/${{AWS::Region}}', AutoPublishAlias: !Sub a}}"
        ));
        assert!(found.iter().all(|finding| !finding.contains(" sam-")), "{found:#?}");
    }
}
