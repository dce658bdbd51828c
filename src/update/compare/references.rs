//! How a change to one resource spreads to what its `Ref` and its attributes give.

use crate::eval::{Resource, Source, Unknown, Value};
use crate::registry::{Form, Shape};
use crate::template::NESTED_STACK;
use crate::update::fate::{Comparison, Fate, Side};
use crate::update::when::When;

/// Attributes that change in place, each with the property that changes it.
const VOLATILE: [(&str, &str, &str); 4] = [
    ("AWS::DynamoDB::GlobalTable", "StreamArn", "StreamSpecification"),
    ("AWS::DynamoDB::Table", "StreamArn", "StreamSpecification"),
    ("AWS::EC2::LaunchTemplate", "LatestVersionNumber", "LaunchTemplateData"),
    ("AWS::EC2::LaunchTemplate", "LatestVersionNumber", "VersionDescription"),
];

/// Whether an attribute, or with None the `Ref`, differs between any two resources.
fn is_identity(attribute: Option<&str>) -> bool {
    matches!(attribute, None | Some("Arn" | "ARN" | "Id" | "GroupId" | "QueueUrl" | "DNSName" | "Endpoint.Address"))
}

/// The property that a reference gives back, if the resource sets it.
fn mirrored_property<'a>(resource: &Resource<'a>, attribute: Option<&'a str>) -> Option<&'a str> {
    let facts = resource.facts?;
    let property = match (attribute, &facts.identifier[..]) {
        (Some(attribute), _) => attribute,
        (None, [name]) => name,
        (None, _) => return None,
    };
    if resource.lacks(property) { None } else { Some(property) }
}

impl<'a> Comparison<'a> {
    fn referred(&self, unknown: &Unknown<'a>) -> Option<(&Fate<'a>, Option<&'a str>)> {
        let Source::Resource { stack, name, attribute, .. } = unknown.source else { return None };
        Some((self.fate(stack, name)?, attribute))
    }

    /// The string that a reference stands for, where its resource spells that out.
    pub(super) fn mirrored(&self, unknown: &Unknown<'a>, side: Side) -> Option<Value<'a>> {
        let (fate, attribute) = self.referred(unknown)?;
        let resource = if side == Side::Old { fate.old? } else { fate.new? };
        resource.get(mirrored_property(resource, attribute)?).only().filter(|value| value.shape() == Shape::Scalar)
    }

    /// When a reference gives something that AWS makes up in this update, and that so equals nothing older.
    pub(super) fn is_made_up(&self, unknown: &Unknown<'a>) -> When {
        match self.referred(unknown) {
            Some((fate, attribute)) if is_identity(attribute) && !fate.has_name() => {
                fate.replaced.or(self.guards(), When::surely(fate.added))
            }
            _ => When::NEVER,
        }
    }

    /// Whether they identify two resources, of which at most one has its name from the template, or are the `Ref` and
    /// the ARN of one, and known to have different forms.
    pub(super) fn are_distinct(&self, old: &Unknown<'a>, new: &Unknown<'a>) -> bool {
        let Some(((was, old_attribute), (is, new_attribute))) = self.referred(old).zip(self.referred(new)) else {
            return false;
        };
        let is_plain = |fate: &Fate| fate.resource().facts.is_some() && !fate.has_name();
        if std::ptr::eq(was, is) {
            let is_arn = |unknown: &Unknown| matches!(unknown.form(), Form::Arn { .. });
            return *old.form() != Form::Any && *new.form() != Form::Any && is_arn(old) != is_arn(new);
        }
        is_identity(old_attribute) && is_identity(new_attribute) && (is_plain(was) || is_plain(is))
    }

    /// The resource that both refer to in the same way, and when that gives another value. None if there is none.
    pub(super) fn reference_changes(&self, old: &Unknown<'a>, new: &Unknown<'a>) -> Option<(&'a str, When)> {
        let identity = |unknown: &Unknown<'a>| match unknown.source {
            Source::Resource { stack, name, attribute, .. } => {
                let facts = self.fate(stack, name).and_then(|fate| fate.resource().facts);
                let is_ref = facts.is_some_and(|facts| attribute.is_some_and(|it| facts.primary_identifier == [it]));
                Some((stack, name, if is_ref { None } else { attribute }))
            }
            _ => None,
        };
        let (stack, name, attribute) = identity(old).filter(|&was| Some(was) == identity(new))?;
        // Only in a circle of references is a fate still open.
        Some((name, self.fate(stack, name).map_or(When::NEVER, |fate| self.attribute_changes(fate, attribute))))
    }

    fn attribute_changes(&self, fate: &Fate<'a>, attribute: Option<&'a str>) -> When {
        let guards = self.guards();
        let Some((old, new)) = fate.old.zip(fate.new) else { return When::NEVER };
        if let Some(property) = mirrored_property(old, attribute).or(mirrored_property(new, attribute)) {
            return self.changed(fate, property);
        }
        let volatile = VOLATILE.iter().filter(|it| it.0 == new.type_name && Some(it.1) == attribute);
        let in_place = if fate.is_custom() || (new.type_name == NESTED_STACK && attribute.is_some()) {
            fate.sent.unsure()
        } else {
            When::any(guards, volatile.map(|it| self.changed(fate, it.2)))
        };
        let mut renewed = fate.replaced.without(guards, self.keeps_name(fate));
        let is_own = |name: &str| {
            ["Arn", "Id", "Name", "Version"].iter().any(|end| name.ends_with(end)) && !name.contains("Zone")
        };
        if !is_identity(attribute) && !attribute.is_some_and(is_own) {
            renewed = renewed.unsure();
        }
        renewed.or(guards, in_place)
    }
}
