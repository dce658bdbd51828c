//! The paths, models and mappings of a REST API's OpenAPI document, which an import makes one by one.

use super::mappings::{MAPPING, RESPONSE_HEADER, check_source};
use super::structure::PATH;
use super::{API, SETTINGS};
use crate::catalogue::{Severity, coded};
use crate::eval::Value;
use crate::rules::api::document;
use crate::rules::api::names::Names;
use crate::rules::{Cx, check};
use crate::words::quote;

coded!(SEGMENT {
    rule: PATH,
    name: "document-path-form",
    evidence: refused("https://github.com/serverless/blog/issues/629")
        .says(&["Unable to create resource at path '{}'"]),
    help: "Make each segment letters, digits and `._-:`, or one whole `{variable}`.",
    example: "
        Type: AWS::ApiGateway::RestApi
      - Properties: {Body: {paths: {'/orders/{id}.json': {}}}}
      + Properties: {Body: {paths: {'/orders/{id}': {}}}}
    ",
});

coded!(MODEL_NAME {
    rule: SETTINGS,
    name: "document-model-name",
    evidence: refused("https://github.com/edx/api-manager/pull/259").says(&["Model name must be alphanumeric: {}"]),
    help: "Rename it, and each `$ref` to it.",
    example: "
        Type: AWS::ApiGateway::RestApi
      - Properties: {Body: {swagger: '2.0', definitions: {new_order: {type: object}}}}
      + Properties: {Body: {swagger: '2.0', definitions: {NewOrder: {type: object}}}}
    ",
});

check!(Resource, [API], [PATH, SETTINGS, MAPPING], |cx, api| {
    for body in api.present("Body").into_iter().map(|body| document::read(cx, body)) {
        for model in members(body, "definitions").filter(|it| !it.name.chars().all(char::is_alphanumeric)) {
            let message = format!("the model {} must be named with letters and digits alone", quote(model.name));
            cx.report(&MODEL_NAME, model.key(), message).aws(&[model.name]);
        }
        for path in members(body, "paths").filter(|path| path.name.starts_with('/')) {
            if let Some(segment) = path.name.split('/').find(|segment| !is_segment(segment)) {
                let message =
                    format!("the path {} has {}, which is no valid segment", quote(path.name), quote(segment));
                cx.report(&SEGMENT, path.key(), message).aws(&[path.name]);
            }
            for operation in members(path, "") {
                for integration in operation.present("x-amazon-apigateway-integration") {
                    check_request(cx, [path, operation], integration);
                    check_responses(cx, operation, integration);
                }
            }
        }
    }
});

/// The members of the map at a path. Anything else has none.
fn members<'v>(owner: Value<'v>, path: &'v str) -> impl Iterator<Item = Value<'v>> {
    owner.present(path).into_iter().filter(|map| map.members().is_some()).flat_map(|map| map.present("*"))
}

fn is_segment(segment: &str) -> bool {
    let variable = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let word = variable.map_or(segment, |name| name.strip_suffix('+').unwrap_or(name));
    word.chars().all(|it| it.is_ascii_alphanumeric() || "._-:$".contains(it))
}

/// Whether it may stand for something that is declared elsewhere.
fn may_refer(part: &Value) -> bool {
    !part.lacks("$ref")
}

fn check_request(cx: &Cx, owners: [Value; 2], integration: Value) {
    if integration.lacks("requestParameters") {
        return;
    }
    let parameters: Vec<_> = owners.iter().flat_map(|owner| owner.at("parameters/*")).collect();
    let is_open = !cx.session.charge(parameters.len()) || parameters.iter().chain(&owners).any(may_refer);
    let declared = Names::of_values(cx, parameters.iter().flat_map(|parameter| parameter.at("name")));
    for mapping in members(integration, "requestParameters") {
        check_source(cx, mapping, "method.request.");
        if is_open {
            continue;
        }
        let Some(source) = mapping.text() else { continue };
        let read = source.strip_prefix("method.request.").and_then(|rest| rest.split_once('.'));
        let Some((part @ ("header" | "querystring" | "path"), name)) = read else { continue };
        let message = || format!("the integration reads {}, which the operation's `parameters` lack", quote(source));
        if let Some(mut finding) = declared.require(cx, &MAPPING, (mapping, name), message) {
            finding.aws(&[source]).help("Declare it in the `parameters` of the operation or of its path.");
            // An import may take a path's variables from the path itself.
            if part == "path" {
                finding.at_most(Severity::Warning);
            }
        }
    }
}

/// A header counts as declared if any response has it, since `default` and ranges stand for several statuses.
fn check_responses(cx: &Cx, operation: Value, integration: Value) {
    let responses = operation.at("responses/*");
    let is_open = responses.iter().any(may_refer);
    let declared = Names::of_keys(cx, responses.iter().flat_map(|response| response.at("headers")));
    for mapping in members(integration, "responses").flat_map(|response| members(response, "responseParameters")) {
        check_source(cx, mapping, "integration.response.");
        if is_open {
            continue;
        }
        let Some(name) = mapping.name.strip_prefix("method.response.header.") else { continue };
        let message = || format!("{} is set, but none of the operation's `responses` declares it", quote(mapping.name));
        if let Some(mut finding) = declared.require(cx, &RESPONSE_HEADER, (mapping.key(), name), message) {
            finding.aws(&[mapping.name]).help("Add it to the `headers` of the response with that status.");
        }
    }
}
