//! Facts about AWS, embedded from `data/` and decoded on first use.

mod archive;
mod attributes;
mod catalogue;
mod engines;
pub mod iam;
mod instance_types;
mod keywords;
mod lifecycle;
mod pattern;
mod provider;
mod region;
mod resource_type;
mod schema;

pub use catalogue::{is_offered, primary_identifier, resource_type, type_names};
pub use engines::{Engine, EngineService};
pub use instance_types::{InstanceService, Names};
pub use lifecycle::{Runtime, Stateful};
pub use pattern::{Pattern, Piece};
pub use region::Region;
pub use resource_type::{Attribute, Form, ResourceType, Retirement, RetirementStatus, Shape};
pub use schema::{Additional, Schema, Types};

/// The day on which the embedded schemas were published.
pub const DATE: &str = include_str!("../../data/date.txt").trim_ascii_end();
