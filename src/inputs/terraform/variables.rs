//! Where variables get their values: tfvars files, a calling module, or their defaults.

use rustc_hash::{FxHashMap, FxHashSet};

use super::decoding::Encoding;
use super::eval::{Interpreter, Scope};
use super::module::{Declaration, Instance, Module, Modules};
use super::secrets::is_sensitive;
use super::sources::folder_of;
use super::value::{Data, Members, Value};
use crate::budget::Refusal;
use crate::source::{SourceFile, file_name};

/// Defaults that only ask to be overridden, in lower case and without punctuation.
const PLACEHOLDERS: [&str; 6] = ["", "changeme", "replaceme", "placeholder", "todo", "tbd"];

#[derive(Clone, Default)]
pub struct GivenValues {
    pub values: FxHashMap<String, Value>,
    /// False if a file could not be read, so that any default may be overridden.
    pub is_complete: bool,
}

pub struct ValueFile<'h> {
    path: &'h str,
    /// The folders of the root modules that it is for.
    owners: Vec<&'h str>,
    given: GivenValues,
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
    interpreter: &Interpreter,
    sources: &[&SourceFile<'h>],
    modules: &'h Modules,
) -> Result<Vec<ValueFile<'h>>, Refusal> {
    // A name that no module is seen to declare may be sensitive in a file that was not read.
    let variables = || modules.all().flat_map(Module::variables);
    let mut public: FxHashSet<_> = variables().map(|variable| variable.labels[0]).collect();
    for variable in variables().filter(|variable| is_sensitive(variable)) {
        public.remove(variable.labels[0]);
    }
    let (mut files, nothing) = (Vec::new(), Module::default());
    let nowhere = Instance::root(&nothing, GivenValues::default());
    for source in sources {
        interpreter.budget.proceed()?;
        let scope = Scope::new(interpreter, &nowhere, source.id);
        let values = read_values(&scope, source);
        // Even a value that another file overrides may share a line with a finding.
        for (_, value) in values.iter().flatten().filter(|(name, _)| !public.contains(name.as_str())) {
            scope.mask_place(value);
        }
        let given = GivenValues { is_complete: values.is_some(), values: values.unwrap_or_default() };
        files.push(ValueFile { path: source.path, owners: owners(source.path, &given, modules), given });
    }
    files.sort_by_key(|file| (!file_name(file.path).starts_with("terraform.tfvars"), file.path));
    Ok(files)
}

fn read_values(scope: &Scope, file: &SourceFile) -> Option<FxHashMap<String, Value>> {
    let interpreter = scope.interpreter;
    if !file.path.ends_with(".json") {
        let body = interpreter.parser.body(file).inspect_err(|fault| fault.report(interpreter, file)).ok()?;
        return Some(body.attributes().map(|it| (it.key.as_str().to_owned(), scope.eval(&it.value))).collect());
    }
    let values = scope.contents(file, file.head()).and_then(|text| scope.decode(Encoding::Json, &text));
    let Some(members) = values.as_ref().and_then(Value::members) else {
        interpreter
            .sink
            .unchecked(file.head(), "this file is not one JSON object that can be read, so the variables are unknown");
        return None;
    };
    Some(members.iter().map(|(name, member)| (name.to_owned(), member.value.clone())).collect())
}

/// The root module in whose folder a file lies, or else those that declare all of its names.
fn owners<'h>(path: &str, given: &GivenValues, modules: &'h Modules) -> Vec<&'h str> {
    let folder = folder_of(path) + "/";
    let holds = |module: &&Module| {
        module.folder.is_empty() || folder.strip_prefix(&module.folder).is_some_and(|rest| rest.starts_with('/'))
    };
    let declared = |module: &Module| given.values.keys().filter(|name| module.variable(name).is_some()).count();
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
pub fn runs<'h>(root: &Module, files: &[ValueFile<'h>]) -> impl Iterator<Item = (Option<&'h str>, GivenValues)> {
    let own = files.iter().filter(|file| file.owners.contains(&&*root.folder));
    let (automatic, chosen): (Vec<_>, Vec<_>) = own.partition(|file| file.is_automatic(root));
    // Where each environment has a file, the defaults alone are not a deployment.
    let is_applied_bare =
        chosen.is_empty() || automatic.iter().any(|file| file_name(file.path).starts_with("terraform."));
    let mut choices: Vec<_> = chosen.into_iter().map(Some).collect();
    if is_applied_bare {
        choices.insert(0, None);
    }
    choices.into_iter().map(move |choice| {
        let mut given = GivenValues { is_complete: true, ..GivenValues::default() };
        for file in automatic.iter().chain(&choice) {
            if !file.given.is_complete {
                given = GivenValues::default();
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
    pub fn variable(&self, declaration: &Declaration) -> Value {
        self.once(declaration.header, || self.in_file(declaration.header.file).work_out(declaration))
    }

    fn work_out(&self, declaration: &Declaration) -> Value {
        let Instance { given, address, .. } = self.instance;
        let is_secret = is_sensitive(declaration);
        let kept = |value: Value| if is_secret { self.keep_secret(value) } else { value };
        let default = self.setting(declaration, "default").map(kept).map(|default| {
            // A calling module shows all that it gives; `-var` and `TF_VAR_` do not show.
            let is_doubtful = !given.is_complete || (address.is_empty() && is_placeholder(&default));
            if is_doubtful { default.blurred().at(default.span) } else { default }
        });
        let takes_null = self.setting(declaration, "nullable").and_then(|nullable| nullable.truth()) != Some(false);
        let given = given.values.get(declaration.labels[0]).filter(|value| takes_null || !value.is_null());
        let value = given.cloned().map(kept).or(default).unwrap_or_else(|| Data::Unknown.at(declaration.header));
        match declaration.attributes.get("type") {
            Some(&(file, ty)) => self.convert(&value, &self.in_file(file).declared_type(ty)),
            None => value,
        }
    }
}
