//! What an update does to each resource of one deployment.

use rustc_hash::FxHashMap;

use super::compare::Difference;
use super::when::When;
use crate::deployment::{Evaluated, NameKeys};
use crate::diagnostic::Doubt;
use crate::eval::{Guard, Guards, Resource, Session};
use crate::source::{Node, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// One stack, as it stands and as it is to be. At least one side is there.
#[derive(Clone, Copy)]
pub struct StackPair<'a> {
    pub old: Option<&'a Evaluated<'a>>,
    pub new: Option<&'a Evaluated<'a>>,
    pub label: &'a str,
    /// Where what is removed from it is reported. It is in the previous files if the new ones have no place for it.
    pub anchor: Span,
    /// It holds for all that is said of the stack.
    pub doubt: Option<Doubt>,
}

/// One logical id. Under any one set of values it is added, removed, kept, or on neither side.
pub struct Fate<'a> {
    pub stack: StackPair<'a>,
    pub old: Option<&'a Resource<'a>>,
    pub new: Option<&'a Resource<'a>>,
    /// The new side, or else the old.
    resource: &'a Resource<'a>,
    pub added: Guard,
    pub removed: Guard,
    pub kept: Guard,
    /// Of its properties, each with when it replaces the resource.
    pub differences: Vec<(Difference<'a>, When)>,
    /// Of `Metadata` and the policies, which its service never hears of.
    pub restated: Vec<Difference<'a>>,
    /// Its service is asked to change it or to make it anew.
    pub sent: When,
    pub replaced: When,
    /// It is a nested stack in which something changes.
    pub changes_inside: When,
    /// It is a nested stack whose own resources are compared.
    pub is_opened: bool,
    /// The index of the fate that has the same resource under another logical id, or in another stack.
    pub twin: Option<usize>,
}

impl<'a> Fate<'a> {
    /// One whose properties are as they were. None if it is on neither side.
    pub fn new(
        guards: &Guards,
        stack: StackPair<'a>,
        old: Option<&'a Resource<'a>>,
        new: Option<&'a Resource<'a>>,
    ) -> Option<Self> {
        let [was, is] = [old, new].map(|side| side.map_or(Guard::NEVER, |resource| resource.guard));
        Some(Self {
            stack,
            old,
            new,
            resource: new.or(old)?,
            added: guards.without(is, was),
            removed: guards.without(was, is),
            kept: guards.and(was, is),
            differences: Vec::new(),
            restated: Vec::new(),
            sent: When::NEVER,
            replaced: When::NEVER,
            changes_inside: When::NEVER,
            is_opened: false,
            twin: None,
        })
    }

    pub fn resource(&self) -> &'a Resource<'a> {
        self.resource
    }

    /// Its logical id, after those of the stacks above it.
    pub fn title(&self) -> String {
        let (label, name) = (self.stack.label, self.resource.name);
        if label.is_empty() { name.to_owned() } else { format!("{label}/{name}") }
    }

    pub fn is_custom(&self) -> bool {
        let type_name = self.resource.type_name;
        type_name.starts_with("Custom::") || type_name == "AWS::CloudFormation::CustomResource"
    }

    pub fn is_retyped(&self) -> bool {
        self.old.is_some_and(|old| old.type_name != self.resource.type_name)
    }

    /// A replacement has no time in which both resources exist.
    pub fn is_deleted_first(&self) -> bool {
        self.resource.facts.is_some_and(|facts| facts.is_deleted_first)
    }

    /// Whether the template may give it its physical name.
    pub fn has_name(&self) -> bool {
        let NameKeys { keys, names } = NameKeys::of(self.resource.declaration);
        names > 0 && keys[..names].iter().all(|key| !self.resource.lacks(key))
    }

    /// A guess, a macro or a part that cannot be worked out may make it another fate.
    pub fn is_in_doubt(&self) -> bool {
        let may_hide_it = |(stack, resource): (Option<&Evaluated>, Option<&Resource>)| {
            let Some(expansion) = stack.map(|stack| &stack.cx.template.expansion) else { return false };
            match resource {
                Some(resource) => expansion.is_tentative(resource.declaration.key_span),
                None => expansion.root.get("Resources").is_none_or(Node::may_hide_keys),
            }
        };
        self.stack.doubt.is_some()
            || [(self.stack.old, self.old), (self.stack.new, self.new)].into_iter().any(may_hide_it)
    }

