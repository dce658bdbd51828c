use super::need::assert_places_exist;
use super::{effects, grants, names};
use crate::testing::{check, request};
use crate::{Budget, Pack, Refusal};

#[test]
fn the_tables_name_properties_that_exist() {
    effects::NEEDS.iter().map(|(needs, _)| *needs).chain([grants::NEEDS, names::NEEDS]).for_each(assert_places_exist);
}

#[test]
fn a_dependency_is_added_in_the_form_that_is_there() {
    check(
        r#"
        Resources:
          Other: {Type: AWS::SNS::Topic}
          Audit: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}
          Flow: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: audit}} #~ warning named-before-created
          One:
            Type: AWS::Logs::LogStream
            DependsOn: Other
            Properties: {LogGroupName: audit} #~ warning named-before-created: Add `Audit`
          Inline:
            Type: AWS::Logs::LogStream
            DependsOn: [Other]
            Properties: {LogGroupName: audit} #~ warning named-before-created
          Block:
            Type: AWS::Logs::LogStream
            DependsOn:
              - Other
            Properties: {LogGroupName: audit} #~ warning named-before-created
        === app.json
        {"Resources": {
          "Audit": {"Type": "AWS::Logs::LogGroup", "Properties": {"LogGroupName": "app"}},
          "Logins": {
            "Type": "AWS::Logs::LogStream",
            "Properties": {"LogGroupName": "app"} #~ warning named-before-created
          }
        }}
        "#,
    );
}

#[test]
fn a_detour_counts_and_a_condition_or_a_circle_gets_no_fix() {
    check(
        "
        Parameters:
          Fresh: {Type: String}
        Conditions:
          IsFresh: !Equals [!Ref Fresh, fresh]
        Resources:
          Audit: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}
          First: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: !Ref Audit}}
          Second: {Type: AWS::Logs::LogStream, DependsOn: First, Properties: {LogGroupName: audit}}
          Optional: {Type: AWS::Logs::LogGroup, Condition: IsFresh, Properties: {LogGroupName: extra}}
          Third: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: extra}} #~ warning named-before-created: has a condition
          Late: {Type: AWS::Logs::LogGroup, DependsOn: Early, Properties: {LogGroupName: late}}
          Early: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: late}} #~ warning named-before-created: turn the order
        ",
    );
}

#[test]
fn a_built_arn_names_a_sibling_only_in_the_stacks_own_account() {
    let template = "
        Resources:
          Alerts: {Type: AWS::SNS::Topic, Properties: {TopicName: !Sub '${AWS::StackName}-alerts'}}
          Own:
            Type: AWS::SNS::Subscription
            Properties:
              Protocol: email
              Endpoint: ops@example.com
              TopicArn: !Sub arn:aws:sns:${AWS::Region}:${AWS::AccountId}:${AWS::StackName}-alerts #~ warning named-before-created
          Foreign:
            Type: AWS::SNS::Subscription
            Properties:
              Protocol: email
              Endpoint: ops@example.com
              TopicArn: !Sub arn:aws:sns:${AWS::Region}:444455556666:${AWS::StackName}-alerts";
    check(template);
    check(&format!(
        "{template}\n        === request.yaml\n        parameter_sets: [{{region: eu-west-1, account_id: '111122223333'}}]"
    ));
}

#[test]
fn a_load_balancer_needs_its_buckets_policy_only_while_it_logs() {
    let fixture = |switch: &str, marker: &str| {
        format!(
            "
        Parameters:
          Subnets: {{Type: List<AWS::EC2::Subnet::Id>}}
        Resources:
          Logs: {{Type: AWS::S3::Bucket}}
          Delivery:
            Type: AWS::S3::BucketPolicy
            Properties:
              Bucket: !Ref Logs
              PolicyDocument:
                Version: '2012-10-17'
                Statement:
                  - Effect: Allow
                    Principal: {{Service: logdelivery.elasticloadbalancing.amazonaws.com}}
                    Action: s3:PutObject
                    Resource: !Sub ${{Logs.Arn}}/*
          Front:
            Type: AWS::ElasticLoadBalancingV2::LoadBalancer
            Properties:
              Subnets: !Ref Subnets
              LoadBalancerAttributes:
                - {{Key: access_logs.s3.enabled, Value: '{switch}'}}
                - {{Key: access_logs.s3.bucket, Value: !Ref Logs}} {marker}"
        )
    };
    check(&fixture("true", "#~ warning created-before-grant: `Delivery`"));
    check(&fixture("false", ""));
}

#[test]
fn searching_a_balancers_attributes_counts_against_the_budget() {
    let attributes = "{Key: a, Value: logs}, ".repeat(2_000);
    let request = request(&format!(
        "
        Resources:
          Grant: {{Type: AWS::S3::BucketPolicy, Properties: {{Bucket: logs}}}}
          Front: {{Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {{LoadBalancerAttributes: [{attributes}]}}}}
        "
    ));
    let outcome = crate::validate(&request, &Pack::baseline(), &Budget::default());
    assert!(matches!(outcome, Err(Refusal::Limit { limit: "evaluation_bytes", .. })));
}
