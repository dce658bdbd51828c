//! Tells what each file is, and reads from them the templates and the calls.

pub mod capabilities;
mod cdk;
mod classify;
pub mod declared;
mod named;
mod parameters;
mod placeholder;
pub mod plan;
mod project;
mod relevance;
mod role;
mod sets;
mod signs;
pub mod tags;
mod terraform;
#[cfg(test)]
mod tests;
mod text;
mod unfilled;
mod wrappers;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Budget, Refusal};
use crate::diagnostic::Sink;
use crate::report::FileKind;
use crate::request::Request;
use crate::rules::syntax;
use crate::source::{self, Document, FileId, Files, Node, ParseError, SourceFile};
use plan::{Call, Plan, TemplateId, TemplateSource};
pub use project::{MALFORMED_PROJECT, PROJECT_FILES, PROJECT_SCHEMA, companions, is_settings_file};
pub use relevance::{is_in_foreign_folder, is_worth_reading};
use role::Role;
pub use sets::check_count;
pub use signs::{opens_as_template, shows_template};

type Parsed<'a> = Result<Document<'a>, ParseError>;

/// Reads the request's files into a plan. `arenas` has one arena for each thread that may be used, and one more.
pub fn discover<'a>(
    request: &'a Request,
    files: &Files<'a>,
    arenas: &'a mut [Bump],
    budget: &Budget,
    sink: &Sink,
    has_locks: bool,
) -> Result<Plan<'a>, Refusal> {
    let given_roles = sets::given_roles(request, files, budget)?;
    let (arena, arenas) = arenas.split_first_mut().expect("the caller makes at least two arenas");
    let is_alone = request.is_one_given_file();
    let classify = |arena: &'a Bump, file: &SourceFile<'a>| {
        classify::classify(arena, file, given_roles[file.id.index()], is_alone, budget)
    };
    let (roles, parsed) = crate::parallel::map_in(files.all(), arenas, classify).into_iter().unzip();
    budget.proceed()?;

    let count = files.all().len();
    let plan = Plan { kinds: vec![FileKind::Other; count], first_templates: vec![None; count], ..Plan::default() };
    let (template_ids, call_counts) = (vec![None; count], vec![0; count]);
    let (merged, unmerged) = Default::default();
    let mut discovery =
        Discovery { arena, files, budget, sink, roles, parsed, template_ids, call_counts, merged, unmerged, plan };
    let projects = project::read(request, &mut discovery, &given_roles, has_locks)?;
    // Before the rest, since a file that Terraform fills in is no template as it stands.
    terraform::read(&mut discovery)?;
    wrappers::rain::set_modules_aside(&mut discovery);
    let claimed = project::claim(request, &mut discovery, &projects)?;
    named::follow(&mut discovery)?;
    cdk::skip_empty_stacks(&mut discovery);
    wrappers::fragments::open(&mut discovery)?;
    for file in discovery.with_role(Role::Template) {
        discovery.template(file.id)?;
    }
    wrappers::read(&mut discovery)?;
    sets::read(request, &mut discovery, &claimed)?;
    cdk::read(&mut discovery)?;
    discovery.note_suspects()?;
    Ok(discovery.plan)
}

/// The request's files while they are being read into a plan.
struct Discovery<'a, 'r> {
    arena: &'a Bump,
    files: &'r Files<'a>,
    budget: &'r Budget,
    sink: &'r Sink,
    /// By file index, as are the next three.
    roles: Vec<Role>,
    parsed: Vec<Option<Parsed<'a>>>,
    template_ids: Vec<Option<TemplateId>>,
    /// The calls of the templates in each file.
    call_counts: Vec<usize>,
    /// By their fragments, the templates that a project file merges.
    merged: FxHashMap<Vec<FileId>, TemplateId>,
    /// The files that seem to be fragments though no project file says so. They may use names that they lack.
    unmerged: FxHashSet<FileId>,
    plan: Plan<'a>,
}

impl<'a, 'r> Discovery<'a, 'r> {
    fn role(&self, file: FileId) -> Role {
        self.roles[file.index()]
    }

    /// In the order of their paths, so that the order in which they were sent decides nothing.
    fn with_role(&self, role: Role) -> Vec<&'r SourceFile<'a>> {
        let mut found: Vec<_> = self.files.all().iter().filter(|file| self.role(file.id) == role).collect();
        found.sort_unstable_by_key(|file| file.path);
        found
    }

    /// Those that are no templates, and that nothing has read or left out so far.
    fn unclaimed(&self) -> Vec<&'r SourceFile<'a>> {
        let is_free = |file: &&SourceFile| {
            matches!(self.role(file.id), Role::Other | Role::Values | Role::Suspect(_))
                && self.plan.kinds[file.id.index()] == FileKind::Other
                && !self.plan.excluded.contains(&file.id)
                && !is_in_foreign_folder(file.path)
        };
        let mut found: Vec<_> = self.files.all().iter().filter(is_free).collect();
        found.sort_unstable_by_key(|file| file.path);
        found
    }

