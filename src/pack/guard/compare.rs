//! Guard's operators. CloudFormation passes every scalar as text, so `"true"` equals `true` and `"22"` equals `22`.

use std::cmp::Ordering;

use cloudformation_guard_lang::path_value::{Path, PathAwareValue as Literal, compare_eq};
use cloudformation_guard_lang::values::CmpOperator;

use super::clauses::{Judged, Run, Stop};
use super::outcome::Truth;
use super::query::Hit;
use crate::eval::{Data, Value};
use crate::registry::Shape;
use crate::source::ScalarType;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    /// Such as a map and a string. In Guard both `==` and `!=` then fail.
    Incomparable,
    Unknown,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl<'r> Run<'r, '_> {
    pub fn unary(&self, operator: CmpOperator, value: Value<'r>) -> Truth {
        let is_known = !matches!(value.data, Data::Unknown(_) | Data::Built(_));
        let holds = match (operator, value.data) {
            (_, Data::Absent) => Some(operator == CmpOperator::Empty),
            _ if !value.is_present() => None,
            (CmpOperator::Exists, _) => Some(true),
            (CmpOperator::Empty, Data::List(_) | Data::Map { .. }) => {
                let children = self.children(Hit::new(value, Truth::TRUE));
                let is_there =
                    |child: &Hit<'r>| self.logic.and(child.when, self.unary(CmpOperator::Exists, child.value));
                return self.logic.negated_if(true, self.logic.any(children.iter().map(is_there)));
            }
            (CmpOperator::Empty, _) if is_known => Some(value.is("")),
            (CmpOperator::Empty, _) => {
                (value.least_length() > 0 || self.stack.target(value).is_some()).then_some(false)
            }
            (CmpOperator::IsList, _) => (value.shape() != Shape::Any).then(|| value.shape() == Shape::List),
            // Rules use the tests of type to tell a literal from a reference, which an unknown is neither of.
            _ if !is_known => None,
            (CmpOperator::IsMap, _) => Some(value.members().is_some()),
            (CmpOperator::IsString, Data::Scalar(scalar)) => Some(scalar.ty == ScalarType::String),
            (CmpOperator::IsBool, _) => Some(value.boolean().is_some()),
            (CmpOperator::IsInt, _) => Some(integer(value).is_some()),
            (CmpOperator::IsFloat, _) => Some(value.number().is_some() && integer(value).is_none()),
            _ => Some(false),
        };
        holds.map_or_else(|| Truth::unknown(value), Truth::of)
    }

    /// A list on the left is compared item by item, unless a list as a whole is asked for.
    pub fn spread(&self, left: Vec<Hit<'r>>, operator: CmpOperator, right: &[Hit<'r>]) -> Vec<Hit<'r>> {
        let wants_list = |hit: &Hit| match (operator, hit.literal) {
            (CmpOperator::Eq, None | Some(Literal::List(_))) => true,
            (CmpOperator::In, Some(Literal::List((_, items)))) => items.first().is_some_and(Literal::is_list),
            _ => false,
        };
        if right.iter().any(wants_list) { left } else { left.into_iter().flat_map(|hit| self.flatten(hit)).collect() }
    }

    /// `==` and `in` need one of the values on the right to match, and the others need all to.
    pub fn binary(
        &self,
        (operator, is_negated): (CmpOperator, bool),
        left: Value<'r>,
        right: &[Hit<'r>],
    ) -> Judged<Truth> {
        let (mut yes, mut no, mut incomparable) = (Truth::FALSE, Truth::FALSE, Truth::of(left.is_absent()));
        let spread = |&hit: &Hit<'r>| {
            if operator == CmpOperator::Eq || hit.literal.is_some() { vec![hit] } else { self.flatten(hit) }
        };
        for hit in right.iter().flat_map(spread) {
            let answer = match hit.literal {
                Some(literal) => self.against_literal(operator, left, literal)?,
                None => against_value(operator, left, hit.value),
            };
            let cause = if is_known(left) && hit.literal.is_none() { hit.value } else { left };
            let truth = |wanted| {
                let is_open = answer == Answer::Unknown && wanted != Answer::Incomparable;
                self.logic.and(hit.when, if is_open { Truth::unknown(cause) } else { Truth::of(answer == wanted) })
            };
            yes = self.logic.or(yes, truth(Answer::Yes));
            no = self.logic.or(no, truth(Answer::No));
            incomparable = self.logic.or(incomparable, truth(Answer::Incomparable));
        }
        let holds =
            if matches!(operator, CmpOperator::Eq | CmpOperator::In) { yes } else { self.logic.negated_if(true, no) };
        Ok(self.logic.without(self.logic.negated_if(is_negated, holds), incomparable))
    }

    fn against_literal(&self, operator: CmpOperator, left: Value, literal: &Literal) -> Judged<Answer> {
        Ok(match (operator, literal) {
            (CmpOperator::In, Literal::List((_, items))) => {
                let answers = items.iter().map(|item| self.equals(left, item)).collect::<Judged<Vec<_>>>()?;
                [Answer::Yes, Answer::Unknown].into_iter().find(|answer| answers.contains(answer)).unwrap_or(Answer::No)
            }
            (CmpOperator::In, Literal::String((_, whole))) => on_text(left, |text| whole.contains(text).into()),
            (CmpOperator::Eq, Literal::List((_, items))) if items.len() == 1 && left.shape() == Shape::Scalar => {
                self.equals(left, &items[0])?
            }
            (CmpOperator::Eq | CmpOperator::In, _) => self.equals(left, literal)?,
            _ => scalar_text(literal)
                .map_or(Answer::Incomparable, |right| on_text(left, |left| order(operator, left, &right))),
        })
    }

    fn equals(&self, left: Value, literal: &Literal) -> Judged<Answer> {
        let within = |number: Option<Literal>| match number.map(|number| compare_eq(&number, literal)) {
            Some(Ok(is_within)) => is_within.into(),
            _ => Answer::Incomparable,
        };
        Ok(match (left.data, literal) {
            (Data::Scalar(scalar), Literal::Regex((_, pattern))) => self.search(pattern, scalar.text)?,
            (Data::Unknown(_) | Data::Built(_), Literal::Regex((_, pattern))) if pattern.contains("resolve") => {
                self.dynamic_reference(left).map_or(Ok(Answer::Unknown), |written| self.search(pattern, written))?
            }
            (Data::Scalar(_), Literal::RangeInt(_)) => {
                within(integer(left).map(|number| Literal::Int((Path::root(), number))))
            }
            (Data::Scalar(_), Literal::RangeFloat(_)) => {
                within(left.number().map(|number| Literal::Float((Path::root(), number))))
            }
            (Data::Scalar(scalar), Literal::RangeChar(_)) => {
                within(scalar.text.parse().ok().map(|c| Literal::Char((Path::root(), c))))
            }
            (Data::Scalar(_), Literal::Int(_) | Literal::Float(_)) if left.number().is_some() => {
                (scalar_text(literal).and_then(|text| text.parse().ok()) == left.number()).into()
            }
            (Data::List(_) | Data::Map { .. }, Literal::List(_) | Literal::Map(_)) if !is_known(left) => {
                Answer::Unknown
            }
            (Data::List(items), Literal::List((_, wanted))) => {
                let items: Vec<_> = items.iter().filter(|item| !item.is_absent()).collect();
                self.all_equal(items.len() == wanted.len(), items.into_iter().copied().zip(wanted))?
            }
            (Data::Map { members, .. }, Literal::Map((_, wanted))) => {
                let count = members.iter().filter(|member| !member.is_absent()).count();
                self.all_equal(
                    count == wanted.values.len(),
                    wanted.values.iter().map(|(key, wanted)| (left.get(key), wanted)),
                )?
            }
            _ => match scalar_text(literal) {
                Some(text) => equals_text(left, &text),
                None => on_text(left, |_| Answer::Incomparable),
            },
        })
    }

    fn search(&self, pattern: &str, text: &str) -> Judged<Answer> {
        let is_match = self.file.patterns.get(pattern).and_then(|regex| regex.is_match(text).ok());
        is_match.map(Answer::from).ok_or_else(|| Stop::Broken(format!("the pattern `/{pattern}/` backtracks too much")))
    }

    /// Its value is unknown, but a rule on passwords asks only whether it is `{{resolve:secretsmanager:…}}`.
    fn dynamic_reference(&self, value: Value) -> Option<&str> {
        let written = self.stack.files().text(value.span);
        let reference = &written[written.find("{{resolve:")?..];
        Some(&reference[..reference.rfind("}}")? + "}}".len()])
    }

    fn all_equal<'l>(
        &self,
        is_same_size: bool,
        pairs: impl Iterator<Item = (Value<'l>, &'l Literal)>,
    ) -> Judged<Answer> {
        let answers = pairs.map(|(value, literal)| self.equals(value, literal)).collect::<Judged<Vec<_>>>()?;
        Ok((is_same_size && answers.iter().all(|&answer| answer == Answer::Yes)).into())
    }
}

