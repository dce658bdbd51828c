//! Roles, users, groups and their kin, apart from their policy documents.

use super::grants::{MANAGED_POLICY, ROLE};
use super::walk::when_empty;
use super::{IDENTIFIERS, QUOTAS};
use crate::catalogue::{coded, confirmed, rule};
use crate::diagnostic::Patch;
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, check, constraints};

const USER: &str = "AWS::IAM::User";
const GROUP: &str = "AWS::IAM::Group";
const POLICY: &str = "AWS::IAM::Policy";
const PROFILE: &str = "AWS::IAM::InstanceProfile";
const NAME: &str = r"[\w+=,.@-]+";
const BARE_NAME: &str = "be a name of letters, digits and `_+=,.@-`, with no ARN or path";
const POLICY_ARN: &str = r"arn:[a-z-]+:iam::(aws|\d{12}):policy/.+";

/// Much-used policies of AWS's, under the path that each has.
const AWS_POLICIES: [&str; 24] = [
    "service-role/AWSLambdaBasicExecutionRole",
    "service-role/AWSLambdaVPCAccessExecutionRole",
    "service-role/AWSLambdaSQSQueueExecutionRole",
    "service-role/AWSLambdaDynamoDBExecutionRole",
    "service-role/AWSLambdaKinesisExecutionRole",
    "service-role/AWSLambdaRole",
    "service-role/AmazonECSTaskExecutionRolePolicy",
    "service-role/AmazonEC2ContainerServiceforEC2Role",
    "service-role/AmazonAPIGatewayPushToCloudWatchLogs",
    "service-role/AmazonRDSEnhancedMonitoringRole",
    "service-role/AWSGlueServiceRole",
    "service-role/AWSCodeDeployRole",
    "service-role/AWSBatchServiceRole",
    "service-role/AWSBackupServiceRolePolicyForBackup",
    "service-role/AWSAppSyncPushToCloudWatchLogs",
    "service-role/AmazonEBSCSIDriverPolicy",
    "service-role/AWS_ConfigRole",
    "AmazonSSMManagedInstanceCore",
    "CloudWatchAgentServerPolicy",
    "AWSXRayDaemonWriteAccess",
    "AWSLambdaExecute",
    "AmazonEKSClusterPolicy",
    "AmazonS3ReadOnlyAccess",
    "AdministratorAccess",
];

const INVALID_ROLE_NAME: &str = "The specified value for roleName is invalid. It must contain only alphanumeric \
    characters and/or the following: +=,.@_-";
const INVALID_PATH: &str = "The specified value for path is invalid. It must begin and end with / and contain only \
    alphanumeric characters and/or / characters.";

rule!(NAMES {
    id: "iam-name",
    summary: "An IAM name or path is malformed, or an ARN stands where IAM takes a name.",
    explanation: "IAM attaches policies and instance profiles to roles, users and groups by name, which is what `Ref` gives. A path starts and ends with `/`.",
    cure: "Use the bare name, or the resource's `Ref`.",
    sources: &[IDENTIFIERS, QUOTAS],
    example: r#"
          Resources:
            Host:
              Type: AWS::IAM::InstanceProfile
              Properties:
        -       Roles: ["arn:aws:iam::111122223333:role/host"]
        +       Roles: [host]
    "#,
});

