//! The settings of a whole registry: caches, replication, scanning and signing.

use crate::catalogue::evidence::preflight;
use crate::catalogue::{Severity, coded, confirmed, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::requirement::{Named, When, one_of};
use crate::rules::{Cx, check, constraints};
use crate::words::near_miss;

const CACHE_RULE: &str = "AWS::ECR::PullThroughCacheRule";
const URL: &str = "UpstreamRegistryUrl";
const OPEN: &[&str] = &["public.ecr.aws", "registry.k8s.io", "quay.io"];
const WITH_LOGIN: &[&str] = &["registry-1.docker.io", "ghcr.io", "registry.gitlab.com", "cgr.dev"];
/// Other hosts of the same registries, which ECR does not take for them.
const ALIASES: [&str; 8] = [
    "docker.io",
    "index.docker.io",
    "hub.docker.com",
    "registry.hub.docker.com",
    "github.com",
    "gitlab.com",
    "k8s.gcr.io",
    "gallery.ecr.aws",
];

rule!(CACHE {
    id: "ecr-pull-through-cache",
    summary: "A pull-through cache rule has an upstream or credentials that ECR refuses.",
    explanation: "ECR caches a fixed set of registries, each under one host name. Some need a secret beside the rule, and the public ones take none.",
    cure: "Give `CredentialArn` exactly when the upstream needs a login.",
    sources: &["https://docs.aws.amazon.com/AmazonECR/latest/APIReference/API_CreatePullThroughCacheRule.html"],
    example: "
          Resources:
            Hub:
              Type: AWS::ECR::PullThroughCacheRule
        >     Properties:
                EcrRepositoryPrefix: hub
                UpstreamRegistryUrl: registry-1.docker.io
        +       CredentialArn: !ImportValue hub-login
    ",
});

const CREDENTIAL: &str = "pf-ecr-pull-through-cache-credential";
const IS_AZURE: When = When::Contains(URL, ".azurecr.io");
const IS_FREE: When = When::IsNotOrUnset("UpstreamRegistry", &["ecr-public-premium"]);
const ROLE_IS_FOR_ECR: &str = "A role is only for another private registry of ECR. Remove it.";
const OWN_SECRET: &str = "Keep the secret in the rule's own account and region.";

const fn upstream_is(name: &'static [&'static str], condition: When) -> Named {
    one_of("UpstreamRegistry", name).when(condition).help("Name the registry that the URL belongs to.").named(
        "registry-fits-url",
        preflight("pf-ecr-pull-through-cache-registry-match")
            .says(&["Upstream registry URL and entered upstream registry do not match"]),
    )
}

#[rustfmt::skip]
constraints!([CACHE_RULE], CACHE, [
    requires(&["CredentialArn"]).when(Is(URL, WITH_LOGIN)).named("login-needs-secret", preflight(CREDENTIAL)),
    requires(&["CredentialArn"]).when(IS_AZURE).named("login-needs-secret", preflight(CREDENTIAL)),
    forbids(&["CredentialArn"]).when(Is(URL, OPEN)).when(IS_FREE).named("public-takes-no-secret", preflight(CREDENTIAL)
        .says(&["The specified upstream registry doesn't require authentication"])),
    forbids(&["CustomRoleArn"]).when(Is(URL, WITH_LOGIN)).help(ROLE_IS_FOR_ECR)
        .named("role-needs-ecr", preflight(CREDENTIAL)),
    forbids(&["CustomRoleArn"]).when(IS_AZURE).help(ROLE_IS_FOR_ECR).named("role-needs-ecr", preflight(CREDENTIAL)),
    forbids(&["CustomRoleArn"]).when(Is(URL, OPEN)).when(IS_FREE).help(ROLE_IS_FOR_ECR)
        .named("role-needs-ecr", preflight(CREDENTIAL)),
    in_own_region("CredentialArn").help(OWN_SECRET).named("secret-region", preflight(CREDENTIAL)),
    in_own_account("CredentialArn").help(OWN_SECRET).named("secret-account", preflight(CREDENTIAL)),
    upstream_is(&["docker-hub"], Is(URL, &["registry-1.docker.io"])),
    upstream_is(&["github-container-registry"], Is(URL, &["ghcr.io"])),
    upstream_is(&["gitlab-container-registry"], Is(URL, &["registry.gitlab.com"])),
    upstream_is(&["chainguard"], Is(URL, &["cgr.dev"])),
    upstream_is(&["azure-container-registry"], IS_AZURE),
]);

