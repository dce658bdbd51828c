//! A CDK cloud assembly. A stage's nested assembly has a manifest of its own, so each is read by itself.

mod app;
mod findings;
mod frame;
#[cfg(test)]
mod tests;
mod traces;

pub use findings::Synthesized;
use traces::Traces;

use super::Discovery;
use super::classify::folders;
use super::role::Role;
use crate::budget::Refusal;
use crate::inputs::plan::{Argument, ArgumentValue, Call, Stage, TemplateId};
use crate::inputs::tags::Tags;
use crate::report::FileKind;
use crate::source::{Entry, FileId, Node, Syntax, file_name, syntax_of};
use crate::template::SECTIONS;
use crate::words;

pub fn read(discovery: &mut Discovery) -> Result<(), Refusal> {
    for file in discovery.with_role(Role::CdkAssets) {
        for asset in section(discovery, file.id, "files") {
            link_asset(discovery, file.id, asset)?;
        }
    }
    for file in discovery.with_role(Role::CdkManifest) {
        for artifact in stacks(discovery, file.id) {
            read_stack(discovery, file.id, artifact)?;
        }
        let traces = Traces::read(discovery, file.id)?;
        let Synthesized { traces: all, traced, .. } = &mut discovery.plan.synthesized;
        traced.extend(traces.templates().map(|template| (template, all.len())));
        all.push(traces);
    }
    let plan = &mut discovery.plan;
    for source in &plan.templates {
        let file = discovery.files.get(source.file);
        // The CDK writes JSON. What has been turned into YAML is kept by hand.
        if plan.kinds[file.id.index()] != FileKind::Template || syntax_of(file.text) != Syntax::Json {
            continue;
        }
        let is_synthesized = plan.synthesized.traced.contains_key(&file.id)
            || folders(file.path).any(|folder| folder == "cdk.out")
            || file.path.ends_with(".nested.template.json")
            || source.root().is_some_and(|root| wrote(&root));
        if is_synthesized {
            plan.synthesized.templates.insert(file.id);
        }
    }
    Ok(())
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

/// The folder of the app's whole assembly, from the path of its manifest or of a stage's.
fn assembly_of(manifest: &str) -> &str {
    let mut folder = folder_of(manifest);
    while file_name(folder).starts_with("assembly-") {
        folder = folder_of(folder);
    }
    folder
}

/// The CDK sends no stack that has no resources, so CloudFormation cannot refuse it. A nested one is sent.
pub fn skip_empty_stacks(discovery: &mut Discovery) {
    let mut stack_files = Vec::new();
    for manifest in discovery.with_role(Role::CdkManifest) {
        let artifacts = stacks(discovery, manifest.id);
        stack_files
            .extend(artifacts.into_iter().filter_map(|artifact| template_file(discovery, manifest.id, artifact)));
    }
    for file in discovery.with_role(Role::Template) {
        if discovery.root(file.id).is_some_and(|root| is_bootstrapped(&root)) {
            stack_files.push(file.id);
        }
    }
    for file in stack_files {
        let is_empty = |root: Node| {
            let has_sound_keys =
                root.as_map().is_some_and(|entries| entries.iter().all(|it| SECTIONS.contains(&it.key)));
            has_sound_keys && resources(&root).is_empty()
        };
        if discovery.root(file).is_some_and(is_empty) {
            discovery.absorb(file, FileKind::Template);
            discovery
                .sink
                .unchecked(discovery.files.get(file).head(), "this stack has no resources, so the CDK skips it");
        }
    }
}

/// Whether the CDK plainly wrote this template.
pub fn wrote(root: &Node) -> bool {
    let resources = resources(root);
    let has_path = |resource: &Entry| resource.value.dig(&["Metadata", "aws:cdk:path"]).is_some();
    let hashed = resources.iter().filter(|resource| ends_in_hash(resource.key)).count();
    is_bootstrapped(root)
        || root.dig(&["Resources", "CDKMetadata"]).is_some()
        || (!resources.is_empty() && resources.iter().all(has_path))
        || 2 * hashed > resources.len()
}

fn is_bootstrapped(root: &Node) -> bool {
    root.dig(&["Rules", "CheckBootstrapVersion"]).is_some()
}

fn resources<'a>(root: &Node<'a>) -> &'a [Entry<'a>] {
    root.get("Resources").map(Node::entries).unwrap_or_default()
}

