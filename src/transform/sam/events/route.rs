//! `Api` and `HttpApi` events: a route in an API's definition, and the permission for the API to make the call.

use super::{Event, Source};
use crate::catalogue::coded;
use crate::source::Node;
use crate::transform::sam::Sam;
use crate::transform::sam::api::{ANY_METHOD, DEFAULT_PATH, GATEWAY, INTEGRATION, Route, method_key};
use crate::transform::sam::build::{MapBuilder, map};
use crate::transform::sam::field::Field;
use crate::transform::sam::function::PERMISSION;
use crate::transform::sam::owner::{Owner, SamKind, TYPE_PREFIX};
use crate::transform::sam::rules::{API_AUTH, API_DEFINITION, EVENT, IGNORED, INVALID_VALUE, raised_in};
use crate::words::quote;

fn id_in(named: Field<'_>) -> Option<&str> {
    named.referenced().or(named.text())
}

impl<'a> Event<'a> {
    /// The path and the method's key in a definition, where both are known.
    fn address(self) -> Option<(&'a str, &'a str)> {
        let (path, method) = (self.get("Path"), self.get("Method"));
        if self.source == Source::HttpApi && path.is_missing() && method.is_missing() {
            return Some((DEFAULT_PATH, ANY_METHOD));
        }
        Some((path.text()?, method_key(self.at, method.text()?)))
    }

    pub(super) fn is_default_route(self) -> bool {
        self.source == Source::HttpApi && self.address() == Some((DEFAULT_PATH, ANY_METHOD))
    }

