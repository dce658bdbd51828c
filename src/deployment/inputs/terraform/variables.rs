//! Where variables get their values: tfvars files, a calling module, or their defaults.

use hcl_edit::expr::{Expression, FuncCall, Object};
use rustc_hash::FxHashMap;

use super::eval::{Evaluator, Scope, number_data};
use super::module::{Declaration, Instance, Module, Modules, folder_of};
use super::value::{self, Data, Member, Members, Value};
use super::{encoding, hcl};
use crate::budget::Refusal;
use crate::deployment::inputs::classify::file_name;
use crate::source::{self, SourceFile, Span};

/// Defaults that only ask to be overridden, in lower case and without punctuation.
const PLACEHOLDERS: [&str; 6] = ["", "changeme", "replaceme", "placeholder", "todo", "tbd"];

#[derive(Clone, Default)]
pub struct Given {
    pub values: FxHashMap<String, Value>,
    /// False if a file could not be read, so that any default may be overridden.
    pub is_complete: bool,
}

pub struct ValueFile<'h> {
    path: &'h str,
    /// The folders of the root modules that it is for.
    owners: Vec<&'h str>,
    given: Given,
}

impl ValueFile<'_> {
    /// Terraform reads it without being told to.
    fn is_automatic(&self, module: &Module) -> bool {
        let name = file_name(self.path).trim_end_matches(".json");
        (name == "terraform.tfvars" || name.ends_with(".auto.tfvars")) && folder_of(self.path) == module.folder
    }
}

/// In the order in which later ones win.
pub fn read_files<'h>(
    evaluator: &Evaluator,
    sources: &[&SourceFile<'h>],
    modules: &'h Modules,
) -> Result<Vec<ValueFile<'h>>, Refusal> {
    let mut files = Vec::new();
    for source in sources {
        evaluator.budget.proceed()?;
        let values = read_values(evaluator, source);
        let given = Given { is_complete: values.is_some(), values: values.unwrap_or_default() };
        files.push(ValueFile { path: source.path, owners: owners(source.path, &given, modules), given });
    }
    files.sort_by_key(|file| (!file_name(file.path).starts_with("terraform.tfvars"), file.path));
    Ok(files)
}

fn read_values(evaluator: &Evaluator, file: &SourceFile) -> Option<FxHashMap<String, Value>> {
    let Evaluator { arena, files, sink, budget, .. } = *evaluator;
    if file.path.ends_with(".json") {
        let Ok(document) = source::parse_file(arena, files.get(file.id), budget) else {
            sink.unchecked(file.head(), "this file is not valid JSON, so the variables are unknown");
            return None;
        };
        return Some(
            document
                .root
                .entries()
                .iter()
                .map(|entry| (entry.key.to_owned(), encoding::from_tree(&entry.value)))
                .collect(),
        );
    }
    let body = hcl::parse(evaluator, file, hcl_edit::parser::parse_body)?;
    let nothing = Module::default();
    let instance = Instance::root(&nothing, Given::default());
    let scope = Scope::new(evaluator, &instance, file.id);
    Some(body.attributes().map(|attribute| (attribute.key.as_str().to_owned(), scope.eval(&attribute.value))).collect())
}

/// The root module in whose folder a file lies, or else those that declare all of its names.
fn owners<'h>(path: &str, given: &Given, modules: &'h Modules) -> Vec<&'h str> {
    let folder = folder_of(path) + "/";
    let holds = |module: &&Module| {
        module.folder.is_empty() || folder.strip_prefix(&module.folder).is_some_and(|rest| rest.starts_with('/'))
    };
    let declared =
        |module: &Module| given.values.keys().filter(|name| module.variables.contains_key(name.as_str())).count();
    match modules.roots().filter(holds).max_by_key(|module| module.folder.len()) {
        Some(module) if declared(module) > 0 || !given.is_complete => vec![&module.folder],
        _ if given.values.is_empty() => Vec::new(),
        _ => modules
            .roots()
            .filter(|module| declared(module) == given.values.len())
            .map(|module| &*module.folder)
            .collect(),
    }
}

/// The ways in which a root module is applied: the file given with `-var-file`, and the values.
pub fn runs<'h>(root: &Module, files: &[ValueFile<'h>]) -> impl Iterator<Item = (Option<&'h str>, Given)> {
    let own = files.iter().filter(|file| file.owners.contains(&&*root.folder));
    let (automatic, chosen): (Vec<_>, Vec<_>) = own.partition(|file| file.is_automatic(root));
    // Where each environment has a file, the defaults alone are not a deployment.
    let is_applied_bare =
        chosen.is_empty() || automatic.iter().any(|file| file_name(file.path).starts_with("terraform."));
    let choices = is_applied_bare.then_some(None).into_iter().chain(chosen.into_iter().map(Some));
    choices.map(move |choice| {
        let mut given = Given { is_complete: true, ..Given::default() };
        for file in automatic.iter().chain(&choice) {
            if !file.given.is_complete {
                given = Given::default();
            }
            given.values.extend(file.given.values.clone());
        }
        (choice.map(|file| file.path), given)
    })
}