fn against_value(operator: CmpOperator, left: Value, right: Value) -> Answer {
    match (operator, left.text(), right.text()) {
        _ if right.is_absent() => Answer::Incomparable,
        (CmpOperator::Eq | CmpOperator::In, _, Some(text)) => equals_text(left, text),
        (CmpOperator::Eq | CmpOperator::In, Some(text), _) => equals_text(right, text),
        (CmpOperator::Eq | CmpOperator::In, ..) if left.is_same(&right) => Answer::Yes,
        (CmpOperator::Eq | CmpOperator::In, ..) if is_known(left) && is_known(right) => Answer::No,
        (CmpOperator::Eq | CmpOperator::In, ..) => Answer::Unknown,
        _ => on_text(left, |left| on_text(right, |right| order(operator, left, right))),
    }
}

/// What is known of a string may rule the text out: no ARN is `*`.
fn equals_text(value: Value, text: &str) -> Answer {
    if value.text().is_none() && !(value.may_start_with(text) && value.may_end_with(text)) {
        return Answer::No;
    }
    on_text(value, |own| (own == text || (value.boolean().is_some() && own.eq_ignore_ascii_case(text))).into())
}

fn on_text(value: Value, test: impl FnOnce(&str) -> Answer) -> Answer {
    match value.data {
        Data::Scalar(scalar) => test(scalar.text),
        Data::Unknown(_) | Data::Built(_) | Data::Choice(_) => Answer::Unknown,
        Data::Absent | Data::List(_) | Data::Map { .. } => Answer::Incomparable,
    }
}

