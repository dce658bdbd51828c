//! DNSSEC signing, and the keys that it needs.

use super::{MOST_COMPARED, ZONE, check_crowding, check_one_each};
use crate::catalogue::{Severity, coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::api::document;
use crate::rules::iam::{action_matches, has_effect, one_or_many};
use crate::rules::{Cx, StackCx, check, constraints};
use crate::words::{all_of, quote};

const SIGNING: &str = "AWS::Route53::DNSSEC";
const SIGNING_KEY: &str = "AWS::Route53::KeySigningKey";
const KMS_KEY: &str = "AWS::KMS::Key";
const KEY_ARN: &str = "KeyManagementServiceArn";
const KEY_HOME: &str = "us-east-1";
const ACTIONS: [&str; 3] = ["kms:DescribeKey", "kms:GetPublicKey", "kms:Sign"];

rule!(DNSSEC {
    id: "route53-dnssec",
    summary: "A zone cannot be signed with the keys that it is given.",
    explanation: "Signing starts only once the zone has an active key-signing key. Each of at most two has a KMS key of its own in us-east-1, which is `ECC_NIST_P256` and lets Route 53 sign.",
    cure: "Give the KMS key `KeySpec: ECC_NIST_P256` and `KeyUsage: SIGN_VERIFY`.",
    sources: &["https://docs.aws.amazon.com/Route53/latest/DeveloperGuide/dns-configuring-dnssec.html"],
    example: "
          Resources:
            Signer:
              Type: AWS::Route53::KeySigningKey
              Properties:
                HostedZoneId: Z0123456789ABCDEFGHIJ
                Name: signer
                Status: ACTIVE
        -       KeyManagementServiceArn: arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
        +       KeyManagementServiceArn: arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
    ",
});

#[rustfmt::skip]
constraints!([SIGNING_KEY], DNSSEC, [
    refuses(KEY_ARN).when(Of(KEY_ARN, KMS_KEY, &IsNotOrUnset("KeySpec", &["ECC_NIST_P256"])))
        .named("key-signs", preflight("pf-route53-keysigningkey-kms-keyspec")),
    refuses(KEY_ARN).when(Of(KEY_ARN, KMS_KEY, &Is("KeySpec", &["ECC_NIST_P256"])))
        .when(Of(KEY_ARN, KMS_KEY, &IsNotOrUnset("KeyUsage", &["SIGN_VERIFY"])))
        .named("key-signs", preflight("pf-route53-keysigningkey-kms-keyspec")),
    refuses(KEY_ARN).when(Of(KEY_ARN, KMS_KEY, &Is("Enabled", FALSE))).help("Enable the KMS key.")
        .named("key-is-enabled", preflight("pf-route53-keysigningkey-kms-key-enabled")),
]);

coded!(KEY_REGION {
    rule: DNSSEC,
    name: "key-region",
    evidence: preflight("pf-route53-keysigningkey-kms-key-region"),
    help: "Create the KMS key in a stack in us-east-1.",
    example: "
          Type: AWS::Route53::KeySigningKey
        - Properties: {KeyManagementServiceArn: 'arn:aws:kms:eu-west-1:111122223333:key/1a2b'}
        + Properties: {KeyManagementServiceArn: 'arn:aws:kms:us-east-1:111122223333:key/1a2b'}
    ",
});

coded!(KEY_POLICY {
    rule: DNSSEC,
    name: "key-policy-lets-sign",
    evidence: preflight(
        "pf-route53-keysigningkey-kms-key-policy-principal pf-route53-keysigningkey-kms-key-policy-actions"
    )
    .says(&["does not grant all the required permissions for DNSSEC usage."]),
    help: "Allow that service `kms:DescribeKey`, `kms:GetPublicKey` and `kms:Sign` in the key's `KeyPolicy`.",
    example: "
          Resources:
            Key:
              Type: AWS::KMS::Key
              Properties:
                KeySpec: ECC_NIST_P256
                KeyUsage: SIGN_VERIFY
        +       KeyPolicy:
        +         Statement: [{Effect: Allow, Principal: {Service: dnssec-route53.amazonaws.com}, Action: 'kms:*'}]
        >   Signer: {Type: AWS::Route53::KeySigningKey, Properties: {KeyManagementServiceArn: !GetAtt Key.Arn}}
    ",
});

check!(Resource, [SIGNING_KEY], [DNSSEC], check_kms_key);

fn check_kms_key(cx: &Cx, signer: &Resource) {
    let is_away = cx.region().is_some_and(|own| own.partition() == "aws" && own.name() != KEY_HOME);
    for (arn, key) in cx.targets(signer, KEY_ARN, KMS_KEY) {
        if is_away {
            let message = format!("`{KEY_ARN}` must be in {KEY_HOME}, but `{}` is created in {REGIONS}", key.name);
            cx.report(&KEY_REGION, arn, message);
        }
        key.at("KeyPolicy").into_iter().for_each(|policy| check_policy(cx, arn, key, document::read(cx, policy)));
    }
    for value in signer.present(KEY_ARN) {
        if let Some(arn) = Outline::of(value).and_then(|outline| outline.arn())
            && let Some(region) = arn.region.filter(|region| !region.is_empty() && *region != KEY_HOME)
            && arn.partition.is_none_or(|partition| partition == "aws")
        {
            let message = format!("`{KEY_ARN}` must be in {KEY_HOME}, but this ARN is in {}", quote(region));
            cx.report(&KEY_REGION, value, message);
        }
    }
}

fn check_policy(cx: &Cx, arn: Value, key: &Resource, policy: Value) {
    let guards = cx.guards();
    let allowed = |action| guards.any(one_or_many(policy.get("Statement")).map(|it| may_allow(cx, it, action)));
    let lacking = ACTIONS.map(|action| (action, guards.without(policy.guard, allowed(action))));
    let actions: Vec<_> = lacking.iter().filter(|(_, guard)| guard.is_possible()).map(|(action, _)| action).collect();
    if !actions.is_empty() {
        let message = format!(
            "the policy of `{}` does not allow {} to `dnssec-route53.amazonaws.com`",
            key.name,
            all_of(actions)
        );
        cx.report_use(&KEY_POLICY, arn, message).given(policy).only_if(guards.any(lacking.map(|(_, guard)| guard)));
    }
}

/// When a statement may allow Route 53 the action, as one that is not wholly known always may.
fn may_allow(cx: &Cx, statement: Value, action: &str) -> Guard {
    let guards = cx.guards();
    if !statement.has("Principal") || !statement.has("Action") {
        return statement.guard;
    }
    let is_open = |it: &Value| it.is("*") || !it.is_present();
    let named = |path| statement.at(path).into_iter().flat_map(one_or_many);
    let services = named("Principal/Service").filter(|it| it.text().is_none_or(|name| name.contains("dnssec")));
    let principals = services.chain(named("Principal/AWS").filter(is_open));
    let actions = named("Action").filter(|it| it.text().is_none_or(|pattern| action_matches(pattern, action)));
    let covered = guards.and(guards.any(principals.map(|it| it.guard)), guards.any(actions.map(|it| it.guard)));
    guards.without(covered, has_effect(cx, &statement, "Deny"))
}

coded!(OWN_KEY {
    rule: DNSSEC,
    name: "kms-keys-differ",
    evidence: preflight("pf-route53-keysigningkey-kmsarn-unique-per-zone"),
    help: "Give each a KMS key of its own.",
    example: "
          Resources:
            Old: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: Z1, KeyManagementServiceArn: one}}
        -   New: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: Z1, KeyManagementServiceArn: one}}
    ",
});

