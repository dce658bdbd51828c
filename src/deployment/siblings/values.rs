//! The kind of a value that one stack imports from another. Its text stays unknown.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Target, may_agree};
use crate::budget::Refusal;
use crate::deployment::prepare::Prepared;
use crate::deployment::{Inputs, OtherSide, Run, evaluate};
use crate::diagnostic::Doubt;
use crate::eval::{Arenas, Import, Session, Source, Unknown, Value};
use crate::registry::{Attribute, Form, Shape};

/// More stacks than this with one export or one name are not told apart.
const MOST_NAMESAKES: usize = 256;
/// AWS takes no longer logical id, and no longer name of a stack or an export.
const LONGEST_NAME: usize = 255;

/// How a string that a stack puts together may start, and what it then is.
static FORMS: LazyLock<[(&str, Attribute); 2]> = LazyLock::new(|| {
    let of = |form| Attribute { form, shape: Shape::Scalar, ..Attribute::default() };
    [("arn:", of(Form::Arn { service: "".into() })), ("https://", of(Form::Prefixed("https://".into())))]
});

/// What an output is known to be. It outlives the session that worked it out.
#[derive(Clone)]
enum Kind {
    Reference { index: usize, name: String, type_name: String, attribute: Option<String>, facts: &'static Attribute },
    Text(&'static Attribute),
}

impl Kind {
    fn of(value: Value, session: &Session) -> Option<Self> {
        let Some(Source::Resource { index, name, type_name, attribute, .. }) = value.unknown().map(|it| it.source)
        else {
            let form = FORMS.iter().find(|(start, _)| value.known_start().starts_with(start));
            return form.map(|(_, facts)| Self::Text(facts));
        };
        let of_type = session.registry.resource_type(type_name, None)?;
        let facts = match attribute {
            Some(attribute) => of_type.attributes.iter().find(|it| it.name == attribute)?,
            None => &of_type.reference,
        };
        if value.shape() != Shape::Scalar || name.len() > LONGEST_NAME {
            return None;
        }
        let (name, type_name, attribute) = (name.to_owned(), type_name.to_owned(), attribute.map(str::to_owned));
        Some(Self::Reference { index, name, type_name, attribute, facts })
    }
}

struct Offer<'a> {
    from: Target<'a>,
    /// Tells its stack from every other, and from those of the importer's tree, whose labels start with no `/`.
    label: String,
    kind: Option<Kind>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Export(String),
    /// By the names of the stack and of the output.
    Output(String, String),
}

/// All that the stacks of a request's assemblies give to others.
#[derive(Default)]
pub struct Exported<'a>(FxHashMap<Key, Vec<Offer<'a>>>);

impl<'a> Exported<'a> {
    /// Evaluates the outputs of each stack. What that finds is left for the stack's own run to report.
    pub fn gather(inputs: Inputs<'a>, templates: &[Prepared], runs: &[Run<'a>]) -> Result<Self, Refusal> {
        let mut exported = Self::default();
        let imports = |text: &str| text.contains("ImportValue") || text.contains("GetStackOutput");
        let stacks: Vec<_> = runs.iter().filter_map(|run| Some((run, Target::of(run)?))).collect();
        if stacks.len() < 2 || !inputs.files.all().iter().any(|file| imports(file.text)) {
            return Ok(exported);
        }
        for (number, (run, from)) in stacks.into_iter().enumerate() {
            let arenas = Arenas::default();
            let session = arenas.session(inputs.files, inputs.request.registry, inputs.budget);
            let Some(root) = evaluate(inputs, templates, run, &arenas, session, OtherSide::default())? else {
                continue;
            };
            for stack in root.stacks().into_iter().filter(|stack| stack.is_in_account && stack.doubt.is_none()) {
                for output in stack.cx.stack.outputs() {
                    let value = if stack.cx.template.expansion.has_unknown_macro { None } else { output.value.only() };
                    let kind = value.and_then(|value| Kind::of(value, session));
                    let owner = match value.and_then(|value| value.unknown()).map(|unknown| unknown.source) {
                        Some(Source::Resource { stack, .. }) => stack,
                        _ => 0,
                    };
                    let names = output.export.iter().flat_map(|name| name.each()).filter_map(|name| name.text());
                    let names = names.filter(|name| name.len() <= LONGEST_NAME);
                    let mut keys: Vec<_> = names.map(|name| Key::Export(name.to_owned())).collect();
                    if stack.label.is_empty() && from.stack.len().max(output.declaration.name.len()) <= LONGEST_NAME {
                        keys.push(Key::Output(from.stack.to_owned(), output.declaration.name.to_owned()));
                    }
                    for key in keys {
                        let offer = Offer { from, label: format!("/{number}/{owner}"), kind: kind.clone() };
                        exported.0.entry(key).or_default().push(offer);
                    }
                }
            }
            session.proceed()?;
        }
        Ok(exported)
    }

    /// The runs, each with what it surely imports.
    pub fn give_to(&'a self, runs: &[Run<'a>]) -> Vec<Run<'a>> {
        if self.0.is_empty() {
            return runs.to_vec();
        }
        let imports = |run| Target::of(run).map(|into| Imports { exported: self, into, guesses: false });
        runs.iter().map(|run| Run { imports: imports(run), ..run.clone() }).collect()
    }

    /// Once more, the runs that may import from a stack which may as well go elsewhere.
    pub fn guess_for(&'a self, runs: &[Run<'a>]) -> Vec<Run<'a>> {
        let mut givers: Vec<_> = self.0.values().flatten().map(|offer| offer.from).collect();
        givers.sort_by_key(|from| (from.stage.manifest, from.account, from.region));
        givers.dedup_by_key(|from| (from.stage.manifest, from.account, from.region));
        let again = |run: &Run<'a>| {
            let into = Target::of(run)?;
            givers.iter().find(|from| may_meet(from, &into) && !surely_meet(from, &into))?;
            let imports = Some(Imports { exported: self, into, guesses: true });
            Some(Run { imports, doubt: Some(Doubt::Guess), is_extra: true, ..run.clone() })
        };
        runs.iter().filter_map(again).collect()
    }
}

