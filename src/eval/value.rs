//! Evaluated values, and the ways down into them that rules use.

use smallvec::SmallVec;

use super::Guard;
use super::text::{Part, Segment, Source, Unknown};
use crate::registry::Shape;
use crate::source::{Scalar, ScalarType, Span};
use crate::template::as_number;

/// A value at one place of a template, under one guard.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// The key that it stands under. The items of a list have the list's.
    pub name: &'a str,
    /// That key's place. A list item or a branch of an `Fn::If` has its own place here.
    pub key_span: Span,
    /// The expression that gives it. For what is left out, the key of the map that lacks it.
    pub span: Span,
    /// Where it was written, if elsewhere: a default, a mapping, a parameter file, a parent stack.
    pub origin: Option<Span>,
    /// When it is the value here. It implies the guards of all that it stands within.
    pub guard: Guard,
    /// When its expression is evaluated at all. A mistake that holds throughout this is an error.
    pub reach: Guard,
    /// For a string put together from values written elsewhere, what came from where.
    pub segments: Option<&'a &'a [Segment<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub enum Data<'a> {
    /// Left out, or `AWS::NoValue`.
    Absent,
    Scalar(Scalar<'a>),
    /// A string with known and unknown parts.
    Built(&'a [Part<'a>]),
    Unknown(&'a Unknown<'a>),
    List(&'a [Value<'a>]),
    /// An open map may have more keys than it shows.
    Map {
        members: &'a [Value<'a>],
        is_open: bool,
    },
    /// Alternatives whose guards exclude each other. None of them is a choice.
    Choice(&'a [Value<'a>]),
}

/// Values of which none is a [`Data::Choice`].
pub type Alternatives<'a> = SmallVec<[Value<'a>; 1]>;

impl<'a> Data<'a> {
    pub const OPAQUE: Self = Self::Unknown(&Unknown::OPAQUE);

    pub fn string(text: &'a str) -> Self {
        Self::Scalar(Scalar { text, ty: ScalarType::String })
    }
}

impl<'a> Value<'a> {
    /// A value that always applies where it is reached.
    pub fn new(data: Data<'a>, name: &'a str, span: Span, reach: Guard) -> Self {
        Self { data, name, key_span: span, span, origin: None, guard: reach, reach, segments: None }
    }

    /// Other data at the same place, under the same guard.
    pub fn with(self, data: Data<'a>) -> Self {
        Self { data, segments: None, ..self }
    }

