//! Where the rules file what they find.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashSet;

use super::Diagnostic;
use crate::catalogue::Constraint;
use crate::source::{Files, Hidden, Span};
use crate::words;

/// What one template or one deployment may file: some fifty thousand findings.
pub const MOST_FILED_BYTES: usize = 32 << 20;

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
    pub secret_spans: FxHashSet<Span>,
    /// The `NoEcho` values themselves, to strike from any text that one reaches by another road.
    pub secret_texts: FxHashSet<String>,
    /// The size of all that was filed. Past [`MOST_FILED_BYTES`] nothing more is kept, and there is no report.
    pub bytes: usize,
}

impl Found {
    pub fn absorb(&mut self, other: Found) {
        if self.has_room_for(other.bytes) {
            self.diagnostics.extend(other.diagnostics);
            self.unchecked.extend(other.unchecked);
        }
        self.secret_spans.extend(other.secret_spans);
        self.secret_texts.extend(other.secret_texts);
    }

    /// Only what says which values are secret.
    pub fn secrets(&self) -> Found {
        Found { secret_spans: self.secret_spans.clone(), secret_texts: self.secret_texts.clone(), ..Found::default() }
    }

    fn has_room_for(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        self.bytes <= MOST_FILED_BYTES
    }
}

impl Sink {
    /// The finding is filed at the end of the statement: `sink.report(&RULE, span, "…").help("…");`
    pub fn report(&self, rule: &'static Constraint, span: Span, message: impl Into<String>) -> Filing<'_> {
        Filing { sink: self, diagnostic: Diagnostic::new(rule, span, message) }
    }

    pub fn push(&self, mut diagnostic: Diagnostic) {
        let mut found = self.found.borrow_mut();
        if found.has_room_for(diagnostic.trim()) {
            found.diagnostics.push(diagnostic);
        }
    }

    /// Says what could not be judged, and why.
    pub fn unchecked(&self, span: Span, reason: impl Into<String>) {
        let (mut found, mut reason) = (self.found.borrow_mut(), reason.into());
        words::shorten(&mut reason);
        if found.has_room_for(size_of::<(Span, String)>() + reason.len()) {
            found.unchecked.push((span, reason));
        }
    }

    /// Keeps a `NoEcho` value out of the report.
    pub fn secret(&self, span: Option<Span>, text: &str) {
        let mut found = self.found.borrow_mut();
        found.secret_spans.extend(span);
        if !text.is_empty() && !found.secret_texts.contains(text) {
            found.secret_texts.insert(text.to_owned());
        }
    }

    pub fn hide(&self, values: &[Hidden], files: &Files) {
        values.iter().for_each(|value| self.secret(Some(value.span(files)), value.text));
    }

    /// The size of all that was filed.
    pub fn bytes(&self) -> usize {
        self.found.borrow().bytes
    }

    /// Nothing more is kept, so the work may as well end.
    pub fn is_full(&self) -> bool {
        self.bytes() > MOST_FILED_BYTES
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
