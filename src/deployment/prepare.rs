//! Each template transformed and read once, with all that is wrong in it whatever the deployment.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::Inputs;
use super::coverage::Coverage;
use super::doubts::add_doubts;
use super::links::{self, Link};
use crate::budget::Refusal;
use crate::diagnostic::merge::{Gathered, check_room};
use crate::diagnostic::{Found, Sink};
use crate::inputs::plan::TemplateSource;
use crate::parallel;
use crate::request::Request;
use crate::rules::{self, TemplateCx, syntax};
use crate::source::{FileId, Node};
use crate::template::{self, Template};
use crate::transform::{self, Given, Reading};

/// A template as it reads with no values given.
#[derive(Default)]
pub struct Prepared<'a> {
    /// None if the file is a snippet, or is no template at all, which has been reported.
    pub template: Option<Template<'a>>,
    /// It is no snippet of another template, and no other tool fills it in.
    pub stands_alone: bool,
    /// Its transforms asked for values, so a deployment that gives some must read it again.
    pub depends_on_values: bool,
    pub children: Vec<Link>,
    pub found: Found,
}

pub fn all<'a>(inputs: Inputs<'a>, arenas: &'a mut [Bump]) -> Result<Vec<Prepared<'a>>, Refusal> {
    let (sources, filed) = (&inputs.plan.templates, AtomicUsize::new(0));
    let prepare = |arena: &'a Bump, source: &TemplateSource<'a>| {
        if source.is_left_out && !inputs.policy.has_locks() {
            return Ok(Prepared::default());
        }
        check_room(&Found::default(), filed.load(Ordering::Relaxed), inputs.budget)?;
        let prepared = one(inputs, source, arena)?;
        filed.fetch_add(prepared.found.bytes, Ordering::Relaxed);
        Ok(prepared)
    };
    let mut all: Vec<_> = parallel::map_in(sources, arenas, prepare).into_iter().collect::<Result<_, _>>()?;

    // A snippet for the top level looks like a template, but is judged as part of the one that includes it.
    fn merged<'p>(prepared: &'p Prepared) -> &'p [FileId] {
        prepared.template.as_ref().map_or(&[], |template| &template.expansion.merged)
    }
    let snippets: FxHashSet<_> = all.iter().filter(|it| it.stands_alone).flat_map(merged).copied().collect();
    for (source, prepared) in sources.iter().zip(&mut all) {
        let is_whole = source.root().is_none_or(|root| root.get("AWSTemplateFormatVersion").is_some());
        if snippets.contains(&source.file) && !is_whole && merged(prepared).is_empty() {
            *prepared = Prepared { found: prepared.found.secrets(), ..Prepared::default() };
        }
    }
    Ok(all)
}

fn one<'a>(inputs: Inputs<'a>, source: &TemplateSource<'a>, arena: &'a Bump) -> Result<Prepared<'a>, Refusal> {
    let sink = Sink::default();
    let Some(root) =
        source.root().filter(|root| !syntax::report_not_a_template(inputs.files.get(source.file), root, &sink))
    else {
        return Ok(Prepared { found: sink.take(), stands_alone: true, ..Prepared::default() });
    };
    let has_asked = Cell::new(false);
    let no_values = |_: &str| {
        has_asked.set(true);
        Given::Open
    };
    let (template, mut found) = read(inputs, root, arena, &no_values, Reading::Cautious)?;
    if source.is_left_out {
        return Ok(Prepared { template: Some(template), found: found.secrets(), ..Prepared::default() });
    }
    let children = links::children(inputs, source, &template, &sink);
    found.absorb(sink.take());
    Ok(Prepared { template: Some(template), stands_alone: true, depends_on_values: has_asked.get(), children, found })
}

/// Transforms and reads a template, and runs the checks that need no values.
pub fn read<'a>(
    inputs: Inputs<'a>,
    root: Node<'a>,
    arena: &'a Bump,
    argument: &dyn Fn(&str) -> Given<'a>,
    reading: Reading,
) -> Result<(Template<'a>, Found), Refusal> {
    let Inputs { files, budget, policy, request: &Request { registry, .. }, .. } = inputs;
    let sink = Sink::default();
    let template_in = &|file| inputs.plan.template_in(file);
    let context = transform::Context { arena, files, budget, sink: &sink, argument, template_in, reading };
    let expansion = transform::expand(root, &context)?;
    let of_transforms = sink.take();
    let template = Template::read(
        root,
        expansion,
        &template::Context {
            arena,
            files,
            registry,
            budget,
            sink: &sink,
            private_type: &|name| policy.private_type(name),
        },
    );
    rules::check_template(&TemplateCx { template: &template, files, registry, budget, sink: &sink }, policy);
    let mut found = sink.take();
    add_doubts(&template, files, None, &mut found.diagnostics);
    found.absorb(of_transforms);
    Ok((template, found))
}

/// Files what holds for each template as a whole, now that it is known how each is used.
pub fn report(
    inputs: Inputs,
    templates: &mut [Prepared],
    coverage: &Coverage,
    gathered: &mut Gathered,
) -> Result<(), Refusal> {
    let mut links = vec![None; templates.len()];
    for link in templates.iter().flat_map(|parent| &parent.children) {
        links[link.child] = Some(link.is_local || links[link.child] == Some(true));
    }
    for (id, (source, prepared)) in inputs.plan.templates.iter().zip(templates).enumerate() {
        let found = std::mem::take(&mut prepared.found);
        gathered.add(if coverage.is_always_reread(id) { found.secrets() } else { found })?;
        if let (Some(document), Some(template), true) = (&source.document, &prepared.template, prepared.stands_alone) {
            let (sink, head) = (Sink::default(), inputs.files.get(source.file).head());
            let is_packaged = template.is_packaged || links[id] == Some(true);
            syntax::report_quirks(document, is_packaged, inputs.files, &sink);
            template::check_size(source.bytes, is_packaged || source.is_generated || links[id].is_some(), head, &sink);
            gathered.add(sink.take())?;
        }
    }
    Ok(())
}
