//! What the routes that answer in several formats share.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use stackvet::{Format, Report, Severity};

use crate::server::problem::Problem;
use crate::server::submission::Submission;

pub fn in_format(status: StatusCode, format: Format, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, format.media_type()), (header::VARY, "accept")], body).into_response()
}

/// 422 for a report that reaches `fail_on`, so that `curl --fail-with-body` gates a pipeline.
pub fn verdict(report: &Report, fail_on: Option<Severity>) -> StatusCode {
    if fail_on.is_some_and(|severity| report.reaches(severity)) {
        StatusCode::UNPROCESSABLE_ENTITY
    } else {
        StatusCode::OK
    }
}

/// For a route whose answer is no report: whether it is wanted as text, not as JSON.
pub fn wants_text(submission: &Submission) -> Result<bool, Problem> {
    match submission.options.format {
        None | Some(Format::Json | Format::Text) => Ok(submission.format == Format::Text),
        Some(other) => {
            Err(Problem::bad_request(format!("this route answers in `json` or `text`, not `{}`", other.name())))
        }
    }
}
