//! Secrets and their rotation.

mod passwords;
mod rotation;
#[cfg(test)]
mod tests;

use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Resource, Source};
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::{Cx, check, constraints};
use crate::template::Pseudo;

const SECRET: &str = "AWS::SecretsManager::Secret";
const SCHEDULE: &str = "AWS::SecretsManager::RotationSchedule";
const ATTACHMENT: &str = "AWS::SecretsManager::SecretTargetAttachment";

rule!(VALUE {
    id: "secretsmanager-secret",
    summary: "A secret's name, or the way in which its value is made, is refused.",
    explanation: "A value is either given or generated. A generated one goes into `SecretStringTemplate` under `GenerateStringKey`, so each needs the other.",
    cure: "Give `SecretStringTemplate` and `GenerateStringKey` together, or neither.",
    sources: &[
        "https://docs.aws.amazon.com/secretsmanager/latest/apireference/API_CreateSecret.html",
        "https://docs.aws.amazon.com/secretsmanager/latest/apireference/API_GetRandomPassword.html"
    ],
    example: r#"
          Resources:
            Login:
              Type: AWS::SecretsManager::Secret
              Properties:
        >       GenerateSecretString:
                  SecretStringTemplate: '{"username": "orders"}'
        +         GenerateStringKey: password
    "#,
});

constraints!(
    [SECRET],
    VALUE,
    [
        matches("Name", r"[\w/+=.@!-]+", "hold only letters, digits and `/_+=.@-`")
            .help("Rename it.")
            .named("name-form", preflight("pf-secretsmanager-secret-name")),
        exclusive(&["SecretString", "GenerateSecretString"])
            .help("Keep one of the two.")
            .named("one-value", preflight("pf-secretsmanager-secret-string-exclusive")),
        requires(&["GenerateStringKey"])
            .within("GenerateSecretString")
            .when(Set("SecretStringTemplate"))
            .named("template-needs-key", preflight("pf-secretsmanager-generate-secret-string")),
        requires(&["SecretStringTemplate"])
            .within("GenerateSecretString")
            .when(Set("GenerateStringKey"))
            .named("key-needs-template", preflight("pf-secretsmanager-generate-secret-string")),
        range("GenerateSecretString/PasswordLength", 1.0, 4_096.0)
            .help("Leave it out for 32 characters.")
            .named("password-length-range", preflight("pf-secretsmanager-generate-secret-string")),
    ]
);

#[rustfmt::skip]
constraints!([SECRET], VALUE, [
    in_own_region("KmsKeyId").help("Use a key of the stack's region.")
        .named("key-region", preflight("pf-secretsmanager-kms-key")),
    matches("KmsKeyId", "(?!(.*:)?alias/aws/(?!secretsmanager$)).*", "not be AWS's key for another service")
        .broken_by("alias/aws/s3").help("Leave it out, or use a key of your own.")
        .named("key-is-usable", preflight("pf-secretsmanager-kms-key").says(&["Access to KMS is not allowed"])),
    matches("ReplicaRegions/*/Region", r"[a-z]{2,4}(-[a-z]+)+-\d+", "be a region, such as `eu-west-1`")
        .help("Give a region's name.")
        .named("replica-region-form", preflight("pf-secretsmanager-replica-regions")
            .says(&["Invalid replica region."])),
]);

coded!(REPLICA_ELSEWHERE {
    rule: VALUE,
    name: "replica-is-elsewhere",
    evidence: preflight("pf-secretsmanager-replica-regions").says(&["Invalid replica region."]),
    help: "List only the other regions.",
    example: "
          Type: AWS::SecretsManager::Secret
        - Properties: {ReplicaRegions: [{Region: !Ref AWS::Region}]}
        + Properties: {ReplicaRegions: [{Region: eu-west-1}]}
    ",
});

check!(Resource, [SECRET], [VALUE], |cx, secret| {
    for region in secret.present("ReplicaRegions/*/Region") {
        let is_pseudo = region.unknown().is_some_and(|unknown| unknown.source == Source::Pseudo(Pseudo::Region));
        if is_pseudo || cx.region().is_some_and(|own| region.is(own.name())) {
            cx.report(&REPLICA_ELSEWHERE, region, "a replica's `Region` is the one that the secret itself is in");
        }
    }
});

rule!(ROTATION {
    id: "secretsmanager-rotation",
    summary: "A secret's rotation has two schedules, no function or two, or a schedule out of range.",
    explanation: "It runs every 1 to 1,000 days or on an expression, within a window of whole hours.",
    cure: "Keep one of the two.",
    sources: &["https://docs.aws.amazon.com/secretsmanager/latest/apireference/API_RotationRulesType.html"],
    example: "
          Parameters:
            Secret: {Type: String}
          Resources:
            Rotation:
              Type: AWS::SecretsManager::RotationSchedule
              Properties:
                SecretId: !Ref Secret
                RotationRules:
                  AutomaticallyAfterDays: 30
        -         ScheduleExpression: rate(30 days)
    ",
});

