//! Refusals, in the shape and with the codes that AWS clients parse and retry on.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use stackvet::{Finding, inert_line};

use super::xml::Xml;
use crate::server::problem::{Code, Problem};

/// Clients print the whole message, and a terminal has room for about this many.
const MOST_ERRORS: usize = 20;

pub enum Fault {
    /// The template, or the call, is wrong.
    Invalid(String),
    UnknownAction(String),
    /// The service refuses the request, as it would on any route.
    Refused(Problem),
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl Fault {
    /// A line for each error. `total` counts those past the report's limit too.
    pub fn errors(errors: &[&Finding], total: usize) -> Self {
        let mut lines: Vec<_> = errors.iter().take(MOST_ERRORS).map(|error| inert_line(&line(error))).collect();
        if total > lines.len() {
            lines.push(format!("... and {} more; `POST /v1/validate` lists them", total - lines.len()));
        }
        Self::Invalid(lines.join("\n"))
    }

    pub fn respond(self, request_id: &str) -> Response {
        let answer = |status: StatusCode, code: &str, message: &str| {
            let party = if status.is_server_error() { "Receiver" } else { "Sender" };
            let error = [Xml::text("Type", party), Xml::text("Code", code), Xml::text("Message", message)];
            let body = [Xml::element("Error", error), Xml::text("RequestId", request_id)];
            (status, Xml::root("ErrorResponse", body)).into_response()
        };
        match self {
            Self::Invalid(message) => answer(StatusCode::BAD_REQUEST, "ValidationError", &message),
            Self::UnknownAction(message) => answer(StatusCode::BAD_REQUEST, "InvalidAction", &inert_line(&message)),
            Self::Refused(problem) => {
                let mut message = inert_line(&problem.detail);
                if problem.code == Code::Unauthorized {
                    message += "; set AWS_SESSION_TOKEN to your stackvet token";
                }
                let mut response = answer(problem.code.status(), aws_code(problem.code), &message);
                problem.annotate(&mut response);
                response
            }
        }
    }
}

/// CloudFormation's text comes first, for the scripts that match on it.
fn line(error: &Finding) -> String {
    let help = error.help.as_ref().map(|help| format!(". {help}")).unwrap_or_default();
    let ours = format!("line {}, column {}: {}{help}", error.location.line, error.location.column, error.message);
    match &error.aws_error {
        Some(theirs) => format!("{theirs} ({ours})"),
        None => ours,
    }
}

fn aws_code(code: Code) -> &'static str {
    match code {
        Code::Unauthorized => "InvalidClientTokenId",
        Code::PackForbidden => "AccessDenied",
        Code::RateLimited => "Throttling",
        Code::SlowClient => "RequestTimeout",
        Code::Overloaded | Code::DeadlineExceeded => "ServiceUnavailable",
        Code::Internal => "InternalFailure",
        _ => "ValidationError",
    }
}
