//! What becomes of the data in a resource that is replaced or removed, and resources that are only renamed.

use super::identity::KEEP_THE_ID;
use super::{Judge, is_root_default};
use crate::catalogue::{coded, rule};
use crate::eval::{Guard, Resource, Value};
use crate::report::{Action, DataFate};
use crate::rules::api::data::{has_snapshots, owns_its_data};
use crate::rules::api::requirement::left_out;
use crate::template::NESTED_STACK;
use crate::update::fate::{Comparison, Fate};
use crate::update::when::When;
use crate::words::quote;

const DELETION: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-attribute-deletionpolicy.html";
const REPLACEMENT: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-attribute-updatereplacepolicy.html";

/// Stores that the registry does not list among the types that hold data.
const MORE_STORES: [&str; 16] = [
    "AWS::Cassandra::Table",
    "AWS::CodeArtifact::Repository",
    "AWS::CodeCommit::Repository",
    "AWS::DSQL::Cluster",
    "AWS::DocDBElastic::Cluster",
    "AWS::ECR::Repository",
    "AWS::ElastiCache::ServerlessCache",
    "AWS::FSx::Volume",
    "AWS::MSK::Cluster",
    "AWS::MSK::ServerlessCluster",
    "AWS::MemoryDB::Cluster",
    "AWS::NeptuneGraph::Graph",
    "AWS::OpenSearchServerless::Collection",
    "AWS::RedshiftServerless::Namespace",
    "AWS::S3Tables::Table",
    "AWS::Timestream::Table",
];

rule!(REPLACED {
    id: "data-loss",
    constraint: ("replaced", documented(REPLACEMENT)),
    category: Update,
    severity: Warning,
    summary: "An update replaces or removes a resource that holds data, and no policy keeps it.",
    explanation: "The update succeeds. A replacement starts empty, and the old resource is deleted unless the new template gives an `UpdateReplacePolicy`. A removal goes by the `DeletionPolicy` that is deployed, so adding one takes an update of its own.",
    cure: "Take the change back, or set `UpdateReplacePolicy: Retain` and move the data yourself.",
    sources: &[DELETION, REPLACEMENT],
    example: "
          Resources:
            Files:
              Type: AWS::EFS::FileSystem
        -     Properties: {Encrypted: true}
        +     Properties: {Encrypted: false}
    ",
});

coded!(REMOVED {
    rule: REPLACED,
    name: "removed",
    evidence: documented(DELETION),
    help: "To keep the data, first deploy `DeletionPolicy: Retain` on it, and remove it in a later update.",
    example: "
        > Resources:
            Alerts: {Type: AWS::SNS::Topic}
        +   Files: {Type: AWS::EFS::FileSystem}
    ",
});

coded!(MAY_BE_LOST {
    rule: REPLACED,
    name: "uncertain",
    evidence: documented(REPLACEMENT),
    help: "Give the values that the stack has, to settle it. `Retain` as its `DeletionPolicy` and `UpdateReplacePolicy` makes it safe.",
    example: "
          Parameters:
            Name: {Type: String}
          Resources:
            Events:
              Type: AWS::Logs::LogGroup
        -     Properties: {LogGroupName: !Ref Name}
        +     Properties: {LogGroupName: events}
    ",
});

coded!(LEFT_BEHIND {
    rule: REPLACED,
    name: "left-behind",
    evidence: documented(DELETION),
    severity: Info,
    help: "Move the data if it is still needed, and delete what is left when it is not.",
    example: "
        > Resources:
            Alerts: {Type: AWS::SNS::Topic}
        +   Files: {Type: AWS::EFS::FileSystem, DeletionPolicy: Retain}
    ",
});

rule!(RENAMED {
    id: "logical-id-renamed",
    constraint: ("id-stays", refused("https://github.com/serverless/serverless/issues/1677")),
    category: Update,
    severity: Info,
    summary: "A resource is as it was, but for its logical id.",
    explanation: "CloudFormation makes a new one and deletes the old, so its ids and ARNs change for all that uses them.",
    cure: "If that is not meant, give it its old logical id back, or have `aws cloudformation create-stack-refactor` rename it first.",
    example: "
          Resources:
        -   Alarms: {Type: AWS::SNS::Topic}
        +   Alerts: {Type: AWS::SNS::Topic}
    ",
});

impl<'a> Comparison<'a> {
    /// The worst that an action does to a resource's data, and when. None if it holds none.
    pub fn data_fate(&self, fate: &Fate<'a>, action: Action, when: When) -> Option<(DataFate, When)> {
        let (guards, old, cx) = (self.guards(), fate.old?, &fate.stack.old?.cx);
        let policies = match action {
            Action::Remove => old.attributes.at("DeletionPolicy"),
            Action::Replace if !fate.is_retyped() => fate.new?.attributes.at("UpdateReplacePolicy"),
            _ => return None,
        };
        let is_store = cx.registry.stateful_type(old.type_name).is_some() || MORE_STORES.contains(&old.type_name);
        if !is_store || fate.is_opened {
            return None;
        }
        let owns = guards.and(owns_its_data(cx, old), left_out(cx, old, &["SourceDBInstanceIdentifier"]));
        let when = if old.type_name == NESTED_STACK { when.unsure() } else { when.within(guards, owns) };
        let outcome = |policy: &Value| match outcome(old, action, policy) {
            Some(data) => (data, when.within(guards, policy.guard)),
            None => (DataFate::Lost, when.within(guards, policy.guard).unsure()),
        };
        let outcomes: Vec<_> = policies.iter().map(outcome).filter(|(_, when)| self.can_hold(when.possibly)).collect();
        let worst = outcomes.iter().map(|&(data, _)| data).min()?;
        Some((worst, When::any(guards, outcomes.iter().filter(|it| it.0 == worst).map(|it| it.1))))
    }
}

