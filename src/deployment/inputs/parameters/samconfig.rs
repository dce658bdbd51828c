//! The SAM CLI's configuration, in which each environment is a deployment.

use super::reader::Reader;
use super::{Inputs, Set};
use crate::budget::Refusal;
use crate::deployment::inputs::sets;
use crate::deployment::plan::ArgumentValue;
use crate::source::{Entry, Kind, Node, SourceFile, Span};

/// Where `sam deploy` looks when it is told of no template.
const DEFAULT_TEMPLATES: [&str; 3] = ["template.yaml", "template.yml", "template.json"];

pub fn is_samconfig(root: &Node) -> bool {
    root.entries().iter().any(|environment| settings(&environment.value).next().is_some())
}

/// The tables that `sam deploy` reads, the one that wins first.
fn settings<'a>(environment: &Node<'a>) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
    ["deploy", "global"].map(|command| environment.dig(&[command, "parameters"])).into_iter().flatten()
}

pub fn read<'a>(inputs: &Inputs<'a, '_>, file: &SourceFile<'a>, root: &Node<'a>) -> Result<Vec<Set<'a>>, Refusal> {
    let environments: Vec<_> = root.entries().iter().filter(|entry| settings(&entry.value).next().is_some()).collect();
    sets::check_count(environments.len(), inputs.budget)?;
    Ok(environments.into_iter().map(|environment| read_environment(inputs, file, environment)).collect())
}

fn read_environment<'a>(inputs: &Inputs<'a, '_>, file: &SourceFile<'a>, environment: &Entry<'a>) -> Set<'a> {
    let setting = |key| settings(&environment.value).find_map(|table| table.get(key));
    let mut reader = Reader::for_file(inputs, inputs.sink, file);
    if let Some(overrides) = setting("parameter_overrides") {
        reader.overrides(overrides);
    }
    reader.settle();
    let mut set = reader.finish();
    set.environment = Some(environment.key);
    let built = |key| environment.value.dig(&["build", "parameters", key]);
    let named = ["template_file", "template"].into_iter().flat_map(|key| [setting(key), built(key)]).flatten();
    set.template = named.copied().find(|path| !is_build_output(inputs, file, path)).or_else(|| {
        let is_present = |name: &&str| inputs.files.find_beside(file.id, name).is_some();
        DEFAULT_TEMPLATES.into_iter().find(is_present).map(|name| Node::string(name, environment.key_span))
    });

    let call = &mut set.call;
    call.name = format!("{} [{}]", file.path, environment.key);
    // More may come from the command line, and a stack that exists keeps its earlier values.
    call.is_partial = true;
    call.drops_undeclared = true;
    call.region = setting("region").and_then(Node::text);
    call.stack_name = setting("stack_name").and_then(Node::text);
    call.capabilities = setting("capabilities").map(|names| {
        let names = names.one_or_many().iter().filter_map(Node::text).flat_map(|names| names.split([' ', ',']));
        names.map(|name| name.trim_matches('"')).filter(|name| !name.is_empty()).collect()
    });
    set
}

/// What `sam build` or `sam package` would write, and so stands for their input.
fn is_build_output(inputs: &Inputs, file: &SourceFile, path: &Node) -> bool {
    path.text().is_none_or(|path| {
        (path.contains(".aws-sam") || path.contains("packaged")) && inputs.files.find_beside(file.id, path).is_none()
    })
}

impl<'a> Reader<'a, '_> {
    fn overrides(&mut self, overrides: &Node<'a>) {
        match overrides.kind {
            Kind::Scalar(scalar) if scalar.text.starts_with("file://") => self.left_in_file(overrides.span),
            Kind::Scalar(_) => self.pair_or_words(overrides),
            Kind::List(items) => items.iter().for_each(|item| self.overrides(item)),
            Kind::Map(_) if overrides.get("ParameterKey").is_some() => self.entry(overrides),
            Kind::Map(entries) => entries.iter().for_each(|entry| self.override_one(entry)),
            Kind::Null | Kind::Opaque => {}
        }
    }

    fn override_one(&mut self, entry: &Entry<'a>) {
        if entry.key == "$include" {
            return self.left_in_file(entry.key_span);
        }
        let value = match self.value(&entry.value) {
            ArgumentValue::NotText { joined: Some(text) } => ArgumentValue::Text(text),
            value => value,
        };
        self.give(entry.key, entry.key_span, value, entry.value.span);
    }

    fn left_in_file(&mut self, span: Span) {
        self.sink.unchecked(span, "the values in this file were not checked as part of the environment");
    }
}
