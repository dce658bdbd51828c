//! `GET /v1/rules`: the catalogue.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use serde::Serialize;
use stackvet::{Category, Constraint, EvidenceKind, Example, OwnRule, Rule, RuleDefinition, Severity};
use utoipa::ToSchema;

use crate::server::caller::Caller;
use crate::server::problem::{Code, Problem, quoted};
use crate::server::state::App;
use crate::server::submission::field;

/// Every built-in rule, and the own rules of the pack that was asked for.
#[derive(Serialize, ToSchema)]
pub struct Catalogue {
    /// Sorted by id.
    rules: Vec<RulePage>,
}

/// One kind of mistake.
#[derive(Serialize, ToSchema)]
pub struct RulePage {
    /// The name that findings, packs and silencers use.
    id: String,
    category: Category,
    /// The gravest that its findings get, unless a pack says otherwise.
    severity: Severity,
    /// One sentence on what is wrong.
    summary: String,
    /// Why AWS refuses it, or why it matters.
    explanation: String,
    /// What to do about it.
    cure: String,
    /// AWS's own texts for the mistake, with `{}` for each part that varies.
    aws_errors: Vec<&'static str>,
    /// Whose texts those are, if there are any: `AWS` or `Terraform`.
    #[serde(skip_serializing_if = "Option::is_none")]
    refused_by: Option<&'static str>,
    /// The ids of the cfn-lint rules whose check this one makes.
    cfn_lint: &'static [&'static str],
    /// Addresses of the documents or reports that show what AWS does.
    sources: &'static [&'static str],
    example: Example,
    /// Its single facts, sorted by id.
    constraints: Vec<ConstraintEntry>,
    /// For a pack's own rule, the pack as `name@version`. Such a rule has only the words that its author wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pack: Option<String>,
    /// For a pack's own rule, whether nothing in a request can silence it.
    #[serde(skip_serializing_if = "Option::is_none")]
    locked: Option<bool>,
    /// For a pack's own rule, its Guard source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    definitions: Vec<RuleDefinition>,
}

/// One fact that a rule checks.
#[derive(Serialize, ToSchema)]
pub struct ConstraintEntry {
    /// What findings give as `constraint`. Packs and silencers take it as they take a rule's id.
    id: String,
    /// The gravest that its findings get, unless a pack says otherwise.
    severity: Severity,
    /// The version of a built-in pack that brought it.
    since: String,
    evidence: EvidenceEntry,
}

/// What a constraint rests on.
#[derive(Serialize, ToSchema)]
pub struct EvidenceEntry {
    kind: EvidenceKind,
    /// Where to read it. The kind `none` has no source.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// Further recorded refusals that it catches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    confirmed_by: Vec<String>,
}

impl From<&Constraint> for ConstraintEntry {
    fn from(constraint: &Constraint) -> Self {
        let evidence = constraint.evidence;
        Self {
            id: constraint.id(),
            severity: constraint.severity(),
            since: constraint.since(),
            evidence: EvidenceEntry {
                kind: evidence.kind(),
                source: evidence.source().map(String::from),
                confirmed_by: constraint.confirmed_by(),
            },
        }
    }
}

impl From<&Rule> for RulePage {
    fn from(rule: &Rule) -> Self {
        let &Rule { id, category, severity, summary, explanation, cure, cfn_lint, sources, .. } = rule;
        let aws_errors = rule.aws_errors();
        Self {
            id: id.to_owned(),
            category,
            severity,
            summary: summary.to_owned(),
            explanation: explanation.to_owned(),
            cure: cure.to_owned(),
            refused_by: if aws_errors.is_empty() { None } else { Some(rule.refused_by()) },
            aws_errors,
            cfn_lint,
            sources,
            example: rule.example(),
            constraints: rule.constraints().into_iter().map(ConstraintEntry::from).collect(),
            pack: None,
            locked: None,
            definitions: Vec::new(),
        }
    }
}

impl From<OwnRule> for RulePage {
    fn from(rule: OwnRule) -> Self {
        let OwnRule { id, pack, severity, locked, summary, explanation, cure, definitions, .. } = rule;
        Self {
            id,
            category: Category::Policy,
            severity,
            summary,
            explanation,
            cure,
            aws_errors: Vec::new(),
            refused_by: None,
            cfn_lint: &[],
            sources: &[],
            example: Example::default(),
            constraints: Vec::new(),
            pack: Some(pack),
            locked: Some(locked),
            definitions,
        }
    }
}

