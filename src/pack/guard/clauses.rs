//! Rules, blocks and clauses.

use std::cell::RefCell;
use std::rc::Rc;

use cloudformation_guard_lang::exprs::{
    AccessQuery, Block, BlockGuardClause, Conjunctions, GuardClause, GuardNamedRuleClause, LetExpr, LetValue,
    ParameterizedNamedRuleClause, QueryPart, Rule, RuleClause, TypeBlock, WhenConditions, WhenGuardClause,
};
use cloudformation_guard_lang::path_value::PathAwareValue as Literal;
use rustc_hash::FxHashMap;

use super::GuardFile;
use super::hit::{Hit, HitKind};
use super::outcome::{Logic, Outcome, Site, Truth};
use super::template::GuardInput;
use crate::budget::Refusal;
use crate::eval::Stack;

/// The sections of a template that no resource has as a key.
const SECTIONS: [&str; 7] = ["Resources", "Parameters", "Mappings", "Conditions", "Outputs", "Transform", "Globals"];

/// Blocks within blocks multiply what one rule finds.
const MOST_FAILURES: usize = 100_000;

/// Why a rule has no verdict.
pub enum Stop {
    Refused(Refusal),
    /// The rule itself cannot run on this input, for this reason.
    Broken(String),
}

pub type Judged<T> = Result<T, Stop>;
pub type Hits<'r> = Rc<[Hit<'r>]>;
type Outcomes<'r> = Rc<[Outcome<'r>]>;

/// One file's rules at work on one stack.
pub struct Evaluation<'r, 'a> {
    pub stack: &'r Stack<'a>,
    pub logic: Logic<'r, 'a>,
    pub file: &'r GuardFile,
    pub input: &'r GuardInput<'r>,
    /// Keeps the values that functions make.
    pub made: &'r typed_arena::Arena<Literal>,
    /// What `now()` gives, in seconds since 1970.
    pub now: i64,
    /// By name, and whether they were asked as a condition, the outcome of each rule of that name.
    pub outcomes: RefCell<FxHashMap<(&'r str, bool), Outcomes<'r>>>,
    /// The keys that queries such as `Resources[ name | … ]` have captured.
    pub captures: RefCell<FxHashMap<&'r str, Vec<Hit<'r>>>>,
}

/// Where queries start, and the variables that a block defines.
pub struct Scope<'s, 'r> {
    pub this: Hit<'r>,
    /// Its clauses decide whether something applies, as in a `when` or a filter.
    pub is_condition: bool,
    pub assignments: &'r [LetExpr<'r>],
    /// Each is worked out on first use, and is none while that goes on.
    pub values: RefCell<FxHashMap<&'r str, Option<Hits<'r>>>>,
    pub outer: Option<&'s Scope<'s, 'r>>,
}

