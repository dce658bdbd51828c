//! Values into JSON and YAML and back. Each token is traced to the value that it spells.

use bumpalo::Bump;

use super::eval::{Evaluator, number_data};
use super::value::{Data, HOLE, Member, Members, Value};
use crate::deployment::inputs::text::TracedText;
use crate::source::{self, Entry, Kind, Node, ParseError, ScalarType, Span, Syntax};

pub fn json(value: &Value) -> TracedText {
    let mut text = TracedText::default();
    write_json(value, &mut text);
    text
}

pub fn yaml(value: &Value) -> TracedText {
    let mut text = TracedText::default();
    write_yaml(value, 0, &mut text);
    text.push("\n", value.span.after());
    text
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn write_json(value: &Value, out: &mut TracedText) {
    let span = value.span;
    let separator = |index| if index == 0 { "" } else { "," };
    match &value.data {
        Data::List(items) | Data::Set(items) => {
            out.push("[", span);
            for (index, item) in items.iter().enumerate() {
                out.push(separator(index), span);
                write_json(item, out);
            }
            out.push("]", span);
        }
        Data::Map(members) => {
            out.push("{", span);
            for (index, (key, member)) in members.iter().enumerate() {
                out.push(&format!("{}{}:", separator(index), quoted(key)), member.key_span);
                write_json(&member.value, out);
            }
            out.push("}", span);
        }
        Data::Null => out.push("null", span),
        Data::Bool(_) | Data::Number(_) => out.push(&value.text().unwrap_or_default(), span),
        Data::Text(text) => out.push(&quoted(text.as_str()), span),
        Data::OpenMap(_) | Data::UnknownList | Data::Unknown | Data::Absent => out.push(&quoted(HOLE), span),
    }
}

/// Block style, as Terraform writes it: the result may be set among the lines of another document.
fn write_yaml(value: &Value, indent: usize, out: &mut TracedText) {
    let new_line = |indent| format!("\n{}", " ".repeat(indent));
    let is_block = |value: &Value| value.depth > 0 && !matches!(value.data, Data::OpenMap(_));
    if !is_block(value) {
        return write_json(value, out);
    }
    for (index, item) in value.items().into_iter().flatten().enumerate() {
        out.push(&format!("{}- ", if index == 0 { String::new() } else { new_line(indent) }), item.span);
        write_yaml(item, indent + 2, out);
    }
    for (index, (key, member)) in value.members().into_iter().flatten().enumerate() {
        let inner = if member.value.is_list() { indent } else { indent + 2 };
        let before = if index == 0 { String::new() } else { new_line(indent) };
        let after = if is_block(&member.value) { new_line(inner) } else { " ".to_owned() };
        out.push(&format!("{before}{}:{after}", quoted(key)), member.key_span);
        write_yaml(&member.value, inner, out);
    }
}

pub fn decode(evaluator: &Evaluator, text: &Value) -> Option<Value> {
    let (traced, arena) = (text.traced()?, Bump::new());
    let document = parse(&arena, &traced, text.span, evaluator.budget).ok()?;
    Some(from_tree(&document.root))
}

/// Reads a string as YAML or JSON. What holds an unknown part becomes opaque.
pub fn parse<'a>(
    arena: &'a Bump,
    text: &TracedText,
    span: Span,
    budget: &crate::Budget,
) -> Result<source::Document<'a>, ParseError> {
    let has_holes = text.as_str().contains(HOLE);
    let requoted =
        (has_holes && source::syntax_of(text.as_str()) == Syntax::Json).then(|| quote_bare_holes(text, span));
    let text = requoted.as_ref().unwrap_or(text);
    let mut document =
        source::parse(arena, arena.alloc_str(text.as_str()), &|range| text.locate(range).unwrap_or(span), budget)?;
    if has_holes {
        document.root = blur(arena, document.root);
        document.quirks.retain(|quirk| !matches!(quirk, source::Quirk::DuplicateKey { key, .. } if key.contains(HOLE)));
    }
    Ok(document)
}

/// In JSON, an unknown number or list stands outside any string.
fn quote_bare_holes(text: &TracedText, span: Span) -> TracedText {
    let (mut result, mut done, mut in_string, mut is_escaped) = (TracedText::default(), 0, false, false);
    for (offset, character) in text.as_str().char_indices() {
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if !in_string && HOLE.starts_with(character) {
            result.append_part(text, done..offset);
            done = offset + HOLE.len();
            result.push(&quoted(HOLE), text.locate(offset..done).unwrap_or(span));
        }
    }
    result.append_part(text, done..text.as_str().len());
    result
}

fn blur<'a>(arena: &'a Bump, node: Node<'a>) -> Node<'a> {
    match node.kind {
        Kind::Scalar(scalar) if scalar.text.contains(HOLE) => Node::opaque(node.span),
        Kind::List(items) => {
            Node::list(arena, &items.iter().map(|&item| blur(arena, item)).collect::<Vec<_>>(), node.span)
        }
        Kind::Map(entries) if entries.iter().any(|entry| entry.key.contains(HOLE)) => Node::opaque(node.span),
        Kind::Map(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|entry| Entry { value: blur(arena, entry.value), ..*entry }).collect();
            let blurred = Node::map(arena, &entries, node.span);
            // A function of something unknown is itself unknown.
            if blurred.as_function().is_some_and(|function| function.value.is_opaque()) {
                Node::opaque(node.span)
            } else {
                blurred
            }
        }
        _ => node,
    }
}

pub fn from_tree(node: &Node) -> Value {
    let member = |entry: &Entry| (entry.key.to_owned(), Member::new(entry.key_span, from_tree(&entry.value)));
    let data = match node.kind {
        Kind::Null => Data::Null,
        Kind::Opaque => Data::Unknown,
        Kind::Scalar(scalar) => match scalar.ty {
            ScalarType::String => Data::text(scalar.text, node.span),
            ScalarType::Number => number_data(scalar.text.parse().ok()),
            ScalarType::Boolean => Data::Bool(scalar.text == "true"),
        },
        Kind::List(items) => Data::List(items.iter().map(from_tree).collect()),
        Kind::Map(entries) => Data::Map(entries.iter().map(member).collect::<Members>().into()),
    };
    data.at(node.span)
}
