use crate::testing::check;

#[test]
fn scalars_are_coerced_as_cloudformation_does() {
    check(
        r#"
        Parameters:
          Days: {Type: String}
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: "5"
              VisibilityTimeout: !Ref Days
              SqsManagedSseEnabled: "True"
              QueueName: 2026
              MaximumMessageSize: 2048.5  #~ error property-type: a whole number
              ReceiveMessageWaitTimeSeconds: true  #~ error property-type
              MessageRetentionPeriod: !Sub "${Days}d"  #~ error property-type
              Tags: [{Key: size, Value: 5}]
        "#,
    );
}

#[test]
fn a_misspelt_required_property_is_one_error_at_any_depth() {
    check(
        "
        Resources:
          Setting:
            Type: AWS::SSM::Parameter
            Properties:
              Type: String
              Valu: blue  #~ error unknown-property: Did you mean `Value`?
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              Tags:
                - Key: team
                  value: data  #~ error unknown-property: Did you mean `Value`?
        ",
    );
}

#[test]
fn properties_that_exclude_each_other_may_take_turns() {
    let template = |source| {
        format!(
            r#"
            Parameters:
              Peer: {{Type: String}}
              Group: {{Type: String}}
            Conditions:
              HasPeer: !Not [!Equals [!Ref Peer, ""]]
            Resources:
              Web:
                Type: AWS::EC2::SecurityGroupIngress
                Properties:
                  GroupId: !Ref Group
                  IpProtocol: "-1"
                  CidrIp: !If [HasPeer, !Ref AWS::NoValue, 10.0.0.0/16]
                  SourceSecurityGroupId: {source}
            "#
        )
    };
    check(&template("!If [HasPeer, !Ref Peer, !Ref AWS::NoValue]"));
    check(&template("!Ref Peer").replace("10.0.0.0/16]", "10.0.0.0/16]  #~ error conflicting-properties"));
}

#[test]
fn a_list_within_a_list_is_not_flattened() {
    check(
        r#"
        Parameters:
          Subnets: {Type: "List<AWS::EC2::Subnet::Id>"}
        Resources:
          Host:
            Type: AWS::EC2::Instance
            Properties:
              ImageId: "{{resolve:ssm:/images/base}}"
              SecurityGroupIds: !Ref Subnets  #~ error wrong-kind-of-value: security group's id
          Placement:
            Type: AWS::RDS::DBSubnetGroup
            Properties:
              DBSubnetGroupDescription: private
              SubnetIds:
                - !Ref Subnets  #~ error property-type: not flattened
        "#,
    );
}

#[test]
fn a_built_name_is_blamed_on_the_value_that_spoils_it() {
    let template = |name, file_marker, template_marker| {
        format!(
            "
            Parameters:
              Stage: {{Type: String}}
            Resources:
              Archive:
                Type: AWS::S3::Bucket
                Properties:
                  BucketName: !Sub {name}-${{Stage}}  {template_marker}
            === prod.yaml
            Stage: Prod  {file_marker}
            === request.yaml
            parameter_sets: [{{file: prod.yaml}}]
            "
        )
    };
    check(&template("archive", "#~ error property-pattern: `archive-Prod`", ""));
    check(&template("Archive", "", "#~ error property-pattern"));
}

#[test]
fn a_secret_is_judged_but_not_shown() {
    let findings = crate::testing::report(
        "
        Parameters:
          Name: {Type: String, NoEcho: true}
        Resources:
          Archive:
            Type: AWS::S3::Bucket
            Properties: {BucketName: !Ref Name}
        === request.yaml
        parameter_sets: [{parameters: {Name: 'A!'}}]
        ",
    )
    .findings;
    assert_eq!(findings.len(), 1);
    assert!(
        findings[0].message.contains("the value of `Name`") && !format!("{findings:?}").contains("A!"),
        "{findings:?}"
    );
}

#[test]
fn an_empty_list_excludes_nothing_and_needs_nothing() {
    check(
        "
        Resources:
          Backlog:
            Type: AWS::CloudWatch::Alarm
            Properties:
              ComparisonOperator: GreaterThanThreshold
              EvaluationPeriods: 2
              Threshold: 50
              Namespace: Shop
              MetricName: Waiting
              Period: 300
              Statistic: Maximum
              Metrics: []
          Web:
            Type: AWS::EC2::SecurityGroup
            Properties: {GroupDescription: web, SecurityGroupEgress: []}
          Front:
            Type: AWS::ElasticLoadBalancingV2::LoadBalancer
            Properties:
              Subnets: [!ImportValue left, !ImportValue right]
              SubnetMappings: []
          Back:
            Type: AWS::ElasticLoadBalancingV2::LoadBalancer
            Properties:
              Subnets: [!ImportValue left, !ImportValue right]
              SubnetMappings: #~ error conflicting-properties
                - {SubnetId: !ImportValue left}
                - {SubnetId: !ImportValue right}
        ",
    );
}

#[test]
fn a_relation_is_an_error_only_as_far_as_aws_is_known_to_refuse_it() {
    check(
        "
        Resources:
          Web:
            Type: AWS::EC2::SecurityGroup
            Properties:
              GroupDescription: web
              SecurityGroupIngress:
                - {IpProtocol: '-1'} #~ warning missing-property: AWS may accept it
                - {IpProtocol: '-1', CidrIp: 10.0.0.0/8, CidrIpv6: '2001:db8::/56'} #~ error conflicting-properties
          Alone:
            Type: AWS::EC2::SecurityGroupIngress
            Properties: {GroupId: !GetAtt Web.GroupId, IpProtocol: '-1'} #~ error missing-property
        ",
    );
}

#[test]
fn a_wrong_kind_of_value_is_an_error_only_where_it_is_looked_up() {
    check(
        "
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              KmsMasterKeyId: OrdersKey #~ warning wrong-kind-of-value
          Login:
            Type: AWS::SecretsManager::Secret
            Properties:
              KmsKeyId: OrdersKey #~ error wrong-kind-of-value
          Hosts:
            Type: AWS::EC2::LaunchTemplate
            Properties:
              LaunchTemplateData:
                ImageId: ami-base #~ error wrong-kind-of-value
                BlockDeviceMappings:
                  - DeviceName: /dev/xvdb
                    Ebs: {SnapshotId: snap-456} #~ warning malformed-resource-id
        ",
    );
}

#[test]
fn an_item_that_is_left_out_takes_no_position() {
    let table = |keys: &str, marker: &str| {
        format!(
            "
        Parameters:
          Stage: {{Type: String}}
        Conditions:
          IsLive: !Equals [!Ref Stage, live]
        Resources:
          Orders:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              AttributeDefinitions: [{{AttributeName: id, AttributeType: S}}]
              KeySchema: [{keys}] {marker}
        "
        )
    };
    let (hash, nothing) = ("{AttributeName: id, KeyType: HASH}", "!Ref AWS::NoValue");
    check(&table(&format!("{nothing}, {hash}"), ""));
    check(&table(&format!("!If [IsLive, {hash}, {nothing}], !If [IsLive, {nothing}, {hash}]"), ""));
    check(&table(&format!("{nothing}, {{AttributeName: id, KeyType: RANGE}}"), "#~ error property-value"));
}
