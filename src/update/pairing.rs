//! Which deployed stack each new deployment updates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counterparts::{Counterparts, Matching};
use crate::deployment::{Deployments, Run};
use crate::diagnostic::Doubt;
use crate::inputs::plan::Origin;
use crate::source::FileId;

/// One root stack. With no old side it is created, and with no new side it is no longer deployed from these files.
#[derive(Clone)]
pub struct RunPair<'a> {
    pub old: Option<Run<'a>>,
    pub new: Option<Run<'a>>,
    /// Whether the two are one stack at all.
    pub doubt: Option<Doubt>,
    /// It compares a template for all values, beside the runs for its parameter sets. Only its errors are reported.
    pub is_extra: bool,
}

/// A run, and the file of its template.
#[derive(Clone, Copy)]
struct Filed<'r, 'a> {
    run: &'r Run<'a>,
    file: FileId,
}

fn filed<'r, 'a>(side: &Deployments, runs: &'r [Run<'a>]) -> Vec<Filed<'r, 'a>> {
    let sure = runs.iter().filter(|run| run.doubt.is_none());
    sure.map(|run| Filed { run, file: side.inputs.plan.templates[run.template].file }).collect()
}

/// False if they are known to be two stacks.
fn may_be_one(old: Filed, new: Filed) -> bool {
    old.run.may_meet(new.run) && old.run.stack_name().zip(new.run.stack_name()).is_none_or(|(was, is)| was == is)
}

fn match_calls<'r, 'a>(mut calls: Matching<Filed<'r, 'a>>, files: &Counterparts) -> Matching<Filed<'r, 'a>> {
    let template = |it: Filed| files.previous(it.file);
    let region = |it: Filed| it.run.region.map(|region| region.name());
    let name = |it: Filed<'r, 'a>| it.run.call.map(|call| call.name.as_str());
    let origin = |it: Filed| it.run.call.map(|call| call.origin);
    let values = |it: Filed| files.previous(it.run.call?.place()?.file);
    let stack = |it: Filed<'r, 'a>| Some((it.run.stack_name()?, region(it), it.run.call?.account_id));

    calls.by(None, |it| Some((template(it)?, stack(it)?, name(it))), may_be_one);
    calls.by(None, |it| Some((template(it)?, stack(it)?)), may_be_one);
    calls.by(None, |it| Some((template(it)?, name(it), region(it))), may_be_one);
    calls.by(None, |it| Some((template(it)?, values(it)?, region(it))), may_be_one);
    // Terraform and the CDK know a stack by its address, wherever its template is.
    calls.by(None, |it| if origin(it) == Some(Origin::Tool) { Some((name(it), stack(it))) } else { None }, may_be_one);
    calls.by(None, |it| Some((stack(it)?, values(it))), may_be_one);
    let is_listed = |old: Filed, new: Filed| [old, new].iter().any(|&it| origin(it) == Some(Origin::Listed));
    calls.by(None, |it| Some((template(it)?, region(it))), |old, new| may_be_one(old, new) && is_listed(old, new));
    calls.by(None, template, |old, new| may_be_one(old, new) && is_listed(old, new));
    calls.by(Some(Doubt::Guess), template, may_be_one);
    calls
}

pub fn pair_runs<'a>(old: &Deployments<'a>, new: &Deployments<'a>, files: &Counterparts) -> Vec<RunPair<'a>> {
    let [old_calls, new_calls] = [old, new].map(|side| filed(side, &side.schedule.calls));
    let [was_called, is_called] = [&old_calls, &new_calls]
        .map(|calls| calls.iter().map(|it| files.previous(it.file).unwrap_or(it.file)).collect::<FxHashSet<_>>());
    let calls = match_calls(Matching::new(old_calls, new_calls), files);
    let [old_alone, new_alone] = [old, new].map(|side| filed(side, &side.schedule.alone));
    let region = |it: Filed| it.run.region.map(|region| region.name());
    let mut alone = Matching::new(old_alone.clone(), new_alone.clone());
    alone.by(None, |it| Some((files.previous(it.file)?, region(it))), may_be_one);

    let mut pairs = Vec::new();
    let mut add = |was: Option<Run<'a>>, is: Option<Filed<'_, 'a>>, doubt: Option<Doubt>, is_extra| {
        let is_named = is.is_some_and(|is| is.run.stack_name().is_some());
        let doubt = if is_named { doubt } else { doubt.max(is.and_then(|is| files.doubt(is.file))) };
        pairs.push(RunPair { old: was, new: is.map(|is| is.run.clone()), doubt, is_extra });
    };
    let by_file = |runs: &[Filed<'_, 'a>]| -> FxHashMap<_, _> {
        runs.iter().enumerate().filter_map(|(index, it)| Some((files.previous(it.file)?, index))).collect()
    };
    let (old_roots, new_roots) = (by_file(&old_alone), by_file(&new_alone));
    for &(was, is, doubt) in &calls.pairs {
        add(Some(was.run.clone()), Some(is), doubt, false);
    }
    for &is in &calls.news {
        // Where the previous files give no values at all, the stack is taken to have these.
        let uncalled = files.previous(is.file).filter(|file| !was_called.contains(file));
        let was = uncalled.and_then(|file| old_roots.get(&file)).map(|&root| old_alone[root].run.template);
        let is_found = is.run.call.is_some_and(|call| call.origin == Origin::Found);
        let doubt = if is_found && was.is_some() { Some(Doubt::Guess) } else { None };
        add(was.map(|template| Run { template, ..is.run.clone() }), Some(is), doubt, false);
    }
    for &was in &calls.olds {
        // Where the new files give none, the stack keeps those that it has.
        let root = if is_called.contains(&was.file) { None } else { new_roots.get(&was.file) };
        add(Some(was.run.clone()), root.map(|&root| new_alone[root]), None, false);
    }
    let has_call = |it: Filed| {
        let file = files.previous(it.file).unwrap_or(it.file);
        was_called.contains(&file) || is_called.contains(&file)
    };
    for &(was, is, doubt) in &alone.pairs {
        add(Some(was.run.clone()), Some(is), doubt, has_call(is));
    }
    // A template that is unpaired here but has a counterpart does not parse on one side, or is nested there.
    let stays: FxHashSet<_> = new.inputs.plan.templates.iter().filter_map(|it| files.previous(it.file)).collect();
    for &is in alone.news.iter().filter(|&&is| !has_call(is) && files.previous(is.file).is_none()) {
        add(None, Some(is), None, false);
    }
    for &was in alone.olds.iter().filter(|&&was| !has_call(was) && !stays.contains(&was.file)) {
        add(Some(was.run.clone()), None, None, false);
    }
    pairs
}
