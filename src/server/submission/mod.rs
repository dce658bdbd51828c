//! Turns any accepted body, with the query's options, into a request for the core and a pack.

mod accept;
mod archive;
mod envelope;
mod form;
mod job;
mod options;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{HeaderMap, header};
use stackvet::{Budget, File, Format};

pub use envelope::Envelope;
pub use form::Form;
pub use job::Job;
pub use options::{Options, field, refuse_fail_on};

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

impl FromRequest<App> for Submission {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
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
