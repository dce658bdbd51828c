//! One value against another. CloudFormation passes every scalar as text, so `"true"` equals `true` and `"22"` equals
//! `22`.

use std::cmp::Ordering;

use cloudformation_guard_lang::path_value::{Path, PathAwareValue as Literal, compare_eq};
use cloudformation_guard_lang::values::CmpOperator;

use super::clauses::{Evaluation, Judged, Stop};
use super::hit::{Hit, HitKind};
use super::outcome::Truth;
use super::template::NULL;
use crate::eval::{Data, Source, Value};
use crate::source::{Node, Scalar, ScalarType};

const RESOLVE: &str = "{{resolve:";

#[derive(Clone, Copy)]
pub struct Answer {
    pub holds: Truth,
    /// Such as a map and a string. In Guard both `==` and `!=` then fail.
    pub is_incomparable: Truth,
}

impl Answer {
    pub const INCOMPARABLE: Self = Self { holds: Truth::FALSE, is_incomparable: Truth::TRUE };

    fn unknown(cause: Value) -> Self {
        Truth::unknown(cause).into()
    }
}

impl From<Truth> for Answer {
    fn from(holds: Truth) -> Self {
        Self { holds, is_incomparable: Truth::FALSE }
    }
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        Truth::of(holds).into()
    }
}

impl<'r> Evaluation<'r, '_> {
    /// Where a clause passes that asks this, or with `is_negated` the opposite.
    pub fn verdict(&self, answer: Answer, is_negated: bool) -> Truth {
        let holds = if is_negated { self.logic.not(answer.holds) } else { answer.holds };
        self.logic.without(holds, answer.is_incomparable)
    }

    pub fn equal(&self, left: Hit<'r>, right: Hit<'r>) -> Judged<Answer> {
        match (left.literal, right.literal) {
            (Some(Literal::Regex((_, a))), Some(Literal::Regex((_, b)))) => return Ok((a == b).into()),
            (_, Some(Literal::Regex((_, pattern)))) => return self.matches(left, pattern),
            (Some(Literal::Regex((_, pattern))), _) => return self.matches(right, pattern),
            (_, Some(range @ (Literal::RangeInt(_) | Literal::RangeFloat(_) | Literal::RangeChar(_)))) => {
                return Ok(on_scalar(left.value, |scalar| within(scalar, left.value.number(), range)));
            }
            _ => {}
        }
        for (call, other) in [(left, right), (right, left)] {
            if other.is_computed()
                && self.is_call(call)
                && let Some(written) = self.as_written(other)
            {
                return self.equal(written, call);
            }
        }
        Ok(match (left.value.data, right.value.data) {
            (Data::Absent, _) | (_, Data::Absent) => Answer::INCOMPARABLE,
            (Data::Scalar(_), Data::Scalar(_)) => equal_scalars(left.value, right.value),
            (Data::List(_), Data::List(_)) => self.equal_lists(left, right)?,
            (Data::Map { .. }, Data::Map { .. }) => self.equal_maps(left, right)?,
            (Data::Unknown(_) | Data::Built(_), _) => equal_unknown(left, right),
            (_, Data::Unknown(_) | Data::Built(_)) => equal_unknown(right, left),
            _ => Answer::INCOMPARABLE,
        })
    }

    /// Whether it is a map such as `{Ref: 'Key'}`.
    fn is_call(&self, hit: Hit<'r>) -> bool {
        let is_function = |member: &Hit| member.value.name == "Ref" || member.value.name.starts_with("Fn::");
        hit.value.members().is_some() && !hit.is_computed() && self.children(hit).first().is_some_and(is_function)
    }

    fn equal_lists(&self, left: Hit<'r>, right: Hit<'r>) -> Judged<Answer> {
        let [(lefts, is_left_whole), (rights, is_right_whole)] =
            [left, right].map(|list| self.steady_items(list.under(Truth::TRUE)));
        if (is_right_whole && lefts.len() > rights.len()) || (is_left_whole && rights.len() > lefts.len()) {
            return Ok(false.into());
        }
        let is_same_size = match (is_left_whole, is_right_whole) {
            (true, true) => Truth::TRUE,
            (false, _) => Truth::unknown(left.value),
            (_, false) => Truth::unknown(right.value),
        };
        self.equal_parts(is_same_size, lefts.into_iter().zip(rights))
    }

    fn equal_maps(&self, left: Hit<'r>, right: Hit<'r>) -> Judged<Answer> {
        let (left, right) = (left.under(Truth::TRUE), right.under(Truth::TRUE));
        let (mut has_other_keys, mut pairs) = (Truth::FALSE, Vec::new());
        for (map, other, is_left) in [(left, right, true), (right, left, false)] {
            for member in self.children(map) {
                self.proceed()?;
                let name = member.value.name;
                let twins =
                    self.member(other, name).unwrap_or_else(|| vec![other.at(other.value.get(name).or_unknown())]);
                let has_twin = self.logic.any(twins.iter().map(|twin| self.presence(*twin)));
                has_other_keys = self.logic.or(has_other_keys, self.logic.without(self.presence(member), has_twin));
                if is_left && !member.is_opaque() {
                    pairs.push((vec![member], twins));
                }
            }
        }
        self.equal_parts(self.logic.not(has_other_keys), pairs.into_iter())
    }

    /// Compares items or members, each given by its alternatives, until two differ.
    fn equal_parts(
        &self,
        is_same_shape: Truth,
        pairs: impl Iterator<Item = (Vec<Hit<'r>>, Vec<Hit<'r>>)>,
    ) -> Judged<Answer> {
        let (logic, mut whole) = (self.logic, Answer::from(is_same_shape));
        for (lefts, rights) in pairs {
            self.proceed()?;
            for (&left, &right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
                let together = logic.and(left.when, right.when);
                if !whole.holds.is_possible() || !together.is_possible() {
                    continue;
                }
                let part = self.equal(left, right)?;
                let is_first_fault = logic.and(whole.holds, logic.and(together, part.is_incomparable));
                whole.is_incomparable = logic.or(whole.is_incomparable, is_first_fault);
                whole.holds = logic.without(whole.holds, logic.without(together, part.holds));
            }
        }
        Ok(whole)
    }

    fn matches(&self, hit: Hit<'r>, pattern: &str) -> Judged<Answer> {
        let search = |text: &str| {
            let is_match = self.file.index.patterns.get(pattern).and_then(|regex| regex.is_match(text).ok());
            let broken = || Stop::Broken(format!("the pattern `/{pattern}/` backtracks too much"));
            is_match.map(Answer::from).ok_or_else(broken)
        };
        match hit.value.data {
            Data::Scalar(scalar) if scalar != NULL => search(scalar.text),
            // The value is unknown, but a rule on passwords asks only whether it is `{{resolve:secretsmanager:…}}`.
            Data::Unknown(_) | Data::Built(_) => match dynamic_reference(hit) {
                Some(written) if pattern.contains("resolve") => search(&written),
                None if asks_for_dynamic_reference(pattern) && is_otherwise_computed(hit) => Ok(false.into()),
                _ => Ok(Answer::unknown(hit.value)),
            },
            _ => Ok(Answer::INCOMPARABLE),
        }
    }
}

