//! The entry points, which lead a request through the layers.

use bumpalo::Bump;

use crate::budget::{Budget, Refusal};
use crate::catalogue::Severity;
use crate::deployment::{self, Deployments, Inputs};
use crate::diagnostic::{Diagnostic, Found, Sink};
use crate::inputs::discover;
use crate::mend::vet_patch;
use crate::pack::Pack;
use crate::parallel;
use crate::report::assemble::{self, Assembler};
use crate::report::{Description, Report, Secrets, Summary};
use crate::request::{File, Request};
use crate::rules::Policy;
use crate::source::{Files, whole_secret};
use crate::update::{self, Deployed, Update};
use crate::words::{count, quote};

/// Every finding repeats its file's path. No file system takes a longer one.
const LONGEST_PATH: usize = 4_096;

/// Judges the request's templates and deployments by the pack's rules, and the update if it has previous files.
///
/// Deeply nested input needs a stack of 8 MiB, which a program's main thread has.
pub fn validate(request: &Request, pack: &Pack, budget: &Budget) -> Result<Report, Refusal> {
    pack.admit(request)?;
    let files = Files::new(admit(&request.files, budget)?);
    let Some(previous) = &request.previous else {
        if request.only_new {
            return Err(Refusal::BadRequest("there are no previous files to tell new findings from".to_owned()));
        }
        return judge(request, &files, pack, budget, |new, found| report(new, found, pack, None))?;
    };
    admit(&previous.files, budget).map(drop).map_err(of_previous)?;
    let previous = update::as_request(request, previous);
    let old_files = Files::previous(admit(&previous.files, budget).map_err(of_previous)?);
    let update = |deployments: &Deployments, mut found: Found| {
        let assembler = &assembler(deployments.inputs, &mut found);
        let findings = &pack.grade(found.diagnostics, assembler, &deployments.inputs.plan.waivers, request.as_of).kept;
        let deployed = Deployed { deployments, assembler, findings };
        judge(request, &files.after(&old_files), pack, budget, |new, found| report(new, found, pack, Some(&deployed)))?
    };
    judge(&previous, &old_files, pack, budget, update).map_err(of_previous)?
}

/// Reads and judges one side, whose trees live for as long as `conclude` runs.
fn judge<T>(
    request: &Request,
    files: &Files,
    policy: &Pack,
    budget: &Budget,
    conclude: impl FnOnce(&Deployments, Found) -> T,
) -> Result<T, Refusal> {
    let (mut trees, mut templates, sink) = (tree_arenas(budget), parallel::arenas(budget), Sink::default());
    let plan = &discover(request, files, &mut trees, budget, &sink, policy.has_locks())?;
    let mut deployments = Deployments::read(Inputs { request, files, plan, policy, budget }, &mut templates, &sink)?;
    let mut found = deployments.judge(sink.take())?;
    plan.explain_surprises(&mut found.diagnostics, files);
    plan.drop_unfit_patches(&mut found.diagnostics, files);
    Ok(conclude(&deployments, found))
}

fn assembler<'a>(inputs: Inputs<'a>, found: &mut Found) -> Assembler<'a, 'a> {
    let Inputs { files, plan, .. } = inputs;
    let spans = found.secret_spans.drain().map(|span| whole_secret(files, span));
    let secrets = Secrets::new(spans, found.secret_texts.drain());
    Assembler { files, roots: &plan.roots, call_names: plan.calls.iter().map(|it| it.name.as_str()).collect(), secrets }
}

