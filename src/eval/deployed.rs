//! What a stack takes over from its deployed self, which is evaluated in the same session.

use super::Operation::{Given, Received, Stored};
use super::{Choice, Data, Guard, Part, Source, Stack, Unknown, Value};
use crate::template::{DefaultValue, Parameter};

impl<'a> Stack<'a> {
    /// Gives a parameter that has no value yet whatever the deployed stack has for it, known or not. Where that may be a default which has
    /// changed, it may be the new default.
    pub fn keep_value(&self, index: usize, deployed: &Stack<'a>) {
        if self.arguments[index].get(self.watch()).is_some() {
            return;
        }
        let parameter = &self.template.parameters[index];
        let Some(old_index) = deployed.template.parameters.iter().position(|old| old.name == parameter.name) else {
            return;
        };
        let (old, values) = (&deployed.template.parameters[old_index], deployed.argument(old_index));
        let moved_default = match (old.default, parameter.default) {
            (DefaultValue::Text(was, _), DefaultValue::Text(text, span)) if was != text => Some((text, span)),
            _ => None,
        };
        let hides_its_default =
            values.only().and_then(|it| it.unknown()).is_some_and(|it| it.term.is_none() && it.secret.is_none());
        let is_other_type = (old.ty.shape, old.ty.is_stored) != (parameter.ty.shape, parameter.ty.is_stored);
        if is_other_type || (hides_its_default && moved_default.is_some()) {
            return;
        }
        let allowed = parameter.constraints.allowed_values;
        let kept = values.each().map(|value| {
            let is_refused =
                value.text().is_some() && !allowed.is_empty() && !allowed.iter().any(|it| it.text() == value.text());
            match moved_default {
                Some((text, span)) if is_default(old, value) && (value.guard != Guard::ALWAYS || is_refused) => {
                    self.receive(parameter, Value { origin: Some(span), ..value.with(Data::string(text)) })
                }
                _ => self.detached(value, &|unknown| unknown),
            }
        });
        self.arguments[index].get_or_init(self.watch(), || self.choose(kept, self.declared(parameter)));
    }

    /// When a parameter has its default. Always, if it has none or is given a value.
    pub fn takes_default(&self, index: usize) -> Guard {
        let parameter = &self.template.parameters[index];
        self.argument(index).each().find(|&value| is_default(parameter, value)).map_or(Guard::ALWAYS, |it| it.guard)
    }

    /// A value of the deployed stack, as this one's checks may compare it with their own. `index_of` finds a resource
    /// that stays, by its stack and its name. A reference to any other is equal to nothing here.
    pub fn adopt(&self, value: Value<'a>, index_of: &dyn Fn(u32, &'a str) -> Option<usize>) -> Value<'a> {
        self.detached(value, &|unknown| {
            let may_change = |part: &Unknown| {
                matches!(part.source, Source::Resource { .. })
                    || part.secret.is_some()
                    || part.term.is_some_and(|term| matches!(term.operation, Given | Received | Stored))
            };
            if !value.with(Data::Unknown(unknown)).may_hold_unknown(self.session, may_change) {
                return unknown;
            }
            let source = match unknown.source {
                Source::Resource { stack, name, type_name, attribute, .. } => match index_of(stack, name) {
                    Some(index) => Source::Resource { stack, index, name, type_name, attribute },
                    None => Source::Computed,
                },
                other => other,
            };
            self.session.arena.alloc(Unknown { source, variable: None, ..*unknown })
        })
    }

    /// The value without the places that its parts come from, and with each unknown changed.
    fn detached(&self, value: Value<'a>, change: &dyn Fn(&'a Unknown<'a>) -> &'a Unknown<'a>) -> Value<'a> {
        let arena = self.session.arena;
        let changed = |&part| if let Part::Hole(unknown) = part { Part::Hole(change(unknown)) } else { part };
        let data = match value.data {
            Data::Unknown(unknown) => Data::Unknown(change(unknown)),
            Data::Built(parts) => Data::Built(arena.alloc_slice_fill_iter(parts.iter().map(changed))),
            data => data,
        };
        let below = |child: Choice<'a>| child.map(arena, |it| self.detached(it, change));
        self.map_children(Value { origin: None, ..value.with(data) }, below)
    }
}

fn is_default(parameter: &Parameter, value: Value) -> bool {
    matches!(parameter.default, DefaultValue::Text(text, span) if value.is(text) || value.origin == Some(span))
}
