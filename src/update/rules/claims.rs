//! The new comes before the old goes. So the rules on clashing ranges, priorities and paths run once more, on both.

use super::Judge;
use super::identity::KEEP_THE_ID;
use crate::catalogue::{Severity, rule};
use crate::deployment::Evaluated;
use crate::diagnostic::Diagnostic;
use crate::eval::{Guard, Resource, Value};
use crate::rules::{StackCx, check_claims};
use crate::source::Span;
use crate::update::fate::Fate;
use crate::update::when::When;

rule!(pub CLAIM_HELD {
    id: "claim-still-held",
    constraint: ("claim-is-free", refused("https://github.com/aws/aws-cdk/issues/6683")),
    category: Update,
    summary: "A resource takes a range, a priority, a port or a path that a deployed one holds until the update is over.",
    explanation: "CloudFormation deletes what is removed or replaced only after all the rest has succeeded. Until then the old and the new exist together.",
    cure: "Take another value, or free it in one update and take it in the next.",
    example: "
          Resources:
            Network:
              Type: AWS::EC2::VPC
              Properties: {CidrBlock: 10.0.0.0/16}
            Private:
              Type: AWS::EC2::Subnet
              Properties:
                VpcId: !Ref Network
        >       CidrBlock: 10.0.1.0/24
        -       AvailabilityZone: !Select [1, !GetAZs '']
        +       AvailabilityZone: !Select [0, !GetAZs '']
    ",
});

pub fn check<'a>(judge: &Judge<'_, 'a>) {
    let comparison = judge.comparison;
    let mut by_stack = rustc_hash::FxHashMap::<_, Vec<_>>::default();
    comparison.fates.iter().for_each(|fate| by_stack.entry(fate.stack.label).or_default().push(fate));
    for pair in comparison.session.budget.until_stopped(&comparison.stacks) {
        let (Some(_), Some(stack), Some(fates)) = (pair.old, pair.new, by_stack.get(pair.label)) else { continue };
        let leaving: Vec<_> = fates.iter().filter_map(|fate| leaving(judge, stack, fate)).collect();
        if leaving.is_empty() {
            continue;
        }
        // Drops what evaluating the stack found, which has been reported.
        stack.cx.stack.conclude();
        let mut cx: StackCx = stack.cx;
        cx.leaving = comparison.session.arena.alloc_slice_copy(&leaving);
        check_claims(&cx);
        stack.cx.stack.conclude().into_iter().for_each(|clash| report(judge, fates, clash));
    }
}

/// The deployed resource as the new stack's checks may see it, where it is surely on its way out.
fn leaving<'a>(judge: &Judge<'_, 'a>, stack: &Evaluated<'a>, fate: &Fate<'a>) -> Option<Resource<'a>> {
    let (comparison, old) = (judge.comparison, fate.old?);
    let guard = fate.lingering(comparison.guards()).surely;
    if !guard.is_possible() || judge.has_clashed(old) {
        return None;
    }
    let index_of = |stack, name| {
        let fate = comparison.fate(stack, name).filter(|fate| !fate.replaced.is_possible())?;
        Some(fate.new?.index)
    };
    let name = comparison.session.arena.alloc_str(&format!("{} (as deployed)", old.name));
    let properties = stack.cx.stack.only_where(stack.cx.stack.adopt(old.properties, &index_of), guard);
    let properties = Value { name, ..properties };
    Some(Resource { index: 0, name: properties.name, properties, written: properties.into(), ..*old })
}

/// Only a clash between the two sides is the update's.
fn report<'a>(judge: &Judge<'_, 'a>, fates: &[&Fate<'a>], clash: Diagnostic) {
    let holds = |resource: Option<&Resource>, span: Span| {
        resource.is_some_and(|it| it.declaration.key_span.to(it.declaration.body.span).contains(span))
    };
    let Some(holder) = clash.spans().find_map(|span| fates.iter().find(|fate| holds(fate.old, span))) else { return };
    let taker = |span| Some((span, fates.iter().find(|fate| holds(fate.new, span))?));
    let Some((span, taker)) = clash.spans().find_map(taker) else { return };
    let span = if clash.span.file.is_previous() { span } else { clash.span };

    let message = format!("{}, and the old goes only after the new is made", clash.message);
    let always = (When::surely(Guard::ALWAYS), Guard::ALWAYS);
    let mut finding = judge.report(&CLAIM_HELD, (holder, span), always, message);
    finding.at_most(clash.severity);
    // Only for an address record is a refusal on record. Another may be overwritten, and then deleted.
    if holder.resource().type_name.starts_with("AWS::Route53::")
        && !holder.old.is_some_and(|old| old.get("Type").or_unknown().is("A"))
    {
        finding.at_most(Severity::Warning);
    }
    if holder.twin.is_some() {
        finding.help(format!("`{}` is only renamed to `{}`. {KEEP_THE_ID}", holder.title(), taker.title()));
    }
    if finding.severity == Severity::Error {
        judge.note_clash(holder, taker);
    }
    (finding.aws_error, finding.related, finding.when) = (clash.aws_error, clash.related, clash.when);
}
