//! `AWS::Serverless::WebSocketApi`.

use super::api_permission;
use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::build::{MapBuilder, map};
use crate::transform::sam::field::Field;
use crate::transform::sam::function::PERMISSION;
use crate::transform::sam::owner::Owner;
use crate::transform::sam::rules::{API_AUTH, CONFLICT, INVALID_VALUE, raised_in};

const CONNECT: &str = "$connect";

coded!(HAS_ROUTE {
    rule: INVALID_VALUE,
    name: "websocket-has-route",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
                RouteSelectionExpression: $request.body.action
        -       Routes: {}
        +       Routes: {$connect: {FunctionArn: !ImportValue worker}}
    ",
});

coded!(STAGE_NAME {
    rule: INVALID_VALUE,
    name: "websocket-stage-is-not-default",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
                RouteSelectionExpression: $request.body.action
        -       StageName: $default
        +       StageName: live
    ",
});

coded!(NO_MUTUAL_TLS {
    rule: CONFLICT,
    name: "websocket-has-no-mutual-tls",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
                RouteSelectionExpression: $request.body.action
        -       Domain: {DomainName: shop.example.com, MutualTlsAuthentication: {TruststoreUri: "s3://shop/ca.pem"}}
        +       Domain: {DomainName: shop.example.com}
    "#,
});

coded!(PARAMETERS_ON_CONNECT {
    rule: CONFLICT,
    name: "request-parameters-on-connect",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
                RouteSelectionExpression: $request.body.action
        -       Routes: {send: {RequestParameters: {route.request.header.Team: {Required: true}}}}
        +       Routes: {$connect: {FunctionArn: !ImportValue worker}}
    ",
});

coded!(AUTH_NEEDS_CONNECT {
    rule: API_AUTH,
    name: "websocket-auth-needs-connect",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
        >       Auth: {AuthType: AWS_IAM}
        -       Routes: {send: {FunctionArn: !ImportValue worker}}
        +       Routes: {$connect: {FunctionArn: !ImportValue worker}}
    ",
});

