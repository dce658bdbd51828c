//! Tries each fix that an input draws: as the input is written, with CRLF, and as JSON.

use bumpalo::Bump;

use super::brief;
use crate::mend::{apply, last_first, unparsed};
use crate::source::{self, Files};
use crate::{Budget, File, Finding, Pack, Report, Request, Severity};

pub fn faults(request: &Request, pack: &Pack) -> Vec<String> {
    let validate = |request: &Request| crate::validate(request, pack, &Budget::default()).unwrap();
    if validate(request).findings.iter().all(|finding| finding.fix.is_none()) {
        return Vec::new();
    }
    let variants = [
        ("as written", request.clone()),
        ("with CRLF", rewritten(request, |file| Some(file.text.replace('\n', "\r\n")))),
        ("as JSON", rewritten(request, as_json)),
    ];
    let mut faults = Vec::new();
    for (variant, request) in variants {
        let before = validate(&request);
        for finding in &before.findings {
            let Some(fix) = &finding.fix else { continue };
            let mended = apply(&request, &last_first(&fix.edits));
            if let Some(fault) = fault(finding, &before, &validate(&mended)).or_else(|| broken_json(&request, &mended))
            {
                let file = mended.files.iter().find(|file| file.path == finding.location.file).unwrap();
                faults.push(format!("{variant}, the fix for {} {fault}:\n{}", brief(finding), file.text));
            }
        }
    }
    faults
}

fn fault(mended: &Finding, before: &Report, after: &Report) -> Option<String> {
    let alike = |report: &Report, like: &Finding| {
        report.findings.iter().filter(|it| it.rule == like.rule && it.message == like.message).count()
    };
    // A fix may rename what another error's message quotes, so errors are compared by rule.
    let errors = |report: &Report, like: &Finding| {
        report.findings.iter().filter(|it| it.rule == like.rule && it.severity == Severity::Error).count()
    };
    if !unparsed(after).is_subset(&unparsed(before)) {
        Some("does not parse".to_owned())
    } else if alike(after, mended) >= alike(before, mended) {
        Some("keeps the finding".to_owned())
    } else {
        let gained = after.findings.iter().find(|finding| errors(after, finding) > errors(before, finding))?;
        Some(format!("gains {}", brief(gained)))
    }
}

/// A file named `.yaml` is read as YAML where it fails as JSON, which would hide a short tag put into JSON.
fn broken_json(request: &Request, mended: &Request) -> Option<String> {
    let is_json = |file: &File| serde_json::from_str::<serde_json::Value>(&file.text).is_ok();
    let mut files = request.files.iter().zip(&mended.files);
    if files.any(|(old, new)| is_json(old) && !is_json(new)) { Some("is no longer JSON".to_owned()) } else { None }
}

fn rewritten(request: &Request, rewrite: impl Fn(&File) -> Option<String>) -> Request {
    let files = request
        .files
        .iter()
        .map(|file| File { text: rewrite(file).unwrap_or_else(|| file.text.clone()), ..file.clone() });
    Request { files: files.collect(), ..request.clone() }
}

/// The file keeps its name, by which others refer to it. One with YAML's own quirks has no twin in JSON.
pub fn as_json(file: &File) -> Option<String> {
    let (arena, files) = (Bump::new(), Files::new([(file.path.as_str(), file.text.as_str())]));
    let document = source::parse_file(&arena, &files.all()[0], &Budget::default()).ok()?;
    let has_twin = file.path.ends_with(".yaml") && document.root.as_map().is_some() && document.quirks.is_empty();
    if has_twin { Some(format!("{:#}\n", document.root.to_json())) } else { None }
}
