//! Compares a deployed value with a new one, three ways: same, different, cannot tell. Spelling is no difference.

mod references;
mod strings;
mod written;

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::fate::Comparison;
use super::when::When;
use crate::eval::{Choice, Data, Guard, Guards, Value};
use crate::registry::Shape;
use crate::source::Span;

/// What one pair of values is reckoned to cost, so that the evaluation budget bounds their number.
const PAIR_BYTES: usize = 16;
/// A value can be handed through any number of nested stacks, and be wrapped in each.
const DEEPEST: usize = 400;
/// The conditions by which one list is taken apart, to line up its items.
const MOST_SPLITS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    Name(&'a str),
    Index(usize),
}

/// One place at which the two sides differ, or may.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    pub path: Vec<Key<'a>>,
    pub old: Value<'a>,
    pub new: Value<'a>,
    pub when: When,
    /// A service may take the two for one: an empty list and none, or the same items in another order.
    pub is_cosmetic: bool,
    /// The resource that it refers to, whose change it only follows.
    pub follows: Option<&'a str>,
}

impl<'a> Difference<'a> {
    /// The first key of its path.
    pub fn property(&self) -> &'a str {
        if let Some(&Key::Name(name)) = self.path.first() { name } else { "" }
    }

    /// The path as a message shows it.
    pub fn dotted(&self) -> String {
        let names = self.path.iter().filter_map(|key| if let Key::Name(name) = key { Some(*name) } else { None });
        let dotted = names.collect::<Vec<_>>().join(".");
        if dotted.is_empty() { "Properties".to_owned() } else { dotted }
    }

    /// When what stands at a path such as `Rules/*/Name` differs.
    pub fn at(&self, comparison: &Comparison<'a>, path: &'a str) -> When {
        let mut rest = path;
        for key in &self.path {
            if rest.is_empty() {
                break;
            }
            let (step, below) = rest.split_once('/').unwrap_or((rest, ""));
            if step != "*" && !matches!(key, Key::Name(name) if *name == step) {
                return When::NEVER;
            }
            rest = below;
        }
        if rest.is_empty() {
            return self.when;
        }
        // A whole block came or went, which may not hold the path at all.
        let guards = comparison.guards();
        let inside = [self.old, self.new].into_iter().flat_map(|block| block.at(rest));
        let set = inside
            .filter(|value| !value.is_absent())
            .map(|value| if value.is_present() { When::surely(value.guard) } else { When::possibly(value.guard) });
        self.when.and(guards, When::any(guards, set))
    }
}

impl<'a> Comparison<'a> {
    pub fn differences(&self, old: Choice<'a>, new: Choice<'a>, within: Guard) -> Vec<Difference<'a>> {
        let mut walk = Walk::new(self, 0);
        walk.choices(old, new, within);
        walk.found
    }

    pub fn differs(&self, old: impl Into<Choice<'a>>, new: impl Into<Choice<'a>>, within: Guard) -> When {
        Walk::new(self, 0).differs(old.into(), new.into(), within)
    }

    /// Where in the new files a value was changed: in a parameter file or a default if its expression is as it was.
    pub fn cause(&self, old: Value<'a>, new: Value<'a>) -> Span {
        let text = |span| self.session.files.text(span);
        let origins = |value: Value<'a>| value.origin.into_iter().chain(value.part_origins());
        let moved = origins(new).find(|&origin| origins(old).all(|earlier| text(earlier) != text(origin)));
        match (moved, new.data) {
            (Some(origin), _) if text(old.span) == text(new.span) => origin,
            (_, Data::List(_) | Data::Map { .. }) => new.key_span,
            _ => new.span,
        }
    }
}

struct Walk<'c, 'a> {
    comparison: &'c Comparison<'a>,
    guards: &'a Guards<'a>,
    depth: usize,
    path: Vec<Key<'a>>,
    found: Vec<Difference<'a>>,
    /// What the comparison of the current string has met: a resource that changes, and an unknown with no identity.
    follows: Cell<Option<&'a str>>,
    has_nameless: Cell<bool>,
}

