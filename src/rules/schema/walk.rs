//! The walk over a value and its schema, and the keywords that combine schemas.

use super::{Fault, Keyword, Violation};
use crate::eval::{Choice, Data, Guard, Guards, Value};
use crate::registry::{Combinations, ResourceType, Schema, Shape};
use crate::rules::api::requirement::is_set;

/// How many schemas may apply within each other. Only definitions that refer to themselves come near it.
const DEEPEST: usize = 300;
/// How many trials may stand within each other. Each may double the work.
const MOST_NESTED_ATTEMPTS: usize = 10;

/// Of one resource.
pub(super) const MOST_VIOLATIONS: usize = 20_000;

pub(super) struct Walk<'a, 'g> {
    pub guards: &'g Guards<'g>,
    pub definitions: Option<&'a ResourceType>,
    pub violations: Vec<Violation<'a>>,
    /// The values that a pattern could not be tried on.
    pub unusable: Vec<Value<'a>>,
    /// In a trial, when some value was not known well enough to say that it fits.
    doubt: Guard,
    /// It tests an `if` or a `not`, so a value that fits may lead to a fault.
    pub is_test: bool,
    attempts: usize,
    depth: usize,
}

/// How a value fares against one of several schemas.
struct Attempt<'a> {
    violations: Vec<Violation<'a>>,
    fails: Guard,
    holds: Guard,
}

impl<'a, 'g> Walk<'a, 'g> {
    pub fn new(guards: &'g Guards<'g>, definitions: Option<&'a ResourceType>) -> Self {
        Self {
            guards,
            definitions,
            violations: Vec::new(),
            unusable: Vec::new(),
            doubt: Guard::NEVER,
            is_test: false,
            attempts: 0,
            depth: 0,
        }
    }

    pub fn fault(&mut self, value: Value<'a>, fault: Fault<'a>) {
        self.fault_if(value, value.guard, fault);
    }

    pub fn fault_if(&mut self, value: Value<'a>, guard: Guard, fault: Fault<'a>) {
        if guard.is_possible() && self.violations.len() < MOST_VIOLATIONS {
            self.violations.push(Violation {
                value,
                guard,
                fault,
                is_doubtful: false,
                keyword: None,
                breaks_pattern: false,
            });
        }
    }

    /// Makes warnings of the violations that were found after the first `count`.
    pub fn make_doubtful_after(&mut self, count: usize) {
        self.violations[count..].iter_mut().for_each(|violation| violation.is_doubtful = true);
    }

    /// Notes the keyword by which the violations after the first `count` were found, unless an inner one has.
    pub fn credit_after(&mut self, count: usize, keyword: Keyword) {
        for violation in &mut self.violations[count..] {
            violation.keyword.get_or_insert(keyword);
        }
    }

    pub fn doubt(&mut self, value: Value) {
        if self.attempts > 0 {
            self.doubt = self.guards.or(self.doubt, value.guard);
        }
    }

    pub fn choice(&mut self, choice: &Choice<'a>, schema: &'a Schema) {
        choice.alternatives().iter().for_each(|&value| self.value(value, schema));
    }

    pub fn value(&mut self, value: Value<'a>, schema: &'a Schema) {
        match value.data {
            Data::Absent => {}
            _ if self.depth > DEEPEST || self.attempts > MOST_NESTED_ATTEMPTS => self.doubt(value),
            _ => {
                self.depth += 1;
                self.alternative(value, schema);
                self.depth -= 1;
            }
        }
    }

    /// Holds the value against the schema only where a further guard holds.
    pub fn value_where(&mut self, guard: Guard, value: Value<'a>, schema: &'a Schema) {
        if self.guards.implies(value.guard, guard) {
            self.value(value, schema);
        } else if self.guards.and(value.guard, guard).is_possible() {
            let violations = self.attempt(value, schema).violations;
            self.adopt(violations, guard);
        }
    }

