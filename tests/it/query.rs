//! `POST /`, the Query API. tests/e2e drives it with the real boto3 too.

use sha2::{Digest, Sha256};

use crate::harness::{Response, Server};
use crate::templates::{BROKEN, MINIMAL};

fn call(server: &Server, headers: &[(&str, &str)], fields: &[(&str, &str)]) -> Response {
    server.send("POST", "/", headers, form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish())
}

fn validate(server: &Server, headers: &[(&str, &str)], template: &str) -> Response {
    call(server, headers, &[("Action", "ValidateTemplate"), ("TemplateBody", template)])
}

#[track_caller]
fn assert_fault(response: &Response, status: u16, code: &str, words: &str) {
    let text = response.text();
    assert_eq!((response.status, response.header("content-type")), (status, Some("text/xml")), "{text}");
    assert!(text.contains(&format!("<Code>{code}</Code>")) && text.contains(words), "{text}");
}

#[test]
fn a_valid_template_gets_its_result_and_the_request_id() {
    let response = validate(&Server::start(), &[("X-Request-Id", "r-1")], MINIMAL);
    assert!(response.text().contains("<ValidateTemplateResult><Parameters></Parameters>"), "{}", response.text());
    assert!(response.text().contains("<RequestId>r-1</RequestId>"));
    assert_eq!((response.status, response.header("x-amzn-requestid")), (200, Some("r-1")));
}

#[test]
fn an_error_starts_with_cloudformations_text() {
    let response = validate(&Server::start(), &[], BROKEN);
    assert_fault(&response, 400, "ValidationError", "<Message>Template format error: YAML not well-formed.");
    assert!(response.text().contains("line 4, column "));
}

#[test]
fn the_body_wins_over_an_address_only_in_validate_template() {
    let server = Server::start();
    let both = |action| call(&server, &[], &[("Action", action), ("TemplateBody", MINIMAL), ("TemplateURL", "x")]);
    assert_eq!(both("ValidateTemplate").status, 200);
    assert_fault(&both("GetTemplateSummary"), 400, "ValidationError", "TemplateURL is not supported");
}

#[test]
fn a_bare_template_is_pointed_to_the_right_route() {
    assert_fault(&Server::start().post("/", "application/yaml", MINIMAL), 400, "InvalidAction", "/v1/validate");
}

#[test]
fn the_services_refusals_have_the_codes_that_aws_clients_know() {
    let tokens = format!("[{{name: ci, sha256: '{}', requests_per_minute: 1}}]", hex::encode(Sha256::digest("t")));
    let server = Server::with_args(&["--tokens", &tokens, "--body-bytes", "200000"]);
    let token = [("X-Amz-Security-Token", "t")];
    assert_fault(&validate(&server, &[], ""), 401, "InvalidClientTokenId", "AWS_SESSION_TOKEN");

    assert_fault(&Response::read(server.begin("POST", "/", &token, 200_001)), 413, "ValidationError", "body_bytes");

    let throttled = validate(&server, &token, "");
    assert_fault(&throttled, 429, "Throttling", "requests a minute");
    assert!(throttled.header("retry-after").is_some());
}
