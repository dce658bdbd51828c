//! Works out what `Ref` and `Fn::GetAtt` give, from a provider schema.
//!
//! Embedded schemas carry two keywords of ours: `extraAttributes`, the names that `Fn::GetAtt` takes beyond the
//! read-only properties, and `values`, which states forms and kinds that the schema does not.

use std::collections::VecDeque;

use serde_json::Value;

use super::{Attribute, Form, ResourceType, Schema, Shape, Types};

/// Definitions may be cyclic, so each walk through them is bounded.
const MAX_REFERENCES: usize = 8;
const MAX_NESTING: usize = 4;
const MAX_ATTRIBUTES: usize = 2000;

impl ResourceType {
    pub(super) fn derive_values(&mut self, json: &Value, primary: &[Vec<&str>], read_only: &[Vec<&str>]) {
        let extra = json["extraAttributes"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let paths = read_only.iter().cloned().chain(extra.map(|name| name.split('.').collect()));
        let mut attributes = self.attributes_under(paths.filter(|path| !path.contains(&"*")));
        attributes.sort_by(|left, right| left.name.cmp(&right.name));
        attributes.dedup_by(|left, right| left.name == right.name);

        let mut reference = match primary {
            [path] => self.describe(path, self.schema_at(path)),
            _ => Attribute::default(),
        };
        (reference.name, reference.shape) = ("Ref".into(), Shape::Scalar);

        for attribute in attributes.iter_mut().chain([&mut reference]) {
            if let Some(stated) = json["values"].get(&attribute.name) {
                attribute.restate(stated);
            }
        }
        (self.attributes, self.reference) = (attributes, reference);
    }

    /// An attribute for each path and for each member of the objects there, the shallowest first.
    fn attributes_under<'a>(&'a self, paths: impl Iterator<Item = Vec<&'a str>>) -> Vec<Attribute> {
        let mut pending: VecDeque<_> = paths.map(|path| (self.schema_at(&path), path)).collect();
        let mut attributes = Vec::new();
        while let Some((schema, path)) = pending.pop_front() {
            attributes.push(self.describe(&path, schema));
            if path.len() < MAX_NESTING {
                let members = self.layers(schema).flat_map(|layer| &layer.properties);
                for (name, member) in members.take(MAX_ATTRIBUTES.saturating_sub(attributes.len() + pending.len())) {
                    pending.push_back((Some(member), [&path[..], &[name.as_str()]].concat()));
                }
            }
        }
        attributes
    }

    fn describe(&self, path: &[&str], schema: Option<&Schema>) -> Attribute {
        let shape =
            self.layers(schema).find(|layer| !layer.types.is_any()).map_or(Shape::Any, |layer| shape(layer.types));
        let member = self.layers(schema).find_map(|layer| layer.items.as_deref()).or(schema);
        // What a template sets may be looser than its name says: many a `KeyArn` also takes a key's id.
        let is_generated = schema.is_some_and(|schema| schema.read_only);
        let is_arn = is_generated && shape != Shape::Map && path.last().is_some_and(|name| names_an_arn(name));
        Attribute {
            name: path.join("."),
            shape,
            is_not_text: shape == Shape::Scalar && self.layers(schema).all(|layer| !layer.types.has(Types::STRING)),
            kinds: self.kinds(member),
            form: if is_arn { Form::Arn { service: String::new() } } else { Form::Any },
        }
    }

    fn kinds(&self, schema: Option<&Schema>) -> Vec<String> {
        let kind = |schema: &Schema| schema.format.clone().filter(|format| format.starts_with("AWS::"));
        let kinds = |layer: &Schema| match kind(layer) {
            Some(only) => Some(vec![only]),
            None if layer.any_of().is_empty() => None,
            None => layer.any_of().iter().map(kind).collect(),
        };
        self.layers(schema).find_map(kinds).unwrap_or_default()
    }

    fn schema_at(&self, path: &[&str]) -> Option<&Schema> {
        path.iter()
            .try_fold(&self.schema, |schema, name| self.layers(Some(schema)).find_map(|layer| layer.property(name)))
    }

    /// A schema, then what it refers to, and so on.
    fn layers<'a>(&'a self, schema: Option<&'a Schema>) -> impl Iterator<Item = &'a Schema> {
        std::iter::successors(schema, |schema| self.definition(schema.reference?)).take(MAX_REFERENCES)
    }
}

impl Attribute {
    /// Takes in an entry of `tools/registry/facts/values.toml`.
    fn restate(&mut self, stated: &Value) {
        let form = stated["form"].as_str().unwrap_or_default();
        self.form = match form.split_once(':') {
            Some(("arn", service)) => Form::Arn { service: service.into() },
            Some(("prefix", prefix)) => Form::Prefixed(prefix.into()),
            _ if form == "name" => Form::Name,
            _ => Form::Any,
        };
        let kinds = stated["kinds"].as_array().into_iter().flatten();
        self.kinds = kinds.filter_map(Value::as_str).map(String::from).collect();
    }
}

fn names_an_arn(name: &str) -> bool {
    let singular = name.strip_suffix('s').unwrap_or(name);
    singular.ends_with("Arn") || singular.ends_with("ARN")
}

fn shape(types: Types) -> Shape {
    let scalars = Types::STRING | Types::NUMBER | Types::INTEGER | Types::BOOLEAN;
    match types {
        Types::ARRAY => Shape::List,
        Types::OBJECT => Shape::Map,
        _ if types | scalars == scalars => Shape::Scalar,
        _ => Shape::Any,
    }
}
