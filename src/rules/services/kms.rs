//! KMS keys and aliases. Their policies are judged with all other policies.

use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Choice, Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const KEY: &str = "AWS::KMS::Key";
const REPLICA: &str = "AWS::KMS::ReplicaKey";
const HMAC: &[&str] = &["HMAC_224", "HMAC_256", "HMAC_384", "HMAC_512"];
const SIGNING_CURVES: &[&str] = &["ECC_SECG_P256K1", "ECC_NIST_EDWARDS25519"];
const SYMMETRIC: &[&str] = &["SYMMETRIC_DEFAULT"];

rule!(KEY_KIND {
    id: "kms-key-kind",
    summary: "A key's usage or rotation does not suit its `KeySpec`.",
    explanation: "Each kind of key has its own uses, and `KeyUsage` is `ENCRYPT_DECRYPT` unless it is set. KMS rotates only the symmetric keys whose material it made.",
    cure: "Set the `KeyUsage` that the kind of key has.",
    sources: &["https://docs.aws.amazon.com/kms/latest/APIReference/API_CreateKey.html"],
    example: "
          Resources:
            Signing:
              Type: AWS::KMS::Key
              Properties:
                KeySpec: ECC_NIST_P256
                KeyUsage: SIGN_VERIFY
        -       EnableKeyRotation: true
    ",
});

constraints!(
    [KEY],
    KEY_KIND,
    [
        one_of("KeyUsage", &["ENCRYPT_DECRYPT"])
            .when(IsOrUnset("KeySpec", SYMMETRIC))
            .help("Set a `KeySpec` that has this use, such as `ECC_NIST_P256` to sign.")
            .named("symmetric-usage", preflight("pf-kms-key-spec-usage")),
        one_of("KeyUsage", &["GENERATE_VERIFY_MAC"])
            .when(Is("KeySpec", HMAC))
            .named("hmac-usage", preflight("pf-kms-key-spec-usage")),
        one_of("KeyUsage", &["ENCRYPT_DECRYPT", "SIGN_VERIFY"])
            .when(StartsWith("KeySpec", "RSA_"))
            .named("rsa-usage", preflight("pf-kms-key-spec-usage")),
        one_of("KeyUsage", &["SIGN_VERIFY", "KEY_AGREEMENT"])
            .when(StartsWith("KeySpec", "ECC_NIST_P"))
            .named("ecc-usage", preflight("pf-kms-key-spec-usage")),
        one_of("KeyUsage", &["SIGN_VERIFY"])
            .when(Is("KeySpec", SIGNING_CURVES))
            .named("ecc-usage", preflight("pf-kms-key-spec-usage")),
        one_of("KeyUsage", &["SIGN_VERIFY"])
            .when(StartsWith("KeySpec", "ML_DSA_"))
            .named("ml-dsa-usage", preflight("pf-kms-key-spec-usage")),
        requires(&["KeyUsage"])
            .when(Is("KeySpec", HMAC))
            .help("Set it to `GENERATE_VERIFY_MAC`.")
            .named("needs-usage", preflight("pf-kms-key-spec-usage")),
        requires(&["KeyUsage"])
            .when(StartsWith("KeySpec", "ECC_"))
            .help("Set it to `SIGN_VERIFY` or `KEY_AGREEMENT`.")
            .named("needs-usage", preflight("pf-kms-key-spec-usage")),
        requires(&["KeyUsage"])
            .when(StartsWith("KeySpec", "ML_DSA_"))
            .help("Set it to `SIGN_VERIFY`.")
            .named("needs-usage", preflight("pf-kms-key-spec-usage")),
        none_of("EnableKeyRotation", &["true"])
            .when(IsNot("KeySpec", SYMMETRIC))
            .help("Remove it: only symmetric encryption keys are rotated.")
            .named("rotation-needs-symmetric", preflight("pf-kms-key-rotation")),
        none_of("EnableKeyRotation", &["true"])
            .when(Is("Origin", &["EXTERNAL"]))
            .help("Remove it: imported material is not rotated on a schedule.")
            .named("imported-has-no-rotation", preflight("pf-kms-key-rotation")),
        none_of("Origin", &["EXTERNAL"])
            .when(StartsWith("KeySpec", "ML_DSA_"))
            .help("Remove it: KMS makes the material of these keys itself.")
            .named("ml-dsa-is-not-imported", preflight("pf-kms-key-origin")),
    ]
);

