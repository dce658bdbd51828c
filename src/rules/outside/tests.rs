use crate::testing::{check, report};

#[test]
fn ids_and_arns_are_judged_only_where_aws_reads_them() {
    check(
        r#"
        Resources:
          Route:
            Type: AWS::EC2::Route
            Properties:
              RouteTableId: rtb-0a1b2c3d4e5f6789 #~ error malformed-resource-id: route table
              DestinationCidrBlock: 0.0.0.0/0
              GatewayId: igw-0a1b2c3d #~ info hard-coded-resource: internet gateway
          Alarm:
            Type: AWS::CloudWatch::CompositeAlarm
            Properties:
              AlarmRule: "FALSE"
              AlarmDescription: "arn:aws:sns:REGION:ACCOUNT:pager gets it"
              AlarmActions:
                - arn:aws:sns:eu-west-1:ACCOUNT:pager #~ error malformed-resource-id: 12-digit
                - !Sub arn:aws:sns:${AWS::AccountId}:pager #~ error malformed-resource-id: too few colons
                - !Sub arn::${AWS::Partition}:sns:eu-west-1:111122223333:pager #~ error malformed-resource-id: two colons
                - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:pager
          Trail:
            Type: AWS::CloudTrail::EventDataStore #~ warning service-closed-to-new-customers
            Properties:
              AdvancedEventSelectors: [{FieldSelectors: [{Field: resources.ARN, StartsWith: ["arn:aws:lambda"]}]}]
          Call:
            Type: Custom::Lookup
            Properties:
              ServiceToken: !ImportValue lookup
              SubnetId: subnet-any
        "#,
    );
}

#[test]
fn what_aws_owns_draws_no_reminder() {
    let findings = report(
        r#"
        Resources:
          Readers:
            Type: AWS::IAM::Group
            Properties:
              ManagedPolicyArns: ["arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess"]
          Jobs:
            Type: AWS::SQS::Queue
            Properties: {KmsMasterKeyId: alias/aws/sqs}
        "#,
    )
    .findings;
    assert!(findings.iter().all(|finding| finding.rule != "hard-coded-resource"), "{findings:?}");
}

#[test]
fn only_some_properties_are_bound_to_a_region() {
    check(
        r#"
        Resources:
          Certificate:
            Type: AWS::CertificateManager::Certificate
            Properties: {DomainName: example.com, ValidationMethod: DNS}
          Own:
            Type: AWS::AppSync::DomainName
            Properties:
              DomainName: example.com
              CertificateArn: !Ref Certificate #~ error resource-in-other-region: us-east-1
          Given:
            Type: AWS::AppSync::DomainName
            Properties:
              DomainName: example.org
              CertificateArn: arn:aws:acm:us-east-1:111122223333:certificate/12345678-1234-1234-1234-123456789012
          Feed:
            Type: AWS::SNS::Subscription
            Properties:
              Protocol: sqs
              Region: us-west-2
              TopicArn: arn:aws:sns:us-west-2:111122223333:news
              Endpoint: arn:aws-cn:sqs:cn-north-1:111122223333:news #~ error resource-in-other-region: aws-cn
          Data:
            Type: AWS::EC2::Volume
            DeletionPolicy: Retain
            UpdateReplacePolicy: Retain
            Properties:
              Size: 10
              AvailabilityZone: eu-west-1 #~ error zone-not-in-region: a region
        === request.yaml
        regions: [eu-west-1]
        "#,
    );
}

#[test]
fn an_inventory_may_list_names_or_arns_and_speaks_only_for_its_own_account() {
    check(
        r#"
        Resources:
          Made:
            Type: AWS::SNS::Topic
            Properties: {TopicName: made}
          Alarm:
            Type: AWS::CloudWatch::CompositeAlarm
            Properties:
              AlarmRule: "FALSE"
              AlarmActions:
                - arn:aws:sns:eu-west-1:111122223333:pager
                - arn:aws:sns:eu-west-1:111122223333:made
                - arn:aws:sns:eu-west-1:444455556666:theirs
                - arn:aws:sns:eu-west-1:111122223333:gone #~ error resource-not-in-inventory: topic
          Host:
            Type: AWS::IAM::InstanceProfile
            Properties: {Roles: [host]}
          Other:
            Type: AWS::IAM::InstanceProfile
            Properties: {Roles: [guest]} #~ error resource-not-in-inventory: guest
        === request.yaml
        parameter_sets: [{account_id: "111122223333", region: eu-west-1}]
        inventory:
          resources:
            AWS::SNS::Topic: [pager]
            AWS::IAM::Role: ["arn:aws:iam::111122223333:role/team/host"]
        "#,
    );
}

#[test]
fn an_arn_that_a_service_may_only_store_draws_a_warning() {
    let findings = report(
        "
        Resources:
          Core:
            Type: AWS::Greengrass::CoreDefinitionVersion
            Properties:
              CoreDefinitionId: a1b2c3
              Cores:
                - Id: core
                  ThingArn: arn::aws::iot:eu-west-1:111122223333:thing/core
                  CertificateArn: !ImportValue certificate
        ",
    )
    .findings;
    let malformed = findings.iter().filter(|finding| finding.rule == "malformed-resource-id");
    assert_eq!(malformed.map(|finding| finding.severity.name()).collect::<Vec<_>>(), ["warning"]);
}
