//! A logical id keeps its type, and a physical name is held until the update is over.

use rustc_hash::FxHashMap;

use super::Judge;
use crate::catalogue::rule;
use crate::deployment::NameKeys;
use crate::eval::{Resource, Value};
use crate::update::fate::Fate;
use crate::update::when::When;
use crate::words::quote;

/// The deployed holders of one name that a new resource is held against.
const MOST_NAMESAKES: usize = 8;

pub const KEEP_THE_ID: &str = "Give it its old logical id back, or have `aws cloudformation create-stack-refactor` \
    rename it first.";

rule!(TYPE_CHANGED {
    id: "resource-type-changed",
    constraint: (
        "type-stays",
        refused("https://github.com/aws/aws-sam-cli/issues/6786").says(&[
            "Update of resource type is not permitted. The new template modifies resource type of the following resources: [{}]"
        ])
    ),
    category: Update,
    summary: "A logical id has another type than it is deployed with.",
    explanation: "CloudFormation refuses the whole update. The name of a custom resource's type counts too.",
    cure: "Give the resource a new logical id. The old one is then removed.",
    example: "
          Resources:
            Failures:
        -     Type: AWS::SQS::Queue
        +     Type: AWS::SNS::Topic
    ",
});

rule!(NAMED_REPLACED {
    id: "named-resource-replaced",
    constraint: (
        "replacement-needs-new-name",
        refused("https://github.com/NASA-IMPACT/veda-backend/issues/637").says(&[
            "CloudFormation cannot update a stack when a custom-named resource requires replacing. Rename {} and update the stack again."
        ])
    ),
    category: Update,
    summary: "A change replaces a resource whose name is fixed.",
    explanation: "CloudFormation makes the new resource before it deletes the old one, and both cannot have one name. Setting a property to its default counts as a change.",
    cure: "Take the change back, or give the resource a new name with it. What it holds is not carried over.",
    example: "
          Resources:
            Worker:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                ManagedPolicyName: worker
        -       Description: Lets workers read jobs
        +       Description: For workers
                PolicyDocument:
                  Version: '2012-10-17'
                  Statement: [{Effect: Allow, Action: sqs:ListQueues, Resource: '*'}]
    ",
});

rule!(NAME_HELD {
    id: "name-still-held",
    constraint: (
        "name-is-free",
        refused("https://github.com/serverless/serverless/issues/1677").says(&["{} already exists in stack {}"])
    ),
    category: Update,
    summary: "A new resource takes a name that a deployed one holds until the update is over.",
    explanation: "CloudFormation knows a resource by its logical id. Under a new one it is made anew, while the old one is still there.",
    cure: "Free the name in one update, and take it in the next.",
    example: "
          Resources:
        -   Tasks:
        +   Jobs:
              Type: AWS::SQS::Queue
        >     Properties: {QueueName: jobs}
    ",
});

pub fn check<'a>(judge: &Judge<'_, 'a>) {
    let (comparison, guards) = (judge.comparison, judge.comparison.guards());
    let in_account = |fate: &&Fate| fate.stack.old.into_iter().chain(fate.stack.new).all(|stack| stack.is_in_account);
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for fate in comparison.fates.iter().filter(in_account) {
        if let Some(old) = fate.old
            && fate.lingering(guards).is_possible()
        {
            holders.entry(name_of(old)).or_default().push((fate, old));
        }
    }
    for fate in comparison.session.budget.until_stopped(&comparison.fates) {
        let Some(new) = fate.new else { continue };
        if !fate.coming(guards).is_possible() {
            continue;
        }
        if fate.is_retyped() {
            check_type(judge, fate, new);
            continue;
        }
        check_replacement(judge, fate, new);
        if !in_account(&fate) {
            continue;
        }
        let namesakes = holders.get(&name_of(new)).into_iter().flatten();
        for &(holder, old) in namesakes.filter(|(holder, _)| !std::ptr::eq(*holder, fate)).take(MOST_NAMESAKES) {
            check_takeover(judge, (holder, old), (fate, new));
        }
    }
}

