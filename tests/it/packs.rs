//! Rule packs, on a copy of the config under `deploy/`.

use std::fs;
use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use indoc::indoc;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Response, Server, assert_pinned, copy_folder, edit, stackvet, write};
use crate::templates::MINIMAL;

const DEPLOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");
const MUTABLE_IMAGES: &str = include_str!("../../deploy/packs/examples/mutable-images.yaml");

/// The example config with both versions freshly published.
fn deployment() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(Path::new(DEPLOY), folder.path());
    fs::remove_file(folder.path().join("stackvet.lock")).unwrap();
    assert_eq!(run(folder.path(), "packs lock"), (0, "Published acme@1, acme@2 in stackvet.lock.\n".to_owned()));
    folder
}

/// The exit code, and all that was printed.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = stackvet();
    let output = command
        .args(arguments.split(' '))
        .env("STACKVET_CONFIG", "stackvet.yaml")
        .current_dir(folder)
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_prints(folder: &Path, arguments: &str, code: i32, texts: &[&str]) {
    let (actual, printed) = run(folder, arguments);
    assert!(actual == code && texts.iter().all(|text| printed.contains(text)), "exit {actual}:\n{printed}");
}

fn validate(server: &Server, query: &str, template: &str) -> Value {
    server.post(&format!("/v1/validate?region=eu-west-1&{query}"), "text/yaml", template).ok()
}

fn errors(report: &Value) -> Vec<(&str, u64)> {
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    errors.map(|finding| (finding["rule"].as_str().unwrap(), finding["line"].as_u64().unwrap())).collect()
}

#[test]
fn one_template_passes_the_first_version_and_fails_the_second() {
    let server = Server::in_folder(deployment());
    let [default, first, second, newest] =
        ["", "pack=acme@1", "pack=acme@2", "pack=acme"].map(|query| validate(&server, query, MUTABLE_IMAGES));
    assert_eq!((&first["valid"], &first["pack"]["version"]), (&json!(true), &json!(1)));
    assert_eq!(errors(&second), [("images_are_immutable", 7)]);
    assert_eq!((&default["pack"]["name"], &newest), (&json!("baseline"), &second));

    let listed = server.get("/v1/packs").ok();
    assert_eq!(listed["default"], "baseline@2");
    let digests: Vec<_> = listed["packs"].as_array().unwrap().iter().map(|pack| &pack["digest"]).collect();
    assert_eq!(digests[..2], [&first["pack"]["digest"], &second["pack"]["digest"]]);
    assert_ne!(digests[0], digests[1]);

    let rule = json!({"id": "images_are_immutable", "category": "policy", "severity": "error", "locked": true});
    assert!(server.get("/v1/packs/acme@2").ok()["rules"].as_array().unwrap().contains(&rule));
    server.get("/v1/packs/acme@3").assert_refused(404, "not_found", "only `acme@1` and `acme@2`");
}

#[test]
fn a_locked_rule_survives_both_kinds_of_ignore() {
    let server = Server::in_folder(deployment());
    let silencers =
        ["stackvet: {ignore: [{rule: unknown-property, reason: New}]}", "cfn-lint: {config: {ignore_checks: [E3002]}}"];
    for silencer in silencers {
        let template = format!(
            "Metadata: {{{silencer}}}\nResources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Metadata: {{{silencer}}}\n    \
             Properties: {{Colour: red}}\n"
        );
        let unlocked = validate(&server, "pack=baseline&suppressed=true", &template);
        assert_eq!((&unlocked["findings"], &unlocked["summary"]["suppressed"]), (&json!([]), &json!(1)));
        assert_eq!(unlocked["suppressed"][0]["suppression"]["by"], "template");

        let locked = validate(&server, "pack=acme@1", &template);
        assert_eq!((errors(&locked), &locked["summary"]["suppressed"]), (vec![("unknown-property", 6)], &json!(0)));
        assert!(locked["findings"][0]["help"].as_str().unwrap().contains("Pack `acme@1` locks this rule"));
    }
    let backdated = server.post("/v1/validate?pack=acme@2&as_of=2001-01-01", "text/yaml", MUTABLE_IMAGES);
    backdated.assert_refused(400, "bad_request", "locks `images_are_immutable`");
}

