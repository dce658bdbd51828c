//! SQS queues.

use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Part, Resource, Value};
use crate::rules::api::arn::arn_service;
use crate::rules::api::document;
use crate::rules::api::kind::Kind;
use crate::rules::{Cx, check, constraints, requirements};

pub(super) const QUEUE: &str = "AWS::SQS::Queue";
const CREATE_QUEUE: &str = "https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_CreateQueue.html";

/// For the ARN of a queue or a topic, whether that is FIFO, and the value that says so. Empty if unknown.
pub(super) fn fifo_kinds<'v, 'a: 'v>(cx: &Cx<'a>, arn: Value<'v>) -> Vec<(Value<'v>, bool)> {
    if !matches!(arn_service(&arn), Some("sqs" | "sns")) {
        return Vec::new();
    }
    match (cx.target(arn), arn.parts().last()) {
        (Some(queue), _) if queue.type_name == QUEUE => queue.booleans_or("FifoQueue", false).collect(),
        (Some(topic), _) if topic.type_name == "AWS::SNS::Topic" => topic.booleans_or("FifoTopic", false).collect(),
        (_, Some(Part::Known(end))) if end.ends_with(".fifo") => vec![(arn, true)],
        _ if !arn.may_end_with(".fifo") => vec![(arn, false)],
        _ => Vec::new(),
    }
}

/// The values that make an ARN a FIFO queue's or topic's.
pub(super) fn fifo_marks<'v, 'a: 'v>(cx: &Cx<'a>, arn: Value<'v>) -> impl Iterator<Item = Value<'v>> + use<'v> {
    fifo_kinds(cx, arn).into_iter().filter(|&(_, is_fifo)| is_fifo).map(|(mark, _)| mark)
}

pub(super) fn kind_name(is_fifo: bool) -> &'static str {
    if is_fifo { "a FIFO" } else { "a standard" }
}

const FIFO_NAME_TEXT: &str = "The name of a FIFO queue can only include alphanumeric characters, hyphens, or \
    underscores, must end with .fifo suffix and be 1 to 80 in length";

rule!(QUEUE_NAME {
    id: "sqs-queue-name",
    summary: "A queue's name is not one that SQS takes for its kind of queue.",
    explanation: "A name has up to 80 letters, digits, hyphens and underscores. A FIFO queue's name ends in `.fifo`, and no other's may.",
    cure: "End the name in `.fifo` exactly when `FifoQueue` is true.",
    cfn_lint: &["E3501"],
    sources: &[CREATE_QUEUE],
    example: r#"
          Resources:
            Orders:
              Type: AWS::SQS::Queue
              Properties:
                FifoQueue: true
        -       QueueName: !Sub "${AWS::StackName}-orders"
        +       QueueName: !Sub "${AWS::StackName}-orders.fifo"
    "#,
});

constraints!(
    [QUEUE],
    QUEUE_NAME,
    [
        length("QueueName", 1, 80)
            .help("Shorten it, or leave it out to have a name made up.")
            .named("length", preflight("pf-sqs-queue-name-format")),
        matches("QueueName", r"[\w-]+\.fifo", "be letters, digits, `-` and `_`, and end in `.fifo`")
            .when(Is("FifoQueue", &["true"]))
            .named("fifo-name", refused("https://github.com/mapbox/cloudfriend/issues/94").says(&[FIFO_NAME_TEXT])),
        matches("QueueName", r"[\w-]+", "hold only letters, digits, `-` and `_`")
            .when(IsOrUnset("FifoQueue", &["false"]))
            .named("standard-name", preflight("pf-sqs-queue-name-format pf-sqs-fifo-name-suffix")),
    ]
);

