//! What each of AWS's own actions takes.

use std::ops::RangeInclusive;

use super::PIPELINE;
use crate::catalogue::{coded, rule};
use crate::eval::Value;
use crate::rules::api::cases::cases;
use crate::rules::api::names::Names;
use crate::rules::api::requirement::When;
use crate::rules::{Cx, check, constraints, requirements};
use crate::words::{all_of, count, quote};

const ACTIONS: &str = "Stages/*/Actions/*";
const ACTION_REFERENCE: &str = "https://docs.aws.amazon.com/codepipeline/latest/userguide/action-reference.html";
const CLOUDFORMATION_ACTION: &str =
    "https://docs.aws.amazon.com/codepipeline/latest/userguide/action-reference-CloudFormation.html";

struct Provider {
    name: &'static str,
    categories: &'static [&'static str],
    inputs: RangeInclusive<usize>,
    outputs: RangeInclusive<usize>,
    /// The keys that its `Configuration` must have.
    keys: &'static [&'static str],
}

const fn provider(
    name: &'static str,
    categories: &'static [&'static str],
    (inputs, outputs): (RangeInclusive<usize>, RangeInclusive<usize>),
    keys: &'static [&'static str],
) -> Provider {
    Provider { name, categories, inputs, outputs, keys }
}

const SOURCE: (RangeInclusive<usize>, RangeInclusive<usize>) = (0..=0, 1..=1);
const SINK: (RangeInclusive<usize>, RangeInclusive<usize>) = (1..=1, 0..=0);

static PROVIDERS: &[Provider] = &[
    provider("S3", &["Source"], SOURCE, &["S3Bucket", "S3ObjectKey"]),
    provider("CodeCommit", &["Source"], SOURCE, &["RepositoryName", "BranchName"]),
    provider("ECR", &["Source"], SOURCE, &["RepositoryName"]),
    provider("CodeStarSourceConnection", &["Source"], SOURCE, &["ConnectionArn", "FullRepositoryId", "BranchName"]),
    provider("GitHub", &["Source"], SOURCE, &["Owner", "Repo", "Branch", "OAuthToken"]),
    provider("CodeBuild", &["Build", "Test"], (1..=5, 0..=5), &["ProjectName"]),
    provider("DeviceFarm", &["Test"], SINK, &[]),
    provider("Manual", &["Approval"], (0..=0, 0..=0), &[]),
    provider("S3", &["Deploy"], SINK, &["BucketName", "Extract"]),
    provider("CloudFormation", &["Deploy"], (0..=10, 0..=1), &["ActionMode", "StackName"]),
    provider("CodeDeploy", &["Deploy"], SINK, &["ApplicationName", "DeploymentGroupName"]),
    provider("CodeDeployToECS", &["Deploy"], (1..=5, 0..=0), &["ApplicationName", "DeploymentGroupName"]),
    provider("ECS", &["Deploy"], SINK, &["ClusterName", "ServiceName"]),
    provider("ElasticBeanstalk", &["Deploy"], SINK, &["ApplicationName", "EnvironmentName"]),
    provider("OpsWorks", &["Deploy"], SINK, &[]),
    provider("ServiceCatalog", &["Deploy"], SINK, &[]),
    provider("AlexaSkillsKit", &["Deploy"], (0..=2, 0..=0), &[]),
    provider("Lambda", &["Invoke"], (0..=5, 0..=5), &["FunctionName"]),
    provider("StepFunctions", &["Invoke"], (0..=1, 0..=1), &["StateMachineArn"]),
];

impl Provider {
    /// The action's `ActionTypeId` must have been settled by `cases`.
    fn of(action: &Value) -> Option<&'static Self> {
        let id = action.get("ActionTypeId").or_unknown();
        let text = |key| id.get(key).or_unknown().text();
        if text("Owner")? == "Custom" {
            return None;
        }
        let (name, category) = (text("Provider")?, text("Category")?);
        PROVIDERS.iter().find(|provider| provider.name == name && provider.categories.contains(&category))
    }
}

