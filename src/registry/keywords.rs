//! Reads the keywords of a JSON schema into a [`Schema`].

use std::collections::HashMap;

use serde_json::Value;

use super::{Additional, Bounds, Combinations, KeyKeywords, ListKeywords, Pattern, Schema, Types};

const MAX_DEPTH: usize = 48;

impl Schema {
    /// Reads a schema that stands alone, and so has no `$ref`. Keywords that refuse nothing are passed over.
    pub fn from_json(json: &Value) -> Result<Schema, String> {
        let mut reader = SchemaReader::default();
        let schema = reader.schema(json)?;
        match reader.targets.first() {
            Some(target) => Err(format!("`$ref` cannot be used here, so write out `#{}`", target.pointer)),
            None => Ok(schema),
        }
    }

    fn bounds_mut(&mut self) -> &mut Bounds {
        self.bounds.get_or_insert_default()
    }

    fn list_mut(&mut self) -> &mut ListKeywords {
        self.list.get_or_insert_default()
    }

    fn keys_mut(&mut self) -> &mut KeyKeywords {
        self.keys.get_or_insert_default()
    }

    fn combinations_mut(&mut self) -> &mut Combinations {
        self.combinations.get_or_insert_default()
    }
}

/// A place in the document that `$ref` points to.
pub struct Target<'a> {
    pub pointer: &'a str,
    pub uses: usize,
}

/// Numbers each `$ref` as it is met and leaves it to be read later, so that cycles need no care.
#[derive(Default)]
pub struct SchemaReader<'a> {
    pub targets: Vec<Target<'a>>,
    indexes: HashMap<&'a str, usize>,
    depth: usize,
}

