//! What the ordinary rules find in the transform's output.

use crate::testing::check;

#[test]
fn a_value_from_globals_is_judged_once_where_it_is_written() {
    check(
        "
        Transform: AWS::Serverless-2016-10-31
        Globals:
          Function:
            Runtime: python3.13
            Handler: app.run
            CodeUri: src/
            MemorySize: 64 #~ error property-range: `MemorySize`
        Resources:
          Reader: {Type: AWS::Serverless::Function}
          Writer: {Type: AWS::Serverless::Function}
        ",
    );
}

#[test]
fn a_function_that_names_its_own_api_closes_a_cycle() {
    check(
        "
        Transform: AWS::Serverless-2016-10-31
        Resources:
          Links:
            Type: AWS::Serverless::Function
            Properties:
              Runtime: python3.13
              Handler: app.run
              CodeUri: src/
              Environment: {Variables: {API: !Ref ServerlessRestApi}} #~ error circular-dependency: `ServerlessRestApi`
              Events: {Browse: {Type: Api, Properties: {Path: /, Method: get}}}
        ",
    );
}

#[test]
fn what_sam_generates_draws_no_finding() {
    check(
        "
        Transform: AWS::Serverless-2016-10-31
        Resources:
          Orders: {Type: AWS::SNS::Topic}
          Worker:
            Type: AWS::Serverless::Function
            Properties:
              Runtime: python3.13
              Handler: app.run
              CodeUri: src/
              AutoPublishAlias: live
              DeploymentPreference: {Type: AllAtOnce}
              FunctionUrlConfig: {AuthType: AWS_IAM}
              EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SQS}}}
              Policies: [AWSXrayWriteOnlyAccess, SNSPublishMessagePolicy: {TopicName: !GetAtt Orders.TopicName}]
              Events:
                Placed: {Type: SNS, Properties: {Topic: !Ref Orders, SqsSubscription: true}}
                Nightly: {Type: ScheduleV2, Properties: {ScheduleExpression: rate(1 day), DeadLetterConfig: {Type: SQS}}}
                Browse: {Type: HttpApi}
        Outputs:
          Stage: {Value: !Ref ServerlessHttpApi.Stage}
          Role: {Value: !GetAtt WorkerRole.Arn}
        ",
    );
}

#[test]
fn what_sam_generates_for_a_graphql_api_draws_no_finding() {
    check(
        "
        Transform: AWS::Serverless-2016-10-31
        Resources:
          Shop:
            Type: AWS::Serverless::GraphQLApi
            Properties:
              Auth: {Type: AWS_LAMBDA, LambdaAuthorizer: {AuthorizerUri: !ImportValue vetting}}
              SchemaUri: schema.graphql
              Functions:
                load: {DataSource: NONE, CodeUri: load.js, Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}
              Resolvers:
                Query:
                  links: {Pipeline: [load], Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}
        ",
    );
}
