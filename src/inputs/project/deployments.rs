//! The deployments that a project file lists, as calls.

use super::pattern::Pattern;
use super::reader::MALFORMED;
use super::{Deployment, Project, merge};
use crate::budget::Refusal;
use crate::inputs::capabilities::Grant;
use crate::inputs::parameters::{self, Set};
use crate::inputs::plan::{Call, Origin, TemplateId};
use crate::inputs::role::{Role, Suspicion};
use crate::inputs::{Discovery, sets};
use crate::request::Request;
use crate::source::FileId;
use crate::words::{count, quote};

/// One template of a deployment, and the parameter files that go with it.
pub struct Claimed<'p, 'a> {
    deployment: &'p Deployment<'a>,
    template: TemplateId,
    pub files: Vec<FileId>,
}

/// Gives the files that the deployments name their roles, before anything else is guessed of them.
pub fn claim<'p, 'a>(
    request: &Request,
    discovery: &mut Discovery<'a, '_>,
    projects: &'p [Project<'a>],
) -> Result<Vec<Claimed<'p, 'a>>, Refusal> {
    let mut claimed = Vec::new();
    for project in projects {
        let mut finder = Finder { request, project, absent: Vec::new() };
        for deployment in &project.settings.deployments {
            discovery.budget.proceed()?;
            let (parts, is_whole) = finder.all(discovery, &deployment.templates);
            let templates = match parts[..] {
                _ if !deployment.is_merged => templates_among(discovery, &parts)?,
                [only] if is_whole => vec![discovery.template(only)?],
                [_, ..] if is_whole => vec![merge::merged(discovery, &parts)?],
                _ => {
                    parts.iter().for_each(|part| discovery.roles[part.index()] = Role::Suspect(Suspicion::Fragment));
                    continue;
                }
            };
            if templates.is_empty() {
                continue;
            }
            let (mut files, _) = finder.all(discovery, &deployment.files);
            files.retain(|&file| discovery.role(file) != Role::Template && !parts.contains(&file));
            files.iter().for_each(|file| discovery.roles[file.index()] = Role::Parameters);
            if deployment.files.is_empty() || !files.is_empty() {
                sets::check_total(claimed.len() + templates.len(), discovery.budget)?;
                claimed.extend(templates.into_iter().map(|template| Claimed {
                    deployment,
                    template,
                    files: files.clone(),
                }));
            }
        }
        if let Some(first) = finder.absent.first() {
            let what = match finder.absent.len() {
                1 => format!("{} is", quote(first.text)),
                all => format!("{} and {} are", quote(first.text), count(all - 1, "other path")),
            };
            discovery
                .sink
                .unchecked(first.span, format!("{what} not among the files, so not all deployments were judged"));
        }
    }
    Ok(claimed)
}

/// The templates among the files that a pattern matches. If it matches just one file, that is meant as a template.
fn templates_among(discovery: &mut Discovery, files: &[FileId]) -> Result<Vec<TemplateId>, Refusal> {
    let mut templates = Vec::new();
    for &file in files {
        let role = discovery.role(file);
        if role == Role::Template || (files.len() == 1 && !matches!(role, Role::Suspect(it) if it.is_filled_in())) {
            discovery.roles[file.index()] = Role::Template;
            templates.push(discovery.template(file)?);
        }
    }
    Ok(templates)
}

struct Finder<'f, 'a> {
    request: &'f Request,
    project: &'f Project<'a>,
    /// Those that lead into a part of the project which was not sent.
    absent: Vec<&'f Pattern<'a>>,
}

impl<'f, 'a> Finder<'f, 'a> {
    /// The files that the patterns match, in their order, and whether each matches any.
    fn all(&mut self, discovery: &Discovery, patterns: &'f [Pattern<'a>]) -> (Vec<FileId>, bool) {
        let (mut found, mut is_whole) = (Vec::new(), true);
        for pattern in discovery.budget.until_stopped(patterns) {
            let matching = self.project.members.iter().filter(|(path, _)| pattern.matches(path));
            let matching: Vec<_> = matching.map(|&(_, file)| file).collect();
            if matching.is_empty() {
                is_whole = false;
                self.report_missing(discovery, pattern);
            }
            found.extend(matching.into_iter().filter(|file| !discovery.plan.excluded.contains(file)));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|&file| seen.insert(file));
        (found, is_whole)
    }

    /// It is a mistake only if the folder that should hold the file was sent.
    fn report_missing(&mut self, discovery: &Discovery, pattern: &'f Pattern<'a>) {
        let is_found = |file: FileId| self.request.files[file.index()].is_found;
        let shows_folder = |file| is_found(file) || !is_found(self.project.file);
        let members =
            || self.project.members.iter().filter(|(path, file)| pattern.is_beside(path) && shows_folder(*file));
        if members().next().is_none() {
            return self.absent.push(pattern);
        }
        discovery
            .sink
            .report(&MALFORMED, pattern.span, format!("no file matches {}", quote(pattern.text)))
            .help("Paths start from the project file's folder.")
            .suggest_name(discovery.files, pattern.text, members().map(|(path, _)| path.as_str()).take(200));
    }
}

impl<'a> Claimed<'_, 'a> {
    pub fn environment(&self) -> Option<&'a str> {
        self.deployment.name
    }

    /// Makes a call of a parameter file's set, if there is one, and of the deployment's own values.
    pub fn add(&self, discovery: &mut Discovery<'a, '_>, found: Option<Set<'a>>) -> Result<(), Refusal> {
        let (deployment, has_file) = (self.deployment, found.is_some());
        let Some(place) = deployment.templates.first().map(|pattern| pattern.span) else { return Ok(()) };
        let path = discovery.files.get(discovery.plan.templates[self.template].file).path;
        let mut set = found.unwrap_or_else(|| Set::named(deployment.name.unwrap_or(path).to_owned()));
        if let Some(values) = &deployment.values {
            set.override_with(parameters::read_node(discovery, values), has_file, discovery.sink);
        }
        // With no values it only says where the template goes, and takes no check away.
        let has_values = has_file || deployment.values.is_some();
        sets::take_placeholders_as_unknown(discovery, &mut set.call);
        let grant = deployment.capabilities.as_ref().map(|names| Grant::read(names.iter().copied(), discovery.files));
        grant.iter().flat_map(|grant| &grant.faults).for_each(|fault| discovery.sink.push(fault.clone()));
        let call = set.call;
        let call = Call {
            template: Some(self.template),
            origin: if has_values { Origin::Listed } else { Origin::Tool },
            is_partial: call.is_partial || !has_values,
            site: if has_file { call.site } else { Some(place) },
            region: if deployment.regions.is_empty() { call.region } else { None },
            regions: discovery.arena.alloc_slice_copy(&deployment.regions),
            account_id: deployment.account_id,
            stack_name: deployment.stack_name.or(call.stack_name),
            capabilities: grant.map_or(call.capabilities.clone(), |grant| grant.meant),
            ..call
        };
        discovery.add_call(call)
    }
}
