//! One way to test a verdict: a small input with its findings marked in it.

use serde::Deserialize;

use crate::{
    Budget, Date, ExampleFile, File, Finding, Inventory, Pack, Packs, ParameterSet, Report, Request, Rule, Severity,
};

const AS_OF: Date = Date::constant(2026, 12, 31);

/// The part of a request that a fixture gives in its file `request.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    regions: Vec<String>,
    parameter_sets: Vec<ParameterSet>,
    inventory: Inventory,
    as_of: Option<Date>,
    pack: Option<String>,
}

fn request_of(files: impl IntoIterator<Item = File>) -> (Request, Option<String>) {
    let (options, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.path == "request.yaml");
    let options: Options = options.first().map(|file| serde_yaml::from_str(&file.text).unwrap()).unwrap_or_default();
    let Options { regions, parameter_sets, inventory, as_of, pack } = options;
    (Request { regions, parameter_sets, inventory, ..Request::new(files, as_of.unwrap_or(AS_OF)) }, pack)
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
    let (request, pack) = request_of(split(fixture).0);
    crate::validate(&request, &Packs::built_in().select(pack.as_deref()).unwrap(), &Budget::default()).unwrap()
}

/// Asserts that a fixture's errors and warnings are exactly those that it marks.
///
/// A marker ends the line on which the finding stands: `#~ error rule-id` or, to require words of the
/// message or help, `#~ warning rule-id: some words`. Infos and remarks on style count only where marked.
/// A line `=== path` starts another file, and `=== request.yaml` holds `regions`, `parameter_sets`,
/// `inventory`, `as_of` and `pack`.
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
    let matters = |finding: &&Finding| {
        has_missing || (finding.severity > Severity::Info && finding.category != crate::Category::Style)
    };
    faults.extend(findings.iter().filter(matters).map(|finding| format!("unmarked {}", brief(finding))));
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

/// What is wrong with a rule's example: the bad side must draw the rule on a marked line and no other
/// error, and the good side neither the rule nor any error.
fn example_faults(rule: &Rule, pack: &Pack) -> Vec<String> {
    let findings = |files: &[ExampleFile]| {
        let request = request_of(files.iter().map(|file| File::new(&file.path, &file.text))).0;
        crate::validate(&request, pack, &Budget::default()).map(|report| report.findings)
    };
    let example = rule.example();
    let (bad, good) = match (findings(&example.bad), findings(&example.good)) {
        (Ok(bad), Ok(good)) => (bad, good),
        (Err(refusal), _) | (_, Err(refusal)) => return vec![format!("refused: {refusal}")],
    };
    let is_own = |finding: &Finding| finding.rule == rule.id;
    let is_marked = |finding: &Finding| {
        example
            .bad
            .iter()
            .any(|file| file.path == finding.location.file && file.marked_lines.contains(&finding.location.line))
    };
    let mut faults = Vec::new();
    if !bad.iter().any(|finding| is_own(finding) && is_marked(finding) && finding.severity == rule.severity) {
        faults.push(format!(
            "the bad example lacks the finding on a marked line; it has {:?}",
            bad.iter().map(brief).collect::<Vec<_>>()
        ));
    }
    let others = bad.iter().filter(|finding| !is_own(finding) && finding.severity == Severity::Error);
    faults.extend(others.map(|finding| format!("the bad example also has {}", brief(finding))));
    let left = good.iter().filter(|finding| is_own(finding) || finding.severity == Severity::Error);
    faults.extend(left.map(|finding| format!("the good example has {}", brief(finding))));
    faults
}

#[test]
fn every_rule_finds_its_bad_example_and_passes_its_good_one() {
    let pack = Pack::with_every_rule();
    let faults: Vec<_> = Rule::all()
        .iter()
        .flat_map(|rule| example_faults(rule, &pack).into_iter().map(|fault| format!("{}: {fault}", rule.id)))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_rule_is_documented_under_an_id_of_its_own() {
    for rule in Rule::all() {
        assert!(
            rule.id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')),
            "{}: ids are kebab-case",
            rule.id
        );
        assert!(
            [rule.summary, rule.explanation, rule.cure].iter().all(|text| text.ends_with('.')),
            "{}: write whole sentences",
            rule.id
        );
    }
    assert_eq!(Rule::all().windows(2).find(|pair| pair[0].id == pair[1].id).map(|pair| pair[0].id), None);
}
