use crate::testing::check;

#[test]
fn a_flow_in_a_string_is_judged_but_its_substitutions_are_not() {
    check(
        r#"
        Resources:
          Echo:
            Type: AWS::Bedrock::Flow
            Properties:
              Name: echo
              ExecutionRoleArn: !ImportValue role
              DefinitionSubstitutions: {last: Finish}
              DefinitionString: |
                {"Nodes": [
                  {"Name": "Start", "Type": "Input", "Outputs": [{"Name": "document", "Type": "String"}]},
                  {"Name": "Finish", "Type": "Output"}
                ], "Connections": [
                  {"Name": "Straight", "Type": "Data", "Source": "Start", "Target": "${last}",
                   "Configuration": {"Data": {"SourceOutput": "text"}}} #~ error bedrock-flow: no such output
                ]}
        "#,
    );
}

#[test]
fn a_profile_is_refused_only_well_outside_its_geography() {
    for (region, id, marker) in [
        ("ca-central-1", "us", ""),
        ("eu-west-1", "global", ""),
        ("me-central-1", "apac", ""),
        ("eu-west-1", "us", "#~ error bedrock-model: geography"),
    ] {
        check(&format!(
            "
            Resources:
              Support:
                Type: AWS::Bedrock::ApplicationInferenceProfile
                Properties:
                  InferenceProfileName: support
                  ModelSource:
                    CopyFrom: arn:aws:bedrock:{region}:111122223333:inference-profile/{id}.amazon.nova-pro-v1:0 {marker}
            === request.yaml
            regions: [{region}]
            "
        ));
    }
}

#[test]
fn two_imported_buckets_are_not_taken_for_one() {
    check(
        "
        Resources:
          Manuals:
            Type: AWS::Bedrock::DataSource
            Properties:
              Name: manuals
              KnowledgeBaseId: !ImportValue base
              DataSourceConfiguration:
                Type: S3
                S3Configuration: {BucketArn: !Join ['', ['arn:aws:s3:::', !ImportValue manuals]]}
              VectorIngestionConfiguration:
                CustomTransformationConfiguration:
                  IntermediateStorage: {S3Location: {URI: !Join ['', ['s3://', !ImportValue work]]}}
                  Transformations:
                    - StepToApply: POST_CHUNKING
                      TransformationFunction: {TransformationLambdaConfiguration: {LambdaArn: !ImportValue function}}
        ",
    );
}

#[test]
fn a_substitution_may_give_a_nodes_type_or_the_name_of_a_port() {
    check(
        r#"
        Resources:
          Echo:
            Type: AWS::Bedrock::Flow
            Properties:
              Name: echo
              ExecutionRoleArn: !ImportValue role
              DefinitionSubstitutions: {kind: Input, port: document}
              DefinitionString: |
                {"Nodes": [
                  {"Name": "Start", "Type": "${kind}", "Outputs": [{"Name": "${port}", "Type": "String"}]},
                  {"Name": "Finish", "Type": "Output"}
                ], "Connections": [
                  {"Name": "Straight", "Type": "Data", "Source": "Start", "Target": "Finish",
                   "Configuration": {"Data": {"SourceOutput": "document"}}}
                ]}
        "#,
    );
}
