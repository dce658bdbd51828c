//! Which expressions a delivery stream's two S3 prefixes must have, and must not.

use super::destinations::REDSHIFT;
use super::{EXTENDED, PARTITIONS, STREAM};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::{Cx, check};

const ERROR_PREFIX_TEXT: &str = "ErrorOutputPrefix cannot be null or empty when Prefix contains expressions";
const PARTITION_KEY_TEXT: &str =
    "Dynamic Partitioning Namespaces can only be part of a prefix expression when Dynamic Partitioning is enabled.";

rule!(pub PREFIX {
    id: "firehose-prefix",
    constraint: (
        "expression-needs-error-prefix",
        preflight("pf-firehose-error-output-prefix-required").says(&[ERROR_PREFIX_TEXT])
    ),
    summary: "A delivery stream's S3 prefixes break the rules for expressions.",
    explanation: "A `Prefix` with an expression needs an `ErrorOutputPrefix`. That, if it has expressions, must hold `!{firehose:error-output-type}`, which `Prefix` must not. Partition keys go with dynamic partitioning, and only with it.",
    cure: "Add `ErrorOutputPrefix: errors/!{firehose:error-output-type}/`.",
    sources: &["https://docs.aws.amazon.com/firehose/latest/dev/s3-prefixes.html"],
    example: r#"
          Resources:
            Delivery:
              Type: AWS::KinesisFirehose::DeliveryStream
              Properties:
                ExtendedS3DestinationConfiguration:
                  BucketARN: arn:aws:s3:::example-clicks
                  RoleARN: arn:aws:iam::111122223333:role/delivery
        >         Prefix: "clicks/!{timestamp:yyyy}/"
        +         ErrorOutputPrefix: "errors/!{firehose:error-output-type}/"
    "#,
});

pub(super) const EXPRESSION: &str = "!{";
const ERROR_TYPE: &str = "!{firehose:error-output-type}";
pub(super) const PARTITION_KEY: &str = "!{partitionKeyFrom";

coded!(ERROR_PREFIX_KEY {
    rule: PREFIX,
    name: "error-prefix-takes-no-partition-key",
    evidence: preflight("pf-firehose-error-output-prefix-partition-namespace"),
    help: "A failed record may have none. Remove it.",
    example: r#"
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
        -     ErrorOutputPrefix: "errors/!{partitionKeyFromQuery:customer}/"
        +     ErrorOutputPrefix: errors/
    "#,
});

coded!(ERROR_PREFIX_TYPE {
    rule: PREFIX,
    name: "error-prefix-needs-error-type",
    evidence: preflight("pf-firehose-error-output-prefix-error-type"),
    help: "Add it as a folder of the prefix.",
    example: r#"
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
        -     ErrorOutputPrefix: "errors/!{timestamp:yyyy}/"
        +     ErrorOutputPrefix: "errors/!{timestamp:yyyy}/!{firehose:error-output-type}/"
    "#,
});

coded!(PREFIX_TYPE {
    rule: PREFIX,
    name: "prefix-takes-no-error-type",
    evidence: preflight("pf-firehose-prefix-no-error-output-type"),
    help: "Move it to `ErrorOutputPrefix`.",
    example: r#"
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
              ErrorOutputPrefix: errors/
        -     Prefix: "clicks/!{firehose:error-output-type}/"
        +     Prefix: clicks/
    "#,
});

coded!(KEY_NEEDS_PARTITIONING {
    rule: PREFIX,
    name: "partition-key-needs-partitioning",
    evidence: refused("aws/aws-cdk packages/aws-cdk-lib/aws-kinesisfirehose/lib/s3-bucket.ts")
        .says(&[PARTITION_KEY_TEXT]),
    help: "Add `DynamicPartitioningConfiguration: {Enabled: true}`.",
    example: r#"
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
              ErrorOutputPrefix: errors/
        -     Prefix: "clicks/!{partitionKeyFromQuery:customer}/"
        +     Prefix: clicks/
    "#,
});

