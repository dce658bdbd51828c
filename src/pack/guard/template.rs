//! A stack in the shape of the template that Guard rules expect.

use rustc_hash::FxHashMap;

use crate::eval::{Data, Guard, Output, Resource, Stack, Unknown, Value};
use crate::source::{Entry, Kind, Node, Span};
use crate::template::Resource as Declaration;
use crate::transform::MORE_KEYS;

/// The template after its transforms, with its resources and outputs evaluated and the rest as it is written.
pub fn document<'a>(stack: &Stack<'a>) -> Value<'a> {
    let root = stack.template.expansion.root;
    let section = |entry: &Entry<'a>| {
        let as_written = written(stack, entry.key, entry.key_span, &entry.value, stack.guard);
        let evaluated = match entry.key {
            "Resources" => resources(stack, as_written),
            "Outputs" => outputs(stack, as_written),
            "Parameters" => parameters(stack, as_written),
            _ => return as_written,
        };
        with_members(stack, as_written, evaluated)
    };
    let members: Vec<_> = root.entries().iter().map(section).collect();
    let head = root.entry("Resources").map_or(root.span, |entry| entry.key_span);
    let data = Data::Map { members: stack.session.arena.alloc_slice_copy(&members), is_open: false };
    Value::new(data, "", head, stack.guard)
}

fn resources<'a>(stack: &Stack<'a>, section: Value<'a>) -> Vec<Value<'a>> {
    let declared = stack.template.resources.iter().enumerate();
    let one = |(index, declaration): (usize, &Declaration<'a>)| match stack.resource(index) {
        Some(resource) => optional(stack, self::resource(stack, resource)),
        None => Value::new(Data::Absent, declaration.name, declaration.key_span, section.guard),
    };
    declared.map(one).collect()
}

fn resource<'a>(stack: &Stack<'a>, resource: &Resource<'a>) -> Value<'a> {
    let (declaration, guard) = (resource.declaration, resource.properties.guard);
    let as_written = written(stack, resource.name, declaration.key_span, &declaration.body, guard);
    let mut members = resource.attributes.members().unwrap_or_default().to_vec();
    if declaration.body.entry("Properties").is_some() {
        members.push(renamed(stack, resource.properties, "Properties"));
    }
    with_members(stack, as_written, members)
}

fn outputs<'a>(stack: &Stack<'a>, section: Value<'a>) -> Vec<Value<'a>> {
    let never = section.members().unwrap_or_default().iter().map(|output| output.with(Data::Absent));
    let possible = stack.outputs().iter().map(|&Output { declaration, value, export }| {
        let mut as_written = section.get(declaration.name);
        (as_written.guard, as_written.reach) = (value.guard, value.guard);
        let export =
            export.map(|name| with_members(stack, as_written.get("Export"), vec![renamed(stack, name, "Name")]));
        optional(
            stack,
            with_members(stack, as_written, export.into_iter().chain([renamed(stack, value, "Value")]).collect()),
        )
    });
    never.chain(possible).collect()
}

/// The defaults and allowed values of `NoEcho` parameters are secrets.
fn parameters<'a>(stack: &Stack<'a>, section: Value<'a>) -> Vec<Value<'a>> {
    let secret = stack.template.parameters.iter().filter(|parameter| parameter.is_secret);
    let hide = |declaration: Value<'a>| {
        let values = ["Default", "AllowedValues"].map(|key| declaration.get(key)).into_iter().filter(Value::is_present);
        with_members(stack, declaration, values.map(|value| value.with(Data::Unknown(&Unknown::STRING))).collect())
    };
    secret.map(|parameter| hide(section.get(parameter.name))).collect()
}

/// The map with these members in the place of those of the same names.
fn with_members<'a>(stack: &Stack<'a>, map: Value<'a>, replacements: Vec<Value<'a>>) -> Value<'a> {
    let Data::Map { members, is_open } = map.data else { return map };
    let mut replacements: FxHashMap<_, _> = replacements.into_iter().map(|value| (value.name, value)).collect();
    let members = members.iter().map(|member| replacements.remove(member.name).unwrap_or(*member));
    map.with(Data::Map { members: stack.session.arena.alloc_slice_fill_iter(members), is_open })
}

/// The value under its own guard, and absent elsewhere.
fn optional<'a>(stack: &Stack<'a>, value: Value<'a>) -> Value<'a> {
    let elsewhere = stack.guards().without(stack.guard, value.guard);
    if !elsewhere.is_possible() {
        return value;
    }
    let alternatives = [value, Value::new(Data::Absent, value.name, value.span, elsewhere)];
    Value::new(Data::Choice(stack.session.arena.alloc(alternatives)), value.name, value.span, stack.guard)
}

fn renamed<'a>(stack: &Stack<'a>, mut value: Value<'a>, name: &'a str) -> Value<'a> {
    if let Data::Choice(alternatives) = value.data {
        let alternatives = alternatives.iter().map(|&alternative| renamed(stack, alternative, name));
        value.data = Data::Choice(stack.session.arena.alloc_slice_fill_iter(alternatives));
    }
    value.name = name;
    value
}

/// A node that is not evaluated. The parts that are get only a place here, to be replaced.
fn written<'a>(stack: &Stack<'a>, name: &'a str, key_span: Span, node: &Node<'a>, guard: Guard) -> Value<'a> {
    let arena = stack.session.arena;
    let data = match node.kind {
        Kind::Null => Data::Absent,
        Kind::Opaque => Data::OPAQUE,
        Kind::Scalar(scalar) => Data::Scalar(scalar),
        Kind::List(items) => Data::List(
            arena.alloc_slice_fill_iter(items.iter().map(|item| written(stack, name, item.span, item, guard))),
        ),
        Kind::Map(entries) => {
            let member = |entry: &Entry<'a>| match entry.key {
                "Properties" => Value::new(Data::OPAQUE, entry.key, entry.key_span, guard),
                key => written(stack, key, entry.key_span, &entry.value, guard),
            };
            let members: Vec<_> = entries.iter().filter(|entry| entry.key != MORE_KEYS).map(member).collect();
            Data::Map { members: arena.alloc_slice_copy(&members), is_open: members.len() < entries.len() }
        }
    };
    let mut value = Value::new(data, name, node.span, guard);
    value.key_span = key_span;
    value
}
