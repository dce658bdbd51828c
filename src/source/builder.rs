//! What the YAML and JSON readers share: the arena, the nesting limit and duplicate keys.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::{Document, Entry, Hidden, Node, ParseError, Quirk, Span, hidden_values, says_no_echo};
use crate::budget::{Budget, Refusal};

/// Up to this many keys, comparing each pair beats hashing.
const SMALL_MAP: usize = 16;

pub struct Builder<'a, 'b> {
    pub arena: &'a Bump,
    pub budget: &'b Budget,
    pub quirks: Vec<Quirk<'a>>,
    hidden: Vec<Hidden<'a>>,
    pub aliased: Vec<Span>,
    /// The children of all open lists, innermost last.
    pub items: Vec<Node<'a>>,
    /// The children of all open maps, innermost last.
    pub entries: Vec<Entry<'a>>,
    locate: &'b dyn Fn(Range<usize>) -> Span,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(arena: &'a Bump, locate: &'b dyn Fn(Range<usize>) -> Span, budget: &'b Budget) -> Self {
        let (quirks, hidden, aliased) = Default::default();
        let (items, entries) = (Vec::with_capacity(SMALL_MAP), Vec::with_capacity(4 * SMALL_MAP));
        Self { arena, budget, quirks, hidden, aliased, items, entries, locate }
    }

    /// An empty builder, for a second reading.
    pub fn fresh(&self) -> Self {
        Self::new(self.arena, self.locate, self.budget)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        (self.locate)(range)
    }

    pub fn keep(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    /// Every later layer recurses on the tree, and relies on this bound.
    pub fn check_depth(&self, depth: usize) -> Result<(), ParseError> {
        if depth > self.budget.limits.nesting { Err(self.too_deep()) } else { Ok(()) }
    }

    /// For each member of a list or map. Open members count thrice: their buffer may double, and they are copied.
    pub fn check_room(&self) -> Result<(), ParseError> {
        let open = size_of_val(self.items.as_slice()) + size_of_val(self.entries.as_slice());
        let closed = self.arena.allocated_bytes() - self.arena.chunk_capacity();
        if closed + 3 * open + size_of_val(self.quirks.as_slice()) > self.budget.tree_bytes {
            return Err(self.too_many());
        }
        self.budget.proceed().map_err(ParseError::Refused)
    }

    #[cold]
    fn too_many(&self) -> ParseError {
        let detail = format!("the files hold so many values that they need over {} bytes", self.budget.tree_bytes);
        ParseError::Refused(Refusal::Limit { limit: "tree_bytes", detail })
    }

    #[cold]
    pub fn too_deep(&self) -> ParseError {
        let detail = format!("lists and maps are nested more than {} deep", self.budget.limits.nesting);
        ParseError::Refused(Refusal::Limit { limit: "nesting", detail })
    }

    /// Makes a list of the items from `first` on.
    pub fn close_list(&mut self, first: usize, span: Span) -> Node<'a> {
        let node = Node::list(self.arena, &self.items[first..], span);
        self.items.truncate(first);
        node
    }

    /// Makes a map of the entries from `first` on. Of two with one key, the later stays.
    pub fn close_map(&mut self, first: usize, span: Span) -> Node<'a> {
        let entries = &self.entries[first..];
        if says_no_echo(entries) {
            self.hidden.extend(hidden_values(entries));
        }
        let is_repeated =
            |(index, entry): (usize, &Entry)| entries[..index].iter().any(|earlier| earlier.key == entry.key);
        if entries.len() > SMALL_MAP || entries.iter().enumerate().any(is_repeated) {
            self.drop_duplicates(first);
        }
        let node = Node::map(self.arena, &self.entries[first..], span);
        self.entries.truncate(first);
        node
    }

    fn drop_duplicates(&mut self, first: usize) {
        let mut places = FxHashMap::default();
        for entry in self.entries.split_off(first) {
            let place = *places.entry(entry.key).or_insert(self.entries.len());
            match self.entries.get_mut(place) {
                Some(earlier) => {
                    self.quirks.push(Quirk::DuplicateKey {
                        key: entry.key,
                        earlier: earlier.key_span,
                        later: entry.key_span,
                    });
                    *earlier = entry;
                }
                None => self.entries.push(entry),
            }
        }
    }

    pub fn finish(self, root: Node<'a>) -> Document<'a> {
        Document { root, quirks: self.quirks, hidden: self.hidden, aliased: self.aliased }
    }
}
