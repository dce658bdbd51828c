//! The ARNs under `Resource`.

use super::IDENTIFIERS;
use super::dialect::Enforcer::{Iam, S3, Sqs};
use super::dialect::{Kind, Need};
use super::role_paths::check_built_role_arn;
use super::walk::PolicyWalk;
use super::wording::{INVALID_RESOURCE, LEGACY_PARSING, Wording};
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::diagnostic::{Patch, REGIONS};
use crate::eval::{Choice, Data, Draft, Part, Source, Value};
use crate::registry::Form;
use crate::rules::api::arn::{Arn, Outline, has_unfilled_field, has_wildcard, is_account_id};
use crate::rules::{Cx, schema};
use crate::template::Pseudo;
use crate::template::cfn_lint::value_ids;
use crate::words::quote;

/// Of a queue statement's resources, this many are compared pair by pair.
const MOST_COMPARED: usize = 32;
const GLOBAL_SERVICES: [&str; 3] = [":iam:", ":route53:", ":s3:"];
const ARN_FORM: &str =
    "An ARN is `arn:partition:service:region:account:resource`, and keeps the colons of its empty fields.";
const HAS_ACCOUNT: &str = "has an account, which the ARNs of a bucket and its objects do not";

const NOT_AN_ARN: &str = "Resource {} must be in ARN format or \"*\".";
const INVALID_PARTITION: &str = "Partition \"{}\" is not valid for resource \"{}\".";
const UNQUALIFIED_VENDOR: &str = "Resource vendor must be fully qualified and cannot contain regexes.";
const IAM_REGION: &str = "IAM resource {} cannot contain region information.";
const ANY_REGION: &str = "Resource {} can not contain region information.";
const BUCKET_ACCOUNT: &str = "Resource {} cannot contain an account id.";
const IAM_PATH: &str = "IAM resource path must either be \"*\", root, or start with {}.";
const IAM_KINDS: &str = "user/, federated-user/, role/, group/, instance-profile/, mfa/, server-certificate/, policy/, \
    sms-mfa/, saml-provider/, oidc-provider/, report/, access-report/";

rule!(pub RESOURCE {
    id: "policy-resource",
    constraint: ("is-arn", preflight("pf-iam-policy-resource-format").says(&[NOT_AN_ARN, INVALID_RESOURCE])),
    category: Iam,
    summary: "A statement's `Resource` is neither `*` nor a well-formed ARN.",
    explanation: "A policy names resources by ARN, never by name, id or URL, which is what `Ref` gives for most types. IAM also checks the partition, and that IAM's and S3's own ARNs have no region.",
    cure: "Give the resource's ARN, usually with `Fn::GetAtt`.",
    cfn_lint: value_ids!["E3510", "E3512", "E3513", "E3514"],
    sources: &[
        "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_resource.html",
        "https://github.com/CloudSnorkel/CloudWatch2S3/issues/1",
        "https://github.com/hashicorp/terraform/issues/23570",
        "https://github.com/terraform-aws-modules/terraform-aws-iam/issues/309",
    ],
    example: r#"
          Resources:
            Archive:
              Type: AWS::S3::Bucket
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
                      Action: s3:GetObject
        -             Resource: !Sub "${Archive}/*"
        +             Resource: !Sub "${Archive.Arn}/*"
    "#,
});

rule!(pub QUEUE_STATEMENT {
    id: "sqs-policy-one-resource",
    constraint: (
        "one-resource",
        refused("https://github.com/remind101/stacker_blueprints/pull/71")
            .says(&["Each statement in the policy should have exactly one resource"])
    ),
    category: Iam,
    summary: "A statement of a queue policy names several resources.",
    explanation: "SQS takes exactly one resource in each statement, even where the policy is attached to several queues.",
    cure: "Write one statement for each queue.",
    sources: &["https://github.com/remind101/stacker_blueprints/pull/71"],
    example: r#"
          Resources:
            Jobs: {Type: "AWS::SQS::Queue"}
            Mail: {Type: "AWS::SQS::Queue"}
            Access:
              Type: AWS::SQS::QueuePolicy
              Properties:
                Queues: [!Ref Jobs, !Ref Mail]
                PolicyDocument:
                  Statement:
                    - Effect: Allow
                      Principal: {AWS: !Ref "AWS::AccountId"}
                      Action: sqs:SendMessage
        -             Resource: [!GetAtt Jobs.Arn, !GetAtt Mail.Arn]
        +             Resource: "*"
    "#,
});

