//! The list of changes, from the fates of each deployment.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::compare::{Difference, Key};
use super::fate::{Comparison, Fate};
use super::when::When;
use crate::deployment::Run;
use crate::eval::Guard;
use crate::report::assemble::Assembler;
use crate::report::{Action, Change, ChangeCause, DataFate};
use crate::source::Span;
use crate::words::{LONGEST_TEXT, quote, shortened};

const MOST_CAUSES: usize = 5;

/// What makes one change the same in two deployments. The gravest come first.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Subject {
    rank: u8,
    span: Span,
    stack: String,
    resource: String,
    type_name: String,
    action: Action,
    is_certain: bool,
    data: Option<DataFate>,
}

#[derive(Default)]
struct Details {
    calls: Vec<usize>,
    regions: Vec<&'static str>,
    when: Vec<(String, String)>,
    /// A path, a place and a message.
    causes: Vec<(String, Span, String)>,
}

#[derive(Default)]
pub struct ChangePlan(FxHashMap<Subject, Details>);

impl ChangePlan {
    /// `run` is the new side's, if there is one.
    pub fn of(comparison: &Comparison, run: Option<&Run>) -> Self {
        let (guards, mut plan) = (comparison.guards(), Self::default());
        for fate in comparison.session.budget.until_stopped(&comparison.fates) {
            let kept = if comparison.can_hold(fate.replaced.possibly) {
                (Action::Replace, fate.replaced)
            } else {
                (Action::Modify, fate.modified(guards))
            };
            let actions = [(Action::Add, When::surely(fate.added)), (Action::Remove, When::surely(fate.removed)), kept];
            for (action, when) in actions.into_iter().filter(|(_, when)| comparison.can_hold(when.possibly)) {
                let details = Details {
                    calls: run.and_then(|run| run.call_index).into_iter().collect(),
                    regions: run.and_then(|run| run.region).map(|region| region.name()).into_iter().collect(),
                    when: guards.example(if when.surely.is_possible() { when.surely } else { when.possibly }),
                    causes: causes(comparison, fate, action),
                };
                plan.add(subject(comparison, fate, action, when), details);
            }
        }
        plan
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(subject, details)| self.add(subject, details));
    }

    fn add(&mut self, subject: Subject, more: Details) {
        fn extend<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>, most: usize) {
            for one in more {
                if known.len() < most && !known.contains(&one) {
                    known.push(one);
                }
            }
        }
        let known = self.0.entry(subject).or_insert_with(|| Details { when: more.when, ..Details::default() });
        known.calls.extend(more.calls);
        extend(&mut known.regions, more.regions, usize::MAX);
        extend(&mut known.causes, more.causes, MOST_CAUSES);
    }

    /// The `most` gravest changes, and how many more there are.
    pub fn into_changes(self, assembler: &Assembler, most: usize) -> (Vec<Change>, usize) {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let more = all.len().saturating_sub(most);
        let fit = |text: String| assembler.secrets.strike(shortened(&text, LONGEST_TEXT));
        let cause = |(path, span, message)| {
            let place = assembler.location(span);
            ChangeCause { path: fit(path), file: place.file, line: place.line, message: fit(message) }
        };
        let change = |(subject, details): (Subject, Details)| {
            let place = assembler.location(subject.span);
            Change {
                file: place.file,
                line: place.line,
                stack: if subject.stack.is_empty() { None } else { Some(fit(subject.stack)) },
                resource: fit(subject.resource),
                type_name: fit(subject.type_name),
                action: subject.action,
                certain: subject.is_certain,
                data: subject.data,
                when: details.when.into_iter().map(|(name, value)| (name, fit(value))).collect::<BTreeMap<_, _>>(),
                parameter_sets: assembler.set_names(&details.calls),
                regions: details.regions.into_iter().map(str::to_owned).collect(),
                because: details.causes.into_iter().map(cause).collect(),
            }
        };
        (all.into_iter().take(most).map(change).collect(), more)
    }
}

