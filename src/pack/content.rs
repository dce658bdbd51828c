//! All that decides a pack's verdicts, once what it extends is folded in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::document::FileError;
use super::guard::GuardFile;
use super::setting::{ConstraintSetting, Grading, Setting};
use crate::catalogue::{Constraint, Rule};
use crate::diagnostic::{Diagnostic, Exception};
use crate::registry::ResourceType;
use crate::request::File;

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// By rule id or Guard rule name. A rule that is absent is off.
    pub rules: BTreeMap<String, Setting>,
    /// By constraint id. They count only while their rule is on.
    pub constraints: BTreeMap<String, ConstraintSetting>,
    /// The constraints that came after their rules. Each is off until a pack turns it on, so that no published
    /// pack ever meets it.
    pub later_constraints: Arc<FxHashSet<String>>,
    /// By a Guard rule's name, the files that have a rule of that name.
    pub guard_files: BTreeMap<String, Vec<Arc<GuardFile>>>,
    /// The pack's own Guard files that stackvet 0.1 passed over, and so left out of the digests that it locked.
    pub once_unread: Vec<String>,
    /// By type name.
    pub private_types: BTreeMap<String, Arc<PrivateType>>,
    /// By what they match, so that a later version can give one a new date.
    pub exceptions: BTreeMap<String, Exception>,
}

impl Content {
    /// Folds in a pack that comes later among those extended.
    pub fn overlay(&mut self, later: &Content) {
        for (id, setting) in &later.rules {
            self.rules.entry(id.clone()).and_modify(|own| own.overlay(setting)).or_insert_with(|| setting.clone());
        }
        for (id, &setting) in &later.constraints {
            self.constraints.entry(id.clone()).or_default().overlay(setting);
        }
        self.guard_files.extend(later.guard_files.clone());
        self.private_types.extend(later.private_types.clone());
        self.exceptions.extend(later.exceptions.clone());
    }

    /// The setting of a rule that is on.
    pub fn setting(&self, id: &str) -> Option<&Setting> {
        self.rules.get(id).filter(|setting| setting.is_on())
    }

    /// None if the finding's rule or constraint is off.
    pub fn grading(&self, diagnostic: &Diagnostic) -> Option<Grading> {
        let rule = self.setting(diagnostic.id())?;
        let own = self.constraint_setting(diagnostic.constraint)?;
        Some(Grading {
            severity: own.severity.unwrap_or(rule.severity()),
            as_declared: if own.severity.is_some() { diagnostic.constraint.severity() } else { rule.rule.severity },
            is_locked: own.is_locked.unwrap_or(rule.is_locked()),
        })
    }

    /// None if it is off, whatever its rule is.
    fn constraint_setting(&self, constraint: &Constraint) -> Option<ConstraintSetting> {
        if self.constraints.is_empty() && self.later_constraints.is_empty() {
            return Some(ConstraintSetting::default());
        }
        let id = constraint.id();
        let setting = self.constraints.get(&id).copied().unwrap_or_default();
        if setting.is_on.unwrap_or(!self.later_constraints.contains(&id)) { Some(setting) } else { None }
    }

    /// Whether the rule or the constraint of this id is on.
    pub fn runs(&self, id: &str) -> bool {
        match Constraint::find(id) {
            Some(constraint) => self.runs(constraint.rule.id) && self.constraint_setting(constraint).is_some(),
            None => self.setting(id).is_some(),
        }
    }

    /// What is said of the constraints of rules that are on, each with its rule's id.
    pub fn settings_of_constraints(&self) -> impl Iterator<Item = (&str, &String, ConstraintSetting)> {
        self.constraints.iter().filter_map(|(id, &setting)| {
            let (rule, _) = id.split_once('/')?;
            if self.setting(rule).is_some() { Some((rule, id, setting)) } else { None }
        })
    }

    /// The ids of the rules that are locked, in whole or in part. One may come twice.
    pub fn locked_rules(&self) -> impl Iterator<Item = &str> {
        let whole = self.rules.iter().filter(|(_, setting)| setting.is_on() && setting.is_locked());
        let parts = self.constraints.iter().filter(|(_, setting)| setting.is_locked == Some(true));
        let in_part = parts.filter_map(|(id, _)| Some(id.split_once('/')?.0)).filter(|id| self.setting(id).is_some());
        whole.map(|(id, _)| id.as_str()).chain(in_part)
    }

    /// A rule of the pack or of the catalogue, on or off, by its own id or by that of one of its constraints.
    pub fn find_rule(&self, id: &str) -> Option<&'static Rule> {
        self.rules
            .get(id)
            .map(|setting| setting.rule)
            .or_else(|| Rule::find(id))
            .or_else(|| Some(Constraint::find(id)?.rule))
    }

    /// What a mistyped id may mean: any rule, or after a rule's id and a `/` any of its constraints.
    pub fn ids_like(&self, id: &str) -> Vec<String> {
        match id.split_once('/').and_then(|(rule, _)| Rule::find(rule)) {
            Some(rule) => rule.constraints().into_iter().map(Constraint::id).collect(),
            None => self.rules.keys().cloned().chain(Rule::all().iter().map(|rule| rule.id.to_owned())).collect(),
        }
    }

    /// The content as subjects and what is said of each. Digests are made of this, so the wording is fixed.
    pub fn statements(&self) -> BTreeMap<String, String> {
        let mut statements = BTreeMap::new();
        for (id, setting) in self.rules.iter().filter(|(_, setting)| setting.is_on()) {
            let lock = if setting.is_locked() { ", locked" } else { "" };
            statements.insert(format!("rule {id}"), format!("{}{lock}", setting.severity().name()));
            if let Some(files) = self.guard_files.get(id) {
                let digests: BTreeSet<_> = files.iter().map(|file| file.digest.as_str()).collect();
                statements.insert(format!("rule {id}, Guard file"), Vec::from_iter(digests).join(", "));
            }
            for (name, value) in setting.all_options() {
                statements.insert(format!("rule {id}, option {name}"), value.to_string());
            }
        }
        for (_, id, setting) in self.settings_of_constraints() {
            statements.insert(format!("constraint {id}"), setting.statement());
        }
        for (name, private) in &self.private_types {
            statements.insert(format!("schema {name}"), private.digest.clone());
        }
        for (subject, Exception { ignore, .. }) in &self.exceptions {
            let term = ignore.expires.map_or_else(|| "no expiry".to_owned(), |day| format!("until {day}"));
            statements.insert(format!("ignore {subject}"), format!("{term}: {}", ignore.reason));
        }
        statements
    }

    pub fn digest(&self) -> String {
        let lines = self.statements().into_iter().flat_map(|(subject, statement)| [subject, statement]);
        digest(&lines.collect::<Vec<_>>().join("\0"))
    }
}

pub fn digest(text: &str) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(text)))
}

#[derive(Debug)]
pub struct PrivateType {
    pub resource_type: ResourceType,
    digest: String,
}

impl PrivateType {
    pub fn read(file: &File) -> Result<Self, FileError> {
        let fault = |line, cause| FileError { file: file.path.clone(), line, cause };
        let json: serde_json::Value = serde_json::from_str(file.text.trim_start_matches('\u{feff}'))
            .map_err(|error| fault(error.line().try_into().unwrap_or(1), format!("this is not JSON: {error}")))?;
        let resource_type = ResourceType::from_json(&json).map_err(|cause| fault(1, cause))?;
        Ok(Self { resource_type, digest: digest(&json.to_string()) })
    }
}
