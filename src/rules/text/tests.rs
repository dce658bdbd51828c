use crate::testing::check;

#[test]
fn dynamic_references_are_read_through_sub_and_join() {
    check(
        r#"
        Parameters:
          Secret: {Type: String}
        Resources:
          Seed:
            Type: Custom::Seed
            Properties:
              ServiceToken: !ImportValue seeder
              A: "{{resolve:secretsmanager:arn:aws:secretsmanager:us-east-1:111122223333:secret:db-AbCdEf:SecretString:user::}}"
              B: !Sub "{{resolve:secretsmanager:${Secret}::password}}"
              C: !Join ["", ["{{resolve:secretsmanager:arn:", !Ref "AWS::Partition", ":secretsmanager:r:1:secret:x:SecretString:p::}}"]]
              D: "{{resolve:ssm:arn:aws:ssm:us-east-1:111122223333:parameter/shared/vpc:3}}"
              E: "{{resolve:ssm:/shop/size:latest}}"  #~ error malformed-dynamic-reference: version number
              F: "{{ resolve:ssm:/shop/size }}"  #~ warning malformed-dynamic-reference: space
              G: !Split [",", "{{resolve:ssm:/shop/zones}}"]  #~ warning misplaced-dynamic-reference: Fn::Split
        "#,
    );
}

#[test]
fn only_the_templates_own_names_call_for_sub() {
    check(
        r#"
        Resources:
          Jobs: {Type: "AWS::SQS::Queue"}
          Seed:
            Type: Custom::Seed
            Properties:
              ServiceToken: !ImportValue seeder
              Shell: echo ${HOME} ${aws:username}
              Escaped: !Sub "${!Jobs} in ${AWS::Region}"
              Forgotten: url=${Jobs}  #~ warning sub-needed: `${Jobs}`
              Region: AWS::Region  #~ warning sub-needed: !Ref AWS::Region
        "#,
    );
}
