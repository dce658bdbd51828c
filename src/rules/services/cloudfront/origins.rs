//! Origins and origin groups, and the ids by which they are named.

use super::{DISTRIBUTION, MAKE_THEM_DIFFER, USE_BUCKET_HOST, behaviors, check_bucket_host, check_unique};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const ORIGINS: &str = "DistributionConfig/Origins/*";
const GROUPS: &str = "DistributionConfig/OriginGroups/Items/*";
const ORIGIN_PAGE: &str = "https://docs.aws.amazon.com/cloudfront/latest/APIReference/API_Origin.html";
const IDENTITY: &str = "AWS::CloudFront::CloudFrontOriginAccessIdentity";
const IDENTITY_PATH: &str = "Write `!Sub origin-access-identity/cloudfront/${Identity}`.";
const BARE_HOST: &str =
    "Leave out the scheme, the port and the path. Take the host from a URL with `!Select [2, !Split [/, URL]]`.";
pub const PORT: &str =
    r"80|443|102[4-9]|10[3-9]\d|1[1-9]\d\d|[2-9]\d{3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5]";
pub const PORT_WORDS: &str = "be 80, 443, or from 1024 to 65535";
const RESERVED_HEADERS: &[&str] = &[
    "Cache-Control",
    "Connection",
    "Content-Length",
    "Cookie",
    "Host",
    "If-Match",
    "If-Modified-Since",
    "If-None-Match",
    "If-Range",
    "If-Unmodified-Since",
    "Max-Forwards",
    "Pragma",
    "Proxy-Authenticate",
    "Proxy-Authorization",
    "Proxy-Connection",
    "Range",
    "Request-Range",
    "TE",
    "Trailer",
    "Transfer-Encoding",
    "Upgrade",
    "Via",
    "X-Real-Ip",
];

rule!(pub ORIGIN {
    id: "cloudfront-origin",
    summary: "An origin is one that CloudFront refuses.",
    explanation: "An origin is a bare host name with the configuration of one kind: a bucket, a web server or a VPC origin. A bucket's website counts as a web server.",
    cure: "Set the property as the message says.",
    sources: &[ORIGIN_PAGE, "https://github.com/hashicorp/terraform-provider-aws/issues/33214"],
    example: "
          Resources:
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
                  Enabled: true
                  DefaultCacheBehavior: {TargetOriginId: web, ViewerProtocolPolicy: https-only, ForwardedValues: {QueryString: false}}
                  Origins:
                    - Id: web
        -             DomainName: https://web.example.com
        +             DomainName: web.example.com
                      CustomOriginConfig: {OriginProtocolPolicy: https-only}
    ",
});

