//! Terraform's `aws_cloudformation_stack` and `aws_cloudformation_stack_set`, as calls.

mod collections;
mod encoding;
mod eval;
mod functions;
mod hcl;
mod module;
mod patches;
mod plan_file;
mod references;
mod stack;
mod strings;
mod template;
#[cfg(test)]
mod tests;
mod value;
mod variables;

use rustc_hash::FxHashMap;

use super::Inputs;
use super::classify::{Doubt, Role};
use crate::budget::Refusal;
use crate::report::FileKind;
use eval::{Evaluator, Scope};
use module::{Instance, Module, Modules};
use stack::Templates;

const STACK: &str = "aws_cloudformation_stack";
const STACK_SET: &str = "aws_cloudformation_stack_set";

pub fn read(inputs: &mut Inputs) -> Result<(), Refusal> {
    let mut templates = Templates::default();
    for file in inputs.with_role(Role::TerraformPlan) {
        inputs.set_kind(file.id, FileKind::Terraform);
        plan_file::read(inputs, &mut templates, file)?;
    }
    let (sources, values) = (inputs.with_role(Role::Terraform), inputs.with_role(Role::TerraformValues));
    sources.iter().chain(&values).for_each(|file| inputs.set_kind(file.id, FileKind::Terraform));
    sources.iter().try_for_each(|file| doubt_filled_files(inputs, file.text))?;
    if !sources.iter().any(|file| file.text.contains(STACK)) {
        if let ([file], 1) = (inputs.files.all(), sources.len() + values.len()) {
            inputs.sink.unchecked(file.head(), format!("this Terraform file has no `{STACK}` to check"));
        }
        return Ok(());
    }

    let evaluator = Evaluator::new(inputs);
    let bodies = module::parse_all(&evaluator, &sources)?;
    let modules = Modules::new(&bodies, inputs.files);
    let value_files = variables::read_files(&evaluator, &values, &modules)?;
    let mut walk = Walk { inputs, evaluator: &evaluator, modules: &modules, templates, run: None };
    for root in modules.roots() {
        for (run, given) in variables::runs(root, &value_files) {
            walk.run = run;
            walk.module(&Instance::root(root, given), 0)?;
        }
    }
    for file in evaluator.read_files.take() {
        // Terraform passes these values on itself, so they are no parameter set of their own.
        if matches!(inputs.role(file), Role::Parameters | Role::Values) {
            inputs.absorb(file, FileKind::Terraform);
        }
    }
    inputs.budget.proceed()
}

/// Keeps what `templatefile()` reads from being checked as it stands, even if the call is never evaluated.
fn doubt_filled_files(inputs: &mut Inputs, text: &str) -> Result<(), Refusal> {
    for call in text.split("templatefile(").skip(1) {
        inputs.budget.proceed()?;
        let path = call.split(',').next().unwrap_or(call).trim().trim_matches('"');
        if let Some(file) = inputs.find_template_by_tail(path) {
            inputs.roles[file.index()] = Role::Doubtful(Doubt::Unfilled);
        }
    }
    Ok(())
}

/// One pass down from a root module, with one choice of variable files.
struct Walk<'w, 'a, 'r> {
    inputs: &'w mut Inputs<'a, 'r>,
    evaluator: &'w Evaluator<'w>,
    modules: &'w Modules<'w>,
    templates: Templates<'a>,
    /// The file given with `-var-file`.
    run: Option<&'w str>,
}

impl<'w> Walk<'w, '_, '_> {
    /// Deeper than this, modules call each other in a circle.
    const DEEPEST: usize = 16;

    fn module(&mut self, instance: &Instance<'w>, depth: usize) -> Result<(), Refusal> {
        for resource in &instance.module.stacks {
            let scope = Scope::new(self.evaluator, instance, resource.file);
            let address = format!("{}{}", instance.address, resource.labels().join("."));
            let repetitions = scope.repetitions(resource.block);
            if repetitions.is_empty() {
                stack::template(self.inputs, &mut self.templates, &scope, resource, &address)?;
            }
            for (key, bindings) in &repetitions {
                let run = self.run.map(|path| format!(" with {path}")).unwrap_or_default();
                let names = stack::Names { address: &address, call: format!("{address}{key}{run}") };
                stack::read(self.inputs, &mut self.templates, &scope.with(bindings), resource, names)?;
            }
        }
        for call in instance.module.calls.iter().filter(|_| depth < Self::DEEPEST) {
            let Some((child, source)) = self.modules.called_by(call, self.evaluator.files) else { continue };
            self.child(instance, call, child, source, depth)?;
        }
        self.inputs.budget.proceed()
    }

    fn child(
        &mut self,
        parent: &Instance<'w>,
        call: &module::Declaration,
        child: &'w Module<'w>,
        source: &str,
        depth: usize,
    ) -> Result<(), Refusal> {
        let scope = Scope::new(self.evaluator, parent, call.file);
        for (key, bindings) in &scope.repetitions(call.block) {
            let scope = scope.with(bindings);
            if !scope.spend(size_of::<Instance>(), call.header()) {
                break;
            }
            let given = call.block.body.attributes().map(|given| (given.key.to_string(), scope.eval(&given.value)));
            let instance = Instance {
                module: child,
                root: parent.root,
                path: format!("{}/{source}", parent.path),
                address: format!("{}module.{}{key}.", parent.address, call.labels().join(".")),
                given: variables::Given { values: given.collect(), is_complete: true },
                region: scope.region(None).filter(|_| call.attribute("providers").is_none()),
                known: FxHashMap::default().into(),
            };
            self.module(&instance, depth + 1)?;
        }
        Ok(())
    }
}
