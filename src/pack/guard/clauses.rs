//! Rules, blocks and clauses.

use std::cell::RefCell;
use std::rc::Rc;

use cloudformation_guard_lang::exprs::{
    Block, Conjunctions, GuardAccessClause, GuardClause, GuardNamedRuleClause, LetExpr, ParameterizedNamedRuleClause,
    QueryPart, Rule, RuleClause, WhenConditions, WhenGuardClause,
};
use cloudformation_guard_lang::values::CmpOperator;
use rustc_hash::FxHashMap;

use super::GuardFile;
use super::outcome::{Failure, Logic, Outcome, Truth};
use super::query::Hit;
use crate::budget::Refusal;
use crate::eval::{Stack, Value};

/// Blocks within blocks multiply what one rule finds.
const MOST_FAILURES: usize = 100_000;

/// Why a rule has no verdict.
pub enum Stop {
    Refused(Refusal),
    /// The rule itself cannot run on this input, for this reason.
    Broken(String),
}

pub type Judged<T> = Result<T, Stop>;

/// One file's rules at work on one stack.
pub struct Run<'r, 'a> {
    pub stack: &'r Stack<'a>,
    pub logic: Logic<'r, 'a>,
    pub file: &'r GuardFile,
    /// What `now()` gives, in seconds since 1970.
    pub now: i64,
    pub outcomes: RefCell<FxHashMap<&'r str, Outcome<'r>>>,
    /// The keys that queries such as `Resources[ name | … ]` have captured.
    pub captures: RefCell<FxHashMap<&'r str, Vec<Hit<'r>>>>,
}

/// Where queries start, and the variables that a block defines.
pub struct Scope<'s, 'r> {
    pub this: Value<'r>,
    pub assignments: &'r [LetExpr<'r>],
    /// Each is worked out on first use.
    pub values: RefCell<FxHashMap<&'r str, Rc<[Hit<'r>]>>>,
    pub outer: Option<&'s Scope<'s, 'r>>,
}

impl<'s, 'r> Scope<'s, 'r> {
    pub fn new(this: Value<'r>, assignments: &'r [LetExpr<'r>], outer: Option<&'s Self>) -> Self {
        Self { this, assignments, values: RefCell::default(), outer }
    }

    /// The same variables, with queries starting elsewhere.
    pub fn at(&'s self, this: Value<'r>) -> Self {
        Self::new(this, &[], Some(self))
    }

    fn top(&self) -> &Self {
        self.outer.map_or(self, Self::top)
    }
}

type Judge<'r, 'a, T> = fn(&Run<'r, 'a>, &'r T, &Scope<'_, 'r>) -> Judged<Outcome<'r>>;

impl<'r, 'a> Run<'r, 'a> {
    /// The outcome of all the rules of one name.
    pub fn named_rule(&self, name: &'r str, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        if let Some(known) = self.outcomes.borrow().get(name) {
            return Ok(known.clone());
        }
        let rules = self.file.rules().guard_rules.iter().filter(|rule| rule.rule_name == name);
        let outcome = self.logic.all(rules.map(|rule| self.rule(rule, scope.top())).collect::<Judged<_>>()?);
        self.outcomes.borrow_mut().insert(name, outcome.clone());
        Ok(outcome)
    }

    fn rule(&self, rule: &'r Rule<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        self.when(rule.conditions.as_ref(), scope, || self.block(&rule.block, scope, Self::rule_clause))
    }

    fn when(
        &self,
        conditions: Option<&'r WhenConditions<'r>>,
        scope: &Scope<'_, 'r>,
        body: impl FnOnce() -> Judged<Outcome<'r>>,
    ) -> Judged<Outcome<'r>> {
        let Some(conditions) = conditions else { return body() };
        let applies = self.clauses(conditions, scope, Self::condition)?.passes;
        Ok(if applies.is_possible() { self.logic.only_if(applies, body()?) } else { Outcome::SKIP })
    }

