//! An update's changes as a few lines, the gravest first. Users' text in them is already inert.

use super::{inert, prose};
use crate::report::{Action, Change, DataFate, Report};
use crate::words::count;

/// What a reviewer takes in at a glance.
const MOST_LINES: usize = 15;

pub struct Plan {
    /// "Plan: 1 to replace, 2 to add".
    pub title: String,
    /// What happens, and to what, with backticks around names.
    pub lines: Vec<(String, String)>,
    /// Of all the changes, with a line or without.
    total: usize,
}

impl Plan {
    /// None unless the report is on an update.
    pub fn of(report: &Report) -> Option<Self> {
        let changes = report.changes.as_ref()?;
        let numbers = [Action::Replace, Action::Remove, Action::Modify, Action::Add]
            .map(|action| (changes.iter().filter(|change| change.action == action).count(), action.name()));
        let parts: Vec<_> =
            numbers.iter().filter(|it| it.0 > 0).map(|(number, verb)| format!("{number} to {verb}")).collect();
        Some(Self {
            title: format!("Plan: {}", if parts.is_empty() { "no changes".to_owned() } else { parts.join(", ") }),
            lines: changes.iter().take(MOST_LINES).map(line).collect(),
            total: changes.len(),
        })
    }

    /// Says how many changes are missing when `shown` are listed, if any are.
    pub fn left_out(&self, shown: usize) -> Option<String> {
        match self.total - shown {
            0 => None,
            more => Some(format!("and {}, which the JSON report lists", count(more, "more change"))),
        }
    }
}

fn line(change: &Change) -> (String, String) {
    let stack = change.stack.as_ref().map(|stack| format!("{stack}/")).unwrap_or_default();
    let mut text = format!("`{stack}{}` ({})", change.resource, change.type_name);
    if !change.parameter_sets.is_empty() {
        text += &format!(" in {}", change.parameter_sets.join(", "));
    }
    if !change.when.is_empty() {
        text += &format!(" when {}", prose::values(&change.when));
    }
    text += match change.data {
        Some(DataFate::Lost) => ", DATA LOST",
        Some(DataFate::Snapshot) => ", snapshot kept",
        Some(DataFate::Retained) => ", data retained",
        None => "",
    };
    text += &match change.because.first() {
        Some(cause) => format!(": {} ({}:{})", cause.message, cause.file, cause.line),
        None => format!(" ({}:{})", change.file, change.line),
    };
    (format!("{}{}", if change.certain { "" } else { "may " }, change.action.name()), inert::line(&text))
}
