//! The pack's say on what the rules found.

use jiff::civil::Date;

use super::Pack;
use super::setting::Setting;
use super::silence::Silencing;
use crate::budget::Refusal;
use crate::report::assemble::{self, Assembler};
use crate::report::{Category, Diagnostic, Severity, Sink};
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
            self.content
                .exceptions
                .values()
                .any(|exception| exception.is_for(id, true) && exception.ignore.expires.is_some())
        };
        let is_dated_lock = |(id, setting): &(&String, &Setting)| {
            setting.is_on()
                && setting.is_locked()
                && (setting.rule.category == Category::Lifecycle || has_dated_exception(id))
        };
        if request.as_of < request.today
            && let Some((id, _)) = self.content.rules.iter().find(is_dated_lock)
        {
            let cause = format!("pack `{}` locks `{id}`, whose findings depend on the date", self.label());
            return Err(Refusal::BadRequest(format!("`as_of` may not be in the past: {cause}")));
        }
        Ok(())
    }

    /// Drops the findings of rules that are off, sets severities, and applies silencers. Merging comes last, so
    /// that a value which two resources refuse is still reported when only one of them silences it.
    pub(crate) fn grade(&self, diagnostics: Vec<Diagnostic>, assembler: &Assembler, as_of: Date) -> Graded {
        let sink = Sink::default();
        let mut silencing = Silencing::new(self, assembler.files, assembler.roots, as_of, &sink);
        let mut graded = self.grade_each(diagnostics, &mut silencing);
        graded.extend(self.grade_each(sink.take().diagnostics, &mut silencing));
        silencing.report_unused(&sink);
        graded.extend(self.grade_each(sink.take().diagnostics, &mut silencing));

        let (kept, suppressed) = graded.into_iter().partition(|diagnostic| diagnostic.suppression.is_none());
        Graded {
            kept: assemble::merge(kept, assembler.files),
            suppressed: assemble::merge(suppressed, assembler.files),
        }
    }

    fn grade_each(&self, mut diagnostics: Vec<Diagnostic>, silencing: &mut Silencing) -> Vec<Diagnostic> {
        diagnostics.retain_mut(|diagnostic| {
            let Some(setting) = self.content.setting(diagnostic.id()) else { return false };
            silencing.apply(diagnostic, setting.is_locked());
            diagnostic.severity = regraded(diagnostic, setting);
            true
        });
        diagnostics
    }
}

/// A finding that is milder than its rule holds only for some values, or rests on weaker evidence, and is not raised.
/// What a team forbids under lock is the exception, or a default or a macro would get it through.
fn regraded(diagnostic: &Diagnostic, setting: &Setting) -> Severity {
    let is_forbidden = setting.is_locked() && matches!(setting.rule.category, Category::Security | Category::Policy);
    if diagnostic.severity < setting.rule.severity && !is_forbidden {
        return diagnostic.severity.min(setting.severity());
    }
    setting.severity()
}
