//! SQS queues.

use crate::eval::Resource;
use crate::report::rule;
use crate::rules::{Cx, check, constraints};

const QUEUE: &str = "AWS::SQS::Queue";
const CREATE_QUEUE: &str = "https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_CreateQueue.html";

rule!(QUEUE_NAME {
    id: "sqs-queue-name",
    summary: "A queue's name is not one that SQS takes for its kind of queue.",
    explanation: "A name has up to 80 letters, digits, hyphens and underscores. A FIFO queue's name ends in `.fifo`, and no other's may.",
    cure: "End the name in `.fifo` exactly when `FifoQueue` is true.",
    aws_errors: &[
        "The name of a FIFO queue can only include alphanumeric characters, hyphens, or underscores, must end with .fifo suffix and be 1 to 80 in length"
    ],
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
        length("QueueName", 1, 80).help("Shorten it, or leave it out to have a name made up."),
        matches("QueueName", r"[\w-]+\.fifo", "be letters, digits, `-` and `_`, and end in `.fifo`")
            .when(Is("FifoQueue", &["true"])),
        matches("QueueName", r"[\w-]+", "hold only letters, digits, `-` and `_`")
            .when(IsOrUnset("FifoQueue", &["false"])),
    ]
);

rule!(DEAD_LETTER_KIND {
    id: "sqs-dead-letter-kind",
    summary: "A queue and its dead-letter queue are not of the same kind.",
    explanation: "A FIFO queue's dead-letter queue must be a FIFO queue, and a standard queue's a standard one.",
    cure: "Give both queues the same `FifoQueue`.",
    aws_errors: &["Dead-letter queue must be same type of queue as the source"],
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

check!(Resource, [QUEUE], [DEAD_LETTER_KIND], check_dead_letter_kind);

fn check_dead_letter_kind(cx: &Cx, queue: &Resource) {
    let kind = |is_fifo| if is_fifo { "a FIFO" } else { "a standard" };
    for (arn, dead_letters) in cx.targets(queue, "RedrivePolicy/deadLetterTargetArn", QUEUE) {
        for (ours, is_fifo) in queue.booleans_or("FifoQueue", false) {
            for (theirs, _) in dead_letters.booleans_or("FifoQueue", false).filter(|&(_, other)| other != is_fifo) {
                let message = format!(
                    "`{}` is {} queue, but `{}` is {} one",
                    queue.name,
                    kind(is_fifo),
                    dead_letters.name,
                    kind(!is_fifo)
                );
                cx.report(&DEAD_LETTER_KIND, arn, message).given(ours).given(theirs).help(DEAD_LETTER_KIND.cure);
            }
        }
    }
}
