//! Raw bodies, forms, the envelope and the query's options.

use std::io::Write;

use serde_json::{Value, json};

use crate::harness::{Response, Server};
use crate::templates::{BROKEN, MINIMAL};

const JSON_TEMPLATE: &str = r#"{"Resources": {"Jobs": {"Type": "AWS::SQS::Queue"}}}"#;

pub fn paths(report: &Value) -> Vec<&str> {
    report["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each part is its name, its file name if it has one, and its text.
pub fn form(parts: &[(&str, Option<&str>, &str)]) -> String {
    let part = |&(name, file, text): &(&str, Option<&str>, &str)| {
        let file = file.map(|file| format!("; filename=\"{file}\"")).unwrap_or_default();
        format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n{text}\r\n")
    };
    parts.iter().map(part).collect::<String>() + "--edge--\r\n"
}

pub fn post_form(server: &Server, path: &str, parts: &[(&str, Option<&str>, &str)]) -> Response {
    server.post(path, "multipart/form-data; boundary=edge", form(parts))
}

#[test]
fn every_kind_of_body_gives_the_same_bytes() {
    let (server, path) = (Server::start(), "/v1/validate?filename=app.yaml&as_of=2026-12-31");
    let expected = server.post(path, "application/yaml", BROKEN);
    assert_eq!(expected.ok()["findings"][0]["file"], "app.yaml");
    let utf16: Vec<_> = format!("\u{feff}{BROKEN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let envelope = json!({"template": BROKEN, "filename": "app.yaml", "as_of": "2026-12-31", "pack": null});
    for response in [
        server.send("POST", path, &[], BROKEN),
        server.post(path, "application/x-www-form-urlencoded", BROKEN),
        server.post(path, "application/json", BROKEN),
        server.post(path, "text/plain", utf16),
        server.send("POST", path, &[("Content-Encoding", "gzip")], gzip(BROKEN.as_bytes())),
        server.send(
            "POST",
            path,
            &[("Content-Encoding", "gzip")],
            BROKEN.as_bytes().chunks(20).flat_map(gzip).collect::<Vec<_>>(),
        ),
        server.post("/v1/validate", "Application/JSON; charset=utf-8", format!("\u{feff}{envelope}")),
        server.post_json(path, &json!({"files": {"app.yaml": BROKEN}})),
        post_form(&server, path, &[("template", Some("app.yaml"), BROKEN), ("parameters", Some(""), "")]),
        post_form(&server, path, &[("template", Some("-"), BROKEN)]),
    ] {
        assert_eq!(response.text(), expected.text());
    }
}

#[test]
fn a_json_template_is_no_envelope_even_if_it_does_not_parse() {
    let server = Server::start();
    let report = server.post("/v1/validate", "application/json", JSON_TEMPLATE).ok();
    assert_eq!((&report["valid"], paths(&report)), (&json!(true), vec!["template.json"]));

    let finding =
        &server.post("/v1/validate", "application/json", "{\n\"Resources\": {\n\"Jobs\" {}}}").ok()["findings"][0];
    assert_eq!((&finding["category"], &finding["line"]), (&json!("syntax"), &json!(3)));
}

#[test]
fn the_envelope_takes_a_template_as_an_object() {
    let body = format!(r#"{{"template": {JSON_TEMPLATE}}}"#);
    let description = Server::start().post("/v1/describe", "application/json", body).ok();
    assert_eq!(description["templates"][0]["resources"]["Jobs"], "AWS::SQS::Queue");
}

#[test]
fn a_form_carries_templates_parameters_and_other_files() {
    let parts = [
        ("file", Some("stacks/db.yaml"), MINIMAL),
        ("parameters", None, "[]"),
        ("template", Some("app.yaml"), MINIMAL),
    ];
    let report = post_form(&Server::start(), "/v1/validate", &parts).ok();
    assert_eq!(paths(&report), ["app.yaml", "parameters-1", "stacks/db.yaml"]);
}

#[test]
fn what_is_unknown_is_refused_by_name() {
    let server = Server::start();
    for (envelope, code, name) in [
        (json!({"regoins": [], "template": MINIMAL}), "unknown_key", "`regoins`"),
        (json!({"template": MINIMAL, "parameter_sets": [{"params": {}}]}), "unknown_key", "`params`"),
        (json!({"template": MINIMAL, "inventory": {"export": []}}), "unknown_key", "`export`"),
        (json!({"template": MINIMAL, "regions": ["eu-wst-1"]}), "unknown_region", "`eu-wst-1`"),
        (json!({"template": MINIMAL, "pack": "lax@9"}), "unknown_pack", "lax"),
    ] {
        server.post_json("/v1/validate", &envelope).assert_refused(400, code, name);
    }
    server.post("/v1/validate?failon=error", "text/plain", MINIMAL).assert_refused(400, "unknown_option", "`failon`");
    post_form(&server, "/v1/validate", &[("region", None, "eu-west-1")]).assert_refused(400, "unknown_key", "`region`");
}

#[test]
fn a_malformed_request_is_refused_with_its_cause() {
    let server = Server::start();
    for (query, words) in [("fail_on=fatal", "`fail_on`"), ("as_of=soon", "`as_of`"), ("pack=a&pack=b", "`pack` twice")]
    {
        server.post(&format!("/v1/validate?{query}"), "text/plain", MINIMAL).assert_refused(400, "bad_request", words);
    }
    for (body, words) in [
        (r#"{"files": {}}"#, "no file"),
        (r#"{"files": {"a.yaml": "x""#, "not JSON"),
        (r#"{"files": {"a.yaml": "x", "a.yaml": "y"}}"#, "two files are named `a.yaml`"),
        (r#"{"files": {"": "x"}}"#, "path"),
        (r#"{"template": "x", "template": "y"}"#, "`template` twice"),
    ] {
        server.post("/v1/validate", "application/json", body).assert_refused(400, "bad_request", words);
    }
    server.post("/v1/validate", "multipart/form-data", MINIMAL).assert_refused(400, "bad_request", "boundary");
    server.post("/v1/validate", "multipart/form-data; boundary=x", MINIMAL).assert_refused(400, "bad_request", "form");
    let encoded = |encoding| server.send("POST", "/v1/validate", &[("Content-Encoding", encoding)], MINIMAL);
    encoded("br").assert_refused(415, "unsupported_encoding", "gzip");
    encoded("gzip").assert_refused(400, "bad_request", "gzip");
    let with_a_tail = [gzip(MINIMAL.as_bytes()), b"   Properties: {}".to_vec()].concat();
    server.send("POST", "/v1/validate", &[("Content-Encoding", "gzip")], with_a_tail).assert_refused(
        400,
        "bad_request",
        "gzip",
    );
    let latin1: Vec<_> =
        form(&[("file", Some("café.yaml"), MINIMAL)]).chars().map(|character| character as u8).collect();
    server.post("/v1/validate", "multipart/form-data; boundary=edge", latin1).assert_refused(
        400,
        "bad_request",
        "UTF-8",
    );
}

#[test]
fn a_problem_never_quotes_a_value() {
    let (server, secret) = (Server::start(), "hunter2, expected hunter2 at line hunter2");
    for (key, value) in [
        ("files", json!(secret)),
        ("parameter_sets", json!(secret)),
        ("parameter_sets", json!([secret])),
        ("parameter_sets", json!([{"capabilities": secret}])),
        ("inventory", json!({"resources": secret})),
        ("as_of", json!(secret)),
    ] {
        let response = server.post_json("/v1/validate", &json!({"template": MINIMAL, key: value}));
        response.assert_refused(400, "bad_request", key);
        assert!(!response.text().contains("hunter2"), "{}", response.text());
    }
}
