//! Who a statement is about.

use super::GRAMMAR;
use super::dialect::Enforcer::{self, Ecr, Iam, Kms, S3, Sns, Sqs};
use super::dialect::{Kind, Need};
use super::resources::suggest_arn;
use super::role_paths::check_built_role_arn;
use super::visit::{has_effect, one_or_many};
use super::walk::PolicyWalk;
use super::wording::Wording;
use crate::catalogue::{Constraint, coded, rule};
use crate::diagnostic::Patch;
use crate::eval::{Choice, Data, Draft, Guard, Part, Source, Value};
use crate::registry::Shape;
use crate::rules::Cx;
use crate::rules::api::arn::{Outline, has_unfilled_field, has_wildcard, is_account_id};
use crate::template::cfn_lint::value_ids;
use crate::words::{near_miss, quote};

const KINDS: [&str; 4] = ["AWS", "Service", "Federated", "CanonicalUser"];
/// The services that are known to look each principal up.
const STRICT: &[Enforcer] = &[Iam, S3, Kms, Ecr, Sns, Sqs];
const DOMAIN: &str = ".amazonaws.com";
/// The other domains that service principals have, in other partitions and within AWS.
const OTHER_DOMAINS: [&str; 6] = [".amazonaws.com.cn", ".amazonaws.eu", ".aws.internal", ".aws", ".gov", ".uk"];
/// Much-used service principals whose names are so long that one slip makes no other's.
const COMMON_SERVICES: [&str; 14] = [
    "apigateway",
    "cloudformation",
    "cloudfront",
    "cloudtrail",
    "cloudwatch",
    "codebuild",
    "codedeploy",
    "codepipeline",
    "ecs-tasks",
    "events",
    "firehose",
    "lambda",
    "scheduler",
    "states",
];
/// Products whose principal has another name.
const PRODUCT_NAMES: [(&str, &str); 3] =
    [("eventbridge", "events"), ("stepfunctions", "states"), ("step-functions", "states")];
const GITHUB: &str = "token.actions.githubusercontent.com";

const INVALID_PRINCIPAL: &str = "Invalid principal in policy";
const INVALID_KEY_PRINCIPAL: &str = "Policy contains a statement with one or more invalid principals.";
const UNSCOPED_TOKENS: &str = "Trust policy with trusted principal {} must evaluate, using StringEquals, StringLike or \
    StringEqualsIgnoreCase, token.actions.githubusercontent.com:sub or \
    token.actions.githubusercontent.com:job_workflow_ref which is not scoped to all.";

rule!(pub PRINCIPAL {
    id: "policy-principal",
    constraint: (
        "names-an-identity",
        preflight("pf-iam-trust-policy-aws-principal-format pf-kms-key-policy-statement")
            .says(&[INVALID_PRINCIPAL, INVALID_KEY_PRINCIPAL])
    ),
    category: Iam,
    summary: "A statement names a principal that cannot exist.",
    explanation: "A principal is `*`, or stands under `AWS`, `Service`, `Federated` or `CanonicalUser`. Under `AWS` it is an account id or the whole ARN of an account, user, role or session: never a group, a bare name or a pattern.",
    cure: "Name the account, role or service in full. To match many roles, name their account and add a condition on `aws:PrincipalArn`.",
    cfn_lint: value_ids!["E3512", "E3513", "E3530"],
    sources: &[
        "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_principal.html",
        "https://github.com/aws-samples/aws-service-catalog-reference-architectures/issues/106",
    ],
    example: r#"
          Resources:
            Deployer:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
                  Statement:
                    - Effect: Allow
                      Action: sts:AssumeRole
        -             Principal: {AWS: "arn:aws:iam::111122223333:role/ci-*"}
        +             Principal: {AWS: "arn:aws:iam::111122223333:role/ci-main"}
    "#,
});

