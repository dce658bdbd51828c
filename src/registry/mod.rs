//! Facts about AWS, embedded from `data/` and decoded on first use.

mod pattern;
mod resource_type;
mod schema;

pub use pattern::{Pattern, Piece};
pub use resource_type::{Attribute, Form, ResourceType, Retirement, RetirementStatus, Shape};
pub use schema::{Additional, Schema, Types};

/// The day on which the embedded schemas were published.
pub const DATE: &str = "2026-12-17";
