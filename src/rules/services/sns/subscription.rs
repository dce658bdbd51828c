//! Subscriptions, as resources and as a topic's own list.

use super::{SUBSCRIPTION, TOPIC};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::services::regions::region_of;
use crate::rules::services::sqs::{fifo_kinds, fifo_marks, kind_name};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const SUBSCRIBE: &str = "https://docs.aws.amazon.com/sns/latest/api/API_Subscribe.html";
const PROTOCOLS: &[&str] = &["http", "https", "email", "email-json", "sms", "sqs", "application", "lambda", "firehose"];
const PROTOCOL_HELP: &str =
    "Use `sqs`, `lambda`, `firehose`, `https`, `http`, `email`, `email-json`, `sms` or `application`.";

rule!(ENDPOINT {
    id: "sns-subscription-endpoint",
    summary: "A subscription's endpoint does not fit its protocol.",
    explanation: "Queues, functions and delivery streams are named by ARN, web endpoints by a URL of the same scheme, and mailboxes by one address.",
    cure: "Give the ARN that the protocol takes, or change the protocol.",
    cfn_lint: &["W3694"],
    sources: &[SUBSCRIBE],
    example: "
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
            Inbox:
              Type: AWS::SQS::Queue
            Feed:
              Type: AWS::SNS::Subscription
              Properties:
                TopicArn: !Ref Alerts
                Protocol: sqs
        -       Endpoint: !Ref Inbox
        +       Endpoint: !GetAtt Inbox.Arn
    ",
});

/// The same constraints hold on a subscription and on each item of a topic's list.
macro_rules! endpoint_constraints {
    ($type_name:expr, $within:expr) => {
        constraints!(
            [$type_name],
            ENDPOINT,
            [
                one_of("Protocol", PROTOCOLS)
                    .within($within)
                    .help(PROTOCOL_HELP)
                    .named("protocol-values", preflight("pf-sns-subscription-endpoint")),
                takes_arn("Endpoint", &["sqs"])
                    .within($within)
                    .when(Is("Protocol", &["sqs"]))
                    .named("sqs-takes-arn", preflight("pf-sns-subscription-endpoint")),
                takes_arn("Endpoint", &["lambda"])
                    .within($within)
                    .when(Is("Protocol", &["lambda"]))
                    .named("lambda-takes-arn", preflight("pf-sns-subscription-endpoint")),
                takes_arn("Endpoint", &["firehose"])
                    .within($within)
                    .when(Is("Protocol", &["firehose"]))
                    .named("firehose-takes-arn", preflight("pf-sns-subscription-endpoint")),
                takes_arn("Endpoint", &["sns"])
                    .within($within)
                    .when(Is("Protocol", &["application"]))
                    .named("application-takes-arn", preflight("pf-sns-subscription-endpoint")),
                matches("Endpoint", "https://.+", "start with `https://`")
                    .within($within)
                    .when(Is("Protocol", &["https"]))
                    .help("Make the URL's scheme and the protocol the same.")
                    .named("scheme-fits-protocol", preflight("pf-sns-subscription-endpoint")),
                matches("Endpoint", "http://.+", "start with `http://`")
                    .within($within)
                    .when(Is("Protocol", &["http"]))
                    .help("Make the URL's scheme and the protocol the same.")
                    .named("scheme-fits-protocol", preflight("pf-sns-subscription-endpoint")),
                matches("Endpoint", "[^A-Za-z@]+", "be a phone number")
                    .within($within)
                    .when(Is("Protocol", &["sms"]))
                    .help("Write it as in `+15555550100`.")
                    .named("sms-takes-number", preflight("pf-sns-subscription-endpoint")),
                matches("Endpoint", "[^@]+@[^@]+", "be one email address")
                    .within($within)
                    .when(Is("Protocol", &["email", "email-json"]))
                    .help("Give each address a subscription of its own.")
                    .named("one-email-address", preflight("pf-sns-subscription-endpoint")),
            ]
        );
    };
}

endpoint_constraints!(SUBSCRIPTION, "");
endpoint_constraints!(TOPIC, "Subscription/*");

rule!(pub(super) SETTING {
    id: "sns-subscription-setting",
    summary: "A subscription lacks a setting that its protocol needs, or has one that its protocol refuses.",
    explanation: "Raw delivery is for queues, web endpoints and Firehose. Firehose also needs a role for SNS to write with. Dead letters go to a queue, named by its ARN.",
    cure: "Add or remove the setting.",
    sources: &[SUBSCRIBE],
    example: "
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
            Feed:
              Type: AWS::SNS::Subscription
              Properties:
                TopicArn: !Ref Alerts
                Protocol: email
                Endpoint: ops@example.com
        -       RawMessageDelivery: true
    ",
});

constraints!(
    [SUBSCRIPTION],
    SETTING,
    [
        requires(&["Endpoint"])
            .help("Say where the messages go.")
            .named("needs-endpoint", refused("https://github.com/mcohen01/amazonica/issues/217")),
        none_of("RawMessageDelivery", &["true"])
            .when(Is("Protocol", &["lambda", "email", "email-json", "sms", "application"]))
            .help("Remove it. Only `sqs`, `http`, `https` and `firehose` deliver raw messages.")
            .named("raw-delivery-protocol", preflight("pf-sns-raw-message-delivery")),
        requires(&["SubscriptionRoleArn"])
            .when(Is("Protocol", &["firehose"]))
            .help("Give the ARN of a role that SNS can assume, and that may write to the stream.")
            .named("firehose-needs-role", preflight("pf-sns-firehose-subscription-role")),
        one_of("FilterPolicyScope", &["MessageAttributes", "MessageBody"])
            .help("Use `MessageAttributes` or `MessageBody`.")
            .named("filter-scope-values", preflight("pf-sns-filter-policy")),
    ]
);

