//! The rules that judge evaluated templates, grouped by what they concern.
//!
//! A rule is declared with `rule!` and subscribed with `check!` or `constraints!`, all in one place.

mod access;
pub mod api;
mod attributes;
pub mod cfn_lint;
pub mod iam;
mod order;
mod outside;
pub mod schema;
mod security;
mod services;
pub mod syntax;
mod text;
mod values;

pub(crate) use api::check::check;
pub use api::check::{Passed, check_claims, check_evaluated, check_template};
pub use api::context::{Cx, StackCx, TemplateCx};
pub use api::policy::Policy;
pub(crate) use api::requirement::{constraints, requirements};
