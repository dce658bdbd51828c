//! `limits.nesting` is never more than the stack holds.

use serde_json::{Map, Value, json};

use crate::harness::Server;
use crate::project::Project;
use crate::templates::VALID;

const MOST: usize = 1_000;

fn config(nesting: usize) -> String {
    format!("format: 1\nlimits:\n  nesting: {nesting}\n")
}

/// Stacks within each other, the last with functions within each other, and SAM at the same depth beside them.
fn deepest_files() -> Map<String, Value> {
    let depth = MOST - 10;
    let within = |opening: &str| format!("{}a{}", opening.repeat(depth), "}".repeat(depth));
    let parent = |level: usize| {
        let properties = json!({"TemplateURL": format!("{}.yaml", level + 1)});
        let text = json!({"Resources": {"Child": {"Type": "AWS::CloudFormation::Stack", "Properties": properties}}});
        (format!("{level}.yaml"), text.to_string())
    };
    let sam = "Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]\nResources:\n  Flow:\n    \
        Type: AWS::Serverless::StateMachine\n    Properties:\n      Definition: ";
    let leaves = [
        (format!("{depth}.yaml"), format!("{VALID}      QueueName: {}", within("{Fn::Base64: "))),
        ("sam.yaml".to_owned(), format!("{sam}{}", within("{a: "))),
    ];
    (0..depth).map(parent).chain(leaves).map(|(path, text)| (path, text.into())).collect()
}

#[test]
fn the_deepest_input_that_can_be_allowed_gets_a_report() {
    let (files, project) = (deepest_files(), Project::new(&[("stackvet.yaml", &config(MOST))]));
    files.iter().for_each(|(path, text)| project.write(&format!("infra/{path}"), text.as_str().unwrap()));
    // The command must not depend on the stack that it is started with.
    let script = format!(
        "ulimit -s 1024; {} check infra --config stackvet.yaml --fail-on never",
        env!("CARGO_BIN_EXE_stackvet")
    );
    project.execute(std::process::Command::new("sh").args(["-c", &script]), "").assert(0, "Checked");

    let server = Server::with_config(&format!("{}server: {{deadline_seconds: 60}}", config(MOST)));
    for route in ["/v1/fix", "/v1/describe"] {
        server.post_json(route, &json!({"files": files})).ok();
    }
}

#[test]
fn a_greater_limit_is_refused_on_its_line() {
    let project = Project::new(&[("stackvet.yaml", &config(MOST + 1)), ("app.yaml", VALID)]);
    for command in ["check app.yaml", "serve --listen 127.0.0.1:0"] {
        project
            .run(&format!("{command} --config stackvet.yaml"))
            .assert(2, "stackvet.yaml:3")
            .assert(2, "at most 1000");
    }
}

#[cfg(unix)]
#[test]
fn a_reload_refuses_it_too() {
    let server = Server::with_config(&config(MOST));
    std::fs::write(server.folder.path().join("stackvet.yaml"), config(MOST + 1)).unwrap();
    server.signal("HUP");
    assert!(server.logged("reload failed")["error"].as_str().unwrap().contains("`limits.nesting`"));
}