constraints!(
    [DISTRIBUTION],
    ORIGIN,
    [
        requires_any(&["Origins", "S3Origin", "CustomOrigin"])
            .within("DistributionConfig")
            .help("Add an origin.")
            .named("needs-origin", reference("AWS::CloudFront::Distribution DistributionConfig.Origins")),
        requires_any(&["S3OriginConfig", "CustomOriginConfig", "VpcOriginConfig"])
            .within(ORIGINS)
            .help("For a bucket add `S3OriginConfig: {}`, and for a web server `CustomOriginConfig`.")
            .named("needs-kind", preflight("pf-cloudfront-origin-config-required")),
        matches("DomainName", "[^:/ ]+", "be a bare host name")
            .within(ORIGINS)
            .help(BARE_HOST)
            .named("domain-is-bare-host", refused("https://github.com/aws/aws-cdk/issues/25110")),
        matches("OriginPath", r"/.*[^/]|\{\{.*", "start with `/` and not end with one")
            .within(ORIGINS)
            .help("Write one such as `/live`.")
            .named("path-form", preflight("pf-cloudfront-origin-path-format")),
        matches(
            "S3OriginConfig/OriginAccessIdentity",
            "/?origin-access-identity/.+",
            "start with `origin-access-identity/cloudfront/`"
        )
        .within(ORIGINS)
        .help(IDENTITY_PATH)
        .named("identity-form", reference("AWS::CloudFront::Distribution S3OriginConfig.OriginAccessIdentity")),
        forbids(&["OriginAccessControlId"])
            .within(ORIGINS)
            .when(Set("S3OriginConfig/OriginAccessIdentity"))
            .help("Keep the access control, and set `OriginAccessIdentity` to an empty string.")
            .named("access-control-or-identity", preflight("pf-cloudfront-oac-excludes-origin-access-identity")),
        one_of("CustomOriginConfig/OriginProtocolPolicy", &["http-only", "https-only", "match-viewer"])
            .within(ORIGINS)
            .named("protocol-policy-values", preflight("pf-cloudfront-origin-protocol-policy-enum")),
        one_of("CustomOriginConfig/OriginSSLProtocols/*", &["SSLv3", "TLSv1", "TLSv1.1", "TLSv1.2"])
            .within(ORIGINS)
            .named("ssl-protocol-values", botocore("cloudfront SslProtocol")),
        matches("CustomOriginConfig/HTTPPort", PORT, PORT_WORDS)
            .within(ORIGINS)
            .named("http-port-range", preflight("pf-cloudfront-origin-http-port-range")),
        matches("CustomOriginConfig/HTTPSPort", PORT, PORT_WORDS)
            .within(ORIGINS)
            .named("https-port-range", preflight("pf-cloudfront-origin-https-port-range")),
        range("CustomOriginConfig/OriginReadTimeout", f64::MIN, 180.0)
            .within(ORIGINS)
            .help("More needs a raised quota.")
            .warns()
            .named("read-timeout-range", UNPROVEN),
        range("ConnectionAttempts", 1.0, 3.0)
            .within(ORIGINS)
            .named("connection-attempts-range", preflight("pf-cloudfront-origin-connection-attempts-range")),
        range("ConnectionTimeout", 1.0, 10.0)
            .within(ORIGINS)
            .named("connection-timeout-range", preflight("pf-cloudfront-origin-connection-timeout-range")),
        at_most("CustomOriginConfig/OriginReadTimeout", "ResponseCompletionTimeout")
            .within(ORIGINS)
            .when(Above("ResponseCompletionTimeout", 0.0))
            .named(
                "completion-outlasts-read",
                reference("AWS::CloudFront::Distribution Origin.ResponseCompletionTimeout")
            ),
        none_of("OriginCustomHeaders/*/HeaderName", RESERVED_HEADERS)
            .within(ORIGINS)
            .help("CloudFront keeps this header to itself.")
            .named("header-not-reserved", preflight("pf-cloudfront-origin-custom-header-blocklist")),
        matches("OriginCustomHeaders/*/HeaderName", "(?i)(?!x-amz-|x-edge-).*", "not start with `X-Amz-` or `X-Edge-`")
            .within(ORIGINS)
            .help("CloudFront keeps these headers to itself.")
            .broken_by("X-Amz-Acl")
            .named("header-not-reserved", preflight("pf-cloudfront-origin-custom-header-blocklist")),
        requires(&["OriginShield/OriginShieldRegion"])
            .within(ORIGINS)
            .when(Is("OriginShield/Enabled", &["true"]))
            .help("Name the region nearest to the origin.")
            .named("shield-needs-region", preflight("pf-cloudfront-origin-shield-region-required")),
        one_of(
            "FailoverCriteria/StatusCodes/Items/*",
            &["400", "403", "404", "416", "429", "500", "502", "503", "504"]
        )
        .within(GROUPS)
        .named("failover-status-values", preflight("pf-cloudfront-origin-group-failover-status-codes")),
    ]
);

