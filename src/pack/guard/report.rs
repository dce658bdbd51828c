//! Runs rules on a stack, and turns their failures into findings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{Evaluation, Scope, Stop};
use super::outcome::{Failure, Logic};
use super::serverless::Serverless;
use super::tags::Tagger;
use super::template::Parts;
use super::{GUARD_RULE, GuardFile};
use crate::budget::Refusal;
use crate::catalogue::Constraint;
use crate::catalogue::evidence::UNPROVEN;
use crate::deployment::StackTags;
use crate::rules::StackCx;
use crate::words::quote;

/// Runs rules, each given by its name and its file. With `tags`, the resources that take tags have these too.
pub fn judge<'p, 'a>(
    rules: impl Iterator<Item = (&'p str, &'p GuardFile)>,
    cx: &StackCx<'a>,
    tags: Option<&StackTags<'a>>,
) -> Result<(), Refusal> {
    let rules: Vec<_> = rules.collect();
    if rules.is_empty() {
        return Ok(());
    }
    let stack = &cx.stack;
    let (mut parts, mut serverless) = (Parts::new(stack), Serverless::new(stack));
    if let Some(tags) = tags {
        let tagger = Tagger { stack, tags };
        tagger.hand_on(&mut parts.resources, false);
        tagger.hand_on(&mut serverless.written, true);
        stack.session.proceed()?;
    }
    let now = cx.as_of.duration_since(Date::constant(1970, 1, 1)).as_secs();
    let mut rules: Vec<_> = rules.into_iter().map(|(name, file)| (name, file, serverless.view(file, name))).collect();
    // The rules of one file share its variables, if they see the same resources.
    rules.sort_by(|(_, a, a_view), (_, b, b_view)| (a_view, &a.name, &a.digest).cmp(&(b_view, &b.name, &b.digest)));
    for rules in rules.chunk_by(|(.., a), (.., b)| a == b) {
        let input = &parts.input(stack, &serverless, &rules[0].2);
        for rules in rules.chunk_by(|(_, a, _), (_, b, _)| std::ptr::eq(*a, *b)) {
            let (file, made, (outcomes, captures)) = (rules[0].1, &typed_arena::Arena::new(), Default::default());
            let evaluation =
                Evaluation { stack, logic: Logic(cx.guards()), file, input, made, now, outcomes, captures };
            let scope = Scope::new(input.root, &file.rules().assignments, None);
            for (name, ..) in rules {
                let mut failures = evaluation.failures(name, &scope)?;
                serverless.drop_echoes(&mut failures, cx.guards());
                evaluation.report(name, failures);
            }
        }
    }
    Ok(())
}

impl<'r> Evaluation<'r, '_> {
    fn failures(&self, name: &str, scope: &Scope<'_, 'r>) -> Result<Vec<Failure<'r>>, Refusal> {
        let Some(rule) = self.file.rule(name) else { return Ok(Vec::new()) };
        // All that a panic can leave half done belongs to this request, which ends with it.
        let panicked = |_| Err(Stop::Broken("it panicked on a value in this request".to_owned()));
        match catch_unwind(AssertUnwindSafe(|| self.named_rule(&rule.rule_name, scope))).unwrap_or_else(panicked) {
            Ok(outcomes) => Ok(outcomes.iter().flat_map(|outcome| outcome.failures.clone()).collect()),
            Err(Stop::Refused(refusal)) => Err(refusal),
            Err(Stop::Broken(cause)) => {
                Err(Refusal::BrokenRule(format!("Guard rule `{name}` in {} could not run: {cause}", self.file.name)))
            }
        }
    }

    fn report(&self, name: &str, mut failures: Vec<Failure>) {
        // A missing key fails every clause below it. A place is reported again only for a message that is new there.
        failures.sort_by_key(|failure| failure.messages.is_empty());
        let mut reported: FxHashMap<_, FxHashSet<&str>> = FxHashMap::default();
        for failure in &failures {
            let Failure { value, when, .. } = *failure;
            if when.surely.is_possible() {
                let place = (value.span, value.name, when.surely);
                let is_first = !reported.contains_key(&place);
                let heard = reported.entry(place).or_default();
                if is_first || failure.messages.iter().any(|message| !heard.contains(message)) {
                    heard.extend(&failure.messages);
                    self.report_failure(name, failure);
                }
            }
            if let Some(span) = when.doubt
                && !self.stack.guards().implies(value.guard, when.surely)
            {
                let reason = format!("rule `{name}` rests on a value that is secret or not known before deployment");
                self.stack.session.sink.unchecked(span, reason);
            }
        }
    }

    /// The value is not quoted: a rule against plain passwords would repeat them.
    fn report_failure(&self, name: &str, failure: &Failure) {
        let Failure { value, when, line, .. } = *failure;
        let subject = if value.name.is_empty() { "the template".to_owned() } else { quote(value.name) };
        let clause = quote(self.file.clause_at(line));
        let fact = if failure.is_unfit {
            format!("a function cannot take the value of {subject}, which the rule needs for {clause}")
        } else if value.is_absent() {
            format!("{subject} is missing, but the rule needs {clause}")
        } else {
            format!("{subject} does not meet {clause}")
        };
        let source = format!("{}, line {line}", self.file.name);
        let (mut violations, fixes): (Vec<_>, Vec<_>) = failure.messages.iter().map(|text| split_message(text)).unzip();
        violations.retain(|violation| !violation.is_empty());
        let fixes: String = fixes.into_iter().flatten().map(|fix| fix + ". ").collect();
        let (message, help) = if violations.is_empty() {
            (fact, format!("{fixes}It is the pack's own rule, in {source}."))
        } else {
            (violations.join("; "), format!("{fixes}Here {fact} ({source})."))
        };
        self.stack.report(&GUARD_CLAUSE, value, message).only_if(when.surely).help(help).own_name =
            Some(name.to_owned());
    }
}

/// It is in no catalogue, and reports do not name it.
static GUARD_CLAUSE: Constraint = Constraint::new(&GUARD_RULE, "clause", UNPROVEN);

/// Guard's custom is `Violation: …` on one line and `Fix: …` on the next. Control Tower writes `[FIX]: …`.
pub fn split_message(message: &str) -> (String, Option<String>) {
    let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_owned();
    let parts = message.split_once("Fix:").or_else(|| message.split_once("[FIX]:"));
    let (violation, fix) = parts.map_or((message, None), |(violation, fix)| (violation, Some(fix)));
    (tidy(violation.trim_start().trim_start_matches("Violation:")), fix.map(tidy))
}
