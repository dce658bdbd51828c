//! A folder gives the same report to the command and in an archive of any format.
#![cfg(unix)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::archives::zip_folder;
use crate::bodies::{gzip, paths};
use crate::harness::Server;
use crate::project::Project;
use crate::templates::{SLIPPED, VALID, WITH_DELAY, delay};

fn shell(project: &Project, script: &str) -> Vec<u8> {
    let output = Command::new("sh").args(["-ec", script]).current_dir(project.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn archives(project: &Project) -> [(&'static str, Vec<u8>); 3] {
    let tar = shell(project, "tar -cf - .");
    [("application/gzip", gzip(&tar)), ("application/x-tar", tar), ("application/zip", zip_folder(&project.path("")))]
}

fn files_of<'a>(report: &'a Value, list: &str) -> Vec<&'a str> {
    report[list].as_array().unwrap().iter().map(|item| item["file"].as_str().unwrap()).collect()
}

/// The command's report, which must be that of each archive too.
#[track_caller]
fn same_report(project: &Project) -> Value {
    let (server, expected) = (Server::start(), project.run("check . --format json").json());
    for (content_type, body) in archives(project) {
        let report = server.post("/v1/validate", content_type, body).ok();
        for key in ["files", "findings"] {
            assert_eq!(report[key], expected[key], "{content_type}");
        }
        assert_eq!(files_of(&report, "unchecked"), files_of(&expected, "unchecked"), "{content_type}");
    }
    expected
}

#[test]
fn the_same_files_are_judged() {
    let samconfig = "version = 0.1\n[default.deploy.parameters]\nparameter_overrides = \"Delay=soon\"\n";
    let project = Project::new(&[
        ("sam/template.yaml", WITH_DELAY),
        ("sam/prod.toml", samconfig),
        (".infra/hidden.yaml", SLIPPED),
        (".aws-sam/build/template.yaml", SLIPPED),
        ("UPPER.YAML", SLIPPED),
        ("app.cfn", SLIPPED),
        ("._UPPER.YAML", "\0\x05\x16\x07"),
        ("node_modules/a/template.yaml", SLIPPED),
        (".terraform/modules/a/template.yaml", SLIPPED),
        (".aws-sam/deps/a/template.yaml", SLIPPED),
        ("cdk.out/asset.1a2b/template.yaml", SLIPPED),
        ("package-lock.json", "{}"),
        ("README.md", &format!("# Queues\n\n```\n{SLIPPED}```\n")),
    ]);
    project.write("latin1.yaml", [b"# caf\xe9\n", SLIPPED.as_bytes()].concat());
    let report = same_report(&project);
    let faulty =
        [".aws-sam/build/template.yaml", ".infra/hidden.yaml", "UPPER.YAML", "app.cfn", "latin1.yaml", "sam/prod.toml"];
    assert_eq!(files_of(&report, "findings"), faulty);
    assert_eq!(paths(&report).len(), faulty.len() + 1);
}

#[test]
fn a_file_of_any_name_is_read_if_another_names_it() {
    let parent = "Resources:\n  Child:\n    Type: AWS::CloudFormation::Stack\n    Properties:\n      TemplateURL: https://b.s3.amazonaws.com/stacks/child\n";
    let terraform = "resource \"aws_cloudformation_stack\" \"a\" {\n  name = \"a\"\n  template_body = file(\"${path.module}/queue.stack\")\n}\n";
    let project = Project::new(&[
        ("app.yaml", parent),
        ("stacks/child", SLIPPED),
        ("main.tf", terraform),
        ("queue.stack", SLIPPED),
        ("unrelated.sh", "echo"),
    ]);
    let report = same_report(&project);
    assert_eq!(files_of(&report, "findings"), ["queue.stack", "stacks/child"]);
    assert!(!paths(&report).contains(&"unrelated.sh"));
}

#[test]
fn a_template_under_a_vague_name_is_never_passed_over_in_silence() {
    let vague = ["network", "network.txt", "network.yaml.j2"];
    let project = Project::new(&[("app.yaml", VALID), ("NOTES", &format!("We deploy this.\n{SLIPPED}"))]);
    vague.iter().for_each(|path| project.write(path, SLIPPED));
    let report = same_report(&project);
    let mut told = [files_of(&report, "unchecked"), files_of(&report, "findings")].concat();
    told.sort_unstable();
    assert_eq!(told, vague);
}

#[test]
fn links_to_files_are_read_and_those_to_nothing_are_listed() {
    let project =
        Project::new(&[("app/app.yaml", WITH_DELAY), ("node_modules/a/values", &delay("soon")), ("b.yaml", SLIPPED)]);
    for (link, target) in [
        ("vendor", "node_modules/a"),
        ("app/prod.json", "../vendor/values"),
        ("circle.yaml", "circle.yaml"),
        ("gone.yaml", "../no/such.yaml"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    std::fs::hard_link(project.path("b.yaml"), project.path("c.yaml")).unwrap();
    let report = same_report(&project);
    assert_eq!(files_of(&report, "findings"), ["app/prod.json", "b.yaml", "c.yaml"]);
    assert_eq!(files_of(&report, "unchecked"), ["circle.yaml", "gone.yaml"]);
}

#[test]
fn the_diff_for_an_archive_with_a_link_applies() {
    let project = Project::new(&[("a.yaml", SLIPPED), ("c.yaml", SLIPPED)]);
    symlink("a.yaml", project.path("b.yaml")).unwrap();
    let diff = Server::start().post("/v1/fix?format=text", "application/x-tar", shell(&project, "tar -cf - ."));
    project.execute(Command::new("git").arg("apply"), diff.text()).assert(0, "");
    assert_eq!(["a.yaml", "b.yaml", "c.yaml"].map(|path| project.read(path)), [VALID; 3]);
}

#[test]
fn a_link_to_a_folder_elsewhere_is_listed() {
    let (project, elsewhere) = (Project::new(&[("app.yaml", VALID)]), Project::new(&[("app.yaml", SLIPPED)]));
    symlink(elsewhere.path(""), project.path("shared")).unwrap();
    assert_eq!(files_of(&same_report(&project), "unchecked"), ["shared"]);
    project.run("check . shared").assert(1, "shared/app.yaml:5");
}

#[cfg(target_os = "linux")]
#[test]
fn names_in_a_legacy_encoding_stay_apart() {
    let project = Project::new(&[]);
    for (name, text) in [(b"caf\xe8.yaml", SLIPPED), (b"caf\xe9.yaml", VALID)] {
        std::fs::write(project.path("").join(OsStr::from_bytes(name)), text).unwrap();
    }
    let sent = Server::start().post("/v1/validate", "application/x-tar", shell(&project, "tar -cf - .")).ok();
    for report in [sent, project.run("check . --format json").json()] {
        assert_eq!(
            (paths(&report), files_of(&report, "findings")),
            (vec!["cafè.yaml", "café.yaml"], vec!["cafè.yaml"])
        );
    }
}

#[test]
fn an_oversized_file_is_listed_or_refused_alike() {
    let config = "format: 1\nlimits: {file_bytes: 200}";
    let (server, settings) = (Server::with_config(config), Project::new(&[("stackvet.yaml", config)]));
    let check = format!("check . --config {}", settings.path("stackvet.yaml").display());
    let project = Project::new(&[("app.yaml", VALID), ("data.json", &"1".repeat(201))]);
    project.run(&check).assert(0, "data.json:1");
    for (content_type, body) in archives(&project) {
        assert_eq!(files_of(&server.post("/v1/validate", content_type, body).ok(), "unchecked"), ["data.json"]);
    }
    project.write("big.yaml", format!("{VALID:201}"));
    project.run(&check).assert(2, "`big.yaml` is larger");
    for (content_type, body) in archives(&project) {
        server.post("/v1/validate", content_type, body).assert_refused(413, "limit_exceeded", "`big.yaml` is larger");
    }
}

#[test]
fn ignored_templates_are_checked_where_there_is_no_other() {
    let project =
        Project::new(&[(".gitignore", "cdk.out\n"), ("cdk.json", "{}"), ("cdk.out/App.template.yaml", SLIPPED)]);
    assert_eq!(files_of(&same_report(&project), "findings"), ["cdk.out/App.template.yaml"]);
}

#[test]
fn beside_others_ignored_templates_are_left_out_as_git_leaves_them_out_and_listed() {
    let project = Project::new(&[
        (".gitignore", "cdk.out\nbuild\n"),
        ("app.yaml", VALID),
        ("build/data.json", "{}"),
        ("cdk.out/App.template.yaml", SLIPPED),
    ]);
    let report = project.run("check . --format json").json();
    assert_eq!((paths(&report), files_of(&report, "unchecked")), (vec!["app.yaml"], vec!["cdk.out"]));
    assert!(files_of(&project.run("check . cdk.out --format json").json(), "unchecked").is_empty());

    let (server, tracked) = (Server::start(), shell(&project, "git init -q; git add .; git archive $(git write-tree)"));
    assert_eq!(server.post("/v1/validate", "application/x-tar", tracked).ok()["files"], report["files"]);
    // Or a template's author could hide it from a gate.
    assert_eq!(
        server.post("/v1/validate?fail_on=error", "application/x-tar", shell(&project, "tar -cf - .")).status,
        422
    );
}

#[test]
fn a_folder_with_no_template_never_passes() {
    let (server, values) = (Server::start(), delay("5"));
    let folders: [&[(&str, &str)]; 5] = [
        &[("README.md", "Hello")],
        &[("package.json", "{}")],
        &[("dev.json", &values)],
        &[("dev.json", &values), ("prod.json", &values), ("broken.yaml", "[")],
        &[("main.tf", "resource \"aws_sqs_queue\" \"jobs\" {}\n"), ("prod.tfvars", "a = 1\n")],
    ];
    for project in folders.map(Project::new) {
        project.run("check .").assert(2, "found no template");
        project.run("check . --fix").assert(2, "found no template");
        for (content_type, body) in archives(&project) {
            let response = server.post("/v1/validate?fail_on=error", content_type, body);
            response.assert_refused(400, "no_template", "found no template");
        }
    }
}
