//! Turns diagnostics into findings: merged across sets and regions, with lines, paths and fingerprints.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::secrets::Secrets;
use super::{Diagnostic, Edit, Finding, Fix, Location, Patch, REGIONS, Related, Suppression, Unchecked};
use crate::source::{Files, Node, Span};

/// Makes one diagnostic of those that say the same of one place, and sorts by file and position.
pub fn merge(diagnostics: Vec<Diagnostic>, files: &Files) -> Vec<Diagnostic> {
    let mut merged: Vec<Diagnostic> = Vec::new();
    let mut places = FxHashMap::default();
    for mut diagnostic in diagnostics {
        match places.entry((diagnostic.id().to_owned(), diagnostic.span, diagnostic.message.clone())) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(diagnostic);
            }
            Entry::Occupied(place) => {
                let kept = &mut merged[*place.get()];
                if diagnostic.severity > kept.severity {
                    std::mem::swap(kept, &mut diagnostic);
                } else if diagnostic.severity == kept.severity {
                    add_new(&mut kept.parameter_sets, diagnostic.parameter_sets);
                    add_new(&mut kept.regions, diagnostic.regions);
                }
            }
        }
    }
    merged.sort_by(|a, b| order(a, files).cmp(&order(b, files)));
    merged
}

fn order<'d>(diagnostic: &'d Diagnostic, files: &'d Files) -> (&'d str, Span, &'d str, &'d str) {
    (files.get(diagnostic.span.file).path, diagnostic.span, diagnostic.id(), &diagnostic.message)
}

fn add_new(kept: &mut Vec<String>, more: Vec<String>) {
    for item in more {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
}

/// Keeps the `most` gravest, in their order.
pub fn cap(diagnostics: Vec<Diagnostic>, most: usize) -> Vec<Diagnostic> {
    if diagnostics.len() <= most {
        return diagnostics;
    }
    let mut numbered: Vec<_> = diagnostics.into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, diagnostic)| Reverse(diagnostic.severity));
    numbered.truncate(most);
    numbered.sort_by_key(|(index, _)| *index);
    numbered.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}

/// The files and their trees, which give a span its line and its path.
pub struct Assembler<'r, 'a> {
    pub files: &'r Files<'a>,
    /// The trees as they were read, before any transform.
    pub roots: &'r [Node<'a>],
    pub secrets: Secrets,
}

impl<'a> Assembler<'_, 'a> {
    /// The tree that `span` lies in, and the keys that lead down to it.
    pub fn place(&self, span: Span) -> Option<(&Node<'a>, Vec<String>)> {
        let root = self.roots.iter().find(|root| root.span.contains(span))?;
        Some((root, root.path_to(span)))
    }

    pub fn findings(&self, diagnostics: impl Iterator<Item = Diagnostic>) -> Vec<Finding> {
        let mut findings: Vec<_> = diagnostics.map(|diagnostic| self.finding(diagnostic)).collect();
        let mut twins = FxHashMap::<String, u32>::default();
        for finding in &mut findings {
            let identity =
                [&finding.rule, &finding.location.file, finding.path.as_deref().unwrap_or_default(), &finding.message]
                    .join("\0");
            let hasher = Sha256::new_with_prefix(&identity);
            let earlier = twins.entry(identity).and_modify(|count| *count += 1).or_default();
            finding.fingerprint = hex::encode(&hasher.chain_update(earlier.to_le_bytes()).finalize()[..8]);
        }
        findings
    }

    pub fn unchecked(&self, unchecked: Vec<(Span, String)>) -> Vec<Unchecked> {
        let listed = unchecked.into_iter().map(|(span, reason)| {
            let Location { file, line, .. } = self.location(span);
            Unchecked { file, line, reason: self.secrets.strike(reason) }
        });
        let mut listed: Vec<_> = listed.collect();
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
        let place = self.place(diagnostic.span).filter(|(_, keys)| !keys.is_empty());
        let rule = diagnostic.id().to_owned();
        let related = diagnostic.related.into_iter().map(|(span, message)| Related {
            location: self.location(span),
            message: finish(message),
            excerpt: self.secrets.excerpt(self.files, span),
        });
        Finding {
            rule,
            category: diagnostic.rule.category,
            severity: diagnostic.severity,
            message: finish(diagnostic.message),
            help: diagnostic.help.map(finish),
            aws_error: diagnostic.aws_error.map(finish),
            location: self.location(diagnostic.span),
            path: place.as_ref().map(|(_, keys)| finish(pointer(keys))),
            construct: place.as_ref().and_then(|(root, keys)| construct(root, keys)),
            related: related.collect(),
            when: diagnostic.when.into_iter().map(|(name, value)| (name, finish(value))).collect(),
            parameter_sets: diagnostic.parameter_sets,
            fix: diagnostic.patch.and_then(|patch| self.fix(patch)),
            suppression: diagnostic.suppression.map(|it| Suppression { reason: finish(it.reason), ..it }),
            fingerprint: String::new(),
            excerpt: self.secrets.excerpt(self.files, diagnostic.span),
            regions: diagnostic.regions,
        }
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

fn pointer(keys: &[String]) -> String {
    keys.iter().flat_map(|key| ["/".to_owned(), key.replace('~', "~0").replace('/', "~1")]).collect()
}

fn construct(root: &Node, keys: &[String]) -> Option<String> {
    let [section, resource, ..] = keys else { return None };
    root.dig(&[section, resource, "Metadata", "aws:cdk:path"])?.text().map(str::to_owned)
}
