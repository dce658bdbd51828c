//! The rules and failures whose texts are found in an error, and which of them to give.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::failure::{Failure, FailureText, Rank};
use super::pasted::Pasted;
use super::pattern::{Fit, Pattern};
use crate::{Constraint, Finding, Rule};

/// A text that only begins like the errors of more rules than this says nothing.
const MOST_STARTS: usize = 5;
/// A rule's text with fewer fixed letters is also said of other things.
const LETTERS_OF_A_SPECIFIC_TEXT: usize = 24;
/// One of these is in nearly all that AWS and the tools for it print.
const MARKS_OF_AWS: [&str; 12] = [
    "aws",
    "amazon",
    "arn:",
    "stack",
    "cloudformation",
    "serverless",
    "resource",
    "_failed",
    "status code",
    "error occurred",
    "exception",
    "request id",
];

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// With the constraint whose text was found.
    Rule(&'static Rule, Option<&'static Constraint>),
    Failure(&'static Failure),
}

/// One way to read an error.
#[derive(Clone, Debug)]
pub struct Reading<'r> {
    pub subject: Subject,
    pub text: &'r str,
    pub rank: Rank,
    pub fit: Fit<'r>,
    /// Where the first of its texts is found, which need not be the one that fits best.
    pub start: usize,
    pub findings: Vec<&'r Finding>,
}

impl Subject {
    pub fn id(self) -> &'static str {
        match self {
            Subject::Rule(rule, _) => rule.id,
            Subject::Failure(failure) => &failure.id,
        }
    }
}

impl Reading<'_> {
    pub fn failure(&self) -> Option<&'static Failure> {
        match self.subject {
            Subject::Failure(failure) => Some(failure),
            Subject::Rule(..) => None,
        }
    }

    fn strength(&self) -> (Rank, usize) {
        (self.rank, self.fit.letters)
    }
}

struct RuleText {
    constraint: &'static Constraint,
    text: &'static str,
    pattern: Pattern<'static>,
}

/// Those of one rule stand together.
static RULE_TEXTS: LazyLock<Vec<RuleText>> = LazyLock::new(|| {
    let mut texts = Vec::new();
    for constraint in Rule::all().iter().flat_map(|rule| rule.constraints()) {
        for &text in constraint.evidence.aws_errors() {
            texts.push(RuleText { constraint, text, pattern: Pattern::new(text) });
            // The aside in "not well-formed. (line 1, column 2)" is not always there.
            if let Some((without_aside, _)) = text.split_once(". (") {
                texts.push(RuleText { constraint, text, pattern: Pattern::new(without_aside) });
            }
        }
    }
    texts
});

/// The best reading by each rule and each failure that has one.
pub fn all(pasted: &Pasted) -> Vec<Reading<'static>> {
    let by_rule = RULE_TEXTS.chunk_by(|a, b| a.constraint.rule.id == b.constraint.rule.id);
    let mut rules: Vec<_> = by_rule.filter_map(|texts| of_rule(texts, pasted)).collect();
    if rules.iter().filter(|reading| reading.rank == Rank::Start).count() > MOST_STARTS {
        rules.retain(|reading| reading.rank != Rank::Start);
    }
    let lower_case = pasted.text().to_lowercase();
    let is_from_aws = MARKS_OF_AWS.iter().any(|mark| lower_case.contains(mark));
    let by_failure = FailureText::all().chunk_by(|a, b| a.failure.id == b.failure.id);
    let mut readings: Vec<_> = by_failure.filter_map(|texts| of_failure(texts, pasted, is_from_aws)).collect();
    for rule in &mut rules {
        if let Some(failure) = readings.iter().find(|failure| speaks_for(failure, rule)) {
            (rule.rank, rule.fit.letters) = failure.strength();
            (rule.start, rule.fit.range) = (failure.start, failure.fit.range.clone());
        }
    }
    readings.extend(rules);
    readings
}

fn of_rule(texts: &'static [RuleText], pasted: &Pasted) -> Option<Reading<'static>> {
    let read = |RuleText { constraint, text, pattern }: &'static RuleText| {
        let (rank, fit) = match pattern.fit(pasted) {
            Some(fit) if pattern.letters() < LETTERS_OF_A_SPECIFIC_TEXT => (Rank::Broad, fit),
            Some(fit) => (Rank::Specific, fit),
            None => (Rank::Start, pattern.fit_start(pasted)?),
        };
        let subject = Subject::Rule(constraint.rule, Some(constraint));
        Some(Reading { subject, text, rank, start: fit.range.start, fit, findings: Vec::new() })
    };
    let readings: Vec<_> = texts.iter().filter_map(read).collect();
    let mut best = readings.iter().min_by_key(|reading| Reverse(reading.strength()))?.clone();
    // The text does not say which of them it was.
    if readings.iter().filter(|reading| reading.strength() == best.strength()).count() > 1 {
        best.subject = Subject::Rule(texts.first()?.constraint.rule, None);
    }
    Some(best)
}

fn of_failure(texts: &'static [FailureText], pasted: &Pasted, is_from_aws: bool) -> Option<Reading<'static>> {
    let texts = texts.iter().filter(|known| is_from_aws || !known.is_loose);
    let mut fits: Vec<_> = texts.filter_map(|known| Some((known, known.fit(pasted)?))).collect();
    fits.sort_by_key(|(_, fit)| Reverse(fit.letters));
    let start = fits.iter().map(|(_, fit)| fit.range.start).min()?;
    let mut fits = fits.into_iter();
    let (known, mut fit) = fits.next()?;
    fit.holes.extend(fits.flat_map(|(_, lesser)| lesser.holes));
    let subject = Subject::Failure(known.failure);
    Some(Reading { subject, text: known.text, rank: known.failure.rank, start, fit, findings: Vec::new() })
}

/// Whether the failure lists the rule, and has read at least as much of the text.
fn speaks_for(failure: &Reading, rule: &Reading) -> bool {
    let is_listed = failure.failure().is_some_and(|it| it.rules.iter().any(|id| id == rule.subject.id()));
    is_listed && failure.fit.letters >= rule.fit.letters
}

pub fn highest_rank(readings: &[Reading]) -> Option<Rank> {
    readings.iter().map(|reading| reading.rank).max()
}

/// Those that the files confirm, and then the most telling one of each piece of the text, in the text's order.
pub fn likeliest<'r>(readings: &[Reading<'r>]) -> Vec<Reading<'r>> {
    let highest = highest_rank(readings);
    let is_confirmed = |reading: &Reading| !reading.findings.is_empty();
    let is_outdone = |reading: &Reading| {
        let mut rivals = readings.iter().filter(|rival| rival.fit.overlaps(&reading.fit));
        Some(reading.rank) < highest || rivals.any(|it| is_confirmed(it) || it.strength() > reading.strength())
    };
    let mut kept: Vec<_> = readings.iter().filter(|it| is_confirmed(it) || !is_outdone(it)).cloned().collect();
    kept.sort_by_key(|reading| {
        let severity = match reading.subject {
            Subject::Rule(rule, _) => Some(Reverse(rule.severity)),
            Subject::Failure(_) => None,
        };
        (!is_confirmed(reading), reading.start, severity)
    });
    // Loose words are found all over a text, and what comes after the first is rarely a second cause.
    if highest < Some(Rank::Specific)
        && let Some(first) = kept.first().map(|reading| reading.fit.clone())
    {
        kept.retain(|reading| is_confirmed(reading) || reading.fit.overlaps(&first));
    }
    kept
}
