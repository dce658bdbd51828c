//! The parameter sets that the request lists, and the parameter files that it merely holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Discovery;
use super::parameters::{self, Set};
use super::placeholder::has_placeholder;
use super::project::Claimed;
use super::role::Role;
use crate::budget::{Budget, Refusal};
use crate::inputs::declared::{Declared, MOST_PARAMETERS};
use crate::inputs::plan::{ArgumentValue, Call, Origin};
use crate::inputs::tags::Tag;
use crate::request::{ParameterSet, Request};
use crate::source::{FileId, Files, Node};
use crate::words;

/// The roles that the request itself gives its files, by index. Refuses a request that contradicts itself.
pub fn given_roles(request: &Request, files: &Files, budget: &Budget) -> Result<Vec<Option<Role>>, Refusal> {
    check_count(request.parameter_sets.len(), budget)?;
    if let Some(file) = files.all().iter().find(|file| files.find(file.path) != Some(file.id)) {
        return Err(Refusal::BadRequest(format!("two files have the path {}", words::quote(file.path))));
    }
    let mut roles: Vec<_> =
        request.files.iter().map(|file| if file.is_template { Some(Role::Template) } else { None }).collect();
    for path in request.parameter_sets.iter().filter_map(|set| set.template.as_ref()) {
        roles[find_listed(files, path)?.index()] = Some(Role::Template);
    }
    for path in request.parameter_sets.iter().filter_map(|set| set.file.as_ref()) {
        let earlier = roles[find_listed(files, path)?.index()].replace(Role::Parameters);
        if earlier == Some(Role::Template) || roles.len() == 1 {
            let path = words::quote(path);
            return Err(Refusal::BadRequest(format!("{path} cannot be both the template and a parameter file")));
        }
    }
    Ok(roles)
}

/// Refuses too many sets in the request's list, or for one template.
pub fn check_count(sets: usize, budget: &Budget) -> Result<(), Refusal> {
    let most = budget.limits.parameter_sets;
    if sets <= most {
        return Ok(());
    }
    let detail = format!("there are more than {most} parameter sets in the request's list or for one template");
    Err(Refusal::Limit { limit: "parameter_sets", detail })
}

/// Refuses too many deployments in the whole request.
pub fn check_total(sets: usize, budget: &Budget) -> Result<(), Refusal> {
    const TEMPLATES_AT_THE_LIMIT: usize = 25;
    let most = budget.limits.parameter_sets.saturating_mul(TEMPLATES_AT_THE_LIMIT);
    if sets <= most {
        return Ok(());
    }
    Err(Refusal::Limit {
        limit: "parameter_sets",
        detail: format!("the files give more than {most} parameter sets in all"),
    })
}

fn find_listed(files: &Files, path: &str) -> Result<FileId, Refusal> {
    files.find(path).ok_or_else(|| {
        let hint = words::near_miss(path, files.all().iter().map(|file| file.path))
            .map(|miss| format!("; did you mean {}?", words::quote(miss.text)));
        let path = words::quote(path);
        Refusal::BadRequest(format!(
            "a parameter set names {path}, which is not among the files{}",
            hint.unwrap_or_default()
        ))
    })
}

pub fn read<'a>(
    request: &'a Request,
    discovery: &mut Discovery<'a, '_>,
    claimed: &[Claimed<'_, 'a>],
) -> Result<(), Refusal> {
    let mut in_files = FxHashMap::default();
    for file in discovery.with_role(Role::Parameters) {
        in_files.insert(file.id, parameters::read_file(discovery, file)?);
    }
    let mut listed = FxHashSet::default();
    for (index, set) in request.parameter_sets.iter().enumerate() {
        let Some(file) = set.file.as_ref().and_then(|path| discovery.files.find(path)) else {
            let name = set.name.clone().unwrap_or_else(|| format!("set {}", index + 1));
            add_listed(discovery, set, Set::named(name), None)?;
            continue;
        };
        let chosen =
            choose_environments(in_files.get(&file).map(Vec::as_slice).unwrap_or_default(), set.name.as_deref());
        for &(place, found) in &chosen {
            listed.insert((file, place));
            let mut found = found.clone();
            match &set.name {
                Some(name) if chosen.len() == 1 => found.call.name.clone_from(name),
                Some(name) => found.call.name = format!("{name}: {}", found.environment.unwrap_or_default()),
                None => {}
            }
            add_listed(discovery, set, found, Some(file))?;
        }
    }
    for claim in claimed {
        if claim.files.is_empty() {
            claim.add(discovery, None)?;
        }
        for file in &claim.files {
            for (place, found) in
                choose_environments(in_files.get(file).map_or(&[], Vec::as_slice), claim.environment())
            {
                listed.insert((*file, place));
                claim.add(discovery, Some(found.clone()))?;
            }
        }
    }
    for file in discovery.with_role(Role::Parameters) {
        for (place, found) in in_files.remove(&file.id).into_iter().flatten().enumerate() {
            if !listed.contains(&(file.id, place)) {
                add_found(discovery, found, file.id)?;
            }
        }
    }
    read_values(discovery)
}

