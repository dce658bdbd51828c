//! What an API must have before it is deployed.

use rustc_hash::FxHashMap;

use super::{API, DEPLOYMENT, METHOD};
use crate::catalogue::{coded, rule};
use crate::eval::Resource;
use crate::rules::api::readings::readings;
use crate::rules::{Cx, StackCx, check};

const NO_METHODS_TEXT: &str = "The REST API doesn't contain any methods";

rule!(NO_METHODS {
    id: "apigateway-deployment-without-methods",
    constraint: ("api-has-methods", preflight("pf-apigw-deployment-no-methods").says(&[NO_METHODS_TEXT])),
    summary: "An API is deployed before it has any method.",
    explanation: "Nothing tells CloudFormation to create the methods first, unless the deployment depends on them.",
    cure: "List the API's methods in the deployment's `DependsOn`.",
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-resource-apigateway-deployment.html",
        "https://github.com/cloudtools/troposphere/issues/496",
    ],
    example: "
          Resources:
            Api:
              Type: AWS::ApiGateway::RestApi
              Properties: {Name: orders}
        +   List:
        +     Type: AWS::ApiGateway::Method
        +     Properties:
        +       RestApiId: !Ref Api
        +       ResourceId: !GetAtt Api.RootResourceId
        +       HttpMethod: GET
        +       AuthorizationType: NONE
        +       Integration: {Type: MOCK}
            Release:
              Type: AWS::ApiGateway::Deployment
        +     DependsOn: List
              Properties:
        >       RestApiId: !Ref Api
    ",
});

coded!(EARLY_DEPLOYMENT {
    rule: NO_METHODS,
    name: "waits-for-methods",
    evidence: refused("https://github.com/aws/aws-cdk/pull/6165").says(&[NO_METHODS_TEXT]),
    severity: Warning,
    example: "
          Resources:
            Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: orders}}
            List: {Type: AWS::ApiGateway::Method, Properties: {RestApiId: !Ref Api}}
        -   Release: {Type: AWS::ApiGateway::Deployment, Properties: {RestApiId: !Ref Api}}
        +   Release: {Type: AWS::ApiGateway::Deployment, DependsOn: List, Properties: {RestApiId: !Ref Api}}
    ",
});

check!(Stack, [DEPLOYMENT], [NO_METHODS], check_deployments);

fn check_deployments(cx: &StackCx) {
    let is_plain = |type_name: &str| type_name.starts_with("AWS::") && !type_name.starts_with("AWS::CloudFormation::");
    let may_hide_methods = !cx.template.expansion.transforms.is_empty()
        || !cx.template.resources.iter().all(|resource| is_plain(resource.type_name));
    // The first method of each API, and under None the first whose API is not known.
    let mut methods = FxHashMap::default();
    for method in cx.resources_of(METHOD) {
        for id in method.at("RestApiId") {
            methods.entry(cx.target(id).map(|api| api.index)).or_insert(method.name);
        }
    }
    for deployment in cx.resources_of(DEPLOYMENT) {
        for (id, api) in cx.targets(deployment, "RestApiId", API) {
            if may_be_imported(api) {
                continue;
            }
            if let Some(method) = methods.get(&Some(api.index)) {
                if deployment.declaration.depends_on.iter().all(|&(other, _)| other == api.index) {
                    let message = format!(
                        "`{}` does not wait for the methods of `{}`, such as `{method}`",
                        deployment.name, api.name
                    );
                    cx.report(&EARLY_DEPLOYMENT, id, message);
                }
            } else if !may_hide_methods && !methods.contains_key(&None) {
                cx.report(
                    &NO_METHODS,
                    id,
                    format!("`{}` deploys `{}`, which has no methods", deployment.name, api.name),
                );
            }
        }
    }
}

/// Whether an API may get its methods and its policy from a document or from another API.
fn may_be_imported(api: &Resource) -> bool {
    !["Body", "BodyS3Location", "CloneFrom"].iter().all(|key| api.lacks(key))
}