/// The `{{resolve:…}}` that is written for it, perhaps in pieces that a function joins.
fn dynamic_reference(hit: Hit) -> Option<String> {
    let node = hit.expression()?;
    if let Some(text) = node.text() {
        return if text.contains(RESOLVE) { Some(text.to_owned()) } else { None };
    }
    let mut pieces = String::new();
    node.any(&mut |piece: &Node| {
        pieces.extend(piece.text());
        false
    });
    let reference = &pieces[pieces.find(RESOLVE)?..];
    Some(reference[..reference.rfind("}}")? + "}}".len()].to_owned())
}

fn asks_for_dynamic_reference(pattern: &str) -> bool {
    pattern.replace('\\', "").trim_start_matches(['^', '(', '.', '*', '{']).starts_with("resolve:")
}

/// A mapping may hold a dynamic reference, and a macro may write one.
fn is_otherwise_computed(hit: Hit) -> bool {
    hit.is_computed() && !hit.value.unknown().is_some_and(|it| matches!(it.source, Source::Dynamic | Source::Opaque))
}

fn equal_unknown(unknown: Hit, other: Hit) -> Answer {
    let value = unknown.value;
    if let (HitKind::AtLeast(least), Some(number)) = (unknown.kind, other.value.number())
        && number < least as f64
    {
        return false.into();
    }
    let Some(text) = other.value.text() else {
        let is_same_reference = || dynamic_reference(unknown).is_some_and(|own| Some(own) == dynamic_reference(other));
        if value.is_same(&other.value) || is_same_reference() {
            return true.into();
        }
        return Answer::unknown(value);
    };
    if text.contains(RESOLVE)
        && let Some(written) = unknown.expression().and_then(Node::text).filter(|own| own.contains(RESOLVE))
    {
        return (written == text).into();
    }
    // What is known of a string may rule the text out: no ARN is `*`.
    if value.may_start_with(text) && value.may_end_with(text) { Answer::unknown(value) } else { false.into() }
}