rule!(DEAD_LETTER_KIND {
    id: "sqs-dead-letter-kind",
    constraint: (
        "same-kind",
        preflight("pf-sqs-dlq-same-type").says(&["Dead-letter queue must be same type of queue as the source"])
    ),
    summary: "A queue and its dead-letter queue are not of the same kind.",
    explanation: "A FIFO queue's dead-letter queue must be a FIFO queue, and a standard queue's a standard one.",
    cure: "Give both queues the same `FifoQueue`.",
    cfn_lint: &["E3502"],
    sources: &[
        "https://docs.aws.amazon.com/AWSSimpleQueueService/latest/SQSDeveloperGuide/sqs-dead-letter-queues.html"
    ],
    example: "
          Resources:
            Failed:
              Type: AWS::SQS::Queue
        +     Properties: {FifoQueue: true}
            Orders:
              Type: AWS::SQS::Queue
              Properties:
                FifoQueue: true
                RedrivePolicy:
        >         deadLetterTargetArn: !GetAtt Failed.Arn
                  maxReceiveCount: 3
    ",
});

rule!(REDRIVE {
    id: "sqs-redrive-policy",
    constraint: ("target-is-queue-arn", preflight("pf-sqs-redrive-policy")),
    summary: "A queue's redrive policy, or its redrive allow policy, is not one that SQS takes.",
    explanation: "`RedrivePolicy` names a queue by its ARN and a count from 1 to 1,000. `RedriveAllowPolicy` lists up to 10 source queues, and only under `byQueue`.",
    cure: "Give `deadLetterTargetArn` a queue's `Arn`, and `maxReceiveCount` a number from 1 to 1,000.",
    sources: &[CREATE_QUEUE],
    example: "
          Resources:
            Failed:
              Type: AWS::SQS::Queue
            Orders:
              Type: AWS::SQS::Queue
              Properties:
                RedrivePolicy:
        -         deadLetterTargetArn: !Ref Failed
        +         deadLetterTargetArn: !GetAtt Failed.Arn
                  maxReceiveCount: 3
    ",
});

#[rustfmt::skip]
requirements!(DEAD_LETTERS, REDRIVE, "Jobs: {Type: AWS::SQS::Queue, Properties: {RedrivePolicy: {HERE}}}", [
    range("maxReceiveCount", 1.0, 1000.0).help("Give a number from 1 to 1,000.")
        .named("receive-count-range", preflight("pf-sqs-redrive-policy")),
    requires(&["maxReceiveCount"]).when(Set("deadLetterTargetArn")).help("Give a number from 1 to 1,000.")
        .named("needs-receive-count", preflight("pf-sqs-redrive-policy")
            .says(&["Redrive policy does not contain mandatory attribute: maxReceiveCount."])),
    in_own_region("deadLetterTargetArn").help("Use a queue in the stack's region.")
        .named("target-region", preflight("pf-sqs-redrive-arn-region")
            .says(&["Dead-letter target must be in same region as the source."])),
]);

#[rustfmt::skip]
requirements!(SOURCES, REDRIVE, "Failed: {Type: AWS::SQS::Queue, Properties: {RedriveAllowPolicy: {HERE}}}", [
    one_of("redrivePermission", &["allowAll", "denyAll", "byQueue"]).help("Use `allowAll`, `denyAll` or `byQueue`.")
        .named("permission-values", preflight("pf-sqs-redrive-allow-policy")),
    requires(&["redrivePermission"]).when(Set("sourceQueueArns")).help("Add `redrivePermission: byQueue`.")
        .named("needs-permission", preflight("pf-sqs-redrive-allow-policy")),
    requires(&["sourceQueueArns"]).when(Is("redrivePermission", &["byQueue"]))
        .help("List the queues that may use this one, or use `allowAll`.")
        .named("by-queue-needs-sources", preflight("pf-sqs-redrive-allow-policy")),
    forbids(&["sourceQueueArns"]).when(Is("redrivePermission", &["allowAll", "denyAll"]))
        .help("Remove the list, or use `byQueue`.")
        .named("sources-need-by-queue", preflight("pf-sqs-redrive-allow-policy")),
    items("sourceQueueArns", 1, 10).when(Is("redrivePermission", &["byQueue"]))
        .help("Use `denyAll` for no queue, and `allowAll` for more than 10.")
        .named("source-count", preflight("pf-sqs-redrive-allow-policy")),
    takes_arn("sourceQueueArns/*", &["sqs"]).help("Give each queue's `Arn`.")
        .named("source-is-arn", reference("AWS::SQS::Queue RedriveAllowPolicy")),
    in_own_region("sourceQueueArns/*").help("List only queues in the stack's region.")
        .named("source-region", preflight("pf-sqs-redrive-arn-region")
            .says(&["All source queue ARNs must be in the same region as the current SQS queue."])),
]);

