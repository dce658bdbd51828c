//! What each kind of destination needs.

use super::{STREAM, s3_locations};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Evidence, Severity, coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::rules::api::arn::Outline;
use crate::rules::api::requirement::{FALSE, When, requirements};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const OPENSEARCH: &str = "AmazonopensearchserviceDestinationConfiguration";
const ELASTICSEARCH: &str = "ElasticsearchDestinationConfiguration";
const HTTP: &str = "HttpEndpointDestinationConfiguration";
const ICEBERG: &str = "IcebergDestinationConfiguration";
pub(super) const REDSHIFT: &str = "RedshiftDestinationConfiguration";
const SNOWFLAKE: &str = "SnowflakeDestinationConfiguration";

rule!(pub DESTINATION {
    id: "firehose-destination",
    summary: "A delivery stream's destination lacks a setting that it needs, or has one that it does not take.",
    explanation: "The schema leaves most of a destination's settings optional, but Firehose checks them: where the destination is, how to sign in to it, and the format and the key of what is written.",
    cure: "Add, change or remove the property, as the message says.",
    sources: &[super::CREATE],
    example: "
          Resources:
            Delivery:
              Type: AWS::KinesisFirehose::DeliveryStream
              Properties:
                HttpEndpointDestinationConfiguration:
                  EndpointConfiguration: {Url: 'https://logs.example.com'}
                  RoleARN: !ImportValue role
                  S3Configuration: {BucketARN: !ImportValue bucket, RoleARN: !ImportValue role}
        -         BufferingHints: {SizeInMBs: 128}
        +         BufferingHints: {SizeInMBs: 64}
    ",
});

const ADDRESSES: &[&str] = &["DomainARN", "ClusterEndpoint"];
const NO_ADDRESS: Evidence = preflight("pf-firehose-opensearch-endpoint-required")
    .says(&["Provide either the Elasticsearch cluster endpoint or domain arn."]);
const TWO_ADDRESSES: Evidence = preflight("pf-firehose-opensearch-endpoint-exclusive")
    .says(&["Cannot provide both Elasticsearch cluster endpoint and domain ARN."]);
const NO_TABLE: Evidence = preflight("pf-firehose-iceberg-default-table-config")
    .says(&["A single default destination table configuration must be provided"]);
const NAME_TABLE: &str = "Name the table in `DestinationTableConfigurationList`, or have a processor choose it.";
const NO_DATABASE: When = When::IsNotOrUnset("DeliveryStreamType", &["DatabaseAsSource"]);
const NO_SECRET: When = When::IsOrUnset("SecretsManagerConfiguration/Enabled", FALSE);
const SIGN_IN: &str = "Give it, or enable `SecretsManagerConfiguration` with a secret that holds it.";
const COLUMNS: &[&str] = &["ContentColumnName", "MetaDataColumnName"];