coded!(KNOWN_HOST {
    rule: CACHE,
    name: "upstream-is-supported",
    evidence: preflight("pf-ecr-pull-through-cache-url").says(&["The upstream registry URL {} is invalid"]),
    help: "Give a host name alone, such as `registry-1.docker.io`, `ghcr.io`, `quay.io` or `public.ecr.aws`.",
    example: "
          Type: AWS::ECR::PullThroughCacheRule
        - Properties: {UpstreamRegistryUrl: 'https://quay.io'}
        + Properties: {UpstreamRegistryUrl: quay.io}
    ",
});

coded!(CACHES_ITSELF {
    rule: CACHE,
    name: "upstream-is-another",
    evidence: preflight("pf-ecr-pull-through-cache-url")
        .says(&["Upstream registry URL cannot be the same as the cache registry"]),
    help: "Name a registry in another account or region.",
    example: "
          Type: AWS::ECR::PullThroughCacheRule
        - Properties: {UpstreamRegistryUrl: !Sub '${AWS::AccountId}.dkr.ecr.${AWS::Region}.amazonaws.com'}
        + Properties: {UpstreamRegistryUrl: !Sub '444455556666.dkr.ecr.${AWS::Region}.amazonaws.com'}
    ",
});

/// The stack's account and region, as [`Value::render`] gives them.
fn own_place<'a>(cx: &Cx<'a>) -> (&'a str, &'a str) {
    let region = cx.region().map_or("${AWS::Region}", |region| region.name());
    (cx.environment.account_id.unwrap_or("${AWS::AccountId}"), region)
}

check!(Resource, [CACHE_RULE], [CACHE], check_upstream);

fn check_upstream(cx: &Cx, rule: &Resource) {
    let (account, region) = own_place(cx);
    let own_host = format!("{account}.dkr.ecr.{region}.");
    for url in rule.present(URL).into_iter().filter(|url| url.render().starts_with(&own_host)) {
        cx.report(&CACHES_ITSELF, url, format!("`{URL}` is {}, which is this very registry", url.shown()));
    }
    let hosts = || OPEN.iter().chain(WITH_LOGIN).copied();
    for (url, host) in rule.texts(URL) {
        let is_bare = !host.contains('/');
        let is_private = host.ends_with(".azurecr.io") || host.contains(".dkr.ecr") || host.contains(".dkr-ecr");
        if host.is_empty() || hosts().any(|known| known == host) || (is_bare && is_private) {
            continue;
        }
        // Any other host may be one that AWS has added.
        let is_slip = !is_bare || ALIASES.contains(&host) || near_miss(host, hosts()).is_some();
        cx.report(&KNOWN_HOST, url, format!("`{URL}` is {}, which is not a registry that ECR caches", url.shown()))
            .at_most(if is_slip { Severity::Error } else { Severity::Warning })
            .aws(&[host]);
    }
}

rule!(SETTINGS {
    id: "ecr-registry",
    summary: "A registry's scanning, signing or replication is not set up in a way that ECR takes.",
    explanation: "Each frequency of scanning has one rule, and basic scanning happens only on a push. Images are signed within the region, and replicated to another registry in the same partition.",
    cure: "Change the value as the message says.",
    sources: &[
        "https://docs.aws.amazon.com/AmazonECR/latest/APIReference/API_PutRegistryScanningConfiguration.html",
        "https://docs.aws.amazon.com/AmazonECR/latest/APIReference/API_PutReplicationConfiguration.html",
    ],
    example: "
          Resources:
            Scans:
              Type: AWS::ECR::RegistryScanningConfiguration
              Properties:
        -       ScanType: BASIC
        +       ScanType: ENHANCED
        >       Rules: [{ScanFrequency: CONTINUOUS_SCAN, RepositoryFilters: [{Filter: '*', FilterType: WILDCARD}]}]
    ",
});

