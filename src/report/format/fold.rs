//! What the formats for people show in full, what in brief, and what they only count.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{View, inert, prose};
use crate::catalogue::Severity;
use crate::report::{Finding, Report, Unchecked};
use crate::words::count;

/// How many of a kind are shown before the rest are folded.
pub const IN_FULL: usize = 3;
/// For the places of what fails no gate.
const MOST_FILES: usize = 10;
const MOST_LINES_IN_A_FILE: usize = 12;

pub const HINT: &str = "To see everything in full, add `--verbose`, or `verbose=true` to the service's query.";

pub enum Block<'r, T> {
    Full(&'r T),
    /// The others of a kind. It is never empty.
    Rest(Vec<&'r T>),
}

/// One line of a [`Block::Rest`]. Its texts are inert.
pub struct Brief {
    /// "app.yaml:12", or "app.yaml:12, 40". The line that counts what is left has none.
    pub places: Option<String>,
    pub words: Option<String>,
    /// How many findings or parts it stands for.
    pub count: usize,
}

impl View {
    fn gates(self, finding: &Finding) -> bool {
        finding.severity >= self.fail_on.unwrap_or(Severity::Error)
    }

    fn lists(self, finding: &Finding) -> bool {
        self.verbose || finding.severity != Severity::Info || self.gates(finding)
    }
}

pub fn findings<'r>(
    findings: impl IntoIterator<Item = &'r Finding>,
    view: View,
    in_full: usize,
) -> Vec<Block<'r, Finding>> {
    let listed = findings.into_iter().filter(|finding| view.lists(finding)).collect();
    // No warning takes the room of an error, and no old finding that of a new one.
    fold(listed, view, in_full, |finding| (finding.rule.as_str(), finding.severity.name(), finding.existing))
}

pub fn unchecked(report: &Report, view: View) -> Vec<Block<'_, Unchecked>> {
    // Reasons of one kind differ only in the names that they quote, and in numbers.
    let kind = |part: &Unchecked| -> String {
        part.reason.split('`').step_by(2).flat_map(str::chars).filter(|c| c.is_alphabetic()).collect()
    };
    fold(report.unchecked.iter().collect(), view, IN_FULL, kind)
}

/// Keeps the order. The rest of a kind follows the last that is shown in full.
fn fold<'r, T, K: Hash + Eq>(
    items: Vec<&'r T>,
    view: View,
    in_full: usize,
    kind: impl Fn(&'r T) -> K,
) -> Vec<Block<'r, T>> {
    let mut kinds: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for (index, &item) in items.iter().enumerate() {
        kinds.entry(kind(item)).or_default().push(index);
    }
    let mut blocks = Vec::new();
    for alike in kinds.values() {
        // To fold one would save nothing.
        let shown = if view.verbose || alike.len() <= in_full + 1 { alike.len() } else { in_full };
        let (full, rest) = alike.split_at(shown);
        blocks.extend(full.iter().map(|&index| (index, Block::Full(items[index]))));
        if let Some(&first) = rest.first() {
            let place = full.last().copied().unwrap_or(first);
            blocks.push((place, Block::Rest(rest.iter().map(|&index| items[index]).collect())));
        }
    }
    blocks.sort_by_key(|&(place, _)| place);
    blocks.into_iter().map(|(_, block)| block).collect()
}

/// Whether the reader is missing something that [`HINT`] would give.
pub fn hides_any(report: &Report, view: View) -> bool {
    report.findings.iter().any(|finding| !view.lists(finding))
        || findings(&report.findings, view, IN_FULL).iter().any(|block| matches!(block, Block::Rest(_)))
        || unchecked(report, view).iter().any(|block| matches!(block, Block::Rest(_)))
}

/// "12 more of this rule".
pub fn title(rest: &[&Finding]) -> String {
    let from_before = if rest[0].existing { ", which the previous files have too" } else { "" };
    format!("{} more of this rule{from_before}", rest.len())
}

/// Errors, and whatever else fails the gate, keep every place. Of the others only the first few places are given.
pub fn brief_findings(rest: &[&Finding], view: View, with_messages: bool) -> Vec<Brief> {
    let places = rest.iter().map(|finding| (finding.location.file.as_str(), finding.location.line));
    if !view.gates(rest[0]) {
        return by_file(places, MOST_FILES, MOST_LINES_IN_A_FILE);
    }
    if !with_messages {
        return by_file(places, usize::MAX, usize::MAX);
    }
    let line = |finding: &&Finding| Brief {
        places: Some(prose::place(&finding.location.file, finding.location.line)),
        words: Some(inert::line(&finding.message)),
        count: 1,
    };
    rest.iter().map(line).collect()
}

pub fn brief_unchecked(rest: &[&Unchecked]) -> Vec<Brief> {
    by_file(rest.iter().map(|part| (part.file.as_str(), part.line)), MOST_FILES, MOST_LINES_IN_A_FILE)
}

fn by_file<'r>(places: impl Iterator<Item = (&'r str, u32)>, most_files: usize, most_lines: usize) -> Vec<Brief> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    places.for_each(|(file, line)| files.entry(file).or_default().push(line));
    let mut briefs = Vec::new();
    for (file, all) in files.iter().take(most_files) {
        let mut lines = all.clone();
        lines.sort_unstable();
        lines.dedup();
        let shown: Vec<_> = lines.iter().take(most_lines).map(u32::to_string).collect();
        let more = lines.len() - shown.len();
        let more = if more > 0 { format!(" and {}", count(more, "more line")) } else { String::new() };
        let places = format!("{}:{}{more}", inert::line(file), shown.join(", "));
        briefs.push(Brief { places: Some(places), words: None, count: all.len() });
    }
    let left: usize = files.values().skip(most_files).map(Vec::len).sum();
    if left > 0 {
        let words = format!("and {left} in {}", count(files.len() - most_files, "more file"));
        briefs.push(Brief { places: None, words: Some(words), count: left });
    }
    briefs
}

/// How many of the report's findings are only counted, and the sentence that counts them.
pub fn counted_infos(report: &Report, view: View) -> Option<(usize, String)> {
    const MOST_RULES: usize = 8;

    let mut by_rule: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in report.findings.iter().filter(|finding| !view.lists(finding)) {
        *by_rule.entry(&finding.rule).or_default() += 1;
    }
    let total: usize = by_rule.values().sum();
    if total == 0 {
        return None;
    }
    let mut rules = Vec::from_iter(by_rule);
    rules.sort_by_key(|&(_, number)| Reverse(number));
    let mut parts: Vec<_> =
        rules.iter().take(MOST_RULES).map(|(rule, number)| format!("{number} `{}`", inert::line(rule))).collect();
    if rules.len() > MOST_RULES {
        parts.push(format!("and those of {}", count(rules.len() - MOST_RULES, "more rule")));
    }
    Some((total, format!("{} not listed: {}.", count(total, "info"), parts.join(", "))))
}
