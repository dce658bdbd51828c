//! Limits, slow clients, logs, metrics, settings and signals.

use std::io::Write;

use serde_json::json;

use crate::access::{mint, validate_with};
use crate::bodies::gzip;
use crate::harness::{PATIENCE, Response, Server, folder_with, read_until_closed};
use crate::templates::{BROKEN, MINIMAL};

fn await_metric(server: &Server, line: &str) {
    let started = std::time::Instant::now();
    while !server.get("/metrics").text().lines().any(|found| found == line) {
        assert!(started.elapsed() < PATIENCE, "the metrics never said `{line}`");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn the_body_limit_holds_before_and_after_decompression() {
    let server = Server::with_args(&["--body-bytes", "1000"]);
    assert_eq!(server.post("/v1/validate", "text/plain", format!("{MINIMAL:1000}")).status, 200);
    for response in [
        server.post("/v1/validate", "text/plain", format!("{MINIMAL:1001}")),
        server.post("/v1/validate", "text/plain", vec![b' '; 8 << 20]),
        server.send("POST", "/v1/validate", &[("Content-Encoding", "gzip")], gzip(&[b' '; 1001])),
    ] {
        response.assert_refused(413, "limit_exceeded", "1000 bytes");
        assert_eq!(response.json()["limit"], "body_bytes");
    }
}

#[test]
fn each_limit_on_the_envelope_is_named() {
    let server = Server::with_config(
        "format: 1\nlimits: {files: 1, file_bytes: 1000, parameter_sets: 1}\nserver: {inline_bytes: 20, tree_bytes: 20000}",
    );
    for (limit, envelope) in [
        ("files", json!({"files": {"a.yaml": MINIMAL, "b.yaml": MINIMAL, "c.yaml": MINIMAL}})),
        ("file_bytes", json!({"template": " ".repeat(1001)})),
        ("nesting", json!({"template": "[".repeat(500)})),
        ("tree_bytes", json!({"template": format!("[{}1]", "1,".repeat(400))})),
        ("tree_bytes", json!({"template": format!("Metadata: [{}1]", "1,".repeat(400))})),
        ("parameter_sets", json!({"template": MINIMAL, "parameter_sets": [{}, {}]})),
        ("inline_bytes", json!({"template": MINIMAL, "inventory": {"exports": ["network-vpc-id"]}})),
    ] {
        server.post_json("/v1/validate", &envelope).assert_refused(413, "limit_exceeded", &format!("`{limit}`"));
    }
}

#[test]
fn overload_is_refused_while_probes_answer_and_ends_when_the_client_leaves() {
    let server = Server::with_args(&["--in-flight-bytes", "1000"]);
    let mut stalled = server.begin("POST", "/v1/validate", &[], 2000);
    stalled.write_all(&[b' '; 990]).unwrap();
    await_metric(&server, "stackvet_in_flight_bytes 990");

    let refused = server.post("/v1/validate", "text/plain", MINIMAL);
    refused.assert_refused(503, "overloaded", "memory");
    assert_eq!((refused.header("retry-after"), server.get("/healthz").status), (Some("1"), 200));

    drop(stalled);
    await_metric(&server, "stackvet_in_flight_bytes 0");
    assert_eq!(server.post("/v1/validate", "text/plain", MINIMAL).status, 200);
}

#[test]
fn slow_clients_are_timed_out() {
    let server = Server::with_args(&["--client-timeout-seconds", "0.5"]);
    let mut half_headers = server.connect();
    half_headers.write_all(b"POST /v1/validate HTTP/1.1\r\n").unwrap();

    // On a busy machine this client may be late with its headers too, and is then dropped without an answer.
    let mut answers = (0..10).map(|_| read_until_closed(server.begin("POST", "/v1/validate", &[], 10)));
    let answer = answers.find(|answer| !answer.is_empty()).expect("an answer to a request without its body");
    Response::parse(answer).assert_refused(408, "slow_client", "0.5 s");
    assert_eq!(read_until_closed(half_headers), b"");
}

#[test]
fn idle_connections_make_way_when_all_are_taken() {
    let server = Server::with_args(&["--connections", "2", "--client-timeout-seconds", "3600"]);
    let _idle = [server.connect(), server.connect()];
    assert_eq!(server.get("/healthz").status, 200);
}

#[test]
fn the_log_names_the_request_and_holds_nothing_of_its_content() {
    let (secret, entry) = mint(&["ci"]);
    let server = Server::with_args(&["--tokens", &entry]);
    let headers = [("Authorization", &*format!("Bearer {secret}")), ("X-Request-Id", "build-42")];
    let response = server.send("POST", "/v1/validate?pack=private", &headers, MINIMAL);
    assert_eq!(response.header("x-request-id"), Some("build-42"));

    let mut line = server.logged("request");
    line.as_object_mut().unwrap().retain(|key, _| key != "timestamp" && key != "duration_ms");
    let expected = json!({
        "level": "INFO", "message": "request", "request_id": "build-42", "method": "POST", "route": "/v1/validate",
        "status": 400, "code": "unknown_pack", "token": "ci",
    });
    assert_eq!(line, expected);

    let response = server.send("GET", "/private", &[("X-Request-Id", "<b>")], "");
    let line = server.logged("request");
    assert_eq!(
        (line["route"].as_str(), line["request_id"].as_str()),
        (Some("unmatched"), response.header("x-request-id"))
    );
    assert_ne!(line["request_id"], "<b>");
}

#[test]
fn metrics_count_requests_findings_and_refusals() {
    let server = Server::start();
    let rule = server.post("/v1/validate", "text/plain", BROKEN).ok()["findings"][0]["rule"].take();
    server.get("/private");
    let metrics = server.get("/metrics");
    for line in [
        r#"stackvet_requests_total{route="/v1/validate",status="200"} 1"#,
        r#"stackvet_request_duration_seconds_count{route="/v1/validate"} 1"#,
        &format!(r#"stackvet_findings_total{{rule={rule},pack="baseline@2",severity="error"}} 1"#),
        r#"stackvet_refusals_total{code="not_found"} 1"#,
        &format!(r#"registry="{}""#, stackvet::Registry::embedded().date()),
    ] {
        assert!(metrics.text().contains(line), "no {line} in {}", metrics.text());
    }
    assert!(!metrics.text().contains("private"));
}

#[test]
fn responses_are_compressed_on_request() {
    let server = Server::start();
    let compressed = server.send("GET", "/v1/rules", &[("Accept-Encoding", "gzip")], "");
    let inflated = std::io::read_to_string(flate2::read::GzDecoder::new(&*compressed.body)).unwrap();
    assert_eq!(inflated, server.get("/v1/rules").text());
}

#[test]
fn a_flag_overrides_the_environment_which_overrides_the_file() {
    let workers = |environment: &[(&str, &str)], flags: &[&str]| {
        let folder = folder_with(&[("stackvet.yaml", "format: 1\nserver: {workers: 1}")]);
        Server::launch(folder, |command| {
            command.env("STACKVET_CONFIG", "stackvet.yaml").envs(environment.to_vec()).args(flags)
        })
    };
    await_metric(&workers(&[], &[]), "stackvet_workers 1");
    await_metric(&workers(&[("STACKVET_WORKERS", "2")], &[]), "stackvet_workers 2");
    await_metric(&workers(&[("STACKVET_WORKERS", "2")], &["--workers", "3"]), "stackvet_workers 3");
}

#[cfg(unix)]
#[test]
fn sighup_applies_all_of_a_config_or_none() {
    let (old, new) = (mint(&["old"]), mint(&["new"]));
    let config =
        |entry: &str, more: &str| format!("format: 1\nserver:\n  {more}\n  tokens:\n  {}", entry.replace('\n', "\n  "));
    let server = Server::with_config(&config(&old.1, ""));
    let reload = |more: &str| {
        std::fs::write(server.folder.path().join("stackvet.yaml"), config(&new.1, more)).unwrap();
        server.signal("HUP");
        server.logged("reload")
    };
    let statuses = || [&old.0, &new.0].map(|secret| validate_with(&server, "", secret).status);

    assert!(reload("wrokers: 3")["error"].as_str().unwrap().contains("wrokers"));
    assert!(reload("workers: 3")["error"].as_str().unwrap().contains("`workers` needs a restart"));
    assert_eq!(statuses(), [200, 401]);
    assert_eq!(reload("")["message"], "reloaded");
    assert_eq!(statuses(), [401, 200]);
}

#[cfg(unix)]
#[test]
fn sigterm_turns_readiness_off_and_keeps_serving() {
    let server = Server::with_args(&["--drain-seconds", "3600"]);
    server.signal("TERM");
    server.logged("draining");
    assert_eq!((server.get("/readyz").status, server.get("/healthz").status), (503, 200));
    assert_eq!(server.post("/v1/validate", "text/plain", MINIMAL).status, 200);
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_in_flight_finish_and_then_exits() {
    let mut server = Server::with_args(&["--drain-seconds", "0", "--client-timeout-seconds", "3600"]);
    let (idle, mut in_flight) = (server.connect(), server.begin("POST", "/v1/validate", &[], MINIMAL.len() + 1));
    in_flight.write_all(b"\n").unwrap();
    await_metric(&server, "stackvet_in_flight_bytes 1");
    server.signal("TERM");
    assert_eq!(read_until_closed(idle), b"");

    in_flight.write_all(MINIMAL.as_bytes()).unwrap();
    assert_eq!(Response::read(in_flight).ok()["valid"], true);
    assert!(server.wait().success());
}