fn order(operator: CmpOperator, left: &str, right: &str) -> Answer {
    let ordering = match (left.parse::<f64>(), right.parse::<f64>()) {
        (Ok(left), Ok(right)) => left.partial_cmp(&right),
        (Err(_), Err(_)) => Some(left.cmp(right)),
        _ => None,
    };
    let test = match operator {
        CmpOperator::Lt => Ordering::is_lt,
        CmpOperator::Le => Ordering::is_le,
        CmpOperator::Gt => Ordering::is_gt,
        _ => Ordering::is_ge,
    };
    ordering.map_or(Answer::Incomparable, |ordering| test(ordering).into())
}

/// Whether it is one value, through and through.
fn is_known(value: Value) -> bool {
    match value.data {
        Data::Absent | Data::Scalar(_) => true,
        Data::List(children) | Data::Map { members: children, is_open: false } => {
            children.iter().all(|&child| is_known(child))
        }
        _ => false,
    }
}

pub fn integer(value: Value) -> Option<i64> {
    value.text()?.parse().ok()
}

pub fn scalar_text(literal: &Literal) -> Option<String> {
    match literal {
        Literal::String((_, text)) => Some(text.clone()),
        Literal::Bool((_, flag)) => Some(flag.to_string()),
        Literal::Int((_, number)) => Some(number.to_string()),
        Literal::Float((_, number)) => Some(number.to_string()),
        Literal::Char((_, letter)) => Some(letter.to_string()),
        _ => None,
    }
}
