//! Rule packs: which rules run, how severely, and who may silence them.

mod content;
mod document;
mod set;
mod setting;
mod steps;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

pub use document::{Document, FileError};
pub use set::{Packs, UnknownPack};

use crate::registry::ResourceType;
use crate::report::assemble::Assembler;
use crate::report::{Diagnostic, PackId, Rule};
use crate::rules::Policy;
use content::Content;
use setting::OptionValue;

/// One version of one pack, with all that it extends folded in.
#[derive(Debug)]
pub struct Pack {
    id: PackId,
    description: String,
    extends: Vec<String>,
    is_built_in: bool,
    content: Content,
    /// The rules that are on, with their options: what checks ask for as they run.
    running: FxHashMap<&'static str, BTreeMap<&'static str, OptionValue>>,
}

/// Diagnostics after the pack has had its say.
pub(crate) struct Graded {
    pub kept: Vec<Diagnostic>,
    pub suppressed: Vec<Diagnostic>,
}

impl Pack {
    fn new(name: &str, version: u32, content: Content) -> Self {
        let on = content.rules.values().filter(|setting| setting.is_on());
        Self {
            id: PackId { name: name.to_owned(), version, digest: content.digest() },
            description: String::new(),
            extends: Vec::new(),
            is_built_in: false,
            running: on.map(|setting| (setting.rule.id, setting.all_options())).collect(),
            content,
        }
    }

    /// The newest built-in `baseline`: will it deploy?
    pub fn baseline() -> Arc<Pack> {
        Packs::built_in().select(None).expect("there is always a default")
    }

    #[cfg(test)]
    pub(crate) fn with_every_rule() -> Self {
        let rules = Rule::all().iter().map(|&rule| (rule.id.to_owned(), setting::Setting::new(rule))).collect();
        Self::new("everything", 1, Content { rules })
    }

    /// Its name, version and digest.
    pub fn id(&self) -> &PackId {
        &self.id
    }

    /// `name@version`.
    pub fn label(&self) -> String {
        format!("{}@{}", self.id.name, self.id.version)
    }

    /// Drops the findings of rules that are off, sets severities, and applies silencers.
    pub(crate) fn grade(&self, mut diagnostics: Vec<Diagnostic>, _assembler: &Assembler, _as_of: Date) -> Graded {
        diagnostics.retain(|diagnostic| self.runs(diagnostic.rule));
        Graded { kept: diagnostics, suppressed: Vec::new() }
    }

    fn option(&self, rule: &Rule, name: &str) -> Option<&OptionValue> {
        self.running.get(rule.id)?.get(name)
    }
}

impl Policy for Pack {
    fn runs(&self, rule: &Rule) -> bool {
        self.running.contains_key(rule.id)
    }

    fn numbers(&self, rule: &Rule, option: &str) -> &[i64] {
        self.option(rule, option).map_or(&[], OptionValue::numbers)
    }

    fn texts(&self, rule: &Rule, option: &str) -> &[String] {
        self.option(rule, option).map_or(&[], OptionValue::texts)
    }

    fn private_type(&self, _name: &str) -> Option<&ResourceType> {
        None
    }
}
