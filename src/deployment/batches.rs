//! Checks runs a few at a time, so that their findings are merged before more pile up.

use bumpalo::Bump;

use super::check::{Checked, check};
use super::prepare::Prepared;
use super::schedule::Run;
use super::{Inputs, arenas};
use crate::budget::Refusal;
use crate::parallel;
use crate::rules::Passed;

/// With several threads, the runs that each gets in one batch.
const RUNS_PER_THREAD: usize = 32;

/// Gives each run with its outcome, in order. The runs of one deployment in regions that look alike are a series,
/// whose first spares the others the checks that it has passed.
pub struct Batches<'b, 'a> {
    inputs: Inputs<'a>,
    templates: &'b [Prepared<'b>],
    runs: &'b [Run<'a>],
    calls: &'b [Run<'a>],
    arenas: Vec<Bump>,
    next: usize,
    /// For each run, the index of the first of its series.
    firsts: Vec<usize>,
    /// By the index of a series' first run.
    passed: Vec<Vec<Passed>>,
}

impl<'b, 'a> Batches<'b, 'a> {
    pub fn new(inputs: Inputs<'a>, templates: &'b [Prepared<'b>], runs: &'b [Run<'a>], calls: &'b [Run<'a>]) -> Self {
        let mut firsts = Vec::new();
        for series in runs.chunk_by(Run::repeats) {
            firsts.extend(std::iter::repeat_n(firsts.len(), series.len()));
        }
        let passed = runs.iter().map(|_| Vec::new()).collect();
        Self { inputs, templates, runs, calls, arenas: arenas(inputs.budget), next: 0, firsts, passed }
    }

    fn check_all(&mut self, indexes: &[usize]) -> Vec<(usize, Result<Checked, Refusal>)> {
        let Self { inputs, templates, runs, calls, ref firsts, ref passed, ref mut arenas, .. } = *self;
        let check_one = |index: usize| (index, check(inputs, templates, &runs[index], calls, &passed[firsts[index]]));
        parallel::map(indexes, arenas, |_| (), |(), &index| check_one(index))
    }
}

impl<'b, 'a> Iterator for Batches<'b, 'a> {
    type Item = Vec<(&'b Run<'a>, Result<Checked, Refusal>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let size = if self.arenas.len() == 1 { 1 } else { RUNS_PER_THREAD * self.arenas.len() };
        let batch = self.next..self.runs.len().min(self.next + size);
        if batch.is_empty() {
            return None;
        }
        self.next = batch.end;
        let (firsts, others): (Vec<_>, Vec<_>) = batch.partition(|&index| self.firsts[index] == index);
        let mut outcomes = self.check_all(&firsts);
        for (index, outcome) in &mut outcomes {
            if let Ok(checked) = outcome
                && self.firsts.get(*index + 1) == Some(index)
            {
                self.passed[*index] = std::mem::take(&mut checked.passed);
            }
        }
        outcomes.extend(self.check_all(&others));
        outcomes.sort_by_key(|&(index, _)| index);
        Some(outcomes.into_iter().map(|(index, outcome)| (&self.runs[index], outcome)).collect())
    }
}
