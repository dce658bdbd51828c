//! The SAM CLI's configuration, in which each environment is a deployment.

use super::reader::Reader;
use super::{Inputs, Set};
use crate::budget::Refusal;
use crate::deployment::inputs::classify::Role;
use crate::deployment::inputs::sets;
use crate::deployment::plan::ArgumentValue;
use crate::report::FileKind;
use crate::source::{Entry, FileId, Kind, Node, SourceFile};

/// Where `sam deploy` looks when it is told of no template.
const DEFAULT_TEMPLATES: [&str; 3] = ["template.yaml", "template.yml", "template.json"];

pub fn is_samconfig(root: &Node) -> bool {
    root.entries().iter().any(|environment| settings(&environment.value).next().is_some())
}

/// The tables that `sam deploy` reads, the one that wins first.
fn settings<'a>(environment: &Node<'a>) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
    ["deploy", "global"].map(|command| environment.dig(&[command, "parameters"])).into_iter().flatten()
}

pub fn read<'a>(inputs: &mut Inputs<'a, '_>, file: &SourceFile<'a>, root: &Node<'a>) -> Result<Vec<Set<'a>>, Refusal> {
    let environments: Vec<_> = root.entries().iter().filter(|entry| settings(&entry.value).next().is_some()).collect();
    sets::check_count(environments.len(), inputs.budget)?;
    if environments.is_empty() {
        // A set that lists the file must still be a deployment.
        let mut set = Set::named(file.path.to_owned());
        set.call.is_partial = true;
        return Ok(vec![set]);
    }
    environments.into_iter().map(|environment| read_environment(inputs, file, environment)).collect()
}

fn read_environment<'a>(
    inputs: &mut Inputs<'a, '_>,
    file: &SourceFile<'a>,
    environment: &Entry<'a>,
) -> Result<Set<'a>, Refusal> {
    let setting = |key| settings(&environment.value).find_map(|table| table.get(key));
    let mut reader = Reader::for_file(inputs, inputs.sink, file);
    if let Some(overrides) = setting("parameter_overrides") {
        Overrides { inputs, reader: &mut reader, included: Vec::new() }.read(overrides)?;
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
    Ok(set)
}

/// What `sam build` or `sam package` would write, and so stands for their input.
fn is_build_output(inputs: &Inputs, file: &SourceFile, path: &Node) -> bool {
    path.text().is_none_or(|path| {
        (path.contains(".aws-sam") || path.contains("packaged")) && inputs.files.find_beside(file.id, path).is_none()
    })
}

/// One environment's `parameter_overrides`, with the files that it includes.
struct Overrides<'o, 'a, 'r> {
    inputs: &'o mut Inputs<'a, 'r>,
    reader: &'o mut Reader<'a, 'r>,
    included: Vec<FileId>,
}

impl<'a> Overrides<'_, 'a, '_> {
    const MOST_INCLUDED: usize = 16;

    fn read(&mut self, overrides: &Node<'a>) -> Result<(), Refusal> {
        match overrides.kind {
            Kind::Scalar(scalar) if scalar.text.starts_with("file://") => self.include(overrides)?,
            Kind::Scalar(_) => self.reader.pair_or_words(overrides),
            Kind::List(items) => items.iter().try_for_each(|item| self.read(item))?,
            Kind::Map(_) if overrides.get("ParameterKey").is_some() => self.reader.entry(overrides),
            Kind::Map(entries) => entries.iter().try_for_each(|entry| self.entry(entry))?,
            Kind::Null | Kind::Opaque => {}
        }
        Ok(())
    }

    fn entry(&mut self, entry: &Entry<'a>) -> Result<(), Refusal> {
        if entry.key == "$include" {
            return entry.value.one_or_many().iter().try_for_each(|path| self.include(path));
        }
        let value = match self.reader.value(&entry.value) {
            ArgumentValue::NotText { joined: Some(text) } => ArgumentValue::Text(text),
            value => value,
        };
        self.reader.give(entry.key, entry.key_span, value, entry.value.span);
        Ok(())
    }

    fn include(&mut self, path: &Node<'a>) -> Result<(), Refusal> {
        self.inputs.budget.proceed()?;
        let file = self.inputs.find_from(path.span.file, path.text().unwrap_or_default().trim_start_matches("file://"));
        let file = file.filter(|file| !self.included.contains(file) && self.included.len() < Self::MOST_INCLUDED);
        let Some(file) = file.filter(|&file| self.inputs.role(file) != Role::Template) else {
            self.inputs
                .sink
                .unchecked(path.span, "this file could not be included, so the values before it are unknown");
            self.reader.set.call.arguments.iter_mut().for_each(|earlier| earlier.value = ArgumentValue::Unknown);
            return Ok(());
        };
        self.included.push(file);
        self.inputs.absorb(file, FileKind::Parameters);
        match super::parse(self.inputs, self.inputs.files.get(file))? {
            Ok(document) => self.read(&document.root)?,
            Err(unreadable) => self.reader.unreadable(unreadable),
        }
        Ok(())
    }
}
