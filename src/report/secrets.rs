//! The last guard on `NoEcho` values. Rules never see them, so this is for the other roads: a line of
//! source, or the same text given to a parameter that is no secret.

use super::Excerpt;
use crate::source::{Files, Span};

const MASK: &str = "****";
/// Shorter texts are common words and numbers. Striking them would garble messages, and so betray them.
const SHORTEST_STRUCK: usize = 6;
/// Bytes of a long line that are shown on each side of the place.
const CONTEXT: usize = 160;

#[derive(Clone, Default)]
pub struct Secrets {
    /// Sorted.
    pub spans: Vec<Span>,
    /// Longest first, so that one secret does not break up another that holds it.
    texts: Vec<String>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(MASK)
    }
}

impl Secrets {
    pub fn new(mut spans: Vec<Span>, mut texts: Vec<String>) -> Self {
        spans.sort_unstable();
        spans.dedup();
        texts.retain(|text| text.len() >= SHORTEST_STRUCK);
        texts.sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        texts.dedup();
        Self { spans, texts }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.texts.iter().any(|secret| text.contains(secret))
    }

    pub fn overlaps(&self, span: Span) -> bool {
        self.within(span).next().is_some()
    }

    pub fn strike(&self, text: String) -> String {
        self.texts
            .iter()
            .fold(text, |text, secret| if text.contains(secret) { text.replace(secret, MASK) } else { text })
    }

    /// The line on which `span` starts.
    pub fn excerpt(&self, files: &Files, span: Span) -> Excerpt {
        let file = files.get(span.file);
        let boundary = |offset| file.text.floor_char_boundary(offset);
        let line = file.line_around(span.range().start);
        let start = boundary(span.range().start.clamp(line.start, line.end));
        let end = boundary(span.range().end.clamp(start, line.end).min(start + CONTEXT));
        let (first, last) =
            (boundary(start.saturating_sub(CONTEXT).max(line.start)), boundary((end + CONTEXT).min(line.end)));
        let [before, inside, after] =
            [first..start, start..end, end..last].map(|range| self.masked(files, Span::new(span.file, range)));
        let highlight = before.len()..before.len() + inside.len();
        let text = [before, inside, after].concat();
        if self.is_in(&text) {
            let text = self.strike(text);
            return Excerpt { highlight: 0..text.len(), text };
        }
        Excerpt { text, highlight }
    }

    fn within(&self, span: Span) -> impl Iterator<Item = &Span> {
        self.spans
            .iter()
            .filter(move |secret| secret.file == span.file && secret.start < span.end && span.start < secret.end)
    }

    fn masked(&self, files: &Files, span: Span) -> String {
        let mut text = String::new();
        let mut rest = span;
        for secret in self.within(span).filter(|_| span.start < span.end) {
            if secret.end > rest.start {
                text.extend([files.text(Span { end: secret.start.max(rest.start), ..rest }), MASK]);
                rest.start = secret.end.min(span.end);
            }
        }
        text + files.text(rest)
    }
}
