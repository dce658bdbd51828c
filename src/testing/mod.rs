//! One way to test a verdict: a small input with its findings marked in it.

mod constraints;
mod examples;
mod fixes;
mod order;
pub mod properties;
mod regions;

use serde::Deserialize;

use std::sync::Arc;

use crate::{
    Budget, Category, Date, ExampleFile, File, Finding, Inventory, Pack, Packs, ParameterSet, Previous, Report,
    Request, Rule, Severity,
};

const AS_OF: Date = Date::constant(2026, 12, 31);
/// Ends a fixture, to say where it is deployed.
pub const IN_VIRGINIA: &str = "\n=== request.yaml\nparameter_sets: [{region: us-east-1, account_id: '111122223333'}]";
const PREVIOUS: &str = "previous/";

/// The part of a request that a fixture gives in its file `request.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    regions: Vec<String>,
    parameter_sets: Vec<ParameterSet>,
    inventory: Inventory,
    as_of: Option<Date>,
    pack: Option<String>,
    only_new: bool,
}

fn request_of(files: impl IntoIterator<Item = File>) -> (Request, Option<String>) {
    let files = files.into_iter().filter(|file| !is_part_of_pack(file));
    let (options, files): (Vec<_>, Vec<_>) = files.partition(|file| file.path == "request.yaml");
    let options: Options = options.first().map(|file| serde_yaml::from_str(&file.text).unwrap()).unwrap_or_default();
    let Options { regions, parameter_sets, inventory, as_of, pack, only_new } = options;
    let (mut deployed, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.path.starts_with(PREVIOUS));
    deployed.iter_mut().for_each(|file| file.path.replace_range(..PREVIOUS.len(), ""));
    let previous = if deployed.is_empty() { None } else { Some(Previous { files: deployed, parameter_sets: None }) };
    let request = Request::new(files, as_of.unwrap_or(AS_OF));
    (Request { regions, parameter_sets, inventory, previous, only_new, ..request }, pack)
}

/// One side of an example. That of a rule on updates has the good side as what is deployed.
fn example_request(rule: &Rule, side: &[ExampleFile], good: &[ExampleFile]) -> Request {
    let mut request = request_of(example_files(side)).0;
    if rule.category == Category::Update {
        request.previous = Some(Previous { files: request_of(example_files(good)).0.files, parameter_sets: None });
    }
    request
}

fn example_files(example: &[ExampleFile]) -> Vec<File> {
    example.iter().map(|file| File::new(&file.path, &file.text)).collect()
}

/// Splits an indented fixture at its `=== path` lines. A `#~` marker is cut from its line and returned with
/// its file and line number.
fn split(fixture: &str) -> (Vec<File>, Vec<(String, u32, String)>) {
    let lines = || fixture.trim_start_matches('\n').trim_end().lines();
    let margin = lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len())
        .min()
        .unwrap_or(0);
    let (mut files, mut markers) = (vec![File::new("template.yaml", "")], Vec::new());
    for line in lines().map(|line| line.get(margin..).unwrap_or_default()) {
        if let Some(path) = line.strip_prefix("=== ") {
            files.push(File::new(path, ""));
            continue;
        }
        let file = files.last_mut().unwrap();
        let mut parts = line.split("#~");
        file.text.extend([parts.next().unwrap().trim_end(), "\n"]);
        let number = u32::try_from(file.text.lines().count()).unwrap();
        markers.extend(parts.map(|marker| (file.path.clone(), number, marker.trim().to_owned())));
    }
    files.retain(|file| !file.text.is_empty());
    (files, markers)
}

/// The request that a fixture spells out. See [`check`] for the format.
pub fn request(fixture: &str) -> Request {
    request_of(split(fixture).0).0
}

/// The report on a fixture. See [`check`] for the format.
pub fn report(fixture: &str) -> Report {
    crate::validate(&request(fixture), &pack(fixture), &Budget::default()).unwrap()
}

/// The pack that a fixture names or spells out. See [`check`] for the format.
pub fn pack(fixture: &str) -> Arc<Pack> {
    let files = split(fixture).0;
    own_pack(&files).unwrap_or_else(|| Packs::built_in().select(request_of(files).1.as_deref()).unwrap())
}

fn is_part_of_pack(file: &File) -> bool {
    file.path == "pack.yaml" || file.path.ends_with(".guard") || file.path.ends_with(".schema.json")
}

fn own_pack(files: &[File]) -> Option<Arc<Pack>> {
    let named = |path: &str| files.iter().find(|file| file.path == path).cloned();
    let mut pack = named("pack.yaml")?;
    pack.text += &format!("format: 1\nname: team\nversion: 1\nextends: [{}]\n", Pack::baseline().label());
    let packs = Packs::load(&[pack], &|_, path, _| Ok(vec![named(path).unwrap()])).unwrap();
    packs.select(Some("team")).ok()
}

/// Asserts that a fixture's errors and warnings are exactly those that it marks, and that their fixes work.
///
/// A marker ends the line on which the finding stands: `#~ error rule-id` or, to require words of the
/// message or help, `#~ warning rule-id: some words`. Infos and remarks on style count only where marked.
/// A line `=== path` starts another file, and `=== request.yaml` holds `regions`, `parameter_sets`,
/// `inventory`, `as_of`, `pack` and `only_new`. The files under `previous/` are what is deployed. A `=== pack.yaml` holds what a pack adds to the baseline, and may name
/// `.guard` and `.schema.json` files.
#[track_caller]
pub fn check(fixture: &str) {
    let mut findings = report(fixture).findings;
    let mut faults = Vec::new();
    for (path, line, marker) in split(fixture).1 {
        let (head, words) = marker.split_once(": ").unwrap_or((&marker, ""));
        let is_meant = |finding: &Finding| {
            let text = format!("{} {}", finding.message, finding.help.as_deref().unwrap_or_default());
            (&finding.location.file, finding.location.line) == (&path, line)
                && head == format!("{} {}", finding.severity.name(), finding.rule)
                && text.contains(words)
        };
        match findings.iter().position(is_meant) {
            Some(index) => drop(findings.remove(index)),
            None => faults.push(format!("missing {path}:{line} {marker}")),
        }
    }
    let has_missing = !faults.is_empty();
    let matters =
        |finding: &&Finding| has_missing || (finding.severity > Severity::Info && finding.category != Category::Style);
    faults.extend(findings.iter().filter(matters).map(|finding| format!("unmarked {}", brief(finding))));
    faults.extend(fixes::faults(&request(fixture), &pack(fixture)));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Fails with a line for each fault.
#[track_caller]
pub fn assert_none(mut faults: Vec<String>) {
    faults.sort();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn brief(finding: &Finding) -> String {
    let Finding { location, severity, rule, message, help, .. } = finding;
    format!(
        "{}:{} {} {rule}: {message} | {}",
        location.file,
        location.line,
        severity.name(),
        help.as_deref().unwrap_or_default()
    )
}
