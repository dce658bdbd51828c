//! One result of a query, and the ways down from it.

use cloudformation_guard_lang::path_value::PathAwareValue as Literal;

use super::clauses::Evaluation;
use super::outcome::Truth;
use super::template::{NULL, written};
use crate::eval::{Choice, Data, Source, Unknown, Value};
use crate::registry::Shape;
use crate::source::{Entry, Node, Scalar, ScalarType, Span};

const IF: &str = "Fn::If";

/// One alternative of a value that a query finds. The value is absent where the query led nowhere.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'r> {
    pub value: Value<'r>,
    pub when: Truth,
    pub kind: HitKind,
    /// The expression that was evaluated to get it.
    pub written: Option<&'r Node<'r>>,
    /// What the rule wrote or a function made. This holds a pattern, a range, items and members, and `value` the rest.
    pub literal: Option<&'r Literal>,
    /// It stands for what a loop, a snippet or a macro may add.
    pub is_hidden: bool,
    /// It lies in a resource that SAM generates.
    pub is_generated: bool,
    /// Once a query has found a key under another spelling, it tries no third.
    pub spelling: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitKind {
    Plain,
    /// Written in the clause or in a `let`. Guard compares such a value otherwise than one that a query finds.
    Constant,
    /// A count of which only this much is known.
    AtLeast(usize),
    /// A function could not take this value.
    Unfit,
}

impl<'r> Hit<'r> {
    pub fn new(value: Value<'r>, written: &'r Node<'r>) -> Self {
        let (is_hidden, is_generated, written) = (false, false, Some(written));
        let (when, kind) = (Truth::TRUE, HitKind::Plain);
        Self { value, when, kind, written, literal: None, is_hidden, is_generated, spelling: None }
    }

    /// Another value that is reached through this one.
    pub fn at(self, value: Value<'r>) -> Self {
        Self { value, kind: HitKind::Plain, written: None, literal: None, ..self }
    }

    pub fn with(self, data: Data<'r>) -> Self {
        self.at(self.value.with(data))
    }

    pub fn under(self, when: Truth) -> Self {
        Self { when, ..self }
    }

    /// The same value as a query gives it, though it may have been a constant.
    pub fn found(self) -> Self {
        if self.kind == HitKind::Constant { Self { kind: HitKind::Plain, ..self } } else { self }
    }

    pub fn is_found(&self) -> bool {
        !self.value.is_absent()
    }

    /// Neither surely there nor surely left out.
    pub fn is_opaque(&self) -> bool {
        self.is_found() && !self.value.is_present()
    }

    pub fn is_list(&self) -> bool {
        self.value.items().is_some()
    }

    /// The expression that gives this alternative, inside any `Fn::If`.
    pub fn expression(&self) -> Option<&'r Node<'r>> {
        self.expressions().last().filter(|node| node.as_function().is_none_or(|call| call.key != IF))
    }

    /// Whether a function gives it.
    pub fn is_computed(&self) -> bool {
        self.expression().is_some_and(|node| node.as_function().is_some())
    }

    /// What is written here, and then the branch that this alternative takes of each `Fn::If`.
    fn expressions(&self) -> impl Iterator<Item = &'r Node<'r>> + use<'r> {
        let span = self.value.span;
        std::iter::successors(self.written, move |node| branch(node, span))
    }
}

fn branch<'r>(node: &Node<'r>, span: Span) -> Option<&'r Node<'r>> {
    let [_, yes, no] = node.as_function().filter(|call| call.key == IF)?.value.items() else { return None };
    match (yes.span.contains(span), no.span.contains(span)) {
        (true, false) => Some(yes),
        (false, true) => Some(no),
        _ => None,
    }
}

