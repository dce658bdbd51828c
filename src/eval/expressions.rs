//! From an expression to its value.

use super::{Branch, Choice, Data, Guard, Import, Operation, Source, Stack, Unknown, Value};
use crate::registry::Shape;
use crate::source::{Span, has_dynamic_reference};
use crate::template::{Expr, ExprKind, Function, Member};

/// Past this many alternatives a value is merely unknown, which keeps every loop over them short.
pub(super) const MOST_ALTERNATIVES: usize = 256;

/// The place that a value is evaluated for.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub name: &'a str,
    pub key_span: Span,
    pub reach: Guard,
}

impl<'a> Stack<'a> {
    pub(super) fn member(&self, member: &Member<'a>, reach: Guard) -> Choice<'a> {
        self.evaluate(&member.value, Slot { name: member.key, key_span: member.key_span, reach })
    }

    /// An argument, an item or a branch of the value `owner`.
    pub(super) fn inner(&self, expr: &Expr<'a>, owner: Value<'a>) -> Choice<'a> {
        self.evaluate(expr, Slot { name: owner.name, key_span: expr.span, reach: owner.reach })
    }

    pub(super) fn evaluate(&self, expr: &Expr<'a>, slot: Slot<'a>) -> Choice<'a> {
        let arena = self.session.arena;
        // The value so far: its place and its guard, for each function to fill in.
        let here = Value { key_span: slot.key_span, ..Value::new(Data::OPAQUE, slot.name, expr.span, slot.reach) };
        match expr.kind {
            ExprKind::Scalar(scalar) if has_dynamic_reference(scalar.text) => {
                self.dynamic(Data::Scalar(scalar), here).into()
            }
            ExprKind::Scalar(scalar) => here.with(Data::Scalar(scalar)).into(),
            ExprKind::Opaque | ExprKind::Variable(_) => here.into(),
            _ if !self.session.has_room(0) => here.into(),
            ExprKind::List(items) => {
                let items = arena.alloc_slice_fill_iter(items.iter().map(|item| self.inner(item, here)));
                here.with(Data::List(items)).into()
            }
            ExprKind::Map { members, is_open } => {
                let members = arena.alloc_slice_fill_iter(members.iter().map(|member| self.member(member, slot.reach)));
                here.with(Data::Map { members, is_open }).into()
            }
            ExprKind::Parameter(index) => self.relocate(self.argument(index), here),
            ExprKind::Pseudo(pseudo) => here.with(self.pseudo(pseudo)).into(),
            ExprKind::Resource(target) => self.reference(target, here),
            ExprKind::If { condition, branches } => self.branch(condition, branches, here),
            ExprKind::Sub(&(parts, variables)) => self.sub(parts, variables, here),
            ExprKind::Call(function, arguments) => self.call(function, arguments, here),
        }
    }

    fn call(&self, function: Function, written: &[Expr<'a>], here: Value<'a>) -> Choice<'a> {
        let arguments: smallvec::SmallVec<[_; 4]> = written.iter().map(|argument| self.inner(argument, here)).collect();
        match (function, &arguments[..]) {
            (Function::Join, &[delimiter, list]) => self.join(delimiter, list, here),
            (Function::Split, &[delimiter, text]) => self.split(delimiter, text, here),
            (Function::Select, &[index, list]) => self.select(index, list, here),
            (Function::FindInMap, &[name, first, second, ref default @ ..]) => {
                self.find_in_map([name, first, second], written, default.first().copied(), here)
            }
            (Function::Cidr, &[block, count, ref bits @ ..]) => self.cidr(block, count, bits.first().copied(), here),
            (Function::GetAZs, &[region]) => self.zones(region, here).into(),
            (Function::Length, &[list]) => self.length(list, here),
            (Function::Base64, &[text]) => self.base64(text, here).into(),
            (Function::ToJsonString, &[value]) => self.json_string(value, here).into(),
            (Function::ImportValue, &[name]) => {
                let role = "the name in `Fn::ImportValue`";
                let name = self.operand(name, Shape::Scalar, role, None);
                self.import(Import::Export(name), here).into()
            }
            (Function::GetStackOutput, &[request]) => {
                let request = request.or_unknown();
                for &field in request.members().unwrap_or_default() {
                    self.operand(field, Shape::Scalar, "each part of `Fn::GetStackOutput`", None);
                }
                self.import(Import::Output(request), here).into()
            }
            _ => here.into(),
        }
    }

    fn import(&self, import: Import<'a>, here: Value<'a>) -> Value<'a> {
        self.imports.borrow_mut().push(import);
        let (variable, read) = match import {
            Import::Export(name) => (self.derive("import", &[name.or_unknown()]), name),
            Import::Output(request) => (None, request.into()),
        };
        let kind = self.import_kinds.get().and_then(|kind_of| kind_of(import));
        self.computed(
            Unknown { variable, ..kind.unwrap_or(Unknown::new(Shape::Scalar, Source::Import)) },
            Operation::Import,
            &[read],
            here,
        )
    }

    pub(super) fn unknown(&self, unknown: Unknown<'a>, here: Value<'a>) -> Value<'a> {
        here.with(Data::Unknown(self.session.arena.alloc(unknown)))
    }

    fn branch(&self, condition: Option<u32>, branches: &[Expr<'a>; 2], here: Value<'a>) -> Choice<'a> {
        let holds = self.condition(condition.map(|index| index as usize));
        let reaches = [self.guards().and(here.reach, holds), self.guards().without(here.reach, holds)];
        for (is_true, (branch, reach)) in [true, false].into_iter().zip(branches.iter().zip(reaches)) {
            let (span, is_reached) = (branch.span, reach.is_possible());
            self.branches.borrow_mut().push(Branch { span, condition, is_true, is_reached });
        }
        let live = branches.iter().zip(reaches).filter(|(_, reach)| reach.is_possible());
        let alternatives = live.flat_map(|(branch, reach)| self.inner(branch, Value { reach, ..here }).each());
        // Leaving a property out or empty on one side of a condition is how templates offer a choice, so
        // what then lacks it fails only "for some values".
        let is_nothing =
            |value: &Value| value.is_absent() || value.is("") || value.items().is_some_and(<[_]>::is_empty);
        let chosen = self.choose(
            alternatives.map(|value| if is_nothing(&value) { Value { reach: here.reach, ..value } } else { value }),
            here,
        );
        // Last, so that a miss where the branch is taken is heard first.
        if condition.is_some() && !self.template.mappings.is_empty() {
            for (branch, untaken) in branches.iter().zip(reaches.into_iter().rev()) {
                self.look_up_untaken(branch, Value { guard: untaken, ..here });
            }
        }
        chosen
    }

    /// The choice at `here` among alternatives whose guards exclude each other.
    pub(super) fn choose<'v>(
        &self,
        alternatives: impl IntoIterator<Item = impl Into<Choice<'v>>>,
        here: Value<'v>,
    ) -> Choice<'v>
    where
        'a: 'v,
    {
        let mut kept = smallvec::SmallVec::<[Value; 4]>::new();
        for choice in alternatives {
            kept.extend(choice.into().alternatives().iter().filter(|value| value.guard.is_possible()).copied());
            if kept.len() > MOST_ALTERNATIVES {
                break;
            }
        }
        match kept[..] {
            [] => here.with(Data::OPAQUE).into(),
            [only] => Value { key_span: here.key_span, ..only }.into(),
            _ if kept.len() > MOST_ALTERNATIVES => {
                self.session.sink.unchecked(
                    here.span,
                    format!("this value has more than {MOST_ALTERNATIVES} alternatives, so it was not judged"),
                );
                here.with(Data::OPAQUE).into()
            }
            _ => Choice::among(self.session.arena, &kept, here),
        }
    }

    /// A choice from elsewhere as it is at `here`, and so under the guard of both.
    pub(super) fn relocate(&self, choice: Choice<'a>, here: Value<'a>) -> Choice<'a> {
        let move_one = |value: &Value<'a>| {
            let (guard, reach) =
                (self.guards().and(value.guard, here.guard), self.guards().and(value.reach, here.reach));
            let moved =
                Value { data: value.data, origin: value.origin, segments: value.segments, guard, reach, ..here };
            self.map_children(moved, |child| {
                let name = if value.items().is_some() { here.name } else { child.name() };
                self.relocate(child, Value { name, ..moved })
            })
        };
        self.choose(choice.alternatives().iter().map(move_one), here)
    }

    /// What is left of a choice where a guard holds, with all that it contains.
    pub fn choice_where<'v>(&self, choice: Choice<'v>, guard: Guard) -> Choice<'v>
    where
        'a: 'v,
    {
        self.choose(choice.each().map(|value| self.only_where(value, guard)), choice.or_unknown())
    }

    /// The value where a guard holds, with all that it contains. A choice within it that the guard settles has one
    /// alternative left.
    pub fn only_where<'v>(&self, value: Value<'v>, guard: Guard) -> Value<'v>
    where
        'a: 'v,
    {
        match self.guards().and(value.guard, guard) {
            both if both == value.guard => value,
            Guard::NEVER => Value { guard: Guard::NEVER, ..value.with(Data::OPAQUE) },
            both => self.map_children(Value { guard: both, ..value }, |child| self.choice_where(child, guard)),
        }
    }

    pub(super) fn map_children<'v>(&self, value: Value<'v>, change: impl Fn(Choice<'v>) -> Choice<'v>) -> Value<'v>
    where
        'a: 'v,
    {
        let changed = |children: &[Choice<'v>]| {
            &*self.session.arena.alloc_slice_fill_iter(children.iter().map(|&child| change(child)))
        };
        match value.data {
            Data::List(_) | Data::Map { .. } if !value.guard.is_possible() || !self.session.has_room(0) => {
                value.with(Data::OPAQUE)
            }
            Data::List(items) => value.with(Data::List(changed(items))),
            Data::Map { members, is_open } => value.with(Data::Map { members: changed(members), is_open }),
            _ => value,
        }
    }
}