coded!(KEY_COUNT {
    rule: DNSSEC,
    name: "two-keys-per-zone",
    evidence: preflight("pf-route53-keysigningkey-max-2-per-zone"),
    help: "Remove the oldest.",
    example: "
          Resources:
            First: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: Z1}}
            Second: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: Z1}}
        -   Third: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: Z1}}
    ",
});

check!(Claims, [SIGNING_KEY], [DNSSEC], |cx| {
    check_one_each(cx, &OWN_KEY, SIGNING_KEY, &["HostedZoneId", KEY_ARN]);
    let zones = cx.resources_of(SIGNING_KEY).flat_map(|signer| signer.present("HostedZoneId"));
    check_crowding(cx, &KEY_COUNT, zones, (2, "key-signing keys"));
});

coded!(NEEDS_KEY {
    rule: DNSSEC,
    name: "needs-active-key",
    evidence: preflight("pf-route53-dnssec-requires-ksk pf-route53-dnssec-requires-active-ksk"),
    help: "Give the zone an `AWS::Route53::KeySigningKey` with `Status: ACTIVE`, and name that in `DependsOn`.",
    example: "
          Resources:
            Zone: {Type: AWS::Route53::HostedZone}
        -   Signer: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: !Ref Zone, Status: INACTIVE}}
        +   Signer: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: !Ref Zone, Status: ACTIVE}}
        >   Signing: {Type: AWS::Route53::DNSSEC, Properties: {HostedZoneId: !Ref Zone}}
    ",
});

