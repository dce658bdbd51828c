//! The settings of APIs, their caches and keys, and of data sources.

use super::{API, AUTHENTICATION, DATA_SOURCE, SOURCE};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{coded, rule};
use crate::eval::Resource;
use crate::rules::api::requirement::{Named, When, forbids, matches};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const MOST_VARIABLES: usize = 50;
const RETIRED_CACHES: &[&str] =
    &["T2_SMALL", "T2_MEDIUM", "R4_LARGE", "R4_XLARGE", "R4_2XLARGE", "R4_4XLARGE", "R4_8XLARGE"];

rule!(API_SETTING {
    id: "appsync-api",
    summary: "An API, its cache, its key or its merging has a setting that AppSync refuses.",
    explanation: "A cache keeps an answer for up to an hour, and a key lasts for up to a year. An API has up to 50 \
        variables. A merged API has a role, and takes in only ordinary APIs.",
    cure: "Change the value as the message says.",
    sources: &["https://docs.aws.amazon.com/appsync/latest/APIReference/API_CreateApiCache.html"],
    example: "
          Resources:
            Cache:
              Type: AWS::AppSync::ApiCache
              Properties:
                ApiId: !ImportValue shop-api
                ApiCachingBehavior: FULL_REQUEST_CACHING
                Type: SMALL
        -       Ttl: 86400
        +       Ttl: 3600
    ",
});

#[rustfmt::skip]
constraints!([API], API_SETTING, [
    length("EnvironmentVariables/*", 0, 512)
        .named("variable-value-length", preflight("pf-appsync-api-env-var-value-max-length")),
    requires(&["MergedApiExecutionRoleArn"]).when(Is("ApiType", &["MERGED"]))
        .help("Give a role with which AppSync may call the source APIs.")
        .named("merged-needs-role", preflight("pf-appsync-api-merged-requires-execution-role")),
]);

#[rustfmt::skip]
constraints!(["AWS::AppSync::ApiCache"], API_SETTING, [
    range("Ttl", 1.0, 3600.0).named("cache-ttl-range", preflight("pf-appsync-cache-ttl-range")),
    none_of("Type", RETIRED_CACHES).help("That generation is retired. Use one from `SMALL` to `LARGE_12X`.")
        .named("cache-type-is-current", preflight("pf-appsync-cache-type-deprecated-instance")
            .says(&["Cache instance type is not valid."])),
]);

// A deployed key may have expired, so this refuses only numbers that are no plausible time in seconds.
#[rustfmt::skip]
constraints!(["AWS::AppSync::ApiKey"], API_SETTING, [
    range("Expires", 1e9, 1e11).when(Above("Expires", 0.0))
        .help("Give a time from 1 to 365 days ahead, in seconds since 1970: neither a duration nor milliseconds.")
        .named("key-expiry-is-time", preflight("pf-appsync-api-key-expires-past pf-appsync-api-key-expires-max")),
]);

#[rustfmt::skip]
constraints!(["AWS::AppSync::SourceApiAssociation"], API_SETTING, [
    refuses("SourceApiIdentifier").when(Of("SourceApiIdentifier", API, &Is("ApiType", &["MERGED"])))
        .help("Associate that API's own sources.")
        .named("source-is-not-merged", preflight("pf-appsync-source-api-merged-not-source")),
    refuses("MergedApiIdentifier").when(Of("MergedApiIdentifier", API, &IsOrUnset("ApiType", &["GRAPHQL"])))
        .help("Name an API with `ApiType: MERGED`.")
        .named("target-is-merged", preflight("pf-appsync-source-api-not-merged-target")),
]);

coded!(VARIABLE_NAME {
    rule: API_SETTING,
    name: "variable-name-length",
    evidence: preflight("pf-appsync-api-env-var-key-min-length pf-appsync-api-env-var-key-max-length"),
    help: "Rename it.",
    example: "
          Type: AWS::AppSync::GraphQLApi
        - Properties: {EnvironmentVariables: {T: orders}}
        + Properties: {EnvironmentVariables: {TABLE: orders}}
    ",
});

coded!(VARIABLE_COUNT {
    rule: API_SETTING,
    name: "variable-count",
    evidence: preflight("pf-appsync-api-env-var-count-max"),
    help: "Put several values into one variable.",
    example: "
          Type: AWS::AppSync::GraphQLApi
          Properties:
        >   EnvironmentVariables: {
              a0: v, a1: v, a2: v, a3: v, a4: v, a5: v, a6: v, a7: v, a8: v, a9: v,
              b0: v, b1: v, b2: v, b3: v, b4: v, b5: v, b6: v, b7: v, b8: v, b9: v,
              c0: v, c1: v, c2: v, c3: v, c4: v, c5: v, c6: v, c7: v, c8: v, c9: v,
              d0: v, d1: v, d2: v, d3: v, d4: v, d5: v, d6: v, d7: v, d8: v, d9: v,
        -     f0: v,
              e0: v, e1: v, e2: v, e3: v, e4: v, e5: v, e6: v, e7: v, e8: v, e9: v}
    ",
});

