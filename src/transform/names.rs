//! Under `AWS::LanguageExtensions` a function may build a name. Later layers get each name as text, or opaque.

use super::constant::Constants;
use super::rewrite::{Allowance, with_children};
use super::{Context, Expansion};
use crate::budget::Refusal;
use crate::source::{Entry, Node};

pub fn resolve<'a>(expansion: &mut Expansion<'a>, cx: &Context<'a, '_>, allowance: &Allowance) -> Result<(), Refusal> {
    let root = expansion.root;
    let mut resolver = Resolver { root, cx, allowance, is_in_conditions: false };
    expansion.root = with_children(cx.arena, root, |key, section| {
        resolver.is_in_conditions = key == Some("Conditions");
        match key {
            Some("Resources" | "Outputs") => with_children(cx.arena, section, |_, entry| resolver.attributes(entry)),
            Some("Conditions" | "Globals") => resolver.node(section),
            _ => Ok(section),
        }
    })?;
    Ok(())
}

struct Resolver<'a, 'e> {
    root: Node<'a>,
    cx: &'e Context<'a, 'e>,
    allowance: &'e Allowance<'e>,
    /// Elsewhere `Condition` is a key like any other, as in a policy.
    is_in_conditions: bool,
}

impl<'a> Resolver<'a, '_> {
    fn attributes(&self, entry: Node<'a>) -> Result<Node<'a>, Refusal> {
        with_children(self.cx.arena, entry, |key, value| match key {
            Some("Condition" | "DependsOn") => self.names(value),
            _ => self.node(value),
        })
    }

    fn node(&self, node: Node<'a>) -> Result<Node<'a>, Refusal> {
        let arena = self.cx.arena;
        let [function] = node.entries() else { return with_children(arena, node, |_, child| self.node(child)) };
        let value = match function.key {
            "Ref" | "Fn::GetAtt" => self.names(function.value)?,
            "Condition" if self.is_in_conditions => self.names(function.value)?,
            "Fn::If" | "Fn::FindInMap" if function.value.as_list().is_some() => self.arguments(function)?,
            _ => self.node(function.value)?,
        };
        let is_reference = matches!(function.key, "Ref" | "Fn::GetAtt" | "Condition");
        let is_unknown = match function.key {
            "Fn::If" => value.items().first().is_some_and(Node::is_opaque),
            _ => is_reference && value.one_or_many().iter().any(Node::is_opaque),
        };
        if is_unknown {
            return Ok(Node::opaque(node.span));
        }
        Ok(node.with_entries(arena, &[Entry { value, ..*function }]))
    }

    /// The condition of `Fn::If` is a name. So are the keys of `Fn::FindInMap`, but for those that plain
    /// CloudFormation allows, which the evaluator follows under every parameter value.
    fn arguments(&self, function: &Entry<'a>) -> Result<Node<'a>, Refusal> {
        let mut index = 0;
        with_children(self.cx.arena, function.value, |_, argument| {
            index += 1;
            let is_plain = argument.as_function().is_some_and(|inner| matches!(inner.key, "Ref" | "Fn::FindInMap"));
            let is_name = if function.key == "Fn::If" { index == 1 } else { index <= 3 && !is_plain };
            if is_name { self.name(argument) } else { self.node(argument) }
        })
    }

    fn names(&self, node: Node<'a>) -> Result<Node<'a>, Refusal> {
        match node.as_list() {
            Some(_) => with_children(self.cx.arena, node, |_, item| self.name(item)),
            None => self.name(node),
        }
    }

    fn name(&self, node: Node<'a>) -> Result<Node<'a>, Refusal> {
        if node.as_function().is_none() {
            return Ok(node);
        }
        let constants = Constants::new(self.root, self.cx, self.allowance);
        let text = match constants.text(&node) {
            Ok(text) if !constants.is_guess() => Some(text),
            _ => None,
        };
        self.allowance.check()?;
        // Whatever made a part of it opaque has said so already.
        if text.is_none() && !node.any(&mut Node::is_opaque) {
            self.cx
                .sink
                .unchecked(node.span, "this name depends on values that are not known, so it was not looked up");
        }
        Ok(text.map_or(Node::opaque(node.span), |text| Node::string(text, node.span)))
    }
}
