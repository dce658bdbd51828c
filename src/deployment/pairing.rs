//! Which template a set of values is for, where nothing says so.

use super::Inputs;
use super::links::has_common_name;
use super::prepare::Prepared;
use crate::diagnostic::Doubt;
use crate::inputs::declared::Declared;
use crate::inputs::plan::{Call, TemplateId};
use crate::source::{file_name, normalize};
use crate::template::DefaultValue;

pub struct Pairing<'p> {
    inputs: Inputs<'p>,
    templates: &'p [Prepared<'p>],
    declared: Declared<'p>,
    /// By template id.
    paths: Vec<String>,
    /// By template id.
    is_root: Vec<bool>,
}

/// How well a template suits a parameter file. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// It declares at least half of the names, and the file lies beside it or is named for it.
    is_tied: bool,
    declared: usize,
    /// The length of the folders that both paths start with.
    shared: usize,
    is_named: bool,
    is_root: bool,
}

impl<'p> Pairing<'p> {
    pub fn new(inputs: Inputs<'p>, templates: &'p [Prepared<'p>], roots: &[TemplateId]) -> Self {
        let names = |prepared: &Prepared<'p>| match &prepared.template {
            Some(template) if prepared.stands_alone => template.parameters.iter().map(|it| it.name).collect(),
            _ => Vec::new(),
        };
        let mut is_root = vec![false; templates.len()];
        roots.iter().for_each(|&root| is_root[root] = true);
        let paths = (0..templates.len()).map(|id| normalize(inputs.path_of(id))).collect();
        Self { inputs, templates, declared: Declared::new(templates.iter().map(names).collect()), paths, is_root }
    }

    /// For a set that the request lists: the one root that suits it best, and declares at least half of its names.
    pub fn listed(&self, call: &Call) -> Option<TemplateId> {
        let mut ranked = self.ranked(call);
        ranked.retain(|(rank, _)| rank.is_root && 2 * rank.declared >= call.arguments.len());
        best(&ranked).map(|(_, id)| id)
    }

    /// For a file that was merely found: the one template that suits it best, and whether that is only a guess.
    pub fn found(&self, call: &Call) -> Option<(TemplateId, Option<Doubt>)> {
        let (names, mut ranked) = (call.names(), self.ranked(call));
        if best(&ranked).is_some_and(|(_, id)| !self.declared.agreement(&names, id).is_majority()) {
            // Its namesake, such as a nested stack, declares too few of the names.
            ranked.retain(|(rank, _)| 2 * rank.declared > names.len());
        }
        let (rank, id) = best(&ranked)?;
        let agreement = self.declared.agreement(&names, id);
        let own_path = self.path_of(call)[rank.shared..].to_ascii_lowercase();
        if !agreement.is_majority() || is_sample(&own_path) {
            return None;
        }
        let parameters = &self.templates[id].template.as_ref()?.parameters;
        let mut required = parameters.iter().filter(|parameter| matches!(parameter.default, DefaultValue::None));
        let is_enough = required.all(|parameter| names.contains(&parameter.name));
        let is_certain = if is_for_local_runs(&own_path) {
            false
        } else if rank.is_tied {
            is_enough || (agreement.is_whole() && (names.len() > 1 || rank.is_named))
        } else {
            let has_rival =
                ranked.iter().any(|&(other, rival)| rival != id && other.is_root && other.declared >= rank.declared);
            // Templates that have nothing else in common share a name such as `Environment`.
            let is_telling = names.len() > 1 || self.is_root.iter().filter(|&&is_root| is_root).count() == 1;
            agreement.is_whole() && is_enough && is_telling && !has_rival
        };
        Some((id, if is_certain { None } else { Some(Doubt::Guess) }))
    }

    fn path_of(&self, call: &Call) -> String {
        normalize(call.place().map_or("", |place| self.inputs.files.get(place.file).path))
    }

    fn ranked(&self, call: &Call) -> Vec<(Rank, TemplateId)> {
        let own_path = self.path_of(call);
        let rank = |(id, declared): (TemplateId, usize)| {
            let path = &self.paths[id];
            let same = path.bytes().zip(own_path.bytes()).take_while(|(a, b)| a == b).count();
            let shared = path.as_bytes()[..same].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
            let (theirs, ours) = (&path[shared..], &own_path[shared..]);
            let is_named = is_named_for(ours, theirs);
            let is_beside = !theirs.contains('/') && ours.matches('/').count() <= 1;
            let is_tied = (is_named || is_beside) && 2 * declared >= call.arguments.len();
            (Rank { is_tied, declared, shared, is_named, is_root: self.is_root[id] }, id)
        };
        self.declared.hits(&call.names()).into_iter().map(rank).collect()
    }
}

/// A file that people copy and fill in. `path` is the part of its path that the template's lacks.
fn is_sample(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphabetic());
    words.any(|word| matches!(word, "example" | "examples" | "sample" | "samples")) || path.contains(".template.")
}

/// What `sam local` and application code read often has a name or two in common with the template.
/// `path` is as for [`is_sample`].
fn is_for_local_runs(path: &str) -> bool {
    path.starts_with("events/") || matches!(file_name(path), ".env" | ".env.local" | "env.json" | "event.json")
}

/// None if two are equally good.
fn best(ranked: &[(Rank, TemplateId)]) -> Option<(Rank, TemplateId)> {
    let &(best, id) = ranked.iter().max()?;
    if ranked.iter().any(|&(rank, other)| rank == best && other != id) { None } else { Some((best, id)) }
}

/// Whether a file's path has the template's name as a word. `vpc/template.yaml` goes by its folder's.
fn is_named_for(path: &str, template: &str) -> bool {
    let name =
        if has_common_name(template) { template.rsplit('/').nth(1) } else { file_name(template).split('.').next() };
    let Some(name) = name.filter(|name| !name.is_empty() && path.contains(name)) else { return false };
    path.match_indices(name).any(|(at, _)| {
        !path[..at].ends_with(char::is_alphanumeric) && !path[at + name.len()..].starts_with(char::is_alphanumeric)
    })
}
