//! Queries, such as `Resources.*[ Type == 'AWS::S3::Bucket' ].Properties`, and variables.

use cloudformation_guard_lang::exprs::{Conjunctions, GuardClause, LetValue, MapKeyFilterClause, QueryPart};
use cloudformation_guard_lang::path_value::{Path, PathAwareValue as Literal};

use super::clauses::{Evaluation, Hits, Judged, Scope, Stop};
use super::hit::{Hit, HitKind};
use crate::eval::Data;
use crate::registry::Shape;

impl<'r> Evaluation<'r, '_> {
    pub fn operand(&self, operand: &'r LetValue<'r>, scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let literal = match operand {
            LetValue::Value(literal) => literal,
            LetValue::AccessClause(access) => match keyword(&access.query) {
                Some(literal) => self.made.alloc(literal),
                None => return self.query(&access.query, scope),
            },
            LetValue::FunctionCall(call) => return self.function(call, scope),
        };
        Ok(vec![Hit { kind: HitKind::Constant, ..self.literal(scope.this, literal) }])
    }

    pub fn query(&self, parts: &'r [QueryPart<'r>], scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let (mut hits, mut position) = match parts.first().and_then(QueryPart::variable) {
            // The parser puts a `[*]` after a variable, which means each of its values.
            Some(name) => (self.variable(name, scope)?.to_vec(), 2),
            None => (vec![scope.this], 0),
        };
        while let Some(part) = parts.get(position) {
            self.proceed()?;
            let before = parts[..position].last();
            position += 1;
            // After a variable that gives keys, an index picks one of the keys.
            let mut pick = None;
            if part.is_variable()
                && let Some(&QueryPart::Index(index)) = parts.get(position)
            {
                (pick, position) = (Some(index), position + 1);
            }
            let mut next = Vec::new();
            for hit in hits {
                next.extend(match part {
                    _ if hit.kind == HitKind::Unfit => vec![hit],
                    QueryPart::Key(key) if !part.is_variable() => self.step_key(hit, key),
                    _ if !hit.is_found() => vec![hit],
                    QueryPart::This => vec![hit],
                    QueryPart::Key(variable) => self.step_variable(hit, variable, pick, scope)?,
                    QueryPart::Index(index) => self.step_index(hit, *index),
                    QueryPart::AllIndices(None) if hit.value.members().is_some() => vec![hit],
                    QueryPart::AllIndices(name) | QueryPart::AllValues(name) => self.capture(name, self.step_all(hit)),
                    QueryPart::Filter(name, clauses) => self.capture(name, self.filter(hit, before, clauses, scope)?),
                    QueryPart::MapKeyFilter(name, filter) => self.capture(name, self.filter_keys(hit, filter, scope)?),
                });
            }
            hits = next;
        }
        hits.iter_mut().for_each(|hit| hit.spelling = None);
        Ok(hits)
    }

    fn variable(&self, name: &'r str, scope: &Scope<'_, 'r>) -> Judged<Hits<'r>> {
        if let Some(known) = scope.values.borrow().get(name) {
            // Load finds every circle but one through a rule that reads its caller's variable.
            return known.clone().ok_or_else(|| Stop::Broken(format!("`%{name}` needs itself")));
        }
        let Some(assignment) = scope.assignments.iter().rfind(|assignment| assignment.var == name) else {
            return match scope.outer {
                Some(outer) => self.variable(name, outer),
                None => Ok(self.captures.borrow().get(name).cloned().unwrap_or_default().into()),
            };
        };
        scope.values.borrow_mut().insert(name, None);
        let mut hits = self.operand(&assignment.value, scope)?;
        if matches!(&assignment.value, LetValue::AccessClause(access) if !access.match_all) {
            hits.retain(Hit::is_found);
        }
        let hits = Hits::from(hits);
        scope.values.borrow_mut().insert(name, Some(hits.clone()));
        Ok(hits)
    }

    fn capture(&self, name: &'r Option<String>, hits: Vec<Hit<'r>>) -> Vec<Hit<'r>> {
        if let Some(name) = name {
            let keys = hits.iter().filter(|hit| hit.is_found()).map(|&hit| key_of(hit));
            self.captures.borrow_mut().entry(name).or_default().extend(keys);
        }
        hits
    }

    /// A single value stands for a list of one. An empty list or map leads nowhere.
    fn step_all(&self, owner: Hit<'r>) -> Vec<Hit<'r>> {
        if owner.value.shape() == Shape::Scalar {
            return vec![owner.found()];
        }
        let mut hits = self.children(owner);
        let is_empty = self.logic.without(owner.when, self.logic.any_of(&hits));
        // Conditions may leave a stack without resources, which Guard never meets in a template and is no fault.
        if is_empty.is_possible() && !self.input.is_resources(owner.value) {
            hits.push(owner.with(Data::Absent).under(is_empty));
        }
        hits
    }

    fn step_index(&self, owner: Hit<'r>, index: i32) -> Vec<Hit<'r>> {
        let found = match owner.value.data {
            Data::List(_) => match self.steady_items(owner) {
                (items, false) if index < 0 || index.unsigned_abs() as usize >= items.len() => {
                    return vec![owner.with(Data::OPAQUE)];
                }
                (items, _) => nth(&items, index).cloned(),
            },
            // `!GetAtt Queue.Arn` means the same as the list, which rules take apart by position.
            Data::Scalar(scalar) if owner.value.name == "Fn::GetAtt" => {
                let parts: Vec<_> = scalar.text.splitn(2, '.').collect();
                nth(&parts, index).map(|part| vec![owner.with(Data::string(part))])
            }
            Data::Unknown(_) => Some(vec![owner.with(Data::OPAQUE)]),
            _ => None,
        };
        found.unwrap_or_else(|| vec![owner.with(Data::Absent)])
    }

    /// A key that is not there is tried in other spellings: `bucket_name` finds `BucketName`, and `'!Ref'` finds `Ref`.
    fn step_key(&self, owner: Hit<'r>, key: &'r str) -> Vec<Hit<'r>> {
        if !owner.is_found() && owner.written.is_none() {
            return vec![owner];
        }
        if let Ok(index) = key.parse() {
            return self.step_index(owner, index);
        }
        if let Some(found) = self.member(owner, key) {
            return found;
        }
        let others = self.file.index.spellings.get(key).map_or(&[][..], |others| &others[..]);
        for (spelling, other) in others.iter().enumerate() {
            if other != key
                && owner.spelling.is_none_or(|used| used == spelling)
                && let Some(found) = self.member(Hit { spelling: Some(spelling), ..owner }, other)
            {
                return found;
            }
        }
        if !owner.is_found() {
            return vec![owner];
        }
        let is_function = key.starts_with("Fn::") || others.iter().any(|other| other == "Ref");
        let is_ruled_out = is_function && owner.value.is_present() && owner.expression().is_some();
        if is_ruled_out && owner.value.members().is_none() {
            return vec![owner.at(owner.value.with(Data::Absent).get(key).or_unknown())];
        }
        vec![lacking(owner, key)]
    }

    fn step_variable(
        &self,
        owner: Hit<'r>,
        variable: &'r str,
        pick: Option<i32>,
        scope: &Scope<'_, 'r>,
    ) -> Judged<Vec<Hit<'r>>> {
        let mut keys = self.variable(variable.trim_start_matches('%'), scope)?.to_vec();
        if let Some(index) = pick {
            let is_steady = |key: &Hit| !key.is_opaque() && self.is_certain(key, scope);
            keys = match nth(&keys, index) {
                _ if !keys.iter().all(is_steady) => return Ok(vec![owner.with(Data::OPAQUE)]),
                Some(&key) => vec![key],
                None => return Ok(vec![owner.with(Data::Absent)]),
            };
        }
        if owner.value.members().is_none() && !owner.is_computed() {
            return Ok(vec![lacking(owner, variable)]);
        }
        let mut hits = Vec::new();
        for key in keys.into_iter().flat_map(|key| self.flatten(key)) {
            let when = self.logic.and(owner.when, key.when);
            let owner = Hit { when, is_hidden: owner.is_hidden || key.is_hidden, ..owner };
            match key.value.text() {
                _ if key.kind == HitKind::Unfit || !key.is_found() => hits.push(key.under(when)),
                None => hits.push(key.with(Data::OPAQUE).under(when)),
                Some(text) => hits.extend(self.member(owner, text).unwrap_or_else(|| {
                    // The key is one of the template's values, which no finding quotes, so it goes by the variable.
                    let mut lack = lacking(owner, variable);
                    if key.literal.is_none() {
                        lack.value = key.value.with(lack.value.data);
                        lack.value.name = variable;
                    }
                    vec![lack]
                })),
            }
        }
        Ok(hits)
    }

    /// A filter tests the items of a list, and the members of a map that a key names. After `*` it tests the map.
    fn filter(
        &self,
        owner: Hit<'r>,
        before: Option<&QueryPart>,
        clauses: &'r Conjunctions<GuardClause<'r>>,
        scope: &Scope<'_, 'r>,
    ) -> Judged<Vec<Hit<'r>>> {
        let candidates = match (owner.value.shape(), before) {
            (Shape::Map, Some(QueryPart::Key(_))) => self.children(owner),
            (Shape::Scalar, Some(QueryPart::AllIndices(_))) => vec![owner],
            (Shape::Scalar, _) if owner.value.text().is_none() || owner.is_computed() => vec![owner],
            (Shape::Scalar, _) => return Ok(vec![owner.with(Data::Absent)]),
            _ => self.flatten(owner),
        };
        let mut hits = Vec::new();
        for hit in candidates {
            let outcome = self.logic.only_if(hit.when, self.clauses(clauses, &scope.testing(hit), Self::clause)?);
            hits.push(hit.found().under(outcome.passes));
            for failure in outcome.unfit().failures {
                hits.push(Hit { kind: HitKind::Unfit, ..hit.at(failure.value).under(failure.when) });
            }
        }
        hits.retain(|hit| hit.when.is_possible());
        Ok(hits)
    }

    fn filter_keys(
        &self,
        owner: Hit<'r>,
        filter: &'r MapKeyFilterClause<'r>,
        scope: &Scope<'_, 'r>,
    ) -> Judged<Vec<Hit<'r>>> {
        let owner = self.as_written(owner).unwrap_or(owner);
        if matches!(owner.value.shape(), Shape::Scalar | Shape::List) {
            return Ok(vec![owner.with(Data::Absent)]);
        }
        let wanted = self.operand(&filter.compare_with, &scope.at(owner))?;
        let are_several = self.tally(&wanted, scope).at_least(2);
        let mut hits = self.children(owner);
        for hit in &mut hits {
            self.proceed()?;
            let is_wanted = self.key_matches(filter.comparator, key_of(*hit), &wanted, are_several)?;
            hit.when = self.logic.and(hit.when, is_wanted);
        }
        hits.retain(|hit| hit.when.is_possible());
        Ok(hits)
    }
}