/// A set that is named for one environment of a samconfig means that one, and any other means them all.
fn choose_environments<'s, 'a>(in_file: &'s [Set<'a>], name: Option<&str>) -> Vec<(usize, &'s Set<'a>)> {
    match in_file.iter().position(|set| name.is_some() && set.environment == name) {
        Some(place) => vec![(place, &in_file[place])],
        None => in_file.iter().enumerate().collect(),
    }
}

fn add_listed<'a>(
    discovery: &mut Discovery<'a, '_>,
    listed: &'a ParameterSet,
    mut set: Set<'a>,
    file: Option<FileId>,
) -> Result<(), Refusal> {
    if let Some(inline) = &listed.parameters {
        let inline = parameters::read_inline(discovery, inline, &set.call.name)?;
        set.override_with(inline, file.is_some(), discovery.sink);
    }
    let template = match (&listed.template, set.template) {
        (Some(path), _) => Some(find_listed(discovery.files, path)?),
        (None, Some(path)) => match find_own_template(discovery, path, file, &mut set.call) {
            None => return Ok(()),
            found => found,
        },
        (None, None) => None,
    };
    for (key, value) in listed.tags.iter().flatten() {
        set.call.tags.set(Tag { key, value: Some(value), span: None });
    }
    let call = set.call;
    let call = Call {
        template: template.map(|file| discovery.template(file)).transpose()?,
        origin: Origin::Listed,
        region: listed.region.as_deref().or(call.region),
        account_id: listed.account_id.as_deref(),
        stack_name: listed.stack_name.as_deref().or(call.stack_name),
        capabilities: listed
            .capabilities
            .as_ref()
            .map(|names| names.iter().map(String::as_str).collect())
            .or(call.capabilities),
        ..call
    };
    discovery.add_call(call)
}

fn add_found<'a>(discovery: &mut Discovery<'a, '_>, mut set: Set<'a>, file: FileId) -> Result<(), Refusal> {
    let template = match set.template.map(|path| find_own_template(discovery, path, Some(file), &mut set.call)) {
        Some(Some(template)) if discovery.plan.excluded.contains(&template) => return Ok(()),
        Some(Some(template)) => Some(discovery.template(template)?),
        Some(None) => return Ok(()),
        None if set.call.is_partial && set.call.arguments.is_empty() => return Ok(()),
        None => None,
    };
    take_placeholders_as_unknown(discovery, &mut set.call);
    discovery.add_call(Call { template, origin: Origin::Found, ..set.call })
}

pub fn take_placeholders_as_unknown(discovery: &Discovery, call: &mut Call) {
    for tag in call.tags.known.iter_mut().filter(|tag| tag.value.is_some_and(has_placeholder)) {
        tag.value = None;
    }
    let mut unfilled = Vec::new();
    for argument in &mut call.arguments {
        if matches!(argument.value, ArgumentValue::Text(text) if has_placeholder(text)) {
            argument.value = ArgumentValue::Unknown;
            unfilled.push(*argument);
        }
    }
    if let Some(span) = unfilled.first().and_then(|first| first.span) {
        let names = words::all_of(unfilled.iter().map(|argument| argument.name));
        discovery.sink.unchecked(span, format!("another tool seems to fill in {names}, which was taken as unknown"));
    }
}

/// The template that a parameter file names. If it is absent, the report says so.
fn find_own_template<'a>(
    discovery: &Discovery,
    path: Node<'a>,
    from: Option<FileId>,
    call: &mut Call<'a>,
) -> Option<FileId> {
    let text = path.text().unwrap_or_default().trim_start_matches("file://");
    let mut found = from.and_then(|from| discovery.find_from(from, text));
    if found.is_none() {
        // A path in the request itself has no place to report on.
        call.matched_url = if from.is_some() { Some((text, path.span)) } else { None };
        found = discovery.find_template_by_tail(text);
    }
    let found = found.filter(|&file| discovery.role(file) != Role::Parameters);
    if found.is_none() {
        let reason = format!("template {} is not among the files, so its values were not checked", words::quote(text));
        discovery.sink.unchecked(path.span, reason);
    }
    found
}

/// Takes plain maps and `.env` files for parameter files where their names are clearly a template's.
fn read_values<'a>(discovery: &mut Discovery<'a, '_>) -> Result<(), Refusal> {
    let candidates = discovery.with_role(Role::Values);
    if candidates.is_empty() {
        return Ok(());
    }
    let sections = discovery.plan.templates.iter().map(|source| source.root()?.get("Parameters"));
    let names = |section: Option<&Node<'a>>| section.into_iter().flat_map(Node::entries).map(|it| it.key).collect();
    let declared = Declared::new(sections.map(names).collect());
    for file in candidates {
        discovery.budget.proceed()?;
        let names = parameters::names(discovery, file);
        let best = declared.hits(&names).into_iter().max_by_key(|&(_, hits)| hits);
        if names.len() <= MOST_PARAMETERS && best.is_some_and(|(id, _)| declared.agreement(&names, id).is_majority()) {
            for set in parameters::read_file(discovery, file)? {
                add_found(discovery, set, file.id)?;
            }
        }
    }
    Ok(())
}
