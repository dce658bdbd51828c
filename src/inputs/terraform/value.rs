//! Terraform's values, each with the place where it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::inputs::text::TracedText;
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
    /// It is sensitive through and through, keys and all.
    pub is_secret: bool,
    /// Some part of it is sensitive.
    pub holds_secret: bool,
    /// False for an unknown, and for a string with an unknown part. It says nothing of a collection's members.
    pub is_known: bool,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<TracedText>),
    /// A number or a boolean that Terraform may have converted to this string, or the other way round.
    Untyped(Rc<str>),
    List(Rc<[Value]>),
    /// Sorted and distinct. A member is its own key.
    Set(Rc<[Value]>),
    Map(Rc<Members>),
    /// A map that may have more members than these.
    OpenMap(Rc<Members>),
    UnknownList,
    Unknown,
}

/// Sorted by name. Most have few members, for which a tree takes ten times the room.
#[derive(Clone, Debug, Default)]
pub struct Members(Vec<(String, Member)>);

/// Of two members with one name, the later stays.
impl FromIterator<(String, Member)> for Members {
    fn from_iter<I: IntoIterator<Item = (String, Member)>>(members: I) -> Self {
        let mut sorted = BTreeMap::new();
        sorted.extend(members);
        let mut members = Vec::with_capacity(sorted.len());
        members.extend(sorted);
        Self(members)
    }
}

impl Members {
    pub fn get(&self, name: &str) -> Option<&Member> {
        self.0.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok().map(|index| &self.0[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Member)> {
        self.0.iter().map(|(name, member)| (name.as_str(), member))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, member)| &member.value)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same members with other values.
    pub fn map(&self, change: impl Fn(&Value) -> Value) -> Rc<Self> {
        let changed =
            |(name, member): &(String, Member)| (name.clone(), Member { value: change(&member.value), ..*member });
        Rc::new(Self(self.0.iter().map(changed).collect()))
    }
}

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

    pub fn map(members: impl IntoIterator<Item = (String, Member)>) -> Self {
        Self::Map(Rc::new(members.into_iter().collect()))
    }

    /// Terraform's numbers have more digits than ours, so one that may have lost some is unknown.
    pub fn number(number: Option<f64>) -> Self {
        let is_exact = |number: &f64| {
            number.is_finite()
                && number.to_string().len() <= MOST_EXACT_DIGITS
                && !(*number == 0.0 && number.is_sign_negative())
        };
        number.filter(is_exact).map_or(Self::Unknown, Self::Number)
    }

    pub fn at(self, span: Span) -> Value {
        let (mut weight, mut depth, mut holds_secret) = (size_of::<Value>(), 0, false);
        let mut add = |key_bytes: usize, child: &Value| {
            weight = weight.saturating_add(child.weight).saturating_add(key_bytes);
            depth = depth.max(child.depth + 1);
            holds_secret |= child.holds_secret;
        };
        let mut is_known = !matches!(self, Self::Unknown | Self::UnknownList | Self::OpenMap(_));
        match &self {
            Self::Text(text) => {
                weight += size_of::<TracedText>() + text.bytes();
                holds_secret = text.holds_secret();
                is_known = !text.is_approximate && !text.as_str().contains(HOLE);
            }
            Self::List(items) | Self::Set(items) => items.iter().for_each(|item| add(0, item)),
            Self::Map(members) | Self::OpenMap(members) => {
                members.iter().for_each(|(name, member)| add(name.len(), &member.value));
            }
            _ => {}
        }
        Value { data: self, span, weight, depth, is_secret: false, holds_secret, is_known }
    }
}

const MOST_EXACT_DIGITS: usize = 15;

pub fn parse_number(text: &str) -> Option<f64> {
    if text.len() > MOST_EXACT_DIGITS {
        return None;
    }
    // A tiny number is no zero to Terraform.
    text.parse().ok().filter(|number: &f64| number.is_normal() || (*number == 0.0 && !text.contains(['e', 'E'])))
}

impl Value {
    /// Any scalar as a string, holes and all.
    pub fn traced(&self) -> Option<Cow<'_, TracedText>> {
        let mut traced = match &self.data {
            Data::Text(text) => return Some(Cow::Borrowed(text)),
            Data::Unknown => TracedText::computed(HOLE, self.span),
            _ => TracedText::computed(&self.text()?, self.span),
        };
        if self.is_secret {
            traced.conceal();
        }
        Some(Cow::Owned(traced))
    }

    /// A scalar that is wholly known, as a string.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.data {
            Data::Text(text) if self.is_known => Some(text.as_str().into()),
            Data::Untyped(text) => Some(Cow::Borrowed(text)),
            Data::Bool(truth) => Some(truth.to_string().into()),
            Data::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    /// [`Self::text`], unless any of it is secret.
    pub fn public_text(&self) -> Option<Cow<'_, str>> {
        if self.holds_secret { None } else { self.text() }
    }

    pub fn number(&self) -> Option<f64> {
        parse_number(&self.text()?)
    }

    pub fn index(&self) -> Option<usize> {
        self.number().and_then(|number| number.to_string().parse().ok())
    }

    pub fn truth(&self) -> Option<bool> {
        match (&self.data, &*self.text()?) {
            (_, "true") | (Data::Text(_), "1") => Some(true),
            (_, "false") | (Data::Text(_), "0") => Some(false),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.data, Data::Text(_))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.data, Data::Text(_) | Data::Untyped(_) | Data::Bool(_) | Data::Number(_))
    }

    /// The items of a list, where a set will not do.
    pub fn sequence(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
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

    /// The member under a key or an index. None if Terraform is sure to find none.
    pub fn get(&self, key: &str, span: Span) -> Option<Value> {
        let found = match &self.data {
            Data::Map(members) => Some(&members.get(key)?.value),
            Data::OpenMap(members) => members.get(key).map(|member| &member.value),
            Data::List(items) if key.starts_with(|c: char| !c.is_alphabetic()) => match key.parse::<usize>() {
                Ok(index) if parse_number(key).is_some() => Some(items.get(index)?),
                _ => None,
            },
            Data::Unknown | Data::UnknownList => None,
            _ => return None,
        };
        Some(found.cloned().unwrap_or_else(|| Data::Unknown.at(span)))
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
                let key = |key, span| Data::text(key, span).at(span).concealed_if(self.is_secret);
                members.iter().map(|(name, member)| (key(name, member.key_span), member.value.clone())).collect()
            }
            _ => return None,
        })
    }

    /// None if that is not known. Collections compare by type too, which is not kept, so only a difference
    /// in length is sure.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        let length = |value: &Value| value.items().map(<[_]>::len).or(value.members().map(Members::len));
        let is_untyped = |value: &Value| matches!(value.data, Data::Untyped(_));
        match (length(self), length(other)) {
            _ if !self.is_known || !other.is_known => None,
            (Some(ours), Some(theirs)) if ours != theirs => Some(false),
            (Some(_), Some(_)) => None,
            _ if self.text() != other.text() => Some(false),
            _ if is_untyped(self) || is_untyped(other) => None,
            _ => Some(std::mem::discriminant(&self.data) == std::mem::discriminant(&other.data)),
        }
    }
}

/// A set of strings. Any other set has an order that is not promised, and stays unknown.
pub fn set_of(items: &[Value]) -> Data {
    let mut sorted = BTreeMap::new();
    for item in items {
        match item.text() {
            Some(text) if item.is_text() => sorted.insert(text, item.clone()),
            _ => return Data::UnknownList,
        };
    }
    Data::Set(sorted.into_values().collect())
}