coded!(NEEDS_TARGET {
    rule: REDRIVE,
    name: "needs-target",
    evidence: preflight("pf-sqs-redrive-policy")
        .says(&["Redrive policy does not contain mandatory attribute: deadLetterTargetArn."]),
    example: "
          Type: AWS::SQS::Queue
        - Properties: {RedrivePolicy: {maxReceiveCount: 3}}
        + Properties: {RedrivePolicy: {maxReceiveCount: 3, deadLetterTargetArn: !ImportValue failed}}
    ",
});

coded!(TARGET_DENIES {
    rule: REDRIVE,
    name: "target-allows-it",
    evidence: reference("AWS::SQS::Queue RedriveAllowPolicy"),
    help: "Use `allowAll` or `byQueue` on that queue.",
    example: "
          Resources:
        -   Failed: {Type: AWS::SQS::Queue, Properties: {RedriveAllowPolicy: {redrivePermission: denyAll}}}
        +   Failed: {Type: AWS::SQS::Queue, Properties: {RedriveAllowPolicy: {redrivePermission: allowAll}}}
        >   Orders: {Type: AWS::SQS::Queue, Properties: {RedrivePolicy: {deadLetterTargetArn: !GetAtt Failed.Arn}}}
    ",
});

check!(Resource, [QUEUE], [DEAD_LETTER_KIND, REDRIVE, document::JSON_SYNTAX], check_dead_letters);

fn check_dead_letters(cx: &Cx, queue: &Resource) {
    for policy in queue.present("RedriveAllowPolicy") {
        SOURCES.check(cx, &document::read(cx, policy));
    }
    for policy in queue.present("RedrivePolicy") {
        let policy = document::read_checked(cx, policy);
        DEAD_LETTERS.check(cx, &policy);
        let is_filled = cx.guards().any(policy.present("*").iter().map(|member| member.guard));
        for lacking in policy.absent("deadLetterTargetArn") {
            cx.report(&NEEDS_TARGET, lacking, "`RedrivePolicy` needs `deadLetterTargetArn`").only_if(is_filled);
        }
        for arn in policy.present("deadLetterTargetArn") {
            if let Some(mut finding) = Kind::Arn(&["sqs"]).check(cx, &REDRIVE, arn) {
                finding.help.get_or_insert_with(|| "Give the dead-letter queue's ARN.".to_owned());
                continue;
            }
            check_dead_letter_kind(cx, queue, arn);
            check_dead_letters_allowed(cx, arn);
        }
    }
}

fn check_dead_letters_allowed(cx: &Cx, arn: Value) {
    let Some(target) = cx.target(arn).filter(|target| target.type_name == QUEUE) else { return };
    for permission in target.at("RedriveAllowPolicy/redrivePermission").into_iter().filter(|it| it.is("denyAll")) {
        let message = format!("`{}` cannot take dead letters, since its `redrivePermission` is `denyAll`", target.name);
        cx.report_use(&TARGET_DENIES, arn, message).given(permission);
    }
}

fn check_dead_letter_kind(cx: &Cx, queue: &Resource, arn: Value) {
    for (theirs, is_fifo) in fifo_kinds(cx, arn) {
        for (ours, _) in queue.booleans_or("FifoQueue", false).filter(|&(_, own)| own != is_fifo) {
            let (own, other) = (kind_name(!is_fifo), kind_name(is_fifo));
            let message =
                format!("`{}` is {own} queue, but its dead letters go to {}, {other} one", queue.name, arn.shown());
            cx.report(&DEAD_LETTER_KIND, arn, message).given(ours).given(theirs);
        }
    }
}

