//! A rule or a failure as callers get it.

use serde::Serialize;
use utoipa::ToSchema;

use super::failure::{Failure, Rank};
use super::names::Names;
use super::pattern::split_at_holes;
use super::reading::{Reading, Subject};
use crate::{Constraint, Example, Finding, Rule};

/// One reason for the text.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Cause {
    /// The id of the rule that finds it, or of the failure.
    pub rule: &'static str,
    /// Which of the two it is.
    pub kind: CauseKind,
    /// One sentence on what is wrong.
    pub summary: String,
    /// Why AWS refuses it.
    pub cause: String,
    /// What to do about it.
    pub cure: String,
    /// What to run next, quoted for a POSIX shell. A word in capitals stands for a name that the text does not give.
    pub commands: Vec<String>,
    /// AWS's text as it was recognised, with `{}` for each part that varies.
    pub aws_error: String,
    /// Only the start of `aws_error`, an error code or a few common words were found, so this is a guess.
    pub partial: bool,
    /// A small input with the mistake, and the same mended. Both are empty for a failure.
    pub example: Example,
    /// Where the given files have this mistake.
    pub findings: Vec<Finding>,
    /// The documents, reports and programs that show what AWS does.
    pub sources: Vec<&'static str>,
}

/// What a cause's id names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CauseKind {
    /// A rule of the catalogue.
    Rule,
    /// A failure that depends on the account, the stack's state or the tool, or that no one rule covers.
    Failure,
}

impl Cause {
    pub(super) fn new(reading: &Reading, names: &Names) -> Self {
        let aws_error = without_names(reading.text);
        let mut cause = match reading.subject {
            Subject::Failure(failure) => Self::of_failure(failure, names),
            Subject::Rule(rule, constraint) => Self::of_rule(rule, constraint),
        };
        // A rule's explanation covers all of its facts, and AWS's text says which one this is.
        if let Subject::Rule(rule, Some(_)) = reading.subject
            && rule.constraints().len() > 1
        {
            cause.cause = format!("{} says: “{}” {}", rule.refused_by(), aws_error.replace("{}", "…"), cause.cause);
        }
        Self {
            aws_error,
            partial: matches!(reading.rank, Rank::Code | Rank::Guess | Rank::Start),
            findings: reading.findings.iter().map(|&finding| finding.clone()).collect(),
            ..cause
        }
    }

    pub(super) fn of_rule(rule: &'static Rule, constraint: Option<&Constraint>) -> Self {
        Self {
            rule: rule.id,
            kind: CauseKind::Rule,
            summary: rule.summary.to_owned(),
            cause: rule.explanation.to_owned(),
            cure: constraint.map_or(rule.cure, Constraint::help).to_owned(),
            commands: Vec::new(),
            aws_error: String::new(),
            partial: false,
            example: rule.example(),
            findings: Vec::new(),
            sources: rule.sources.to_vec(),
        }
    }

    pub(super) fn of_failure(failure: &'static Failure, names: &Names) -> Self {
        Self {
            rule: &failure.id,
            kind: CauseKind::Failure,
            summary: names.in_prose(&failure.summary),
            cause: names.in_prose(&failure.cause),
            cure: names.in_prose(&failure.cure),
            commands: failure.commands.iter().map(|command| names.in_command(command)).collect(),
            aws_error: String::new(),
            partial: false,
            example: Example::default(),
            findings: Vec::new(),
            sources: failure.sources.iter().map(String::as_str).collect(),
        }
    }
}

fn without_names(text: &str) -> String {
    split_at_holes(text).into_iter().flat_map(|(fixed, hole)| [fixed, hole.map_or("", |_| "{}")]).collect()
}
