//! `GET /v1/packs`: the loaded packs. They are a team's policy, so a caller sees only those that it may use.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use serde::Serialize;
use stackvet::{PackDetails, PackSummary};
use utoipa::ToSchema;

use crate::server::caller::Caller;
use crate::server::problem::{Code, Problem};

/// The packs that the caller may use.
#[derive(Serialize, ToSchema)]
pub struct PackList {
    /// The pack for the caller's requests that name none, as `name@version`.
    default: String,
    /// Sorted by name and version.
    packs: Vec<PackSummary>,
}

/// List the rule packs
#[utoipa::path(
    get, path = "/v1/packs", tag = "Catalogue", security((), ("token" = [])),
    responses(
        (status = 200, description = "Every version of every pack.", body = PackList),
        (status = 401, description = "The token is missing or not known.", body = Problem, content_type = "application/problem+json"),
    ),
)]
pub async fn list_packs(caller: Caller) -> Result<Json<PackList>, Problem> {
    let usable = caller.config().packs.all().iter().filter(|pack| caller.pack(Some(&pack.label())).is_ok());
    Ok(Json(PackList { default: caller.pack(None)?.label(), packs: usable.map(|pack| pack.summary()).collect() }))
}

/// Show one rule pack
#[utoipa::path(
    get, path = "/v1/packs/{pack}", tag = "Catalogue", security((), ("token" = [])),
    params(("pack" = String, Path, description = "`name@version`, or `name` for the newest.", example = "security@1")),
    responses(
        (status = 200, description = "What the pack enforces.", body = PackDetails),
        (status = 401, description = "The token is missing or not known.", body = Problem, content_type = "application/problem+json"),
        (status = 403, description = "The token is tied to other packs.", body = Problem, content_type = "application/problem+json"),
        (status = 404, description = "There is no such pack.", body = Problem, content_type = "application/problem+json"),
    ),
)]
pub async fn get_pack(caller: Caller, pack: Result<Path<String>, PathRejection>) -> Result<Json<PackDetails>, Problem> {
    let wanted = pack.map(|Path(wanted)| wanted).unwrap_or_default();
    match caller.pack(Some(&wanted)) {
        Ok(pack) => Ok(Json(pack.details())),
        Err(problem) if problem.code == Code::UnknownPack => Err(Problem::new(Code::NotFound, problem.detail)),
        Err(problem) => Err(problem),
    }
}
