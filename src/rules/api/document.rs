//! A JSON document that a property takes as a map or as a string: a policy, a state machine, an event pattern.
//!
//! A string is parsed into the values that the map would have given, each at its own place in the source.

use std::fmt::Write;
use std::ops::Range;

use bumpalo::Bump;

use crate::catalogue::rule;
use crate::diagnostic::Patch;
use crate::eval::{Choice, Data, Part, Source, Unknown, Value};
use crate::registry::Form;
use crate::rules::Cx;
use crate::source::{self, Kind, Node, ParseError, Quirk, Span, Syntax};
use crate::template::Pseudo;

/// Stands on both sides of the number of an unknown part, while the text is parsed.
const HOLE: char = '\u{e000}';
/// How much longer a variable is taken to be than the text that it gives.
const LONGEST_DRIFT: usize = 128;

rule!(pub JSON_SYNTAX {
    id: "embedded-json-syntax",
    constraint: ("parses", preflight("pf-cloudwatch-dashboard-body-json pf-events-target-input-json")),
    category: Syntax,
    summary: "A string that must hold a JSON document does not.",
    explanation: "CloudFormation passes the string on as it is, and the service refuses what is not strict JSON.",
    cure: "Mend the JSON, or write the document as a map where the property takes one.",
    sources: &["https://www.rfc-editor.org/rfc/rfc8259"],
    example: r#"
          Resources:
            Read:
              Type: AWS::Logs::ResourcePolicy
              Properties:
                PolicyName: dns
                PolicyDocument: |
                  {"Statement": [{
                    "Effect": "Allow",
        -           "Action": "logs:PutLogEvents"
        +           "Action": "logs:PutLogEvents",
                    "Principal": {"Service": "route53.amazonaws.com"},
                    "Resource": "*"
                  }]}
    "#,
});

/// The document that a value holds. A string that opens with `{` or `[` is parsed, and
/// is opaque if that fails; any other value comes back as it is. A `null` is opaque.
pub fn read<'v>(cx: &'v Cx, value: Value<'v>) -> Value<'v> {
    convert(cx, value, false)
}

/// Like [`read`], but reports a string that is no JSON. Only one check of a property should call it, and that
/// check lists [`JSON_SYNTAX`] among its rules.
pub fn read_checked<'v>(cx: &'v Cx, value: Value<'v>) -> Value<'v> {
    convert(cx, value, true)
}

fn convert<'v>(cx: &'v Cx, value: Value<'v>, reports: bool) -> Value<'v> {
    match value.parts().next() {
        Some(Part::Known(start)) if start.trim_start().starts_with(['{', '[']) => {
            value.with(parse(cx, value, reports).unwrap_or(Data::OPAQUE))
        }
        _ => value,
    }
}

fn parse<'v>(cx: &'v Cx, value: Value<'v>, reports: bool) -> Option<Data<'v>> {
    let arena: &Bump = cx.session.arena;
    let flat = Flat::of(value);
    if !cx.session.charge(flat.text.len().saturating_mul(size_of::<usize>())) {
        return None;
    }
    let text = &*arena.alloc_str(&flat.text);
    let whole = value.origin.unwrap_or(value.span);
    let source = cx.files().text(whole);
    let offsets = align(text, source);
    let locate = |range: Range<usize>| {
        let place = |offset: usize| whole.range().start + source.floor_char_boundary(offset);
        match (offsets.get(range.start), offsets.get(range.end.saturating_sub(1))) {
            (_, Some(&last)) if range.is_empty() => Span::new(whole.file, place(last + 1)..place(last + 1)),
            (Some(&first), Some(&last)) => Span::new(whole.file, place(first)..place(last + 1)),
            _ => whole,
        }
    };
    let report = |span, fault: &str| {
        let mut finding = cx.report(&JSON_SYNTAX, value, format!("`{}` is not valid JSON: {fault}", value.name));
        finding.at(span);
        finding
    };
    if reports
        && let Some(probe) = flat.probe.as_deref()
        && let Err(ParseError::Syntax(error)) = source::parse(arena, arena.alloc_str(probe), &locate, cx.session.budget)
        && error.syntax == Syntax::Json
    {
        report(error.span, &error.message)
            .help("No value of its variables makes it whole. Check the quotes around them.");
        return None;
    }
    match source::parse(arena, text, &locate, cx.session.budget) {
        Ok(document) => {
            if reports
                && !flat.has_bare_hole
                && let Some(quirk) = document.quirks.first()
            {
                match *quirk {
                    Quirk::TrailingComma(span) => {
                        let patch = if cx.files().text(span) == "," {
                            Some(Patch::replace("Remove the comma", span, ""))
                        } else {
                            None
                        };
                        report(span, "no value follows this comma").help("Remove it.").fix(patch.map(Patch::safe));
                    }
                    Quirk::JsonComment(span) => drop(report(span, "it holds a comment").help("Remove it.")),
                    _ => {}
                }
            }
            Some(Converter { arena, holes: &flat.holes, whole: value }.data(document.root, value.name))
        }
        Err(_) if !reports => None,
        Err(ParseError::Syntax(error)) if error.syntax == Syntax::Json && !flat.has_bare_hole => {
            report(error.span, &error.message).help = error.help.map(str::to_owned);
            None
        }
        Err(_) => {
            let reason = format!("the JSON in `{}` cannot be read until the stack is deployed", value.name);
            cx.session.sink.unchecked(value.span, reason);
            None
        }
    }
}

/// A string's text, with a stand-in for each unknown part.
#[derive(Default)]
struct Flat<'v> {
    text: String,
    holes: Vec<Part<'v>>,
    /// An unknown part stands outside any JSON string, where it may hold any syntax.
    has_bare_hole: bool,
    /// The text with a likely value for each such part, if none of them can hold any of JSON's syntax.
    probe: Option<String>,
}