    fn set_kind(&mut self, file: FileId, kind: FileKind) {
        self.plan.kinds[file.index()] = kind;
    }

    /// Takes a file as a part of what another says, so that it is not judged by itself too.
    fn absorb(&mut self, file: FileId, kind: FileKind) {
        self.roles[file.index()] = Role::Other;
        self.set_kind(file, kind);
    }

    /// Each file is parsed at most once.
    fn parse(&mut self, file: FileId) -> &Parsed<'a> {
        self.parsed[file.index()]
            .get_or_insert_with(|| source::parse_file(self.arena, self.files.get(file), self.budget))
    }

    fn root(&mut self, file: FileId) -> Option<Node<'a>> {
        self.parse(file).as_ref().ok().map(|document| document.root)
    }

    /// Takes a file, as it stands, for a template.
    fn template(&mut self, file: FileId) -> Result<TemplateId, Refusal> {
        if let Some(id) = self.template_ids[file.index()] {
            return Ok(id);
        }
        let parsed = self.parse(file).clone();
        let id = self.add_template(file, parsed, self.files.get(file).text.len())?;
        self.template_ids[file.index()] = Some(id);
        self.set_kind(file, FileKind::Template);
        Ok(id)
    }

    fn add_template(&mut self, file: FileId, parsed: Parsed<'a>, bytes: usize) -> Result<TemplateId, Refusal> {
        let document = self.admit_document(file, parsed)?;
        Ok(self.push_template(file, document, bytes))
    }

    /// Reports a template's text that does not parse, and hides the secrets of one that does.
    fn admit_document(&mut self, file: FileId, parsed: Parsed<'a>) -> Result<Option<Document<'a>>, Refusal> {
        Ok(match parsed {
            Ok(document) => {
                self.sink.hide(&document.hidden, self.files);
                self.plan.roots.push(document.root);
                let root = wrappers::rain::unwrapped(self, document.root).open_if(self.unmerged.contains(&file));
                Some(Document { root, ..document })
            }
            Err(ParseError::Refused(refusal)) => return Err(refusal),
            Err(ParseError::Syntax(error)) => {
                if !shows_template(self.files.get(file).text) {
                    // It may be a parameter file.
                    parameters::mask_line(self.files, self.sink, error.span);
                }
                syntax::report_error(&error, self.files, self.sink);
                None
            }
        })
    }

    fn push_template(&mut self, file: FileId, document: Option<Document<'a>>, bytes: usize) -> TemplateId {
        let root = document.as_ref().map(|document| document.root);
        let is_generated = root.is_some_and(|root| cdk::wrote(&root))
            || classify::folders(self.files.get(file).path)
                .any(|folder| matches!(folder, "cdk.out" | ".aws-sam" | ".serverless"));
        let id = self.plan.templates.len();
        self.plan.templates.push(TemplateSource { file, document, bytes, is_generated, is_left_out: false });
        self.plan.first_templates[file.index()].get_or_insert(id);
        id
    }

    fn add_call(&mut self, call: Call<'a>) -> Result<(), Refusal> {
        if let Some(template) = call.template {
            let count = &mut self.call_counts[self.plan.templates[template].file.index()];
            *count += 1;
            sets::check_count(*count, self.budget)?;
        }
        sets::check_total(self.plan.calls.len() + 1, self.budget)?;
        self.plan.calls.push(call);
        self.budget.proceed()
    }

    /// The file that another names by a path from its own folder or from one above, where a tool may be run.
    fn find_from(&self, from: FileId, path: &str) -> Option<FileId> {
        let own_path = self.files.get(from).path;
        let folders = own_path.rmatch_indices(['/', '\\']).map(|(end, _)| &own_path[..end]).chain([""]);
        folders.take(self.budget.limits.nesting).find_map(|folder| self.files.find(&format!("{folder}/{path}")))
    }

    /// The template that a URL, or a path from some unknown folder, ends in.
    fn find_template_by_tail(&self, url: &str) -> Option<FileId> {
        Some(self.files.locate(None, url, |file| self.role(file) == Role::Template)?.file)
    }

    /// Lists as unchecked the suspect files that nothing has claimed.
    fn note_suspects(&mut self) -> Result<(), Refusal> {
        for file in self.files.all() {
            let (Role::Suspect(suspicion), FileKind::Other) = (self.role(file.id), self.plan.kinds[file.id.index()])
            else {
                continue;
            };
            let mut span = file.head();
            match self.parsed[file.id.index()].take() {
                Some(Err(ParseError::Syntax(error))) => span = error.span,
                Some(Ok(document)) if document.root.get("Resources").is_some() && suspicion.is_filled_in() => {
                    let id = self.add_template(file.id, Ok(document), file.text.len())?;
                    self.plan.templates[id].is_left_out = true;
                    self.plan.first_templates[file.id.index()] = None;
                }
                _ => {}
            }
            self.sink.unchecked(span, suspicion.reason());
        }
        Ok(())
    }
}
