//! A value in a map of overrides. SAM reads TOML or YAML 1.2, and sends the value as Python prints it.

use std::borrow::Cow;

use bumpalo::Bump;

use super::surprises;
use crate::source::{Files, Kind, Node};

enum PythonValue<'a> {
    Text(&'a str),
    Boolean(bool),
    Integer(i128),
    Float(f64),
}

impl<'a> PythonValue<'a> {
    /// None where the result is not sure: for a time, a map, and what has a tag.
    fn of(node: &Node<'a>, files: &Files<'a>) -> Option<Self> {
        let (text, written) = (node.text()?, files.text(node.span));
        if written.starts_with(['"', '\'', '|', '>']) {
            return Some(Self::Text(text));
        }
        let before = files.line_before(node.span).trim_end();
        let property = before.rsplit([' ', '[', ',', '{']).next().unwrap_or_default();
        let is_time = written.contains(':')
            && written.starts_with(|c: char| c.is_ascii_digit())
            && written.matches('-').count() >= 2;
        Some(match written {
            _ if property.starts_with('!') || is_time => return None,
            // With an anchor, a boolean is kept in a type that prints as a number.
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" if property.starts_with('&') => {
                Self::Integer(written.starts_with(['t', 'T']).into())
            }
            "true" | "True" | "TRUE" => Self::Boolean(true),
            "false" | "False" | "FALSE" => Self::Boolean(false),
            _ if written.contains(char::is_whitespace) => Self::Text(text),
            _ => return Self::bare_word(written),
        })
    }

    fn bare_word(written: &'a str) -> Option<Self> {
        let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
        if [".inf", ".nan"].iter().any(|word| unsigned.eq_ignore_ascii_case(word)) || unsigned.starts_with('_') {
            return None;
        }
        if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return Some(Self::Text(written));
        }
        let plain = unsigned.replace('_', "");
        let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((plain.strip_prefix(prefix)?, radix)));
        let (digits, radix) = prefixed.unwrap_or((&plain, 10));
        let sign: i8 = if written.starts_with('-') { -1 } else { 1 };
        if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) {
            return Some(Self::Integer(i128::from(sign) * i128::from_str_radix(digits, radix).ok()?));
        }
        match plain.parse::<f64>() {
            // YAML's readers differ on these.
            Ok(_) if plain.contains(['e', 'E']) && (unsigned.starts_with('.') || unsigned.contains('_')) => None,
            Ok(number) => Some(Self::Float(f64::from(sign) * number)),
            Err(_) => Some(Self::Text(written)),
        }
    }

    fn printed(&self) -> Option<Cow<'a, str>> {
        Some(match *self {
            Self::Text(text) => text.into(),
            Self::Boolean(truth) => if truth { "True" } else { "False" }.into(),
            Self::Integer(number) => number.to_string().into(),
            // Outside this range, Python writes an exponent.
            Self::Float(number) if number == 0.0 || (1e-4..1e16).contains(&number.abs()) => {
                format!("{number:?}").into()
            }
            Self::Float(_) => return None,
        })
    }
}

pub fn is_float(node: &Node, files: &Files) -> bool {
    matches!(PythonValue::of(node, files), Some(PythonValue::Float(_)))
}

/// The text for a value, if it is sure, and why it is not what is written.
pub fn sent<'a>(arena: &'a Bump, value: &Node<'a>, files: &Files<'a>) -> (Option<&'a str>, Option<&'static str>) {
    let mut surprise = None;
    let mut print = |node: &Node<'a>| {
        let scalar = PythonValue::of(node, files)?;
        let printed = scalar.printed()?;
        match scalar {
            PythonValue::Boolean(_) => surprise = Some(surprises::BOOLEAN),
            PythonValue::Integer(_) | PythonValue::Float(_) if printed != files.text(node.span) => {
                surprise = Some(surprises::NUMBER)
            }
            _ => {}
        }
        Some(printed)
    };
    let text = match value.kind {
        Kind::Null => Some("".into()),
        Kind::List(items) => {
            let present = items.iter().filter(|item| !item.is_null() && item.text() != Some(""));
            let members: Option<Vec<_>> = present.map(|item| Some(print(item)?.trim().to_owned())).collect();
            members.map(|members| members.join(",").into())
        }
        _ => print(value),
    };
    let kept = text.map(|text| match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_str(&text),
    });
    (kept, surprise)
}
