//! Writes the pack that matches a `.cfnlintrc`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Pack;
use super::document::{Document, FORMAT, FileError};
use super::setting::is_syntax_error;
use crate::catalogue::Rule;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CfnLintConfig {
    ignore_checks: Vec<String>,
    mandatory_checks: Vec<String>,
    ignore_templates: Vec<String>,
    registry_schemas: Vec<String>,
}

/// What a configuration makes of one of our rules, and by which of its entries.
enum Treatment<'c> {
    Locked(&'c str),
    Off(Vec<&'c str>),
    /// It ignores only some of the rule's ids, which a pack cannot say.
    IgnoredInPart,
    Untouched,
}

impl CfnLintConfig {
    fn choice(&self, rule: &Rule) -> Treatment<'_> {
        if let Some(id) = self.mandatory_checks.iter().find(|id| is_covered(rule, id)) {
            return Treatment::Locked(id);
        }
        let ignored: Vec<_> = self.ignore_checks.iter().map(String::as_str).filter(|id| is_covered(rule, id)).collect();
        if ignored.is_empty() {
            Treatment::Untouched
        } else if rule.cfn_lint.iter().all(|own| ignored.iter().any(|id| covers(id, own))) {
            Treatment::Off(ignored)
        } else {
            Treatment::IgnoredInPart
        }
    }
}

/// The text of version 1 of a pack that does what this cfn-lint configuration does. Its comments name whatever
/// could not be carried over.
pub fn import_cfn_lint(document: Document, name: &str) -> Result<String, FileError> {
    let config: CfnLintConfig = document.deserialize()?;
    let keys: BTreeMap<String, IgnoredAny> = document.deserialize()?;
    let baseline = Pack::baseline();
    let rules = || baseline.content.rules.values().map(|setting| setting.rule).filter(|rule| !is_syntax_error(rule));

    let mut lines: Vec<_> = keys.keys().filter_map(|key| left_out(key)).collect();
    let ids = config.ignore_checks.iter().chain(&config.mandatory_checks);
    let strangers = ids.filter(|id| !rules().any(|rule| is_covered(rule, id)));
    lines.extend(
        strangers.map(|id| format!("# Not carried over: {}, which matches no rule that a pack can set.", json!(id))),
    );
    let ignored_in_part = |rule: &&Rule| matches!(config.choice(rule), Treatment::IgnoredInPart);
    for id in &config.ignore_checks {
        let wider: Vec<_> =
            rules().filter(|rule| is_covered(rule, id)).filter(ignored_in_part).map(|rule| rule.id).collect();
        if !wider.is_empty() {
            lines.extend([
                format!("# Not carried over: {} for {}, whose other checks would go too.", json!(id), wider.join(", ")),
                "#   List the id under `ignore_checks` in each template's `Metadata`, or turn a whole rule off under `rules`.".to_owned(),
            ]);
        }
    }
    lines.extend([
        format!("format: {FORMAT}"),
        format!("name: {}", json!(name)),
        "version: 1".to_owned(),
        "description: Imported from cfn-lint's configuration.".to_owned(),
        format!("extends: [{}]", baseline.label()),
    ]);

    let setting = |rule: &Rule| match config.choice(rule) {
        Treatment::Locked(id) => Some(format!("  {}: {{locked: true}} # {id}", rule.id)),
        Treatment::Off(ids) => Some(format!("  {}: off # {}", rule.id, ids.join(", "))),
        Treatment::IgnoredInPart | Treatment::Untouched => None,
    };
    let ignore = |glob| format!("  - file: {}\n    reason: It was in cfn-lint's ignore_templates.", json!(glob));
    let sections: [(_, Vec<_>); 3] = [
        ("rules:", rules().filter_map(setting).collect()),
        ("schemas:", config.registry_schemas.iter().map(|folder| format!("  - {}", json!(folder))).collect()),
        ("ignore:", config.ignore_templates.iter().map(ignore).collect()),
    ];
    for (heading, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.push(heading.to_owned());
        lines.extend(entries);
    }
    Ok(lines.join("\n") + "\n")
}

fn is_covered(rule: &Rule, id: &str) -> bool {
    rule.cfn_lint.iter().any(|own| covers(id, own))
}

fn covers(prefix: &str, id: &str) -> bool {
    !prefix.is_empty() && id.starts_with(prefix)
}

fn left_out(key: &str) -> Option<String> {
    let advice = match key {
        "ignore_checks" | "mandatory_checks" | "ignore_templates" | "registry_schemas" => return None,
        "templates" => "name them to `stackvet check`",
        "regions" => "give them with --region",
        "parameters" | "parameter_files" | "template_parameters" | "deployment_files" => "give them with --parameters",
        "format" => "use --format",
        "non_zero_exit_code" => "use --fail-on",
        "include_checks" | "include_experimental" => "every rule of the extended pack is on already",
        "append_rules" | "custom_rules" => "write them as Guard rules, and list those under `guard`",
        "override_spec" => "use `resource_types` and Guard rules",
        _ => "packs have nothing like it",
    };
    Some(format!("# Not carried over: {}; {advice}.", json!(key)))
}
