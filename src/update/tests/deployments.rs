//! Which stack is an update of which, and the values that each side has.

use super::{fixture, plans, report};
use crate::testing;

#[test]
fn a_new_parameter_file_is_a_new_stack_and_a_deleted_one_may_go() {
    let update = r#"
          Parameters: {Name: {Type: String}}
          Resources:
            Events: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref Name}}
          === dev.json
          [{"ParameterKey": "Name", "ParameterValue": "dev"}]
        + === prod.json
        + [{"ParameterKey": "Name", "ParameterValue": "prod"}]
    "#;
    plans(update, &["add Events [prod.json]"]);
    let swapped = update.replace("        + ", "        - ");
    plans(&swapped, &["remove? Events lost"]);
}

#[test]
fn a_value_that_is_kept_is_no_change() {
    let update = r#"
          Parameters: {Name: {Type: String}}
          Resources:
            Events: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref Name}}
          === prod.json
        - [{"ParameterKey": "Name", "ParameterValue": "prod"}]
        + [{"ParameterKey": "Name", "UsePreviousValue": true}]
    "#;
    plans(update, &[]);
}

#[test]
fn a_secret_is_compared_and_never_shown() {
    let update = r#"
          Parameters: {Word: {Type: String, NoEcho: true}, Same: {Type: String, NoEcho: true}}
          Resources:
            Alerts: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Word}}
            Other: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Same}}
          === prod.json
        - {"Parameters": {"Word": "old-hunter2", "Same": "all-hunter2"}}
        + {"Parameters": {"Word": "new-hunter2", "Same": "all-hunter2"}}
    "#;
    plans(update, &["modify Alerts [prod.json]"]);
    assert!(crate::Format::ALL.iter().all(|format| !format.render(&report(update)).contains("hunter2")));
}

#[test]
fn the_aws_clis_output_says_what_is_deployed() {
    let update = r#"
        - {"TemplateBody": "Parameters: {Size: {Type: Number}}\nResources:\n  Disk: {Type: AWS::EC2::Volume, Properties: {Size: !Ref Size, AvailabilityZone: !ImportValue zone}}\n", "StagesAvailable": ["Original"]}
        + Resources:
        +   Disk: {Type: AWS::EC2::Volume, Properties: {Size: 50, AvailabilityZone: !ImportValue zone}} #~ error storage-shrunk: from `80`
        - === stack.json
        - {"Stacks": [{"StackName": "shop", "Parameters": [{"ParameterKey": "Size", "ParameterValue": "80"}]}]}
    "#;
    plans(update, &["modify Disk"]);
}

#[test]
fn a_nested_stack_takes_its_resources_with_it_unless_it_is_retained() {
    let update = "
          Resources: #~ warning data-loss: `Gone/Files` is removed
            Alerts: {Type: AWS::SNS::Topic}
        -   Gone: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: files.yaml}}
        -   Kept: {Type: AWS::CloudFormation::Stack, DeletionPolicy: Retain, Properties: {TemplateURL: files.yaml}}
        - === files.yaml
        - Resources:
        -   Files: {Type: AWS::EFS::FileSystem}
    ";
    plans(update, &["remove Gone/Files lost", "remove Gone", "remove Kept"]);
}

#[test]
fn a_replacement_spreads_through_an_output_into_a_sibling() {
    let update = "
          Resources:
            Network: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: network.yaml}}
            App: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: app.yaml, Parameters: {Vpc: !GetAtt Network.Outputs.Id}}}
          === network.yaml
          Resources:
        -   Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
        +   Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.1.0.0/16}}
          Outputs: {Id: {Value: !Ref Vpc}}
          === app.yaml
          Parameters: {Vpc: {Type: AWS::EC2::VPC::Id}}
          Resources:
            Web: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web, GroupName: web, VpcId: !Ref Vpc}}
    ";
    plans(update, &["replace Network/Vpc", "replace App/Web", "modify Network", "modify App"]);
}

#[test]
fn terraform_is_compared_by_address_with_its_variables() {
    let update = r#"
          === main.tf
          variable "name" {
        -   default = "events"
        +   default = "audit" #~ warning data-loss: `Events` is replaced
          }
          resource "aws_cloudformation_stack" "logs" {
            name          = "logs"
            parameters    = { Name = var.name }
            template_body = file("${path.module}/logs.yaml")
          }
          === logs.yaml
          Parameters: {Name: {Type: String}}
          Resources:
            Events: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref Name}}
    "#;
    plans(update, &["replace Events lost [aws_cloudformation_stack.logs]"]);
}