impl<'r> Evaluation<'r, '_> {
    /// A literal as a hit at this place.
    pub fn literal(&self, place: Hit<'r>, literal: &'r Literal) -> Hit<'r> {
        let data = match literal {
            Literal::Null(_) => Data::Scalar(NULL),
            Literal::String((_, text)) => Data::string(text),
            Literal::Char((_, letter)) => self.scalar(letter, ScalarType::String),
            Literal::Bool((_, flag)) => self.scalar(flag, ScalarType::Boolean),
            Literal::Int((_, number)) => self.scalar(number, ScalarType::Number),
            Literal::Float((_, number)) => self.scalar(format_args!("{number:?}"), ScalarType::Number),
            Literal::List(_) => Data::List(&[]),
            Literal::Map(_) => Data::Map { members: &[], is_open: false },
            _ => Data::Unknown(&Unknown::STRING),
        };
        Hit { literal: Some(literal), ..place.with(data) }
    }

    pub fn scalar(&self, text: impl std::fmt::Display, ty: ScalarType) -> Data<'r> {
        Data::Scalar(Scalar { text: bumpalo::format!(in self.stack.session.arena, "{}", text).into_bump_str(), ty })
    }

    /// The function that gives it, as the map that cfn-guard sees.
    pub fn as_written(&self, hit: Hit<'r>) -> Option<Hit<'r>> {
        let node = hit.expression().filter(|node| node.as_function().is_some())?;
        Some(self.unevaluated(hit, hit.value.name, node))
    }

    fn unevaluated(&self, place: Hit<'r>, key: &'r str, node: &Node<'r>) -> Hit<'r> {
        let entry = Entry { key, key_span: place.value.key_span, value: *node };
        let value = written(self.stack.session.arena, &entry, place.value.guard);
        place.at(Value { reach: place.value.reach, ..value })
    }

    /// The alternatives of the item or member at a position.
    pub fn child(&self, owner: Hit<'r>, position: usize, child: Choice<'r>) -> Vec<Hit<'r>> {
        let written = owner.expression().and_then(|node| match node.as_map() {
            // Members are in the order of their entries, unless the map is open.
            Some(entries) => match entries.get(position) {
                Some(entry) if entry.key == child.name() => Some(&entry.value),
                _ => node.get(child.name()),
            },
            None => node.items().get(position),
        });
        let is_generated = owner.is_generated || self.input.is_generated(owner.value, child.name());
        self.alternatives(Hit { written, is_generated, ..owner.at(child.or_unknown()) }, child)
    }

    fn alternatives(&self, place: Hit<'r>, choice: Choice<'r>) -> Vec<Hit<'r>> {
        let alternative = |value: Value<'r>| {
            let mut hit = Hit { value, when: self.logic.and(place.when, Truth::under(value.guard)), ..place };
            // A reference that leads nowhere that we can see is still a value.
            let call = || hit.expression().and_then(Node::as_function);
            if hit.is_opaque() && call().is_some_and(|call| matches!(call.key, "Ref" | "Fn::GetAtt" | "Fn::Sub")) {
                hit.value.data = Data::Unknown(&const { Unknown::new(Shape::Any, Source::Computed) });
            }
            hit
        };
        choice.each().map(alternative).filter(|hit| hit.when.is_possible()).collect()
    }

    /// The items or members that are there. An unknown may hold anything.
    pub fn children(&self, owner: Hit<'r>) -> Vec<Hit<'r>> {
        let (known, is_open) = match (owner.literal, owner.value.data) {
            (Some(Literal::List((_, items))), _) => {
                return items.iter().map(|item| self.literal(owner, item)).collect();
            }
            (Some(Literal::Map((_, map))), _) => {
                return map.values.iter().map(|(key, member)| self.literal(named(owner, key), member)).collect();
            }
            (_, Data::List(items)) => (items, false),
            (_, Data::Map { members, is_open }) => (members, is_open),
            _ => return vec![Hit { is_hidden: owner.is_hidden || owner.is_opaque(), ..owner.with(Data::OPAQUE) }],
        };
        let known = known.iter().enumerate().flat_map(|(position, &child)| self.child(owner, position, child));
        let mut hits: Vec<_> = known.filter(Hit::is_found).collect();
        if is_open {
            hits.push(named(owner, "").with(Data::OPAQUE));
        }
        hits.iter_mut().for_each(|hit| hit.is_hidden |= hit.is_opaque());
        hits
    }

    /// The items of a list, or else the hit itself.
    pub fn flatten(&self, hit: Hit<'r>) -> Vec<Hit<'r>> {
        if hit.is_list() { self.children(hit) } else { vec![hit] }
    }

    /// What stands under exactly this key. A value still answers to the name of the function that gives it.
    pub fn member(&self, owner: Hit<'r>, key: &str) -> Option<Vec<Hit<'r>>> {
        if let Some(Literal::Map((_, map))) = owner.literal {
            let (key, member) = map.values.get_key_value(key)?;
            return Some(vec![self.literal(named(owner, key), member)]);
        }
        if let Some(call) = owner.expressions().filter_map(Node::as_function).find(|call| call.key == key) {
            return Some(vec![self.unevaluated(owner, call.key, &call.value)]);
        }
        let members = owner.value.members()?;
        if let Some(position) = members.iter().position(|member| member.name() == key) {
            return Some(self.child(owner, position, members[position]));
        }
        let (value, written) = self.input.unlisted(owner.value, key)?;
        Some(
            self.alternatives(
                Hit { written: Some(written), is_generated: true, ..owner.at(value.or_unknown()) },
                value,
            ),
        )
    }

    /// A list's items by position, each with its alternatives. It ends before an item that may be left out, which
    /// would move those after it, and says whether that is the whole list.
    pub fn steady_items(&self, list: Hit<'r>) -> (Vec<Vec<Hit<'r>>>, bool) {
        if list.literal.is_some() {
            return (self.children(list).into_iter().map(|item| vec![item]).collect(), true);
        }
        let mut items = Vec::new();
        for (position, &item) in list.value.items().unwrap_or_default().iter().enumerate() {
            let alternatives = self.child(list, position, item);
            if !alternatives.iter().any(Hit::is_found) {
                continue;
            }
            if !alternatives.iter().all(|item| item.value.is_present()) {
                return (items, false);
            }
            items.push(alternatives);
        }
        (items, true)
    }
}

fn named<'r>(mut hit: Hit<'r>, name: &'r str) -> Hit<'r> {
    hit.value.name = name;
    hit
}
