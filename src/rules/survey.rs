//! Questions about many values at once: which of them repeat, and what a tree of them reads.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Cx;
use crate::eval::{Data, Part, Source, Value};

/// Each string that is surely the same as an earlier one, as `(earlier, later)`.
pub fn repeats<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Vec<(Value<'a>, Value<'a>)> {
    let mut first = FxHashMap::<String, Value>::default();
    let repeat = |value: Value<'a>| match first.entry(value.render()) {
        Entry::Occupied(earlier) => earlier.get().is_same(&value).then(|| (*earlier.get(), value)),
        Entry::Vacant(place) => {
            place.insert(value);
            None
        }
    };
    values.into_iter().filter(|value| value.parts().next().is_some() && !value.is("")).filter_map(repeat).collect()
}

/// A `Ref` or an attribute of a resource in the same stack.
pub struct Reading<'a> {
    /// The string that it is, or is a part of.
    pub value: Value<'a>,
    pub resource: usize,
    pub attribute: Option<&'a str>,
}

/// All that a value reads from the stack's resources, at any depth.
pub fn readings<'a>(cx: &Cx, root: Value<'a>) -> Vec<Reading<'a>> {
    let (mut pending, mut found) = (vec![root], Vec::new());
    while let Some(value) = pending.pop().filter(|_| cx.session.charge(1)) {
        if let Data::List(inner) | Data::Choice(inner) | Data::Map { members: inner, .. } = value.data {
            pending.extend(inner.iter().rev());
        }
        for part in value.parts() {
            if let Part::Hole(unknown) = part
                && let Source::Resource { index, attribute, .. } = unknown.source
                && cx.target(value.with(Data::Unknown(unknown))).is_some()
            {
                found.push(Reading { value, resource: index, attribute });
            }
        }
    }
    found
}
