//! Local paths, which `aws cloudformation package` uploads and replaces before AWS sees the template.

use super::reader::TemplateReader;
use super::{Expr, Member};
use crate::catalogue::rule;
use crate::source::{Entry, has_dynamic_reference};
use crate::transform;
use crate::words::quote;

const PACKAGED: [(&str, &[&str]); 12] = [
    ("AWS::ApiGateway::RestApi", &["BodyS3Location"]),
    (
        "AWS::AppSync::FunctionConfiguration",
        &["RequestMappingTemplateS3Location", "ResponseMappingTemplateS3Location", "CodeS3Location"],
    ),
    ("AWS::AppSync::GraphQLSchema", &["DefinitionS3Location"]),
    (
        "AWS::AppSync::Resolver",
        &["RequestMappingTemplateS3Location", "ResponseMappingTemplateS3Location", "CodeS3Location"],
    ),
    ("AWS::CloudFormation::ModuleVersion", &["ModulePackage"]),
    ("AWS::CloudFormation::Stack", &["TemplateURL"]),
    ("AWS::CloudFormation::StackSet", &["TemplateURL"]),
    ("AWS::CodeCommit::Repository", &["Code"]),
    ("AWS::ElasticBeanstalk::ApplicationVersion", &["SourceBundle"]),
    ("AWS::Lambda::Function", &["Code"]),
    ("AWS::Lambda::LayerVersion", &["Content"]),
    ("AWS::StepFunctions::StateMachine", &["DefinitionS3Location"]),
];

rule!(LOCAL_PATH {
    id: "local-path",
    constraint: ("is-packaged-first", UNPROVEN),
    category: Structure,
    severity: Info,
    summary: "A property names a local path, so the template must be packaged before it is deployed.",
    explanation: "CloudFormation reads code and nested templates from S3 only. `aws cloudformation package` and `sam deploy` upload a local path and put its address in the template.",
    cure: "Deploy through one of those commands, or give an S3 address.",
    cfn_lint: &["W3002"],
    example: "
          Resources:
            Tools:
              Type: AWS::Lambda::LayerVersion
              Properties:
        -       Content: ./tools
        +       Content: {S3Bucket: example-artifacts, S3Key: tools.zip}
    ",
});

impl<'a> TemplateReader<'a, '_> {
    /// The property, if it is a local path. What packaging puts in its place is not known.
    pub fn local_path(&mut self, type_name: &str, property: &Entry<'a>) -> Option<Member<'a>> {
        // Only CodeCommit has its path one level down.
        let nested = if type_name == "AWS::CodeCommit::Repository" { property.value.get("S3") } else { None };
        let written = nested.unwrap_or(&property.value);
        let path = written.text().filter(|text| !text.contains("://") && !has_dynamic_reference(text))?;
        PACKAGED.iter().find(|(packaged, keys)| *packaged == type_name && keys.contains(&property.key))?;
        if !std::mem::replace(&mut self.has_local_path, true) && !self.expansion.uses(transform::SERVERLESS) {
            let message = format!("{} is a local path, so this template must be packaged first", quote(path));
            self.cx
                .sink
                .report(&LOCAL_PATH, property.value.span, message)
                .help("Deploy it with `aws cloudformation package` or `sam deploy`.");
        }
        // A child's path is still needed, to find the child.
        let member = self.member(property);
        Some(if property.key == "TemplateURL" {
            member
        } else {
            Member { value: Expr::opaque(property.value.span), ..member }
        })
    }
}
