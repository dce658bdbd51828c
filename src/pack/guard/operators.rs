//! A clause with an operator, and the operators that have one side.

use cloudformation_guard_lang::exprs::{GuardAccessClause, QueryPart};
use cloudformation_guard_lang::values::CmpOperator;

use super::clauses::{Evaluation, Judged, Scope};
use super::compare::{Answer, integer};
use super::hit::{Hit, HitKind};
use super::outcome::{Outcome, Site, Truth};
use super::template::NULL;
use crate::eval::Data;
use crate::registry::Shape;
use crate::source::{self, ScalarType};

/// What one clause asks.
#[derive(Clone, Copy)]
pub struct Test<'r> {
    pub operator: CmpOperator,
    pub is_negated: bool,
    /// False with `some`.
    pub needs_all: bool,
    pub site: Site<'r>,
}

impl<'r> Evaluation<'r, '_> {
    pub fn access(&self, clause: &'r GuardAccessClause<'r>, scope: &Scope<'_, 'r>) -> Judged<Outcome<'r>> {
        let (access, parts) = (&clause.access_clause, clause.access_clause.query.query.as_slice());
        let test = Test {
            operator: access.comparator.0,
            is_negated: access.comparator.1 != clause.negation,
            needs_all: access.query.match_all,
            site: Site { line: access.location.line, message: access.custom_message.as_deref() },
        };
        let mut left = self.subjects(&access.query, scope)?;
        let mut right = access.compare_with.as_ref().map(|right| self.operand(right, scope)).transpose()?;
        let sides = std::iter::once(&mut left).chain(&mut right);
        let unfit: Vec<_> = sides.flat_map(|hits| hits.extract_if(.., |hit| hit.kind == HitKind::Unfit)).collect();
        let outcome = match (&right, parts) {
            (Some(right), _) => self.binary(test, &left, right, scope)?,
            (None, [.., QueryPart::Filter(..) | QueryPart::MapKeyFilter(..)])
                if test.operator == CmpOperator::Empty =>
            {
                self.is_nothing_selected(test, left, scope, |hit| self.logic.not(exists(hit)))?
            }
            (None, [only]) if test.operator == CmpOperator::Empty && only.is_variable() => {
                self.is_nothing_selected(test, left, scope, |hit| self.is_written_empty(hit))?
            }
            (None, _) => {
                self.each(&left, test.needs_all, |hit| Ok(self.ask(test, hit, self.unary(test.operator, hit))))?
            }
        };
        if unfit.is_empty() {
            return Ok(outcome);
        }
        let mut outcomes: Vec<_> = unfit.iter().map(|&hit| self.logic.check(test.site, hit, Truth::FALSE)).collect();
        outcomes.push(self.logic.only_if(self.logic.not(self.logic.any_of(&unfit)), outcome));
        Ok(self.logic.all(outcomes))
    }

    /// The clause's outcome for one value.
    pub fn ask(&self, test: Test<'r>, hit: Hit<'r>, answer: impl Into<Answer>) -> Outcome<'r> {
        // Rules tell a reference from a literal by `!is_string`, whatever it refers to.
        let is_reference = test.operator == CmpOperator::IsString && test.is_negated && hit.is_computed();
        let holds = if is_reference { Truth::TRUE } else { self.verdict(answer.into(), test.is_negated) };
        self.logic.check(test.site, hit, holds)
    }

    /// Where the hit is there and leads somewhere.
    pub fn presence(&self, hit: Hit) -> Truth {
        self.logic.and(hit.when, exists(hit))
    }

    fn unary(&self, operator: CmpOperator, hit: Hit<'r>) -> Truth {
        let value = hit.value;
        let holds = match (operator, value.data) {
            (CmpOperator::Exists, _) => return exists(hit),
            (_, Data::Absent) => Some(operator == CmpOperator::Empty),
            _ if hit.is_opaque() => None,
            (CmpOperator::Empty, Data::List(_) | Data::Map { .. }) => {
                let children = self.children(hit.under(Truth::TRUE)).into_iter();
                return self.logic.not(self.logic.any(children.map(|child| self.presence(child))));
            }
            (CmpOperator::Empty, Data::Scalar(scalar)) => Some(scalar.text.is_empty()),
            (CmpOperator::Empty, _) if value.least_length() > 0 || self.stack.target(value).is_some() => Some(false),
            (CmpOperator::IsMap, _) if hit.is_computed() => Some(true),
            (CmpOperator::IsMap | CmpOperator::IsList, _) if value.shape() == Shape::Any => None,
            (CmpOperator::IsMap, _) => Some(value.shape() == Shape::Map),
            (CmpOperator::IsList, _) => Some(value.shape() == Shape::List),
            (CmpOperator::IsNull, data) => Some(matches!(data, Data::Scalar(NULL))),
            // A dynamic reference is written as a string.
            (CmpOperator::IsString, Data::Unknown(_)) if hit.expression().is_some_and(|node| node.text().is_some()) => {
                Some(true)
            }
            (_, Data::Unknown(_) | Data::Built(_)) => None,
            (CmpOperator::IsString, Data::Scalar(scalar)) => Some(scalar.ty == ScalarType::String),
            (CmpOperator::IsBool, _) => Some(value.boolean().is_some()),
            (CmpOperator::IsInt, _) => Some(integer(value).is_some()),
            (CmpOperator::IsFloat, _) => Some(value.number().is_some() && integer(value).is_none()),
            _ => Some(false),
        };
        holds.map_or_else(|| Truth::unknown(value), Truth::of)
    }

    /// `when %names !empty` is how a rule says that it applies, so no parameter's value may make it false.
    fn is_written_empty(&self, hit: Hit<'r>) -> Truth {
        match hit.written.map(|node| node.kind) {
            Some(source::Kind::Map([_, ..]) | source::Kind::List([_, ..])) if hit.is_found() => Truth::FALSE,
            Some(source::Kind::Scalar(scalar)) => Truth::of(scalar.text.is_empty()),
            _ => self.unary(CmpOperator::Empty, hit),
        }
    }

    /// `empty` of a variable or a filter holds also where it has no results.
    fn is_nothing_selected(
        &self,
        test: Test<'r>,
        mut hits: Vec<Hit<'r>>,
        scope: &Scope<'_, 'r>,
        is_empty: impl Fn(Hit<'r>) -> Truth,
    ) -> Judged<Outcome<'r>> {
        self.prefer_written(&mut hits);
        let selected = self.each(&hits, test.needs_all, |hit| Ok(self.ask(test, hit, is_empty(hit))))?;
        let void = scope.this.under(self.logic.not(self.logic.any_of(&hits)));
        let mut outcome = self.logic.all(vec![selected, self.ask(test, void, true)]);
        if outcome.failures.is_empty() {
            outcome.passes = Truth::TRUE;
        }
        Ok(outcome)
    }
}

fn exists(hit: Hit) -> Truth {
    if hit.is_opaque() { Truth::unknown(hit.value) } else { Truth::of(hit.is_found()) }
}
