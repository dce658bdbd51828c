//! Terraform's `aws_cloudformation_stack` and `aws_cloudformation_stack_set`, as calls.

mod body;
mod collections;
mod decoding;
mod encoding;
mod eval;
mod format;
mod functions;
mod hcl;
mod module;
mod operators;
mod patches;
mod plan_file;
mod references;
mod scan;
mod secrets;
mod sources;
mod stack;
mod strings;
mod template;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Discovery;
use super::role::{Role, Suspicion};
use crate::budget::Refusal;
use crate::report::FileKind;
use crate::source::{self, SourceFile, file_name};
use body::BuiltTemplates;
use eval::{Interpreter, Scope};
use module::{Declaration, Instance, Module, Modules};
use sources::ModuleFolders;
use value::Member;

const STACK: &str = "aws_cloudformation_stack";
const STACK_SET: &str = "aws_cloudformation_stack_set";

pub fn read(discovery: &mut Discovery) -> Result<(), Refusal> {
    let mut templates = BuiltTemplates::default();
    for file in discovery.with_role(Role::TerraformPlan) {
        discovery.set_kind(file.id, FileKind::Terraform);
        plan_file::read(discovery, &mut templates, file)?;
    }
    let (sources, values) = (discovery.with_role(Role::Terraform), discovery.with_role(Role::TerraformValues));
    sources.iter().chain(&values).for_each(|file| discovery.set_kind(file.id, FileKind::Terraform));
    set_filled_files_aside(discovery, &sources)?;
    if !sources.iter().any(|file| file.text.contains(STACK)) {
        if let ([file], 1) = (discovery.files.all(), sources.len() + values.len()) {
            discovery.sink.unchecked(file.head(), format!("this Terraform file has no `{STACK}` to check"));
        }
        return Ok(());
    }

    let interpreter = Interpreter::new(discovery);
    let folders = ModuleFolders::new(&sources, &interpreter)?;
    let sources = folders.parse(&interpreter)?;
    let modules = Modules::new(&sources);
    let values: Vec<_> = values.into_iter().filter(|file| !folders.is_for_another(file.path)).collect();
    let value_files = variables::read_files(&interpreter, &values, &modules)?;
    let reached = FxHashSet::default();
    let mut walk = Walk { discovery, interpreter: &interpreter, modules: &modules, templates, run: None, reached };
    for root in modules.roots() {
        for (run, mut given) in variables::runs(root, &value_files) {
            walk.run = run;
            given.is_complete &= !modules.may_be_called(root);
            let cost = root.cost() + given.values.keys().map(|name| name.len() + size_of::<Member>()).sum::<usize>();
            let instance = Instance::root(root, given);
            walk.module(&instance, 0)?;
            let Some(first) = root.stacks().chain(root.calls()).next().map(|block| block.header) else { break };
            if !Scope::new(&interpreter, &instance, first.file).spend(cost, first) {
                break;
            }
        }
    }
    for module in modules.all().filter(|module| !walk.reached.contains(&*module.folder)) {
        for stack in module.stacks() {
            let reason = "no module that could be read makes this stack, or an override file that could not be read may change it";
            interpreter.sink.unchecked(stack.header, reason);
        }
    }
    for file in interpreter.read_files.take() {
        // Terraform passes these values on itself, so they are no parameter set of their own.
        if matches!(discovery.role(file), Role::Parameters | Role::Values) {
            discovery.absorb(file, FileKind::Terraform);
        }
    }
    discovery.budget.proceed()
}

/// Keeps what `templatefile()` reads from being checked as it stands, even if the call is never evaluated.
fn set_filled_files_aside(discovery: &mut Discovery, sources: &[&SourceFile]) -> Result<(), Refusal> {
    /// Each is held against every file.
    const MOST_PATHS: usize = 1_000;
    if sources.is_empty() {
        return Ok(());
    }
    let names: FxHashSet<_> = discovery.with_role(Role::Template).iter().map(|file| file_name(file.path)).collect();
    let calls = sources.iter().flat_map(|file| file.text.split("templatefile(").skip(1));
    let paths = calls.map(|call| call.split(',').next().unwrap_or(call).trim().trim_matches('"'));
    let mut seen = FxHashSet::default();
    for path in paths.filter(|path| names.contains(file_name(path)) && seen.insert(*path)).take(MOST_PATHS) {
        discovery.budget.proceed()?;
        if let Some(file) = discovery.find_template_by_tail(path) {
            discovery.roles[file.index()] = Role::Suspect(Suspicion::Unfilled);
        }
    }
    Ok(())
}

/// One pass down from a root module, with one choice of variable files.
struct Walk<'w, 'a, 'r> {
    discovery: &'w mut Discovery<'a, 'r>,
    interpreter: &'w Interpreter<'w>,
    modules: &'w Modules<'w>,
    templates: BuiltTemplates<'a>,
    /// The file given with `-var-file`.
    run: Option<&'w str>,
    /// The folders of the modules whose stacks have been read.
    reached: FxHashSet<&'w str>,
}

impl<'w> Walk<'w, '_, '_> {
    /// Deeper than this, modules call each other in a circle.
    const DEEPEST: usize = 16;

    fn module(&mut self, instance: &Instance<'w>, depth: usize) -> Result<(), Refusal> {
        let module = instance.module;
        if module.has_unread_override {
            return Ok(());
        }
        self.reached.insert(&module.folder);
        for variable in module.variables() {
            Scope::new(self.interpreter, instance, variable.header.file).mask_variable(variable);
        }
        for resource in module.stacks() {
            self.discovery.budget.proceed()?;
            let scope = Scope::new(self.interpreter, instance, resource.header.file);
            let address = format!("{}{}", instance.address, resource.labels.join("."));
            let repetitions = scope.repetitions(resource);
            if repetitions.is_empty() {
                body::template(self.discovery, &mut self.templates, &scope, resource, &address)?;
            }
            for (key, bindings) in &repetitions {
                let run = self.run.map(|path| format!(" with {path}")).unwrap_or_default();
                let names = stack::Identity { address: &address, call: format!("{address}{key}{run}") };
                stack::read(self.discovery, &mut self.templates, &scope.with(bindings), resource, names)?;
            }
        }
        for call in module.calls() {
            match self.modules.called_by(module, call) {
                Some((child, source)) if depth < Self::DEEPEST => self.child(instance, call, child, source, depth)?,
                Some(_) => self.interpreter.sink.unchecked(call.header, "modules are nested too deep here to follow"),
                None => {}
            }
        }
        self.discovery.budget.proceed()
    }

    fn child(
        &mut self,
        parent: &Instance<'w>,
        call: &Declaration,
        child: &'w Module<'w>,
        source: &str,
        depth: usize,
    ) -> Result<(), Refusal> {
        let scope = Scope::new(self.interpreter, parent, call.header.file);
        for (key, bindings) in &scope.repetitions(call) {
            let scope = scope.with(bindings);
            let path = source::normalize(&format!("{}/{source}", parent.path));
            let address = format!("{}module.{}{key}.", parent.address, call.labels.join("."));
            if !scope.spend(child.cost() + path.len() + address.len(), call.header) {
                break;
            }
            let given = call.attributes.keys().filter_map(|&name| Some((name.to_owned(), scope.setting(call, name)?)));
            let instance = Instance {
                module: child,
                root: parent.root,
                path,
                address,
                given: variables::GivenValues { values: given.collect(), is_complete: true },
                region: if call.attribute("providers").is_none() { scope.region(None) } else { None },
                known: FxHashMap::default().into(),
            };
            self.module(&instance, depth + 1)?;
        }
        Ok(())
    }
}
