//! The report as callers get it.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use crate::catalogue::{Category, Severity};
use crate::diagnostic::{CodePlace, Suppression};

/// The result of one validation. The same request always gives the same report.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Report {
    /// No finding is an error.
    pub valid: bool,
    /// How many findings there are, listed or not.
    pub summary: Summary,
    /// Sorted by file and position. Past the limit on findings, the new and then the gravest are kept.
    pub findings: Vec<Finding>,
    /// The findings that were silenced, if the request asked for them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suppressed: Vec<Finding>,
    /// What the update does, the gravest first. Only a request with previous files has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<super::Change>>,
    /// What could not be judged.
    pub unchecked: Vec<Unchecked>,
    /// What each file was taken for.
    pub files: Vec<FileRole>,
    /// The pack whose rules ran.
    pub pack: PackId,
    /// The date of the AWS schemas that were used.
    pub registry: &'static str,
    /// The day against which dates were judged.
    #[schema(value_type = String, format = Date)]
    pub as_of: Date,
    /// Where `NoEcho` values are written, for callers that show the files.
    #[serde(skip)]
    pub secrets: Vec<Location>,
    /// The values themselves, which may also stand in other places.
    #[serde(skip)]
    pub(crate) known_secrets: super::Secrets,
}

impl Report {
    /// Whether any finding is at least this grave.
    pub fn reaches(&self, severity: Severity) -> bool {
        let Summary { errors, warnings, infos, .. } = self.summary;
        [(Severity::Error, errors), (Severity::Warning, warnings), (Severity::Info, infos)]
            .iter()
            .any(|&(level, count)| level >= severity && count > 0)
    }
}

/// Counts of findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Summary {
    /// Findings for which AWS will refuse the deployment, or that the pack forbids.
    pub errors: usize,
    /// Findings that may fail, or are probably not what was meant.
    pub warnings: usize,
    /// Findings that are worth knowing.
    pub infos: usize,
    /// Findings that a template or the pack silenced. They are in no other count.
    pub suppressed: usize,
    /// Findings that the previous files have too. Under `only=new` they are in no other count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub existing: Option<usize>,
    /// Files that the project file leaves out, if it leaves out any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<usize>,
}

/// One mistake.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule that found it.
    pub rule: String,
    /// The id of the rule's single fact that is broken. A pack's own rules have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraint: Option<String>,
    /// The rule's category.
    pub category: Category,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// CloudFormation's own text for the mistake.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aws_error: Option<String>,
    /// Whose text `aws_error` is, if there is one: `AWS`, or `Terraform` for what never gets as far as AWS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused_by: Option<&'static str>,
    /// Where the wrong value is written.
    #[serde(flatten)]
    pub location: Location,
    /// The same place as a JSON pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The CDK construct that made the resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub construct: Option<String>,
    /// The line of the CDK app that made it, where the assembly records that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<CodePlace>,
    /// Other places that have a part in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// Parameter values under which it holds, where it does not always hold.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub when: BTreeMap<String, String>,
    /// The parameters whose given values it rests on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    /// The parameter sets in which it holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameter_sets: Vec<String>,
    /// The regions in which it holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<String>,
    /// Edits that mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// Who silenced it, and why. Only the findings in a report's `suppressed` have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suppression: Option<Suppression>,
    /// The previous files have it too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub existing: bool,
    /// Stays the same when lines move, the message changes, or the files are sent from another folder.
    pub fingerprint: String,
    /// What GitHub knows its line by.
    #[serde(skip)]
    pub(crate) line_hash: Option<super::line_hash::LineHash>,
    /// The line on which it starts, for formats that show source.
    #[serde(skip)]
    pub excerpt: Excerpt,
}

/// A range of a file. Lines and columns start at 1, columns count Unicode scalar values after any byte
/// order mark, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct Location {
    /// The file's path in the request.
    pub file: String,
    /// The first line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The last line.
    pub end_line: u32,
    /// The column after the last.
    pub end_column: u32,
}

/// A second place that has a part in a finding.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Related {
    /// The place.
    #[serde(flatten)]
    pub location: Location,
    /// What part it has.
    pub message: String,
    /// The line on which it starts, for formats that show source.
    #[serde(skip)]
    pub excerpt: Excerpt,
}

/// One line of a file that is fit to show: secrets are masked, and a very long line is cut.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, without its line break.
    pub text: String,
    /// The bytes of `text` to point at.
    pub highlight: std::ops::Range<usize>,
}

/// Edits that mend one finding. They do not overlap.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fix {
    /// What the edits do.
    pub description: String,
    /// They cannot change what the author meant.
    pub safe: bool,
    /// The edits, each against the files as they were sent.
    pub edits: Vec<Edit>,
}

/// Puts `text` in the place of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Edit {
    /// The range to replace.
    #[serde(flatten)]
    pub location: Location,
    /// The new text.
    pub text: String,
}

/// Something that could not be judged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct Unchecked {
    /// The file's path in the request.
    pub file: String,
    /// The line.
    pub line: u32,
    /// What was not judged, and why.
    pub reason: String,
}

/// What a file was taken for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct FileRole {
    /// The file's path in the request.
    pub path: String,
    /// Its kind.
    pub kind: FileKind,
    /// The template that its values were judged with, if there is just one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// That pairing is a guess, and draws warnings at most.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub guessed: bool,
}

/// The kinds of file that a request may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// A CloudFormation template.
    Template,
    /// Values for a template's parameters.
    Parameters,
    /// Terraform configuration, variables or a plan.
    Terraform,
    /// A manifest of a CDK cloud assembly.
    Cdk,
    /// `.stackvet.yaml`, or the `.cfnlintrc` that served in its place.
    Project,
    /// The settings of taskcat or Sceptre.
    Wrapper,
    /// Something else, which was not checked.
    Other,
}

/// Which pack a report was made with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct PackId {
    /// The pack's name.
    pub name: String,
    /// Its version.
    pub version: u32,
    /// A digest of its content.
    pub digest: String,
}
