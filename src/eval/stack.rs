//! One template under one set of values.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::Cached;
use super::expressions::Slot;
use super::verdict::Verdicts;
use super::{Choice, Data, Environment, Guard, Guards, RegionWatch, Session, Source, Unknown, Value};
use crate::registry::{Additional, Region, ResourceType};
use crate::source::{Files, Span};
use crate::template::{self, Existence, Member, Template};
use crate::words::near_miss;

/// An output that the deployment may have.
#[derive(Clone, Copy, Debug)]
pub struct Output<'a> {
    pub declaration: &'a template::Output<'a>,
    pub value: Choice<'a>,
    /// The name under which it is exported.
    pub export: Option<Choice<'a>>,
}

/// A resource that the deployment may create.
#[derive(Clone, Copy, Debug)]
pub struct Resource<'a> {
    pub index: usize,
    pub name: &'a str,
    pub type_name: &'a str,
    pub declaration: &'a template::Resource<'a>,
    /// The type's schema in the stack's region.
    pub facts: Option<&'a ResourceType>,
    /// One map for all conditions. Its guard says when the resource exists, and its name is the resource's.
    pub properties: Value<'a>,
    /// `Properties` as it is written, which an `Fn::If` may choose as a whole.
    pub written: Choice<'a>,
    /// A map of `Metadata` and the policies.
    pub attributes: Value<'a>,
}

/// So that `resource.at("Timeout")` reads a property.
impl<'a> Deref for Resource<'a> {
    type Target = Value<'a>;

    fn deref(&self) -> &Value<'a> {
        &self.properties
    }
}

/// A value that is read from a stack outside this tree.
#[derive(Clone, Copy, Debug)]
pub enum Import<'a> {
    /// The name of an export.
    Export(Choice<'a>),
    /// The map that `Fn::GetStackOutput` is given.
    Output(Value<'a>),
}

/// Tells what an import is, where another stack is known to give it.
pub type ImportKinds<'a> = &'a dyn Fn(Import<'a>) -> Option<Unknown<'a>>;

/// One side of an `Fn::If` that was evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub span: Span,
    /// The index of its condition, if that is known.
    pub condition: Option<u32>,
    /// It is the side that is taken when the condition holds.
    pub is_true: bool,
    pub is_reached: bool,
}

/// One resource's need of another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dependency {
    pub to: usize,
    pub span: Span,
    pub guard: Guard,
}

pub struct Stack<'a> {
    pub session: &'a Session<'a>,
    pub template: &'a Template<'a>,
    pub environment: Environment<'a>,
    /// When the stack exists.
    pub guard: Guard,
    pub id: u32,
    /// A parameter that is given no value is filled in on first use, with all that it may be.
    pub(super) arguments: Vec<Cached<Choice<'a>>>,
    pub(super) conditions: Vec<Cached<Guard>>,
    existence: Vec<Cached<Guard>>,
    resources: Vec<Cached<Option<&'a Resource<'a>>>>,
    outputs: Cached<&'a [Output<'a>]>,
    /// By the index of a nested stack, the map of its outputs.
    pub(super) nested_outputs: RefCell<FxHashMap<usize, Value<'a>>>,
    pub(super) import_kinds: Cell<Option<ImportKinds<'a>>>,
    /// The resource that is being evaluated. None for an output.
    pub(super) current: Cell<Option<usize>>,
    /// The resource whose own checks are running.
    pub checked: Cell<Option<usize>>,
    /// The name of the condition or resource that is being evaluated, and how many guards each has left undecided.
    pub(super) part: Cell<&'a str>,
    pub(super) undecided: RefCell<FxHashMap<&'a str, u32>>,
    /// By resource index. Kept only for a template that may have a cycle.
    pub(super) dependencies: RefCell<FxHashMap<usize, Vec<Dependency>>>,
    pub(super) imports: RefCell<Vec<Import<'a>>>,
    pub(super) branches: RefCell<Vec<Branch>>,
    pub(super) verdicts: Verdicts,
}

fn unset<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

