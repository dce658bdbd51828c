//! Goes through two trees of stacks side by side, and settles each resource's fate after those that it refers to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fate::{Comparison, Fate, StackPair};
use super::when::When;
use crate::deployment::Evaluated;
use crate::diagnostic::Doubt;
use crate::eval::{Guard, Resource};
use crate::source::Span;
use crate::template::NESTED_STACK;
use crate::transform::SERVERLESS;

/// The attributes whose change alone is an update of the resource.
const RESTATED: [&str; 3] = ["Metadata", "DeletionPolicy", "UpdateReplacePolicy"];

impl<'a> StackPair<'a> {
    /// `anchor` serves if there is no new side. None if there is neither.
    pub fn new(
        old: Option<&'a Evaluated<'a>>,
        new: Option<&'a Evaluated<'a>>,
        anchor: Span,
        doubt: Option<Doubt>,
    ) -> Option<Self> {
        let own_doubt = |stack: &Evaluated| {
            let has_macro = stack.cx.template.expansion.has_unknown_macro;
            if has_macro { stack.doubt.max(Some(Doubt::Rewritten)) } else { stack.doubt }
        };
        let section = new.and_then(|new| new.cx.template.written.entry("Resources"));
        let doubt = old.into_iter().chain(new).map(own_doubt).fold(doubt, Option::max);
        Some(Self { old, new, label: new.or(old)?.label, anchor: section.map_or(anchor, |it| it.key_span), doubt })
    }
}

fn is_expanded_by_sam(stack: &Evaluated) -> bool {
    let has_mark = |mark: &&str| stack.cx.template.may_hold(stack.cx.files(), mark);
    stack.cx.template.expansion.transforms.is_empty() && ["SamResourceId", ":createdBy"].iter().any(has_mark)
}

/// The stacks that each resource of a stack nests, by its logical id.
fn children<'a>(stack: Option<&'a Evaluated<'a>>) -> FxHashMap<&'a str, Vec<&'a Evaluated<'a>>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for child in stack.iter().flat_map(|stack| stack.children) {
        by_name.entry(child.label.rsplit('/').next().unwrap_or_default()).or_default().push(child);
    }
    by_name
}

impl<'a> Comparison<'a> {
    /// Settles the fates in a stack, and gives when anything in it changes. Under `abandoned` a stack above it is
    /// removed but retained, so none of its resources is deleted.
    pub fn compare(&mut self, mut pair: StackPair<'a>, abandoned: Guard) -> When {
        if let Some((old, new)) = pair.old.zip(pair.new) {
            self.presume_defaults(old, new);
            self.hide_former_values(old, new);
            if new.cx.uses_transform(SERVERLESS) && is_expanded_by_sam(old) {
                let reason = "the previous template is SAM's output, which cannot all be worked out here, so the update \
                    draws warnings at most; give `get-template` the option `--template-stage Original`";
                self.unjudged.push((pair.anchor, reason.to_owned()));
                pair.doubt = Some(Doubt::Guess);
            }
        }
        self.stacks.push(pair);
        let [were, are] = [pair.old, pair.new].map(|side| {
            let in_order = |stack: &'a Evaluated<'a>| {
                stack.cx.template.resource_order.iter().filter_map(|&index| stack.cx.stack.resource(index))
            };
            side.into_iter().flat_map(in_order).collect::<Vec<_>>()
        });
        let old_by_name: FxHashMap<_, _> = were.iter().map(|&old| (old.name, old)).collect();
        let new_names: FxHashSet<_> = are.iter().map(|new| new.name).collect();
        let gone = were.iter().filter(|old| !new_names.contains(old.name)).map(|&old| (Some(old), None));
        let staying = are.iter().map(|&new| (old_by_name.get(new.name).copied(), Some(new)));

        let (guards, nested) = (self.guards(), [pair.old, pair.new].map(children));
        let mut changes = self.outputs_change(pair);
        for (old, new) in self.session.budget.until_stopped(gone.chain(staying)) {
            let Some(mut fate) = Fate::new(guards, pair, old, new) else { continue };
            fate.removed = guards.without(fate.removed, abandoned);
            let [old_children, new_children] =
                nested.each_ref().map(|side| side.get(fate.resource().name).map_or(&[][..], Vec::as_slice));
            self.compare_nested(&mut fate, old_children, new_children, abandoned);
            if let Some((old, new)) = old.zip(new) {
                self.compare_resource(&mut fate, old, new);
            }
            let own = [fate.modified(guards), When::surely(fate.added), When::surely(fate.removed)];
            changes = changes.or(guards, When::any(guards, own));
            self.add(fate);
        }
        changes
    }

