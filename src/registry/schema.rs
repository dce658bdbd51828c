//! A schema, with only the keywords that can refuse a value.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::pattern::Pattern;

/// The JSON types that a schema takes. Empty means any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const STRING: Types = Types(1);
    pub const NUMBER: Types = Types(2);
    pub const INTEGER: Types = Types(4);
    pub const BOOLEAN: Types = Types(8);
    pub const ARRAY: Types = Types(16);
    pub const OBJECT: Types = Types(32);

    pub fn is_any(self) -> bool {
        self.0 == 0
    }

    /// Whether the schema names this type.
    pub fn has(self, other: Types) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }
}

/// What becomes of keys that neither `properties` nor `pattern_properties` covers.
#[derive(Debug, Default)]
pub enum Additional {
    #[default]
    Allowed,
    Refused,
    Checked(Box<Schema>),
}

/// Scalars in `allowed` and `default` are kept as the text that CloudFormation would compare.
#[derive(Debug, Default)]
pub struct Schema {
    /// `$ref`, as an index for [`super::ResourceType::definition`]. The other keywords apply as well.
    pub reference: Option<usize>,
    /// The schema `false`.
    pub never: bool,
    /// The service sets this property; a template cannot.
    pub read_only: bool,
    pub deprecated: bool,
    pub types: Types,
    /// `enum`, `const` or `enumCaseInsensitive`.
    pub allowed: Option<Vec<String>>,
    pub ignores_case: bool,
    pub default: Option<String>,
    pub format: Option<String>,
    /// Matches anywhere in the text, as JSON Schema has it.
    pub pattern: Option<Pattern>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub items: Option<Box<Schema>>,
    /// Sorted by name.
    pub properties: Vec<(String, Schema)>,
    /// A hash of each name in `properties`. Scanning these spares a search among strings all over the heap.
    pub property_hashes: Vec<u32>,
    pub additional: Additional,
    pub required: Vec<String>,
    // Few schemas have any of the rest. Apart, they cost the others neither memory nor a look.
    pub bounds: Option<Box<Bounds>>,
    pub list: Option<Box<ListKeywords>>,
    pub keys: Option<Box<KeyKeywords>>,
    pub combinations: Option<Box<Combinations>>,
    /// What a value should fit too, though AWS is not known to refuse one that does not.
    pub advised: Option<Box<Schema>>,
}

#[derive(Debug, Default)]
pub struct Bounds {
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub exclusive_minimum: Option<f64>,
    pub exclusive_maximum: Option<f64>,
    pub multiple_of: Option<f64>,
}

/// What is asked of a list as a whole.
#[derive(Debug, Default)]
pub struct ListKeywords {
    pub prefix_items: Vec<Schema>,
    pub contains: Option<Box<Schema>>,
    pub min_items: Option<usize>,
    pub max_items: Option<usize>,
    pub max_unique_items: Option<usize>,
    pub unique_items: bool,
    pub unique_keys: Vec<String>,
}

/// Which keys a map may have, beyond `properties` and `required`.
#[derive(Debug, Default)]
pub struct KeyKeywords {
    pub pattern_properties: Vec<(Pattern, Schema)>,
    pub property_names: Option<Box<Schema>>,
    pub min_properties: Option<usize>,
    pub max_properties: Option<usize>,
    pub required_or: Vec<String>,
    pub required_xor: Vec<String>,
    /// `dependentRequired`, and the list form of `dependencies`.
    pub dependent_required: Vec<(String, Vec<String>)>,
    pub dependent_excluded: Vec<(String, Vec<String>)>,
}

/// Other schemas for the same value.
#[derive(Debug, Default)]
pub struct Combinations {
    /// `allOf`. The schema form of `dependencies` is here too, as `if` and `then`.
    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub one_of: Vec<Schema>,
    pub not: Option<Box<Schema>>,
    pub condition: Option<Box<Schema>>,
    pub then: Option<Box<Schema>>,
    pub otherwise: Option<Box<Schema>>,
}

pub(super) fn name_hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

impl Schema {
    pub fn pattern_properties(&self) -> &[(Pattern, Schema)] {
        self.keys.as_ref().map_or(&[], |keys| &keys.pattern_properties)
    }

    pub fn all_of(&self) -> &[Schema] {
        self.combinations.as_ref().map_or(&[], |combinations| &combinations.all_of)
    }

    pub fn any_of(&self) -> &[Schema] {
        self.combinations.as_ref().map_or(&[], |combinations| &combinations.any_of)
    }

    pub fn one_of(&self) -> &[Schema] {
        self.combinations.as_ref().map_or(&[], |combinations| &combinations.one_of)
    }

    pub fn property(&self, name: &str) -> Option<&Schema> {
        let wanted = name_hash(name);
        let mut candidates = self.property_hashes.iter().zip(&self.properties).filter(|&(&hash, _)| hash == wanted);
        candidates.find(|(_, (key, _))| key == name).map(|(_, (_, schema))| schema)
    }
}
