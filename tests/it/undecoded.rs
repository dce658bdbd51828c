//! A file that could not be decoded is checked, and never rewritten.

use crate::archives::archives;
use crate::bodies::form;
use crate::harness::{Server, stackvet};
use crate::project::Project;
use crate::templates::{SLIPPED, VALID};

/// With each `¤` as a byte that is not UTF-8.
fn damaged(text: &str) -> Vec<u8> {
    text.split('¤').map(str::as_bytes).collect::<Vec<_>>().join(&0xe9)
}

#[test]
fn the_route_mends_the_other_files_and_says_why_not_this_one() {
    let (server, old) = (Server::start(), format!("{SLIPPED}# caf¤\n"));
    let good = format!("{SLIPPED}# é\n");
    let envelope = serde_json::json!({"files": {"good.yaml": good, "old.yaml": old}}).to_string();
    let parts = form(&[("template", Some("good.yaml"), &good), ("template", Some("old.yaml"), &old)]);
    let others = [("application/json", damaged(&envelope)), ("multipart/form-data; boundary=edge", damaged(&parts))];
    let files = [("good.yaml", good.as_bytes()), ("old.yaml", &damaged(&old))];
    for (content_type, body) in archives(&files).into_iter().chain(others) {
        let response = server.post("/v1/fix", content_type, &body);
        let mended = response.ok();
        assert!(!response.text().contains('\u{fffd}'), "{mended}");
        assert_eq!(mended["files"].as_array().unwrap().len(), 1, "{mended}");
        assert_eq!(
            (&mended["files"][0]["path"], &mended["report"]["unchecked"][0]["file"]),
            (&"good.yaml".into(), &"old.yaml".into())
        );
        assert_eq!(mended["report"]["valid"], false);
        assert!(
            server
                .post("/v1/fix?format=text", content_type, &body)
                .text()
                .starts_with("# old.yaml: the file was not fixed")
        );
    }
}

#[test]
fn a_bare_body_is_mended_only_if_nothing_of_it_was_lost() {
    let server = Server::start();
    let half_a_pair =
        format!("\u{feff}{SLIPPED}# ").encode_utf16().chain([0xd800, 10]).flat_map(u16::to_le_bytes).collect();
    for body in [damaged(&format!("{SLIPPED}# caf¤\n")), half_a_pair] {
        let mended = server.post("/v1/fix", "text/plain", body).ok();
        assert_eq!((&mended["diff"], &mended["report"]["unchecked"][0]["file"]), (&"".into(), &"template.yaml".into()));
    }
    let mended = server.post("/v1/fix", "text/plain", format!("{SLIPPED}# \u{fffd}\n")).ok();
    assert_eq!(mended["files"][0]["text"], format!("{VALID}# \u{fffd}\n"));
}

#[test]
fn the_command_mends_the_other_files_and_exits_with_2() {
    let (project, old) = (Project::new(&[("good.yaml", SLIPPED)]), damaged(&format!("{SLIPPED}# caf¤\n")));
    project.write("a.yaml", &old);
    assert!(!project.run("check . --diff").assert(2, "a.yaml: the file was not fixed").out.contains("a.yaml"));
    project.run("check . --fix").assert(2, "a.yaml: the file was not fixed");
    assert_eq!(
        (std::fs::read(project.path("a.yaml")).unwrap(), project.read("good.yaml")),
        (old.clone(), VALID.to_owned())
    );

    let input = std::fs::File::open(project.path("a.yaml")).unwrap();
    let filtered = stackvet().args(["check", "-", "--fix"]).stdin(input).output().unwrap();
    assert_eq!((filtered.status.code(), filtered.stdout), (Some(2), old));
}