rule!(pub OPEN_FEDERATION {
    id: "iam-trust-needs-condition",
    constraint: ("github-subject", refused("Dashtid/subvectors BACKLOG.md").says(&[UNSCOPED_TOKENS])),
    category: Iam,
    summary: "A role trusts a shared identity provider without saying whose tokens count.",
    explanation: "Anyone can get a token from Cognito or GitHub Actions, so IAM refuses a trust policy that does not narrow them to one identity pool or repository.",
    cure: "Add a `Condition` on the token's `aud` for Cognito, or on its `sub` for GitHub.",
    sources: &["https://docs.aws.amazon.com/IAM/latest/UserGuide/id_roles_create_for-idp_oidc.html"],
    example: r#"
          Resources:
            Deployer:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
                  Statement:
                    - Effect: Allow
                      Action: sts:AssumeRoleWithWebIdentity
        >             Principal: {Federated: "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com"}
        +             Condition:
        +               StringLike: {"token.actions.githubusercontent.com:sub": "repo:example/shop:*"}
    "#,
});

coded!(STAR_OR_MAP {
    rule: PRINCIPAL,
    name: "star-or-map",
    evidence: documented(GRAMMAR),
    help: "Put accounts and roles under `AWS`, and services under `Service`.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
        -       Principal: ec2.amazonaws.com
        +       Principal: {Service: ec2.amazonaws.com}
    ",
});

coded!(TRUST_NEEDS_KIND {
    rule: PRINCIPAL,
    name: "trust-needs-kind",
    evidence: preflight("pf-iam-trust-policy-principal-star-string"),
    help: "Name who may assume the role. `{AWS: \"*\"}` is taken, but needs a condition to be safe.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
        -       Principal: '*'
        +       Principal: {AWS: '111122223333'}
    ",
});

coded!(KNOWN_KIND {
    rule: PRINCIPAL,
    name: "known-kind",
    evidence: documented(GRAMMAR),
    help: "The kinds are `AWS`, `Service`, `Federated` and `CanonicalUser`.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
        -       Principal: {Account: '111122223333'}
        +       Principal: {AWS: '111122223333'}
    ",
});

coded!(NAMES_SERVICE {
    rule: PRINCIPAL,
    name: "names-a-service",
    evidence: preflight("pf-iam-trust-policy-service-principal pf-iam-trust-policy-service-wildcard")
        .says(&[INVALID_PRINCIPAL, INVALID_KEY_PRINCIPAL]),
    help: "Name each service in full, such as `lambda.amazonaws.com`.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
        -       Principal: {Service: lambda}
        +       Principal: {Service: lambda.amazonaws.com}
    ",
});

coded!(COGNITO_CONDITION {
    rule: OPEN_FEDERATION,
    name: "cognito-condition",
    evidence: preflight("pf-iam-trust-policy-cognito-condition")
        .says(&["A condition block must be present for the Cognito provider"]),
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
        >       Principal: {Federated: cognito-identity.amazonaws.com}
        +       Condition: {StringEquals: {cognito-identity.amazonaws.com:aud: !ImportValue pool}}
    ",
});

impl<'c, 'a> PolicyWalk<'c, 'a> {
    pub fn principals(&self, element: Choice, statement: Value) {
        if self.dialect.principal == Need::Refused {
            return;
        }
        for principal in element.each().filter(Value::is_present) {
            let Some(members) = principal.members() else {
                self.bare_principal(principal);
                continue;
            };
            for &member in members {
                match member.name() {
                    "AWS" => self.strings(member).for_each(|account| self.account_principal(account)),
                    "Service" => self.strings(member).for_each(|service| self.service_principal(service)),
                    "Federated" => {
                        let conditions = statement.at("Condition").into_iter();
                        let conditions: Vec<_> =
                            conditions.map(|it| (it, may_narrow_repository(self.cx, it))).collect();
                        self.strings(member).for_each(|provider| self.federation(provider, statement, &conditions));
                    }
                    "CanonicalUser" => {}
                    _ => self.stray_kind(member),
                }
            }
        }
    }

    fn invalid(&self, broken: &'static Constraint, principal: Value, fault: &str) -> Draft<'c, 'a> {
        let mut finding = self.report(broken, principal, format!("the principal {} {fault}", principal.shown()));
        let texts = [(Iam, INVALID_PRINCIPAL), (S3, INVALID_PRINCIPAL), (Kms, INVALID_KEY_PRINCIPAL)];
        finding.at_most(self.refused_by(STRICT)).aws_by(self.dialect, &texts, &[]);
        finding
    }

