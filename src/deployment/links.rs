//! Which of the request's templates a `TemplateURL` means. Nothing is ever fetched or opened.

use bumpalo::Bump;

use super::Inputs;
use super::plan::{TemplateId, TemplateSource};
use crate::eval::{Environment, Guard, Part, Session, Stack, Value};
use crate::source::FileId;
use crate::template::Template;

pub const STACK: &str = "AWS::CloudFormation::Stack";
pub const STACK_SET: &str = "AWS::CloudFormation::StackSet";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub child: TemplateId,
    /// The parent names it by a path, so a tool packages it before AWS sees it.
    pub is_local: bool,
}

/// The templates that this one may nest, for any values.
pub fn children<'a>(inputs: Inputs<'a>, source: &TemplateSource, template: &Template<'a>) -> Vec<Link> {
    if !template.resources.iter().any(|resource| [STACK, STACK_SET].contains(&resource.type_name)) {
        return Vec::new();
    }
    let arena = Bump::new();
    let session = Session::new(&arena, inputs.files, inputs.budget);
    let stack = Stack::new(&session, template, Environment::default(), Guard::ALWAYS);
    stack.start();
    let callers = stack.resources_of(STACK).chain(stack.resources_of(STACK_SET));
    let mut links: Vec<_> = callers
        .flat_map(|caller| {
            caller.at("TemplateURL").into_iter().filter_map(|url| find(inputs, source.file, url, &caller.attributes))
        })
        .collect();
    links.sort_unstable_by_key(|link| (link.child, link.is_local));
    links.dedup();
    links
}

/// `attributes` are those of the resource that has the URL.
pub fn find(inputs: Inputs, parent: FileId, url: Value, attributes: &Value) -> Option<Link> {
    let Inputs { files, plan, .. } = inputs;
    let template_in = |file: FileId| plan.templates.iter().position(|source| source.file == file);
    let beside = |path| template_in(files.find_beside(parent, path)?);
    let is_path = url.text().is_some_and(|text| !text.contains("://"));
    if let Some(child) = url.text().filter(|_| is_path).and_then(beside) {
        return Some(Link { child, is_local: true });
    }
    let tail = match url.parts().last() {
        Some(Part::Known(tail)) => tail.split('?').next().unwrap_or(tail),
        _ => "",
    };
    let name = tail.rsplit('/').next().unwrap_or(tail);
    let asset = || attributes.texts("Metadata/aws:asset:path").find_map(|(_, path)| beside(path));
    let by_tail = || {
        let file = files.find_by_tail(tail, |file| {
            plan.kinds[file.index()] == crate::report::FileKind::Template
                && (file != parent || is_whole_key(url, files.get(file).path))
        })?;
        template_in(file).filter(|_| !is_namesake(tail, files.get(file).path))
    };
    plan.assets.get(name).copied().or_else(asset).or_else(by_tail).map(|child| Link { child, is_local: is_path })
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

fn has_common_name(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next());
    matches!(stem, Some("template" | "main" | "module" | "stack" | "cloudformation" | "packaged"))
}
