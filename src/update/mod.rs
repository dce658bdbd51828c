//! Updates: what the step from the deployment as it stands changes, what it loses, and why AWS would refuse it.

mod compare;
mod counterparts;
mod existing;
mod fate;
mod pairing;
mod plan;
mod previous;
mod renames;
mod replacement;
mod rules;
mod stacks;
mod switches;
#[cfg(test)]
mod tests;
mod touched;
mod when;

pub use previous::as_request;

use rustc_hash::FxHashSet;

use crate::budget::Refusal;
use crate::catalogue::{Category, Rule, Severity};
use crate::deployment::{Deployments, OtherSide, Run, evaluate};
use crate::diagnostic::merge::Gathered;
use crate::diagnostic::{Diagnostic, Doubt, Found, Sink};
use crate::eval::{Arenas, Guard};
use crate::parallel;
use crate::report::assemble::Assembler;
use crate::report::{Change, FileKind};
use crate::source::{Node, Span};
use counterparts::Counterparts;
use fate::{Comparison, StackPair};
use pairing::RunPair;
use plan::ChangePlan;
use rules::exports::{self, ExportEffects};
use rules::{Judge, Refused};
use touched::Touches;

/// The previous files, judged by themselves.
pub struct Deployed<'d, 'a> {
    pub deployments: &'d Deployments<'a>,
    pub assembler: &'d Assembler<'d, 'a>,
    /// Graded, and without the silenced.
    pub findings: &'d [Diagnostic],
}

pub struct Update<'d, 'a> {
    deployed: &'d Deployed<'d, 'a>,
    files: Counterparts,
    plan: ChangePlan,
    touches: Touches,
    /// The calls whose stacks are yet to be created, and so meet every error.
    fresh_calls: FxHashSet<usize>,
}

#[derive(Default)]
struct Compared {
    found: Found,
    plan: ChangePlan,
    touches: Touches,
    export_effects: ExportEffects,
}

impl<'d, 'a> Update<'d, 'a> {
    /// Adds the update's findings to those of the new files, and spares what it leaves untouched.
    pub fn judge(deployed: &'d Deployed<'d, 'a>, new: &Deployments, found: &mut Found) -> Result<Self, Refusal> {
        let (old, budget) = (deployed.deployments, new.inputs.budget);
        let files = Counterparts::find(old.inputs, new.inputs);
        let refused = Refused::new(deployed.findings);
        let mut roots = [&old.inputs.plan.roots[..], &new.inputs.plan.roots].concat();
        roots.sort_by_key(|root| root.span);
        let mut pairs = pairing::pair_runs(old, new, &files);
        pairs.sort_by_key(|pair| pair.is_extra);

        let (mut plan, mut touches, mut export_effects) = (ChangePlan::default(), Touches::default(), Vec::new());
        let mut gathered = Gathered::new(budget);
        for alike in pairs.chunk_by(|a, b| a.is_extra == b.is_extra) {
            let known = gathered.known();
            for batch in alike.chunks(parallel::batch_size(budget)) {
                let compare = |pair| compare(old, new, pair, &files, &refused, &roots);
                for compared in parallel::map(batch, budget, compare) {
                    let mut compared = compared?;
                    compared.found.diagnostics.retain(|diagnostic| !known.covers(diagnostic));
                    gathered.add(compared.found)?;
                    plan.absorb(compared.plan);
                    touches.absorb(compared.touches);
                    export_effects.push(compared.export_effects);
                }
            }
        }
        let sink = Sink::default();
        exports::check(new.inputs, old.inputs, &pairs, &export_effects, &sink);
        note_unjudged(old, new, &files, &sink);
        gathered.add(sink.take())?;

        touches.spare(&mut found.diagnostics);
        let own = gathered.finish();
        found.diagnostics.extend(own.diagnostics);
        found.unchecked.extend(own.unchecked);
        found.secret_spans.extend(own.secret_spans);
        found.secret_texts.extend(own.secret_texts);
        let fresh = pairs.iter().filter(|pair| pair.old.is_none());
        let fresh_calls = fresh.filter_map(|pair| pair.new.as_ref()?.call_index).collect();
        Ok(Self { deployed, files, plan, touches, fresh_calls })
    }

    pub fn mark_existing(&self, findings: &mut [Diagnostic], assembler: &Assembler) {
        let Deployed { deployments, assembler: old, findings: were } = *self.deployed;
        let marks = existing::find((were, old), (findings, assembler), &self.files, deployments.inputs.budget);
        for (finding, is_existing) in findings.iter_mut().zip(marks) {
            let is_fresh = finding.calls.iter().any(|call| self.fresh_calls.contains(call));
            let stops_creation = is_fresh && finding.severity == Severity::Error && !finding.rule().category.forbids();
            finding.is_existing = is_existing && !stops_creation && !self.touches.revives(finding);
        }
    }

