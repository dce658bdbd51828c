//! What a deployment must acknowledge: that it makes IAM resources, names them, or runs macros.

use std::cell::RefCell;

use crate::catalogue::Severity;
use crate::eval::Guard;
use crate::inputs::capabilities::{AUTO_EXPAND, Grant, IAM, MISSING_CAPABILITY, NAMED_IAM};
use crate::inputs::plan::ChangeSet;
use crate::rules::StackCx;
use crate::source::Span;

/// None for a type that needs no capability. Otherwise the property that names it, if it has one.
pub fn name_property(type_name: &str) -> Option<Option<&'static str>> {
    Some(match type_name.strip_prefix("AWS::IAM::")? {
        "Role" => Some("RoleName"),
        "User" => Some("UserName"),
        "Group" => Some("GroupName"),
        "ManagedPolicy" => Some("ManagedPolicyName"),
        "AccessKey" | "InstanceProfile" | "Policy" | "UserToGroupAddition" => None,
        _ => return None,
    })
}

struct Need {
    capability: &'static str,
    span: Span,
    guard: Guard,
    /// Completes "… needs the capability".
    cause: String,
    severity: Severity,
}

/// What the stacks of one tree need.
#[derive(Default)]
pub struct Needs(RefCell<Vec<Need>>);

impl Needs {
    pub fn add(&self, cx: &StackCx, is_root: bool, change_set: ChangeSet) {
        let mut needs = self.0.borrow_mut();
        if let Some(&(name, span)) = cx.template.expansion.transforms.first()
            && !(is_root && change_set == ChangeSet::Used)
        {
            let (cause, severity) = match change_set {
                _ if !is_root => (format!("the transform `{name}` in a nested stack"), Severity::Error),
                ChangeSet::Skipped => (format!("the transform `{name}`"), Severity::Error),
                _ => (format!("without a change set, the transform `{name}`"), Severity::Warning),
            };
            needs.push(Need { capability: AUTO_EXPAND, span, guard: cx.stack.guard, cause, severity });
        }
        for (index, declared) in cx.template.resources.iter().enumerate() {
            let Some((property, resource)) =
                name_property(declared.type_name).and_then(|property| Some((property, cx.stack.resource(index)?)))
            else {
                continue;
            };
            let need =
                |capability, span, guard, cause| Need { capability, span, guard, cause, severity: Severity::Error };
            needs.push(need(IAM, declared.type_span, resource.guard, format!("the IAM resource `{}`", resource.name)));
            let names = property.map(|property| resource.present(property)).unwrap_or_default();
            if let Some(first) = names.first() {
                let is_named = cx.guards().any(names.iter().map(|name| name.guard));
                needs.push(need(
                    NAMED_IAM,
                    first.span,
                    is_named,
                    format!("the `{}` of `{}`", first.name, resource.name),
                ));
            }
        }
    }

    /// One finding for each capability, at the surest cause.
    pub fn report_lacking(&self, cx: &StackCx, granted: &[&str]) {
        // Names in a file have been mended where they stand. Those in the request itself have no line.
        let written = cx.template.written;
        let start = written.entries().first().map_or(written.span, |entry| entry.key_span);
        let Grant { meant, faults } = Grant::read(granted.iter().map(|&name| (name, start)), cx.files());
        faults.into_iter().for_each(|fault| cx.session.sink.push(fault));
        let Some(granted) = meant else { return };
        let needs = self.0.borrow();
        let lacking = |capability: &str| {
            let is_granted = granted.contains(&capability) || (capability == IAM && granted.contains(&NAMED_IAM));
            needs
                .iter()
                .filter(|need| need.capability == capability && !is_granted)
                .min_by_key(|need| (need.severity != Severity::Error, need.guard != Guard::ALWAYS))
        };
        let named = lacking(NAMED_IAM);
        let unnamed = if named.is_none_or(|named| named.guard != Guard::ALWAYS) { lacking(IAM) } else { None };
        for need in [named, unnamed, lacking(AUTO_EXPAND)].into_iter().flatten() {
            cx.report_at(
                &MISSING_CAPABILITY,
                need.span,
                Guard::ALWAYS,
                format!("{} needs `{}`, which the deployment does not grant", need.cause, need.capability),
            )
            .only_if(need.guard)
            .help(format!("Add `{}` to the deployment's capabilities.", need.capability))
            .aws(&[need.capability])
            .at_most(need.severity);
        }
    }
}
