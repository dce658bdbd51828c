//! Lambda's other compute: capacity providers, network connectors, MicroVM images and web functions.

use super::Sam;
use super::build::{map, tag_list};
use super::field::Field;
use super::owner::Owner;
use super::role::{ROLE, grant, role_for};
use super::rules::{CONFLICT, INVALID_VALUE, raised_in};
use crate::catalogue::coded;
use crate::source::Node;

coded!(COMPUTE_TYPES {
    rule: INVALID_VALUE,
    name: "one-compute-type",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::NetworkConnector
        -     Properties: {ComputeTypes: [MicroVm, MicroVm]}
        +     Properties: {ComputeTypes: [MicroVm]}
    ",
});

coded!(WEIGHTS {
    rule: INVALID_VALUE,
    name: "weights-share-100",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Site:
              Type: AWS::Serverless::WebFunction
        -     Properties: {AutoDeploymentMode: Disabled, RevisionWeights: {blue: 60, green: 60}}
        +     Properties: {AutoDeploymentMode: Disabled, RevisionWeights: {blue: 60, green: 40}}
    ",
});

coded!(TIMEOUT {
    rule: INVALID_VALUE,
    name: "web-timeout-range",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Site:
              Type: AWS::Serverless::WebFunction
        -     Properties: {Timeout: 1}
        +     Properties: {Timeout: 3}
    ",
});

coded!(NEEDS_MANUAL_DEPLOYMENT {
    rule: CONFLICT,
    name: "needs-auto-deployment-off",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Site:
              Type: AWS::Serverless::WebFunction
        -     Properties: {EndpointType: MultiRegion}
        +     Properties: {EndpointType: MultiRegion, AutoDeploymentMode: Disabled}
    ",
});