coded!(VARIABLES_FILLED {
    rule: RESOURCE,
    name: "variables-filled",
    evidence: refused("https://github.com/serverless/serverless/issues/3967").says(&[LEGACY_PARSING, INVALID_RESOURCE]),
    help: "Put `!Sub` before the string.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:sqs:${AWS::Region}:*:jobs
        +       Resource: !Sub arn:aws:sqs:${AWS::Region}:*:jobs
    ",
});

coded!(OWN_PARTITION {
    rule: RESOURCE,
    name: "own-partition",
    evidence: preflight("pf-iam-policy-resource-partition").says(&[INVALID_PARTITION, INVALID_RESOURCE]),
    help: "Write `arn:${AWS::Partition}:` in an `Fn::Sub`.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:amazon:s3:::archive
        +       Resource: arn:aws:s3:::archive
    ",
});

coded!(ONE_SERVICE {
    rule: RESOURCE,
    name: "one-service",
    evidence: preflight("pf-iam-policy-resource-service-wildcard").says(&[UNQUALIFIED_VENDOR, INVALID_RESOURCE]),
    help: "Name the service in full, or make the whole resource `*`.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:*:eu-west-1:111122223333:jobs
        +       Resource: arn:aws:sqs:eu-west-1:111122223333:jobs
    ",
});

coded!(SIX_FIELDS {
    rule: RESOURCE,
    name: "six-fields",
    evidence: preflight("pf-iam-policy-resource-arn-segments").says(&[LEGACY_PARSING, INVALID_RESOURCE]),
    help: ARN_FORM,
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:s3::archive
        +       Resource: arn:aws:s3:::archive
    ",
});

coded!(IAM_HAS_NO_REGION {
    rule: RESOURCE,
    name: "iam-has-no-region",
    evidence: refused("https://github.com/aws/aws-cdk/issues/13104").says(&[IAM_REGION, INVALID_RESOURCE]),
    help: "Write `:iam::` and the account.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:iam:eu-west-1:111122223333:role/worker
        +       Resource: arn:aws:iam::111122223333:role/worker
    ",
});

coded!(BUCKET_HAS_NO_REGION {
    rule: RESOURCE,
    name: "bucket-has-no-region",
    evidence: refused("https://github.com/aws/aws-cdk/issues/22445").says(&[ANY_REGION, INVALID_RESOURCE]),
    help: "Write `:s3:::` and the bucket's name.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:s3:eu-west-1::archive
        +       Resource: arn:aws:s3:::archive
    ",
});

coded!(BUCKET_HAS_NO_ACCOUNT {
    rule: RESOURCE,
    name: "bucket-has-no-account",
    evidence: preflight("pf-iam-policy-resource-global-service-arn").says(&[BUCKET_ACCOUNT, INVALID_RESOURCE]),
    help: "Write `:s3:::` and the bucket's name.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:s3::111122223333:archive
        +       Resource: arn:aws:s3:::archive
    ",
});

coded!(ROUTE53_HAS_NO_REGION {
    rule: RESOURCE,
    name: "route53-has-no-region",
    evidence: preflight("pf-iam-policy-resource-global-service-arn").says(&[ANY_REGION, INVALID_RESOURCE]),
    help: "Write `:route53:::` and the resource.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:route53:us-east-1::hostedzone/Z1D633PJN98FT9
        +       Resource: arn:aws:route53:::hostedzone/Z1D633PJN98FT9
    ",
});

coded!(IAM_KIND {
    rule: RESOURCE,
    name: "iam-kind",
    evidence: refused("getmoto/moto moto/iam/policy_validation.py").says(&[IAM_PATH, INVALID_RESOURCE]),
    help: "Start its last field with `role/`, `user/`, `policy/` or the like.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:iam::111122223333:worker
        +       Resource: arn:aws:iam::111122223333:role/worker
    ",
});

coded!(CAN_MATCH {
    rule: RESOURCE,
    name: "can-match",
    evidence: documented(IDENTIFIERS),
    severity: Warning,
    help: ARN_FORM,
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Resource: arn:aws:sqs:eu-west-1:shop:jobs
        +       Resource: arn:aws:sqs:eu-west-1:111122223333:jobs
    ",
});

/// Why an ARN is refused.
struct Fault {
    broken: &'static Constraint,
    what: String,
    iam_text: &'static str,
}

impl<'c, 'a> PolicyWalk<'c, 'a> {
    pub fn resources(&self, element: Choice) {
        if self.dialect.resource == Need::Refused {
            return;
        }
        for resource in self.strings(element).filter(|resource| !resource.is("*")) {
            self.resource(resource);
        }
        if self.dialect.enforcer == Sqs {
            element.each().for_each(|list| self.one_queue(list));
        }
    }

