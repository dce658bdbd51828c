//! REST, HTTP and WebSocket APIs. Events add routes to the first two before they are expanded.

mod auth;
mod cors;
mod definition;
mod domain;
mod http;
mod rest;
mod usage_plan;
mod websocket;

use rustc_hash::FxHashMap;

use super::Sam;
use super::build::{At, MapBuilder, map};
use super::field::Field;
use super::function::invoke_permission;
use super::owner::{Owner, SamKind};
use super::rules::IGNORED;
use crate::catalogue::coded;
use crate::source::{Entry, Node, Span};

pub const GATEWAY: &str = "apigateway.amazonaws.com";
pub const DEFAULT_PATH: &str = "$default";
pub const ANY_METHOD: &str = "x-amazon-apigateway-any-method";
pub const INTEGRATION: &str = "x-amazon-apigateway-integration";

/// How a definition spells a method.
pub fn method_key<'a>(at: At<'a>, method: &str) -> &'a str {
    if method.eq_ignore_ascii_case("any") { ANY_METHOD } else { at.join(&[&method.to_ascii_lowercase()]) }
}

#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub path: &'a str,
    pub method: &'a str,
    pub at: At<'a>,
    /// Absent where the definition has an integration of its own, which an HTTP API keeps.
    pub operation: Option<Node<'a>>,
    pub condition: Option<Node<'a>>,
    /// The id of what it calls.
    pub target: &'a str,
    pub settings: Field<'a>,
}

struct Api<'a> {
    owner: Owner<'a>,
    is_implicit: bool,
    has_unknown_route: bool,
    routes: Vec<Route<'a>>,
    addresses: FxHashMap<(&'a str, &'a str), usize>,
}

#[derive(Default)]
pub struct Apis<'a> {
    all: Vec<Api<'a>>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Apis<'a> {
    pub fn declare(&mut self, owner: Owner<'a>) {
        self.put(owner, false);
    }

    fn put(&mut self, owner: Owner<'a>, is_implicit: bool) {
        let api =
            Api { owner, is_implicit, has_unknown_route: false, routes: Vec::new(), addresses: FxHashMap::default() };
        match self.find_mut(owner.id) {
            Some(earlier) => *earlier = api,
            None => {
                self.positions.insert(owner.id, self.all.len());
                self.all.push(api);
            }
        }
    }

    fn find(&self, id: &str) -> Option<&Api<'a>> {
        self.all.get(*self.positions.get(id)?)
    }

    fn find_mut(&mut self, id: &str) -> Option<&mut Api<'a>> {
        self.all.get_mut(*self.positions.get(id)?)
    }

    pub fn is_implicit(&self, id: &str) -> bool {
        self.find(id).is_some_and(|api| api.is_implicit)
    }

    pub fn get(&self, id: &str) -> Option<Owner<'a>> {
        self.find(id).map(|api| api.owner)
    }

    /// Where the method and path are taken, adds nothing and gives the event that has them.
    pub fn add_route(&mut self, id: &str, route: Route<'a>) -> Option<Span> {
        let api = self.find_mut(id)?;
        let position = *api.addresses.entry((route.path, route.method)).or_insert(api.routes.len());
        let earlier = api.routes.get(position).map(|earlier| earlier.at.span);
        if earlier.is_none() {
            api.routes.push(route);
        }
        earlier
    }

    pub fn note_unknown_route(&mut self, id: &str) {
        if let Some(api) = self.find_mut(id) {
            api.has_unknown_route = true;
        }
    }
}

impl SamKind {
    pub(super) fn implicit_id(self) -> &'static str {
        if self == Self::Api { "ServerlessRestApi" } else { "ServerlessHttpApi" }
    }
}

impl Owner<'_> {
    /// SAM writes the definition of an API that brings none.
    pub(super) fn has_generated_definition(self) -> bool {
        self.get("DefinitionBody").is_missing() && self.get("DefinitionUri").is_missing()
    }
}

/// The permission for an API to call the function of an authorizer or of a WebSocket route.
fn api_permission<'a>(api: Owner<'a>, function: Field<'a>) -> MapBuilder<'a> {
    let at = function.at;
    invoke_permission(at, function, GATEWAY).with("SourceArn", at.built_from([at.reference(api.id)]))
}

coded!(ID_IS_REPLACED {
    rule: IGNORED,
    name: "implicit-api-id-is-free",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
        -   ServerlessRestApi: {Type: AWS::ApiGateway::RestApi}
        +   Shop: {Type: AWS::ApiGateway::RestApi}
            Worker:
              Type: AWS::Serverless::Function
              Properties: {Events: {Browse: {Type: Api, Properties: {Path: /links, Method: get}}}}
    ",
});

