//! Judges properties by their shape, and mends what it reports: a refused or missing value becomes
//! opaque and an unknown key goes, so that nothing later speaks of the same mistake.

use std::cell::OnceCell;

use super::{Property, Relation, Shape, Type};
use crate::catalogue::coded;
use crate::source::{Kind, Node, Scalar, ScalarType};
use crate::transform::sam::Sam;
use crate::transform::sam::build::MapBuilder;
use crate::transform::sam::field::Field;
use crate::transform::sam::rules::{CONFLICT, IGNORED, INVALID_VALUE, MISSING_PROPERTY, UNKNOWN_PROPERTY, raised_in};
use crate::words::{self, any_of, quote};

/// A key this near to a property is read as that property.
const SLIP: usize = 2;

coded!(SLIP_IS_IGNORED {
    rule: IGNORED,
    name: "key-is-known",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {DeploymentPreference: {Type: AllAtOnce, Alarm: [errors]}}
        +     Properties: {DeploymentPreference: {Type: AllAtOnce, Alarms: [errors]}}
    ",
});

coded!(HAS_ONE_OF {
    rule: MISSING_PROPERTY,
    name: "one-is-given",
    evidence: raised_in!("model/stepfunctions/generators.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::StateMachine
        -     Properties: {Name: checkout}
        +     Properties: {Name: checkout, DefinitionUri: checkout.json}
    ",
});

impl<'a> Sam<'a, '_> {
    /// The map in `field`, mended.
    pub(in crate::transform::sam) fn shaped(&self, field: Field<'a>, shape: &'static str) -> Field<'a> {
        let node = field.node.unwrap_or_else(|| field.at.map().done());
        field.holding(self.typed(field.holding(node), &[Type::Named(shape)]))
    }

    fn typed(&self, field: Field<'a>, alternatives: &[Type]) -> Node<'a> {
        let node = field.node.unwrap_or(Node::new(Kind::Null, field.at.span));
        let at = field.at.on(node.span);
        match alternatives.iter().find(|ty| self.fits(node, ty)) {
            _ if node.is_opaque() => node,
            Some(Type::List(items) | Type::Map(items)) if matches!(items[..], [Type::Any]) => node,
            Some(Type::List(items)) => at.list(field.items().map(|item| self.typed(item, items))),
            Some(Type::Map(values)) => {
                let entries = field.fields().map(|value| value.entry_of(self.typed(value, values)));
                at.map().and(entries).open_if(node.is_open).done()
            }
            Some(Type::Named(name)) => self.mended(field, Shape::named(name)),
            Some(_) => node,
            None if field.is_function() && self.functions_may_be_resolved => node,
            None => {
                self.report_type(field, alternatives);
                at.opaque()
            }
        }
    }

    fn fits(&self, node: Node<'a>, ty: &Type) -> bool {
        let function = node.as_function();
        match (ty, node.kind) {
            (Type::Any, _) | (Type::List(_), Kind::List(_)) => true,
            (Type::Text, Kind::Scalar(scalar)) => scalar.ty == ScalarType::String,
            (Type::Boolean, Kind::Scalar(scalar)) => scalar.ty == ScalarType::Boolean,
            (Type::Integer, Kind::Scalar(Scalar { text, ty })) => ty == ScalarType::Number && !text.contains('.'),
            (Type::Word(word), Kind::Scalar(scalar)) => scalar.text == *word,
            (Type::Map(_) | Type::Named(_), Kind::Map(_)) => function.is_none(),
            (Type::Function, _) => node.as_function().is_some(),
            (Type::Parameter, _) => self.is_parameter_reference(node),
            (Type::Mapped, _) => function.is_some_and(|function| function.key == "Fn::FindInMap"),
            _ => false,
        }
    }

    fn report_type(&self, field: Field<'a>, alternatives: &[Type]) {
        let choices: Vec<_> = alternatives.iter().filter_map(Type::word).collect();
        let mut wanted: Vec<_> = alternatives.iter().filter_map(Type::describe).map(str::to_owned).collect();
        if !choices.is_empty() {
            wanted.push(any_of(&choices));
        }
        let found = match (field.node, field.text()) {
            (_, Some(text)) if !choices.is_empty() => quote(text),
            (node, _) => node.map_or("empty", |node| node.describe()).to_owned(),
        };
        let text = format!("{} must be {}, but it is {found}", field.name(), wanted.join(" or "));
        let mut finding = self.refuse(&INVALID_VALUE, field.span(), text);
        finding.cfn_lint(&["E0001", if field.text().is_some() && !choices.is_empty() { "E3030" } else { "E3012" }]);
        finding.aws_reason(match field.key {
            "AutoPublishAlias" if field.is_function() => {
                "'AutoPublishAlias' must be a string or a Ref to a template parameter".to_owned()
            }
            key => format!("Type of property '{key}' is invalid."),
        });
        match field.text() {
            _ if field.is_function() => finding.help("SAM reads this before CloudFormation works out any function."),
            Some(text) if !choices.is_empty() => finding.suggest_keyword(self.cx.files, text, choices),
            Some(_) if alternatives.iter().any(|ty| matches!(ty, Type::Text | Type::Integer | Type::Boolean)) => {
                finding.help("SAM converts nothing: text needs quotes, and numbers and booleans must have none.")
            }
            _ => finding.help("Check its form, and the indentation of what is under it."),
        };
    }

    fn mended(&self, field: Field<'a>, shape: &Shape) -> Node<'a> {
        let mut draft = field.at.on(field.span()).map();
        let absent: OnceCell<Vec<_>> = OnceCell::new();
        for given in field.fields() {
            let Some(property) = shape.property(given.key) else {
                let absent =
                    absent.get_or_init(|| shape.names().filter(|name| field.get(name).node.is_none()).collect());
                self.unknown_key(field, given, shape, absent, &mut draft);
                continue;
            };
            if given.node.is_some() && !self.is_passed_over(given, property, field.key != "Properties") {
                draft.entries.push(given.entry_of(self.typed(given, &property.alternatives)));
            }
        }
        for property in shape.properties.iter().filter(|property| property.is_required) {
            let given = draft.field(property.name);
            if given.node.is_none() || (shape.is_open && given.is("")) {
                self.require(field.get(property.name), field);
                draft.set(property.name, field.at.opaque());
            }
        }
        shape.relations.iter().for_each(|relation| self.relate(field, relation, &mut draft));
        draft.open_if(field.node.is_some_and(|node| node.is_open)).done()
    }

    /// SAM looks no further into an empty map, nor, within a property, at any other value that is not set.
    fn is_passed_over(&self, given: Field<'a>, property: &Property, is_nested: bool) -> bool {
        let Some(node) = given.node else { return false };
        if given.is_set() || property.is_required {
            return false;
        }
        match property.alternatives.iter().find(|ty| self.fits(node, ty)) {
            Some(Type::Named(name)) => !Shape::named(name).relations.iter().any(|it| matches!(it, Relation::Either(_))),
            Some(_) => false,
            None => is_nested,
        }
    }

    /// A refused key stands in for the `absent` property that it resembles.
    fn unknown_key(
        &self,
        map: Field<'a>,
        given: Field<'a>,
        shape: &Shape,
        absent: &[&'static str],
        draft: &mut MapBuilder<'a>,
    ) {
        if self.should_stop() {
            return;
        }
        let miss = words::near_miss(given.key, absent.iter().copied());
        let resembled = miss.and_then(|miss| shape.property(miss.text));
        let is_slip = miss.is_some_and(|miss| miss.is_alone && miss.distance <= SLIP);
        let meant = if is_slip { resembled } else { None };
        let is_refused = !shape.is_open || meant.is_some_and(|property| property.is_required);
        if is_refused || meant.is_some() {
            let (broken, text) = if is_refused {
                (&UNKNOWN_PROPERTY, format!("SAM knows no {} under {}", given.name(), map.name()))
            } else {
                (&SLIP_IS_IGNORED, format!("SAM ignores {}, which it does not know", given.name()))
            };
            let mut finding = self.refuse(broken, given.at.span, text);
            finding.help(format!("Remove it, or use {}.", any_of(absent))).suggest_keyword(
                self.cx.files,
                given.key,
                absent.iter().copied(),
            );
            if let Some(ty) = self.subject_type()
                && map.key == "Properties"
            {
                finding.aws_reason(format!("property {} not defined for resource of type {ty}", given.key));
            }
        }
        if !is_refused {
            draft.entries.extend(given.node.map(|node| given.entry_of(node)));
        } else if let Some(property) = resembled {
            let fits = given.node.is_some_and(|node| property.alternatives.iter().any(|ty| self.fits(node, ty)));
            let value =
                if meant.is_some() && fits { self.typed(given, &property.alternatives) } else { given.at.opaque() };
            draft.set(property.name, given.holding(value));
        }
    }

    fn relate(&self, map: Field<'a>, relation: &Relation, draft: &mut MapBuilder<'a>) {
        match relation {
            Relation::Excludes(name, other) => {
                if self.forbid_both(draft.field(name), draft.field(other)) {
                    draft.entries.retain(|entry| entry.key != *name);
                }
            }
            Relation::Needs(name, other) => {
                let given = draft.field(name);
                if self.is_surely_set(given) && !draft.field(other).is_set() {
                    if !map.get(other).is_unknown {
                        let text = format!("{} works only together with `{other}`, which is not set", given.name());
                        self.refuse(&CONFLICT, given.at.span, text).help(format!("Add `{other}`, or remove `{name}`."));
                    }
                    draft.set(other, given.at.opaque());
                }
            }
            Relation::Either(names) if names.iter().all(|name| !draft.field(name).is_set()) => {
                if !map.is_open() {
                    let text = format!("{} needs {}", map.name(), any_of(names));
                    self.refuse(&HAS_ONE_OF, map.at.span, text).help("Add one of them.");
                }
                draft.set(names[0], map.at.opaque());
            }
            Relation::Either(_) => {}
        }
    }
}

impl Type {
    fn word(&self) -> Option<&'static str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    fn describe(&self) -> Option<&'static str> {
        Some(match self {
            Self::Text => "a string",
            Self::Integer => "a whole number",
            Self::Boolean => "a boolean",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Named(_) => "a map",
            Self::Parameter => "a `Ref` to a parameter",
            Self::Mapped => "an `Fn::FindInMap`",
            Self::Any | Self::Word(_) | Self::Function => return None,
        })
    }
}
