//! Files that another names, which are what it takes them for: a nested stack, a snippet, or a part of a service.

use super::role::{Role, Suspicion};
use super::{Discovery, shows_template, unfilled};
use crate::budget::Refusal;
use crate::rules::syntax;
use crate::source::{FileId, Located, Node, ParseError, file_name};
use crate::transform::{self, Snippet};

pub fn follow(discovery: &mut Discovery) -> Result<(), Refusal> {
    if discovery.files.all().len() == 1 {
        return Ok(());
    }
    set_serverless_parts_aside(discovery)?;
    let mut parents = discovery.with_role(Role::Template);
    while let Some(parent) = parents.pop() {
        let Some(root) = discovery.root(parent.id) else { continue };
        let resources = root.get("Resources").map(Node::entries).unwrap_or_default();
        for url in resources.iter().filter_map(|resource| child_url(&resource.value, &root)) {
            discovery.budget.proceed()?;
            if let Some(child) = unrecognised_child(discovery, parent.id, url) {
                discovery.roles[child.index()] = Role::Template;
                parents.push(discovery.files.get(child));
            }
        }
        for include in transform::includes(&root) {
            discovery.budget.proceed()?;
            let template_in = |file: FileId| match &discovery.parsed[file.index()] {
                Some(Ok(document)) if discovery.role(file) == Role::Template => Some(document.root),
                _ => None,
            };
            if let Some(snippet) = include.find(&root, discovery.files, &template_in).filter(|it| it.file != parent.id)
            {
                set_snippet_aside(discovery, snippet);
            }
        }
    }
    Ok(())
}

fn child_url<'a>(resource: &Node<'a>, root: &Node<'a>) -> Option<&'a str> {
    let property = match resource.get("Type")?.text()? {
        "AWS::CloudFormation::Stack" | "AWS::CloudFormation::StackSet" => "TemplateURL",
        "AWS::Serverless::Application" => "Location",
        _ => return None,
    };
    transform::ending(resource.dig(&["Properties", property])?, root)
}

/// The file that a nested stack's URL names, if it was not taken for a template so far. The mere end of a URL may
/// match by chance, so the file must then look like a template too.
fn unrecognised_child(discovery: &Discovery, parent: FileId, url: &str) -> Option<FileId> {
    let files = discovery.files;
    let Located { file, is_by_tail } = files.locate(Some(parent), url, |_| true)?;
    let is_child = match discovery.role(file) {
        Role::Other => !is_by_tail || shows_template(files.get(file).text),
        Role::Suspect(Suspicion::Unfilled) => false,
        Role::Values | Role::Suspect(_) => !is_by_tail,
        _ => false,
    };
    if is_child { Some(file) } else { None }
}

/// Keeps a snippet from being checked as a template, unless it could be deployed by itself.
fn set_snippet_aside(discovery: &mut Discovery, Snippet { file, is_guess }: Snippet) {
    let is_whole = |root: Node| root.get("Resources").is_some() || root.get("AWSTemplateFormatVersion").is_some();
    let (files, sink, role) = (discovery.files, discovery.sink, discovery.role(file));
    match discovery.parse(file) {
        _ if is_guess => return,
        Ok(document) if !is_whole(document.root) => {}
        Err(ParseError::Syntax(error))
            if role != Role::Template && !unfilled::fails_at_placeholder(files.get(file), error.span) =>
        {
            syntax::report_error(error, files, sink);
        }
        _ => return,
    }
    discovery.roles[file.index()] = Role::Other;
}

/// What a `serverless.yml` pulls in refers to resources that only the framework makes.
fn set_serverless_parts_aside(discovery: &mut Discovery) -> Result<(), Refusal> {
    let files = discovery.files;
    for service in files.all().iter().filter(|file| file_name(file.path).starts_with("serverless.")) {
        for part in unfilled::serverless_parts(service.text).filter_map(|path| files.find_beside(service.id, path)) {
            discovery.budget.proceed()?;
            if discovery.role(part) == Role::Template {
                discovery.roles[part.index()] = Role::Suspect(Suspicion::Serverless);
            }
        }
    }
    Ok(())
}
