//! Which template is evaluated with which values, in which regions.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Inputs;
use super::links::{self, Link};
use super::pairing::Pairing;
use super::prepare::Prepared;
use super::siblings::Imports;
use crate::budget::Refusal;
use crate::catalogue::Category;
use crate::diagnostic::{Diagnostic, Doubt, Found, Sink};
use crate::eval::Environment;
use crate::inputs::check_count;
use crate::inputs::plan::{Call, Origin, TemplateId};
use crate::registry::Region;
use crate::source::Span;
use crate::transform::Reading;
use crate::words::{any_of, near_miss, quote};

/// One evaluation of a root template and its nested stacks.
#[derive(Clone, Default)]
pub struct Run<'a> {
    pub template: TemplateId,
    /// None judges the template for all the values that it allows.
    pub call: Option<&'a Call<'a>>,
    pub call_index: Option<usize>,
    pub region: Option<Region>,
    /// Whether the call is for this template at all.
    pub doubt: Option<Doubt>,
    /// It is no deployment of its own, so its exports clash with nothing.
    pub is_extra: bool,
    pub reading: Reading,
    /// Only locked rules are heard.
    pub is_for_locks: bool,
    /// Only what concerns these parts is heard. They are sorted, and none holds another.
    pub within: Option<Arc<[Span]>>,
    /// What the other stacks of its cloud assembly give it.
    pub imports: Option<Imports<'a>>,
}

impl<'a> Run<'a> {
    pub fn stack_name(&self) -> Option<&'a str> {
        self.call?.stack_name
    }

    /// False if two runs are known to go to different accounts or regions.
    pub fn may_meet(&self, other: &Run) -> bool {
        may_agree(self.region, other.region)
            && may_agree(self.call.and_then(|call| call.account_id), other.call.and_then(|call| call.account_id))
    }

    /// Whether the two are one deployment, in regions that look alike.
    pub fn repeats(&self, other: &Run) -> bool {
        let key = |run: &Run| (run.template, run.call_index, run.doubt, run.reading);
        let regions = self.region.zip(other.region);
        key(self) == key(other)
            && self.imports.or(other.imports).is_none()
            && regions.is_some_and(|(own, other)| Environment::look_alike(own, other))
    }

    pub fn alone(template: TemplateId) -> Self {
        Self { template, ..Self::default() }
    }

    /// The run once more, for the locked rules to see what a macro, a missing snippet or a loop has hidden.
    pub fn for_locks(&self, reading: Reading) -> Self {
        Self { reading, is_for_locks: true, is_extra: true, ..self.clone() }
    }

    /// Its root is judged for all the values that it allows.
    pub fn gives_no_values(&self) -> bool {
        self.call.is_none_or(|call| call.origin == Origin::Tool && call.is_partial && call.arguments.is_empty())
    }

    /// Drops what this run is not for, and says of the rest in which parameter set and region it holds.
    pub fn keep_its_own(&self, inputs: Inputs, found: &mut Found) {
        found.diagnostics.retain_mut(|diagnostic| self.admit(inputs, diagnostic));
        found.unchecked.retain(|&(span, _)| !self.is_for_locks && self.concerns(span));
    }

    pub fn admit(&self, inputs: Inputs, diagnostic: &mut Diagnostic) -> bool {
        if (self.is_for_locks && !inputs.policy.locks(diagnostic)) || !diagnostic.spans().any(|it| self.concerns(it)) {
            return false;
        }
        if self.reading == Reading::WrittenAlone {
            // What AWS needs may well be added later. What a team demands must be there for the gate to see.
            let (category, written) = (diagnostic.rule().category, inputs.files.text(diagnostic.span));
            let is_left_out = inputs.plan.templates[self.template].is_left_out;
            let is_unfilled = is_left_out && written.contains("${") && !written.contains("Sub");
            if is_unfilled || !(category.forbids() || category == Category::Lifecycle) {
                return false;
            }
            let note = "The rule is locked, so what a macro, a missing snippet or another tool may add does not count.";
            diagnostic.add_help(note);
        }
        diagnostic.add_doubt(self.doubt);
        diagnostic.calls.extend(self.call_index);
        diagnostic.regions.extend(self.region.map(Region::name));
        true
    }

    fn concerns(&self, span: Span) -> bool {
        self.within.as_ref().is_none_or(|parts| {
            let after = parts.partition_point(|part| part.before() <= span.before());
            parts[..after].last().is_some_and(|part| part.contains(span))
        })
    }
}

