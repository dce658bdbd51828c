//! The buckets in which a pipeline keeps its artifacts.

use super::PIPELINE;
use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::Resource;
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints};

rule!(STORE {
    id: "codepipeline-artifact-store",
    summary: "A pipeline lacks an artifact store for one of its regions, or a store's key is not of the type `KMS`.",
    explanation: "A pipeline needs a bucket in its own region, and in each other where an action runs. `ArtifactStore` gives only the first.",
    cure: "List a store for each region in `ArtifactStores`, the pipeline's own among them.",
    sources: &["https://docs.aws.amazon.com/codepipeline/latest/userguide/actions-create-cross-region.html"],
    example: "
          Resources:
            Release:
              Type: AWS::CodePipeline::Pipeline
              Properties:
                RoleArn: !ImportValue release-role
        -       ArtifactStore: {Type: S3, Location: artifacts, EncryptionKey: {Id: alias/release, Type: CMK}}
        +       ArtifactStore: {Type: S3, Location: artifacts, EncryptionKey: {Id: alias/release, Type: KMS}}
                Stages:
                  - Name: Source
                    Actions:
                      - Name: Fetch
                        ActionTypeId: {Category: Source, Owner: AWS, Provider: ECR, Version: '1'}
                        Configuration: {RepositoryName: app}
                        OutputArtifacts: [{Name: Image}]
                  - Name: Review
                    Actions:
                      - {Name: Approve, ActionTypeId: {Category: Approval, Owner: AWS, Provider: Manual, Version: '1'}}
    ",
});

#[rustfmt::skip]
constraints!([PIPELINE], STORE, [
    matches("ArtifactStore/EncryptionKey/Type", "KMS", "be `KMS`").help("Write `KMS`, in capitals.")
        .named("key-type", preflight("pf-codepipeline-artifact-store-encryption-key-kms")),
    matches("ArtifactStores/*/ArtifactStore/EncryptionKey/Type", "KMS", "be `KMS`").help("Write `KMS`, in capitals.")
        .named("key-type", preflight("pf-codepipeline-artifact-store-encryption-key-kms")),
]);

coded!(OWN_REGION {
    rule: STORE,
    name: "store-in-own-region",
    evidence: preflight("pf-codepipeline-artifact-stores-region-of-pipeline")
        .says(&["Your pipeline must have an artifact store, such as an artifact bucket, \
            for each region where you have an action."]),
    example: "
          Type: AWS::CodePipeline::Pipeline
        - Properties: {ArtifactStores: [{Region: us-west-2}]}
        + Properties: {ArtifactStores: [{Region: us-west-2}, {Region: !Ref AWS::Region}]}
          === request.yaml
          regions: [eu-west-1]
    ",
});

coded!(OTHER_REGION {
    rule: STORE,
    name: "other-region-needs-stores",
    evidence: preflight("pf-codepipeline-cross-region-action-needs-store")
        .says(&["Your pipeline contains actions in more than one region."]),
    example: "
          Type: AWS::CodePipeline::Pipeline
          Properties:
            ArtifactStore: {Type: S3, Location: artifacts}
        -   Stages: [{Actions: [{Region: us-west-2}]}]
        +   Stages: [{Actions: [{Region: eu-west-1}]}]
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [PIPELINE], [STORE], check_regions);

fn check_regions(cx: &Cx, pipeline: &Resource) {
    let Some(own) = cx.region() else { return };
    for stores in pipeline.at("ArtifactStores") {
        if stores.is_absent() {
            for (region, name) in pipeline.texts("Stages/*/Actions/*/Region") {
                if name != own.name() && !name.is_empty() {
                    let shown = region.shown();
                    let message = format!("`Region` is {shown}, but the one `ArtifactStore` serves only {REGIONS}");
                    cx.report(&OTHER_REGION, region, message).given(stores);
                }
            }
        } else if stores.count().is_some_and(|(_, most)| most > 0) {
            let lacking = Names::of_values(cx, stores.at("*/Region")).lacking(cx, own.name(), stores.guard);
            let message = format!("`ArtifactStores` has none in {REGIONS}, where the pipeline is");
            cx.report_use(&OWN_REGION, stores, message).only_if(lacking);
        }
    }
}
