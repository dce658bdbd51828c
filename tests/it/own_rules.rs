//! The pages of a pack's own rules, in the command and the service.

use crate::access::mint;
use crate::harness::{Server, folder_with};
use crate::project::Project;

const FILES: [(&str, &str); 4] = [
    ("stackvet.yaml", "format: 1\npacks: [packs]\n"),
    ("packs/a.yaml", "format: 1\nname: acme\nversion: 1\nextends: [baseline@1]\nguard: [logs.guard]\n"),
    ("packs/b.yaml", "format: 1\nname: acme\nversion: 2\nextends: [acme@1]\nrules: {logs_expire: warning}\n"),
    (
        "packs/logs.guard",
        "# Logs cost money.\nrule logs_expire {\n  Resources.*.Properties.RetentionInDays exists <<Fix: Set it>>\n}\n",
    ),
];

#[test]
fn the_command_lists_and_explains_them() {
    let project = Project::new(&FILES);
    let page = "logs_expire (warning, policy, in acme@2)\nLogs cost money.\n\nCure: Set it.\n\n\
        Source (logs.guard, line 2):\n  rule logs_expire {\n";
    project.run("explain logs_expire --config stackvet.yaml").assert(0, page);
    project.run("explain logs_expire --config stackvet.yaml --pack acme@1").assert(0, "(error, policy, in acme@1)");
    project.run("explain logs_expire --config stackvet.yaml --pack baseline").assert(2, "there is no rule");
    let listed = project.run("rules logs_ --config stackvet.yaml --pack acme@1");
    assert_eq!(listed.out, "logs_expire  error    policy      Logs cost money.\n");
}

#[test]
fn a_token_sees_only_those_of_the_packs_that_it_may_use() {
    let [(any, first), (old, second), (other, third)] =
        [&["any"][..], &["old", "--pack", "acme@1"], &["other", "--pack", "baseline"]].map(mint);
    let tokens = [first, second, third].concat();
    let server = Server::launch(folder_with(&FILES), |it| {
        it.args(["--config", "stackvet.yaml"]).env("STACKVET_TOKENS", &tokens)
    });
    let get = |path, secret: &str| server.send("GET", path, &[("Authorization", &format!("Bearer {secret}"))], "");

    let page = get("/v1/rules/logs_expire", &any).ok();
    assert_eq!([&page["pack"], &page["summary"], &page["cure"]], ["acme@2", "Logs cost money.", "Set it."]);
    assert_eq!(page["definitions"][0]["line"], 2);
    assert_eq!(get("/v1/rules/logs_expire?pack=acme@1", &any).ok()["severity"], "error");
    assert_eq!(get("/v1/rules/logs_expire", &old).ok()["pack"], "acme@1");
    get("/v1/rules/logs_expire", &other).assert_refused(404, "not_found", "no rule");
    get("/v1/rules/logs_expire?pack=acme", &other).assert_refused(403, "pack_forbidden", "may not");
    server.get("/v1/rules/logs_expire").assert_refused(404, "not_found", "token");

    assert!(get("/v1/rules?pack=acme", &any).text().contains("logs_expire"));
    assert_eq!([get("/v1/rules?pack=acme", &other).status, server.get("/v1/rules?pack=acme").status], [403, 401]);
    assert!(!server.get("/v1/rules").text().contains("logs_expire"));
    assert_eq!(server.get("/v1/rules/unknown-property").status, 200);
}
