//! A pack as a team writes it. The comments on these types are the descriptions in its JSON Schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IntoDeserializer, MapAccess};
use serde::{Deserialize, Deserializer};

use super::document::FileFormat;
use super::setting::OptionValue;
use crate::catalogue::{Category, Severity};
use crate::diagnostic::Ignore;

/// One version of a stackvet rule pack. Paths in it start from its own folder.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PackFile {
    #[serde(rename = "format")]
    _format: FileFormat,
    /// What requests call the pack: lower-case letters, digits and hyphens.
    pub(super) name: String,
    /// A published version is never edited. A change gets the next number.
    pub(super) version: NonZeroU32,
    /// What the pack is for, or what this version changes.
    #[serde(default)]
    pub(super) description: String,
    /// The packs to start from, each as `name@version`. Where two disagree, the later holds.
    pub(super) extends: Vec<String>,
    /// Settings for all the rules of a category that the extended packs and the Guard files hold.
    #[serde(default)]
    pub(super) categories: BTreeMap<Category, LevelOrDetails>,
    /// Settings by rule id, constraint id or Guard rule name. They override `categories`.
    #[serde(default)]
    pub(super) rules: BTreeMap<String, LevelOrDetails>,
    /// The only regions that a stack may be deployed in. `*` stands for any text.
    pub(super) regions: Option<Vec<String>>,
    /// The resource types that a stack may have.
    #[serde(default)]
    pub(super) resource_types: ResourceTypes,
    /// Provider schemas of private resource types: files, or folders of `.json` files.
    #[serde(default)]
    pub(super) schemas: Vec<String>,
    /// CloudFormation Guard rules: files, or folders of `.guard` files.
    #[serde(default)]
    pub(super) guard: Vec<String>,
    /// Findings to silence. They add to those of the extended packs.
    #[serde(default)]
    pub(super) ignore: Vec<Ignore>,
    /// Examples for `stackvet packs test`.
    #[serde(default)]
    pub(super) tests: Vec<PackTest>,
}

/// In a type's name, `*` stands for any text.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceTypes {
    /// The only types that may be used.
    pub allow: Option<Vec<String>>,
    /// Types that may not be used, though `allow` covers them.
    pub deny: Option<Vec<String>>,
}

/// A template, and what the pack should find in it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PackTest {
    /// The template's path.
    pub template: String,
    /// Values for its parameters.
    pub parameters: Option<serde_json::Map<String, serde_json::Value>>,
    /// The region to judge it for.
    pub region: Option<String>,
    /// All the rules or constraints that should give an error or a warning. None makes it a good example.
    #[serde(default)]
    pub expect: Vec<String>,
}

/// Whether a rule runs, and how grave its findings are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    // YAML 1.1 tools turn a bare `off` and `on` into booleans.
    #[serde(alias = "false")]
    Off,
    #[serde(alias = "true")]
    On,
    Info,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off | Self::On => None,
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    /// Whether it runs, and how grave its findings are.
    pub level: Option<Level>,
    /// Nothing in a request can silence a locked rule.
    pub locked: Option<bool>,
    /// Replacements for the lists that the rule goes by.
    pub options: BTreeMap<String, OptionValue>,
}

/// A level alone, or a map of [`Details`].
#[derive(Debug)]
pub struct LevelOrDetails(pub Details);

/// Written out because an untagged enum would lose the line and the cause of a mistake.
impl<'de> Deserialize<'de> for LevelOrDetails {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Details;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("`off`, `on`, `info`, `warning`, `error` or a map")
            }

            fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Details, E> {
                self.visit_str(if is_on { "on" } else { "off" })
            }

            fn visit_str<E: de::Error>(self, level: &str) -> Result<Details, E> {
                let misfit = |_: E| E::invalid_value(de::Unexpected::Str(level), &self);
                let level = Level::deserialize(level.into_deserializer()).map_err(misfit)?;
                Ok(Details { level: Some(level), ..Details::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Details, A::Error> {
                Details::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Visitor).map(Self)
    }
}

impl JsonSchema for LevelOrDetails {
    fn schema_name() -> Cow<'static, str> {
        "Choice".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let forms =
            [generator.subschema_for::<Level>(), generator.subschema_for::<bool>(), Details::json_schema(generator)];
        json_schema!({ "anyOf": forms })
    }
}
