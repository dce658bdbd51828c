//! How the resources that make up one REST API fit together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{API, AUTHORIZER, DEPLOYMENT, METHOD, RESOURCE, STAGE};
use crate::catalogue::{Constraint, coded, rule};
use crate::eval::{Data, Resource, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::api::clash::{Claims, Clash, clashes};
use crate::rules::{Cx, StackCx, check, constraints};
use crate::template::rewrite;

const MODEL: &str = "AWS::ApiGateway::Model";
const VALIDATOR: &str = "AWS::ApiGateway::RequestValidator";
const GATEWAY_RESPONSE: &str = "AWS::ApiGateway::GatewayResponse";
const REST_API_PAGE: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-resource-apigateway-restapi.html";
const RECORDED: &str = "https://github.com/localstack/localstack/blob/d87aa8a3051112f6b5d8b1f94f1492e0844195f2/tests/aws/services/apigateway/test_apigateway_api.snapshot.json";

rule!(pub(super) PATH {
    id: "apigateway-path",
    summary: "A resource's place in an API's tree of paths is one that API Gateway refuses.",
    explanation: "A `PathPart` is one segment: a word, a `{variable}` or a last `{greedy+}`. A parent has one variable child at most, and is named by its own id, not the API's.",
    cure: "Declare one `AWS::ApiGateway::Resource` for each segment of the path.",
    sources: &["https://docs.aws.amazon.com/apigateway/latest/api/API_CreateResource.html"],
    example: "
          Resources:
            Orders:
              Type: AWS::ApiGateway::Resource
              Properties:
                RestApiId: a1b2c3
                ParentId: d4e5f6
        -       PathPart: /orders
        +       PathPart: orders
    ",
});

constraints!(
    [RESOURCE],
    PATH,
    [matches(
        "PathPart",
        r"[\w.:$-]+|\{[\w.:-]+\+?\}",
        "be one segment of letters, digits and `._-:`, or a `{variable}`"
    )
    .named("part-is-one-segment", preflight("pf-apigw-resource-path-part"))]
);

coded!(API_AS_PARENT {
    rule: PATH,
    name: "parent-is-resource",
    evidence: reference("AWS::ApiGateway::Resource ParentId"),
    example: "
          Resources:
            Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: orders}}
        -   Orders: {Type: AWS::ApiGateway::Resource, Properties: {ParentId: !Ref Api}}
        +   Orders: {Type: AWS::ApiGateway::Resource, Properties: {ParentId: !GetAtt Api.RootResourceId}}
    ",
});

coded!(GREEDY_PARENT {
    rule: PATH,
    name: "greedy-has-no-child",
    evidence: refused(RECORDED),
    help: "Choose another parent.",
    example: "
          Resources:
        -   Rest: {Type: AWS::ApiGateway::Resource, Properties: {PathPart: '{rest+}'}}
        +   Rest: {Type: AWS::ApiGateway::Resource, Properties: {PathPart: '{rest}'}}
        >   Items: {Type: AWS::ApiGateway::Resource, Properties: {ParentId: !Ref Rest}}
    ",
});

check!(Resource, [RESOURCE, METHOD], [PATH], check_parent);

fn check_parent(cx: &Cx, part: &Resource) {
    let key = if part.type_name == METHOD { "ResourceId" } else { "ParentId" };
    for (id, api) in cx.targets(part, key, API).into_iter().filter(|(id, _)| id.attribute().is_none()) {
        let message = format!("`{key}` takes the id of a resource, but this is the id of the API `{}`", api.name);
        cx.report(&API_AS_PARENT, id, message)
            .help(format!("Use `{}.RootResourceId`.", api.name))
            .fix(rewrite::reference(cx.files(), id.span, api.name, Some("RootResourceId")));
    }
    for (id, parent) in cx.targets(part, "ParentId", RESOURCE) {
        for (greedy, _) in parent.texts("PathPart").filter(|(_, text)| text.ends_with("+}")) {
            let message = format!("`{}` is the greedy {}, which can have no child", parent.name, greedy.shown());
            cx.report(&GREEDY_PARENT, id, message).given(greedy);
        }
    }
}

rule!(DUPLICATE {
    id: "apigateway-duplicate",
    constraint: ("route-key-is-unique", refused("https://github.com/anomalyco/sst/issues/5031")),
    summary: "Two resources declare the same part of one API.",
    explanation: "An API has one of each path, route, stage and authorizer. A deployment with a `StageName` creates that stage itself.",
    cure: "Remove one of the two, or make them differ.",
    sources: &[
        "https://docs.aws.amazon.com/apigateway/latest/api/API_CreateResource.html",
        "https://docs.aws.amazon.com/apigateway/latest/api/API_CreateDeployment.html",
        "https://github.com/serverless/serverless/issues/4711",
    ],
    example: "
          Resources:
            List:
              Type: AWS::ApiGatewayV2::Route
              Properties: {ApiId: a1b2c3, RouteKey: GET /orders}
            Add:
              Type: AWS::ApiGatewayV2::Route
        -     Properties: {ApiId: a1b2c3, RouteKey: GET /orders}
        +     Properties: {ApiId: a1b2c3, RouteKey: POST /orders}
    ",
});