    fn alternative(&mut self, value: Value<'a>, schema: &'a Schema) {
        if schema.never {
            return if value.is_present() { self.fault(value, Fault::Refused(Vec::new())) } else { self.doubt(value) };
        }
        let found_before = self.violations.len();
        if let Some(definition) = schema.reference.and_then(|index| self.definitions?.definition(index)) {
            self.value(value, definition);
        }
        if !super::scalars::fits_type(value, schema) {
            return self.fault(value, Fault::Type(schema));
        }
        match (value.data, value.shape()) {
            (Data::List(items), _) => self.list(value, items, schema),
            (Data::Map { members, .. }, _) => self.map(value, members, schema),
            (_, Shape::Scalar) if self.violations.len() == found_before => self.scalar(value, schema),
            (Data::Unknown(list), Shape::List) => {
                self.doubt(value);
                schema.items.iter().for_each(|item| self.value(value.with(list.member()), item));
            }
            _ => self.doubt(value),
        }
        if let Some(combinations) = &schema.combinations
            && (self.violations.len() == found_before || value.shape() != Shape::Scalar)
        {
            self.combinations(value, combinations);
        }
        if let Some(advised) = &schema.advised {
            self.advise(value, advised, found_before);
        }
    }

    /// Advice decides no trial, and adds nothing to a scalar that has been faulted.
    fn advise(&mut self, value: Value<'a>, advised: &'a Schema, found_before: usize) {
        let found = self.violations.len();
        if self.attempts == 0 && (found == found_before || value.shape() != Shape::Scalar) {
            self.value(value, advised);
            self.make_doubtful_after(found);
        }
    }

    fn combinations(&mut self, value: Value<'a>, schema: &'a Combinations) {
        for part in &schema.all_of {
            self.value(value, part);
        }
        for (branches, is_exclusive) in [(&schema.any_of, false), (&schema.one_of, true)] {
            if !branches.is_empty() {
                let found_before = self.violations.len();
                self.branches(value, branches, is_exclusive);
                self.credit_after(found_before, if is_exclusive { Keyword::OneOf } else { Keyword::AnyOf });
            }
        }
        if let Some(refused) = &schema.not {
            let holds = self.test(value, refused).holds;
            match &refused.required[..] {
                [first, .., last] => {
                    self.fault_if(value.get(last).or_unknown(), holds, Fault::Conflict(value.get(first).or_unknown()))
                }
                [only] => self.fault_if(value.get(only).or_unknown(), holds, Fault::Refused(keys_of(refused))),
                [] => self.fault_if(value, holds, Fault::Refused(keys_of(refused))),
            }
        }
        if let Some(condition) = &schema.condition {
            let Attempt { holds, fails, .. } = self.test(value, condition);
            for (consequence, guard) in [(&schema.then, holds), (&schema.otherwise, fails)] {
                if let Some(consequence) = consequence.as_ref()
                    && guard.is_possible()
                {
                    let mut violations = self.attempt(value, consequence).violations;
                    for violation in &mut violations {
                        if let Fault::Refused(deciding) = &mut violation.fault {
                            deciding.extend(keys_of(condition));
                        }
                    }
                    self.adopt(violations, guard);
                }
            }
        }
    }

    /// Whether any item surely or perhaps fits.
    pub fn may_fit(&mut self, item: Value<'a>, schema: &'a Schema) -> Guard {
        let fails = self.attempt(item, schema).fails;
        self.guards.without(item.guard, fails)
    }

