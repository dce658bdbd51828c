//! Tokens, the loopback rule and CORS.

use crate::harness::{Response, Server, stackvet};
use crate::templates::MINIMAL;

/// A new token, and its entry for the config.
pub fn mint(args: &[&str]) -> (String, String) {
    let output = stackvet().arg("token").args(args).output().unwrap();
    let notice = String::from_utf8(output.stderr).unwrap();
    let secret = notice.split_whitespace().find(|word| word.starts_with("stackvet_")).unwrap();
    (secret.to_owned(), String::from_utf8(output.stdout).unwrap())
}

pub fn validate_with(server: &Server, query: &str, secret: &str) -> Response {
    server.send("POST", &format!("/v1/validate?{query}"), &[("Authorization", &format!("Bearer {secret}"))], MINIMAL)
}

fn with_tokens(entries: &str) -> Server {
    Server::launch(tempfile::tempdir().unwrap(), |command| command.env("STACKVET_TOKENS", entries))
}

/// What the service says when it refuses to start.
fn refusal(args: &[&str]) -> String {
    let output = stackvet().arg("serve").args(args).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_minted_token_is_needed_for_work_and_not_for_probes() {
    let (secret, entry) = mint(&["ci"]);
    assert!(!entry.contains(&secret));
    let server = with_tokens(&entry);

    let anonymous = server.post("/v1/validate", "text/plain", MINIMAL);
    anonymous.assert_refused(401, "unauthorized", "Bearer");
    assert_eq!(anonymous.header("www-authenticate"), Some("Bearer"));
    validate_with(&server, "", &mint(&["ci"]).0).assert_refused(401, "unauthorized", "not known");

    assert_eq!(validate_with(&server, "", &secret).status, 200);
    assert_eq!(server.send("POST", "/v1/validate", &[("X-Amz-Security-Token", &secret)], MINIMAL).status, 200);
    assert_eq!(["/healthz", "/readyz", "/metrics"].map(|path| server.get(path).status), [200; 3]);
}

#[test]
fn anonymous_access_beside_tokens_still_refuses_a_wrong_token() {
    let server = Server::with_args(&["--allow-anonymous", "--tokens", &mint(&["ci"]).1]);
    assert_eq!(server.post("/v1/validate", "text/plain", MINIMAL).status, 200);
    validate_with(&server, "", "guess").assert_refused(401, "unauthorized", "not known");
}

#[test]
fn each_token_has_its_own_rate() {
    let (slow, other) = (mint(&["slow", "--requests-per-minute", "1"]), mint(&["other"]));
    let server = with_tokens(&(slow.1 + &other.1));
    assert_eq!(validate_with(&server, "", &slow.0).status, 200);
    let refused = validate_with(&server, "", &slow.0);
    refused.assert_refused(429, "rate_limited", "`slow`");
    assert!((1..=60).contains(&refused.header("retry-after").unwrap().parse().unwrap()));
    assert_eq!(validate_with(&server, "", &other.0).status, 200);
}

#[test]
fn a_token_that_is_tied_to_a_pack_cannot_choose_another() {
    let (secret, entry) = mint(&["release", "--pack", "security"]);
    let server = with_tokens(&entry);
    assert_eq!(validate_with(&server, "", &secret).ok()["pack"]["name"], "security");
    assert_eq!(validate_with(&server, "pack=security@1", &secret).status, 200);
    validate_with(&server, "pack=baseline", &secret).assert_refused(403, "pack_forbidden", "`security`");

    let headers = [("Authorization", &*format!("Bearer {secret}")), ("Content-Type", "application/json")];
    let envelope = serde_json::json!({"template": MINIMAL, "pack": "baseline@1"}).to_string();
    server.send("POST", "/v1/validate", &headers, envelope).assert_refused(403, "pack_forbidden", "`security`");
}

#[test]
fn unsafe_or_mistaken_access_settings_stop_the_start() {
    assert!(refusal(&["--listen", "0.0.0.0:0"]).contains("--allow-anonymous"));
    let with_entry = |entry: &str| refusal(&["--listen", "127.0.0.1:0", "--tokens", entry]);
    let (secret, entry) = mint(&["ci", "--pack", "absent"]);
    assert!(with_entry(&entry).contains("absent"));
    for mistake in [secret.clone(), format!("[{{name: ci, sha256: {secret}}}]")] {
        let message = with_entry(&mistake);
        assert!(message.contains("stackvet token") && !message.contains(&secret), "{message}");
    }
}

#[test]
fn only_configured_origins_pass_cors() {
    let portal = "https://portal.example.com";
    let allowed_origin = |server: &Server, origin| {
        let headers = [("Origin", origin), ("Access-Control-Request-Method", "POST")];
        server.send("OPTIONS", "/v1/validate", &headers, "").header("access-control-allow-origin").map(str::to_owned)
    };
    assert_eq!(allowed_origin(&Server::start(), portal), None);
    let server = Server::with_args(&["--cors-origins", portal]);
    assert_eq!(allowed_origin(&server, portal).as_deref(), Some(portal));
    assert_eq!(allowed_origin(&server, "https://other.example.com"), None);
}
