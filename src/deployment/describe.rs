//! What each template asks for and makes, without judging it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::evaluate::{Evaluated, OtherSide, evaluate};
use super::prepare;
use super::schedule::Run;
use super::{Inputs, capabilities};
use crate::budget::Refusal;
use crate::eval::{Arenas, Stack};
use crate::inputs::capabilities::{AUTO_EXPAND, IAM, NAMED_IAM};
use crate::inputs::plan::TemplateId;
use crate::report::{
    Description, OutputDescription, ParameterDescription, ParameterGroup, Secrets, TemplateDescription,
};
use crate::source::Node;
use crate::template::{DefaultValue, Parameter};

pub fn describe(inputs: Inputs) -> Result<Description, Refusal> {
    let mut arenas = crate::parallel::arenas(inputs.budget);
    let templates = prepare::all(inputs, &mut arenas)?;
    let secrets = Secrets::new([], templates.iter().flat_map(|prepared| prepared.found.secret_texts.iter().cloned()));
    let describe_one = |id: TemplateId| {
        inputs.budget.proceed()?;
        let file = inputs.path_of(id).to_owned();
        let arenas = Arenas::default();
        let session = arenas.session(inputs.files, inputs.request.registry, inputs.budget);
        let root = evaluate(inputs, &templates, &Run::alone(id), &arenas, session, OtherSide::default())?;
        let mut description = root.as_ref().map(describe_deployment).unwrap_or_default();
        // An alias, or a copy, may put a secret's default in other places too.
        description.metadata.iter_mut().for_each(|metadata| strike(metadata, &secrets));
        for parameter in &mut description.parameters {
            parameter.description = parameter.description.take().map(|text| secrets.strike(text));
        }
        Ok(TemplateDescription { file, ..description })
    };
    let described = (0..templates.len()).filter(|&id| !inputs.plan.templates[id].is_left_out);
    Ok(Description { templates: described.map(describe_one).collect::<Result<_, _>>()? })
}

fn strike(json: &mut Value, secrets: &Secrets) {
    match json {
        Value::String(text) => *text = secrets.strike(std::mem::take(text)),
        Value::Array(items) => items.iter_mut().for_each(|item| strike(item, secrets)),
        Value::Object(members) => members.values_mut().for_each(|member| strike(member, secrets)),
        _ => {}
    }
}

fn text(node: Option<&Node>) -> Option<String> {
    node?.text().map(str::to_owned)
}

fn describe_deployment(evaluated: &Evaluated) -> TemplateDescription {
    let template = evaluated.cx.template;
    let (capabilities, capability_types) = needs(evaluated);
    let root = template.expansion.root;
    let interface = root.dig(&["Metadata", "AWS::CloudFormation::Interface"]);
    let groups = interface.and_then(|interface| interface.get("ParameterGroups")).map(Node::items).unwrap_or_default();
    let group = |group: &Node| ParameterGroup {
        label: text(group.dig(&["Label", "default"])),
        parameters: group
            .get("Parameters")
            .map(Node::items)
            .unwrap_or_default()
            .iter()
            .filter_map(|name| text(Some(name)))
            .collect(),
    };
    let mut transforms: Vec<_> = template.expansion.transforms.iter().map(|&(name, _)| name.to_owned()).collect();
    transforms.dedup();
    TemplateDescription {
        description: text(root.get("Description")),
        parameters: template.parameters.iter().map(|parameter| describe_parameter(parameter, interface)).collect(),
        parameter_groups: groups.iter().map(group).collect(),
        outputs: describe_outputs(evaluated.cx.stack),
        capabilities,
        capability_types,
        transforms,
        resources: template
            .resources
            .iter()
            .map(|resource| (resource.name.to_owned(), resource.type_name.to_owned()))
            .collect(),
        metadata: root.get("Metadata").map(|metadata| metadata.to_json()),
        ..TemplateDescription::default()
    }
}

fn describe_parameter(parameter: &Parameter, interface: Option<&Node>) -> ParameterDescription {
    let Parameter { body, constraints, is_secret, .. } = parameter;
    let shown_values = if *is_secret { &[] } else { constraints.allowed_values };
    ParameterDescription {
        name: parameter.name.to_owned(),
        type_name: text(body.get("Type")).unwrap_or_default(),
        required: matches!(parameter.default, DefaultValue::None),
        no_echo: *is_secret,
        default: if !is_secret { text(body.get("Default")) } else { None },
        label: text(interface.and_then(|interface| interface.dig(&["ParameterLabels", parameter.name, "default"]))),
        description: text(body.get("Description")),
        allowed_values: shown_values.iter().filter_map(|value| text(Some(value))).collect(),
        allowed_pattern: constraints.allowed_pattern.as_ref().map(|&(source, _)| source.to_owned()),
        min_length: constraints.min_length.map(|length| length as u64),
        max_length: constraints.max_length.map(|length| length as u64),
        min_value: constraints.min_value,
        max_value: constraints.max_value,
        constraint_description: constraints.description.map(str::to_owned),
    }
}

fn describe_outputs(stack: &Stack) -> Vec<OutputDescription> {
    let exports: rustc_hash::FxHashMap<_, _> =
        stack.outputs().iter().filter_map(|output| Some((output.declaration.name, output.export?))).collect();
    let describe = |output: &crate::template::Output| OutputDescription {
        name: output.name.to_owned(),
        description: text(output.body.get("Description")),
        condition: text(output.body.get("Condition")),
        // A parameter's last alternative is the one that stands for any value.
        export: exports.get(output.name).and_then(|name| name.each().last()).map(|name| name.render()),
    };
    stack.template.outputs.iter().map(describe).collect()
}

/// The capabilities that a template and those it nests may need, and the types that need the IAM ones.
fn needs(root: &Evaluated) -> (Vec<String>, Vec<String>) {
    let (mut needed, mut types) = (BTreeSet::new(), BTreeSet::new());
    for template in root.stacks().into_iter().map(|stack| stack.cx.template) {
        needed.extend(template.expansion.transforms.first().map(|_| AUTO_EXPAND));
        for resource in &template.resources {
            if let Some(property) = capabilities::name_property(resource.type_name) {
                needed.insert(if property.is_some_and(|name| resource.body.dig(&["Properties", name]).is_some()) {
                    NAMED_IAM
                } else {
                    IAM
                });
                types.insert(resource.type_name);
            }
        }
    }
    if needed.contains(NAMED_IAM) {
        needed.remove(IAM);
    }
    (needed.into_iter().map(str::to_owned).collect(), types.into_iter().map(str::to_owned).collect())
}
