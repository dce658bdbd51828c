use crate::testing::check;

#[test]
fn a_slipped_level_is_one_error_and_its_names_still_resolve() {
    check(
        "
        Resources:
          Jobs:
          Type: AWS::SQS::Queue  #~ error malformed-resource: not indented under `Jobs`
          Properties:
            DelaySeconds: 5
        Outputs:
          Url: {Value: !Ref Jobs}
        ",
    );
    check(
        "
        Resources:
          Alerts:
            Type: AWS::SNS::Topic
            Properties: {DisplayName: !Ref Archive}
        Archive:  #~ error unknown-section: outside `Resources`
          Type: AWS::S3::Bucket
        ",
    );
    check(
        "
        Resources:
          Setting:
            Type: AWS::SSM::Parameter
            Properties:
              Type: String
            Value: blue  #~ error malformed-resource: indent it under `Properties`
        ",
    );
}

#[test]
fn a_misspelt_section_is_still_read() {
    check(
        "
        Parameter:  #~ error unknown-section: Did you mean `Parameters`?
          Stage: {Type: String}
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties: {QueueName: !Ref Stage}
        ",
    );
}

#[test]
fn each_variable_of_a_long_sub_is_found_on_its_own_line() {
    check(
        r#"
        Resources:
          Jobs: {Type: "AWS::SQS::Queue"}
          Setting:
            Type: AWS::SSM::Parameter
            Properties:
              Type: String
              Value: !Sub |
                url=${Jobs} literal=${!HOME}
                name=${Jobs.Queuename}  #~ error unknown-attribute: Did you mean `QueueName`?
                home=${HOME}  #~ error undefined-name: `${!HOME}`
                args=${1:-none}  #~ error malformed-function: not a name
        "#,
    );
}

#[test]
fn a_reference_to_the_wrong_sort_of_name_says_which_sort_it_is() {
    check(
        r#"
        Parameters:
          Audit: {Type: String}
        Conditions:
          IsOn: !Equals [!Ref Audit, "true"]
          HasQueue: !Equals [!Ref Jobs, x]  #~ error undefined-name: is a resource
          IsOff: !Not [IsOn]  #~ error malformed-condition: !Condition IsOn
          Loop: !Not [!Condition Loop]  #~ warning undefined-condition: in terms of itself
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Condition: Audit  #~ error undefined-condition: is a parameter
          Alerts:
            Type: AWS::SNS::Topic
            DependsOn: Audit  #~ error undefined-name: is a parameter
            Properties:
              DisplayName: !Ref Jobs.QueueName  #~ error undefined-name: !GetAtt Jobs.QueueName
        "#,
    );
}

#[test]
fn a_default_is_held_against_its_constraints_member_by_member() {
    check(
        r#"
        Parameters:
          Ports: {Type: "List<Number>", Default: "80, 443"}
          Teams: {Type: CommaDelimitedList, Default: "red, Blue", AllowedPattern: "[a-z]+"}  #~ error default-breaks-constraint: `Blue`
          Size: {Type: Number, Default: 1.0, AllowedValues: [1, 2]}
          Days: {Type: Number, Default: 0, MinValue: 1}  #~ error default-breaks-constraint: minimum, 1
          Key: {Type: "AWS::SSM::Parameter::Value<List<String>>", Default: /shop/teams}
          Token: {Type: String, NoEcho: true, Default: short, MinLength: 8}  #~ error default-breaks-constraint: it is shorter
        Resources:
          Gate: {Type: "AWS::CloudFormation::WaitConditionHandle"}
        "#,
    );
}

#[test]
fn counts_are_held_to_their_quotas() {
    let template = |count| {
        (0..count).fold("Resources:\n".to_owned(), |text, n| text + &format!("  Q{n}: {{Type: 'AWS::SQS::Queue'}}\n"))
    };
    check(&template(500));
    check(&template(501).replacen("Resources:", "Resources:  #~ error template-quota: 501 resources", 1));
}

#[test]
fn a_module_hides_the_resources_that_it_makes() {
    check(
        "
        Resources:
          Storage: {Type: 'Example::S3::Bucket::MODULE'}
        Outputs:
          Name: {Value: !Ref StorageBucket}
          Arn: {Value: !GetAtt Storage.Bucket.Arn}
          Other: {Value: !Ref Elsewhere}  #~ error undefined-name
        ",
    );
}

#[test]
fn under_an_unknown_macro_nothing_but_the_parameters_is_certain() {
    check(
        "
        Transform: Count
        Parameters:
          Size: {Type: Integer}  #~ error unknown-parameter-type
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Count: 3  #~ warning malformed-resource
        ",
    );
}

#[test]
fn cycles_that_share_a_node_are_listed_once_but_grouped_whole() {
    let edges = [vec![1], vec![0, 2], vec![1], vec![0], vec![4]];
    let order = super::graph::order(&edges);
    assert_eq!(order.cycles, [vec![0, 1], vec![4]]);
    assert_eq!(super::graph::components(&edges, &order), [0, 0, 0, 3, 4]);
}

#[test]
fn what_aws_is_not_known_to_refuse_only_warns() {
    check(
        "
        Mappings:
          Sizes:
            jobs: {Delay: 5}
        Resources:
          Routes:
            Type: AWS::EC2::InternetGateway
            Properties:
              Tags:
                - {Key: team, Value: shop}
                - {Key: team, Value: data} #~ warning invalid-tag: twice
          ByName:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: !FindInMap [Sizes, !Ref Routes, Delay] #~ warning malformed-function
          ByAttribute:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: !FindInMap [Sizes, !GetAtt ByName.QueueName, Delay] #~ error malformed-function
        Outputs:
          Nothing:
            Value: !Ref AWS::NoValue #~ warning output-not-a-string
        ",
    );
}

#[test]
fn a_wrong_shape_is_not_taken_for_a_path_or_a_name() {
    check(
        "
        Parameters:
          Attribute: {Type: String}
        Conditions:
          IsArn: !Equals [!Ref Attribute, Arn]
        Resources:
          Jobs: {Type: AWS::SQS::Queue}
          Worker:
            Type: AWS::Lambda::Function
            Properties:
              Role: !GetAtt [[Jobs], !Ref Attribute]  #~ error malformed-function
              PackageType: Image
              Code: {ImageUri: !ImportValue image, S3: artifacts}  #~ error unknown-property
        Outputs:
          Url:
            Value: !Ref Jobs
            Export: !If [IsArn, {Name: jobs}, !Ref AWS::NoValue]  #~ warning malformed-output
          Export: !If [IsArn, {Value: jobs}, !Ref AWS::NoValue]  #~ error malformed-output
        ",
    );
}
