use crate::testing::check;

#[test]
fn policies_are_judged_by_the_resource_type() {
    check(
        r#"
        Resources:
          Disk:
            Type: AWS::EC2::Volume
            DeletionPolicy: Snapshot
            UpdateReplacePolicy: RetainExceptOnCreate  #~ error deletion-policy-value: Did you mean `Retain`
            Properties: {Size: 8, AvailabilityZone: !Select [0, !GetAZs ""]}
          Jobs:
            Type: AWS::SQS::Queue
            DeletionPolicy: retain  #~ error deletion-policy-value: Did you mean `Retain`
            UpdatePolicy: {}  #~ warning update-policy: takes no
          Ready:
            Type: AWS::CloudFormation::WaitCondition
            CreationPolicy:
              ResourceSignal:
                Count: two  #~ error creation-policy: whole number
                Timeouts: PT5M  #~ warning creation-policy: Did you mean `Timeout`
        "#,
    );
}

#[test]
fn a_custom_resource_takes_any_properties_and_gives_any_attributes() {
    check(
        r#"
        Resources:
          Alerts: {Type: "AWS::SNS::Topic"}
          Seed:
            Type: Custom::Seed
            Properties: {ServiceToken: !Ref Alerts, Rows: [1, {a: b}]}
          Named:
            Type: AWS::CloudFormation::CustomResource
            Properties:
              ServiceToken: !GetAtt Alerts.TopicName  #~ error custom-resource-token: !Ref Alerts
        Outputs:
          First: {Value: !Select [0, !GetAtt Seed.Ids]}
        "#,
    );
}
