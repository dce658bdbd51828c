//! An envelope and the query's options as a request for the core, and the work that is done on it.

use std::collections::HashSet;
use std::sync::Arc;

use stackvet::{Budget, File, Fixes, Mended, Pack, Report, Request, Unchecked};

use super::{Envelope, Options, check_path};
use crate::gate;
use crate::server::caller::Caller;
use crate::server::problem::{Code, Problem, quoted};

/// What the work of a [`super::Submission`] is given.
pub struct Job<'a> {
    pub request: Request,
    pub pack: Arc<Pack>,
    pub budget: &'a Budget,
    caller: &'a Caller,
    /// The files of an archive that might have mattered and were not read.
    unread: Vec<Unchecked>,
    /// The paths of an archive's symbolic links, sorted.
    links: Vec<String>,
    /// A pipeline passes or fails by the answer's status.
    is_gate: bool,
}

impl Job<'_> {
    /// The report on the request, counted in the metrics.
    pub fn validate(&self) -> Result<Report, Problem> {
        let mut report = self.caller.validate(&self.request, &self.pack, self.budget)?;
        self.complete(&mut report)?;
        Ok(report)
    }

    pub fn fix(&self, fixes: Fixes) -> Result<Mended, Problem> {
        let mut mended = stackvet::fix(&self.request, &self.pack, self.budget, fixes)?;
        self.complete(&mut mended.report)?;
        self.leave_links_out(&mut mended);
        Ok(mended)
    }

    /// A link is mended by mending the file that it leads to, and `git apply` refuses a diff that changes its text.
    fn leave_links_out(&self, mended: &mut Mended) {
        for link in mended.files.extract_if(.., |file| self.links.binary_search(&file.path).is_ok()) {
            let header = format!("--- a/{0}\n+++ b/{0}\n", stackvet::inert_line(&link.path));
            let Some((before, rest)) = mended.diff.split_once(&header) else { continue };
            let is_of_hunk = |line: &&str| line.starts_with(['@', ' ', '+', '-', '\\']) && !line.starts_with("--- a/");
            let hunks: usize = rest.split_inclusive('\n').take_while(is_of_hunk).map(str::len).sum();
            mended.diff = [before, &rest[hunks..]].concat();
        }
    }

    fn complete(&self, report: &mut Report) -> Result<(), Problem> {
        report.unchecked.extend_from_slice(&self.unread);
        if self.is_gate
            && let Some(complaint) = gate::lack_of_templates(report, &self.request, self.budget)?
        {
            return Err(Problem::new(Code::NoTemplate, complaint));
        }
        Ok(())
    }
}

impl Envelope {
    /// Adds the query's options. Its regions join the envelope's; its other options override.
    pub fn into_job<'a>(self, options: Options, caller: &'a Caller, budget: &'a Budget) -> Result<Job<'a>, Problem> {
        let pack = caller.pack(options.pack.or(self.pack).as_deref())?;
        let template = self.template.map(|text| {
            let path = options.filename.or(self.filename).unwrap_or_else(|| default_filename(&text).to_owned());
            File { is_template: true, is_lossy: self.is_lossy, has_mark: self.has_mark, ..File::new(path, text) }
        });
        let files: Vec<_> = template.into_iter().chain(self.files).collect();
        check_paths(&files)?;
        let mut request = Request::new(files, crate::today());
        request.registry = caller.config().registry;
        request.as_of = options.as_of.or(self.as_of).unwrap_or(request.today);
        request.lists_suppressed = options.suppressed.unwrap_or(false);
        request.parameter_sets = self.parameter_sets;
        request.inventory = self.inventory;
        self.previous.iter().flat_map(|previous| &previous.files).try_for_each(|file| check_path(&file.path))?;
        request.previous = self.previous;
        request.only_new = options.only.is_some();
        let mut seen = HashSet::new();
        request.regions =
            self.regions.into_iter().chain(options.region).filter(|name| seen.insert(name.clone())).collect();
        Ok(Job {
            request,
            pack,
            budget,
            caller,
            unread: self.unread,
            links: self.links,
            is_gate: options.fail_on.is_some(),
        })
    }
}

fn default_filename(text: &str) -> &'static str {
    if text.trim_start().starts_with('{') { "template.json" } else { "template.yaml" }
}

fn check_paths(files: &[File]) -> Result<(), Problem> {
    if files.is_empty() {
        return Err(Problem::bad_request("the request holds no file to check"));
    }
    let mut seen = HashSet::new();
    for File { path, .. } in files {
        check_path(path)?;
        if !seen.insert(path) {
            let cure = "give each its own path (with curl: `-F 'file=@db/app.yaml;filename=db/app.yaml'`)";
            return Err(Problem::bad_request(format!("two files are named {}; {cure}", quoted(path))));
        }
    }
    Ok(())
}
