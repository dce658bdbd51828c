//! `stackvet check --fix` and `POST /v1/fix`.

use serde_json::json;

use crate::harness::Server;
use crate::project::Project;
use crate::templates::{SLIPPED, VALID, WITH_DELAY};

const DIFF: &str = "--- a/app.yaml\n+++ b/app.yaml\n@@ -2,4 +2,4 @@\n   Jobs:\n     Type: AWS::SQS::Queue\n     Properties:\n-      DelaySecond: 5 # short\n+      DelaySeconds: 5 # short\n";

fn with_a_guess() -> String {
    WITH_DELAY.replace("!Ref Delay", "!Ref Delai")
}

#[test]
fn a_file_is_saved_as_it_was_but_for_the_fix() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}# é\r\n{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let project = Project::new(&[]);
        project.write("app.yaml", encode(SLIPPED));
        project.run("check app.yaml --fix").assert(0, "Applied 1 fix to 1 file.");
        assert_eq!(std::fs::read(project.path("app.yaml")).unwrap(), encode(VALID));
        assert_eq!(project.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_file_that_was_not_read_faithfully_is_not_written() {
    let (project, latin1) = (Project::new(&[]), [b"# caf\xe9\n", SLIPPED.as_bytes()].concat());
    project.write("app.yaml", &latin1);
    project.run("check app.yaml --fix").assert(2, "UTF-8");
    assert_eq!(std::fs::read(project.path("app.yaml")).unwrap(), latin1);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[("real.yaml", SLIPPED)]);
    std::fs::set_permissions(project.path("real.yaml"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.yaml", project.path("link.yaml")).unwrap();
    project.run("check . --fix").assert(0, "No errors");
    assert!(project.path("link.yaml").is_symlink());
    assert_eq!(project.read("real.yaml"), VALID);
    assert_eq!(project.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_diff_writes_nothing_and_standard_input_is_filtered() {
    let project = Project::new(&[("app.yaml", SLIPPED)]);
    assert_eq!(project.run("check app.yaml --diff").assert(1, "Would apply 1 fix").out, DIFF);
    assert_eq!(project.read("app.yaml"), SLIPPED);
    assert_eq!(project.pipe(SLIPPED, "check - --fix").assert(0, "No errors").out, VALID);
}

#[test]
fn a_fix_that_was_taken_back_is_not_promised_again() {
    let template = "Resources: {Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySecond: 9999}}}";
    Project::new(&[("app.yaml", template)]).run("check app.yaml --fix").assert(1, "--fix --unsafe-fixes mends 1.");
}

#[test]
fn a_guess_is_applied_only_on_request() {
    let project = Project::new(&[("app.yaml", &with_a_guess())]);
    project.run("check app.yaml --fix").assert(1, "--unsafe-fixes mends 1");
    assert_eq!(project.read("app.yaml"), with_a_guess());
    project.run("check app.yaml --fix --unsafe-fixes").assert(0, "No errors");
    assert_eq!(project.read("app.yaml"), WITH_DELAY);
}

#[test]
fn a_mistake_that_a_fix_brings_to_light_is_mended_too() {
    let project = Project::new(&[("app.yaml", &SLIPPED.replace("Queue", "queue"))]);
    project.run("check app.yaml --fix").assert(0, "Applied 2 fixes");
    assert_eq!(project.read("app.yaml"), VALID);
}

#[test]
fn the_route_gives_files_diff_and_report() {
    let server = Server::start();
    let body = json!({"files": {"app.yaml": SLIPPED, "guess.yaml": with_a_guess()}});
    let mended = server.post_json("/v1/fix", &body).ok();
    assert_eq!(
        (&mended["files"][0]["text"], &mended["files"][1], &mended["diff"]),
        (&json!(VALID), &json!(null), &json!(DIFF))
    );
    assert_eq!((&mended["applied"][0]["line"], &mended["report"]["summary"]["errors"]), (&json!(5), &json!(1)));
    assert_eq!(server.post_json("/v1/fix?format=text", &body).text(), DIFF);
    assert_eq!(server.post_json("/v1/fix?fail_on=error", &body).status, 422);
    assert_eq!(server.post_json("/v1/fix?fail_on=error&fixes=all", &body).ok()["files"][1]["text"], WITH_DELAY);
    server.post_json("/v1/fix?fixes=some", &body).assert_refused(400, "bad_request", "`safe` or `all`");
    server.post_json("/v1/fix?format=sarif", &body).assert_refused(400, "bad_request", "`json` or `text`");
}

#[test]
fn a_file_with_a_secret_comes_back_as_edits_but_is_saved_whole() {
    let secret = "Parameters:\n  Key: {Type: String, NoEcho: true, Default: correct-horse}\n";
    let mended = Server::start().post("/v1/fix", "application/yaml", format!("{SLIPPED}{secret}")).ok();
    assert_eq!(
        (&mended["files"][0]["text"], &mended["files"][0]["edits"][0]["text"]),
        (&json!(null), &json!("DelaySeconds"))
    );
    assert!(
        mended["diff"]
            .as_str()
            .unwrap()
            .ends_with("@@ -5 +5 @@\n-      DelaySecond: 5 # short\n+      DelaySeconds: 5 # short\n")
    );

    let project = Project::new(&[("app.yaml", &format!("{SLIPPED}{secret}"))]);
    project.run("check app.yaml --fix").assert(0, "Applied 1 fix");
    assert_eq!(project.read("app.yaml"), format!("{VALID}{secret}"));
}
