//! Sceptre: each stack's config is a deployment, and takes what it lacks from the `config.yaml` of each folder above it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{argument, deploy};
use crate::budget::Refusal;
use crate::inputs::Discovery;
use crate::inputs::plan::Call;
use crate::report::FileKind;
use crate::source::{self, Entry, FileId, Files, Node, ParseError, SourceFile, Span, file_name};

const GROUP_FILE: &str = "config.yaml";
/// How Jinja opens and closes an expression, a statement and a comment, and what stands in for each of their bytes.
const MARKS: [(&str, &str, char); 3] = [("{{", "}}", 'x'), ("{%", "%}", ' '), ("{#", "#}", ' ')];

#[derive(Clone)]
struct Config<'a> {
    root: Node<'a>,
    /// From Jinja's first statement to its last. What stands there may be left out, or come many times.
    unsure: Option<Range<usize>>,
}

impl<'a> Config<'a> {
    fn is_filled(&self, files: &Files, span: Span) -> bool {
        let is_unsure = |unsure: &Range<usize>| unsure.start < span.range().end && span.range().start < unsure.end;
        files.text(span).contains("{{") || self.unsure.as_ref().is_some_and(is_unsure)
    }
}

pub fn read(discovery: &mut Discovery) -> Result<(), Refusal> {
    let mut groups = FxHashMap::default();
    let is_config = |file: &&SourceFile| file.path.contains("config/") && file.path.ends_with(".yaml");
    for file in discovery.unclaimed().into_iter().filter(|file| is_config(file) && file_name(file.path) != GROUP_FILE) {
        let Some((project, above)) = groups_above(discovery, file) else { continue };
        let has_key =
            |text: &str| text.lines().any(|line| line.starts_with("template:") || line.starts_with("template_path:"));
        if !has_key(file.text) && !above.iter().any(|&group| has_key(discovery.files.get(group).text)) {
            continue;
        }
        let mut configs = vec![parse(discovery, file.id)?];
        for group in above {
            if let std::collections::hash_map::Entry::Vacant(place) = groups.entry(group) {
                place.insert(parse(discovery, group)?);
            }
            configs.push(groups[&group].clone());
        }
        add_stack(discovery, file, project, &configs)?;
    }
    Ok(())
}

/// The folder that holds Sceptre's `config`, with its slash, and the groups' files from the nearest up.
fn groups_above<'a>(discovery: &Discovery, file: &SourceFile<'a>) -> Option<(&'a str, Vec<FileId>)> {
    let mut groups = Vec::new();
    for (end, _) in file.path.rmatch_indices('/').take(discovery.budget.limits.nesting) {
        let folder = &file.path[..end];
        groups.extend(discovery.files.find(&format!("{folder}/{GROUP_FILE}")));
        if file_name(folder) == "config"
            && groups.iter().any(|&it| discovery.files.get(it).text.contains("project_code"))
        {
            return Some((&folder[..folder.len() - "config".len()], groups));
        }
    }
    None
}

/// Jinja's tags give way to as many other bytes, so that each place stays where it is.
fn parse<'a>(discovery: &mut Discovery<'a, '_>, file: FileId) -> Result<Option<Config<'a>>, Refusal> {
    discovery.absorb(file, FileKind::Wrapper);
    let text = discovery.files.get(file).text;
    let (mut plain, mut unsure) = (String::with_capacity(text.len()), None::<Range<usize>>);
    while let Some(start) = text[plain.len()..].find('{').map(|at| at + plain.len()) {
        plain.push_str(&text[plain.len()..start]);
        let Some(&(opening, closing, filler)) = MARKS.iter().find(|(opening, ..)| text[start..].starts_with(opening))
        else {
            plain.push('{');
            continue;
        };
        let end = text[start..].find(closing).map_or(text.len(), |at| start + at + closing.len());
        plain.extend(text[start..end].bytes().map(|byte| if byte == b'\n' && filler == ' ' { '\n' } else { filler }));
        if opening == "{%" {
            unsure = Some(unsure.map_or(start, |so_far| so_far.start)..end);
        }
    }
    plain.push_str(&text[plain.len()..]);
    let locate = |range: Range<usize>| {
        Span::new(file, text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end))
    };
    match source::parse(discovery.arena, discovery.arena.alloc_str(&plain), &locate, discovery.budget) {
        Ok(document) => {
            discovery.plan.roots.push(document.root);
            Ok(Some(Config { root: document.root, unsure }))
        }
        Err(ParseError::Refused(refusal)) => Err(refusal),
        Err(ParseError::Syntax(error)) => {
            discovery.sink.unchecked(
                error.span,
                "this Sceptre config cannot be read before Jinja has run, so its values were not judged",
            );
            Ok(None)
        }
    }
}

/// `configs` are the stack's own, and then its groups'. One that could not be read is None.
fn add_stack<'a>(
    discovery: &mut Discovery<'a, '_>,
    file: &SourceFile,
    project: &str,
    configs: &[Option<Config<'a>>],
) -> Result<(), Refusal> {
    let files = discovery.files;
    let readable = || configs.iter().map_while(Option::as_ref);
    let setting = |key| readable().find_map(|config| Some((config, config.root.entry(key)?)));
    let known = |key| {
        setting(key).filter(|(config, it)| !config.is_filled(files, it.value.span)).and_then(|(_, it)| it.value.text())
    };
    let Some((config, template)) = setting("template").or(setting("template_path")) else { return Ok(()) };
    if ["ignore", "obsolete"].into_iter().any(|key| known(key) == Some("true")) {
        return Ok(());
    }
    let path = template.value.get("path").or(template.value.get("url")).unwrap_or(&template.value);
    let is_local = template.value.get("type").is_none_or(|kind| kind.text() == Some("file"));
    let name = if is_local && !config.is_filled(files, path.span) { path.text() } else { None };
    let found = name
        .and_then(|name| ["templates/", ""].iter().find_map(|folder| files.find(&format!("{project}{folder}{name}"))));

    // A stack's `parameters` take the place of its group's as a whole, unless it asks for a merge.
    let values = setting("parameters");
    let is_hidden = |(config, section): (&Config, &Entry)| {
        section.value.as_map().is_none()
            || section.value.entries().iter().any(|it| config.is_filled(files, it.key_span))
    };
    let mut arguments = Vec::new();
    if let Some((config, section)) = values {
        let given =
            section.value.entries().iter().filter(|it| !it.value.is_null() && !config.is_filled(files, it.key_span));
        arguments.extend(given.map(|entry| argument(discovery, entry, |node| config.is_filled(files, node.span))));
    }
    let call = Call {
        name: file.path.to_owned(),
        file: Some(file.id),
        site: Some(
            configs[0].as_ref().and_then(|own| own.root.entry("parameters")).map_or(file.head(), |it| it.key_span),
        ),
        arguments,
        is_partial: values.is_some_and(is_hidden)
            || setting("parameters_inheritance").is_some()
            || configs.iter().any(|config| config.as_ref().is_none_or(|config| config.unsure.is_some())),
        region: known("region"),
        stack_name: known("stack_name"),
        ..Call::default()
    };
    deploy(discovery, call, path, found)
}
