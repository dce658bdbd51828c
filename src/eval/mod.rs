//! Evaluates a template once, under guards.
//!
//! An expression gives a few alternatives, each with the [`Guard`] under which it applies. Each branch of
//! an `Fn::If` is visited once, and nothing enumerates combinations of conditions. A parameter set, a
//! region or a parent stack only makes unknowns known.

mod arenas;
mod aside;
mod choice;
mod conditions;
mod cycles;
mod deployed;
mod environment;
mod expressions;
mod guard;
mod lists;
mod lookup;
mod operands;
mod parameters;
mod paths;
mod references;
mod session;
mod stack;
mod strings;
mod term;
mod text;
mod value;
mod verdict;

pub use arenas::Arenas;
pub use choice::{Alternatives, Choice};
pub use environment::{Environment, RegionWatch};
pub use guard::{Guard, Guards};
pub use session::Session;
pub use stack::{Branch, Import, Output, Resource, Stack};
pub use term::{Operation, Term};
pub use text::{Part, Source, Unknown};
pub use value::{Data, Value};
pub use verdict::Draft;

#[cfg(test)]
mod tests;