    fn gateway_permission(self, api: Option<Field<'a>>) -> MapBuilder<'a> {
        self.permission(GATEWAY).with("SourceArn", self.at.built_from(api))
    }
}

coded!(OVERRIDE_HAS_SETTING {
    rule: API_AUTH,
    name: "override-has-a-setting",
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
        -           Properties: {Path: /links, Method: get, Auth: {OverrideApiAuth: true}}
        +           Properties: {Path: /links, Method: get}
    ",
});

coded!(AUTH_IS_IGNORED {
    rule: IGNORED,
    name: "route-auth-reaches-definition",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop: {Type: AWS::Serverless::Api, Properties: {StageName: live, DefinitionUri: openapi.yaml}}
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {RestApiId: !Ref Shop, Path: /links, Method: get, Auth: {Authorizer: AWS_IAM}}
        +           Properties: {RestApiId: !Ref Shop, Path: /links, Method: get}
    ",
});

coded!(API_KIND {
    rule: IGNORED,
    name: "api-fits-event",
    evidence: UNPROVEN,
    help: "An `Api` event goes with an `AWS::Serverless::Api`, and an `HttpApi` event with an `AWS::Serverless::HttpApi`.",
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop: {Type: AWS::Serverless::Api, Properties: {StageName: live}}
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: HttpApi
        -           Properties: {ApiId: !Ref Shop, Path: /links, Method: get}
        +           Properties: {Path: /links, Method: get}
    ",
});

coded!(API_ID_AS_TEXT {
    rule: IGNORED,
    name: "api-is-named-by-ref",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop: {Type: AWS::Serverless::Api, Properties: {StageName: live}}
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {RestApiId: Shop, Path: /links, Method: get}
        +           Properties: {RestApiId: !Ref Shop, Path: /links, Method: get}
    ",
});

coded!(ROUTE_IS_FREE {
    rule: EVENT,
    name: "route-is-free",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Browse: {Type: Api, Properties: {Path: /links, Method: get}}
        -         List: {Type: Api, Properties: {Path: /links, Method: get}}
        +         Add: {Type: Api, Properties: {Path: /links, Method: post}}
    ",
});

coded!(MODEL_IS_DEFINED {
    rule: API_DEFINITION,
    name: "model-is-defined",
    evidence: raised_in!("model/eventsources/push.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop: {Type: AWS::Serverless::Api, Properties: {StageName: live, Models: {Link: {type: object}}}}
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: Api
        -           Properties: {RestApiId: !Ref Shop, Path: /links, Method: get, RequestModel: {Model: Order}}
        +           Properties: {RestApiId: !Ref Shop, Path: /links, Method: get, RequestModel: {Model: Link}}
    ",
});

coded!(PARAMETER_NAME {
    rule: INVALID_VALUE,
    name: "request-parameter-name",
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
        -           Properties: {Path: /links, Method: get, RequestParameters: [Team]}
        +           Properties: {Path: /links, Method: get, RequestParameters: [method.request.header.Team]}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn rest_route(&mut self, event: Event<'a>) {
        let named = self.api_of(event, "RestApiId", SamKind::Api);
        let api = named.and_then(|named| self.apis.get(id_in(named)?));
        let credentials = if event.calls_function() {
            let id = self.permission_id(event, api.map(|api| api.get("StageName")));
            self.add(event.owner(), id, PERMISSION, event.gateway_permission(named));
            None
        } else {
            Some(self.caller_role(event, GATEWAY, event.owner().get("PermissionsBoundary"), None))
        };
        let Some(api) = api else { return };
        let auth = event.get("Auth");
        let is_merged = event.calls_function() && api.get("MergeDefinitions").is_set();
        let is_overridden =
            event.calls_function() && auth.get("OverrideApiAuth").is_set() && !api.get("DefinitionUri").is_set();
        if is_overridden
            && ["Authorizer", "ApiKeyRequired", "ResourcePolicy"].iter().all(|key| auth.get(key).is_missing())
        {
            self.refuse(
                &OVERRIDE_HAS_SETTING,
                auth.at.span,
                "`OverrideApiAuth` has nothing to put in place of the API's settings",
            )
            .help("Add `Authorizer`, `ApiKeyRequired` or `ResourcePolicy`.");
        }
        if api.has_generated_definition() || is_merged || is_overridden {
            self.check_rest_route_auth(auth, api);
        } else if self.is_surely_set(auth) && !api.properties.is_open() {
            let text = format!("SAM ignores `Auth`, since {} has a definition of its own", quote(api.id));
            self.refuse(&AUTH_IS_IGNORED, auth.at.span, text)
                .help("Secure the route in that definition, or set `MergeDefinitions: true` on the API.");
        }
        if api.has_generated_definition() || is_merged {
            self.check_request_model(event.get("RequestModel"), api);
            event.get("RequestParameters").items().for_each(|parameter| self.check_request_parameter(parameter));
            self.add_route(event, api, credentials);
        }
    }

    /// It ends in the name of the API's stage.
    fn permission_id(&mut self, event: Event<'a>, stage: Option<Field<'a>>) -> &'a str {
        let prefix = event.id_with("Permission");
        match stage.and_then(Field::text) {
            Some(name) if name == self.alphanumeric(name) => event.at.join(&[prefix, name]),
            Some(name) => self.hashed_id(prefix, name),
            None => event.at.join(&[prefix, "Stage"]),
        }
    }

    pub(super) fn http_route(&mut self, event: Event<'a>) {
        let named = self.api_of(event, "ApiId", SamKind::HttpApi);
        let api = named.and_then(|named| self.apis.get(id_in(named)?));
        let is_covered =
            api.is_some_and(|api| event.target.has_arn_attribute && self.serves_default_route(api, event.target.id));
        if !is_covered || event.address().is_some_and(|(path, _)| path == DEFAULT_PATH) {
            self.permit(event, event.gateway_permission(named));
        }
        let Some(api) = api.filter(|api| !api.get("DefinitionUri").is_set()) else { return };
        self.check_http_route_auth(event.get("Auth"), api);
        self.add_route(event, api, None);
    }

    /// How the event names its API, which is the implicit one where it names none.
    fn api_of(&mut self, event: Event<'a>, property: &'a str, kind: SamKind) -> Option<Field<'a>> {
        let given = event.get(property);
        if given.is_unknown {
            self.output.is_incomplete = true;
            return None;
        }
        if given.node.is_none() || id_in(given) == Some(kind.implicit_id()) {
            self.declare_implicit_api(kind, event.at);
            return Some(given.or(event.at.reference(kind.implicit_id())));
        }
        let wanted = [TYPE_PREFIX, kind.name()].concat();
        // SAM takes any resource, except an HTTP API for a REST event.
        let is_taken = |ty: &Field| kind == SamKind::HttpApi || !ty.is("AWS::Serverless::HttpApi");
        let Some(ty) = id_in(given).and_then(|id| self.written.get(id)).map(|api| api.get("Type")).filter(is_taken)
        else {
            self.attached(given, id_in(given), &wanted)?;
            return Some(given);
        };
        if ty.text().is_some_and(|ty| ty != wanted && ty != kind.plain_type()) {
            self.refuse(
                &API_KIND,
                given.span(),
                format!("{} names no `{wanted}`, so the route will not work", given.name()),
            );
        } else if let Some(id) = given.text()
            && event.calls_function()
        {
            self.refuse(
                &API_ID_AS_TEXT,
                given.span(),
                format!(
                    "SAM takes the text {} for the API's id, so the API is not let to call the function",
                    quote(id)
                ),
            )
            .help(format!("Write `!Ref {id}`."));
        }
        Some(given)
    }

    fn add_route(&mut self, event: Event<'a>, api: Owner<'a>, credentials: Option<Node<'a>>) {
        let (at, auth) = (event.at, event.get("Auth"));
        let uses_iam = auth.get("Authorizer").is("AWS_IAM")
            || (!auth.is_set() && api.get("Auth").get("DefaultAuthorizer").is("AWS_IAM"));
        let invoke_role = if uses_iam {
            auth.get("InvokeRole").if_set().or(api.get("Auth").get("InvokeRole").if_set())
        } else {
            None
        };
        let integration = map! {at;
            "type": if event.calls_function() { "aws_proxy" } else { "aws" },
            "httpMethod": "POST",
            "uri": at.built_from([event.arn()]),
            "credentials": credentials.or(invoke_role.and_then(|role| role.node)),
            "timeoutInMillis": event.get("TimeoutInMillis"),
            "payloadFormatVersion": event.get("PayloadFormatVersion"),
        };
        let operation =
            at.map().with(INTEGRATION, integration).with("x-amazon-apigateway-policy", auth.get("ResourcePolicy"));
        let operation = operation
            .with("security", auth.get("AuthorizationScopes").if_set().map(|scopes| [map! {at; "scopes": scopes}]));
        let Some((path, method)) = event.address() else {
            self.output.append(
                api.id,
                &["Properties", "Body", "x-routes"],
                at,
                at.only_if(event.owner().condition, operation.done()),
            );
            return self.apis.note_unknown_route(api.id);
        };
        let settings = event.get("RouteSettings");
        let written = api.get("DefinitionBody").get("paths").get(path).get(method).get(INTEGRATION);
        let is_written = api.kind == SamKind::HttpApi && written.is_set();
        let route = Route {
            path,
            method,
            at,
            operation: if is_written { None } else { Some(operation.done()) },
            condition: event.owner().condition,
            target: event.target.id,
            settings,
        };
        if let Some(earlier) = self.apis.add_route(api.id, route)
            && api.has_generated_definition()
        {
            let text = format!("{} already has a route for this method on {}", quote(api.id), quote(path));
            self.refuse(&ROUTE_IS_FREE, event.get("Method").span(), text)
                .help("A method and path call one target, whatever the conditions. Change or remove one of the events.")
                .related(earlier, "the other event")
                .aws_reason(format!(
                    r#"API method "{}" defined multiple times for path "{path}"."#,
                    event.get("Method").text().unwrap_or_default().to_lowercase()
                ));
        }
    }

    fn check_request_model(&self, request: Field<'a>, api: Owner<'a>) {
        let (model, models) = (request.get("Model"), api.get("Models"));
        if !model.is_set() || !self.expect(model, model.text().is_some(), "the name of a model") {
            return;
        }
        self.shaped(request, "RequestValidators");
        if let Some(name) = model.text().filter(|name| models.get(name).is_missing()) {
            self.refuse(&MODEL_IS_DEFINED, model.span(), format!("{} has no model {}", quote(api.id), quote(name)))
                .help("Define it under the API's `Models`.")
                .suggest_name(self.cx.files, name, models.fields().map(|model| model.key));
        }
    }

    fn check_request_parameter(&self, parameter: Field<'a>) {
        let settings = parameter.fields().next();
        let Some(name) = settings.map(|settings| settings.key).or(parameter.text()) else {
            self.expect(parameter, false, "a parameter's name, alone or with its settings");
            return;
        };
        let place = name.strip_prefix("method.request.").and_then(|rest| rest.split_once('.'));
        if !matches!(place, Some(("querystring" | "path" | "header", _))) {
            self.refuse_value(
                &PARAMETER_NAME,
                parameter,
                &format!("is {}, which names no part of a request", quote(name)),
            )
            .help("Start it with `method.request.header.`, `method.request.path.` or `method.request.querystring.`.");
        } else if let Some(settings) = settings.filter(|settings| self.expect(*settings, settings.is_map(), "a map")) {
            self.shaped(settings, "RequestParameter");
        }
    }
}
