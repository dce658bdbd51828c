//! The rules on updates: what AWS refuses of the step itself, and what deploys and hurts.

mod claims;
mod compute;
mod data;
mod databases;
mod dynamodb;
pub mod exports;
mod holdings;
mod identity;
mod networking;
mod settings;
mod step;
mod storage;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::fate::{Comparison, Fate};
use super::when::When;
use crate::catalogue::{Category, Constraint, Severity};
use crate::diagnostic::{Diagnostic, Doubt, Filing, Found, ResourceId, Sink};
use crate::eval::{Guard, Resource};
use crate::source::Span;
use crate::template::DefaultValue;

/// The checks for clashes come before that for data: an update that is refused loses none, so none is reported.
pub fn check(judge: &Judge) {
    identity::check(judge);
    claims::check(judge);
    holdings::check(judge);
    exports::check_moves(judge);
    data::check(judge);
    compute::check_versions(judge);
    networking::check_target_groups(judge);
    for step in judge.comparison.fates.iter().filter_map(|fate| step::Step::of(judge, fate)) {
        for check in
            [compute::check, databases::check, dynamodb::check, networking::check, settings::check, storage::check]
        {
            check(&step);
        }
    }
}

/// The places in the previous files that AWS would have refused. What holds one may never have been deployed.
pub struct Refused(Vec<Span>);

impl Refused {
    pub fn new(findings: &[Diagnostic]) -> Self {
        let is_refusal = |finding: &&Diagnostic| {
            let category = finding.rule().category;
            finding.severity == Severity::Error && !category.forbids() && category != Category::Lifecycle
        };
        let mut spans: Vec<_> = findings.iter().filter(is_refusal).flat_map(Diagnostic::spans).collect();
        spans.sort_unstable();
        Self(spans)
    }

    fn is_in(&self, fate: &Fate) -> bool {
        fate.old.is_some_and(|old| {
            let whole = old.declaration.key_span.to(old.declaration.body.span);
            self.0.get(self.0.partition_point(|span| *span < whole.before())).is_some_and(|&span| whole.contains(span))
        })
    }
}

pub struct Judge<'j, 'a> {
    comparison: &'j Comparison<'a>,
    refused: &'j Refused,
    sink: Sink,
    /// Takes the findings that cannot happen.
    unheard: Sink,
    /// The resources, deployed or new, that have a part in a clash.
    clashing: RefCell<FxHashSet<ResourceId>>,
}

impl<'j, 'a> Judge<'j, 'a> {
    pub fn new(comparison: &'j Comparison<'a>, refused: &'j Refused) -> Self {
        let (sink, unheard, clashing) = Default::default();
        Self { comparison, refused, sink, unheard, clashing }
    }

    pub fn finish(self) -> Found {
        self.sink.take()
    }

    /// Whether `failing` holds for sure wherever `reach` does.
    fn is_certain(&self, failing: When, reach: Guard) -> bool {
        let session = self.comparison.session;
        self.comparison.can_hold(failing.surely)
            && session.always_holds(reach, failing.surely)
            && !session.guards.is_spent()
    }

    /// A finding that rests on the deployed side of `fate`. It is an error only if it is certain.
    fn report(
        &self,
        broken: &'static Constraint,
        (fate, span): (&Fate, Span),
        (failing, reach): (When, Guard),
        mut message: String,
    ) -> Filing<'_> {
        let comparison = self.comparison;
        let (is_default, is_known) = (is_root_default(fate, span), comparison.can_hold(failing.surely));
        let is_certain = !is_default && self.is_certain(failing, reach);
        if is_default {
            message += ", unless the tool that deploys it keeps the stack's value";
        }
        if !is_known {
            message += "; an unknown decides";
        }
        let sink = if comparison.can_hold(failing.possibly) { &self.sink } else { &self.unheard };
        let mut finding = sink.report(broken, span, message);
        finding.when = comparison.guards().example(if is_known { failing.surely } else { failing.possibly });
        finding.at_most(if is_certain { Severity::Error } else { Severity::Warning });
        finding.add_doubt(if fate.is_in_doubt() { fate.stack.doubt.max(Some(Doubt::Rewritten)) } else { None });
        if finding.severity == Severity::Error && self.refused.is_in(fate) {
            finding.add_doubt(Some(Doubt::Guess));
            finding.message += ", if the previous version was ever deployed: it has an error";
        }
        finding
    }

    fn note_clash(&self, deployed: &Fate<'a>, new: &Fate<'a>) {
        let parts = deployed.old.into_iter().chain(new.new);
        self.clashing.borrow_mut().extend(parts.map(|resource| resource.declaration.id()));
    }

    fn has_clashed(&self, resource: &Resource) -> bool {
        self.clashing.borrow().contains(&resource.declaration.id())
    }
}

/// A new default reaches a deployed stack through `update-stack`, but not through `aws cloudformation deploy`.
fn is_root_default(fate: &Fate, span: Span) -> bool {
    let root = fate.stack.new.filter(|stack| stack.label.is_empty());
    let mut parameters = root.into_iter().flat_map(|root| &root.cx.template.parameters);
    parameters.any(|parameter| matches!(parameter.default, DefaultValue::Text(_, default) if default == span))
}
