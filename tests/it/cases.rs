//! The small inputs of `tests/cases`, each with a model-labelled verdict.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use stackvet::Format;

use crate::harness::{Server, folder_with};

#[derive(Deserialize)]
struct Case {
    name: String,
    files: BTreeMap<String, String>,
    /// What is deployed.
    previous: Option<BTreeMap<String, String>>,
    #[serde(default)]
    query: String,
    /// The action for each resource that changes.
    changes: Option<BTreeMap<String, String>>,
    /// The rest of the envelope.
    #[serde(default)]
    request: serde_json::Map<String, Value>,
    /// The files of a pack `team@1`, which then judges it.
    pack: Option<BTreeMap<String, String>>,
    /// Each must be met by one error.
    errors: Vec<Wanted>,
    /// There may be other errors.
    #[serde(default)]
    more_errors: bool,
    /// Each must be met by a warning or an info.
    #[serde(default)]
    notes: Vec<Wanted>,
    /// Rules that must say nothing.
    #[serde(default)]
    quiet: Vec<String>,
    #[serde(default)]
    no_warnings: bool,
    /// Files that must be listed so.
    #[serde(default)]
    unchecked: Vec<String>,
    /// Text that no answer may hold.
    secret: Option<String>,
    /// Texts that the safe fixes must leave.
    #[serde(default)]
    safe_fixes_keep: Vec<String>,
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
    parameters: Option<Vec<String>>,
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
            && self.parameters.as_ref().is_none_or(|names| finding["parameters"] == json!(names))
            && (!self.fix || finding["fix"].is_object())
    }
}

impl Case {
    fn envelope(&self) -> Value {
        let mut envelope = Value::Object(self.request.clone());
        envelope["files"] = json!(self.files);
        if let Some(files) = &self.previous {
            envelope["previous"] = json!({"files": files});
        }
        // A pack that locks dated rules takes no day in the past.
        if !self.pack.iter().flatten().any(|(_, text)| text.contains("lifecycle")) {
            envelope["as_of"] = json!("2026-12-31");
        }
        envelope
    }

    fn faults(&self, shared: &Server) -> Vec<String> {
        let own = self.pack.as_ref().map(serve_pack);
        let server = own.as_ref().unwrap_or(shared);
        let report = server.post_json(&format!("/v1/validate?{}", self.query), &self.envelope()).ok();
        let (errors, notes) =
            report["findings"].as_array().unwrap().iter().partition(|finding| finding["severity"] == "error");
        let listed = report["unchecked"].as_array().unwrap();
        let unlisted = self.unchecked.iter().filter(|&file| listed.iter().all(|entry| entry["file"] != *file));
        let unlisted = unlisted.map(|file| format!("{file} is not listed as unchecked")).collect();
        let faults = [self.error_faults(errors), self.note_faults(notes), unlisted, self.change_faults(&report)];
        [faults.concat(), self.fix_faults(server), self.leaks(server)].concat()
    }

    fn change_faults(&self, report: &Value) -> Vec<String> {
        let action = |change: &Value| {
            let names: Vec<_> = ["stack", "resource"].iter().filter_map(|key| change[key].as_str()).collect();
            (names.join("/"), change["action"].as_str().unwrap().to_owned())
        };
        let actions: BTreeMap<_, _> = report["changes"].as_array().into_iter().flatten().map(action).collect();
        self.changes
            .iter()
            .filter(|wanted| **wanted != actions)
            .map(|_| format!("the changes are {actions:?}"))
            .collect()
    }

    fn error_faults(&self, mut errors: Vec<&Value>) -> Vec<String> {
        let mut faults = Vec::new();
        for wanted in &self.errors {
            match errors.iter().position(|finding| wanted.is_met_by(finding, self)) {
                Some(index) => drop(errors.remove(index)),
                None => faults.push(format!("no error at {:?} that says {:?}", wanted.at, wanted.says)),
            }
        }
        if !self.more_errors {
            faults.extend(errors.into_iter().map(brief));
        }
        faults
    }

    fn note_faults(&self, notes: Vec<&Value>) -> Vec<String> {
        let unmet = self.notes.iter().filter(|wanted| !notes.iter().any(|finding| wanted.is_met_by(finding, self)));
        let is_noise = |finding: &&Value| {
            self.quiet.iter().any(|rule| finding["rule"] == *rule)
                || (self.no_warnings && finding["severity"] == "warning")
        };
        let unmet = unmet.map(|wanted| format!("no warning or info at {:?}", wanted.at));
        unmet.chain(notes.iter().copied().filter(is_noise).map(brief)).collect()
    }

    fn fix_faults(&self, server: &Server) -> Vec<String> {
        let mut faults = Vec::new();
        if !self.errors.is_empty() && self.errors.iter().all(|wanted| wanted.fix) {
            let mended = server.post_json("/v1/fix?fixes=all", &self.envelope()).ok();
            if mended["report"]["valid"] != true {
                faults.push(format!("its fixes leave {}", mended["report"]["findings"]));
            }
        }
        if !self.safe_fixes_keep.is_empty() {
            let (mut files, mended) = (json!(self.files), server.post_json("/v1/fix", &self.envelope()).ok());
            for file in mended["files"].as_array().unwrap() {
                files[file["path"].as_str().unwrap()] = file["text"].clone();
            }
            let texts: String = files.as_object().unwrap().values().filter_map(Value::as_str).collect();
            let lost = self.safe_fixes_keep.iter().filter(|text| !texts.contains(*text));
            faults.extend(lost.map(|text| format!("a safe fix changed {text:?}")));
        }
        faults
    }

    fn leaks(&self, server: &Server) -> Vec<String> {
        let Some(secret) = &self.secret else { return Vec::new() };
        let reports = Format::ALL.map(|format| format!("/v1/validate?format={}", format.name()));
        let routes = reports.iter().map(String::as_str).chain(["/v1/describe", "/v1/fix"]);
        let leaking = routes.filter(|route| server.post_json(route, &self.envelope()).text().contains(secret));
        leaking.map(|route| format!("{route} shows the secret")).collect()
    }
}

fn brief(finding: &Value) -> String {
    format!("line {}: {}", finding["line"], finding["message"])
}

fn serve_pack(files: &BTreeMap<String, String>) -> Server {
    let config = ("stackvet.yaml", "format: 1\npacks: [pack.yaml]\ndefault_pack: team@1\n");
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain([config]).collect();
    Server::in_folder(folder_with(&files))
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
        .flat_map(|case| case.faults(&server).into_iter().map(|fault| format!("{}: {fault}", case.name)))
        .collect();
    assert!(cases.len() > 100 && faults.is_empty(), "\n{}", faults.join("\n"));
}
