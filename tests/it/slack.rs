//! `POST /v1/slack`. tests/e2e checks signatures and blocks with Slack's own SDK.

use hmac::{Hmac, KeyInit, Mac};

use crate::harness::{Response, Server, folder_with, stackvet};
use crate::templates::{BROKEN, MINIMAL};

fn with_secret_file(secret: &str) -> Server {
    Server::launch(folder_with(&[("secret", secret)]), |command| {
        command.args(["--slack-signing-secret-file", "secret"])
    })
}

fn command(server: &Server, secret: &str, text: &str) -> Response {
    let body = form_urlencoded::Serializer::new(String::new()).append_pair("text", text).finish();
    let now = jiff::Timestamp::now().as_second().to_string();
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(format!("v0:{now}:{body}"));
    let signature = format!("v0={}", hex::encode(mac.finalize().into_bytes()));
    server.send("POST", "/v1/slack", &[("X-Slack-Request-Timestamp", &now), ("X-Slack-Signature", &signature)], body)
}

#[test]
fn what_was_pasted_decides_the_answer() {
    let server = with_secret_file("s3cret\n");
    let error = "Template format error: YAML not well-formed. (line 4, column 4)";
    let answers = [
        (MINIMAL.to_owned(), "No errors"),
        ("{“Resources”: {“Jobs”: {“Type”: “AWS::SQS::Queue”}}}".to_owned(), "No errors"),
        (format!("I get ```{error}``` from ```{BROKEN}```"), "template.yaml:4"),
        (error.to_owned(), "*Cure:*"),
        ("User: ci is not allowed to sing".to_owned(), "Unknown"),
        ("No updates are to be performed.".to_owned(), "no-fail-on-empty-changeset"),
        ("Status: CREATE_FAILED\nType: AWS::SQS::Queue\nLogicalID: Jobs".to_owned(), "First failure: `Jobs`"),
        ("`unknown-property`".to_owned(), "Before (-) and after (+)"),
        ("E3002".to_owned(), "*unknown-property*"),
        ("help".to_owned(), "paste a CloudFormation template"),
    ];
    for (pasted, words) in answers {
        let answer = command(&server, "s3cret", &pasted).ok().to_string();
        assert!(answer.contains(words), "{pasted}: {answer}");
    }
}

#[test]
fn a_single_resource_is_checked_on_its_own_lines() {
    let server = with_secret_file("s3cret");
    let pastes = [
        ("Jobs:\n  Type: AWS::SQS::Queue\n  Properties:\n    QueueName: !Ref Name\n    Delay: 5", 5),
        ("```Jobs:\r\n    Type: AWS::SQS::Queue\r\n    Condition: IsProd\r\n    Properties:\r\n      Delay: 5```", 5),
        ("Type: AWS::SQS::Queue\n    Properties:\n      Delay: 5", 3),
        ("Topic:\n    Type: AWS::SNS::Topic\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties: {Delay: 5}", 5),
        ("\"Jobs\": {\n\t\"Type\": \"AWS::SQS::Queue\",\n\t\"Properties\": {\"Delay\": 5}\n},", 3),
        ("{\"Type\": \"AWS::SQS::Queue\", \"Properties\": {\"Delay\": 5}}", 1),
        ("Orders:\n  Type: AWS::Serverless::SimpleTable\n  Properties:\n    Delay: 5", 4),
    ];
    for (pasted, line) in pastes {
        let answer = command(&server, "s3cret", pasted).ok().to_string();
        let expected = ["1 error", "unknown-property", &format!(":{line}"), "Checked as a part"];
        assert!(expected.iter().all(|words| answer.contains(words)), "{pasted}: {answer}");
    }
}

#[test]
fn a_reload_takes_the_new_secret() {
    let server = with_secret_file("old");
    std::fs::write(server.folder.path().join("secret"), "new").unwrap();
    server.signal("HUP");
    server.logged("reloaded");
    command(&server, "old", MINIMAL).assert_refused(401, "unauthorized", "X-Slack-Signature");
    assert_eq!(command(&server, "new", MINIMAL).ok()["response_type"], "ephemeral");
}

#[test]
fn an_empty_secret_turns_nothing_on() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::launch(folder, |command| command.env("STACKVET_SLACK_SIGNING_SECRET", ""));
    command(&server, "", MINIMAL).assert_refused(404, "not_found", "signing secret");

    let refused = stackvet()
        .args(["serve", "--listen", "127.0.0.1:0", "--slack-signing-secret-file", "/dev/null"])
        .output()
        .unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("the signing secret is empty"));
}
