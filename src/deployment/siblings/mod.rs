//! What the stacks of one cloud assembly have to do with each other: values that pass, and names that clash.

mod names;
#[cfg(test)]
mod tests;
mod values;

pub use names::{Taken, check_names};
pub use values::{Exported, Imports};

use super::schedule::{Run, may_agree};
use crate::inputs::plan::Stage;
use crate::registry::Region;

/// Where a stack of an assembly goes.
#[derive(Clone, Copy)]
struct Target<'a> {
    stage: Stage<'a>,
    stack: &'a str,
    account: Option<&'a str>,
    region: Option<&'a str>,
}

impl<'a> Target<'a> {
    /// None for any other deployment.
    fn of(run: &Run<'a>) -> Option<Self> {
        let call = run.call?;
        let region = call.region.or(run.region.map(Region::name));
        Some(Self { stage: call.stage?, stack: call.stack_name?, account: call.account_id, region })
    }
}
