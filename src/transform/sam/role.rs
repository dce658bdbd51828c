//! The roles that SAM generates, and the `Policies` that go into them.

use rustc_hash::FxHashSet;

use super::Sam;
use super::build::{At, MapBuilder, map, tag_list};
use super::field::Field;
use super::owner::Owner;
use super::rules::{POLICY, raised_in};
use crate::catalogue::coded;
use crate::source::Node;
use crate::words::{all_of, quote};

pub const ROLE: &str = "AWS::IAM::Role";

/// Each policy template's name, and the names of its arguments.
fn templates() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("policy_templates.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_once(' ').unwrap_or((line, "")))
}

fn template(name: &str) -> Option<&'static str> {
    templates().find(|(other, _)| *other == name).map(|(_, arguments)| arguments)
}

/// A policy document whose actions are SAM's own, on resources that are built from `resources`.
pub fn document<'a>(at: At<'a>, resources: impl IntoIterator<Item = Field<'a>>) -> Node<'a> {
    let statement = map! {at; "Effect": "Allow", "Action": at.opaque(), "Resource": at.built_from(resources)};
    map! {at; "Version": "2012-10-17", "Statement": [statement]}.done()
}

/// The policy document of a queue or a topic that a service may send to.
pub fn resource_policy<'a>(at: At<'a>, resources: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
    let statement = map! {at;
        "Effect": "Allow", "Principal": at.opaque(), "Action": at.opaque(), "Resource": at.built_from(resources),
    };
    map! {at; "Version": "2012-10-17", "Statement": [statement]}.done()
}

/// An inline policy of SAM's own.
pub fn grant<'a>(at: At<'a>, resources: impl IntoIterator<Item = Field<'a>>) -> Node<'a> {
    map! {at; "PolicyName": at.opaque(), "PolicyDocument": document(at, resources)}.done()
}

/// A role that `service` may assume.
pub fn role_for<'a>(at: At<'a>, service: &'a str) -> MapBuilder<'a> {
    let statement =
        map! {at; "Effect": "Allow", "Action": ["sts:AssumeRole"], "Principal": map! {at; "Service": [service]}};
    map! {at; "AssumeRolePolicyDocument": map! {at; "Version": "2012-10-17", "Statement": [statement]}}
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PolicyKind {
    Managed,
    Inline,
    Template,
    /// `AWS::NoValue`, or unknown: it goes with any other.
    Neutral,
}

coded!(BRANCHES_ARE_ALIKE {
    rule: POLICY,
    name: "branches-are-of-one-kind",
    evidence: refused("aws/serverless-application-model samtranslator/model/resource_policies.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Conditions: {IsEast: !Equals [!Ref "AWS::Region", us-east-1]}
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Policies: [!If [IsEast, AWSLambdaExecute, {AMIDescribePolicy: {}}]]}
        +     Properties: {Policies: [!If [IsEast, AWSLambdaExecute, !Ref "AWS::NoValue"]]}
    "#,
});

coded!(TEMPLATE_AS_NAME {
    rule: POLICY,
    name: "template-is-no-bare-name",
    evidence: refused("https://github.com/aws/serverless-application-model/issues/3375")
        .says(&["ARN {} is not valid."]),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Policies: [AMIDescribePolicy]}
        +     Properties: {Policies: [{AMIDescribePolicy: {}}]}
    ",
});