coded!(SAME_PATH {
    rule: DUPLICATE,
    name: "path-is-unique",
    evidence: refused("https://github.com/serverless/serverless/issues/2730"),
    example: "
          Resources:
            One: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: orders}}
        -   Two: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: orders}}
        +   Two: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: items}}
    ",
});

coded!(SAME_AUTHORIZER {
    rule: DUPLICATE,
    name: "authorizer-name-is-unique",
    evidence: refused("https://github.com/aws/aws-cdk/issues/20170"),
    example: "
          Resources:
            One: {Type: AWS::ApiGatewayV2::Authorizer, Properties: {ApiId: a1, Name: users}}
        -   Two: {Type: AWS::ApiGatewayV2::Authorizer, Properties: {ApiId: a1, Name: users}}
        +   Two: {Type: AWS::ApiGatewayV2::Authorizer, Properties: {ApiId: a1, Name: staff}}
    ",
});

coded!(SAME_STAGE {
    rule: DUPLICATE,
    name: "stage-is-created-once",
    evidence: refused("https://github.com/hashicorp/terraform-provider-aws/issues/2918"),
    help: "Remove `StageName` from the deployment, which otherwise creates the stage itself.",
    example: "
          Resources:
        -   Release: {Type: AWS::ApiGateway::Deployment, Properties: {RestApiId: a1, StageName: live}}
        +   Release: {Type: AWS::ApiGateway::Deployment, Properties: {RestApiId: a1}}
            Live:
              Type: AWS::ApiGateway::Stage
        >     Properties: {RestApiId: a1, DeploymentId: !Ref Release, StageName: live}
    ",
});

/// Each type, with the properties that tell its resources apart, where the schema's identifier does not.
static IDENTITIES: [(&str, &[&str], &Constraint); 4] = [
    (RESOURCE, &["RestApiId", "ParentId", "PathPart"], &SAME_PATH),
    (AUTHORIZER, &["RestApiId", "Name"], &SAME_AUTHORIZER),
    ("AWS::ApiGatewayV2::Route", &["ApiId", "RouteKey"], &DUPLICATE),
    ("AWS::ApiGatewayV2::Authorizer", &["ApiId", "Name"], &SAME_AUTHORIZER),
];

check!(
    Claims,
    [RESOURCE, STAGE, AUTHORIZER, "AWS::ApiGatewayV2::Route", "AWS::ApiGatewayV2::Authorizer"],
    [DUPLICATE],
    check_duplicates
);

fn check_duplicates(cx: &StackCx) {
    let message = |Clash { owner, value, earlier_owner, .. }| {
        format!("`{owner}` has the `{}` {}, which `{earlier_owner}` has in the same place", value.name, value.shown())
    };
    for (type_name, keys, broken) in IDENTITIES {
        for clash in clashes(cx, cx.resources_of(type_name).map(|part| Claims::at(cx, part, keys))) {
            clash.report(cx, broken, message(clash));
        }
    }
    for stage in cx.resources_of(STAGE) {
        for (_, deployment) in cx.targets(stage, "DeploymentId", DEPLOYMENT) {
            for clash in clashes(cx, [deployment, stage].map(|it| Claims::at(cx, it, &["RestApiId", "StageName"]))) {
                clash.report(cx, &SAME_STAGE, message(clash));
            }
        }
    }
}

coded!(pub(super) TWO_VARIABLES {
    rule: PATH,
    name: "one-variable-child",
    evidence: refused("https://github.com/serverless/serverless/issues/3075")
        .says(&["A sibling ({}) of this resource already has a variable path part -- only one is allowed"]),
    help: "A parent has one variable child. Use the one resource for both.",
    example: "
          Resources:
            One: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: '{id}'}}
        -   Two: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: '{name}'}}
        +   Two: {Type: AWS::ApiGateway::Resource, Properties: {RestApiId: a1, ParentId: b2, PathPart: names}}
    ",
});

check!(Claims, [RESOURCE], [PATH], check_variable_siblings);

fn check_variable_siblings(cx: &StackCx) {
    // Any two variables count as the same part.
    let claims = cx.resources_of(RESOURCE).map(|part| {
        let variables = part.texts("PathPart").filter(|(_, text)| text.starts_with('{'));
        Claims::at(cx, part, &["RestApiId", "ParentId"]).and(cx, variables.map(|(it, _)| it.with(Data::string("{}"))))
    });
    let written: FxHashMap<_, _> =
        cx.resources_of(RESOURCE).filter_map(|part| Some((part.name, part.texts("PathPart").next()?.1))).collect();
    for clash in clashes(cx, claims) {
        let message =
            format!("`{}` is a variable `PathPart`, as is its sibling `{}`", clash.owner, clash.earlier_owner);
        clash.report(cx, &TWO_VARIABLES, message).aws(&[written.get(clash.earlier_owner).copied().unwrap_or_default()]);
    }
}

