//! From a mistake and the guard under which it holds to a finding, with its severity and its `when`.
//!
//! A mistake is an error if it holds whenever its line is reached, and a warning if only for some values.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Data, Guard, Stack, Value};
use crate::catalogue::{Category, Constraint, Severity};
use crate::diagnostic::{Diagnostic, EchoOf};
use crate::source::Span;
use crate::words::shortened;

/// What a finding is reckoned to cost beside its own size, so that the evaluation budget bounds their number too.
const FINDING_BYTES: usize = 512;

const LONGEST_KEY: usize = 128;

/// A value's identity: its expression and its key, since all that a map lacks has the map's span.
type Subject = (Span, u64);

fn subject(span: Span, name: &str) -> Subject {
    (span, FxBuildHasher.hash_one(name))
}

struct Verdict {
    diagnostic: Diagnostic,
    /// The expression at which the mistake shows.
    site: Subject,
    failing: Guard,
    reach: Guard,
    /// The values that the finding rests on. If another rule has faulted one, this is the same mistake.
    premises: SmallVec<[Subject; 2]>,
    /// The value that the finding faults.
    blamed: Option<Subject>,
    /// It gives way to any other error on its value.
    is_generic: bool,
    /// Where the value or its parts were written, if other expressions may read them there too.
    shared: SmallVec<[Span; 1]>,
}

impl Verdict {
    /// The same for one rule's findings on the alternatives of one value.
    fn key(&self) -> (u64, Subject) {
        (FxBuildHasher.hash_one(self.diagnostic.id()), self.site)
    }
}

/// What has been said of one place under one rule.
struct Reported {
    /// The first diagnostic.
    index: usize,
    failing: Guard,
    /// The alternatives that fail too, and got no diagnostic of their own.
    others: usize,
}

#[derive(Default)]
pub(super) struct Verdicts(RefCell<Vec<Verdict>>);

/// A finding that is filed when it is dropped, if all that it rests on can hold at once. Call its own
/// methods first, then those of [`Diagnostic`]: `cx.report(&RULE, a, "…").given(b).help("…");`
pub struct Draft<'s, 'a> {
    stack: &'s Stack<'a>,
    verdict: Verdict,
}

impl<'a> Stack<'a> {
    /// A finding on a value, at the place where the value was written.
    pub fn report(&self, rule: &'static Constraint, value: Value, message: impl Into<String>) -> Draft<'_, 'a> {
        let mut draft = self.report_use(rule, value, message);
        if let Some(origin) = value.origin {
            let used = std::mem::replace(&mut draft.span, origin);
            draft.related(
                used,
                if value.name.is_empty() { "used here".to_owned() } else { format!("used here, for `{}`", value.name) },
            );
        }
        for origin in value.part_origins().take(3) {
            draft.related(origin, "part of the value comes from here");
        }
        draft
    }

    /// A finding on the expression that gives a value, wherever that was written: for a wrong type, or
    /// for a property that should not be there at all.
    pub fn report_use(&self, rule: &'static Constraint, value: Value, message: impl Into<String>) -> Draft<'_, 'a> {
        let mut draft = self.report_at(rule, self.place(value), value.reach, message);
        let own = subject(value.span, value.name);
        if value.is_absent() {
            draft.lacking = Some(shortened(value.name, LONGEST_KEY).into());
        }
        // A list or a map may hold any number of mistakes.
        if !matches!(value.data, Data::List(_) | Data::Map { .. }) {
            draft.verdict.premises.push(own);
            draft.verdict.blamed = Some(own);
        }
        draft.verdict.site = own;
        draft.verdict.failing = value.guard;

        draft.verdict.shared.extend(value.origin.into_iter().chain(value.part_origins()));
        draft
    }

    /// Like [`Stack::report`], but one of several alternatives is reported where it is used. So the dozens of
    /// values that a parameter allows make one finding.
    pub fn report_choice(&self, rule: &'static Constraint, value: Value, message: impl Into<String>) -> Draft<'_, 'a> {
        if value.guard == value.reach {
            return self.report(rule, value, message);
        }
        let mut draft = self.report_use(rule, value, message);
        if let Some(origin) = value.origin {
            draft.related(origin, "the value comes from here");
        }
        draft
    }

