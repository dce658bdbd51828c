//! The requirements that hold values against each other, or against the place where the stack is.

use super::judge::Application;
use super::when::is_among;
use super::when::is_set;
use super::{Path, Words, dotted};
use crate::diagnostic::REGIONS;
use crate::eval::{Guard, Value};
use crate::rules::api::arn::{Arn, Outline, has_wildcard, is_account_id};
use crate::rules::api::cases::cases;
use crate::rules::api::clash::repeats;
use crate::words::{any_of, quote};

impl<'v> Application<'_, '_, 'v> {
    pub fn agree(&self, first: Path, second: Path, is_equal: bool) {
        for ours in self.owner.present(first) {
            let is_wrong = |theirs: &Value| {
                if is_equal {
                    ours.text().zip(theirs.text()).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b))
                } else {
                    ours.is_same(theirs)
                }
            };
            for theirs in self.owner.present(second).into_iter().filter(is_wrong) {
                let (name, other) = (dotted(first), dotted(second));
                let message = if is_equal {
                    format!("`{name}` is {}, but must equal `{other}`, which is {}", ours.shown(), theirs.shown())
                } else {
                    format!("`{name}` is {}, but must differ from `{other}`", ours.shown())
                };
                let mut finding = self.cx.report_choice(self.constraint, ours, message);
                finding.given(theirs);
                self.file(finding, ours);
            }
        }
    }

    pub fn unique(&self, path: Path) {
        for clash in repeats(self.cx, &self.owner, path) {
            let message = format!("`{}` has {} twice", dotted(path), clash.value.shown());
            self.file(clash.report(self.cx, self.constraint, message), clash.value);
        }
    }

    /// The list that a path goes through, or else its owner.
    fn list_of(&self, path: Path) -> Value<'v> {
        let lists = self.owner.at(path.split("/*").next().unwrap_or(path));
        if let [only] = lists[..] { only } else { self.owner }
    }

    pub fn include(&self, path: Path, words: Words) {
        let (guards, values) = (self.cx.guards(), self.owner.at(path));
        let candidates = values.iter().filter(|value| !value.is_absent() && is_among(value, words) != Some(false));
        let lacking = guards.without(self.owner.guard, guards.any(candidates.map(|value| value.guard)));
        if lacking.is_possible() {
            let list = self.list_of(path);
            let message = format!("`{}` needs an entry that is {}", dotted(path), any_of(words));
            let mut finding = self.cx.report_use(self.constraint, list, message);
            finding.only_if(lacking);
            self.file(finding, list);
        }
    }

    pub fn count(&self, path: Path, words: Words, most: usize) {
        let (guards, mut values) = (self.cx.guards(), self.owner.present(path));
        values.retain(|value| if words.is_empty() { is_set(value) } else { is_among(value, words) == Some(true) });
        if values.len() <= most {
            return;
        }
        // By their number, when at least so many of the values so far are there.
        let mut reached = vec![Guard::NEVER; most + 1];
        reached[0] = Guard::ALWAYS;
        for value in self.cx.session.budget.until_stopped(values) {
            let too_many = guards.and(reached[most], value.guard);
            if too_many.is_possible() {
                let kind = if words.is_empty() { "set".to_owned() } else { any_of(words) };
                let times = if most == 1 { "once".to_owned() } else { format!("{most} times") };
                let message = format!("`{}` may be {kind} only {times}", dotted(path));
                let mut finding = self.cx.report_use(self.constraint, value, message);
                finding.only_if(too_many);
                return self.file(finding, value);
            }
            for number in (1..=most).rev() {
                reached[number] = guards.or(reached[number], guards.and(reached[number - 1], value.guard));
            }
        }
    }

    pub fn sum(&self, path: Path, least: f64, most: f64) {
        /// Tenths do not add up exactly.
        const SLACK: f64 = 1e-9;
        for case in cases(self.cx, self.owner, &[path]) {
            let mut terms = case.at(path);
            terms.retain(|term| !term.is_absent());
            let Some(total) = terms.iter().map(Value::number).sum::<Option<f64>>() else { continue };
            if terms.is_empty() || (least - SLACK..=most + SLACK).contains(&total) {
                continue;
            }
            let bound = if least == most {
                format!("{most}")
            } else if total < least {
                format!("at least {least}")
            } else {
                format!("at most {most}")
            };
            let total = (total / SLACK).round() / SLACK.recip().round();
            let message = format!("`{}` adds up to {total}, but must add up to {bound}", dotted(path));
            let list = self.list_of(path);
            let mut finding = self.cx.report_use(self.constraint, list, message);
            finding.only_if(case.guard);
            self.file(finding, list);
        }
    }

    fn arns(&self, path: Path) -> impl Iterator<Item = (Value<'v>, Arn<'v>)> {
        self.owner.present(path).into_iter().filter_map(|value| Some((value, Outline::of(value)?.arn()?)))
    }

    pub fn own_region(&self, path: Path) {
        let Some(own) = self.cx.region() else { return };
        for (value, arn) in self.arns(path) {
            if let Some(region) = arn.region.filter(|it| !it.is_empty() && !has_wildcard(it) && *it != own.name()) {
                let (name, region) = (value.name, quote(region));
                let message = format!("`{name}` is in {region}, but must be in the stack's region, {REGIONS}");
                self.file(self.cx.report(self.constraint, value, message), value);
            }
        }
    }

    pub fn own_account(&self, path: Path) {
        let Some(own) = self.cx.environment.account_id else { return };
        for (value, arn) in self.arns(path) {
            if let Some(account) = arn.account.filter(|account| is_account_id(account) && *account != own) {
                let message = format!("`{}` is in the account {account}, but must be in the stack's own", value.name);
                self.file(self.cx.report(self.constraint, value, message), value);
            }
        }
    }
}
