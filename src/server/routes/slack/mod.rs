//! `POST /v1/slack`: a slash command that validates or explains what was pasted.

mod paste;
mod signature;
mod snippet;

use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use stackvet::{Budget, Explanation, Format, OwnRule};
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use crate::server::caller::Caller;
use crate::server::openapi::Refusals;
use crate::server::payload::Payload;
use crate::server::problem::{Code, Problem};
use crate::server::state::App;
use crate::server::submission::{Envelope, Options, field, refuse_fail_on};
use snippet::Snippet;

/// Slack gives up after 3 s, and the network needs some of them.
const DEADLINE: Duration = Duration::from_millis(2_500);

/// The body is read before anyone has proved who they are. No message of Slack's comes near this size.
const BODY_BYTES: usize = 1 << 20;

/// Under Slack's 3,000 for a section.
const NOTICE_CHARACTERS: usize = 2_900;

const USAGE: &str = "After the command, paste a CloudFormation template or one resource to have it checked, or an error \
    text or a log to have it explained. A code block keeps the indentation. A rule's id or a cfn-lint id gets its page.";

const ONLY_A_PART: &str = "Checked as a part of a template: names that it does not declare were not judged.";

/// Slack's form. Its other fields are passed over.
#[derive(ToSchema)]
#[schema(as = SlashCommand)]
struct Command {
    /// What followed the command.
    #[schema(required = false)]
    text: String,
    /// Slack is only checking the certificate, and sends no signature.
    #[schema(value_type = String, required = false, example = "1")]
    ssl_check: bool,
}

impl Command {
    fn parse(form: &[u8]) -> Self {
        Self {
            text: field(form, "text").unwrap_or_default().into(),
            ssl_check: field(form, "ssl_check").as_deref() == Some("1"),
        }
    }
}

/// Answer a Slack slash command
///
/// Validates the template or the resource that was pasted, or explains the error or the rule's id. Slack's signature
/// stands in for a token.
#[utoipa::path(
    post, path = "/v1/slack", tag = "Integrations",
    params(
        ("X-Slack-Signature" = Option<String>, Header, nullable = false, description = "`v0=` and the request's HMAC."),
        ("X-Slack-Request-Timestamp" = Option<String>, Header, nullable = false, description = "Unix time."),
    ),
    request_body(content = Command, content_type = "application/x-www-form-urlencoded"),
    responses(
        (status = 200, description = "A message in Block Kit, which only the sender sees.", body = Object),
        (status = 404, description = "No signing secret is configured.", body = Problem, content_type = "application/problem+json"),
        Refusals,
    ),
)]
pub async fn slack(State(app): State<App>, request: Request) -> Result<Response, Problem> {
    let deadline = Instant::now() + DEADLINE;
    let caller = Caller::without_token(&app);
    let Some(secret) = &caller.config().server.slack_signing_secret else {
        return Err(Problem::new(Code::NotFound, "the slash command is off: no Slack signing secret is configured"));
    };
    refuse_fail_on(request.uri().query())?;
    let (parts, body) = request.into_parts();
    let payload = Payload::read_up_to(BODY_BYTES, &parts.headers, body, &caller).await?;
    let Command { text, ssl_check } = Command::parse(&payload.bytes);
    if ssl_check {
        return Ok(Json(json!({})).into_response());
    }
    signature::verify(secret, &parts.headers, &payload.bytes, jiff::Timestamp::now())?;

    // For any status but 200, Slack shows the sender only that the command failed.
    let work = caller.run(text.len(), move |caller, budget| answer(&text, caller, budget));
    let mut message = match timeout_at(deadline, work).await {
        Ok(Ok(message)) => message,
        Ok(Err(problem)) => notice(&format!("Not checked: {}", problem.detail)),
        Err(_elapsed) => notice("Not checked: there was no result within the three seconds that Slack waits."),
    };
    message["response_type"] = "ephemeral".into();
    Ok(Json(message).into_response())
}

fn answer(text: &str, caller: &Caller, budget: &Budget) -> Result<Value, Problem> {
    let text = paste::restore(text);
    let blocks = paste::code_blocks(&text);
    let Some(&first) = blocks.iter().find(|block| !matches!(block.trim(), "" | "help")) else {
        return Ok(notice(USAGE));
    };
    let validate = |template: &str| Envelope::bare(template).into_job(Options::default(), caller, budget)?.validate();
    if let Some(template) = blocks.iter().find(|block| has_key(block, &["Resources", "AWSTemplateFormatVersion"])) {
        return message(&Format::Slack.render(&validate(template)?));
    }
    if let Some(snippet) = blocks.iter().find_map(|block| Snippet::new(block)) {
        let mut report = validate(&snippet.template)?;
        snippet.narrow(&mut report);
        let mut message = message(&Format::Slack.render(&report))?;
        if let Some(blocks) = message["blocks"].as_array_mut() {
            blocks.push(json!({"type": "context", "elements": [{"type": "plain_text", "text": ONLY_A_PART}]}));
        }
        return Ok(message);
    }
    if let Some(page) = Explanation::of_id(first.trim()) {
        return message(&page.render_for_slack());
    }
    if let Some(OwnRule { id, summary, explanation, cure, .. }) = caller.pack(None)?.own_rule(first.trim()) {
        return Ok(notice(&[id, summary, explanation, cure].join("\n")));
    }
    let explanation = stackvet::explain(&text, None)?;
    // A piece of a template is not an error text that nobody knows.
    if !explanation.known && explanation.first_failure.is_none() && has_key(first, &["Type", "Properties", "Outputs"]) {
        return message(&Format::Slack.render(&validate(first)?));
    }
    message(&explanation.render_for_slack())
}

fn message(json: &str) -> Result<Value, Problem> {
    serde_json::from_str(json).map_err(|_| Problem::internal())
}

fn has_key(text: &str, names: &[&str]) -> bool {
    snippet::entries(text).any(|(key, _)| names.contains(&key))
}

/// Slack reads no mention or link in `plain_text`.
fn notice(text: &str) -> Value {
    let text: String = text.chars().take(NOTICE_CHARACTERS).collect();
    json!({"text": "stackvet", "blocks": [{"type": "section", "text": {"type": "plain_text", "text": text}}]})
}