    /// The `most` gravest changes, and how many more there are.
    pub fn into_changes(self, assembler: &Assembler, most: usize) -> (Vec<Change>, usize) {
        self.plan.into_changes(assembler, most)
    }
}

fn compare(
    old: &Deployments,
    new: &Deployments,
    pair: &RunPair,
    files: &Counterparts,
    refused: &Refused,
    roots: &[Node],
) -> Result<Compared, Refusal> {
    let (inputs, arenas) = (new.inputs, Arenas::default());
    let session = arenas.session(inputs.files, inputs.request.registry, inputs.budget);
    let was = match (&pair.old, OtherSide { run: pair.new.as_ref(), deployed: None }) {
        (Some(run), other) => evaluate(old.inputs, &old.templates, run, &arenas, session, other)?,
        (None, _) => None,
    };
    let is = match (&pair.new, OtherSide { run: pair.old.as_ref(), deployed: was.as_ref() }) {
        (Some(run), other) => evaluate(inputs, &new.templates, run, &arenas, session, other)?,
        (None, _) => None,
    };
    let (anchor, doubt) = match (&pair.old, &pair.new) {
        (_, Some(run)) => (inputs.head_of(run.template), pair.doubt),
        (Some(run), None) => anchor_of_gone(old, new, run, files),
        (None, None) => return Ok(Compared::default()),
    };
    let [was, is] = [was, is].map(|root| root.map(|root| &*session.arena.alloc(root)));
    let mut comparison = Comparison::new(session, roots);
    let Some(root) = StackPair::new(was, is, anchor, doubt) else { return Ok(Compared::default()) };
    comparison.compare(root, Guard::NEVER);
    comparison.find_renames();
    let export_effects = ExportEffects::of(&comparison);

    // Evaluating repeats the findings that each side already has, so only its secrets are kept.
    let mut found = session.sink.take().secrets();
    let judge = Judge::new(&comparison, refused);
    rules::check(&judge);
    found.absorb(judge.finish());
    found.unchecked.extend(comparison.unjudged.iter().cloned());
    found.diagnostics.retain_mut(|diagnostic| {
        diagnostic.related.retain(|(span, _)| !span.file.is_previous());
        let is_heard =
            !diagnostic.span.file.is_previous() && (!pair.is_extra || diagnostic.severity == Severity::Error);
        is_heard && pair.new.as_ref().is_none_or(|run| run.admit(inputs, diagnostic))
    });
    let plan = if pair.is_extra { ChangePlan::default() } else { ChangePlan::of(&comparison, pair.new.as_ref()) };
    let touches = Touches::of(&comparison);
    session.proceed()?;
    Ok(Compared { found, plan, touches, export_effects })
}

/// Whether a stack is deleted when nothing deploys it any more is a guess. Terraform does, unless the stack was moved
/// or forgotten, so only there is it worth a finding.
fn anchor_of_gone(old: &Deployments, new: &Deployments, run: &Run, files: &Counterparts) -> (Span, Option<Doubt>) {
    let is_terraform =
        |side: &Deployments, span: &Span| side.inputs.plan.kinds[span.file.index()] == FileKind::Terraform;
    let site = run.call.and_then(|call| call.site).filter(|site| is_terraform(old, site));
    let successor = site.and_then(|site| files.successor(site.file)).map(|file| new.inputs.files.get(file).head());
    (successor.unwrap_or(old.inputs.head_of(run.template)), Some(Doubt::Guess))
}

fn note_unjudged(old: &Deployments, new: &Deployments, files: &Counterparts, sink: &Sink) {
    let Some(first) = new.inputs.plan.templates.first() else { return };
    if !Rule::all().iter().any(|rule| rule.category == Category::Update && new.inputs.policy.runs(rule)) {
        let reason =
            "the pack has no rule on updates, so the changes were listed but not judged; `baseline@2` has them";
        sink.unchecked(new.inputs.files.get(first.file).head(), reason);
    }
    let sources = old.inputs.plan.templates.iter().zip(&old.templates);
    for (source, _) in sources.filter(|(_, prepared)| prepared.stands_alone && prepared.template.is_none()) {
        if let Some(file) = files.successor(source.file) {
            let reason = "its previous version cannot be read as a template, so the update was not judged";
            sink.unchecked(new.inputs.files.get(file).head(), reason);
        }
    }
}
