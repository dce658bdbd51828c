//! The operators with two sides, over all that the queries on each side have found.

use cloudformation_guard_lang::values::CmpOperator;

use super::clauses::{Evaluation, Judged, Scope};
use super::compare::{Answer, is_substring, order};
use super::hit::{Hit, HitKind};
use super::operators::Test;
use super::outcome::{Outcome, Site, Truth};
use crate::eval::Data;
use crate::registry::Shape;
use crate::source::ScalarType;

impl<'r> Evaluation<'r, '_> {
    pub fn binary(
        &self,
        test: Test<'r>,
        left: &[Hit<'r>],
        right: &[Hit<'r>],
        scope: &Scope<'_, 'r>,
    ) -> Judged<Outcome<'r>> {
        // Most clauses that run are a filter's `Type == '…'`.
        if let ([single], Some(wanted)) = (left, constant(right))
            && test.operator == CmpOperator::Eq
            && single.value.text().is_some()
            && !wanted.is_list()
        {
            return Ok(self.ask(test, *single, self.equal(*single, wanted)?));
        }
        let logic = self.logic;
        let fail = |hit: Hit<'r>, when| logic.check(test.site, hit.under(logic.and(hit.when, when)), Truth::FALSE);
        let fail_each = |hits: &[Hit<'r>], when| hits.iter().map(|&hit| fail(hit, when)).collect::<Vec<_>>();
        let [(found, missing), (wanted, unresolved)] =
            [left, right].map(|hits| hits.iter().partition::<Vec<Hit>, _>(|hit| hit.is_found()));
        let mut results = self.compare(test, &found, &wanted, scope)?;
        results.extend(fail_each(&missing, Truth::TRUE));
        if !unresolved.is_empty() {
            let is_ordering = !matches!(test.operator, CmpOperator::Eq | CmpOperator::In);
            let subjects = if is_ordering { self.flatten_all(&found) } else { found.clone() };
            results.extend(fail_each(&subjects, logic.any_of(&unresolved)));
        }
        // An empty list gives nothing to compare, which is enough for all and not for `some`.
        let outcome = if test.needs_all {
            let failures = logic.all(results).failures;
            Outcome { passes: logic.not(logic.fails(&failures)), failures }
        } else {
            results.extend(fail_each(&found, Truth::TRUE));
            logic.some(results)
        };
        let has_right = logic.any_of(right);
        let mut outcomes = vec![logic.only_if(logic.and(logic.any_of(left), has_right), outcome)];
        // Where the right side finds nothing, no value on the left can match it.
        if !test.is_negated && !scope.is_condition && has_right.surely != Truth::TRUE.surely {
            outcomes.extend(fail_each(left, logic.not(has_right)));
        }
        Ok(logic.all(outcomes))
    }

    /// One outcome for each comparison of which `some` needs one.
    fn compare(
        &self,
        test: Test<'r>,
        left: &[Hit<'r>],
        right: &[Hit<'r>],
        scope: &Scope<'_, 'r>,
    ) -> Judged<Vec<Outcome<'r>>> {
        let equal = |left, right| Ok(self.ask(test, blamed(left, right), self.equal(left, right)?));
        let contained = |left, right| self.contained(test, left, right);
        match (test.operator, constant(left), constant(right)) {
            (CmpOperator::Eq, None, None) => Ok(vec![self.same_values(test, left, right, scope)?]),
            (CmpOperator::Eq, Some(_), Some(_)) => self.pairs(left, right, equal),
            (CmpOperator::Eq, Some(list), None) if list.is_list() => self.pairs(left, right, equal),
            (CmpOperator::Eq, None, Some(list)) if list.is_list() => {
                self.pairs(left, right, |left, list| equal(left, self.unwrapped_for(left, list)))
            }
            (CmpOperator::Eq, ..) => self.pairs(&self.flatten_all(left), &self.flatten_all(right), equal),
            (CmpOperator::In, None, None) => {
                let is_within = |hit| self.any_pair(hit, right, |left, right| self.is_contained(left, right));
                Ok(vec![self.each(left, true, |hit| Ok(self.ask(test, hit, is_within(hit)?)))?])
            }
            (CmpOperator::In, Some(list), None) if list.is_list() && !right.iter().any(Hit::is_list) => {
                Ok(vec![self.all_among(test, list, right)?])
            }
            (CmpOperator::In, constant, Some(text)) if is_string(text) && constant.is_none_or(is_string) => {
                self.pairs(&self.flatten_all(left), right, |part, whole| {
                    Ok(self.ask(test, part, is_substring(part, whole)))
                })
            }
            (CmpOperator::In, ..) => self.pairs(left, right, contained),
            (operator, ..) => self.pairs(&self.flatten_all(left), &self.flatten_all(right), |left, right| {
                Ok(self.ask(test, blamed(left, right), order(operator, left, right)))
            }),
        }
    }

    fn flatten_all(&self, hits: &[Hit<'r>]) -> Vec<Hit<'r>> {
        hits.iter().flat_map(|&hit| self.flatten(hit)).collect()
    }

    /// A single value is compared with the item of a list of one.
    fn unwrapped_for(&self, single: Hit<'r>, list: Hit<'r>) -> Hit<'r> {
        match self.flatten(list)[..] {
            [only] if single.value.shape() == Shape::Scalar => Hit { kind: list.kind, ..only },
            _ => list,
        }
    }

    /// Judges each value on the left against each on the right, where both are there.
    fn pairs(
        &self,
        left: &[Hit<'r>],
        right: &[Hit<'r>],
        judge: impl Fn(Hit<'r>, Hit<'r>) -> Judged<Outcome<'r>>,
    ) -> Judged<Vec<Outcome<'r>>> {
        let mut outcomes = Vec::new();
        for &left in left {
            self.charge(right.len().saturating_sub(1) * size_of::<Hit>())?;
            for &right in right {
                let when = self.logic.and(left.when, right.when);
                if when.is_possible() {
                    outcomes.push(judge(left.under(when), right.under(when))?);
                }
            }
        }
        Ok(outcomes)
    }

    /// Where the test holds of the hit and one of the others.
    fn any_pair(
        &self,
        hit: Hit<'r>,
        others: &[Hit<'r>],
        test: impl Fn(Hit<'r>, Hit<'r>) -> Judged<Truth>,
    ) -> Judged<Truth> {
        self.proceed()?;
        others
            .iter()
            .try_fold(Truth::FALSE, |any, &other| Ok(self.logic.or(any, self.logic.and(other.when, test(hit, other)?))))
    }

    fn is_among(&self, hit: Hit<'r>, others: &[Hit<'r>]) -> Judged<Truth> {
        self.any_pair(hit, others, |hit, other| Ok(self.equal(hit, other)?.holds))
    }

    /// `in` for one value on each side.
    fn contained(&self, test: Test<'r>, left: Hit<'r>, right: Hit<'r>) -> Judged<Outcome<'r>> {
        if !right.is_list() {
            let is_incomparable = left.is_list() && (right.literal.is_some() || right.value.unknown().is_none());
            let answer = if is_incomparable { Answer::INCOMPARABLE } else { self.equal(left, right)? };
            return Ok(self.ask(test, blamed(left, right), answer));
        }
        let items = self.children(right.under(Truth::TRUE));
        if left.is_list() && !items.first().is_some_and(Hit::is_list) {
            return self.all_among(test, left, &items);
        }
        Ok(self.ask(test, blamed(left, right), self.is_among(left, &items)?))
    }

    fn is_contained(&self, left: Hit<'r>, right: Hit<'r>) -> Judged<Truth> {
        let site = Site { line: 0, message: None };
        let test = Test { operator: CmpOperator::In, is_negated: false, needs_all: true, site };
        Ok(self.contained(test, left.under(Truth::TRUE), right.under(Truth::TRUE))?.passes)
    }

    /// A list is `in` another if all its items are, and `not in` it if it has items and none is.
    fn all_among(&self, test: Test<'r>, list: Hit<'r>, others: &[Hit<'r>]) -> Judged<Outcome<'r>> {
        let items = self.children(list);
        let each = self.each(&items, true, |item| Ok(self.ask(test, item, self.is_among(item, others)?)))?;
        let is_empty = self.logic.without(list.when, self.logic.any_of(&items));
        Ok(self.logic.all(vec![each, self.ask(test, list.under(is_empty), true)]))
    }

    /// Two queries are `==` if the one with more results, or else the right one, has no value that the other lacks.
    /// They are `!=` if they share none.
    fn same_values(
        &self,
        test: Test<'r>,
        left: &[Hit<'r>],
        right: &[Hit<'r>],
        scope: &Scope<'_, 'r>,
    ) -> Judged<Outcome<'r>> {
        let logic = self.logic;
        let within = |hits, others| self.each(hits, true, |hit| Ok(self.ask(test, hit, self.is_among(hit, others)?)));
        let lefts = within(left, right)?;
        if test.is_negated {
            return Ok(lefts);
        }
        let rights = within(right, left)?;
        let is_left_longer = self.tally(left, scope).exceeds(&self.tally(right, scope));
        let (left_fails, right_fails) = (logic.fails(&lefts.failures), logic.fails(&rights.failures));
        let fails = logic.any([
            logic.and(left_fails, is_left_longer),
            logic.without(right_fails, is_left_longer),
            logic.and(left_fails, right_fails),
        ]);
        let passes = Outcome { passes: logic.not(fails), failures: Vec::new() };
        let outcome = logic.some(vec![passes, lefts.failures_only(), rights.failures_only()]);
        Ok(logic.only_if(logic.any_of(left), outcome))
    }

    /// The test of `[ keys == … ]`. Against several values, `==` means `in`.
    pub fn key_matches(
        &self,
        (operator, is_negated): (CmpOperator, bool),
        key: Hit<'r>,
        wanted: &[Hit<'r>],
        are_several: Truth,
    ) -> Judged<Truth> {
        let is_in = if operator == CmpOperator::In { Truth::TRUE } else { are_several };
        self.any_pair(key, wanted, |key, other| {
            let single = if other.kind == HitKind::Constant { self.unwrapped_for(key, other) } else { other };
            let equal = self.equal(key, single)?;
            let within = match other.value.data {
                _ if !is_in.is_possible() => equal,
                Data::List(_) => self.is_among(key, &self.children(other.under(Truth::TRUE)))?.into(),
                _ if is_string(other) => is_substring(key, other),
                _ => equal,
            };
            let (equal, within) = (self.verdict(equal, is_negated), self.verdict(within, is_negated));
            let either =
                [self.logic.and(within, is_in), self.logic.without(equal, is_in), self.logic.and(within, equal)];
            Ok(self.logic.any(either))
        })
    }
}

fn is_string(hit: Hit) -> bool {
    matches!(hit.value.data, Data::Scalar(scalar) if scalar.ty == ScalarType::String)
}

fn constant<'r>(hits: &[Hit<'r>]) -> Option<Hit<'r>> {
    match *hits {
        [only] if only.kind == HitKind::Constant => Some(only),
        _ => None,
    }
}

/// A finding stands on the side that the template wrote.
fn blamed<'r>(left: Hit<'r>, right: Hit<'r>) -> Hit<'r> {
    if left.kind == HitKind::Constant && right.literal.is_none() { right } else { left }
}