    fn bare_principal(&self, principal: Value) {
        if principal.is("*") && self.dialect.kind == Kind::Trust {
            let message = format!("the principal {} cannot stand alone in a trust policy", principal.shown());
            self.report(&TRUST_NEEDS_KIND, principal, message);
        } else if principal.shape() == Shape::List || !principal.may_start_with("*") {
            let message = format!("`{}` must be `*` or a map, but is {}", principal.name, principal.shown());
            self.report_use(&STAR_OR_MAP, principal, message).at_most(self.refused_by(&[Iam, S3, Kms, Ecr]));
        }
    }

    fn stray_kind(&self, member: Choice) {
        // Some services keep `*` as a kind of its own.
        if member.name() != "*" && !member.is_absent() {
            let message = format!("{} is not a kind of principal", quote(member.name()));
            let mut finding = self.report_use(&KNOWN_KIND, member.or_unknown(), message);
            finding.at(member.key_span()).suggest_keyword(self.cx.files(), member.name(), KINDS);
        }
    }

    fn account_principal(&self, principal: Value) {
        if let Some(Source::Resource { type_name, attribute, .. }) = principal.unknown().map(|unknown| unknown.source) {
            match (type_name, attribute) {
                ("AWS::IAM::Role" | "AWS::IAM::User", None) => {
                    let mut finding = self.invalid(&PRINCIPAL, principal, "is a name, where an ARN is needed");
                    suggest_arn(self.cx, &mut finding, principal);
                }
                ("AWS::IAM::Group" | "AWS::IAM::InstanceProfile" | "AWS::Lambda::Function", _) => {
                    self.invalid(&PRINCIPAL, principal, "is not an account, a user or a role")
                        .help("Name the role or user that acts.");
                }
                _ => {}
            }
            return;
        }
        let Some(outline) = Outline::of(principal) else { return };
        let has_pattern = principal.known_parts().any(has_wildcard);
        let fault = match (outline.arn(), principal.text()) {
            (None, Some(text)) if text.ends_with(DOMAIN) => {
                self.invalid(&PRINCIPAL, principal, "is a service, but stands under `AWS`")
                    .help("Put it under `Service`.");
                return;
            }
            (None, Some(text)) if text != "*" && !is_account_id(&text.replace('-', "")) && !is_unique_id(text) => {
                "is neither a 12-digit account id nor an ARN"
            }
            (None, _) => return,
            (Some(_), _) if has_pattern => "has a wildcard, which a principal's ARN may not",
            (Some(_), _) if has_unfilled_field(principal) => "has a variable, but no `Fn::Sub` to fill it in",
            (Some(_), _) if outline.lacks_fields() => "has too few colons for an ARN",
            (Some(arn), _) => {
                let kinds = ["root", "user/", "role/", "assumed-role/", "federated-user/"];
                if !matches!(arn.service, None | Some("iam" | "sts"))
                    || !kinds.iter().any(|kind| arn.resource_may_start_with(kind))
                {
                    "is not an account, a user, a role or a session"
                } else if arn.region.is_some_and(|region| !region.is_empty()) {
                    "has a region, which IAM's ARNs do not"
                } else if arn.account.is_some_and(|account| !is_account_id(account) && account != "cloudfront") {
                    "has no 12-digit account id"
                } else if arn.foreign_partition(self.cx.environment.partition()).is_some() {
                    "is in another partition than the stack"
                } else {
                    return check_built_role_arn(self.cx, principal, self.refused_by(STRICT));
                }
            }
        };
        self.invalid(&PRINCIPAL, principal, fault);
    }