impl<'c, 'a> Walk<'c, 'a> {
    fn new(comparison: &'c Comparison<'a>, depth: usize) -> Self {
        let (path, found, follows, has_nameless) = Default::default();
        Self { comparison, guards: comparison.guards(), depth, path, found, follows, has_nameless }
    }

    /// Compares two values that are no part of the current path.
    fn differs(&self, old: Choice<'a>, new: Choice<'a>, within: Guard) -> When {
        let mut aside = Walk::new(self.comparison, self.depth + self.path.len() + 1);
        aside.choices(old, new, within);
        self.follows.set(self.follows.get().or(aside.found.iter().find_map(|difference| difference.follows)));
        When::any(self.guards, aside.found.iter().map(|difference| difference.when))
    }

    /// A parameter that the deployed template lacks is taken to get its default, or moving any value into one would
    /// be a possible change.
    fn cannot_tell(&self, within: Guard) -> When {
        When::possibly(self.guards.and(within, self.comparison.presumed))
    }

    fn choices(&mut self, old: Choice<'a>, new: Choice<'a>, within: Guard) {
        for (index, new) in new.alternatives().iter().enumerate() {
            let reach = self.guards.and(within, new.guard);
            // Alternatives exclude each other, so one with the same guard is the only one that can meet it.
            let twin = old.alternatives().get(index).filter(|old| old.guard == new.guard);
            for old in twin.map_or(old.alternatives(), std::slice::from_ref) {
                let both = self.guards.and(reach, old.guard);
                if both.is_possible() && self.comparison.session.charge(PAIR_BYTES) {
                    self.values(*old, *new, both);
                }
            }
        }
    }

    fn below(&mut self, key: Key<'a>, old: Choice<'a>, new: Choice<'a>, within: Guard) {
        self.path.push(key);
        self.choices(old, new, within);
        self.path.pop();
    }

    fn note(&mut self, old: Value<'a>, new: Value<'a>, when: When, is_cosmetic: bool) {
        let follows = self.follows.take();
        if when.is_possible() && self.comparison.session.charge(size_of::<Difference>() + size_of_val(&*self.path)) {
            self.found.push(Difference { path: self.path.clone(), old, new, when, is_cosmetic, follows });
        }
    }

    fn values(&mut self, old: Value<'a>, new: Value<'a>, within: Guard) {
        let has_unknown_shape =
            |value: Value| !value.is_absent() && (!value.is_present() || value.shape() == Shape::Any);
        match (old.data, new.data) {
            _ if self.depth + self.path.len() > DEEPEST => self.note(old, new, self.cannot_tell(within), false),
            (Data::Absent, Data::Absent) => {}
            (Data::Scalar(a), Data::Scalar(b)) if a.text == b.text => {}
            (Data::Scalar(a), Data::Scalar(b)) => {
                let is_respelt = (old.number().is_some() && old.number() == new.number())
                    || (old.boolean().is_some() && a.text.eq_ignore_ascii_case(b.text));
                self.note(old, new, When::surely(within), is_respelt);
            }
            (Data::Map { .. }, Data::Map { .. }) => self.maps(old, new, within),
            (Data::List(_), Data::List(_)) => self.lists(old, new, within, MOST_SPLITS),
            (
                Data::Scalar(_) | Data::Built(_) | Data::Unknown(_),
                Data::Scalar(_) | Data::Built(_) | Data::Unknown(_),
            ) => {
                let mut when = self.strings(old, new, within);
                if self.has_nameless.take() {
                    when = when.or(self.guards, self.rewritten(old.span, new.span, within));
                }
                self.note(old, new, when, false);
            }
            _ if has_unknown_shape(old) || has_unknown_shape(new) => {
                self.note(old, new, self.cannot_tell(within), false)
            }
            (Data::Absent, _) | (_, Data::Absent) => {
                self.note(old, new, When::surely(within), is_empty(old) && is_empty(new))
            }
            _ if old.shape() == new.shape() => self.note(old, new, self.cannot_tell(within), false),
            // One item for a list of it, or a document for its text.
            _ => self.note(old, new, When::surely(within), true),
        }
    }