fn may_meet(a: &Target, b: &Target) -> bool {
    a.stage.assembly == b.stage.assembly && may_agree(a.account, b.account) && may_agree(a.region, b.region)
}

/// The CDK itself takes two stacks of a stage that leave the same things open to go to one place, and wires them so.
fn surely_meet(a: &Target, b: &Target) -> bool {
    let is_known = a.account.is_some() && a.region.is_some();
    (a.account, a.region) == (b.account, b.region) && (is_known || a.stage.manifest == b.stage.manifest)
}

/// What one run may import.
#[derive(Clone, Copy)]
pub struct Imports<'a> {
    exported: &'a Exported<'a>,
    into: Target<'a>,
    guesses: bool,
}

impl<'a> Imports<'a> {
    /// None unless exactly one stack gives it.
    pub fn kind_of(&self, import: Import<'a>, session: &Session<'a>) -> Option<Unknown<'a>> {
        let text = |value: Option<Value<'a>>| Some(value?.text()?.to_owned());
        let (key, place) = match import {
            Import::Export(name) => (Key::Export(text(name.only())?), self.into),
            Import::Output(read) => {
                let key = Key::Output(text(read.get("StackName").only())?, text(read.get("OutputName").only())?);
                (key, self.place_of(read)?)
            }
        };
        let offers = self.exported.0.get(&key).filter(|offers| offers.len() <= MOST_NAMESAKES)?;
        let mut offers: Vec<_> = offers.iter().filter(|offer| may_meet(&offer.from, &place)).collect();
        if !self.guesses || offers.iter().any(|offer| surely_meet(&offer.from, &place)) {
            offers.retain(|offer| surely_meet(&offer.from, &place));
        }
        let [offer] = offers[..] else { return None };
        // A stack that imports from itself is told so.
        if (offer.from.stack, offer.from.region) == (self.into.stack, self.into.region)
            && offer.from.account == self.into.account
        {
            return None;
        }
        let (source, facts) = match offer.kind.as_ref()? {
            Kind::Text(facts) => (Source::Import, *facts),
            Kind::Reference { index, name, type_name, attribute, facts } => {
                let (stack, attribute) = (session.scope_of(&offer.label), attribute.as_deref());
                (Source::Resource { stack, index: *index, name, type_name, attribute }, *facts)
            }
        };
        let mut unknown = Unknown::new(Shape::Scalar, source);
        unknown.facts = Some(facts);
        Some(unknown)
    }

    /// Where `Fn::GetStackOutput` looks.
    fn place_of(&self, read: Value<'a>) -> Option<Target<'a>> {
        let mut place = self.into;
        if !read.lacks("Region") {
            place.region = Some(read.get("Region").only()?.text()?);
        }
        if !read.lacks("RoleArn") {
            let mut known = read.get("RoleArn").only()?.known_parts();
            place.account = Some(known.find_map(|part| Some(part.split_once(":iam::")?.1.split_once(':')?.0))?);
        }
        Some(place)
    }
}
