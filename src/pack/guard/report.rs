//! Runs rules on a stack, and turns their failures into findings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::clauses::{Run, Scope, Stop};
use super::outcome::{Failure, Logic, Outcome};
use super::{GUARD_RULE, GuardFile, template};
use crate::budget::Refusal;
use crate::report::words::quote;
use crate::rules::Cx;

/// Runs rules, each given by its name and its file.
pub fn judge<'p>(rules: impl Iterator<Item = (&'p str, &'p GuardFile)>, cx: &Cx) -> Result<(), Refusal> {
    let mut rules: Vec<_> = rules.collect();
    if rules.is_empty() {
        return Ok(());
    }
    let document = template::document(&cx.stack);
    let now = cx.as_of.duration_since(Date::constant(1970, 1, 1)).as_secs();
    // The rules of one file share its variables.
    rules.sort_by_key(|(_, file)| (&file.name, &file.digest));
    for rules in rules.chunk_by(|(_, a), (_, b)| std::ptr::eq(*a, *b)) {
        let (file, (outcomes, captures)) = (rules[0].1, Default::default());
        let run = Run { stack: &cx.stack, logic: Logic(cx.guards()), file, now, outcomes, captures };
        let scope = Scope::new(document, &file.rules().assignments, None);
        rules.iter().try_for_each(|(name, _)| run.judge(name, &scope))?;
    }
    Ok(())
}

impl<'r> Run<'r, '_> {
    fn judge(&self, name: &str, scope: &Scope<'_, 'r>) -> Result<(), Refusal> {
        let rule = self.file.rules().guard_rules.iter().find(|rule| self.file.name_of(rule) == name);
        let outcome = || rule.map_or(Ok(Outcome::SKIP), |rule| self.named_rule(&rule.rule_name, scope));
        // All that a panic can leave half done belongs to this request, which ends with it.
        let panicked = |_| Err(Stop::Broken("it panicked on a value in this request".to_owned()));
        match catch_unwind(AssertUnwindSafe(outcome)).unwrap_or_else(panicked) {
            Ok(outcome) => self.report(name, outcome.failures),
            Err(Stop::Refused(refusal)) => return Err(refusal),
            Err(Stop::Broken(cause)) => {
                return Err(Refusal::BrokenRule(format!(
                    "Guard rule `{name}` in {} could not run: {cause}",
                    self.file.name
                )));
            }
        }
        Ok(())
    }

    fn report(&self, name: &str, mut failures: Vec<Failure>) {
        // A missing key fails every clause below it. One with the author's own message speaks for all.
        failures.sort_by_key(|failure| failure.message.is_none());
        let mut told = FxHashSet::default();
        for failure in failures {
            let Failure { value, when, .. } = failure;
            if when.surely.is_possible() && told.insert((value.span, value.name, when.surely)) {
                self.report_failure(name, failure);
            }
            if let Some(span) = when.doubt.filter(|_| !self.stack.guards().implies(value.guard, when.surely)) {
                let reason = format!("rule `{name}` rests on a value that is secret or not known before deployment");
                self.stack.session.sink.unchecked(span, reason);
            }
        }
    }

    /// The value is not quoted: a rule against plain passwords would repeat them.
    fn report_failure(&self, name: &str, Failure { value, when, line, message }: Failure) {
        let subject = if value.name.is_empty() { "the template".to_owned() } else { quote(value.name) };
        let clause = quote(self.file.clause_at(line));
        let fact = match value.is_absent() {
            true => format!("{subject} is missing, but the rule needs {clause}"),
            false => format!("{subject} does not meet {clause}"),
        };
        let source = format!("{}, line {line}", self.file.name);
        let (message, help) = match message.map(split_message).filter(|(violation, _)| !violation.is_empty()) {
            Some((violation, Some(fix))) => (violation, format!("{fix}. Here {fact} ({source}).")),
            Some((violation, None)) => (violation, format!("Here {fact} ({source}).")),
            None => (fact, format!("It is the pack's own rule, in {source}.")),
        };
        self.stack.report(&GUARD_RULE, value, message).only_if(when.surely).help(help).own_name = Some(name.to_owned());
    }
}

/// Guard's custom is `Violation: …` on one line and `Fix: …` on the next.
fn split_message(message: &str) -> (String, Option<String>) {
    let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_owned();
    let (violation, fix) =
        message.split_once("Fix:").map_or((message, None), |(violation, fix)| (violation, Some(fix)));
    (tidy(violation.trim_start().trim_start_matches("Violation:")), fix.map(tidy))
}
