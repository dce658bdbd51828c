//! Event APIs and their channel namespaces.

use super::{AUTHENTICATION, EVENT_API, NAMESPACE};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{coded, rule};
use crate::eval::Resource;
use crate::rules::api::names::Names;
use crate::rules::api::requirement::{Named, at_most_of};
use crate::rules::{Cx, check, constraints};

const PROVIDERS: &str = "EventConfig/AuthProviders/*";
const PROVIDED: &str = "EventConfig/AuthProviders/*/AuthType";

const fn once(kind: &'static [&'static str]) -> Named {
    at_most_of(1, PROVIDED, kind).help("Remove this one.").named(
        "provider-is-given-once",
        preflight("pf-appsync-ev-auth-provider-duplicate-type")
            .says(&["Event API configuration contains a duplicate auth type."]),
    )
}

/// Only a warning: a GraphQL API takes several providers of these types, and the recorded refusal names no type.
const fn best_once(kind: &'static [&'static str]) -> Named {
    at_most_of(1, PROVIDED, kind)
        .warns()
        .help("AppSync may refuse a second one.")
        .named("issuer-is-given-once", preflight("pf-appsync-ev-auth-provider-duplicate-type"))
}

#[rustfmt::skip]
constraints!([EVENT_API], AUTHENTICATION, [
    requires(&["CognitoConfig"]).within(PROVIDERS).when(Is("AuthType", &["AMAZON_COGNITO_USER_POOLS"])).help("Add it.")
        .named("event-user-pool-needs-config", preflight("pf-appsync-ev-auth-provider-cognito-requires-config")),
    requires(&["LambdaAuthorizerConfig"]).within(PROVIDERS).when(Is("AuthType", &["AWS_LAMBDA"])).help("Add it.")
        .named("event-lambda-needs-config", preflight("pf-appsync-ev-auth-provider-lambda-requires-config")),
    requires(&["OpenIDConnectConfig"]).within(PROVIDERS).when(Is("AuthType", &["OPENID_CONNECT"])).help("Add it.")
        .named("event-openid-needs-config", preflight("pf-appsync-ev-auth-provider-oidc-requires-config")),
    once(&["API_KEY"]),
    once(&["AWS_IAM"]),
    once(&["AWS_LAMBDA"]),
    best_once(&["AMAZON_COGNITO_USER_POOLS"]),
    best_once(&["OPENID_CONNECT"]),
]);

coded!(MODE_IS_PROVIDED {
    rule: AUTHENTICATION,
    name: "mode-has-provider",
    evidence: preflight(
        "pf-appsync-ev-connection-auth-mode-in-providers pf-appsync-ev-publish-auth-mode-in-providers \
         pf-appsync-ev-subscribe-auth-mode-in-providers pf-appsync-ns-auth-mode-in-api-providers"
    ),
    help: "Add it to the API's `AuthProviders`, or use one of those.",
    example: "
          Type: AWS::AppSync::Api
          Properties:
            EventConfig:
              AuthProviders: [{AuthType: AWS_IAM}]
        -     ConnectionAuthModes: [{AuthType: API_KEY}]
        +     ConnectionAuthModes: [{AuthType: AWS_IAM}]
    ",
});

const API_MODES: [&str; 3] = [
    "EventConfig/ConnectionAuthModes/*/AuthType",
    "EventConfig/DefaultPublishAuthModes/*/AuthType",
    "EventConfig/DefaultSubscribeAuthModes/*/AuthType",
];
const NAMESPACE_MODES: [&str; 2] = ["PublishAuthModes/*/AuthType", "SubscribeAuthModes/*/AuthType"];

check!(Resource, [EVENT_API], [AUTHENTICATION], |cx, api| check_modes(cx, api, api, &API_MODES));

check!(Resource, [NAMESPACE], [AUTHENTICATION], |cx, namespace| {
    if let Some(api) = namespace.get("ApiId").only().and_then(|id| cx.target(id))
        && api.type_name == EVENT_API
    {
        check_modes(cx, api, namespace, &NAMESPACE_MODES);
    }
});

fn check_modes(cx: &Cx, api: &Resource, user: &Resource, paths: &[&'static str]) {
    if api.lacks("EventConfig/AuthProviders") {
        return;
    }
    let provided = Names::of_values(cx, api.at(PROVIDED));
    for (mode, name) in paths.iter().flat_map(|path| user.texts(path)) {
        let message = || format!("`AuthType` is {}, which the `AuthProviders` of `{}` lack", mode.shown(), api.name);
        provided.require(cx, &MODE_IS_PROVIDED, (mode, name), message);
    }
}

rule!(pub(super) HANDLER {
    id: "appsync-channel-handler",
    summary: "A channel namespace's handler lacks its code or its function, or has its code twice.",
    explanation: "A `CODE` handler runs code that is given inline or in S3. A `DIRECT` one calls a Lambda data source.",
    cure: "Give the code in `CodeHandlers` or in `CodeS3Location`.",
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-appsync-channelnamespace.html"
    ],
    example: "
          Resources:
            News:
              Type: AWS::AppSync::ChannelNamespace
              Properties:
                ApiId: !ImportValue events-api
                Name: news
                CodeHandlers: 'export const onPublish = (ctx) => ctx.events'
        -       CodeS3Location: s3://example-artifacts/news.js
    ",
});

#[rustfmt::skip]
constraints!([NAMESPACE], HANDLER, [
    exclusive(&["CodeHandlers", "CodeS3Location"])
        .named("one-code", preflight("pf-appsync-ns-code-handlers-s3-exclusive")),
    requires_any(&["CodeHandlers", "CodeS3Location"]).when(Is("HandlerConfigs/*/Behavior", &["CODE"]))
        .named("needs-code", preflight("pf-appsync-ns-handler-code-requires-code-handlers")),
    // The refusal on record was also for a data source of another type.
    requires(&["Integration/LambdaConfig"]).within("HandlerConfigs/OnPublish").when(Is("Behavior", &["DIRECT"])).warns()
        .help("Add one with an `InvokeType`.")
        .named("direct-needs-config", preflight("pf-appsync-ns-handler-lambda-requires-config")),
    requires(&["Integration/LambdaConfig"]).within("HandlerConfigs/OnSubscribe").when(Is("Behavior", &["DIRECT"]))
        .warns().help("Add one with an `InvokeType`.")
        .named("direct-needs-config", preflight("pf-appsync-ns-handler-lambda-requires-config")),
]);
