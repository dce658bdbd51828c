//! The routes of the service, and the shape of its answers.

use serde_json::json;

use crate::harness::Server;
use crate::templates::{BROKEN, MINIMAL};

#[test]
fn a_finished_validation_is_200_unless_fail_on_says_otherwise() {
    let server = Server::start();
    let report = server.post("/v1/validate", "application/yaml", BROKEN).ok();
    assert_eq!((&report["valid"], &report["findings"][0]["line"]), (&json!(false), &json!(4)));

    let gated = server.post("/v1/validate?fail_on=error", "application/yaml", BROKEN);
    assert_eq!((gated.status, &gated.json()["findings"]), (422, &report["findings"]));
    assert_eq!(server.post("/v1/validate?fail_on=warning", "application/yaml", MINIMAL).ok()["valid"], true);
}

#[test]
fn describe_lists_the_resources() {
    let description = Server::start().post_json("/v1/describe", &json!({"template": MINIMAL})).ok();
    assert_eq!(description["templates"][0]["resources"], json!({"Jobs": "AWS::SQS::Queue"}));
}

#[test]
fn each_rule_of_the_catalogue_has_a_page() {
    let server = Server::start();
    let first = &server.get("/v1/rules").ok()["rules"][0];
    assert!(first["cfn_lint"].is_array());
    assert_eq!(&server.get(&format!("/v1/rules/{}", first["id"].as_str().unwrap())).ok(), first);
    server.get("/v1/rules/no-such-rule").assert_refused(404, "not_found", "`no-such-rule`");
}

#[test]
fn a_wrong_path_or_method_is_a_problem() {
    let server = Server::start();
    server.get("/v2/validate").assert_refused(404, "not_found", "/docs");
    let response = server.get("/v1/validate");
    response.assert_refused(405, "method_not_allowed", "method");
    assert_eq!(response.header("allow"), Some("POST"));
}

#[test]
fn a_finding_names_a_constraint_that_the_catalogue_lists_with_its_evidence() {
    let server = Server::start();
    let template = format!("{MINIMAL}    Properties: {{KmsMasterKeyId: alias/aws/sqs, SqsManagedSseEnabled: true}}\n");
    let report = server.post("/v1/validate", "application/yaml", template).ok();
    assert_eq!(report["findings"][0]["constraint"], "sqs-encryption/one-kind");
    let listed = json!([{
        "id": "sqs-encryption/one-kind",
        "severity": "error",
        "since": "baseline@1",
        "evidence": {"kind": "refused", "source": "cdk-preflight 0.0.143 pf-sqs-sse-exclusive"},
    }]);
    assert_eq!(server.get("/v1/rules/sqs-encryption").ok()["constraints"], listed);
}
