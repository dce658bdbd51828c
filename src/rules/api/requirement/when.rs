//! The conditions under which a requirement applies.

use super::{Path, Words};
use crate::eval::{Alternatives, Value};
use crate::rules::Cx;
use crate::rules::api::arn::arn_service;

/// What must be so for a requirement to apply. Texts are compared without regard to case, and an unknown
/// value meets none but `Set`.
#[derive(Clone, Copy, Debug)]
pub enum When {
    Is(Path, Words),
    /// For a property whose default is among the words.
    IsOrUnset(Path, Words),
    IsNot(Path, Words),
    /// For a property whose default is not among the words.
    IsNotOrUnset(Path, Words),
    StartsWith(Path, &'static str),
    /// A known part of it holds this text, in this case.
    Contains(Path, &'static str),
    /// An ARN of one of these services, whether written out, built, or read from a resource.
    IsArnOf(Path, Words),
    Above(Path, f64),
    Set(Path),
    Unset(Path),
    /// It holds for the resource of this type that the value at the path refers to.
    Of(Path, &'static str, &'static When),
}

impl When {
    /// The alternatives for which it holds.
    pub fn witnesses<'a>(self, cx: &'a Cx, owner: &Value<'a>) -> Alternatives<'a> {
        let Self::Of(path, type_name, inner) = self else {
            let mut found = owner.at(self.path());
            found.retain(|value| self.holds(value));
            return found;
        };
        let mut found = Alternatives::new();
        for (reference, target) in cx.targets(owner, path, type_name) {
            found.extend(inner.witnesses(cx, target).into_iter().map(|value| cx.narrow(value, reference.guard)));
        }
        found
    }

    pub fn path(self) -> Path {
        use When::*;
        let (Is(path, _)
        | IsOrUnset(path, _)
        | IsNot(path, _)
        | IsNotOrUnset(path, _)
        | StartsWith(path, _)
        | Contains(path, _)
        | IsArnOf(path, _)
        | Above(path, _)
        | Set(path)
        | Unset(path)
        | Of(path, ..)) = self;
        path
    }

    pub fn needs_value(self) -> bool {
        !matches!(self, Self::IsOrUnset(..) | Self::IsNotOrUnset(..) | Self::Unset(_))
    }

    fn holds(self, value: &Value) -> bool {
        match self {
            Self::Is(_, words) => is_among(value, words) == Some(true),
            Self::IsOrUnset(_, words) => is_among(value, words) == Some(true) || value.is_absent(),
            Self::IsNot(_, words) => is_among(value, words) == Some(false),
            Self::IsNotOrUnset(_, words) => is_among(value, words) == Some(false) || value.is_absent(),
            Self::StartsWith(_, prefix) => value
                .text()
                .and_then(|text| text.get(..prefix.len()))
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix)),
            Self::IsArnOf(_, services) => arn_service(value).is_some_and(|service| services.contains(&service)),
            Self::Above(_, bound) => value.number().is_some_and(|number| number > bound),
            Self::Contains(_, text) => value.holds(text),
            Self::Set(_) => is_set(value),
            Self::Unset(_) => value.is_absent(),
            Self::Of(.., inner) => inner.holds(value),
        }
    }
}

/// None if the value is not known.
pub(super) fn is_among(value: &Value, words: Words) -> Option<bool> {
    value.text().map(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
}

pub(super) fn may_be_empty_list(value: &Value) -> bool {
    value.count().is_some_and(|(least, _)| least == 0)
}

/// Many services take an empty string or list for no value.
pub fn is_set(value: &Value) -> bool {
    value.is_present() && !value.is("") && !may_be_empty_list(value)
}
