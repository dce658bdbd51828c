//! What CloudFormation says when a resource's schema refuses a value.

use super::{Fault, Violation};
use crate::registry::{Shape, Types};

/// The end of CloudFormation's message, from the property's name on.
pub(super) fn of(violation: &Violation) -> Option<String> {
    let value = Some(violation.value).filter(|value| value.name != super::KEY)?;
    let extreme = |is_most, least, most| if is_most { most } else { least };
    let reason = match violation.fault {
        Fault::Type(wanted) => {
            let found = match value.shape() {
                Shape::List => "JSONArray",
                Shape::Map => "JSONObject",
                _ => "String",
            };
            format!("expected type: {}, found: {found}", type_name(wanted.types)?)
        }
        Fault::NotAllowed(_) => format!("{} is not a valid enum value", value.text()?),
        Fault::Pattern(_) => "failed validation constraint for keyword [pattern]".to_owned(),
        Fault::Length { bound, is_most } => {
            format!("expected {}Length: {bound}, actual: {}", extreme(is_most, "min", "max"), value.least_length())
        }
        Fault::Count { found, bound, is_most } if value.shape() == Shape::List => {
            format!("expected {} item count: {bound}, found: {found}", extreme(is_most, "minimum", "maximum"))
        }
        Fault::Duplicate { keys: [], .. } => "array items are not unique".to_owned(),
        _ => return None,
    };
    Some(format!("{}: {reason}", value.name))
}

fn type_name(types: Types) -> Option<&'static str> {
    let names = [
        (Types::ARRAY, "JSONArray"),
        (Types::OBJECT, "JSONObject"),
        (Types::STRING, "String"),
        (Types::INTEGER, "Integer"),
        (Types::NUMBER, "Number"),
        (Types::BOOLEAN, "Boolean"),
    ];
    names.into_iter().find(|&(ty, _)| types.has(ty)).map(|(_, name)| name)
}
