//! Actions: their form, whether they exist, and whether this kind of policy takes them.

use super::dialect::Enforcer::{AgentCore, Iam, S3, Sns};
use super::dialect::Kind;
use super::walk::PolicyWalk;
use super::wording::{INVALID_ACTION, Wording};
use crate::catalogue::{Severity, coded, rule};
use crate::diagnostic::Patch;
use crate::eval::{Draft, Value};
use crate::registry::iam::Service;
use crate::rules::api::arn::has_wildcard;
use crate::words::{near_miss, quote, wildcard};

const ACTIONS: &str = "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_action.html";
const TRUST_ACTIONS: &[&str] =
    &["AssumeRole", "AssumeRoleWithSAML", "AssumeRoleWithWebIdentity", "SetContext", "SetSourceIdentity", "TagSession"];
const TOPIC_ACTIONS: &[&str] = &[
    "Publish",
    "Subscribe",
    "Receive",
    "AddPermission",
    "RemovePermission",
    "DeleteTopic",
    "GetTopicAttributes",
    "SetTopicAttributes",
    "ListSubscriptionsByTopic",
    "GetDataProtectionPolicy",
    "PutDataProtectionPolicy",
    "ListTagsForResource",
    "TagResource",
    "UntagResource",
];
/// What a search for a near miss is reckoned to cost, so that the budget bounds their number.
const SEARCH_BYTES: usize = 8_192;

const NO_VENDOR: &str = "Actions/Conditions must be prefaced by a vendor, e.g., iam, sdb, ec2, etc.";
const ONLY_ONE_COLON: &str = "Actions/Condition can contain only one colon.";
const WILD_VENDOR: &str = "Action vendors (e.g., aws, ec2, etc.) must not contain wildcards.";
const INVALID_VENDOR: &str = "Vendor {} is not valid";

