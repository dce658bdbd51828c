//! Resource and trust policies that let anyone in.

use super::IAM_PRACTICES;
use crate::catalogue::{Constraint, Severity, rule};
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::requirement::left_out;
use crate::rules::iam::{Kind, has_effect, one_or_many, policies};
use crate::rules::{Cx, check};

pub(super) const PRINCIPAL: &str =
    "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_principal.html";

/// Condition keys that any caller can meet.
const OPEN_KEYS: [&str; 7] = [
    "aws:SecureTransport",
    "aws:Referer",
    "aws:UserAgent",
    "aws:RequestedRegion",
    "s3:TlsVersion",
    "s3:x-amz-acl",
    "s3:x-amz-server-side-encryption",
];

rule!(BUCKET {
    id: "public-bucket-policy",
    constraint: ("callers-named", documented(PRINCIPAL)),
    category: Security,
    summary: "A bucket's policy lets anyone in.",
    explanation: "The principal `*` with no condition on the caller means everyone on the internet, signed in or not.",
    cure: "Name the principals, or serve public files through CloudFront with an origin access control.",
    sources: &[PRINCIPAL],
    example: "
          Resources:
            Read:
              Type: AWS::S3::BucketPolicy
              Properties:
                Bucket: reports
                PolicyDocument:
                  Statement:
                    - Effect: Allow
        -             Principal: '*'
        +             Principal: {AWS: !Ref AWS::AccountId}
                      Action: s3:GetObject
                      Resource: !Sub arn:${AWS::Partition}:s3:::reports/*
    ",
});

rule!(MESSAGING {
    id: "public-queue-or-topic",
    constraint: ("callers-named", documented(PRINCIPAL)),
    category: Security,
    summary: "A queue's or a topic's policy lets anyone in.",
    explanation: "Anyone who learns its name can send it messages or read them, as far as the actions allow.",
    cure: "Name the principal, or add a condition on `aws:SourceArn`, `aws:SourceAccount` or `aws:PrincipalOrgID`.",
    sources: &[PRINCIPAL],
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
            Send:
              Type: AWS::SQS::QueuePolicy
              Properties:
                Queues: [!Ref Jobs]
                PolicyDocument:
                  Statement:
                    - Effect: Allow
        >             Principal: '*'
                      Action: sqs:SendMessage
                      Resource: !GetAtt Jobs.Arn
        +             Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
    ",
});

rule!(KEY {
    id: "public-key-policy",
    constraint: ("callers-named", documented(PRINCIPAL)),
    category: Security,
    summary: "A KMS key's policy lets every AWS account in.",
    explanation: "Any account that learns the key's ARN can give its own users the statement's actions on it.",
    cure: "Name the principal, or add a condition on `kms:CallerAccount`.",
    sources: &["https://docs.aws.amazon.com/kms/latest/developerguide/key-policy-overview.html"],
    example: "
          Resources:
            Key:
              Type: AWS::KMS::Key
              Properties:
                KeyPolicy:
                  Statement:
                    - Effect: Allow
        -             Principal: {AWS: '*'}
        +             Principal: {AWS: !Ref AWS::AccountId}
                      Action: kms:*
                      Resource: '*'
    ",
});

rule!(OTHER {
    id: "public-resource-policy",
    constraint: ("callers-named", documented(PRINCIPAL)),
    category: Security,
    summary: "The policy of a secret, repository, table, stream, vault, bus or search domain lets anyone in.",
    explanation: "The principal `*` with no condition on the caller means every AWS account.",
    cure: "Name the principal, or add a condition on `aws:PrincipalOrgID` or `aws:PrincipalAccount`.",
    sources: &[PRINCIPAL],
    example: "
          Resources:
            Images:
              Type: AWS::ECR::Repository
              Properties:
                RepositoryPolicyText:
                  Statement:
                    - Effect: Allow
        >             Principal: '*'
                      Action: ecr:BatchGetImage
        +             Condition: {StringEquals: {aws:PrincipalOrgID: o-a1b2c3d4e5}}
    ",
});

rule!(ROLE {
    id: "public-role",
    constraint: ("callers-named", documented(PRINCIPAL)),
    category: Security,
    summary: "Every AWS account may assume a role.",
    explanation: "Anyone who learns the role's ARN gets all its permissions.",
    cure: "Name the accounts or roles that may assume it, or add a condition on `aws:PrincipalOrgID`.",
    sources: &[PRINCIPAL, IAM_PRACTICES],
    example: "
          Resources:
            Deploy:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
                  Statement:
                    - Effect: Allow
        -             Principal: {AWS: '*'}
        +             Principal: {AWS: !Ref AWS::AccountId}
                      Action: sts:AssumeRole
    ",
});

check!(Resource, ["AWS::S3::BucketPolicy", "AWS::S3::AccessPoint"], [BUCKET], |cx, owner| {
    check_principals(cx, &BUCKET, owner, Guard::ALWAYS);
});

check!(
    Resource,
    ["AWS::SQS::QueuePolicy", "AWS::SQS::QueueInlinePolicy", "AWS::SNS::TopicPolicy", "AWS::SNS::TopicInlinePolicy"],
    [MESSAGING],
    |cx, owner| check_principals(cx, &MESSAGING, owner, Guard::ALWAYS)
);

check!(Resource, ["AWS::KMS::Key", "AWS::KMS::ReplicaKey"], [KEY], |cx, key| {
    check_principals(cx, &KEY, key, Guard::ALWAYS);
});

check!(Resource, ["AWS::IAM::Role"], [ROLE], |cx, role| check_principals(cx, &ROLE, role, Guard::ALWAYS));

check!(
    Resource,
    [
        "AWS::Backup::BackupVault",
        "AWS::CodeArtifact::Domain",
        "AWS::CodeArtifact::Repository",
        "AWS::DynamoDB::GlobalTable",
        "AWS::DynamoDB::Table",
        "AWS::ECR::RegistryPolicy",
        "AWS::ECR::Repository",
        "AWS::Events::EventBus",
        "AWS::Kinesis::ResourcePolicy",
        "AWS::SecretsManager::ResourcePolicy",
    ],
    [OTHER],
    |cx, owner| check_principals(cx, &OTHER, owner, Guard::ALWAYS)
);

// In a VPC, or behind its own logins, a domain is meant to have an open policy.
check!(Resource, ["AWS::OpenSearchService::Domain", "AWS::Elasticsearch::Domain"], [OTHER], |cx, domain| {
    let is_outside = left_out(cx, domain, &["VPCOptions"]);
    let logins = domain.booleans_or("AdvancedSecurityOptions/Enabled", false);
    let has_no_logins = cx.guards().any(logins.filter(|&(_, is_on)| !is_on).map(|(logins, _)| logins.guard));
    check_principals(cx, &OTHER, domain, cx.guards().and(is_outside, has_no_logins));
});

fn check_principals(cx: &Cx, broken: &'static Constraint, owner: &Resource, is_reachable: Guard) {
    for policy in policies(cx, owner).filter(|policy| policy.kind() != Kind::Identity) {
        let fenced = cx.guards().any(policy.statements().map(|statement| fences(cx, &statement)));
        for statement in policy.statements() {
            let named = one_or_many(statement.get("Principal"))
                .chain(statement.at("Principal/AWS").into_iter().flat_map(one_or_many));
            let is_open = cx.guards().without(has_effect(cx, &statement, "Allow"), narrowed(cx, &statement));
            for anyone in named.filter(|principal| principal.is("*")) {
                let message = format!("`{}` allows the principal `*`, with no condition on who calls", owner.name);
                let mut finding = cx.report(broken, anyone, message);
                finding.only_if(is_open).only_if(is_reachable);
                if cx.guards().all([fenced, anyone.guard, is_open]).is_possible() {
                    finding.at_most(Severity::Warning).message += ", so only a `Deny` keeps strangers out";
                }
            }
        }
    }
}

/// When a statement is a `Deny` that may hit strangers and spare others.
fn fences(cx: &Cx, statement: &Value) -> Guard {
    let guards = cx.guards();
    let has_exception = guards.without(statement.guard, left_out(cx, statement, &["NotPrincipal"]));
    guards.and(has_effect(cx, statement, "Deny"), guards.or(narrowed(cx, statement), has_exception))
}

/// When a statement may have a condition that not every caller can meet.
pub(super) fn narrowed(cx: &Cx, statement: &Value) -> Guard {
    let is_narrow = |test: &&Value| !OPEN_KEYS.iter().any(|key| key.eq_ignore_ascii_case(test.name));
    cx.guards().any(statement.at("Condition/*/*").iter().filter(is_narrow).map(|test| test.guard))
}
