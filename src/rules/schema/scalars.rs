//! Types, with CloudFormation's coercions, and the keywords for strings and numbers.

use super::Fault;
use super::formats::Format;
use super::walk::Walk;
use crate::eval::{Data, Part, Value};
use crate::registry::{Form, Schema, Shape, Types};
use crate::template::as_number;

/// Any scalar fits a string, and a string fits what it spells. Nothing becomes a list or a map.
pub fn fits_type(value: Value, schema: &Schema) -> bool {
    let types = schema.types;
    match value.shape() {
        _ if types.is_any() => true,
        Shape::Any => true,
        Shape::List => types.has(Types::ARRAY),
        Shape::Map => types.has(Types::OBJECT),
        Shape::Scalar if types.has(Types::STRING) => true,
        // A free-form document may be given as a string of JSON.
        Shape::Scalar if types.has(Types::OBJECT) && schema.properties.is_empty() && may_be_json(value) => true,
        Shape::Scalar => value.test_text(|text| spells(text, types)).unwrap_or_else(|| may_spell(value, types)),
    }
}

fn may_be_json(value: Value) -> bool {
    !matches!(value.parts().next(), Some(Part::Known(text)) if !text.trim_start().starts_with('{'))
}

fn spells(text: &str, types: Types) -> bool {
    let is_boolean = || text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false");
    let is_number = || {
        as_number(text)
            .is_some_and(|number| types.has(Types::NUMBER) || (types.has(Types::INTEGER) && number.fract() == 0.0))
    };
    (types.has(Types::BOOLEAN) && is_boolean()) || is_number()
}

fn may_spell(value: Value, types: Types) -> bool {
    let is_numeric = |part| match part {
        Part::Known(text) => text.bytes().all(|byte| byte.is_ascii_digit() || b"+-. ".contains(&byte)),
        Part::Hole(unknown) => matches!(unknown.form(), Form::Any | Form::Name),
    };
    types.has(Types::BOOLEAN | Types::NUMBER | Types::INTEGER) && value.parts().all(is_numeric)
}

impl<'a> Walk<'a, '_> {
    pub(super) fn scalar(&mut self, value: Value<'a>, schema: &'a Schema) {
        if value.text().is_none() {
            self.doubt(value);
        }
        let Some(fault) = self.first_fault(value, schema) else { return };
        // If one given part is enough to spoil a built string, that part is what is wrong.
        let is_spoiler = |&origin: &_| {
            let parts = value.parts_without(origin);
            Walk::new(self.guards, None).first_fault(value.with(Data::Built(&parts)), schema).is_none()
        };
        let origin = value.part_origins().find(is_spoiler).or(value.origin);
        let mut blamed = value;
        blamed.origin = origin;
        let is_only_stored = matches!(&fault, Fault::Format(formats) if !self.is_looked_up(formats))
            && self.form_fault(value, schema).is_none();
        let breaks_pattern =
            matches!(fault, Fault::Format(_)) && Walk::new(self.guards, None).pattern_fault(value, schema).is_some();
        let found_before = self.violations.len();
        self.fault(blamed, fault);
        self.violations[found_before..].iter_mut().for_each(|violation| violation.breaks_pattern = breaks_pattern);
        if is_only_stored {
            self.make_doubtful_after(found_before);
        }
    }

    /// A format is only inferred from a property's name, so AWS may store a value of another kind.
    fn is_looked_up(&self, formats: &[&Format]) -> bool {
        let mut types = formats.iter().filter_map(|format| format.type_name());
        types.all(|type_name| self.definitions.is_none_or(|facts| facts.looks_up_type(type_name)))
    }

    fn first_fault(&mut self, value: Value<'a>, schema: &'a Schema) -> Option<Fault<'a>> {
        if let Some(allowed) = schema.allowed.as_deref().filter(|allowed| !may_be_among(value, allowed, schema)) {
            return Some(Fault::NotAllowed(allowed));
        }
        let is_some_id = schema.types.has(Types::STRING)
            && value.unknown().is_some_and(|unknown| matches!(unknown.form(), Form::Prefixed(_)));
        let format = schema
            .format
            .as_deref()
            .and_then(Format::find)
            .or_else(|| if is_some_id { Format::implied_by(value.name) } else { None });
        if let Some(format) = format.filter(|format| !format.may_fit(value)) {
            return Some(Fault::Format(vec![format]));
        }
        self.form_fault(value, schema)
    }

    fn form_fault(&mut self, value: Value<'a>, schema: &'a Schema) -> Option<Fault<'a>> {
        bound_fault(value, schema).or_else(|| length_fault(value, schema)).or_else(|| self.pattern_fault(value, schema))
    }

    fn pattern_fault(&mut self, value: Value<'a>, schema: &'a Schema) -> Option<Fault<'a>> {
        let pattern = schema.pattern.as_ref()?;
        let is_plain_unknown = value.unknown().is_some_and(|unknown| *unknown.form() == Form::Any);
        let verdict = match value.test_text(|text| pattern.matches(text)) {
            Some(None) => {
                self.doubt(value);
                self.unusable.push(value);
                None
            }
            Some(verdict) => verdict,
            None if is_plain_unknown => None,
            None => pattern.could_match(&value.pieces()),
        };
        if verdict == Some(false) { Some(Fault::Pattern(pattern)) } else { None }
    }
}

fn may_be_among(value: Value, allowed: &[String], schema: &Schema) -> bool {
    let is_among = |text: &str| {
        let ignores_case = schema.ignores_case || schema.types.has(Types::BOOLEAN);
        let is_equal = |word: &String| word == text || (ignores_case && word.eq_ignore_ascii_case(text));
        allowed.iter().any(is_equal)
            || as_number(text).is_some_and(|number| allowed.iter().any(|word| as_number(word) == Some(number)))
    };
    value.test_text(is_among).unwrap_or(true)
}

fn bound_fault<'a>(value: Value, schema: &Schema) -> Option<Fault<'a>> {
    type Holds = fn(f64, f64) -> bool;
    let (schema, number) = (schema.bounds.as_ref()?, value.test_text(as_number)??);
    let bounds: [(_, _, Holds); 5] = [
        (schema.minimum, "at least", |number, bound| number >= bound),
        (schema.maximum, "at most", |number, bound| number <= bound),
        (schema.exclusive_minimum, "more than", |number, bound| number > bound),
        (schema.exclusive_maximum, "less than", |number, bound| number < bound),
        (schema.multiple_of, "a multiple of", |number, bound| (number / bound - (number / bound).round()).abs() < 1e-6),
    ];
    bounds.into_iter().find_map(|(bound, relation, holds)| {
        let bound = bound?;
        if !holds(number, bound) { Some(Fault::Bound(relation, bound)) } else { None }
    })
}

fn length_fault<'a>(value: Value, schema: &Schema) -> Option<Fault<'a>> {
    // On a number these limit nothing, and on a document given as a string they count without its spaces.
    if schema.min_length.or(schema.max_length).is_none()
        || schema.types.has(Types::OBJECT)
        || !(schema.types.is_any() || schema.types.has(Types::STRING))
    {
        return None;
    }
    let length = value.least_length();
    let long = schema.max_length.filter(|&most| length > most).map(|bound| Fault::Length { bound, is_most: true });
    long.or(schema
        .min_length
        .filter(|&least| length < least && value.test_text(|_| ()).is_some())
        .map(|bound| Fault::Length { bound, is_most: false }))
}
