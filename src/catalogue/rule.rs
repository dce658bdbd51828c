//! What a rule is, and the catalogue of all rules. A rule is declared beside the code that reports it.

use std::sync::LazyLock;

use serde::Serialize;

use super::{Category, Severity};

/// One kind of mistake.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The name that findings, packs and silencers use.
    pub id: &'static str,
    /// What kind of mistake it is.
    pub category: Category,
    /// The gravest that its findings get. An error that holds only for some values becomes a warning.
    pub severity: Severity,
    /// One sentence on what is wrong.
    pub summary: &'static str,
    /// Why AWS refuses it, or why it matters.
    pub explanation: &'static str,
    /// What to do about it.
    pub cure: &'static str,
    /// The ids of the cfn-lint rules whose check this one makes.
    pub cfn_lint: &'static [&'static str],
    /// Addresses of the documents or reports that show what AWS does.
    pub sources: &'static [&'static str],
    /// What a pack may tune.
    pub options: &'static [RuleOption],
    pub(crate) example: &'static str,
}

/// A list that a rule goes by, and that a pack may replace.
#[derive(Debug, Serialize)]
pub struct RuleOption {
    /// Its key under the rule's `options`.
    pub name: &'static str,
    /// One sentence on what it lists.
    pub summary: &'static str,
    /// The list that holds where no pack gives one.
    pub default: OptionDefault,
}

/// The default of a [`RuleOption`], which also says what kind of list a pack may give.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum OptionDefault {
    /// Whole numbers.
    Numbers(&'static [i64]),
    /// Strings.
    Texts(&'static [&'static str]),
}

impl Rule {
    /// Fills the fields that a declaration leaves out.
    pub(crate) const BLANK: Rule = Rule {
        id: "",
        category: Category::Service,
        severity: Severity::Error,
        summary: "",
        explanation: "",
        cure: "",
        cfn_lint: &[],
        sources: &[],
        options: &[],
        example: "",
    };

    /// Every rule, sorted by id.
    pub fn all() -> &'static [&'static Rule] {
        static ALL: LazyLock<Vec<&'static Rule>> = LazyLock::new(|| {
            let mut rules: Vec<_> = inventory::iter::<Registered>().map(|registered| registered.0).collect();
            rules.sort_unstable_by_key(|rule| rule.id);
            rules
        });
        &ALL
    }

    /// The rule with this id.
    pub fn find(id: &str) -> Option<&'static Rule> {
        let all = Self::all();
        all.binary_search_by_key(&id, |rule| rule.id).ok().map(|index| all[index])
    }

    /// Who refuses its mistakes, and so whose words [`Rule::aws_errors`] are: `AWS` or `Terraform`.
    pub fn refused_by(&self) -> &'static str {
        if self.is_about_terraform() { "Terraform" } else { "AWS" }
    }

    /// It judges Terraform's own files, not a template.
    pub(crate) fn is_about_terraform(&self) -> bool {
        self.id.starts_with("terraform-")
    }

    /// So that a check can name a rule by itself, or by any of its constraints.
    pub(crate) const fn rule(&'static self) -> &'static Rule {
        self
    }

    /// A small input that draws the finding, and the same input mended.
    pub fn example(&self) -> super::Example {
        super::Example::parse(self.example)
    }
}

pub(crate) struct Registered(pub &'static Rule);
inventory::collect!(Registered);

/// Declares a rule as a static and enters it in the catalogue. See [`super::Example`] for `example`.
///
/// With `constraint: (NAME, EVIDENCE)` after the id, the static is the rule's first coded constraint, which is the one
/// that the example breaks. Most rules need no other.
macro_rules! rule {
    ($visibility:vis $static:ident {
        id: $id:literal, constraint: ($name:expr, $evidence:expr $(,)?), $($field:ident: $value:expr),+ $(,)?
    }) => {
        $visibility static $static: $crate::catalogue::Constraint = {
            #[allow(unused_imports)]
            use $crate::catalogue::{Constraint, evidence::*};
            $crate::catalogue::rule!(OWN_RULE { id: $id, $($field: $value),+ });
            Constraint { example: Some(OWN_RULE.example), ..Constraint::new(&OWN_RULE, $name, $evidence) }
        };
        inventory::submit!($crate::catalogue::Listed { rule: $static.rule, constraints: || vec![&$static] });
    };
    ($visibility:vis $static:ident { $($field:ident: $value:expr),+ $(,)? }) => {
        #[allow(clippy::needless_update)]
        $visibility static $static: $crate::catalogue::Rule = {
            #[allow(unused_imports)]
            use $crate::catalogue::{Category::*, OptionDefault::*, RuleOption, Severity::*};
            $crate::catalogue::Rule { $($field: $value,)+ ..$crate::catalogue::Rule::BLANK }
        };
        inventory::submit!($crate::catalogue::Registered(&$static));
    };
}
pub(crate) use rule;
