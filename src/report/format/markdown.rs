//! A comment for a pull request.

use super::fold::{self, Block, Brief};
use super::plan::Plan;
use super::{View, inert, prose};
use crate::catalogue::Severity;
use crate::report::{Finding, Report, Unchecked};
use crate::words::count;

/// Together they stay under the 65,536 characters that GitHub allows a comment.
const PLAN_BYTES: usize = 5_000;
const FINDINGS_BYTES: usize = 48_000;
const UNCHECKED_BYTES: usize = 10_000;

/// An item of a list, and how many findings or parts it stands for.
type Item = (String, usize);

pub fn render(report: &Report, view: View) -> String {
    let mut blocks = vec![format!("### stackvet: {}", prose::tally(report))];
    if let Some(plan) = Plan::of(report) {
        let item = |(action, what): &(String, String)| (format!("- **{action}** {}", sentence(what)), 1);
        let (mut items, shown) = fitting(plan.lines.iter().map(item), PLAN_BYTES);
        items.extend(plan.left_out(shown).map(|note| format!("- {note}")));
        blocks.push([format!("#### {}", plan.title)].into_iter().chain(items).collect::<Vec<_>>().join("\n"));
        if !report.findings.is_empty() {
            blocks.push("#### Findings".to_owned());
        }
    }
    let (items, shown) = findings(report, view);
    let (counted, infos) = fold::counted_infos(report, view).unzip();
    blocks.extend(items.into_iter().chain(prose::left_out(report, shown + counted.unwrap_or(0))));
    blocks.extend(infos.map(|note| sentence(&note)));
    if !report.unchecked.is_empty() {
        let (mut items, shown) = fitting(unchecked_items(report, view), UNCHECKED_BYTES);
        if shown < report.unchecked.len() {
            items.push(format!("- {} not shown.", count(report.unchecked.len() - shown, "more part")));
        }
        blocks.extend(["#### Not checked".to_owned(), items.join("\n")]);
    }
    if fold::hides_any(report, view) {
        blocks.push(fold::HINT.to_owned());
    }
    blocks.join("\n\n") + "\n"
}

/// The items that there is room for, and how many findings they stand for. Each try gives up more detail, so that every
/// error keeps at least its place.
fn findings(report: &Report, view: View) -> (Vec<String>, usize) {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let mut fitted = (Vec::new(), 0);
    for (in_full, with_messages) in [(fold::IN_FULL, true), (fold::IN_FULL, false), (1, false)] {
        let blocks = fold::findings(prose::gravest_first(report), view, in_full);
        let items: Vec<_> = blocks.iter().map(|block| finding_item(block, view, with_messages)).collect();
        let all = items.len();
        fitted = fitting(items, FINDINGS_BYTES);
        if fitted.0.len() == all || view.verbose || (!with_messages && fitted.1 >= errors) {
            break;
        }
    }
    fitted
}

fn finding_item(block: &Block<Finding>, view: View, with_messages: bool) -> Item {
    match block {
        Block::Full(found) => (finding(found), 1),
        Block::Rest(rest) => {
            let (severity, rule) = (rest[0].severity.name(), code(&inert::line(&rest[0].rule)));
            in_brief(
                format!("- **{severity}** {} ({rule})", fold::title(rest)),
                fold::brief_findings(rest, view, with_messages),
            )
        }
    }
}

fn unchecked_items(report: &Report, view: View) -> Vec<Item> {
    let item = |block: Block<Unchecked>| match block {
        Block::Full(part) => (unchecked(part), 1),
        Block::Rest(rest) => in_brief(format!("- {} more like this", rest.len()), fold::brief_unchecked(&rest)),
    };
    fold::unchecked(report, view).into_iter().map(item).collect()
}

fn in_brief(mut text: String, briefs: Vec<Brief>) -> Item {
    let mut total = 0;
    for Brief { places, words, count } in briefs {
        let parts: Vec<_> = places.map(|it| code(&it)).into_iter().chain(words.map(|it| sentence(&it))).collect();
        text += &format!("\n  - {}", parts.join(": "));
        total += count;
    }
    (text, total)
}

/// The texts of the first items, and how many things they stand for.
fn fitting(items: impl IntoIterator<Item = Item>, most_bytes: usize) -> (Vec<String>, usize) {
    let mut bytes = 0;
    let fits = |(text, _): &Item| {
        bytes += text.len() + "\n\n".len();
        bytes <= most_bytes
    };
    let (texts, counts): (Vec<_>, Vec<usize>) = items.into_iter().take_while(fits).unzip();
    (texts, counts.iter().sum())
}

fn finding(finding: &Finding) -> String {
    let place = code(&prose::place(&finding.location.file, finding.location.line));
    let (message, rule) = (sentence(&inert::line(&finding.message)), code(&inert::line(&finding.rule)));
    let mut lines = vec![format!("- **{}** {place}: {message} ({rule})", finding.severity.name())];
    let source = finding.excerpt.text.trim();
    if !source.is_empty() {
        lines.push(code(&inert::line(source)));
    }
    lines.extend(prose::details(finding).iter().map(|detail| sentence(detail)));
    lines.join("<br>")
}

fn unchecked(unchecked: &Unchecked) -> String {
    let place = code(&prose::place(&unchecked.file, unchecked.line));
    format!("- {place}: {}", sentence(&inert::line(&unchecked.reason)))
}

/// A code span whose delimiter is longer than any run of backticks in the text.
fn code(text: &str) -> String {
    match text.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// Keeps a message's backticks as code spans. A backtick in a user's value swaps code and prose, and both are inert.
fn sentence(text: &str) -> String {
    let mut written = String::new();
    for (part, is_code) in text.split('`').zip([false, true].into_iter().cycle()).filter(|(part, _)| !part.is_empty()) {
        match (is_code, written.ends_with('`')) {
            (false, _) => written += &escape(part),
            (true, false) => written += &code(part),
            (true, true) => written.extend([" ", &code(part)]),
        }
    }
    written
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => escaped.extend(['\\', c]),
            // Mentions, references and bare links are made after backslashes are read. A space of no width stops them.
            '@' | '#' => escaped += &format!("{c}&#8203;"),
            _ => escaped.push(c),
        }
    }
    escaped.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}
