//! What parameters and pseudo parameters give.

use super::{Choice, Data, Environment, Guard, Operation, Part, Source, Stack, Term, Unknown, Value};
use crate::registry::Shape;
use crate::source::has_dynamic_reference;
use crate::template::{DefaultValue, Parameter, Pseudo};

/// A parameter with more allowed values than this is one unknown. Conditions and mappings still see each value.
const MOST_LISTED: usize = 32;

impl<'a> Stack<'a> {
    /// Gives a parameter what a caller passes: in each alternative a string that meets its constraints,
    /// or something unknown.
    pub fn bind(&self, index: usize, alternatives: impl IntoIterator<Item = Value<'a>>) {
        let parameter = &self.template.parameters[index];
        let received = alternatives.into_iter().map(|given| self.receive(parameter, given));
        // A value that was kept from the deployed stack stays.
        self.arguments[index].get_or_init(self.watch(), || self.choose(received, self.declared(parameter)));
    }

    pub fn argument(&self, index: usize) -> Choice<'a> {
        self.arguments[index].get_or_init(self.watch(), || self.possible_values(&self.template.parameters[index]))
    }

    pub(super) fn declared(&self, parameter: &Parameter<'a>) -> Value<'a> {
        Value::new(Data::OPAQUE, parameter.name, parameter.key_span, Guard::ALWAYS)
    }

    /// What `Ref` gives for a string that the caller passes.
    pub(super) fn receive(&self, parameter: &Parameter<'a>, given: Value<'a>) -> Value<'a> {
        let arena = self.session.arena;
        let variable = || self.guards().named(self.id, parameter.name, false);
        let anything = || Unknown { variable: Some(variable()), ..self.any_value(parameter) };
        let made =
            |unknown, operation| self.computed(unknown, operation, &[given.into()], Value { origin: None, ..given });
        let secret = match given.data {
            Data::Scalar(scalar) if parameter.is_secret => Some(scalar.text),
            Data::Unknown(unknown) => unknown.secret,
            _ => None,
        };
        match (given.text(), given.data) {
            _ if parameter.ty.shape == Shape::Any => given.with(Data::OPAQUE),
            _ if parameter.ty.is_stored || given.test_text(has_dynamic_reference) == Some(true) => {
                made(Unknown { least_length: 0, ..anything() }, Operation::Stored)
            }
            _ if secret.is_some() => {
                let source = Source::Parameter { name: parameter.name, is_secret: true };
                let least_length = secret.map_or(0, |text| text.chars().count());
                Value {
                    origin: given.origin,
                    ..made(Unknown { secret, source, least_length, ..anything() }, Operation::Received)
                }
            }
            (Some(text), _) if parameter.ty.takes_list() => {
                let members = parameter.ty.members(text);
                let fits = self.session.charge(members.len() * size_of::<Value>());
                given.with(if fits {
                    Data::List(arena.alloc_slice_fill_iter(
                        members.into_iter().map(|member| given.with(Data::string(member)).into()),
                    ))
                } else {
                    Data::OPAQUE
                })
            }
            (Some(text), _) => Value { data: Data::string(text), ..given },
            (_, Data::Built(_)) if !parameter.ty.takes_list() && !parameter.is_secret => given,
            (_, Data::Unknown(unknown))
                if unknown.shape == Shape::Scalar && !parameter.ty.takes_list() && !parameter.is_secret =>
            {
                self.unknown(Unknown { variable: unknown.variable.or_else(|| anything().variable), ..*unknown }, given)
            }
            _ => made(anything(), Operation::Received),
        }
    }

    fn any_value(&self, parameter: &Parameter<'a>) -> Unknown<'a> {
        let facts = parameter.ty.aws.map(|aws| &aws.facts);
        let least =
            if !parameter.ty.is_stored && !parameter.ty.takes_list() { parameter.constraints.min_length } else { None };
        let source = Source::Parameter { name: parameter.name, is_secret: parameter.is_secret };
        let single = Unknown {
            facts,
            least_length: least.map_or(0, |least| least as usize),
            ..Unknown::new(Shape::Scalar, source)
        };
        match parameter.ty.shape {
            Shape::List => Unknown { shape: Shape::List, member: Some(self.session.arena.alloc(single)), ..single },
            shape => Unknown { shape, ..single },
        }
    }

    /// For a parameter that is given nothing: each allowed value, or else the default and anything but it.
    fn possible_values(&self, parameter: &Parameter<'a>) -> Choice<'a> {
        let (guards, here) = (self.guards(), self.declared(parameter));
        let is_hidden = parameter.is_secret || parameter.ty.is_stored;
        let listed = if is_hidden || parameter.ty.takes_list() { &[] } else { parameter.constraints.allowed_values };
        let shown_name = if is_hidden { None } else { Some(parameter.name) };
        let variable = guards.variable(shown_name, listed.iter().filter_map(|value| value.text()));
        let one = |text, span| {
            self.receive(
                parameter,
                Value { guard: guards.equals(variable, text), origin: Some(span), ..here.with(Data::string(text)) },
            )
        };
        if (1..=MOST_LISTED).contains(&listed.len()) {
            return self.choose(listed.iter().filter_map(|value| Some(one(value.text()?, value.span))), here);
        }
        let unknown = self.unknown(Unknown { variable: Some(variable), ..self.any_value(parameter) }, here);
        match parameter.default {
            DefaultValue::Text(text, span) if !is_hidden => {
                let default = one(text, span);
                self.choose([default, Value { guard: guards.without(Guard::ALWAYS, default.guard), ..unknown }], here)
            }
            _ => unknown.into(),
        }
    }

    /// The environment of one of its nested stacks, which is named `Parent-LogicalId-RANDOM` unless
    /// that is so long that CloudFormation cuts it.
    pub fn nested_environment(&self, logical_id: &'a str, label: &'a str) -> Environment<'a> {
        const SURELY_UNCUT: usize = 80;
        let arena = self.session.arena;
        let own = Value::new(self.pseudo(Pseudo::StackName), "", self.template.written.span, self.guard);
        let random = arena.alloc(Unknown {
            least_length: 12,
            variable: Some(self.guards().named(self.session.scope_of(label), "", false)),
            term: Some(&Term { operation: Operation::Given, operands: &[] }),
            ..Unknown::STRING
        });
        let tail = [Part::Known(arena.alloc_str(&format!("-{logical_id}-"))), Part::Hole(random)];
        let is_uncut = own.least_length() + logical_id.len() <= SURELY_UNCUT;
        let nested_name =
            if is_uncut { Some(&*arena.alloc_slice_copy(&own.parts().chain(tail).collect::<Vec<_>>())) } else { None };
        self.environment.of_nested(nested_name, label)
    }

    pub(super) fn pseudo(&self, pseudo: Pseudo) -> Data<'a> {
        let shared = self.environment.scope;
        let (shortest, scope) = match pseudo {
            Pseudo::NoValue => return Data::Absent,
            Pseudo::NotificationArns => {
                return Data::Unknown(
                    &const { Unknown { source: Source::Pseudo(Pseudo::NotificationArns), ..Unknown::LIST } },
                );
            }
            Pseudo::StackName if let Some(parts) = self.environment.nested_name => return Data::Built(parts),
            Pseudo::AccountId => ("111122223333", shared),
            Pseudo::Region => ("us-east-1", shared),
            Pseudo::Partition => ("aws", shared),
            Pseudo::UrlSuffix => ("c2s.ic.gov", shared),
            Pseudo::StackName => ("a", self.id),
            Pseudo::StackId => {
                ("arn:aws:cloudformation:us-east-1:111122223333:stack/a/00000000-0000-0000-0000-000000000000", self.id)
            }
        };
        self.environment.pseudo(pseudo, self.watch()).map(Data::string).unwrap_or_else(|| {
            let variable = Some(self.guards().named(scope, pseudo.name(), true));
            Data::Unknown(self.session.arena.alloc(Unknown {
                least_length: shortest.len(),
                variable,
                ..Unknown::new(Shape::Scalar, Source::Pseudo(pseudo))
            }))
        })
    }
}