coded!(SETTING_NEEDS_CUSTOM {
    rule: API_AUTH,
    name: "websocket-setting-needs-custom",
    evidence: raised_in!("model/api/websocket_api_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::WebSocketApi
              Properties:
                RouteSelectionExpression: $request.body.action
        -       Auth: {AuthType: AWS_IAM, AuthArn: !ImportValue worker}
        +       Auth: {AuthType: CUSTOM, AuthArn: !ImportValue worker}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(in crate::transform::sam) fn websocket_api(&mut self, owner: Owner<'a>) {
        let (at, routes) = (owner.at, owner.get("Routes"));
        if routes.is_missing() {
            self.refuse_value(&HAS_ROUTE, routes, "must hold at least one route");
        }
        let auth = self.websocket_auth(owner);
        let ids: Vec<_> = routes.fields().map(|route| self.websocket_route(owner, route, &auth)).collect();
        let properties =
            map! {owner.properties.at; "ProtocolType": "WEBSOCKET", "Name": owner.get("Name").or(at.text(owner.stem))};
        self.add_main(owner, properties.pass(owner.properties, "WebSocketSettings"));

        let name = owner.get("StageName").or(at.text("default"));
        let part = match name.text() {
            Some("default") => "Default",
            Some("$default") => {
                self.refuse_value(&STAGE_NAME, name, "cannot be `$default` for a WebSocket API")
                    .help("Leave it out for `default`.");
                "Default"
            }
            text => self.id_part(text.unwrap_or_default(), name.span()),
        };
        let stage = at.join(&[owner.stem, part, "Stage"]);
        // Settings for a route need the route to be there.
        let mut attributes = owner.inherited(at);
        if owner.get("RouteSettings").is_set() {
            attributes.set("DependsOn", ids);
        }
        let settings = map! {at; "ApiId": at.reference(owner.id), "StageName": name, "AutoDeploy": true};
        self.add_with(attributes, stage, "AWS::ApiGatewayV2::Stage", settings.pass(owner.properties, "StageSettings"));
        if let Some(tls) = owner.get("Domain").get("MutualTlsAuthentication").if_set().filter(|tls| !tls.is_unknown) {
            self.refuse(&NO_MUTUAL_TLS, tls.at.span, "a WebSocket API cannot use mutual TLS").help("Remove it.");
        }
        self.regional_domain(owner, stage);
    }

    /// Gives the route's id.
    fn websocket_route(&mut self, owner: Owner<'a>, route: Field<'a>, auth: &MapBuilder<'a>) -> &'a str {
        let (at, function) = (route.at, route.get("FunctionArn").or(route.at.opaque()));
        let name = match route.key {
            "$connect" | "$disconnect" | "$default" => route.key.trim_start_matches('$'),
            key => self.id_part(key, at.span),
        };
        let (initial, rest) = name.split_at_checked(1).unwrap_or_default();
        let id = |suffix| at.join(&[owner.stem, &initial.to_ascii_uppercase(), &rest.to_ascii_lowercase(), suffix]);
        let parameters = route.get("RequestParameters");
        if route.key != CONNECT && self.is_surely_set(parameters) {
            self.refuse(
                &PARAMETERS_ON_CONNECT,
                parameters.at.span,
                "only the `$connect` route takes `RequestParameters`",
            )
            .help("Remove them.");
        }
        let start = if route.key == CONNECT { at.map().and(auth.entries.iter().copied()) } else { at.map() };
        let properties = start
            .with("ApiId", at.reference(owner.id))
            .with("RouteKey", route.key)
            .with("Target", at.built_from([at.reference(id("Integration"))]));
        self.add(owner, id("Route"), "AWS::ApiGatewayV2::Route", properties.pass(route, "WebSocketRouteSettings"));
        self.add(
            owner,
            id("Integration"),
            "AWS::ApiGatewayV2::Integration",
            map! {at;
                "ApiId": at.reference(owner.id),
                "IntegrationType": "AWS_PROXY",
                "IntegrationUri": at.built_from([function]),
                "TimeoutInMillis": route.get("IntegrationTimeout"),
            },
        );
        self.add(owner, id("Permission"), PERMISSION, api_permission(owner, function));
        id("Route")
    }

    /// Makes the authorizer, and gives the properties that the `$connect` route gets.
    fn websocket_auth(&mut self, owner: Owner<'a>) -> MapBuilder<'a> {
        let auth = owner.get("Auth");
        let (at, ty, function) = (auth.at, auth.get("AuthType"), auth.get("AuthArn"));
        if self.is_surely_set(auth) && owner.get("Routes").is_set() && owner.get("Routes").get(CONNECT).is_missing() {
            self.refuse(&AUTH_NEEDS_CONNECT, at.span, "`Auth` applies to the `$connect` route, which the API lacks")
                .help("Add that route.");
        }
        if self.resolved_text(ty) != Some("CUSTOM") {
            if let Some(stray) = auth.fields().find(|field| field.key != ty.key)
                && ty.text().is_some()
            {
                self.refuse(&SETTING_NEEDS_CUSTOM, stray.at.span, format!("{} needs `AuthType: CUSTOM`", stray.name()));
            }
            return map! {at; "AuthorizationType": ty};
        }
        if ty.text().is_some() {
            self.require(function, auth);
        }
        let id = owner.id_with("ConnectAuthorizer");
        self.add(
            owner,
            id,
            "AWS::ApiGatewayV2::Authorizer",
            map! {at;
                "ApiId": at.reference(owner.id),
                "AuthorizerType": "REQUEST",
                "AuthorizerUri": at.built_from([function]),
                "AuthorizerCredentialsArn": auth.get("InvokeRole"),
                "IdentitySource": auth.get("IdentitySource"),
                "Name": auth.get("Name").or(at.text(id)),
            },
        );
        if function.is_set() && !auth.get("InvokeRole").is_set() {
            self.add(owner, owner.id_with("AuthorizerPermission"), PERMISSION, api_permission(owner, function));
        }
        map! {at; "AuthorizationType": ty, "AuthorizerId": at.reference(id)}
    }
}
