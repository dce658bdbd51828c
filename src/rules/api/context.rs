//! What each kind of check may know. The types keep a check from looking further than its phase allows.

use std::ops::Deref;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::policy::Policy;
use crate::budget::Budget;
use crate::catalogue::Constraint;
use crate::diagnostic::Sink;
use crate::eval::{Draft, Environment, Guard, Guards, Resource, Session, Stack, Value};
use crate::registry::{Region, Registry};
use crate::request::{Inventory, Request};
use crate::source::{Files, Span};
use crate::template::cfn_lint::Site;
use crate::template::{Pseudo, Template};

/// For a check on a template's text.
pub struct TemplateCx<'c, 'a> {
    pub template: &'c Template<'a>,
    pub files: &'c Files<'a>,
    pub registry: &'static Registry,
    pub budget: &'c Budget,
    pub sink: &'c Sink,
}

/// For a check on one resource. It reaches another resource only through a reference, with [`Cx::target`].
#[derive(Clone, Copy)]
pub struct Cx<'a> {
    stack: &'a Stack<'a>,
    pub session: &'a Session<'a>,
    pub environment: Environment<'a>,
    pub registry: &'static Registry,
    pub policy: &'a dyn Policy,
    pub inventory: &'a Inventory,
    pub as_of: Date,
}

/// For a check on a whole stack. It is a [`Cx`] too.
#[derive(Clone, Copy)]
pub struct StackCx<'a> {
    cx: Cx<'a>,
    pub stack: &'a Stack<'a>,
    pub template: &'a Template<'a>,
    /// It is deployed with its parent, in the same account and region.
    pub is_nested: bool,
    /// Deployed resources that an update deletes only after it has made the new ones.
    pub leaving: &'a [Resource<'a>],
}

impl<'a> StackCx<'a> {
    pub fn new(stack: &'a Stack<'a>, request: &'a Request, policy: &'a dyn Policy, is_nested: bool) -> Self {
        let Stack { session, environment, template, .. } = *stack;
        let Request { ref inventory, as_of, registry, .. } = *request;
        Self {
            cx: Cx { stack, session, environment, registry, policy, inventory, as_of },
            stack,
            template,
            is_nested,
            leaving: &[],
        }
    }

    /// The resources of one type that may be created, after those that are leaving.
    pub fn resources_of(&self, type_name: &str) -> impl Iterator<Item = &'a Resource<'a>> {
        let leaving = self.leaving.iter().filter(move |resource| resource.type_name == type_name);
        leaving.chain(self.stack.resources_of(type_name))
    }

    /// Whether a resource is, or may be created after, one whose index is wanted. Any detour and any condition counts.
    pub fn waits_for(&self, resource: &Resource, is_wanted: impl Fn(usize) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![resource.index], FxHashSet::default());
        while let Some(index) = pending.pop() {
            let needs = &self.template.dependencies[index];
            if is_wanted(index) || !self.session.charge(needs.len()) {
                return true;
            }
            pending.extend(needs.iter().filter(|&&next| seen.insert(next)));
        }
        false
    }
}

impl<'a> Deref for StackCx<'a> {
    type Target = Cx<'a>;

    fn deref(&self) -> &Cx<'a> {
        &self.cx
    }
}

impl<'a> Cx<'a> {
    pub fn guards(&self) -> &'a Guards<'a> {
        &self.session.guards
    }

    pub fn files(&self) -> &'a Files<'a> {
        self.session.files
    }

    /// A check that asks for it runs in every region of a request, so ask last. The partition is free to read.
    pub fn region(&self) -> Option<Region> {
        self.stack.region()
    }

    /// The value of a pseudo parameter, if it is known.
    pub fn pseudo(&self, pseudo: Pseudo) -> Option<&'a str> {
        self.environment.pseudo(pseudo, &self.session.region_watch)
    }

    /// See [`Stack::report`].
    pub fn report(&self, broken: &'static Constraint, value: Value, message: impl Into<String>) -> Draft<'_, 'a> {
        self.stack.report(broken, value, message)
    }

    /// See [`Stack::report_use`].
    pub fn report_use(&self, broken: &'static Constraint, value: Value, message: impl Into<String>) -> Draft<'_, 'a> {
        self.stack.report_use(broken, value, message)
    }

    /// See [`Stack::report_choice`].
    pub fn report_choice(
        &self,
        broken: &'static Constraint,
        value: Value,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        self.stack.report_choice(broken, value, message)
    }

    /// See [`Stack::report_at`].
    pub fn report_at(
        &self,
        broken: &'static Constraint,
        span: Span,
        reach: Guard,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        self.stack.report_at(broken, span, reach, message)
    }

    /// The resource of this stack that a value is the `Ref` or an attribute of.
    pub fn target(&self, value: Value) -> Option<&'a Resource<'a>> {
        self.stack.target(value)
    }

    /// Each alternative at a path that refers to a resource of this type, with that resource.
    pub fn targets<'v>(&self, owner: &Value<'v>, path: &'v str, type_name: &str) -> Vec<(Value<'v>, &'a Resource<'a>)> {
        let resolve = |value| Some((value, self.target(value).filter(|target| target.type_name == type_name)?));
        owner.at(path).into_iter().filter_map(resolve).collect()
    }

    /// The resources that one names in `DependsOn`. None stands for one that is never created.
    pub fn awaited_by(&self, resource: &Resource) -> impl Iterator<Item = Option<&'a Resource<'a>>> {
        resource.declaration.depends_on.iter().map(|&(index, _)| self.stack.resource(index))
    }

    /// The value where a further guard holds, such as that of the reference which led to it. What it contains keeps its
    /// own guards.
    pub fn narrow<'v>(&self, value: Value<'v>, guard: Guard) -> Value<'v> {
        Value { guard: self.guards().and(value.guard, guard), ..value }
    }

    /// Like [`Cx::narrow`], for all that the value contains too.
    pub fn only_where<'v>(&self, value: Value<'v>, guard: Guard) -> Value<'v>
    where
        'a: 'v,
    {
        self.stack.only_where(value, guard)
    }

    /// See [`Stack::subject`].
    pub fn subject(&self, value: Value) -> String {
        self.stack.subject(value)
    }

    /// The keys and functions that a place is written under.
    pub fn site(&self, span: Span) -> Site<'a> {
        Site::of(&self.stack.template.written, span)
    }

    pub fn uses_transform(&self, name: &str) -> bool {
        self.stack.template.expansion.uses(name)
    }

    /// Whether a transform made it.
    pub fn is_generated(&self, resource: &Resource) -> bool {
        self.stack.template.expansion.generated.contains(resource.name)
    }

    pub fn has_condition(&self, name: &str) -> bool {
        self.stack.template.conditions.iter().any(|condition| condition.name == name)
    }
}
