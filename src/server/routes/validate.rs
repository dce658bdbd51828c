//! `POST /v1/validate`.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use stackvet::Report;

use crate::server::openapi::Refusals;
use crate::server::problem::Problem;
use crate::server::submission::{Envelope, Options, Submission};

/// Check templates and deployments
///
/// Says why CloudFormation would refuse them. A template that does not parse is a finding, not a bad request.
#[utoipa::path(
    post, path = "/v1/validate", tag = "Validation",
    params(Options), request_body = Envelope, security((), ("token" = [])),
    responses(
        (status = 200, description = "The report, whether or not the templates are valid.", body = Report),
        (status = 422, description = "The report, with a finding at or above `fail_on`.", body = Report),
        Refusals,
    ),
)]
pub async fn validate(submission: Submission) -> Result<Response, Problem> {
    let fail_on = submission.options.fail_on;
    submission
        .run(move |job| {
            let report = job.validate()?;
            let fails = fail_on.is_some_and(|severity| report.reaches(severity));
            let status = if fails { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
            Ok((status, Json(report)).into_response())
        })
        .await
}
