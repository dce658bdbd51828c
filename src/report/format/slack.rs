//! A Slack message in Block Kit.

use serde_json::{Value, json};

use super::plan::Plan;
use super::{inert, prose};
use crate::catalogue::Severity;
use crate::report::{Finding, Report};
use crate::words::count;

/// Slack takes 50 blocks, but refuses a message whose blocks are too long together, and a channel wants few.
const MOST_FINDINGS: usize = 20;
const FINDINGS_BYTES: usize = 10_000;
const MOST_UNCHECKED: usize = 5;
/// The parts of a section stay under Slack's 3,000 characters together.
const HEAD_BYTES: usize = 900;
const SOURCE_BYTES: usize = 400;
const DETAILS_BYTES: usize = 1_500;
const UNCHECKED_BYTES: usize = 400;
const CHANGE_BYTES: usize = 165;

pub fn message(report: &Report) -> Value {
    let tally = prose::tally(report);
    let mut bytes = 0;
    let findings = prose::gravest_first(report).into_iter().take(MOST_FINDINGS).map(finding).take_while(|text| {
        bytes += text.len();
        bytes <= FINDINGS_BYTES
    });
    let findings: Vec<_> = findings.map(|text| section(&text)).collect();
    let left_out =
        prose::left_out(report, findings.len()).map(|note| json!({"type": "context", "elements": [mrkdwn(&note)]}));
    let header = json!({"type": "header", "text": {"type": "plain_text", "text": tally}});
    let blocks: Vec<_> = [header]
        .into_iter()
        .chain(Plan::of(report).map(plan))
        .chain(findings)
        .chain(left_out)
        .chain(unchecked(report))
        .collect();
    json!({"text": format!("stackvet: {tally}"), "blocks": blocks})
}

fn plan(plan: Plan) -> Value {
    let lines = plan.lines.iter().map(|(action, what)| format!("*{action}* {}", escape(what, CHANGE_BYTES)));
    section(
        &lines
            .chain(plan.left_out(plan.lines.len()))
            .fold(format!("*{}*", plan.title), |text, line| format!("{text}\n• {line}")),
    )
}

fn finding(finding: &Finding) -> String {
    let icon = match finding.severity {
        Severity::Error => ":x:",
        Severity::Warning => ":warning:",
        Severity::Info => ":information_source:",
    };
    let place = prose::place(&finding.location.file, finding.location.line);
    let head = format!("`{place}` {} (`{}`)", inert::line(&finding.message), inert::line(&finding.rule));
    let mut text = format!("{icon} *{}* {}", finding.severity.name(), escape(&head, HEAD_BYTES));
    // Slack has no way to escape a backtick, which would end the block, so a look-alike stands in.
    let source = inert::line(finding.excerpt.text.trim()).replace('`', "\u{2cb}");
    if !source.is_empty() {
        text += &format!("\n```{}```", escape(&source, SOURCE_BYTES));
    }
    format!("{text}\n{}", escape(&prose::details(finding).join("\n"), DETAILS_BYTES))
}

fn unchecked(report: &Report) -> Option<Value> {
    if report.unchecked.is_empty() {
        return None;
    }
    let mut text = "*Not checked*".to_owned();
    for unchecked in report.unchecked.iter().take(MOST_UNCHECKED) {
        let line =
            format!("\n• `{}` {}", prose::place(&unchecked.file, unchecked.line), inert::line(&unchecked.reason));
        text += &escape(&line, UNCHECKED_BYTES);
    }
    if report.unchecked.len() > MOST_UNCHECKED {
        text += &format!("\n{} not shown.", count(report.unchecked.len() - MOST_UNCHECKED, "more part"));
    }
    Some(section(&text))
}

pub fn section(text: &str) -> Value {
    json!({"type": "section", "text": mrkdwn(text)})
}

/// Without `verbatim`, Slack makes a mention of a bare `@here` and a link of a bare address.
fn mrkdwn(text: &str) -> Value {
    json!({"type": "mrkdwn", "text": text, "verbatim": true})
}

/// Escapes, and cuts once past `most_bytes`, never within an entity.
pub fn escape(text: &str, most_bytes: usize) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            _ if escaped.len() >= most_bytes => return escaped + "…",
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            _ => escaped.push(c),
        }
    }
    escaped
}
