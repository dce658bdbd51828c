//! `--registry`: newer AWS data than the embedded.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::Server;
use crate::project::Project;
use crate::templates::VALID;

const NEW_REGION: &str = "zz-north-1";

/// The embedded data under `newer/`, with a later date and one more region.
fn project() -> Project {
    let typo = VALID.replace("DelaySeconds", "Teleport");
    let project = Project::new(&[("app.yaml", VALID), ("typo.yaml", &typo)]);
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("data")).unwrap().flatten() {
        project.write(&format!("newer/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
    }
    project.write("newer/date.txt", "2031-02-03\n");
    project.write("newer/regions.txt", project.read("newer/regions.txt") + NEW_REGION + " aws amazonaws.com\n");
    project
}

#[test]
fn the_command_judges_by_it_and_says_how_old_it_is() {
    let project = project();
    assert_eq!(project.run(&format!("check app.yaml --region {NEW_REGION}")).code, 2);
    let ran = project.run(&format!("check typo.yaml --region {NEW_REGION} --registry newer --format json"));
    let report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
    assert_eq!(report["registry"], "2031-02-03");
    let findings = report["findings"].as_array().unwrap();
    let unknown = findings.iter().find(|finding| finding["rule"] == "unknown-property").unwrap();
    assert!(unknown["help"].as_str().unwrap().contains("after 2031-02-03"), "{unknown}");
}

#[test]
fn the_service_serves_it() {
    let project = project();
    let server = Server::with_args(&["--registry", project.path("newer").to_str().unwrap()]);
    assert_eq!(server.post_json("/v1/validate", &json!({"template": VALID})).ok()["registry"], "2031-02-03");
    assert!(server.get("/v1/regions").text().contains(NEW_REGION));
    assert!(server.get("/metrics").text().contains(r#"registry="2031-02-03""#));
}

#[test]
fn a_damaged_or_missing_one_stops_the_start() {
    let project = project();
    project.write("newer/iam.zst", "cut short");
    for (folder, file) in [("newer", "`iam.index`"), ("nowhere", "`date.txt`")] {
        let ran = project.run(&format!("check app.yaml --registry {folder}"));
        assert!(ran.code == 2 && ran.err.contains(&format!("{folder} is not a registry: {file}")), "{ran:?}");
    }
}
