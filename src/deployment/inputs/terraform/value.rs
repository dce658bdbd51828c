//! Terraform's values, each with the place where it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::deployment::inputs::text::TracedText;
use crate::source::Span;

/// Within a string, stands for a part that is known only at apply time.
pub const HOLE: &str = "\u{f8f1}";

#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub span: Span,
    /// Bytes, counting what is shared each time it occurs: what it costs to walk.
    pub weight: usize,
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<TracedText>),
    List(Rc<[Value]>),
    /// Sorted and distinct. A member is its own key.
    Set(Rc<[Value]>),
    Map(Rc<Members>),
    /// A map that may have more members than these.
    OpenMap(Rc<Members>),
    UnknownList,
    Unknown,
    /// A member that does not exist: an error that `try` catches, and otherwise unknown.
    Absent,
}

pub type Members = BTreeMap<String, Member>;

#[derive(Clone, Debug)]
pub struct Member {
    pub key_span: Span,
    /// The expression beside the key. The value itself may come from further away.
    pub written: Span,
    pub value: Value,
}

impl Member {
    pub fn new(key_span: Span, value: Value) -> Self {
        Self { key_span, written: value.span, value }
    }
}

impl Data {
    pub fn unknown_map() -> Self {
        Self::OpenMap(Rc::default())
    }

    pub fn text(text: &str, span: Span) -> Self {
        Self::Text(Rc::new(TracedText::computed(text, span)))
    }

    pub fn at(self, span: Span) -> Value {
        let add = |(weight, depth): (usize, usize), (key, child): (usize, &Value)| {
            (weight.saturating_add(child.weight).saturating_add(key), depth.max(child.depth + 1))
        };
        let own = (size_of::<Value>(), 0);
        let (weight, depth) = match &self {
            Self::Text(text) => (own.0 + text.bytes(), 0),
            Self::List(items) | Self::Set(items) => items.iter().map(|item| (0, item)).fold(own, add),
            Self::Map(members) | Self::OpenMap(members) => {
                members.iter().map(|(key, member)| (key.len(), &member.value)).fold(own, add)
            }
            _ => own,
        };
        Value { data: self, span, weight, depth }
    }
}

impl Value {
    /// Any scalar as a string, holes and all.
    pub fn traced(&self) -> Option<Cow<'_, TracedText>> {
        let computed = |text: &str| Some(Cow::Owned(TracedText::computed(text, self.span)));
        match &self.data {
            Data::Text(text) => Some(Cow::Borrowed(text)),
            Data::Unknown | Data::Absent => computed(HOLE),
            _ => computed(&self.text()?),
        }
    }

    /// A scalar that is wholly known, as a string.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.data {
            Data::Text(text) if !text.as_str().contains(HOLE) => Some(text.as_str().into()),
            Data::Bool(truth) => Some(truth.to_string().into()),
            Data::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.text()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn index(&self) -> Option<usize> {
        self.text()?.parse().ok()
    }

    pub fn truth(&self) -> Option<bool> {
        self.text()?.parse().ok()
    }

    pub fn items(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) | Data::Set(items) => Some(items),
            _ => None,
        }
    }

    /// None unless all members are known by name.
    pub fn members(&self) -> Option<&Members> {
        match &self.data {
            Data::Map(members) => Some(members),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_) | Data::Set(_) | Data::UnknownList)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_) | Data::OpenMap(_))
    }

    /// Keeps only whether it is a list or a map.
    pub fn blurred(&self) -> Data {
        match self.data {
            _ if self.is_list() => Data::UnknownList,
            _ if self.is_map() => Data::unknown_map(),
            _ => Data::Unknown,
        }
    }

    /// The member under a key or an index.
    pub fn get(&self, key: Option<&str>, span: Span) -> Value {
        let found = match (&self.data, key) {
            (Data::Map(members) | Data::OpenMap(members), Some(key)) => members.get(key).map(|member| &member.value),
            (Data::List(items), Some(key)) => key.parse().ok().and_then(|index: usize| items.get(index)),
            _ => None,
        };
        let is_absent = key.is_some() && matches!(self.data, Data::Map(_) | Data::List(_) | Data::Null | Data::Absent);
        found.cloned().unwrap_or_else(|| if is_absent { Data::Absent } else { Data::Unknown }.at(span))
    }

    /// Keys and values, in the order that `for` takes them.
    pub fn pairs(&self) -> Option<Vec<(Value, Value)>> {
        Some(match &self.data {
            Data::List(items) => (0..)
                .zip(items.iter())
                .map(|(index, item)| (Data::Number(index.into()).at(item.span), item.clone()))
                .collect(),
            Data::Set(items) => items.iter().map(|item| (item.clone(), item.clone())).collect(),
            Data::Map(members) => {
                let key = |key, span| Data::text(key, span).at(span);
                members.iter().map(|(name, member)| (key(name, member.key_span), member.value.clone())).collect()
            }
            _ => return None,
        })
    }

    /// None if that is not known. Collections compare by type too, which is not kept, so only a difference
    /// in length is sure.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        let is_known = |value: &Value| {
            value.is_null() || value.text().is_some() || value.items().is_some() || value.members().is_some()
        };
        let length = |value: &Value| value.items().map(<[_]>::len).or(value.members().map(Members::len));
        match (length(self), length(other)) {
            _ if !is_known(self) || !is_known(other) => None,
            (Some(ours), Some(theirs)) => (ours != theirs).then_some(false),
            _ => Some(
                std::mem::discriminant(&self.data) == std::mem::discriminant(&other.data)
                    && self.text() == other.text(),
            ),
        }
    }
}

/// A set of strings. Any other set has an order that is not promised, and stays unknown.
pub fn set_of(items: &[Value]) -> Data {
    let keyed =
        items.iter().map(|item| Some((item.text().filter(|_| matches!(item.data, Data::Text(_)))?, item.clone())));
    keyed
        .collect::<Option<BTreeMap<_, _>>>()
        .map_or(Data::UnknownList, |sorted| Data::Set(sorted.into_values().collect()))
}