coded!(UNIQUE_HEADER {
    rule: ORIGIN,
    name: "headers-unique",
    evidence: preflight("pf-cloudfront-origin-custom-header-name-unique"),
    help: MAKE_THEM_DIFFER,
    example: "
          Type: AWS::CloudFront::Distribution
          Properties:
            DistributionConfig:
        -     Origins: [{OriginCustomHeaders: [{HeaderName: X-Stage, HeaderValue: a}, {HeaderName: X-Stage, HeaderValue: b}]}]
        +     Origins: [{OriginCustomHeaders: [{HeaderName: X-Stage, HeaderValue: a}]}]
    ",
});

coded!(WEBSITE {
    rule: ORIGIN,
    name: "website-is-custom-origin",
    evidence: preflight("pf-cloudfront-s3-website-endpoint-custom-origin"),
    help: "Use `CustomOriginConfig` with `http-only`, or the bucket's `RegionalDomainName`.",
    example: "
          Type: AWS::CloudFront::Distribution
          Properties:
            DistributionConfig:
        -     Origins: [{DomainName: site.s3-website.eu-west-2.amazonaws.com, S3OriginConfig: {}}]
        +     Origins: [{DomainName: site.s3.eu-west-2.amazonaws.com, S3OriginConfig: {}}]
    ",
});

coded!(BUCKET_HOST {
    rule: ORIGIN,
    name: "s3-origin-is-bucket-host",
    evidence: refused("https://github.com/aws/aws-sdk-js/issues/2368"),
    help: USE_BUCKET_HOST,
    example: "
          Type: AWS::CloudFront::Distribution
          Properties:
            DistributionConfig:
        -     Origins: [{DomainName: site, S3OriginConfig: {}}]
        +     Origins: [{DomainName: site.s3.eu-west-2.amazonaws.com, S3OriginConfig: {}}]
    ",
});

check!(Resource, [DISTRIBUTION], [ORIGIN], check_origins);

fn check_origins(cx: &Cx, distribution: &Resource) {
    for origin in distribution.present(ORIGINS) {
        check_unique(cx, &UNIQUE_HEADER, origin.present("OriginCustomHeaders/*"), "HeaderName");
        check_references(cx, origin);
        for config in origin.present("S3OriginConfig") {
            for host in origin.present("DomainName").into_iter().filter(|host| !is_url(host)) {
                let host = cx.narrow(host, config.guard);
                if host.render().contains(".s3-website") {
                    let message =
                        format!("`DomainName` is the website {}, which takes no `S3OriginConfig`", host.shown());
                    cx.report(&WEBSITE, host, message).given(config);
                } else {
                    check_bucket_host(cx, &BUCKET_HOST, host);
                }
            }
        }
    }
}

fn is_url(host: &Value) -> bool {
    matches!(host.attribute(), Some("WebsiteURL" | "ApiEndpoint"))
}

coded!(NO_URL {
    rule: ORIGIN,
    name: "domain-attribute-is-no-url",
    evidence: refused("https://github.com/aws/aws-cdk/issues/25110"),
    help: BARE_HOST,
    example: "
          Resources:
            Files: {Type: AWS::S3::Bucket}
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
        -         Origins: [{DomainName: !GetAtt Files.WebsiteURL, S3OriginConfig: {}}]
        +         Origins: [{DomainName: !GetAtt Files.RegionalDomainName, S3OriginConfig: {}}]
    ",
});

coded!(IDENTITY_REF {
    rule: ORIGIN,
    name: "identity-ref-needs-prefix",
    evidence: reference("AWS::CloudFront::Distribution S3OriginConfig.OriginAccessIdentity"),
    help: IDENTITY_PATH,
    example: "
          Resources:
            Reader: {Type: AWS::CloudFront::CloudFrontOriginAccessIdentity}
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
        -         Origins: [{S3OriginConfig: {OriginAccessIdentity: !Ref Reader}}]
        +         Origins: [{S3OriginConfig: {OriginAccessIdentity: !Sub 'origin-access-identity/cloudfront/${Reader}'}}]
    ",
});

