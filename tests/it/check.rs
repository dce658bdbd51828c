//! `stackvet check` and `stackvet rules`.

use std::process::Stdio;

use crate::harness::stackvet;
use crate::project::Project;
use crate::templates::{SLIPPED, VALID, WITH_DELAY, delay};

fn files_read(project: &Project, paths: &str) -> Vec<String> {
    let report = project.run(&format!("check {paths} --format json")).json();
    report["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_mistake_is_shown_on_its_line_with_carets() {
    let project = Project::new(&[("good.yaml", VALID), ("bad.yaml", SLIPPED)]);
    assert_eq!(project.run("check good.yaml").assert(0, "").out, "Checked 1 file. No errors.\n");
    let ran = project.run("check ./bad.yaml");
    ran.assert(1, "--> bad.yaml:5:7\n  |\n5 |       DelaySecond: 5 # short\n  |       ^^^^^^^^^^^\n");
    ran.assert(1, "--fix mends 1.");
    assert!(!ran.out.contains('\u{1b}'));
    let mut in_colour = stackvet();
    in_colour.args(["check", "bad.yaml"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    project.execute(&mut in_colour, "").assert(1, "\u{1b}[");
    project.pipe(SLIPPED, "check - --filename piped.yaml").assert(1, "piped.yaml:5:7");
}

#[test]
fn the_column_is_true_on_a_line_too_long_to_show() {
    let start = format!(
        r#"{{"Description": "{}", "Resources": {{"Jobs": {{"Type": "AWS::SQS::Queue", "Properties": {{"#,
        "x".repeat(900)
    );
    let project = Project::new(&[("app.json", &format!(r#"{start}"DelaySecond": 5}}}}}}}}"#))]);
    project.run("check app.json").assert(1, &format!("app.json:1:{}", start.len() + 1));
}

#[test]
fn fail_on_sets_the_gate() {
    let project = Project::new(&[("warns.yaml", &format!("{VALID}      DelaySeconds: 6\n")), ("bad.yaml", SLIPPED)]);
    project.run("check warns.yaml").assert(0, "1 warning");
    project.run("check warns.yaml --fail-on warning").assert(1, "1 warning");
    project.run("check bad.yaml --fail-on never").assert(0, "1 error");
}

#[test]
fn what_cannot_run_exits_with_2_and_names_the_cause() {
    let project = Project::new(&[("app.yaml", VALID), ("docs/notes.md", "hello"), ("stock.json", r#"{"export": []}"#)]);
    for (args, cause) in [
        ("missing.yaml", "missing.yaml"),
        ("docs", "found no template"),
        ("app.yaml --parameters missing.json", "missing.json"),
        ("app.yaml --pack strictest", "strictest"),
        ("app.yaml --region eu-wets-1", "eu-wets-1"),
        ("app.yaml --format pdf", "sarif"),
        ("app.yaml --as-of soon", "--as-of"),
        ("app.yaml --inventory stock.json", "stock.json: unknown field `export`"),
        ("app.yaml --unsafe-fixes", "--fix"),
    ] {
        assert_eq!(project.run(&format!("check {args}")).assert(2, cause).out, "");
    }
}

#[test]
fn parameter_files_and_the_inventory_take_part() {
    let importer =
        "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: !ImportValue name\n";
    let project = Project::new(&[
        ("app.yaml", WITH_DELAY),
        ("dev.json", &delay("5")),
        ("prod.json", &delay("soon")),
        ("importer.yaml", importer),
        ("stock.yaml", "exports: [other]"),
    ]);
    project.run("check app.yaml --parameters dev.json").assert(0, "No errors");
    project.run("check app.yaml --parameters dev.json --parameters prod.json").assert(1, "prod.json:1:");
    project.run("check importer.yaml").assert(0, "No errors");
    project.run("check importer.yaml --inventory stock.yaml").assert(1, "importer.yaml:5:");
}

#[test]
fn ignored_files_are_read_only_when_named() {
    for rule in ["cdk.out", "cdk.out/", "cdk.out/*", "/cdk.out/**"] {
        let project = Project::new(&[
            (".gitignore", &format!("{rule}\ndraft.yaml\n")),
            ("infra/app.yaml", VALID),
            ("infra/draft.yaml", SLIPPED),
            ("infra/logo.png", "PNG"),
            ("node_modules/dependency/template.yaml", SLIPPED),
            ("cdk.out/App.template.yaml", VALID),
            ("cdk.out/asset.1a2b/fixture.yaml", SLIPPED),
        ]);
        assert_eq!(files_read(&project, "."), ["infra/app.yaml"]);
        assert_eq!(files_read(&project, "infra infra/app.yaml"), ["infra/app.yaml"]);
        assert_eq!(files_read(&project, "infra infra/draft.yaml"), ["infra/app.yaml", "infra/draft.yaml"]);
        assert_eq!(files_read(&project, "cdk.out"), ["cdk.out/App.template.yaml"], "{rule}");
    }
}

#[test]
fn a_huge_file_is_not_read_and_not_forgotten() {
    let project = Project::new(&[("app.yaml", VALID)]);
    std::fs::File::create(project.path("dump.json")).unwrap().set_len(11 << 20).unwrap();
    project.run("check .").assert(0, "--> dump.json:1");
    project.run("check dump.json").assert(2, "larger than");
}

#[test]
fn a_named_file_never_passes_in_silence() {
    let project = Project::new(&[
        ("app.yaml", WITH_DELAY),
        ("dev.json", &delay("5")),
        ("elsewhere.json", r#"{"Colour": "red"}"#),
        ("empty.yaml", ""),
        ("compose.yaml", "services:\n  web:\n    image: web\n"),
    ]);
    project.run("check app.yaml dev.json").assert(0, "No errors");
    project.run("check app.yaml dev.json elsewhere.json").assert(0, "--> elsewhere.json:1");
    project.run("check app.yaml empty.yaml").assert(1, "--> empty.yaml:1");
    project.run("check app.yaml compose.yaml").assert(1, "--> compose.yaml:1");
    project.run("check .").assert(0, "No errors");
}

#[test]
fn a_closed_pipe_keeps_the_verdict_and_says_nothing() {
    let project = Project::new(&[("bad.yaml", SLIPPED)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        stackvet().arg("check").arg(project.path("bad.yaml")).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn rules_lists_the_catalogue_or_a_part() {
    let project = Project::new(&[]);
    assert_eq!(project.run("rules").out.lines().count(), stackvet::Rule::all().len());
    assert!(!project.run("rules E0000").assert(0, "not-well-formed").out.contains("leading-zero"));
}

#[test]
fn rules_lists_one_category() {
    let project = Project::new(&[]);
    let ids = |args: &str| -> Vec<String> {
        project.run(args).out.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    let of_updates = stackvet::Rule::all().iter().filter(|rule| rule.category == stackvet::Category::Update);
    assert_eq!(ids("rules --category update"), of_updates.map(|rule| rule.id).collect::<Vec<_>>());
    assert_eq!(ids("rules terraform-list --category types"), ["terraform-list-as-parameter"]);
    project.run("rules terraform-list --category iam").assert(2, "no rule of the category `iam` mentions");
    project.run("rules --category secure").assert(2, "unknown category `secure`").assert(2, "`security`");
}