/// What stands under a key that the owner does not show. An unknown or an open map may have it.
fn lacking<'r>(owner: Hit<'r>, key: &'r str) -> Hit<'r> {
    let data = match owner.value.data {
        Data::Unknown(_) | Data::Built(_) | Data::Map { is_open: true, .. } => Data::OPAQUE,
        _ => Data::Absent,
    };
    owner.at(owner.value.with(data).get(key).or_unknown())
}

/// A negative index counts from the end.
fn nth<T>(items: &[T], index: i32) -> Option<&T> {
    let offset = index.unsigned_abs() as usize;
    items.get(if index < 0 { items.len().checked_sub(offset)? } else { offset })
}

/// What stands for an open map's further members has no key that is known.
fn key_of(hit: Hit) -> Hit {
    if hit.is_opaque() && hit.value.name.is_empty() { hit } else { hit.with(Data::string(hit.value.name)) }
}

/// Words that cfn-guard reads as literals, and the parser that we link as keys.
fn keyword(query: &[QueryPart]) -> Option<Literal> {
    let [QueryPart::Key(word)] = query else { return None };
    match word.as_str() {
        "TRUE" | "FALSE" => Some(Literal::Bool((Path::root(), word == "TRUE"))),
        "Null" => Some(Literal::Null(Path::root())),
        _ => None,
    }
}
