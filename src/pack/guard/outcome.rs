//! Truth that depends on parameters and may be unknown, and Guard's ways of combining verdicts.

use smallvec::SmallVec;

use super::hit::{Hit, HitKind};
use crate::eval::{Guard, Guards, Value};
use crate::source::Span;

/// Holds under `surely`, does not outside `maybe`, and is unknown in between.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub surely: Guard,
    pub maybe: Guard,
    /// Where `surely` and `maybe` differ, the place of an unknown value that is the cause.
    pub doubt: Option<Span>,
}

impl Truth {
    pub const TRUE: Self = Self::under(Guard::ALWAYS);
    pub const FALSE: Self = Self::under(Guard::NEVER);

    pub const fn under(guard: Guard) -> Self {
        Self { surely: guard, maybe: guard, doubt: None }
    }

    pub fn of(holds: bool) -> Self {
        Self::under(Guard::from_bool(holds))
    }

    pub fn unknown(cause: Value) -> Self {
        Self { surely: Guard::NEVER, maybe: Guard::ALWAYS, doubt: Some(cause.span) }
    }

    pub fn is_possible(self) -> bool {
        self.maybe.is_possible()
    }
}

/// Where a clause stands in its file, and what its author says when it fails.
#[derive(Clone, Copy, Debug)]
pub struct Site<'r> {
    pub line: u32,
    /// The text between `<<` and `>>`.
    pub message: Option<&'r str>,
}

/// A value that does not meet a clause.
#[derive(Clone, Debug)]
pub struct Failure<'r> {
    pub value: Value<'r>,
    pub when: Truth,
    /// The clause's line in its file.
    pub line: u32,
    /// The clause's own, those of the calls that led to it, and those of its alternatives.
    pub messages: SmallVec<[&'r str; 1]>,
    /// A function cannot take the value. That fails the rule even from within a `when` or a filter.
    pub is_unfit: bool,
    /// It lies in a resource that SAM generates.
    pub is_generated: bool,
}

impl<'r> Failure<'r> {
    pub fn add_messages(&mut self, messages: impl IntoIterator<Item = &'r str>) {
        for message in messages {
            if !self.messages.contains(&message) {
                self.messages.push(message);
            }
        }
    }
}

/// Guard's PASS and FAIL. Where neither holds, it is SKIP.
#[derive(Clone, Debug)]
pub struct Outcome<'r> {
    pub passes: Truth,
    pub failures: Vec<Failure<'r>>,
}

impl<'r> Outcome<'r> {
    pub const SKIP: Self = Self { passes: Truth::FALSE, failures: Vec::new() };

    /// Its failures, and SKIP where it passes.
    pub fn failures_only(self) -> Self {
        Self { passes: Truth::FALSE, ..self }
    }

    /// The failures that a condition passes on, where it swallows all others.
    pub fn unfit(mut self) -> Self {
        self.failures.retain(|failure| failure.is_unfit);
        self.failures_only()
    }

    /// Those of all its failures, each once.
    pub fn messages(&self) -> Vec<&'r str> {
        distinct_messages(self.failures.iter())
    }
}

#[derive(Clone, Copy)]
pub struct Logic<'r, 'a>(pub &'r Guards<'a>);

impl<'r> Logic<'r, '_> {
    pub fn and(self, a: Truth, b: Truth) -> Truth {
        truth(self.0.and(a.surely, b.surely), self.0.and(a.maybe, b.maybe), a.doubt.or(b.doubt))
    }

    pub fn or(self, a: Truth, b: Truth) -> Truth {
        truth(self.0.or(a.surely, b.surely), self.0.or(a.maybe, b.maybe), a.doubt.or(b.doubt))
    }

    /// `a` and not `b`.
    pub fn without(self, a: Truth, b: Truth) -> Truth {
        truth(self.0.without(a.surely, b.maybe), self.0.without(a.maybe, b.surely), a.doubt.or(b.doubt))
    }

    pub fn not(self, truth: Truth) -> Truth {
        self.without(Truth::TRUE, truth)
    }

    pub fn any(self, truths: impl IntoIterator<Item = Truth>) -> Truth {
        truths.into_iter().fold(Truth::FALSE, |any, truth| self.or(any, truth))
    }

    /// Where any of the hits is there.
    pub fn any_of(self, hits: &[Hit]) -> Truth {
        self.any(hits.iter().map(|hit| hit.when))
    }

    /// Where the hit is there, it passes if `holds` does and fails if not.
    pub fn check(self, site: Site<'r>, hit: Hit<'r>, holds: Truth) -> Outcome<'r> {
        let mut outcome = Outcome { passes: self.and(hit.when, holds), failures: Vec::new() };
        let when = self.without(hit.when, holds);
        if when.is_possible() {
            outcome.failures.push(Failure {
                value: hit.value,
                when,
                line: site.line,
                messages: site.message.into_iter().collect(),
                is_unfit: hit.kind == HitKind::Unfit,
                is_generated: hit.is_generated,
            });
        }
        outcome
    }

    /// The outcome where the condition holds, and SKIP elsewhere.
    pub fn only_if(self, condition: Truth, mut outcome: Outcome<'r>) -> Outcome<'r> {
        outcome.failures.retain_mut(|failure| {
            failure.when = self.and(failure.when, condition);
            failure.when.is_possible()
        });
        Outcome { passes: self.and(outcome.passes, condition), ..outcome }
    }

    /// Fails if any fails, and else passes if any passes.
    pub fn all(self, outcomes: Vec<Outcome<'r>>) -> Outcome<'r> {
        let any_passes = self.any(outcomes.iter().map(|outcome| outcome.passes));
        let failures: Vec<_> = outcomes.into_iter().flat_map(|outcome| outcome.failures).collect();
        Outcome { passes: self.without(any_passes, self.fails(&failures)), failures }
    }

    /// Passes if any passes, and else fails if any fails. That is one mistake, so the first to fail speaks for all.
    pub fn some(self, outcomes: Vec<Outcome<'r>>) -> Outcome<'r> {
        let passes = self.any(outcomes.iter().map(|outcome| outcome.passes));
        let messages = distinct_messages(outcomes.iter().flat_map(|outcome| &outcome.failures));
        let (mut unspoken, mut failures) = (self.not(passes), Vec::new());
        for outcome in outcomes {
            let fails = Truth::under(self.fails(&outcome.failures).surely);
            failures.extend(self.only_if(unspoken, outcome).failures);
            unspoken = self.without(unspoken, fails);
        }
        // The messages of the alternatives that did not speak go with those that did.
        let spoken = distinct_messages(failures.iter());
        let unheard = || messages.iter().copied().filter(|message| !spoken.contains(message));
        failures.iter_mut().for_each(|failure| failure.add_messages(unheard()));
        Outcome { passes, failures }
    }

    /// Where it neither passes nor fails.
    pub fn skips(self, outcome: &Outcome) -> Truth {
        self.not(self.or(outcome.passes, self.fails(&outcome.failures)))
    }

    pub fn fails(self, failures: &[Failure]) -> Truth {
        self.any(failures.iter().map(|failure| failure.when))
    }
}

fn distinct_messages<'f, 'r: 'f>(failures: impl Iterator<Item = &'f Failure<'r>>) -> Vec<&'r str> {
    let mut messages = Vec::new();
    for &message in failures.flat_map(|failure| &failure.messages) {
        if !messages.contains(&message) {
            messages.push(message);
        }
    }
    messages
}

fn truth(surely: Guard, maybe: Guard, doubt: Option<Span>) -> Truth {
    Truth { surely, maybe, doubt: if surely != maybe { doubt } else { None } }
}