fn report(new: &Deployments, mut found: Found, pack: &Pack, deployed: Option<&Deployed>) -> Result<Report, Refusal> {
    let Inputs { request, files, plan, budget, .. } = new.inputs;
    let update = deployed.map(|deployed| Update::judge(deployed, new, &mut found)).transpose()?;
    new.heed_project(&mut found);
    found.secret_spans.retain(|span| !span.file.is_previous());
    let mut assembler = assembler(new.inputs, &mut found);
    if let Some(deployed) = deployed {
        assembler.secrets = assembler.secrets.with_texts_of(&deployed.assembler.secrets);
    }
    let mut graded = pack.grade(found.diagnostics, &assembler, &plan.waivers, request.as_of);
    let (mut existing, mut changes) = (None, None);
    if let Some(update) = update {
        update.mark_existing(&mut graded.kept, &assembler);
        // Whoever makes the request can send any previous files, so they get nothing past a lock.
        let is_old = |finding: &Diagnostic| finding.is_existing && !(request.only_new && pack.locks(finding));
        existing = Some(graded.kept.iter().filter(|finding| is_old(finding)).count());
        if request.only_new {
            graded.kept.retain(|finding| !is_old(finding));
        }
        let (listed, more) = update.into_changes(&assembler, budget.limits.findings);
        if let (Some(first), 1..) = (files.all().first(), more) {
            found
                .unchecked
                .push((first.head(), format!("the list of changes leaves out {}", count(more, "milder one"))));
        }
        changes = Some(listed);
    }
    let count = |severity| graded.kept.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let summary = Summary {
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        infos: count(Severity::Info),
        suppressed: graded.suppressed.len(),
        existing,
        excluded: Some(plan.excluded.len()).filter(|&files| files > 0),
    };
    let listed = if request.lists_suppressed { graded.suppressed } else { Vec::new() };
    let findings = |all| {
        let shown = budget.until_stopped(assemble::cap(all, budget.limits.findings));
        assembler.findings(shown.map(|diagnostic| vet_patch(diagnostic, plan, files)))
    };
    let report = Report {
        valid: summary.errors == 0,
        summary,
        findings: findings(graded.kept),
        suppressed: findings(listed),
        changes,
        unchecked: assembler.unchecked(found.unchecked),
        files: new.roles(),
        pack: pack.id().clone(),
        registry: request.registry.date(),
        as_of: request.as_of,
        secrets: assembler.secrets.spans.iter().map(|&span| assembler.location(span)).collect(),
        known_secrets: assembler.secrets,
    };
    // Work that was cut short may have missed a mistake.
    budget.proceed().map(|()| report)
}

/// Says what each template asks for and what it makes, even where it has errors.
pub fn describe(request: &Request, budget: &Budget) -> Result<Description, Refusal> {
    let files = Files::new(admit(&request.files, budget)?);
    let (mut arenas, sink) = (tree_arenas(budget), Sink::default());
    let plan = discover(request, &files, &mut arenas, budget, &sink, false)?;
    deployment::describe(Inputs { request, files: &files, plan: &plan, policy: &*Pack::baseline(), budget })
}

/// For [`discover`], which keeps one for itself.
fn tree_arenas(budget: &Budget) -> Vec<Bump> {
    parallel::arenas(budget).into_iter().chain([Bump::new()]).collect()
}

fn of_previous(refusal: Refusal) -> Refusal {
    let placed = |cause| format!("in the previous files, {cause}");
    match refusal {
        Refusal::UnknownRegion(cause) => Refusal::UnknownRegion(placed(cause)),
        Refusal::BadRequest(cause) => Refusal::BadRequest(placed(cause)),
        Refusal::Limit { limit, detail } => Refusal::Limit { limit, detail: placed(detail) },
        Refusal::BrokenRule(cause) => Refusal::BrokenRule(placed(cause)),
        Refusal::Stopped => Refusal::Stopped,
    }
}

/// The path and the text of each file, if all are within the limits.
fn admit<'a>(
    files: &'a [File],
    budget: &Budget,
) -> Result<impl Iterator<Item = (&'a str, &'a str)> + use<'a>, Refusal> {
    let limits = &budget.limits;
    if files.len() > limits.files {
        return Err(Refusal::Limit {
            limit: "files",
            detail: format!("the request has {} files, more than {}", files.len(), limits.files),
        });
    }
    if let Some(file) = files.iter().find(|file| file.path.len() > LONGEST_PATH) {
        let path = quote(&file.path);
        return Err(Refusal::BadRequest(format!("the path {path} is longer than {LONGEST_PATH} bytes")));
    }
    if let Some(file) = files.iter().find(|file| file.text.len() > limits.file_bytes) {
        return Err(Refusal::Limit {
            limit: "file_bytes",
            detail: format!("`{}` is larger than {} bytes", file.path, limits.file_bytes),
        });
    }
    Ok(files.iter().map(|file| (file.path.as_str(), file.text.as_str())))
}
