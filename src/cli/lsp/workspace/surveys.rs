//! Starts the surveys that are due, one at a time, and takes in what they find.

use std::time::{Duration, Instant};

use super::Workspace;
use crate::cli::lsp::checker::Unfinished;
use crate::cli::lsp::project;
use crate::cli::lsp::scope::Scope;
use crate::cli::lsp::server::Event;
use crate::cli::lsp::survey::{self, Job, Surveyed};

impl Workspace {
    /// Schedules a survey of the scope, and stops one that is under way, since its result would be out of date.
    pub(super) fn survey_after(&mut self, pause: Duration, scope: &Scope) {
        if let Some((_, budget)) = self.running_survey.as_ref().filter(|(running, _)| running == scope) {
            budget.stop();
        }
        self.projects.entry(scope.clone()).and_modify(|project| project.next_survey = Some(Instant::now() + pause));
    }

    /// A project with no open file waits until it has one.
    pub(super) fn next_survey(&self) -> Option<(Instant, &Scope)> {
        if self.running_survey.is_some() {
            return None;
        }
        let in_use = self.buffers.values().filter_map(|buffer| buffer.scope.as_ref());
        in_use.filter_map(|scope| Some((self.projects.get(scope)?.next_survey?, scope))).min()
    }

    pub(super) fn start_survey(&mut self) {
        let Some(scope) = self.next_survey().map(|(_, scope)| scope.clone()) else { return };
        let Some(project) = self.projects.get_mut(&scope) else { return };
        project.next_survey = None;
        let budget = self.checker.budget();
        let job = Job {
            scope: scope.clone(),
            on_disk: project.on_disk.clone(),
            must_read: std::mem::take(&mut project.is_outdated),
            open: project::open_documents(&scope, &project.on_disk, &self.buffers),
            budget: budget.clone(),
        };
        let events = self.events.clone();
        let finish = move |surveyed| drop(events.send(Event::Surveyed(Box::new(surveyed))));
        match survey::start(job, self.checker.clone(), finish) {
            Ok(()) => self.running_survey = Some((scope, budget)),
            Err(error) => self.client.warn(&format!("no thread could be started to check the project: {error}")),
        }
    }

    pub fn take_survey(&mut self, Surveyed { scope, read, documents, report }: Surveyed) {
        let is_overtaken = self.running_survey.take().is_none_or(|(_, budget)| budget.is_stopped());
        let Some(project) = self.projects.get_mut(&scope) else { return };
        let place = scope.path().display();
        match read {
            Some(Ok(on_disk)) => project.on_disk = on_disk,
            Some(Err(cause)) => {
                project.is_outdated = true;
                self.client.warn(&format!("`{place}` was not read again, so closed files count as they were: {cause}"));
            }
            None => {}
        }
        match report {
            Ok(report) if !is_overtaken => self.show_whole(&scope, &documents, &report),
            Err(Unfinished::Refused(cause)) if !is_overtaken => self.do_without_survey(&scope, documents.len(), &cause),
            _ => drop(project.next_survey.get_or_insert_with(Instant::now)),
        }
    }

    fn do_without_survey(&mut self, scope: &Scope, files: usize, cause: &str) {
        // A lone file shows the refusal itself.
        if files > 1 {
            let place = scope.path().display();
            self.client.warn(&format!("`{place}` was not checked as a whole, so fewer files are in view: {cause}"));
        }
        self.published.clear(|path, by| by == scope && !self.buffers.contains_key(path));
        for buffer in self.buffers.values_mut().filter(|buffer| buffer.scope.as_ref() == Some(scope)) {
            buffer.needs_check = true;
        }
    }
}
