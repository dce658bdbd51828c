//! The failures that no check of a template can see, or that have commoner causes than a rule's. They are data, in
//! `failures/`, and are decoded when the first text is explained.

use std::sync::LazyLock;

use serde::Deserialize;

use super::pasted::Pasted;
use super::pattern::{Fit, Pattern};

const TOPICS: [&str; 17] = [
    include_str!("failures/accounts.yaml"),
    include_str!("failures/custom-resources.yaml"),
    include_str!("failures/deletions.yaml"),
    include_str!("failures/missing.yaml"),
    include_str!("failures/names.yaml"),
    include_str!("failures/packaging.yaml"),
    include_str!("failures/permissions.yaml"),
    include_str!("failures/quotas.yaml"),
    include_str!("failures/readiness.yaml"),
    include_str!("failures/requests.yaml"),
    include_str!("failures/sam.yaml"),
    include_str!("failures/services.yaml"),
    include_str!("failures/stack-states.yaml"),
    include_str!("failures/templates.yaml"),
    include_str!("failures/tools.yaml"),
    include_str!("failures/updates.yaml"),
    include_str!("failures/wrappers.yaml"),
];

/// Joins patterns that must all be found, in any order.
const AND: &str = " & ";

/// How much a text says of the cause. Only the causes of the highest rank that is found are given.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// It only says that something else failed.
    Wrapper,
    /// Only an error code.
    Code,
    /// A few words that many causes share.
    Guess,
    /// The start of a rule's text.
    #[serde(skip)]
    Start,
    /// A kind of failure, whichever service reports it.
    Broad,
    #[default]
    Specific,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Failure {
    pub id: String,
    #[serde(default)]
    pub rank: Rank,
    #[serde(default)]
    pub texts: Vec<String>,
    /// Texts that count only in what is seen to come from AWS.
    #[serde(default)]
    pub loose_texts: Vec<String>,
    #[cfg_attr(not(test), expect(dead_code))]
    pub sample: String,
    pub summary: String,
    pub cause: String,
    pub cure: String,
    #[serde(default)]
    pub commands: Vec<String>,
    /// What it adds to another cause, which is the answer when a text has both.
    pub note: Option<String>,
    /// The rules that find some of its cases. They lead if the files confirm them, and otherwise follow.
    #[serde(default)]
    pub rules: Vec<String>,
    pub sources: Vec<String>,
}

/// One of a failure's texts.
pub struct FailureText {
    pub failure: &'static Failure,
    pub text: &'static str,
    pub is_loose: bool,
    patterns: Vec<Pattern<'static>>,
}

impl Failure {
    pub fn all() -> &'static [Failure] {
        static ALL: LazyLock<Vec<Failure>> = LazyLock::new(|| {
            let decode = |topic| serde_yaml::from_str::<Vec<Failure>>(topic).expect("a test decodes every topic");
            TOPICS.into_iter().flat_map(decode).collect()
        });
        &ALL
    }
}

impl FailureText {
    /// Those of one failure stand together.
    pub fn all() -> &'static [FailureText] {
        static ALL: LazyLock<Vec<FailureText>> = LazyLock::new(|| {
            let mut all = Vec::new();
            for failure in Failure::all() {
                for (texts, is_loose) in [(&failure.texts, false), (&failure.loose_texts, true)] {
                    for text in texts {
                        let patterns = text.split(AND).map(Pattern::new).collect();
                        all.push(FailureText { failure, text, is_loose, patterns });
                    }
                }
            }
            all
        });
        &ALL
    }

    pub fn fit(&self, pasted: &Pasted) -> Option<Fit<'static>> {
        let (first, others) = self.patterns.split_first()?;
        let mut all = first.fit(pasted)?;
        for pattern in others {
            let fit = pattern.fit(pasted)?;
            all.range = all.range.start.min(fit.range.start)..all.range.end.max(fit.range.end);
            all.letters += fit.letters;
            all.holes.extend(fit.holes);
        }
        Some(all)
    }
}