rule!(COUNTS {
    id: "codepipeline-artifact-count",
    constraint: (
        "enough-inputs",
        refused("https://github.com/awsdocs/aws-cloudformation-user-guide/pull/941")
            .says(&["Action {} declares {} input artifacts which is less than the minimum count ({})"])
    ),
    summary: "An action has more or fewer artifacts than its provider takes.",
    explanation: "A source makes exactly one artifact, a build reads one to five, and most deployments read one and make none.",
    cure: "List as many artifacts as the provider takes.",
    cfn_lint: &["E3702"],
    sources: &[ACTION_REFERENCE],
    example: "
          Parameters:
            Role: {Type: String}
          Resources:
            Release:
              Type: AWS::CodePipeline::Pipeline
              Properties:
                RoleArn: !Ref Role
                ArtifactStore: {Type: S3, Location: artifacts}
                Stages:
                  - Name: Source
                    Actions:
                      - Name: Fetch
                        ActionTypeId: {Category: Source, Owner: AWS, Provider: S3, Version: '1'}
                        Configuration: {S3Bucket: code, S3ObjectKey: app.zip}
                        OutputArtifacts: [{Name: Code}]
                  - Name: Build
                    Actions:
        >             - Name: Compile
                        ActionTypeId: {Category: Build, Owner: AWS, Provider: CodeBuild, Version: '1'}
                        Configuration: {ProjectName: app}
        +               InputArtifacts: [{Name: Code}]
    ",
});

rule!(CONFIGURATION {
    id: "codepipeline-action-configuration",
    constraint: ("file-is-in-an-input", documented(CLOUDFORMATION_ACTION)),
    summary: "An action's `Configuration` lacks a key that its provider needs, or names a file in no input.",
    explanation: "Each provider has its own keys. A template's path is `Artifact::file`, where the artifact is one of the action's inputs.",
    cure: "Give the keys that the provider's page in the action reference lists, and read only from the action's inputs.",
    cfn_lint: &["E3703"],
    sources: &[ACTION_REFERENCE],
    example: "
          Parameters:
            Role: {Type: String}
          Resources:
            Release:
              Type: AWS::CodePipeline::Pipeline
              Properties:
                RoleArn: !Ref Role
                ArtifactStore: {Type: S3, Location: artifacts}
                Stages:
                  - Name: Source
                    Actions:
                      - Name: Fetch
                        ActionTypeId: {Category: Source, Owner: AWS, Provider: S3, Version: '1'}
                        Configuration: {S3Bucket: code, S3ObjectKey: app.zip}
                        OutputArtifacts: [{Name: Code}]
                  - Name: Deploy
                    Actions:
                      - Name: Update
                        ActionTypeId: {Category: Deploy, Owner: AWS, Provider: CloudFormation, Version: '1'}
                        InputArtifacts: [{Name: Code}]
                        Configuration:
                          ActionMode: CREATE_UPDATE
                          StackName: app
                          RoleArn: !Ref Role
        -                 TemplatePath: Build::template.yaml
        +                 TemplatePath: Code::template.yaml
    ",
});

const IS_CLOUDFORMATION: When = When::Is("ActionTypeId/Provider", &["CloudFormation"]);
/// Opens a variable such as `#{Build.Role}`, which CodePipeline fills in when the action runs.
const VARIABLE: &str = "#{";

#[rustfmt::skip]
requirements!(ROLE, CONFIGURATION,
    "Release: {Type: AWS::CodePipeline::Pipeline, Properties: {Stages: [{Actions: [{HERE}]}]}}", [
    takes_arn("Configuration/RoleArn", &["iam"]).when(IS_CLOUDFORMATION).help("Give the role's ARN.")
        .named("role-is-arn", documented(CLOUDFORMATION_ACTION)),
]);

check!(Resource, [PIPELINE], [CONFIGURATION], |cx, pipeline| {
    for action in pipeline.present(ACTIONS) {
        let variables = When::Contains("Configuration/RoleArn", VARIABLE).witnesses(cx, &action);
        let is_variable = cx.guards().any(variables.iter().map(|role| role.guard));
        ROLE.check(cx, &cx.narrow(action, cx.guards().without(action.guard, is_variable)));
    }
});

constraints!(
    [PIPELINE],
    CONFIGURATION,
    [
        requires(&["Configuration/ChangeSetName"])
            .within(ACTIONS)
            .when(IS_CLOUDFORMATION)
            .when(StartsWith("Configuration/ActionMode", "CHANGE_SET_"))
            .warns()
            .named("needs-change-set-name", documented(CLOUDFORMATION_ACTION)),
        requires(&["Configuration/TemplatePath"])
            .within(ACTIONS)
            .when(IS_CLOUDFORMATION)
            .when(Is("Configuration/ActionMode", &["CREATE_UPDATE", "REPLACE_ON_FAILURE", "CHANGE_SET_REPLACE"]))
            .warns()
            .named("needs-template-path", documented(CLOUDFORMATION_ACTION)),
        length("Configuration/*", 0, 1_000)
            .within(ACTIONS)
            .help("Keep long parameters in a file of an input artifact.")
            .named("value-length", botocore("codepipeline ActionConfigurationValue")),
        requires(&["Commands"])
            .within(ACTIONS)
            .when(Is("ActionTypeId/Provider", &["Commands"]))
            .help("List them.")
            .warns()
            .named("needs-commands", UNPROVEN),
    ]
);

