//! A CDK cloud assembly. A stage's nested assembly has a manifest of its own, so each is read by itself.

use super::Inputs;
use super::classify::Role;
use crate::budget::Refusal;
use crate::deployment::plan::{Call, TemplateId};
use crate::report::{FileKind, words};
use crate::source::{Entry, FileId, Node};

pub fn read(inputs: &mut Inputs) -> Result<(), Refusal> {
    for file in inputs.with_role(Role::CdkAssets) {
        for asset in section(inputs, file.id, "files") {
            link_asset(inputs, file.id, asset)?;
        }
    }
    for file in inputs.with_role(Role::CdkManifest) {
        for artifact in section(inputs, file.id, "artifacts") {
            if artifact.value.get("type").and_then(Node::text) == Some("aws:cloudformation:stack") {
                read_stack(inputs, file.id, artifact)?;
            }
        }
    }
    Ok(())
}

/// Whether the CDK plainly wrote this template.
pub fn wrote(root: &Node) -> bool {
    let resources = root.get("Resources").map(Node::entries).unwrap_or_default();
    root.dig(&["Rules", "CheckBootstrapVersion"]).is_some()
        || root.dig(&["Resources", "CDKMetadata"]).is_some()
        || (!resources.is_empty() && resources.iter().all(|r| r.value.dig(&["Metadata", "aws:cdk:path"]).is_some()))
}

fn section<'a>(inputs: &mut Inputs<'a, '_>, file: FileId, key: &str) -> &'a [Entry<'a>] {
    inputs.set_kind(file, FileKind::Cdk);
    inputs.root(file).and_then(|root| root.get(key)).map(Node::entries).unwrap_or_default()
}

fn generated_template(inputs: &mut Inputs, file: FileId) -> Result<TemplateId, Refusal> {
    let id = inputs.template(file)?;
    inputs.plan.templates[id].is_generated = true;
    Ok(id)
}

fn link_asset<'a>(inputs: &mut Inputs<'a, '_>, manifest: FileId, asset: &Entry<'a>) -> Result<(), Refusal> {
    let Some(path) = asset.value.dig(&["source", "path"]).and_then(Node::text) else { return Ok(()) };
    let is_template = |&file: &FileId| inputs.role(file) == Role::Template || path.ends_with(".template.json");
    let Some(file) = inputs.files.find_beside(manifest, path).filter(is_template) else { return Ok(()) };
    let id = generated_template(inputs, file)?;
    let destinations = asset.value.get("destinations").map(Node::entries).unwrap_or_default();
    let keys = destinations.iter().filter_map(|destination| destination.value.get("objectKey")?.text());
    let by_hash: &str = inputs.arena.alloc_str(&format!("{}.json", asset.key));
    inputs.plan.assets.extend(keys.filter_map(|key| key.rsplit('/').next()).chain([by_hash]).map(|name| (name, id)));
    Ok(())
}

fn read_stack<'a>(inputs: &mut Inputs<'a, '_>, manifest: FileId, artifact: &Entry<'a>) -> Result<(), Refusal> {
    let property = |key| artifact.value.dig(&["properties", key]).and_then(Node::text);
    let Some(file) = property("templateFile").and_then(|path| inputs.files.find_beside(manifest, path)) else {
        let reason = format!("the template of stack {} is not among the files", words::quote(artifact.key));
        inputs.sink.unchecked(artifact.key_span, reason);
        return Ok(());
    };
    let template = generated_template(inputs, file)?;
    // Each stack has a file of its own, so the limit on files bounds these calls.
    if inputs.plan.calls.iter().any(|call| call.template == Some(template)) {
        return Ok(());
    }
    let environment = artifact.value.get("environment").and_then(Node::text).unwrap_or_default();
    let (account, region) = environment.trim_start_matches("aws://").split_once('/').unwrap_or_default();
    let known = |part: &'a str| Some(part).filter(|part| !part.is_empty() && !part.starts_with("unknown-"));
    inputs.plan.calls.push(Call {
        name: artifact.value.get("displayName").and_then(Node::text).unwrap_or(artifact.key).to_owned(),
        template: Some(template),
        is_partial: true,
        region: known(region),
        account_id: known(account),
        stack_name: property("stackName").or(Some(artifact.key)),
        ..Call::default()
    });
    Ok(())
}
