//! Functions of lists and maps.

use rustc_hash::FxHashSet;

use super::value::{self, Data, Member, Members, Value};
use crate::source::Span;

/// Terraform's own bound on `range`.
const LONGEST_RANGE: usize = 1024;
const GIVE_LISTS: [&str; 21] = [
    "chunklist",
    "cidrsubnets",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "fileset",
    "flatten",
    "formatlist",
    "keys",
    "range",
    "regexall",
    "reverse",
    "setintersection",
    "setsubtract",
    "setunion",
    "slice",
    "sort",
    "split",
    "tolist",
    "toset",
];

/// What is known of a function's result when its value is not.
pub fn unknown_result(name: &str) -> Data {
    match name {
        "merge" | "tomap" | "zipmap" => Data::unknown_map(),
        _ if name == "values" || GIVE_LISTS.contains(&name) => Data::UnknownList,
        _ => Data::Unknown,
    }
}

pub fn call(name: &str, arguments: &[Value], span: Span) -> Option<Data> {
    let list = |items: Vec<Value>| Data::List(items.into());
    let joined = || Some(arguments.iter().map(Value::items).collect::<Option<Vec<_>>>()?.concat());
    Some(match (name, arguments) {
        ("length", [it]) => Data::Number(u32::try_from(it.pairs()?.len()).ok()?.into()),
        ("concat" | "tolist", _) => list(joined()?),
        ("toset" | "setunion", _) => value::set_of(&joined()?),
        ("tomap", [map]) if map.is_map() => map.data.clone(),
        ("keys", [map]) => list(map.pairs()?.into_iter().map(|(key, _)| key).collect()),
        ("values", [map]) => list(map.pairs()?.into_iter().map(|(_, value)| value).collect()),
        ("reverse", [it]) => list(it.items()?.iter().rev().cloned().collect()),
        ("slice", [it, start, end]) => list(it.items()?.get(start.index()?..end.index()?)?.to_vec()),
        ("contains", [it, wanted]) => Data::Bool(contains(it.items()?, wanted)?),
        ("flatten", [it]) => list(flatten(it.items()?)?),
        ("compact" | "distinct" | "sort", [it]) => list(tidy(name, it.items()?)?),
        ("range", [end]) => range(0, end, span)?,
        ("range", [start, end]) => range(start.index()?, end, span)?,
        ("merge", _) => merge(arguments),
        ("zipmap", [keys, values]) => {
            let member =
                |(key, value): (&Value, &Value)| Some((key.text()?.into(), Member::new(key.span, value.clone())));
            Data::Map(keys.items()?.iter().zip(values.items()?).map(member).collect::<Option<Members>>()?.into())
        }
        _ => return None,
    })
}

fn contains(items: &[Value], wanted: &Value) -> Option<bool> {
    let text = wanted.text()?;
    let texts = items.iter().map(Value::text).collect::<Option<Vec<_>>>()?;
    items.iter().zip(texts).find(|(_, item)| *item == text).map_or(Some(false), |(item, _)| item.equals(wanted))
}

fn flatten(items: &[Value]) -> Option<Vec<Value>> {
    let mut flat = Vec::new();
    for item in items {
        match &item.data {
            Data::List(inner) | Data::Set(inner) => flat.extend(flatten(inner)?),
            Data::UnknownList | Data::Unknown | Data::Absent => return None,
            _ => flat.push(item.clone()),
        }
    }
    Some(flat)
}

fn tidy(name: &str, items: &[Value]) -> Option<Vec<Value>> {
    let present = items.iter().filter(|item| name != "compact" || !item.is_null());
    let mut keyed = present.map(|item| Some((item.text()?, item))).collect::<Option<Vec<_>>>()?;
    let mut seen = FxHashSet::default();
    match name {
        "compact" => keyed.retain(|(text, _)| !text.is_empty()),
        "distinct" => keyed.retain(|(text, _)| seen.insert(text.clone())),
        _ => keyed.sort_by(|a, b| a.0.cmp(&b.0)),
    }
    Some(keyed.into_iter().map(|(_, item)| item.clone()).collect())
}

fn range(start: usize, end: &Value, span: Span) -> Option<Data> {
    let numbers = u32::try_from(start).ok()?..u32::try_from(end.index()?).ok()?;
    (numbers.start <= numbers.end && numbers.len() <= LONGEST_RANGE)
        .then(|| Data::List(numbers.map(|number| Data::Number(number.into()).at(span)).collect()))
}

fn merge(maps: &[Value]) -> Data {
    let is_open = |map: &Value| map.members().is_none() && !map.is_null();
    let last_open = maps.iter().rposition(is_open);
    let mut merged = Members::new();
    for (index, map) in maps.iter().enumerate() {
        let (Data::Map(members) | Data::OpenMap(members)) = &map.data else { continue };
        // A later map that is not wholly known may override any of these.
        let is_sure = last_open.is_none_or(|open| index >= open);
        merged.extend(members.iter().map(|(key, member)| {
            let value = if is_sure { member.value.clone() } else { Data::Unknown.at(member.value.span) };
            (key.clone(), Member { value, ..*member })
        }));
    }
    if last_open.is_some() { Data::OpenMap(merged.into()) } else { Data::Map(merged.into()) }
}