/// As long as the `null` that it stands in for.
fn stand_in(unknown: &Unknown) -> Option<&'static str> {
    match (unknown.form(), unknown.source) {
        (Form::Name, _) | (_, Source::Pseudo(Pseudo::AccountId)) => Some("1111"),
        (Form::Arn { .. } | Form::Prefixed(_), _) | (_, Source::Pseudo(_)) => Some("text"),
        _ => None,
    }
}

impl<'v> Flat<'v> {
    fn of(value: Value<'v>) -> Self {
        let mut flat = Self::default();
        let (mut is_in_string, mut is_escaped) = (false, false);
        let mut bare = Vec::new();
        for part in value.parts() {
            match part {
                Part::Known(text) => {
                    for byte in text.bytes() {
                        is_in_string ^= byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                    }
                    flat.text.push_str(text);
                }
                Part::Hole(_) if is_in_string && !is_escaped => {
                    let _ = write!(flat.text, "{HOLE}{}{HOLE}", flat.holes.len());
                    flat.holes.push(part);
                }
                Part::Hole(unknown) => {
                    bare.push((flat.text.len(), stand_in(unknown)));
                    flat.text.push_str("null");
                }
            }
        }
        flat.has_bare_hole = !bare.is_empty();
        if flat.has_bare_hole {
            flat.probe = bare.into_iter().try_fold(flat.text.clone(), |mut probe, (at, word)| {
                probe.replace_range(at..at + "null".len(), word?);
                Some(probe)
            });
        }
        flat
    }
}

/// For each byte of `text`, where it is written in `source`; empty if that cannot be told. Indentation,
/// escapes and variables move the text about, but its double quotes come in the same order in both.
fn align(text: &str, source: &str) -> Vec<usize> {
    let (text, source) = (text.as_bytes(), source.as_bytes());
    let quotes = |bytes| memchr::memchr_iter(b'"', bytes);
    let agrees = |(ours, &theirs): (usize, &usize)| match (text.get(ours + 1), source.get(theirs + 1)) {
        (Some(ours), Some(theirs)) => ours == theirs || !ours.is_ascii_alphabetic() || b"$\"'\\".contains(theirs),
        _ => true,
    };
    let fits = |anchors: &Vec<usize>| anchors.len() >= quotes(text).count() && quotes(text).zip(anchors).all(agrees);
    let escaped = quotes(source).filter(|&at| source[..at].ends_with(b"\\")).collect();
    let Some(anchors) = Some(escaped).filter(fits).or_else(|| Some(quotes(source).collect()).filter(fits)) else {
        return Vec::new();
    };
    let mut anchors = anchors.into_iter().peekable();
    let opening = text.trim_ascii_start().first();
    let lead = &source[..anchors.peek().copied().unwrap_or(source.len())];
    let mut at = lead.iter().rposition(|byte| Some(byte) == opening).unwrap_or(0);
    let place = |byte: &u8| {
        let next_quote = anchors.peek().copied().unwrap_or(source.len());
        if *byte == b'"' {
            anchors.next();
            at = next_quote;
        }
        if *byte == b'\n' {
            let gap = source.get(at..next_quote).unwrap_or_default();
            at += gap.iter().take(LONGEST_DRIFT).position(|&byte| byte == b'\n').unwrap_or(0);
        }
        while at < next_quote && source[at].is_ascii_whitespace() {
            at += 1;
        }
        let here = at.min(next_quote);
        at = here + usize::from(!byte.is_ascii_whitespace());
        here
    };
    text.iter().map(place).collect()
}

struct Converter<'h, 'v> {
    arena: &'v Bump,
    holes: &'h [Part<'v>],
    whole: Value<'v>,
}

impl<'v> Converter<'_, 'v> {
    fn value(&self, node: Node<'v>, name: &'v str, key_span: Span) -> Choice<'v> {
        Value { name, key_span, span: node.span, origin: None, ..self.whole.with(self.data(node, name)) }.into()
    }

    fn data(&self, node: Node<'v>, name: &'v str) -> Data<'v> {
        match node.kind {
            Kind::Null | Kind::Opaque => Data::OPAQUE,
            Kind::Scalar(scalar) if scalar.text.contains(HOLE) => self.built(scalar.text),
            Kind::Scalar(scalar) => Data::Scalar(scalar),
            Kind::List(items) => Data::List(
                self.arena.alloc_slice_fill_iter(items.iter().map(|&item| self.value(item, name, item.span))),
            ),
            Kind::Map(entries) => {
                let known = entries.iter().filter(|entry| !entry.key.contains(HOLE));
                let members: Vec<_> = known.map(|entry| self.value(entry.value, entry.key, entry.key_span)).collect();
                Data::Map { is_open: members.len() < entries.len(), members: self.arena.alloc_slice_copy(&members) }
            }
        }
    }

    fn built(&self, text: &'v str) -> Data<'v> {
        let part = |(index, piece): (usize, &'v str)| match index % 2 {
            0 => Some(Part::Known(piece)),
            _ => self.holes.get(piece.parse::<usize>().ok()?).copied(),
        };
        let parts: Option<Vec<_>> =
            text.split(HOLE).enumerate().filter(|(_, piece)| !piece.is_empty()).map(part).collect();
        match parts.as_deref() {
            None | Some([] | [Part::Known(_)]) => Data::OPAQUE,
            Some(&[Part::Hole(unknown)]) => Data::Unknown(unknown),
            Some(parts) => Data::Built(self.arena.alloc_slice_copy(parts)),
        }
    }
}
