//! What holds for every constraint in the catalogue. The declared ones get their examples beside their builder.

use super::{IN_VIRGINIA, assert_none, brief, example_files, example_request, fixes, own_pack, request};
use crate::catalogue::Confirmation;
use crate::{Budget, Constraint, EvidenceKind, Example, ExampleFile, Finding, Pack, Rule, Severity};

fn each_constraint(faults_of: impl Fn(&'static Constraint) -> Vec<String>) {
    let named = |constraint: &'static Constraint| {
        faults_of(constraint).into_iter().map(|fault| format!("{}: {fault}", constraint.id()))
    };
    assert_none(Rule::all().iter().flat_map(|rule| rule.declarations()).flat_map(named).collect());
}

fn unless(holds: bool, fault: &str) -> Vec<String> {
    if holds { Vec::new() } else { vec![fault.to_owned()] }
}

/// An example that starts with `Type:` is one resource, which gets the rest of a template around it.
pub fn whole(example: &[ExampleFile]) -> Vec<ExampleFile> {
    let mut files = example.to_vec();
    for file in files.iter_mut().filter(|file| file.text.starts_with("Type:")) {
        let body: String = file.text.lines().map(|line| format!("    {line}\n")).collect();
        file.text = format!("Resources:\n  Subject:\n{body}");
        file.marked_lines.iter_mut().for_each(|line| *line += 2);
    }
    files
}

fn example_faults(constraint: &Constraint, diff: &str, pack: &Pack) -> Vec<String> {
    let example = Example::parse(diff);
    let (bad, good) = (whole(&example.bad), whole(&example.good));
    let own_pack = own_pack(&example_files(&bad));
    let pack = own_pack.as_deref().unwrap_or(pack);
    let request = |side| example_request(constraint.rule, side, &good);
    let findings = |example| crate::validate(&request(example), pack, &Budget::default()).unwrap().findings;
    let is_own = |finding: &&Finding| finding.constraint == Some(constraint.id());
    let is_marked = |Finding { location, .. }: &Finding| {
        bad.iter().any(|file| file.path == location.file && file.marked_lines.contains(&location.line))
    };
    let mut faults = fixes::faults(&request(&bad), pack);
    let (drawn, left) = (findings(&bad), findings(&good));
    if !drawn.iter().filter(is_own).any(|finding| is_marked(finding) && finding.severity == constraint.severity()) {
        let drawn: Vec<_> = drawn.iter().map(brief).collect();
        faults.push(format!(
            "the bad side lacks its {} on a marked line; it has {drawn:?}",
            constraint.severity().name()
        ));
    }
    let is_left = |finding: &&Finding| is_own(finding) || finding.rule == "not-well-formed";
    faults.extend(left.iter().filter(is_left).map(|finding| format!("the good side has {}", brief(finding))));
    faults
}

#[test]
fn every_coded_constraint_finds_its_bad_example_and_passes_its_good_one() {
    let pack = Pack::with_rules(Rule::all());
    each_constraint(|constraint| match constraint.example {
        Some(diff) => example_faults(constraint, diff, &pack),
        None => Vec::new(),
    });
}

#[test]
fn every_refusal_that_a_constraint_is_said_to_catch_is_caught_by_it() {
    let pack = Pack::with_rules(Rule::all());
    let fault = |&Confirmation { refusal, constraint, example }| {
        let resources = match example.split_once(' ') {
            Some((name, properties)) if name.contains("::") => {
                format!("{{Subject: {{Type: {name}, Properties: {properties}}}}}")
            }
            _ => example.to_owned(),
        };
        let request = request(&format!("Resources: {}{IN_VIRGINIA}", resources.replace('\n', " ")));
        let findings = crate::validate(&request, &pack, &Budget::default()).unwrap().findings;
        let drawn: Vec<_> =
            findings.iter().filter(|it| it.severity > Severity::Info).flat_map(|it| &it.constraint).collect();
        if drawn.iter().any(|id| *id == constraint) { None } else { Some(format!("{refusal}: it draws {drawn:?}")) }
    };
    assert_none(Confirmation::all().filter_map(fault).collect());
}

#[test]
fn every_error_has_a_source() {
    each_constraint(|constraint| {
        let has_source = constraint.evidence.kind() != EvidenceKind::None;
        unless(has_source || constraint.severity() < Severity::Error, "an error needs evidence; without any, warn")
    });
}

#[test]
fn aws_is_quoted_only_from_a_recorded_refusal() {
    each_constraint(|Constraint { evidence, .. }| {
        unless(evidence.aws_errors().is_empty() || evidence.kind() == EvidenceKind::Refused, "cite where it was seen")
    });
}

#[test]
fn an_id_names_one_fact() {
    each_constraint(|constraint| {
        let is_kebab = constraint.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        let listed = Constraint::find(&constraint.id()).unwrap();
        let is_declared_alike = listed.example == constraint.example
            && (listed.evidence, listed.severity()) == (constraint.evidence, constraint.severity());
        [unless(is_kebab, "names are kebab-case"), unless(is_declared_alike, "two facts have this id")].concat()
    });
}

#[test]
fn every_rule_has_a_constraint() {
    assert_none(Rule::all().iter().filter(|rule| rule.constraints().is_empty()).map(|rule| rule.id.into()).collect());
}
