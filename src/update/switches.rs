//! Finds the value that turns a resource's condition on or off.

use rustc_hash::FxHashSet;

use super::fate::{Comparison, Fate};
use crate::eval::Guard;
use crate::source::{Node, Span};
use crate::template::{Existence, Template};

impl<'a> Comparison<'a> {
    /// For a resource that both templates declare: the place that decides anew whether it exists, and its new
    /// condition if it has one. None if it only comes or goes with its stack.
    pub fn switch_of(&self, fate: &Fate<'a>) -> Option<(Span, Option<&'a str>)> {
        let (guards, old, new) = (self.guards(), fate.stack.old?.cx, fate.stack.new?.cx);
        if !guards.all([old.stack.guard, new.stack.guard, guards.or(fate.added, fate.removed)]).is_possible() {
            return None;
        }
        let declared =
            |template: &'a Template<'a>| template.resources.iter().find(|it| it.name == fate.resource().name);
        let (was, is) = (declared(old.template)?, declared(new.template)?);
        let Existence::When(condition) = is.existence else {
            return if was.existence == Existence::Always { None } else { Some((is.key_span, None)) };
        };
        let condition = &new.template.conditions[condition];
        let named = names_under(new.template, condition.name);
        let changed_value = |(index, name): (usize, &str)| {
            let earlier = old.template.parameters.iter().position(|parameter| parameter.name == name)?;
            let differences = self.differences(old.stack.argument(earlier), new.stack.argument(index), Guard::ALWAYS);
            differences.first()?.new.origin
        };
        let parameters = new.template.parameters.iter().map(|parameter| parameter.name).enumerate();
        let value = parameters.filter(|(_, name)| named.contains(name)).find_map(changed_value);
        let had_it = matches!(was.existence, Existence::When(it) if old.template.conditions[it].name == condition.name);
        let place =
            if had_it { condition.key_span } else { is.body.get("Condition").map_or(is.key_span, |it| it.span) };
        Some((value.unwrap_or(place), Some(condition.name)))
    }
}

/// Every string in a condition, and in the conditions that it uses.
fn names_under<'a>(template: &Template<'a>, condition: &'a str) -> FxHashSet<&'a str> {
    let (mut names, mut pending) = (FxHashSet::default(), vec![condition]);
    while let Some(next) = pending.pop() {
        let Some(test) = template.expansion.root.dig(&["Conditions", next]) else { continue };
        test.any(&mut |node: &Node<'a>| {
            pending.extend(node.text().filter(|text| names.insert(*text)));
            false
        });
    }
    names
}
