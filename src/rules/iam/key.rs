//! KMS's check that a key's policy can still be changed.

use super::actions::matches;
use super::visit::{PolicyDocument, has_effect, one_or_many};
use super::walk::PolicyWalk;
use crate::catalogue::rule;
use crate::eval::{Choice, Data, Guard, Resource, Value};
use crate::rules::Cx;
use crate::rules::api::arn::{Outline, is_account_id};

rule!(pub LOCKOUT {
    id: "kms-policy-lockout",
    constraint: (
        "stays-manageable",
        preflight("pf-kms-key-policy-lockout")
            .says(&["The new key policy will not allow you to update the key policy in the future."])
    ),
    category: Iam,
    summary: "A key policy lets nobody change it.",
    explanation: "IAM policies reach a key only if its own policy says so. KMS refuses a policy under which the caller could not call `kms:PutKeyPolicy` afterwards.",
    cure: "Add a statement that allows `kms:*` on `*` to the account's root, or to the role that deploys the stack.",
    sources: &["https://docs.aws.amazon.com/kms/latest/APIReference/API_CreateKey.html"],
    example: r#"
          Resources:
            Key:
              Type: AWS::KMS::Key
              Properties:
        >       KeyPolicy:
                  Statement:
                    - {Effect: Allow, Principal: {Service: sns.amazonaws.com}, Action: "kms:Decrypt", Resource: "*"}
        +           - {Effect: Allow, Principal: {AWS: !Ref "AWS::AccountId"}, Action: "kms:*", Resource: "*"}
    "#,
});

impl PolicyWalk<'_, '_> {
    pub fn lockout(&self, key: &Resource, policy: PolicyDocument) {
        let guards = self.cx.guards();
        let statements = || one_or_many(policy.value.get("Statement"));
        let managed = guards.any(statements().map(|statement| may_let_manage(self.cx, statement)));
        let locked = guards.without(guards.any(statements().map(|statement| statement.guard)), managed);
        if !locked.is_possible() {
            return;
        }
        for (bypass, _) in key.booleans_or("BypassPolicyLockoutSafetyCheck", false).filter(|&(_, is_set)| !is_set) {
            let message =
                format!("the `KeyPolicy` of `{}` allows `kms:PutKeyPolicy` to nobody in its account", key.name);
            self.cx.report(&LOCKOUT, policy.value, message).given(bypass).only_if(locked);
        }
    }
}

/// When a statement may let someone change the policy, as one that is malformed or not wholly known always may.
fn may_let_manage(cx: &Cx, statement: Value) -> Guard {
    let Data::Map { members, is_open: false } = statement.data else { return statement.guard };
    let is_plain = |name| matches!(name, "Sid" | "Effect" | "Principal" | "Action" | "Resource" | "Condition");
    if !members.iter().all(|member| is_plain(member.name())) {
        return statement.guard;
    }
    let guards = cx.guards();
    let is_outsider = |kind: &Choice| match kind.name() {
        "Service" => true,
        "AWS" => one_or_many(*kind).all(|principal| is_in_other_account(cx, principal)),
        _ => false,
    };
    let has_only_outsiders = |principal: &Value| match principal.data {
        Data::Map { members: kinds, is_open: false } => kinds.iter().all(is_outsider),
        _ => false,
    };
    let may_cover =
        |action: &Value| action.text().is_none_or(|text| !text.contains(':') || matches(text, "kms:PutKeyPolicy"));
    let covers = guards.any(one_or_many(statement.get("Action")).filter(may_cover).map(|action| action.guard));
    let idle = statement.at("Principal").into_iter().filter(has_only_outsiders).chain(statement.absent("Resource"));
    guards.without(covers, guards.or(has_effect(cx, &statement, "Deny"), guards.any(idle.map(|value| value.guard))))
}

fn is_in_other_account(cx: &Cx, principal: Value) -> bool {
    let account = Outline::of(principal).and_then(|outline| outline.arn()?.account).or(principal.text());
    account.zip(cx.environment.account_id).is_some_and(|(account, own)| is_account_id(account) && account != own)
}
