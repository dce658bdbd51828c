//! The models and cross-region profiles that a resource names, and the regions that reach them.

use super::data_sources::DATA_SOURCE;
use super::guardrails::GUARDRAIL;
use super::knowledge_bases::{KNOWLEDGE_BASE, MODEL};
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Data, Part, Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const PROFILE: &str = "AWS::Bedrock::ApplicationInferenceProfile";
const ROUTER: &str = "AWS::Bedrock::IntelligentPromptRouter";
const PARSER: &str = "VectorIngestionConfiguration/ParsingConfiguration/BedrockFoundationModelConfiguration/ModelArn";
const GUARDRAIL_PROFILE: &str = "CrossRegionConfig/GuardrailProfileArn";
/// Of a router's models and their alternatives, this many are compared pair by pair.
const MOST_COMPARED: usize = 16;

/// The prefix of a cross-region profile's id, and how the regions that may reach it start. AWS adds regions to a
/// geography, so each is drawn wide.
const GEOGRAPHIES: [(&str, &[&str]); 8] = [
    ("apac", &["ap-"]),
    ("au", &["ap-southeast-"]),
    ("ca", &["ca-"]),
    ("eu", &["eu-"]),
    ("jp", &["ap-northeast-"]),
    ("uk", &["eu-west-2"]),
    ("us", &["us-east-", "us-west-", "ca-"]),
    ("us-gov", &["us-gov-"]),
];
/// Any other region borrows the profiles of a neighbour.
const JUDGED_REGIONS: [&str; 4] = ["ap-", "ca-", "eu-", "us-"];

/// The id of a model or a profile, given alone or at the end of an ARN.
pub(super) fn model_id<'a>(value: &Value<'a>) -> Option<&'a str> {
    let Part::Known(end) = value.parts().last()? else { return None };
    end.rsplit_once('/').map(|(_, id)| id).or(value.text())
}

fn geography(id: &str) -> Option<(&'static str, &'static [&'static str])> {
    let (prefix, _) = id.split_once('.')?;
    GEOGRAPHIES.into_iter().find(|&(known, _)| known == prefix)
}

/// Such as `anthropic`. It stands before the model's own name, and after the geography if there is one.
fn provider<'a>(value: &Value<'a>) -> Option<&'a str> {
    let id = model_id(value)?;
    let is_profile = geography(id).is_some() || id.starts_with("global.");
    let model = if is_profile { id.split_once('.')?.1 } else { id };
    Some(model.split_once('.')?.0)
}

rule!(MODEL_SOURCE {
    id: "bedrock-model",
    summary: "A model or a cross-region profile is not named, or cannot be reached from the stack's region.",
    explanation: "Bedrock looks for a model in its own region only. A profile whose id starts with `us.`, `eu.` or `apac.` exists only in the regions of that geography.",
    cure: "Build the ARN with `${AWS::Region}` and `${AWS::AccountId}`.",
    example: "
          Resources:
            Support:
              Type: AWS::Bedrock::ApplicationInferenceProfile
        >     Properties:
                InferenceProfileName: support
        +       ModelSource: {CopyFrom: !ImportValue model}
    ",
});

#[rustfmt::skip]
constraints!([PROFILE], MODEL_SOURCE, [
    requires(&["ModelSource"]).help("Give the ARN of a model or a profile as `ModelSource.CopyFrom`.")
        .named("profile-needs-source", preflight("pf-bedrock-inference-profile-model-source-required")),
    in_own_region("ModelSource/CopyFrom")
        .named("profile-source-region", preflight("pf-bedrock-inference-profile-source-region")),
]);

#[rustfmt::skip]
constraints!([ROUTER], MODEL_SOURCE, [
    in_own_region("Models/*/ModelArn").named("routed-region", preflight("pf-bedrock-prompt-router-model-region")),
    in_own_region("FallbackModel/ModelArn")
        .named("fallback-region", preflight("pf-bedrock-prompt-router-model-region")),
]);

#[rustfmt::skip]
constraints!([KNOWLEDGE_BASE], MODEL_SOURCE, [
    in_own_region(MODEL).named("embedding-region", preflight("pf-bedrock-kb-embedding-model-region")),
]);

#[rustfmt::skip]
constraints!([DATA_SOURCE], MODEL_SOURCE, [
    in_own_region(PARSER).named("parser-region", preflight("pf-bedrock-datasource-parsing-model-region")),
]);

#[rustfmt::skip]
constraints!([GUARDRAIL], MODEL_SOURCE, [
    in_own_region(GUARDRAIL_PROFILE).named("guardrail-profile-region", preflight("pf-bedrock-guardrail-profile-region")
        .says(&["The provided ARN is invalid for the service region"])),
    in_own_account(GUARDRAIL_PROFILE)
        .named("guardrail-profile-account", preflight("pf-bedrock-guardrail-profile-account")
            .says(&["The provided resource ARN is from a different account"])),
]);

