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
              H: !Sub "{{resolve:secretsmanager:${Secret}:secret:db:SecretString:user}}"
              I: !Sub "{{resolve:ssm:${Secret}:${AWS::AccountId}:parameter/shop/size}}"
              J: !Sub "{{resolve:secretsmanager:${Secret}:secret}}"  #~ error malformed-dynamic-reference: `SecretString`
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

#[test]
fn json_is_faulted_where_no_value_of_a_variable_makes_it_whole() {
    let fixture = |value: &str, marker: &str| {
        format!(
            r#"
        Parameters:
          Extra: {{Type: String}}
        Resources:
          Jobs: {{Type: AWS::SQS::Queue}}
          Nightly:
            Type: AWS::Events::Rule
            Properties:
              ScheduleExpression: rate(1 day)
              Targets:
                - Id: jobs
                  Arn: !GetAtt Jobs.Arn
                  Input: !Sub '{{"value": {value}}}' {marker}
        "#
        )
    };
    for value in ["${Jobs.Arn}", r#"""${AWS::Region}""#, "${AWS::AccountId},,"] {
        check(&fixture(value, "#~ error embedded-json-syntax"));
    }
    for value in ["${AWS::AccountId}", "${Extra}", "1 ${Extra}", r#""${Jobs.Arn}""#] {
        check(&fixture(value, ""));
    }
}

#[test]
fn braces_and_marks_of_other_languages_are_left_alone() {
    check(
        r#"
        Parameters:
          Stage: {Type: String}
        Resources:
          Seed:
            Type: Custom::Seed
            Properties:
              ServiceToken: !ImportValue seeder
              A: !Sub "{{Stage}} #{Stage} ${!Stage} {other} ${Stage}"
              B: "${!name} ${!list[@]} ${!name:-none}"
              C: !Sub "print(f'{Stage}')\nprint('${Stage}')"
              D: !Sub "${Stage}-{Stage}"  #~ warning function-as-text: has no `$`
        "#,
    );
}
