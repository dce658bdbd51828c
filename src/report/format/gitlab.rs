//! GitLab's Code Quality report.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::prose;
use crate::catalogue::Severity;
use crate::report::{Finding, Report};

pub fn issues(report: &Report) -> Vec<Value> {
    let mut issues: Vec<_> = report.findings.iter().map(issue).collect();
    if let Some(text) = prose::left_out(report, report.findings.len())
        && let Some(file) = report.files.first()
    {
        issues.push(note("findings-left-out", &text, &file.path, 1, 0));
    }
    let mut twins = FxHashMap::default();
    for part in &report.unchecked {
        let earlier = twins.entry((&part.file, &part.reason)).and_modify(|count| *count += 1).or_insert(0);
        issues.push(note("unchecked", &prose::not_checked(part), &part.file, part.line, *earlier));
    }
    issues
}

fn issue(finding: &Finding) -> Value {
    let severity = match finding.severity {
        Severity::Error => "critical",
        Severity::Warning => "minor",
        Severity::Info => "info",
    };
    let mut description = prose::sentence(finding);
    if finding.source.is_some() {
        description += &format!(" ({})", prose::place(&finding.location.file, finding.location.line));
    }
    let location = &super::in_app::moved(finding).location;
    json!({
        "description": description,
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": severity,
        "location": {"path": location.file, "lines": {"begin": location.line, "end": location.end_line}},
    })
}

/// The format has no place for anything but issues. Each needs a fingerprint of its own that stays when lines move, so
/// `earlier` counts the notes before it with the same file and text.
fn note(name: &str, text: &str, file: &str, line: u32, earlier: usize) -> Value {
    let identity = if earlier == 0 { format!("{file}\0{text}") } else { format!("{file}\0{text}\0{earlier}") };
    json!({
        "description": text,
        "check_name": name,
        "fingerprint": hex::encode(&Sha256::digest(identity)[..8]),
        "severity": "info",
        "location": {"path": file, "lines": {"begin": line}},
    })
}