coded!(KNOWN_KIND {
    rule: POLICY,
    name: "is-of-a-known-kind",
    evidence: raised_in!("model/role_utils/role_constructor.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Policies: [{Effect: Allow, Action: "s3:GetObject"}]}
        +     Properties: {Policies: [{Statement: [{Effect: Allow, Action: "s3:GetObject"}]}]}
    "#,
});

coded!(TEMPLATE_EXISTS {
    rule: POLICY,
    name: "template-exists",
    evidence: raised_in!("model/role_utils/role_constructor.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Policies: [{ImageReadPolicy: {}}]}
        +     Properties: {Policies: [{AMIDescribePolicy: {}}]}
    ",
});

impl<'a> Sam<'a, '_> {
    /// The role of a function or a state machine. `grants` are the policies that its settings and events need.
    pub(super) fn execution_role(
        &self,
        owner: Owner<'a>,
        service: &'a str,
        mut grants: Vec<Node<'a>>,
    ) -> MapBuilder<'a> {
        let policies = owner.get("Policies");
        // SAM attaches managed policies of its own, which differ by partition.
        let mut managed = vec![owner.at.opaque()];
        let mut seen = FxHashSet::default();
        for (index, policy) in policies.if_set().into_iter().flat_map(Field::one_or_many).enumerate() {
            let name = owner.id_with(&format!("RolePolicy{index}"));
            match self.policy(policy, name) {
                (PolicyKind::Inline | PolicyKind::Template, node) => grants.push(node),
                (_, node) if seen.insert(policy.node.map(|written| written.to_json())) => managed.push(node),
                _ => {}
            }
        }
        role_for(owner.at, service)
            .with("AssumeRolePolicyDocument", owner.get("AssumeRolePolicyDocument"))
            .with("ManagedPolicyArns", policies.holding(policies.at.list(managed)))
            .with("Policies", if grants.is_empty() { None } else { Some(policies.holding(policies.at.list(grants))) })
            .with("Path", owner.get("RolePath"))
            .with("PermissionsBoundary", owner.get("PermissionsBoundary").if_set())
            .with("Tags", tag_list(owner.get("Tags")))
    }

    /// An item of `Policies` as an item of the role's `ManagedPolicyArns` or `Policies`.
    fn policy(&self, policy: Field<'a>, name: &'a str) -> (PolicyKind, Node<'a>) {
        let at = policy.at.on(policy.span());
        let node = policy.node.unwrap_or(at.opaque());
        let inline = |document| map! {at; "PolicyName": name, "PolicyDocument": document}.done();
        if let Some((condition, then, otherwise)) = policy.as_if() {
            let ((first, then), (second, otherwise)) = (self.policy(then, name), self.policy(otherwise, name));
            if first != second
                && first != PolicyKind::Neutral
                && second != PolicyKind::Neutral
                && !self.is_undecided(policy)
            {
                self.refuse(
                    &BRANCHES_ARE_ALIKE,
                    at.span,
                    "the branches of this `Fn::If` hold different kinds of policy",
                )
                .help("Give managed policies, statements and policy templates each their own `Fn::If`.");
                return (PolicyKind::Neutral, at.opaque());
            }
            let kind = if first == PolicyKind::Neutral { second } else { first };
            let is_mixed =
                second != PolicyKind::Neutral && (kind == PolicyKind::Managed) != (second == PolicyKind::Managed);
            return (kind, at.choice(condition, then, if is_mixed { at.opaque() } else { otherwise }));
        }
        match policy.text() {
            Some(text) => (PolicyKind::Managed, self.managed_policy(policy, text)),
            None if policy.is_no_value() => (PolicyKind::Neutral, node),
            None if policy.is_function() => (PolicyKind::Managed, node),
            None if node.get("Statement").is_some() => (PolicyKind::Inline, inline(node)),
            None if policy.is_open() => (PolicyKind::Neutral, at.opaque()),
            None => self
                .policy_template(policy)
                .map_or((PolicyKind::Neutral, at.opaque()), |it| (PolicyKind::Template, inline(it))),
        }
    }

    /// SAM looks a bare name up among AWS's managed policies.
    fn managed_policy(&self, policy: Field<'a>, text: &'a str) -> Node<'a> {
        if let Some(arguments) = template(text) {
            let arguments: Vec<_> = arguments.split_whitespace().map(|name| format!("{name}: …")).collect();
            self.refuse(
                &TEMPLATE_AS_NAME,
                policy.span(),
                format!("`{text}` is a policy template, but is written as a managed policy"),
            )
            .help(format!("Write `{text}: {{{}}}`.", arguments.join(", ")))
            .aws(&[text]);
        }
        if text.starts_with("arn:") { Node::string(text, policy.span()) } else { Node::opaque(policy.span()) }
    }

    fn policy_template(&self, policy: Field<'a>) -> Option<Node<'a>> {
        let [call] = policy.fields().collect::<Vec<_>>()[..] else {
            self.refuse(
                &KNOWN_KIND,
                policy.span(),
                "this policy is no policy name, policy template or document with a `Statement`",
            )
            .help("Put statements under `Statement`. Indent a template's arguments under its name.");
            return None;
        };
        let Some(arguments) = template(call.key) else {
            self.refuse(&TEMPLATE_EXISTS, call.at.span, format!("SAM has no policy template {}", call.name()))
                .help("Name a policy template, or put statements under `Statement`.")
                .suggest_keyword(self.cx.files, call.key, templates().map(|(name, _)| name).chain(["Statement"]));
            return None;
        };
        let arguments = || arguments.split_whitespace();
        let is_absent = |name: &&str| call.node.is_none_or(|node| node.get(name).is_none());
        let missing: Vec<_> = arguments().filter(is_absent).collect();
        if !self.is_undecided(call) && !call.is_map() {
            let wanted = if missing.is_empty() { "`{}`, as it takes none".to_owned() } else { all_of(&missing) };
            self.refuse(&POLICY, call.at.span, format!("policy template {} needs a map of arguments", call.name()))
                .help(format!("Give it {wanted}."));
        } else if !missing.is_empty() && !self.is_undecided(call) && (call.is_function() || !call.is_open()) {
            let stray = call.fields().find(|given| arguments().all(|name| name != given.key));
            let text = format!("policy template {} lacks {}", quote(call.key), all_of(&missing));
            let mut finding = self.refuse(&POLICY, stray.unwrap_or(call).at.span, text);
            finding
                .help(format!("It takes {}.", all_of(arguments())))
                .aws_reason(format!("Must specify valid parameter values for policy template '{}'", call.key));
            if let Some(stray) = stray {
                finding.suggest_keyword(self.cx.files, stray.key, missing);
            }
        }
        Some(document(call.at, arguments().map(|name| call.get(name))))
    }
}