/// False only if both are known, and differ.
pub fn may_agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// The deployments that the request and its files make.
pub struct Schedule<'a> {
    pub calls: Vec<Run<'a>>,
    /// The roots that no listed set and no tool deploys.
    pub alone: Vec<Run<'a>>,
    /// The request's. At least one, which is none if it names no region.
    pub regions: Vec<Option<Region>>,
}

pub fn schedule<'a>(inputs: Inputs<'a>, templates: &[Prepared], sink: &Sink) -> Result<Schedule<'a>, Refusal> {
    let regions = requested_regions(inputs)?;
    let outermost = roots(templates, |_| true);
    let pairing = LazyCell::new(|| Pairing::new(inputs, templates, &outermost));
    let (mut calls, mut is_deployed) = (Vec::new(), vec![false; templates.len()]);
    let (mut paired_files, mut loose) = (vec![0; templates.len()], [Vec::new(), Vec::new()]);
    for (index, call) in inputs.plan.calls.iter().enumerate() {
        inputs.budget.proceed()?;
        let chosen = match call.template {
            Some(named) => confirm(inputs, call, named, sink),
            None if call.is_unpaired() => pair_found(&pairing, call, &mut loose),
            None => pair_listed(inputs, templates, &outermost, &pairing, call)?.map(|template| (template, None)),
        };
        let Some((template, doubt)) = chosen.filter(|&(id, _)| templates[id].template.is_some()) else {
            // With no template to say which of its values are secrets, any may be.
            call.arguments.iter().for_each(|argument| sink.secret(argument.span, ""));
            continue;
        };
        if call.is_unpaired() {
            paired_files[template] += 1;
            check_count(paired_files[template], inputs.budget)?;
        }
        is_deployed[template] |= call.origin != Origin::Found && doubt.is_none();
        let run =
            Run { call: Some(call), call_index: Some(index), doubt, is_extra: doubt.is_some(), ..Run::alone(template) };
        let named = if call.region.is_some() { call.region.as_slice() } else { call.regions };
        calls.extend(
            named.iter().map(|name| Run { region: own_region(inputs, call, template, name, sink), ..run.clone() }),
        );
        if named.is_empty() {
            calls
                .extend(regions_of(inputs, template, &regions).into_iter().map(|region| Run { region, ..run.clone() }));
        }
    }
    note_loose(inputs, loose, sink);
    let mut alone = Vec::new();
    for root in roots(templates, |link| link.doubt.is_none()) {
        if !is_deployed[root] && templates[root].template.is_some() {
            alone.extend(
                regions_of(inputs, root, &regions).into_iter().map(|region| Run { region, ..Run::alone(root) }),
            );
        }
    }
    Ok(Schedule { calls, alone, regions })
}

/// The request's regions, or if it names none, those of the template's project.
pub fn regions_of(inputs: Inputs, template: TemplateId, requested: &[Option<Region>]) -> Vec<Option<Region>> {
    match inputs.plan.regions.get(&inputs.plan.templates[template].file) {
        Some(names) if requested == [None] => names.iter().map(|name| inputs.request.registry.region(name)).collect(),
        _ => requested.to_vec(),
    }
}