    /// A value that becomes a secret was most likely one before.
    fn hide_former_values(&self, old: &Evaluated<'a>, new: &Evaluated<'a>) {
        for (index, parameter) in old.cx.template.parameters.iter().enumerate() {
            if !parameter.is_secret && new.cx.template.parameter(parameter.name).is_some_and(|new| new.is_secret) {
                let texts = old.cx.stack.argument(index).each().filter_map(|value| value.text());
                texts.for_each(|text| self.session.sink.secret(None, text));
            }
        }
    }

    fn presume_defaults(&mut self, old: &Evaluated<'a>, new: &Evaluated<'a>) {
        let known: FxHashSet<_> = old.cx.template.parameters.iter().map(|parameter| parameter.name).collect();
        for (index, parameter) in new.cx.template.parameters.iter().enumerate() {
            if !known.contains(parameter.name) && new.label.is_empty() {
                self.presumed = self.guards().and(self.presumed, new.cx.stack.takes_default(index));
            }
        }
    }

    /// A change that an output only follows is that of a resource in the stack, or of what the stack is given.
    fn outputs_change(&self, pair: StackPair<'a>) -> When {
        match pair.old.zip(pair.new) {
            Some((old, new)) if !pair.label.is_empty() => self.differs(old.outputs(), new.outputs(), Guard::ALWAYS),
            _ => When::NEVER,
        }
    }

    fn compare_nested(
        &mut self,
        fate: &mut Fate<'a>,
        were: &[&'a Evaluated<'a>],
        are: &[&'a Evaluated<'a>],
        abandoned: Guard,
    ) {
        let guards = self.guards();
        if fate.old.is_some() && fate.new.is_some() && were.len() != are.len() {
            let name = fate.resource().name;
            let reason = format!("only one side has the template of `{name}`, so what changes in it was not judged");
            self.unjudged.push((fate.resource().declaration.key_span, reason));
            fate.changes_inside = When::possibly(fate.kept);
            return;
        }
        let policies = fate.old.into_iter().flat_map(|old| old.attributes.texts("DeletionPolicy"));
        let retained = guards.any(policies.filter(|(_, text)| text.starts_with("Retain")).map(|(it, _)| it.guard));
        let abandoned = guards.or(abandoned, guards.and(retained, fate.removed));
        for index in 0..were.len().max(are.len()) {
            let (old, new) = (were.get(index).copied(), are.get(index).copied());
            let Some(pair) = StackPair::new(old, new, fate.stack.anchor, fate.stack.doubt) else { continue };
            let changes = self.compare(pair, abandoned).within(guards, fate.kept);
            fate.changes_inside = fate.changes_inside.or(guards, changes);
            fate.is_opened = true;
        }
    }

    fn compare_resource(&self, fate: &mut Fate<'a>, old: &'a Resource<'a>, new: &'a Resource<'a>) {
        let guards = self.guards();
        if fate.is_retyped() {
            (fate.sent, fate.replaced) = (When::surely(fate.kept), When::surely(fate.kept));
            return;
        }
        let mut differences = self.differences(old.properties.into(), new.properties.into(), fate.kept);
        if fate.is_opened && new.type_name == NESTED_STACK {
            // Packaging names a child for its content, wherever its file lies.
            differences.retain(|it| it.property() != "TemplateURL" || it.new.holds("://"));
        }
        for difference in differences {
            let replaces = self.replaces(fate, old, new, &difference);
            fate.sent = fate.sent.or(guards, difference.when);
            fate.replaced = fate.replaced.or(guards, replaces);
            fate.differences.push((difference, replaces));
        }
        let republished = self.republished(fate, new);
        (fate.sent, fate.replaced) = (fate.sent.or(guards, republished), fate.replaced.or(guards, republished));
        fate.restated = self.differences(old.attributes.into(), new.attributes.into(), fate.kept);
        fate.restated.retain(|difference| RESTATED.contains(&difference.property()));
    }
}
