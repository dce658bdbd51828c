//! Follows `docs/adopting.md` in a repository that has used cfn-lint, and holds the command against the service.

use serde_json::Value;

use crate::harness::Server;
use crate::project::Project;
use crate::templates::{WITH_DELAY, delay};

const COMMIT: &str = "git add .; git -c user.name=test -c user.email=test@example.com commit -qm test";

fn old_repository() -> Project {
    Project::new(&[
        (".cfnlintrc", "regions: [eu-west-1]\nignore_checks: [W2001]\nignore_templates: [infra/legacy/*]\n"),
        ("infra/app.yaml", WITH_DELAY),
        ("infra/prod.json", &delay("5")),
        ("infra/legacy/broken.yaml", "AWSTemplateFormatVersion: '2010-09-09'\nResources: [\n"),
        ("infra/old.yaml", "Parameters: {Spare: {Type: String}}\nResources: {Jobs: {Type: AWS::SQS::Queu}}\n"),
    ])
}

#[test]
fn the_page_leads_from_cfn_lint_to_a_gate_on_what_is_new() {
    let page = include_str!("../../docs/adopting.md");
    let steps: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [look, init, gate, by_curl] = steps[..] else { panic!("{steps:?}") };
    let (project, server) = (old_repository(), Server::start());
    let run = |script: &str| project.run_script(script, &server);
    run(&format!("git init -q; {COMMIT}"));

    let first = run(look);
    assert!(first.code == 1 && first.out.contains("1 error") && !first.out.contains("unused-parameter"), "{first:?}");
    assert_eq!(run(init).code, 0);
    let written = project.read(".stackvet.yaml");
    for setting in ["regions: [\"eu-west-1\"]", "- \"infra/legacy/*\"", "parameters: [\"infra/prod.json\"]", "W2001"] {
        assert!(written.contains(setting), "{written}");
    }
    assert_eq!(run(init).code, 2);
    let second = run(&format!("rm .cfnlintrc; {look}"));
    assert!(second.out.contains("1 error") && !second.out.contains("unused-parameter"), "{second:?}");

    run(&format!("{COMMIT}; git update-ref refs/remotes/origin/main HEAD; sed -i s/5/6/ infra/prod.json; {COMMIT}"));
    for ran in [gate, by_curl].map(run) {
        ran.assert(0, "1 to modify");
    }
    run(&format!("sed -i s/6/901/ infra/prod.json; {COMMIT}"));
    for ran in [gate, by_curl].map(run) {
        assert!(ran.code != 0 && ran.out.contains("prod.json") && !ran.out.contains("Queu`"), "{ran:?}");
    }
}

#[test]
fn the_command_finds_the_project_above_its_paths_and_agrees_with_the_service() {
    let settings =
        "format: 1\nexclude: [infra/old.yaml]\ndeployments: [{template: infra/app.yaml, parameters: 'env/*'}]\n";
    let project = Project::new(&[
        (".stackvet.yaml", settings),
        ("infra/app.yaml", WITH_DELAY),
        ("infra/old.yaml", "Resources: {Jobs: {Type: AWS::SQS::Queu}}\n"),
        ("env/prod.json", &delay("901")),
    ]);
    let server = Server::start();
    let findings = |script: &str| {
        let report: Value = serde_json::from_str(&project.run_script(script, &server).out).unwrap();
        let brief = |it: &Value| format!("{} {}", it["file"].as_str().unwrap(), it["rule"].as_str().unwrap());
        report["findings"].as_array().unwrap().iter().map(brief).collect::<Vec<_>>()
    };
    project.run_script(&format!("git init -q; {COMMIT}"), &server);
    let by_curl =
        "git archive HEAD | curl -s -H 'Content-Type: application/x-tar' --data-binary @- $STACKVET_URL/v1/validate";
    for path in [".", "infra", "infra/app.yaml", "env/prod.json"] {
        assert_eq!(
            findings(&format!("stackvet check {path} --format json")),
            ["env/prod.json property-range"],
            "{path}"
        );
    }
    assert_eq!(findings(by_curl), ["env/prod.json property-range"]);
    assert_eq!(findings("cd infra; stackvet check . --format json"), ["../env/prod.json property-range"]);
    // A file that is named is never passed over.
    assert_eq!(findings("stackvet check infra/old.yaml --format json").len(), 1);
}