fn requested_regions(inputs: Inputs) -> Result<Vec<Option<Region>>, Refusal> {
    let find = |name: &String| {
        inputs.request.registry.region(name).ok_or_else(|| {
            let hint = near_miss(name, inputs.request.registry.regions().map(Region::name))
                .map(|miss| format!("; did you mean `{}`?", miss.text));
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
    let region = inputs.request.registry.region(name);
    if region.is_none() {
        let place = call.site.unwrap_or_else(|| inputs.head_of(template));
        sink.unchecked(
            place,
            format!("the region {} is not known, so nothing that depends on the region was judged", quote(name)),
        );
    }
    region
}

/// The templates that no other nests by a link that counts, and one of each group that only nest each other.
fn roots(templates: &[Prepared], counts: impl Fn(&Link) -> bool) -> Vec<TemplateId> {
    let children = |id: TemplateId| templates[id].children.iter().filter(|link| counts(link)).map(|link| link.child);
    let mut is_child = vec![false; templates.len()];
    (0..templates.len()).flat_map(children).for_each(|child| is_child[child] = true);
    let mut is_reached = vec![false; templates.len()];
    let mut roots = Vec::new();
    for id in (0..templates.len()).filter(|&id| !is_child[id]).chain(0..templates.len()) {
        if is_reached[id] || !templates[id].stands_alone {
            continue;
        }
        roots.push(id);
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut is_reached[next], true) {
                pending.extend(children(next));
            }
        }
    }
    roots
}

/// A template, and whether it is a guess that a call is for it.
type Paired = (TemplateId, Option<Doubt>);

/// A template that only shares the end of a call's URL may be a namesake.
fn confirm(inputs: Inputs, call: &Call, template: TemplateId, sink: &Sink) -> Option<Paired> {
    let Some((url, place)) = call.matched_url else { return Some((template, None)) };
    let weighed = links::weigh(inputs, (place.file, url), &call.names(), template);
    let path = quote(inputs.path_of(template));
    match weighed {
        Some(None) => {}
        Some(_) => sink
            .unchecked(place, format!("{path} may or may not be this template, so the values draw warnings at most")),
        None => {
            sink.unchecked(place, format!("{path} only shares this template's name, so the values were not judged"))
        }
    }
    Some((template, weighed?))
}

/// Adds the call's place to `loose` if it is paired by a guess, or not at all.
fn pair_found(pairing: &Pairing, call: &Call, [guessed, unpaired]: &mut [Vec<Span>; 2]) -> Option<Paired> {
    let choice = pairing.found(call);
    match choice {
        Some((_, None)) => {}
        Some(_) => guessed.extend(call.place()),
        None => unpaired.extend(call.place()),
    }
    choice
}

/// One entry for each kind, however many files there are.
fn note_loose(inputs: Inputs, loose: [Vec<Span>; 2], sink: &Sink) {
    let facts = [
        ("it is a guess which template", ", so they draw warnings at most"),
        ("nothing says which deployment", ", so they were not judged"),
    ];
    for (mut places, (fact, outcome)) in loose.into_iter().zip(facts) {
        places.sort_by_key(|place| inputs.files.get(place.file).path);
        places.dedup_by_key(|place| place.file);
        let Some((first, others)) = places.split_first() else { continue };
        let others = match others {
            [] => String::new(),
            [only] => format!(" and those of {}", quote(inputs.files.get(only.file).path)),
            more => format!(" and those of {} other files", more.len()),
        };
        let cure =
            "pair them under `deployments` in `.stackvet.yaml`, which `stackvet init` starts, or in a parameter set";
        sink.unchecked(*first, format!("{fact} these parameters{others} are for{outcome}; {cure}"));
    }
}

fn pair_listed<'p>(
    inputs: Inputs,
    templates: &[Prepared],
    roots: &[TemplateId],
    pairing: &impl std::ops::Deref<Target = Pairing<'p>>,
    call: &Call,
) -> Result<Option<TemplateId>, Refusal> {
    if let &[only] = roots {
        return Ok(Some(only));
    }
    // The template that it is for may be the one that does not parse, or whose child that is.
    if templates.iter().any(|prepared| prepared.stands_alone && prepared.template.is_none()) {
        return Ok(None);
    }
    pairing.listed(call).map(Some).ok_or_else(|| {
        Refusal::BadRequest(format!(
            "the parameter set {} fits no one template; name its `template`, or check it with only one of {}",
            quote(&call.name),
            any_of(roots.iter().map(|&id| inputs.path_of(id)))
        ))
    })
}
