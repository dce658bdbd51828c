//! The order in which a request's templates and deployments are judged.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::Inputs;
use super::batches::check_all;
use super::coverage::Coverage;
use super::exports::{self, Boundary};
use super::prepare::{self, Prepared};
use super::schedule::{Run, Schedule, schedule};
use super::siblings::{self, Exported};
use crate::budget::Refusal;
use crate::catalogue::Category;
use crate::diagnostic::merge::Gathered;
use crate::diagnostic::{Found, Sink};
use crate::report::FileKind;
use crate::transform::Reading;

/// A request's templates, each read once, and the deployments that it makes of them.
pub struct Deployments<'a> {
    pub inputs: Inputs<'a>,
    pub templates: Vec<Prepared<'a>>,
    pub schedule: Schedule<'a>,
}

impl<'a> Deployments<'a> {
    pub fn read(inputs: Inputs<'a>, arenas: &'a mut [Bump], sink: &Sink) -> Result<Self, Refusal> {
        if let Some(first) = inputs.files.all().first()
            && inputs.plan.kinds.iter().all(|&kind| matches!(kind, FileKind::Other | FileKind::Project))
        {
            sink.unchecked(first.head(), "none of the files is a template, so nothing was judged");
        }
        let templates = prepare::all(inputs, arenas)?;
        let schedule = schedule(inputs, &templates, sink)?;
        Ok(Self { inputs, templates, schedule })
    }

    /// Evaluates the deployments that the request and its files make, then the roots that nothing deploys, and then
    /// whatever none of those reached. `found` is what reading the files found.
    pub fn judge(&mut self, found: Found) -> Result<Found, Refusal> {
        let Self { inputs, ref mut templates, schedule: Schedule { ref calls, ref alone, ref regions } } = *self;
        let exported = Exported::gather(inputs, templates, calls)?;
        let (mut gathered, sink) = (Gathered::new(inputs.budget), Sink::default());
        gathered.add(found)?;

        let coverage = Coverage::new(templates.len());
        let mut progress = Progress { inputs, templates, calls, gathered: &mut gathered, coverage, done: Vec::new() };
        progress.judge(&exported.give_to(calls))?;
        progress.judge(&exported.guess_for(calls))?;
        progress.judge(alone)?;
        progress.judge(&progress.coverage.remaining(inputs, templates, regions, &sink))?;
        let Progress { coverage, done, .. } = progress;

        gathered.add(sink.take())?;
        exports::match_up(inputs, &done, &mut gathered)?;
        siblings::check_names(inputs, &done, &mut gathered)?;
        prepare::report(inputs, templates, &coverage, &mut gathered)?;
        let mut found = gathered.finish();
        drop_style_of_generated(inputs, &mut found);
        Ok(found)
    }
}

struct Progress<'p, 'a> {
    inputs: Inputs<'a>,
    templates: &'p [Prepared<'p>],
    calls: &'p [Run<'a>],
    gathered: &'p mut Gathered<'a>,
    coverage: Coverage,
    done: Vec<(Run<'a>, Boundary)>,
}

impl<'a> Progress<'_, 'a> {
    /// A template's author can hide any part behind a macro, so locked rules also see what is written.
    fn judge(&mut self, runs: &[Run<'a>]) -> Result<(), Refusal> {
        let incomplete = self.evaluate(runs)?;
        if self.inputs.policy.has_locks() {
            for reading in [Reading::Written, Reading::WrittenAlone] {
                self.evaluate(&incomplete.iter().map(|run| run.for_locks(reading)).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// Adds the mistakes that earlier runs did not find. Gives the runs in which a part of some template was hidden.
    fn evaluate(&mut self, runs: &[Run<'a>]) -> Result<Vec<Run<'a>>, Refusal> {
        let mut incomplete = Vec::new();
        if runs.is_empty() {
            return Ok(incomplete);
        }
        let known = self.gathered.known();
        check_all(self.inputs, self.templates, runs, self.calls, |run, mut checked| {
            checked.found.diagnostics.retain(|diagnostic| !known.covers(diagnostic));
            self.coverage.add(run, checked.visits);
            self.done.push((run.clone(), checked.boundary));
            if checked.is_incomplete && run.doubt.is_none() && run.reading == Reading::Cautious {
                incomplete.push(run.clone());
            }
            self.gathered.add(checked.found)
        })?;
        Ok(incomplete)
    }
}

/// Nobody can act on remarks about what a tool wrote. Any author can claim so, though, so a lock holds.
fn drop_style_of_generated(inputs: Inputs, found: &mut Found) {
    let generated: FxHashSet<_> =
        inputs.plan.templates.iter().filter(|source| source.is_generated).map(|source| source.file).collect();
    found.diagnostics.retain(|diagnostic| {
        diagnostic.rule().category != Category::Style
            || !generated.contains(&diagnostic.span.file)
            || inputs.policy.locks(diagnostic)
    });
}