    fn test(&mut self, value: Value<'a>, schema: &'a Schema) -> Attempt<'a> {
        let was_test = std::mem::replace(&mut self.is_test, true);
        let attempt = self.attempt(value, schema);
        self.is_test = was_test;
        attempt
    }

    fn attempt(&mut self, value: Value<'a>, schema: &'a Schema) -> Attempt<'a> {
        let Self { is_test, attempts, depth, .. } = *self;
        let mut inner = Walk { is_test, attempts: attempts + 1, depth, ..Walk::new(self.guards, self.definitions) };
        inner.value(value, schema);
        inner.violations.retain(|violation| !matches!(violation.fault, Fault::Deprecated));
        let fails = self.guards.any(inner.violations.iter().map(|violation| violation.guard));
        let unsure = self.guards.without(inner.doubt, fails);
        self.doubt(Value { guard: unsure, ..value });
        Attempt {
            violations: inner.violations,
            fails,
            holds: self.guards.without(self.guards.without(value.guard, fails), unsure),
        }
    }

    fn adopt(&mut self, violations: Vec<Violation<'a>>, guard: Guard) {
        let narrowed = violations
            .into_iter()
            .map(|violation| Violation { guard: self.guards.and(violation.guard, guard), ..violation });
        self.violations.extend(narrowed.filter(|violation| violation.guard.is_possible()));
    }

    fn branches(&mut self, value: Value<'a>, branches: &'a [Schema], is_exclusive: bool) {
        // Coercion lets one scalar fit several branches, so only those that name a key can conflict.
        let can_conflict = is_exclusive && value.members().is_some();
        let mut attempts = Vec::new();
        for branch in branches {
            attempts.push(self.attempt(value, branch));
            if !can_conflict && attempts.last().is_some_and(|attempt| !attempt.fails.is_possible()) {
                return;
            }
        }
        if can_conflict {
            self.conflicts(value, branches, &attempts);
        }
        let fails = self.guards.all(attempts.iter().map(|attempt| attempt.fails));
        if fails.is_possible() {
            self.explain_branches(value, attempts, fails);
        }
    }

    fn conflicts(&mut self, value: Value<'a>, branches: &'a [Schema], attempts: &[Attempt<'a>]) {
        let holding = branches.iter().zip(attempts).filter(|(_, attempt)| attempt.holds.is_possible());
        let keyed: Vec<_> =
            holding.filter_map(|(branch, attempt)| Some((branch.required.last()?, attempt.holds))).collect();
        if let [(first, first_holds), (second, second_holds), ..] = keyed[..]
            && first != second
        {
            let found_before = self.violations.len();
            self.fault_if(
                value.get(second).or_unknown(),
                self.guards.and(first_holds, second_holds),
                Fault::Conflict(value.get(first).or_unknown()),
            );
            // An empty list counts only where AWS holds the properties against the schema.
            if [first, second].iter().any(|key| !value.get(key).each().any(|it| is_set(&it))) {
                self.make_doubtful_after(found_before);
            }
        }
    }

    /// Says in one finding why no branch fits, or else what is wrong by the branch that comes nearest.
    fn explain_branches(&mut self, value: Value<'a>, attempts: Vec<Attempt<'a>>, fails: Guard) {
        let faults = || attempts.iter().filter_map(|attempt| attempt.violations.first());
        let missing: Option<Vec<_>> = faults()
            .map(|first| if let Fault::Missing { .. } = first.fault { Some(first.value.name) } else { None })
            .collect();
        let is_all_missing = attempts
            .iter()
            .flat_map(|attempt| &attempt.violations)
            .all(|violation| matches!(violation.fault, Fault::Missing { .. }));
        if let Some(mut keys) = missing
            && is_all_missing
            && attempts.iter().all(|attempt| attempt.violations.len() == 1)
        {
            keys.dedup();
            return self.fault_if(value, fails, Fault::MissingAll(keys));
        }
        let formats: Option<Vec<_>> = faults()
            .map(|first| if let Fault::Format(formats) = &first.fault { Some(formats.clone()) } else { None })
            .collect();
        if let Some(formats) = formats
            && value.shape() == Shape::Scalar
        {
            let found_before = self.violations.len();
            self.fault_if(value, fails, Fault::Format(formats.concat()));
            if faults().any(|first| first.is_doubtful) {
                self.make_doubtful_after(found_before);
            }
            return;
        }
        let distance = |attempt: &Attempt| {
            let weight = |violation: &Violation| match violation.fault {
                Fault::Type(_) if violation.value.span == value.span => 1_000,
                Fault::UnknownKey { .. } | Fault::NotAllowed(_) | Fault::Refused(_) | Fault::LacksItem => 3,
                Fault::Missing { .. } => 2,
                _ => 1,
            };
            attempt.violations.iter().map(weight).sum::<usize>()
        };
        if let Some(nearest) = attempts.into_iter().min_by_key(distance) {
            self.adopt(nearest.violations, fails);
        }
    }
}

/// The keys of a map that a schema looks at.
fn keys_of(schema: &Schema) -> Vec<&str> {
    let own = schema.required.iter().chain(schema.properties.iter().map(|(name, _)| name)).map(String::as_str);
    own.chain(schema.all_of().iter().chain(schema.any_of()).flat_map(keys_of)).collect()
}
