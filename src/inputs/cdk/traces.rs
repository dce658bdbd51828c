//! Which line of an app made each part of its templates, from the metadata of its stacks.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::app::App;
use super::frame::{Frame, frames};
use super::{assembly_of, folder_of, stacks, template_file};
use crate::budget::Refusal;
use crate::diagnostic::CodePlace;
use crate::inputs::Discovery;
use crate::inputs::role::Role;
use crate::report::FileKind;
use crate::source::{Entry, FileId, Node, Span, file_name};

/// How far up a construct's path is followed.
const MOST_ANCESTORS: usize = 64;

/// What one manifest records of its constructs. Their paths have no `/` at the start.
#[derive(Debug)]
pub struct Traces<'a> {
    app: App<'a>,
    made: FxHashMap<&'a str, Frame<'a>>,
    /// By construct and property, the last assignment.
    assigned: FxHashMap<(&'a str, &'a str), Frame<'a>>,
    /// By template and logical id. The empty id gives the stack.
    paths: FxHashMap<(FileId, &'a str), &'a str>,
}

impl<'a> Traces<'a> {
    pub fn read(discovery: &mut Discovery<'a, '_>, manifest: FileId) -> Result<Self, Refusal> {
        let mut by_stack = Vec::new();
        for artifact in stacks(discovery, manifest) {
            let mut constructs: Vec<_> = artifact.value.get("metadata").iter().flat_map(|it| it.entries()).collect();
            let name = artifact.value.get("additionalMetadataFile").and_then(Node::text);
            if let Some(file) = name.and_then(|name| discovery.files.find_beside(manifest, name))
                && discovery.plan.kinds[file.index()] == FileKind::Other
                // A manifest cannot hide what may be a template.
                && !matches!(discovery.role(file), Role::Suspect(_))
            {
                discovery.absorb(file, FileKind::Cdk);
                constructs.extend(discovery.root(file).map(|root| root.entries()).unwrap_or_default());
            }
            by_stack.push((artifact, constructs));
        }
        let all = || by_stack.iter().flat_map(|(_, constructs)| constructs.iter().copied());
        let (folder, command) = project(discovery, manifest);
        let traces = all().flat_map(|construct| construct.value.items()).filter_map(trace_of);
        let app = App::new(folder, command, traces.map(|trace| frames(trace).collect()));
        let (made, assigned, paths) = Default::default();
        let mut traces = Self { app, made, assigned, paths };
        for construct in all() {
            discovery.budget.proceed()?;
            traces.add_frames(construct);
        }
        for (artifact, constructs) in &by_stack {
            if let Some(file) = template_file(discovery, manifest, artifact) {
                let stack = artifact.value.get("displayName").and_then(Node::text).unwrap_or(artifact.key);
                // A display name may end in the stack's name, in brackets.
                traces.paths.insert((file, ""), stack.split(" (").next().unwrap_or(stack));
                traces.add_ids(discovery, file, constructs)?;
            }
        }
        Ok(traces)
    }

    pub fn templates(&self) -> impl Iterator<Item = FileId> {
        self.paths.keys().filter(|(_, id)| id.is_empty()).map(|&(file, _)| file)
    }

    fn add_frames(&mut self, construct: &Entry<'a>) {
        let path = path_of(construct);
        let mut entries: Vec<_> = construct.value.items().iter().collect();
        // A warning's trace only leads to where it was added.
        entries.sort_by_key(|entry| !matches!(type_of(entry), "aws:cdk:creationStack" | "aws:cdk:logicalId"));
        for entry in entries {
            let own = trace_of(entry).and_then(|trace| frames(trace).find(|frame| self.app.path_of(frame).is_some()));
            let Some(frame) = own else { continue };
            if let Some(property) = entry.dig(&["data", "propertyName"]).and_then(Node::text) {
                self.assigned.insert((path, property), frame);
            } else {
                self.made.entry(path).or_insert(frame);
            }
        }
    }