impl<'a> SchemaReader<'a> {
    pub fn schema(&mut self, json: &'a Value) -> Result<Schema, String> {
        let keywords = match json {
            Value::Bool(accepts) => return Ok(Schema { never: !accepts, ..Schema::default() }),
            Value::Object(keywords) => keywords,
            _ => return Err("a schema must be an object, `true` or `false`".into()),
        };
        if self.depth == MAX_DEPTH {
            return Err(format!("schemas are nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let mut schema = Schema::default();
        for (keyword, value) in keywords {
            self.keyword(&mut schema, keyword, value).map_err(|error| format!("{keyword}: {error}"))?;
        }
        self.depth -= 1;
        Ok(schema)
    }

    fn keyword(&mut self, schema: &mut Schema, keyword: &str, value: &'a Value) -> Result<(), String> {
        match keyword {
            "$ref" => schema.reference = self.reference(text(value)?),
            "items" if value.is_array() => schema.list_mut().prefix_items = self.list(value)?,
            "items" => schema.items = self.boxed(value)?,
            "prefixItems" => schema.list_mut().prefix_items = self.list(value)?,
            "contains" => schema.list_mut().contains = self.boxed(value)?,
            "properties" => {
                schema.properties = named(value, |member| self.schema(member))?;
                schema.properties.sort_unstable_by(|left, right| left.0.cmp(&right.0));
                schema.property_hashes =
                    schema.properties.iter().map(|(name, _)| super::schema::name_hash(name)).collect();
            }
            "patternProperties" => {
                let members = named(value, |member| self.schema(member))?.into_iter();
                schema.keys_mut().pattern_properties =
                    members.map(|(source, member)| (Pattern::new(source), member)).collect();
            }
            "additionalProperties" => {
                schema.additional = match value {
                    Value::Bool(true) => Additional::Allowed,
                    Value::Bool(false) => Additional::Refused,
                    _ => Additional::Checked(Box::new(self.schema(value)?)),
                }
            }
            "propertyNames" => schema.keys_mut().property_names = self.boxed(value)?,
            "dependencies" => self.dependencies(schema, value)?,
            "allOf" => schema.combinations_mut().all_of.extend(self.list(value)?),
            "anyOf" => schema.combinations_mut().any_of = self.list(value)?,
            "oneOf" => schema.combinations_mut().one_of = self.list(value)?,
            "not" => schema.combinations_mut().not = self.boxed(value)?,
            "if" => schema.combinations_mut().condition = self.boxed(value)?,
            "then" => schema.combinations_mut().then = self.boxed(value)?,
            "else" => schema.combinations_mut().otherwise = self.boxed(value)?,
            "advised" => schema.advised = self.boxed(value)?,
            _ => plain_keyword(schema, keyword, value)?,
        }
        Ok(())
    }

    /// Another document cannot be fetched, so a reference to one accepts anything.
    fn reference(&mut self, address: &'a str) -> Option<usize> {
        let pointer = address.strip_prefix('#')?;
        let index = *self.indexes.entry(pointer).or_insert_with(|| {
            self.targets.push(Target { pointer, uses: 0 });
            self.targets.len() - 1
        });
        self.targets[index].uses += 1;
        Some(index)
    }

    fn dependencies(&mut self, schema: &mut Schema, value: &'a Value) -> Result<(), String> {
        for (name, dependency) in named(value, Ok)? {
            if dependency.is_array() {
                schema.keys_mut().dependent_required.push((name, texts(dependency)?));
            } else {
                let condition = Some(Box::new(Schema { required: vec![name], ..Schema::default() }));
                let conditional = Combinations { condition, then: self.boxed(dependency)?, ..Combinations::default() };
                schema
                    .combinations_mut()
                    .all_of
                    .push(Schema { combinations: Some(conditional.into()), ..Schema::default() });
            }
        }
        Ok(())
    }

    fn boxed(&mut self, value: &'a Value) -> Result<Option<Box<Schema>>, String> {
        Ok(Some(Box::new(self.schema(value)?)))
    }

    fn list(&mut self, value: &'a Value) -> Result<Vec<Schema>, String> {
        members(value)?.iter().map(|member| self.schema(member)).collect()
    }
}

/// Reads a keyword that holds no schema.
fn plain_keyword(schema: &mut Schema, keyword: &str, value: &Value) -> Result<(), String> {
    let number = || value.as_f64().map(Some).ok_or("must be a number");
    let count = || number().map(|number| number.map(|number| number as usize));
    match keyword {
        "type" => schema.types = types(value)?,
        "enum" | "const" if schema.ignores_case => {}
        "enum" => schema.allowed = allowed(members(value)?),
        "const" => schema.allowed = allowed(std::slice::from_ref(value)),
        "enumCaseInsensitive" => (schema.allowed, schema.ignores_case) = (allowed(members(value)?), true),
        "default" => schema.default = scalar(value),
        "format" => schema.format = Some(text(value)?.into()),
        "pattern" => schema.pattern = Some(Pattern::new(text(value)?)),
        "minLength" => schema.min_length = count()?,
        "maxLength" => schema.max_length = count()?,
        "minimum" => schema.bounds_mut().minimum = number()?,
        "maximum" => schema.bounds_mut().maximum = number()?,
        "exclusiveMinimum" => schema.bounds_mut().exclusive_minimum = number()?,
        "exclusiveMaximum" => schema.bounds_mut().exclusive_maximum = number()?,
        "multipleOf" => schema.bounds_mut().multiple_of = number()?.filter(|step| *step > 0.0),
        "minItems" => schema.list_mut().min_items = count()?,
        "maxItems" => schema.list_mut().max_items = count()?,
        "maxUniqueItems" => schema.list_mut().max_unique_items = count()?,
        "uniqueItems" if *value == false => {}
        "uniqueItems" => schema.list_mut().unique_items = value.as_bool().ok_or("must be `true` or `false`")?,
        "uniqueKeys" => schema.list_mut().unique_keys = texts(value)?,
        "minProperties" => schema.keys_mut().min_properties = count()?,
        "maxProperties" => schema.keys_mut().max_properties = count()?,
        "required" => schema.required = texts(value)?,
        "requiredOr" => schema.keys_mut().required_or = texts(value)?,
        "requiredXor" => schema.keys_mut().required_xor = texts(value)?,
        "dependentRequired" => schema.keys_mut().dependent_required.extend(named(value, texts)?),
        "dependentExcluded" => schema.keys_mut().dependent_excluded = named(value, texts)?,
        _ => {}
    }
    Ok(())
}

fn types(value: &Value) -> Result<Types, String> {
    let names = members(value).unwrap_or(std::slice::from_ref(value));
    names.iter().try_fold(Types::default(), |types, name| {
        Ok(types
            | match text(name)? {
                "string" => Types::STRING,
                "number" => Types::NUMBER,
                "integer" => Types::INTEGER,
                "boolean" => Types::BOOLEAN,
                "array" => Types::ARRAY,
                "object" => Types::OBJECT,
                // A template cannot hold a null.
                "null" => Types::default(),
                other => return Err(format!("`{other}` is not a JSON type")),
            })
    })
}

/// Only scalars are compared, so a choice that includes a list or an object refuses nothing.
fn allowed(values: &[Value]) -> Option<Vec<String>> {
    values.iter().filter(|value| !value.is_null()).map(scalar).collect()
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn text(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| "must be a string".into())
}

fn texts(value: &Value) -> Result<Vec<String>, String> {
    members(value)?.iter().map(|member| text(member).map(String::from)).collect()
}

fn members(value: &Value) -> Result<&[Value], String> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| "must be a list".into())
}

fn named<'a, T>(
    value: &'a Value,
    mut read: impl FnMut(&'a Value) -> Result<T, String>,
) -> Result<Vec<(String, T)>, String> {
    let entries = value.as_object().ok_or("must be an object")?;
    let mut read_entries = Vec::with_capacity(entries.len());
    for (name, member) in entries {
        read_entries.push((name.clone(), read(member).map_err(|error| format!("{name}: {error}"))?));
    }
    Ok(read_entries)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_become_the_text_that_cloudformation_compares() {
        let schema = Schema::from_json(&json!({"enum": [1, true, "a", null], "default": 1})).unwrap();
        assert_eq!(schema.allowed.unwrap(), ["1", "true", "a"]);
        assert_eq!(schema.default.as_deref(), Some("1"));
        assert!(Schema::from_json(&json!({"enum": ["a", []]})).unwrap().allowed.is_none());
    }

    #[test]
    fn both_forms_of_dependencies_are_read() {
        let schema = Schema::from_json(&json!({"dependencies": {"A": ["B"], "C": false}, "allOf": [{}]})).unwrap();
        assert_eq!(schema.keys.as_ref().unwrap().dependent_required, [("A".to_owned(), vec!["B".to_owned()])]);
        assert_eq!(schema.combinations.as_ref().unwrap().all_of.len(), 2);
        assert_eq!(schema.all_of()[0].combinations.as_ref().unwrap().condition.as_ref().unwrap().required, ["C"]);
        assert!(schema.all_of()[0].combinations.as_ref().unwrap().then.as_ref().unwrap().never);
    }

    #[test]
    fn a_bad_schema_is_refused_with_the_place() {
        let error = |json| Schema::from_json(&json).unwrap_err();
        assert_eq!(
            error(json!({"properties": {"A": {"maxLength": "9"}}})),
            "properties: A: maxLength: must be a number"
        );
        assert!(error(json!({"$ref": "#/definitions/A"})).contains("#/definitions/A"));
        assert!(error((0..100).fold(json!({}), |inner, _| json!({"not": inner}))).contains("nested more than"));
    }
}
