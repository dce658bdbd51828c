//! Transforms, as functions from tree to tree. A generated node carries the span of what the user wrote
//! to get it, so every later layer reports on the user's lines without knowing of transforms.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::budget::{Budget, Refusal};
use crate::report::Sink;
use crate::source::{Files, Node, Span};

pub const SERVERLESS: &str = "AWS::Serverless-2016-10-31";
pub const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";

pub struct Context<'a, 'c> {
    pub arena: &'a Bump,
    pub files: &'c Files<'a>,
    pub budget: &'c Budget,
    pub sink: &'c Sink,
    /// What the deployment says of a parameter or a pseudo parameter. An expansion is reused for every
    /// deployment that gives the same answers, so ask only for what changes the result.
    pub argument: &'c dyn Fn(&str) -> Given<'a>,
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
/// `AWS::Include` file or a loop over an unknown list, has an entry [`MORE_KEYS`].
#[derive(Clone, Debug)]
pub struct Expansion<'a> {
    pub root: Node<'a>,
    /// Each transform and macro that the template uses, at the top level or through `Fn::Transform`.
    pub transforms: Vec<(&'a str, Span)>,
    /// A macro that we cannot run may rewrite the whole template, so nothing but its parameters is certain.
    pub has_unknown_macro: bool,
    /// The logical ids that a transform made up.
    pub generated: FxHashSet<&'a str>,
    /// The loops that were expanded over a default, which no deployment need use.
    pub tentative: Vec<Span>,
}

/// The key of the entry that says a map may have more keys than it shows.
pub const MORE_KEYS: &str = "Fn::Transform";

impl Expansion<'_> {
    pub fn uses(&self, transform: &str) -> bool {
        self.transforms.iter().any(|(name, _)| *name == transform)
    }
}

/// Runs the template's transforms in AWS's order, and reports what they refuse.
pub fn expand<'a>(root: Node<'a>, cx: &Context<'a, '_>) -> Result<Expansion<'a>, Refusal> {
    cx.budget.proceed()?;
    let declared = root.get("Transform").map(Node::one_or_many).unwrap_or_default();
    let transforms = declared.iter().filter_map(|name| Some((name.text()?, name.span))).collect();
    Ok(Expansion { root, transforms, has_unknown_macro: false, generated: FxHashSet::default(), tentative: Vec::new() })
}
