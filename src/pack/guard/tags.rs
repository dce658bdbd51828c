//! A resource as it is deployed: with its stack's tags beside its own.

use std::collections::BTreeMap;

use super::template::{NULL, Part};
use crate::deployment::StackTags;
use crate::eval::{Choice, Data, Guard, Resource, Stack, Unknown, Value};
use crate::registry::{ResourceType, Schema, Types};

/// Where a type takes its tags, and how.
#[derive(Clone, Copy)]
struct Slot<'a> {
    property: &'a str,
    is_list: bool,
}

pub struct Tagger<'t, 'a> {
    pub stack: &'t Stack<'a>,
    pub tags: &'t StackTags<'a>,
}

impl<'a> Tagger<'_, 'a> {
    /// Adds the stack's tags to each resource that takes tags.
    /// `are_sams` says that the parts are SAM's resources as they are written, which all take a map.
    pub fn hand_on(&self, parts: &mut [Part<'a>], are_sams: bool) {
        if self.tags.known.is_empty() && !self.tags.open.is_possible() {
            return;
        }
        let slots = self.stack.resources().filter_map(|resource| Some((resource.name, slot(resource)?)));
        let slots: BTreeMap<_, _> = slots.collect();
        for (choice, entry) in parts {
            if let Some(&slot) = slots.get(entry.key)
                && self.stack.session.charge(0)
            {
                let slot = if are_sams { Slot { property: "Tags", is_list: false } } else { slot };
                *choice = choice.map(self.stack.session.arena, |resource| self.resource(resource, slot));
            }
        }
    }

    fn resource(&self, resource: Value<'a>, slot: Slot<'a>) -> Value<'a> {
        self.change_member(resource, "Properties", |properties| {
            let none = Data::Map { members: &[], is_open: false };
            let properties = if is_left_out(properties) { properties.with(none) } else { properties };
            self.change_member(properties, slot.property, |own| match own.data {
                Data::List(items) => self.list(own, items),
                Data::Map { members, is_open } => self.map(own, members, is_open),
                _ if !is_left_out(own) => own,
                _ if slot.is_list => self.list(own, &[]),
                _ => self.map(own, &[], false),
            })
        })
    }

    fn change_member(&self, map: Value<'a>, key: &'a str, change: impl Fn(Value<'a>) -> Value<'a>) -> Value<'a> {
        let Data::Map { members, is_open } = map.data else { return map };
        let (arena, mut members) = (self.stack.session.arena, members.to_vec());
        let changed = map.get(key).map(arena, change);
        match members.iter().position(|member| member.name() == key) {
            Some(index) => members[index] = changed,
            None => members.push(changed),
        }
        map.with(Data::Map { members: arena.alloc_slice_copy(&members), is_open })
    }

    fn list(&self, own: Value<'a>, items: &[Choice<'a>]) -> Value<'a> {
        let (arena, guards) = (self.stack.session.arena, self.stack.guards());
        let written = items.iter().flat_map(Choice::each).filter(|item| !item.is_absent());
        let keys: Vec<_> = written.flat_map(|item| item.get("Key").each()).filter(|key| !key.is_absent()).collect();
        let mut items = items.to_vec();
        for (key, value) in self.inherited(own, &keys) {
            // A rule that misses its tag fails on every other key, and those are not at fault.
            let key = Value { name: "Key", origin: None, ..value.with(Data::string(key)) };
            let members = arena.alloc_slice_copy(&[Choice::from(key), Value { name: "Value", ..value }.into()]);
            items.push(self.or_absent(own, own.name, &[value.with(Data::Map { members, is_open: false })]));
        }
        let open = guards.and(own.guard, self.tags.open);
        if open.is_possible() {
            items.push(self.or_absent(own, own.name, &[Value { guard: open, ..own.with(Data::OPAQUE) }]));
        }
        own.with(Data::List(arena.alloc_slice_copy(&items)))
    }

    fn map(&self, own: Value<'a>, members: &[Choice<'a>], is_open: bool) -> Value<'a> {
        let key_of = |member: &Choice<'a>| {
            let name = member.name();
            member.each().filter(|value| !value.is_absent()).map(move |value| value.with(Data::string(name)))
        };
        let keys: Vec<_> = members.iter().flat_map(key_of).collect();
        let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, value) in self.inherited(own, &keys) {
            by_key.entry(key).or_default().push(Value { name: key, ..value });
        }
        let mut members = members.to_vec();
        for (key, mut values) in by_key {
            match members.iter().position(|member| member.name() == key) {
                Some(index) => {
                    values.extend(members[index].each().filter(|value| !value.is_absent()));
                    members[index] = self.or_absent(own, key, &values);
                }
                None => members.push(self.or_absent(own, key, &values)),
            }
        }
        let is_open = is_open || self.stack.guards().and(own.guard, self.tags.open).is_possible();
        own.with(Data::Map { members: self.stack.session.arena.alloc_slice_copy(&members), is_open })
    }

    /// The key and the value of each of the stack's tags, under the guard that none of the resource's `keys` is the same.
    fn inherited(&self, own: Value<'a>, keys: &[Value<'a>]) -> Vec<(&'a str, Value<'a>)> {
        let guards = self.stack.guards();
        let may_be_overridden = keys.iter().any(|key| key.text().is_none());
        let mut inherited = Vec::new();
        for &(tag, guard) in &self.tags.known {
            let overridden = guards.any(keys.iter().filter(|key| key.is(tag.key)).map(|key| key.guard));
            let guard = guards.without(guards.and(own.guard, guard), overridden);
            if guard.is_possible() && self.stack.session.charge(keys.len()) {
                let data = match tag.value {
                    Some(text) if !may_be_overridden => Data::string(text),
                    _ => Data::Unknown(&Unknown::STRING),
                };
                inherited.push((tag.key, Value { guard, origin: tag.span, span: own.key_span, ..own.with(data) }));
            }
        }
        inherited
    }

    /// A member or an item of `own` that is one of these values, and is left out where none applies.
    fn or_absent(&self, own: Value<'a>, name: &'a str, values: &[Value<'a>]) -> Choice<'a> {
        let guards = self.stack.guards();
        let absent = |guard: Guard| Value { name, guard, origin: None, ..own.with(Data::Absent) };
        let elsewhere = guards.without(own.guard, guards.any(values.iter().map(|value| value.guard)));
        let mut alternatives = values.to_vec();
        if elsewhere.is_possible() {
            alternatives.push(absent(elsewhere));
        }
        match alternatives[..] {
            [only] => only.into(),
            _ => Choice::among(self.stack.session.arena, &alternatives, absent(own.guard)),
        }
    }
}

fn is_left_out(value: Value) -> bool {
    value.is_absent() || matches!(value.data, Data::Scalar(scalar) if scalar == NULL)
}

/// `Tags`, or a property that is named for the type, as `UserPoolTags` is.
fn slot<'a>(resource: &Resource<'a>) -> Option<Slot<'a>> {
    let facts = resource.facts?;
    facts.schema.properties.iter().rev().find_map(|(property, schema)| {
        let types = types_of(schema, facts);
        let is_for_tags = resource.type_name.ends_with(property.strip_suffix("Tags")?) && !schema.read_only;
        let is_collection = types.is_any() || types.has(Types::ARRAY | Types::OBJECT);
        if is_for_tags && is_collection { Some(Slot { property, is_list: types.has(Types::ARRAY) }) } else { None }
    })
}

fn types_of<'s>(schema: &'s Schema, facts: &'s ResourceType) -> Types {
    /// A private type's references may go round in a circle.
    const MOST_REFERENCES: usize = 8;

    let chain = std::iter::successors(Some(schema), |schema| facts.definition(schema.reference?));
    chain.take(MOST_REFERENCES).map(|schema| schema.types).find(|types| !types.is_any()).unwrap_or_default()
}
