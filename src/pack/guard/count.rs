//! How many results a query has, where conditions decide which of them are there.

use super::clauses::{Evaluation, Scope};
use super::hit::{Hit, HitKind};
use super::outcome::{Logic, Truth};
use crate::eval::{Data, Unknown};
use crate::source::ScalarType;

/// Past this many results that may or may not be there, the count is only bounded, which keeps the guards small.
const MOST_OPTIONAL: usize = 12;

pub struct Tally<'r, 'a> {
    logic: Logic<'r, 'a>,
    certain: usize,
    /// Where there is at least one more than that, at least two more, and so on.
    more: Vec<Truth>,
    /// Where there may be any number more.
    unbounded: Truth,
}

impl Tally<'_, '_> {
    pub fn at_least(&self, count: usize) -> Truth {
        let Some(extra) = count.checked_sub(self.certain + 1) else { return Truth::TRUE };
        self.logic.or(self.more.get(extra).copied().unwrap_or(Truth::FALSE), self.unbounded)
    }

    pub fn exceeds(&self, other: &Self) -> Truth {
        let counts = other.certain + 1..=other.most() + 1;
        self.logic.any(counts.map(|count| self.logic.without(self.at_least(count), other.at_least(count))))
    }

    /// Leaving aside what is unbounded.
    fn most(&self) -> usize {
        self.certain + self.more.len()
    }
}

impl<'r, 'a> Evaluation<'r, 'a> {
    /// Whether the hit is there wherever its scope is.
    pub fn is_certain(&self, hit: &Hit, scope: &Scope) -> bool {
        self.stack.guards().implies(scope.this.value.guard, hit.when.surely)
    }

    pub fn tally(&self, hits: &[Hit<'r>], scope: &Scope<'_, 'r>) -> Tally<'r, 'a> {
        let logic = self.logic;
        let mut tally = Tally { logic, certain: 0, more: Vec::new(), unbounded: Truth::FALSE };
        for hit in hits.iter().filter(|hit| hit.is_found()) {
            if !hit.is_opaque() && self.is_certain(hit, scope) {
                tally.certain += 1;
            } else if hit.is_opaque() || tally.more.len() == MOST_OPTIONAL {
                tally.unbounded = logic.or(tally.unbounded, logic.and(hit.when, Truth::unknown(hit.value)));
            } else {
                let mut one_fewer = Truth::TRUE;
                tally.more.push(Truth::FALSE);
                for reached in &mut tally.more {
                    one_fewer = std::mem::replace(reached, logic.or(*reached, logic.and(one_fewer, hit.when)));
                }
                tally.more.retain(|reached| reached.is_possible());
            }
        }
        tally
    }

    /// Guard's `count`: each number that it may be, under its guard.
    pub fn count(&self, hits: &[Hit<'r>], scope: &Scope<'_, 'r>) -> Vec<Hit<'r>> {
        let (tally, guards) = (self.tally(hits, scope), self.stack.guards());
        let mut counts = Vec::new();
        for count in tally.certain..=tally.most() {
            let (reached, next) = (tally.at_least(count).surely, tally.at_least(count + 1));
            let exact = scope.this.with(self.scalar(count, ScalarType::Number));
            counts.push(exact.under(Truth::under(guards.without(reached, next.maybe))));
            let bounded = Hit { kind: HitKind::AtLeast(count), ..scope.this.with(Data::Unknown(&Unknown::STRING)) };
            counts.push(bounded.under(Truth::under(guards.without(guards.and(reached, next.maybe), next.surely))));
        }
        counts.retain(|count| count.when.is_possible());
        counts
    }
}
