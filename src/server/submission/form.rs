//! `multipart/form-data`, as `curl -F` and browsers send it.

use axum::body::{Body, Bytes};
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::header;
use stackvet::{File, Limits, ParameterSet};

use super::archive::Archive;
use super::{Envelope, too_many_files};
use crate::server::problem::{Code, Problem, quoted};

/// Each part may be repeated, and its file name is its path.
#[derive(Default, utoipa::ToSchema)]
pub struct Form {
    /// A template.
    #[schema(value_type = Vec<String>, format = Binary, required = false)]
    template: Vec<File>,
    /// A parameter file, which becomes one parameter set.
    #[schema(value_type = Vec<String>, format = Binary, required = false)]
    parameters: Vec<File>,
    /// Any other file, such as a nested stack's template.
    #[schema(value_type = Vec<String>, format = Binary, required = false)]
    file: Vec<File>,
    /// A tar, tar.gz or zip of a folder.
    #[schema(value_type = Vec<String>, format = Binary, required = false)]
    archive: Vec<Part>,
    /// The deployment as it stands: an archive of the folder, or a file.
    #[schema(value_type = Vec<String>, format = Binary, required = false)]
    previous: Vec<Part>,
    /// For `/v1/explain` alone: the error text.
    #[schema(value_type = String, required = false)]
    error: Vec<File>,
}

/// A part that may not be text, with its file name.
type Part = (String, Bytes);

/// Is given an archive, its bytes, and what to call them.
type Unpack<'a> = dyn FnMut(Archive, &[u8], &str) -> Result<Envelope, Problem> + 'a;

pub async fn read(content_type: &str, body: Vec<u8>, limits: &Limits) -> Result<Form, Problem> {
    let no_boundary = || {
        Problem::bad_request("the form's `Content-Type` has no `boundary`; with `curl -F`, leave the header to curl")
    };
    let request = Request::builder().header(header::CONTENT_TYPE, content_type).body(Body::from(body));
    let mut request = request.map_err(|_| no_boundary())?;
    DefaultBodyLimit::disable().apply(&mut request);
    let mut parts = Multipart::from_request(request, &()).await.map_err(|_| no_boundary())?;

    let (mut form, mut count) = (Form::default(), 0);
    while let Some(part) = parts.next_field().await.map_err(malformed)? {
        count += 1;
        if count > limits.files {
            return Err(too_many_files(limits.files));
        }
        let name = part.name().unwrap_or_default().to_owned();
        // The reader drops such a name, and with it the sign of what the file is.
        if part.headers().get(header::CONTENT_DISPOSITION).is_some_and(|it| str::from_utf8(it.as_bytes()).is_err()) {
            return Err(Problem::bad_request("a file's name in the form is not UTF-8; give another with `;filename=`"));
        }
        // curl calls standard input `-`, and a browser sends an input that was left empty with an empty name.
        let path = part.file_name().filter(|path| !matches!(*path, "" | "-")).map(str::to_owned);
        let was_left_empty = part.file_name() == Some("");
        let bytes = part.bytes().await.map_err(malformed)?;
        if !(was_left_empty && bytes.is_empty()) {
            form.add(&name, path.unwrap_or_default(), bytes)?;
        }
    }
    Ok(form)
}

impl Form {
    fn add(&mut self, part: &str, path: String, bytes: Bytes) -> Result<(), Problem> {
        match part {
            "template" => self.template.push(File::from_bytes(path, &bytes)),
            "parameters" => self.parameters.push(File::from_bytes(path, &bytes)),
            "file" => self.file.push(File::from_bytes(path, &bytes)),
            "error" => self.error.push(File::from_bytes(path, &bytes)),
            "archive" => self.archive.push((path, bytes)),
            "previous" => self.previous.push((path, bytes)),
            _ => {
                let parts = "`template`, `parameters`, `file`, `archive` and `previous`";
                let detail = format!(
                    "the form has no part {}; its parts are {parts}, and options go in the query",
                    quoted(part)
                );
                return Err(Problem::new(Code::UnknownKey, detail));
            }
        }
        Ok(())
    }

    pub fn into_envelope(mut self, unpack: &mut Unpack) -> Result<Envelope, Problem> {
        let (archives, previous) = (std::mem::take(&mut self.archive), std::mem::take(&mut self.previous));
        let mut envelope = self.into_files();
        for (_, bytes) in archives {
            let archive = Archive::of_content(&bytes).unwrap_or(Archive::Tar);
            let folder = unpack(archive, &bytes, "the part `archive`")?.with_some_file()?;
            envelope.files.extend(folder.files);
            envelope.unread.extend(folder.unread);
            envelope.links.extend(folder.links);
        }
        envelope.links.sort();
        for (number, (path, bytes)) in (1..).zip(previous) {
            let files = &mut envelope.previous.get_or_insert_default().files;
            match Archive::of_content(&bytes) {
                Some(archive) => files.extend(unpack(archive, &bytes, "the part `previous`")?.files),
                // It would make a new stack of every update.
                None if bytes.trim_ascii().is_empty() => {
                    return Err(Problem::bad_request("the part `previous` is empty; check the command that made it"));
                }
                None => files
                    .push(File::from_bytes(if path.is_empty() { format!("previous-{number}") } else { path }, &bytes)),
            }
        }
        Ok(envelope)
    }

    fn into_files(mut self) -> Envelope {
        let error = self.error.into_iter().map(|part| part.text).reduce(|all, text| all + "\n" + &text);
        let mut envelope = Envelope { error, ..Envelope::default() };
        // A lone template with no name takes the `filename` option, as a raw body does.
        if self.template.len() == 1
            && let Some(only) = self.template.pop_if(|only| only.path.is_empty())
        {
            envelope =
                Envelope { template: Some(only.text), is_lossy: only.is_lossy, has_mark: only.has_mark, ..envelope };
        }
        for (part, files) in
            [("template", &mut self.template), ("parameters", &mut self.parameters), ("file", &mut self.file)]
        {
            for (number, file) in (1..).zip(files) {
                file.is_template = part == "template";
                if file.path.is_empty() {
                    file.path = format!("{part}-{number}");
                }
            }
        }
        let template = match &*self.template {
            [only] => Some(only.path.clone()),
            _ => None,
        };
        let set = |file: &File| ParameterSet {
            file: Some(file.path.clone()),
            template: template.clone(),
            ..ParameterSet::default()
        };
        envelope.parameter_sets = self.parameters.iter().map(set).collect();
        envelope.files = [self.template, self.parameters, self.file].into_iter().flatten().collect();
        envelope
    }
}

fn malformed(_: MultipartError) -> Problem {
    Problem::bad_request("the body is not a whole form: it is cut short, damaged or has another `boundary`")
}
