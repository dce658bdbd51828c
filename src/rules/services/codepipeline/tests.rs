use crate::testing::check;

#[test]
fn stages_may_be_alternatives_and_an_artifact_waits_for_its_run_order() {
    check(
        "
        Parameters:
          Role: {Type: String}
        Conditions:
          IsHome: !Equals [!Ref AWS::Region, eu-west-1]
        Resources:
          Release:
            Type: AWS::CodePipeline::Pipeline
            Properties:
              RoleArn: !Ref Role
              ArtifactStore: {Type: S3, Location: artifacts}
              Stages:
                - !If
                  - IsHome
                  - Name: Source
                    Actions:
                      - Name: Fetch
                        ActionTypeId: {Category: Source, Owner: AWS, Provider: ECR, Version: '1'}
                        Configuration: {RepositoryName: app}
                        OutputArtifacts: [{Name: Code}]
                  - Name: Source
                    Actions:
                      - Name: Fetch
                        ActionTypeId: {Category: Source, Owner: Custom, Provider: S3, Version: '1'}
                        OutputArtifacts: [{Name: Code}]
                - Name: Build
                  Actions:
                    - Name: Late
                      RunOrder: 2
                      ActionTypeId: {Category: Test, Owner: AWS, Provider: CodeBuild, Version: '1'}
                      Configuration: {ProjectName: app}
                      InputArtifacts: [{Name: Built}]
                      OutputArtifacts: [{Name: Tested}]
                    - Name: Early
                      ActionTypeId: {Category: Build, Owner: AWS, Provider: CodeBuild, Version: '1'}
                      Configuration: {ProjectName: app}
                      InputArtifacts: [{Name: Code}, {Name: Tested}] #~ error codepipeline-artifact: `Tested`
                      OutputArtifacts: [{Name: Built}]
        ",
    );
}

#[test]
fn a_variable_may_give_a_role_or_an_artifact() {
    check(
        "
        Resources:
          Release:
            Type: AWS::CodePipeline::Pipeline
            Properties:
              RoleArn: !ImportValue role
              ArtifactStore: {Type: S3, Location: artifacts}
              Stages:
                - Name: Source
                  Actions:
                    - Name: Fetch
                      ActionTypeId: {Category: Source, Owner: AWS, Provider: ECR, Version: '1'}
                      Configuration: {RepositoryName: app}
                      OutputArtifacts: [{Name: Code}]
                - Name: Deploy
                  Actions:
                    - Name: Update
                      ActionTypeId: {Category: Deploy, Owner: AWS, Provider: CloudFormation, Version: '1'}
                      InputArtifacts: [{Name: Code}]
                      Configuration:
                        ActionMode: CREATE_UPDATE
                        StackName: app
                        RoleArn: '#{variables.Role}'
                        TemplatePath: '#{variables.Artifact}::template.yaml'
        ",
    );
}
