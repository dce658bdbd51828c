//! Deployments: parameter sets, nested stacks, CDK and Terraform, each a call that binds values to a template.

mod batches;
mod binding;
mod blame;
mod capabilities;
mod check;
mod coverage;
mod describe;
mod doubts;
mod evaluate;
mod exports;
mod judge;
mod links;
mod names;
mod nested;
mod pairing;
mod prepare;
mod project;
mod schedule;
mod siblings;
mod tags;
mod values;

pub use describe::describe;
pub use evaluate::{Evaluated, OtherSide, evaluate};
pub use judge::Deployments;
pub use names::NameKeys;
pub use schedule::Run;
pub use tags::{DeploymentPolicy, StackTags};

use crate::budget::Budget;
use crate::inputs::plan::{Plan, TemplateId};
use crate::request::Request;
use crate::source::{Files, Span};

/// What every step of one validation may read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub request: &'a Request,
    pub files: &'a Files<'a>,
    pub plan: &'a Plan<'a>,
    pub policy: &'a dyn DeploymentPolicy,
    pub budget: &'a Budget,
}

impl<'a> Inputs<'a> {
    /// Where a finding on a whole template stands.
    pub fn head_of(&self, template: TemplateId) -> Span {
        self.files.get(self.plan.templates[template].file).head()
    }

    pub fn path_of(&self, template: TemplateId) -> &'a str {
        self.files.get(self.plan.templates[template].file).path
    }
}

#[cfg(test)]
mod tests;