/// Its type, and how the first part of its name reads.
fn name_of<'a>(resource: &Resource<'a>) -> (&'a str, String) {
    (resource.type_name, first_name_part(resource).map(|name| name.render()).unwrap_or_default())
}

/// Of several alternatives, the last.
fn first_name_part<'a>(resource: &Resource<'a>) -> Option<Value<'a>> {
    resource.present(NameKeys::of(resource.declaration).keys.first()?).pop()
}

fn check_type<'a>(judge: &Judge<'_, 'a>, fate: &Fate<'a>, new: &Resource<'a>) {
    let Some(old) = fate.old.filter(|old| !old.type_name.is_empty()) else { return };
    judge.note_clash(fate, fate);
    // A type that does not exist has been reported.
    if new.facts.is_some() || fate.is_custom() {
        let (was, is) = (quote(old.type_name), quote(new.type_name));
        let message = format!("`{}` is deployed as {was}, and cannot become {is}", new.name);
        let place = (fate, new.declaration.type_span);
        judge.report(&TYPE_CHANGED, place, (When::surely(fate.kept), fate.kept), message).aws(&[new.name]);
    }
}

fn check_replacement<'a>(judge: &Judge<'_, 'a>, fate: &Fate<'a>, new: &Resource<'a>) {
    let (comparison, guards) = (judge.comparison, judge.comparison.guards());
    let keys = NameKeys::of(new.declaration).keys;
    // A name that replaces the resource is another name.
    let others =
        fate.differences.iter().filter(|(it, replaces)| replaces.is_possible() && !keys.contains(&it.property()));
    let Some((cause, replaces)) = others.clone().min_by_key(|(_, replaces)| !replaces.surely.is_possible()) else {
        return;
    };
    let failing = When::any(guards, others.map(|(_, replaces)| *replaces)).and(guards, comparison.keeps_name(fate));
    let Some(name) = first_name_part(new) else { return };
    if fate.is_deleted_first() || !comparison.can_hold(failing.possibly) {
        return;
    }
    let why = comparison.why_replaced(cause, *replaces);
    let message = format!("`{}` must be replaced, but its `{}` is fixed: {why}", new.name, name.name);
    let reach = guards.and(fate.kept, cause.new.reach);
    judge
        .report(&NAMED_REPLACED, (fate, comparison.cause(cause.old, cause.new)), (failing, reach), message)
        .related(name.span, "its name")
        .aws(&[&name.render()]);
    if judge.is_certain(failing, reach) {
        judge.note_clash(fate, fate);
    }
}

fn check_takeover<'a>(
    judge: &Judge<'_, 'a>,
    (holder, old): (&Fate<'a>, &Resource<'a>),
    (fate, new): (&Fate<'a>, &Resource<'a>),
) {
    let (comparison, guards) = (judge.comparison, judge.comparison.guards());
    let both = holder.lingering(guards).and(guards, fate.coming(guards));
    let failing = both.and(guards, When::surely(comparison.share_name(old, new, both.possibly).surely));
    let Some(name) = first_name_part(new) else { return };
    if !comparison.can_hold(failing.possibly) {
        return;
    }
    let (ours, theirs) = (quote(&fate.title()), quote(&holder.title()));
    let held = if name.unknown().is_some() {
        format!("same `{}`", name.name)
    } else {
        format!("`{}` {}", name.name, name.shown())
    };
    let is_renamed = fate.old.is_none() && holder.new.is_none();
    let message = if is_renamed {
        format!("{theirs} is renamed to {ours}, which is made anew while {theirs} still has the {held}")
    } else {
        format!("{ours} takes the {held} that {theirs} holds until the update is over")
    };
    let reach = guards.and(name.reach, fate.coming(guards).possibly);
    let stack = holder.stack.old.and_then(|stack| stack.cx.environment.stack_name).unwrap_or("...");
    let mut finding = judge.report(&NAME_HELD, (holder, name.span), (failing, reach), message);
    finding.related(new.declaration.key_span, "the new resource").aws(&[&name.render(), stack]);
    if is_renamed {
        finding.help(KEEP_THE_ID);
    }
    if judge.is_certain(failing, reach) {
        judge.note_clash(holder, fate);
    }
}
