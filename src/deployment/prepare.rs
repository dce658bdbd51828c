//! Each template transformed and read once, with all that is wrong in it whatever the deployment.

use std::cell::Cell;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::links::{self, Link};
use super::plan::TemplateSource;
use super::run::Outcome;
use super::{Inputs, parallel};
use crate::budget::Refusal;
use crate::report::{Category, Diagnostic, Found, Severity, Sink};
use crate::rules::{self, TemplateCx, syntax};
use crate::source::Node;
use crate::template::{self, Template};
use crate::transform::{self, Given};

/// A template as it reads with no values given.
#[derive(Default)]
pub struct Prepared<'a> {
    /// None if the file is a snippet, or is no template at all, which has been reported.
    pub template: Option<Template<'a>>,
    /// Another template includes it.
    pub is_snippet: bool,
    /// Its transforms asked for values, so a deployment that gives some must read it again.
    pub depends_on_values: bool,
    pub children: Vec<Link>,
    found: Found,
}

pub fn all<'a>(inputs: Inputs<'a>, arenas: &'a mut [Bump]) -> Result<Vec<Prepared<'a>>, Refusal> {
    let sources = &inputs.plan.templates;
    // A snippet for the top level looks like a template, but is judged as part of the one that includes it.
    let includes = |source: &TemplateSource| {
        let document = source.document.as_ref().filter(|_| sources.len() > 1);
        document.map(|document| transform::included_files(&document.root, inputs.files)).unwrap_or_default()
    };
    let included: FxHashSet<_> = sources.iter().flat_map(includes).collect();
    let prepare = |arena: &mut &'a Bump, source: &TemplateSource<'a>| {
        let is_snippet = included.contains(&source.file) && includes(source).is_empty();
        if is_snippet { Ok(Prepared { is_snippet, ..Prepared::default() }) } else { one(inputs, source, arena) }
    };
    parallel::map(sources, arenas, |arena| arena, prepare).into_iter().collect()
}

fn one<'a>(inputs: Inputs<'a>, source: &TemplateSource<'a>, arena: &'a Bump) -> Result<Prepared<'a>, Refusal> {
    let sink = Sink::default();
    let root = source.document.as_ref().map(|document| document.root);
    let Some(root) = root.filter(|root| !syntax::report_not_a_template(inputs.files.get(source.file), root, &sink))
    else {
        return Ok(Prepared { found: sink.take(), ..Prepared::default() });
    };
    let has_asked = Cell::new(false);
    let no_values = |_: &str| {
        has_asked.set(true);
        Given::Open
    };
    let (template, found) = read(inputs, root, arena, &no_values)?;
    let children = links::children(inputs, source, &template);
    Ok(Prepared { template: Some(template), depends_on_values: has_asked.get(), children, found, is_snippet: false })
}

/// Transforms and reads a template, and runs the checks that need no values.
pub fn read<'a>(
    inputs: Inputs<'a>,
    root: Node<'a>,
    arena: &'a Bump,
    argument: &dyn Fn(&str) -> Given<'a>,
) -> Result<(Template<'a>, Found), Refusal> {
    let Inputs { files, budget, policy, .. } = inputs;
    let sink = Sink::default();
    let expansion = transform::expand(root, &transform::Context { arena, files, budget, sink: &sink, argument })?;
    let of_transforms = sink.take();
    let template = Template::read(
        root,
        expansion,
        &template::Context { arena, files, budget, sink: &sink, private_type: &|name| policy.private_type(name) },
    );
    rules::check_template(&TemplateCx { template: &template, files, budget, sink: &sink }, policy);
    let mut found = sink.take();
    soften(&template, &mut found.diagnostics);
    found.absorb(of_transforms);
    Ok((template, found))
}

/// What a macro may yet rewrite, or a loop over other values make otherwise, is not certain to fail.
pub fn soften(template: &Template, diagnostics: &mut [Diagnostic]) {
    let expansion = &template.expansion;
    let is_beyond_macros = |diagnostic: &Diagnostic| diagnostic.rule.category == Category::Parameters;
    let rests_on_default = |diagnostic: &Diagnostic| match (diagnostic.rule.category, diagnostic.rule.id) {
        (Category::References, _) => !expansion.tentative.is_empty(),
        (Category::Structure, _) | (_, "unknown-property" | "missing-property") => false,
        _ => expansion.tentative.iter().any(|span| span.contains(diagnostic.span)),
    };
    for diagnostic in diagnostics {
        if (expansion.has_unknown_macro && !is_beyond_macros(diagnostic)) || rests_on_default(diagnostic) {
            diagnostic.at_most(Severity::Warning);
        }
    }
}

/// Files what holds for each template as a whole, now that it is known how each is used.
pub fn report(inputs: Inputs, templates: &[Prepared], outcomes: &[Outcome], sink: &Sink) {
    let mut links = vec![None; templates.len()];
    for link in templates.iter().flat_map(|parent| &parent.children) {
        links[link.child] = Some(link.is_local || links[link.child] == Some(true));
    }
    let mut is_reread = vec![false; templates.len()];
    outcomes.iter().flat_map(|outcome| &outcome.reread).for_each(|&id| is_reread[id] = true);
    for (id, (source, prepared)) in inputs.plan.templates.iter().zip(templates).enumerate() {
        let mut found = prepared.found.clone();
        // What a loop over a default would make is beside the point once real values have been tried.
        if is_reread[id] {
            (found.diagnostics, found.unchecked) = Default::default();
        }
        sink.absorb(found);
        if let Some((document, template)) = source.document.as_ref().zip(prepared.template.as_ref()) {
            let is_packaged = template.is_packaged || links[id] == Some(true);
            syntax::report_quirks(document, is_packaged, inputs.files, sink);
            template::check_size(
                source.bytes,
                is_packaged || source.is_generated || links[id].is_some(),
                inputs.files.get(source.file).head(),
                sink,
            );
        }
    }
}
