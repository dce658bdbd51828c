//! `stackvet rules`.

use std::process::ExitCode;

use stackvet::Rule;

use super::output;

#[derive(clap::Args)]
pub struct Args {
    /// List only the rules with this in their id, category, summary or cfn-lint ids
    word: Option<String>,
}

pub fn run(args: Args) -> super::Outcome {
    let word = args.word.unwrap_or_default().to_lowercase();
    let has_word = |rule: &&&Rule| {
        let texts = [rule.id, rule.category.name(), rule.summary];
        texts.iter().chain(rule.cfn_lint).any(|text| text.to_lowercase().contains(&word))
    };
    let rules: Vec<_> = Rule::all().iter().filter(has_word).collect();
    let width = rules.iter().map(|rule| rule.id.len()).max().ok_or_else(|| format!("no rule mentions `{word}`"))?;
    let line = |rule: &&&Rule| {
        format!("{:width$}  {:7}  {:10}  {}\n", rule.id, rule.severity.name(), rule.category.name(), rule.summary)
    };
    output::print(rules.iter().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
