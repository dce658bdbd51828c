//! For a caller that checks a part of a project: the other files that its deployments need.

use bumpalo::Bump;

use super::reader::{MOST_ENTRIES, SettingsReader};
use super::{Deployment, Pattern};
use crate::budget::Budget;
use crate::diagnostic::Sink;
use crate::registry::Registry;
use crate::request::File;
use crate::source::{self, Files};

/// The files that a project file deploys together with any of `given`: parameter files, templates and fragments.
///
/// All paths start from the project file's folder. `list` gives those of all the project's files, and is called only if
/// a deployment concerns a given one.
pub fn companions(project: &File, given: &[String], list: impl FnOnce() -> Vec<String>) -> Vec<String> {
    let (arena, files, sink) = (Bump::new(), Files::new([(&*project.path, &*project.text)]), Sink::default());
    let file = &files.all()[0];
    let mut reader = SettingsReader { files: &files, sink: &sink, registry: Registry::embedded(), room: MOST_ENTRIES };
    let settings = reader.read(file, &source::parse_file(&arena, file, &Budget::default())).unwrap_or_default();
    let is_given = |patterns: &[Pattern]| patterns.iter().any(|it| given.iter().any(|path| it.matches(path)));
    let mut wanted = Vec::<&Pattern>::new();
    for Deployment { templates, is_merged, files, .. } in &settings.deployments {
        if is_given(templates) {
            wanted.extend(files);
            // The other templates of a glob are deployments of their own.
            if *is_merged {
                wanted.extend(templates);
            }
        } else if is_given(files) {
            wanted.extend(templates);
        }
    }
    let mut paths = if wanted.is_empty() { Vec::new() } else { list() };
    paths.retain(|path| wanted.iter().any(|pattern| pattern.matches(path)) && !given.contains(path));
    paths
}
