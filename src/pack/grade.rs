//! The pack's say on what the rules found.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Pack;
use super::setting::Grading;
use super::silence::Silencing;
use crate::budget::Refusal;
use crate::catalogue::{Category, Severity};
use crate::diagnostic::merge::merge_graded;
use crate::diagnostic::{Diagnostic, Doubt, Sink, Waivers};
use crate::report::assemble::Assembler;
use crate::request::Request;

/// Both lists are merged and sorted.
pub(crate) struct Graded {
    pub kept: Vec<Diagnostic>,
    pub suppressed: Vec<Diagnostic>,
}

impl Pack {
    /// Refuses a request that could escape a locked rule by turning back the clock.
    pub(crate) fn admit(&self, request: &Request) -> Result<(), Refusal> {
        let has_dated_exception = |id: &str| {
            let mut dated = self.content.exceptions.values().filter(|exception| exception.ignore.expires.is_some());
            dated.any(|exception| exception.rule() == Some(id))
        };
        let is_dated = |id: &&str| {
            self.content.setting(id).is_some_and(|it| it.rule.category == Category::Lifecycle)
                || has_dated_exception(id)
        };
        if request.as_of < request.today
            && let Some(id) = self.content.locked_rules().filter(is_dated).min()
        {
            let cause = format!("pack `{}` locks `{id}`, whose findings depend on the date", self.label());
            return Err(Refusal::BadRequest(format!("`as_of` may not be in the past: {cause}")));
        }
        Ok(())
    }

    /// The one step that decides what is reported and how gravely. Merging comes last, so that a value which two
    /// resources refuse is still reported when only one of them silences it.
    pub(crate) fn grade(
        &self,
        diagnostics: Vec<Diagnostic>,
        assembler: &Assembler,
        waivers: &Waivers,
        as_of: Date,
    ) -> Graded {
        let sink = Sink::default();
        let mut silencing = Silencing::new(self, assembler.files, assembler.roots, waivers, as_of, &sink);
        let (echoes, causes) = diagnostics.into_iter().partition(|diagnostic| diagnostic.echo_of.is_some());
        let mut graded = self.grade_each(causes, &mut silencing);
        graded.extend(self.grade_each(self.unaccounted(echoes, &graded), &mut silencing));
        graded.extend(self.grade_each(sink.take().diagnostics, &mut silencing));
        silencing.report_unused(&sink);
        graded.extend(self.grade_each(sink.take().diagnostics, &mut silencing));

        let (kept, suppressed) = graded.into_iter().partition(|diagnostic| diagnostic.suppression.is_none());
        Graded { kept: merge_graded(kept, assembler.files), suppressed: merge_graded(suppressed, assembler.files) }
    }

    /// Drops the findings of rules that are off, applies silencers, and sets severities.
    fn grade_each(&self, mut diagnostics: Vec<Diagnostic>, silencing: &mut Silencing) -> Vec<Diagnostic> {
        diagnostics.retain_mut(|diagnostic| {
            let Some(grading) = self.content.grading(diagnostic) else { return false };
            let severity = graded(diagnostic, grading);
            diagnostic.severity = as_found(diagnostic, grading);
            silencing.apply(diagnostic, grading.is_locked);
            diagnostic.severity = severity;
            true
        });
        diagnostics
    }

    /// The echoes whose cause is off, silenced, or milder than they are.
    fn unaccounted(&self, mut echoes: Vec<Diagnostic>, causes: &[Diagnostic]) -> Vec<Diagnostic> {
        if echoes.is_empty() {
            return echoes;
        }
        let mut gravest = FxHashMap::default();
        for cause in causes.iter().filter(|cause| cause.suppression.is_none()) {
            let severity = gravest.entry((cause.id(), cause.span)).or_insert(cause.severity);
            *severity = cause.severity.max(*severity);
        }
        echoes.retain(|echo| {
            let Some(grading) = self.content.grading(echo) else { return false };
            let cause = echo.echo_of.and_then(|cause| gravest.get(&(cause.rule, cause.span)));
            cause.is_none_or(|&severity| severity < graded(echo, grading))
        });
        echoes
    }
}

/// A doubt makes a finding a warning at most. Under a lock, the doubts that a request can raise at will do not count:
/// its author can add a macro or a loop, and its caller can send any previous files.
fn as_found(diagnostic: &Diagnostic, grading: Grading) -> Severity {
    match diagnostic.doubt {
        Some(Doubt::Rewritten | Doubt::Untouched) if grading.is_locked => diagnostic.severity,
        Some(_) => diagnostic.severity.min(Severity::Warning),
        None => diagnostic.severity,
    }
}

/// A finding gets the pack's severity, but one that is milder than its rule declares is never raised. The exception is
/// what a team forbids under lock, which a parameter's default would otherwise get through. A guess is never an error.
fn graded(diagnostic: &Diagnostic, grading: Grading) -> Severity {
    let found = as_found(diagnostic, grading);
    let is_raised = found >= grading.as_declared || (grading.is_locked && diagnostic.rule().category.forbids());
    let severity = if is_raised { grading.severity } else { found.min(grading.severity) };
    if diagnostic.doubt == Some(Doubt::Guess) { severity.min(Severity::Warning) } else { severity }
}
