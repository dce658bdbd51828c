//! What the stacks of one deployment share, and the bound on their work.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::{Guard, Guards, RegionWatch};
use crate::budget::{Budget, Refusal};
use crate::diagnostic::Sink;
use crate::registry::Registry;
use crate::source::Files;

pub struct Session<'a> {
    pub arena: &'a Bump,
    pub files: &'a Files<'a>,
    pub registry: &'static Registry,
    pub budget: &'a Budget,
    pub guards: Guards<'a>,
    pub sink: Sink,
    pub region_watch: RegionWatch,
    /// What the `Rules` sections let through. Nothing outside it is ever deployed.
    pub(super) assumed: Cell<Guard>,
    scopes: RefCell<FxHashMap<&'a str, u32>>,
    /// Bytes that are held outside the arena, or that were worked through and dropped.
    pub(super) charged: Cell<usize>,
}

impl<'a> Session<'a> {
    pub(super) fn new(arena: &'a Bump, files: &'a Files<'a>, registry: &'static Registry, budget: &'a Budget) -> Self {
        Self {
            arena,
            files,
            registry,
            budget,
            guards: Guards::default(),
            sink: Sink::default(),
            region_watch: RegionWatch::default(),
            assumed: Cell::new(Guard::ALWAYS),
            scopes: RefCell::default(),
            charged: Cell::new(0),
        }
    }

    /// The number of the stack with this label, which is never 0. Both sides of an update get the same.
    pub fn scope_of(&self, label: &'a str) -> u32 {
        let mut scopes = self.scopes.borrow_mut();
        let next = u32::try_from(scopes.len() + 1).unwrap_or(u32::MAX);
        *scopes.entry(label).or_insert(next)
    }

    /// Whether a guard holds for all the values that the `Rules` sections let through, within `reach`.
    pub fn always_holds(&self, reach: Guard, guard: Guard) -> bool {
        self.guards.implies(self.guards.and(reach, self.assumed.get()), guard)
    }

    /// Once this fails, every expression is opaque, so the caller must give up too.
    pub fn proceed(&self) -> Result<(), Refusal> {
        if self.has_room(0) {
            return Ok(());
        }
        self.budget.proceed()?;
        let detail =
            format!("evaluating a template builds more than {} bytes of values", self.budget.limits.evaluation_bytes);
        Err(Refusal::Limit { limit: "evaluation_bytes", detail })
    }

    /// Counts work whose size the input decides against the budget. False once it is spent.
    pub fn charge(&self, bytes: usize) -> bool {
        self.charged.set(self.charged.get().saturating_add(bytes));
        self.has_room(0)
    }

    pub(super) fn has_room(&self, bytes: usize) -> bool {
        let used = self.arena.allocated_bytes().saturating_add(self.charged.get()).saturating_add(bytes);
        used <= self.budget.limits.evaluation_bytes && !self.budget.is_stopped()
    }
}
