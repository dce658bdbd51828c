//! Reads a call of the Query API.

use axum::http::{HeaderMap, header};
use stackvet::{Region, Registry};
use utoipa::ToSchema;

use super::fault::Fault;
use crate::server::problem::quoted;
use crate::server::submission::field;

const LENIENT: &str = "TemplateSummaryConfig.TreatUnrecognizedResourceTypesAsWarnings";

/// The actions that need no account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ToSchema)]
#[schema(as = QueryAction)]
pub enum Action {
    ValidateTemplate,
    GetTemplateSummary,
}

/// A call of the CloudFormation Query API. Other fields, such as `Version`, are passed over.
#[derive(ToSchema)]
#[schema(as = QueryCall, rename_all = "PascalCase")]
pub struct Call {
    pub action: Action,
    /// The template.
    #[schema(example = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n")]
    pub template_body: String,
    /// With `GetTemplateSummary`, lists unknown resource types under `Warnings` and does not fail for them.
    #[schema(rename = "TemplateSummaryConfig.TreatUnrecognizedResourceTypesAsWarnings", required = false)]
    pub allows_unknown_types: bool,
}

impl Call {
    pub fn parse(form: &[u8]) -> Result<Self, Fault> {
        let action = match field(form, "Action").as_deref() {
            Some("ValidateTemplate") => Action::ValidateTemplate,
            Some("GetTemplateSummary") => Action::GetTemplateSummary,
            other => return Err(unknown_action(other)),
        };
        let template_body = field(form, "TemplateBody");
        // Given both, ValidateTemplate reads the body, and GetTemplateSummary refuses.
        if template_body.is_none() || action == Action::GetTemplateSummary {
            let in_account = ["TemplateURL", "StackName", "StackSetName"];
            if let Some(name) = in_account.into_iter().find(|name| field(form, name).is_some()) {
                return Err(Fault::Invalid(format!(
                    "{name} is not supported: stackvet fetches nothing and knows no account. Send TemplateBody alone."
                )));
            }
        }
        let is_lenient = field(form, LENIENT).map_or(Ok(false), |value| value.parse());
        let is_lenient = is_lenient.map_err(|_| Fault::Invalid(format!("{LENIENT} must be true or false")))?;
        Ok(Self {
            action,
            template_body: template_body.ok_or_else(|| Fault::Invalid("TemplateBody is missing".to_owned()))?.into(),
            allows_unknown_types: action == Action::GetTemplateSummary && is_lenient,
        })
    }
}

fn unknown_action(action: Option<&str>) -> Fault {
    Fault::UnknownAction(match action {
        Some(action) => format!("stackvet answers ValidateTemplate and GetTemplateSummary, not {}", quoted(action)),
        None => "the form has no `Action`; a bare template goes to `POST /v1/validate`".to_owned(),
    })
}

/// The region that the client signed for, as in `Credential=KEY/20261231/eu-west-1/cloudformation/aws4_request`.
/// One that AWS does not run, such as `local`, stands for none.
pub fn signing_region(headers: &HeaderMap, registry: &'static Registry) -> Option<Region> {
    let authorization = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scope, _) = authorization.split_once("/cloudformation/aws4_request")?;
    registry.region(scope.rsplit('/').next()?)
}