constraints!(
    [SCHEDULE],
    ROTATION,
    [
        exclusive(&["RotationRules/AutomaticallyAfterDays", "RotationRules/ScheduleExpression"])
            .named("one-schedule", preflight("pf-secretsmanager-rotation-rules")),
        exclusive(&["RotationLambdaARN", "HostedRotationLambda"])
            .named("one-function", preflight("pf-secretsmanager-rotation-lambda")),
        range("RotationRules/AutomaticallyAfterDays", 1.0, 1_000.0)
            .help("Give a number of days in that range.")
            .named("days-range", preflight("pf-secretsmanager-rotation-rules")),
        matches("RotationRules/Duration", r"(0?[1-9]|1\d|2[0-4])h", "be 1 to 24 hours, such as `3h`")
            .help("Give it in hours.")
            .named("duration-form", preflight("pf-secretsmanager-rotation-rules")),
        takes_arn("RotationLambdaARN", &["lambda"])
            .help("Give the function's ARN.")
            .named("function-is-arn", preflight("pf-secretsmanager-rotation-lambda")),
    ]
);

coded!(ONE_SCHEDULE {
    rule: ROTATION,
    name: "one-rotation-a-secret",
    evidence: preflight("pf-secretsmanager-rotation-schedule-unique")
        .says(&["A previous rotation isn't complete. That rotation will be reattempted."]),
    example: "
          Resources:
            Daily: {Type: AWS::SecretsManager::RotationSchedule, Properties: {SecretId: orders}}
        -   Weekly: {Type: AWS::SecretsManager::RotationSchedule, Properties: {SecretId: orders}}
    ",
});

check!(Stack, [SCHEDULE], [ROTATION], |cx| {
    for clash in clashes(cx, cx.stack.resources_of(SCHEDULE).map(|schedule| Claims::at(cx, schedule, &["SecretId"]))) {
        let message = format!("`SecretId` names the secret that `{}` already rotates", clash.earlier_owner);
        clash.report(cx, &ONE_SCHEDULE, message);
    }
});

const TARGET_TYPES: &[&str] = &[
    "AWS::RDS::DBInstance",
    "AWS::RDS::DBCluster",
    "AWS::Redshift::Cluster",
    "AWS::RedshiftServerless::Namespace",
    "AWS::DocDB::DBInstance",
    "AWS::DocDB::DBCluster",
    "AWS::DocDBElastic::Cluster",
];

rule!(TARGET {
    id: "secretsmanager-target-attachment",
    constraint: (
        "secret-is-json",
        preflight("pf-secretsmanager-target-attachment").says(&["Failed to parse secret string while CREATE"])
    ),
    summary: "A secret is attached to a database, but cannot take its address.",
    explanation: "An attachment adds the database's host and port to the secret, whose value must therefore be a JSON object.",
    cure: "Make the value a JSON object, with `SecretStringTemplate` and `GenerateStringKey` if it is generated.",
    example: r#"
          Resources:
            Login:
              Type: AWS::SecretsManager::Secret
              Properties:
                GenerateSecretString:
                  PasswordLength: 32
        +         SecretStringTemplate: '{"username": "orders"}'
        +         GenerateStringKey: password
            Link:
              Type: AWS::SecretsManager::SecretTargetAttachment
        >     Properties: {SecretId: !Ref Login, TargetId: orders, TargetType: AWS::RDS::DBInstance}
    "#,
});

#[rustfmt::skip]
constraints!([ATTACHMENT], TARGET, [
    // The list is the reference's. No refusal is on record, and the CDK also writes `AWS::RDS::DBProxy`.
    one_of("TargetType", TARGET_TYPES).warns().help("Only RDS, Redshift and DocumentDB databases are documented.")
        .named("target-type", preflight("pf-secretsmanager-target-attachment")),
]);

check!(Resource, [ATTACHMENT], [TARGET], check_attached_value);

fn check_attached_value(cx: &Cx, attachment: &Resource) {
    for (id, secret) in cx.targets(attachment, "SecretId", SECRET) {
        // A key without its template is reported as that.
        let generators = secret.present("GenerateSecretString").into_iter().filter(|it| it.lacks("GenerateStringKey"));
        let bare = generators.flat_map(|generator| generator.absent("SecretStringTemplate"));
        let given = secret.present("SecretString").into_iter();
        let plain = given.filter(|value| value.known_start().trim_start().starts_with(|first: char| first != '{'));
        // A value that is written out may be a placeholder, which someone has since replaced.
        for (cause, severity) in bare.map(|it| (it, Severity::Error)).chain(plain.map(|it| (it, Severity::Warning))) {
            let message = format!("`SecretId` is `{}`, whose value is not a JSON object", secret.name);
            cx.report_use(&TARGET, id, message).given(cause).at_most(severity);
        }
    }
}
