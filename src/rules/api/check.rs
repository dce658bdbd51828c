//! How a rule's check is found and run. A check subscribes to resource types, so a template pays only
//! for the rules that concern it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::budget::Refusal;
use crate::catalogue::Rule;
use crate::eval::Resource;
use crate::rules::{Cx, Policy, StackCx, TemplateCx, schema};
use crate::template::Template;

pub struct Check {
    /// What it may report. It runs if the pack wants any of these.
    pub rules: &'static [&'static Rule],
    /// The resource types that it concerns. An empty list means every type.
    pub types: &'static [&'static str],
    pub hook: Hook,
    /// Its line, which orders the checks of one rule.
    pub line: u32,
}

#[derive(Clone, Copy)]
pub enum Hook {
    /// Once for each template, whatever its deployments.
    Template(fn(&TemplateCx)),
    /// Once for each resource of one of the types. It may follow the resource's own references.
    Resource(ResourceHook),
    /// Once for each stack that declares a resource of one of the types. For what compares resources
    /// that do not refer to each other, or looks from a resource to those that refer to it.
    Stack(fn(&StackCx)),
    /// A stack check that holds the resources' claims against each other: a range, a priority, a path. In an update
    /// it runs once more, with the resources that are about to go among them.
    Claims(fn(&StackCx)),
}

type ResourceHook = fn(&Cx, &Resource);

inventory::collect!(Check);

/// Enters a check: `check!(Resource, ["AWS::SQS::Queue"], [FIFO_NAME], check_name);`
macro_rules! check {
    ($hook:ident, [$($type_name:expr),* $(,)?], [$($rule:path),+ $(,)?], $function:expr $(,)?) => {
        inventory::submit!($crate::rules::api::check::Check {
            rules: &[$($rule.rule()),+],
            types: &[$($type_name),*],
            hook: $crate::rules::api::check::Hook::$hook($function),
            line: line!(),
        });
    };
}
pub(crate) use check;

/// The checks by phase. Within one, they run in the order of their first rules' ids.
#[derive(Default)]
struct Phases {
    template: Phase,
    own_type: FxHashMap<&'static str, Vec<&'static Check>>,
    every_type: Vec<&'static Check>,
    stack: Phase,
}

/// Checks that each run once, if the template has any of their types.
#[derive(Default)]
struct Phase {
    checks: Vec<&'static Check>,
    /// These two hold indexes into `checks`.
    for_all: Vec<usize>,
    by_type: FxHashMap<&'static str, Vec<usize>>,
}

impl Phase {
    fn push(&mut self, check: &'static Check) {
        if check.types.is_empty() {
            self.for_all.push(self.checks.len());
        }
        for name in check.types {
            self.by_type.entry(name).or_default().push(self.checks.len());
        }
        self.checks.push(check);
    }

    fn concerning(&self, template: &Template) -> impl Iterator<Item = &'static Check> {
        let mut is_concerned = vec![false; self.checks.len()];
        let by_type = template.resources.iter().filter_map(|resource| self.by_type.get(resource.type_name));
        by_type.flatten().chain(&self.for_all).for_each(|&index| is_concerned[index] = true);
        self.checks.iter().zip(is_concerned).filter(|(_, is_concerned)| *is_concerned).map(|(&check, _)| check)
    }
}

static PHASES: LazyLock<Phases> = LazyLock::new(|| {
    let mut checks: Vec<_> = inventory::iter::<Check>().collect();
    checks.sort_unstable_by_key(|check| (check.rules[0].id, check.line, check.types));
    let mut phases = Phases::default();
    for check in checks {
        match (check.hook, check.types) {
            (Hook::Template(_), _) => phases.template.push(check),
            (Hook::Stack(_) | Hook::Claims(_), _) => phases.stack.push(check),
            (Hook::Resource(_), []) => phases.every_type.push(check),
            (Hook::Resource(_), types) => {
                types.iter().for_each(|name| phases.own_type.entry(name).or_default().push(check))
            }
        }
    }
    phases
});

