//! What a template asks for and what it makes, for launch forms.

use serde::Serialize;
use utoipa::ToSchema;

/// The request's templates, after their transforms.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Description {
    /// One for each template, in the order of the files.
    pub templates: Vec<TemplateDescription>,
}

/// One template. One that does not parse has only its `file`.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[non_exhaustive]
pub struct TemplateDescription {
    /// The file's path in the request.
    pub file: String,
    /// The template's `Description`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// In the order of their declaration.
    pub parameters: Vec<ParameterDescription>,
    /// The groups of `AWS::CloudFormation::Interface`.
    pub parameter_groups: Vec<ParameterGroup>,
    /// In the order of their declaration.
    pub outputs: Vec<OutputDescription>,
    /// What a deployment must grant, nested stacks included.
    pub capabilities: Vec<String>,
    /// The resource types that call for the IAM capabilities.
    pub capability_types: Vec<String>,
    /// The transforms that the template declares.
    pub transforms: Vec<String>,
    /// Each logical id with its type.
    pub resources: std::collections::BTreeMap<String, String>,
    /// The template's `Metadata`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<serde_json::Value>,
}

/// One parameter, with its constraints.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ParameterDescription {
    /// The parameter's name.
    pub name: String,
    /// Its `Type`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// It has no default.
    pub required: bool,
    /// Its value is a secret, so neither its default nor its allowed values are given.
    pub no_echo: bool,
    /// Its `Default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// Its label in `AWS::CloudFormation::Interface`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Its `Description`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Its `AllowedValues`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed_values: Vec<String>,
    /// Its `AllowedPattern`, a Java regular expression for the whole value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_pattern: Option<String>,
    /// Its `MinLength`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u64>,
    /// Its `MaxLength`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u64>,
    /// Its `MinValue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_value: Option<f64>,
    /// Its `MaxValue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_value: Option<f64>,
    /// Its `ConstraintDescription`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraint_description: Option<String>,
}

/// Parameters that a form shows together.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct ParameterGroup {
    /// The group's heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The names of its parameters.
    pub parameters: Vec<String>,
}

/// One output.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[non_exhaustive]
pub struct OutputDescription {
    /// The output's name.
    pub name: String,
    /// Its `Description`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The condition under which it exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Its export's name, with `${...}` for the parts that depend on the deployment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export: Option<String>,
}
