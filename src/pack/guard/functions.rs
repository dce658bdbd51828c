//! Guard's functions.

use std::rc::Rc;

use cloudformation_guard_lang::eval_context::{FunctionName, resolve_function, root_scope};
use cloudformation_guard_lang::exprs::{FunctionExpr, LetValue};
use cloudformation_guard_lang::path_value::{Path, PathAwareValue as Literal};

use super::clauses::{Evaluation, Judged, Scope, Stop};
use super::compare::integer;
use super::hit::{Hit, HitKind};
use super::template::NULL;
use crate::eval::{Data, Unknown, Value};
use crate::source::{Scalar, ScalarType};

/// What a byte of JSON is reckoned to take once it is parsed, since every value then carries its path.
const PARSED_BYTES: usize = 32;

impl<'r> Evaluation<'r, '_> {
    pub fn function(&self, call: &'r FunctionExpr<'r>, scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let mut arguments = call.parameters.iter().map(|it| self.operand(it, scope)).collect::<Judged<Vec<_>>>()?;
        let is_unfit = |hit: &mut Hit| hit.kind == HitKind::Unfit;
        let mut results: Vec<_> = arguments.iter_mut().flat_map(|hits| hits.extract_if(.., is_unfit)).collect();
        let (subjects, others) = arguments.split_first().map_or((&[][..], &[][..]), |(first, rest)| (&first[..], rest));
        let single = |hits: &Vec<Hit<'r>>| {
            hits.first().filter(|hit| self.is_certain(hit, scope) && hit.value.text().is_some()).map(|hit| hit.value)
        };
        let others: Option<Vec<_>> = others.iter().map(single).collect();
        match call.name {
            FunctionName::Now => results.push(scope.this.with(self.scalar(self.now, ScalarType::Number))),
            FunctionName::Count => results.extend(self.count(subjects, scope)),
            FunctionName::Join => {
                results.extend(self.join(subjects, others.and_then(|others| others.first()?.text()), scope));
            }
            _ => {
                for &hit in subjects {
                    results.extend(self.apply(call, hit, others.as_deref())?);
                }
            }
        }
        Ok(results)
    }

    fn join(&self, subjects: &[Hit<'r>], glue: Option<&str>, scope: &Scope<'_, 'r>) -> Vec<Hit<'r>> {
        let texts: Option<Vec<_>> = subjects.iter().map(|hit| hit.value.text()).collect();
        let joined = match texts.zip(glue) {
            Some((texts, glue)) if subjects.iter().all(|hit| self.is_certain(hit, scope)) => {
                self.scalar(texts.join(glue), ScalarType::String)
            }
            _ => Data::Unknown(&Unknown::STRING),
        };
        let is_no_text = |hit: &&Hit| matches!(hit.value.data, Data::Absent | Data::List(_) | Data::Map { .. });
        subjects.iter().filter(is_no_text).map(|&hit| unfit(hit)).chain([scope.this.with(joined)]).collect()
    }

    /// Runs one of the functions that take a value at a time. None where it has no result for such a value.
    fn apply(&self, call: &FunctionExpr, hit: Hit<'r>, others: Option<&[Value]>) -> Judged<Option<Hit<'r>>> {
        let (scalar, others) = match (hit.value.data, others) {
            (Data::Absent | Data::List(_) | Data::Map { .. } | Data::Scalar(NULL), _) => return Ok(None),
            (Data::Scalar(scalar), Some(others)) => (scalar, others),
            _ => return Ok(Some(hit.with(Data::OPAQUE))),
        };
        let broken = || Stop::Broken(format!("`{}` on its line {} is wrongly called", call.name, call.location.line));
        // The crate's own cuts by bytes, and cfn-guard by characters.
        if call.name == FunctionName::Substring {
            let offset = |index: usize| Some(others.get(index)?.number().filter(|offset| *offset >= 0.0)? as usize);
            let (start, end) = offset(0).zip(offset(1)).ok_or_else(broken)?;
            if start >= end || end > scalar.text.chars().count() {
                return Ok(None);
            }
            let part: String = scalar.text.chars().take(end).skip(start).collect();
            return Ok(Some(hit.with(self.scalar(part, ScalarType::String))));
        }
        self.charge(scalar.text.len() * if call.name == FunctionName::JsonParse { PARSED_BYTES } else { 1 })?;
        let others = others.iter().map(|other| string(other.text().unwrap_or_default()));
        let arguments = std::iter::once(argument(&call.name, hit.value, scalar)).chain(others);
        let (arguments, no_rules): (Vec<_>, _) = (arguments.map(LetValue::Value).collect(), super::no_rules());
        let mut context = root_scope(&no_rules, Rc::new(Literal::Null(Path::root())));
        // The crate's own error would quote the value.
        match resolve_function(&call.name, &arguments, &mut context) {
            Ok(results) => {
                let result = results.into_iter().next().and_then(|result| result.resolved());
                Ok(result.map(|literal| self.literal(hit, self.made.alloc(Rc::unwrap_or_clone(literal)))))
            }
            Err(_) if call.name == FunctionName::RegexReplace => Err(broken()),
            Err(_) => Ok(Some(unfit(hit))),
        }
    }
}

fn unfit(hit: Hit) -> Hit {
    Hit { kind: HitKind::Unfit, ..hit.with(Data::Unknown(&Unknown::STRING)) }
}

fn string(text: &str) -> Literal {
    Literal::String((Path::root(), text.to_owned()))
}

/// The functions that convert a value go by its type. The others take its text.
fn argument(function: &FunctionName, value: Value, scalar: Scalar) -> Literal {
    use FunctionName::{ParseBoolean, ParseChar, ParseFloat, ParseInt};
    match (scalar.ty, integer(value), value.number()) {
        _ if !matches!(function, ParseBoolean | ParseChar | ParseFloat | ParseInt) => string(scalar.text),
        (ScalarType::Boolean, ..) => Literal::Bool((Path::root(), value.boolean() == Some(true))),
        (ScalarType::Number, Some(number), _) => Literal::Int((Path::root(), number)),
        (ScalarType::Number, _, Some(number)) => Literal::Float((Path::root(), number)),
        _ => string(scalar.text),
    }
}
