//! Whether a notification's destination lets S3 in by the time that the bucket is created.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::BUCKET;
use super::notifications::{FUNCTIONS, GUIDE, QUEUES};
use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::readings::readings;
use crate::rules::services::lambda::{FUNCTION, PERMISSION, function_of};
use crate::rules::services::sqs::QUEUE;
use crate::rules::{Cx, StackCx, check, order};
use crate::template::{Expr, ExprKind};

/// The types that grant access to a destination, and where each names it.
const GRANTS: [(&str, &str); 3] =
    [(PERMISSION, "FunctionName"), ("AWS::SQS::QueuePolicy", "Queues/*"), ("AWS::SQS::QueueInlinePolicy", "Queue")];

const NOT_VALIDATED: &str = "Unable to validate the following destination configurations";

rule!(NOT_PERMITTED {
    id: "s3-notification-permission",
    constraint: (
        "grant-comes-first",
        refused("https://github.com/aws-samples/aws-control-tower-account-factory/pull/2").says(&[NOT_VALIDATED])
    ),
    summary: "A bucket notifies a function or a queue that does not let S3 in by the time the bucket is created.",
    explanation: "S3 tries each destination when the notification is set. A permission that refers to the bucket is created after it, and so comes too late.",
    cure: "Give the bucket a `BucketName`, build its ARN from that name in the permission, and add the permission to the bucket's `DependsOn`.",
    sources: &[GUIDE, "https://repost.aws/knowledge-center/unable-validate-destination-s3"],
    example: r#"
          Parameters:
            Name: {Type: String}
          Resources:
            Scanner:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/scanner
                Code: {S3Bucket: example-artifacts, S3Key: scanner.zip}
                Handler: scanner.run
                Runtime: python3.14
            Invite:
              Type: AWS::Lambda::Permission
              Properties:
                FunctionName: !Ref Scanner
                Action: lambda:InvokeFunction
                Principal: s3.amazonaws.com
                SourceAccount: !Ref AWS::AccountId
        -       SourceArn: !GetAtt Uploads.Arn
        +       SourceArn: !Sub "arn:${AWS::Partition}:s3:::${Name}"
            Uploads:
              Type: AWS::S3::Bucket
        +     DependsOn: Invite
              Properties:
                BucketName: !Ref Name
                NotificationConfiguration:
                  LambdaConfigurations:
                    - {Event: "s3:ObjectCreated:*", Function: !GetAtt Scanner.Arn}
    "#,
});

/// A resource that may let S3 in, and the places at which it reads each resource.
struct Grant<'a> {
    index: usize,
    name: &'a str,
    reads: Rc<FxHashMap<usize, Value<'a>>>,
}

fn destination<'a>(cx: &Cx<'a>, value: Value) -> Option<&'a Resource<'a>> {
    function_of(cx, value).or_else(|| cx.target(value).filter(|queue| queue.type_name == QUEUE))
}

fn is_for_others(grant: &Resource) -> bool {
    let is_other_service = |name: &str| name.ends_with(".amazonaws.com") && !name.starts_with("s3.");
    grant.at("Principal").iter().all(|principal| principal.text().is_some_and(is_other_service))
}

/// The grants on each destination. None if one of them is on something unknown, which may be any.
fn grants<'a>(cx: &StackCx<'a>) -> Option<FxHashMap<usize, Vec<Grant<'a>>>> {
    let mut grants = FxHashMap::<_, Vec<_>>::default();
    for (type_name, path) in GRANTS {
        for grant in cx.resources_of(type_name).filter(|grant| !is_for_others(grant)) {
            let reads = readings(cx, grant.properties).into_iter().map(|it| (it.resource.index, it.value));
            let reads = Rc::new(reads.collect());
            for target in grant.at(path) {
                grants.entry(destination(cx, target)?.index).or_default().push(Grant {
                    index: grant.index,
                    name: grant.name,
                    reads: Rc::clone(&reads),
                });
            }
        }
    }
    Some(grants)
}

check!(Stack, [BUCKET], [NOT_PERMITTED], check_destinations);