check!(Resource, [PIPELINE], [COUNTS, CONFIGURATION], |cx, pipeline| {
    let identity = ["ActionTypeId/Owner", "ActionTypeId/Provider", "ActionTypeId/Category"];
    for action in pipeline.at(ACTIONS).into_iter().flat_map(|action| cases(cx, action, &identity)) {
        let Some(provider) = Provider::of(&action) else { continue };
        check_count(cx, &action, provider, "InputArtifacts", &provider.inputs);
        check_count(cx, &action, provider, "OutputArtifacts", &provider.outputs);
        check_keys(cx, &action, provider);
        if provider.name == "CloudFormation" {
            check_files(cx, &action);
        }
    }
});

coded!(WRONG_COUNT {
    rule: COUNTS,
    name: "within-limits",
    evidence: documented(
        "https://docs.amazonaws.cn/en_us/codepipeline/latest/userguide/reference-action-artifacts.html"
    ),
    example: "
          Type: AWS::CodePipeline::Pipeline
          Properties:
            Stages:
              - Actions:
                  - ActionTypeId: {Category: Source, Owner: AWS, Provider: S3}
        -           OutputArtifacts: [{Name: Code}, {Name: Assets}]
        +           OutputArtifacts: [{Name: Code}]
    ",
});

fn check_count(cx: &Cx, action: &Value, provider: &Provider, key: &'static str, allowed: &RangeInclusive<usize>) {
    let (&fewest, &most) = (allowed.start(), allowed.end());
    for list in cases(cx, action.get(key), &["*"]) {
        let (found, bound) = match if list.is_absent() { Some((0, 0)) } else { list.count() } {
            Some((_, found)) if found < fewest => (found, format!("needs at least {fewest}")),
            Some((found, _)) if found > most => (found, format!("takes at most {most}")),
            _ => continue,
        };
        let name = action.get("Name").or_unknown().render();
        let message =
            format!("{} has {} in `{key}`, but `{}` {bound}", quote(&name), count(found, "artifact"), provider.name);
        if key == "InputArtifacts" && found < fewest {
            cx.report_use(&COUNTS, list, message).aws(&[&name, &found.to_string(), &fewest.to_string()]);
        } else {
            cx.report_use(&WRONG_COUNT, list, message);
        }
    }
}

coded!(LACKING_KEYS {
    rule: CONFIGURATION,
    name: "required-keys",
    evidence: preflight("pf-codepipeline-action-config-required-keys"),
    help: "Add what is missing. The keys' case matters.",
    example: "
          Type: AWS::CodePipeline::Pipeline
          Properties:
            Stages:
              - Actions:
                  - ActionTypeId: {Category: Source, Owner: AWS, Provider: S3}
        -           Configuration: {S3Bucket: code}
        +           Configuration: {S3Bucket: code, S3ObjectKey: app.zip}
    ",
});

fn check_keys(cx: &Cx, action: &Value, provider: &Provider) {
    for configuration in action.at("Configuration") {
        let lacking: Vec<_> = provider.keys.iter().filter(|key| configuration.get(key).is_absent()).collect();
        if !lacking.is_empty() {
            let message = format!("the `Configuration` of a `{}` action needs {}", provider.name, all_of(lacking));
            cx.report_use(&LACKING_KEYS, configuration, message);
        }
    }
}

fn check_files(cx: &Cx, action: &Value) {
    let inputs = Names::of_values(cx, action.at("InputArtifacts/*/Name"));
    for path in
        ["Configuration/TemplatePath", "Configuration/TemplateConfiguration"].into_iter().flat_map(|key| action.at(key))
    {
        if let Some((artifact, _)) = path.known_start().split_once("::")
            && !artifact.contains(VARIABLE)
        {
            let message = || {
                format!(
                    "`{}` reads from {}, which is not among the action's `InputArtifacts`",
                    path.name,
                    quote(artifact)
                )
            };
            inputs.require(cx, &CONFIGURATION, (path, artifact), message);
        }
    }
}
