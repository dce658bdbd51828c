//! Judges one buffer with the files around it, on the thread that answers the editor.

use std::collections::BTreeSet;
use std::path::Path;

use stackvet::{Edit, Report, Request};

use super::Workspace;
use crate::cli::lsp::checker::Unfinished;
use crate::cli::lsp::diagnostics::{self, Diagnostics};
use crate::cli::lsp::document::{Document, Documents};
use crate::cli::lsp::links::{Links, Survey};
use crate::cli::lsp::project::{self, Project};
use crate::cli::lsp::scope::Scope;

/// A project of up to so many bytes is judged whole on every edit.
const SMALL_PROJECT_BYTES: usize = 256 << 10;

impl Workspace {
    /// Brings a buffer's diagnostics up to date. It fails only if an edit overtakes it.
    pub fn check(&mut self, path: &Path) -> Result<(), Unfinished> {
        let Some(buffer) = self.buffers.get_mut(path).filter(|buffer| buffer.needs_check) else { return Ok(()) };
        // First of all, so that a panic is not met again and again.
        buffer.needs_check = false;
        let scope = self.scope_of(path);
        let documents = self.documents(&scope);
        let Some(document) = documents.values().find(|document| document.path == path) else { return Ok(()) };
        match self.check_whole_or_around(&scope, &documents, document) {
            Ok(()) => {}
            Err(Unfinished::Refused(cause)) => self.show_refusal(&scope, document, &cause),
            Err(Unfinished::Stopped) => {
                self.buffers.entry(path.to_owned()).and_modify(|buffer| buffer.needs_check = true);
                return Err(Unfinished::Stopped);
            }
        }
        Ok(())
    }

    /// The edits of all a buffer's safe fixes, if it has any.
    pub fn mend(&mut self, path: &Path) -> Result<Option<Vec<Edit>>, Unfinished> {
        let scope = self.scope_of(path);
        let documents = self.documents(&scope);
        let Some((name, _)) = documents.iter().find(|(_, document)| document.path == path) else { return Ok(None) };
        let around = Links::new(&documents, &self.projects[&scope].survey).around(name);
        let request = self.request(&scope, &documents, &around);
        self.checker.mend(request, name, &self.interrupt.watch(self.checker.budget()))
    }

    fn check_whole_or_around(
        &mut self,
        scope: &Scope,
        documents: &Documents,
        document: &Document,
    ) -> Result<(), Unfinished> {
        let bytes: usize = documents.values().map(|document| document.file.text.len()).sum();
        if bytes > SMALL_PROJECT_BYTES {
            return self.check_around(scope, documents, document);
        }
        match self.check_whole(scope, documents) {
            // The file that is past a limit may have nothing to do with this one.
            Err(Unfinished::Refused(_)) => self.check_around(scope, documents, document),
            outcome => outcome,
        }
    }

    fn check_whole(&mut self, scope: &Scope, documents: &Documents) -> Result<(), Unfinished> {
        let request = self.request(scope, documents, &documents.keys().map(String::as_str).collect());
        let report = self.checker.validate(&request, &self.interrupt.watch(self.checker.budget()))?;
        self.show_whole(scope, documents, &report);
        if let Some(project) = self.projects.get_mut(scope).filter(|project| !project.is_outdated) {
            project.next_survey = None;
        }
        Ok(())
    }

    fn check_around(&mut self, scope: &Scope, documents: &Documents, document: &Document) -> Result<(), Unfinished> {
        let survey = self.projects[scope].survey.clone();
        let links = Links::new(documents, &survey);
        let around = links.around(&document.file.path);
        let request = self.request(scope, documents, &around);
        let report = self.checker.validate(&request, &self.interrupt.watch(self.checker.budget()))?;
        // A child that other parents deploy too has more findings than this report knows of.
        self.show(scope, documents, &report, |name| around.contains(name) && links.around(name).is_subset(&around));
        Ok(())
    }

    pub(super) fn show_whole(&mut self, scope: &Scope, documents: &Documents, report: &Report) {
        self.projects.entry(scope.clone()).and_modify(|project| project.survey = Survey::of(report).into());
        self.show(scope, documents, report, |_| true);
        let is_gone = |path: &Path| documents.values().all(|document| document.path != path);
        self.published.clear(|path, by| by == scope && is_gone(path));
    }

    /// `is_settled` says of which files the report knows all that there is.
    fn show(&mut self, scope: &Scope, documents: &Documents, report: &Report, is_settled: impl Fn(&str) -> bool) {
        let mut diagnostics = Diagnostics::new(report, documents, self.client.encoding, self.checker.limits.findings);
        for (name, document) in documents {
            let buffer = self.buffers.get_mut(&document.path);
            if buffer.as_ref().is_some_and(|buffer| buffer.scope.as_ref() != Some(scope)) {
                continue;
            }
            let entries = diagnostics.of(document);
            let has_news =
                buffer.is_some() || !entries.is_empty() || !self.published.entries(&document.path).is_empty();
            if has_news && is_settled(name) {
                self.published.set(scope, document, entries);
                if let Some(buffer) = buffer {
                    buffer.needs_check = false;
                }
            }
        }
    }

    fn show_refusal(&mut self, scope: &Scope, document: &Document, cause: &str) {
        let mut entries = Vec::new();
        if self.projects[scope].survey.is_ours(document) {
            entries.push(diagnostics::refusal(document, cause, self.client.encoding));
        }
        self.published.set(scope, document, entries);
    }

    fn documents(&self, scope: &Scope) -> Documents {
        let on_disk = &self.projects[scope].on_disk;
        project::overlay(on_disk, project::open_documents(scope, on_disk, &self.buffers))
    }

    fn request(&self, scope: &Scope, documents: &Documents, names: &BTreeSet<&str>) -> Request {
        let chosen = names.iter().filter_map(|&name| documents.get(name));
        self.checker.request(scope.sources().folder(), project::files(chosen, &self.checker.limits))
    }

    /// The widest scope that can be read. From here on, `self.projects` holds its project.
    fn scope_of(&mut self, path: &Path) -> Scope {
        if let Some(scope) = self.buffers.get(path).and_then(|buffer| buffer.scope.clone()) {
            return scope;
        }
        let mut candidates = Scope::candidates(path, &self.folders).into_iter();
        let scope = candidates.find(|scope| self.load(scope)).unwrap_or_else(|| Scope::File(path.to_owned()));
        self.projects.entry(scope.clone()).or_insert_with(|| Project::new(Documents::new()));
        self.buffers.entry(path.to_owned()).and_modify(|buffer| buffer.scope = Some(scope.clone()));
        scope
    }

    fn load(&mut self, scope: &Scope) -> bool {
        if !self.projects.contains_key(scope) && !self.refused.contains(scope) {
            match scope.read(&Documents::new(), &self.checker.limits) {
                Ok(on_disk) => drop(self.projects.insert(scope.clone(), Project::new(on_disk))),
                Err(cause) => {
                    let place = scope.path().display();
                    self.client.warn(&format!("`{place}` was not read, so fewer files are in view: {cause}"));
                    self.refused.insert(scope.clone());
                }
            }
        }
        self.projects.contains_key(scope)
    }
}