impl Check {
    fn is_wanted(&self, policy: &dyn Policy) -> bool {
        self.rules.iter().any(|rule| policy.runs(rule))
    }
}

pub fn check_template(cx: &TemplateCx, policy: &dyn Policy) {
    for check in PHASES.template.concerning(cx.template).filter(|check| check.is_wanted(policy)) {
        if let Hook::Template(run) = check.hook {
            run(cx);
        }
    }
}

/// The checks that found nothing in a stack and did not read the region.
#[derive(Default)]
pub struct Passed {
    by_resource: Vec<CheckSet>,
    whole: CheckSet,
}

/// A bit for each check, in the order in which they run. A check past the last bit is never in the set.
type CheckSet = u128;

/// Of two rules that fault one value, the earlier is heard. So each resource meets its schema first, then the checks
/// of its own type, then those of every type. The checks of the whole stack come last.
///
/// `elsewhere` is what the same stack has passed in a region that looks alike, which is not run again.
pub fn check_evaluated(cx: &StackCx, elsewhere: &Passed) -> Result<Passed, Refusal> {
    let every_type: Vec<_> = wanted_on_resources(&PHASES.every_type, cx.policy).collect();
    let mut by_resource = vec![0; cx.template.resources.len()];
    for (index, passed) in by_resource.iter_mut().enumerate() {
        let (Some(resource), is_regional) = cx.session.region_watch.observe(|| cx.stack.resource(index)) else {
            continue;
        };
        cx.stack.checked.set(Some(index));
        let own_type = PHASES.own_type.get(resource.type_name).map_or(&[][..], Vec::as_slice);
        let every_type = if resource.type_name.is_empty() { &[][..] } else { &every_type };
        let checks = std::iter::once(schema::check_properties as ResourceHook)
            .chain(wanted_on_resources(own_type, cx.policy))
            .chain(every_type.iter().copied());
        let skipped = elsewhere.by_resource.get(index).copied().unwrap_or_default();
        let clean = run_each(cx, checks, skipped, |run| run(cx, resource))?;
        if !is_regional {
            *passed = clean;
        }
    }
    cx.stack.checked.set(None);
    let checks = PHASES.stack.concerning(cx.template).filter(|check| check.is_wanted(cx.policy));
    let whole = run_each(cx, checks, elsewhere.whole, |check| {
        if let Hook::Stack(run) | Hook::Claims(run) = check.hook {
            run(cx);
        }
    })?;
    cx.policy.check_own_rules(cx)?;
    Ok(Passed { by_resource, whole })
}

fn wanted_on_resources(checks: &[&Check], policy: &dyn Policy) -> impl Iterator<Item = ResourceHook> {
    checks.iter().filter_map(move |check| match check.hook {
        Hook::Resource(run) if check.is_wanted(policy) => Some(run),
        _ => None,
    })
}

/// Gives those that found nothing and did not read the region.
fn run_each<T>(
    cx: &StackCx,
    checks: impl Iterator<Item = T>,
    skipped: CheckSet,
    run: impl Fn(T),
) -> Result<CheckSet, Refusal> {
    let (mut passed, mut bit) = (0, 1);
    for check in checks {
        if skipped & bit == 0 {
            cx.session.proceed()?;
            let said = cx.stack.amount_said();
            let ((), has_read_region) = cx.session.region_watch.observe(|| run(check));
            if !has_read_region && cx.stack.amount_said() == said {
                passed |= bit;
            }
        }
        bit <<= 1;
    }
    Ok(passed)
}

/// Runs the checks that concern any of the resources which are leaving.
pub fn check_claims(cx: &StackCx) {
    for check in &PHASES.stack.checks {
        if let Hook::Claims(run) = check.hook
            && cx.leaving.iter().any(|resource| check.types.contains(&resource.type_name))
        {
            run(cx);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_subscribes_to_types_that_exist() {
        for check in inventory::iter::<Check>() {
            for name in check.types {
                assert!(
                    crate::Registry::embedded().resource_type(name, None).is_some(),
                    "{}: no type {name}",
                    check.rules[0].id
                );
            }
        }
    }
}
