//! The tools that stand between a repository and CloudFormation.

pub mod fragments;
pub mod rain;
mod sceptre;
mod taskcat;
#[cfg(test)]
mod tests;

use super::Discovery;
use super::plan::{Argument, ArgumentValue, Call, Origin};
use super::role::Role;
use crate::budget::Refusal;
use crate::source::{Entry, FileId, Node};
use crate::words::quote;

/// Makes calls of the deployments that the tools' own files describe. They add checks, and take none away.
pub fn read(discovery: &mut Discovery) -> Result<(), Refusal> {
    taskcat::read(discovery)?;
    sceptre::read(discovery)
}

/// A value is unknown if the tool fills in any part of it. The tools join a list with commas.
fn argument<'a>(discovery: &Discovery<'a, '_>, entry: &Entry<'a>, is_filled: impl Fn(&Node) -> bool) -> Argument<'a> {
    let members = entry.value.one_or_many().iter().map(|node| if is_filled(node) { None } else { node.text() });
    let value = members.collect::<Option<Vec<_>>>().map(|texts| &*discovery.arena.alloc_str(&texts.join(",")));
    Argument::new(
        entry.key,
        entry.key_span,
        value.map_or(ArgumentValue::Unknown, ArgumentValue::Text),
        entry.value.span,
    )
}

/// Adds the call if `found` is a template, and else says that it was not judged.
fn deploy<'a>(
    discovery: &mut Discovery<'a, '_>,
    call: Call<'a>,
    path: &Node,
    found: Option<FileId>,
) -> Result<(), Refusal> {
    let name = discovery.files.text(path.span).trim_matches(['"', '\'']);
    let fact = match found {
        Some(file) if discovery.plan.excluded.contains(&file) => return Ok(()),
        Some(file) if discovery.role(file) == Role::Template => {
            let template = Some(discovery.template(file)?);
            return discovery.add_call(Call { template, origin: Origin::Found, ..call });
        }
        Some(_) => "is no template as it stands",
        None if name.ends_with(".py") => "is a program that writes a template",
        None => "is not among the files",
    };
    let name = quote(name);
    discovery.sink.unchecked(path.span, format!("{name} {fact}, so the values for it were not judged"));
    Ok(())
}
