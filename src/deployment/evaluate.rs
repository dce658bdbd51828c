//! Evaluates a deployment into a tree of stacks, for `check`, `describe` and an update's comparison to read.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::binding::Caller;
use super::prepare::{self, Prepared};
use super::schedule::Run;
use super::siblings::Imports;
use super::{Inputs, links, values};
use crate::budget::Refusal;
use crate::diagnostic::Doubt;
use crate::eval::{Arenas, Data, Environment, Guard, Import, Session, Stack, Value};
use crate::inputs::plan::TemplateId;
use crate::rules::StackCx;
use crate::template::{NESTED_STACK, Template};
use crate::transform::Reading;

/// A stack with its arguments bound and the outputs of its nested stacks known. Its resources and its own outputs are
/// evaluated as they are read.
#[derive(Clone, Copy)]
pub struct Evaluated<'a> {
    pub cx: StackCx<'a>,
    pub template: TemplateId,
    /// The logical ids from the root down. Empty for the root.
    pub label: &'a str,
    /// It holds for all that is found in the stack.
    pub doubt: Option<Doubt>,
    /// It surely shares the root's account and region, and so its exports, names and capabilities.
    pub is_in_account: bool,
    /// Its transforms were run again, with its own values.
    pub is_reread: bool,
    pub children: &'a [Evaluated<'a>],
}

impl<'a> Evaluated<'a> {
    /// Itself and all the stacks below it, each after its children.
    pub fn stacks(&self) -> Vec<&Self> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(stack) = pending.pop() {
            pending.extend(stack.children);
            found.push(stack);
        }
        found.reverse();
        found
    }

    /// The map of its outputs, as its parent sees it.
    pub fn outputs(&self) -> Value<'a> {
        let (cx, template) = (&self.cx, self.cx.template);
        let mut live_ones = cx.stack.outputs().iter().peekable();
        let value_of = |declared: &'a crate::template::Output<'a>| {
            let live = live_ones.next_if(|output| std::ptr::eq(output.declaration, declared));
            let never = Value::new(Data::Absent, declared.name, declared.key_span, Guard::NEVER);
            let value = live.map_or(never.into(), |output| output.value);
            value.under_key(cx.session.arena, declared.name, declared.key_span)
        };
        let members = cx.session.arena.alloc_slice_fill_iter(template.outputs.iter().map(value_of));
        Value::new(
            Data::Map { members, is_open: template.has_more_outputs || template.expansion.has_unknown_macro },
            "Outputs",
            template.written.span,
            cx.stack.guard,
        )
    }
}

/// What one stack is made from.
pub struct Instance<'a> {
    pub template: TemplateId,
    pub environment: Environment<'a>,
    pub guard: Guard,
    pub caller: Caller<'a>,
    /// It holds for all that is found in the stack.
    pub doubt: Option<Doubt>,
    /// It, or a stack above it, may not belong to this tree at all.
    pub is_guessed_child: bool,
}

/// One deployment while it is being evaluated.
pub struct Evaluator<'a> {
    pub inputs: Inputs<'a>,
    pub session: &'a Session<'a>,
    /// The templates from the root down to the stack that is being evaluated.
    pub ancestors: RefCell<Vec<TemplateId>>,
    pub calls: Cell<usize>,
    templates: &'a [Prepared<'a>],
    arenas: &'a Arenas<'a>,
    reading: Reading,
    imports: Option<Imports<'a>>,
    deployed: FxHashMap<&'a str, &'a Stack<'a>>,
}

/// What one side of an update takes from the other.
#[derive(Clone, Copy, Default)]
pub struct OtherSide<'s, 'a> {
    /// It says where the stack is, as far as this side does not.
    pub run: Option<&'s Run<'a>>,
    /// For the new side, the stacks as they stand. They give the values that this side leaves open.
    pub deployed: Option<&'s Evaluated<'a>>,
}

