//! The state of reading one template: what is declared, what has been used, and where the reader stands.

use rustc_hash::FxHashMap;

use super::cfn_lint::{Site, set_ids};
use super::sections::{Section, Sections};
use super::{Context, Parameter, Resource};
use crate::catalogue::Constraint;
use crate::diagnostic::{Diagnostic, Filing};
use crate::registry::ResourceType;
use crate::source::{Entry, Node, Span};
use crate::transform::Expansion;

/// The names of one section.
pub struct Symbols<'a> {
    pub declared: Vec<Declared<'a>>,
    indexes: FxHashMap<&'a str, usize>,
    /// It may hold names that cannot be seen, so one that is not found is no mistake.
    pub is_open: bool,
}

pub struct Declared<'a> {
    pub name: &'a str,
    pub span: Span,
    pub is_used: bool,
}

impl<'a> Symbols<'a> {
    fn new(section: Section, names: impl Iterator<Item = (&'a str, Span)>) -> Self {
        let declared: Vec<_> = names.map(|(name, span)| Declared { name, span, is_used: false }).collect();
        let indexes = declared.iter().enumerate().map(|(index, declared)| (declared.name, index)).collect();
        Self { declared, indexes, is_open: section.is_open }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    /// Finds a name, and notes that it is used.
    pub fn resolve(&mut self, name: &str) -> Option<usize> {
        self.index(name).inspect(|&index| self.declared[index].is_used = true)
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> {
        self.declared.iter().map(|declared| declared.name)
    }
}

/// The section in which an expression stands, which decides what it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Conditions,
    Rules,
    Resources,
    Outputs,
}

impl Block {
    pub fn name(self) -> &'static str {
        match self {
            Self::Conditions => "Conditions",
            Self::Rules => "Rules",
            Self::Resources => "Resources",
            Self::Outputs => "Outputs",
        }
    }
}

/// What the expressions read since it was last taken depend on.
#[derive(Default)]
pub struct Uses {
    pub resources: Vec<usize>,
    pub conditions: Vec<usize>,
}

pub struct TemplateReader<'a, 'r> {
    pub cx: &'r Context<'a, 'r>,
    pub written: Node<'a>,
    pub expansion: &'r Expansion<'a>,
    pub parameters: Symbols<'a>,
    pub mappings: Symbols<'a>,
    pub conditions: Symbols<'a>,
    pub resources: Symbols<'a>,
    /// By resource index.
    pub types: Vec<(&'a str, Option<&'a ResourceType>)>,
    /// The names and types of the modules and unexpanded SAM resources, which make others that cannot be seen.
    pub makers: Vec<(&'a str, &'a str)>,
    /// Resources that stand in the wrong place. That has been reported, so their names are not.
    pub strays: &'r [&'a str],
    pub block: Block,
    pub uses: Uses,
    /// The value will be turned into a string before CloudFormation looks for nulls.
    pub allows_null: bool,
    pub has_local_path: bool,
    /// Nothing was skipped that might use a name.
    pub has_read_all: bool,
    /// Searches for near misses that may still be made. Each one reads all the names.
    pub suggestions_left: usize,
}

impl<'a, 'r> TemplateReader<'a, 'r> {
    pub fn new(
        cx: &'r Context<'a, 'r>,
        written: Node<'a>,
        expansion: &'r Expansion<'a>,
        sections: &'r Sections<'a>,
        parameters: &[Parameter<'a>],
        mappings: &[Entry<'a>],
        resources: &[Resource<'a>],
    ) -> Self {
        let is_maker =
            |it: &&Resource| it.type_name.starts_with("AWS::Serverless::") || it.type_name.ends_with("::MODULE");
        let named = |entry: &Entry<'a>| (entry.key, entry.key_span);
        Self {
            cx,
            written,
            expansion,
            parameters: Symbols::new(
                sections.parameters,
                parameters.iter().map(|parameter| (parameter.name, parameter.key_span)),
            ),
            mappings: Symbols::new(sections.mappings, mappings.iter().map(named)),
            conditions: Symbols::new(sections.conditions, sections.conditions.entries().map(named)),
            resources: Symbols::new(
                sections.resources,
                resources.iter().map(|resource| (resource.name, resource.key_span)),
            ),
            types: resources.iter().map(|resource| (resource.type_name, resource.facts)).collect(),
            makers: resources.iter().filter(is_maker).map(|resource| (resource.name, resource.type_name)).collect(),
            strays: &sections.strays,
            block: Block::Resources,
            uses: Uses::default(),
            allows_null: false,
            has_local_path: false,
            has_read_all: sections.are_whole() && !expansion.has_unknown_macro,
            suggestions_left: 200,
        }
    }

    /// A finding on a call or a name, with the cfn-lint id that goes with its place.
    pub fn report_call(&self, broken: &'static Constraint, span: Span, message: impl Into<String>) -> Filing<'r> {
        let mut finding = self.cx.sink.report(broken, span, message);
        self.set_call_id(&mut finding);
        finding
    }

    pub fn set_call_id(&self, finding: &mut Diagnostic) {
        set_ids(finding, Site::of(&self.written, finding.span).call_id());
    }

    /// Whether a near miss may be looked for. A file with thousands of wrong names gets them for the first.
    pub fn may_suggest(&mut self) -> bool {
        self.suggestions_left = self.suggestions_left.saturating_sub(1);
        self.suggestions_left > 0 && !self.cx.budget.is_stopped()
    }
}