    /// A stack's metadata also has the constructs of its nested stacks, whose logical ids may repeat its own.
    fn add_ids(
        &mut self,
        discovery: &mut Discovery<'a, '_>,
        root: FileId,
        constructs: &[&Entry<'a>],
    ) -> Result<(), Refusal> {
        let mut constructs = constructs.to_vec();
        // The resource of a nested stack `A` is `A.NestedStack/A.NestedStackResource`, beside the children of `A`.
        constructs.sort_by_key(|it| (it.key.matches('/').count(), !it.key.ends_with(".NestedStackResource")));
        let mut nested = FxHashMap::<&str, Option<FileId>>::default();
        for construct in constructs {
            discovery.budget.proceed()?;
            let path = path_of(construct);
            if let Some(name) = data_of(construct, "aws:cdk:templateFile")
                && let Some(file) = discovery.files.find_beside(root, name)
            {
                nested.insert(path, Some(file));
                self.paths.insert((file, ""), path);
            }
            let owner = ancestors(path).find_map(|above| nested.get(above).copied()).unwrap_or(Some(root));
            let (Some(file), Some(id)) = (owner, data_of(construct, "aws:cdk:logicalId")) else { continue };
            self.paths.insert((file, id), path);
            if path.ends_with(".NestedStackResource")
                && let Some((stack, _)) = path.rsplit_once(".NestedStack/")
                && let Some(child) = *nested.entry(stack).or_insert_with(|| nested_template(discovery, file, id))
            {
                self.paths.insert((child, ""), stack);
            }
        }
        Ok(())
    }

    /// The line behind a place of a template: where its property was set, or else where its construct, or the nearest
    /// above that, was made.
    pub fn locate(&self, root: &Node<'a>, span: Span) -> Option<CodePlace> {
        let keys = root.path_to(span);
        let key = |index: usize| keys.get(index).map_or("", Cow::as_ref);
        let stated = root.dig(&[key(0), key(1), "Metadata", "aws:cdk:path"]).and_then(Node::text);
        let by_id = |id| self.paths.get(&(span.file, id)).copied();
        let path = stated.or_else(|| by_id(key(1))).or_else(|| by_id(""))?;
        let assigned = if key(2) == "Properties" { self.assigned.get(&(path, key(3))) } else { None };
        let frame = assigned.or_else(|| ancestors(path).find_map(|above| self.made.get(above)))?;
        Some(CodePlace { file: self.app.path_of(frame)?, line: frame.line, column: frame.column })
    }
}

/// The app's folder, and the command that runs it if its `cdk.json` is among the files.
fn project<'a>(discovery: &mut Discovery<'a, '_>, manifest: FileId) -> (&'a str, &'a str) {
    let folder = folder_of(assembly_of(discovery.files.get(manifest).path));
    // The assembly may be written a little deeper, as to `build/cdk.out`.
    for above in [folder, folder_of(folder)] {
        let settings = discovery.files.find(&format!("{above}/cdk.json")).and_then(|file| discovery.root(file));
        if let Some(command) = settings.and_then(|root| root.get("app")).and_then(Node::text) {
            return (above, command);
        }
    }
    (folder, "")
}

/// For assemblies that do not name it in their metadata.
fn nested_template(discovery: &mut Discovery, parent: FileId, id: &str) -> Option<FileId> {
    let resource = discovery.root(parent)?.dig(&["Resources", id])?;
    if let Some(path) = resource.dig(&["Metadata", "aws:asset:path"]).and_then(Node::text) {
        return discovery.files.find_beside(parent, path);
    }
    let url = resource.dig(&["Properties", "TemplateURL"])?;
    let joined = url.get("Fn::Join").and_then(|arguments| arguments.items().last()?.items().last());
    let tail = joined.or(url.get("Fn::Sub")).unwrap_or(url).text()?;
    Some(discovery.plan.templates[*discovery.plan.assets.get(file_name(tail))?].file)
}

/// The path itself comes first.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0)).take(MOST_ANCESTORS)
}

fn path_of<'a>(construct: &Entry<'a>) -> &'a str {
    construct.key.trim_start_matches('/')
}

fn type_of<'a>(entry: &Node<'a>) -> &'a str {
    entry.get("type").and_then(Node::text).unwrap_or_default()
}

fn data_of<'a>(construct: &Entry<'a>, wanted: &str) -> Option<&'a str> {
    construct.value.items().iter().find(|entry| type_of(entry) == wanted)?.get("data")?.text()
}

fn trace_of<'a>(entry: &Node<'a>) -> Option<&'a Node<'a>> {
    match type_of(entry) {
        "aws:cdk:creationStack" => entry.get("data"),
        "aws:cdk:propertyAssignment" => entry.dig(&["data", "stackTrace"]),
        _ => entry.get("trace"),
    }
}
