//! Statement ids.

use rustc_hash::FxHashMap;

use super::dialect::Enforcer::{Iam, Sns};
use super::walk::PolicyWalk;
use super::wording::Wording;
use crate::catalogue::{coded, rule};
use crate::diagnostic::Patch;
use crate::eval::{Alternatives, Value};
use crate::template::cfn_lint::value_ids;
use crate::words::quote;

/// A `Sid` is compared with this many earlier ones of the same text, which conditions keep apart.
const MOST_COMPARED: usize = 8;

const NOT_ALPHANUMERIC: &str =
    "Statement IDs (SID) must be alpha-numeric. Check that your input satisfies the regular expression [0-9A-Za-z]*";
const NOT_UNIQUE: &str = "Statement IDs (SID) in a single policy must be unique.";
const NOT_UNIQUE_IN_TOPIC: &str = "Invalid parameter: Every policy statement must have a unique ID";

rule!(pub SID {
    id: "policy-sid",
    constraint: ("alphanumeric", preflight("pf-iam-policy-sid-format").says(&[NOT_ALPHANUMERIC])),
    category: Iam,
    summary: "A statement's `Sid` is malformed, repeated, or missing where it is needed.",
    explanation: "IAM takes only letters and digits in a `Sid`, and no two alike in one policy. SNS tells statements apart by `Sid`, so it also refuses two that have none.",
    cure: "Give each statement its own `Sid` of letters and digits.",
    cfn_lint: value_ids!["E3510", "E3512", "E3513", "E3530"],
    sources: &[
        "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_sid.html",
        "https://github.com/Bayer-Group/cloudformation-template-generator/issues/138",
        "https://github.com/Wolox/carthage_cache/issues/22",
        "https://github.com/serverless-operations/serverless-step-functions/issues/801",
    ],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
        -           - Sid: read-archive
        +           - Sid: ReadArchive
                      Effect: Allow
                      Action: s3:GetObject
                      Resource: arn:aws:s3:::example-archive/*
    "#,
});

coded!(UNIQUE {
    rule: SID,
    name: "unique",
    evidence: preflight("pf-iam-policy-duplicate-sid").says(&[NOT_UNIQUE, NOT_UNIQUE_IN_TOPIC]),
    help: "Give each statement its own `Sid`.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
        -     Statement: [{Sid: Read}, {Sid: Read}]
        +     Statement: [{Sid: Read}, {Sid: Write}]
    ",
});

coded!(TOPIC_NEEDS_SIDS {
    rule: SID,
    name: "topic-needs-sids",
    evidence: refused("https://github.com/Bayer-Group/cloudformation-template-generator/issues/138")
        .says(&[NOT_UNIQUE_IN_TOPIC]),
    help: "Give each statement its own `Sid`.",
    example: "
          Type: AWS::SNS::TopicPolicy
          Properties:
            PolicyDocument:
        -     Statement: [{Effect: Allow}, {Effect: Deny}]
        +     Statement: [{Sid: Own, Effect: Allow}, {Sid: Others, Effect: Deny}]
    ",
});

/// The ids of a policy's statements so far. Those that are left out are under the empty text.
#[derive(Default)]
pub(super) struct Seen<'v> {
    earlier: FxHashMap<&'v str, Alternatives<'v>>,
    has_reported_missing: bool,
}

impl PolicyWalk<'_, '_> {
    pub fn sid<'v>(&self, statement: Value<'v>, seen: &mut Seen<'v>) {
        for sid in statement.get("Sid").each() {
            if self.dialect.enforcer == Iam {
                self.sid_characters(sid);
            }
            let text = match sid.text() {
                Some(text) if !text.is_empty() => text,
                _ if sid.is_absent() && self.dialect.enforcer == Sns && !seen.has_reported_missing => "",
                _ => continue,
            };
            let earlier = seen.earlier.entry(text).or_default();
            match earlier.iter().find(|other| self.cx.guards().and(other.guard, sid.guard).is_possible()) {
                Some(&other) => {
                    seen.has_reported_missing |= text.is_empty();
                    self.report_repeat(sid, other);
                }
                None if earlier.len() < MOST_COMPARED => earlier.push(sid),
                None => {}
            }
        }
    }

    fn sid_characters(&self, sid: Value) {
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if sid.known_parts().all(is_plain) {
            return;
        }
        let message = format!("`Sid` is {}, but IAM takes only letters and digits there", sid.shown());
        let mut finding = self.report(&SID, sid, message);
        let patch = sid.text().and_then(|text| Patch::rename(self.cx.files(), finding.span, text, &camel_case(text)));
        finding.help("Remove the other characters.").fix(patch);
    }

    fn report_repeat(&self, sid: Value, earlier: Value) {
        let Some(text) = sid.text() else {
            let message = "several statements of this topic policy have no `Sid`, so SNS cannot tell them apart";
            self.report(&TOPIC_NEEDS_SIDS, sid, message).given(earlier);
            return;
        };
        self.report(&UNIQUE, sid, format!("two statements of this policy have the `Sid` {}", quote(text)))
            .given(earlier)
            .at_most(self.refused_by(&[Iam, Sns]))
            .aws_by(self.dialect, &[(Iam, NOT_UNIQUE), (Sns, NOT_UNIQUE_IN_TOPIC)], &[]);
    }
}

fn camel_case(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
}