impl<'a> Sam<'a, '_> {
    /// The given role, or else one that SAM makes for Lambda.
    fn service_role(
        &mut self,
        owner: Owner<'a>,
        property: &'a str,
        suffix: &str,
        policy: Option<Node<'a>>,
    ) -> Field<'a> {
        let (at, given, id) = (owner.at, owner.get(property), owner.id_with(suffix));
        if !given.is_set() {
            self.add(owner, id, ROLE, role_for(at, "lambda.amazonaws.com").with("Policies", Vec::from_iter(policy)));
        }
        given.or(at.attribute(id, "Arn"))
    }

    pub(super) fn capacity_provider(&mut self, owner: Owner<'a>) {
        let at = owner.properties.at;
        let role = self.service_role(owner, "OperatorRole", "OperatorRole", None);
        let scaling = owner.get("ScalingConfig").if_set().map(|config| {
            let metric = "LambdaCapacityProviderAverageCPUUtilization";
            let policy = config
                .get("AverageCPUUtilization")
                .if_set()
                .map(|it| map! {it.at; "PredefinedMetricType": metric, "TargetValue": it});
            map! {config.at;
                "MaxVCpuCount": config.get("MaxVCpuCount"),
                "ScalingMode": if policy.is_some() { "Manual" } else { "Auto" },
                "ScalingPolicies": Vec::from_iter(policy),
            }
        });
        let managed_tags = tag_list(owner.get("ManagedResourceTags").get("Tags"));
        let properties = map! {at;
            "PermissionsConfig": map! {role.at; "CapacityProviderOperatorRoleArn": role},
            "InstanceRequirements": owner.get("InstanceRequirements").if_set().map(|it| it.at.map().pass(it, "InstanceRequirements")),
            "CapacityProviderScalingConfig": scaling,
            "TelemetryConfig": owner.get("LoggingConfig").if_set().map(|it| map! {it.at; "LoggingConfig": it}),
            "PropagateTags": managed_tags.map(|tags| map! {tags.at; "Mode": "Explicit", "ExplicitTags": tags}),
            "Tags": tag_list(owner.get("Tags")),
        };
        self.add_main(owner, properties.pass(owner.properties, "CapacitySettings"));
    }

    pub(super) fn network_connector(&mut self, owner: Owner<'a>) {
        let (vpc, types) = (owner.get("VpcConfig"), owner.get("ComputeTypes"));
        if types.is_list() && types.items().count() != 1 {
            self.refuse_value(&COMPUTE_TYPES, types, "must hold exactly one type");
        }
        let types = types.or(vpc.at.list(["MicroVm"]));
        let egress = map! {vpc.at; "AssociatedComputeResourceTypes": types}.pass(vpc, "NetworkVpc");
        let properties = map! {owner.properties.at;
            "Name": owner.get("Name").if_set(),
            "Configuration": map! {vpc.at; "VpcEgressConfiguration": egress},
            "OperatorRole": self.service_role(owner, "OperatorRole", "OperatorRole", None),
            "Tags": tag_list(owner.get("Tags")),
        };
        self.add_main(owner, properties);
    }

    pub(super) fn microvm_image(&mut self, owner: Owner<'a>) {
        let (at, code) = (owner.properties.at, owner.get("CodeUri"));
        let is_local = code.text().is_some_and(|uri| !uri.contains("://"));
        // SAM gives each setting that is left out an empty value.
        let settings = [
            "Description",
            "Logging",
            "Hooks",
            "EgressNetworkConnectors",
            "CpuConfigurations",
            "Resources",
            "AdditionalOsCapabilities",
        ];
        let defaults = settings.iter().fold(at.map(), |draft, key| draft.with(key, at.opaque()));
        let properties = defaults
            .with("CodeArtifact", map! {code.at; "Uri": if is_local { code.holding(at.opaque()) } else { code }})
            .with("BuildRoleArn", self.service_role(owner, "BuildRoleArn", "BuildRole", Some(grant(at, [code]))))
            .with("EnvironmentVariables", at.opaque())
            .with("EnvironmentVariables", tag_list(owner.get("EnvironmentVariables")))
            .with("Tags", tag_list(owner.get("Tags")));
        self.add_main(owner, properties.pass(owner.properties, "MicrovmSettings"));
    }

    pub(super) fn web_function(&mut self, owner: Owner<'a>) {
        self.check_web_deployment(owner);
        let (at, revision) = (owner.properties.at, owner.id_with("Revision"));
        let name = owner.get("FunctionName").or(at.opaque());
        let role = self.service_role(owner, "ExecutionRoleArn", "Role", None);
        let place = self.s3_place(owner.get("CodeUri"));
        let object = map! {place.at;
            "Bucket": place.get("Bucket").or(at.opaque()), "Key": place.get("Key").or(at.opaque()), "VersionId": place.get("Version"),
        };
        let telemetry = owner.get("LoggingConfig").if_set().map(|it| map! {it.at; "LoggingConfig": it});
        self.add_with(owner.inherited(at).with("DependsOn", owner.id), revision, "AWS::Lambda::WebFunctionRevision", map! {at;
            "FunctionName": at.built_from([name]),
            "Description": owner.get("RevisionDescription"),
            "KmsKeyArn": owner.get("KmsKeyArn"),
            "BuildConfig": map! {at;
                "CodeConfig": map! {at; "S3Object": object},
                "RuntimeConfig": map! {at; "Runtime": owner.get("Runtime").or(at.opaque())},
            },
            "ServiceConfig": map! {at; "ExecutionRoleArn": role, "TelemetryConfig": telemetry}.pass(owner.properties, "WebServiceSettings"),
        });
        let weights: Vec<_> =
            owner.get("RevisionWeights").fields().map(|it| map! {it.at; "RevisionId": it.key, "Weight": it}).collect();
        let endpoint = map! {at;
            "FunctionName": at.built_from([name]),
            "EndpointName": owner.get("EndpointName").or(at.text("prod")),
            "EndpointType": owner.get("EndpointType").or(at.text("HomeRegion")),
            "RevisionWeights": at.opaque(),
            "RevisionWeights": weights,
            "Regions": owner.get("ReplicaRegions").if_set().map(|it| if it.is_function() { it } else { it.holding(at.opaque()) }),
        };
        let (attributes, id) = (owner.inherited(at).with("DependsOn", revision), owner.id_with("Endpoint"));
        self.add_with(
            attributes,
            id,
            "AWS::Lambda::WebFunctionEndpoint",
            endpoint.pass(owner.properties, "WebEndpointSettings"),
        );
        self.add_main(owner, map! {at; "FunctionName": name, "Tags": self.lambda_tags(owner)});
    }

    fn check_web_deployment(&self, owner: Owner<'a>) {
        let (mode, weights, endpoint) =
            (owner.get("AutoDeploymentMode"), owner.get("RevisionWeights"), owner.get("EndpointType"));
        let is_regional = endpoint.is("MultiRegion") || endpoint.is("PerRegion");
        if mode.is_missing() || mode.is("LatestRevision") {
            if weights.is_set() || is_regional {
                let field = if weights.is_set() { weights } else { endpoint };
                self.refuse(
                    &NEEDS_MANUAL_DEPLOYMENT,
                    field.at.span,
                    format!("this {} needs `AutoDeploymentMode: Disabled`", field.name()),
                );
            }
        } else if mode.is("Disabled") && !is_regional && !endpoint.is_function() {
            self.require(weights, owner.properties);
        }
        let shares: Option<Vec<u8>> =
            weights.fields().map(|weight| weight.text().map(|it| it.parse().unwrap_or(0))).collect();
        let is_split = |shares: &[u8]| {
            matches!(*shares, [] | [100]) || matches!(*shares, [one @ 1..100, other] if other == 100 - one)
        };
        if shares.is_some_and(|shares| !is_split(&shares)) {
            self.refuse_value(&WEIGHTS, weights, "must share 100 between one or two revisions");
        }
        let timeout = owner.get("Timeout");
        if timeout.text().and_then(|text| text.parse::<i64>().ok()).is_some_and(|seconds| !(3..=900).contains(&seconds))
        {
            self.refuse_value(&TIMEOUT, timeout, "must be from 3 to 900 seconds");
        }
    }
}
