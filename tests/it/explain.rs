//! `stackvet explain` and `POST /v1/explain`.

use serde_json::json;

use crate::bodies::post_form;
use crate::harness::Server;
use crate::project::Project;
use crate::templates::WITH_DELAY;

const ERROR: &str = "An error occurred (ValidationError) when calling the CreateStack operation: Template format error: \
    Unresolved resource dependencies [Pause] in the Resources block of the template";

/// `Pause` is on line 8, and another name that does not exist on line 9.
fn template() -> String {
    WITH_DELAY.replace("!Ref Delay", "!Ref Pause\n      QueueName: !Ref Title")
}

#[test]
fn the_command_explains_a_text_or_a_rule() {
    let project = Project::new(&[("app.yaml", &template())]);
    project.pipe(ERROR, "explain").assert(0, "Cure: ").assert(0, "Before (-) and after (+):");
    project.pipe(ERROR, "explain - app.yaml").assert(0, "--> app.yaml:8:");
    assert_eq!(project.pipe(ERROR, "explain --json").json()["known"], true);
    project.pipe("It is raining", "explain").assert(1, "Unknown");
    project.run("explain not-well-formed").assert(0, "YAML not well-formed. (line …, column …)");
    project.run("explain E3002").assert(0, "unknown-property");
    project.run("explain stack-busy").assert(0, "cancel-update-stack");
    project.run("explain not-wel-formed").assert(2, "there is no rule");
}

#[test]
fn with_the_files_the_route_finds_the_line_that_the_text_is_about() {
    let server = Server::start();
    for response in [
        server.post_json("/v1/explain", &json!({"error": ERROR, "template": template()})),
        post_form(&server, "/v1/explain", &[("error", None, ERROR), ("template", None, &template())]),
    ] {
        let explanation = response.ok();
        let lines = |findings: &serde_json::Value| {
            findings.as_array().unwrap().iter().map(|it| it["line"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(explanation["causes"].as_array().unwrap().len(), 1, "{explanation:#}");
        assert_eq!(lines(&explanation["causes"][0]["findings"]), [8]);
        assert_eq!(lines(&explanation["other_findings"]), [9]);
    }
}

#[test]
fn a_log_is_explained_by_its_first_failure() {
    let event = |resource: &str, time: &str, reason: &str| json!({"LogicalResourceId": resource, "ResourceStatus": "CREATE_FAILED", "Timestamp": time, "ResourceStatusReason": reason});
    let events = json!({"StackEvents": [
        event("Worker", "2026-03-01T10:00:09Z", "Resource creation cancelled"),
        event("Host", "2026-03-01T10:00:07Z", "The key pair 'ops' does not exist"),
    ]});
    let explanation = Server::start().post_json("/v1/explain?region=eu-west-1", &events).ok();
    let first = json!({"resource": "Host", "status": "CREATE_FAILED", "time": "2026-03-01T10:00:07Z"});
    assert_eq!(explanation["first_failure"], first);
    assert_eq!(explanation["causes"][0]["kind"], "failure");
    assert!(explanation["causes"][0]["commands"][0].as_str().unwrap().ends_with("--region eu-west-1"));
    let project = Project::new(&[]);
    project.pipe(&events.to_string(), "explain").assert(0, "First failure: `Host`").assert(0, "Run next:\n  aws ec2");
}

#[test]
fn the_callers_region_and_values_decide_the_finding() {
    let template = "Parameters:\n  Stage: {Type: String}\nMappings:\n  Delays:\n    us-east-1: {dev: 1, prod: 2}\n    eu-west-1: {dev: 1}\n\
        Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: !FindInMap [Delays, !Ref AWS::Region, !Ref Stage]\n";
    let project = Project::new(&[("app.yaml", template), ("prod.json", r#"{"Parameters": {"Stage": "prod"}}"#)]);
    let error = "Template error: Unable to get mapping for Delays::eu-west-1::prod";
    let findings = |region: &str| {
        let command = format!("explain - app.yaml --json --parameters prod.json --region {region}");
        project.pipe(error, &command).json()["causes"][0]["findings"].as_array().unwrap().len()
    };
    assert_eq!([findings("eu-west-1"), findings("us-east-1"), findings("sa-east-1")], [1, 0, 0]);
}

#[test]
fn the_route_takes_a_text_alone() {
    let server = Server::start();
    assert_eq!(server.post("/v1/explain", "text/plain", ERROR).ok()["known"], true);
    assert_eq!(server.post_json("/v1/explain", &json!({"error": ERROR})).ok()["known"], true);
    assert_eq!(
        server.post_json("/v1/explain", &json!({"StackEvents": [{"ResourceStatusReason": ERROR}]})).ok()["known"],
        true
    );
    assert!(server.post("/v1/explain?format=text", "text/plain", ERROR).text().contains("Cure: "));
    assert_eq!(server.post("/v1/explain", "text/plain", "It is raining").ok()["causes"], json!([]));
    server.post_json("/v1/explain", &json!({"template": template()})).assert_refused(
        400,
        "bad_request",
        "no error text",
    );
    let misdirected = server.post_json("/v1/validate", &json!({"error": ERROR, "template": template()}));
    misdirected.assert_refused(400, "unknown_key", "`error`");
}
