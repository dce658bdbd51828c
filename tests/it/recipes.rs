//! Runs the commands of `docs/ci.md` and the README as they are written. It needs `sh`, `git` and `curl`.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Server, stackvet};
use crate::project::{Project, Ran};
use crate::templates::{WITH_DELAY, delay};

/// One shell script for each recipe.
fn recipes() -> Vec<String> {
    let blocks = include_str!("../../docs/ci.md").split("```").skip(1).step_by(2);
    let mut scripts: Vec<_> = blocks
        .map(|block| match block.split_once('\n').unwrap() {
            ("sh", script) => script.to_owned(),
            (_, config) => commands(&serde_yaml::from_str(config).unwrap()).join("\n"),
        })
        .collect();
    let mut in_readme = include_str!("../../README.md").split("```sh\n").filter_map(|rest| rest.split("```").next());
    let for_a_folder = in_readme.find(|script| script.starts_with("git archive")).unwrap();
    scripts.push(for_a_folder.replace("'http://127.0.0.1:8080", "$STACKVET_URL'"));
    scripts.extend(commands(&serde_yaml::from_str(include_str!("../../.pre-commit-hooks.yaml")).unwrap()));
    scripts
}

/// What GitHub (`run`), GitLab (`script`) or pre-commit (`entry` and `args`) would run.
fn commands(config: &Value) -> Vec<String> {
    let texts = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    match config {
        Value::Object(step) if step.contains_key("run") => vec![step["run"].as_str().unwrap().to_owned()],
        Value::Object(job) if job.contains_key("script") => texts(&job["script"]),
        Value::Object(hook) if hook.contains_key("entry") => {
            vec![format!("{} {}", hook["entry"].as_str().unwrap(), texts(&hook["args"]).join(" "))]
        }
        Value::Object(map) => map.values().flat_map(commands).collect(),
        Value::Array(list) => list.iter().flat_map(commands).collect(),
        _ => Vec::new(),
    }
}

/// The base branch has the first template and good values, and the branch the second template and `prod_delay`.
fn run_on_a_branch(script: &str, [base, head]: [&str; 2], prod_delay: &str, server: &Server) -> (Ran, Project) {
    let project = Project::new(&[
        ("infra/app.yaml", base),
        ("infra/prod.json", &delay("4")),
        ("next/app.yaml", head),
        ("next/prod.json", &delay(prod_delay)),
    ]);
    let commit = "git add infra; git -c user.name=test -c user.email=test@example.com commit -qm test";
    let mark_base =
        "git update-ref refs/remotes/origin/main HEAD; CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD)";
    let setup =
        format!("GITHUB_STEP_SUMMARY=summary.md; git init -q; {commit}; {mark_base}; mv next/* infra; {commit}");
    (project.run_script(&format!("{setup}\n{script}"), server), project)
}

fn run_in_a_repository(script: &str, prod_delay: &str, server: &Server) -> (Ran, Project) {
    run_on_a_branch(script, [WITH_DELAY; 2], prod_delay, server)
}

#[test]
fn the_recipes_for_updates_pass_an_old_error_show_the_plan_and_fail_a_refused_step() {
    let (server, mut recipes) = (Server::start(), recipes());
    recipes.retain(|script| script.contains("previous=@"));
    assert_eq!(recipes.len(), 3);
    let with = |resource: &str| {
        let added = format!("Resources:\n  Old: {{Type: AWS::SQS::Queu}}\n  Extra: {{Type: {resource}}}\n");
        WITH_DELAY.replace("Resources:\n", &added)
    };
    let (queue, topic) = (with("AWS::SQS::Queue"), with("AWS::SNS::Topic"));
    for script in recipes {
        let (good, project) = run_on_a_branch(&script, [&queue, &queue], "5", &server);
        let plan = if script.contains("GITHUB_STEP_SUMMARY") { project.read("summary.md") } else { good.out.clone() };
        assert!(good.code == 0 && plan.contains("1 to modify"), "{script}\n{good:?}\n{plan}");
        let (bad, _) = run_on_a_branch(&script, [&queue, &topic], "5", &server);
        assert!(bad.code != 0 && bad.out.contains("resource-type-changed"), "{script}\n{bad:?}");
    }
}

#[test]
fn each_recipe_passes_a_good_repository_and_fails_a_bad_one_with_its_report() {
    let (server, recipes) = (Server::start(), recipes());
    assert_eq!(recipes.len(), 11);
    for script in recipes {
        let (good, _) = run_in_a_repository(&script, "5", &server);
        assert_eq!(good.code, 0, "{script}\n{good:?}");

        let (bad, project) = run_in_a_repository(&script, "soon", &server);
        let artifact =
            script.split_whitespace().skip_while(|word| *word != "curl").skip_while(|word| *word != "-o").nth(1);
        let report = artifact.map_or(bad.out.clone(), |path| project.read(path));
        assert!(
            bad.code != 0 && report.contains("prod.json") && report.contains("soon"),
            "{script}\n{bad:?}\n{report}"
        );
    }
}

#[test]
fn no_recipe_passes_a_folder_that_is_missing_or_cannot_be_packed() {
    let server = Server::start();
    for script in recipes().iter().filter(|script| script.contains("infra")) {
        let (ran, _) =
            run_in_a_repository(&script.replace(" infra", " infar").replace("@infra/", "@infar/"), "5", &server);
        assert_ne!(ran.code, 0, "{script}\n{ran:?}");
    }
    // `tar` fails here, yet writes a whole archive of the rest.
    let script = recipes().into_iter().find(|script| script.starts_with("tar ")).unwrap();
    assert_ne!(run_in_a_repository(&script.replace(" infra ", " infra missing "), "5", &server).0.code, 0);
}

#[test]
fn the_readmes_curl_line_prints_what_the_readme_shows() {
    let (session, _) =
        include_str!("../../README.md").split_once("```console\n$ ").unwrap().1.split_once("...\n```").unwrap();
    let (command, shown) = session.split_once('\n').unwrap();
    let (server, project) =
        (Server::start(), Project::new(&[("examples/network.yaml", include_str!("../../examples/network.yaml"))]));
    let command = command.replace("127.0.0.1:8080", &server.address.to_string());
    project.execute(Command::new("sh").args(["-c", &command]).env("no_proxy", "*"), "").assert(0, shown);
}

#[test]
fn the_readmes_plan_is_what_the_command_prints() {
    let session = include_str!("../../README.md").split_once("$ cd examples/update && stackvet ").unwrap().1;
    let (command, shown) = session.split_once("```").unwrap().0.split_once('\n').unwrap();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/update");
    let output = stackvet().args(command.split(' ')).current_dir(folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(shown.split("...\n").all(|part| printed.contains(part)), "{printed}");
}
