//! The rules that judge evaluated templates.

mod policy;
pub mod syntax;

pub use policy::Policy;
