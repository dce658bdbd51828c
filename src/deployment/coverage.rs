//! What the deployments have reached of each template, and the runs that judge the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Inputs;
use super::prepare::Prepared;
use super::schedule::{Run, may_agree, regions_of};
use crate::diagnostic::Sink;
use crate::inputs::plan::{Origin, TemplateId};
use crate::registry::Region;
use crate::rules::StackCx;
use crate::source::Span;
use crate::template::Existence;
use crate::transform::Reading;
use crate::words::{count, quote};

/// What one stack reached of its template.
pub struct Visit {
    template: TemplateId,
    /// Its transforms were run again, with the stack's values.
    is_reread: bool,
    reached: Vec<Span>,
    skipped: Vec<(Span, Conditional)>,
}

/// Something that a condition can leave out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Conditional {
    Resource(String),
    Output(String),
    /// By its condition, and the value for which it is taken.
    Branch(String, bool),
}

impl Visit {
    pub fn of(cx: &StackCx, template: TemplateId, is_reread: bool) -> Self {
        let mut visit = Self { template, is_reread, reached: Vec::new(), skipped: Vec::new() };
        if cx.template.conditions.is_empty() {
            return visit;
        }
        let mut note = |span, is_reached, part: &dyn Fn() -> Conditional| {
            if is_reached { visit.reached.push(span) } else { visit.skipped.push((span, part())) }
        };
        let exists = |existence| !matches!(existence, Existence::When(_)) || cx.stack.guard_of(existence).is_possible();
        for resource in &cx.template.resources {
            let span = resource.key_span.to(resource.body.span);
            note(span, exists(resource.existence), &|| Conditional::Resource(quote(resource.name)));
        }
        for output in &cx.template.outputs {
            note(output.key_span.to(output.body.span), exists(output.existence), &|| {
                Conditional::Output(quote(output.name))
            });
        }
        for branch in cx.stack.take_branches() {
            let Some(condition) = branch.condition.map(|index| cx.template.conditions[index as usize].name) else {
                continue;
            };
            note(branch.span, branch.is_reached, &|| Conditional::Branch(quote(condition), branch.is_true));
        }
        visit
    }
}

/// What all deployments together have done with one template.
#[derive(Clone, Default)]
struct Use {
    /// A set that the request lists leads to it.
    by_listed_set: bool,
    /// Terraform, the CDK, or a parent that is judged for all its values leads to it.
    by_other: bool,
    /// It has been judged for all the values that it allows.
    is_whole: bool,
    /// How many stacks were made of it as it reads with values given, and with none.
    rereadings: usize,
    open_readings: usize,
    parts: BTreeMap<Span, Part>,
}

#[derive(Clone, Default)]
struct Part {
    /// What it is, if some stack left it out.
    skipped_as: Option<Conditional>,
    /// Those of the request's regions in which it was reached. None is for a deployment with no region, or its own.
    reached_in: Vec<Option<Region>>,
}

impl Part {
    /// With no region given, in any.
    fn is_reached(&self, region: Option<Region>) -> bool {
        self.reached_in.iter().any(|&reached| may_agree(reached, region))
    }
}

impl Use {
    /// Sorted. A transform gives what it makes the place of what was written, so a part is not among them if anything
    /// within it was reached.
    fn unreached(&self, region: Option<Region>) -> Vec<(Span, &Conditional)> {
        let holds_reached = |outer: Span| {
            let mut within = self.parts.range(outer.before()..outer.after());
            within.any(|(&span, part)| part.is_reached(region) && outer.contains(span))
        };
        let missed = self.parts.iter().filter(|(_, part)| !part.is_reached(region));
        let skipped = missed.filter_map(|(&span, part)| Some((span, part.skipped_as.as_ref()?)));
        let mut unreached: Vec<_> = skipped.filter(|&(span, _)| !holds_reached(span)).collect();
        unreached.sort_by_key(|(span, _)| (span.before(), std::cmp::Reverse(span.end)));
        unreached.dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
        unreached
    }
}

/// By template id.
pub struct Coverage(Vec<Use>);

impl Coverage {
    pub fn new(templates: usize) -> Self {
        Self(vec![Use::default(); templates])
    }