    fn service_principal(&self, principal: Value) {
        let severity = self.refused_by(&[Iam, S3, Kms]);
        let Some(text) = principal.text() else {
            if Outline::of(principal).is_some_and(|outline| outline.arn().is_some()) {
                self.invalid(&NAMES_SERVICE, principal, "is an ARN, but stands under `Service`")
                    .help("Put it under `AWS`.");
            }
            return;
        };
        let meant = match text.strip_suffix(DOMAIN) {
            _ if has_wildcard(text) || text.contains([' ', ',', ':']) => None,
            Some(name) => match misspelt_service(self.cx, name) {
                Some(meant) => Some(format!("{meant}{DOMAIN}")),
                None => return,
            },
            None if text.starts_with("alexa") || OTHER_DOMAINS.iter().any(|domain| text.ends_with(domain)) => return,
            None if text.to_ascii_lowercase().ends_with(DOMAIN) => return,
            None if text.starts_with(|c: char| c.is_ascii_lowercase()) && text.matches('.').count() <= 2 => {
                Some(format!("{}{DOMAIN}", text.split('.').next().unwrap_or_default()))
            }
            None => None,
        };
        let mut finding = self.invalid(&NAMES_SERVICE, principal, "is not the name of a service");
        finding.at_most(severity);
        if let Some(meant) = meant {
            let patch = Patch::rename(self.cx.files(), finding.span, text, &meant);
            finding.help(format!("Did you mean {}?", quote(&meant))).fix(patch);
        }
    }

    /// Each of the statement's `conditions` comes with the guard under which it may narrow the repository.
    fn federation(&self, provider: Value, statement: Value, conditions: &[(Value, Guard)]) {
        if self.dialect.kind != Kind::Trust {
            return;
        }
        let (cx, guards) = (self.cx, self.cx.guards());
        let is_github = |value: &Value| matches!(value.parts().last(), Some(Part::Known(end)) if end.ends_with(GITHUB));
        let urls = cx.target(provider).into_iter().flat_map(|declared| declared.at("Url"));
        let github = guards.any(urls.chain([provider]).filter(is_github).map(|url| url.guard));
        for &(condition, narrowed) in conditions {
            let (broken, wanted, is_open) = if provider.is("cognito-identity.amazonaws.com") && condition.is_absent() {
                (&COGNITO_CONDITION, "cognito-identity.amazonaws.com:aud", Guard::ALWAYS)
            } else {
                (&OPEN_FEDERATION, "token.actions.githubusercontent.com:sub", guards.without(github, narrowed))
            };
            if !is_open.is_possible() {
                continue;
            }
            let message = format!("the role trusts every token from {}, whoever it was issued to", provider.shown());
            self.cx
                .report(broken, provider, message)
                .given(condition)
                .only_if(is_open)
                .only_if(has_effect(cx, &statement, "Allow"))
                .help(format!("Add a `Condition` that narrows `{wanted}`."))
                .aws(&[&provider.render()]);
        }
    }
}

/// IAM's own id of a user or role, or S3's of an account.
fn is_unique_id(text: &str) -> bool {
    text.starts_with("AIDA") || text.starts_with("AROA") || text.len() == 64
}

fn misspelt_service(cx: &Cx, name: &str) -> Option<&'static str> {
    if COMMON_SERVICES.contains(&name)
        || name.len() < 5
        || name.contains('.')
        || cx.registry.iam_service(name).is_some()
    {
        return None;
    }
    let by_product = PRODUCT_NAMES.iter().find(|&&(product, _)| product == name).map(|&(_, meant)| meant);
    let by_slip = || near_miss(name, COMMON_SERVICES).filter(|miss| miss.distance == 1).map(|miss| miss.text);
    by_product.or_else(by_slip)
}

/// When a condition may say which repository's tokens count.
fn may_narrow_repository(cx: &Cx, condition: Value) -> Guard {
    let is_claim =
        |key: &str| [":sub", ":job_workflow_ref"].iter().any(|claim| key.to_ascii_lowercase().ends_with(claim));
    let is_open = |map: &Value| !map.is_absent() && !matches!(map.data, Data::Map { is_open: false, .. });
    let unknown = condition.at("*").into_iter().chain([condition]).filter(is_open);
    let claims = condition.at("*/*").into_iter().filter(|test| is_claim(test.name));
    let narrowing = claims.flat_map(one_or_many).filter(|wanted| !wanted.is("*"));
    cx.guards().any(unknown.chain(narrowing).map(|value| value.guard))
}
