use crate::testing::{check, report};

#[test]
fn a_literal_in_a_branch_is_an_error_and_a_default_only_a_warning() {
    let template = "
        Parameters:
          Stage: {Type: String, AllowedValues: [dev, prod]}
          Delay: {Type: Number, Default: 9000}  #~ warning property-range: at most 900
        Conditions:
          IsProd: !Equals [!Ref Stage, prod]
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: !Ref Delay
              VisibilityTimeout: !If [IsProd, 99999, 30]  #~ error property-range
        ";
    check(template);
    let when: Vec<_> = report(template).findings.into_iter().flat_map(|finding| finding.when).collect();
    assert_eq!(when, [("Delay".to_owned(), "9000".to_owned()), ("Stage".to_owned(), "prod".to_owned())]);
}

#[test]
fn a_value_that_is_wrong_in_every_alternative_is_an_error() {
    check(
        "
        Parameters:
          Stage: {Type: String, AllowedValues: [dev, prod]}
        Resources:
          Archive:
            Type: AWS::S3::Bucket
            Properties:
              BucketName: !Sub Archive-${Stage}  #~ error property-pattern
        ",
    );
}

#[test]
fn a_guard_keeps_a_default_out_of_the_branch_that_excludes_it() {
    check(
        r#"
        Parameters:
          Groups: {Type: CommaDelimitedList, Default: ""}
          Role: {Type: String, Default: ""}
        Conditions:
          HasGroups: !Not [!Equals [!Join ["", !Ref Groups], ""]]
          HasRole: !Not [!Equals [!Ref Role, ""]]
        Resources:
          Host:
            Type: AWS::EC2::Instance
            Properties:
              ImageId: "{{resolve:ssm:/images/base}}"
              SecurityGroupIds: !If [HasGroups, !Ref Groups, !Ref AWS::NoValue]
              IamInstanceProfile: !If [HasRole, !Select [1, !Split ["/", !Ref Role]], !Ref AWS::NoValue]
        "#,
    );
}

#[test]
fn two_conditions_that_make_the_same_test_agree() {
    check(
        r#"
        Parameters:
          Teams: {Type: CommaDelimitedList}
        Conditions:
          HasTeams: !Not [!Equals [!Join ["", !Ref Teams], ""]]
          HasNoTeams: !Equals [!Join ["", !Ref Teams], ""]
        Resources:
          Alerts: {Type: "AWS::SNS::Topic", Condition: HasTeams}
        Outputs:
          Topic: {Value: !If [HasNoTeams, none, !Ref Alerts]}
          Wrong: {Value: !If [HasNoTeams, !Ref Alerts, none]}  #~ error resource-may-not-exist
        "#,
    );
}

#[test]
fn a_circle_counts_only_where_all_its_references_are_made() {
    let template = |branches| {
        format!(
            r#"
            Conditions:
              IsEast: !Equals [!Ref "AWS::Region", us-east-1]
            Resources:
              A:
                Type: AWS::SNS::Topic
                Properties: {{DisplayName: !If [IsEast, !GetAtt B.TopicName, a]}}  {}
              B:
                Type: AWS::SNS::Topic
                Properties: {{DisplayName: !If [IsEast, {branches}]}}  {}
            "#,
            if branches == "b, !GetAtt A.TopicName" { "" } else { "#~ error circular-dependency: `A` → `B` → `A`" },
            if branches == "b, !GetAtt A.TopicName" { "" } else { "#~ warning circular-dependency" },
        )
    };
    check(&template("b, !GetAtt A.TopicName"));
    check(&template("!GetAtt A.TopicName, b"));
}

#[test]
fn with_no_region_a_look_up_is_wrong_only_if_it_is_wrong_in_every_region() {
    check(
        r#"
        Mappings:
          Delays:
            us-east-1: {Short: 5, Long: 9000}  #~ warning property-range
            eu-west-1: {Short: 5, Long: 60}
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: !FindInMap [Delays, !Ref "AWS::Region", Long]
              VisibilityTimeout: !FindInMap [Delays, !Ref "AWS::Region", Shrt]  #~ error missing-mapping-key: Did you mean `Short`?
        "#,
    );
}

#[test]
fn one_mistake_in_several_regions_is_one_finding() {
    let findings = report(
        r#"
        Mappings:
          Delays: {us-east-1: {Seconds: 5}}
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: !FindInMap [Delays, !Ref "AWS::Region", Seconds]
        === request.yaml
        regions: [us-east-1, eu-west-1, eu-west-2]
        "#,
    )
    .findings;
    let found: Vec<_> = findings.iter().map(|finding| (finding.message.as_str(), finding.regions.join(" "))).collect();
    assert_eq!(found, [("the mapping `Delays` has no key `eu-west-1, eu-west-2`", "eu-west-1 eu-west-2".to_owned())]);
}

#[test]
fn hundreds_of_allowed_values_are_each_looked_up() {
    let names: Vec<_> = (0..300).map(|n| format!("s{n}")).collect();
    let rows = names[..199].iter().fold(String::new(), |rows, name| rows + &format!("    {name}: {{Delay: 1}}\n"));
    let template = format!(
        "Parameters:\n  Size: {{Type: String, AllowedValues: [{}]}}\nMappings:\n  Sizes:\n{rows}Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: !FindInMap [Sizes, !Ref Size, Delay]\n",
        names.join(", ")
    );
    let findings = report(&template).findings;
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert!(
        findings[0].message.ends_with("has no key `s199`, and 100 other values fail likewise"),
        "{}",
        findings[0].message
    );
}

#[test]
fn lists_and_strings_are_told_apart_in_every_function() {
    check(
        r#"
        Parameters:
          Names: {Type: CommaDelimitedList, Default: "a,b"}
          Name: {Type: String}
        Conditions:
          IsEmpty: !Equals [!Ref Names, ""]  #~ error function-argument-type: `Fn::Equals`
        Resources:
          Gate: {Type: "AWS::CloudFormation::WaitConditionHandle", Condition: IsEmpty}
        Outputs:
          A: {Value: !Join ["-", !Ref Name]}  #~ error function-argument-type: `Fn::Split`
          B: {Value: !Join ["-", [x, !Ref Names]]}  #~ error function-argument-type: each item
          C: {Value: !Select [0, !Ref Name]}  #~ error function-argument-type
          D: {Value: !Select [first, !Ref Names]}  #~ error function-argument-type: whole number
          E: {Value: !Sub "${Names}"}  #~ error function-argument-type: `Joined: !Join
          F: {Value: !Select [0, !Split [",", !Join [",", !Ref Names]]]}
          G: {Value: !GetAZs ""}  #~ error output-not-a-string
        "#,
    );
}

#[test]
fn a_string_that_doubles_at_each_level_is_refused() {
    let doubling = (0..60).fold("x".to_owned(), |inner, _| {
        format!(r#"{{"Fn::Sub": ["${{A}}${{A}}", {{"A": {}}}]}}"#, if inner == "x" { "\"x\"" } else { &inner })
    });
    let template = format!(
        r#"{{"Resources": {{"T": {{"Type": "AWS::SNS::Topic", "Properties": {{"DisplayName": {doubling}}}}}}}}}"#
    );
    let refusal =
        crate::validate(&crate::testing::request(&template), &crate::Pack::baseline(), &crate::Budget::default());
    assert!(matches!(refusal, Err(crate::Refusal::Limit { limit: "evaluation_bytes", .. })), "{refusal:?}");
}