constraints!(
    [POLICY, MANAGED_POLICY, PROFILE],
    NAMES,
    [matches("Roles/*", NAME, BARE_NAME).named(
        "role-name",
        refused("https://github.com/spacelift-io/terraform-aws-spacelift-workerpool-on-ec2/issues/41")
            .says(&[INVALID_ROLE_NAME])
    )]
);
constraints!(
    [POLICY, MANAGED_POLICY, USER, "AWS::IAM::UserToGroupAddition"],
    NAMES,
    [
        matches("Users/*", NAME, BARE_NAME)
            .named("user-name", botocore("iam AttachUserPolicyRequest.UserName CreateAccessKeyRequest.UserName")),
        matches("Groups/*", NAME, BARE_NAME).named("group-name", botocore("iam AddUserToGroupRequest.GroupName"))
    ]
);
constraints!(
    ["AWS::IAM::UserToGroupAddition"],
    NAMES,
    [matches("GroupName", NAME, BARE_NAME).named("group-name", botocore("iam AddUserToGroupRequest.GroupName"))]
);
constraints!(
    [ROLE, USER, GROUP],
    NAMES,
    [matches("Policies/*/PolicyName", NAME, "hold only letters, digits and `_+=,.@-`")
        .help("Remove the other characters.")
        .named("inline-policy-name", botocore("iam PutRolePolicyRequest.PolicyName"))]
);
constraints!(
    ["AWS::IAM::AccessKey"],
    NAMES,
    [matches("UserName", NAME, BARE_NAME)
        .named("user-name", botocore("iam AttachUserPolicyRequest.UserName CreateAccessKeyRequest.UserName"))]
);
constraints!(
    [MANAGED_POLICY],
    NAMES,
    [
        matches("ManagedPolicyName", NAME, "hold only letters, digits and `_+=,.@-`")
            .help("Remove the other characters.")
            .named("managed-policy-name", preflight("pf-iam-name-format")),
        length("ManagedPolicyName", 1, 128)
            .help("Shorten it, or leave it out to have a name made up.")
            .named("managed-policy-name-length", botocore("iam CreatePolicyRequest.PolicyName")),
    ]
);
constraints!(
    [ROLE, USER, GROUP, PROFILE],
    NAMES,
    [matches("Path", r"/|/[!-~]+/", "start and end with `/`, and hold no spaces").help("Write it as `/team/`.").named(
        "path-form",
        refused("https://github.com/aws-cloudformation/cfn-lint/issues/722").says(&[INVALID_PATH])
    )]
);
constraints!(
    [ROLE],
    NAMES,
    [forbids(&["Path"])
        .when(StartsWith("Path", "/aws-service-role/"))
        .help("That path is kept for service-linked roles. Choose another, or use `AWS::IAM::ServiceLinkedRole`.")
        .named("path-not-reserved", preflight("pf-iam-path-service-role-reserved"))]
);
constraints!(
    ["AWS::IAM::OIDCProvider"],
    NAMES,
    [matches("Url", r"https://[^?]+", "start with `https://` and have no query")
        .help("Give the provider's issuer URL.")
        .named("provider-url", botocore("iam CreateOpenIDConnectProviderRequest.Url"))]
);
constraints!(
    ["AWS::IAM::ServiceLinkedRole"],
    NAMES,
    [matches("AWSServiceName", r".+\..+", "be a service principal")
        .help("Write it as `autoscaling.amazonaws.com`.")
        .named("linked-service-name", preflight("pf-iam-slr-service-name-format"))]
);

#[rustfmt::skip]
constraints!([ROLE], NAMES, [
    matches("RoleName", "(?!AWSServiceRoleFor).*", "not start with `AWSServiceRoleFor`")
        .broken_by("AWSServiceRoleForShop")
        .help("That prefix is kept for service-linked roles. Choose another, or use `AWS::IAM::ServiceLinkedRole`.")
        .named("name-not-reserved",
            refused("https://github.com/Sage-Bionetworks/aws-infra/commit/dffd7149a29a8865e54bae139109bbfe644739c8")
                .says(&["Role name prefix AWSServiceRoleFor can only be used for AWS Service Linked Roles"])),
]);

#[rustfmt::skip]
constraints!(["AWS::IAM::OIDCProvider"], ATTACHMENTS, [
    items("ClientIdList", 0, 100).help("List only the clients that assume roles.")
        .named("client-id-count", preflight("pf-iam-oidc-provider-client-id-count")),
]);

#[rustfmt::skip]
confirmed![
    ("pf-iam-instance-profile-single-role", "property-range/count", "AWS::IAM::InstanceProfile {Roles: [web, worker]}"),
    ("pf-iam-oidc-provider-url-https", "iam-name/provider-url", "AWS::IAM::OIDCProvider {Url: 'http://example.com'}"),
    ("pf-iam-policy-condition-value-type", "policy-structure/item-is-string",
        "AWS::IAM::RolePolicy {PolicyDocument: {Statement: {Condition: {StringEquals: {aws:PrincipalTag: {a: b}}}}}}"),
];

rule!(MANAGED {
    id: "iam-managed-policy-arn",
    constraint: (
        "aws-policy-path",
        refused("https://github.com/aws/aws-cdk/issues/19830")
            .says(&["Policy {} does not exist or is not attachable."])
    ),
    summary: "What is attached as a managed policy or a boundary is not the ARN of one.",
    explanation: "IAM finds a managed policy by its whole ARN, path included. Many of AWS's own stand under `service-role/`.",
    cure: "Give an ARN such as `arn:aws:iam::aws:policy/ReadOnlyAccess`, or the `Ref` of an `AWS::IAM::ManagedPolicy`.",
    sources: &["https://docs.aws.amazon.com/IAM/latest/APIReference/API_AttachRolePolicy.html"],
    example: r#"
          Resources:
            Readers:
              Type: AWS::IAM::Group
              Properties:
        -       ManagedPolicyArns: ["arn:aws:iam::aws:policy/AWSLambdaRole"]
        +       ManagedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AWSLambdaRole"]
    "#,
});

check!(Resource, [ROLE, USER, GROUP], [MANAGED, ATTACHMENTS], |cx, holder| {
    holder.at("ManagedPolicyArns/*").into_iter().for_each(|arn| check_managed_policy(cx, arn));
    check_attachment_count(cx, holder);
});

constraints!(
    [ROLE, USER],
    MANAGED,
    [matches("PermissionsBoundary", POLICY_ARN, "be a managed policy's ARN").aws_quotes_value().named(
        "boundary-is-policy-arn",
        preflight("pf-iam-permissions-boundary-policy-arn").says(&["ARN {} is not valid."])
    ),]
);

