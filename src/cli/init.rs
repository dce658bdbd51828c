//! `stackvet init`: a project file from what a folder holds, with comments on what could not be told.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;
use stackvet::{Budget, Category, File, FileKind, Limits, PROJECT_FILES, Pack, Registry, Report, Request, Severity};

use super::sources::Sources;
use super::{Outcome, output};

/// Of the files that one comment lists.
const MOST_LISTED: usize = 20;
const OWN_NAMES: &[&str] = PROJECT_FILES[0];
const CFN_LINT_NAMES: &[&str] = PROJECT_FILES[1];

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Print the file and write nothing
    #[arg(long)]
    print: bool,
}

pub fn run(Args { folder, print }: Args, registry: &'static Registry) -> Outcome {
    let target = folder.join(OWN_NAMES[0]);
    if !folder.is_dir() {
        return Err(format!("{} is not a folder", folder.display()).into());
    }
    if !print && let Some(existing) = OWN_NAMES.iter().map(|name| folder.join(name)).find(|path| path.exists()) {
        return Err(format!("{} is there already; use --print to see what would be written", existing.display()).into());
    }
    let mut sources = Sources::new(String::new())?;
    sources.add(&folder)?;
    let mut files = sources.read(&Limits::default())?;
    // A project file's paths start from its own folder.
    let prefix = format!("{}/", sources.name(&folder));
    for file in &mut files {
        file.path = file.path.strip_prefix(&prefix).unwrap_or(&file.path).to_owned();
    }
    files.retain(|file| !OWN_NAMES.contains(&file.path.as_str()));
    let mut budget = Budget::default();
    budget.threads = crate::cores();
    let request = Request { registry, ..Request::new(files, crate::today()) };
    let text = project_file(&request, &stackvet::validate(&request, &Pack::baseline(), &budget)?);
    if print {
        output::print(text)?;
    } else {
        std::fs::File::create_new(&target)?.write_all(text.as_bytes())?;
        output::remark(&format!("Wrote {}. Read its comments, then run `stackvet check`.\n", target.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn project_file(request: &Request, report: &Report) -> String {
    let cfn_lint = request.files.iter().find(|file| CFN_LINT_NAMES.contains(&file.path.as_str()));
    let mut regions = listed_for_cfn_lint(cfn_lint, "regions");
    regions.retain(|name| request.registry.region(name).is_some());
    let mut lines =
        vec!["# How stackvet reads this folder. Paths and globs start from here.".to_owned(), "format: 1".to_owned()];
    if regions.is_empty() {
        lines.push("\n# Without regions, a template is wrong only where it is wrong in all of them.".to_owned());
        lines.push("# regions: [eu-west-1]".to_owned());
    } else {
        lines.push(format!("\nregions: {}", json!(regions)));
    }

    let mut exclude: Vec<_> =
        listed_for_cfn_lint(cfn_lint, "ignore_templates").iter().map(|it| item(json!(it))).collect();
    exclude.retain(|line| !line.contains("../"));
    let unread = report.findings.iter().filter(|finding| finding.rule == "not-well-formed");
    exclude.extend(suggestions(
        "These do not parse. Mend them, or leave them out:",
        unread.map(|it| json!(it.location.file)),
    ));
    section(&mut lines, "exclude", exclude, "\"legacy/**\"");
    section(&mut lines, "deployments", deployments(report), "{template: app.yaml, parameters: \"config/*.json\"}");

    let mandatory = listed_for_cfn_lint(cfn_lint, "mandatory_checks");
    let mut ids = listed_for_cfn_lint(cfn_lint, "ignore_checks");
    ids.retain(|id| !mandatory.iter().any(|kept| kept.starts_with(id) || id.starts_with(kept)));
    let ignore =
        ids.iter().map(|id| item(format!("{{rule: {}, reason: It was in cfn-lint's ignore_checks.}}", json!(id))));
    section(
        &mut lines,
        "ignore",
        ignore.collect(),
        "{rule: unused-parameter, file: \"apps/**\", reason: The pipeline passes them.}",
    );
    lines.join("\n") + "\n"
}

fn listed_for_cfn_lint(file: Option<&File>, key: &str) -> Vec<String> {
    let settings: serde_yaml::Value = file.and_then(|file| serde_yaml::from_str(&file.text).ok()).unwrap_or_default();
    let texts = settings[key].as_sequence().map_or(std::slice::from_ref(&settings[key]), Vec::as_slice);
    let parted = |text: &str| match key {
        "ignore_templates" => vec![text.to_owned()],
        _ => text.split(',').map(|word| word.trim().to_owned()).collect(),
    };
    texts.iter().filter_map(|text| text.as_str()).flat_map(parted).collect()
}

fn item(text: impl std::fmt::Display) -> String {
    format!("  - {text}")
}

/// Entries that are commented out, under a remark.
fn suggestions(remark: &str, entries: impl IntoIterator<Item = impl std::fmt::Display>) -> Vec<String> {
    let mut lines: Vec<_> = entries.into_iter().map(|entry| format!("  # - {entry}")).collect();
    lines.dedup();
    if lines.len() > MOST_LISTED {
        let more = lines.drain(MOST_LISTED..).count();
        lines.push(format!("  # ... and {more} more."));
    }
    if !lines.is_empty() {
        lines.insert(0, format!("  # {remark}"));
    }
    lines
}

fn section(lines: &mut Vec<String>, key: &str, entries: Vec<String>, example: &str) {
    if entries.is_empty() {
        lines.push(format!("\n# {key}:\n#   - {example}"));
    } else {
        lines.push(format!("\n{key}:"));
        lines.extend(entries);
    }
}

fn deployments(report: &Report) -> Vec<String> {
    // Once listed, a file must give every value that is required, which the pipeline may add.
    let is_incomplete = |path: &String| {
        let mut doubts =
            report.findings.iter().filter(|it| it.category == Category::Parameters && it.severity == Severity::Warning);
        doubts.any(|finding| finding.parameter_sets.contains(path))
    };
    let (mut sure, mut unsure, mut unpaired) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    // A samconfig says itself what it deploys.
    for file in report.files.iter().filter(|file| file.kind == FileKind::Parameters && !file.path.contains("samconfig"))
    {
        match &file.template {
            Some(template) if file.guessed || is_incomplete(&file.path) => {
                unsure.entry(template).or_default().push(&file.path)
            }
            Some(template) => sure.entry(template).or_default().push(&file.path),
            None => unpaired.push(format!("{{template: PATH, parameters: {}}}", json!(file.path))),
        }
    }
    let entry = |(template, files): (&String, Vec<&String>)| {
        format!("{{template: {}, parameters: {}}}", json!(template), json!(files))
    };
    let fragments = report.unchecked.iter().filter(|note| note.reason.contains("as one `template`"));
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for note in fragments {
        let top_folder = note.file.split_once('/').map(|(folder, _)| folder);
        by_folder.entry(top_folder).or_default().push(&note.file);
    }
    let merged = by_folder.into_values().map(|files| format!("{{template: {}}}", json!(files)));
    [
        sure.into_iter().map(entry).map(item).collect(),
        suggestions(
            "These pairs are guesses, or the files do not give just what the template declares:",
            unsure.into_iter().map(entry),
        ),
        suggestions("Nothing says which template these are for:", unpaired),
        suggestions("These look like fragments. List all the parts of each template together:", merged),
    ]
    .concat()
}
