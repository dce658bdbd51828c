//! `fail_on` and the exit code: nothing passes that was not checked.

use serde_json::{Value, json};

use crate::bodies::post_form;
use crate::harness::Server;
use crate::project::Project;
use crate::templates::{VALID, delay};

const ROUTES: [&str; 4] = ["validate", "fix", "describe", "explain"];

/// It has no fix.
const WRONG: &str = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: 9999\n";

fn gate(server: &Server, route: &str, files: Value) -> crate::harness::Response {
    let error = if route == "explain" { json!("It is raining") } else { Value::Null };
    server.post_json(&format!("/v1/{route}?fail_on=error"), &json!({"files": files, "error": error}))
}

#[test]
fn every_route_that_takes_files_honours_fail_on() {
    let server = Server::start();
    for route in ROUTES {
        assert_eq!(gate(&server, route, json!({"app.yaml": VALID})).status, 200, "{route}");
        assert_eq!(gate(&server, route, json!({"app.yaml": WRONG})).status, 422, "{route}");
        assert_eq!(gate(&server, route, json!({"prod.json": delay("5")})).status, 422, "{route}");
        let values = json!({"dev.json": delay("5"), "prod.json": delay("5")});
        gate(&server, route, values).assert_refused(400, "no_template", "only `dev.json`, `prod.json`");
    }
    let parts = [("file", Some("a.yaml"), "a: 1"), ("file", Some("b.yaml"), "b: 1")];
    post_form(&server, "/v1/validate?fail_on=error", &parts).assert_refused(400, "no_template", "`a.yaml`");
    server.post("/v1/explain?fail_on=error", "text/plain", "It is raining").assert_refused(400, "no_template", "send");
}

#[test]
fn the_other_routes_refuse_fail_on() {
    let server =
        Server::launch(tempfile::tempdir().unwrap(), |command| command.env("STACKVET_SLACK_SIGNING_SECRET", "s"));
    for route in ["/", "/v1/slack"] {
        let response = server.post(&format!("{route}?fail_on=warning"), "text/plain", "");
        assert!(response.status == 400 && response.text().contains("`fail_on`"), "{}", response.text());
    }
}

#[test]
fn without_fail_on_the_report_says_that_nothing_was_judged() {
    let report =
        Server::start().post_json("/v1/validate", &json!({"files": {"a.yaml": "a: 1", "b.yaml": "b: 1"}})).ok();
    assert!(report["unchecked"][0]["reason"].as_str().unwrap().contains("template"), "{report}");
}

#[test]
fn the_command_needs_a_template_among_the_named_files() {
    let inline = format!(
        "resource \"aws_cloudformation_stack\" \"a\" {{\n  name = \"a\"\n  template_body = <<EOT\n{VALID}EOT\n}}\n"
    );
    let project = Project::new(&[
        ("dev.json", &delay("5")),
        ("prod.json", &delay("5")),
        ("plain.tf", "locals {}\n"),
        ("inline.tf", &inline),
    ]);
    project
        .run("check dev.json prod.json --fail-on never")
        .assert(2, "found no template, only `dev.json`, `prod.json`");
    project.run("check plain.tf").assert(2, "found no template");
    project.run("check dev.json").assert(1, "--> dev.json:1");
    project.run("check inline.tf").assert(0, "No errors");
}
