//! A pass over the strings in a resource's properties.

use smallvec::SmallVec;

use crate::eval::{Choice, Data, Resource, Value};
use crate::registry::{ResourceType, Schema};

/// Definitions may be cyclic, so the search for a property goes through only so many schemas.
const MOST_SCHEMAS: usize = 200;

/// A string, and the keys that lead to it. Lists add no key.
pub struct Site<'s, 'a> {
    pub owner: &'s Resource<'a>,
    pub keys: &'s [&'a str],
    pub value: Value<'a>,
}

/// Visits each alternative of each string, and of each unknown.
pub fn each_string<'a>(owner: &Resource<'a>, mut visit: impl FnMut(&Site<'_, 'a>)) {
    if owner.facts.is_some() {
        descend(owner, &owner.properties, &mut SmallVec::new(), &mut visit);
    }
}

fn descend<'a>(
    owner: &Resource<'a>,
    value: &Value<'a>,
    keys: &mut SmallVec<[&'a str; 8]>,
    visit: &mut impl FnMut(&Site<'_, 'a>),
) {
    match value.data {
        Data::Scalar(_) | Data::Built(_) | Data::Unknown(_) => visit(&Site { owner, keys, value: *value }),
        Data::List(children) => {
            children.iter().flat_map(Choice::alternatives).for_each(|child| descend(owner, child, keys, visit));
        }
        Data::Map { members, .. } => {
            // These are most of a template, and hold nothing that must exist.
            for member in members.iter().filter(|it| it.name() != "Tags" && !it.name().ends_with("Document")) {
                keys.push(member.name());
                member.alternatives().iter().for_each(|member| descend(owner, member, keys, visit));
                keys.pop();
            }
        }
        Data::Absent => {}
    }
}

impl<'a> Site<'_, 'a> {
    /// The innermost key without its plural: `SubnetId` for an item of `SubnetIds`.
    pub fn key(&self) -> &'a str {
        let key = self.keys.last().copied().unwrap_or_default();
        key.strip_suffix('s').unwrap_or(key)
    }

    /// Whether it stands at a path such as `VpcConfig.SubnetIds`.
    pub fn is_at(&self, path: &str) -> bool {
        self.keys.iter().copied().eq(path.split('.'))
    }

    /// Whether the type's schema names each of the keys. What stands in a free-form map, such as a function's
    /// environment, is only text to AWS.
    pub fn is_property(&self) -> bool {
        self.owner.facts.is_some_and(|facts| has_property(facts, self.keys))
    }
}

pub fn has_property(facts: &ResourceType, keys: &[&str]) -> bool {
    let mut allowance = MOST_SCHEMAS;
    declares(facts, &facts.schema, keys, &mut allowance)
}

fn declares(facts: &ResourceType, schema: &Schema, keys: &[&str], allowance: &mut usize) -> bool {
    let Some((key, rest)) = keys.split_first() else { return true };
    let Some(left) = allowance.checked_sub(1) else { return false };
    *allowance = left;
    let referred = schema.reference.and_then(|index| facts.definition(index));
    let choices = schema.all_of().iter().chain(schema.any_of()).chain(schema.one_of());
    let mut layers = referred.into_iter().chain(schema.items.as_deref()).chain(choices);
    schema.property(key).is_some_and(|inner| declares(facts, inner, rest, allowance))
        || layers.any(|layer| declares(facts, layer, keys, allowance))
}