#[test]
fn an_edited_version_is_refused_at_start_and_on_reload() {
    let server = Server::in_folder(deployment());
    let (folder, before) = (server.folder.path(), validate(&server, "pack=acme@1", MUTABLE_IMAGES));
    edit(folder, "packs/rules/logs.guard", "<= 400", "<= 4000");

    let refusal = "stackvet.lock:4: `acme@1` has changed since it was published";
    assert_prints(folder, "serve --listen 127.0.0.1:0", 2, &[refusal]);
    assert_prints(folder, "packs lock", 2, &[refusal]);
    server.signal("HUP");
    assert!(server.logged("reload failed")["error"].as_str().unwrap().contains(refusal));
    assert_eq!(validate(&server, "pack=acme@1", MUTABLE_IMAGES), before);

    assert_prints(folder, "packs lock --overwrite", 0, &["Published acme@1, acme@2"]);
}

#[test]
fn a_reload_during_traffic_loses_no_request() {
    let server = Server::in_folder(deployment());
    let (is_over, answered) = (AtomicBool::new(false), AtomicUsize::new(0));
    let address = server.address;
    let client = || {
        while !is_over.load(Ordering::Relaxed) {
            // Odd versions pass it and even ones fail it, so no answer may mix two of them.
            let report = post(address, "/v1/validate?pack=acme", MUTABLE_IMAGES).ok();
            assert_eq!(report["valid"], report["pack"]["version"].as_u64().unwrap() % 2 == 1, "{report}");
            answered.fetch_add(1, Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        let clients = [scope.spawn(client), scope.spawn(client), scope.spawn(client)];
        let reloads = catch_unwind(AssertUnwindSafe(|| {
            for version in 3..=8 {
                let so_far = answered.load(Ordering::Relaxed);
                while answered.load(Ordering::Relaxed) < so_far + 3 && !clients.iter().any(|it| it.is_finished()) {
                    std::thread::yield_now();
                }
                let pack =
                    format!("{{format: 1, name: acme, version: {version}, extends: [acme@{}]}}", 2 - version % 2);
                fs::write(server.folder.path().join(format!("packs/acme-{version}.yaml")), pack).unwrap();
                server.signal("HUP");
                server.logged("reloaded");
            }
        }));
        is_over.store(true, Ordering::Relaxed);
        reloads.unwrap();
    });
    assert_eq!(validate(&server, "pack=acme", MUTABLE_IMAGES)["pack"]["version"], 8);
    assert_prints(server.folder.path(), "packs lock --check", 1, &["lacks acme@3, acme@4"]);
}

/// For threads, which cannot share a [`Server`].
fn post(address: SocketAddr, path: &str, body: &str) -> Response {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "POST {path} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    Response::read(stream)
}

#[test]
fn a_rule_that_cannot_run_fails_its_own_request_only() {
    let folder = deployment();
    write(folder.path(), "packs/owner.guard", r"rule owned { Resources.*.Metadata.Owner == /^(a*)*\1d/ }");
    let pack = "{format: 1, name: owners, version: 1, extends: [baseline@1], guard: [owner.guard]}";
    write(folder.path(), "packs/owners.yaml", pack);
    let server = Server::in_folder(folder);

    let template =
        |owner: &str| format!("Resources: {{Jobs: {{Type: AWS::SQS::Queue, Metadata: {{Owner: {owner}}}}}}}");
    let response = server.post("/v1/validate?pack=owners", "text/yaml", template(&"a".repeat(60)));
    response.assert_refused(500, "broken_rule", "Guard rule `owned` in owner.guard could not run");
    assert_eq!(validate(&server, "pack=owners", &template("aada"))["valid"], true);
}

/// The example config with a pack whose rules are the folder `packs/team`, and a template `app.yaml`.
fn with_rules_folder() -> TempDir {
    let folder = deployment();
    write(
        folder.path(),
        "packs/team.yaml",
        "{format: 1, name: team, version: 1, extends: [baseline@1], guard: [team]}",
    );
    write(folder.path(), "app.yaml", "Resources: {Jobs: {Type: AWS::SQS::Queue}}");
    folder
}

fn messages(folder: &Path) -> Vec<String> {
    let (_, printed) = run(folder, "check app.yaml --pack team --format json");
    let report: Value = serde_json::from_str(&printed).expect(&printed);
    let policies = report["findings"].as_array().unwrap().iter().filter(|finding| finding["category"] == "policy");
    policies.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_rules_folder_is_read_with_its_subfolders_and_rulesets() {
    let folder = with_rules_folder();
    for (path, message) in [("top.guard", "a"), ("sqs/deep/top.guard", "b"), ("all.ruleset", "c"), ("notes.txt", "d")] {
        write(folder.path(), &format!("packs/team/{path}"), format!("rule shared {{ Outputs exists <<{message}>> }}"));
    }
    assert_eq!(messages(folder.path()), ["a", "b", "c"]);
}

#[test]
fn a_kubernetes_volume_and_a_loop_of_links_give_each_rule_once() {
    let folder = with_rules_folder();
    write(folder.path(), "packs/team/..2027_01_01/top.guard", "Outputs exists <<a>>");
    write(folder.path(), "packs/team/..2027_01_01/sqs/queues.guard", "Outputs exists <<b>>");
    write(folder.path(), "packs/team/..2026_12_31/top.guard", "Outputs exists <<stale>>");
    let links = [
        ("..2027_01_01", "..data"),
        ("..data/top.guard", "top.guard"),
        ("..data/sqs", "sqs"),
        (".", "sqs/again"),
        ("..", "up"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, folder.path().join("packs/team").join(link)).unwrap();
    }
    assert_eq!(messages(folder.path()), ["b", "a"]);
    assert!(!run(folder.path(), "packs diff baseline@1 team@1").1.contains("logs_expire"));
}

#[test]
fn a_published_pack_that_gains_a_subfolders_rules_says_what_to_do() {
    let folder = with_rules_folder();
    write(folder.path(), "packs/team/top.guard", "Outputs exists");
    assert_prints(folder.path(), "packs lock", 0, &["Published team@1"]);
    write(folder.path(), "packs/team/top.guard", "Outputs !exists");
    assert!(!run(folder.path(), "packs list").1.contains("subfolders"));

    write(folder.path(), "packs/team/top.guard", "Outputs exists");
    write(folder.path(), "packs/team/sqs/queues.guard", "Outputs exists");
    assert_prints(
        folder.path(),
        "packs list",
        2,
        &["`team@1` has changed", "packs/team/sqs/queues.guard", "one by one"],
    );
    edit(folder.path(), "packs/team.yaml", "[team]", "[team/top.guard]");
    assert_prints(folder.path(), "packs lock --check", 0, &["up to date"]);
}

#[test]
fn bad_config_stops_with_the_file_the_line_and_the_cause() {
    let faults = [
        ("stackvet.yaml", "format: 1", "format: 2", "stackvet.yaml:2: this stackvet reads format 1, not 2"),
        ("stackvet.yaml", "baseline@2", "acne@1", "stackvet.yaml:5: there is no pack `acne@1`"),
        ("stackvet.yaml", "[packs]", "[pack]", "stackvet.yaml:4: cannot read pack"),
        ("stackvet.yaml", "listen:", "port:", "stackvet.yaml:10: server: unknown field `port`"),
        ("stackvet.yaml", "stackvet.lock", "gone.lock", "cannot read gone.lock"),
        (
            "packs/acme-1.yaml",
            "duplicate-key",
            "duplicate-keys",
            "acme-1.yaml:13: there is no rule `duplicate-keys`; did you mean `duplicate-key`?",
        ),
        (
            "packs/acme-1.yaml",
            "rules/logs.guard",
            "examples",
            "acme-1.yaml:8: cannot read packs/examples: the folder holds no .guard or .ruleset file",
        ),
        ("packs/rules/logs.guard", "<= 400", "<=", "logs.guard:"),
    ];
    for (path, old, new, message) in faults {
        let folder = deployment();
        edit(folder.path(), path, old, new);
        assert_prints(folder.path(), "serve --listen 127.0.0.1:0", 2, &[message]);
    }
}

#[test]
fn files_saved_on_windows_keep_their_digests() {
    let folder = deployment();
    let paths = [
        "stackvet.yaml",
        "stackvet.lock",
        "packs/acme-1.yaml",
        "packs/rules/logs.guard",
        "packs/schemas/acme-network-zone.json",
    ];
    for path in paths.map(|path| folder.path().join(path)) {
        fs::write(&path, format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"))).unwrap();
    }
    assert_prints(folder.path(), "packs lock --check", 0, &["up to date"]);
}

#[test]
fn diff_lists_the_changes_and_the_findings_that_would_appear() {
    let folder = deployment();
    let expected = [
        "+ rule images_are_immutable: error, locked\n",
        "~ rule region-not-allowed, option allow: [\"*\"] -> [\"eu-central-1\",\"eu-west-*\"]\n",
        "+ packs/examples/mutable-images.yaml:7 error images_are_immutable: An image's tag must always mean the same image\n",
        "and 0 go. Errors: 0 -> 1.",
    ];
    assert_prints(folder.path(), "packs diff acme@1 acme@2 packs/examples", 0, &expected);
    assert_prints(folder.path(), "packs diff acme@2 acme", 0, &["acme@2 and acme@2 do the same."]);
    assert_prints(folder.path(), "packs list", 0, &["(default)\n", "its logs expire.\n", "security@1"]);
}

#[test]
fn diff_heeds_the_project_file_above_its_paths() {
    let (folder, diff) = (deployment(), "packs diff baseline security infra");
    write(folder.path(), "infra/app.yaml", MINIMAL);
    let bucket = "Resources: {Files: {Type: AWS::S3::Bucket, Properties: {AccessControl: PublicReadWrite}}}";
    write(folder.path(), "infra/old.yaml", bucket);
    assert_prints(folder.path(), diff, 0, &["+ infra/old.yaml:1 error public-bucket-acl"]);
    write(folder.path(), ".stackvet.yaml", "format: 1\nexclude: [infra/old.yaml]\n");
    let (code, printed) = run(folder.path(), diff);
    assert!(code == 0 && !printed.contains("infra/old.yaml"), "{printed}");
}

#[test]
fn test_runs_the_packs_examples() {
    let folder = deployment();
    assert_prints(folder.path(), "packs test", 0, &["6 passed, 0 failed."]);
    edit(folder.path(), "packs/examples/mutable-images.yaml", ": MUTABLE", ": IMMUTABLE");
    edit(folder.path(), "packs/examples/good.yaml", "\"true\"", "false");
    let faults =
        ["`images_are_immutable` found nothing", "unexpected examples/good.yaml:19 warning images_are_scanned"];
    assert_prints(folder.path(), "packs test acme@2", 1, &faults);
}

#[test]
fn import_writes_a_pack_that_loads_and_does_the_same() {
    let folder = deployment();
    let config = indoc! {"
        ignore_checks: [W2001, W9999, E3040, W110]
        mandatory_checks: [E3035]
        ignore_templates: ['vendor/*.yaml']
        regions: [eu-west-1]
    "};
    fs::write(folder.path().join(".cfnlintrc"), config).unwrap();
    let (_, pack) = run(folder.path(), "packs import .cfnlintrc");
    let lines = [
        "  unused-parameter: off # W2001\n",
        "  - file: \"vendor/*.yaml\"\n",
        "\"W9999\", which matches no rule",
        "with --region",
        "  yaml-alias: off # W110\n",
        "\"E3040\" for unknown-property, whose other checks",
        "  deletion-policy-value: {locked: true} # E3035\n",
    ];
    assert!(lines.iter().all(|line| pack.contains(line)), "{pack}");
    assert!(!pack.contains("unknown-property: off"), "{pack}");
    fs::write(folder.path().join("packs/team.yaml"), pack).unwrap();

    fs::remove_file(folder.path().join(".cfnlintrc")).unwrap();
    fs::create_dir(folder.path().join("vendor")).unwrap();
    fs::write(folder.path().join("vendor/app.yaml"), "Resources:\n  Jobs:\n    Type: AWS::SQS::Queu\n").unwrap();
    let listed = ["vendor/app.yaml:3 error", "suppressed by the pack: It was in cfn-lint's ignore_templates."];
    assert_prints(folder.path(), "check vendor --pack team --suppressed", 0, &listed);
}

/// The lock file also holds the built-in packs still, since the example's digests take them in.
#[test]
fn the_lock_file_and_the_json_schemas_are_the_pinned_ones() {
    let folder = deployment();
    let generated = [
        ("stackvet.lock", fs::read_to_string(folder.path().join("stackvet.lock")).unwrap()),
        ("schemas/config.schema.json", run(folder.path(), "packs schema config").1),
        ("schemas/pack.schema.json", run(folder.path(), "packs schema pack").1),
        ("schemas/project.schema.json", run(folder.path(), "packs schema project").1),
    ];
    for (path, text) in generated {
        assert_pinned(&format!("deploy/{path}"), &text);
    }
}
