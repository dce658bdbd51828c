//! Applies the fixes that findings carry, round after round, until none is left.

mod diff;
mod edits;
mod safety;
#[cfg(test)]
mod tests;
mod trial;

use std::cell::Cell;
use std::collections::BTreeSet;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Budget, Category, Edit, File, Finding, Pack, Refusal, Report, Request, Severity, validate};
#[cfg(test)]
pub(crate) use edits::{apply, last_first};
pub(crate) use safety::vet_patch;
use trial::{Harm, Identity, State, identity};

/// The validations that one mending may make. Fixes that have had no turn by then are left.
const MOST_VALIDATIONS: usize = 60;

/// Which fixes to apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fixes {
    /// Those that cannot change what the author meant.
    #[default]
    Safe,
    /// Also those that need a look.
    All,
}

/// The result of mending. What it serializes to holds no `NoEcho` value.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Mended {
    /// The files that changed.
    pub files: Vec<MendedFile>,
    /// The fixes that were applied.
    pub applied: Vec<AppliedFix>,
    /// The changes as a unified diff, without any line that holds a `NoEcho` value.
    pub diff: String,
    /// The report on the files as they are now.
    pub report: Report,
    /// The request with its files mended, secrets and all, for a caller that saves them.
    #[serde(skip)]
    pub request: Request,
}

/// A file that changed.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct MendedFile {
    /// The file's path in the request.
    pub path: String,
    /// The new content. It is left out if it may hold a `NoEcho` value: apply `edits` then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Applied one after another, each to the result of the last, they turn the file as sent into the new content.
    pub edits: Vec<Edit>,
}

/// One fix that was applied.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct AppliedFix {
    /// The rule whose finding it mended.
    pub rule: String,
    /// The file of that finding.
    pub file: String,
    /// Its line at the time, which earlier fixes may have moved.
    pub line: u32,
    /// What the fix did.
    pub description: String,
    /// It cannot have changed what the author meant.
    pub safe: bool,
}

/// Mends what can be mended mechanically. A fix is taken back if it leaves its finding, breaks its file or repeats a
/// key. With [`Fixes::Safe`], so is one that adds an error which no further safe fix mends.
pub fn fix(request: &Request, pack: &Pack, budget: &Budget, fixes: Fixes) -> Result<Mended, Refusal> {
    mend(request, fixes, budget, |request| validate(request, pack, budget))
}

fn mend(
    request: &Request,
    fixes: Fixes,
    budget: &Budget,
    judge: impl Fn(&Request) -> Result<Report, Refusal>,
) -> Result<Mended, Refusal> {
    let validations = Cell::new(0);
    let judge = |request: &Request| {
        validations.set(validations.get() + 1);
        judge(request)
    };
    let first = judge(request)?;
    let mut state = State::new(request.clone(), first.clone());
    // A finding gets one try, so two fixes cannot undo each other for ever.
    let mut tried = BTreeSet::<Identity>::new();
    // Those that may have done harm in a batch wait until the others are through, and then go one by one.
    let mut suspects = BTreeSet::<Identity>::new();
    let mut batch_size = usize::MAX;
    while validations.get() < MOST_VALIDATIONS {
        let untried = || state.offers(fixes).filter(|(finding, _)| !tried.contains(&identity(finding)));
        let mut batch = edits::compatible(untried().filter(|(it, _)| !suspects.contains(&identity(it))), batch_size);
        if batch.is_empty() {
            batch.extend(untried().next());
        }
        if batch.is_empty() {
            break;
        }
        let identities: Vec<_> = batch.iter().map(|(finding, _)| identity(finding)).collect();
        match state.attempt(&batch, fixes, budget, &judge)? {
            Ok(mended) => {
                tried.extend(identities);
                state = mended;
            }
            Err(Harm::Uncured(left)) => tried.extend(left),
            Err(_) if identities.len() == 1 => {
                tried.extend(identities);
                batch_size = usize::MAX;
            }
            Err(Harm::Near(nearby)) if !nearby.is_empty() => suspects.extend(nearby),
            // Halving finds the fix that is to blame, and lets the others through.
            Err(Harm::Near(_)) => batch_size = identities.len() / 2,
        }
    }
    Ok(state.finish(request, &first))
}

impl State {
    fn finish(self, original: &Request, first: &Report) -> Mended {
        let (mut files, mut diff) = (Vec::new(), String::new());
        for (old, new) in original.files.iter().zip(&self.request.files).filter(|(old, new)| old.text != new.text) {
            let (old, new) = (diff::Side::before(old, first), diff::Side::after(new, &self.report));
            diff += &diff::unified(&old, &new);
            let File { path, text, .. } = new.file;
            files.push(MendedFile {
                path: path.clone(),
                text: if new.has_secrets() { None } else { Some(text.clone()) },
                edits: self.edits.iter().filter(|edit| edit.location.file == *path).cloned().collect(),
            });
        }
        Mended { files, applied: self.applied, diff, report: self.report, request: self.request }
    }
}

/// The files that do not parse. Their syntax errors have no `path`, as there is no tree to point into.
pub(crate) fn unparsed(report: &Report) -> BTreeSet<&str> {
    let is_fatal = |finding: &&Finding| {
        finding.category == Category::Syntax && finding.severity == Severity::Error && finding.path.is_none()
    };
    report.findings.iter().filter(is_fatal).map(|finding| finding.location.file.as_str()).collect()
}