fn is_placeholder(default: &Value) -> bool {
    let is_filler = |text: &str| {
        text.starts_with('<') || PLACEHOLDERS.contains(&&*text.replace(['_', '-', ' '], "").to_lowercase())
    };
    default.is_null()
        || default.text().is_some_and(|text| is_filler(&text))
        || default.items().is_some_and(<[_]>::is_empty)
        || default.members().is_some_and(Members::is_empty)
}

impl Scope<'_, '_> {
    pub fn variable(&self, name: &str, declaration: &Declaration) -> Value {
        let Instance { given, address, .. } = self.instance;
        let setting = |name| declaration.attribute(name).map(|expression| self.eval(expression));
        let default = setting("default").map(|default| {
            // A calling module shows all that it gives; `-var` and `TF_VAR_` do not show.
            let is_doubtful = !given.is_complete || (address.is_empty() && is_placeholder(&default));
            if is_doubtful { default.blurred().at(default.span) } else { default }
        });
        let takes_null = setting("nullable").and_then(|nullable| nullable.truth()) != Some(false);
        let given = given.values.get(name).filter(|value| takes_null || !value.is_null());
        if setting("sensitive").and_then(|sensitive| sensitive.truth()) == Some(true) {
            given.into_iter().chain(&default).for_each(|value| self.keep_secret(value));
        }
        let value = given.cloned().or(default).unwrap_or_else(|| Data::Unknown.at(declaration.header()));
        match declaration.attribute("type") {
            Some(ty) => self.convert(value, ty),
            None => value,
        }
    }

    pub fn keep_secret(&self, value: &Value) {
        if self.spend(value.weight, value.span) {
            self.evaluator.sink.secret(Some(value.span), &value.text().unwrap_or_default());
            value.pairs().into_iter().flatten().for_each(|(_, member)| self.keep_secret(&member));
        }
    }

    /// Makes a value fit a variable's type.
    fn convert(&self, value: Value, ty: &Expression) -> Value {
        let span = value.span;
        let data = match ty {
            _ if value.is_null() => None,
            _ if !self.spend(value.weight, span) => Some(Data::Unknown),
            Expression::Variable(name) => match (name.as_str(), &value.data) {
                ("string", Data::Bool(_) | Data::Number(_)) => value.text().map(|text| Data::text(&text, span)),
                ("number", Data::Text(_)) => Some(number_data(value.number())),
                ("bool", Data::Text(_)) => value.truth().map(Data::Bool),
                _ => None,
            },
            Expression::FuncCall(call) => self.convert_collection(&value, call),
            _ => None,
        };
        data.map_or(value, |data| data.at(span))
    }

    fn convert_collection(&self, value: &Value, ty: &FuncCall) -> Option<Data> {
        let inner = ty.args.get(0)?;
        let items = || Some(value.items()?.iter().map(|item| self.convert(item.clone(), inner)).collect::<Vec<_>>());
        let converted = |member: &Member| Member { value: self.convert(member.value.clone(), inner), ..*member };
        match (ty.name.name.as_str(), value.members()) {
            ("list", _) => Some(items().map_or(Data::UnknownList, |items| Data::List(items.into()))),
            ("set", _) => Some(items().map_or(Data::UnknownList, |items| value::set_of(&items))),
            ("map", Some(members)) => Some(Data::Map(
                members.iter().map(|(key, member)| (key.clone(), converted(member))).collect::<Members>().into(),
            )),
            ("object", Some(members)) => {
                Some(Data::Map(self.convert_object(members, inner.as_object()?, value.span).into()))
            }
            ("map" | "object", None) if !value.is_map() => Some(Data::unknown_map()),
            _ => None,
        }
    }

    /// Drops the members that the type lacks, and fills in its optional ones.
    fn convert_object(&self, members: &Members, attributes: &Object, span: Span) -> Members {
        let converted = attributes.iter().filter_map(|(key, ty)| {
            let name = key.as_ident()?.as_str();
            let optional = ty.expr().as_func_call().filter(|call| call.name.name.as_str() == "optional");
            let member = members.get(name).filter(|member| !member.value.is_null()).cloned().unwrap_or_else(|| {
                let default = optional.and_then(|call| call.args.get(1));
                Member::new(self.span(key), default.map_or(Data::Null.at(span), |default| self.eval(default)))
            });
            let ty = optional.and_then(|call| call.args.get(0)).unwrap_or(ty.expr());
            Some((name.to_owned(), Member { value: self.convert(member.value, ty), ..member }))
        });
        converted.collect()
    }
}
