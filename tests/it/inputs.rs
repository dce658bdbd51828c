//! Runs the examples in `docs/inputs` and `docs/updates.md` on a copy of `examples`.
//!
//! A code block with `title=PATH` is a file, a `diff` block edits files, and a `console` block is a command with
//! lines that its output must hold, in which `...` stands for any text.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Server, copy_folder, edit, stackvet};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn copy_of_examples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&Path::new(ROOT).join("examples"), &folder.path().join("examples"));
    folder
}

fn holds(line: &str, pattern: &str) -> bool {
    pattern.trim().split("...").try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

fn run(folder: &Path, session: &str) {
    let (command, expected) = session.split_once('\n').unwrap();
    let arguments = command.strip_prefix("$ stackvet ").unwrap().split(' ');
    let output = String::from_utf8(stackvet().args(arguments).current_dir(folder).output().unwrap().stdout).unwrap();
    let mut lines = output.lines();
    for pattern in expected.lines() {
        assert!(lines.any(|line| holds(line, pattern)), "`{command}` lacks `{pattern}`:\n{output}");
    }
    let errors = |text: &str| text.lines().filter(|line| line.starts_with("error[")).count();
    assert_eq!(errors(&output), errors(expected), "{output}");
}

#[test]
fn each_page_has_an_example_that_gives_what_it_shows() {
    let inputs = fs::read_dir(Path::new(ROOT).join("docs/inputs")).unwrap().flatten().map(|page| page.path());
    for page in inputs.chain([Path::new(ROOT).join("docs/updates.md")]) {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), copy_of_examples());
        assert!(text.contains("```console\n"), "{} has no example", page.display());
        for (info, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match (info, info.split_once(" title=")) {
                (_, Some((_, path))) => fs::write(folder.path().join(path), body).unwrap(),
                ("diff", _) => {
                    for [path, old, new] in body.lines().collect::<Vec<_>>().as_chunks().0 {
                        edit(folder.path(), &path["--- ".len()..], &old[1..], &new[1..]);
                    }
                }
                ("console", _) => run(folder.path(), body),
                _ => {}
            }
        }
    }
}

#[test]
fn the_examples_leave_nothing_to_read() {
    for example in ["shop", "terraform", "cdk/cdk.out"] {
        let output =
            stackvet().args(["check", example, "--format", "json"]).current_dir(format!("{ROOT}/examples")).output();
        let report: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert!(["findings", "unchecked"].iter().all(|list| report[list].as_array().unwrap().is_empty()), "{report:#}");
        assert!(report["files"].as_array().unwrap().iter().all(|file| file["kind"] != "other"), "{report:#}");
    }
}

#[test]
fn an_archive_of_the_shop_shows_a_mistake_of_prod_on_its_line() {
    let folder = copy_of_examples();
    let shop = folder.path().join("examples/shop");
    edit(&shop, "parameters/prod.json", "\"365\"", "\"366\"");
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all("shop", &shop).unwrap();

    let report = Server::start().post("/v1/validate", "application/x-tar", archive.into_inner().unwrap()).ok();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!((finding["file"].as_str(), finding["line"].as_u64()), (Some("shop/parameters/prod.json"), Some(4)));
    assert_eq!(finding["severity"], "error");
    assert_eq!(finding["parameter_sets"], serde_json::json!(["shop/parameters/prod.json"]));
    let mut related = finding["related"].as_array().unwrap().iter();
    assert!(related.any(|place| place["file"] == "shop/stacks/storage.yaml"), "{finding:#}");
}
