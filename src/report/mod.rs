//! Rules as data, findings in the making, and the report that callers get.

pub mod assemble;
mod description;
mod diagnostic;
mod example;
mod finding;
pub mod format;
mod rule;
mod secrets;
pub mod words;

pub use description::{Description, OutputDescription, ParameterDescription, ParameterGroup, TemplateDescription};
pub use diagnostic::{Diagnostic, Filing, Found, Patch, REGIONS, Sink};
pub use example::{Example, ExampleFile};
pub use finding::{
    Edit, Excerpt, FileKind, FileRole, Finding, Fix, Location, PackId, Related, Report, Summary, SuppressedBy,
    Suppression, Unchecked,
};
pub use rule::{Category, OptionDefault, Rule, RuleOption, Severity};
pub(crate) use rule::{Registered, rule};
pub use secrets::Secrets;