fn check_destinations(cx: &StackCx) {
    let notified = |bucket: &'_ Resource<'_>| !bucket.lacks("NotificationConfiguration");
    if !cx.resources_of(BUCKET).any(notified) {
        return;
    }
    let Some(grants) = grants(cx) else { return };
    for bucket in cx.resources_of(BUCKET) {
        for arn in [FUNCTIONS, QUEUES].iter().flat_map(|path| bucket.present(path)) {
            let Some(target) = destination(cx, arn) else { continue };
            match grants.get(&target.index) {
                Some(grants) => check_timing(cx, bucket, arn, grants),
                None => report_missing(cx, bucket, arn, target),
            }
        }
    }
}

// Only a warning, since a custom resource or another stack may grant it.
coded!(NEEDS_GRANT {
    rule: NOT_PERMITTED,
    name: "needs-grant",
    evidence: refused("https://github.com/aws/aws-cdk/issues/20127").says(&[NOT_VALIDATED]),
    severity: Warning,
    example: "
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
        +   Access: {Type: AWS::SQS::QueuePolicy, Properties: {Queues: [!Ref Inbox]}}
            Uploads:
              Type: AWS::S3::Bucket
        +     DependsOn: Access
        >     Properties: {NotificationConfiguration: {QueueConfigurations: [{Queue: !GetAtt Inbox.Arn}]}}
    ",
});

fn report_missing(cx: &Cx, bucket: &Resource, arn: Value, target: &Resource) {
    let grant = if target.type_name == FUNCTION { PERMISSION } else { "AWS::SQS::QueuePolicy" };
    let message = format!("`{}` notifies `{}`, but nothing here lets S3 send to it", bucket.name, target.name);
    cx.report_use(&NEEDS_GRANT, arn, message)
        .help(format!("Add an `{grant}` for `s3.amazonaws.com`, and name it in the bucket's `DependsOn`."));
}

coded!(AWAITS_GRANT {
    rule: NOT_PERMITTED,
    name: "bucket-waits-for-grant",
    evidence: refused("https://github.com/aws/serverless-application-model/issues/184").says(&[NOT_VALIDATED]),
    severity: Warning,
    example: "
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Access: {Type: AWS::SQS::QueuePolicy, Properties: {Queues: [!Ref Inbox]}}
            Uploads:
              Type: AWS::S3::Bucket
        +     DependsOn: Access
        >     Properties: {NotificationConfiguration: {QueueConfigurations: [{Queue: !GetAtt Inbox.Arn}]}}
    ",
});

fn check_timing(cx: &StackCx, bucket: &Resource, arn: Value, grants: &[Grant]) {
    let is_late = |grant: &Grant| grant.reads.contains_key(&bucket.index);
    if !grants.iter().all(is_late) {
        let early = grants.iter().filter(|grant| !is_late(grant)).filter_map(|grant| cx.stack.resource(grant.index));
        let early: Vec<_> = early.map(|grant| (grant, grant.properties)).collect();
        return order::require_first(cx, &AWAITS_GRANT, (bucket, arn), &early, "lets S3 send to this");
    }
    let Some(grant) = grants.first() else { return };
    let Some(&reading) = grant.reads.get(&bucket.index) else { return };
    // A bucket that also waits for the grant closes a circle, which has a rule of its own.
    if bucket.declaration.depends_on.iter().any(|&(index, _)| index == grant.index) {
        return;
    }
    let message = format!(
        "`{}` refers to `{}` and so is created after it, but the bucket's `NotificationConfiguration` needs it first",
        grant.name, bucket.name
    );
    let mut finding = cx.report_use(&NOT_PERMITTED, reading, message);
    finding.given(arn);
    // A notification behind a condition is how people add it in a second deployment.
    if has_conditional_notifications(bucket) {
        finding.at_most(Severity::Warning);
    }
}

/// Read from the template, since a parameter file may have settled the condition.
fn has_conditional_notifications(bucket: &Resource) -> bool {
    let ExprKind::Map { members, .. } = bucket.declaration.properties.value.kind else { return true };
    members.iter().any(|member| member.key == "NotificationConfiguration" && holds_condition(&member.value))
}

fn holds_condition(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::If { .. } => true,
        ExprKind::List(items) => items.iter().any(holds_condition),
        ExprKind::Map { members, .. } => members.iter().any(|member| holds_condition(&member.value)),
        _ => false,
    }
}