fn subject<'a>(comparison: &Comparison<'a>, fate: &Fate<'a>, action: Action, when: When) -> Subject {
    let resource = if action == Action::Remove { fate.old.unwrap_or(fate.resource()) } else { fate.resource() };
    let data = comparison.data_fate(fate, action, when).map(|(data, _)| data);
    let rank = match (data, action) {
        (Some(DataFate::Lost), _) => 0,
        (_, Action::Replace) => 1,
        (_, Action::Remove) => 2,
        (_, Action::Modify) => 3,
        (_, Action::Add) => 4,
    };
    Subject {
        rank,
        span: fate.new.map_or(fate.stack.anchor, |new| new.declaration.key_span),
        stack: fate.stack.label.to_owned(),
        resource: resource.name.to_owned(),
        type_name: resource.type_name.to_owned(),
        action,
        is_certain: !fate.is_in_doubt() && comparison.session.always_holds(Guard::ALWAYS, when.surely),
        data,
    }
}

/// They name properties and never their values, since a plan is posted where templates are not.
fn causes<'a>(comparison: &Comparison<'a>, fate: &Fate<'a>, action: Action) -> Vec<(String, Span, String)> {
    let twin = comparison.twin_of(fate);
    let key = fate.resource().declaration.key_span;
    let whole = |span, message: &str| vec![(String::new(), span, message.to_owned())];
    let of = |section: &str, difference: &Difference<'a>, message| {
        (pointer(section, &difference.path), comparison.cause(difference.old, difference.new), message)
    };
    let mut causes: Vec<_> = match (action, twin) {
        (Action::Add, Some(twin)) => whole(key, &format!("it is {} under a new logical id", quote(&twin.title()))),
        (Action::Remove, Some(twin)) => {
            whole(twin.resource().declaration.key_span, &format!("its logical id becomes {}", quote(&twin.title())))
        }
        (Action::Add | Action::Remove, None) => match comparison.switch_of(fate) {
            Some((span, _)) => {
                let state = if action == Action::Add { "true" } else { "false" };
                vec![("/Condition".to_owned(), span, format!("its condition becomes {state}"))]
            }
            None if fate.stack.anchor.file.is_previous() => whole(key, "nothing deploys its stack any more"),
            None => Vec::new(),
        },
        _ if fate.is_retyped() => {
            vec![("/Type".to_owned(), fate.resource().declaration.type_span, "its type changes".to_owned())]
        }
        (Action::Replace, _) => {
            let replacers = fate.differences.iter().filter(|(_, replaces)| replaces.is_possible()).take(MOST_CAUSES);
            replacers.map(|(it, replaces)| of("/Properties", it, comparison.why_replaced(it, *replaces))).collect()
        }
        (Action::Modify, _) => {
            let all = fate.differences.iter().map(|(it, _)| ("/Properties", it));
            let all = all.chain(fate.restated.iter().map(|it| ("", it))).take(MOST_CAUSES);
            all.map(|(section, it)| of(section, it, what_changes(it))).collect()
        }
    };
    if causes.is_empty() && action == Action::Replace {
        causes = whole(key, "SAM publishes it anew");
    } else if causes.is_empty() && action == Action::Modify {
        causes = whole(key, "its own resources or outputs change");
    }
    causes
}

fn what_changes(difference: &Difference) -> String {
    let name = quote(&difference.dotted());
    let is_sure = difference.when.surely.is_possible();
    let verb = if is_sure { "changes" } else { "may change" };
    match difference.follows {
        Some(other) => format!("{name} {verb} with {}", quote(other)),
        None if is_sure && difference.old.is_absent() => format!("{name} is set"),
        None if is_sure && difference.new.is_absent() => format!("{name} is no longer set"),
        None => format!("{name} {verb}"),
    }
}

impl Comparison<'_> {
    pub fn why_replaced(&self, difference: &Difference, replaces: When) -> String {
        let is_in_doubt = difference.when.surely.is_possible() && !replaces.surely.is_possible();
        let ending = if is_in_doubt { "AWS may not do" } else { "cannot be done" };
        format!("{}, which {ending} in place", what_changes(difference))
    }
}

fn pointer(section: &str, path: &[Key]) -> String {
    let steps = path.iter().map(|key| match key {
        Key::Name(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
        Key::Index(index) => format!("/{index}"),
    });
    section.to_owned() + &steps.collect::<String>()
}
