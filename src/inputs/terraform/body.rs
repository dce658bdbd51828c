//! The template of a stack resource: a file, an object that the module uploads, or a string that it builds.

use rustc_hash::FxHashMap;

use super::encoding;
use super::eval::Scope;
use super::module::Declaration;
use super::references::S3_OBJECTS;
use super::value::{Data, HOLE, Value};
use crate::budget::Refusal;
use crate::inputs::Discovery;
use crate::inputs::plan::TemplateId;
use crate::inputs::role::Role;
use crate::inputs::text::TracedText;
use crate::report::FileKind;
use crate::source::{self, Node, ParseError, Span, Syntax};
use crate::template::check_inline_size;

/// The templates that were built from strings, by their text and the place where it starts.
pub type BuiltTemplates<'a> = FxHashMap<(&'a str, Span), Option<TemplateId>>;

/// The resource's template, and the known end of its URL if only that led to it. If it cannot be had, the report
/// says so.
pub fn template<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut BuiltTemplates<'a>,
    scope: &Scope,
    resource: &Declaration,
    address: &str,
) -> Result<(Option<TemplateId>, Option<&'a str>), Refusal> {
    let url = scope.stack_setting(resource, "template_url");
    let url = url.as_ref().and_then(Value::traced);
    let inline = scope.stack_setting(resource, "template_body");
    if let Some(Value { data: Data::Text(body), span, .. }) = &inline {
        check_inline_size(bytes_sent(body.as_str()), *span, discovery.sink);
    }
    let body = inline.or_else(|| uploaded(scope, url.as_ref()?.as_str()));
    let matched_url = match (&body, &url) {
        (None, Some(url)) if scope.spend(discovery.files.all().len() * size_of::<Span>(), resource.header) => {
            url.as_str().rsplit(HOLE).next().map(|ending| &*discovery.arena.alloc_str(ending))
        }
        _ => None,
    };
    let file = match &body {
        Some(body) => scope.whole_file(body),
        None => matched_url.and_then(|url| discovery.find_template_by_tail(url)),
    };
    let template = match (file, body) {
        (Some(file), _) => Some(discovery.template(file)?),
        (None, Some(Value { data: Data::Text(text), span, .. })) => {
            from_text(discovery, templates, &text.redacted(HOLE), span, &|place| scope.place_clear_of_secrets(place))?
        }
        _ => None,
    };
    if template.is_none() {
        let reason = format!(
            "the template of `{address}` is not among the files, is sensitive, or is known only when Terraform runs"
        );
        discovery.sink.unchecked(resource.header, reason);
    }
    Ok((template, matched_url))
}

/// What the module itself puts at a URL.
fn uploaded(scope: &Scope, url: &str) -> Option<Value> {
    let path = url.split('?').next()?;
    let objects = S3_OBJECTS.iter().flat_map(|ty| scope.instance.module.resources(ty));
    let matching = objects.take_while(|object| scope.spend(size_of::<Value>(), object.header)).filter_map(|object| {
        let key = scope.paid(scope.argument(object, "key")?).traced()?.as_str().trim_start_matches('/').to_owned();
        if !key.ends_with(HOLE) && path.strip_suffix(&key)?.ends_with('/') { Some((key.len(), object)) } else { None }
    });
    let (_, object) = matching.max_by_key(|&(length, _)| length)?;
    let content = scope.argument(object, "content").map(|content| scope.paid(content));
    content.or_else(|| scope.read_file(&scope.argument(object, "source")?, object.header))
}

/// None if the unknown parts of the text leave too little to check.
pub fn from_text<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut BuiltTemplates<'a>,
    text: &TracedText,
    span: Span,
    adjust: &dyn Fn(Span) -> Span,
) -> Result<Option<TemplateId>, Refusal> {
    let start = text.locate(0..0).unwrap_or(span);
    let key = (&*discovery.arena.alloc_str(text.as_str()), start);
    if let Some(&known) = templates.get(&key) {
        return Ok(known);
    }
    let parsed = encoding::parse(discovery.arena, text, span, adjust, discovery.budget);
    let is_blurred = |root: &Node| {
        root.is_opaque()
            || root.entries().iter().any(|section| section.value.is_opaque() && section.key != "Description")
    };
    let is_checkable = match &parsed {
        Ok(document) => !is_blurred(&document.root),
        Err(error) => matches!(error, ParseError::Refused(_)) || !text.as_str().contains(HOLE),
    };
    let id = if is_checkable { Some(discovery.add_template(start.file, parsed, text.as_str().len())?) } else { None };
    if !matches!(discovery.role(start.file), Role::Terraform | Role::TerraformValues | Role::TerraformPlan) {
        discovery.absorb(start.file, FileKind::Template);
    }
    // Encoded values and quoted strings have no line breaks of their own.
    if let Some(written) = text.locate(0..text.as_str().len())
        && text.has_written_lines()
    {
        discovery.plan.filled.push(written);
    }
    templates.insert(key, id);
    Ok(id)
}

/// A lower bound: the provider drops the white space from JSON, and the carriage returns from YAML.
fn bytes_sent(body: &str) -> usize {
    let is_json = source::syntax_of(body) == Syntax::Json;
    let is_dropped = |c: char| c == '\r' || HOLE.starts_with(c) || (is_json && c.is_ascii_whitespace());
    body.split(is_dropped).map(str::len).sum()
}
