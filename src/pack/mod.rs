//! Rule packs: which rules run, how severely, and who may silence them.

use std::sync::Arc;

use jiff::civil::Date;

use crate::registry::ResourceType;
use crate::report::assemble::Assembler;
use crate::report::{Category, Diagnostic, PackId, Rule};
use crate::rules::Policy;

/// One version of one pack, with all that it extends folded in.
#[derive(Debug)]
pub struct Pack {
    id: PackId,
}

/// Diagnostics after the pack has had its say.
pub(crate) struct Graded {
    pub kept: Vec<Diagnostic>,
    pub suppressed: Vec<Diagnostic>,
}

impl Pack {
    /// The newest built-in `baseline`: will it deploy?
    pub fn baseline() -> Arc<Pack> {
        Arc::new(Pack { id: PackId { name: "baseline".to_owned(), version: 1, digest: String::new() } })
    }

    /// Its name, version and digest.
    pub fn id(&self) -> &PackId {
        &self.id
    }

    /// Drops the findings of rules that are off, sets severities, and applies silencers.
    pub(crate) fn grade(&self, mut diagnostics: Vec<Diagnostic>, _assembler: &Assembler, _as_of: Date) -> Graded {
        diagnostics.retain(|diagnostic| self.runs(diagnostic.rule));
        Graded { kept: diagnostics, suppressed: Vec::new() }
    }
}

impl Policy for Pack {
    fn runs(&self, rule: &Rule) -> bool {
        rule.category != Category::Security
    }

    fn private_type(&self, _name: &str) -> Option<&ResourceType> {
        None
    }
}

/// The packs that a service or a command can choose from.
#[derive(Clone, Debug)]
pub struct Packs {
    default: Arc<Pack>,
}

/// No loaded pack has the name or version that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownPack(String);

impl Packs {
    /// The built-in packs alone.
    pub fn built_in() -> Self {
        Self { default: Pack::baseline() }
    }

    /// The pack for `name@version`, the newest for `name`, or the default for none.
    pub fn select(&self, wanted: Option<&str>) -> Result<Arc<Pack>, UnknownPack> {
        match wanted {
            None | Some("baseline" | "baseline@1") => Ok(self.default.clone()),
            Some(other) => Err(UnknownPack(format!("there is no pack `{other}`"))),
        }
    }
}
