//! Which of the request's templates a `TemplateURL` means. Nothing is ever fetched or opened.

use super::Inputs;
use crate::diagnostic::{Doubt, Sink};
use crate::eval::{Arenas, Part, Resource, Value};
use crate::inputs::declared::{Agreement, MOST_PARAMETERS};
use crate::inputs::plan::{TemplateId, TemplateSource};
use crate::report::FileKind;
use crate::source::{Entry, FileId, Folders, Node, compare_folders, file_name, says_no_echo};
use crate::template::{NESTED_STACK, Template};
use crate::transform::MACRO_CALL;

pub const STACK_SET: &str = "AWS::CloudFormation::StackSet";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub child: TemplateId,
    /// The URL and the parameters leave it open whether this is the child.
    pub doubt: Option<Doubt>,
    /// The parent names it by a path, so a tool packages it before AWS sees it.
    pub is_local: bool,
}

/// The templates that this one may nest, for any values. Hides what it gives their `NoEcho` parameters, since no
/// deployment may reach the call.
pub fn children<'a>(inputs: Inputs<'a>, source: &TemplateSource, template: &Template<'a>, sink: &Sink) -> Vec<Link> {
    if !template.resources.iter().any(|resource| [NESTED_STACK, STACK_SET].contains(&resource.type_name)) {
        return Vec::new();
    }
    let arenas = Arenas::default();
    let stack = arenas.open_stack(inputs.files, inputs.request.registry, inputs.budget, template);
    let callers = stack.resources_of(NESTED_STACK).chain(stack.resources_of(STACK_SET));
    let mut links = Vec::new();
    for caller in callers {
        for link in caller.at("TemplateURL").into_iter().filter_map(|url| find(inputs, source.file, url, caller)) {
            let child = inputs.plan.templates[link.child].root();
            let passed = caller.declaration.body.dig(&["Properties", "Parameters"]).map(Node::entries);
            for Entry { key, value, .. } in passed.unwrap_or_default().iter().take(MOST_PARAMETERS) {
                let declared = child.and_then(|child| child.dig(&["Parameters", key]));
                if let (Some(text), true) = (value.text(), declared.is_some_and(|it| says_no_echo(it.entries()))) {
                    sink.secret(Some(value.span), text);
                }
            }
            links.push(link);
        }
    }
    links.sort_unstable();
    links.dedup();
    links
}

/// `caller` is the resource that has the URL.
pub fn find(inputs: Inputs, parent: FileId, url: Value, caller: &Resource) -> Option<Link> {
    let Inputs { files, plan, .. } = inputs;
    let template_in = |file: FileId| plan.first_templates[file.index()];
    let is_local = url.text().is_some_and(|text| !text.contains("://"));
    let tail = match url.parts().last() {
        Some(Part::Known(tail)) => tail.split('?').next().unwrap_or(tail),
        _ => "",
    };
    let located = files.locate(url.text().and(Some(parent)), tail, |file| {
        plan.kinds[file.index()] == FileKind::Template && (file != parent || is_whole_key(url, files.get(file).path))
    });
    let beside = located.filter(|it| !it.is_by_tail).and_then(|it| template_in(it.file));
    let mut assets = caller.attributes.texts("Metadata/aws:asset:path");
    let asset = || assets.find_map(|(_, path)| template_in(files.find_beside(parent, path)?));
    if let Some(child) = beside.or_else(|| plan.assets.get(file_name(tail)).copied()).or_else(asset) {
        return Some(Link { child, doubt: None, is_local });
    }
    let file = located?.file;
    let child = template_in(file)?;
    let mut doubt = weigh(inputs, (parent, tail), &passed_names(caller), child)?;
    if file == parent {
        // A wrapper is often named for the shared template that it nests.
        doubt = Some(Doubt::Guess);
    }
    Some(Link { child, doubt, is_local })
}

fn passed_names<'a>(caller: &Resource<'a>) -> Vec<&'a str> {
    let mut names: Vec<_> = if caller.type_name == STACK_SET {
        caller.texts("Parameters/*/ParameterKey").map(|(_, name)| name).collect()
    } else {
        caller.at("Parameters").iter().filter_map(Value::members).flatten().map(|member| member.name()).collect()
    };
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether a template that shares the last name of a URL is what the URL means, going by their folders and by the
/// parameters that are passed. None if it is not. The URL comes with the file that it stands in.
pub fn weigh(inputs: Inputs, (from, url): (FileId, &str), passed: &[&str], child: TemplateId) -> Option<Option<Doubt>> {
    let path = inputs.path_of(child);
    if is_namesake(url, path) {
        return None;
    }
    let root = inputs.plan.templates[child].root();
    let section = root.and_then(|root| root.get("Parameters")).map(|section| section.entries()).unwrap_or_default();
    let declared: Vec<_> = section.iter().map(|entry| entry.key).collect();
    let is_open = root.is_none() || declared.contains(&MACRO_CALL);
    let agreement = Agreement::of(passed, if is_open { passed } else { &declared });
    let Agreement { given, meant, slips } = agreement;
    let is_lacking = |entry: &&Entry| entry.value.get("Default").is_none() && !passed.contains(&entry.key);
    let lacking = section.iter().take(MOST_PARAMETERS).filter(is_lacking).count().saturating_sub(slips);
    // The true child may well be called wrongly, which is what this is to find.
    let is_like = given - meant + lacking <= 1 || (given > 0 && meant == given) || 2 * meant > given + lacking;
    let is_certain = match compare_folders(url, path, inputs.files.get(from).path) {
        Folders::Same => true,
        Folders::FewerInUrl | Folders::MoreInUrl => is_like,
        Folders::Differ if given == 0 || agreement.is_majority() => given > 0 && agreement.is_whole(),
        Folders::Differ => return None,
    };
    Some(if is_certain { None } else { Some(Doubt::Guess) })
}

/// A template that shares a name with the one it nests is common, and one that nests itself is not. So
/// only a URL whose whole key is the template's own path means the template itself.
fn is_whole_key(url: Value, path: &str) -> bool {
    let rendered = url.render();
    let key = rendered.split_once("://").and_then(|(_, rest)| rest.split_once('/')).map(|(_, key)| key);
    key == Some(path) && !has_common_name(path)
}

/// `vpc/template.yaml` is not `db/template.yaml`, though `v2/db.yaml` may well be `stacks/db.yaml`.
fn is_namesake(url: &str, path: &str) -> bool {
    let folder = |path: &str| {
        path.rsplit('/').nth(1).filter(|folder| !folder.is_empty() && !folder.contains('.')).map(str::to_owned)
    };
    has_common_name(path) && folder(url).is_some() && folder(url) != folder(path)
}

pub fn has_common_name(path: &str) -> bool {
    let stem = file_name(path).split('.').next();
    matches!(stem, Some("template" | "main" | "module" | "stack" | "cloudformation" | "packaged"))
}