/// References whose form the registry does not know.
fn check_references(cx: &Cx, origin: Value) {
    for host in origin.present("DomainName").into_iter().filter(is_url) {
        let message = format!("`DomainName` must be a bare host name, but {} is a URL", host.shown());
        cx.report(&NO_URL, host, message);
    }
    for (id, _) in cx.targets(&origin, "S3OriginConfig/OriginAccessIdentity", IDENTITY) {
        let message =
            format!("`OriginAccessIdentity` is {}, which lacks `origin-access-identity/cloudfront/`", id.shown());
        cx.report(&IDENTITY_REF, id, message);
    }
}

rule!(ORIGIN_ID {
    id: "cloudfront-origin-id",
    constraint: (
        "target-exists",
        preflight("pf-cloudfront-cache-behavior-target-origin-exists")
            .says(&["One or more of your cache behavior target origins or origin groups do not exist."])
    ),
    summary: "A cache behaviour or an origin group names an origin that is not there.",
    explanation: "`TargetOriginId` is the `Id` of one origin or origin group of the same distribution.",
    cure: "Use the `Id` of one of the distribution's origins.",
    cfn_lint: &["E3057"],
    sources: &["https://docs.aws.amazon.com/cloudfront/latest/APIReference/API_CacheBehavior.html"],
    example: "
          Resources:
            Site:
              Type: AWS::CloudFront::Distribution
              Properties:
                DistributionConfig:
                  Enabled: true
                  Origins: [{Id: web, DomainName: web.example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}]
                  DefaultCacheBehavior:
        -           TargetOriginId: Web
        +           TargetOriginId: web
                    ViewerProtocolPolicy: https-only
                    ForwardedValues: {QueryString: false}
    ",
});

coded!(UNIQUE_ID {
    rule: ORIGIN,
    name: "ids-unique",
    evidence: preflight("pf-cloudfront-origin-id-unique pf-cloudfront-origin-group-id-collides-with-origin"),
    help: MAKE_THEM_DIFFER,
    example: "
          Type: AWS::CloudFront::Distribution
          Properties:
            DistributionConfig:
        -     Origins: [{Id: web, DomainName: a.example.com}, {Id: web, DomainName: b.example.com}]
        +     Origins: [{Id: web, DomainName: a.example.com}, {Id: api, DomainName: b.example.com}]
    ",
});

coded!(MEMBER_EXISTS {
    rule: ORIGIN_ID,
    name: "group-member-exists",
    evidence: preflight("pf-cloudfront-origin-group-member-origin"),
    example: "
          Type: AWS::CloudFront::Distribution
          Properties:
            DistributionConfig:
        -     Origins: [{Id: web}]
        +     Origins: [{Id: web}, {Id: spare}]
        >     OriginGroups: {Items: [{Id: both, Members: {Items: [{OriginId: web}, {OriginId: spare}]}}]}
    ",
});

check!(Resource, [DISTRIBUTION], [ORIGIN_ID, ORIGIN], check_origin_ids);

fn check_origin_ids(cx: &Cx, distribution: &Resource) {
    let (origins, groups) = (distribution.at(ORIGINS), distribution.at(GROUPS));
    check_unique(cx, &UNIQUE_ID, origins.iter().chain(&groups).copied(), "Id");
    if origins.is_empty() {
        return;
    }
    let ids = Names::of_values(cx, origins.iter().chain(&groups).flat_map(|origin| origin.at("Id")));
    let require = |broken, (user, id): (Value, &str)| {
        ids.require(cx, broken, (user, id), || {
            format!("`{}` is {}, but no origin has that `Id`", user.name, quote(id))
        });
    };
    for target in behaviors(distribution).flat_map(|behavior| behavior.texts("TargetOriginId")) {
        require(&ORIGIN_ID, target);
    }
    for member in groups.iter().flat_map(|group| group.texts("Members/Items/*/OriginId")) {
        require(&MEMBER_EXISTS, member);
    }
}
