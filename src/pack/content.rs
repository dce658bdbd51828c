//! All that decides a pack's verdicts, once what it extends is folded in.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::setting::Setting;

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// By rule id. A rule that is absent is off.
    pub rules: BTreeMap<String, Setting>,
}

impl Content {
    /// Folds in a pack that comes later among those extended.
    pub fn overlay(&mut self, later: &Content) {
        for (id, setting) in &later.rules {
            self.rules.entry(id.clone()).and_modify(|own| own.overlay(setting)).or_insert_with(|| setting.clone());
        }
    }

    /// The content as subjects and what is said of each. Digests are made of this, so the wording is fixed.
    pub fn statements(&self) -> BTreeMap<String, String> {
        let mut statements = BTreeMap::new();
        for (id, setting) in self.rules.iter().filter(|(_, setting)| setting.is_on()) {
            let lock = if setting.is_locked() { ", locked" } else { "" };
            statements.insert(format!("rule {id}"), format!("{}{lock}", setting.severity().name()));
            for (name, value) in setting.all_options() {
                statements.insert(format!("rule {id}, option {name}"), value.to_string());
            }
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
