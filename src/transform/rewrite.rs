//! What the passes share: copying a tree with changes, and the bound on what they add.

use std::cell::Cell;

use bumpalo::Bump;

use crate::budget::{Budget, Refusal};
use crate::source::{Entry, Kind, Node, Span};

/// A long text costs later layers as much as many values do.
const BYTES_PER_NODE: usize = 64;

/// Counts the values that one template's expansion makes.
pub struct Allowance<'c> {
    budget: &'c Budget,
    spent: Cell<usize>,
}

impl<'c> Allowance<'c> {
    pub fn new(budget: &'c Budget) -> Self {
        Self { budget, spent: Cell::new(0) }
    }

    /// Pays for one value that holds this many bytes of text.
    pub fn spend(&self, bytes: usize) -> Result<(), Refusal> {
        self.spent.set(self.spent.get().saturating_add(1 + bytes / BYTES_PER_NODE));
        self.check()
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let most = self.budget.limits.expanded_nodes;
        if self.spent.get() > most {
            let detail = format!("`Fn::ForEach`, `AWS::Include` and SAM expand to more than {most} values");
            return Err(Refusal::Limit { limit: "expanded_nodes", detail });
        }
        self.budget.proceed()
    }
}

/// The node with each item or value changed. An item has no key.
pub fn with_children<'a>(
    arena: &'a Bump,
    node: Node<'a>,
    mut change: impl FnMut(Option<&'a str>, Node<'a>) -> Result<Node<'a>, Refusal>,
) -> Result<Node<'a>, Refusal> {
    let kind = match node.kind {
        Kind::List(items) => {
            let items = arena.alloc_slice_copy(items);
            for item in items.iter_mut() {
                *item = change(None, *item)?;
            }
            Kind::List(items)
        }
        Kind::Map(entries) => {
            let entries = arena.alloc_slice_copy(entries);
            for entry in entries.iter_mut() {
                entry.value = change(Some(entry.key), entry.value)?;
            }
            Kind::Map(entries)
        }
        kind => kind,
    };
    Ok(Node { kind, ..node })
}

/// A map of `entries`. One that is open and shows nothing is opaque.
pub fn map_of<'a>(arena: &'a Bump, entries: &[Entry<'a>], is_open: bool, span: Span) -> Node<'a> {
    if is_open && entries.is_empty() { Node::opaque(span) } else { Node::map(arena, entries, span).open_if(is_open) }
}