#[test]
fn cdk_stacks_are_paired_by_name_and_their_children_by_logical_id() {
    let update = r#"
          === manifest.json
          {"version": "36.0.0", "artifacts": {"Shop": {"type": "aws:cloudformation:stack", "properties": {"templateFile": "Shop.template.json"}}}}
          === Shop.template.json
          {"Resources": {"Data": {"Type": "AWS::CloudFormation::Stack", "Metadata": {"aws:asset:path": "Data.nested.template.json"},
        -   "Properties": {"TemplateURL": "https://s3.amazonaws.com/assets/1a.json"}}}}
        +   "Properties": {"TemplateURL": "https://s3.amazonaws.com/assets/2b.json"}}}}
          === Data.nested.template.json
        - {"Resources": {"Alerts": {"Type": "AWS::SNS::Topic", "Properties": {"DisplayName": "a"}}}}
        + {"Resources": {"Alerts": {"Type": "AWS::SNS::Topic", "Properties": {"DisplayName": "b"}}}}
    "#;
    plans(update, &["modify Data [Shop]", "modify Data/Alerts [Shop]"]);
}

#[test]
fn what_cannot_be_compared_is_said() {
    let reasons = |diff: &str| report(diff).unchecked.into_iter().map(|it| it.reason).collect::<String>();
    let topic = "Resources: {Alerts: {Type: AWS::SNS::Topic}}";
    assert!(reasons(&format!("- Resources: [\n+ {topic}")).contains("previous version cannot be read"));
    assert!(
        reasons(&format!("+ {topic}\n- {topic}\n  === request.yaml\n  pack: baseline@1"))
            .contains("no rule on updates")
    );
}

#[test]
fn only_new_needs_previous_files() {
    let mut request = testing::request(&fixture("+ Resources: {}\n- Resources: {}"));
    (request.previous, request.only_new) = (None, true);
    let refusal = crate::validate(&request, &crate::Pack::baseline(), &Default::default()).unwrap_err();
    assert!(refusal.to_string().contains("no previous files"));
}

#[test]
fn a_value_that_becomes_a_secret_is_hidden_on_both_sides() {
    let report = report(
        r#"
        - Parameters: {Word: {Type: String}}
        + Parameters: {Word: {Type: String, NoEcho: true}}
          Resources: {Alerts: {Type: AWS::SNS::Topic}}
        - Outputs: {Topic: {Value: a, Export: {Name: !Sub 'x-${Word}'}}}
          === prod.json
        - {"Parameters": {"Word": "old-hunter2"}}
        + {"Parameters": {"Word": "new-hunter2"}}
        "#,
    );
    assert!(report.unchecked[0].reason.contains("imports `x-****`"), "{:?}", report.unchecked);
}

#[test]
fn a_new_default_may_not_reach_the_stack() {
    super::check(
        r#"
          Parameters:
            Zone: {Type: String}
        -   Size: {Type: Number, Default: 80}
        +   Size: {Type: Number, Default: 50} #~ warning storage-shrunk: keeps the stack's value
          Resources:
            Disk: {Type: AWS::EC2::Volume, Properties: {Size: !Ref Size, AvailabilityZone: !Ref Zone}}
          === prod.json
          {"Parameters": {"Zone": "eu-west-1a"}}
          === request.yaml
          parameter_sets: [{file: prod.json}]
        "#,
    );
}

#[test]
fn any_of_sams_managed_policies_may_change_its_role() {
    super::plans(
        "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                PackageType: Image
                ImageUri: ./image
        -       Policies: [AmazonSQSReadOnlyAccess, AmazonS3ReadOnlyAccess]
        +       Policies: [AmazonSQSReadOnlyAccess, AmazonS3FullAccess]
        ",
        &["modify? WorkerRole"],
    );
}

#[test]
fn what_goes_with_its_nested_stack_is_not_put_down_to_its_own_condition() {
    let update = "
          Parameters: {Stage: {Type: String}}
          Conditions: {IsProd: !Equals [!Ref Stage, prod]}
          Resources:
            Store:
              Type: AWS::CloudFormation::Stack
        +     Condition: IsProd
              Properties: {TemplateURL: store.yaml}
          === store.yaml
          Conditions: {IsEast: !Equals [!Ref 'AWS::Region', us-east-1]}
          Resources:
            Files: {Type: AWS::EFS::FileSystem, Condition: IsEast}
    ";
    let findings = report(update).findings;
    let losses: Vec<_> = findings.iter().filter(|it| it.rule == "data-loss").map(|it| it.message.as_str()).collect();
    assert_eq!(losses, ["`Store/Files` is removed, and its data is deleted"]);
}