coded!(CHINA_ONLY {
    rule: KEY_KIND,
    name: "sm2-is-for-china",
    evidence: preflight("pf-kms-key-spec-region").says(&["KeySpec SM2 is not supported in this Region"]),
    help: "Use an `ECC_` or an `RSA_` key.",
    example: "
          Type: AWS::KMS::Key
        - Properties: {KeySpec: SM2, KeyUsage: SIGN_VERIFY}
        + Properties: {KeySpec: ECC_NIST_P256, KeyUsage: SIGN_VERIFY}
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [KEY], [KEY_KIND], |cx, key| {
    if cx.environment.partition().is_some_and(|partition| partition != "aws-cn") {
        for (spec, _) in key.texts("KeySpec").filter(|&(_, spec)| spec == "SM2") {
            cx.report(&CHINA_ONLY, spec, format!("`KeySpec` is `SM2`, which only China's regions have, not {REGIONS}"));
        }
    }
});

rule!(POLICY_TEXT {
    id: "kms-policy-characters",
    constraint: ("latin-1", preflight("pf-kms-key-policy-charset")),
    category: Iam,
    summary: "A key policy holds a character that KMS does not take.",
    explanation: "KMS takes only the characters of Latin-1 in a policy, even in a `Sid`. Curly quotes and long dashes are not among them.",
    cure: "Write it in plain ASCII.",
    example: r#"
          Resources:
            Key:
              Type: AWS::KMS::Key
              Properties:
                KeyPolicy:
                  Version: "2012-10-17"
                  Statement:
        -           - Sid: Owner – full access
        +           - Sid: Owner - full access
                      Effect: Allow
                      Principal: {AWS: !Ref "AWS::AccountId"}
                      Action: "kms:*"
                      Resource: "*"
    "#,
});

check!(Resource, [KEY, REPLICA], [POLICY_TEXT], |cx, key| {
    let mut pending = key.present("KeyPolicy");
    while let Some(part) = pending.pop() {
        let mut characters = part.known_parts().chain([part.name]).flat_map(str::chars);
        if let Some(odd) = characters.find(|&character| character > '\u{ff}') {
            let message = format!("`{}` holds `{odd}`, but a key policy may hold only Latin-1", part.name);
            cx.report(&POLICY_TEXT, part, message);
            continue;
        }
        let children = part.items().or(part.members()).unwrap_or_default();
        pending.extend(children.iter().flat_map(Choice::each).filter(Value::is_present));
    }
});

rule!(PRIMARY {
    id: "kms-replica",
    constraint: (
        "primary-is-elsewhere",
        preflight("pf-kms-replica-primary-arn").says(&["cannot have a replica because it contains the primary."])
    ),
    summary: "A replica's primary is not a multi-Region key in another region.",
    explanation: "A replica copies a key whose id starts with `mrk-` from another region of the same partition. So the two cannot be in one stack.",
    cure: "Deploy the replica in a stack of another region, and pass it the primary's ARN.",
    example: "
          Resources:
        -   Primary: {Type: AWS::KMS::Key, Properties: {MultiRegion: true}}
            Copy:
              Type: AWS::KMS::ReplicaKey
              Properties:
        -       PrimaryKeyArn: !GetAtt Primary.Arn
        +       PrimaryKeyArn: arn:aws:kms:eu-west-1:111122223333:key/mrk-1234abcd12ab34cd56ef1234567890ab
                KeyPolicy:
                  Statement: [{Effect: Allow, Principal: {AWS: !Ref AWS::AccountId}, Action: 'kms:*', Resource: '*'}]
    ",
});

#[rustfmt::skip]
constraints!([REPLICA], PRIMARY, [
    takes_arn("PrimaryKeyArn", &["kms"]).help("Give the primary key's ARN.")
        .named("primary-is-arn", preflight("pf-kms-replica-primary-arn")),
]);

coded!(MULTI_REGION {
    rule: PRIMARY,
    name: "primary-is-multi-region",
    evidence: preflight("pf-kms-replica-primary-arn"),
    help: "Give the ARN of a key that was made with `MultiRegion: true`.",
    example: "
          Type: AWS::KMS::ReplicaKey
        - Properties: {PrimaryKeyArn: 'arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab'}
        + Properties: {PrimaryKeyArn: 'arn:aws:kms:eu-west-1:111122223333:key/mrk-1234abcd12ab34cd56ef1234567890ab'}
    ",
});

check!(Resource, [REPLICA], [PRIMARY], check_primary);

fn check_primary(cx: &Cx, replica: &Resource) {
    let own = cx.region();
    for primary in replica.present("PrimaryKeyArn") {
        let Some(arn) = Outline::of(primary).and_then(|outline| outline.arn()) else { continue };
        if arn.service != Some("kms") {
            continue;
        }
        if let Some(key) = cx.target(primary).filter(|key| key.type_name == KEY) {
            let message = format!("`PrimaryKeyArn` is that of `{}`, which is in the same region", key.name);
            cx.report_use(&PRIMARY, primary, message);
        } else if !arn.resource_may_start_with("key/mrk-") {
            let message =
                format!("`PrimaryKeyArn` is {}, but a multi-Region key's id starts with `mrk-`", primary.shown());
            cx.report(&MULTI_REGION, primary, message);
        } else if own.is_some_and(|own| arn.region == Some(own.name())) {
            cx.report(&PRIMARY, primary, format!("`PrimaryKeyArn` is in the stack's own region, {REGIONS}"));
        } else if let Some(partition) = arn.foreign_partition(cx.environment.partition()) {
            let message = format!("`PrimaryKeyArn` is in the partition {}, which is not the stack's", quote(partition));
            cx.report(&PRIMARY, primary, message).help("Keep both keys in one partition.").without_aws();
        }
    }
}

rule!(ALIAS {
    id: "kms-alias",
    constraint: ("no-reserved-prefix", preflight("pf-kms-alias-name")),
    summary: "An alias has a name that AWS keeps for itself, or points at another alias.",
    explanation: "Names under `alias/aws/` belong to the keys that AWS manages. An alias points at a key.",
    cure: "Choose a name outside `alias/aws/`, and give the key's id or ARN.",
    sources: &["https://docs.aws.amazon.com/kms/latest/APIReference/API_CreateAlias.html"],
    example: "
          Resources:
            Key: {Type: AWS::KMS::Key}
            Name:
              Type: AWS::KMS::Alias
              Properties:
                TargetKeyId: !Ref Key
        -       AliasName: alias/aws/orders
        +       AliasName: alias/orders
    ",
});

#[rustfmt::skip]
constraints!(["AWS::KMS::Alias"], ALIAS, [
    matches("AliasName", "(?!alias/.*:).*", "hold no colon").broken_by("alias/shop:orders")
        .help("Keep to letters, digits and `/_-`.").named("name-has-no-colon", preflight("pf-kms-alias-name")),
    in_own_account("TargetKeyId").help("Create the alias in the key's account.")
        .named("key-account", preflight("pf-kms-alias-target")
            .says(&["This operation cannot be called cross account"])),
]);

coded!(TARGET_IS_KEY {
    rule: ALIAS,
    name: "target-is-key",
    evidence: preflight("pf-kms-alias-target"),
    help: "Give the key's id or ARN.",
    example: "
          Type: AWS::KMS::Alias
        - Properties: {TargetKeyId: alias/orders}
        + Properties: {TargetKeyId: !ImportValue key}
    ",
});

check!(Resource, ["AWS::KMS::Alias"], [ALIAS], |cx, alias| {
    for name in alias.present("AliasName").into_iter().filter(|name| name.known_start().starts_with("alias/aws/")) {
        let message = format!("`AliasName` is {}, but `alias/aws/` is kept for AWS's own keys", name.shown());
        cx.report(&ALIAS, name, message).help("Choose another name.");
    }
    for target in alias.present("TargetKeyId") {
        let is_alias = cx.target(target).is_some_and(|other| other.type_name == alias.type_name);
        if is_alias || target.known_start().starts_with("alias/") || target.holds(":alias/") {
            let message = format!("`TargetKeyId` takes a key, but {} is an alias", target.shown());
            cx.report(&TARGET_IS_KEY, target, message);
        }
    }
});
