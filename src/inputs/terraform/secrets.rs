//! Sensitive values. The mark travels with a value, and the places where one is written are masked in excerpts.

use std::rc::Rc;

use hcl_edit::expr::Expression;

use super::eval::Scope;
use super::module::Declaration;
use super::value::{Data, Value};
use crate::source::Span;

pub fn is_sensitive(variable: &Declaration) -> bool {
    let is_false = |flag: &Expression| flag.as_bool() == Some(false) || flag.as_str() == Some("false");
    ["sensitive", "ephemeral"].iter().any(|name| variable.attribute(name).is_some_and(|flag| !is_false(flag)))
}

impl Value {
    /// Walks the whole value, so its weight must have been paid.
    pub fn concealed_if(self, is_secret: bool) -> Self {
        if !is_secret || self.is_secret {
            return self;
        }
        let conceal = |value: &Value| value.clone().concealed_if(true);
        let data = match self.data {
            Data::Text(mut text) => {
                Rc::make_mut(&mut text).conceal();
                Data::Text(text)
            }
            Data::List(items) => Data::List(items.iter().map(conceal).collect()),
            Data::Set(items) => Data::Set(items.iter().map(conceal).collect()),
            Data::Map(members) => Data::Map(members.map(conceal)),
            Data::OpenMap(members) => Data::OpenMap(members.map(conceal)),
            other => other,
        };
        Self { data, is_secret: true, holds_secret: true, ..self }
    }
}

impl Scope<'_, '_> {
    /// Masks a value where it is written, and marks it.
    pub fn keep_secret(&self, value: Value) -> Value {
        self.mask_place(&value);
        let value = self.paid(value).concealed_if(true);
        self.interpreter.sink.secret(None, &value.text().unwrap_or_default());
        value
    }

    /// Masks where a value is written. Each scalar gets a mask of its own, so that an excerpt keeps its shape.
    pub fn mask_place(&self, value: &Value) {
        let mask = |span| {
            if self.interpreter.masked.borrow_mut().insert(span) {
                self.interpreter.sink.secret(Some(span), "");
            }
        };
        match &value.data {
            _ if value.is_secret || value.is_null() => {}
            _ if !self.spend(size_of::<Value>(), value.span) => mask(value.span),
            Data::List(items) | Data::Set(items) => items.iter().for_each(|item| self.mask_place(item)),
            Data::Map(members) => {
                for (_, member) in members.iter() {
                    mask(member.key_span);
                    self.mask_place(&member.value);
                }
            }
            _ => mask(value.span),
        }
    }

    /// The place for a node of a template. A message may quote a place that is one short line, so if such a place
    /// holds a secret, it shrinks to its start.
    pub fn place_clear_of_secrets(&self, span: Span) -> Span {
        const LONGEST_QUOTED: usize = 1_000;
        let masked = self.interpreter.masked.borrow();
        let last = masked.range(..span.after()).next_back();
        let overlaps = last.is_some_and(|secret| secret.file == span.file && secret.end > span.start);
        if overlaps && span.range().len() <= LONGEST_QUOTED && !self.interpreter.files.text(span).contains('\n') {
            span.before()
        } else {
            span
        }
    }

    /// A secret that no stack uses may share a line with something that draws a finding.
    pub fn mask_variable(&self, variable: &Declaration) {
        if is_sensitive(variable) {
            self.variable(variable);
        }
    }
}
