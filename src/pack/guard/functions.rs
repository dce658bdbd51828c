//! Guard's functions, and the values that a rule makes itself.

use std::rc::Rc;

use cloudformation_guard_lang::eval_context::{FunctionName, resolve_function, root_scope};
use cloudformation_guard_lang::exprs::{FunctionExpr, LetValue};
use cloudformation_guard_lang::path_value::{Path, PathAwareValue as Literal};

use super::clauses::{Judged, Run, Scope, Stop};
use super::compare::{integer, scalar_text};
use super::outcome::Truth;
use super::query::Hit;
use crate::eval::{Data, Unknown, Value};
use crate::source::{Scalar, ScalarType};

impl<'r> Run<'r, '_> {
    pub fn function(&self, call: &'r FunctionExpr<'r>, scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let mut arguments = Vec::new();
        for parameter in &call.parameters {
            let hits = self.operand(parameter, scope)?.into_iter().filter(Hit::is_found);
            arguments.push(hits.map(|hit| self.resolve(hit)).collect::<Vec<_>>());
        }
        let (subjects, others) = arguments.split_first().map_or((&[][..], &[][..]), |(first, rest)| (&first[..], rest));
        let is_certain =
            |hit: &Hit| hit.value.is_present() && self.stack.guards().implies(scope.this.guard, hit.when.surely);
        let single = |hits: &Vec<Hit<'r>>| {
            hits.first().filter(|hit| is_certain(hit) && hit.value.text().is_some()).map(|hit| hit.value)
        };
        let others: Option<Vec<_>> = others.iter().map(single).collect();

        let whole = |data| Ok(vec![Hit::new(scope.this.with(data), Truth::TRUE)]);
        match call.name {
            FunctionName::Now => whole(self.scalar(&self.now.to_string(), ScalarType::Number)),
            FunctionName::Count | FunctionName::Join if !subjects.iter().all(is_certain) => {
                whole(Data::Unknown(&Unknown::STRING))
            }
            FunctionName::Count => whole(self.scalar(&subjects.len().to_string(), ScalarType::Number)),
            FunctionName::Join => {
                let texts: Option<Vec<_>> = subjects.iter().map(|hit| hit.value.text()).collect();
                let joined =
                    texts.zip(others.and_then(|others| others.first()?.text())).map(|(texts, glue)| texts.join(glue));
                whole(joined.map_or(Data::Unknown(&Unknown::STRING), |text| self.scalar(&text, ScalarType::String)))
            }
            _ => subjects.iter().filter_map(|&hit| self.apply(call, hit, others.as_deref()).transpose()).collect(),
        }
    }

    /// Runs one of the functions that take a value at a time. None where it has no result for such a value.
    fn apply(&self, call: &FunctionExpr, hit: Hit<'r>, others: Option<&[Value]>) -> Judged<Option<Hit<'r>>> {
        let (text, others) = match (hit.value.data, others) {
            (Data::Scalar(scalar), Some(others)) => (scalar.text, others),
            (Data::List(_) | Data::Map { .. }, _) => return Ok(None),
            _ => return Ok(Some(Hit::new(hit.value.with(Data::OPAQUE), hit.when))),
        };
        let string = |text: &str| Literal::String((Path::root(), text.to_owned()));
        let other = |value: &Value| match integer(*value).filter(|_| call.name == FunctionName::Substring) {
            Some(offset) => Literal::Int((Path::root(), offset)),
            None => string(value.text().unwrap_or_default()),
        };
        let arguments: Vec<_> =
            std::iter::once(string(text)).chain(others.iter().map(other)).map(LetValue::Value).collect();
        let no_rules = super::no_rules();
        let mut context = root_scope(&no_rules, Rc::new(Literal::Null(Path::root())));
        // The crate's own error would quote the value.
        let results = resolve_function(&call.name, &arguments, &mut context).map_err(|_| {
            Stop::Broken(format!(
                "`{}` on its line {} cannot take the value of `{}`",
                call.name, call.location.line, hit.value.name
            ))
        })?;
        let result = results.first().and_then(|result| result.resolved());
        Ok(result.map(|literal| Hit::new(self.value_of(&literal, hit.value), hit.when)))
    }

    /// Makes a literal a value like any other, for a query or the left of a comparison.
    pub fn resolve(&self, hit: Hit<'r>) -> Hit<'r> {
        hit.literal.map_or(hit, |literal| Hit::new(self.value_of(literal, hit.value), hit.when))
    }

    fn value_of(&self, literal: &Literal, place: Value<'r>) -> Value<'r> {
        let arena = self.stack.session.arena;
        let member = |(key, literal): (&String, _)| {
            let mut member = self.value_of(literal, place);
            member.name = arena.alloc_str(key);
            member
        };
        place.with(match literal {
            Literal::Null(_) => Data::Absent,
            Literal::List((_, items)) => {
                Data::List(arena.alloc_slice_fill_iter(items.iter().map(|item| self.value_of(item, place))))
            }
            Literal::Map((_, map)) => {
                Data::Map { members: arena.alloc_slice_fill_iter(map.values.iter().map(member)), is_open: false }
            }
            _ => {
                let ty = match literal {
                    Literal::Bool(_) => ScalarType::Boolean,
                    Literal::Int(_) | Literal::Float(_) => ScalarType::Number,
                    _ => ScalarType::String,
                };
                scalar_text(literal).map_or(Data::OPAQUE, |text| self.scalar(&text, ty))
            }
        })
    }

    fn scalar(&self, text: &str, ty: ScalarType) -> Data<'r> {
        Data::Scalar(Scalar { text: self.stack.session.arena.alloc_str(text), ty })
    }
}
