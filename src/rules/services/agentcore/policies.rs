//! Cedar policies, and what AgentCore asks of a resource policy beyond the policy language.

use super::POLICY;
use crate::catalogue::{coded, rule};
use crate::eval::{Data, Resource, Value};
use crate::rules::api::document;
use crate::rules::iam::one_or_many;
use crate::rules::{Cx, check};

rule!(STATEMENT {
    id: "agentcore-policy",
    constraint: ("cedar-names-resource", preflight("pf-agentcore-policy-cedar-statement")),
    summary: "A Cedar policy or a resource policy is malformed, or wider than AgentCore takes.",
    explanation: "A Cedar statement is a `permit` or a `forbid` on a gateway, and a `permit` for everyone needs a condition. Each statement of a resource policy names the one resource that it is attached to.",
    cure: "Write `resource is AgentCore::Gateway`, or name one gateway with `resource ==`.",
    example: "
          Resources:
            Closed:
              Type: AWS::BedrockAgentCore::Policy
              Properties:
                Name: closed
                PolicyEngineId: !ImportValue engine
                Definition:
                  Cedar:
        -           Statement: forbid(principal, action, resource);
        +           Statement: forbid(principal, action, resource is AgentCore::Gateway);
    ",
});

coded!(IS_CEDAR {
    rule: STATEMENT,
    name: "is-cedar",
    evidence: preflight("pf-agentcore-policy-cedar-statement"),
    help: "Write it as `permit(principal, action, resource is AgentCore::Gateway) when { ... };`.",
    example: "
          Type: AWS::BedrockAgentCore::Policy
        - Properties: {Definition: {Cedar: {Statement: 'deny(principal, action, resource is AgentCore::Gateway);'}}}
        + Properties: {Definition: {Cedar: {Statement: 'forbid(principal, action, resource is AgentCore::Gateway);'}}}
    ",
});

coded!(NOT_OPEN {
    rule: STATEMENT,
    name: "permit-is-limited",
    evidence: preflight("pf-agentcore-policy-cedar-statement"),
    help: "Add a `when` clause or name the principal. If it is meant, set `ValidationMode: IGNORE_ALL_FINDINGS`.",
    example: "
          Type: AWS::BedrockAgentCore::Policy
          Properties:
        +   ValidationMode: IGNORE_ALL_FINDINGS
        >   Definition: {Cedar: {Statement: 'permit(principal, action, resource is AgentCore::Gateway);'}}
    ",
});

check!(Resource, [POLICY], [STATEMENT], |cx, policy| {
    for statement in policy.present("Definition/Cedar/Statement") {
        check_cedar(cx, policy, statement);
    }
});

/// Reads only the head of a statement: its effect, and the scope in the brackets after that.
fn check_cedar(cx: &Cx, policy: &Resource, statement: Value) {
    let text = statement.render();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n");
    let Some(code) = after_annotations(&code) else { return };
    let (effect, rest) = code.split_at(code.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(code.len()));
    // An unknown part is shown as `${…}`, and may hold anything.
    if code.is_empty() || rest.starts_with('$') {
        return;
    }
    if effect != "permit" && effect != "forbid" {
        cx.report(&IS_CEDAR, statement, "`Statement` does not start with `permit` or `forbid`");
        return;
    }
    let Some((scope, tail)) = rest.trim_start().strip_prefix('(').and_then(|it| it.split_once(')')) else { return };
    let is_open = |variable: &str| scope.split(',').any(|part| part.trim() == variable);
    if is_open("resource") {
        cx.report(&STATEMENT, statement, "`Statement` applies to any `resource`, but must be limited to gateways");
    } else if effect == "permit" && is_open("principal") && tail.trim() == ";" {
        for (mode, name) in policy.texts_or("ValidationMode", "FAIL_ON_ANY_FINDINGS") {
            if name == "FAIL_ON_ANY_FINDINGS" {
                cx.report(&NOT_OPEN, statement, "`Statement` permits every `principal`, with no condition").given(mode);
            }
        }
    }
}

/// None if an annotation is not of the plain form `@name("text")`.
fn after_annotations(code: &str) -> Option<&str> {
    let mut rest = code.trim_start();
    while let Some(annotation) = rest.strip_prefix('@') {
        let (name, after) = annotation.split_once("(\"")?;
        let (text, after) = after.split_once("\")")?;
        if name.contains(char::is_whitespace) || text.contains('\\') {
            return None;
        }
        rest = after.trim_start();
        if let Some(comment) = rest.strip_prefix("//") {
            rest = comment.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
    }
    Some(rest)
}

coded!(OWN_RESOURCE {
    rule: STATEMENT,
    name: "names-own-resource",
    evidence: preflight("pf-agentcore-resource-policy-document")
        .says(&["Policy statement block must contain exactly one resource ARN that matches the provided resource ARN"]),
    help: "Give `Resource` the ARN that `ResourceArn` has.",
    example: r#"
          Type: AWS::BedrockAgentCore::ResourcePolicy
          Properties:
            ResourceArn: arn:aws:bedrock-agentcore:us-east-1:111122223333:gateway/a
        -   Policy: '{"Statement": {"Resource": "*"}}'
        +   Policy: '{"Statement": {"Resource": "arn:aws:bedrock-agentcore:us-east-1:111122223333:gateway/a"}}'
    "#,
});

check!(Resource, ["AWS::BedrockAgentCore::ResourcePolicy"], [STATEMENT], check_resource_policy);

fn check_resource_policy(cx: &Cx, attachment: &Resource) {
    for written in attachment.present("Policy") {
        let policy = document::read(cx, written);
        if matches!(policy.data, Data::Map { members: [], is_open: false }) {
            cx.report(&OWN_RESOURCE, policy, "`Policy` has no `Statement`").help("Add one.").without_aws();
        }
        for named in one_or_many(policy.get("Statement")).flat_map(|statement| statement.present("Resource")) {
            if named.count().is_some_and(|(least, _)| least > 1) {
                cx.report(&OWN_RESOURCE, named, "`Resource` lists several ARNs, but must be the `ResourceArn` alone");
            } else {
                one_or_many(named).for_each(|arn| check_own_resource(cx, attachment, arn));
            }
        }
    }
}

fn check_own_resource(cx: &Cx, attachment: &Resource, arn: Value) {
    let Some(text) = arn.text() else { return };
    for own in attachment.present("ResourceArn") {
        if text == "*" || own.text().is_some_and(|own| own != text) {
            let message = format!("`Resource` is {}, but must equal `ResourceArn`", arn.shown());
            cx.report(&OWN_RESOURCE, arn, message).given(own);
        }
    }
}
