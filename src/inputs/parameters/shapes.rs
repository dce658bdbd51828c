//! The shapes that JSON and YAML parameter files have.

use super::reader::{NO_VALUE, TWO_VALUES, ValuesReader};
use super::{pairs, samconfig};
use crate::catalogue::Severity;
use crate::diagnostic::Patch;
use crate::inputs::plan::ArgumentValue;
use crate::inputs::role::Role;
use crate::inputs::tags::Tags;
use crate::source::{Entry, Kind, Node, ScalarType, Span};
use crate::words;

const ENTRY_KEYS: [&str; 4] = ["ParameterKey", "ParameterValue", "UsePreviousValue", "ResolvedValue"];
const GIT_SYNC_KEYS: [&str; 3] = ["template-file-path", "parameters", "tags"];
const CODEPIPELINE_KEYS: [&str; 3] = ["Parameters", "Tags", "StackPolicy"];

/// The role of a tree that nothing lists, if it has one of the shapes.
pub fn recognise(root: &Node) -> Option<Role> {
    let is_entries = |node: &Node| node.items().iter().any(|item| item.get("ParameterKey").is_some());
    let is_flat = |node: &Node| node.entries().iter().all(|entry| entry.value.as_map().is_none());
    let is_pair = |item: &Node| item.text().is_some_and(pairs::starts_with_pair);
    let section = root.get("Parameters");
    let is_codepipeline = section.is_some_and(|section| section.as_map().is_some() && is_flat(section))
        && has_only(root, &CODEPIPELINE_KEYS);
    if is_entries(section.unwrap_or(root))
        || is_codepipeline
        || root.get("template-file-path").is_some()
        || samconfig::is_samconfig(root)
    {
        return Some(Role::Parameters);
    }
    let values = if is_git_sync(root) { root.get("parameters") } else { section }.unwrap_or(root);
    if (values.as_map().is_some() && is_flat(values)) || values.items().iter().any(is_pair) {
        Some(Role::Values)
    } else {
        None
    }
}

fn has_only(root: &Node, keys: &[&str]) -> bool {
    root.entries().iter().all(|entry| keys.contains(&entry.key))
}

fn has_collection(root: &Node, key: &str) -> bool {
    root.get(key).is_some_and(|value| value.text().is_none())
}

fn is_git_sync(root: &Node) -> bool {
    root.get("template-file-path").is_some()
        || (has_only(root, &GIT_SYNC_KEYS) && (has_collection(root, "parameters") || has_collection(root, "tags")))
}

/// CodePipeline's file, or the input of `create-stack`. A plain map may have a parameter called `StackName` or `Tags`.
fn is_wrapped(root: &Node) -> bool {
    let is_map = |key| root.get(key).is_some_and(|value| value.as_map().is_some());
    has_collection(root, "Parameters")
        || (has_only(root, &CODEPIPELINE_KEYS) && (is_map("Tags") || is_map("StackPolicy")))
        || (root.get("StackName").is_some()
            && (has_collection(root, "Capabilities")
                || has_collection(root, "Tags")
                || root.get("TemplateBody").is_some()))
}

