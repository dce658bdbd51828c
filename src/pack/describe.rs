//! A pack as its users see it, and how two packs differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::Pack;
use super::setting::OptionValue;
use crate::catalogue::{Category, Severity};
use crate::diagnostic::Ignore;
use crate::report::PackId;

/// What a pack is.
#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct PackSummary {
    /// Its name, version and digest.
    #[serde(flatten)]
    pub id: PackId,
    /// What it is for.
    pub description: String,
    /// The packs that it starts from.
    pub extends: Vec<String>,
    /// It comes with stackvet.
    pub built_in: bool,
    /// How many rules are on.
    pub rule_count: usize,
}

/// What a pack enforces, with all that it extends folded in.
#[derive(Debug, Serialize, ToSchema)]
pub struct PackDetails {
    #[serde(flatten)]
    summary: PackSummary,
    /// The rules that are on, sorted by id.
    rules: Vec<PackRule>,
    /// The private resource types that it has schemas for.
    schemas: Vec<String>,
    /// What it silences.
    ignore: Vec<Ignore>,
}

/// A rule as one pack runs it.
#[derive(Debug, Serialize, ToSchema)]
struct PackRule {
    /// A built-in rule's id, or a Guard rule's name.
    id: String,
    category: Category,
    severity: Severity,
    /// Nothing in a request can silence it.
    locked: bool,
    /// The lists that it goes by.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    options: BTreeMap<&'static str, OptionValue>,
    /// By id, what the pack says of single constraints, such as `off` or `warning, locked`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    constraints: BTreeMap<String, String>,
}

/// One difference between two packs. It prints as a line that starts with `+`, `-` or `~`.
#[derive(Debug, PartialEq, Eq)]
pub struct PackChange {
    subject: String,
    before: Option<String>,
    after: Option<String>,
}

impl fmt::Display for PackChange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let subject = &self.subject;
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(formatter, "~ {subject}: {before} -> {after}"),
            (Some(before), None) => write!(formatter, "- {subject}: {before}"),
            (None, after) => write!(formatter, "+ {subject}: {}", after.as_deref().unwrap_or_default()),
        }
    }
}

impl Pack {
    /// What the pack is.
    pub fn summary(&self) -> PackSummary {
        PackSummary {
            id: self.id().clone(),
            description: self.description.clone(),
            extends: self.extends.clone(),
            built_in: self.path.is_none(),
            rule_count: self.content.rules.values().filter(|setting| setting.is_on()).count(),
        }
    }

    /// What the pack enforces.
    pub fn details(&self) -> PackDetails {
        let constraints_of = |wanted: &str| {
            let own = self.content.settings_of_constraints().filter(|&(rule, ..)| rule == wanted);
            own.map(|(_, id, setting)| (id.clone(), setting.statement())).collect()
        };
        let rules = self.content.rules.iter().filter(|(_, setting)| setting.is_on()).map(|(id, setting)| PackRule {
            id: id.clone(),
            category: setting.rule.category,
            severity: setting.severity(),
            locked: setting.is_locked(),
            options: setting.all_options(),
            constraints: constraints_of(id),
        });
        PackDetails {
            summary: self.summary(),
            rules: rules.collect(),
            schemas: self.content.private_types.keys().cloned().collect(),
            ignore: self.content.exceptions.values().map(|exception| exception.ignore.clone()).collect(),
        }
    }

    /// What changes for a pipeline that moves from this pack to the other. Nothing does if their digests are equal.
    pub fn changes_to(&self, other: &Pack) -> Vec<PackChange> {
        let (old, new) = (self.content.statements(), other.content.statements());
        let subjects: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let change = |subject: &String| PackChange {
            subject: subject.clone(),
            before: old.get(subject).cloned(),
            after: new.get(subject).cloned(),
        };
        subjects.into_iter().map(change).filter(|change| change.before != change.after).collect()
    }
}