rule!(INCOMPLETE {
    id: "apigateway-deployment-incomplete",
    constraint: (
        "method-has-integration",
        refused("https://github.com/aws/aws-sam-cli/issues/3487").says(&["No integration defined for method"])
    ),
    summary: "An API is deployed with a method that has no integration, or is private and has no policy.",
    explanation: "Both can be created, but API Gateway refuses to deploy them.",
    cure: "Give the method an `Integration`; one of type `MOCK` calls nothing.",
    sources: &["https://docs.aws.amazon.com/apigateway/latest/api/API_CreateDeployment.html"],
    example: "
          Resources:
        >   List:
              Type: AWS::ApiGateway::Method
        >     Properties:
                RestApiId: a1b2c3
                ResourceId: d4e5f6
                HttpMethod: GET
                AuthorizationType: NONE
        +       Integration: {Type: MOCK}
            Release:
              Type: AWS::ApiGateway::Deployment
              DependsOn: List
              Properties: {RestApiId: a1b2c3}
    ",
});

coded!(NO_POLICY {
    rule: INCOMPLETE,
    name: "private-api-has-policy",
    evidence: refused("https://github.com/aws/serverless-application-model/issues/3764")
        .says(&["Private REST API doesn't have a resource policy attached to it"]),
    help: "Add a `Policy` that allows `execute-api:Invoke` from your VPC endpoints.",
    example: "
          Resources:
        -   Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: a, EndpointConfiguration: {Types: [PRIVATE]}}}
        +   Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: a, EndpointConfiguration: {Types: [REGIONAL]}}}
            Release: {Type: AWS::ApiGateway::Deployment, Properties: {RestApiId: !Ref Api}}
    ",
});

check!(Resource, [DEPLOYMENT], [INCOMPLETE], check_complete);

fn check_complete(cx: &Cx, deployment: &Resource) {
    let awaited = cx.awaited_by(deployment).flatten();
    for method in awaited.filter(|method| method.type_name == METHOD) {
        for lacking in method.absent("Integration") {
            let message = format!("`{}` needs an `Integration` before `{}` deploys it", method.name, deployment.name);
            cx.report(&INCOMPLETE, lacking, message).only_if(deployment.guard);
        }
    }
    for (id, api) in cx.targets(deployment, "RestApiId", API) {
        if may_be_imported(api) || !api.lacks("Policy") {
            continue;
        }
        for (private, _) in api.texts("EndpointConfiguration/Types/*").filter(|&(_, kind)| kind == "PRIVATE") {
            let message = format!("`{}` is `PRIVATE`, and so needs a `Policy` to be deployed", api.name);
            cx.report(&NO_POLICY, private, message).given(id);
        }
    }
}

rule!(EARLY_PLAN {
    id: "apigateway-usage-plan-before-stage",
    constraint: (
        "waits-for-stage",
        refused("https://github.com/serverless/serverless/issues/2831").says(&["API Stage not found: {}"])
    ),
    severity: Warning,
    summary: "A usage plan names a stage that it does not wait for.",
    explanation: "A stage's name is only text, so on a new stack CloudFormation creates the plan as soon as the API exists, and before the stage.",
    cure: "Give the stage's `Ref`, or name the stage or its deployment in the plan's `DependsOn`. SAM's stage is `!Ref Api.Stage`.",
    sources: &["https://docs.aws.amazon.com/apigateway/latest/api/API_CreateUsagePlan.html"],
    example: "
          Resources:
            Api:
              Type: AWS::ApiGateway::RestApi
              Properties:
                BodyS3Location: {Bucket: specs, Key: orders.yaml}
            Release:
              Type: AWS::ApiGateway::Deployment
              Properties: {RestApiId: !Ref Api, StageName: live}
            Plan:
              Type: AWS::ApiGateway::UsagePlan
        +     DependsOn: Release
              Properties:
        >       ApiStages: [{ApiId: !Ref Api, Stage: live}]
    ",
});

check!(Resource, ["AWS::ApiGateway::UsagePlan"], [EARLY_PLAN], check_plan_waits);

/// Judges only a plan that depends on APIs alone. Any other resource may itself wait for the stage.
fn check_plan_waits(cx: &Cx, plan: &Resource) {
    let read = readings(cx, plan.properties).into_iter().map(|reading| Some(reading.resource.type_name));
    let declared = cx.awaited_by(plan).map(|other| Some(other?.type_name));
    if !declared.chain(read).all(|type_name| type_name == Some(API)) {
        return;
    }
    for item in plan.present("ApiStages/*") {
        for (id, api) in cx.targets(&item, "ApiId", API) {
            for stage in item.present("Stage") {
                let message =
                    format!("`{}` does not wait for the stage {} of `{}`", plan.name, stage.shown(), api.name);
                cx.report_use(&EARLY_PLAN, stage, message).given(id);
            }
        }
    }
}
