//! Facts about AWS, from the files that `tools/registry` writes. Those in `data/` are embedded.

mod archive;
mod attributes;
mod engines;
mod files;
pub mod iam;
mod instance_types;
mod keywords;
mod lifecycle;
mod pattern;
mod provider;
mod region;
mod resource_type;
mod resource_types;
mod schema;

use std::fmt;

pub use engines::{Engine, EngineService};
pub use files::RegistryError;
pub use instance_types::{InstanceService, SortedNames};
pub use lifecycle::Runtime;
pub use pattern::{Pattern, Piece};
pub use region::Region;
pub use resource_type::{Attribute, Form, ResourceType, Retirement, RetirementStatus, Shape};
pub use schema::{Additional, Bounds, Combinations, KeyKeywords, ListKeywords, Schema, Types};

use archive::Archive;

/// What is known of AWS: schemas, regions, IAM actions, instance types, engines and runtimes.
///
/// It lasts as long as the process, since every report and rule may point into it.
pub struct Registry {
    date: &'static str,
    regions: Vec<region::RegionFacts>,
    resource_types: Archive<ResourceType>,
    iam_services: Archive<iam::Service>,
    instance_types: Archive<SortedNames>,
    engines: Archive<Engine>,
    runtimes: Vec<Runtime>,
    stateful_types: Vec<lifecycle::Stateful>,
}

impl Registry {
    /// The day on which its schemas were published.
    pub fn date(&self) -> &'static str {
        self.date
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Registry({})", self.date)
    }
}
