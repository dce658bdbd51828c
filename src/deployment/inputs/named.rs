//! Files that a template names, which are what it takes them for: a nested stack, or a snippet to include.

use super::Inputs;
use super::classify::{self, Role};
use crate::budget::Refusal;
use crate::source::{FileId, Node};

pub fn follow(inputs: &mut Inputs) -> Result<(), Refusal> {
    if inputs.files.all().len() == 1 {
        return Ok(());
    }
    let mut parents = inputs.with_role(Role::Template);
    while let Some(parent) = parents.pop() {
        let Some(root) = inputs.root(parent.id) else { continue };
        for url in
            root.get("Resources").map(Node::entries).unwrap_or_default().iter().filter_map(|r| child_url(&r.value))
        {
            inputs.budget.proceed()?;
            if let Some(child) = unrecognised_child(inputs, parent.id, url) {
                inputs.roles[child.index()] = Role::Template;
                parents.push(inputs.files.get(child));
            }
        }
        if parent.text.contains("AWS::Include") {
            for location in included_locations(&root) {
                inputs.budget.proceed()?;
                set_snippet_aside(inputs, parent.id, location);
            }
        }
    }
    Ok(())
}

fn child_url<'a>(resource: &Node<'a>) -> Option<&'a str> {
    let property = match resource.get("Type")?.text()? {
        "AWS::CloudFormation::Stack" | "AWS::CloudFormation::StackSet" => "TemplateURL",
        "AWS::Serverless::Application" => "Location",
        _ => return None,
    };
    ending(resource.dig(&["Properties", property])?)
}

/// The text that a literal or built URL ends in.
fn ending<'a>(url: &Node<'a>) -> Option<&'a str> {
    match url.as_function() {
        Some(function) if function.key == "Fn::Sub" => function.value.one_or_many().first()?.text(),
        Some(function) if function.key == "Fn::Join" => ending(function.value.items().last()?.items().last()?),
        _ => url.text(),
    }
}

/// A mere tail may match by chance, so the file must then look like a template too.
fn unrecognised_child(inputs: &Inputs, parent: FileId, url: &str) -> Option<FileId> {
    let files = inputs.files;
    let is_unrecognised = |file| matches!(inputs.role(file), Role::Other | Role::Values | Role::Doubtful(_));
    let child = files.find_beside(parent, url).or_else(|| {
        let is_plausible =
            |&file: &FileId| inputs.role(file) == Role::Other && classify::shows_template(files.get(file).text);
        files.find_by_tail(url, |_| true).filter(is_plausible)
    });
    child.filter(|&file| is_unrecognised(file) && inputs.role(file) != Role::Doubtful(classify::Doubt::Unfilled))
}

fn included_locations<'a>(root: &Node<'a>) -> Vec<&'a str> {
    let mut locations = Vec::new();
    root.any(&mut |node| {
        if node.get("Name").and_then(Node::text) == Some("AWS::Include") {
            locations.extend(node.dig(&["Parameters", "Location"]).and_then(ending));
        }
        false
    });
    locations
}

fn set_snippet_aside(inputs: &mut Inputs, parent: FileId, location: &str) {
    let files = inputs.files;
    let snippet = files.find_beside(parent, location).or_else(|| files.find_by_tail(location, |file| file != parent));
    let Some(snippet) = snippet.filter(|&file| file != parent) else { return };
    // One that could be deployed by itself is still checked by itself.
    if inputs.root(snippet).is_some_and(|root| root.get("Resources").is_none()) {
        inputs.roles[snippet.index()] = Role::Other;
    }
}