coded!(TOPIC_REGION {
    rule: SETTING,
    name: "region-is-the-topics",
    evidence: preflight("pf-sns-subscription-region"),
    help: "Give the topic's region, not the endpoint's.",
    example: "
          Type: AWS::SNS::Subscription
        - Properties: {TopicArn: 'arn:aws:sns:us-east-1:111122223333:alerts', Region: eu-west-1}
        + Properties: {TopicArn: 'arn:aws:sns:us-east-1:111122223333:alerts', Region: us-east-1}
    ",
});

check!(Resource, [SUBSCRIPTION], [SETTING], |cx, subscription| {
    for topic in subscription.present("TopicArn") {
        let Some(theirs) = region_of(cx, topic) else { continue };
        for (region, _) in subscription.texts("Region").filter(|&(_, name)| !name.is_empty() && name != theirs) {
            let message = format!("`Region` is {}, but the topic is in {}", region.shown(), quote(theirs));
            cx.report(&TOPIC_REGION, region, message).given(topic);
        }
    }
});

const FIFO_QUEUE_TEXT: &str =
    "Invalid parameter: Endpoint Reason: FIFO SQS Queues can not be subscribed to standard SNS topics";

rule!(FIFO {
    id: "sns-fifo-subscription",
    constraint: (
        "fifo-queue-needs-fifo-topic",
        preflight("pf-sns-fifo-queue-on-standard-topic").says(&[FIFO_QUEUE_TEXT])
    ),
    summary: "A subscription does not fit its topic's being FIFO or standard.",
    explanation: "A FIFO topic delivers only to queues. A standard topic cannot deliver to a FIFO queue, nor send dead letters to one.",
    cure: "Make the topic FIFO too, or use a standard queue.",
    sources: &["https://docs.aws.amazon.com/sns/latest/dg/fifo-message-delivery.html"],
    example: "
          Resources:
            Orders:
              Type: AWS::SNS::Topic
        +     Properties: {FifoTopic: true}
            Inbox:
              Type: AWS::SQS::Queue
              Properties: {FifoQueue: true}
            Feed:
              Type: AWS::SNS::Subscription
              Properties:
                TopicArn: !Ref Orders
                Protocol: sqs
        >       Endpoint: !GetAtt Inbox.Arn
    ",
});

coded!(ONLY_QUEUES {
    rule: FIFO,
    name: "fifo-topic-needs-sqs",
    evidence: preflight("pf-sns-fifo-topic-protocol").says(&["Invalid parameter: Invalid protocol type: {}"]),
    help: "Subscribe a queue and read from that, or use a standard topic.",
    example: "
          Type: AWS::SNS::Topic
          Properties:
            FifoTopic: true
        -   Subscription: [{Protocol: email, Endpoint: ops@example.com}]
        +   Subscription: [{Protocol: sqs, Endpoint: !ImportValue inbox}]
    ",
});

coded!(DEAD_LETTER_KIND {
    rule: FIFO,
    name: "fifo-dead-letter-needs-fifo-topic",
    evidence: documented("https://docs.aws.amazon.com/sns/latest/dg/sns-dead-letter-queues.html"),
    example: r#"
          Type: AWS::SNS::Subscription
          Properties:
            TopicArn: arn:aws:sns:us-east-1:111122223333:orders
        -   RedrivePolicy: {deadLetterTargetArn: "arn:aws:sqs:us-east-1:111122223333:failed.fifo"}
        +   RedrivePolicy: {deadLetterTargetArn: "arn:aws:sqs:us-east-1:111122223333:failed"}
    "#,
});

check!(Resource, [SUBSCRIPTION], [FIFO], |cx, subscription| {
    for topic in subscription.present("TopicArn") {
        for (mark, is_fifo) in fifo_kinds(cx, topic) {
            let mark = cx.narrow(mark, topic.guard);
            let name = cx.target(topic).map_or_else(|| topic.shown(), |topic| format!("`{}`", topic.name));
            check_fifo(cx, subscription, Topic { name: &name, mark, is_fifo });
        }
    }
});

check!(Resource, [TOPIC], [FIFO], check_listed);

fn check_listed(cx: &Cx, topic: &Resource) {
    for subscription in topic.present("Subscription/*") {
        for (mark, is_fifo) in topic.booleans_or("FifoTopic", false) {
            check_fifo(cx, &subscription, Topic { name: &format!("`{}`", topic.name), mark, is_fifo });
        }
    }
}

struct Topic<'a> {
    name: &'a str,
    /// The value that says whether it is FIFO.
    mark: Value<'a>,
    is_fifo: bool,
}

fn check_fifo(cx: &Cx, subscription: &Value, Topic { name, mark, is_fifo }: Topic) {
    let kind = kind_name(is_fifo);
    if is_fifo {
        for (protocol, text) in subscription.texts("Protocol").filter(|(_, text)| !text.eq_ignore_ascii_case("sqs")) {
            let message =
                format!("`Protocol` is {}, but {name} is {kind} topic, which delivers only to `sqs`", protocol.shown());
            cx.report(&ONLY_QUEUES, protocol, message).given(mark).aws(&[text]);
        }
        return;
    }
    for (path, broken) in [("Endpoint", &FIFO), ("RedrivePolicy/deadLetterTargetArn", &DEAD_LETTER_KIND)] {
        for queue in subscription.present(path) {
            for fifo in fifo_marks(cx, queue) {
                let message =
                    format!("`{}` is {}, a FIFO queue, but {name} is {kind} topic", queue.name, queue.shown());
                cx.report(broken, queue, message).given(mark).given(fifo);
            }
        }
    }
}