/// None if the root's template could not be read. Deployments that are evaluated in one session share their unknowns.
pub fn evaluate<'a>(
    inputs: Inputs<'a>,
    templates: &'a [Prepared<'a>],
    run: &Run<'a>,
    arenas: &'a Arenas<'a>,
    session: &'a Session<'a>,
    other: OtherSide<'_, 'a>,
) -> Result<Option<Evaluated<'a>>, Refusal> {
    let head = inputs.head_of(run.template);
    let mut environment = Environment::of_root(run.region.or(other.run.and_then(|other| other.region)));
    let mut caller = Caller::open();
    if let Some(call) = run.call {
        if let Some(name) = call.stack_name {
            values::check_stack_name(name, call.site.unwrap_or(head), &session.sink);
        }
        environment.stack_name = call.stack_name.filter(|name| values::is_stack_name(name));
        environment.account_id = call.account_id;
        caller = Caller::of_call(call, head);
    }
    if let Some(other) = other.run {
        environment.account_id = environment.account_id.or(other.call.and_then(|call| call.account_id));
        environment.stack_name =
            [run, other].into_iter().filter_map(Run::stack_name).find(|it| values::is_stack_name(it));
    }
    let deployed = other.deployed.iter().flat_map(|root| root.stacks()).map(|it| (it.label, it.cx.stack)).collect();
    let (template, guard, doubt) = (run.template, Guard::ALWAYS, run.doubt);
    let ((ancestors, calls), reading, imports) = (Default::default(), run.reading, run.imports);
    let evaluator = Evaluator { inputs, session, ancestors, calls, templates, arenas, reading, imports, deployed };
    evaluator.stack(Instance { template, environment, guard, caller, doubt, is_guessed_child: false })
}

impl<'a> Evaluator<'a> {
    /// None if its template could not be read.
    pub fn stack(&self, instance: Instance<'a>) -> Result<Option<Evaluated<'a>>, Refusal> {
        let Some(open) = &self.templates[instance.template].template else { return Ok(None) };
        let template = self.read_for(&instance, open)?;
        let stack = self.arenas.keep_stack(Stack::new(self.session, template, instance.environment, instance.guard));
        // A stack set's instances have scopes of their own.
        let shares_account = instance.environment.scope == 0;
        if let (Some(imports), true) = (self.imports, shares_account) {
            let session = self.session;
            stack.set_import_kinds(session.arena.alloc(move |import: Import<'a>| imports.kind_of(import, session)));
        }
        let is_nested = shares_account && !instance.environment.label.is_empty();
        let cx = StackCx::new(stack, self.inputs.request, self.inputs.policy, is_nested);
        let deployed = self.deployed.get(instance.environment.label);
        let keep_values = |is_kept: &dyn Fn(&str) -> bool| {
            let kept = template.parameters.iter().enumerate().filter(|(_, parameter)| is_kept(parameter.name));
            deployed
                .into_iter()
                .for_each(|deployed| kept.clone().for_each(|(index, _)| stack.keep_value(index, deployed)));
        };
        keep_values(&|name| instance.caller.uses_previous(name));
        instance.caller.bind(&cx);
        keep_values(&|_| true);
        stack.start();

        let mut children = Vec::new();
        self.ancestors.borrow_mut().push(instance.template);
        for &index in &template.resource_order {
            if [NESTED_STACK, links::STACK_SET].contains(&template.resources[index].type_name)
                && let Some(resource) = stack.resource(index)
            {
                children.extend(self.nest(&cx, resource, &instance)?);
            }
        }
        self.ancestors.borrow_mut().pop();
        self.session.proceed()?;
        Ok(Some(Evaluated {
            cx,
            template: instance.template,
            label: instance.environment.label,
            doubt: instance.doubt,
            is_in_account: shares_account && !instance.is_guessed_child,
            is_reread: !std::ptr::eq(template, open),
            children: self.session.arena.alloc_slice_copy(&children),
        }))
    }

    /// The template as its transforms make it with this stack's values. `open` is how it reads with none.
    fn read_for(&self, instance: &Instance<'a>, open: &'a Template<'a>) -> Result<&'a Template<'a>, Refusal> {
        let has_values = !instance.caller.is_open() || instance.environment.partition().is_some();
        if self.reading == Reading::Cautious && !(has_values && self.templates[instance.template].depends_on_values) {
            return Ok(open);
        }
        let pseudo = |pseudo| instance.environment.pseudo(pseudo, &self.session.region_watch);
        let given = |name: &str| instance.caller.given(open, pseudo, name);
        let (template, mut found) = prepare::read(self.inputs, open.written, self.session.arena, &given, self.reading)?;
        found.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.add_doubt(instance.doubt));
        self.session.sink.absorb(found);
        Ok(self.arenas.keep_template(template))
    }
}