/// The type on the right decides how the left is read, since that is where a rule writes what it wants.
fn equal_scalars(left: Value, right: Value) -> Answer {
    let (Data::Scalar(a), Data::Scalar(b)) = (left.data, right.data) else { return Answer::INCOMPARABLE };
    let has = |ty| a.ty == ty || b.ty == ty;
    if a == NULL || b == NULL {
        return if a == b { true.into() } else { Answer::INCOMPARABLE };
    }
    match (numeric_order(left, right), left.boolean().zip(right.boolean())) {
        (Some(ordering), _) if has(ScalarType::Number) => ordering.is_eq().into(),
        (_, Some((left, right))) if has(ScalarType::Boolean) => (left == right).into(),
        _ if b.ty == ScalarType::String => (a.text == b.text).into(),
        _ => Answer::INCOMPARABLE,
    }
}

/// `<`, `<=`, `>` and `>=`.
pub fn order(operator: CmpOperator, left: Hit, right: Hit) -> Answer {
    let (holds, wants_more): (fn(Ordering) -> bool, _) = match operator {
        CmpOperator::Lt => (Ordering::is_lt, false),
        CmpOperator::Le => (Ordering::is_le, false),
        CmpOperator::Gt => (Ordering::is_gt, true),
        _ => (Ordering::is_ge, true),
    };
    if let (HitKind::AtLeast(least), Some(number)) = (left.kind, right.value.number())
        && holds((least as f64).total_cmp(&number)) == wants_more
    {
        return wants_more.into();
    }
    // A pattern or a range has no order.
    if [left, right].iter().any(|hit| hit.literal.is_some() && hit.value.text().is_none()) {
        return Answer::INCOMPARABLE;
    }
    let compare = |a: Scalar, b: Scalar| {
        let are_texts = (a.ty == ScalarType::String && b.ty == ScalarType::String) || (a == NULL && b == NULL);
        match numeric_order(left.value, right.value) {
            Some(ordering) => holds(ordering).into(),
            None if are_texts => holds(a.text.cmp(b.text)).into(),
            None => Answer::INCOMPARABLE,
        }
    };
    on_scalar(left.value, |a| on_scalar(right.value, |b| compare(a, b)))
}

/// `in` with a string on the right.
pub fn is_substring(part: Hit, whole: Hit) -> Answer {
    let test = |part: Scalar, whole: Scalar| {
        if part == NULL { Answer::INCOMPARABLE } else { whole.text.contains(part.text).into() }
    };
    on_scalar(part.value, |part| on_scalar(whole.value, |whole| test(part, whole)))
}

fn numeric_order(left: Value, right: Value) -> Option<Ordering> {
    match (integer(left), integer(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.number()?.partial_cmp(&right.number()?),
    }
}

fn within(scalar: Scalar, number: Option<f64>, range: &Literal) -> Answer {
    let is_within = |value| compare_eq(&value, range).unwrap_or(false);
    let int = |number: f64| is_within(Literal::Int((Path::root(), number as i64)));
    match (range, number, scalar.text.parse()) {
        (Literal::RangeInt(_), Some(number), _) if number.fract() == 0.0 => int(number).into(),
        (Literal::RangeInt((_, ends)), Some(number), _) => {
            ((ends.lower as f64) < number && number < ends.upper as f64).into()
        }
        (Literal::RangeFloat(_), Some(number), _) => is_within(Literal::Float((Path::root(), number))).into(),
        (Literal::RangeChar(_), _, Ok(letter)) => is_within(Literal::Char((Path::root(), letter))).into(),
        _ => Answer::INCOMPARABLE,
    }
}

fn on_scalar(value: Value, test: impl FnOnce(Scalar) -> Answer) -> Answer {
    match value.data {
        Data::Scalar(scalar) => test(scalar),
        Data::Unknown(_) | Data::Built(_) => Answer::unknown(value),
        Data::Absent | Data::List(_) | Data::Map { .. } => Answer::INCOMPARABLE,
    }
}

pub fn integer(value: Value) -> Option<i64> {
    value.text()?.parse().ok()
}