/// None if the policy is not known.
fn outcome(old: &Resource, action: Action, policy: &Value) -> Option<DataFate> {
    if policy.is_absent() {
        let has_default_snapshot = action == Action::Remove && old.type_name.starts_with("AWS::RDS::");
        return Some(if has_default_snapshot { DataFate::Snapshot } else { DataFate::Lost });
    }
    Some(match policy.text()? {
        "Retain" | "RetainExceptOnCreate" => DataFate::Retained,
        "Snapshot" if has_snapshots(old) => DataFate::Snapshot,
        _ => DataFate::Lost,
    })
}

pub fn check(judge: &Judge) {
    let comparison = judge.comparison;
    for fate in comparison.session.budget.until_stopped(&comparison.fates) {
        if fate.old.is_none_or(|old| judge.has_clashed(old)) {
            continue;
        }
        let steps = [(Action::Remove, When::surely(fate.removed)), (Action::Replace, fate.replaced)];
        let mut is_reported = false;
        for (action, when) in steps.into_iter().filter(|(_, when)| when.is_possible()) {
            if let Some((data, when)) = comparison.data_fate(fate, action, when) {
                report_data(judge, fate, action, data, when);
                is_reported = true;
            }
        }
        if !is_reported && let Some(twin) = comparison.twin_of(fate) {
            let message =
                format!("{} is renamed to {}, so it is made anew", quote(&fate.title()), quote(&twin.title()));
            let place = (fate, twin.resource().declaration.key_span);
            judge.report(&RENAMED, place, (When::surely(fate.removed), fate.removed), message);
        }
    }
}

fn report_data<'a>(judge: &Judge<'_, 'a>, fate: &Fate<'a>, action: Action, data: DataFate, when: When) {
    let (comparison, name) = (judge.comparison, quote(&fate.title()));
    let twin = comparison.twin_of(fate);
    let effect = match (data, action) {
        (DataFate::Lost, Action::Replace) => "by an empty one, and its data is deleted",
        (DataFate::Lost, _) => "and its data is deleted",
        (DataFate::Snapshot, Action::Replace) => "by an empty one, and only a snapshot of its data is kept",
        (DataFate::Snapshot, _) => "and only a snapshot of its data is kept",
        (DataFate::Retained, Action::Replace) => "by an empty one, and its data stays behind, outside the stack",
        (DataFate::Retained, _) => "and its data stays behind, outside the stack",
    };
    let (span, reach, message) = match (action, fate.replacer(), twin) {
        (Action::Replace, Some(cause), _) => (
            comparison.cause(cause.old, cause.new),
            comparison.guards().and(fate.kept, cause.new.reach),
            format!("{name} is replaced {effect}: {}", comparison.why_replaced(cause, fate.replaced)),
        ),
        (_, _, Some(twin)) => (
            twin.resource().declaration.key_span,
            fate.removed,
            format!("{name} is renamed to {}, so an empty one is made, {effect}", quote(&twin.title())),
        ),
        _ => match comparison.switch_of(fate) {
            Some((span, condition)) => {
                let cause = condition.map(|condition| format!(": `{condition}` becomes false")).unwrap_or_default();
                (span, fate.old.map_or(Guard::ALWAYS, |old| old.guard), format!("{name} is removed, {effect}{cause}"))
            }
            None => (fate.stack.anchor, fate.removed, format!("{name} is removed, {effect}")),
        },
    };
    let broken = match data {
        DataFate::Snapshot | DataFate::Retained => &LEFT_BEHIND,
        DataFate::Lost if fate.is_in_doubt() || is_root_default(fate, span) || !judge.is_certain(when, reach) => {
            &MAY_BE_LOST
        }
        DataFate::Lost if action == Action::Replace => &REPLACED,
        DataFate::Lost => &REMOVED,
    };
    let mut finding = judge.report(broken, (fate, span), (when, reach), message);
    if let Some(new) = fate.new {
        finding.related(new.declaration.key_span, "the resource");
    }
    if twin.is_some() {
        finding.help(KEEP_THE_ID);
    }
    let stateful = comparison.session.registry.stateful_type(fate.resource().type_name);
    if data == DataFate::Lost && stateful.is_some_and(|it| it.must_be_empty) {
        finding.add_help("Unless something empties it first, AWS fails to delete it and leaves it outside the stack.");
    }
}