#[rustfmt::skip]
constraints!([STREAM], DESTINATION, [
    requires(&["CollectionEndpoint"]).within("AmazonOpenSearchServerlessDestinationConfiguration")
        .named("collection-needs-endpoint", preflight("pf-firehose-aoss-collection-endpoint")
            .says(&["Must specify collection endpoint for delivery to OpenSearch serverless."])),
    requires_any(ADDRESSES).within(OPENSEARCH).named("domain-needs-address", NO_ADDRESS),
    requires_any(ADDRESSES).within(ELASTICSEARCH).named("domain-needs-address", NO_ADDRESS),
    exclusive(ADDRESSES).within(OPENSEARCH).named("domain-has-one-address", TWO_ADDRESSES),
    exclusive(ADDRESSES).within(ELASTICSEARCH).named("domain-has-one-address", TWO_ADDRESSES),
    unique("RequestConfiguration/CommonAttributes/*/AttributeName").within(HTTP)
        .named("attribute-names-differ", preflight("pf-firehose-http-attribute-name-unique")),
    range("BufferingHints/SizeInMBs", f64::NEG_INFINITY, 64.0).within(HTTP)
        .named("http-buffer-size", preflight("pf-firehose-http-buffer-size")),
    matches("SplunkDestinationConfiguration/HECEndpoint", "https://.+", "start with `https://`")
        .named("splunk-is-https", preflight("pf-firehose-splunk-hec-endpoint-https")
            .says(&["Invalid HECEndpoint. Supported endpoint format is https://<domain>:<port>."])),
    requires(&[ICEBERG]).when(Is("DeliveryStreamType", &["DatabaseAsSource"]))
        .help("A database's changes go only to Iceberg tables.")
        .named("database-needs-iceberg", preflight("pf-firehose-database-source-config")
            .says(&["IcebergDestinationConfiguration must be specified for Database as Source."])),
    one_of("s3BackupMode", &["FailedDataOnly"]).within(ICEBERG).help("Use `FailedDataOnly`.").aws_quotes_value()
        .named("iceberg-backs-up-failures", preflight("pf-firehose-iceberg-backup-mode")
            .says(&["S3BackupMode.{} is not supported for Iceberg as destination."])),
    matches("CatalogConfiguration/CatalogArn", r"arn:.*:glue:.*:\d{12}:catalog(/.+)?", "be the ARN of a Glue catalog")
        .within(ICEBERG).help("Write it as `arn:aws:glue:REGION:ACCOUNT:catalog`.")
        .named("iceberg-catalog-arn", preflight("pf-firehose-iceberg-catalog-arn-format")),
    includes("ProcessingConfiguration/Processors/*/Type", &["Lambda", "MetadataExtraction"]).within(ICEBERG)
        .when(Unset("DestinationTableConfigurationList")).when(Set("ProcessingConfiguration")).when_root(NO_DATABASE)
        .help(NAME_TABLE).named("iceberg-needs-table", NO_TABLE),
    requires(&["DestinationTableConfigurationList"]).within(ICEBERG).unless(&["ProcessingConfiguration"])
        .when_root(NO_DATABASE).help(NAME_TABLE).named("iceberg-needs-table", NO_TABLE),
    items("DestinationTableConfigurationList", 1, usize::MAX).within(ICEBERG).unless(&["ProcessingConfiguration"])
        .when_root(NO_DATABASE).help(NAME_TABLE).named("iceberg-needs-table", NO_TABLE),
    requires(&["Password"]).within(REDSHIFT).when(NO_SECRET).help(SIGN_IN)
        .named("redshift-needs-password", preflight("pf-firehose-redshift-credentials")
            .says(&["Redshift Database Password is required for Redshift Destination"])),
    requires(&["User", "PrivateKey"]).within(SNOWFLAKE).when(NO_SECRET).help(SIGN_IN)
        .named("snowflake-needs-credentials", preflight("pf-firehose-snowflake-credentials pf-firehose-snowflake-user")
            .says(&["User must be provided.", "PrivateKey must be provided."])),
    forbids(COLUMNS).within(SNOWFLAKE).when(Is("DataLoadingOption", &["JSON_MAPPING"]))
        .named("json-mapping-has-no-columns", preflight("pf-firehose-snowflake-json-mapping-columns")),
    requires(COLUMNS).within(SNOWFLAKE).when(Is("DataLoadingOption", &["VARIANT_CONTENT_AND_METADATA_MAPPING"]))
        .named("variant-mapping-needs-columns", preflight("pf-firehose-snowflake-variant-columns")),
    requires(&["SnowflakeRole"]).within("SnowflakeDestinationConfiguration/SnowflakeRoleConfiguration")
        .when(Is("Enabled", TRUE))
        .named("snowflake-needs-role", preflight("pf-firehose-snowflake-role-config")
            .says(&["Must provide SnowflakeRole when SnowflakeRoleConfiguration is enabled."])),
    requires(&["SecretARN"]).within("*/SecretsManagerConfiguration").when(Is("Enabled", TRUE))
        .named("secret-needs-arn", preflight("pf-firehose-secrets-manager-secret-arn")
            .says(&["Invalid secret ARN: null"])),
    in_own_region("SecretARN").within("*/SecretsManagerConfiguration").when(Is("Enabled", TRUE))
        .help("Replicate the secret to this region, and name the replica.")
        .named("secret-region", preflight("pf-firehose-secrets-manager-region")
            .says(&["Cross-region secrets are not allowed."])),
    in_own_region("DeliveryStreamEncryptionConfigurationInput/KeyARN").help("Use a key of this region.")
        .named("stream-key-region", preflight("pf-firehose-encryption-key-region")
            .says(&["Cross-region keys are not allowed for SSE."])),
]);

