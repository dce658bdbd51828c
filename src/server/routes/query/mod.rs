//! `POST /`: the two actions of CloudFormation's Query API that need no account.

mod call;
mod fault;
mod result;
mod xml;

use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::HeaderName;
use axum::response::{IntoResponse, Response};
use stackvet::{Budget, Finding, Region, Report, Severity};

use crate::server::caller::Caller;
use crate::server::observe::RequestId;
use crate::server::payload::Payload;
use crate::server::problem::Problem;
use crate::server::state::App;
use crate::server::submission::{Envelope, Options, refuse_fail_on};
use call::{Action, Call};
use fault::Fault;
use xml::Xml;

/// Stand in for `aws cloudformation validate-template`
///
/// Answers `ValidateTemplate` and `GetTemplateSummary` for any AWS client, in the region that the client signs for.
/// The signature is not checked. A token goes in `AWS_SESSION_TOKEN`.
#[utoipa::path(
    post, path = "/", tag = "Integrations", security((), ("aws_session_token" = [])),
    request_body(content = Call, content_type = "application/x-www-form-urlencoded"),
    responses(
        (status = 200, description = "The template has no error.", body = String, content_type = "text/xml"),
        (status = 400, description = "`ValidationError` or `InvalidAction`.", body = String, content_type = "text/xml"),
        (status = "default", description = "Another refusal, with AWS's code.", body = String, content_type = "text/xml"),
    ),
)]
pub async fn query(State(app): State<App>, Extension(id): Extension<RequestId>, request: Request) -> Response {
    let response = match serve(&app, request).await {
        Ok((action, result)) => {
            let metadata = Xml::element("ResponseMetadata", [Xml::text("RequestId", id.as_str())]);
            Xml::root(&format!("{action:?}Response"), [result, metadata]).into_response()
        }
        Err(fault) => fault.respond(id.as_str()),
    };
    ([(HeaderName::from_static("x-amzn-requestid"), id.as_str())], response).into_response()
}

async fn serve(app: &App, request: Request) -> Result<(Action, Xml), Fault> {
    let (mut parts, body) = request.into_parts();
    let caller = Caller::from_request_parts(&mut parts, app).await?;
    refuse_fail_on(parts.uri.query())?;
    let region = call::signing_region(&parts.headers, app.registry);
    let payload = Payload::read(&parts.headers, body, &caller).await?;
    caller.run(payload.bytes.len(), move |caller, budget| Ok(answer(&payload, region, caller, budget))).await?
}

fn answer(payload: &Payload, region: Option<Region>, caller: &Caller, budget: &Budget) -> Result<(Action, Xml), Fault> {
    let Call { action, template_body, allows_unknown_types } = Call::parse(&payload.bytes)?;
    let mut envelope = Envelope::bare(template_body);
    envelope.regions.extend(region.map(|region| region.name().to_owned()));
    let job = envelope.into_job(Options::default(), caller, budget)?;
    let report = job.validate()?;
    let unknown_types = judge(&report, allows_unknown_types)?;
    let template = stackvet::describe(&job.request, budget).map_err(Problem::from)?.templates.pop().unwrap_or_default();
    let result = match action {
        Action::ValidateTemplate => result::validation(&template),
        Action::GetTemplateSummary => result::summary(&template, &unknown_types, job.request.registry),
    };
    Ok((action, result))
}

/// Fails on any error but an unknown resource type that is allowed, and gives those types.
fn judge(report: &Report, allows_unknown_types: bool) -> Result<Vec<&str>, Fault> {
    let (mut errors, mut unknown_types) = (Vec::new(), Vec::new());
    for finding in report.findings.iter().filter(|finding| finding.severity == Severity::Error) {
        match unknown_type(finding) {
            Some(type_name) if allows_unknown_types => unknown_types.push(type_name),
            _ => errors.push(finding),
        }
    }
    let total = report.summary.errors - unknown_types.len();
    if total > 0 {
        return Err(Fault::errors(&errors, total));
    }
    unknown_types.sort_unstable();
    unknown_types.dedup();
    Ok(unknown_types)
}

/// Several rules find types that CloudFormation does not know, and it has one text for them all.
fn unknown_type(finding: &Finding) -> Option<&str> {
    finding.aws_error.as_deref()?.split_once("Unrecognized resource types: [")?.1.strip_suffix(']')
}
