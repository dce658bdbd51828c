//! Parameter files in all their shapes. Any value in one may be a secret, so nothing here quotes a value.

mod pairs;
mod reader;
mod samconfig;
mod shapes;
#[cfg(test)]
mod tests;
mod toml;

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Discovery, classify};
use crate::budget::Refusal;
use crate::catalogue::Severity;
use crate::diagnostic::Sink;
use crate::inputs::plan::{Argument, Call};
use crate::inputs::tags::Tag;
use crate::report::FileKind;
use crate::source::{Document, Entry, Kind, Node, ParseError, SourceFile, Span, Syntax, file_name};
use crate::words;
use reader::ValuesReader;
pub use reader::mask_line;
pub use shapes::recognise;

/// What a parameter file says of one deployment.
#[derive(Clone, Debug, Default)]
pub struct Set<'a> {
    pub call: Call<'a>,
    /// The path or URL of its template.
    pub template: Option<Node<'a>>,
    /// Its name within a samconfig.
    pub environment: Option<&'a str>,
}

impl<'a> Set<'a> {
    pub fn named(name: String) -> Self {
        Self { call: Call { name, ..Call::default() }, ..Self::default() }
    }

    /// Lays a set's inline values over those of its file, if it has one.
    pub fn override_with(&mut self, inline: Set<'a>, has_file: bool, sink: &Sink) {
        let (call, over) = (&mut self.call, inline.call);
        call.arguments.extend(over.arguments);
        drop_overridden(&mut call.arguments).iter().for_each(|lost| sink.secret(lost.span, ""));
        call.is_partial |= over.is_partial;
        call.drops_undeclared |= over.drops_undeclared && !has_file;
        call.stack_name = over.stack_name.or(call.stack_name);
        call.capabilities = over.capabilities.or(call.capabilities.take());
        call.tags.is_open |= over.tags.is_open;
        over.tags.known.into_iter().for_each(|tag| call.tags.set(Tag { span: None, ..tag }));
        self.template = inline.template.or(self.template);
    }
}

/// Keeps the last value for each name, and returns the others.
fn drop_overridden<'a>(arguments: &mut Vec<Argument<'a>>) -> Vec<Argument<'a>> {
    let mut seen = FxHashSet::default();
    let (mut kept, lost): (Vec<_>, Vec<_>) = arguments.drain(..).rev().partition(|argument| seen.insert(argument.name));
    kept.reverse();
    *arguments = kept;
    lost
}

/// Whether a file's name promises `Key=Value` lines.
pub fn is_named_for_lines(path: &str) -> bool {
    let extension = classify::extension(path);
    let is_sample = matches!(extension.as_str(), "example" | "sample" | "dist" | "template" | "json" | "yaml" | "yml");
    matches!(extension.as_str(), "env" | "properties" | "ini" | "params" | "parameters")
        || (file_name(path).starts_with(".env.") && !is_sample)
}

fn is_toml(file: &SourceFile) -> bool {
    classify::extension(file.path) == "toml"
}

fn has_lines(file: &SourceFile) -> bool {
    let is_json = file.text.trim_start().strip_prefix('[').unwrap_or(file.text).trim_start().starts_with(['{', '"']);
    (is_named_for_lines(file.path) && !is_json) || (!is_toml(file) && pairs::starts_with_pair(file.text))
}

/// One set, or one for each environment of a samconfig. A file that cannot be read gives a partial set.
pub fn read_file<'a>(discovery: &mut Discovery<'a, '_>, file: &SourceFile<'a>) -> Result<Vec<Set<'a>>, Refusal> {
    let mut sets = read_sets(discovery, file)?;
    sets.iter_mut().for_each(|set| set.call.file = Some(file.id));
    Ok(sets)
}

/// Values that stand within a file of another kind.
pub fn read_node<'a>(discovery: &Discovery<'a, '_>, values: &Node<'a>) -> Set<'a> {
    let mut reader = ValuesReader::for_file(discovery, discovery.sink, discovery.files.get(values.span.file));
    reader.any_shape(values);
    reader.finish()
}

