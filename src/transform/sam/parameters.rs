//! The few functions that SAM works out by itself: a `Ref` to a parameter, and `Fn::FindInMap`.

use super::Sam;
use super::field::Field;
use crate::source::Node;
use crate::transform::constant::Constants;

#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub text: &'a str,
    /// It does not rest on a default, which no deployment need use.
    pub is_certain: bool,
}

impl<'a> Sam<'a, '_> {
    pub(super) fn is_parameter_reference(&self, node: Node<'a>) -> bool {
        let name = self.template.holding(node).referenced();
        let is_declared = |name| !self.template.get("Parameters").get(name).is_missing();
        name.is_some_and(|name| is_declared(name) || (name.starts_with("AWS::") && name != "AWS::NoValue"))
    }

    pub(super) fn resolve(&self, field: Field<'a>) -> Option<Resolved<'a>> {
        let node = field.node?;
        let is_worked_out = node.as_function().is_none_or(|function| matches!(function.key, "Ref" | "Fn::FindInMap"));
        if !is_worked_out && !self.functions_may_be_resolved {
            return None;
        }
        let constants = Constants::new(self.template.node?, self.cx, self.output.allowance);
        let text = constants.text(&node).ok()?;
        Some(Resolved { text, is_certain: !constants.is_guess() })
    }

    pub(super) fn resolved_text(&self, field: Field<'a>) -> Option<&'a str> {
        self.resolve(field).map(|resolved| resolved.text)
    }

    /// Equal for the values that SAM sees as equal.
    pub(super) fn identity(&self, field: Field<'a>) -> String {
        let written = || field.node.map(|node| node.to_json().to_string()).unwrap_or_default();
        let text = if field.referenced().is_some() { self.resolved_text(field) } else { field.text() };
        text.map_or_else(written, str::to_owned)
    }
}