    /// A finding on a place that is no value, and is reached under `reach`.
    pub fn report_at(
        &self,
        rule: &'static Constraint,
        span: Span,
        reach: Guard,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        let mut diagnostic = Diagnostic::new(rule, span, message);
        if let (Some(index), None) = (self.checked.get(), self.current.get()) {
            diagnostic.resource = Some(self.template.resources[index].id());
        }
        Draft {
            stack: self,
            verdict: Verdict {
                diagnostic,
                site: subject(span, ""),
                failing: reach,
                reach,
                premises: SmallVec::new(),
                blamed: None,
                is_generic: false,
                shared: SmallVec::new(),
            },
        }
    }

    /// Whether `reach` can hold, and `failing` then does too, for the values that `Rules` let through.
    fn holds_wherever(&self, reach: Guard, failing: Guard) -> bool {
        !self.session.always_holds(reach, Guard::NEVER) && self.session.always_holds(reach, failing)
    }

    /// Of the values that `own` clashes with, each with the guard under which it does, the one that makes the surest
    /// finding. None if no clash can happen.
    pub fn surest_clash<T>(
        &self,
        own: Value,
        rivals: impl Iterator<Item = (T, Value<'a>, Guard)>,
    ) -> Option<(T, Guard)> {
        let possible = rivals.filter(|&(_, _, both)| self.holds_wherever(both, both));
        let is_unsure = |&(_, rival, both): &(T, Value, Guard)| {
            !self.holds_wherever(own.reach, both) && !self.holds_wherever(rival.reach, both)
        };
        possible.min_by_key(is_unsure).map(|(rival, _, both)| (rival, both))
    }

    /// A block of many lines is pointed at by its key.
    pub fn place(&self, value: Value) -> Span {
        let is_block = matches!(value.data, Data::List(_) | Data::Map { .. }) && value.origin.is_none();
        let is_literal = || {
            !["!", "Fn::", "Ref"].iter().any(|call| {
                self.files().text(value.span).trim_start_matches(['{', '"', ' ', '\n', '\r']).starts_with(call)
            })
        };
        if is_block && self.files().text(value.span).contains('\n') && is_literal() {
            value.key_span
        } else {
            value.span
        }
    }

    /// Grows with each finding, and with each note of what was not judged.
    pub fn amount_said(&self) -> usize {
        self.verdicts.0.borrow().len() + self.session.sink.bytes()
    }

    /// Grades all that has been reported on this stack. Call it once, last.
    pub fn conclude(&self) -> Vec<Diagnostic> {
        self.report_cycles();
        let (guards, assumed) = (self.guards(), self.session.assumed.get());
        let verdicts = self.with_echoes_marked(self.verdicts.0.take());
        // If every alternative of a value fails, the value always does.
        let mut failures = FxHashMap::default();
        for verdict in &verdicts {
            let any = failures.entry(verdict.key()).or_insert(Guard::NEVER);
            *any = guards.or(*any, verdict.failing);
        }
        let mut reported: FxHashMap<_, Reported> = FxHashMap::default();
        let mut diagnostics = Vec::new();
        for verdict in verdicts {
            let key = verdict.key();
            let Verdict { mut diagnostic, failing, reach, .. } = verdict;
            let is_certain = guards.implies(guards.and(reach, assumed), failures[&key])
                && (!guards.is_spent() || failing == Guard::ALWAYS);
            let earlier = reported.entry((key, diagnostic.span, diagnostic.echo_of.is_some())).or_insert(Reported {
                index: diagnostics.len(),
                failing: Guard::NEVER,
                others: 0,
            });
            // One place that fails for several values is one mistake.
            let is_other_alternative =
                earlier.failing.is_possible() && !guards.and(earlier.failing, failing).is_possible();
            earlier.failing = guards.or(earlier.failing, failing);
            if is_other_alternative {
                earlier.others += usize::from(
                    !is_certain
                        && diagnostics
                            .get(earlier.index)
                            .is_some_and(|first: &Diagnostic| first.message != diagnostic.message),
                );
                continue;
            }
            diagnostic.when = guards.example(if is_certain { reach } else { failing });
            if !self.session.charge(diagnostic.when.iter().map(|(name, value)| name.len() + value.len()).sum()) {
                break;
            }
            diagnostic.at_most(if is_certain { Severity::Error } else { Severity::Warning });
            diagnostics.push(diagnostic);
        }
        for Reported { index, others, .. } in reported.into_values().filter(|reported| reported.others > 0) {
            diagnostics[index].message += &format!(
                ", and {} likewise",
                if others == 1 { "one other value fails".to_owned() } else { format!("{others} other values fail") }
            );
        }
        diagnostics
    }

    /// Drops what cannot happen, and marks what only follows from a value that an earlier rule has faulted.
    fn with_echoes_marked(&self, mut verdicts: Vec<Verdict>) -> Vec<Verdict> {
        let guards = self.guards();
        let mut faulted: FxHashMap<Subject, (EchoOf, Guard)> = FxHashMap::default();
        verdicts.retain(|verdict| guards.and(verdict.failing, self.session.assumed.get()).is_possible());
        verdicts.sort_by_key(|verdict| verdict.is_generic);
        for verdict in &mut verdicts {
            let (rule, Diagnostic { severity, span, .. }) = (verdict.diagnostic.rule(), &verdict.diagnostic);
            let (severity, span) = (*severity, *span);
            // What a team forbids, or AWS has retired, is a mistake of its own.
            if matches!(rule.category, Category::Lifecycle | Category::Security | Category::Policy) {
                continue;
            }
            let mut causes = verdict.premises.iter().filter_map(|premise| faulted.get(premise));
            let cause = causes.find(|(cause, guard)| cause.rule != rule.id && guards.implies(verdict.failing, *guard));
            verdict.diagnostic.echo_of = cause.map(|&(cause, _)| cause);
            if let (None, Some(blamed), Severity::Error) = (verdict.diagnostic.echo_of, verdict.blamed, severity) {
                let (_, guard) = faulted.entry(blamed).or_insert((EchoOf { rule: rule.id, span }, Guard::NEVER));
                *guard = guards.or(*guard, verdict.failing);
            }
        }
        verdicts
    }
}

impl Draft<'_, '_> {
    /// The mistake needs this other value too, and so holds only where both apply.
    pub fn given(&mut self, other: Value) -> &mut Self {
        self.verdict.premises.push(subject(other.span, other.name));
        if !other.is_absent() {
            let place = other.origin.unwrap_or_else(|| self.stack.place(other));
            self.related(place, format!("`{}` is set here", other.name));
        }
        self.only_if(other.guard)
    }

