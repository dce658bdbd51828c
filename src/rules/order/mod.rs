//! The order of creation: a resource that needs another, and does not wait for it.

mod effects;
mod grants;
mod names;
mod need;
#[cfg(test)]
mod tests;

pub use grants::BEFORE_GRANT;

use crate::catalogue::Constraint;
use crate::diagnostic::Patch;
use crate::eval::{Resource, Value};
use crate::rules::StackCx;
use crate::template::{Existence, rewrite};

/// Reports a setting of `user` that needs one of `providers` first, unless it waits for one. `purpose` goes on from
/// the provider's name.
pub fn require_first(
    cx: &StackCx,
    broken: &'static Constraint,
    (user, setting): (&Resource, Value),
    providers: &[(&Resource, Value)],
    purpose: &str,
) {
    let is_possible = |&&(_, part): &&(&Resource, Value)| cx.guards().and(part.guard, setting.guard).is_possible();
    let providers: Vec<_> = providers.iter().filter(is_possible).collect();
    if providers.is_empty() || cx.waits_for(user, |index| providers.iter().any(|(provider, _)| provider.index == index))
    {
        return;
    }
    let can_come_first = |provider: &Resource| !cx.waits_for(provider, |index| index == user.index);
    let free = providers.iter().find(|(provider, _)| can_come_first(provider));
    let Some(&&(provider, part)) = free.or(providers.first()) else { return };
    let order = if free.is_some() { "may be" } else { "is" };
    let message = format!("`{}` {order} created before `{}`, which {purpose}", user.name, provider.name);
    let mut finding = cx.report_use(broken, setting, message);
    finding.only_if(part.guard).related(provider.declaration.key_span, "this must come first");
    if free.is_none() {
        finding
            .help(format!("`{}` waits for `{}`. Take that away, and turn the order round.", provider.name, user.name));
    } else if is_always_there(user, provider) {
        let patch = dependency(cx, user, provider);
        finding.help(format!("Add `{}` to the `DependsOn` of `{}`.", provider.name, user.name)).fix(patch);
    } else {
        finding.help(format!(
            "`{}` has a condition, which `DependsOn` cannot have. Refer to it within an `Fn::If`, here or in `Metadata`.",
            provider.name
        ));
    }
}

/// The fix that makes `user` wait, unless `provider` may be left out or waits for `user` itself.
pub fn dependency(cx: &StackCx, user: &Resource, provider: &Resource) -> Option<Patch> {
    if !is_always_there(user, provider) || cx.waits_for(provider, |index| index == user.index) {
        return None;
    }
    rewrite::add_dependency(cx.files(), cx.template.written, user.name, provider.name)
}

/// Whether `provider` exists whenever `user` does. It goes by the written conditions, as a fix must hold for all
/// values.
fn is_always_there(user: &Resource, provider: &Resource) -> bool {
    [Existence::Always, user.declaration.existence].contains(&provider.declaration.existence)
}