    fn resource(&self, resource: Value) {
        // An attribute that is an ARN is a well-formed one.
        if resource.unknown().is_some_and(|unknown| matches!(unknown.form(), Form::Arn { .. } | Form::Any)) {
            return;
        }
        let Some(outline) = Outline::of(resource) else { return };
        if outline.starts_with("arn:") == Some(false) {
            return self.report_not_arn(resource);
        }
        check_built_role_arn(self.cx, resource, Severity::Warning);
        let Some(arn) = outline.arn() else { return };
        let message = |what: &str| format!("`{}` {} {what}", resource.name, resource.shown());
        if let Some(Fault { broken, what, iam_text }) = self.fault_of(resource, &outline, arn) {
            let written = resource.render();
            let parts: &[&str] = match iam_text {
                INVALID_PARTITION => &[arn.partition.unwrap_or_default(), &written],
                IAM_PATH => &[IAM_KINDS],
                _ => &[&written],
            };
            self.report_refused(broken, resource, message(&what), iam_text, parts);
        } else if let Some(what) = mismatch_of(resource, &outline, arn) {
            self.report(&CAN_MATCH, resource, message(what));
        }
    }

    fn report_refused(
        &self,
        broken: &'static Constraint,
        resource: Value,
        message: String,
        iam_text: &'static str,
        parts: &[&str],
    ) -> Draft<'c, 'a> {
        let mut finding = self.report(broken, resource, message);
        finding.at_most(self.refused_by(&[Iam, S3]));
        finding.aws_by(self.dialect, &[(Iam, iam_text), (S3, INVALID_RESOURCE)], parts);
        finding
    }

    fn report_not_arn(&self, resource: Value) {
        // API Gateway's short form, and the queue paths of SQS's first policies.
        let is_own_form = |text: &str| text.starts_with("execute-api:/") || text.starts_with('/');
        let opens_so = matches!(resource.parts().next(), Some(Part::Known(text)) if is_own_form(text));
        if opens_so && self.dialect.kind == Kind::Resource && self.dialect.enforcer != S3 {
            return;
        }
        let message = format!("`{}` must be an ARN or `*`, but is {}", resource.name, resource.shown());
        let mut finding = self.report_refused(&RESOURCE, resource, message, NOT_AN_ARN, &[&resource.render()]);
        suggest_arn(self.cx, &mut finding, resource);
    }

    fn fault_of(&self, resource: Value, outline: &Outline, arn: Arn) -> Option<Fault> {
        let fault = |broken, what: &str, iam_text| Some(Fault { broken, what: what.to_owned(), iam_text });
        let own = self.cx.environment.partition();
        if has_unfilled_field(resource) {
            return fault(&VARIABLES_FILLED, "has a variable that nothing fills in", LEGACY_PARSING);
        }
        if let Some(partition) = arn.foreign_partition(own) {
            let place = if own.is_some() { format!("that of {REGIONS}") } else { "one of AWS's".to_owned() };
            let what = format!("is in the partition {}, which is not {place}", quote(partition));
            return fault(&OWN_PARTITION, &what, INVALID_PARTITION);
        }
        if arn.service.is_some_and(|service| has_wildcard(service) || service.is_empty()) {
            return fault(&ONE_SERVICE, "does not name one service", UNQUALIFIED_VENDOR);
        }
        // IAM fills in the fields that are missing at the end, unless an empty one comes before them.
        if outline.lacks_fields() && (arn.region == Some("") || arn.account == Some("") || self.dialect.enforcer == S3)
        {
            return fault(&SIX_FIELDS, "has too few colons", LEGACY_PARSING);
        }
        // In `arn:aws:s3:name`, IAM then takes the bucket's name for a region.
        let colons = resource.known_parts().flat_map(|text| text.matches(':')).count();
        let names_bucket = arn.service == Some("s3") && arn.region.is_some_and(|name| !name.starts_with(['*', '?']));
        if outline.lacks_fields() && colons == 3 && names_bucket {
            return fault(&SIX_FIELDS, "has too few colons", LEGACY_PARSING);
        }
        let has_region = is_set(arn.region)
            || (arn.region.is_none() && has_pseudo_after(resource, Pseudo::Region, &GLOBAL_SERVICES));
        match arn.service? {
            "iam" if has_region => fault(&IAM_HAS_NO_REGION, "has a region, which IAM's ARNs do not", IAM_REGION),
            "s3" if has_region && is_in_bucket(arn) => {
                fault(&BUCKET_HAS_NO_REGION, "has a region, which a bucket's ARN does not", ANY_REGION)
            }
            // Only the refusal of a bucket's own ARN is on record. That of an object is doubted.
            "s3" if is_bucket_with_account(resource, arn) && arn.resource.is_some_and(|name| !name.contains('/')) => {
                fault(&BUCKET_HAS_NO_ACCOUNT, HAS_ACCOUNT, BUCKET_ACCOUNT)
            }
            "route53" if has_region => {
                fault(&ROUTE53_HAS_NO_REGION, "has a region, which Route 53's ARNs do not", ANY_REGION)
            }
            "iam" if arn.resource.is_some_and(lacks_iam_kind) => {
                fault(&IAM_KIND, "does not say what kind of IAM resource it is", IAM_PATH)
            }
            _ => None,
        }
    }

