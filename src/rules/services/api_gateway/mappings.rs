//! How parameters and headers pass between a method and its integration.

use super::METHOD;
use crate::catalogue::{coded, rule};
use crate::diagnostic::Patch;
use crate::eval::{Resource, Value};
use crate::rules::api::names::Names;
use crate::rules::{Cx, check};
use crate::template::rewrite;
use crate::words::{any_of, quote};

const REQUEST_PARTS: [&str; 5] = ["path", "querystring", "header", "multivaluequerystring", "multivalueheader"];
const RESPONSE_PARTS: [&str; 2] = ["header", "multivalueheader"];

const BAD_PARAMETER: &str = "Invalid mapping expression specified: Validation Result: warnings : [], errors : \
    [Invalid mapping expression parameter specified: {}]";
const BAD_EXPRESSION: &str = "Invalid mapping expression specified: Validation Result: warnings : [], errors : \
    [Invalid mapping expression specified: {}]";

rule!(pub(super) MAPPING {
    id: "apigateway-mapping",
    constraint: (
        "request-parameter-declared",
        refused("https://github.com/awsdocs/amazon-api-gateway-developer-guide/issues/24").says(&[BAD_PARAMETER])
    ),
    summary: "A parameter mapping is malformed, or uses what the method does not declare.",
    explanation: "A fixed value stands in single quotes of its own. A request parameter that is read is in the method's `RequestParameters`, and a response header that is set is in its `MethodResponses`.",
    cure: "Declare it in the method's `RequestParameters`, or in the `ResponseParameters` of its `MethodResponses`.",
    sources: &[
        "https://docs.aws.amazon.com/apigateway/latest/developerguide/request-response-data-mappings.html",
        "https://github.com/awslabs/aws-solutions-constructs/issues/1130",
        "https://github.com/awsdocs/amazon-api-gateway-developer-guide/issues/7",
        "https://github.com/deliveryhero/serverless-aws-documentation/issues/91",
    ],
    example: "
          Resources:
            Forward:
              Type: AWS::ApiGateway::Method
              Properties:
                RestApiId: a1b2c3
                ResourceId: d4e5f6
                HttpMethod: ANY
                AuthorizationType: NONE
        +       RequestParameters: {method.request.path.proxy: true}
                Integration:
                  Type: HTTP_PROXY
                  IntegrationHttpMethod: ANY
                  Uri: https://example.com/{proxy}
                  RequestParameters:
        >           integration.request.path.proxy: method.request.path.proxy
    ",
});

check!(Resource, [METHOD], [MAPPING], |cx, method| {
    check_request(cx, method);
    check_responses(cx, method);
});

check!(Resource, ["AWS::ApiGateway::GatewayResponse"], [MAPPING], |cx, response| {
    for mapping in response.present("ResponseParameters/*") {
        check_key(cx, mapping, "gatewayresponse.", &RESPONSE_PARTS);
        check_source(cx, mapping, "method.request.");
    }
});

/// Whether a name is the prefix, one of the parts, a dot and more.
fn names_parameter(name: &str, prefix: &str, parts: &[&str]) -> bool {
    name.strip_prefix(prefix).and_then(|rest| rest.split_once('.')).is_some_and(|(part, _)| parts.contains(&part))
}

coded!(KEY {
    rule: MAPPING,
    name: "key-names-parameter",
    evidence: preflight("pf-apigw-method-request-parameter-key").says(&[BAD_PARAMETER]),
    example: "
          Type: AWS::ApiGateway::Method
        - Properties: {RequestParameters: {page: true}}
        + Properties: {RequestParameters: {method.request.querystring.page: true}}
    ",
});

fn check_key(cx: &Cx, mapping: Value, prefix: &str, parts: &[&str]) -> bool {
    let is_right = names_parameter(mapping.name, prefix, parts) || mapping.key_span == mapping.span;
    if !is_right {
        cx.report(&KEY, mapping.key(), format!("{} names no parameter", quote(mapping.name)))
            .aws(&[mapping.name])
            .help(format!("Write `{prefix}PART.NAME`, where the part is {}.", any_of(parts)));
    }
    is_right
}

coded!(SOURCE {
    rule: MAPPING,
    name: "value-is-quoted-or-variable",
    evidence: preflight("pf-apigw-integration-request-parameter-value").says(&[BAD_EXPRESSION]),
    example: r#"
          Type: AWS::ApiGateway::Method
        - Properties: {Integration: {Type: MOCK, RequestParameters: {integration.request.header.Shop: "north"}}}
        + Properties: {Integration: {Type: MOCK, RequestParameters: {integration.request.header.Shop: "'north'"}}}
    "#,
});

