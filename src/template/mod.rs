//! A template's sections and functions as typed syntax, with every name resolved.
//!
//! Reading reports all that is wrong whatever the deployment, once for each template. What it reports
//! becomes [`ExprKind::Opaque`], so that no later layer reports it again.

mod assertions;
pub mod cfn_lint;
mod conditions;
mod constraints;
mod descriptions;
mod expr;
mod functions;
pub mod graph;
mod lookups;
mod mappings;
mod outputs;
mod packaging;
mod parameter_type;
mod parameters;
mod quotas;
mod reader;
mod references;
mod resource_types;
mod resources;
pub mod rewrite;
mod sections;
mod size;
mod sub;
mod unused;

use std::hash::BuildHasher;

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

pub use conditions::EQUALS_ERROR;
pub use constraints::{BREACH_TEXTS, Constraints, as_number};
pub use expr::{Branch, Expr, ExprKind, FILLED, Function, Member, Pseudo, Target, Test};
pub use parameter_type::{AwsType, ParameterType};
pub use resource_types::RESOURCE_TYPE_ERROR;
pub use resources::{is_resource_attribute, is_typed_resource};
pub use sections::{NULL_VALUE, SECTIONS, report_null};
pub use size::{check_inline_size, check_size};

use crate::budget::Budget;
use crate::diagnostic::{ResourceId, Sink};
use crate::registry::Registry;
use crate::registry::ResourceType;
use crate::source::{Entry, Files, Node, Span};
use crate::transform::Expansion;

pub const NESTED_STACK: &str = "AWS::CloudFormation::Stack";

/// AWS's article on the texts with which it refuses a template.
const VALIDATION_ERRORS: &str =
    "https://aws.amazon.com/premiumsupport/knowledge-center/cloudformation-template-validation/";
/// LocalStack's recordings of what AWS says to malformed templates.
const RECORDED_VALIDATIONS: &str =
    "localstack/localstack tests/aws/services/cloudformation/api/test_validations.snapshot.json";

#[derive(Debug)]
pub struct Template<'a> {
    /// The tree as the user wrote it.
    pub written: Node<'a>,
    /// The tree after its transforms, which all the rest was read from.
    pub expansion: Expansion<'a>,
    /// A tool rewrites it before AWS sees it, as it uses SAM or local paths.
    pub is_packaged: bool,
    pub parameters: Vec<Parameter<'a>>,
    /// An `AWS::Include` or a mistake hides some of the parameters.
    pub has_more_parameters: bool,
    /// A mapping that is malformed, or that a macro fills, is opaque or has opaque parts.
    pub mappings: Vec<Entry<'a>>,
    pub has_more_mappings: bool,
    pub conditions: Vec<Condition<'a>>,
    /// Each condition after those that it uses.
    pub condition_order: Vec<usize>,
    pub assertions: Vec<Assertion<'a>>,
    pub resources: Vec<Resource<'a>>,
    /// By a resource's index, those that it refers to or depends on, under any condition.
    pub dependencies: Vec<Vec<usize>>,
    /// Each resource after those that it refers to, as far as cycles allow.
    pub resource_order: Vec<usize>,
    /// The resources refer to each other in a circle, though perhaps not under one set of values.
    pub may_have_cycle: bool,
    pub outputs: Vec<Output<'a>>,
    pub has_more_outputs: bool,
}

#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub key_span: Span,
    pub body: Node<'a>,
    pub ty: ParameterType,
    pub default: DefaultValue<'a>,
    pub is_secret: bool,
    pub constraints: Constraints<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum DefaultValue<'a> {
    None,
    Text(&'a str, Span),
    /// There is one, but it has been reported.
    Faulty,
}

#[derive(Debug)]
pub struct Condition<'a> {
    pub name: &'a str,
    pub key_span: Span,
    pub test: Test<'a>,
}

/// One assertion of the `Rules` section.
#[derive(Debug)]
pub struct Assertion<'a> {
    pub rule_name: &'a str,
    pub span: Span,
    pub description: Option<&'a str>,
    pub applies: Test<'a>,
    pub test: Test<'a>,
}

