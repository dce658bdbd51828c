//! Turns any accepted body, with the query's options, into a request for the core and a pack.

mod accept;
mod archive;
mod envelope;
mod form;
mod options;

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts};
use axum::http::{HeaderMap, header};
use stackvet::{Budget, File, Fixes, Format, Mended, Pack, Report, Request, Unchecked};

pub use envelope::Envelope;
pub use form::Form;
pub use options::{Options, refuse_fail_on};

use super::caller::Caller;
use super::memory::Reservation;
use super::payload::Payload;
use super::problem::{Code, Problem, quoted};
use super::state::App;
use crate::gate;
use archive::Archive;

/// An authorised request with files in it. What costs CPU is left until [`Submission::run`].
pub struct Submission {
    pub caller: Caller,
    pub options: Options,
    /// From the query, or else from `Accept`.
    pub format: Format,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Template(Payload),
    /// An envelope, or a template in JSON.
    Json(Payload),
    /// With its `Content-Type`.
    Form(String, Payload),
    Archive(Archive, Payload),
    Decoded(Box<Envelope>, Reservation),
}

/// What the work of a [`Submission`] is given.
pub struct Job<'a> {
    pub request: Request,
    pub pack: Arc<Pack>,
    pub budget: &'a Budget,
    caller: &'a Caller,
    unread: Vec<Unchecked>,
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

impl FromRequest<App> for Submission {
    type Rejection = Problem;

    async fn from_request(request: axum::extract::Request, app: &App) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let caller = Caller::from_request_parts(&mut parts, app).await?;
        let options = Options::parse(parts.uri.query().unwrap_or_default())?;
        let format = options.format.unwrap_or_else(|| accept::preferred(&parts.headers));
        let content_type = content_type(&parts.headers).to_owned();
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let payload = Payload::read(&parts.headers, body, &caller).await;
        let payload = payload.map_err(|problem| advise_gzip(problem, &media_type))?;
        let content = match (media_type.as_str(), Archive::of(&media_type)) {
            (_, Some(archive)) => Content::Archive(archive, payload),
            ("application/json", _) => Content::Json(payload),
            ("multipart/form-data", _) => Content::Form(content_type, payload),
            _ => Content::Template(payload),
        };
        Ok(Self { caller, options, format, content })
    }
}

impl Submission {
    /// Decodes the body and runs `work` on it, both on a worker. See [`Caller::run`].
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(Job) -> Result<T, Problem> + Clone + Send + 'static,
    ) -> Result<T, Problem> {
        self.run_decoded(|envelope, options, caller, budget| match envelope.error {
            Some(_) => Err(Problem::new(Code::UnknownKey, "only `/v1/explain` takes `error`")),
            None => work(envelope.into_job(options, caller, budget)?),
        })
        .await
    }

    /// Likewise for a body that is an error text, or that has one as `error` and may have files.
    pub async fn run_with_error<T: Send + 'static>(
        self,
        work: impl FnOnce(&str, Option<Job>) -> Result<T, Problem> + Clone + Send + 'static,
    ) -> Result<T, Problem> {
        self.run_decoded(|mut envelope, options, caller, budget| {
            let error = if envelope.is_bare { envelope.template.take() } else { envelope.error.take() };
            let error = error.filter(|text| !text.trim().is_empty()).ok_or_else(|| {
                Problem::bad_request(
                    "there is no error text; send it as the body, or as `error` in an envelope or a form",
                )
            })?;
            let has_files = envelope.template.is_some() || !envelope.files.is_empty();
            if options.fail_on.is_some() && !has_files {
                return Err(Problem::new(Code::NoTemplate, "`fail_on` needs a template; send one with the error text"));
            }
            let job = if has_files { Some(envelope.into_job(options, caller, budget)?) } else { None };
            work(&error, job)
        })
        .await
    }

    async fn run_decoded<T: Send + 'static>(
        self,
        work: impl FnOnce(Envelope, Options, &Caller, &Budget) -> Result<T, Problem> + Clone + Send + 'static,
    ) -> Result<T, Problem> {
        let Self { caller, options, mut content, .. } = self;
        // How large an archive is, and so how much room its work needs, shows only once it is unpacked.
        if matches!(content, Content::Archive(..) | Content::Form(..)) {
            let (envelope, reservation) =
                caller.run(content.bytes(), |caller, budget| content.decode(caller, budget)).await?;
            content = Content::Decoded(envelope.into(), reservation);
        }
        let bytes = content.bytes();
        let decode_and_work = move |caller: &Caller, budget: &Budget| {
            let (envelope, _reservation) = content.decode(caller, budget)?;
            work(envelope, options, caller, budget)
        };
        caller.run(bytes, decode_and_work).await
    }
}