    fn one_queue(&self, list: Value) {
        let guards = self.cx.guards();
        let items: Vec<_> = list
            .items()
            .unwrap_or_default()
            .iter()
            .flat_map(Choice::each)
            .filter(Value::is_present)
            .take(MOST_COMPARED)
            .collect();
        let pairs = items
            .iter()
            .enumerate()
            .flat_map(|(position, item)| items[..position].iter().map(move |earlier| (earlier, item)));
        let several = guards.any(pairs.filter(|(a, b)| !a.is_same(b)).map(|(a, b)| guards.and(a.guard, b.guard)));
        if several.is_possible() {
            self.cx
                .report_use(&QUEUE_STATEMENT, list, "`Resource` lists several ARNs, but SQS takes one in a statement")
                .only_if(several);
        }
    }
}

/// Why an ARN that AWS accepts can match no resource.
fn mismatch_of(resource: Value, outline: &Outline, arn: Arn) -> Option<&'static str> {
    let is_account =
        |account: &str| is_account_id(account) || has_wildcard(account) || matches!(account, "" | "aws" | "amazon");
    if outline.lacks_fields() {
        if resource.may_end_with("*") { None } else { Some("has too few colons") }
    } else if is_bucket_with_account(resource, arn) {
        Some(HAS_ACCOUNT)
    } else if arn.account.is_none_or(is_account) {
        None
    } else {
        Some("has no account id in its fifth field")
    }
}

fn lacks_iam_kind(resource: &str) -> bool {
    resource != "root" && !resource.contains('/') && !has_wildcard(resource)
}

fn is_set(field: Option<&str>) -> bool {
    field.is_some_and(|field| !field.is_empty() && !has_wildcard(field))
}

/// Whether an ARN of S3's is surely that of a bucket or of objects. Its other kinds have a region and an account.
fn is_in_bucket(arn: Arn) -> bool {
    let other_kinds = ["accesspoint", "job", "storage-lens", "access-grants", "async-request", "*"];
    !arn.resource_start.is_empty() && !other_kinds.iter().any(|kind| arn.resource_may_start_with(kind))
}

fn is_bucket_with_account(resource: Value, arn: Arn) -> bool {
    arn.service == Some("s3")
        && is_in_bucket(arn)
        && (is_set(arn.account) || has_pseudo_after(resource, Pseudo::AccountId, &[":s3::"]))
}

/// Whether a pseudo parameter that has no value follows one of these texts.
fn has_pseudo_after(resource: Value, pseudo: Pseudo, texts: &[&str]) -> bool {
    resource.parts().zip(resource.parts().skip(1)).any(|pair| match pair {
        (Part::Known(before), Part::Hole(unknown)) => {
            unknown.source == Source::Pseudo(pseudo) && texts.iter().any(|text| before.ends_with(text))
        }
        _ => false,
    })
}

/// Offers the ARN of the resource whose name or id a value is, or starts with.
pub(super) fn suggest_arn(cx: &Cx, finding: &mut Draft, value: Value) {
    schema::suggest_attribute(cx, finding, value, |other| {
        other.unknown().is_some_and(|unknown| matches!(unknown.form(), Form::Arn { .. }))
    });
    if let Data::Built([Part::Hole(first), ..]) = value.data
        && let Source::Resource { name, type_name, attribute: None, .. } = first.source
        && cx.registry.resource_type(type_name, None).is_some_and(|facts| facts.attribute("Arn").is_some())
    {
        let patch = Patch::rename(cx.files(), finding.span, &format!("${{{name}}}"), &format!("${{{name}.Arn}}"));
        finding.help(format!("Start it with `{name}.Arn`, not with the `Ref`.")).fix(patch);
    }
}
