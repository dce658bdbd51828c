//! `stackvet rules`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use stackvet::{Category, Registry, Rule, Severity, inert_line};

use super::output;
use super::pack_options::PackOptions;

#[derive(clap::Args)]
pub struct Args {
    /// List only the rules with this in their id, category, summary or cfn-lint ids
    word: Option<String>,
    /// List only the rules of this category, such as iam, security or update
    #[arg(long, value_parser = category)]
    category: Option<Category>,
    #[command(flatten)]
    packs: PackOptions,
}

fn category(name: &str) -> Result<Category, String> {
    Category::deserialize(name.into_deserializer())
        .map_err(|error: serde::de::value::Error| error.to_string().replace("variant", "category"))
}

/// A built-in rule, or a pack's own.
struct Row<'r> {
    id: &'r str,
    severity: Severity,
    category: Category,
    summary: &'r str,
    cfn_lint: &'r [&'r str],
}

impl Row<'_> {
    fn mentions(&self, word: &str) -> bool {
        let texts = [self.id, self.category.name(), self.summary];
        texts.iter().chain(self.cfn_lint).any(|text| text.to_lowercase().contains(word))
    }
}

pub fn run(args: Args, registry: &'static Registry) -> super::Outcome {
    let mut own = BTreeMap::new();
    for rule in args.packs.packs(registry)?.iter().flat_map(|pack| pack.own_rules()) {
        own.entry(rule.id.clone()).or_insert(rule);
    }
    let mut rows = Vec::new();
    for &&Rule { id, severity, category, summary, cfn_lint, .. } in Rule::all() {
        rows.push(Row { id, severity, category, summary, cfn_lint });
    }
    for (id, rule) in &own {
        rows.push(Row {
            id,
            severity: rule.severity,
            category: Category::Policy,
            summary: &rule.summary,
            cfn_lint: &[],
        });
    }

    let word = args.word.unwrap_or_default().to_lowercase();
    rows.retain(|row| row.mentions(&word) && args.category.is_none_or(|wanted| row.category == wanted));
    let Some(width) = rows.iter().map(|row| row.id.len()).max() else {
        let among = args.category.map(|category| format!(" of the category `{}`", category.name())).unwrap_or_default();
        return Err(format!("no rule{among} mentions `{word}`").into());
    };
    let lines = rows.iter().map(|Row { id, severity, category, summary, .. }| {
        inert_line(&format!("{id:width$}  {:7}  {:10}  {summary}", severity.name(), category.name())) + "\n"
    });
    output::print(lines.collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
