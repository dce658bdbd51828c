//! Truth that depends on parameters and may be unknown, and Guard's ways of combining verdicts.

use crate::eval::{Guard, Guards, Value};
use crate::source::Span;

/// Holds under `surely`, does not outside `maybe`, and is unknown in between.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub surely: Guard,
    pub maybe: Guard,
    /// An unknown value that keeps the two apart.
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

/// A value that does not meet a clause.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'r> {
    pub value: Value<'r>,
    pub when: Truth,
    /// The clause's line in its file.
    pub line: u32,
    /// The text between `<<` and `>>`.
    pub message: Option<&'r str>,
}

/// Guard's PASS and FAIL. Where neither holds, it is SKIP.
#[derive(Clone, Debug)]
pub struct Outcome<'r> {
    pub passes: Truth,
    pub failures: Vec<Failure<'r>>,
}

impl Outcome<'_> {
    pub const SKIP: Self = Self { passes: Truth::FALSE, failures: Vec::new() };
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

    pub fn negated_if(self, is_negated: bool, truth: Truth) -> Truth {
        if is_negated { self.without(Truth::TRUE, truth) } else { truth }
    }

    pub fn any(self, truths: impl IntoIterator<Item = Truth>) -> Truth {
        truths.into_iter().fold(Truth::FALSE, |any, truth| self.or(any, truth))
    }

    /// Passes where `holds` does, and is this failure elsewhere.
    pub fn check(self, holds: Truth, failure: Failure<'r>) -> Outcome<'r> {
        let failure = Failure { when: self.without(failure.when, holds), ..failure };
        Outcome { passes: holds, failures: failure.when.is_possible().then_some(failure).into_iter().collect() }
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
        let message = outcomes.iter().flat_map(|outcome| &outcome.failures).find_map(|failure| failure.message);
        let (mut unspoken, mut failures) = (self.without(Truth::TRUE, passes), Vec::new());
        for outcome in outcomes {
            let fails = Truth::under(self.fails(&outcome.failures).surely);
            failures.extend(self.only_if(unspoken, outcome).failures);
            unspoken = self.without(unspoken, fails);
        }
        failures.iter_mut().for_each(|failure| failure.message = failure.message.or(message));
        Outcome { passes, failures }
    }

    fn fails(self, failures: &[Failure]) -> Truth {
        self.any(failures.iter().map(|failure| failure.when))
    }
}

fn truth(surely: Guard, maybe: Guard, doubt: Option<Span>) -> Truth {
    Truth { surely, maybe, doubt: doubt.filter(|_| surely != maybe) }
}
