//! The small inputs of `tests/cases`, each with a model-labelled verdict.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::Server;

#[derive(Deserialize)]
struct Case {
    name: String,
    files: BTreeMap<String, String>,
    /// The rest of the envelope.
    #[serde(default)]
    request: serde_json::Map<String, Value>,
    /// Each must be met by one error, and there may be no other.
    errors: Vec<Wanted>,
    /// Each must be met by a warning or an info.
    #[serde(default)]
    notes: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    file: String,
    /// The finding stands on a line that holds one of these, or else within `lines`.
    #[serde(default)]
    at: Vec<String>,
    lines: Option<(usize, usize)>,
    /// Words of the message or the help.
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    aws_error: String,
    #[serde(default)]
    fix: bool,
}

impl Wanted {
    fn is_met_by(&self, finding: &Value, case: &Case) -> bool {
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        let number = usize::try_from(finding["line"].as_u64().unwrap()).unwrap();
        let line = case.files[&self.file].lines().nth(number - 1).unwrap_or_default();
        let words = format!("{} {}", text("message"), text("help")).to_lowercase();
        text("file") == self.file
            && (self.at.iter().any(|part| line.contains(part))
                || self.lines.is_some_and(|(first, last)| (first..=last).contains(&number)))
            && self.says.iter().all(|word| words.contains(&word.to_lowercase()))
            && text("aws_error").contains(&self.aws_error)
            && (!self.fix || finding["fix"].is_object())
    }
}

fn faults(server: &Server, case: &Case) -> Vec<String> {
    let mut envelope = Value::Object(case.request.clone());
    (envelope["files"], envelope["as_of"]) = (json!(case.files), json!("2026-12-31"));
    let report = server.post_json("/v1/validate", &envelope).ok();
    let (mut errors, notes): (Vec<_>, Vec<_>) =
        report["findings"].as_array().unwrap().iter().partition(|finding| finding["severity"] == "error");
    let mut faults = Vec::new();
    for wanted in &case.errors {
        match errors.iter().position(|finding| wanted.is_met_by(finding, case)) {
            Some(index) => drop(errors.remove(index)),
            None => faults.push(format!("no error at {:?} that says {:?}", wanted.at, wanted.says)),
        }
    }
    faults.extend(errors.iter().map(|finding| format!("line {}: {}", finding["line"], finding["message"])));
    let unmet = case.notes.iter().filter(|wanted| !notes.iter().any(|finding| wanted.is_met_by(finding, case)));
    faults.extend(unmet.map(|wanted| format!("no warning or info at {:?}", wanted.at)));
    if !case.errors.is_empty() && case.errors.iter().all(|wanted| wanted.fix) {
        let mended = server.post_json("/v1/fix?fixes=all", &envelope).ok();
        faults.extend(
            (mended["report"]["valid"] != true).then(|| format!("its fixes leave {}", mended["report"]["findings"])),
        );
    }
    faults
}

#[test]
fn every_case_gets_its_verdict() {
    let server = Server::start();
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let read = |file: std::io::Result<std::fs::DirEntry>| {
        serde_yaml::from_slice::<Vec<Case>>(&std::fs::read(file.unwrap().path()).unwrap()).unwrap()
    };
    let cases: Vec<_> = files.flat_map(read).collect();
    let faults: Vec<_> = cases
        .iter()
        .flat_map(|case| faults(&server, case).into_iter().map(|fault| format!("{}: {fault}", case.name)))
        .collect();
    assert!(cases.len() > 100 && faults.is_empty(), "\n{}", faults.join("\n"));
}