const UNKNOWN_ATTRIBUTE: &str = "Unknown Attribute ContentBasedDeduplication.";
const ONLY_WHEN_FIFO: &str = "You can specify the {} only when FifoQueue is set to true.";

rule!(FIFO_SETTING {
    id: "sqs-fifo-setting",
    constraint: ("needs-fifo", preflight("pf-sqs-fifo-only-attributes").says(&[UNKNOWN_ATTRIBUTE, ONLY_WHEN_FIFO])),
    summary: "A queue has a FIFO setting that SQS does not take for it.",
    explanation: "SQS knows the FIFO settings only on a FIFO queue. That goes for `FifoQueue` itself, which must be true or left out. High throughput needs deduplication by message group.",
    cure: "Set `FifoQueue: true`, or remove the setting.",
    cfn_lint: &["E3501"],
    sources: &[CREATE_QUEUE, "https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/165"],
    example: "
          Resources:
            Orders:
              Type: AWS::SQS::Queue
              Properties:
        +       FifoQueue: true
        >       ContentBasedDeduplication: true
    ",
});

constraints!(
    [QUEUE],
    FIFO_SETTING,
    [
        one_of("DeduplicationScope", &["messageGroup", "queue"])
            .when(Is("FifoQueue", &["true"]))
            .help("Use `messageGroup` or `queue`.")
            .named("deduplication-scope-values", preflight("pf-sqs-fifo-only-attributes")),
        one_of("FifoThroughputLimit", &["perQueue", "perMessageGroupId"])
            .when(Is("FifoQueue", &["true"]))
            .help("Use `perQueue` or `perMessageGroupId`.")
            .named("throughput-limit-values", preflight("pf-sqs-fifo-only-attributes")),
        none_of("FifoThroughputLimit", &["perMessageGroupId"])
            .when(IsOrUnset("DeduplicationScope", &["queue"]))
            .when(Is("FifoQueue", &["true"]))
            .help("Set `DeduplicationScope: messageGroup` too.")
            .named("high-throughput-scope", preflight("pf-sqs-high-throughput-pairing")),
    ]
);

coded!(FIFO_IS_FALSE {
    rule: FIFO_SETTING,
    name: "fifo-is-never-false",
    evidence: refused("https://github.com/aws/aws-cdk/issues/8550").says(&["Unknown Attribute FifoQueue."]),
    help: "Remove it. To choose, write `!If [IsFifo, true, !Ref AWS::NoValue]`.",
    example: "
          Type: AWS::SQS::Queue
        - Properties: {FifoQueue: false}
    ",
});

check!(Resource, [QUEUE], [FIFO_SETTING], check_standard_queue);

fn check_standard_queue(cx: &Cx, queue: &Resource) {
    for (fifo, _) in queue.booleans_or("FifoQueue", false).filter(|&(_, is_fifo)| !is_fifo) {
        if !fifo.is_absent() {
            cx.report_use(&FIFO_IS_FALSE, fifo, "`FifoQueue` is false, but SQS takes it only when it is true")
                .explains(queue.properties);
            continue;
        }
        for (key, text) in [
            ("ContentBasedDeduplication", UNKNOWN_ATTRIBUTE),
            ("DeduplicationScope", ONLY_WHEN_FIFO),
            ("FifoThroughputLimit", ONLY_WHEN_FIFO),
        ] {
            for setting in queue.present(key) {
                let message = format!("`{key}` is for FIFO queues, but `{}` is a standard queue", queue.name);
                let mut finding = cx.report_use(&FIFO_SETTING, setting, message);
                finding.given(fifo).aws_as(text, &[key]);
                if setting.is("") {
                    finding.at_most(Severity::Warning);
                }
            }
        }
    }
}

const TWO_KINDS_TEXT: &str =
    "You can use one type of server-side encryption (SSE) at one time. You can either enable KMS SSE or SQS SSE.";

