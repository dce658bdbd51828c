//! The `!{namespace:value}` expressions in a delivery stream's S3 prefixes.

use rustc_hash::FxHashSet;

use super::prefixes::{EXPRESSION, PARTITION_KEY, PREFIX};
use super::{EXTENDED, STREAM, s3_locations};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Constraint, Evidence, coded};
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const LONGEST_PREFIX: usize = 512;
/// The letters that no format of a `timestamp` has.
const STRAY_LETTERS: &str = "CIJPRTUbfijlort";

const REDSHIFT_FILES: &str = "RedshiftDestinationConfiguration/S3Configuration";
const PLAIN: &str = r"(?!.*!\{).*";
const NOT_FOR_REDSHIFT: Evidence = preflight("pf-firehose-redshift-prefix-no-expression")
    .says(&["Prefix Expressions or ErrorOutputPrefix is currently not supported for this destination"]);

#[rustfmt::skip]
constraints!([STREAM], PREFIX, [
    matches("Prefix", PLAIN, "have no expression, since Redshift is the destination").within(REDSHIFT_FILES)
        .help("Give a fixed prefix.").broken_by("!{timestamp:yyyy}/")
        .named("redshift-takes-no-expression", NOT_FOR_REDSHIFT),
    matches("ErrorOutputPrefix", PLAIN, "have no expression, since Redshift is the destination").within(REDSHIFT_FILES)
        .help("Remove it.").broken_by("!{timestamp:yyyy}/").named("redshift-takes-no-expression", NOT_FOR_REDSHIFT),
]);

