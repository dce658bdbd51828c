//! Transforms, as functions from tree to tree. A generated node carries the span of what the user wrote
//! to get it, so every later layer reports on the user's lines without knowing of transforms.

mod constant;
mod include;
mod loops;
mod macros;
mod names;
mod patch;
mod rewrite;
mod rotation;
mod sam;
mod section;
mod substitute;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::budget::{Budget, Refusal};
use crate::diagnostic::Sink;
use crate::source::{FileId, Files, Node, Span};
pub use constant::mapping_entry;
pub use include::{Snippet, ending, includes};
pub use patch::add_transform_patch;
use rewrite::Allowance;

pub const SERVERLESS: &str = "AWS::Serverless-2016-10-31";
pub const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";
pub const MACRO_CALL: &str = "Fn::Transform";
const INCLUDE: &str = "AWS::Include";

pub struct Context<'a, 'c> {
    pub arena: &'a Bump,
    pub files: &'c Files<'a>,
    pub budget: &'c Budget,
    pub sink: &'c Sink,
    /// What the deployment says of a parameter or a pseudo parameter. An expansion is reused for every
    /// deployment that gives the same answers, so ask only for what changes the result.
    pub argument: &'c dyn Fn(&str) -> Given<'a>,
    /// The tree of a file that is a template by itself.
    pub template_in: &'c dyn Fn(FileId) -> Option<Node<'a>>,
    pub reading: Reading,
}

/// How to read a map that a macro, a missing snippet or a loop over unknown items may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// Keep only what is certain.
    #[default]
    Cautious,
    /// Keep all that is written, and allow for more.
    Written,
    /// Keep all that is written, and take it for the whole.
    WrittenAlone,
}

/// What a deployment says of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given<'a> {
    /// Its value, which may be its default. Never a secret.
    Value(&'a str),
    /// The template is judged with no values. A default is one value among those it may get.
    Open,
    /// It has a value that cannot be known here.
    Unknown,
}

/// A template in plain CloudFormation.
///
/// `Fn::ForEach`, `Globals` and `AWS::Serverless` resources are gone where their transform is declared,
/// and the names in `Ref` and `Fn::GetAtt` are text. `Fn::Length` and `Fn::ToJsonString` stay, for the
/// evaluator. A value that cannot be worked out is opaque. A map that may gain keys, as from an absent
/// `AWS::Include` file or a loop over an unknown list, is open.
#[derive(Clone, Debug)]
pub struct Expansion<'a> {
    pub root: Node<'a>,
    /// The tree that SAM was given, with snippets and loops expanded. None if the template does not use SAM.
    pub before_sam: Option<Node<'a>>,
    /// Each transform and macro that the template uses, at the top level or through `Fn::Transform`.
    pub transforms: Vec<(&'a str, Span)>,
    /// A macro that we cannot run may rewrite the whole template, so nothing but its parameters is certain.
    pub has_unknown_macro: bool,
    /// The logical ids that a transform made up.
    pub generated: FxHashSet<&'a str>,
    /// The loops that were expanded over a default, which no deployment need use.
    pub tentative: Vec<Span>,
    /// For each key that those loops make, its text before the first variable.
    pub tentative_names: Vec<&'a str>,
    /// Another [`Reading`] would give another tree.
    pub is_incomplete: bool,
    /// The snippets that were pasted in.
    pub snippets: Vec<Snippet>,
    /// The top-level snippets of which every entry joined the template.
    pub merged: Vec<FileId>,
    /// The items of loops, each of which may stand in many places.
    pub items: Vec<Span>,
}

impl Expansion<'_> {
    pub fn is_tentative(&self, span: Span) -> bool {
        self.tentative.iter().any(|tentative| tentative.contains(span))
    }

    pub fn uses(&self, transform: &str) -> bool {
        self.transforms.iter().any(|(name, _)| *name == transform)
    }
}

/// Runs the template's transforms in AWS's order, and reports what they refuse.
pub fn expand<'a>(root: Node<'a>, cx: &Context<'a, '_>) -> Result<Expansion<'a>, Refusal> {
    cx.budget.proceed()?;
    let mut expansion = Expansion {
        root,
        before_sam: None,
        transforms: Vec::new(),
        has_unknown_macro: false,
        generated: FxHashSet::default(),
        tentative: Vec::new(),
        is_incomplete: false,
        snippets: Vec::new(),
        merged: Vec::new(),
        tentative_names: Vec::new(),
        items: Vec::new(),
    };
    let allowance = Allowance::new(cx.budget);
    section::read(&mut expansion, cx);
    let written = WrittenFunctions::find(&root);
    if written.has_macro_call || expansion.uses(INCLUDE) {
        macros::expand(&mut expansion, cx, &allowance)?;
    }
    // A snippet may bring a loop.
    let may_have_loops = written.has_loop || expansion.uses(INCLUDE);
    let has_loops = may_have_loops && loops::expand(&mut expansion, cx, &allowance)?;
    if has_loops || expansion.uses(LANGUAGE_EXTENSIONS) {
        names::resolve(&mut expansion, cx, &allowance)?;
    }
    if expansion.uses(SERVERLESS) {
        expansion.before_sam = Some(expansion.root);
        sam::expand(&mut expansion, cx, &allowance)?;
    }
    rotation::check(&expansion, cx);
    Ok(expansion)
}

/// The passes for macros and for loops each copy the tree, and one walk spares most templates both.
#[derive(Default)]
struct WrittenFunctions {
    has_macro_call: bool,
    has_loop: bool,
}

impl WrittenFunctions {
    fn find(root: &Node) -> Self {
        let mut found = Self::default();
        root.any(&mut |node| {
            for entry in node.entries() {
                found.has_macro_call |= entry.key == MACRO_CALL;
                found.has_loop |= loops::is_loop(entry);
            }
            false
        });
        found
    }
}

#[cfg(test)]
mod tests;