const CONVERSION: &str = "ExtendedS3DestinationConfiguration/DataFormatConversionConfiguration";
const CONVERTS: When =
    When::IsNotOrUnset("ExtendedS3DestinationConfiguration/DataFormatConversionConfiguration/Enabled", FALSE);
const INPUT: &str = "ExtendedS3DestinationConfiguration/DataFormatConversionConfiguration/InputFormatConfiguration";
const OUTPUT: &str = "ExtendedS3DestinationConfiguration/DataFormatConversionConfiguration/OutputFormatConfiguration";
const READERS: &[&str] = &["Deserializer/OpenXJsonSerDe", "Deserializer/HiveJsonSerDe"];
const WRITERS: &[&str] = &["Serializer/ParquetSerDe", "Serializer/OrcSerDe"];
const HIVE_FORMATS: &str = "Deserializer/HiveJsonSerDe/TimestampFormats/*";
/// Any letter may stand in single quotes.
const JODA_FORMAT: &str = "millis|([^'IJPRTUVbfijloprt]|'[^']*')*('[^']*)?";

#[rustfmt::skip]
constraints!([STREAM], DESTINATION, [
    requires_any(READERS).within(INPUT).when_root(CONVERTS)
        .named("needs-deserializer", preflight("pf-firehose-deserializer-required")
            .says(&["Deserializer must not be null"])),
    exclusive(READERS).within(INPUT).when_root(CONVERTS)
        .named("one-deserializer", preflight("pf-firehose-deserializer-one")
            .says(&["More than one deserializer specified. Only one may be chosen."])),
    requires_any(WRITERS).within(OUTPUT).when_root(CONVERTS)
        .named("needs-serializer", preflight("pf-firehose-serializer-required").says(&["Serializer must not be null"])),
    exclusive(WRITERS).within(OUTPUT).when_root(CONVERTS)
        .named("one-serializer", preflight("pf-firehose-serializer-one")
            .says(&["More than one serializer specified. Only one may be chosen."])),
    matches(HIVE_FORMATS, JODA_FORMAT, "be `millis` or a Joda time format").within(INPUT).when_root(CONVERTS)
        .help("Put plain letters in single quotes, as in `yyyy-MM-dd'T'HH:mm:ss`.").broken_by("yyyy-MM-ddTHH")
        .named("hive-timestamp-format", preflight("pf-firehose-hive-timestamp-formats")),
    in_own_account("SchemaConfiguration/RoleARN").within(CONVERSION).when_root(CONVERTS)
        .help("Use a role of this account.")
        .named("schema-role-account", preflight("pf-firehose-schema-config-role-account")),
]);

const KINDS: &[&str] = &["NoEncryptionConfig", "KMSEncryptionConfig"];
const ONE_KIND: Evidence = preflight("pf-firehose-s3-encryption-exclusive")
    .says(&["Exactly one of NoEncryptionConfig or KMSEncryptionConfig must be specified"]);