coded!(OWN_GEOGRAPHY {
    rule: MODEL_SOURCE,
    name: "own-geography",
    evidence: preflight("pf-bedrock-guardrail-profile-geo pf-bedrock-inference-profile-source-region"),
    help: "Use the profile of the geography that the stack is deployed in.",
    example: "
          Type: AWS::Bedrock::Guardrail
          Properties:
            CrossRegionConfig:
        -     GuardrailProfileArn: arn:aws:bedrock:eu-west-1:111122223333:guardrail-profile/us.guardrail.v1:0
        +     GuardrailProfileArn: arn:aws:bedrock:eu-west-1:111122223333:guardrail-profile/eu.guardrail.v1:0
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [PROFILE, ROUTER, DATA_SOURCE, GUARDRAIL], [MODEL_SOURCE], check_geography);

fn check_geography(cx: &Cx, resource: &Resource) {
    let Some(own) = cx.region().map(|region| region.name()) else { return };
    let is_among = |starts: &[&str]| starts.iter().any(|start| own.starts_with(start));
    if !is_among(&JUDGED_REGIONS) {
        return;
    }
    let paths = ["ModelSource/CopyFrom", "Models/*/ModelArn", "FallbackModel/ModelArn", PARSER, GUARDRAIL_PROFILE];
    for model in paths.into_iter().flat_map(|path| resource.present(path)) {
        let Some((prefix, regions)) = model_id(&model).and_then(geography) else { continue };
        // An ARN in another region is reported as that.
        let written = Outline::of(model).and_then(|outline| outline.arn()?.region);
        if !is_among(regions) && written.is_none_or(|region| region == own) {
            let message =
                format!("`{}` names a profile of the geography `{prefix}`, which does not serve {REGIONS}", model.name);
            cx.report(&OWN_GEOGRAPHY, model, message);
        }
    }
}

rule!(ROUTING {
    id: "bedrock-prompt-router",
    constraint: (
        "fallback-is-routed",
        preflight("pf-bedrock-prompt-router-fallback-model")
            .says(&["The fallback model is not present in the list of models for routing"])
    ),
    summary: "A prompt router's models are not a pair that Bedrock can route between.",
    explanation: "A router chooses between exactly two models of one provider, and falls back on one of the two.",
    cure: "List two models of one provider, and repeat one of them as `FallbackModel`.",
    example: "
          Resources:
            Router:
              Type: AWS::Bedrock::IntelligentPromptRouter
              Properties:
                PromptRouterName: support
                RoutingCriteria: {ResponseQualityDifference: 10}
                Models:
                  - ModelArn: !Sub arn:aws:bedrock:${AWS::Region}::foundation-model/amazon.nova-lite-v1:0
                  - ModelArn: !Sub arn:aws:bedrock:${AWS::Region}::foundation-model/amazon.nova-pro-v1:0
                FallbackModel:
        -         ModelArn: !Sub arn:aws:bedrock:${AWS::Region}::foundation-model/amazon.nova-micro-v1:0
        +         ModelArn: !Sub arn:aws:bedrock:${AWS::Region}::foundation-model/amazon.nova-pro-v1:0
    ",
});

#[rustfmt::skip]
constraints!([ROUTER], ROUTING, [
    items("Models", 2, 2).named("two-models", preflight("pf-bedrock-prompt-router-models-count")
        .says(&["Prompt router limited to 2 models exactly"])),
    unique("Models/*/ModelArn").named("models-differ", preflight("pf-bedrock-prompt-router-models-unique")
        .says(&["Duplicate foundation models have been identified in the list of models"])),
]);

coded!(ONE_PROVIDER {
    rule: ROUTING,
    name: "one-provider",
    evidence: preflight("pf-bedrock-prompt-router-model-provider"),
    example: "
          Type: AWS::Bedrock::IntelligentPromptRouter
          Properties:
            Models:
              - ModelArn: arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-lite-v1:0
        -     - ModelArn: arn:aws:bedrock:us-east-1::foundation-model/meta.llama3-1-8b-instruct-v1:0
        +     - ModelArn: arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-pro-v1:0
    ",
});

check!(Resource, [ROUTER], [ROUTING], check_routing);

fn check_routing(cx: &Cx, router: &Resource) {
    let models = router.at("Models/*/ModelArn");
    let ids = models.iter().map(|model| model.with(model_id(model).map_or(Data::OPAQUE, Data::string)));
    let routed = Names::of_values(cx, ids);
    for fallback in router.present("FallbackModel/ModelArn") {
        let Some(id) = model_id(&fallback) else { continue };
        let message = format!("`FallbackModel` is {}, which is not among the `Models`", quote(id));
        cx.report(&ROUTING, fallback, message).only_if(routed.lacking(cx, id, fallback.guard));
    }
    let known: Vec<_> =
        models.iter().filter_map(|model| Some((*model, provider(model)?))).take(MOST_COMPARED).collect();
    for (position, &(model, own)) in known.iter().enumerate() {
        for &(earlier, other) in known[..position].iter().filter(|&&(_, other)| other != own) {
            let message = format!("`Models` mixes the providers {} and {}", quote(other), quote(own));
            cx.report(&ONE_PROVIDER, model, message).given(earlier);
        }
    }
}
