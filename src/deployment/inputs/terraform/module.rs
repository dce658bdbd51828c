//! A folder of Terraform files, and one use of it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, BlockLabel, Body};
use rustc_hash::{FxHashMap, FxHashSet};

use super::eval::Evaluator;
use super::hcl::{self, span_of};
use super::value::Value;
use super::variables::Given;
use super::{STACK, STACK_SET};
use crate::budget::Refusal;
use crate::deployment::inputs::classify;
use crate::source::{self, FileId, Files, SourceFile, Span};

#[derive(Clone, Copy)]
pub struct Declaration<'h> {
    pub file: FileId,
    pub block: &'h Block,
}

impl<'h> Declaration<'h> {
    pub fn labels(&self) -> Vec<&'h str> {
        self.block.labels.iter().map(BlockLabel::as_str).collect()
    }

    pub fn attribute(&self, name: &str) -> Option<&'h Expression> {
        self.block.body.get_attribute(name).map(|attribute| &attribute.value)
    }

    /// From its keyword to its last label.
    pub fn header(&self) -> Span {
        let keyword = span_of(self.file, &self.block.ident);
        self.block.labels.last().map_or(keyword, |label| keyword.to(span_of(self.file, label)))
    }
}

#[derive(Default)]
pub struct Module<'h> {
    pub folder: String,
    pub variables: FxHashMap<&'h str, Declaration<'h>>,
    pub locals: FxHashMap<&'h str, (FileId, &'h Expression)>,
    /// By type and name.
    pub resources: BTreeMap<(&'h str, &'h str), Declaration<'h>>,
    pub data_sources: BTreeMap<(&'h str, &'h str), Declaration<'h>>,
    pub aws_providers: Vec<Declaration<'h>>,
    pub stacks: Vec<Declaration<'h>>,
    pub calls: Vec<Declaration<'h>>,
}

impl<'h> Module<'h> {
    fn add(&mut self, declaration: Declaration<'h>) {
        let Declaration { file, block } = declaration;
        match (block.ident.as_str(), &declaration.labels()[..]) {
            ("variable", &[name]) => drop(self.variables.insert(name, declaration)),
            ("locals", _) => self.locals.extend(block.body.attributes().map(|a| (a.key.as_str(), (file, &a.value)))),
            ("resource", &[ty, name]) => {
                self.resources.insert((ty, name), declaration);
                self.stacks.extend([STACK, STACK_SET].contains(&ty).then_some(declaration));
            }
            ("data", &[ty, name]) => drop(self.data_sources.insert((ty, name), declaration)),
            ("provider", ["aws"]) => self.aws_providers.push(declaration),
            ("module", _) => self.calls.push(declaration),
            _ => {}
        }
    }
}

/// A module with values for its variables.
pub struct Instance<'h> {
    pub module: &'h Module<'h>,
    /// The module in whose folder Terraform runs.
    pub root: &'h Module<'h>,
    /// From the root's folder: `path.module`.
    pub path: String,
    /// What its resources' addresses start with.
    pub address: String,
    pub given: Given,
    /// Of the provider that it inherits.
    pub region: Option<String>,
    /// Variables, locals and attributes already worked out, by where they are declared.
    pub known: RefCell<FxHashMap<Span, Value>>,
}

impl<'h> Instance<'h> {
    pub fn root(module: &'h Module<'h>, given: Given) -> Self {
        let (path, address) = (".".to_owned(), String::new());
        Self { module, root: module, path, address, given, region: None, known: RefCell::default() }
    }
}

pub fn folder_of(path: &str) -> String {
    source::normalize(&format!("{path}/.."))
}

pub fn parse_all(evaluator: &Evaluator, sources: &[&SourceFile]) -> Result<Vec<(FileId, Body)>, Refusal> {
    let Evaluator { sink, budget, .. } = *evaluator;
    let mut bodies = Vec::new();
    for file in sources {
        budget.proceed()?;
        let name = classify::file_name(file.path);
        if name.ends_with(".json") || name == "override.tf" || name.ends_with("_override.tf") {
            sink.unchecked(
                file.head(),
                "Terraform's JSON syntax and override files are not read; check a plan instead",
            );
        } else {
            bodies.extend(hcl::parse(evaluator, file, hcl_edit::parser::parse_body).map(|body| (file.id, body)));
        }
    }
    Ok(bodies)
}

/// By folder.
pub struct Modules<'h> {
    by_folder: BTreeMap<String, Module<'h>>,
    called: FxHashSet<String>,
}

impl<'h> Modules<'h> {
    pub fn new(bodies: &'h [(FileId, Body)], files: &Files) -> Self {
        let mut by_folder = BTreeMap::new();
        for &(file, ref body) in bodies {
            let folder = folder_of(files.get(file).path);
            let module = by_folder.entry(folder.clone()).or_insert_with(|| Module { folder, ..Module::default() });
            body.blocks().for_each(|block| module.add(Declaration { file, block }));
        }
        let callees = |module: &Module| {
            let folders = module.calls.iter().filter_map(|call| Some(local_source(call, files)?.0));
            folders.filter(|folder| *folder != module.folder).collect::<Vec<_>>()
        };
        Self { called: by_folder.values().flat_map(callees).collect(), by_folder }
    }

    /// Those that no other calls.
    pub fn roots(&self) -> impl Iterator<Item = &Module<'h>> {
        self.by_folder.values().filter(|module| !self.called.contains(&module.folder))
    }

    /// The module that a `module` block calls and its `source`, if it may make a stack.
    pub fn called_by<'c>(&self, call: &Declaration<'c>, files: &Files) -> Option<(&Module<'h>, &'c str)> {
        let (folder, source) = local_source(call, files)?;
        let module = self.by_folder.get(&folder).filter(|_| folder != folder_of(files.get(call.file).path))?;
        (!module.stacks.is_empty() || !module.calls.is_empty()).then_some((module, source))
    }
}

/// The folder that a call's `source` leads to, and that text.
fn local_source<'c>(call: &Declaration<'c>, files: &Files) -> Option<(String, &'c str)> {
    let source = call.attribute("source")?.as_str().filter(|source| source.starts_with('.'))?;
    Some((source::normalize(&format!("{}/../{source}", files.get(call.file).path)), source))
}
