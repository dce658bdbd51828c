//! The sentences that the formats share. Those with users' text in them are already on one inert line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::inert;
use crate::report::{Finding, Report, Summary, Unchecked};
use crate::words::count;

/// "2 errors, 1 warning, 1 part not checked".
pub fn tally(report: &Report) -> String {
    let Summary { errors, warnings, infos, suppressed, existing, excluded, .. } = report.summary;
    let (existing, excluded) = (existing.unwrap_or(0), excluded.unwrap_or(0));
    let first = if errors == 0 { "No errors".to_owned() } else { count(errors, "error") };
    let rest = [
        (warnings, count(warnings, "warning")),
        (infos, count(infos, "info")),
        (suppressed, format!("{suppressed} suppressed")),
        (existing, format!("{existing} from before")),
        (excluded, format!("{} excluded", count(excluded, "file"))),
        (report.unchecked.len(), format!("{} not checked", count(report.unchecked.len(), "part"))),
    ];
    rest.into_iter().filter(|(number, _)| *number > 0).fold(first, |tally, (_, part)| format!("{tally}, {part}"))
}

/// Says how many findings are missing when `shown` are listed, if any are.
pub fn left_out(report: &Report, shown: usize) -> Option<String> {
    let total = report.summary.errors + report.summary.warnings + report.summary.infos;
    if shown < total {
        Some(format!("{} of {} not shown (the least grave).", total - shown, count(total, "finding")))
    } else {
        None
    }
}

/// For the formats that have room for only some.
pub fn gravest_first(report: &Report) -> Vec<&Finding> {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.existing, Reverse(finding.severity)));
    findings
}

impl Finding {
    /// Its place, severity, rule and message, fit for a terminal.
    pub fn one_line(&self) -> String {
        let place = place(&self.location.file, self.location.line);
        format!("{place} {} {}: {}", self.severity.name(), inert::line(&self.rule), inert::line(&self.message))
    }

    /// Its message, its help and when it holds, each on a line, for a caller that shows the places by itself.
    pub fn without_places(&self) -> String {
        let mut lines = vec![inert::line(&self.message)];
        lines.extend(self.help.as_deref().map(inert::line));
        lines.extend(circumstances(self));
        lines.join("\n")
    }
}

/// "app.yaml:12".
pub fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", inert::line(file))
}

pub fn not_checked(unchecked: &Unchecked) -> String {
    format!("Not checked: {}", inert::line(&unchecked.reason))
}

/// When a finding holds, and what AWS or Terraform would say.
pub fn circumstances(finding: &Finding) -> Vec<String> {
    let labelled = [
        ("when", values(&finding.when)),
        ("parameter sets:", finding.parameter_sets.join(", ")),
        ("regions:", finding.regions.join(", ")),
        ("construct:", finding.construct.clone().unwrap_or_default()),
        ("source:", finding.source.iter().map(|it| format!("{}:{}:{}", it.file, it.line, it.column)).collect()),
    ];
    let given = labelled.iter().filter(|(_, text)| !text.is_empty());
    let mut lines: Vec<_> = given.map(|(label, text)| inert::line(&format!("{label} {text}"))).collect();
    if let (Some(refuser), Some(text)) = (finding.refused_by, &finding.aws_error) {
        lines.push(inert::line(&format!("{refuser} would say: {text}")));
    }
    if finding.existing {
        lines.push("the previous files have this too".to_owned());
    }
    lines
}

/// "`Stage` is `prod` and `Size` is `large`". It is not inert.
pub fn values(when: &BTreeMap<String, String>) -> String {
    when.iter().map(|(name, value)| format!("`{name}` is `{value}`")).collect::<Vec<_>>().join(" and ")
}

/// All that follows a finding's message, a line for each part.
pub fn details(finding: &Finding) -> Vec<String> {
    let related = finding.related.iter().map(|related| {
        format!("{}: {}", place(&related.location.file, related.location.line), inert::line(&related.message))
    });
    finding.help.as_deref().map(inert::line).into_iter().chain(circumstances(finding)).chain(related).collect()
}

/// The message and its details.
pub fn paragraph(finding: &Finding) -> String {
    details(finding).iter().fold(inert::line(&finding.message), |text, detail| text + "\n" + detail)
}

/// The message and the help, where there is one line for both.
pub fn sentence(finding: &Finding) -> String {
    inert::line(&match &finding.help {
        Some(help) => format!("{}. {help}", finding.message),
        None => finding.message.clone(),
    })
}