/// The CDK ends a logical id with eight hex digits of a hash. A date has no letter, and a word no digit.
fn ends_in_hash(id: &str) -> bool {
    id.len() > 8
        && id.as_bytes().last_chunk::<8>().is_some_and(|hash| {
            hash.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
                && hash.iter().any(u8::is_ascii_digit)
                && hash.iter().any(u8::is_ascii_alphabetic)
        })
}

fn stacks<'a>(discovery: &mut Discovery<'a, '_>, manifest: FileId) -> Vec<&'a Entry<'a>> {
    let is_stack =
        |artifact: &&Entry| artifact.value.get("type").and_then(Node::text) == Some("aws:cloudformation:stack");
    section(discovery, manifest, "artifacts").iter().filter(is_stack).collect()
}

fn template_file(discovery: &Discovery, manifest: FileId, artifact: &Entry) -> Option<FileId> {
    discovery.files.find_beside(manifest, artifact.value.dig(&["properties", "templateFile"])?.text()?)
}

fn section<'a>(discovery: &mut Discovery<'a, '_>, file: FileId, key: &str) -> &'a [Entry<'a>] {
    discovery.set_kind(file, FileKind::Cdk);
    discovery.root(file).and_then(|root| root.get(key)).map(Node::entries).unwrap_or_default()
}

fn generated_template(discovery: &mut Discovery, file: FileId) -> Result<TemplateId, Refusal> {
    let id = discovery.template(file)?;
    discovery.plan.templates[id].is_generated = true;
    Ok(id)
}

fn link_asset<'a>(discovery: &mut Discovery<'a, '_>, manifest: FileId, asset: &Entry<'a>) -> Result<(), Refusal> {
    let Some(path) = asset.value.dig(&["source", "path"]).and_then(Node::text) else { return Ok(()) };
    let is_template = |&file: &FileId| discovery.role(file) == Role::Template || path.ends_with(".template.json");
    let Some(file) = discovery.files.find_beside(manifest, path).filter(is_template) else { return Ok(()) };
    let id = generated_template(discovery, file)?;
    let destinations = asset.value.get("destinations").map(Node::entries).unwrap_or_default();
    let keys = destinations.iter().filter_map(|destination| destination.value.get("objectKey")?.text());
    let by_hash: &str = discovery.arena.alloc_str(&format!("{}.json", asset.key));
    discovery.plan.assets.extend(keys.filter_map(|key| key.rsplit('/').next()).chain([by_hash]).map(|name| (name, id)));
    Ok(())
}

fn read_stack<'a>(discovery: &mut Discovery<'a, '_>, manifest: FileId, artifact: &Entry<'a>) -> Result<(), Refusal> {
    let property = |key| artifact.value.dig(&["properties", key]).and_then(Node::text);
    let Some(file) = template_file(discovery, manifest, artifact) else {
        let reason = format!("the template of stack {} is not among the files", words::quote(artifact.key));
        discovery.sink.unchecked(artifact.key_span, reason);
        return Ok(());
    };
    let is_skipped = discovery.role(file) == Role::Other && discovery.plan.kinds[file.index()] == FileKind::Template;
    if is_skipped && discovery.template_ids[file.index()].is_none() {
        return Ok(());
    }
    let template = generated_template(discovery, file)?;
    let argument = |entry: &Entry<'a>| {
        let value = entry.value.text().map_or(ArgumentValue::Unknown, ArgumentValue::Text);
        Argument::new(entry.key, entry.key_span, value, entry.value.span)
    };
    let given = artifact.value.dig(&["properties", "parameters"]).map(Node::entries).unwrap_or_default();
    let environment = artifact.value.get("environment").and_then(Node::text).unwrap_or_default();
    let (account, region) = environment.trim_start_matches("aws://").split_once('/').unwrap_or_default();
    let known = |part: &'a str| Some(part).filter(|part| !part.is_empty() && !part.starts_with("unknown-"));
    discovery.add_call(Call {
        name: artifact.value.get("displayName").and_then(Node::text).unwrap_or(artifact.key).to_owned(),
        template: Some(template),
        arguments: given.iter().map(argument).collect(),
        is_partial: true,
        drops_undeclared: true,
        region: known(region),
        account_id: known(account),
        stack_name: property("stackName").or(Some(artifact.key)),
        tags: Tags::read(artifact.value.dig(&["properties", "tags"]), Node::text),
        stage: Some(Stage { manifest, assembly: assembly_of(discovery.files.get(manifest).path) }),
        ..Call::default()
    })
}