    fn block<T>(&self, block: &'r Block<'r, T>, scope: &Scope<'_, 'r>, judge: Judge<'r, 'a, T>) -> Judged<Outcome<'r>> {
        self.clauses(&block.conjunctions, &Scope::new(scope.this, &block.assignments, Some(scope)), judge)
    }

    /// Lines must all hold, and within a line one of the clauses joined by `or`.
    pub fn clauses<T>(
        &self,
        lines: &'r Conjunctions<T>,
        scope: &Scope<'_, 'r>,
        judge: Judge<'r, 'a, T>,
    ) -> Judged<Outcome<'r>> {
        self.stack.session.proceed().map_err(Stop::Refused)?;
        let line = |choices: &'r Vec<T>| match choices.as_slice() {
            [only] => judge(self, only, scope),
            _ => Ok(self.logic.some(choices.iter().map(|clause| judge(self, clause, scope)).collect::<Judged<_>>()?)),
        };
        Ok(self.logic.all(lines.iter().map(line).collect::<Judged<_>>()?))
    }

    fn rule_clause(&self, clause: &'r RuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        match clause {
            RuleClause::Clause(clause) => self.clause(clause, scope),
            RuleClause::WhenBlock(conditions, block) => {
                self.when(Some(conditions), scope, || self.block(block, scope, Self::clause))
            }
            RuleClause::TypeBlock(typed) => self.when(typed.conditions.as_ref(), scope, || {
                let resources: Vec<_> = self.query(&typed.query, scope)?.into_iter().filter(Hit::is_found).collect();
                self.each(&resources, true, |hit| self.block(&typed.block, &scope.at(hit.value), Self::clause))
            }),
        }
    }

    fn condition(&self, clause: &'r WhenGuardClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        match clause {
            WhenGuardClause::Clause(clause) => self.access(clause, scope),
            WhenGuardClause::NamedRule(named) => self.reference(named, scope),
            WhenGuardClause::ParameterizedNamedRule(call) => self.call(call, scope),
        }
    }

    pub fn clause(&self, clause: &'r GuardClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        match clause {
            GuardClause::Clause(clause) => self.access(clause, scope),
            GuardClause::NamedRule(named) => self.reference(named, scope),
            GuardClause::ParameterizedNamedRule(call) => self.call(call, scope),
            GuardClause::WhenBlock(conditions, block) => {
                self.when(Some(conditions), scope, || self.block(block, scope, Self::clause))
            }
            GuardClause::BlockClause(each) => {
                let failure = |value| Failure { value, when: Truth::TRUE, line: each.location.line, message: None };
                let hits = self.query(&each.query.query, scope)?;
                let outcome = self.each(&hits, each.query.match_all, |hit| match self.resolve(hit).value {
                    missing if missing.is_absent() => Ok(self.logic.check(Truth::FALSE, failure(missing))),
                    found => self.block(&each.block, &scope.at(found), Self::clause),
                })?;
                let has_enough =
                    if each.not_empty { self.logic.any(hits.iter().map(|hit| hit.when)) } else { Truth::TRUE };
                let lack = Outcome { passes: Truth::FALSE, ..self.logic.check(has_enough, failure(scope.this)) };
                Ok(self.logic.all(vec![outcome, lack]))
            }
        }
    }

    /// Judges each hit. All must pass, or with `some` one.
    fn each(
        &self,
        hits: &[Hit<'r>],
        needs_all: bool,
        judge: impl Fn(Hit<'r>) -> Judged<Outcome<'r>>,
    ) -> Judged<Outcome<'r>> {
        let (mut outcomes, mut failures) = (Vec::with_capacity(hits.len()), 0);
        for &hit in hits {
            let outcome = self.logic.only_if(hit.when, judge(hit)?);
            failures += outcome.failures.len();
            if failures > MOST_FAILURES {
                return Err(Stop::Broken(format!("it fails in more than {MOST_FAILURES} places")));
            }
            outcomes.push(outcome);
        }
        Ok(if needs_all { self.logic.all(outcomes) } else { self.logic.some(outcomes) })
    }

    fn reference(&self, named: &'r GuardNamedRuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let outcome = self.named_rule(&named.dependent_rule, scope)?;
        let value = outcome.failures.first().map_or(scope.this, |failure| failure.value);
        // Where the other rule was skipped, or fails elsewhere, this must fail all the same.
        let value = if value.guard == scope.this.guard { value } else { scope.this };
        let failure =
            Failure { value, when: Truth::TRUE, line: named.location.line, message: named.custom_message.as_deref() };
        Ok(self.logic.check(self.logic.negated_if(named.negation, outcome.passes), failure))
    }

    fn call(&self, call: &'r ParameterizedNamedRuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let (named, rules) = (&call.named_rule, &self.file.rules().parameterized_rules);
        let Some(called) = rules.iter().find(|called| called.rule.rule_name == named.dependent_rule) else {
            return Ok(Outcome::SKIP);
        };
        let inner = scope.top().at(scope.this);
        for (name, argument) in called.parameter_names.iter().zip(&call.parameters) {
            inner.values.borrow_mut().insert(name, self.operand(argument, scope)?.into());
        }
        let (mut outcome, message) = (self.rule(&called.rule, &inner)?, named.custom_message.as_deref());
        if named.negation {
            let failure = Failure { value: scope.this, when: Truth::TRUE, line: named.location.line, message };
            return Ok(self.logic.check(self.logic.negated_if(true, outcome.passes), failure));
        }
        outcome.failures.iter_mut().for_each(|failure| failure.message = message.or(failure.message));
        Ok(outcome)
    }

    fn access(&self, clause: &'r GuardAccessClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let access = &clause.access_clause;
        let (operator, is_negated) = (access.comparator.0, access.comparator.1 != clause.negation);
        let (parts, needs_all) = (access.query.query.as_slice(), access.query.match_all);
        let (line, message) = (access.location.line, access.custom_message.as_deref());
        let check = |holds, value| self.logic.check(holds, Failure { value, when: Truth::TRUE, line, message });
        let left: Vec<_> = self.query(parts, scope)?.into_iter().map(|hit| self.resolve(hit)).collect();

        let Some(right) = &access.compare_with else {
            if operator != CmpOperator::Empty || !is_selection(parts) {
                let test = |value| self.logic.negated_if(is_negated, self.unary(operator, value));
                return self.each(&left, needs_all, |hit| Ok(check(test(hit.value), hit.value)));
            }
            // Of a selection, `empty` asks whether anything was selected.
            let test = |value| self.logic.negated_if(!is_negated, self.unary(CmpOperator::Exists, value));
            let selected = self.each(&left, needs_all, |hit| Ok(check(test(hit.value), hit.value)))?;
            let is_void = self.logic.negated_if(true, self.logic.any(left.iter().map(|hit| hit.when)));
            let void = self.logic.only_if(is_void, check(Truth::of(!is_negated), scope.this));
            return Ok(self.logic.all(vec![selected, void]));
        };
        let right = self.operand(right, scope)?;
        let left = self.spread(left, operator, &right);
        let outcome = self.each(&left, needs_all, |hit| {
            Ok(check(self.binary((operator, is_negated), hit.value, &right)?, hit.value))
        })?;
        Ok(self.logic.only_if(self.logic.any(right.iter().map(|hit| hit.when)), outcome))
    }
}

fn is_selection(parts: &[QueryPart]) -> bool {
    match parts {
        [.., QueryPart::Filter(..) | QueryPart::MapKeyFilter(..)] => true,
        [only] => only.is_variable(),
        _ => false,
    }
}
