//! Values against schemas, through functions and conditions, with CloudFormation's coercions.
//!
//! The walk only collects faults, each with its guard; words are found for those that are reported.

mod aws_text;
mod cfn_lint;
mod collections;
mod explain;
mod formats;
mod mismatch;
mod rules;
mod scalars;
mod walk;

pub use explain::suggest_attribute;

use super::Cx;
use crate::catalogue::Constraint;
use crate::eval::{Draft, Guard, Resource, Value};
use crate::registry::{Pattern, ResourceType, Schema};
use crate::template::cfn_lint::set_ids;
use formats::Format;
use walk::{MOST_VIOLATIONS, Walk};

/// The name of a map's key while it is judged as a value.
const KEY: &str = "key";

#[derive(Clone, Debug)]
struct Violation<'a> {
    value: Value<'a>,
    /// It implies the value's own guard.
    guard: Guard,
    fault: Fault<'a>,
    /// AWS may accept the value all the same, so the fault is only a warning.
    is_doubtful: bool,
    /// The keyword by which it was found, where the fault does not tell.
    keyword: Option<Keyword>,
    /// A value that is not of its format does not match its pattern either.
    breaks_pattern: bool,
}

#[derive(Clone, Copy, Debug)]
enum Keyword {
    AnyOf,
    OneOf,
    RequiredOr,
    RequiredXor,
    MaxUniqueItems,
}

#[derive(Clone, Debug)]
enum Fault<'a> {
    Type(&'a Schema),
    NotAllowed(&'a [String]),
    Pattern(&'a Pattern),
    /// It has none of these.
    Format(Vec<&'static Format>),
    Length {
        bound: usize,
        is_most: bool,
    },
    /// "at most", and the number.
    Bound(&'static str, f64),
    Count {
        found: usize,
        bound: usize,
        is_most: bool,
    },
    Duplicate {
        earlier: Value<'a>,
        keys: &'a [String],
    },
    /// The value is a member of `owner`, whose schema does not have its key.
    UnknownKey {
        owner: Value<'a>,
        schema: &'a Schema,
    },
    ReadOnly,
    Deprecated,
    /// The value is what `owner` lacks, perhaps only because of another that it has.
    Missing {
        owner: Value<'a>,
        because: Option<Value<'a>>,
    },
    /// The value is a map that has none of these keys.
    MissingAll(Vec<&'a str>),
    Conflict(Value<'a>),
    /// It fails in a way that has no plainer name. These keys have a part in that.
    Refused(Vec<&'a str>),
    /// A list has no item of the kind that it must hold.
    LacksItem,
}

pub fn check_properties(cx: &Cx, resource: &Resource) {
    let Some(facts) = resource.facts else { return };
    let mut walk = Walk::new(cx.guards(), Some(facts));
    walk.choice(&resource.written, &facts.schema);
    if walk.violations.len() >= MOST_VIOLATIONS {
        cx.session.sink.unchecked(resource.key_span, format!("only its first {MOST_VIOLATIONS} mistakes were counted"));
    }
    for pattern in walk.unusable {
        cx.session
            .sink
            .unchecked(pattern.span, format!("`{}` could not be held against its schema's pattern", pattern.name));
    }
    for violation in cx.session.budget.until_stopped(walk.violations) {
        let mut finding = explain::report(cx, rules::of(&violation), &violation, Some(resource));
        set_ids(&mut finding, cfn_lint::ids(cx, &violation));
    }
}

/// Reports under `broken` each way in which a value does not fit a schema of the caller's own, and leaves the
/// findings open for more. `wanted` says in words what the schema's pattern wants.
pub fn report_as<'c, 'a>(
    cx: &'c Cx<'a>,
    broken: &'static Constraint,
    value: Value,
    schema: &Schema,
    wanted: Option<&str>,
) -> std::vec::IntoIter<Draft<'c, 'a>> {
    let mut walk = Walk::new(cx.guards(), None::<&ResourceType>);
    walk.value(value, schema);
    let report = |violation: Violation| {
        let mut finding = explain::report(cx, broken, &violation, None);
        if let (Fault::Pattern(_), Some(wanted)) = (&violation.fault, wanted) {
            finding.message = format!("`{}` is {}, but must {wanted}", violation.value.name, violation.value.shown());
        }
        finding
    };
    cx.session.budget.until_stopped(walk.violations).map(report).collect::<Vec<_>>().into_iter()
}

/// The schema of a map that has these keys and no others. A type's name stands for a schema of that type.
pub fn closed_map(mut keys: serde_json::Value) -> serde_json::Value {
    for wanted in
        keys.as_object_mut().into_iter().flat_map(|keys| keys.values_mut()).filter(|wanted| wanted.is_string())
    {
        *wanted = serde_json::json!({"type": wanted});
    }
    serde_json::json!({"type": "object", "properties": keys, "additionalProperties": false})
}

/// Whether a finding of [`report_as`] stands on a key, not on a value.
pub fn is_about_key(cx: &Cx, finding: &Draft) -> bool {
    let rest = cx.files().get(finding.span.file).text.get(finding.span.range().end..);
    rest.is_some_and(|rest| rest.trim_start().starts_with(':'))
}

#[cfg(test)]
mod tests;
