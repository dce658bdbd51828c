use crate::testing::check;

#[test]
fn a_pattern_is_judged_field_by_field() {
    check(
        "
        Parameters:
          Sources: {Type: CommaDelimitedList}
        Resources:
          Watch:
            Type: AWS::Events::Rule
            Properties:
              EventPattern:
                source: !Ref Sources
                account: !Ref AWS::AccountId #~ error events-pattern: must be a list
                region: [] #~ error events-pattern: empty list
                detail:
                  $or: [{size: [{numeric: ['>', 0, '<=', 5]}]}, {key: [{prefix: {equals-ignore-case: a}}]}]
                  name: [{prefx: a}] #~ error events-pattern: Did you mean `prefix`
                  age: [{numeric: [0, '<']}] #~ error events-pattern: `numeric`
        ",
    );
}

#[test]
fn a_target_needs_what_its_service_needs() {
    check(
        r#"
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties: {FifoQueue: true}
          Tick:
            Type: AWS::Events::Rule
            Properties:
              EventBusName: default
              ScheduleExpression: rate(1 hour)
              Targets:
                - {Id: a, Arn: !GetAtt Jobs.Arn} #~ error events-target: `SqsParameters`
                - {Id: b, Arn: !Ref Jobs, SqsParameters: {MessageGroupId: all}} #~ error events-target: takes an ARN
                - Id: a #~ error events-target: two targets
                  Arn: arn:aws:sns:us-east-1:111122223333:pager
                  InputTransformer:
                    InputPathsMap: {time: $.time}
                    InputTemplate: '{"at": <time>, "all": <aws.events.event>, "id": "<id>"}' #~ error events-target-input: `<id>`
        "#,
    );
}
