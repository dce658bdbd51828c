use crate::testing::check;

#[test]
fn a_name_is_judged_by_its_known_parts() {
    for name in [
        "!Sub ${Prefix}/url",
        "!Sub /${Prefix}/aws/url",
        "plain.name",
        "!Sub app/${Prefix} #~ error ssm-parameter-name: start with one",
        "!Sub /SSM-${Prefix} #~ error ssm-parameter-name: kept for AWS",
        "/aws/shared #~ warning ssm-parameter-name: kept for AWS",
        "!Sub /app:${Prefix} #~ error ssm-parameter-name: `:`",
        "!Sub /app/${Prefix}/ #~ error ssm-parameter-name: empty level",
    ] {
        check(&format!(
            "
            Parameters:
              Prefix: {{Type: String}}
            Resources:
              Url:
                Type: AWS::SSM::Parameter
                Properties:
                  Type: String
                  Value: !Ref Prefix
                  Name: {name}
            "
        ));
    }
}

#[test]
fn nested_json_is_no_placeholder_and_configuration_is_no_document() {
    check(
        r#"
        Resources:
          Json:
            Type: AWS::SSM::Parameter
            Properties: {Type: String, Value: '{"a": {"b": 1}}'}
          Greeting:
            Type: AWS::SSM::Parameter
            Properties: {Type: String, Value: 'Hello {{name}}'} #~ error ssm-parameter-value: holds
          Settings:
            Type: AWS::SSM::Document
            Properties: {DocumentType: ApplicationConfigurationSchema, Content: {type: object}}
        "#,
    );
}

#[test]
fn an_automation_needs_no_targets_and_is_given_its_target_parameter() {
    check(
        "
        Resources:
          Pause:
            Type: AWS::SSM::Document
            Properties:
              DocumentType: Automation
              Content:
                schemaVersion: '0.3'
                parameters: {Bucket: {type: String}}
                mainSteps: [{name: pause, action: 'aws:sleep', inputs: {Duration: PT1M}}]
          Once:
            Type: AWS::SSM::Association
            Properties: {Name: !Ref Pause, Parameters: {Bucket: [orders]}}
          Each:
            Type: AWS::SSM::Association
            Properties:
              Name: !Ref Pause
              AutomationTargetParameterName: Bucket
              Targets: [{Key: ParameterValues, Values: [orders, returns]}]
          Agent:
            Type: AWS::SSM::Association
            Properties:
              Name: AWS-UpdateSSMAgent
              DocumentVersion: $DEFAULT
              Targets: [{Key: InstanceIds, Values: ['*']}]
        ",
    );
}

#[test]
fn only_a_plain_name_in_braces_is_a_parameter() {
    check(
        "
        Resources:
          Restart:
            Type: AWS::SSM::Document
            Properties:
              DocumentType: Automation
              Content:
                schemaVersion: '0.3'
                parameters: {Ids: {type: 'List<AWS::EC2::Instance::Id>'}}
                outputs: [look.Output]
                mainSteps:
                  - name: look
                    action: aws:runCommand
                    onFailure: step:undo #~ error ssm-document: no step
                    onCancel: Abort
                    inputs:
                      InstanceIds: '{{ Ids }}'
                      Comment: '{{ global:REGION }} {{ssm:/a}} {{ look.Output }} {{.State}} {{ RESOURCE_ID }}'
                      DocumentName: '{{ Name }}' #~ error ssm-document: `Name`
                  - {name: later, action: 'aws:somethingNew'} #~ warning ssm-document: no known action
                  - {name: slip, action: 'aws:executeScipt'} #~ error ssm-document: no known action
        ",
    );
}

#[test]
fn content_is_judged_only_as_the_type_that_it_goes_with() {
    check(
        "
        Parameters:
          Kind: {Type: String}
        Conditions:
          Automates: !Equals [!Ref Kind, automation]
        Resources:
          Steps:
            Type: AWS::SSM::Document
            Properties:
              DocumentType: !If [Automates, Automation, Command]
              Content: !If
                - Automates
                - schemaVersion: '0.3'
                  parameters: {stack_name: {type: String}} #~ warning ssm-document: letters and digits
                  mainSteps:
                    - name: run
                      action: aws:executeScript
                      inputs: {Script: 'print({{x}})'} #~ warning ssm-document: reads `x`
                - {schemaVersion: '2.2', mainSteps: [{name: run, action: 'aws:runShellScript'}]}
        ",
    );
}
