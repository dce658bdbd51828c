//! A folder of Terraform files, and one use of it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, BlockLabel};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hcl::span_of;
use super::sources::{Source, folder_of, is_override, local_sources};
use super::value::Value;
use super::variables::GivenValues;
use super::{STACK, STACK_SET};
use crate::source::{self, FileId, Span};

/// An expression, and the file in which it is written.
pub type Written<'h> = (FileId, &'h Expression);

/// A block, with what override files lay over it.
pub struct Declaration<'h> {
    /// From its keyword to its last label.
    pub header: Span,
    pub labels: Vec<&'h str>,
    pub attributes: BTreeMap<&'h str, Written<'h>>,
}

impl<'h> Declaration<'h> {
    fn new(file: FileId, block: &'h Block) -> Self {
        let keyword = span_of(file, &block.ident);
        Self {
            header: block.labels.last().map_or(keyword, |label| keyword.to(span_of(file, label))),
            labels: block.labels.iter().map(BlockLabel::as_str).collect(),
            attributes: block.body.attributes().map(|it| (it.key.as_str(), (file, &it.value))).collect(),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&'h Expression> {
        self.attributes.get(name).map(|&(_, expression)| expression)
    }
}

#[derive(Default)]
pub struct Module<'h> {
    pub folder: String,
    pub locals: FxHashMap<&'h str, Written<'h>>,
    /// Any of its values may be another than the one that is written.
    pub has_unread_override: bool,
    declarations: Vec<Declaration<'h>>,
    /// Places in `declarations`, by keyword and two labels. A provider's second label is its alias.
    places: BTreeMap<[&'h str; 3], usize>,
    stacks: Vec<usize>,
    calls: Vec<usize>,
}

impl<'h> Module<'h> {
    fn add(&mut self, block: &'h Block, file: FileId, overrides: bool) {
        let (keyword, declaration) = (block.ident.as_str(), Declaration::new(file, block));
        let key = match (keyword, &declaration.labels[..]) {
            ("locals", _) => return self.locals.extend(declaration.attributes),
            ("provider", &[name]) => {
                [keyword, name, declaration.attribute("alias").and_then(Expression::as_str).unwrap_or_default()]
            }
            ("variable" | "module", &[name]) => [keyword, name, ""],
            ("resource" | "data", &[ty, name]) => [keyword, ty, name],
            _ => return,
        };
        if overrides && let Some(&base) = self.places.get(&key) {
            return self.declarations[base].attributes.extend(declaration.attributes);
        }
        let place = self.declarations.len();
        match key {
            ["resource", STACK | STACK_SET, _] => self.stacks.push(place),
            ["module", ..] => self.calls.push(place),
            _ => {}
        }
        self.places.insert(key, place);
        self.declarations.push(declaration);
    }

    /// What a pass over its blocks is charged, in bytes.
    pub fn cost(&self) -> usize {
        size_of::<Instance>() + self.declarations.len() * size_of::<Value>()
    }

    pub fn find(&self, key: [&str; 3]) -> Option<&Declaration<'h>> {
        self.places.get(&key).map(|&place| &self.declarations[place])
    }

    pub fn variable(&self, name: &str) -> Option<&Declaration<'h>> {
        self.find(["variable", name, ""])
    }

    pub fn variables(&self) -> impl Iterator<Item = &Declaration<'h>> {
        let places = self.places.range(["variable", "", ""]..).take_while(|(key, _)| key[0] == "variable");
        places.map(|(_, &place)| &self.declarations[place])
    }

    pub fn resources<'m>(&'m self, ty: &'m str) -> impl Iterator<Item = &'m Declaration<'h>> {
        let places: &'m BTreeMap<[&'m str; 3], usize> = &self.places;
        let places = places.range(["resource", ty, ""]..).take_while(move |(key, _)| key[..2] == ["resource", ty]);
        places.map(|(_, &place)| &self.declarations[place])
    }

    pub fn stacks(&self) -> impl Iterator<Item = &Declaration<'h>> {
        self.stacks.iter().map(|&place| &self.declarations[place])
    }

    pub fn calls(&self) -> impl Iterator<Item = &Declaration<'h>> {
        self.calls.iter().map(|&place| &self.declarations[place])
    }

    /// The folder that a call's `source` leads to, and that text.
    fn local_source(&self, call: &Declaration<'h>) -> Option<(String, &'h str)> {
        let source = call.attribute("source")?.as_str().filter(|source| source.starts_with('.'))?;
        let folder = source::normalize(&format!("{}/{source}", self.folder));
        if folder != self.folder { Some((folder, source)) } else { None }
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
    pub given: GivenValues,
    /// Of the provider that it inherits.
    pub region: Option<String>,
    /// Variables, locals and attributes already worked out, by where they are declared.
    pub known: RefCell<FxHashMap<Span, Value>>,
}

impl<'h> Instance<'h> {
    pub fn root(module: &'h Module<'h>, given: GivenValues) -> Self {
        let (path, address) = (".".to_owned(), String::new());
        Self { module, root: module, path, address, given, region: None, known: RefCell::default() }
    }
}

/// By folder.
pub struct Modules<'h> {
    by_folder: BTreeMap<String, Module<'h>>,
    called: FxHashSet<String>,
    /// A file that was not read may call these, with any values.
    maybe_called: FxHashSet<String>,
}

impl<'h> Modules<'h> {
    pub fn new(sources: &'h [Source]) -> Self {
        let mut by_folder = BTreeMap::new();
        for source in sources {
            let (folder, overrides) = (folder_of(source.file.path), is_override(source.file.path));
            let module = by_folder.entry(folder.clone()).or_insert_with(|| Module { folder, ..Module::default() });
            module.has_unread_override |= source.is_unread_override();
            for block in source.body.iter().flat_map(|body| body.blocks()) {
                module.add(block, source.file.id, overrides);
            }
        }
        let callees = by_folder.values().flat_map(|module| module.calls().filter_map(|call| module.local_source(call)));
        let unread = sources.iter().filter(|source| source.body.is_none()).map(|source| source.file);
        let maybe_called = unread.flat_map(|file| {
            local_sources(file.text).map(|path| source::normalize(&format!("{}/../{path}", file.path)))
        });
        Self { called: callees.map(|(folder, _)| folder).collect(), maybe_called: maybe_called.collect(), by_folder }
    }

    pub fn may_be_called(&self, module: &Module) -> bool {
        self.maybe_called.contains(&module.folder)
    }

    pub fn all(&self) -> impl Iterator<Item = &Module<'h>> {
        self.by_folder.values()
    }

    /// Those that no other calls.
    pub fn roots(&self) -> impl Iterator<Item = &Module<'h>> {
        self.all().filter(|module| !self.called.contains(&module.folder))
    }

    /// The module that a `module` block calls and its `source`, if it may make a stack.
    pub fn called_by(&self, caller: &Module<'h>, call: &Declaration<'h>) -> Option<(&Module<'h>, &'h str)> {
        let (folder, source) = caller.local_source(call)?;
        Some((self.by_folder.get(&folder)?, source))
    }
}
