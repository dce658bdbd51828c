//! Authorizers, and the names by which APIs and events choose them.

use super::api_permission;
use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::field::Field;
use crate::transform::sam::function::PERMISSION;
use crate::transform::sam::owner::{Owner, SamKind};
use crate::transform::sam::refusals::error_if;
use crate::transform::sam::rules::{API_AUTH, IGNORED, raised_in};
use crate::transform::sam::shape::Shape;
use crate::words::quote;

coded!(DEFAULT_IS_IGNORED {
    rule: IGNORED,
    name: "default-authorizer-has-authorizers",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       Auth: {DefaultAuthorizer: Staff}
        +       Auth: {DefaultAuthorizer: AWS_IAM}
    ",
});

coded!(HAS_IDENTITY {
    rule: API_AUTH,
    name: "request-authorizer-has-identity",
    evidence: raised_in!("model/apigateway.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       Auth: {Authorizers: {Staff: {FunctionArn: !ImportValue worker, FunctionPayloadType: REQUEST}}}
        +       Auth: {Authorizers: {Staff: {FunctionArn: !ImportValue worker, FunctionPayloadType: TOKEN}}}
    ",
});

coded!(NO_OPEN_ID_URL {
    rule: API_AUTH,
    name: "no-open-id-connect-url",
    evidence: raised_in!("model/api/http_api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::HttpApi
              Properties:
                Auth:
                  Authorizers:
        -           Staff: {OpenIdConnectUrl: "https://example.com"}
        +           Staff: {JwtConfiguration: {issuer: shop}, IdentitySource: $request.header.Token}
    "#,
});

coded!(ONE_KIND {
    rule: API_AUTH,
    name: "authorizer-is-of-one-kind",
    evidence: raised_in!("model/apigatewayv2.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::HttpApi
              Properties:
                Auth:
                  Authorizers:
        -           Staff: {JwtConfiguration: {issuer: shop}, IdentitySource: $request.header.Token, EnableSimpleResponses: true}
        +           Staff: {JwtConfiguration: {issuer: shop}, IdentitySource: $request.header.Token}
    ",
});

coded!(NONE_NEEDS_DEFAULT {
    rule: API_AUTH,
    name: "none-needs-default",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {Path: /links, Method: get, Auth: {Authorizer: NONE}}
        +           Properties: {Path: /links, Method: get}
    ",
});

coded!(SCOPES_NEED_AUTHORIZER {
    rule: API_AUTH,
    name: "scopes-need-authorizer",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {Path: /links, Method: get, Auth: {AuthorizationScopes: [read]}}
        +           Properties: {Path: /links, Method: get}
    ",
});

coded!(NO_KEY_NEEDS_DEFAULT {
    rule: API_AUTH,
    name: "no-key-needs-default",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {Path: /links, Method: get, Auth: {ApiKeyRequired: false}}
        +           Properties: {Path: /links, Method: get}
    ",
});

coded!(ROUTE_HAS_AUTHORIZER {
    rule: API_AUTH,
    name: "http-route-has-authorizer",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: HttpApi
        -           Properties: {Path: /links, Method: get, Auth: {AuthorizationScopes: [read]}}
        +           Properties: {Path: /links, Method: get}
    ",
});

impl<'a> Sam<'a, '_> {
    /// Checks an API's `Auth`, and lets the API call its authorizers' functions.
    pub(super) fn authorizers(&mut self, api: Owner<'a>) {
        let auth = api.get("Auth");
        for authorizer in auth.get("Authorizers").fields() {
            let is_permitted = if api.kind == SamKind::Api {
                self.check_rest_authorizer(authorizer);
                !authorizer.get("DisableFunctionDefaultPermissions").is_set()
            } else {
                self.check_http_authorizer(authorizer);
                authorizer.get("EnableFunctionDefaultPermissions").is_set()
            };
            if let Some(function) = authorizer.get("FunctionArn").if_set()
                && is_permitted
            {
                let id =
                    api.at.join(&[api.stem, self.id_part(authorizer.key, authorizer.at.span), "AuthorizerPermission"]);
                self.add(api, id, PERMISSION, api_permission(api, function));
            }
        }
        if let Some(default) = auth.get("DefaultAuthorizer").if_set() {
            self.check_default_authorizer(default, api);
        }
    }

    fn check_default_authorizer(&self, default: Field<'a>, api: Owner<'a>) {
        let is_rest = api.kind == SamKind::Api;
        let is_name =
            default.is_string() || (is_rest && default.node.is_some_and(|node| self.is_parameter_reference(node)));
        if is_rest && api.get("Auth").get("Authorizers").is_missing() {
            let is_ignored = if is_name {
                self.resolved_text(default).is_some_and(|name| !matches!(name, "AWS_IAM" | "NONE" | ""))
            } else {
                !default.is_no_value()
            };
            if is_ignored && !self.is_undecided(default) {
                self.refuse(
                    &DEFAULT_IS_IGNORED,
                    default.span(),
                    "SAM ignores this `DefaultAuthorizer`, and leaves the API open",
                )
                .help("Write `AWS_IAM`, or the name of an authorizer under `Auth.Authorizers`.");
            }
        } else if (is_rest || !default.is_no_value()) && self.expect(default, is_name, "the name of an authorizer") {
            self.check_authorizer_name(default, api);
        }
    }

    fn check_rest_authorizer(&self, authorizer: Field<'a>) {
        let identity = authorizer.get("Identity");
        if !authorizer.get("FunctionPayloadType").is("REQUEST") || identity.is_unknown {
            return;
        }
        let identity = if identity.is_function() { identity } else { self.shaped(identity, "RequestIdentity") };
        let has_no_source =
            ["Headers", "QueryStrings", "StageVariables", "Context"].iter().all(|key| identity.get(key).is_missing());
        let lifetime = identity.get("ReauthorizeEvery");
        if has_no_source && !lifetime.is("0") && !lifetime.is_function() {
            let text =
                format!("the `REQUEST` authorizer {} has no identity to cache its answers by", authorizer.name());
            self.refuse(&HAS_IDENTITY, identity.at.span, text)
                .help("Give `Identity` some `Headers`, `QueryStrings`, `StageVariables` or `Context`, or `ReauthorizeEvery: 0`.");
        }
    }

    fn check_http_authorizer(&self, authorizer: Field<'a>) {
        if let Some(url) = authorizer.get("OpenIdConnectUrl").if_set() {
            self.refuse(&NO_OPEN_ID_URL, url.at.span, "SAM no longer takes `OpenIdConnectUrl`")
                .help("Use `JwtConfiguration`.");
            return;
        }
        let jwt = authorizer.get("JwtConfiguration");
        if jwt.is_unknown {
            return;
        }
        let (kind, foreign, required): (_, _, &[_]) = if jwt.is_set() {
            ("JWT", "LambdaAuthorizer", &["IdentitySource"])
        } else {
            ("Lambda", "JwtAuthorizer", &["FunctionArn", "AuthorizerPayloadFormatVersion"])
        };
        if let Some(stray) =
            authorizer.fields().find(|it| Shape::named(foreign).property(it.key).is_some() && !it.is_unknown)
        {
            let text = format!("{} is a {kind} authorizer, which takes no {}", authorizer.name(), stray.name());
            self.refuse(&ONE_KIND, stray.at.span, text)
                .help("An authorizer is for JWTs if it has `JwtConfiguration`, and else calls a function.");
        } else {
            required.iter().for_each(|key| self.require(authorizer.get(key), authorizer));
        }
    }

    fn check_authorizer_name(&self, field: Field<'a>, api: Owner<'a>) {
        let Some(name) = self.resolve(field) else { return };
        let (auth, authorizers) = (api.get("Auth"), api.get("Auth").get("Authorizers"));
        let iam = auth.get("EnableIamAuthorizer");
        let has_iam = api.kind == SamKind::Api || iam.is_true() || self.is_undecided(iam);
        if authorizers.get(name.text).node.is_some() || authorizers.is_open() || (name.text == "AWS_IAM" && has_iam) {
            return;
        }
        let help = if name.text == "AWS_IAM" {
            "Set `EnableIamAuthorizer: true` under its `Auth`."
        } else {
            "Define it under `Auth.Authorizers`."
        };
        self.refuse(&API_AUTH, field.span(), format!("{} has no authorizer {}", quote(api.id), quote(name.text)))
            .help(help)
            .suggest_name(self.cx.files, name.text, authorizers.fields().map(|authorizer| authorizer.key))
            .at_most(error_if(name.is_certain));
    }

    fn check_route_authorizer(&self, auth: Field<'a>, api: Owner<'a>) {
        let (name, scopes) = (auth.get("Authorizer"), auth.get("AuthorizationScopes"));
        if name.is("NONE") {
            if api.get("Auth").get("DefaultAuthorizer").is_missing() {
                let text =
                    format!("`NONE` turns off a default authorizer, but {} has no `DefaultAuthorizer`", quote(api.id));
                self.refuse(&NONE_NEEDS_DEFAULT, name.span(), text)
                    .help("Remove `Authorizer`: the route is open without it.");
            }
        } else if name.is_set() && self.expect(name, name.text().is_some(), "the name of an authorizer") {
            self.check_authorizer_name(name, api);
        }
        if scopes.is_set() {
            self.expect(scopes, scopes.is_list(), "a list");
        }
    }

    pub(in crate::transform::sam) fn check_rest_route_auth(&self, auth: Field<'a>, api: Owner<'a>) {
        self.check_route_authorizer(auth, api);
        let (scopes, key, policy) =
            (auth.get("AuthorizationScopes"), auth.get("ApiKeyRequired"), auth.get("ResourcePolicy"));
        if scopes.is_list() && scopes.is_set() && auth.get("Authorizer").is_missing() {
            self.refuse(
                &SCOPES_NEED_AUTHORIZER,
                scopes.at.span,
                "`AuthorizationScopes` needs an `Authorizer` beside it",
            )
            .help("Name the authorizer, even if it is the API's default.");
        }
        if key.node.is_some() && key.is_missing() && api.get("Auth").get("ApiKeyRequired").is_missing() {
            let text = format!("`ApiKeyRequired: false` turns off a default, but {} requires no key", quote(api.id));
            self.refuse(&NO_KEY_NEEDS_DEFAULT, key.span(), text).help("Remove it.");
        }
        if policy.is_set() && !policy.is_function() {
            self.shaped(policy, "ResourcePolicy");
        }
    }

    pub(in crate::transform::sam) fn check_http_route_auth(&self, auth: Field<'a>, api: Owner<'a>) {
        self.check_route_authorizer(auth, api);
        if auth.is_set() && auth.get("Authorizer").is_missing() && api.get("Auth").get("DefaultAuthorizer").is_missing()
        {
            let text = format!("`Auth` names no `Authorizer`, and {} has no `DefaultAuthorizer`", quote(api.id));
            self.refuse(&ROUTE_HAS_AUTHORIZER, auth.at.span, text).help("Name an authorizer, or remove `Auth`.");
        }
    }
}