#[rustfmt::skip]
constraints!(["AWS::ECR::RegistryScanningConfiguration"], SETTINGS, [
    none_of("Rules/*/ScanFrequency", &["CONTINUOUS_SCAN"]).when(Is("ScanType", &["BASIC"]))
        .help("Use `SCAN_ON_PUSH`, or `ENHANCED` scanning.")
        .named("basic-scans-on-push", preflight("pf-ecr-registry-scanning-configuration")
            .says(&["Invalid scan frequency for scanType BASIC: CONTINUOUS_SCAN"])),
    unique("Rules/*/ScanFrequency").help("List all the filters of a frequency in one rule.")
        .named("scan-frequencies-differ", preflight("pf-ecr-registry-scanning-configuration")),
]);

#[rustfmt::skip]
constraints!(["AWS::ECR::SigningConfiguration"], SETTINGS, [
    in_own_region("Rules/*/SigningProfileArn").help("Create a signing profile in this region.")
        .named("signing-profile-region", preflight("pf-ecr-signing-profile-region")),
]);

confirmed!((
    "pf-ecr-repository-creation-template-applied-for",
    "property-value/enum",
    "AWS::ECR::RepositoryCreationTemplate {AppliedFor: [PUSH]}"
));

coded!(REPLICATES_TO_ITSELF {
    rule: SETTINGS,
    name: "replica-is-another",
    evidence: preflight("pf-ecr-replication-destination")
        .says(&["Replication destination cannot be the same as the source registry"]),
    help: "Name another region or another account.",
    example: "
          Type: AWS::ECR::ReplicationConfiguration
          Properties:
            ReplicationConfiguration:
        -     Rules: [{Destinations: [{Region: !Ref AWS::Region, RegistryId: !Ref AWS::AccountId}]}]
        +     Rules: [{Destinations: [{Region: us-west-2, RegistryId: !Ref AWS::AccountId}]}]
    ",
});

coded!(OTHER_PARTITION {
    rule: SETTINGS,
    name: "replica-partition",
    evidence: preflight("pf-ecr-replication-destination").says(&["Invalid region '{}'"]),
    help: "Replication does not cross partitions. Push the images there instead.",
    example: "
          Type: AWS::ECR::ReplicationConfiguration
        - Properties: {ReplicationConfiguration: {Rules: [{Destinations: [{Region: cn-north-1}]}]}}
        + Properties: {ReplicationConfiguration: {Rules: [{Destinations: [{Region: us-west-2}]}]}}
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, ["AWS::ECR::ReplicationConfiguration"], [SETTINGS], |cx, replication| {
    replication.present("ReplicationConfiguration/Rules/*/Destinations/*").iter().for_each(|it| check_replica(cx, it));
});

fn check_replica(cx: &Cx, destination: &Value) {
    let (own_account, own_region) = own_place(cx);
    for region in destination.present("Region") {
        if region.render() == own_region {
            for account in destination.present("RegistryId").into_iter().filter(|it| it.render() == own_account) {
                let message = "`Region` and `RegistryId` name the registry that the images are already in";
                cx.report_use(&REPLICATES_TO_ITSELF, region, message).given(account);
            }
        } else if let Some(there) = region.text().and_then(|name| cx.registry.region(name))
            && cx.region().is_some_and(|here| here.partition() != there.partition())
        {
            let message = format!("`Region` is {}, which is in another partition than {REGIONS}", region.shown());
            cx.report(&OTHER_PARTITION, region, message).aws(&[there.name()]);
        }
    }
}
