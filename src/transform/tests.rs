use serde_json::{Value, json};

use super::*;
use crate::budget::Limits;
use crate::source::parse_file;

/// An expansion, with each finding as `line severity rule: message` and what is opaque as null.
struct Outcome {
    root: Value,
    findings: Vec<String>,
    unchecked: Vec<String>,
    is_tentative: bool,
    has_unknown_macro: bool,
}

impl Outcome {
    fn ids(&self, section: &str) -> Vec<&str> {
        self.root[section].as_object().unwrap().keys().map(String::as_str).collect()
    }

    #[track_caller]
    fn has_only(&self, head: &str, words: &str) {
        let is_meant = |finding: &String| finding.starts_with(head) && finding.contains(words);
        assert!(matches!(&self.findings[..], [only] if is_meant(only)), "{:?}", self.findings);
    }
}

fn try_run(texts: &[(&str, &str)], values: &[(&str, &'static str)], budget: &Budget) -> Result<Outcome, Refusal> {
    let (arena, files, sink) = (Bump::new(), Files::new(texts.iter().copied()), Sink::default());
    let root = parse_file(&arena, &files.all()[0], budget).unwrap().root;
    let argument =
        |name: &str| values.iter().find(|(key, _)| *key == name).map_or(Given::Open, |(_, value)| Given::Value(value));
    let (template_in, reading) = (&|_| None, Reading::Cautious);
    let context =
        Context { arena: &arena, files: &files, budget, sink: &sink, argument: &argument, template_in, reading };
    let expansion = expand(root, &context)?;
    let found = sink.take();
    let findings = found.diagnostics.iter().map(|finding| {
        let line = files.get(finding.span.file).position(finding.span.range().start).line;
        format!("{line} {} {}: {}", finding.severity.name(), finding.rule().id, finding.message)
    });
    Ok(Outcome {
        root: expansion.root.to_json(),
        findings: findings.collect(),
        unchecked: found.unchecked.into_iter().map(|(_, reason)| reason).collect(),
        is_tentative: !expansion.tentative.is_empty(),
        has_unknown_macro: expansion.has_unknown_macro,
    })
}

fn run_files(texts: &[(&str, &str)]) -> Outcome {
    try_run(texts, &[], &Budget::default()).unwrap()
}

fn run(text: &str) -> Outcome {
    run_files(&[("app.yaml", text)])
}

fn extended(text: &str, values: &[(&str, &'static str)]) -> Outcome {
    let text = format!("Transform: AWS::LanguageExtensions\n{text}");
    try_run(&[("app.yaml", &text)], values, &Budget::default()).unwrap()
}

fn lanes(parameter: &str) -> String {
    format!(
        "Parameters: {{Lanes: {parameter}}}\nResources:\n  Fn::ForEach::L:\n  - Lane\n  - !Ref Lanes\n  - Inbox${{Lane}}:
      Type: T
      Properties: {{A: !Ref Lane, B: !Sub 'x-${{Lane}}', C: !GetAtt [!Sub 'Inbox${{Lane}}', Arn]}}\n"
    )
}

fn include(location: &str) -> String {
    format!("Fn::Transform: {{Name: AWS::Include, Parameters: {{Location: {location}}}}}")
}

#[test]
fn the_section_takes_names_and_maps_and_knows_what_aws_hosts() {
    let hosted = run("Transform: [AWS::SecretsManager-2020-07-23, {Name: AWS::CodeDeployBlueGreen}]");
    assert!(hosted.findings.is_empty() && hosted.unchecked.is_empty() && !hosted.has_unknown_macro);
    let own = run("Transform: [Count, Include]");
    assert!(own.findings.is_empty() && own.unchecked.len() == 1 && own.has_unknown_macro);
    run("Transform: AWS::Serverless-2016-10-30").has_only("1 error unknown-transform", "2016-10-30");
    run("Transform: AWS::Serverless").has_only("1 error unknown-transform", "AWS::Serverless");
    run("Transform: !Ref Macro").has_only("1 error malformed-transform", "a function");
    run("Transform: {Name: A, Parameters: [1]}").has_only("1 error malformed-transform", "must be a map");
    run("Transform: [AWS::Serverless-2016-10-31, AWS::LanguageExtensions]")
        .has_only("1 warning transform-order", "after");
}

#[test]
fn a_loop_runs_over_the_given_value_or_else_tentatively_over_the_default() {
    let template = lanes("{Type: CommaDelimitedList, Default: 'a, b'}");
    let given = extended(&template, &[("Lanes", "c")]);
    assert_eq!(
        given.root["Resources"],
        json!({"Inboxc": {"Type": "T", "Properties": {"A": "c", "B": {"Fn::Sub": "x-c"}, "C": {"Fn::GetAtt": ["Inboxc", "Arn"]}}}})
    );
    assert!(!given.is_tentative);
    let open = extended(&template, &[]);
    assert_eq!((open.ids("Resources"), open.is_tentative), (vec!["Inboxa", "Inboxb"], true));
}

#[test]
fn a_loop_over_an_unknown_or_secret_list_keeps_one_body_and_an_open_map() {
    for parameter in ["{Type: CommaDelimitedList}", "{Type: CommaDelimitedList, Default: s-1, NoEcho: true}"] {
        let outcome = extended(&lanes(parameter), &[]);
        assert_eq!(outcome.ids("Resources"), ["InboxLane", MACRO_CALL]);
        assert_eq!(
            outcome.root["Resources"]["InboxLane"]["Properties"],
            json!({"A": null, "B": {"Fn::Sub": ["x-${Lane}", {"Lane": null}]}, "C": null})
        );
        assert_eq!((outcome.findings.len(), outcome.unchecked.len()), (0, 1));
    }
}

#[test]
fn a_bad_item_is_an_error_when_given_and_a_warning_as_a_default() {
    let template = lanes("{Type: CommaDelimitedList, Default: next-day}");
    extended(&template, &[]).has_only("7 warning loop-key", "`next-day`");
    extended(&template, &[("Lanes", "a,b.c")]).has_only("7 error loop-key", "`b.c`");
    extended(&template, &[("Lanes", "a,a")]).has_only("7 error loop-key", "second time");
    extended(&lanes("{Type: String, Default: a}"), &[]).has_only("6 error malformed-loop", "not a list");
}

#[test]
fn loops_nest_and_run_in_conditions_outputs_and_properties() {
    let outcome = extended(
        indoc::indoc! {"
            Mappings: {Zones: {a-1: {Names: [x, y]}, b: {Names: [z]}}}
            Conditions:
              Fn::ForEach::C: [N, !Split [',', 'a,b'], {'Is${N}': !Equals [!Ref N, a]}]
            Resources:
              Task:
                Condition: !Join ['', [Is, a]]
                Properties:
                  Condition: !If [Isa, 1, 2]
                  Fn::ForEach::P: [N, !If [Isb, [p], [q]], {'VAR_${N}': !Ref N}]
            Outputs:
              Fn::ForEach::Outer:
                - Zone
                - [a-1, b]
                - Fn::ForEach::Inner: [Name, !FindInMap [Zones, !Ref Zone, Names], {'O&{Zone}${Name}': {Value: !Ref Name}}]
        "},
        &[],
    );
    assert_eq!(outcome.findings, [""; 0]);
    assert_eq!(outcome.ids("Conditions"), ["Isa", "Isb"]);
    assert_eq!(outcome.ids("Outputs"), ["Oa1x", "Oa1y", "Obz"]);
    assert_eq!(
        outcome.root["Resources"]["Task"],
        json!({"Condition": "Isa", "Properties": {"Condition": {"Fn::If": ["Isa", 1, 2]}, "VAR_q": "q"}})
    );
}

#[test]
fn a_condition_whose_operands_are_unknown_chooses_no_items() {
    for function in ["Fn::And", "Fn::Or"] {
        let conditions = format!("Conditions: {{IsBig: {{{function}: {{{}}}}}}}", include("gone.yaml"));
        let resources = "Resources: {Fn::ForEach::L: [N, !If [IsBig, [a], [b]], {'Q${N}': {Type: T}}]}";
        assert_eq!(extended(&format!("{conditions}\n{resources}"), &[]).ids("Resources"), ["QN", MACRO_CALL]);
    }
}

#[test]
fn a_loop_is_malformed_misplaced_or_undeclared_once() {
    extended("Resources:\n  Fn::ForEach::A: [X, [a]]", &[]).has_only("3 error malformed-loop", "three items");
    extended("Resources:\n  Fn::ForEach::A: [X, !Ref No, {}]", &[])
        .has_only("3 error malformed-loop", "parameter `No`");
    extended("Mappings:\n  Fn::ForEach::A: [X, [a], {}]", &[]).has_only("3 error malformed-loop", "`Mappings`");
    let undeclared = run(&lanes("{Type: CommaDelimitedList, Default: a}"));
    undeclared.has_only("3 error loop-without-transform", "AWS::LanguageExtensions");
    assert_eq!(undeclared.ids("Resources"), ["Inboxa"]);
}

#[test]
fn a_name_is_built_from_a_given_value_and_never_from_a_default() {
    let template = "Parameters: {P: {Type: String, Default: a}}\nOutputs: {O: {Value: {Ref: !Sub 'Q${P}'}}}";
    assert_eq!(extended(template, &[("P", "b")]).root["Outputs"]["O"]["Value"], json!({"Ref": "Qb"}));
    let open = extended(template, &[]);
    assert_eq!((&open.root["Outputs"]["O"]["Value"], open.unchecked.len()), (&Value::Null, 1));
}

#[test]
fn snippets_are_found_by_path_or_tail_and_a_missing_one_leaves_the_map_open() {
    let template = format!(
        "Resources:\n  A: {{Type: T, {}}}\n  B: {{{}}}\n  C: {{Type: T, {gone}}}\n  D: {{{gone}}}",
        include("../parts/a.yaml"),
        include("!Sub 's3://${Bucket}/v1/b.json'"),
        gone = include("gone.yaml"),
    );
    let texts =
        [("app/app.yaml", &*template), ("parts/a.yaml", "DependsOn: B"), ("v1/b.json", "[1]"), ("v2/b.json", "[2]")];
    let outcome = run_files(&texts);
    assert_eq!(
        outcome.root["Resources"],
        json!({"A": {"Type": "T", "DependsOn": "B"}, "B": [1], "C": {"Type": "T", MACRO_CALL: null}, "D": null})
    );
    assert_eq!((outcome.findings.len(), outcome.unchecked.len()), (0, 2));
}

#[test]
fn a_map_of_one_key_stays_open_under_the_language_extensions() {
    crate::testing::check(
        "
        Transform: AWS::LanguageExtensions
        Resources:
          Worker:
            Type: AWS::IAM::Role
            Properties:
              RoleName: worker
              Fn::Transform: {Name: AWS::Include, Parameters: {Location: 's3://shop/trust.yaml'}}",
    );
}

#[test]
fn a_template_that_may_have_more_names_keeps_them_beside_a_snippet() {
    crate::testing::check(
        "
        Modules:
          Store: {Source: store.yaml}
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              QueueName: !Ref StoreBucket
              Fn::Transform: {Name: AWS::Include, Parameters: {Location: 's3://shop/queue.yaml'}}",
    );
}

#[test]
fn a_top_level_snippet_adds_to_the_sections() {
    let template = "Transform: {Name: AWS::Include, Parameters: {Location: more.yaml}}\nResources: {A: 1}";
    assert_eq!(run_files(&[("app.yaml", template), ("more.yaml", "Resources: {B: 2}")]).ids("Resources"), ["A", "B"]);
    assert!(run(template).has_unknown_macro);
}

#[test]
fn an_unknown_macro_hides_only_the_map_that_calls_it() {
    let outcome = run("Resources:\n  A: {Type: T, Properties: {X: 1, Fn::Transform: {Name: Upper}}}");
    assert_eq!(outcome.root["Resources"]["A"], json!({"Type": "T", "Properties": null}));
    assert!(outcome.unchecked[0].contains("`Upper`") && !outcome.has_unknown_macro);
}

#[test]
fn every_expansion_is_bounded() {
    let budget = Budget::new(Limits { expanded_nodes: 5_000, ..Limits::default() });
    let is_refused = |texts: &[(&str, &str)]| matches!(try_run(texts, &[], &budget), Err(Refusal::Limit { .. }));

    let nested = (0..30).fold("{}".to_owned(), |body, n| format!("{{Fn::ForEach::L{n}: [X{n}, [a, b], {body}]}}"));
    assert!(is_refused(&[("app.yaml", &format!("Resources: {nested}"))]));

    let doubling =
        |n: usize| (format!("{n}.yaml"), format!("a: {{{0}}}\nb: {{{0}}}", include(&format!("{}.yaml", n + 1))));
    let chain: Vec<_> = (0..30).map(doubling).collect();
    assert!(is_refused(&chain.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>()));

    let circle = "Conditions: {C: !And [!Condition C, !Condition C]}\nOutputs: {O: {Value: {Ref: !If [C, A, B]}}}";
    assert_eq!(extended(circle, &[]).unchecked.len(), 1);
    let (outer, inner) = (format!("Resources: {{{}}}", include("b.yaml")), include("app.yaml"));
    run_files(&[("app.yaml", &outer), ("b.yaml", &inner)]).has_only("1 error nested-include", "includes itself");
}

#[test]
fn the_patch_declares_a_transform_in_every_style() {
    let spell = |text: &str| text.replace("SAM", SERVERLESS).replace("EXT", LANGUAGE_EXTENSIONS);
    for (before, after) in [
        (
            "AWSTemplateFormatVersion: 1\r\nResources: {}",
            "AWSTemplateFormatVersion: 1\r\nTransform: EXT\r\nResources: {}",
        ),
        ("{\n\t\"Resources\": {}}", "{\n\t\"Transform\": \"EXT\",\n\t\"Resources\": {}}"),
        (r#"{"Transform": "SAM"}"#, r#"{"Transform": ["EXT", "SAM"]}"#),
        ("Transform: Count # why", "Transform: [Count, EXT] # why"),
        ("Transform: [A, SAM]", "Transform: [A, EXT, SAM]"),
        ("Transform:\n  - SAM\n", "Transform:\n  - EXT\n  - SAM\n"),
        ("Transform:\n- A # why\nB: 1", "Transform:\n- A # why\n- EXT\nB: 1"),
    ] {
        let text = spell(before);
        let (arena, files) = (Bump::new(), Files::new([("template", &*text)]));
        let root = parse_file(&arena, &files.all()[0], &Budget::default()).unwrap().root;
        let (span, new) = add_transform_patch(&root, &files, LANGUAGE_EXTENSIONS).unwrap().edits.remove(0);
        let mut patched = text.clone();
        patched.replace_range(span.range(), &new);
        assert_eq!(patched, spell(after));
    }
}
