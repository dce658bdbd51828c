//! What a pack says of one rule.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::catalogue::{OptionDefault, Rule, Severity};

/// A field is `None` until some pack speaks of it, so that one pack's silence undoes no other's choice.
#[derive(Clone, Debug)]
pub struct Setting {
    pub rule: &'static Rule,
    pub is_on: Option<bool>,
    pub severity: Option<Severity>,
    pub is_locked: Option<bool>,
    pub options: BTreeMap<&'static str, OptionValue>,
}

impl Setting {
    pub fn new(rule: &'static Rule) -> Self {
        Self { rule, is_on: None, severity: None, is_locked: None, options: BTreeMap::new() }
    }

    pub fn is_on(&self) -> bool {
        self.is_on.unwrap_or(true)
    }

    pub fn severity(&self) -> Severity {
        self.severity.unwrap_or(self.rule.severity)
    }

    pub fn is_locked(&self) -> bool {
        self.is_locked.unwrap_or(false)
    }

    pub fn overlay(&mut self, later: &Setting) {
        self.is_on = later.is_on.or(self.is_on);
        self.severity = later.severity.or(self.severity);
        self.is_locked = later.is_locked.or(self.is_locked);
        self.options.extend(later.options.clone());
    }

    /// Every option of the rule, with its default where no pack gave it.
    pub fn all_options(&self) -> BTreeMap<&'static str, OptionValue> {
        let defaults = self.rule.options.iter().map(|option| (option.name, option.default.into()));
        defaults.chain(self.options.clone()).collect()
    }
}

/// What a pack says of one constraint. Where it is silent, the rule's setting holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstraintSetting {
    pub is_on: Option<bool>,
    pub severity: Option<Severity>,
    pub is_locked: Option<bool>,
}

impl ConstraintSetting {
    pub fn overlay(&mut self, later: ConstraintSetting) {
        self.is_on = later.is_on.or(self.is_on);
        self.severity = later.severity.or(self.severity);
        self.is_locked = later.is_locked.or(self.is_locked);
    }

    /// In the words that digests are made of.
    pub fn statement(self) -> String {
        let level = if self.is_on == Some(false) { "off" } else { self.severity.map_or("on", Severity::name) };
        let lock = self.is_locked.map_or("", |is_locked| if is_locked { ", locked" } else { ", not locked" });
        format!("{level}{lock}")
    }
}

/// How a pack grades the findings of one constraint that is on.
#[derive(Clone, Copy, Debug)]
pub struct Grading {
    pub severity: Severity,
    /// A finding that is milder than this holds only for some values, or rests on weaker evidence.
    pub as_declared: Severity,
    pub is_locked: bool,
}

/// A file that cannot be read was not checked, so nothing may hide or soften the finding.
pub fn is_syntax_error(rule: &Rule) -> bool {
    matches!(rule.id, "not-well-formed" | "terraform-not-well-formed" | "not-a-template")
}

/// A list of whole numbers, or of strings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "an option should be a list of whole numbers or of strings")]
pub enum OptionValue {
    /// Whole numbers.
    Numbers(Vec<i64>),
    /// Strings.
    Texts(Vec<String>),
}

/// A derived schema would be a `oneOf`, which an empty list breaks by fitting both sides.
impl utoipa::PartialSchema for OptionValue {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let lists =
            utoipa::openapi::schema::AnyOfBuilder::new().item(Vec::<i64>::schema()).item(Vec::<String>::schema());
        lists.description(Some("A list of whole numbers, or of strings.")).into()
    }
}

impl utoipa::ToSchema for OptionValue {}

impl OptionValue {
    pub(super) fn numbers(&self) -> &[i64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    pub(super) fn texts(&self) -> &[String] {
        if let Self::Texts(texts) = self { texts } else { &[] }
    }

    /// What the list should have been, if it is not of the default's kind.
    pub(super) fn misfit(&self, default: OptionDefault) -> Option<&'static str> {
        match default {
            OptionDefault::Numbers(_) if !self.texts().is_empty() => Some("whole numbers"),
            OptionDefault::Texts(_) if !self.numbers().is_empty() => Some("strings"),
            _ => None,
        }
    }
}

impl From<OptionDefault> for OptionValue {
    fn from(default: OptionDefault) -> Self {
        match default {
            OptionDefault::Numbers(numbers) => Self::Numbers(numbers.to_vec()),
            OptionDefault::Texts(texts) => Self::Texts(texts.iter().map(|&text| text.to_owned()).collect()),
        }
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