    pub fn modified(&self, guards: &Guards) -> When {
        When::any(guards, self.restated.iter().map(|it| it.when).chain([self.sent, self.changes_inside]))
    }

    /// When the deployed resource is deleted, or let go, at the end of the update.
    pub fn leaving(&self, guards: &Guards) -> When {
        self.replaced.or(guards, When::surely(self.removed))
    }

    /// When the deployed resource gives up its name, and all else that it holds, only after the new ones are made.
    pub fn lingering(&self, guards: &Guards) -> When {
        if self.is_deleted_first() { When::surely(self.removed) } else { self.leaving(guards) }
    }

    /// When a resource is made for it.
    pub fn coming(&self, guards: &Guards) -> When {
        self.replaced.or(guards, When::surely(self.added))
    }

    /// The difference that most surely replaces it.
    pub fn replacer(&self) -> Option<&Difference<'a>> {
        let replacers = self.differences.iter().filter(|(_, replaces)| replaces.is_possible());
        replacers.min_by_key(|(_, replaces)| !replaces.surely.is_possible()).map(|(difference, _)| difference)
    }
}

/// Both sides of one deployment, evaluated in one session.
pub struct Comparison<'a> {
    pub session: &'a Session<'a>,
    /// The trees of both sides, as they were written, in the order of their places.
    pub roots: &'a [Node<'a>],
    /// That each parameter which only the new side has takes its default.
    pub presumed: Guard,
    pub stacks: Vec<StackPair<'a>>,
    /// What could not be compared, and why.
    pub unjudged: Vec<(Span, String)>,
    /// Each after those that it refers to.
    pub fates: Vec<Fate<'a>>,
    by_name: FxHashMap<(u32, &'a str), usize>,
}

impl<'a> Comparison<'a> {
    pub fn new(session: &'a Session<'a>, roots: &'a [Node<'a>]) -> Self {
        let (stacks, unjudged, fates, by_name) = Default::default();
        Self { session, roots, presumed: Guard::ALWAYS, stacks, unjudged, fates, by_name }
    }

    pub fn guards(&self) -> &'a Guards<'a> {
        &self.session.guards
    }

    pub fn add(&mut self, fate: Fate<'a>) {
        self.by_name.insert((self.session.scope_of(fate.stack.label), fate.resource.name), self.fates.len());
        self.fates.push(fate);
    }

    /// By the id of its stack, and its logical id.
    pub fn fate(&self, stack: u32, name: &'a str) -> Option<&Fate<'a>> {
        self.fates.get(*self.by_name.get(&(stack, name))?)
    }

    pub fn twin_of(&self, fate: &Fate) -> Option<&Fate<'a>> {
        self.fates.get(fate.twin?)
    }

    /// Whether it holds for some values that the `Rules` sections let through.
    pub fn can_hold(&self, guard: Guard) -> bool {
        !self.session.always_holds(guard, Guard::NEVER)
    }

    /// When the property at a path is changed.
    pub fn changed(&self, fate: &Fate<'a>, path: &'a str) -> When {
        When::any(self.guards(), fate.differences.iter().map(|(difference, _)| difference.at(self, path)))
    }

    /// When two resources of one type have the same physical name from their templates.
    pub fn share_name(&self, old: &Resource<'a>, new: &Resource<'a>, within: Guard) -> When {
        let (guards, NameKeys { keys, names }) = (self.guards(), NameKeys::of(new.declaration));
        // A record is changed in place, whatever is changed.
        if names == 0 || new.type_name == "AWS::Route53::RecordSet" {
            return When::NEVER;
        }
        let is_set = |resource: &Resource<'a>, key| {
            guards.any(resource.present(key).iter().filter(|name| !name.is("")).map(|name| name.guard))
        };
        let set = keys[..names].iter().flat_map(|key| [is_set(old, key), is_set(new, key)]);
        let named = guards.all(set.chain([within]));
        let differs = When::any(guards, keys.iter().map(|key| self.differs(old.get(key), new.get(key), named)));
        When::surely(named).without(guards, differs)
    }

    pub fn keeps_name(&self, fate: &Fate<'a>) -> When {
        match fate.old.zip(fate.new) {
            Some((old, new)) if fate.replaced.is_possible() => self.share_name(old, new, fate.kept),
            _ => When::NEVER,
        }
    }
}
