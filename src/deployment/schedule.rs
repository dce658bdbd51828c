//! Which template is evaluated with which values, in which regions.

use super::Inputs;
use super::plan::{Call, TemplateId};
use super::prepare::Prepared;
use crate::budget::Refusal;
use crate::registry::Region;
use crate::report::Sink;
use crate::report::words::{any_of, near_miss, quote};
use crate::source::Span;

/// One evaluation of a root template and its nested stacks.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub template: TemplateId,
    /// None judges the template for all the values that it allows.
    pub call: Option<&'a Call<'a>>,
    pub region: Option<Region>,
}

pub fn runs<'a>(inputs: Inputs<'a>, templates: &[Prepared], sink: &Sink) -> Result<Vec<Run<'a>>, Refusal> {
    let regions = requested_regions(inputs)?;
    let roots = roots(templates);
    let mut runs = Vec::new();
    let mut is_called = vec![false; templates.len()];
    for call in &inputs.plan.calls {
        let template =
            choose_template(inputs, templates, &roots, call, sink)?.filter(|&id| templates[id].template.is_some());
        let Some(template) = template else {
            // With no template to say which of its values are secrets, any may be.
            call.arguments.iter().for_each(|argument| sink.secret(argument.span, ""));
            continue;
        };
        is_called[template] |= !call.is_guessed;
        let own_region = call.region.map(|name| own_region(inputs, call, template, name, sink));
        runs.extend(own_region.as_ref().map_or(&regions[..], std::slice::from_ref).iter().map(|&region| Run {
            template,
            call: Some(call),
            region,
        }));
    }
    let uncalled = roots.into_iter().filter(|&root| !is_called[root] && templates[root].template.is_some());
    runs.extend(uncalled.flat_map(|template| regions.iter().map(move |&region| Run { template, call: None, region })));
    Ok(runs)
}

/// At least one, which is none if the request names no region.
fn requested_regions(inputs: Inputs) -> Result<Vec<Option<Region>>, Refusal> {
    let find = |name: &String| {
        Region::find(name).ok_or_else(|| {
            let hint =
                near_miss(name, Region::all().map(Region::name)).map(|miss| format!("; did you mean `{}`?", miss.text));
            Refusal::UnknownRegion(format!("there is no region {}{}", quote(name), hint.unwrap_or_default()))
        })
    };
    inputs
        .request
        .parameter_sets
        .iter()
        .filter_map(|set| set.region.as_ref())
        .try_for_each(|name| find(name).map(drop))?;
    let mut regions = Vec::new();
    for name in &inputs.request.regions {
        let region = Some(find(name)?);
        if !regions.contains(&region) {
            regions.push(region);
        }
    }
    Ok(if regions.is_empty() { vec![None] } else { regions })
}

/// A file may name a region that is newer than the registry, which is no reason to refuse the request.
fn own_region(inputs: Inputs, call: &Call, template: TemplateId, name: &str, sink: &Sink) -> Option<Region> {
    let region = Region::find(name);
    if region.is_none() {
        let place = call.site.unwrap_or_else(|| inputs.files.get(inputs.plan.templates[template].file).head());
        sink.unchecked(
            place,
            format!("the region {} is not known, so nothing that depends on the region was judged", quote(name)),
        );
    }
    region
}

/// The templates that no other nests, and one of each group that only nest each other.
fn roots(templates: &[Prepared]) -> Vec<TemplateId> {
    let mut is_child = vec![false; templates.len()];
    templates.iter().flat_map(|parent| &parent.children).for_each(|link| is_child[link.child] = true);
    let mut is_reached = vec![false; templates.len()];
    let mut roots = Vec::new();
    for id in (0..templates.len()).filter(|&id| !is_child[id]).chain(0..templates.len()) {
        if is_reached[id] || templates[id].is_snippet {
            continue;
        }
        roots.push(id);
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut is_reached[next], true) {
                pending.extend(templates[next].children.iter().map(|link| link.child));
            }
        }
    }
    roots
}

fn choose_template(
    inputs: Inputs,
    templates: &[Prepared],
    roots: &[TemplateId],
    call: &Call,
    sink: &Sink,
) -> Result<Option<TemplateId>, Refusal> {
    let place = call.site.or(call.arguments.iter().find_map(|argument| argument.name_span));
    let path_of = |id: TemplateId| inputs.files.get(inputs.plan.templates[id].file).path;
    match (call.template, roots) {
        (Some(named), _) => Ok(Some(named)),
        _ if call.is_guessed => {
            let is_sample = call
                .name
                .rsplit('/')
                .next()
                .is_some_and(|name| ["example", "sample"].iter().any(|word| name.contains(word)));
            let best = best_fit(inputs, templates, roots.iter().copied(), call, place)
                .or_else(|| best_fit(inputs, templates, 0..templates.len(), call, place));
            if let Some(place) = place.filter(|_| best.is_none() || is_sample) {
                sink.unchecked(place, "nothing says which deployment these parameters are for; list the file in a parameter set to have it judged");
            }
            Ok(best.filter(|_| !is_sample))
        }
        (None, &[only]) => Ok(Some(only)),
        // The template that it is for may be the one that does not parse.
        (None, _) if templates.iter().any(|prepared| prepared.template.is_none()) => Ok(None),
        (None, _) => best_fit(inputs, templates, roots.iter().copied(), call, place).map(Some).ok_or_else(|| {
            Refusal::BadRequest(format!(
                "the parameter set {} fits no one template; name its `template`, or check it with only one of {}",
                quote(&call.name),
                any_of(roots.iter().map(|&id| path_of(id)))
            ))
        }),
    }
}

/// The one template that declares the most of the call's names, at least half of them. Among equals, the
/// one whose name or folder the parameter file shares.
fn best_fit(
    inputs: Inputs,
    templates: &[Prepared],
    candidates: impl Iterator<Item = TemplateId>,
    call: &Call,
    place: Option<Span>,
) -> Option<TemplateId> {
    let own_path = place.map_or("", |place| inputs.files.get(place.file).path);
    let score = |id: TemplateId| {
        let template = templates[id].template.as_ref()?;
        let declared = call.arguments.iter().filter(|argument| template.parameter(argument.name).is_some()).count();
        let path = inputs.files.get(inputs.plan.templates[id].file).path;
        let stem = path.rsplit('/').next()?.split('.').next()?;
        let shared_folders = path.split('/').zip(own_path.split('/')).take_while(|(a, b)| a == b).count();
        (declared > 0 && 2 * declared >= call.arguments.len())
            .then_some(((declared, shared_folders, own_path.contains(stem)), id))
    };
    let mut scored: Vec<_> = candidates.filter_map(score).collect();
    scored.sort_unstable();
    match scored[..] {
        [.., (second, _), (first, _)] if first == second => None,
        [.., (_, best)] => Some(best),
        [] => None,
    }
}