    pub fn only_if(&mut self, guard: Guard) -> &mut Self {
        self.verdict.failing = self.stack.guards().and(self.verdict.failing, guard);
        self
    }

    /// A clash is the other side's mistake too, so it is certain if it holds whenever either is reached. Without this
    /// the order of the two would decide. Call it after the guards are given.
    pub fn clashes_with(&mut self, other: Value) -> &mut Self {
        let Verdict { reach, failing, .. } = self.verdict;
        if !self.stack.holds_wherever(reach, failing) && self.stack.holds_wherever(other.reach, failing) {
            self.verdict.reach = other.reach;
        }
        self
    }

    /// It cannot say why the value is wrong, so a later rule that can is heard in its place.
    pub fn generic(&mut self) -> &mut Self {
        self.verdict.is_generic = true;
        self
    }

    /// Points at another span, such as the value's key.
    pub fn at(&mut self, span: Span) -> &mut Self {
        self.span = span;
        self
    }

    /// The mistake accounts for this value too, so that no later rule faults it.
    pub fn explains(&mut self, other: Value) -> &mut Self {
        self.verdict.blamed = Some(subject(other.span, other.name));
        self
    }
}

impl Deref for Draft<'_, '_> {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.verdict.diagnostic
    }
}

impl DerefMut for Draft<'_, '_> {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.verdict.diagnostic
    }
}

impl Drop for Draft<'_, '_> {
    fn drop(&mut self) {
        let Verdict { diagnostic, failing, premises, shared, .. } = &mut self.verdict;
        if !failing.is_possible() || !self.stack.session.charge(FINDING_BYTES + diagnostic.trim()) {
            return;
        }
        // To edit a value that others read is unsafe, unless its own parameter refuses it.
        let changes_shared = diagnostic.patch.as_ref().is_some_and(|patch| shared.iter().any(|&it| patch.touches(it)));
        if changes_shared && diagnostic.rule().category != Category::Parameters {
            diagnostic.needs_a_look();
        }
        let (diagnostic, premises) = (diagnostic.take(), std::mem::take(premises));
        let verdict = Verdict { diagnostic, premises, shared: SmallVec::new(), ..self.verdict };
        self.stack.verdicts.0.borrow_mut().push(verdict);
    }
}
