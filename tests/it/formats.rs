//! How `/v1/validate` chooses a format. The formats themselves are tested in the library.

use serde_json::{Map, json};
use stackvet::{Format, Rule};

use crate::harness::Server;
use crate::project::Project;
use crate::templates::SLIPPED;

#[test]
fn every_format_is_served_under_its_media_type_and_gates() {
    let server = Server::start();
    for format in Format::ALL {
        let response =
            server.post(&format!("/v1/validate?fail_on=error&format={}", format.name()), "text/plain", SLIPPED);
        assert_eq!((response.status, response.header("content-type")), (422, Some(format.media_type())));
        assert!(response.text().contains("DelaySecond"), "{}", response.text());
    }
    server.post("/v1/validate?format=pdf", "text/plain", SLIPPED).assert_refused(400, "bad_request", "`sarif`");
}

#[test]
fn accept_chooses_unless_the_query_does() {
    let server = Server::start();
    for (query, accept, format) in [
        ("", "*/*", Format::Json),
        ("", "image/png", Format::Json),
        ("", "text/plain, application/json, */*", Format::Json),
        ("", "text/plain, */*", Format::Text),
        ("", "application/json;q=0.5, Text/Markdown", Format::Markdown),
        ("", "application/sarif+json", Format::Sarif),
        ("", "text/plain;q=0", Format::Json),
        ("?format=junit", "text/plain", Format::Junit),
    ] {
        let response = server.send("POST", &format!("/v1/validate{query}"), &[("Accept", accept)], SLIPPED);
        assert_eq!(response.header("content-type"), Some(format.media_type()), "{accept}");
    }
}

#[test]
fn infos_are_listed_when_they_are_asked_for_or_fail_the_gate() {
    let template = "Resources: {Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: !Sub jobs}}}";
    let (server, project) = (Server::start(), Project::new(&[("app.yaml", template)]));
    for (query, flags, is_listed) in
        [("", "", false), ("&verbose=true", " --verbose", true), ("&fail_on=info", " --fail-on info", true)]
    {
        let served = server.post(&format!("/v1/validate?format=text{query}"), "text/plain", template);
        for text in [served.text(), &project.run(&format!("check app.yaml{flags}")).out] {
            assert_eq!(text.contains("info[sub-not-needed]"), is_listed, "{text}");
            assert_eq!(text.contains("1 info not listed: 1 `sub-not-needed`."), !is_listed, "{text}");
        }
    }
}

#[test]
fn a_refusal_is_quoted_from_whoever_gives_it() {
    let server = Server::start();
    for (id, refuser) in [("terraform-list-as-parameter", "Terraform"), ("not-well-formed", "AWS")] {
        let rule = Rule::find(id).unwrap();
        let files: Map<_, _> = rule.example().bad.into_iter().map(|file| (file.path, file.text.into())).collect();
        let validate = |format| server.post_json(&format!("/v1/validate?format={format}"), &json!({"files": files}));
        assert_eq!(validate("json").ok()["findings"][0]["refused_by"], refuser);
        assert!(validate("text").text().contains(&format!("{refuser} would say: ")));
        assert_eq!(server.get(&format!("/v1/rules/{id}")).ok()["refused_by"], refuser);
        assert!(rule.page().contains(&format!("{refuser} says:")));
    }
}