coded!(SYNTAX {
    rule: PREFIX,
    name: "expression-is-whole",
    evidence: preflight("pf-firehose-prefix-expression-syntax").says(&["Invalid expression usage"]),
    help: "Write it as `!{namespace:value}`.",
    example: "
          Type: AWS::KinesisFirehose::DeliveryStream
        - Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{timestamp:yyyy/'}}
        + Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{timestamp:yyyy}/'}}
    ",
});

coded!(NAMESPACE {
    rule: PREFIX,
    name: "namespace-exists",
    evidence: preflight("pf-firehose-prefix-namespace"),
    help: "Use `timestamp`, `firehose`, `partitionKeyFromQuery` or `partitionKeyFromLambda`.",
    example: "
          Type: AWS::KinesisFirehose::DeliveryStream
        - Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{date:yyyy}/'}}
        + Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{timestamp:yyyy}/'}}
    ",
});

coded!(VALUE {
    rule: PREFIX,
    name: "value-fits-namespace",
    evidence: preflight("pf-firehose-prefix-expression-value"),
    help: "`firehose` takes `random-string` or `error-output-type`. In a `timestamp`, single-quote plain letters.",
    example: "
          Type: AWS::KinesisFirehose::DeliveryStream
        - Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{timestamp:ddTHH}/'}}
        + Properties: {S3DestinationConfiguration: {ErrorOutputPrefix: errors/, Prefix: 'in/!{timestamp:dd/HH}/'}}
    ",
});

coded!(LENGTH {
    rule: PREFIX,
    name: "length",
    evidence: preflight("pf-firehose-prefix-length"),
    help: "Shorten it.",
    example: "
          Parameters:
            Folder: {Type: String, MinLength: 300}
          Resources:
            Delivery:
              Type: AWS::KinesisFirehose::DeliveryStream
        -     Properties: {S3DestinationConfiguration: {Prefix: !Sub '${Folder}/${Folder}/'}}
        +     Properties: {S3DestinationConfiguration: {Prefix: !Sub '${Folder}/'}}
    ",
});

coded!(KEY_IS_USED {
    rule: PREFIX,
    name: "uses-each-extracted-key",
    evidence: preflight("pf-firehose-dynamic-partitioning-query-key")
        .says(&["MetaDataExtraction JQ Query can't contain keys that are not present in the S3 Prefix expression"]),
    help: "Add it to `Prefix` as `!{partitionKeyFromQuery:KEY}`, or take it out of the query.",
    example: "
          Type: AWS::KinesisFirehose::DeliveryStream
          Properties:
            ExtendedS3DestinationConfiguration:
              DynamicPartitioningConfiguration: {Enabled: true}
              Prefix: 'in/!{partitionKeyFromQuery:shop}/'
              ErrorOutputPrefix: errors/
              ProcessingConfiguration:
                Processors:
                  - Parameters:
        -             - {ParameterName: MetadataExtractionQuery, ParameterValue: '{shop: .shop, day: .day}'}
        +             - {ParameterName: MetadataExtractionQuery, ParameterValue: '{shop: .shop}'}
    ",
});

check!(Resource, [STREAM], [PREFIX], check_expressions);

fn check_expressions(cx: &Cx, stream: &Resource) {
    for location in s3_locations(stream) {
        for prefix in ["Prefix", "ErrorOutputPrefix"].iter().flat_map(|key| location.present(key)) {
            if let Some((broken, fault)) = fault_in(prefix) {
                cx.report(broken, prefix, format!("`{}` {fault}", prefix.name));
            }
        }
    }
    for destination in stream.present(EXTENDED) {
        check_extracted_keys(cx, &destination);
    }
}

fn fault_in(prefix: Value) -> Option<(&'static Constraint, String)> {
    let (mut length, mut is_measurable) = (prefix.least_length(), true);
    let mut parts = prefix.parts().peekable();
    while let Some(part) = parts.next() {
        let Part::Known(text) = part else { continue };
        for rest in text.split(EXPRESSION).skip(1) {
            match rest.split_once('}') {
                Some((expression, _)) => {
                    if let Some(fault) = fault_in_expression(expression) {
                        return Some(fault);
                    }
                    // The expression, with its `!{` and `}`, expands to one character at least.
                    length = length.saturating_sub(expression.chars().count() + 2);
                }
                // An unknown part may close it.
                None if parts.peek().is_some() => is_measurable = false,
                None => return Some((&SYNTAX, "has a `!{` that is never closed".to_owned())),
            }
        }
    }
    if is_measurable && length > LONGEST_PREFIX {
        return Some((&LENGTH, format!("comes to {length} characters or more, but may have {LONGEST_PREFIX} at most")));
    }
    None
}

fn fault_in_expression(expression: &str) -> Option<(&'static Constraint, String)> {
    let has = |fault: &str| format!("has {}, {fault}", quote(&format!("!{{{expression}}}")));
    match expression.split_once(':') {
        None => Some((&SYNTAX, has("which lacks a namespace or a value"))),
        Some(("partitionKeyFromQuery" | "partitionKeyFromLambda", _)) => None,
        Some(("firehose", "random-string" | "error-output-type")) => None,
        Some(("firehose", _)) => Some((&VALUE, has("whose value the namespace `firehose` does not have"))),
        Some(("timestamp", format)) => {
            let mut unquoted = format.split('\'').step_by(2).flat_map(str::chars);
            let stray = unquoted.find(|&letter| STRAY_LETTERS.contains(letter))?;
            Some((&VALUE, has(&format!("in which `{stray}` stands for no part of a date"))))
        }
        Some(_) => Some((&NAMESPACE, has("whose namespace Firehose does not know"))),
    }
}

/// The plain keys of a jq query that is one object, such as `{shop: .shop, "day": .time[0:10]}`.
fn query_keys(query: &str) -> Vec<&str> {
    let Some(body) = query.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else { return Vec::new() };
    // Escapes, comments and further objects need a real parser.
    if body.contains(['{', '}', '\\', '#']) {
        return Vec::new();
    }
    let (mut depth, mut is_quoted) = (0_usize, false);
    let members = body.split(move |character: char| {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' | '[' if !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    });
    let keys = members.filter_map(|member| Some(member.split_once(':')?.0.trim().trim_matches('"')));
    keys.filter(|key| key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))).collect()
}

fn check_extracted_keys(cx: &Cx, destination: &Value) {
    // A prefix with no key at all has a constraint of its own.
    for (prefix, text) in destination.texts("Prefix").filter(|(_, text)| text.contains(PARTITION_KEY)) {
        let uses = text.split("!{partitionKeyFromQuery:").skip(1);
        let used: FxHashSet<_> = uses.filter_map(|rest| rest.split('}').next()).collect();
        for parameter in destination.present("ProcessingConfiguration/Processors/*/Parameters/*") {
            for (name, _) in parameter.texts("ParameterName").filter(|&(_, name)| name == "MetadataExtractionQuery") {
                for (query, text) in parameter.texts("ParameterValue") {
                    let Some(key) = query_keys(text).into_iter().find(|key| !used.contains(key)) else { continue };
                    let message =
                        format!("`MetadataExtractionQuery` gives the key {}, which `Prefix` does not use", quote(key));
                    cx.report(&KEY_IS_USED, query, message).given(name).given(prefix);
                }
            }
        }
    }
}