/// When a resource or an output exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existence {
    Always,
    When(usize),
    /// Its `Condition` has been reported, or comes from a macro.
    Unknown,
}

#[derive(Debug)]
pub struct Resource<'a> {
    pub name: &'a str,
    pub key_span: Span,
    pub body: Node<'a>,
    /// Empty if there is none.
    pub type_name: &'a str,
    pub type_span: Span,
    /// None for custom resources, modules, and types that are unknown.
    pub facts: Option<&'a ResourceType>,
    pub existence: Existence,
    pub depends_on: Vec<(usize, Span)>,
    pub properties: Member<'a>,
    /// A map of `Metadata` and the policies.
    pub attributes: Expr<'a>,
}

impl Resource<'_> {
    pub fn id(&self) -> ResourceId {
        ResourceId(self.key_span, FxBuildHasher.hash_one(self.name))
    }
}

#[derive(Debug)]
pub struct Output<'a> {
    pub name: &'a str,
    pub key_span: Span,
    pub body: Node<'a>,
    pub existence: Existence,
    pub value: Member<'a>,
    pub export: Option<Member<'a>>,
}

/// What reading needs beside the tree.
pub struct Context<'a, 'c> {
    pub arena: &'a Bump,
    pub files: &'c Files<'a>,
    pub registry: &'static Registry,
    pub budget: &'c Budget,
    pub sink: &'c Sink,
    pub private_type: &'c dyn Fn(&str) -> Option<&'a ResourceType>,
}

impl<'a> Template<'a> {
    pub fn read(written: Node<'a>, expansion: Expansion<'a>, cx: &Context<'a, '_>) -> Self {
        let sections = sections::read(&expansion, cx);
        let parameters = parameters::read(sections.parameters, cx);
        let mappings = mappings::read(sections.mappings, cx);
        let mut resources = resources::declare(&sections, written, &expansion, cx);

        let mut reader =
            reader::TemplateReader::new(cx, written, &expansion, &sections, &parameters, &mappings, &resources);
        let (conditions, condition_order) = reader.conditions(sections.conditions);
        let assertions = reader.assertions(sections.rules);
        let dependencies = reader.define_resources(&mut resources);
        let outputs = reader.outputs(sections.outputs);
        reader.report_unused();
        let is_packaged = reader.has_local_path || expansion.uses(crate::transform::SERVERLESS);

        let order = graph::order(&dependencies);
        Self {
            written,
            is_packaged,
            parameters,
            has_more_parameters: sections.parameters.is_open,
            mappings,
            has_more_mappings: sections.mappings.is_open,
            conditions,
            condition_order,
            assertions,
            resources,
            dependencies,
            resource_order: order.nodes,
            may_have_cycle: !order.cycles.is_empty(),
            outputs,
            has_more_outputs: sections.outputs.is_open,
            expansion,
        }
    }

    /// Reads values that are no part of the expansion, against this template's names.
    pub fn read_aside(&self, entries: &[Entry<'a>], cx: &Context<'a, '_>) -> Vec<Member<'a>> {
        let Self { written, expansion, parameters, mappings, resources, .. } = self;
        let sections = sections::read(expansion, cx);
        let mut reader =
            reader::TemplateReader::new(cx, *written, expansion, &sections, parameters, mappings, resources);
        entries.iter().map(|entry| reader.member(entry)).collect()
    }

    /// False if no key or string of the template holds this text, which spares a check its walk.
    pub fn may_hold(&self, files: &Files, wanted: &str) -> bool {
        // A search of the text is far quicker, where that is all that the tree is made from.
        let file = self.written.span.file;
        if files.is_alone(file) && self.expansion.transforms.is_empty() {
            return memchr::memmem::find(files.get(file).text.as_bytes(), wanted.as_bytes()).is_some();
        }
        self.expansion.root.any(&mut |node| match node.text() {
            Some(text) => text.contains(wanted),
            None => node.entries().iter().any(|entry| entry.key.contains(wanted)),
        })
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter<'a>> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

#[cfg(test)]
mod tests;
