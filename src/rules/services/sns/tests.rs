use crate::testing::check;

#[test]
fn a_fifo_topic_delivers_to_either_kind_of_queue_and_nothing_else() {
    check(
        "
        Parameters:
          Address: {Type: String}
        Resources:
          Plain: {Type: AWS::SQS::Queue}
          Ordered: {Type: AWS::SQS::Queue, Properties: {FifoQueue: true}}
          Orders:
            Type: AWS::SNS::Topic
            Properties:
              FifoTopic: true
              Subscription:
                - {Protocol: sqs, Endpoint: !GetAtt Plain.Arn}
                - {Protocol: SQS, Endpoint: !GetAtt Ordered.Arn}
                - {Protocol: email, Endpoint: !Ref Address} #~ error sns-fifo-subscription: only to `sqs`
        ",
    );
}

#[test]
fn an_endpoint_of_the_wrong_kind_is_told_from_an_unknown_one() {
    check(
        r#"
        Parameters:
          Given: {Type: String}
        Resources:
          Inbox: {Type: AWS::SQS::Queue}
          Alerts:
            Type: AWS::SNS::Topic
            Properties:
              Subscription:
                - {Protocol: sqs, Endpoint: !Ref Given}
                - {Protocol: sqs, Endpoint: !ImportValue inbox}
                - {Protocol: sqs, Endpoint: !Sub "arn:${Given}:${Given}:inbox"}
                - {Protocol: sqs, Endpoint: "{{resolve:ssm:inbox}}"}
                - Protocol: lambda
                  Endpoint: !GetAtt Inbox.Arn #~ error sns-subscription-endpoint: is one of `sqs`
                - Protocol: sqs
                  Endpoint: !GetAtt Inbox.QueueName #~ error sns-subscription-endpoint: `!GetAtt Inbox.Arn`
        "#,
    );
}

#[test]
fn a_filter_is_read_from_a_string_too() {
    check(
        r#"
        Resources:
          Alerts: {Type: AWS::SNS::Topic}
          Feed:
            Type: AWS::SNS::Subscription
            Properties:
              TopicArn: !Ref Alerts
              Protocol: email
              Endpoint: ops@example.com
              FilterPolicy: |
                {"$or": [{"a": [1]}, {"b": [{"exists": true}]}],
                 "kind": "order"} #~ error sns-filter-policy: must be a list
        "#,
    );
}
