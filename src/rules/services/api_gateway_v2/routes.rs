//! Routes, by what their API's protocol allows.

use super::{API, AUTHORIZER, ByProtocol, INTEGRATION, ROUTE_KEY, ROUTE_KEY_WORDS, STAGE};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::services::parts::names_by_api;
use crate::rules::{Cx, StackCx, check, constraints, requirements};
use crate::words::quote;

const ROUTE: &str = "AWS::ApiGatewayV2::Route";
/// It reports the refusal of a last slash, and quotes AWS's guide on greedy variables.
const LAST_SLASH: &str = "https://github.com/storacha/w3infra/pull/166";

rule!(ROUTE_SETTINGS {
    id: "apigatewayv2-route",
    summary: "A route's key, target or authorization is one that API Gateway refuses.",
    explanation: "An HTTP route is a verb and a path, and a target is `integrations/` and an id. Authorization names an authorizer of its type, and in a WebSocket API stands only on `$connect`.",
    cure: "Set the property as the message says.",
    sources: &["https://docs.aws.amazon.com/apigatewayv2/latest/api-reference/apis-apiid-routes.html"],
    example: "
          Resources:
            Api:
              Type: AWS::ApiGatewayV2::Api
              Properties: {Name: orders, ProtocolType: HTTP}
            List:
              Type: AWS::ApiGatewayV2::Route
              Properties:
                ApiId: !Ref Api
        -       RouteKey: /orders
        +       RouteKey: GET /orders
    ",
});

constraints!(
    [ROUTE],
    ROUTE_SETTINGS,
    [
        one_of("AuthorizationType", &["NONE", "AWS_IAM", "CUSTOM", "JWT"])
            .named("authorization-type-values", botocore("apigatewayv2 AuthorizationType")),
        requires(&["AuthorizerId"])
            .when(Is("AuthorizationType", &["CUSTOM", "JWT"]))
            .help("Name the authorizer.")
            .named("needs-authorizer", preflight("pf-apigwv2-route-jwt-authorizer-id")),
        items("AuthorizationScopes", 0, 0)
            .when(Is("AuthorizationType", &["NONE", "AWS_IAM", "CUSTOM"]))
            .help("Remove the scopes, or use a `JWT` authorizer.")
            .named("scopes-need-jwt", preflight("pf-apigwv2-route-authorization-scopes-jwt")),
    ]
);

requirements!(
    HTTP_ROUTES,
    ROUTE_SETTINGS,
    "Api: {Type: AWS::ApiGatewayV2::Api, Properties: {ProtocolType: HTTP}}\n\
     Part: {Type: AWS::ApiGatewayV2::Route, Properties: {ApiId: {Ref: Api}, HERE}}",
    [
        matches("RouteKey", ROUTE_KEY, ROUTE_KEY_WORDS)
            .help("Write the verb, a space and the path.")
            .named("http-key-form", preflight("pf-apigwv2-http-route-key")),
        matches("RouteKey", r"(?!.*[^ ]/$).*", "not end in `/`")
            .broken_by("GET /orders/")
            .help("Shorten the path.")
            .named("path-has-no-last-slash", refused(LAST_SLASH)),
        matches("RouteKey", r"(?!.*\+\}.).*", "not go on after a `{greedy+}`")
            .broken_by("GET /{rest+}/items")
            .help("Shorten the path.")
            .named("greedy-is-last", documented(LAST_SLASH)),
        none_of("ApiKeyRequired", &["true"])
            .help("An HTTP API has no API keys. Use an authorizer, or a REST API.")
            .named("http-has-no-api-keys", preflight("pf-apigwv2-http-route-no-api-key")),
    ]
);

requirements!(
    WEBSOCKET_ROUTES,
    ROUTE_SETTINGS,
    "Api: {Type: AWS::ApiGatewayV2::Api, Properties: {ProtocolType: WEBSOCKET}}\n\
     Part: {Type: AWS::ApiGatewayV2::Route, Properties: {ApiId: {Ref: Api}, HERE}}",
    [one_of("AuthorizationType", &["NONE"])
        .when(IsNot("RouteKey", &["$connect"]))
        .help("A WebSocket API authorizes only on `$connect`.")
        .named("websocket-authorizes-on-connect", preflight("pf-apigwv2-websocket-authorization-connect-only")),]
);

static ROUTES: ByProtocol = ByProtocol { http: &HTTP_ROUTES, websocket: &WEBSOCKET_ROUTES };

check!(Resource, [ROUTE], [ROUTE_SETTINGS], |cx, route| {
    ROUTES.check(cx, route);
    check_target(cx, route);
    check_authorizer_type(cx, route);
});