    /// Its alternatives, or else the value itself.
    pub fn each(&self) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
        let (alone, several) = match self.data {
            Data::Choice(alternatives) => (None, alternatives),
            _ => (Some(*self), &[][..]),
        };
        alone.into_iter().chain(several.iter().copied())
    }

    /// Like [`Value::each`], but with no copies, for the loops that run most.
    pub fn alternatives(&self) -> &[Value<'a>] {
        match self.data {
            Data::Choice(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// Every alternative of what stands at a path such as `Listeners/*/Port`, where `*` is each item of
    /// a list or each member of a map.
    ///
    /// A key that is left out, or that lies below one that is, gives [`Data::Absent`]. What lies below
    /// an unknown, or below a value of the wrong shape, is unknown. `*` passes over absent items.
    pub fn at(&self, path: &'a str) -> Alternatives<'a> {
        let mut found = Alternatives::new();
        self.descend(path, &mut found);
        found
    }

    /// Like [`Value::at`], but only the alternatives that are surely there.
    pub fn present(&self, path: &'a str) -> Alternatives<'a> {
        let mut found = self.at(path);
        found.retain(|value| value.is_present());
        found
    }

    /// Like [`Value::at`], but only the alternatives that are surely left out.
    pub fn absent(&self, path: &'a str) -> Alternatives<'a> {
        let mut found = self.at(path);
        found.retain(|value| value.is_absent());
        found
    }

    /// The known scalars at a path, each with its text.
    pub fn texts(&self, path: &'a str) -> impl Iterator<Item = (Value<'a>, &'a str)> + use<'a> {
        self.at(path).into_iter().filter_map(|value| Some((value, value.text()?)))
    }

    /// The known numbers at a path, each with its value.
    pub fn numbers(&self, path: &'a str) -> impl Iterator<Item = (Value<'a>, f64)> + use<'a> {
        self.at(path).into_iter().filter_map(|value| Some((value, value.number()?)))
    }

    /// Likewise for a property that has a default, which each absent alternative then stands for.
    pub fn numbers_or(&self, path: &'a str, default: f64) -> impl Iterator<Item = (Value<'a>, f64)> + use<'a> {
        self.known_or(path, default, Value::number)
    }

    pub fn texts_or(&self, path: &'a str, default: &'a str) -> impl Iterator<Item = (Value<'a>, &'a str)> + use<'a> {
        self.known_or(path, default, Value::text)
    }

    pub fn booleans_or(&self, path: &'a str, default: bool) -> impl Iterator<Item = (Value<'a>, bool)> + use<'a> {
        self.known_or(path, default, Value::boolean)
    }

    fn known_or<T: Copy>(
        &self,
        path: &'a str,
        default: T,
        read: fn(&Value<'a>) -> Option<T>,
    ) -> impl Iterator<Item = (Value<'a>, T)> + use<'a, T> {
        self.at(path)
            .into_iter()
            .filter_map(move |value| Some((value, if value.is_absent() { default } else { read(&value)? })))
    }

    fn descend(&self, path: &'a str, found: &mut Alternatives<'a>) {
        if path.is_empty() {
            return found.extend_from_slice(self.alternatives());
        }
        let slash = path.bytes().position(|byte| byte == b'/');
        let (step, rest) = slash.map_or((path, ""), |slash| (&path[..slash], &path[slash + 1..]));
        for owner in self.alternatives() {
            match (step, owner.data) {
                ("*", Data::List(children) | Data::Map { members: children, .. }) => {
                    children
                        .iter()
                        .flat_map(Value::alternatives)
                        .filter(|child| !child.is_absent())
                        .for_each(|child| child.descend(rest, found));
                }
                ("*", Data::Absent) => {}
                ("*", Data::Unknown(list)) => owner.with(list.member()).descend(rest, found),
                ("*", _) => owner.with(Data::OPAQUE).descend(rest, found),
                _ => owner.get(step).descend(rest, found),
            }
        }
    }

    /// One member of a value that is no choice. The member may be one.
    pub fn get(&self, key: &'a str) -> Value<'a> {
        let data = match self.data {
            Data::Map { members, is_open } => match members.iter().find(|member| member.name == key) {
                Some(member) => return *member,
                None if is_open => Data::OPAQUE,
                None => Data::Absent,
            },
            Data::Absent => Data::Absent,
            _ => Data::OPAQUE,
        };
        Value { name: key, span: self.key_span, origin: None, ..self.with(data) }
    }

    /// A member's key, as a value.
    pub fn key(&self) -> Value<'a> {
        Value { span: self.key_span, origin: None, ..self.with(Data::string(self.name)) }
    }

    /// The items of a known list, each perhaps a choice or absent.
    pub fn items(&self) -> Option<&'a [Value<'a>]> {
        match self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
    }

    /// The members of a known map, each perhaps a choice or absent.
    pub fn members(&self) -> Option<&'a [Value<'a>]> {
        match self.data {
            Data::Map { members, .. } => Some(members),
            _ => None,
        }
    }

    /// How many items a known list has, at least and at most.
    pub fn count(&self) -> Option<(usize, usize)> {
        let items = self.items()?;
        let count = |test: fn(&Value) -> bool| items.iter().filter(|item| test(item)).count();
        Some((
            count(|item| item.each().all(|item| item.is_present())),
            count(|item| item.each().any(|item| !item.is_absent())),
        ))
    }

    pub fn text(&self) -> Option<&'a str> {
        match self.data {
            Data::Scalar(scalar) => Some(scalar.text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        as_number(self.text()?)
    }

    pub fn boolean(&self) -> Option<bool> {
        self.text()?.to_ascii_lowercase().parse().ok()
    }

    /// Whether it is known to be this text.
    pub fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    pub fn unknown(&self) -> Option<&'a Unknown<'a>> {
        match self.data {
            Data::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// The attribute of a resource that it is, if it is read with `Fn::GetAtt`.
    pub fn attribute(&self) -> Option<&'a str> {
        match self.unknown()?.source {
            Source::Resource { attribute, .. } => attribute,
            _ => None,
        }
    }

    /// Whether it is surely left out. An opaque value is neither absent nor present.
    pub fn is_absent(&self) -> bool {
        matches!(self.data, Data::Absent)
    }

    /// Whether it is surely there, known or not.
    pub fn is_present(&self) -> bool {
        !matches!(self.data, Data::Absent | Data::Choice(_) | Data::Unknown(Unknown { source: Source::Opaque, .. }))
    }

    pub fn shape(&self) -> Shape {
        match self.data {
            Data::Scalar(_) | Data::Built(_) => Shape::Scalar,
            Data::List(_) => Shape::List,
            Data::Map { .. } => Shape::Map,
            Data::Unknown(unknown) => unknown.shape,
            Data::Absent | Data::Choice(_) => Shape::Any,
        }
    }

    /// Whether the two are surely equal: the same text, the same reference, or made of such.
    pub fn is_same(&self, other: &Value) -> bool {
        match (self.data, other.data) {
            (Data::Absent, Data::Absent) => true,
            (Data::Scalar(a), Data::Scalar(b)) => a.text == b.text,
            (Data::Unknown(a), Data::Unknown(b)) => a.is_same(b),
            (Data::Built(a), Data::Built(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b)),
            (Data::List(a), Data::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b)),
            (Data::Map { members: a, is_open: false }, Data::Map { members: b, is_open: false }) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name && a.is_same(b))
            }
            _ => false,
        }
    }
}