/// List the rules
///
/// The built-in rules need no token. A pack's own rules need one that may use the pack.
#[utoipa::path(
    get, path = "/v1/rules", tag = "Catalogue", security((), ("token" = [])),
    params(("pack" = Option<String>, Query, description = "Add this pack's own rules: `name@version`, or `name` for the newest.")),
    responses(
        (status = 200, description = "The catalogue.", body = Catalogue),
        (status = 400, description = "There is no such pack.", body = Problem, content_type = "application/problem+json"),
        (status = 401, description = "A pack is named, and the token is missing or not known.", body = Problem, content_type = "application/problem+json"),
        (status = 403, description = "The token is tied to other packs.", body = Problem, content_type = "application/problem+json"),
        (status = 429, description = "The token has used up its rate.", body = Problem, content_type = "application/problem+json"),
    ),
)]
pub async fn list_rules(State(app): State<App>, mut parts: Parts) -> Result<Json<Catalogue>, Problem> {
    let mut rules: Vec<RulePage> = Rule::all().iter().map(|&rule| rule.into()).collect();
    if let Some(wanted) = wanted_pack(&parts) {
        let pack = Caller::from_request_parts(&mut parts, &app).await?.pack(Some(&wanted))?;
        rules.extend(pack.own_rules().into_iter().map(RulePage::from));
        rules.sort_by(|a, b| a.id.cmp(&b.id));
    }
    Ok(Json(Catalogue { rules }))
}

/// Show one rule
///
/// A built-in rule needs no token. A pack's own rule is looked for in the caller's default pack, and then in the
/// others that the caller may use, the newest version first.
#[utoipa::path(
    get, path = "/v1/rules/{id}", tag = "Catalogue", security((), ("token" = [])),
    params(
        ("id" = String, Path, description = "The rule's id, as a finding gives it.", example = "unknown-property"),
        ("pack" = Option<String>, Query, description = "The only pack in which to look for a pack's own rule."),
    ),
    responses(
        (status = 200, description = "The rule.", body = RulePage),
        (status = 400, description = "There is no such pack.", body = Problem, content_type = "application/problem+json"),
        (status = 401, description = "A pack is named, and the token is missing or not known.", body = Problem, content_type = "application/problem+json"),
        (status = 403, description = "The token is tied to other packs.", body = Problem, content_type = "application/problem+json"),
        (status = 404, description = "No rule that the caller may see has that id.", body = Problem, content_type = "application/problem+json"),
        (status = 429, description = "The token has used up its rate.", body = Problem, content_type = "application/problem+json"),
    ),
)]
pub async fn get_rule(
    State(app): State<App>,
    id: Result<Path<String>, PathRejection>,
    mut parts: Parts,
) -> Result<Json<RulePage>, Problem> {
    let id = id.map(|Path(id)| id).unwrap_or_default();
    if let Some(rule) = Rule::find(&id) {
        return Ok(Json(rule.into()));
    }
    // The answer is the same whether or not somebody else's pack has the rule.
    let missing = |more: &str| {
        Problem::new(Code::NotFound, format!("there is no rule {}; `/v1/rules` lists them{more}", quoted(&id)))
    };
    let wanted = wanted_pack(&parts);
    let caller = match Caller::from_request_parts(&mut parts, &app).await {
        Err(problem) if problem.code == Code::Unauthorized && wanted.is_none() => {
            return Err(missing(", and a pack's own rules need a known token"));
        }
        caller => caller?,
    };
    let mut packs = vec![caller.pack(wanted.as_deref())?];
    if wanted.is_none() {
        packs.extend(caller.config().packs.all().iter().rev().filter_map(|pack| caller.pack(Some(&pack.label())).ok()));
    }
    packs.iter().find_map(|pack| pack.own_rule(&id)).map(|rule| Json(rule.into())).ok_or_else(|| missing(""))
}

fn wanted_pack(parts: &Parts) -> Option<String> {
    field(parts.uri.query()?.as_bytes(), "pack").map(String::from)
}
