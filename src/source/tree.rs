//! The tree that both YAML and JSON are read into. It lives in an arena and is `Copy`, so a transform
//! builds a new tree from parts of the old at no cost.

use std::borrow::Cow;

use bumpalo::Bump;

use super::Span;

/// A short form such as `!Ref X` is read as its long form, a map of one entry whose key span is the tag.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
    /// It is a map that may have more keys than it shows, as from a missing snippet or a loop over an unknown list.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Null,
    Scalar(Scalar<'a>),
    List(&'a [Node<'a>]),
    /// Keys are unique.
    Map(&'a [Entry<'a>]),
    /// Some value that cannot be known here, or one already reported. It fits everywhere.
    Opaque,
}

/// `text` is what CloudFormation passes on: a bare `yes` is `true`, and `0x10` is `16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar<'a> {
    pub text: &'a str,
    pub ty: ScalarType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    String,
    Number,
    Boolean,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub key_span: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn new(kind: Kind<'a>, span: Span) -> Self {
        Self { span, kind, is_open: false }
    }

    pub fn string(text: &'a str, span: Span) -> Self {
        Self::new(Kind::Scalar(Scalar { text, ty: ScalarType::String }), span)
    }

    pub fn opaque(span: Span) -> Self {
        Self::new(Kind::Opaque, span)
    }

    pub fn list(arena: &'a Bump, items: &[Node<'a>], span: Span) -> Self {
        Self::new(Kind::List(arena.alloc_slice_copy(items)), span)
    }

    pub fn map(arena: &'a Bump, entries: &[Entry<'a>], span: Span) -> Self {
        Self::new(Kind::Map(arena.alloc_slice_copy(entries)), span)
    }

    /// The same map with other entries. It stays open if it is.
    pub fn with_entries(self, arena: &'a Bump, entries: &[Entry<'a>]) -> Self {
        Self { kind: Kind::Map(arena.alloc_slice_copy(entries)), ..self }
    }

    pub fn open_if(self, is_open: bool) -> Self {
        Self { is_open: self.is_open || is_open, ..self }
    }

    /// Whether a key that it does not show may be there all the same.
    pub fn may_hide_keys(&self) -> bool {
        self.is_open || self.is_opaque()
    }

    /// The text of any scalar.
    pub fn text(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar.text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&'a [Node<'a>]> {
        match self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&'a [Entry<'a>]> {
        match self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &'a [Node<'a>] {
        self.as_list().unwrap_or_default()
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Node<'a>] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &'a [Entry<'a>] {
        self.as_map().unwrap_or_default()
    }

    pub fn entry(&self, key: &str) -> Option<&'a Entry<'a>> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// Follows keys down through maps.
    pub fn dig(&self, keys: &[&str]) -> Option<&'a Node<'a>> {
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(self.get(first)?, |node, key| node.get(key))
    }

    /// The one entry of `{"Ref": ...}` or `{"Fn::...": ...}`.
    pub fn as_function(&self) -> Option<&'a Entry<'a>> {
        match self.entries() {
            [entry] if !self.is_open && (entry.key == "Ref" || entry.key.starts_with("Fn::")) => Some(entry),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Opaque)
    }

    /// For a message: "it is {a list}".
    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Null => "empty",
            Kind::Scalar(scalar) => scalar.ty.describe(),
            Kind::List(_) => "a list",
            Kind::Map(_) if self.as_function().is_some() => "a function",
            Kind::Map(_) => "a map",
            Kind::Opaque => "unknown",
        }
    }

    /// Whether `test` holds for this node or any below it.
    pub fn any(&self, test: &mut impl FnMut(&Node<'a>) -> bool) -> bool {
        test(self)
            || match self.kind {
                Kind::List(items) => items.iter().any(|item| item.any(test)),
                Kind::Map(entries) => entries.iter().any(|entry| entry.value.any(test)),
                _ => false,
            }
    }

    /// The keys and indexes that lead down to what is written at `span`, in a tree as it was read.
    pub fn path_to(&self, span: Span) -> Vec<Cow<'a, str>> {
        let (mut path, mut node) = (Vec::new(), self);
        while let Some(index) = node.child_around(span) {
            match node.entries().get(index) {
                Some(entry) => {
                    path.push(entry.key.into());
                    if entry.key_span.contains(span) {
                        break;
                    }
                    node = &entry.value;
                }
                None => {
                    path.push(index.to_string().into());
                    node = &node.items()[index];
                }
            }
        }
        path
    }

    /// The entries of the map that has a key at `span`, and that key's entry.
    pub fn key_at(&self, span: Span) -> Option<(&'a [Entry<'a>], &'a Entry<'a>)> {
        let index = self.child_around(span)?;
        match self.entries().get(index) {
            Some(entry) if entry.key_span.contains(span) => Some((self.entries(), entry)),
            Some(entry) => entry.value.key_at(span),
            None => self.items()[index].key_at(span),
        }
    }

    /// The call that is written at exactly `span`.
    pub fn function_at(&self, span: Span) -> Option<&'a Entry<'a>> {
        match self.child_around(span) {
            Some(index) => {
                self.entries().get(index).map_or_else(|| &self.items()[index], |entry| &entry.value).function_at(span)
            }
            None if self.span == span => self.as_function(),
            None => None,
        }
    }

    /// The index of the item or entry that holds `span`. A function is one value.
    fn child_around(&self, span: Span) -> Option<usize> {
        fn find<T>(children: &[T], start: impl Fn(&T) -> u32, span: Span, holds: impl Fn(&T) -> bool) -> Option<usize> {
            // Only aliases and repeated keys put children out of order.
            let likely = children.partition_point(|child| start(child) <= span.start).saturating_sub(1);
            if holds(children.get(likely)?) { Some(likely) } else { children.iter().position(holds) }
        }
        match self.kind {
            Kind::List(items) => find(items, |item| item.span.start, span, |item| item.span.contains(span)),
            Kind::Map(_) if self.as_function().is_some() && self.span == span => None,
            Kind::Map(entries) => {
                let holds = |entry: &Entry| entry.key_span.contains(span) || entry.value.span.contains(span);
                find(entries, |entry| entry.key_span.start, span, holds)
            }
            _ => None,
        }
    }

    /// Scalars keep their type where JSON has it; what is opaque becomes null.
    pub fn to_json(self) -> serde_json::Value {
        use serde_json::Value;
        match self.kind {
            Kind::Null | Kind::Opaque => Value::Null,
            Kind::Scalar(Scalar { text, ty: ScalarType::String }) => text.into(),
            Kind::Scalar(Scalar { text, .. }) => text.parse().unwrap_or_else(|_| text.into()),
            Kind::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Kind::Map(entries) => {
                let mut map: Value = entries.iter().map(|entry| (entry.key, entry.value.to_json())).collect();
                if self.is_open {
                    map["Fn::Transform"] = Value::Null;
                }
                map
            }
        }
    }
}

impl ScalarType {
    pub fn describe(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
        }
    }
}
