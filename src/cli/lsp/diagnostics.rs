//! A report's findings as an editor's diagnostics, file by file.

use std::cmp::Reverse;

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Range, TextEdit};
use rustc_hash::FxHashMap;
use stackvet::{FileKind, FileRole, Finding, Fix, Location, Report, Severity, Unchecked, inert_line};

use super::actions::{DocumentEdit, QuickFix};
use super::columns::{Columns, Encoding};
use super::document::{Document, Documents};

/// A diagnostic, with what hovers and code actions need.
pub struct Entry {
    pub diagnostic: Diagnostic,
    /// None for what was not checked.
    pub rule: Option<String>,
    pub fix: Option<QuickFix>,
}

pub struct Diagnostics<'r> {
    documents: &'r Documents,
    encoding: Encoding,
    most_in_a_file: usize,
    /// By a file's name, as are the next three.
    findings: FxHashMap<&'r str, Vec<&'r Finding>>,
    unchecked: FxHashMap<&'r str, Vec<&'r Unchecked>>,
    roles: FxHashMap<&'r str, &'r FileRole>,
    columns: FxHashMap<&'r str, Columns<'r>>,
    open: Vec<&'r str>,
}

impl<'r> Diagnostics<'r> {
    pub fn new(report: &'r Report, documents: &'r Documents, encoding: Encoding, most_in_a_file: usize) -> Self {
        let mut all = Self {
            documents,
            encoding,
            most_in_a_file,
            findings: FxHashMap::default(),
            unchecked: FxHashMap::default(),
            roles: report.files.iter().map(|role| (role.path.as_str(), role)).collect(),
            columns: FxHashMap::default(),
            open: documents.iter().filter(|(_, it)| it.buffer.is_some()).map(|(name, _)| name.as_str()).collect(),
        };
        for finding in &report.findings {
            all.findings.entry(&finding.location.file).or_default().push(finding);
        }
        for part in &report.unchecked {
            all.unchecked.entry(&part.file).or_default().push(part);
        }
        all
    }

    /// An open file shows all that there is. A closed one shows only the findings in which an open one has a part.
    pub fn of(&mut self, document: &'r Document) -> Vec<Entry> {
        let (name, is_open) = (document.file.path.as_str(), document.buffer.is_some());
        let mut findings = self.findings.get(name).cloned().unwrap_or_default();
        findings.retain(|finding| is_open || self.involves_open_file(finding));
        let left_out = findings.len().saturating_sub(self.most_in_a_file);
        if left_out > 0 {
            findings.sort_by_key(|finding| Reverse(finding.severity));
            findings.truncate(self.most_in_a_file);
        }
        let mut entries: Vec<_> = findings.into_iter().map(|finding| self.finding(finding)).collect();
        if left_out > 0 {
            let text = format!("The {left_out} least grave of this file's findings are not shown (limit `findings`)");
            entries.push(note(self.columns(document).whole_line(1), DiagnosticSeverity::Information, &text));
        }
        if is_open && self.is_for_cloudformation(document) {
            for part in self.unchecked.get(name).cloned().unwrap_or_default() {
                let range = self.columns(document).whole_line(part.line);
                entries.push(note(range, DiagnosticSeverity::Hint, &format!("Not checked: {}", part.reason)));
            }
        }
        entries
    }

    fn involves_open_file(&self, finding: &Finding) -> bool {
        let template = self.roles.get(finding.location.file.as_str()).and_then(|role| role.template.as_deref());
        // A set is called by its file's path, which the name of an environment may follow.
        let is_set_of =
            |set: &str, file: &str| set.strip_prefix(file).is_some_and(|rest| !rest.starts_with(['.', '/']));
        self.open.iter().any(|&file| {
            template == Some(file)
                || finding.related.iter().any(|related| related.location.file == file)
                || finding.parameter_sets.iter().any(|set| is_set_of(set, file))
        })
    }

    /// Nobody needs to hear that a Helm chart was not checked.
    fn is_for_cloudformation(&self, document: &Document) -> bool {
        match self.roles.get(document.file.path.as_str()).map_or(FileKind::Other, |role| role.kind) {
            FileKind::Other | FileKind::Terraform => looks_like_cloudformation(document),
            _ => true,
        }
    }

    fn finding(&mut self, finding: &Finding) -> Entry {
        let mut related = Vec::new();
        for other in &finding.related {
            if let Some((document, range)) = self.place(&other.location) {
                let location = gen_lsp_types::Location { uri: document.uri(), range };
                related.push(DiagnosticRelatedInformation { location, message: inert_line(&other.message) });
            }
        }
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        };
        let range = self.place(&finding.location).map(|(_, range)| range).unwrap_or_default();
        let diagnostic = Diagnostic {
            related_information: if related.is_empty() { None } else { Some(related) },
            ..diagnostic(range, severity, &finding.rule, finding.without_places())
        };
        Entry { diagnostic, rule: Some(finding.rule.clone()), fix: finding.fix.as_ref().and_then(|fix| self.fix(fix)) }
    }

    /// None if it would change a closed file, whose text may no longer be the one that was read.
    fn fix(&mut self, fix: &Fix) -> Option<QuickFix> {
        let mut changes = Vec::<DocumentEdit>::new();
        for edit in &fix.edits {
            let (document, range) = self.place(&edit.location)?;
            let (uri, version) = document.buffer.clone()?;
            let edit = TextEdit { range, new_text: edit.text.clone() };
            match changes.iter_mut().find(|change| change.uri == uri) {
                Some(change) => change.edits.push(edit),
                None => changes.push(DocumentEdit { uri, version, edits: vec![edit] }),
            }
        }
        Some(QuickFix { title: inert_line(&fix.description), is_safe: fix.safe, changes })
    }

    fn place(&mut self, location: &Location) -> Option<(&'r Document, Range)> {
        let document = self.documents.get(&location.file)?;
        Some((document, self.columns(document).range(location)))
    }

    fn columns(&mut self, document: &'r Document) -> &Columns<'r> {
        self.columns.entry(&document.file.path).or_insert_with(|| Columns::new(&document.file.text, self.encoding))
    }
}

/// What a file shows in place of its findings, when there is no report.
pub fn refusal(document: &Document, cause: &str, encoding: Encoding) -> Entry {
    let range = Columns::new(&document.file.text, encoding).whole_line(1);
    note(range, DiagnosticSeverity::Warning, &format!("Not checked: {cause}"))
}

/// A template, or Terraform that has a stack.
fn looks_like_cloudformation(document: &Document) -> bool {
    let text = document.file.text.trim_start_matches('\u{feff}');
    stackvet::shows_template(text) || (document.may_deploy() && text.contains("aws_cloudformation_stack"))
}

fn note(range: Range, severity: DiagnosticSeverity, text: &str) -> Entry {
    Entry { diagnostic: diagnostic(range, severity, "unchecked", inert_line(text)), rule: None, fix: None }
}

fn diagnostic(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(Code::String(code.to_owned())),
        source: Some("stackvet".to_owned()),
        message: message.into(),
        ..Diagnostic::default()
    }
}
