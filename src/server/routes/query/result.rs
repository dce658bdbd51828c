//! The results of the two actions.

use std::collections::BTreeMap;

use stackvet::{ParameterDescription, Registry, TemplateDescription};

use super::xml::Xml;

/// The only `AWSTemplateFormatVersion` there is, which is also the default.
const FORMAT_VERSION: &str = "2010-09-09";

pub fn validation(template: &TemplateDescription) -> Xml {
    let parameters = template.parameters.iter().map(|parameter| Xml::element("member", parameter_fields(parameter)));
    Xml::element("ValidateTemplateResult", template_fields(template, parameters))
}

pub fn summary(template: &TemplateDescription, unknown_types: &[&str], registry: &Registry) -> Xml {
    let mut ids_by_type: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (id, type_name) in &template.resources {
        ids_by_type.entry(type_name).or_default().push(id);
    }
    let warnings = if unknown_types.is_empty() {
        Xml::default()
    } else {
        Xml::element("Warnings", [Xml::list("UnrecognizedResourceTypes", unknown_types)])
    };
    let fields = template_fields(template, template.parameters.iter().map(declaration)).into_iter().chain([
        Xml::list("ResourceTypes", ids_by_type.keys()),
        Xml::text("Version", FORMAT_VERSION),
        Xml::optional("Metadata", template.metadata.as_ref()),
        Xml::element(
            "ResourceIdentifierSummaries",
            ids_by_type.iter().filter_map(|(name, ids)| importable(registry, name, ids)),
        ),
        warnings,
    ]);
    Xml::element("GetTemplateSummaryResult", fields)
}

fn template_fields(template: &TemplateDescription, parameters: impl Iterator<Item = Xml>) -> [Xml; 5] {
    let types = &template.capability_types;
    let reason = if types.is_empty() {
        Xml::default()
    } else {
        Xml::text(
            "CapabilitiesReason",
            format!("The following resource(s) require capabilities: [{}]", types.join(", ")),
        )
    };
    [
        Xml::element("Parameters", parameters),
        Xml::optional("Description", template.description.as_ref()),
        Xml::list("Capabilities", &template.capabilities),
        reason,
        Xml::list("DeclaredTransforms", &template.transforms),
    ]
}

fn parameter_fields(parameter: &ParameterDescription) -> [Xml; 4] {
    // Scripts take a missing `DefaultValue` to mean that a value is required, so a secret one is masked.
    let default = if parameter.no_echo && !parameter.required { Some("****") } else { parameter.default.as_deref() };
    [
        Xml::text("ParameterKey", &parameter.name),
        Xml::optional("DefaultValue", default),
        Xml::text("NoEcho", parameter.no_echo),
        Xml::optional("Description", parameter.description.as_ref()),
    ]
}

fn declaration(parameter: &ParameterDescription) -> Xml {
    let constraints = Xml::element("ParameterConstraints", [Xml::list("AllowedValues", &parameter.allowed_values)]);
    let more = [Xml::text("ParameterType", &parameter.type_name), constraints];
    Xml::element("member", parameter_fields(parameter).into_iter().chain(more))
}

fn importable(registry: &Registry, type_name: &str, logical_ids: &[&str]) -> Option<Xml> {
    let identifiers = registry.primary_identifier(type_name);
    if identifiers.is_empty() {
        return None;
    }
    let fields = [
        Xml::text("ResourceType", type_name),
        Xml::list("LogicalResourceIds", logical_ids),
        Xml::list("ResourceIdentifiers", identifiers),
    ];
    Some(Xml::element("member", fields))
}
