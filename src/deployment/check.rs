//! Holds one evaluated deployment against the rules.

use super::capabilities::Needs;
use super::coverage::Visit;
use super::doubts::add_doubts;
use super::evaluate::{Evaluated, OtherSide, evaluate};
use super::exports::{Boundary, TreeExports};
use super::names::PhysicalNames;
use super::prepare::Prepared;
use super::schedule::Run;
use super::{Inputs, blame, tags};
use crate::budget::Refusal;
use crate::diagnostic::Found;
use crate::eval::Arenas;
use crate::rules::{self, Passed};

#[derive(Default)]
pub struct Checked {
    pub found: Found,
    pub boundary: Boundary,
    /// The stacks that are in no doubt.
    pub visits: Vec<Visit>,
    /// A macro, a missing snippet or a loop hid a part of some template.
    pub is_incomplete: bool,
    /// What each stack need not meet again in a region that looks alike. Empty if the tree itself may differ there.
    pub passed: Vec<Passed>,
}

/// `calls` are all the deployments that the request makes. `elsewhere` is the [`Checked::passed`] of the same
/// deployment in another region, or empty.
pub fn check(
    inputs: Inputs,
    templates: &[Prepared],
    run: &Run,
    calls: &[Run],
    elsewhere: &[Passed],
) -> Result<Checked, Refusal> {
    let arenas = Arenas::default();
    let session = arenas.session(inputs.files, inputs.request.registry, inputs.budget);
    let (root, is_regional) =
        session.region_watch.observe(|| evaluate(inputs, templates, run, &arenas, session, OtherSide::default()));
    let root = root?;
    let stacks = root.as_ref().map(Evaluated::stacks).unwrap_or_default();
    let mut passed = Vec::new();
    for (index, stack) in stacks.iter().enumerate() {
        passed.push(rules::check_evaluated(&stack.cx, elsewhere.get(index).unwrap_or(&Passed::default()))?);
    }
    if let Some(root) = &root {
        tags::check(inputs.policy, root, run, calls)?;
    }
    let boundary = check_together(run, &stacks);

    let mut checked = Checked { boundary, ..Checked::default() };
    for &Evaluated { ref cx, template, doubt, is_reread, .. } in stacks {
        let mut diagnostics = cx.stack.conclude();
        add_doubts(cx.template, inputs.files, doubt, &mut diagnostics);
        diagnostics.into_iter().for_each(|diagnostic| session.sink.push(diagnostic));
        checked.is_incomplete |= cx.template.expansion.is_incomplete;
        if doubt.is_none() {
            checked.visits.push(Visit::of(cx, template, is_reread));
        }
    }
    session.proceed()?;
    if session.guards.is_spent() {
        let reason = "the conditions are too entangled to work out in full, so what depends on them is reported as a \
            warning at most";
        session.sink.unchecked(inputs.head_of(run.template), reason);
    }
    if !is_regional && !session.guards.is_spent() {
        checked.passed = passed;
    }
    checked.found = session.sink.take();
    if let Some((root, call)) = root.as_ref().zip(run.call) {
        blame::name_parameters(root.cx.template, call, &mut checked.found.diagnostics);
    }
    run.keep_its_own(inputs, &mut checked.found);
    Ok(checked)
}

/// What the stacks of one account must agree on: capabilities, exports and names. The root comes last.
fn check_together<'a>(run: &Run, stacks: &[&Evaluated<'a>]) -> Boundary {
    let (needs, exports, names) = (Needs::default(), TreeExports::default(), PhysicalNames::default());
    for &&Evaluated { ref cx, label, .. } in stacks.iter().filter(|stack| stack.is_in_account) {
        if let Some(call) = run.call
            && let Some(granted) = &call.capabilities
        {
            needs.add(cx, label.is_empty(), call.change_set);
            if label.is_empty() {
                needs.report_lacking(cx, granted);
            }
        }
        exports.add(cx, label);
        names.add(cx, label);
    }
    let mut boundary = exports.into_boundary();
    if run.call.is_some_and(|call| call.stage.is_some()) {
        boundary.names = names.taken();
    }
    boundary
}
