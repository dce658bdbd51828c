//! What a client or a customization needs its pool to have: scopes, identity providers and a domain.

use super::{CLIENT, CUSTOMIZATION, POOL};
use crate::catalogue::{coded, rule};
use crate::eval::{Data, Resource, Value};
use crate::rules::api::names::Names;
use crate::rules::{StackCx, check};

const STANDARD_SCOPES: [&str; 5] = ["openid", "email", "phone", "profile", "aws.cognito.signin.user.admin"];
const INVALID_SCOPE: &str = "Invalid scope requested: {}";

rule!(MISSING_PART {
    id: "cognito-missing-part",
    constraint: ("scope-is-standard", preflight("pf-cognito-oauth-scopes-unknown").says(&[INVALID_SCOPE])),
    summary: "A scope, an identity provider or a domain is used, but the user pool does not have it.",
    explanation: "A pool that a template creates starts with only the parts that the template gives it. A part that is added by other means lets an update pass, but not a first deployment.",
    cure: "Use a standard scope, or write a resource server's as `identifier/name`.",
    example: "
          Resources:
            Web:
              Type: AWS::Cognito::UserPoolClient
              Properties:
                UserPoolId: !ImportValue pool
        -       AllowedOAuthScopes: [openid, offline]
        +       AllowedOAuthScopes: [openid]
    ",
});

check!(Resource, [CLIENT], [MISSING_PART], |cx, client| {
    for (scope, name) in client.texts("AllowedOAuthScopes/*") {
        if !name.is_empty() && !name.contains('/') && !STANDARD_SCOPES.contains(&name) {
            let message = format!("`AllowedOAuthScopes` has {}, which is not a standard scope", scope.shown());
            cx.report(&MISSING_PART, scope, message).aws(&[name]).suggest_name(cx.files(), name, STANDARD_SCOPES);
        }
    }
});

// These three only warn, since another stack or a person may have added the part to a live pool.
coded!(SCOPE_EXISTS {
    rule: MISSING_PART,
    name: "scope-exists",
    evidence: preflight("pf-cognito-oauth-scopes-unknown").says(&[INVALID_SCOPE]),
    severity: Warning,
    help: "Declare it in an `AWS::Cognito::UserPoolResourceServer`.",
    example: "
          Resources:
            Users: {Type: AWS::Cognito::UserPool}
            Api:
              Type: AWS::Cognito::UserPoolResourceServer
              Properties: {UserPoolId: !Ref Users, Identifier: shop, Scopes: [{ScopeName: read}]}
            Web:
              Type: AWS::Cognito::UserPoolClient
        -     Properties: {UserPoolId: !Ref Users, AllowedOAuthScopes: [api/list]}
        +     Properties: {UserPoolId: !Ref Users, AllowedOAuthScopes: [shop/read]}
    ",
});

coded!(PROVIDER_EXISTS {
    rule: MISSING_PART,
    name: "provider-exists",
    evidence: preflight("pf-cognito-supported-identity-providers-exists"),
    severity: Warning,
    help: "Declare it as an `AWS::Cognito::UserPoolIdentityProvider`, and name it here with `Ref`.",
    example: "
          Resources:
            Users: {Type: AWS::Cognito::UserPool}
            Web:
              Type: AWS::Cognito::UserPoolClient
        -     Properties: {UserPoolId: !Ref Users, SupportedIdentityProviders: [COGNITO, Google]}
        +     Properties: {UserPoolId: !Ref Users, SupportedIdentityProviders: [COGNITO]}
    ",
});

coded!(DOMAIN_EXISTS {
    rule: MISSING_PART,
    name: "domain-exists",
    evidence: preflight("pf-cognito-ui-customization-requires-domain")
        .says(&["A domain must be associated with this user pool."]),
    severity: Warning,
    help: "Add an `AWS::Cognito::UserPoolDomain`, and wait for it with `DependsOn`.",
    example: "
          Resources:
            Users: {Type: AWS::Cognito::UserPool}
        +   Pages: {Type: AWS::Cognito::UserPoolDomain, Properties: {UserPoolId: !Ref Users, Domain: shop}}
        >   Looks: {Type: AWS::Cognito::UserPoolUICustomizationAttachment, Properties: {UserPoolId: !Ref Users}}
    ",
});

