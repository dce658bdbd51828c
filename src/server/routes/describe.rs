//! `POST /v1/describe`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use stackvet::Description;

use crate::server::openapi::Refusals;
use crate::server::problem::Problem;
use crate::server::submission::{Envelope, Options, Submission};

/// Describe templates
///
/// Gives what a launch form needs: each template's parameters, outputs, capabilities and resources, after its
/// transforms, even where it has errors.
#[utoipa::path(
    post, path = "/v1/describe", tag = "Validation",
    params(Options), request_body = Envelope, security((), ("token" = [])),
    responses((status = 200, description = "The templates.", body = Description), Refusals),
)]
pub async fn describe(submission: Submission) -> Result<Response, Problem> {
    submission.run(|job| Ok(Json(stackvet::describe(&job.request, job.budget)?).into_response())).await
}