    pub fn add(&mut self, run: &Run, visits: Vec<Visit>) {
        let origin = run.call.map(|call| call.origin);
        let has_own_region = run.call.is_some_and(|call| call.region.is_some() || !call.regions.is_empty());
        let region = if has_own_region { None } else { run.region };
        for visit in visits {
            let used = &mut self.0[visit.template];
            for span in visit.reached {
                let reached_in = &mut used.parts.entry(span).or_default().reached_in;
                if !reached_in.contains(&region) {
                    reached_in.push(region);
                }
            }
            for (span, part) in visit.skipped {
                used.parts.entry(span).or_default().skipped_as.get_or_insert(part);
            }
            // What was merely found takes no check away.
            if origin == Some(Origin::Found) || run.is_for_locks || run.within.is_some() {
                continue;
            }
            *(if origin == Some(Origin::Listed) { &mut used.by_listed_set } else { &mut used.by_other }) = true;
            *(if visit.is_reread { &mut used.rereadings } else { &mut used.open_readings }) += 1;
            used.is_whole |= visit.template == run.template && run.gives_no_values();
        }
    }

    /// What a loop over a default would make is beside the point once every stack has had real values.
    pub fn is_always_reread(&self, template: TemplateId) -> bool {
        self.0[template].rereadings > 0 && self.0[template].open_readings == 0
    }

    /// The runs that judge what no deployment reached. What only listed sets could have reached is named instead, as
    /// the request has said which deployments there are, and only locked rules judge it.
    pub fn remaining<'a>(
        &self,
        inputs: Inputs,
        templates: &[Prepared],
        regions: &[Option<Region>],
        sink: &Sink,
    ) -> Vec<Run<'a>> {
        let mut runs = Vec::new();
        for (id, (used, prepared)) in self.0.iter().zip(templates).enumerate() {
            // Whoever writes a template can write its project file too, with harmless values and regions.
            let is_steered = inputs.plan.steered.contains(&inputs.plan.templates[id].file);
            if is_steered && prepared.template.is_some() && prepared.stands_alone {
                runs.extend(
                    regions.iter().map(|&region| Run { region, ..Run::alone(id).for_locks(Reading::Cautious) }),
                );
            }
            if prepared.template.is_none() || used.is_whole {
                continue;
            }
            let own_regions = regions_of(inputs, id, regions);
            let everywhere = |run: Run<'a>| own_regions.iter().map(move |&region| Run { region, ..run.clone() });
            let whole = Run { is_extra: true, ..Run::alone(id) };
            if inputs.plan.templates[id].is_left_out {
                runs.extend(everywhere(whole.for_locks(Reading::WrittenAlone)));
            } else if prepared.stands_alone && !used.by_listed_set && !used.by_other {
                runs.extend(everywhere(whole));
            } else if prepared.stands_alone {
                for &region in &own_regions {
                    let within: Arc<[_]> = used.unreached(region).iter().map(|&(span, _)| span).collect();
                    if !within.is_empty() {
                        runs.push(Run { region, within: Some(within), is_for_locks: !used.by_other, ..whole.clone() });
                    }
                }
                if used.by_other {
                    // Whoever writes a template can write a harmless caller for it, and deploy it otherwise.
                    runs.extend(everywhere(whole.for_locks(Reading::Cautious)));
                } else {
                    name_unreached(&used.unreached(None), sink);
                }
            }
        }
        runs.retain(|run| !run.is_for_locks || inputs.policy.has_locks());
        runs
    }
}

fn name_unreached(unreached: &[(Span, &Conditional)], sink: &Sink) {
    let mut places = BTreeMap::<&Conditional, Vec<Span>>::new();
    unreached.iter().for_each(|&(span, part)| places.entry(part).or_default().push(span));
    for (part, spans) in places {
        let fact = match part {
            Conditional::Resource(name) => format!("no parameter set creates {name}"),
            Conditional::Output(name) => format!("no parameter set gives the output {name}"),
            Conditional::Branch(condition, is_true) if spans.len() == 1 => {
                format!("no parameter set takes this branch, where {condition} is {is_true}")
            }
            Conditional::Branch(condition, is_true) => {
                let others = count(spans.len() - 1, "other");
                format!("no parameter set takes this branch or {others} like it, where {condition} is {is_true}")
            }
        };
        sink.unchecked(spans[0], format!("{fact}, so its values were not judged"));
    }
}