rule!(pub ACTION {
    id: "policy-action",
    constraint: ("has-prefix", preflight("pf-iam-policy-action-format").says(&[NO_VENDOR, INVALID_ACTION])),
    category: Iam,
    summary: "An action is not of the form `service:Name`.",
    explanation: "An action is `*`, or a service's prefix, one colon and a name. Only the name may hold wildcards.",
    cure: "Write it as `service:Name`, such as `s3:GetObject`.",
    cfn_lint: &["W3037"],
    sources: &[
        ACTIONS,
        "https://github.com/versity/versitygw/issues/650",
        "https://github.com/getmoto/moto/blob/0b51dd47f3b5b9d3d0a3b56b797919993fd809e2/moto/iam/policy_validation.py",
    ],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
        -             Action: GetObject
        +             Action: s3:GetObject
                      Resource: arn:aws:s3:::example-archive/*
    "#,
});

rule!(pub UNKNOWN_ACTION {
    id: "policy-unknown-action",
    constraint: ("action-exists", UNPROVEN),
    category: Iam,
    severity: Warning,
    summary: "A policy names an action or a service that AWS does not have.",
    explanation: "IAM takes the policy, but the action allows or denies nothing. Some API operations have no action of their own: `HeadObject` needs `s3:GetObject`.",
    cure: "Use a name from the service's page in the Service Authorization Reference.",
    cfn_lint: &["W3037"],
    sources: &[ACTIONS],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
        -             Action: s3:GetObjects
        +             Action: s3:GetObject
                      Resource: arn:aws:s3:::example-archive/*
    "#,
});

rule!(pub FOREIGN_ACTION {
    id: "policy-action-not-taken",
    constraint: (
        "trust-only-assumes",
        preflight("pf-iam-trust-policy-action-sts-only")
            .says(&["AssumeRole policy may only specify STS AssumeRole actions."])
    ),
    category: Iam,
    summary: "A trust, bucket, queue or topic policy names an action that it cannot govern.",
    explanation: "A trust policy takes only the STS actions that assume a role. S3 and SNS take only their own actions, spelt rightly, and SNS only those that act on a topic, without `sns:*`. In a queue policy, another service's action has no effect.",
    cure: "Move the action to an identity policy, or correct its name.",
    sources: &[
        "https://github.com/hashicorp/terraform-provider-aws/issues/32872",
        "https://github.com/hashicorp/terraform/issues/12740",
        "https://github.com/cdklabs/cdk-nag/issues/676",
    ],
    example: r#"
          Resources:
            Runner:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
                      Principal: {Service: lambda.amazonaws.com}
                      Action:
                        - sts:AssumeRole
        -               - logs:PutLogEvents
    "#,
});

coded!(ONE_COLON {
    rule: ACTION,
    name: "one-colon",
    evidence: preflight("pf-iam-policy-action-single-colon").says(&[ONLY_ONE_COLON, INVALID_ACTION]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Resource: '*'
        -       Action: s3::GetObject
        +       Action: s3:GetObject
    ",
});

coded!(PREFIX_FORM {
    rule: ACTION,
    name: "prefix-form",
    evidence: preflight("pf-iam-policy-action-vendor-wildcard").says(&[WILD_VENDOR, INVALID_VENDOR, INVALID_ACTION]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Resource: '*'
        -       Action: s*:GetObject
        +       Action: s3:GetObject
    ",
});

coded!(SERVICE_EXISTS {
    rule: UNKNOWN_ACTION,
    name: "service-exists",
    evidence: UNPROVEN,
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Resource: '*'
        -       Action: dynamo:GetItem
        +       Action: dynamodb:GetItem
    ",
});

coded!(BUCKET_ACTIONS {
    rule: FOREIGN_ACTION,
    name: "bucket-actions",
    evidence: refused("https://github.com/versity/versitygw/issues/650").says(&[INVALID_ACTION]),
    example: "
          Type: AWS::S3::BucketPolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Principal: {AWS: '111122223333'}
        -       Action: s3:ListObjects
        +       Action: s3:ListBucket
    ",
});

coded!(TOPIC_ACTION {
    rule: FOREIGN_ACTION,
    name: "topic-actions",
    evidence: refused("https://github.com/hashicorp/terraform/issues/12740")
        .says(&["Invalid parameter: Policy statement action out of service scope!"]),
    example: "
          Type: AWS::SNS::TopicPolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Principal: {AWS: '111122223333'}
        -       Action: sns:CreateTopic
        +       Action: sns:Publish
    ",
});

coded!(AGENT_ACTIONS {
    rule: FOREIGN_ACTION,
    name: "agentcore-actions",
    evidence: preflight("pf-agentcore-resource-policy-document").says(&["Policy has invalid action"]),
    example: r#"
          Type: AWS::BedrockAgentCore::ResourcePolicy
        - Properties: {Policy: '{"Statement": {"Action": "bedrock:InvokeAgent"}}'}
        + Properties: {Policy: '{"Statement": {"Action": "bedrock-agentcore:InvokeGateway"}}'}
    "#,
});

// Published templates give SQS other services' actions, so it may merely ignore them.
coded!(QUEUE_ACTIONS {
    rule: FOREIGN_ACTION,
    name: "queue-actions",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::SQS::QueuePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Principal: {AWS: '111122223333'}
        -       Action: sns:Publish
        +       Action: sqs:SendMessage
    ",
});

impl<'c, 'a> PolicyWalk<'c, 'a> {
    pub fn action(&self, action: Value) {
        let Some(text) = action.text() else { return };
        let is_prefix = |prefix: &str| {
            !prefix.is_empty() && prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
        };
        let (broken, fault, iam_text) = match text.split_once(':') {
            None if text == "*" && self.dialect.kind == Kind::Trust => return self.trust_action(action, "*"),
            None if text == "*" => return,
            Some(("*", "*")) => return,
            None => (&ACTION, "names no service", NO_VENDOR),
            Some((_, name)) if name.contains(':') => (&ONE_COLON, "has more than one colon", ONLY_ONE_COLON),
            Some((prefix, _)) if !is_prefix(prefix) => {
                let iam_text = if has_wildcard(prefix) { WILD_VENDOR } else { INVALID_VENDOR };
                (&PREFIX_FORM, "does not start with a service's prefix", iam_text)
            }
            Some((prefix, name)) => return self.named_action(action, prefix, name),
        };
        let mut finding = self.cx.report(broken, action, format!("the action {} {fault}", quote(text)));
        let prefix = text.split(':').next().unwrap_or_default();
        finding.aws_by(self.dialect, &[(Iam, iam_text), (S3, INVALID_ACTION)], &[prefix]);
        if text.contains(',') {
            finding.help("Give each action its own item of a list.");
        }
    }

    fn named_action(&self, action: Value, prefix: &str, name: &str) {
        match self.dialect.own_prefix {
            Some(own) if !own.eq_ignore_ascii_case(prefix) => {
                let mut finding = self.not_taken(action, &format!("takes only `{own}:` actions"));
                if self.dialect.kind == Kind::Trust {
                    finding.help("Put what the role may do under its `Policies`, and keep `sts:AssumeRole` here.");
                }
            }
            Some("sts") => self.trust_action(action, name),
            Some("sns") => self.topic_action(action, name),
            _ => match self.cx.registry.iam_service(prefix) {
                Some(service) if has_action(service, name) => {}
                Some(service) => self.unknown_action(action, service, prefix, name),
                None => self.unknown_service(action, prefix),
            },
        }
    }

    fn trust_action(&self, action: Value, name: &str) {
        if !TRUST_ACTIONS.iter().any(|known| name != "*" && matches(name, known)) {
            self.not_taken(action, "takes only the actions that assume a role")
                .help("Use `sts:AssumeRole`, `sts:AssumeRoleWithWebIdentity` or `sts:AssumeRoleWithSAML`.")
                .suggest_name(self.cx.files(), name, TRUST_ACTIONS.iter().copied());
        }
    }

    fn topic_action(&self, action: Value, name: &str) {
        if !TOPIC_ACTIONS.iter().any(|known| name != "*" && matches(name, known)) {
            self.not_taken(action, "takes only actions on the topic itself, each by name")
                .help("List those that are needed, such as `sns:Publish` and `sns:Subscribe`.")
                .suggest_name(self.cx.files(), name, TOPIC_ACTIONS.iter().copied());
        }
    }

    fn not_taken(&self, action: Value, reason: &str) -> Draft<'c, 'a> {
        let message = format!("{} cannot name {}: it {reason}", self.dialect.noun, action.shown());
        let broken = match self.dialect.enforcer {
            Iam => &FOREIGN_ACTION,
            S3 => &BUCKET_ACTIONS,
            Sns => &TOPIC_ACTION,
            AgentCore => &AGENT_ACTIONS,
            _ => &QUEUE_ACTIONS,
        };
        self.cx.report(broken, action, message)
    }

    fn unknown_action(&self, action: Value, service: &Service, prefix: &str, name: &str) {
        let mut finding = if self.dialect.own_prefix == Some("s3") {
            self.not_taken(action, &format!("takes only actions that `{prefix}` has"))
        } else {
            let message = format!("`{prefix}` has no action {}, so this has no effect", quote(name));
            self.cx.report(&UNKNOWN_ACTION, action, message)
        };
        // A bucket policy's finding is of another rule, whose help does not suit a misspelt name.
        finding.help(UNKNOWN_ACTION.help());
        if has_wildcard(name) {
            finding.at_most(Severity::Warning);
        } else if self.cx.session.charge(SEARCH_BYTES) {
            finding.suggest_name(self.cx.files(), name, service.actions.iter().map(|known| known.name.as_str()));
        }
    }

    fn unknown_service(&self, action: Value, prefix: &str) {
        let message = format!("no service has the prefix {}, so {} has no effect", quote(prefix), action.shown());
        let mut finding = self.cx.report(&SERVICE_EXISTS, action, message);
        if self.cx.session.charge(SEARCH_BYTES)
            && let Some(miss) = near_miss(prefix, self.cx.registry.iam_prefixes())
        {
            let patch = Patch::rename(self.cx.files(), finding.span, &format!("{prefix}:"), &format!("{}:", miss.text));
            finding.help(format!("Did you mean `{}`?", miss.text)).fix(patch);
        }
    }
}

/// A name with a wildcard is judged by what comes before it.
fn has_action(service: &Service, name: &str) -> bool {
    match name.split_once(['*', '?']) {
        Some((start, _)) => service.has_action_starting(start),
        None => service.action(name).is_some(),
    }
}

/// Whether a name with wildcards covers an action. Case does not matter.
pub fn matches(pattern: &str, action: &str) -> bool {
    wildcard::matches(pattern, action, u8::eq_ignore_ascii_case)
}