check!(Resource, [API], [API_SETTING], check_variables);

fn check_variables(cx: &Cx, api: &Resource) {
    for variables in api.present("EnvironmentVariables") {
        let count = variables.members().unwrap_or_default().iter().filter(|member| member.is_present()).count();
        if count > MOST_VARIABLES {
            let message = format!("`EnvironmentVariables` has {count} entries, but may have at most {MOST_VARIABLES}");
            cx.report_use(&VARIABLE_COUNT, variables, message);
        }
    }
    for variable in api.present("EnvironmentVariables/*").into_iter().filter(|it| !(2..=64).contains(&it.name.len())) {
        let message = format!("the name of the variable {} must have 2 to 64 characters", quote(variable.name));
        cx.report(&VARIABLE_NAME, variable.key(), message);
    }
}

const fn issuer(path: &'static str) -> Named {
    matches(path, "https://.+", "start with `https://`")
        .help("Give the provider's URL.")
        .named("issuer-is-https", preflight("pf-appsync-api-oidc-issuer-scheme").says(&["Issuer is not a valid URL"]))
}

#[rustfmt::skip]
constraints!([API], AUTHENTICATION, [
    issuer("OpenIDConnectConfig/Issuer"),
    issuer("AdditionalAuthenticationProviders/*/OpenIDConnectConfig/Issuer"),
]);

const DYNAMODB: &str = "DynamoDBConfig";
const LAMBDA: &str = "LambdaConfig";
const HTTP: &str = "HttpConfig";
const DATABASE: &str = "RelationalDatabaseConfig";
const BUS: &str = "EventBridgeConfig";
const SEARCH: &str = "OpenSearchServiceConfig";

/// Forbids the blocks of other types beside the type's own. A missing own block is reported by another constraint.
const fn alone(kind: &'static [&'static str], own: &'static str, others: &'static [&'static str]) -> Named {
    forbids(others).when(When::Is("Type", kind)).when(When::Set(own)).help("Keep the block of that `Type`.").named(
        "one-config",
        preflight("pf-appsync-ds-config-matches-type").says(&["Multiple configs given for data source of type"]),
    )
}

#[rustfmt::skip]
constraints!([SOURCE], DATA_SOURCE, [
    alone(&["AMAZON_DYNAMODB"], DYNAMODB, &[LAMBDA, HTTP, DATABASE, BUS, SEARCH]),
    alone(&["AWS_LAMBDA"], LAMBDA, &[DYNAMODB, HTTP, DATABASE, BUS, SEARCH]),
    alone(&["HTTP"], HTTP, &[DYNAMODB, LAMBDA, DATABASE, BUS, SEARCH]),
    alone(&["RELATIONAL_DATABASE"], DATABASE, &[DYNAMODB, LAMBDA, HTTP, BUS, SEARCH]),
    alone(&["AMAZON_EVENTBRIDGE"], BUS, &[DYNAMODB, LAMBDA, HTTP, DATABASE, SEARCH]),
    alone(&["AMAZON_OPENSEARCH_SERVICE"], SEARCH, &[DYNAMODB, LAMBDA, HTTP, DATABASE, BUS]),
    forbids(&[DYNAMODB, LAMBDA, HTTP, DATABASE, BUS, SEARCH]).when(Is("Type", &["NONE"]))
        .help("Remove it, or set the `Type` that it is for.")
        .named("none-takes-no-config", preflight("pf-appsync-ds-none-forbids-config")
            .says(&["Configs were given for data source of type None, no config is expected."])),
    forbids(&["DeltaSyncConfig"]).within(DYNAMODB).when(IsOrUnset("Versioned", FALSE)).help("Add `Versioned: true`.")
        .named("delta-sync-needs-versions", preflight("pf-appsync-ds-delta-sync-requires-versioned")),
    matches("DynamoDBConfig/AwsRegion", r"[a-z]{2,4}(-[a-z]+)+-\d+", "be a region, such as `eu-west-1`")
        .help("Use `!Ref AWS::Region`.").named("table-region", preflight("pf-appsync-ds-dynamodb-region-mismatch")),
    matches("HttpConfig/Endpoint", "(?i:https?)://.+", "start with `https://` or `http://`").help("Give a URL.")
        .named("endpoint-is-url", preflight("pf-appsync-ds-http-endpoint-scheme")),
]);