coded!(BARE_TARGET {
    rule: ROUTE_SETTINGS,
    name: "target-form",
    evidence: preflight("pf-apigwv2-route-target-format"),
    help: "Write `!Sub integrations/${Integration}`.",
    example: "
          Type: AWS::ApiGatewayV2::Route
        - Properties: {Target: a1b2c3}
        + Properties: {Target: integrations/a1b2c3}
    ",
});

fn check_target(cx: &Cx, route: &Resource) {
    let is_bare = |target: &Value| {
        cx.target(*target).is_some_and(|it| it.type_name == INTEGRATION)
            || !(target.is("") || target.may_start_with("integrations/") || target.may_start_with("/integrations/"))
    };
    for target in route.present("Target").into_iter().filter(is_bare) {
        let message = format!("`Target` is {}, but must start with `integrations/`", target.shown());
        cx.report(&BARE_TARGET, target, message);
    }
}

coded!(OTHER_TYPE {
    rule: ROUTE_SETTINGS,
    name: "type-fits-authorizer",
    evidence: refused("https://github.com/hashicorp/terraform-provider-aws/issues/17497"),
    help: "Use `JWT` with a `JWT` authorizer, and `CUSTOM` with a `REQUEST` one.",
    example: "
          Resources:
            Users: {Type: AWS::ApiGatewayV2::Authorizer, Properties: {AuthorizerType: JWT}}
        -   List: {Type: AWS::ApiGatewayV2::Route, Properties: {AuthorizationType: CUSTOM, AuthorizerId: !Ref Users}}
        +   List: {Type: AWS::ApiGatewayV2::Route, Properties: {AuthorizationType: JWT, AuthorizerId: !Ref Users}}
    ",
});

fn check_authorizer_type(cx: &Cx, route: &Resource) {
    for (id, authorizer) in cx.targets(route, "AuthorizerId", AUTHORIZER) {
        for (theirs, kind) in authorizer.texts("AuthorizerType") {
            let is_other = |name| matches!((name, kind), ("JWT", "REQUEST") | ("CUSTOM", "JWT"));
            for (ours, name) in route.texts("AuthorizationType").filter(|&(_, name)| is_other(name)) {
                let message =
                    format!("`AuthorizationType` is `{name}`, but `{}` is a `{kind}` authorizer", authorizer.name);
                cx.report(&OTHER_TYPE, ours, message).given(id).given(theirs);
            }
        }
    }
}

// Only a warning, since another stack may have added the route to a live API.
coded!(SETTINGS_KEY {
    rule: ROUTE_SETTINGS,
    name: "settings-name-route",
    evidence: preflight("pf-apigwv2-stage-route-settings-key")
        .says(&["Unable to find Route by key {} within the provided RouteSettings"]),
    severity: Warning,
    help: "Use a route's `RouteKey`, and list that route in the stage's `DependsOn`.",
    example: "
          Resources:
            Api: {Type: AWS::ApiGatewayV2::Api}
            List: {Type: AWS::ApiGatewayV2::Route, Properties: {ApiId: !Ref Api, RouteKey: GET /orders}}
        -   Live: {Type: AWS::ApiGatewayV2::Stage, Properties: {ApiId: !Ref Api, RouteSettings: {PUT /items: {}}}}
        +   Live: {Type: AWS::ApiGatewayV2::Stage, Properties: {ApiId: !Ref Api, RouteSettings: {GET /orders: {}}}}
    ",
});

check!(Stack, [STAGE], [ROUTE_SETTINGS], check_stage_settings);

fn check_stage_settings(cx: &StackCx) {
    let Some(routes) = names_by_api(cx, &[ROUTE], "ApiId", "RouteKey") else { return };
    for stage in cx.resources_of(STAGE) {
        for (id, api) in cx.targets(stage, "ApiId", API) {
            let makes_routes = !["Body", "BodyS3Location", "Target"].iter().all(|key| api.lacks(key));
            if makes_routes {
                continue;
            }
            let Some(declared) = routes.get(&api.index) else { continue };
            let maps = stage.present("RouteSettings").into_iter().filter(|it| it.members().is_some());
            for setting in maps.flat_map(|settings| settings.present("*")) {
                let key = setting.name;
                let message = || {
                    format!(
                        "`RouteSettings` has the key {}, but the template gives `{}` no such route",
                        quote(key),
                        api.name
                    )
                };
                if let Some(mut finding) = declared.require(cx, &SETTINGS_KEY, (setting.key(), key), message) {
                    finding.given(id).aws(&[key]);
                }
            }
        }
    }
}