coded!(PARTITIONING_NEEDS_KEY {
    rule: PREFIX,
    name: "partitioning-needs-partition-key",
    evidence: preflight("pf-firehose-dynamic-partitioning-prefix"),
    help: "Add one such as `!{partitionKeyFromQuery:customer}/`.",
    example: r#"
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
              DynamicPartitioningConfiguration: {Enabled: true}
              ErrorOutputPrefix: errors/
        -     Prefix: clicks/
        +     Prefix: "clicks/!{partitionKeyFromQuery:customer}/"
    "#,
});

check!(Resource, [STREAM], [PREFIX], check_prefixes);

fn check_prefixes(cx: &Cx, stream: &Resource) {
    for destination in stream.present("*") {
        // Redshift's own files take no expression at all, which has a constraint of its own.
        let keys: &[_] = if destination.name == REDSHIFT {
            &["S3BackupConfiguration"]
        } else {
            &["S3Configuration", "S3BackupConfiguration"]
        };
        for location in keys.iter().flat_map(|key| destination.present(key)) {
            check_location(cx, &location);
        }
    }
    for destination in [EXTENDED, "S3DestinationConfiguration"].iter().flat_map(|key| stream.present(key)) {
        check_location(cx, &destination);
        for prefix in destination.at("Prefix") {
            check_partition_keys(cx, &destination, prefix);
        }
    }
}

fn check_location(cx: &Cx, location: &Value) {
    for prefix in location.present("Prefix") {
        if prefix.holds(ERROR_TYPE) {
            cx.report(&PREFIX_TYPE, prefix, format!("`Prefix` cannot hold `{ERROR_TYPE}`"));
        }
        for errors in location.at("ErrorOutputPrefix") {
            if prefix.holds(EXPRESSION) && (errors.is_absent() || errors.is("")) {
                cx.report(&PREFIX, prefix, "`Prefix` has an expression, and so needs an `ErrorOutputPrefix` beside it")
                    .given(errors);
            }
        }
    }
    for (errors, text) in location.texts("ErrorOutputPrefix") {
        if text.contains(PARTITION_KEY) {
            cx.report(&ERROR_PREFIX_KEY, errors, "`ErrorOutputPrefix` cannot use a partition key");
        } else if text.contains(EXPRESSION) && !text.contains(ERROR_TYPE) {
            let message = format!("`ErrorOutputPrefix` has an expression, and so must hold `{ERROR_TYPE}`");
            cx.report(&ERROR_PREFIX_TYPE, errors, message);
        }
    }
}

fn check_partition_keys(cx: &Cx, destination: &Value, prefix: Value) {
    let has_no_key = prefix.is_absent() || prefix.text().is_some_and(|text| !text.contains(PARTITION_KEY));
    for (setting, is_on) in destination.booleans_or(PARTITIONS, false) {
        let is_off = !is_on && (!setting.is_absent() || destination.lacks("DynamicPartitioningConfiguration"));
        if is_off && prefix.holds(PARTITION_KEY) {
            cx.report(
                &KEY_NEEDS_PARTITIONING,
                prefix,
                "`Prefix` uses a partition key, but `DynamicPartitioningConfiguration` is not enabled",
            )
            .given(setting);
        } else if is_on && has_no_key {
            cx.report(
                &PARTITIONING_NEEDS_KEY,
                prefix,
                "`Prefix` must use a partition key, since `DynamicPartitioningConfiguration` is enabled",
            )
            .given(setting);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_plain_error_prefix_and_an_unknown_prefix_pass() {
        check(
            r#"
            Parameters:
              Folder: {Type: String}
            Resources:
              Delivery:
                Type: AWS::KinesisFirehose::DeliveryStream
                Properties:
                  ExtendedS3DestinationConfiguration:
                    BucketARN: arn:aws:s3:::example-clicks
                    RoleARN: arn:aws:iam::111122223333:role/delivery
                    Prefix: !Sub "${Folder}/!{timestamp:yyyy}/"
                    ErrorOutputPrefix: errors/
                    DynamicPartitioningConfiguration: {Enabled: true}
                    BufferingHints:
                      IntervalInSeconds: 60
                      SizeInMBs: 5 #~ error firehose-setting: at least 64
            "#,
        );
    }
}