check!(Stack, [POOL], [MISSING_PART], check_parts);

fn check_parts(cx: &StackCx) {
    if cx.template.resources.iter().any(|resource| may_add_parts(resource.type_name)) {
        return;
    }
    for pool in cx.session.budget.until_stopped(cx.stack.resources_of(POOL)) {
        let scopes = Names::of_values(cx, custom_scopes(cx, pool));
        let providers = parts(cx, pool, "AWS::Cognito::UserPoolIdentityProvider");
        let providers = Names::of_values(cx, providers.iter().flat_map(|provider| provider.at("ProviderName")));
        for (id, client) in users(cx, pool, CLIENT) {
            let custom = client.texts("AllowedOAuthScopes/*").filter(|(_, name)| name.contains('/'));
            let foreign = client.texts("SupportedIdentityProviders/*").filter(|&(_, name)| name != "COGNITO");
            let wanted = custom.map(|it| (it, &scopes, &SCOPE_EXISTS));
            for ((used, name), known, broken) in wanted.chain(foreign.map(|it| (it, &providers, &PROVIDER_EXISTS))) {
                let message =
                    || format!("`{}` has {}, which nothing here adds to `{}`", used.name, used.shown(), pool.name);
                if let Some(mut finding) = known.require(cx, broken, (used, name), message) {
                    finding.given(id).aws(&[name]);
                }
            }
        }
        if parts(cx, pool, "AWS::Cognito::UserPoolDomain").is_empty() {
            for (id, _) in users(cx, pool, CUSTOMIZATION) {
                let message =
                    format!("`UserPoolId` is `{}`, to which nothing here adds a domain with pages to style", pool.name);
                cx.report_use(&DOMAIN_EXISTS, id, message);
            }
        }
    }
}

fn may_add_parts(type_name: &str) -> bool {
    !type_name.starts_with("AWS::") || type_name.starts_with("AWS::CloudFormation::")
}

/// The resources of a type that may belong to the pool.
fn parts<'a>(cx: &StackCx<'a>, pool: &Resource, type_name: &str) -> Vec<&'a Resource<'a>> {
    let may_be_own = |id: Value| cx.target(id).is_none_or(|other| other.index == pool.index || other.type_name != POOL);
    cx.stack.resources_of(type_name).filter(|part| part.at("UserPoolId").into_iter().any(may_be_own)).collect()
}

/// The resources of a type that surely belong to the pool, each with its reference to the pool.
fn users<'a>(cx: &StackCx<'a>, pool: &Resource, type_name: &str) -> Vec<(Value<'a>, &'a Resource<'a>)> {
    let mut found = Vec::new();
    for user in cx.stack.resources_of(type_name) {
        let ids = cx.targets(&user.properties, "UserPoolId", POOL);
        found.extend(ids.into_iter().filter(|(_, other)| other.index == pool.index).map(|(id, _)| (id, user)));
    }
    found
}

/// The scopes of the pool's resource servers, as `server/scope`. A scope is unknown if either part is.
fn custom_scopes<'a>(cx: &StackCx<'a>, pool: &Resource) -> Vec<Value<'a>> {
    let mut scopes = Vec::new();
    for server in parts(cx, pool, "AWS::Cognito::UserPoolResourceServer") {
        for identifier in server.at("Identifier") {
            for scope in server.at("Scopes/*/ScopeName") {
                let data = match identifier.text().zip(scope.text()) {
                    Some((server, name)) => Data::string(cx.session.arena.alloc_str(&format!("{server}/{name}"))),
                    None => Data::OPAQUE,
                };
                scopes.push(cx.narrow(scope.with(data), identifier.guard));
            }
        }
    }
    scopes
}