impl<'s, 'r> Scope<'s, 'r> {
    pub fn new(this: Hit<'r>, assignments: &'r [LetExpr<'r>], outer: Option<&'s Self>) -> Self {
        let is_condition = outer.is_some_and(|outer| outer.is_condition);
        Self { this, is_condition, assignments, values: RefCell::default(), outer }
    }

    /// The same variables, with queries starting elsewhere.
    pub fn at(&'s self, this: Hit<'r>) -> Self {
        Self::new(Hit { when: Truth::TRUE, spelling: None, ..this.found() }, &[], Some(self))
    }

    /// The same variables, for a condition on this value.
    pub fn testing(&'s self, this: Hit<'r>) -> Self {
        Self { is_condition: true, ..self.at(this) }
    }

    /// The file's variables alone, for another rule.
    fn outside(&'s self, this: Hit<'r>) -> Self {
        Self { is_condition: self.is_condition, ..self.top().at(this) }
    }

    fn top(&self) -> &Self {
        self.outer.map_or(self, Self::top)
    }
}

type ClauseJudge<'r, 'a, T> = fn(&Evaluation<'r, 'a>, &'r T, &Scope<'_, 'r>) -> Judged<Outcome<'r>>;

impl<'r, 'a> Evaluation<'r, 'a> {
    pub fn proceed(&self) -> Judged<()> {
        self.stack.session.proceed().map_err(Stop::Refused)
    }

    /// Counts memory outside the arena whose size the template decides.
    pub fn charge(&self, bytes: usize) -> Judged<()> {
        self.stack.session.charge(bytes);
        self.proceed()
    }

    /// The outcome of each rule of one name.
    pub fn named_rule(&self, name: &'r str, scope: &Scope<'_, 'r>) -> Judged<Outcomes<'r>> {
        let key = (name, scope.is_condition);
        if let Some(known) = self.outcomes.borrow().get(&key) {
            return Ok(known.clone());
        }
        let rules = self.file.rules().guard_rules.iter().filter(|rule| rule.rule_name == name);
        let top = scope.outside(self.input.root);
        let outcomes: Rc<[_]> = rules.map(|rule| self.rule(rule, &top)).collect::<Judged<_>>()?;
        self.outcomes.borrow_mut().insert(key, outcomes.clone());
        Ok(outcomes)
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
        let condition = self.clauses(conditions, &scope.testing(scope.this), Self::condition)?;
        let applies = condition.passes;
        let outcome = if applies.is_possible() { self.logic.only_if(applies, body()?) } else { Outcome::SKIP };
        Ok(self.logic.all(vec![outcome, condition.unfit()]))
    }

    fn block<T>(
        &self,
        block: &'r Block<'r, T>,
        scope: &Scope<'_, 'r>,
        judge: ClauseJudge<'r, 'a, T>,
    ) -> Judged<Outcome<'r>> {
        self.clauses(&block.conjunctions, &Scope::new(scope.this, &block.assignments, Some(scope)), judge)
    }

    /// Lines must all hold, and within a line one of the clauses joined by `or`.
    pub fn clauses<T>(
        &self,
        lines: &'r Conjunctions<T>,
        scope: &Scope<'_, 'r>,
        judge: ClauseJudge<'r, 'a, T>,
    ) -> Judged<Outcome<'r>> {
        self.proceed()?;
        let line = |choices: &'r Vec<T>| match choices.as_slice() {
            [only] => judge(self, only, scope),
            _ => Ok(self.logic.some(choices.iter().map(|clause| judge(self, clause, scope)).collect::<Judged<_>>()?)),
        };
        if let [only] = lines.as_slice() {
            return line(only);
        }
        Ok(self.logic.all(lines.iter().map(line).collect::<Judged<_>>()?))
    }

