//! A nested stack or a stack set, as a call from its parent.

use super::binding::{Caller, PassedValue};
use super::evaluate::{Evaluated, Evaluator, Instance};
use super::links::{self, Link, STACK_SET};
use crate::budget::Refusal;
use crate::catalogue::rule;
use crate::diagnostic::Doubt;
use crate::eval::{Choice, Data, Environment, Resource, Value};
use crate::rules::StackCx;
use crate::template::graph;
use crate::words::quote;

rule!(STACK_INCLUDES_ITSELF {
    id: "stack-includes-itself",
    constraint: (
        "no-self-nesting",
        documented(
            "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/056fba84/doc_source/cloudformation-limits.md"
        )
    ),
    category: Stacks,
    summary: "A template nests itself, directly or through others.",
    explanation: "Each nested stack would create another, until a quota stops the deployment.",
    cure: "Point `TemplateURL` at the child's template.",
    example: "
          Resources:
            Queues:
              Type: AWS::CloudFormation::Stack
              Properties:
        -       TemplateURL: ./template.yaml
        +       TemplateURL: ./queues.yaml
    ",
});

impl<'a> Evaluator<'a> {
    /// Evaluates the children that a resource may name, and gives the parent its outputs.
    pub fn nest(
        &self,
        cx: &StackCx<'a>,
        resource: &'a Resource<'a>,
        parent: &Instance<'a>,
    ) -> Result<Vec<Evaluated<'a>>, Refusal> {
        let parent_file = self.inputs.plan.templates[parent.template].file;
        if let Some(body) = resource.present("TemplateBody").first() {
            self.session.sink.unchecked(body.key_span, "a template within a template is not judged; give it a file");
            return Ok(Vec::new());
        }
        let urls = resource.at("TemplateURL");
        let links: Vec<_> = urls.iter().map(|&url| links::find(self.inputs, parent_file, url, resource)).collect();
        let is_one_child = links.windows(2).all(|pair| pair[0].map(|it| it.child) == pair[1].map(|it| it.child));
        let mut alternatives: Vec<_> = urls.into_iter().zip(links).collect();
        if is_one_child {
            // A URL that is built from a parameter has several alternatives, which mostly name one child.
            alternatives.sort_by_key(|&(_, link)| link);
            alternatives.truncate(1);
        }
        let mut children = Vec::new();
        for (url, link) in alternatives {
            let (name, sink) = (resource.name, &self.session.sink);
            let Some(link) = link else {
                let reason = "is not among the files, so its parameters and outputs were not judged";
                sink.unchecked(url.span, format!("the template of `{name}` {reason}"));
                continue;
            };
            if link.doubt.is_some() {
                let path = quote(self.inputs.path_of(link.child));
                let reason = "so its outputs were not judged, and its parameters draw warnings at most";
                sink.unchecked(url.span, format!("{path} may or may not be the template of `{name}`, {reason}"));
            }
            if self.is_recursive(cx, url, link) {
                continue;
            }
            self.count_call()?;
            let guard = if is_one_child { resource.guard } else { url.guard };
            let Some(child) = self.stack(self.instance(cx, resource, parent, link, guard))? else { continue };
            if is_one_child && link.doubt.is_none() {
                cx.stack.set_nested_outputs(resource.index, child.outputs());
            }
            children.push(child);
        }
        Ok(children)
    }

    fn is_recursive(&self, cx: &StackCx, url: Value, link: Link) -> bool {
        let ancestors = self.ancestors.borrow();
        let Some(start) = ancestors.iter().position(|&ancestor| ancestor == link.child) else { return false };
        let paths = ancestors[start..].iter().map(|&id| self.inputs.path_of(id));
        let mut finding =
            cx.report(&STACK_INCLUDES_ITSELF, url, format!("this stack includes itself: {}", graph::show_cycle(paths)));
        finding.add_doubt(link.doubt);
        // A condition may end the descent.
        if cx.template.resources.iter().any(|resource| {
            resource.body.span.contains(url.span) && resource.existence != crate::template::Existence::Always
        }) {
            finding.at_most(crate::catalogue::Severity::Warning);
        }
        true
    }

    fn count_call(&self) -> Result<(), Refusal> {
        let limits = &self.inputs.budget.limits;
        self.calls.set(self.calls.get() + 1);
        if self.calls.get() > limits.nested_calls {
            return Err(Refusal::Limit {
                limit: "nested_calls",
                detail: format!("one stack has more than {} nested stacks", limits.nested_calls),
            });
        }
        if self.ancestors.borrow().len() > limits.nesting {
            return Err(Refusal::Limit {
                limit: "nesting",
                detail: format!("stacks are nested more than {} deep", limits.nesting),
            });
        }
        Ok(())
    }

    fn instance(
        &self,
        cx: &StackCx<'a>,
        resource: &Resource<'a>,
        parent: &Instance<'a>,
        link: Link,
        guard: crate::eval::Guard,
    ) -> Instance<'a> {
        let is_set = resource.type_name == STACK_SET;
        let label = if parent.environment.label.is_empty() {
            resource.name
        } else {
            self.session.arena.alloc_str(&[parent.environment.label, "/", resource.name].concat())
        };
        let environment = if is_set {
            Environment::of_scope(self.session.scope_of(label), label)
        } else {
            cx.stack.nested_environment(resource.name, label)
        };
        // Which parameters are passed at all must be the same under every condition.
        let parameters = resource.get("Parameters").or_unknown();
        let (passed, is_whole) = if is_set { listed_arguments(parameters) } else { keyed_arguments(parameters) };
        let site = if parameters.is_absent() { resource.key_span } else { parameters.key_span };
        let expansion = &cx.template.expansion;
        let may_be_rewritten = expansion.has_unknown_macro || expansion.is_tentative(resource.declaration.key_span);
        Instance {
            template: link.child,
            environment,
            guard,
            caller: Caller::of_parent(passed, is_whole, site, label),
            doubt: parent.doubt.max(link.doubt).max(if may_be_rewritten { Some(Doubt::Rewritten) } else { None }),
            is_guessed_child: parent.is_guessed_child || link.doubt.is_some(),
        }
    }
}

/// The arguments, and whether they are all there are.
fn keyed_arguments(parameters: Value) -> (Vec<PassedValue>, bool) {
    match parameters.data {
        Data::Absent => (Vec::new(), true),
        Data::Map { members, is_open } => (
            members.iter().map(|&member| PassedValue::from_parent(member.name(), member.key_span(), member)).collect(),
            !is_open,
        ),
        _ => (Vec::new(), false),
    }
}

/// A stack set lists pairs of `ParameterKey` and `ParameterValue`.
fn listed_arguments(parameters: Value) -> (Vec<PassedValue>, bool) {
    let items = parameters.items().unwrap_or_default();
    let mut seen = rustc_hash::FxHashSet::default();
    let passed: Vec<_> = items
        .iter()
        .filter_map(Choice::only)
        .filter_map(|item| {
            let key = item.get("ParameterKey");
            Some(PassedValue::from_parent(
                key.or_unknown().text().filter(|name| seen.insert(*name))?,
                key.span(),
                item.get("ParameterValue"),
            ))
        })
        .collect();
    let is_whole = parameters.is_absent() || (parameters.items().is_some() && passed.len() == items.len());
    (passed, is_whole)
}
