//! From an error text or a log to its cause and cure, by the AWS texts of the rules and of the known failures.

mod cause;
mod events;
mod failure;
mod focus;
mod names;
mod page;
mod pasted;
mod pattern;
mod pointing;
mod reading;
mod slack;
#[cfg(test)]
mod tests;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Constraint, Finding, Refusal, Report, Rule, Severity, Unchecked};
pub use cause::{Cause, CauseKind};
use failure::Failure;
use focus::{Focus, Passage};
use names::Names;

const MOST_CAUSES: usize = 10;

/// What an error text means. Of the text, which may hold secrets, it repeats only the names of things.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Explanation {
    /// The text was recognised. If not, there are no causes.
    pub known: bool,
    /// The event that began it, if the text has stack events. The causes are then that event's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_failure: Option<FirstFailure>,
    /// The reasons for this text, the likeliest first.
    pub causes: Vec<Cause>,
    /// Errors in the given files that belong to none of the causes.
    pub other_findings: Vec<Finding>,
    /// What could not be judged in the given files.
    pub unchecked: Vec<Unchecked>,
}

/// The earliest event of the last failed operation that does not merely follow from another.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct FirstFailure {
    /// The logical id, as the log gives it.
    pub resource: String,
    /// The resource's type, if the log gives it.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub resource_type: Option<String>,
    /// Such as `CREATE_FAILED`.
    pub status: String,
    /// As the log writes it, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

impl Explanation {
    /// Bytes of error text past which [`explain`] refuses.
    pub const LONGEST_ERROR: usize = 4 << 20;

    /// The page of a rule, a constraint or a failure, or those of the rules that make a cfn-lint rule's check.
    pub fn of_id(id: &str) -> Option<Self> {
        let place_in = |rule: &Rule| rule.cfn_lint.iter().position(|it| it.eq_ignore_ascii_case(id));
        let mut for_cfn_lint: Vec<_> = Rule::all().iter().filter(|rule| place_in(rule).is_some()).collect();
        // A rule lists its main id first.
        for_cfn_lint.sort_by_key(|rule| place_in(rule));
        let mut causes: Vec<_> = for_cfn_lint.into_iter().map(|rule| Cause::of_rule(rule, None)).collect();
        causes.extend(Rule::find(id).map(|rule| Cause::of_rule(rule, None)));
        causes.extend(Constraint::find(id).map(|constraint| Cause::of_rule(constraint.rule, Some(constraint))));
        let failure = Failure::all().iter().find(|failure| failure.id == id);
        causes.extend(failure.map(|failure| Cause::of_failure(failure, &Names::default())));
        if causes.is_empty() { None } else { Some(Self { known: true, causes, ..Self::default() }) }
    }
}

/// Explains an error or a log as it was pasted from the AWS CLI, the console, SAM, the CDK or Terraform. With the report
/// on the files that drew it, the answer has the lines too.
pub fn explain(error: &str, report: Option<&Report>) -> Result<Explanation, Refusal> {
    explain_in_regions(error, report, &[])
}

/// Like [`explain`]. If the text names no region and there is just one here, the commands are for that one.
pub fn explain_in_regions(error: &str, report: Option<&Report>, regions: &[String]) -> Result<Explanation, Refusal> {
    if error.len() > Explanation::LONGEST_ERROR {
        let most = Explanation::LONGEST_ERROR;
        return Err(Refusal::BadRequest(format!("the error text is longer than {most} bytes; give only the error")));
    }
    let focus = focus::find(error);
    let names = names_in(&focus, regions);
    let Focus { passage: Passage { pasted, mut readings }, first_failure, .. } = focus;
    let findings = report.map(|report| report.findings.as_slice()).unwrap_or_default();
    pointing::confirm(&mut readings, &pasted, findings, names.get("logical"));

    let mut causes = Vec::new();
    for reading in reading::likeliest(&readings).iter().take(MOST_CAUSES) {
        let mut names = names.after(&reading.fit);
        if let Some(report) = report {
            names.forget(&report.known_secrets);
        }
        causes.push(Cause::new(reading, &names));
    }
    if let Some(first) = causes.first_mut() {
        let others = readings.iter().filter_map(|reading| reading.failure()).filter(|it| it.id != first.rule);
        for note in others.filter_map(|failure| failure.note.as_deref()) {
            first.cause.extend([" ", note]);
        }
    }

    let is_explained = |finding: &Finding| {
        causes.iter().flat_map(|cause| &cause.findings).any(|listed| listed.fingerprint == finding.fingerprint)
    };
    let others = findings.iter().filter(|finding| finding.severity == Severity::Error && !is_explained(finding));
    Ok(Explanation {
        known: !causes.is_empty(),
        first_failure: first_failure.map(|event| FirstFailure {
            resource: event.resource,
            resource_type: event.resource_type,
            status: event.status,
            time: event.time,
        }),
        other_findings: others.cloned().collect(),
        unchecked: report.map(|report| report.unchecked.clone()).unwrap_or_default(),
        causes,
    })
}

/// The names nearest to the failure come first.
fn names_in(focus: &Focus, regions: &[String]) -> Names {
    let mut names = Names::default();
    names.read(&focus.passage.pasted);
    if let Some(event) = &focus.first_failure {
        // A stack's event may be about any resource in it, and the CDK shortens long ids.
        let is_stack = event.resource_type.as_deref() == Some("AWS::CloudFormation::Stack");
        if event.has_failed() && !is_stack && event.resource.chars().all(char::is_alphanumeric) {
            names.add("logical", &event.resource);
        }
        names.add("type", event.resource_type.as_deref().unwrap_or_default());
    }
    if let Some(surroundings) = &focus.surroundings {
        let mut further = Names::default();
        further.read(surroundings);
        for name in ["stack", "region"] {
            names.add(name, further.get(name).unwrap_or_default());
        }
    }
    if let [region] = regions {
        names.add("region", region);
    }
    names
}