/// What a mapping is set to: a fixed value, or something that it reads.
pub(super) fn check_source(cx: &Cx, mapping: Value, prefix: &str) {
    let is_fixed = mapping.may_start_with("'") && mapping.may_end_with("'");
    if is_fixed || mapping.is("") || [prefix, "stageVariables.", "context."].iter().any(|it| mapping.may_start_with(it))
    {
        return;
    }
    let message = format!(
        "{} is set to {}, which is neither in single quotes nor a variable",
        quote(mapping.name),
        mapping.shown()
    );
    let is_plain =
        |text: &&str| !text.contains(['\'', '$']) && cx.files().text(mapping.span).trim_matches(['"', '\'']) == *text;
    let patch = mapping.text().filter(is_plain).map(|text| {
        Patch::replace(
            "Put it in single quotes",
            mapping.span,
            rewrite::string(cx.files(), mapping.span, &format!("'{text}'")),
        )
    });
    cx.report(&SOURCE, mapping, message)
        .aws(&[&mapping.render()])
        .help(format!(
            "Write a fixed value as `\"'value'\"`, or read from `{prefix}`, `stageVariables.` or `context.`."
        ))
        .fix(patch);
}

coded!(CACHE_KEY {
    rule: MAPPING,
    name: "cache-key-declared",
    evidence: preflight("pf-apigw-integration-cache-key-parameters").says(&["Invalid cache key parameter specified"]),
    example: "
          Type: AWS::ApiGateway::Method
          Properties:
        +   RequestParameters: {method.request.path.id: true}
        >   Integration: {Type: MOCK, CacheKeyParameters: [method.request.path.id]}
    ",
});

fn check_request(cx: &Cx, method: &Resource) {
    let mut are_keys_right = true;
    for key in method.present("RequestParameters/*") {
        are_keys_right &= check_key(cx, key, "method.request.", &REQUEST_PARTS);
    }
    for mapping in method.present("Integration/RequestParameters/*") {
        check_key(cx, mapping, "integration.request.", &REQUEST_PARTS);
        check_source(cx, mapping, "method.request.");
    }
    // A malformed key may be meant as the very one that is lacking.
    if !are_keys_right {
        return;
    }
    let declared = Names::of_keys(cx, method.at("RequestParameters"));
    for (path, broken) in
        [("Integration/RequestParameters/*", &MAPPING), ("Integration/CacheKeyParameters/*", &CACHE_KEY)]
    {
        for (reader, name) in
            method.texts(path).filter(|(_, name)| names_parameter(name, "method.request.", &REQUEST_PARTS))
        {
            let message =
                || format!("the integration reads {}, which the method's `RequestParameters` lacks", quote(name));
            if let Some(mut finding) = declared.require(cx, broken, (reader, name), message) {
                finding.aws(&[name]);
            }
        }
    }
}

/// None where it is unknown or a condition chooses it, so that it may match any other.
fn status_code<'a>(response: &Value<'a>) -> Option<&'a str> {
    response.get("StatusCode").only()?.text()
}

coded!(pub(super) RESPONSE_HEADER {
    rule: MAPPING,
    name: "response-header-declared",
    evidence: refused("https://github.com/deliveryhero/serverless-aws-documentation/pull/12").says(&[BAD_PARAMETER]),
    example: "
          Type: AWS::ApiGateway::Method
          Properties:
        +   MethodResponses: [{StatusCode: 200, ResponseParameters: {method.response.header.Id: true}}]
            Integration:
              Type: MOCK
              IntegrationResponses:
        >       - {StatusCode: 200, ResponseParameters: {method.response.header.Id: context.requestId}}
    ",
});

fn check_responses(cx: &Cx, method: &Resource) {
    // Past as many responses as there are status codes, the template is wrong in other ways.
    const MOST_RESPONSES: usize = 100;
    let ours = method.at("MethodResponses/*");
    for response in method.present("Integration/IntegrationResponses/*").into_iter().take(MOST_RESPONSES) {
        let status = status_code(&response);
        let may_match = |other: &&Value| status_code(other).zip(status).is_none_or(|(a, b)| a == b);
        let declared = Names::of_keys(cx, ours.iter().filter(may_match).flat_map(|it| it.at("ResponseParameters")));
        let mut is_reported = false;
        for mapping in response.present("ResponseParameters/*") {
            if !check_key(cx, mapping, "method.response.", &RESPONSE_PARTS) {
                continue;
            }
            check_source(cx, mapping, "integration.response.");
            let message = || {
                format!("{} is set, but no item of `MethodResponses` with this status declares it", quote(mapping.name))
            };
            if !is_reported
                && let Some(mut finding) =
                    declared.require(cx, &RESPONSE_HEADER, (mapping.key(), mapping.name), message)
            {
                finding.aws(&[mapping.name]);
                is_reported = true;
            }
        }
    }
}
