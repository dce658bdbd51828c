//! Turns diagnostics into findings, with lines, paths and fingerprints.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::fingerprint::Fingerprints;
use super::line_hash::LineHashes;
use super::secrets::Secrets;
use super::{Edit, Finding, Fix, Location, Related, Unchecked};
use crate::diagnostic::{CodePlace, Diagnostic, Patch, REGIONS, Suppression};
use crate::source::{Files, Node, Span};
use crate::words::{LONGEST_TEXT, count, shortened};

const MOST_UNCHECKED_IN_A_FILE: usize = 200;
/// A finding's path ends above a key that is longer.
const LONGEST_KEY: usize = 512;
/// Every finding may name every set.
const LONGEST_SET_NAME: usize = 300;

/// Keeps at most so many, in their order: the new before the existing, and of those the gravest.
pub fn cap(diagnostics: Vec<Diagnostic>, most: usize) -> Vec<Diagnostic> {
    if diagnostics.len() <= most {
        return diagnostics;
    }
    let mut numbered: Vec<_> = diagnostics.into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, diagnostic)| (diagnostic.is_existing, Reverse(diagnostic.severity)));
    numbered.truncate(most);
    numbered.sort_by_key(|(index, _)| *index);
    numbered.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}

/// The files and their trees, which give a span its line and its path.
pub struct Assembler<'r, 'a> {
    pub files: &'r Files<'a>,
    /// The trees as they were read, before any transform.
    pub roots: &'r [Node<'a>],
    /// By index, the names of the calls.
    pub call_names: Vec<&'r str>,
    pub secrets: Secrets,
}

impl<'a> Assembler<'_, 'a> {
    /// The tree that `span` lies in, and the keys that lead down to it, if any do.
    pub fn place(&self, span: Span) -> Option<(&Node<'a>, Vec<Cow<'a, str>>)> {
        let root = self.roots.iter().find(|root| root.span.contains(span))?;
        let mut keys: Vec<_> = root.path_to(span).into_iter().take_while(|key| key.len() <= LONGEST_KEY).collect();
        keys.pop_if(|key| key == self.files.text(span) && self.secrets.overlaps(span));
        if keys.is_empty() { None } else { Some((root, keys)) }
    }

    pub fn findings(&self, diagnostics: impl Iterator<Item = Diagnostic>) -> Vec<Finding> {
        let mut fingerprints = Fingerprints::new(self.files);
        let mut line_hashes = LineHashes::new(self.files, &self.secrets);
        let fingerprinted = |mut diagnostic: Diagnostic| {
            let (span, lacking) = (diagnostic.span, diagnostic.lacking.take());
            let finding = self.finding(diagnostic);
            let line_hash = line_hashes.get(span, finding.location.line);
            Finding { fingerprint: fingerprints.next(&finding, span.file, lacking.as_deref()), line_hash, ..finding }
        };
        diagnostics.map(fingerprinted).collect()
    }

    pub fn unchecked(&self, mut unchecked: Vec<(Span, String)>) -> Vec<Unchecked> {
        let entry = |span: Span, reason| {
            let file = self.files.get(span.file);
            Unchecked { file: file.path.to_owned(), line: file.position(span.range().start).line, reason }
        };
        unchecked.sort_unstable();
        let mut listed = Vec::new();
        for in_file in unchecked.chunk_by(|(a, _), (b, _)| a.file == b.file) {
            let (shown, rest) = in_file.split_at(in_file.len().min(MOST_UNCHECKED_IN_A_FILE));
            listed.extend(shown.iter().map(|(span, reason)| entry(*span, self.secrets.strike(reason.clone()))));
            if let Some((span, _)) = rest.first() {
                listed.push(entry(
                    *span,
                    format!("from here on, {} could not be judged", count(rest.len(), "more place")),
                ));
            }
        }
        listed.sort();
        listed.dedup();
        listed
    }

    pub fn location(&self, span: Span) -> Location {
        let file = self.files.get(span.file);
        let (start, end) = (file.position(span.range().start), file.position(span.range().end));
        Location {
            file: file.path.to_owned(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }

    fn finding(&self, diagnostic: Diagnostic) -> Finding {
        let regions =
            if diagnostic.regions.is_empty() { "any region".to_owned() } else { diagnostic.regions.join(", ") };
        let finish = |text: String| {
            self.secrets.strike(if text.contains(REGIONS) { text.replace(REGIONS, &regions) } else { text })
        };
        let place = self.place(diagnostic.span);
        let rule = diagnostic.id().to_owned();
        let related = diagnostic.related.into_iter().map(|(span, message)| Related {
            location: self.location(span),
            message: finish(message),
            excerpt: self.secrets.excerpt(self.files, span),
        });
        Finding {
            rule,
            constraint: if diagnostic.own_name.is_none() { Some(diagnostic.constraint.id()) } else { None },
            category: diagnostic.constraint.rule.category,
            severity: diagnostic.severity,
            message: finish(diagnostic.message),
            help: Some(finish(diagnostic.help.unwrap_or_else(|| diagnostic.constraint.help().to_owned()))),
            refused_by: if diagnostic.aws_error.is_some() {
                Some(diagnostic.constraint.rule.refused_by())
            } else {
                None
            },
            aws_error: diagnostic.aws_error.map(finish),
            location: self.location(diagnostic.span),
            path: place.as_ref().map(|(_, keys)| finish(pointer(keys))),
            construct: place.as_ref().and_then(|(root, keys)| construct(root, keys)),
            source: diagnostic.source.map(|place| CodePlace { file: finish(place.file), ..*place }),
            related: related.collect(),
            when: diagnostic.when.into_iter().map(|(name, value)| (name, finish(value))).collect(),
            parameters: diagnostic.parameters,
            parameter_sets: self.set_names(&diagnostic.calls),
            fix: diagnostic.patch.and_then(|patch| self.fix(patch)),
            suppression: diagnostic.suppression.map(|it| Suppression { reason: finish(it.reason), ..it }),
            existing: diagnostic.is_existing,
            fingerprint: String::new(),
            line_hash: None,
            excerpt: self.secrets.excerpt(self.files, diagnostic.span),
            regions: diagnostic.regions.into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn set_names(&self, calls: &[usize]) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let names = calls.iter().map(|&call| shortened(self.call_names[call], LONGEST_SET_NAME));
        names.filter(|name| seen.insert(name.clone())).collect()
    }

    fn fix(&self, patch: Patch) -> Option<Fix> {
        let reveals = |(span, text): &(Span, String)| self.secrets.overlaps(*span) || self.secrets.is_in(text);
        if self.secrets.is_in(&patch.description) || patch.edits.iter().any(reveals) {
            return None;
        }
        let edits = patch.edits.into_iter().map(|(span, text)| {
            let text = text.replace("\r\n", "\n").replace('\n', self.files.get(span.file).newline());
            Edit { location: self.location(span), text }
        });
        Some(Fix { description: patch.description, safe: patch.is_safe, edits: edits.collect() })
    }
}

fn pointer(keys: &[Cow<str>]) -> String {
    keys.iter().flat_map(|key| ["/".to_owned(), key.replace('~', "~0").replace('/', "~1")]).collect()
}

fn construct(root: &Node, keys: &[Cow<str>]) -> Option<String> {
    let [section, resource, ..] = keys else { return None };
    root.dig(&[section, resource, "Metadata", "aws:cdk:path"])?.text().map(|path| shortened(path, LONGEST_TEXT))
}