    fn maps(&mut self, old: Value<'a>, new: Value<'a>, within: Guard) {
        let (were, are) = (old.members().unwrap_or_default(), new.members().unwrap_or_default());
        let before = self.found.len();
        let in_step = were.iter().zip(are).take_while(|(was, is)| was.name() == is.name()).count();
        let mut unmatched: FxHashMap<_, _> = were[in_step..].iter().map(|was| (was.name(), *was)).collect();
        let lacking = |map: Value<'a>, name| {
            let data = if matches!(map.data, Data::Map { is_open: true, .. }) { Data::OPAQUE } else { Data::Absent };
            Choice::from(Value { name, span: map.key_span, origin: None, ..map.with(data) })
        };
        for (index, &is) in are.iter().enumerate() {
            let was = if index < in_step { Some(were[index]) } else { unmatched.remove(is.name()) };
            self.below(Key::Name(is.name()), was.unwrap_or_else(|| lacking(old, is.name())), is, within);
        }
        for &was in were[in_step..].iter().filter(|was| unmatched.contains_key(was.name())) {
            self.below(Key::Name(was.name()), was, lacking(new, was.name()), within);
        }
        // All that a transform makes of one value, such as a bucket and a key of `CodeUri`, is one change.
        let is_of_one =
            |it: &Difference| !it.new.is_present() && !it.new.is_absent() && it.new.span == self.found[before].new.span;
        if self.found.len() > before + 1 && !self.path.is_empty() && self.found[before..].iter().all(is_of_one) {
            let when = When::any(self.guards, self.found.drain(before..).map(|it| it.when));
            self.note(old, new, when, false);
        }
        let is_open = |map: Value| matches!(map.data, Data::Map { is_open: true, .. });
        if self.found.len() == before && (is_open(old) || is_open(new)) {
            self.note(old, new, self.rewritten(old.span, new.span, within), false);
        }
    }

    fn lists(&mut self, old: Value<'a>, new: Value<'a>, within: Guard, splits: usize) {
        let guards = self.guards;
        let absence = |item: &Choice| {
            guards.and(within, guards.any(item.each().filter(Value::is_absent).map(|value| value.guard)))
        };
        let [were, are] = [old, new].map(|list| {
            let items = list.items().unwrap_or_default().iter().enumerate();
            items.map(|(index, item)| (index, *item, absence(item))).filter(|it| it.2 != within).collect::<Vec<_>>()
        });
        if were.len() == are.len() && were.iter().zip(&are).all(|(was, is)| was.2 == is.2) {
            let before = self.found.len();
            for (&(_, was, _), &(index, is, _)) in were.iter().zip(&are) {
                self.below(Key::Index(index), was, is, within);
            }
            let mut unmatched: Vec<_> = were.iter().map(|it| it.1).collect();
            let mut takes_one = |is: Choice<'a>| {
                let twin = unmatched.iter().position(|&was| !self.differs(was, is, within).is_possible());
                twin.map(|twin| unmatched.remove(twin)).is_some()
            };
            // The items may only be in another order. Lists within them are not searched again, which bounds the cost.
            if self.found.len() > before + 1 && self.depth == 0 && are.iter().all(|it| takes_one(it.1)) {
                self.found[before..].iter_mut().for_each(|difference| difference.is_cosmetic = true);
                // Tags have no order. SAM even makes their list from a map.
                if new.name == "Tags" {
                    self.found.truncate(before);
                }
            }
            self.follows.set(None);
            return;
        }
        match were.iter().chain(&are).map(|it| it.2).find(|absence| absence.is_possible()) {
            None => self.note(old, new, When::surely(within), false),
            Some(_) if splits == 0 => self.note(old, new, self.cannot_tell(within), false),
            Some(absence) => {
                self.lists(old, new, absence, splits - 1);
                self.lists(old, new, guards.without(within, absence), splits - 1);
            }
        }
    }
}

fn is_empty(value: Value) -> bool {
    let children = value.items().or(value.members());
    value.is_absent() || value.is("") || children.is_some_and(|children| children.iter().all(Choice::is_absent))
}
