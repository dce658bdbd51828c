//! A stack in the shape of the template that Guard rules expect.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::Hit;
use super::serverless::{Serverless, View};
use crate::eval::{Choice, Data, Guard, Output, Resource, Source, Stack, Unknown, Value};
use crate::registry::Shape;
use crate::source::{Entry, Kind, Node, Scalar, ScalarType};
use crate::template::Resource as Declaration;

/// Guard's `null`, which exists. No scalar that is read from a file is an empty boolean.
pub const NULL: Scalar = Scalar { text: "", ty: ScalarType::Boolean };

/// A section or a resource: its value, and what was evaluated to get it.
pub type Part<'a> = (Choice<'a>, Entry<'a>);

/// The template after its transforms, with its resources and outputs evaluated and the rest as it is written.
pub struct Parts<'a> {
    sections: Vec<Part<'a>>,
    pub resources: Vec<Part<'a>>,
}

/// What one rule sees of the template.
pub struct GuardInput<'a> {
    pub root: Hit<'a>,
    resources: Option<Value<'a>>,
    /// The listed resources that SAM generates.
    generated: FxHashSet<&'a str>,
    /// The generated resources that `Resources.*` leaves out. A reference still leads to them.
    unlisted: FxHashMap<&'a str, (Choice<'a>, &'a Node<'a>)>,
}

impl<'a> GuardInput<'a> {
    pub fn is_resources(&self, value: Value) -> bool {
        self.resources.is_some_and(|own| own.span == value.span && own.name == value.name)
    }

    pub fn is_generated(&self, owner: Value, name: &str) -> bool {
        self.is_resources(owner) && self.generated.contains(name)
    }

    pub fn unlisted(&self, owner: Value, name: &str) -> Option<(Choice<'a>, &'a Node<'a>)> {
        if self.is_resources(owner) { self.unlisted.get(name).copied() } else { None }
    }
}

impl<'a> Parts<'a> {
    pub fn new(stack: &Stack<'a>) -> Self {
        let arena = stack.session.arena;
        let section = |&entry: &Entry<'a>| {
            let as_written = || written(arena, &entry, stack.guard);
            let value = match (entry.key, entry.value.kind) {
                // Which resources it lists depends on the rule.
                ("Resources", Kind::Map(_)) => map_of(arena, &entry, &[], stack.guard),
                ("Outputs", _) => {
                    let section = as_written();
                    with_members(stack, section, outputs(stack, section))
                }
                ("Parameters", _) => without_secrets(stack, as_written()),
                _ => as_written(),
            };
            // A rule may ask how an evaluated value is written. It may not ask that of a secret.
            let is_evaluated = matches!(entry.key, "Resources" | "Outputs");
            (value.into(), if is_evaluated { entry } else { Entry { value: Node::opaque(entry.value.span), ..entry } })
        };
        let resource = |(index, declaration): (usize, &Declaration<'a>)| {
            let Declaration { name: key, key_span, body, .. } = *declaration;
            let value = match stack.resource(index) {
                Some(resource) => optional(stack, self::resource(stack, resource).into()),
                None => Value::new(Data::Absent, key, key_span, stack.guard).into(),
            };
            (value, Entry { key, key_span, value: body })
        };
        let sections = stack.template.expansion.root.entries().iter();
        Self {
            sections: sections.map(section).collect(),
            resources: stack.template.resources.iter().enumerate().map(resource).collect(),
        }
    }

    pub fn input(&self, stack: &Stack<'a>, serverless: &Serverless<'a>, view: &View) -> GuardInput<'a> {
        let (arena, root) = (stack.session.arena, stack.template.expansion.root);
        let resources = serverless.arrange(&self.resources, view);
        let mut sections: Vec<_> = self.sections.iter().copied().chain(serverless.globals).collect();
        let mut section = sections.iter_mut().find(|(_, entry)| entry.key == "Resources");
        if let Some(section) = section.as_mut().filter(|(value, _)| value.or_unknown().members().is_some()) {
            **section = joined(arena, section.1, &resources.listed, stack.guard);
        }
        let head = section.as_ref().map_or(root.span, |(_, entry)| entry.key_span);
        let section = section.map(|(value, _)| value.or_unknown());
        let (value, entry) = joined(arena, Entry { key: "", key_span: head, value: root }, &sections, stack.guard);
        let value = Value { span: head, ..value.or_unknown() };
        let unlisted =
            resources.unlisted.iter().map(|&(value, entry)| (entry.key, (value, &*arena.alloc(entry.value))));
        GuardInput {
            root: Hit::new(value, arena.alloc(entry.value)),
            resources: section,
            generated: resources.generated,
            unlisted: unlisted.collect(),
        }
    }
}

/// The map of these parts, in the place of `entry`.
fn joined<'a>(arena: &'a Bump, entry: Entry<'a>, parts: &[Part<'a>], guard: Guard) -> Part<'a> {
    let (members, entries): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
    (
        map_of(arena, &entry, &members, guard).into(),
        Entry { value: Node::map(arena, &entries, entry.value.span), ..entry },
    )
}