coded!(WAITS {
    rule: DNSSEC,
    name: "waits-for-key",
    evidence: preflight("pf-route53-dnssec-dependson-ksk")
        .says(&["Hosted zone with ID '{}' does not have a Key Signing Key in ACTIVE status."]),
    help: "Name the key-signing key in `DependsOn`.",
    example: "
          Resources:
            Zone: {Type: AWS::Route53::HostedZone}
            Signer: {Type: AWS::Route53::KeySigningKey, Properties: {HostedZoneId: !Ref Zone, Status: ACTIVE}}
        -   Signing: {Type: AWS::Route53::DNSSEC, Properties: {HostedZoneId: !Ref Zone}}
        +   Signing: {Type: AWS::Route53::DNSSEC, DependsOn: Signer, Properties: {HostedZoneId: !Ref Zone}}
    ",
});

check!(Stack, [SIGNING], [DNSSEC], check_signing);

fn check_signing(cx: &StackCx) {
    let signers: Vec<_> = cx.resources_of(SIGNING_KEY).take(MOST_COMPARED).collect();
    for signing in cx.session.budget.until_stopped(cx.resources_of(SIGNING)) {
        for (id, zone) in cx.targets(signing, "HostedZoneId", ZONE) {
            let is_other = |it: Value| {
                it.text().is_some() || cx.target(it).is_some_and(|it| it.type_name == ZONE && it.index != zone.index)
            };
            let mut own = signers.clone();
            own.retain(|signer| !signer.at("HostedZoneId").into_iter().all(is_other));
            // A zone with no key here may have got one from another stack, or by hand.
            let has_key = cx.guards().implies(id.guard, cx.guards().any(own.iter().map(|signer| signer.guard)));
            let severity = if has_key { Severity::Error } else { Severity::Warning };
            own.retain(|signer| !signer.at("Status").iter().all(|status| status.is("INACTIVE")));
            let Some(first) = own.first() else {
                let message =
                    format!("`{}` signs `{}`, which has no active key-signing key here", signing.name, zone.name);
                cx.report_use(&NEEDS_KEY, id, message).at_most(severity);
                continue;
            };
            if !cx.waits_for(signing, |index| own.iter().any(|signer| signer.index == index)) {
                let message = format!("`{}` does not wait for the key-signing key `{}`", signing.name, first.name);
                let is_sure = !cx.targets(first, "HostedZoneId", ZONE).is_empty();
                cx.report_use(&WAITS, id, message)
                    .only_if(cx.guards().any(own.iter().map(|signer| signer.guard)))
                    .at_most(if is_sure { Severity::Error } else { Severity::Warning });
            }
        }
    }
}
