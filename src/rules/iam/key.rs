//! KMS's check that a key's policy can still be changed.

use super::actions::matches;
use super::visit::{PolicyDocument, one_or_many};
use super::walk::Walk;
use crate::eval::{Data, Resource, Value};
use crate::report::rule;

rule!(pub LOCKOUT {
    id: "kms-policy-lockout",
    category: Iam,
    summary: "A key policy lets nobody change it.",
    explanation: "IAM policies reach a key only if its own policy says so. KMS refuses a policy under which the caller could not call `kms:PutKeyPolicy` afterwards.",
    cure: "Add a statement that allows `kms:*` on `*` to the account's root, or to the role that deploys the stack.",
    aws_errors: &["The new key policy will not allow you to update the key policy in the future."],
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

impl Walk<'_, '_> {
    pub fn lockout(&self, key: &Resource, policy: PolicyDocument) {
        let guards = self.cx.guards();
        let statements = || one_or_many(policy.value.get("Statement"));
        let managed = guards.any(statements().filter(may_let_manage).map(|statement| statement.guard));
        let locked = guards.without(guards.any(statements().map(|statement| statement.guard)), managed);
        if !locked.is_possible() {
            return;
        }
        for (bypass, _) in key.booleans_or("BypassPolicyLockoutSafetyCheck", false).filter(|&(_, is_set)| !is_set) {
            let message =
                format!("the `KeyPolicy` of `{}` allows `kms:PutKeyPolicy` to no account, user or role", key.name);
            self.cx.report(&LOCKOUT, policy.value, message).given(bypass).only_if(locked).help(LOCKOUT.cure);
        }
    }
}

/// True also of a statement that is malformed or not wholly known.
fn may_let_manage(statement: &Value) -> bool {
    let Data::Map { members, is_open: false } = statement.data else { return true };
    let is_plain = |name| matches!(name, "Sid" | "Effect" | "Principal" | "Action" | "Resource" | "Condition");
    let is_services_only =
        |principal: Value| principal.members().is_some_and(|kinds| kinds.iter().all(|kind| kind.name == "Service"));
    let may_cover =
        |action: Value| action.text().is_none_or(|text| !text.contains(':') || matches(text, "kms:PutKeyPolicy"));
    !members.iter().all(|member| is_plain(member.name))
        || (!statement.get("Effect").is("Deny")
            && !statement.get("Resource").is_absent()
            && !statement.get("Principal").each().all(is_services_only)
            && one_or_many(statement.get("Action")).any(may_cover))
}