fn read_sets<'a>(discovery: &mut Discovery<'a, '_>, file: &SourceFile<'a>) -> Result<Vec<Set<'a>>, Refusal> {
    discovery.set_kind(file.id, FileKind::Parameters);
    let mut reader = ValuesReader::for_file(discovery, discovery.sink, file);
    if has_lines(file) {
        reader.lines(file);
        return Ok(vec![reader.finish()]);
    }
    match parse(discovery, file)? {
        Ok(document) if is_toml(file) || samconfig::is_samconfig(&document.root) => {
            return samconfig::read(discovery, file, &document);
        }
        Ok(document) => {
            reader.any_shape(&document.root);
            reader.quirks(&document.quirks);
            discovery.plan.roots.push(document.root);
        }
        Err(unreadable) => reader.unreadable(unreadable),
    }
    Ok(vec![reader.finish()])
}

fn parse<'a>(
    discovery: &mut Discovery<'a, '_>,
    file: &SourceFile<'a>,
) -> Result<Result<Document<'a>, Unreadable>, Refusal> {
    if is_toml(file) {
        toml::check_room(discovery.arena, file, discovery.budget)?;
        return Ok(toml::parse(discovery.arena, file, discovery.budget).map(Document::of));
    }
    match discovery.parse(file.id).clone() {
        Ok(document) => Ok(Ok(document)),
        Err(ParseError::Refused(refusal)) => Err(refusal),
        Err(ParseError::Syntax(error)) => {
            let syntax = if error.syntax == Syntax::Json { "JSON" } else { "YAML" };
            Ok(Err(Unreadable { span: error.span, syntax, cause: error.message, help: error.help }))
        }
    }
}

/// Why a file does not parse.
#[derive(Clone)]
struct Unreadable {
    span: Span,
    syntax: &'static str,
    cause: String,
    help: Option<&'static str>,
}

/// The names that a file would give values to, with no word on its faults.
pub fn names<'a>(discovery: &mut Discovery<'a, '_>, file: &SourceFile<'a>) -> Vec<&'a str> {
    let root = if has_lines(file) { None } else { discovery.root(file.id) };
    let unheard = Sink::default();
    let mut reader = ValuesReader::for_file(discovery, &unheard, file);
    match root {
        Some(root) => reader.any_shape(&root),
        None => reader.lines(file),
    }
    reader.finish().call.arguments.iter().map(|argument| argument.name).collect()
}

/// Values that stand in the request itself. They have no line for a finding, so a fault refuses the request.
pub fn read_inline<'a>(discovery: &Discovery<'a, '_>, values: &'a Value, name: &str) -> Result<Set<'a>, Refusal> {
    let Some(file) = discovery.files.all().first() else { return Ok(Set::default()) };
    let faults = Sink::default();
    let mut reader = ValuesReader::inline(discovery, &faults);
    reader.any_shape(&to_tree(discovery.arena, values, file.head().before(), discovery.budget.limits.nesting));
    let set = reader.finish();
    match faults.take().diagnostics.into_iter().find(|fault| fault.severity == Severity::Error) {
        Some(fault) => Err(Refusal::BadRequest(format!("in parameter set {}, {}", words::quote(name), fault.message))),
        None => Ok(set),
    }
}

fn to_tree<'a>(arena: &'a Bump, value: &'a Value, span: Span, depth_left: usize) -> Node<'a> {
    let child = |value| to_tree(arena, value, span, depth_left - 1);
    match value {
        Value::Null => Node::new(Kind::Null, span),
        Value::String(text) => Node::string(text, span),
        Value::Bool(_) | Value::Number(_) => Node::string(arena.alloc_str(&value.to_string()), span),
        _ if depth_left == 0 => Node::opaque(span),
        Value::Array(items) => Node::list(arena, &items.iter().map(child).collect::<Vec<_>>(), span),
        Value::Object(members) => {
            let entries = members.iter().map(|(key, value)| Entry { key, key_span: span, value: child(value) });
            Node::map(arena, &entries.collect::<Vec<_>>(), span)
        }
    }
}