#[rustfmt::skip]
requirements!(LOCATION, DESTINATION,
    "{Subject: {Type: AWS::KinesisFirehose::DeliveryStream, Properties: {S3DestinationConfiguration: {HERE: 1}}}}", [
    requires_any(KINDS).within("EncryptionConfiguration").named("one-kind-of-encryption", ONE_KIND),
    exclusive(KINDS).within("EncryptionConfiguration").named("one-kind-of-encryption", ONE_KIND),
]);

coded!(KEY_REGION {
    rule: DESTINATION,
    name: "bucket-key-region",
    evidence: preflight("pf-firehose-s3-kms-key-region"),
    help: "Use a key of the bucket's region.",
    example: "
          Resources:
            Clicks: {Type: AWS::S3::Bucket}
            Delivery:
              Type: AWS::KinesisFirehose::DeliveryStream
              Properties:
                S3DestinationConfiguration:
                  BucketARN: !GetAtt Clicks.Arn
                  EncryptionConfiguration:
        -           KMSEncryptionConfig: {AWSKMSKeyARN: 'arn:aws:kms:eu-west-1:111122223333:alias/clicks'}
        +           KMSEncryptionConfig: {AWSKMSKeyARN: 'arn:aws:kms:us-east-1:111122223333:alias/clicks'}
          === request.yaml
          regions: [us-east-1]
    ",
});

coded!(NO_TYPE {
    rule: DESTINATION,
    name: "domain-has-no-types",
    evidence: preflight("pf-firehose-opensearch-type-name")
        .says(&["Types are deprecated in Elasticsearch version 7+ and all OpenSearch versions."]),
    help: "Remove it.",
    example: "
          Resources:
            Search: {Type: AWS::OpenSearchService::Domain, Properties: {EngineVersion: OpenSearch_2.19}}
            Delivery:
              Type: AWS::KinesisFirehose::DeliveryStream
              Properties:
                AmazonopensearchserviceDestinationConfiguration:
                  DomainARN: !GetAtt Search.Arn
        -         TypeName: click
    ",
});

check!(Resource, [STREAM], [DESTINATION], check_destination);

fn check_destination(cx: &Cx, stream: &Resource) {
    for location in s3_locations(stream) {
        LOCATION.check(cx, &location);
        check_key_region(cx, &location);
    }
    for destination in [OPENSEARCH, ELASTICSEARCH].iter().flat_map(|key| stream.present(key)) {
        check_type_name(cx, &destination);
    }
}

fn check_key_region(cx: &Cx, location: &Value) {
    let is_elsewhere = |region: &&str| !region.is_empty() && cx.region().is_some_and(|own| own.name() != *region);
    for key in location.present("EncryptionConfiguration/KMSEncryptionConfig/AWSKMSKeyARN") {
        let region = Outline::of(key).and_then(|outline| outline.arn()?.region);
        let Some(region) = region.filter(is_elsewhere) else { continue };
        for bucket in location.present("BucketARN") {
            let message = format!("`AWSKMSKeyARN` is in {}, but the stream is in {REGIONS}", quote(region));
            let mut finding = cx.report(&KEY_REGION, key, message);
            finding.given(bucket);
            // A bucket of another stack may be in the key's region.
            if cx.target(bucket).is_none() {
                finding.at_most(Severity::Warning);
            }
        }
    }
}

fn check_type_name(cx: &Cx, destination: &Value) {
    let has_no_types = |version: &str| version.starts_with("OpenSearch_") || version.starts_with("Elasticsearch_7");
    for (arn, domain) in cx.targets(destination, "DomainARN", "AWS::OpenSearchService::Domain") {
        for (version, _) in domain.texts("EngineVersion").filter(|(_, version)| has_no_types(version)) {
            for (name, _) in destination.texts("TypeName").filter(|(_, name)| !name.is_empty()) {
                let message =
                    format!("`TypeName` is set, but `{}` runs {}, which has no types", domain.name, version.shown());
                cx.report_use(&NO_TYPE, name, message).given(version).only_if(arn.guard);
            }
        }
    }
}
