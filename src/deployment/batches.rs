//! Checks runs a few at a time, so that their findings are merged before more pile up.

use super::Inputs;
use super::check::{Checked, check};
use super::prepare::Prepared;
use super::schedule::Run;
use crate::budget::Refusal;
use crate::parallel;
use crate::rules::Passed;

/// Gives `merge` each run with its outcome, in order. `calls` are all the deployments that the request makes.
///
/// The runs of one deployment in regions that look alike are a series. Its first run is checked before the others on
/// any number of threads, and spares them the checks that it has passed.
pub fn check_all<'a>(
    inputs: Inputs,
    templates: &[Prepared],
    runs: &[Run<'a>],
    calls: &[Run],
    mut merge: impl FnMut(&Run<'a>, Checked) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut first_of = Vec::new();
    for series in runs.chunk_by(Run::repeats) {
        first_of.extend(std::iter::repeat_n(first_of.len(), series.len()));
    }
    let check_each = |indexes: &[usize], passed: &[Vec<Passed>]| {
        let check_one = |index: usize| check(inputs, templates, &runs[index], calls, &passed[first_of[index]]);
        parallel::map(indexes, inputs.budget, |&index| (index, check_one(index)))
    };
    let mut passed: Vec<_> = runs.iter().map(|_| Vec::new()).collect();
    for batch in Vec::from_iter(0..runs.len()).chunks(parallel::batch_size(inputs.budget)) {
        let (firsts, others): (Vec<_>, Vec<_>) = batch.iter().partition(|&&index| first_of[index] == index);
        let mut outcomes = check_each(&firsts, &passed);
        for (index, outcome) in &mut outcomes {
            if let Ok(checked) = outcome
                && first_of.get(*index + 1) == Some(index)
            {
                passed[*index] = std::mem::take(&mut checked.passed);
            }
        }
        outcomes.extend(check_each(&others, &passed));
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes.into_iter().try_for_each(|(index, outcome)| merge(&runs[index], outcome?))?;
    }
    Ok(())
}