impl<'a> Stack<'a> {
    /// Give it its arguments with [`Stack::bind`], then call [`Stack::start`].
    pub fn new(
        session: &'a Session<'a>,
        template: &'a Template<'a>,
        environment: Environment<'a>,
        guard: Guard,
    ) -> Self {
        Self {
            session,
            template,
            environment,
            guard,
            id: session.scope_of(environment.label),
            arguments: unset(template.parameters.len()),
            conditions: unset(template.conditions.len()),
            existence: unset(template.resources.len()),
            resources: unset(template.resources.len()),
            outputs: Cached::default(),
            nested_outputs: RefCell::default(),
            import_kinds: Cell::new(None),
            current: Cell::new(None),
            checked: Cell::new(None),
            part: Cell::new(""),
            undecided: RefCell::default(),
            dependencies: RefCell::default(),
            imports: RefCell::default(),
            branches: RefCell::default(),
            verdicts: Verdicts::default(),
        }
    }

    pub fn guards(&self) -> &'a Guards<'a> {
        &self.session.guards
    }

    pub fn files(&self) -> &'a Files<'a> {
        self.session.files
    }

    pub(super) fn watch(&self) -> &'a RegionWatch {
        &self.session.region_watch
    }

    pub fn region(&self) -> Option<Region> {
        self.environment.region(self.watch())
    }

    /// When the resource at this index is created.
    pub fn exists(&self, index: usize) -> Guard {
        let declaration = &self.template.resources[index];
        let guard = || self.within(declaration.name, || self.guard_of(declaration.existence));
        self.existence[index].get_or_init(self.watch(), guard)
    }

    pub(super) fn within<T>(&self, part: &'a str, work: impl FnOnce() -> T) -> T {
        let outer = self.part.replace(part);
        let result = work();
        self.part.set(outer);
        result
    }

    pub fn guard_of(&self, existence: Existence) -> Guard {
        match existence {
            Existence::Always => self.guard,
            Existence::When(condition) => self.condition(Some(condition)),
            Existence::Unknown => self.condition(None),
        }
    }

    /// Evaluates it on first use. None if it is never created.
    pub fn resource(&self, index: usize) -> Option<&'a Resource<'a>> {
        self.resources.get(index)?.get_or_init(self.watch(), || {
            if self.exists(index).is_possible() {
                let resource = self.within(self.template.resources[index].name, || self.evaluate_resource(index));
                Some(&*self.session.arena.alloc(resource))
            } else {
                None
            }
        })
    }

    /// The resources that may be created.
    pub fn resources(&self) -> impl Iterator<Item = &'a Resource<'a>> {
        (0..self.resources.len()).filter_map(|index| self.resource(index))
    }

    /// The properties of its resources, and the values of its outputs.
    pub fn all_values(&self) -> impl Iterator<Item = Choice<'a>> {
        self.resources().map(|resource| resource.written).chain(self.outputs().iter().map(|output| output.value))
    }

    /// The resources of one type that may be created.
    pub fn resources_of(&self, type_name: &str) -> impl Iterator<Item = &'a Resource<'a>> {
        let declared = self.template.resources.iter().enumerate();
        declared
            .filter(move |(_, resource)| resource.type_name == type_name)
            .filter_map(|(index, _)| self.resource(index))
    }

    /// The resource of this stack that a value is the `Ref` or an attribute of.
    pub fn target(&self, value: Value) -> Option<&'a Resource<'a>> {
        match value.unknown()?.source {
            Source::Resource { stack, index, .. } if stack == self.id => self.resource(index),
            _ => None,
        }
    }

    fn evaluate_resource(&self, index: usize) -> Resource<'a> {
        let declaration = &self.template.resources[index];
        let reach = self.exists(index);
        self.current.set(Some(index));
        for &(other, span) in &declaration.depends_on {
            self.depend_on(other, span, reach);
        }
        let facts = declaration.facts.map(|facts| self.regional_facts(declaration.type_name).unwrap_or(facts));
        let written = self.member(&Member { key: declaration.name, ..declaration.properties }, reach);
        let slot = Slot { name: declaration.name, key_span: declaration.key_span, reach };
        let attributes = self.evaluate(&declaration.attributes, slot).or_unknown();
        self.current.set(None);
        let written = written.map(self.session.arena, |properties| match facts {
            _ if properties.is_absent() => properties.with(Data::Map { members: &[], is_open: false }),
            Some(facts) => self.with_misspelt(properties, facts),
            None => properties,
        });
        let properties = written.only().unwrap_or_else(|| self.as_one_map(written));
        Resource {
            index,
            name: declaration.name,
            type_name: declaration.type_name,
            declaration,
            facts,
            properties,
            written,
            attributes,
        }
    }

    /// None for a type that is the same in every region.
    fn regional_facts(&self, type_name: &str) -> Option<&'static ResourceType> {
        let registry = self.session.registry;
        if self.environment.partition().is_none() || !registry.varies_by_region(type_name) {
            return None;
        }
        registry.resource_type(type_name, self.region())
    }

    /// A choice of maps as a map of choices.
    fn as_one_map(&self, maps: Choice<'a>) -> Value<'a> {
        let (arena, mut seen) = (self.session.arena, FxHashSet::default());
        let firsts = maps.each().flat_map(|map| map.members().unwrap_or_default()).filter(|it| seen.insert(it.name()));
        let merged = firsts.take_while(|_| self.session.charge(maps.alternatives().len())).map(|first| {
            let whole = Value { guard: maps.guard(), reach: maps.guard(), ..first.or_unknown() };
            let alternatives: Vec<_> = maps.each().flat_map(|map| map.get(first.name()).each()).collect();
            Choice::among(arena, &alternatives, whole)
        });
        let members = arena.alloc_slice_copy(&merged.collect::<Vec<_>>());
        let is_open = !maps.each().all(|map| matches!(map.data, Data::Map { is_open: false, .. }));
        maps.or_unknown().with(Data::Map { members, is_open })
    }

    /// Adds an opaque value for each property that is there under a wrong name, so that no rule misses it.
    fn with_misspelt(&self, properties: Value<'a>, facts: &'a ResourceType) -> Value<'a> {
        let (Data::Map { members, is_open }, Additional::Refused) = (properties.data, &facts.schema.additional) else {
            return properties;
        };
        let unset = || {
            facts
                .schema
                .properties
                .iter()
                .map(|(name, _)| name.as_str())
                .filter(|name| members.iter().all(|member| member.name() != *name))
        };
        let misspelt = members.iter().filter(|member| facts.schema.property(member.name()).is_none()).take(10);
        let meant: Vec<_> = misspelt
            .filter_map(|member| {
                let name = near_miss(member.name(), unset())?.text;
                Some(Value { name, ..member.or_unknown().with(Data::OPAQUE) }.into())
            })
            .collect();
        if meant.is_empty() {
            return properties;
        }
        properties
            .with(Data::Map { members: self.session.arena.alloc_slice_copy(&[members, &meant].concat()), is_open })
    }

    /// Evaluates them on first use.
    pub fn outputs(&self) -> &'a [Output<'a>] {
        let evaluate = |declaration: &'a template::Output<'a>| {
            let reach = Some(self.guard_of(declaration.existence)).filter(|guard| guard.is_possible())?;
            let value = self.member(&Member { key: declaration.name, ..declaration.value }, reach);
            Some(Output {
                declaration,
                value,
                export: declaration.export.as_ref().map(|name| self.member(name, reach)),
            })
        };
        self.outputs.get_or_init(self.watch(), || {
            self.session.arena.alloc_slice_copy(
                &self
                    .template
                    .outputs
                    .iter()
                    .filter_map(|output| self.within(output.name, || evaluate(output)))
                    .collect::<Vec<_>>(),
            )
        })
    }

    /// Says what a nested stack gives, before anything that reads it is evaluated. An output that does
    /// not always exist has a narrower guard than the map.
    pub fn set_nested_outputs(&self, index: usize, outputs: Value<'a>) {
        self.nested_outputs.borrow_mut().insert(index, outputs);
    }

    /// Call it before anything is evaluated.
    pub fn set_import_kinds(&self, kinds: ImportKinds<'a>) {
        self.import_kinds.set(Some(kinds));
    }

    pub fn take_branches(&self) -> Vec<Branch> {
        self.branches.take()
    }

    pub fn take_imports(&self) -> Vec<Import<'a>> {
        self.imports.take()
    }
}
