//! The stages and methods that a usage plan names.

use super::{API, DEPLOYMENT, STAGE, USAGE, VERBS};
use crate::catalogue::coded;
use crate::eval::Resource;
use crate::rules::api::names::Names;
use crate::rules::services::parts::names_by_api;
use crate::rules::{Cx, StackCx, check};
use crate::words::quote;

const PLAN: &str = "AWS::ApiGateway::UsagePlan";

// Only a warning, since another stack may have added the stage to a live API.
coded!(STAGE_EXISTS {
    rule: USAGE,
    name: "stage-exists",
    evidence: preflight("pf-apigw-usage-plan-api-stage-exists").says(&["API Stage not found"]),
    severity: Warning,
    help: "Give the stage's `Ref`, which also waits for it.",
    example: "
          Resources:
            Api: {Type: AWS::ApiGateway::RestApi}
            Live: {Type: AWS::ApiGateway::Stage, Properties: {RestApiId: !Ref Api, StageName: live}}
        -   Plan: {Type: AWS::ApiGateway::UsagePlan, Properties: {ApiStages: [{ApiId: !Ref Api, Stage: prod}]}}
        +   Plan: {Type: AWS::ApiGateway::UsagePlan, Properties: {ApiStages: [{ApiId: !Ref Api, Stage: !Ref Live}]}}
    ",
});

check!(Stack, [PLAN], [USAGE], check_stages);

fn check_stages(cx: &StackCx) {
    let Some(stages) = names_by_api(cx, &[STAGE, DEPLOYMENT], "RestApiId", "StageName") else { return };
    let none = Names::of_values(cx, []);
    for item in cx.resources_of(PLAN).flat_map(|plan| plan.present("ApiStages/*")) {
        for (id, api) in cx.targets(&item, "ApiId", API) {
            let declared = stages.get(&api.index).unwrap_or(&none);
            for (stage, name) in item.texts("Stage") {
                let message =
                    || format!("`Stage` is {}, but the template gives `{}` no such stage", stage.shown(), api.name);
                if let Some(mut finding) = declared.require(cx, &STAGE_EXISTS, (stage, name), message) {
                    finding.given(id).aws(&[]);
                }
            }
        }
    }
}

coded!(THROTTLE_KEY {
    rule: USAGE,
    name: "throttle-names-method",
    evidence: preflight("pf-apigw-usage-plan-throttle-key"),
    help: "Write one such as `/orders/GET`, or `//GET` for the root.",
    example: "
          Type: AWS::ApiGateway::UsagePlan
        - Properties: {ApiStages: [{Throttle: {/orders: {RateLimit: 5}}}]}
        + Properties: {ApiStages: [{Throttle: {/orders/GET: {RateLimit: 5}}}]}
    ",
});

check!(Resource, [PLAN], [USAGE], check_throttles);

fn check_throttles(cx: &Cx, plan: &Resource) {
    for throttle in plan.present("ApiStages/*/Throttle").into_iter().filter(|it| it.members().is_some()) {
        for method in throttle.present("*") {
            let verb = method.name.rsplit_once('/').map(|(_, verb)| verb);
            if !verb.is_some_and(|verb| VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb))) {
                let message =
                    format!("`Throttle` has the key {}, which must be a path, `/` and a verb", quote(method.name));
                cx.report(&THROTTLE_KEY, method.key(), message);
            }
        }
    }
}