rule!(ENCRYPTION {
    id: "sqs-encryption",
    summary: "A queue asks for two kinds of encryption.",
    explanation: "A queue is encrypted with a KMS key or with a key that SQS owns, never with both.",
    cure: "Remove `SqsManagedSseEnabled`, or remove `KmsMasterKeyId`.",
    sources: &[CREATE_QUEUE],
    example: "
          Resources:
            Orders:
              Type: AWS::SQS::Queue
              Properties:
                KmsMasterKeyId: alias/aws/sqs
        -       SqsManagedSseEnabled: true
    ",
});

constraints!(
    [QUEUE],
    ENCRYPTION,
    [none_of("SqsManagedSseEnabled", &["true"])
        .when(Set("KmsMasterKeyId"))
        .named("one-kind", preflight("pf-sqs-sse-exclusive").says(&[TWO_KINDS_TEXT]))]
);

rule!(POLICY_QUEUE {
    id: "sqs-policy-queue",
    constraint: ("queue-is-url", preflight("pf-sqs-queue-policy-queues")),
    category: Types,
    summary: "A queue policy names its queue by ARN.",
    explanation: "SQS addresses a queue by its URL, which is what `Ref` gives. The ARN belongs only in the statements' `Resource`.",
    cure: "Give the queue's URL.",
    sources: &["https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_SetQueueAttributes.html"],
    example: r#"
          Resources:
            Orders:
              Type: AWS::SQS::Queue
            Access:
              Type: AWS::SQS::QueuePolicy
              Properties:
                Queues:
        -         - !GetAtt Orders.Arn
        +         - !Ref Orders
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
                      Principal: {Service: events.amazonaws.com}
                      Action: sqs:SendMessage
                      Resource: !GetAtt Orders.Arn
    "#,
});

constraints!(
    ["AWS::SQS::QueueInlinePolicy"],
    POLICY_QUEUE,
    [takes_url("Queue").named("inline-queue-is-url", reference("AWS::SQS::QueueInlinePolicy Queue"))]
);

#[rustfmt::skip]
constraints!(["AWS::SQS::QueuePolicy"], POLICY_QUEUE, [
    items("Queues", 1, usize::MAX).help("Name a queue, or give the policy a `Condition`.")
        .named("names-a-queue", preflight("pf-sqs-queue-policy-queues").says(&["Queues are required"])),
]);

check!(Resource, ["AWS::SQS::QueuePolicy"], [POLICY_QUEUE], check_policy_queues);

fn check_policy_queues(cx: &Cx, policy: &Resource) {
    for queue in policy.present("Queues/*") {
        let Some(mut finding) = Kind::Url.check(cx, &POLICY_QUEUE, queue) else { continue };
        // SQS finds a queue of the same account by its bare name, though it does not promise to.
        if arn_service(&queue).is_none() {
            finding.at_most(Severity::Warning);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_fifo_flag_must_be_true_or_left_out() {
        check(
            "
            Parameters:
              Ordered: {Type: String, AllowedValues: ['true', 'false']}
            Conditions:
              IsFifo: !Equals [!Ref Ordered, 'true']
            Resources:
              Chosen:
                Type: AWS::SQS::Queue
                Properties:
                  FifoQueue: !If [IsFifo, true, !Ref AWS::NoValue]
                  ContentBasedDeduplication: !If [IsFifo, true, !Ref AWS::NoValue]
              Passed:
                Type: AWS::SQS::Queue
                Properties:
                  FifoQueue: !If [IsFifo, true, false] #~ error sqs-fifo-setting: only when it is true
            ",
        );
    }

    #[test]
    fn a_dead_letter_queue_is_judged_by_its_written_arn_too() {
        check(
            r#"
            Parameters:
              Failed: {Type: String}
            Resources:
              Written:
                Type: AWS::SQS::Queue
                Properties:
                  RedrivePolicy:
                    deadLetterTargetArn: !Sub "arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:failed.fifo" #~ error sqs-dead-letter-kind
                    maxReceiveCount: 0 #~ error sqs-redrive-policy: at least 1
              Unknown:
                Type: AWS::SQS::Queue
                Properties:
                  FifoQueue: true
                  RedrivePolicy:
                    deadLetterTargetArn: !Sub "arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${Failed}"
                    maxReceiveCount: 5
            "#,
        );
    }
}