rule!(OTHER_API {
    id: "apigateway-other-api",
    constraint: ("same-api", refused("https://github.com/RafPe/serverless-reqvalidator-plugin/issues/13")),
    summary: "A part of one API refers to a part of another.",
    explanation: "The ids of resources, authorizers, validators and deployments are looked up within the API that is named.",
    cure: "Make both belong to the same API.",
    cfn_lint: &["E3698", "E3699"],
    sources: &["https://docs.aws.amazon.com/apigateway/latest/api/API_CreateStage.html"],
    example: "
          Resources:
            Release:
              Type: AWS::ApiGateway::Deployment
              Properties: {RestApiId: a1b2c3}
            Live:
              Type: AWS::ApiGateway::Stage
              Properties:
        -       RestApiId: d4e5f6
        +       RestApiId: a1b2c3
        >       DeploymentId: !Ref Release
                StageName: live
    ",
});

check!(Resource, [METHOD, RESOURCE, STAGE], [OTHER_API], |cx, part| {
    check_same_api(
        cx,
        part,
        "RestApiId",
        &["ResourceId", "ParentId", "AuthorizerId", "RequestValidatorId", "DeploymentId"],
    );
});

check!(Resource, ["AWS::ApiGatewayV2::Route", "AWS::ApiGatewayV2::Stage"], [OTHER_API], |cx, part| {
    check_same_api(cx, part, "ApiId", &["AuthorizerId", "DeploymentId"]);
});

fn check_same_api(cx: &Cx, part: &Resource, api_key: &'static str, links: &[&'static str]) {
    let api_index = |id: Value| cx.target(id).filter(|api| api.type_name.ends_with("Api")).map(|api| api.index);
    let differ = |a: Value, b: Value| {
        api_index(a).zip(api_index(b)).is_some_and(|(a, b)| a != b)
            || a.text().zip(b.text()).is_some_and(|(a, b)| a != b)
    };
    let mut strangers = Vec::new();
    for link in links.iter().flat_map(|link| part.present(link)) {
        let Some(other) = cx.target(link).filter(|other| other.type_name.starts_with("AWS::ApiGateway")) else {
            continue;
        };
        for theirs in if other.type_name == API { link.at("") } else { other.at(api_key) } {
            for ours in part.at(api_key).into_iter().filter(|&ours| differ(ours, theirs)) {
                strangers.push(((link, other, ours, theirs), cx.guards().all([link.guard, ours.guard, theirs.guard])));
            }
        }
    }
    for ((link, other, ours, theirs), guard) in first_causes(cx, strangers) {
        let message =
            format!("`{}` is read from `{}`, which is of another API than `{}`", link.name, other.name, part.name);
        let ids: &[_] = match (part.type_name, link.name) {
            (STAGE, "DeploymentId") => &["E3698"],
            (METHOD, "AuthorizerId") => &["E3699"],
            _ => &[],
        };
        cx.report(&OTHER_API, link, message).given(ours).given(theirs).only_if(guard).cfn_lint(ids);
    }
}

rule!(MIXED {
    id: "apigateway-mixed-definition",
    constraint: ("one-definition", reference("AWS::ApiGateway::RestApi Mode")),
    severity: Warning,
    summary: "An API is defined both by an OpenAPI document and by resources of its own.",
    explanation: "Each update of the document overwrites the API, and so deletes what the other resources added.",
    cure: "Move it into the document, or set the API's `Mode` to `merge`.",
    cfn_lint: &["W3660"],
    sources: &[REST_API_PAGE],
    example: "
          Resources:
            Api:
              Type: AWS::ApiGateway::RestApi
              Properties:
                BodyS3Location: {Bucket: specs, Key: orders.yaml}
        +       Mode: merge
            Health:
              Type: AWS::ApiGateway::Resource
              Properties:
        >       RestApiId: !Ref Api
                ParentId: !GetAtt Api.RootResourceId
                PathPart: health
    ",
});

const PARTS: [&str; 6] = [RESOURCE, METHOD, MODEL, AUTHORIZER, VALIDATOR, GATEWAY_RESPONSE];

check!(Stack, [API], [MIXED], check_mixed);

fn check_mixed(cx: &StackCx) {
    let mut reported = FxHashSet::default();
    for part in PARTS.iter().flat_map(|type_name| cx.resources_of(type_name)) {
        for (id, api) in cx.targets(part, "RestApiId", API) {
            let document = ["Body", "BodyS3Location"].into_iter().flat_map(|key| api.present(key)).next();
            let overwrites = api.texts_or("Mode", "overwrite").any(|(_, mode)| mode == "overwrite");
            if let Some(document) = document
                && overwrites
                && reported.insert(api.index)
            {
                let message = format!("`{}` adds to `{}`, which an OpenAPI document overwrites", part.name, api.name);
                cx.report(&MIXED, id, message).given(document);
            }
        }
    }
}
