//! Says why CloudFormation would refuse a deployment, on which line, and how to mend it.
//!
//! The core does no I/O, reads no clock and needs no credentials: it knows only what the [`Request`] holds.
//!
//! ```
//! use stackvet::{Budget, Date, File, Pack, Request};
//!
//! let template = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySecond: 5\n";
//! let request = Request::new(vec![File::new("app.yaml", template)], Date::constant(2026, 12, 31));
//! let report = stackvet::validate(&request, &Pack::baseline(), &Budget::default())?;
//!
//! assert!(!report.valid);
//! assert_eq!(report.findings[0].location.line, 5);
//! assert_eq!(report.findings[0].help.as_deref(), Some("Did you mean `DelaySeconds`?"));
//! # Ok::<(), stackvet::Refusal>(())
//! ```

#![warn(missing_docs)]

mod budget;
mod catalogue;
mod deployment;
mod diagnostic;
mod eval;
mod explain;
mod inputs;
mod mend;
mod pack;
mod parallel;
mod registry;
mod report;
mod request;
mod rules;
mod source;
mod template;
#[cfg(test)]
mod testing;
mod transform;
mod update;
mod validate;
mod words;

pub use budget::{Budget, Limits, Refusal};
pub use catalogue::{
    Category, Constraint, Evidence, EvidenceKind, Example, ExampleFile, OptionDefault, Rule, RuleOption, Severity,
};
pub use diagnostic::{CodePlace, SuppressedBy, Suppression};
pub use explain::{Cause, CauseKind, Explanation, FirstFailure, explain, explain_in_regions};
pub use inputs::{
    PROJECT_FILES, PROJECT_SCHEMA, companions, is_in_foreign_folder, is_worth_reading, opens_as_template,
    shows_template,
};
pub use jiff::civil::Date;
pub use mend::{AppliedFix, Fixes, Mended, MendedFile, fix};
pub use pack::{
    Document, FileError, FileFormat, Lock, OwnRule, Pack, PackChange, PackDetails, PackFile, PackSummary, PackTest,
    Packs, ReadFiles, RuleDefinition, UnknownPack, import_cfn_lint,
};
pub use registry::{Region, Registry, RegistryError};
pub use report::format::inert::line as inert_line;
pub use report::format::{Format, UnknownFormat, View};
pub use report::{
    Action, Change, ChangeCause, DataFate, Description, Edit, Excerpt, FileKind, FileRole, Finding, Fix, Location,
    OutputDescription, PackId, ParameterDescription, ParameterGroup, Related, Report, Summary, TemplateDescription,
    Unchecked,
};
pub use request::{File, Inventory, ParameterSet, Previous, Request};
pub use source::normalize as normalize_path;
pub use template::is_resource_attribute;
pub use validate::{describe, validate};