fn check_managed_policy(cx: &Cx, arn: Value) {
    let Some(Part::Known(end)) = arn.parts().last() else { return };
    let Some((_, written)) = end.split_once(":iam::aws:policy/") else { return };
    let is_namesake = |known: &&str| known.rsplit('/').next() == written.rsplit('/').next();
    if let Some(meant) = AWS_POLICIES.into_iter().find(is_namesake).filter(|&meant| meant != written) {
        let mut finding = cx.report(&MANAGED, arn, format!("AWS has no managed policy at {}", arn.shown()));
        let patch = Patch::rename(cx.files(), finding.span, written, meant);
        finding.help(format!("Its ARN ends in `policy/{meant}`.")).fix(patch).aws(&[&arn.render()]);
    }
}

rule!(ATTACHMENTS {
    id: "iam-attachments",
    constraint: (
        "has-holder",
        refused("https://github.com/guardian/elk-stack/issues/38")
            .says(&["At least one of [Groups,Roles,Users] must be non-empty."])
    ),
    summary: "An inline policy is attached to nothing, or a role, user or group has too many managed policies.",
    explanation: "An `AWS::IAM::Policy` exists only within a role, user or group. A group takes 10 managed policies; a user 10, or 20 with a raised quota; a role 20, or 25.",
    cure: "Attach the policy to something, or merge some managed policies.",
    sources: &[
        QUOTAS,
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-iam-policy.html",
        "https://github.com/ministryofjustice/cloud-platform-environments/pull/14118",
    ],
    example: r#"
          Resources:
            List:
              Type: AWS::IAM::Policy
              Properties:
                PolicyName: list
        -       Roles: []
        +       Roles: [worker]
                PolicyDocument: {Statement: [{Effect: Allow, Action: "sqs:ListQueues", Resource: "*"}]}
    "#,
});

const POLICIES_QUOTA: &str = "Cannot exceed quota for PoliciesPer{}: {}";

coded!(MOST_POLICIES {
    rule: ATTACHMENTS,
    name: "most-policies",
    evidence: preflight("pf-iam-managed-policy-count").says(&[POLICIES_QUOTA]),
    help: "Merge some of them, or make some inline.",
    example: "
          Type: AWS::IAM::Group
        - Properties: {ManagedPolicyArns: [a, b, c, d, e, f, g, h, i, j, k]}
        + Properties: {ManagedPolicyArns: [a, b, c, d, e, f, g, h, i, j]}
    ",
});

coded!(DEFAULT_QUOTA {
    rule: ATTACHMENTS,
    name: "default-quota",
    evidence: preflight("pf-iam-managed-policy-count").says(&[POLICIES_QUOTA]),
    severity: Warning,
    help: "Merge some of them, or make some inline.",
    example: "
          Type: AWS::IAM::User
        - Properties: {ManagedPolicyArns: [a, b, c, d, e, f, g, h, i, j, k]}
        + Properties: {ManagedPolicyArns: [a, b, c, d, e, f, g, h, i, j]}
    ",
});

fn check_attachment_count(cx: &Cx, holder: &Resource) {
    let (noun, usual, most) = match holder.type_name {
        ROLE => ("Role", 20, 25),
        USER => ("User", 10, 20),
        _ => ("Group", 10, 10),
    };
    for list in holder.at("ManagedPolicyArns") {
        let Some((count, _)) = list.count().filter(|&(least, _)| least > usual) else { continue };
        // The schema already refuses more than twenty for a user or a group.
        if count > 20 && holder.type_name != ROLE {
            continue;
        }
        let (broken, limit, unless) = if count > most {
            (&MOST_POLICIES, most, "")
        } else {
            (&DEFAULT_QUOTA, usual, " unless the account's quota is raised")
        };
        let message = format!("`ManagedPolicyArns` has {count} policies, but IAM takes {limit}{unless}");
        cx.report_use(broken, list, message).aws(&[noun, &limit.to_string()]);
    }
}

check!(Resource, [POLICY], [ATTACHMENTS], |cx, policy| {
    let guards = cx.guards();
    let lists = ["Roles", "Users", "Groups"].map(|name| policy.at(name));
    let unattached = guards.all(lists.iter().map(|list| guards.any(list.iter().map(|&it| when_empty(cx, it.into())))));
    // Where all three are left out, the schema reports it.
    let is_cause = |list: &&Value| list.items().is_some() && guards.and(unattached, list.guard).is_possible();
    let Some(&empty) = lists.iter().flatten().find(is_cause) else { return };
    let message = format!("`{}` is empty, so `{}` is attached to no role, user or group", empty.name, policy.name);
    cx.report_use(&ATTACHMENTS, Value { guard: unattached, ..empty }, message)
        .help("Name one, or make it an `AWS::IAM::ManagedPolicy`, which may stand alone.");
});
