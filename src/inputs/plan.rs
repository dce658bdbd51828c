//! What a request's files amount to: templates, and calls that bind values to them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cdk::Synthesized;
use super::tags::Tags;
use crate::diagnostic::Waivers;
use crate::report::FileKind;
use crate::source::{Document, FileId, Node, Span};

#[derive(Debug, Default)]
pub struct Plan<'a> {
    /// By file index.
    pub kinds: Vec<FileKind>,
    pub templates: Vec<TemplateSource<'a>>,
    /// By file index, the first template that the file holds.
    pub first_templates: Vec<Option<TemplateId>>,
    pub calls: Vec<Call<'a>>,
    /// Templates by the last name of the URL under which the CDK uploads them: `<hash>.json`.
    pub assets: FxHashMap<&'a str, TemplateId>,
    pub synthesized: Synthesized<'a>,
    /// The heredocs and files that Terraform fills in to make templates.
    pub filled: Vec<Span>,
    /// Every tree that was read, for the paths of findings.
    pub roots: Vec<Node<'a>>,
    /// What the project files say: the files that they leave out, each file's regions, and their exceptions.
    pub excluded: FxHashSet<FileId>,
    pub regions: FxHashMap<FileId, &'a [&'a str]>,
    pub waivers: Waivers,
    /// The files whose regions or values a project file may choose.
    pub steered: FxHashSet<FileId>,
}

impl<'a> Plan<'a> {
    /// The tree of a file that is a template and parses.
    pub fn template_in(&self, file: FileId) -> Option<Node<'a>> {
        self.templates[self.first_templates[file.index()]?].root()
    }
}

/// An index into [`Plan::templates`].
pub type TemplateId = usize;

/// A file may hold several templates, as Terraform does, or one that is filled in several ways.
#[derive(Debug)]
pub struct TemplateSource<'a> {
    pub file: FileId,
    /// None if it does not parse, which has been reported.
    pub document: Option<Document<'a>>,
    /// The size of the text that AWS would get.
    pub bytes: usize,
    /// A tool wrote it, so nobody can act on remarks about its style.
    pub is_generated: bool,
    /// Another tool seems to fill it in, so it is listed as unchecked. Only what a pack forbids under lock is judged.
    pub is_left_out: bool,
}

impl<'a> TemplateSource<'a> {
    pub fn root(&self) -> Option<Node<'a>> {
        self.document.as_ref().map(|document| document.root)
    }
}

/// Who says that a call is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Terraform, a CDK manifest, or a project file that gives no values.
    #[default]
    Tool,
    /// The request's parameter sets, or a project file's.
    Listed,
    /// A parameter file that nothing lists, or the settings of taskcat or Sceptre.
    Found,
}

/// One deployment of a root template: a parameter set, a Terraform resource or a CDK stack.
#[derive(Clone, Debug, Default)]
pub struct Call<'a> {
    /// What findings call it.
    pub name: String,
    /// None if nothing says which. It is then guessed among the root templates, by the arguments' names.
    pub template: Option<TemplateId>,
    /// The URL or foreign path, with its place, if the template was matched by no more than its end.
    pub matched_url: Option<(&'a str, Span)>,
    /// Where the call is written. What it lacks is reported there, or else at the declaration.
    pub site: Option<Span>,
    /// Names are unique.
    pub arguments: Vec<Argument<'a>>,
    /// More values may be given than are seen here, so one that is left out is unknown, not missing.
    pub is_partial: bool,
    /// The tool that deploys it drops values that the template does not declare.
    pub drops_undeclared: bool,
    pub origin: Origin,
    pub region: Option<&'a str>,
    /// Where it has no one region, all that it goes to.
    pub regions: &'a [&'a str],
    /// The parameter file, or the tool's settings, that it is read from.
    pub file: Option<FileId>,
    pub account_id: Option<&'a str>,
    pub stack_name: Option<&'a str>,
    /// For a stack of a CDK app.
    pub stage: Option<Stage<'a>>,
    pub capabilities: Option<Vec<&'a str>>,
    pub change_set: ChangeSet,
    pub tags: Tags<'a>,
}

/// The stacks that one CDK manifest lists.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    pub manifest: FileId,
    /// The folder of the app's whole assembly.
    pub assembly: &'a str,
}

/// Whether the tool that deploys a stack goes through a change set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ChangeSet {
    #[default]
    Unknown,
    Used,
    Skipped,
}

impl Call<'_> {
    /// It was merely found among the files, and nothing but its names and its path says which template it is for.
    pub fn is_unpaired(&self) -> bool {
        self.origin == Origin::Found && self.template.is_none()
    }

    pub fn names(&self) -> Vec<&str> {
        self.arguments.iter().map(|argument| argument.name).collect()
    }

    /// A place in the file that makes it.
    pub fn place(&self) -> Option<Span> {
        self.site.or(self.arguments.iter().find_map(|argument| argument.name_span))
    }
}

/// One value for one parameter. Values that stand in the request itself have no spans.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub name: &'a str,
    pub name_span: Option<Span>,
    pub value: ArgumentValue<'a>,
    /// Where the value was first written, however many variables it went through.
    pub span: Option<Span>,
    /// The caller keeps it secret, even from a parameter without `NoEcho`.
    pub is_secret: bool,
    /// Why the tool sends something else than what seems to be written, in sentences.
    pub surprise: Option<&'static str>,
}

impl<'a> Argument<'a> {
    pub fn new(name: &'a str, name_span: Span, value: ArgumentValue<'a>, span: Span) -> Self {
        Self { name, name_span: Some(name_span), value, span: Some(span), is_secret: false, surprise: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentValue<'a> {
    /// As the API would get it: a list is one comma-joined string.
    Text(&'a str),
    /// Known only at deploy time.
    Unknown,
    /// `UsePreviousValue`: what the stack has now.
    Previous,
    /// A list or a map, which the API refuses. For a list of scalars, the members joined with commas.
    /// Binding reports it, since only then is it known whether the value is a secret.
    NotText { joined: Option<&'a str> },
}