fn resource<'a>(stack: &Stack<'a>, resource: &Resource<'a>) -> Value<'a> {
    let (arena, declaration, guard) = (stack.session.arena, resource.declaration, resource.properties.guard);
    let whole = Entry { key: resource.name, key_span: declaration.key_span, value: declaration.body };
    let Some(entries) = declaration.body.as_map() else { return written(arena, &whole, guard) };
    let attributes = resource.attributes.members().unwrap_or_default();
    let member = |entry: &Entry<'a>| match attributes.iter().find(|attribute| attribute.name() == entry.key) {
        Some(&attribute) => attribute,
        None if entry.key == "Properties" => renamed(stack, resource.written, entry.key),
        None => written(arena, entry, guard).into(),
    };
    let members: Vec<_> = entries.iter().map(member).collect();
    map_of(arena, &whole, &members, guard)
}

fn outputs<'a>(stack: &Stack<'a>, section: Value<'a>) -> Vec<Choice<'a>> {
    let never =
        section.members().unwrap_or_default().iter().map(|output| output.or_unknown().with(Data::Absent).into());
    let possible = stack.outputs().iter().map(|&Output { declaration, value, export }| {
        let as_written =
            Value { guard: value.guard(), reach: value.guard(), ..section.get(declaration.name).or_unknown() };
        let export = export.map(|name| {
            with_members(stack, as_written.get("Export").or_unknown(), vec![renamed(stack, name, "Name")]).into()
        });
        let members = export.into_iter().chain([renamed(stack, value, "Value")]).collect();
        optional(stack, with_members(stack, as_written, members).into())
    });
    never.chain(possible).collect()
}

/// The defaults and allowed values of `NoEcho` parameters are secrets.
fn without_secrets<'a>(stack: &Stack<'a>, section: Value<'a>) -> Value<'a> {
    let secret = stack.template.parameters.iter().filter(|parameter| parameter.is_secret);
    let secret: FxHashSet<_> = secret.map(|parameter| parameter.name).collect();
    let hide = |member: Value<'a>| match member.name {
        "Default" => member.with(Data::Unknown(&Unknown::STRING)),
        "AllowedValues" => member.with(Data::Unknown(&const { Unknown::new(Shape::List, Source::Computed) })),
        _ => member,
    };
    map_members(stack, section, |declaration| {
        if secret.contains(declaration.name) { map_members(stack, declaration, hide) } else { declaration }
    })
}

fn map_members<'a>(stack: &Stack<'a>, map: Value<'a>, change: impl Fn(Value<'a>) -> Value<'a>) -> Value<'a> {
    let Data::Map { members, is_open } = map.data else { return map };
    let members =
        stack.session.arena.alloc_slice_fill_iter(members.iter().map(|member| change(member.or_unknown()).into()));
    map.with(Data::Map { members, is_open })
}

/// The map with these members in the place of those of the same names.
fn with_members<'a>(stack: &Stack<'a>, map: Value<'a>, replacements: Vec<Choice<'a>>) -> Value<'a> {
    let Data::Map { members, is_open } = map.data else { return map };
    let replacements: FxHashMap<_, _> = replacements.into_iter().map(|choice| (choice.name(), choice)).collect();
    let members = members.iter().map(|member| *replacements.get(member.name()).unwrap_or(member));
    map.with(Data::Map { members: stack.session.arena.alloc_slice_fill_iter(members), is_open })
}

/// The choice under its own guard, and absent elsewhere.
pub fn optional<'a>(stack: &Stack<'a>, choice: Choice<'a>) -> Choice<'a> {
    let elsewhere = stack.guards().without(stack.guard, choice.guard());
    if !elsewhere.is_possible() {
        return choice;
    }
    let absent = |guard| Value::new(Data::Absent, choice.name(), choice.span(), guard);
    let alternatives: Vec<_> = choice.each().chain([absent(elsewhere)]).collect();
    Choice::among(stack.session.arena, &alternatives, absent(stack.guard))
}

fn renamed<'a>(stack: &Stack<'a>, choice: Choice<'a>, name: &'a str) -> Choice<'a> {
    let arena = stack.session.arena;
    choice.map(arena, |value| Value { name, ..value }).under_key(arena, name, choice.key_span())
}

/// An entry that is not evaluated.
pub fn written<'a>(arena: &'a Bump, entry: &Entry<'a>, guard: Guard) -> Value<'a> {
    let data = match entry.value.kind {
        Kind::Null => Data::Scalar(NULL),
        Kind::Opaque => Data::OPAQUE,
        Kind::Scalar(scalar) => Data::Scalar(scalar),
        Kind::List(items) => {
            let item =
                |&value: &Node<'a>| written(arena, &Entry { key_span: value.span, value, ..*entry }, guard).into();
            Data::List(arena.alloc_slice_fill_iter(items.iter().map(item)))
        }
        Kind::Map(entries) => {
            let members: Vec<_> = entries.iter().map(|entry| written(arena, entry, guard).into()).collect();
            return map_of(arena, entry, &members, guard);
        }
    };
    placed(data, entry, guard)
}

/// A map of these members, which is open if the entry's is.
fn map_of<'a>(arena: &'a Bump, entry: &Entry<'a>, members: &[Choice<'a>], guard: Guard) -> Value<'a> {
    let is_open = entry.value.may_hide_keys();
    placed(Data::Map { members: arena.alloc_slice_copy(members), is_open }, entry, guard)
}

fn placed<'a>(data: Data<'a>, entry: &Entry<'a>, guard: Guard) -> Value<'a> {
    Value { key_span: entry.key_span, ..Value::new(data, entry.key, entry.value.span, guard) }
}
