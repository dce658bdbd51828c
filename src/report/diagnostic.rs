//! Findings while they are being made: byte spans, not yet lines.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use super::words::{self, NearMiss};
use super::{Rule, Severity, Suppression};
use crate::source::{Files, Span};

/// In a message, stands for the regions in which the finding holds. Naming the region outright would
/// turn one mistake in five regions into five findings.
pub const REGIONS: &str = "\u{f8f0}";

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    /// The name of the pack's own rule that found it, which stands in for the id of `rule`.
    pub own_name: Option<String>,
    pub severity: Severity,
    pub span: Span,
    /// Names the thing and says what is wrong with it. No full stop.
    pub message: String,
    /// Says what to do, in sentences.
    pub help: Option<String>,
    pub aws_error: Option<String>,
    pub related: Vec<(Span, String)>,
    pub when: Vec<(String, String)>,
    pub parameter_sets: Vec<String>,
    pub regions: Vec<String>,
    pub patch: Option<Patch>,
    pub suppression: Option<Suppression>,
}

/// Edits that mend one finding.
#[derive(Clone, Debug)]
pub struct Patch {
    pub description: String,
    /// It cannot change what the author meant.
    pub is_safe: bool,
    pub edits: Vec<(Span, String)>,
}

impl Patch {
    /// A patch that needs a look before it is applied.
    pub fn new(description: impl Into<String>, edits: Vec<(Span, String)>) -> Self {
        Self { description: description.into(), is_safe: false, edits }
    }

    pub fn replace(description: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::new(description, vec![(span, text.into())])
    }

    /// Replaces `old` where it is written within `span`, and so keeps the quotes and tags around it.
    pub fn rename(files: &Files, span: Span, old: &str, new: &str) -> Option<Self> {
        Some(Self::replace(format!("Change `{old}` to `{new}`"), files.narrow(span, old)?, new))
    }

    pub fn safe(self) -> Self {
        Self { is_safe: true, ..self }
    }
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            own_name: None,
            severity: rule.severity,
            span,
            message: message.into(),
            help: None,
            // A text with no varying part needs no word from the rule.
            aws_error: match rule.aws_errors {
                [only] if !only.contains("{}") => Some((*only).to_owned()),
                _ => None,
            },
            related: Vec::new(),
            when: Vec::new(),
            parameter_sets: Vec::new(),
            regions: Vec::new(),
            patch: None,
            suppression: None,
        }
    }

    /// The name by which reports, packs and silencers know its rule.
    pub fn id(&self) -> &str {
        self.own_name.as_deref().unwrap_or(self.rule.id)
    }

    /// Moves it out of a builder that is being dropped.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(&Rule::BLANK, self.span, String::new()))
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Gives the rule's first AWS text, with `parts` for its `{}`.
    pub fn aws(&mut self, parts: &[&str]) -> &mut Self {
        self.aws_nth(0, parts)
    }

    pub fn aws_nth(&mut self, index: usize, parts: &[&str]) -> &mut Self {
        self.aws_error = self.rule.aws_errors.get(index).map(|pattern| words::fill(pattern, parts));
        self
    }

    /// Goes on with AWS's text, where that is a fixed opening and then a reason.
    pub fn aws_reason(&mut self, reason: impl AsRef<str>) -> &mut Self {
        self.aws_error = self.aws_error.take().map(|opening| format!("{opening} {}", reason.as_ref()));
        self
    }

    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        if span != self.span && self.related.iter().all(|(other, _)| *other != span) {
            self.related.push((span, label.into()));
        }
        self
    }

    pub fn fix(&mut self, patch: impl Into<Option<Patch>>) -> &mut Self {
        self.patch = patch.into();
        self
    }

    /// For a case in which the evidence that AWS refuses it is weaker than for the rule's others.
    pub fn at_most(&mut self, severity: Severity) -> &mut Self {
        self.severity = self.severity.min(severity);
        self
    }

    /// Offers the near miss among names that the user chose, in place of the help so far, with a fix.
    /// `SubnetA` may be no slip for `SubnetB`, so only a change of case is safe.
    pub fn suggest_name<'n>(
        &mut self,
        files: &Files,
        wrong: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> &mut Self {
        self.suggest(files, wrong, words::near_miss(wrong, names), 0)
    }

    /// Likewise among words that AWS chose, where one edit is safe too unless it touches a digit.
    pub fn suggest_keyword<'n>(
        &mut self,
        files: &Files,
        wrong: &str,
        keywords: impl IntoIterator<Item = &'n str>,
    ) -> &mut Self {
        let safe_edits = usize::from(
            wrong.len() > 5 && !wrong.replace("EC2", "").replace("S3", "").contains(|c: char| c.is_ascii_digit()),
        );
        self.suggest(files, wrong, words::near_miss(wrong, keywords), safe_edits)
    }

    fn suggest(&mut self, files: &Files, wrong: &str, miss: Option<NearMiss>, safe_edits: usize) -> &mut Self {
        let Some(miss) = miss else { return self };
        let is_safe = miss.is_alone && miss.distance <= safe_edits;
        let patch = Patch::rename(files, self.span, wrong, miss.text).map(|patch| Patch { is_safe, ..patch });
        self.help(format!("Did you mean `{}`?", miss.text)).fix(patch)
    }
}

/// Collects what one piece of work finds, and what it could not judge.
#[derive(Debug, Default)]
pub struct Sink {
    found: RefCell<Found>,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: Vec<(Span, String)>,
    /// Where `NoEcho` values are written. No excerpt shows them.
    pub secret_spans: Vec<Span>,
    /// The `NoEcho` values themselves, to strike from any text that one reaches by another road.
    pub secret_texts: Vec<String>,
}

impl Found {
    pub fn absorb(&mut self, other: Found) {
        self.diagnostics.extend(other.diagnostics);
        self.unchecked.extend(other.unchecked);
        self.secret_spans.extend(other.secret_spans);
        self.secret_texts.extend(other.secret_texts);
    }
}

impl Sink {
    /// The finding is filed at the end of the statement: `sink.report(&RULE, span, "…").help("…");`
    pub fn report(&self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Filing<'_> {
        Filing { sink: self, diagnostic: Diagnostic::new(rule, span, message) }
    }

    pub fn push(&self, diagnostic: Diagnostic) {
        self.found.borrow_mut().diagnostics.push(diagnostic);
    }

    /// Says what could not be judged, and why.
    pub fn unchecked(&self, span: Span, reason: impl Into<String>) {
        self.found.borrow_mut().unchecked.push((span, reason.into()));
    }

    /// Keeps a `NoEcho` value out of the report.
    pub fn secret(&self, span: Option<Span>, text: &str) {
        let mut found = self.found.borrow_mut();
        found.secret_spans.extend(span);
        found.secret_texts.push(text.to_owned());
    }

    pub fn absorb(&self, other: Found) {
        self.found.borrow_mut().absorb(other);
    }

    pub fn take(&self) -> Found {
        self.found.take()
    }
}

/// A finding that is filed when it is dropped.
pub struct Filing<'s> {
    sink: &'s Sink,
    diagnostic: Diagnostic,
}

impl Deref for Filing<'_> {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

impl DerefMut for Filing<'_> {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.diagnostic
    }
}

impl Drop for Filing<'_> {
    fn drop(&mut self) {
        self.sink.push(self.diagnostic.take());
    }
}