    fn rule_clause(&self, clause: &'r RuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        match clause {
            RuleClause::Clause(clause) => self.clause(clause, scope),
            RuleClause::WhenBlock(conditions, block) => {
                self.when(Some(conditions), scope, || self.block(block, scope, Self::clause))
            }
            RuleClause::TypeBlock(typed) => self.type_block(typed, scope),
        }
    }

    /// Its `when` tests each resource, unless it names a section of the template, as it had to before cfn-guard 3.2.
    fn type_block(&self, typed: &'r TypeBlock<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let conditions = typed.conditions.as_ref();
        let is_about_template = conditions.into_iter().flatten().flatten().any(names_section);
        let (outer, inner) = if is_about_template { (conditions, None) } else { (None, conditions) };
        self.when(outer, scope, || {
            let mut resources = self.query(&typed.query, scope)?;
            resources.retain(Hit::is_found);
            if scope.is_condition {
                self.prefer_written(&mut resources);
            }
            self.each(&resources, true, |hit| {
                let scope = scope.at(hit);
                self.when(inner, &scope, || self.block(&typed.block, &scope, Self::clause))
            })
        })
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
            GuardClause::BlockClause(block) => self.block_clause(block, scope),
        }
    }

    fn block_clause(&self, clause: &'r BlockGuardClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let site = Site { line: clause.location.line, message: None };
        let hits = self.subjects(&clause.query, scope)?;
        let outcome = self.each(&hits, clause.query.match_all, |hit| {
            if !hit.is_found() || hit.kind == HitKind::Unfit {
                return Ok(self.logic.check(site, hit, Truth::FALSE));
            }
            self.block(&clause.block, &scope.at(hit), Self::clause)
        })?;
        let has_enough = if clause.not_empty { self.logic.any_of(&hits) } else { Truth::TRUE };
        Ok(self.logic.all(vec![outcome, self.logic.check(site, scope.this, has_enough).failures_only()]))
    }

    /// What a clause is about.
    pub fn subjects(&self, query: &'r AccessQuery<'r>, scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let mut hits = self.query(&query.query, scope)?;
        if scope.is_condition && query.match_all {
            self.prefer_written(&mut hits);
        }
        Ok(hits)
    }

    /// Drops what a loop, a snippet or a macro may add, wherever something is written out. A condition that holds for
    /// all that is written would otherwise be in doubt, and with it every failure behind it.
    pub fn prefer_written(&self, hits: &mut Vec<Hit<'r>>) {
        if !hits.iter().any(|hit| hit.is_hidden) {
            return;
        }
        let any_written = self.logic.any(hits.iter().filter(|hit| !hit.is_hidden).map(|hit| hit.when));
        for hit in hits.iter_mut().filter(|hit| hit.is_hidden) {
            hit.when = self.logic.without(hit.when, any_written);
        }
        hits.retain(|hit| hit.when.is_possible());
    }

    /// Judges each hit. All must pass, or with `some` one.
    pub fn each(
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

    /// Of several rules of one name, the first that is not skipped answers.
    fn reference(&self, named: &'r GuardNamedRuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let mut outcome = Outcome::SKIP;
        for next in self.named_rule(&named.dependent_rule, scope)?.iter() {
            let next = self.logic.only_if(self.logic.skips(&outcome), next.clone());
            outcome.passes = self.logic.or(outcome.passes, next.passes);
            outcome.failures.extend(next.failures);
        }
        if named.negation {
            return Ok(self.negation(named, outcome, scope));
        }
        if scope.is_condition {
            return Ok(outcome);
        }
        let mut place = scope.this;
        // Where the other rule was skipped, or fails elsewhere, this must fail all the same.
        if let Some(failure) = outcome.failures.first().filter(|failure| failure.value.guard == place.value.guard) {
            place = place.at(failure.value);
        }
        let mut own = self.logic.check(site_of(named), place, outcome.passes);
        own.failures.iter_mut().for_each(|failure| failure.add_messages(outcome.messages()));
        Ok(own)
    }

    fn call(&self, call: &'r ParameterizedNamedRuleClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let (named, rules) = (&call.named_rule, &self.file.rules().parameterized_rules);
        let Some(called) = rules.iter().rfind(|called| called.rule.rule_name == named.dependent_rule) else {
            return Ok(Outcome::SKIP);
        };
        // As in cfn-guard, the rule sees its caller's variables.
        let inner = scope.at(scope.this);
        for (name, argument) in called.parameter_names.iter().zip(&call.parameters) {
            let mut hits = self.operand(argument, scope)?;
            // cfn-guard passes a literal on as if a query had found it, though not a variable that holds one.
            if !matches!(argument, LetValue::AccessClause(_)) {
                hits.iter_mut().for_each(|hit| *hit = hit.found());
            }
            inner.values.borrow_mut().insert(name, Some(hits.into()));
        }
        let mut outcome = self.rule(&called.rule, &inner)?;
        if named.negation {
            return Ok(self.negation(named, outcome, scope));
        }
        for failure in &mut outcome.failures {
            let inner = std::mem::take(&mut failure.messages);
            failure.add_messages(named.custom_message.as_deref().into_iter().chain(inner));
        }
        Ok(outcome)
    }

    /// `not` before a rule's name: it fails where the rule passes.
    fn negation(
        &self,
        named: &'r GuardNamedRuleClause<'r>,
        outcome: Outcome<'r>,
        scope: &Scope<'_, 'r>,
    ) -> Outcome<'r> {
        let own = self.logic.check(site_of(named), scope.this, self.logic.not(outcome.passes));
        if scope.is_condition { self.logic.all(vec![own, outcome.unfit()]) } else { own }
    }
}

fn site_of<'r>(named: &'r GuardNamedRuleClause<'r>) -> Site<'r> {
    Site { line: named.location.line, message: named.custom_message.as_deref() }
}

fn names_section(condition: &WhenGuardClause) -> bool {
    let WhenGuardClause::Clause(clause) = condition else { return false };
    matches!(clause.access_clause.query.query.first(), Some(QueryPart::Key(key)) if SECTIONS.contains(&key.as_str()))
}