impl<'a> ValuesReader<'a, '_> {
    pub fn any_shape(&mut self, root: &Node<'a>) {
        if root.get("Resources").is_some_and(|section| section.as_map().is_some()) {
            let span = root.entry("Resources").map_or(root.span, |entry| entry.key_span);
            self.set.call.is_partial = true;
            self.fault(span, "this is a template, but it is given as a parameter file");
        } else if is_git_sync(root) {
            self.git_sync(root);
        } else if is_wrapped(root) {
            self.wrapped(root);
        } else if root.get("ParameterKey").is_some() {
            self.entry(root);
        } else {
            self.values(root);
        }
    }

    fn git_sync(&mut self, root: &Node<'a>) {
        for entry in root.entries() {
            match entry.key {
                "template-file-path" if entry.value.text().is_some() => self.set.template = Some(entry.value),
                "template-file-path" => {
                    self.fault(entry.key_span, "`template-file-path` must be the template's path");
                }
                "parameters" => self.values(&entry.value),
                "tags" => self.tags(Some(&entry.value)),
                _ => self.stray_key(entry, "a Git sync deployment file", &GIT_SYNC_KEYS),
            }
        }
    }

    fn wrapped(&mut self, root: &Node<'a>) {
        let location = |key| {
            root.get(key).filter(|node| node.text().is_some_and(|text| text.contains("://") && !text.contains('\n')))
        };
        self.set.template = location("TemplateURL").or(location("TemplateBody")).copied();
        self.set.call.stack_name = root.get("StackName").and_then(Node::text).filter(|name| !name.is_empty());
        if let Some(names) = root.get("Capabilities") {
            self.grant(names.one_or_many().iter().filter_map(|name| Some((name.text()?, name.span))));
        }
        if let Some(section) = root.get("Parameters") {
            self.values(section);
        }
        self.tags(root.get("Tags"));
    }

    fn tags(&mut self, tags: Option<&Node<'a>>) {
        self.set.call.tags = Tags::read(tags, |value| self.scalar(value));
    }

    fn values(&mut self, values: &Node<'a>) {
        match values.kind {
            Kind::Null => {}
            Kind::Opaque => self.set.call.is_partial = true,
            Kind::Scalar(_) => self.words(values),
            Kind::Map(entries) => {
                for entry in entries {
                    self.give(entry.key, entry.key_span, self.value(&entry.value), entry.value.span);
                }
            }
            Kind::List(items) => {
                for item in items {
                    if item.as_map().is_some() { self.entry(item) } else { self.pair(item) }
                }
            }
        }
    }

    /// One member of the list that `create-stack` reads.
    fn entry(&mut self, item: &Node<'a>) {
        let stray = item.entries().iter().find(|entry| !ENTRY_KEYS.contains(&entry.key));
        let key = item.get("ParameterKey").and_then(|key| Some((key.text()?, key.span)));
        let Some((name, name_span)) = key else {
            self.lost(item.span, "this entry has no `ParameterKey` to name its parameter")
                .help("Write each entry as `{\"ParameterKey\": \"Name\", \"ParameterValue\": \"value\"}`.");
            return;
        };
        if name.contains('=') {
            self.lost(name_span, "this `ParameterKey` holds a value too").help("Give the value as `ParameterValue`.");
            return;
        }
        let value = item.get("ParameterValue").filter(|value| !value.is_null());
        let uses_previous =
            item.get("UsePreviousValue").and_then(Node::text).is_some_and(|t| t.eq_ignore_ascii_case("true"));
        let quoted = words::quote(name);
        match (value, stray) {
            (Some(value), _) if !uses_previous => {
                self.check_quoted(name, value);
                self.give(name, name_span, self.value(value), value.span);
            }
            _ if uses_previous => self.give(name, name_span, ArgumentValue::Previous, value.unwrap_or(item).span),
            _ => self.give(name, name_span, ArgumentValue::Unknown, value.unwrap_or(item).span),
        }
        match (value, stray) {
            (_, Some(stray)) => self.stray_key(stray, "a parameter's entry", &ENTRY_KEYS),
            (None, _) if !uses_previous => {
                self.report(
                    &NO_VALUE,
                    name_span,
                    format!("{quoted} has neither a `ParameterValue` nor `UsePreviousValue: true`"),
                )
                .help("Give it a value, or remove the entry to take the template's default.");
            }
            (Some(value), _) if uses_previous && value.text() != Some("") => {
                self.report(
                    &TWO_VALUES,
                    name_span,
                    format!("{quoted} has both a `ParameterValue` and `UsePreviousValue: true`"),
                )
                .help("Remove one of the two.")
                .aws(&[name]);
            }
            _ => {}
        }
    }

    /// Only a warning, since other tools that read this shape convert the value.
    fn check_quoted(&mut self, name: &str, value: &Node<'a>) {
        let Kind::Scalar(scalar) = value.kind else { return };
        if scalar.ty != ScalarType::String {
            let edits = [value.span.before(), value.span.after()].map(|span: Span| (span, "\"".to_owned()));
            let (name, ty) = (words::quote(name), scalar.ty.describe());
            self.fault(value.span, format!("the value of {name} is {ty}, but the AWS CLI takes only strings"))
                .help("Put it in double quotes.")
                .fix(Patch::new("Put the value in quotes", edits.into()).safe())
                .at_most(Severity::Warning);
        }
    }

    fn stray_key(&mut self, entry: &Entry<'a>, owner: &str, keys: &[&str]) {
        let files = self.files;
        self.set.call.is_partial = true;
        self.sink.secret(Some(entry.value.span), "");
        let is_slip = words::near_miss(entry.key, keys.iter().copied()).is_some();
        self.fault(entry.key_span, format!("{} is no key of {owner}", words::quote(entry.key)))
            .help(format!("Its keys are {}.", words::all_of(keys)))
            .suggest_keyword(files, entry.key, keys.iter().copied())
            // A key of the team's own suggests that a script of their own reads the file.
            .at_most(if is_slip { Severity::Error } else { Severity::Warning });
    }
}
