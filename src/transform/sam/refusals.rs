//! Words the refusals that many properties share, and says each only once.

use super::Sam;
use super::field::Field;
use super::rules::{API_AUTH, CONFLICT, EVENT, INVALID_VALUE, LOGICAL_ID, MISSING_PROPERTY, raised_in};
use crate::catalogue::{Constraint, Severity, coded};
use crate::diagnostic::Filing;
use crate::source::Span;
use crate::words::quote;

/// CloudFormation's limit on a logical id. No part of a generated one is kept past it.
const LONGEST_ID: usize = 255;

/// What the findings of the moment are about.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    pub resource: &'a str,
    pub event: Option<&'a str>,
}

/// A refusal that rests on a parameter's default, or on a function that may yet be worked out, is only a warning.
pub fn error_if(is_certain: bool) -> Severity {
    if is_certain { Severity::Error } else { Severity::Warning }
}

coded!(EXCLUSIVE {
    rule: CONFLICT,
    name: "not-both",
    evidence: raised_in!("model/api/api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       DefinitionUri: openapi.yaml
        -       DefinitionBody: {swagger: "2.0", paths: {}}
        +       DefinitionUri: openapi.yaml
    "#,
});

impl<'a, 'c> Sam<'a, 'c> {
    pub(super) fn blame_on(&mut self, resource: &'a str) {
        self.subject = Subject { resource, event: None };
    }

    /// The type of the resource or the event, as it is written.
    pub(super) fn subject_type(&self) -> Option<&'a str> {
        let resource = self.template.get("Resources").get(self.subject.resource);
        self.subject
            .event
            .map_or(resource, |event| resource.get("Properties").get("Events").get(event))
            .get("Type")
            .text()
    }

    /// A mistake in `Globals` reaches many resources, and is reported for the first.
    pub(super) fn refuse(&self, broken: &'static Constraint, span: Span, text: impl Into<String>) -> Filing<'c> {
        let text = text.into();
        let Subject { resource, event } = self.subject;
        let message = match event {
            Some(event) => format!("in event {} of {}, {text}", quote(event), quote(resource)),
            None => format!("in {}, {text}", quote(resource)),
        };
        let is_shown = !self.follows_macro && self.reported.borrow_mut().insert((span, text));
        let mut finding = if is_shown { self.cx.sink } else { self.muted }.report(broken, span, message);
        // cfn-lint long reported all that SAM refuses under one id. It now holds SAM's resources against schemas.
        let ids: &[_] = if broken.rule.id == INVALID_VALUE.rule.id { &["E0001"] } else { broken.rule.cfn_lint };
        finding.aws(&[resource]).cfn_lint(ids);
        if let Some(event) = event
            && [EVENT.rule.id, API_AUTH.rule.id].contains(&broken.rule.id)
        {
            finding.aws_reason(format!("Event with id [{event}] is invalid."));
        }
        finding
    }

    /// `complaint` follows the property's name.
    pub(super) fn refuse_value(&self, broken: &'static Constraint, field: Field<'a>, complaint: &str) -> Filing<'c> {
        self.refuse(broken, field.span(), format!("{} {complaint}", field.name()))
    }

    /// Reports a property that `map` must have and certainly lacks.
    pub(super) fn require(&self, field: Field<'a>, map: Field<'a>) {
        if field.is_missing() {
            let text = format!("{} lacks {}, which SAM requires", map.name(), field.name());
            let reason = match (map.key, field.key) {
                ("Properties", "Runtime" | "Handler") => {
                    "Runtime and Handler needs to be present when PackageType is of type `Zip`".to_owned()
                }
                ("Properties", key) => format!("Missing required property '{key}'."),
                (owner, key) => format!("Property '{owner}.{key}' is required."),
            };
            self.refuse(&MISSING_PROPERTY, field.at.span, text)
                .help(format!("Add {}.", field.name()))
                .aws_reason(reason);
        }
    }

    /// Reports two properties that are both set, and says whether it did.
    pub(super) fn forbid_both(&self, one: Field<'a>, other: Field<'a>) -> bool {
        let are_both_set = self.is_surely_set(one) && self.is_surely_set(other);
        if are_both_set {
            let text = format!("SAM refuses {} together with {}", one.name(), other.name());
            self.refuse(&EXCLUSIVE, one.at.span, text)
                .help("Remove one of them. `IgnoreGlobals` keeps out one that comes from `Globals`.")
                .related(other.at.span, format!("{} is set here", other.name()));
        }
        are_both_set
    }

    pub(super) fn is_surely_set(&self, field: Field<'a>) -> bool {
        field.is_set() && !self.is_undecided(field)
    }

    /// Whether SAM may see another value than we do.
    pub(super) fn is_undecided(&self, field: Field<'a>) -> bool {
        field.is_unknown || (self.functions_may_be_resolved && field.is_function())
    }

    /// Reports a value that SAM needs to be of one kind, and says whether it is of that kind.
    pub(super) fn expect(&self, field: Field<'a>, is_right: bool, wanted: &str) -> bool {
        if !is_right && !self.is_undecided(field) {
            let found = field.node.map_or("empty", |node| node.describe());
            self.refuse_value(&INVALID_VALUE, field, &format!("must be {wanted}, but it is {found}"));
        }
        is_right
    }

    /// A name that SAM puts into a logical id, without what an id cannot hold.
    pub(super) fn id_part(&self, name: &'a str, span: Span) -> &'a str {
        let part = self.alphanumeric(name);
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let text = format!("{} goes into a logical id, so it may hold only letters and digits", quote(name));
            self.refuse(&LOGICAL_ID, span, text)
                .help(format!("Rename it to {}.", quote(part)))
                .aws_reason("Logical ids must be alphanumeric.");
        }
        part
    }

    pub(super) fn alphanumeric(&self, name: &'a str) -> &'a str {
        if name.len() <= LONGEST_ID && name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return name;
        }
        self.cx.arena.alloc_str(&name.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_ID).collect::<String>())
    }
}
