//! What the roles of a stack are allowed, as far as its template shows.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{action_matches, one_or_many};
use crate::eval::{Part, Resource, Value};
use crate::rules::api::document;
use crate::rules::{Cx, StackCx};

pub const ROLE: &str = "AWS::IAM::Role";
pub(super) const MANAGED_POLICY: &str = "AWS::IAM::ManagedPolicy";

/// The types that attach a policy to a role, and where each names it.
const ATTACHMENTS: [(&str, &str); 3] =
    [("AWS::IAM::Policy", "Roles/*"), ("AWS::IAM::RolePolicy", "RoleName"), (MANAGED_POLICY, "Roles/*")];

pub const WRITE_LOGS: &str = "logs:PutLogEvents";

/// AWS's narrow policies for functions, each with what it allows of the actions that rules ask about.
const NARROW_POLICIES: [(&str, &[&str]); 7] = [
    ("AWSLambdaBasicExecutionRole", &[WRITE_LOGS]),
    ("AWSLambdaDynamoDBExecutionRole", &["dynamodb:GetRecords", WRITE_LOGS]),
    ("AWSLambdaKinesisExecutionRole", &["kinesis:GetRecords", WRITE_LOGS]),
    ("AWSLambdaSQSQueueExecutionRole", &["sqs:ReceiveMessage", WRITE_LOGS]),
    ("AWSLambdaVPCAccessExecutionRole", &["ec2:CreateNetworkInterface", WRITE_LOGS]),
    ("AWSXRayDaemonWriteAccess", &[]),
    ("AWSXrayWriteOnlyAccess", &[]),
];

pub fn narrow_policy_for(action: &str) -> Option<&'static str> {
    NARROW_POLICIES.iter().find(|(_, allowed)| allowed.contains(&action)).map(|&(name, _)| name)
}

/// A statement that may allow an action, and the role or the policy that holds it.
pub type Allowance<'c> = (&'c Resource<'c>, Value<'c>);

/// None where a policy that is not in sight may allow the action.
type Allowances<'c> = Option<Rc<[Allowance<'c>]>>;

pub struct RoleGrants<'c, 'a> {
    cx: &'c Cx<'a>,
    /// The policies of each role, by its index. The key `None` has those whose role is not known, and so may be any.
    attached: FxHashMap<Option<usize>, Vec<&'c Resource<'c>>>,
    known: FxHashMap<(Option<usize>, &'static str), Allowances<'c>>,
}

impl<'c, 'a> RoleGrants<'c, 'a> {
    pub fn of(cx: &'c StackCx<'a>) -> Self {
        let mut attached = FxHashMap::<_, Vec<_>>::default();
        for (type_name, path) in ATTACHMENTS {
            for policy in cx.resources_of(type_name) {
                for role in policy.at(path) {
                    attached.entry(cx.target(role).map(|role| role.index)).or_default().push(policy);
                }
            }
        }
        Self { cx, attached, known: FxHashMap::default() }
    }

    /// All that may allow a role an action, on any resource.
    pub fn allowing(&mut self, role: &'c Resource<'c>, action: &'static str) -> Allowances<'c> {
        // A policy whose role is not known may be this role's.
        if !self.remembered(None, action)?.is_empty() {
            return None;
        }
        self.remembered(Some(role), action)
    }

    fn remembered(&mut self, role: Option<&'c Resource<'c>>, action: &'static str) -> Allowances<'c> {
        let (cx, index) = (self.cx, role.map(|role| role.index));
        let attached = self.attached.get(&index).into_iter().flatten().copied();
        let find = || {
            let mut holders: Vec<_> = role.into_iter().chain(attached).collect();
            for arn in role.iter().flat_map(|role| role.at("ManagedPolicyArns/*")) {
                match cx.target(arn) {
                    Some(policy) if policy.type_name == MANAGED_POLICY => holders.push(policy),
                    _ if is_too_narrow(arn, action) => {}
                    _ => return None,
                }
            }
            Some(holders.into_iter().flat_map(|holder| statements(cx, holder, action)).collect())
        };
        self.known.entry((index, action)).or_insert_with(find).clone()
    }
}

fn is_too_narrow(arn: Value, action: &str) -> bool {
    matches!(arn.parts().last(), Some(Part::Known(end)) if end.contains(":aws:policy/")
        && NARROW_POLICIES.iter().any(|(name, allowed)| end.ends_with(name) && !allowed.contains(&action)))
}

fn statements<'c>(cx: &'c Cx, holder: &'c Resource<'c>, action: &str) -> Vec<Allowance<'c>> {
    let path = if holder.type_name == ROLE { "Policies/*/PolicyDocument" } else { "PolicyDocument" };
    let documents = holder.at(path).into_iter().map(|written| document::read(cx, written));
    let may_allow = |statement: &Value| {
        let names = |listed: Value| listed.text().is_none_or(|pattern| action_matches(pattern, action));
        statement.at("Effect").iter().any(|effect| !effect.is("Deny"))
            && (!statement.lacks("NotAction") || one_or_many(statement.get("Action")).any(names))
    };
    let all = documents.flat_map(|policy| one_or_many(policy.get("Statement")));
    all.filter(may_allow).map(|statement| (holder, statement)).collect()
}
