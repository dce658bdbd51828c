//! What a repository says of itself: `.stackvet.yaml`, or else `.cfnlintrc`. The nearest above a file governs it.

mod cfn_lint;
mod companions;
mod deployments;
mod merge;
mod pattern;
mod reader;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use companions::companions;
pub(super) use deployments::{Claimed, claim};
pub use reader::MALFORMED as MALFORMED_PROJECT;

use super::Discovery;
use super::role::Role;
use crate::budget::Refusal;
use crate::diagnostic::Waiver;
use crate::report::FileKind;
use crate::request::Request;
use crate::source::{FileId, Node, Span, file_name, normalize};
use crate::words::count;
use pattern::Pattern;

/// The names that a project file may have, and those of cfn-lint's, which serve where there is none.
pub const PROJECT_FILES: [&[&str]; 2] =
    [&[".stackvet.yaml", ".stackvet.yml"], &[".cfnlintrc", ".cfnlintrc.yaml", ".cfnlintrc.yml"]];

/// The JSON Schema of the project file.
pub const PROJECT_SCHEMA: &str = include_str!("schema.json");

pub fn is_settings_file(path: &str) -> bool {
    PROJECT_FILES.iter().any(|names| names.contains(&file_name(path)))
}

#[derive(Default)]
struct Settings<'a> {
    regions: Vec<&'a str>,
    exclude: Vec<Pattern<'a>>,
    deployments: Vec<Deployment<'a>>,
    waivers: Vec<Waiver>,
}

#[derive(Default)]
struct Deployment<'a> {
    templates: Vec<Pattern<'a>>,
    /// The templates are fragments of one.
    is_merged: bool,
    files: Vec<Pattern<'a>>,
    values: Option<Node<'a>>,
    name: Option<&'a str>,
    regions: Vec<&'a str>,
    account_id: Option<&'a str>,
    stack_name: Option<&'a str>,
    capabilities: Option<Vec<(&'a str, Span)>>,
}

pub(super) struct Project<'a> {
    file: FileId,
    settings: Settings<'a>,
    /// The files that it governs, each with its path from its folder. Sorted by that.
    members: Vec<(String, FileId)>,
}

/// The path from the top of the file system, as far as that is known.
fn full_path(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    if is_absolute { normalize(path) } else { normalize(&format!("{folder}/{path}")) }
}

/// The folders above a path, the nearest first, each with the rest of the path.
fn ancestors(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..])).chain([("", path)])
}

/// Reads the project files, and leaves out what they exclude. Under `has_locks` that is still read, for the locked rules.
pub(super) fn read<'a>(
    request: &Request,
    discovery: &mut Discovery<'a, '_>,
    given: &[Option<Role>],
    has_locks: bool,
) -> Result<Vec<Project<'a>>, Refusal> {
    let mut projects = find(request, discovery)?;
    for (index, project) in projects.iter_mut().enumerate() {
        let regions = &*discovery.arena.alloc_slice_copy(&project.settings.regions);
        let mut excluded = 0;
        for (path, file) in discovery.budget.until_stopped(&project.members) {
            let is_ours = discovery.role(*file) != Role::Other && given[file.index()].is_none();
            if is_ours && project.settings.exclude.iter().any(|pattern| pattern.covers(path)) {
                excluded += 1;
                discovery.plan.excluded.insert(*file);
                if !has_locks {
                    discovery.roles[file.index()] = Role::Other;
                }
            }
            if !regions.is_empty() {
                discovery.plan.regions.insert(*file, regions);
            }
            if !regions.is_empty() || !project.settings.deployments.is_empty() {
                discovery.plan.steered.insert(*file);
            }
            if !project.settings.waivers.is_empty() {
                discovery.plan.waivers.paths.insert(*file, (index, path.clone()));
            }
        }
        if excluded > 0
            && let Some(first) = project.settings.exclude.first()
        {
            discovery.sink.unchecked(first.span, format!("this list leaves out {}", count(excluded, "file")));
        }
        discovery.plan.waivers.lists.push(std::mem::take(&mut project.settings.waivers));
    }
    Ok(projects)
}

fn find<'a>(request: &Request, discovery: &mut Discovery<'a, '_>) -> Result<Vec<Project<'a>>, Refusal> {
    let (mut projects, mut by_folder) = (Vec::new(), FxHashMap::<String, usize>::default());
    let candidates = discovery.with_role(Role::Settings);
    let mut room = reader::MOST_ENTRIES;
    for (names, is_own) in PROJECT_FILES.into_iter().zip([true, false]) {
        let own_count = projects.len();
        for file in candidates.iter().filter(|file| names.contains(&file_name(file.path))) {
            discovery.budget.proceed()?;
            discovery.roles[file.id.index()] = Role::Other;
            let path = full_path(&request.folder, file.path);
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            if by_folder.contains_key(folder) && is_own {
                discovery.sink.unchecked(file.head(), "this folder has another project file, which is the one read");
            }
            let is_governed = |(folder, _): (&str, &str)| by_folder.get(folder).is_some_and(|&index| index < own_count);
            if by_folder.contains_key(folder) || ancestors(&path).any(is_governed) {
                continue;
            }
            discovery.set_kind(file.id, FileKind::Project);
            let parsed = discovery.parse(file.id).clone();
            let mut reader = reader::SettingsReader {
                files: discovery.files,
                sink: discovery.sink,
                registry: request.registry,
                room,
            };
            let settings = if is_own { reader.read(file, &parsed)? } else { reader.read_cfn_lint(file, &parsed) };
            room = reader.room;
            discovery.plan.roots.extend(parsed.ok().map(|document| document.root));
            by_folder.insert(folder.to_owned(), projects.len());
            projects.push(Project { file: file.id, settings, members: Vec::new() });
        }
    }
    if projects.is_empty() {
        return Ok(projects);
    }
    for file in discovery.files.all().iter().filter(|file| !is_settings_file(file.path)) {
        let path = full_path(&request.folder, file.path);
        if let Some((&index, rest)) = ancestors(&path).find_map(|(folder, rest)| Some((by_folder.get(folder)?, rest))) {
            projects[index].members.push((rest.to_owned(), file.id));
        }
    }
    projects.iter_mut().for_each(|project| project.members.sort_unstable());
    Ok(projects)
}