impl<'a> Sam<'a, '_> {
    /// The API of the events that name none. It stands at the first of them.
    pub(super) fn declare_implicit_api(&mut self, kind: SamKind, at: At<'a>) {
        let id = kind.implicit_id();
        if self.apis.is_implicit(id) {
            return;
        }
        let subject = self.subject;
        if let Some(written) = self.written.get(id) {
            self.refuse(&ID_IS_REPLACED, written.at.span, format!("SAM's implicit API replaces the resource `{id}`"))
                .help("Give the resource another id, and name it in the events.");
        }
        self.blame_on(id);
        let properties = map! {at; "StageName": if kind == SamKind::Api { Some("Prod") } else { None }};
        let resource = Field::new(id, at, map! {at; "Properties": properties}.done());
        let properties = self.with_globals(kind, resource);
        let owner = self.owner(kind, resource, self.shaped(properties, kind.name()));
        self.apis.put(owner, true);
        self.output.generated.insert(id);
        self.subject = subject;
    }

    pub(super) fn serves_default_route(&self, api: Owner<'a>, function: &str) -> bool {
        let written = api.get("DefinitionBody").get("paths").get(DEFAULT_PATH).get(ANY_METHOD).get(INTEGRATION);
        if written.is_set() {
            return written
                .get("uri")
                .get("Fn::Sub")
                .text()
                .is_some_and(|uri| uri.contains(&format!("{{{function}.Arn}}")));
        }
        let route =
            self.apis.find(api.id).and_then(|api| api.routes.get(*api.addresses.get(&(DEFAULT_PATH, ANY_METHOD))?));
        route.is_some_and(|route| route.target == function)
    }

    pub(super) fn expand_apis(&mut self) {
        let mut shared_plans = Vec::new();
        for mut api in std::mem::take(&mut self.apis.all) {
            if self.should_stop() {
                return;
            }
            self.blame_on(api.owner.id);
            if api.is_implicit && !api.has_unknown_route {
                let (owner, conditions) = (&mut api.owner, api.routes.iter().map(|route| route.condition));
                owner.condition = self.shared_condition(owner.id_with("Condition"), conditions);
                owner.resource = owner.resource.holding(map! {owner.at; "Condition": owner.condition}.done());
            }
            match api.owner.kind {
                SamKind::Api => shared_plans.extend(self.rest_api(&api)),
                _ => self.http_api(&api),
            }
        }
        self.shared_usage_plan(&shared_plans);
    }

    /// A stage's id holds its name, or a hash of a name that an id cannot hold.
    fn stage_id(&mut self, owner: Owner<'a>, name: Field<'a>) -> &'a str {
        let name = name.text().unwrap_or_default();
        if name == self.alphanumeric(name) {
            owner.at.join(&[owner.stem, name, "Stage"])
        } else {
            self.hashed_id(owner.id_with("Stage"), name)
        }
    }
}

impl<'a> Api<'a> {
    /// The `paths` that the events add.
    fn paths(&self) -> Node<'a> {
        let mut paths: Vec<(&Route<'a>, Vec<Entry<'a>>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (route, operation) in self.routes.iter().filter_map(|route| Some((route, route.operation?))) {
            let position = *positions.entry(route.path).or_insert_with(|| {
                paths.push((route, Vec::new()));
                paths.len() - 1
            });
            let value = route.at.only_if(route.condition, operation);
            paths[position].1.push(Entry { key: route.method, key_span: route.at.span, value });
        }
        let entry = |(first, methods): (&Route<'a>, _)| {
            Field::absent(first.path, first.at).entry_of(first.at.map().and(methods).done())
        };
        self.owner.at.map().and(paths.into_iter().map(entry)).open_if(self.has_unknown_route).done()
    }

    /// The definition, with the routes and `additions` that SAM writes into it. None where it is in S3.
    fn body(&self, mut additions: MapBuilder<'a>) -> Option<Field<'a>> {
        let (at, written) = (self.owner.at, self.owner.get("DefinitionBody"));
        if self.owner.get("DefinitionUri").is_set() {
            return None;
        }
        if !self.routes.is_empty() || !written.is_set() {
            additions.set("paths", self.paths());
        }
        Some(written.holding(match written.if_set().and_then(|written| written.node) {
            Some(node) if additions.entries.is_empty() => node,
            Some(node) if node.is_opaque() => additions.open_if(true).done(),
            Some(node) => at.merge(additions.done(), node),
            None => {
                let (key, version) =
                    if self.owner.kind == SamKind::Api { ("swagger", "2.0") } else { ("openapi", "3.0.1") };
                additions.with(key, version).with("info", map! {at; "title": at.reference("AWS::StackName")}).done()
            }
        }))
    }
}