impl Content {
    fn bytes(&self) -> usize {
        match self {
            Self::Template(payload) | Self::Json(payload) | Self::Form(_, payload) | Self::Archive(_, payload) => {
                payload.bytes.len()
            }
            Self::Decoded(_, reservation) => reservation.bytes(),
        }
    }

    fn decode(self, caller: &Caller, budget: &Budget) -> Result<(Envelope, Reservation), Problem> {
        let config = caller.config();
        match self {
            Self::Template(Payload { bytes, reservation }) => {
                Ok((Envelope::from_template(File::from_vec("", bytes)), reservation))
            }
            Self::Json(Payload { bytes, reservation }) => {
                Ok((Envelope::from_json(File::from_vec("", bytes), config)?, reservation))
            }
            Self::Form(content_type, Payload { bytes, mut reservation }) => {
                // The reader is async, but has all its bytes and never waits.
                let reading = form::read(&content_type, bytes, &config.limits);
                let form = tokio::runtime::Handle::current().block_on(reading)?;
                let mut unpack = |archive: Archive, bytes: &[u8], part: &str| {
                    archive.unpack(bytes, part, &config.server, budget, &mut reservation)
                };
                Ok((form.into_envelope(&mut unpack)?, reservation))
            }
            Self::Archive(archive, Payload { bytes, mut reservation }) => {
                let envelope = archive.unpack(&bytes, "the body", &config.server, budget, &mut reservation)?;
                Ok((envelope.with_some_file()?, reservation))
            }
            Self::Decoded(envelope, reservation) => Ok((*envelope, reservation)),
        }
    }
}

impl Envelope {
    /// Refuses an archive in which nothing was worth reading.
    fn with_some_file(self) -> Result<Self, Problem> {
        if self.files.is_empty() {
            return Err(Problem::new(Code::NoTemplate, gate::no_template(&self.files, &self.unread)));
        }
        Ok(self)
    }

    /// Adds the query's options. Its regions join the envelope's; its other options override.
    pub fn into_job<'a>(self, options: Options, caller: &'a Caller, budget: &'a Budget) -> Result<Job<'a>, Problem> {
        let pack = caller.pack(options.pack.or(self.pack).as_deref())?;
        let template = self.template.map(|text| {
            let path = options.filename.or(self.filename).unwrap_or_else(|| default_filename(&text).to_owned());
            File { is_template: true, is_lossy: self.is_lossy, ..File::new(path, text) }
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

/// The body limit counts a tar.gz as it is sent. A body that is too large is not read, so only its type tells of a tar.
fn advise_gzip(mut problem: Problem, media_type: &str) -> Problem {
    if problem.code == Code::LimitExceeded {
        problem.detail += match Archive::of(media_type) {
            Some(Archive::Tar) => {
                "; compress the tar with gzip (`git archive --format=tar.gz`, `tar -cz`), and send it with \
                 `Content-Type: application/gzip` and no `Content-Encoding`"
            }
            None if media_type == "multipart/form-data" => "; if a part is an uncompressed tar, compress it with gzip",
            _ => "",
        };
    }
    problem
}

fn content_type(headers: &HeaderMap) -> &str {
    headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default()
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

fn check_path(path: &str) -> Result<(), Problem> {
    /// Every finding repeats its file's path, so a long one would multiply the size of the report.
    const LONGEST_PATH: usize = 1_024;

    if path.is_empty() || path.len() > LONGEST_PATH {
        return Err(Problem::bad_request(format!("the path {} must have 1 to {LONGEST_PATH} bytes", quoted(path))));
    }
    Ok(())
}

fn too_many_files(limit: usize) -> Problem {
    Problem::limit("files", format!("the request has more than {limit} files"))
}
