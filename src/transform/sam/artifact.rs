//! `CodeUri`, `ContentUri` and `DefinitionUri`: a place in S3, or a local path that packaging turns into one.

use super::Sam;
use super::build::{MapBuilder, map};
use super::field::Field;
use super::rules::{LOCATION, raised_in};
use crate::catalogue::coded;

coded!(IS_A_FUNCTION {
    rule: LOCATION,
    name: "is-no-function",
    evidence: UNPROVEN,
    severity: Warning,
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {CodeUri: !Sub "s3://${AWS::StackName}/worker.zip"}
        +     Properties: {CodeUri: {Bucket: !Ref "AWS::StackName", Key: worker.zip}}
    "#,
});

coded!(SLASH_IN_REFERENCE {
    rule: LOCATION,
    name: "no-slash-in-dynamic-reference",
    evidence: raised_in!("model/s3_utils/uri_parser.py"),
    help: "Give `Bucket` and `Key` apart.",
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {CodeUri: "s3://{{resolve:ssm:/shop/builds}}/worker.zip"}
        +     Properties: {CodeUri: {Bucket: "{{resolve:ssm:/shop/builds}}", Key: worker.zip}}
    "#,
});

impl<'a> Sam<'a, '_> {
    /// A function's or a layer's archive.
    pub(super) fn archive(&self, uri: Field<'a>) -> MapBuilder<'a> {
        let place = self.s3_place(uri);
        map! {uri.at;
            "S3Bucket": place.get("Bucket").or(uri.at.opaque()),
            "S3Key": place.get("Key").or(uri.at.opaque()),
            "S3ObjectVersion": place.get("Version"),
            "S3ObjectStorageMode": place.get("StorageMode"),
        }
    }

    /// An API's or a state machine's definition, if it has a `DefinitionUri`.
    pub(super) fn definition_location(&self, uri: Field<'a>) -> Option<MapBuilder<'a>> {
        let place = self.s3_place(uri.if_set()?);
        Some(map! {uri.at;
            "Bucket": place.get("Bucket").or(uri.at.opaque()),
            "Key": place.get("Key").or(uri.at.opaque()),
            "Version": place.get("Version"),
        })
    }

    /// Its `Bucket`, `Key` and `Version`, as far as they are written out.
    pub(super) fn s3_place(&self, uri: Field<'a>) -> Field<'a> {
        if uri.is_function() {
            if !self.is_undecided(uri) {
                self.refuse(
                    &IS_A_FUNCTION,
                    uri.span(),
                    format!("{} is a function, which SAM does not work out", uri.name()),
                )
                .help("Unless `sam build` replaces it with a path, give `Bucket` and `Key`, which do take functions.");
            }
            return uri.holding(map! {uri.at; "Key": uri.at.built_from([uri])}.done());
        }
        match uri.text() {
            Some(text) => self.check_uri(uri, text),
            None if uri.is_map() => return self.shaped(uri, "S3Location"),
            None => {
                self.expect(uri, uri.node.is_none(), "a path, an S3 URI, or a map of `Bucket` and `Key`");
            }
        }
        uri
    }

    fn check_uri(&self, uri: Field<'a>, text: &str) {
        match text.split_once("://") {
            None if uri.is_string() => {}
            Some(("s3", rest)) if has_slash_in_dynamic_reference(rest) => {
                let text = format!("{} holds a dynamic reference with a slash, which SAM would cut in two", uri.name());
                self.refuse(&SLASH_IN_REFERENCE, uri.span(), text);
            }
            Some(("s3", rest)) if rest.split_once('/').is_some_and(|(bucket, _)| is_bucket(bucket)) => {}
            _ => {
                let form = "of the form 's3://bucket/key' with optional versionId query parameter";
                self.refuse(&LOCATION, uri.span(), format!("{} is neither a local path nor an S3 URI", uri.name()))
                    .help("Write `s3://bucket/key`, or a path for `sam deploy` to upload.")
                    .aws_reason(format!("'{}' is not a valid S3 Uri {form}.", uri.key));
            }
        }
    }
}

fn is_bucket(name: &str) -> bool {
    !name.is_empty() && !name.contains(['[', ']'])
}

fn has_slash_in_dynamic_reference(text: &str) -> bool {
    text.split("{{resolve:").skip(1).any(|rest| rest.split_once("}}").is_some_and(|(inner, _)| inner.contains('/')))
}
