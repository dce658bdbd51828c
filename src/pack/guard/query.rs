//! Queries, such as `Resources.*[ Type == 'AWS::S3::Bucket' ].Properties`, and variables.

use std::rc::Rc;

use cloudformation_guard_lang::exprs::{Conjunctions, GuardClause, LetValue, MapKeyFilterClause, QueryPart};
use cloudformation_guard_lang::path_value::PathAwareValue;

use super::clauses::{Judged, Run, Scope};
use super::outcome::Truth;
use crate::eval::{Data, Source, Value};

/// One result of a query. It is no choice, and it is absent where the query led nowhere.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'r> {
    pub value: Value<'r>,
    pub when: Truth,
    /// What the rule itself wrote, which may be a pattern or a range. `value` then gives only a place.
    pub literal: Option<&'r PathAwareValue>,
}

impl<'r> Hit<'r> {
    pub fn new(value: Value<'r>, when: Truth) -> Self {
        Self { value, when, literal: None }
    }

    pub fn is_found(&self) -> bool {
        !self.value.is_absent()
    }

    fn with(self, data: Data<'r>) -> Self {
        Self::new(self.value.with(data), self.when)
    }
}

impl<'r> Run<'r, '_> {
    pub fn operand(&self, operand: &'r LetValue<'r>, scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        match operand {
            LetValue::Value(literal) => Ok(vec![Hit { value: scope.this, when: Truth::TRUE, literal: Some(literal) }]),
            LetValue::AccessClause(access) => self.query(&access.query, scope),
            LetValue::FunctionCall(call) => self.function(call, scope),
        }
    }

    pub fn query(&self, parts: &'r [QueryPart<'r>], scope: &Scope<'_, 'r>) -> Judged<Vec<Hit<'r>>> {
        let (mut hits, start) = match parts.first().and_then(QueryPart::variable) {
            // The parser puts a `[*]` after a variable, which means each of its values.
            Some(name) => (self.variable(name, scope)?.to_vec(), 2),
            None => (vec![Hit::new(scope.this, Truth::TRUE)], 0),
        };
        for (index, part) in parts.iter().enumerate().skip(start) {
            let follows_key = matches!(parts[..index].last(), Some(QueryPart::Key(_)));
            let mut next = Vec::new();
            for hit in hits.into_iter().map(|hit| self.resolve(hit)) {
                match part {
                    _ if !hit.is_found() => next.push(hit),
                    QueryPart::This => next.push(hit),
                    QueryPart::Key(key) => self.step_key(hit, key, scope, &mut next)?,
                    QueryPart::Index(index) => self.step_index(hit, index.unsigned_abs() as usize, &mut next),
                    QueryPart::AllIndices(None) if hit.value.members().is_some() => next.push(hit),
                    QueryPart::AllIndices(capture) | QueryPart::AllValues(capture) => {
                        next.extend(self.captured(capture.as_deref(), self.step_all(hit)));
                    }
                    QueryPart::Filter(capture, clauses) => {
                        next.extend(self.captured(capture.as_deref(), self.filter(hit, follows_key, clauses, scope)?));
                    }
                    QueryPart::MapKeyFilter(capture, filter) => {
                        next.extend(self.captured(capture.as_deref(), self.filter_keys(hit, filter, scope)?));
                    }
                }
            }
            hits = next;
        }
        Ok(hits)
    }

    fn variable(&self, name: &'r str, scope: &Scope<'_, 'r>) -> Judged<Rc<[Hit<'r>]>> {
        if let Some(known) = scope.values.borrow().get(name) {
            return Ok(known.clone());
        }
        let Some(assignment) = scope.assignments.iter().rfind(|assignment| assignment.var == name) else {
            return match scope.outer {
                Some(outer) => self.variable(name, outer),
                None => Ok(self.captures.borrow().get(name).cloned().unwrap_or_default().into()),
            };
        };
        let mut hits = self.operand(&assignment.value, scope)?;
        if matches!(&assignment.value, LetValue::AccessClause(access) if !access.match_all) {
            hits.retain(Hit::is_found);
        }
        Ok(scope.values.borrow_mut().entry(name).or_insert(hits.into()).clone())
    }

    fn captured(&self, capture: Option<&'r str>, hits: Vec<Hit<'r>>) -> Vec<Hit<'r>> {
        if let Some(name) = capture {
            let keys = hits.iter().filter(|hit| hit.is_found()).map(|&hit| key_of(hit));
            self.captures.borrow_mut().entry(name).or_default().extend(keys);
        }
        hits
    }

    /// The alternatives of something within `owner`.
    fn within(&self, owner: Hit<'r>, value: Value<'r>) -> impl Iterator<Item = Hit<'r>> {
        let hits =
            value.each().map(move |value| Hit::new(value, self.logic.and(owner.when, Truth::under(value.guard))));
        hits.filter(|hit| hit.when.is_possible())
    }

    /// The items or members that are there. An unknown may hold anything.
    pub fn children(&self, owner: Hit<'r>) -> Vec<Hit<'r>> {
        let (known, may_have_more) = match owner.value.data {
            Data::List(items) => (items, false),
            Data::Map { members, is_open } => (members, is_open),
            _ => (&[][..], true),
        };
        let known = known.iter().flat_map(|&child| self.within(owner, child)).filter(Hit::is_found);
        known.chain(may_have_more.then(|| owner.with(Data::OPAQUE))).collect()
    }

    /// A single value stands for a list of one. An empty list or map leads nowhere.
    fn step_all(&self, owner: Hit<'r>) -> Vec<Hit<'r>> {
        if is_single(owner.value) {
            return vec![owner];
        }
        let mut hits = self.children(owner);
        // Conditions may leave a stack without resources, which Guard never meets in a template and is no fault.
        if owner.value.name == "Resources" && owner.value.members().is_some() {
            return hits;
        }
        let is_empty = self.logic.without(owner.when, self.logic.any(hits.iter().map(|hit| hit.when)));
        hits.extend(is_empty.is_possible().then(|| Hit { when: is_empty, ..owner.with(Data::Absent) }));
        hits
    }

    fn step_index(&self, owner: Hit<'r>, index: usize, hits: &mut Vec<Hit<'r>>) {
        // An item that may be left out moves those after it.
        let is_steady = |item: &Value| item.each().all(|item| item.is_present());
        match owner.value.data {
            Data::List(items) if items.iter().take(index.saturating_add(1)).all(is_steady) => match items.get(index) {
                Some(&item) => hits.extend(self.within(owner, item)),
                None => hits.push(owner.with(Data::Absent)),
            },
            Data::List(_) | Data::Unknown(_) => hits.push(owner.with(Data::OPAQUE)),
            _ => hits.push(owner.with(Data::Absent)),
        }
    }

    fn step_key(&self, owner: Hit<'r>, key: &'r str, scope: &Scope<'_, 'r>, hits: &mut Vec<Hit<'r>>) -> Judged<()> {
        if let Some(name) = key.strip_prefix('%') {
            for key in self.variable(name, scope)?.iter().flat_map(|&key| self.flatten(self.resolve(key))) {
                let owner = Hit { when: self.logic.and(owner.when, key.when), ..owner };
                match (key.value.text(), key.is_found()) {
                    (Some(text), _) => hits.extend(self.within(owner, self.member(owner.value, text))),
                    (None, true) => hits.push(Hit::new(key.value.with(Data::OPAQUE), owner.when)),
                    (None, false) => hits.push(Hit::new(key.value, owner.when)),
                }
            }
        } else if let Ok(index) = key.parse() {
            self.step_index(owner, index, hits);
        } else {
            hits.extend(self.within(owner, self.member(owner.value, key)));
        }
        Ok(())
    }

    fn member(&self, owner: Value<'r>, key: &'r str) -> Value<'r> {
        match owner.data {
            Data::Map { members, .. } => owner.get(spelling(key, members)),
            Data::Unknown(unknown) => {
                self.as_written(owner, unknown.source, key).unwrap_or_else(|| owner.with(Data::OPAQUE))
            }
            Data::Built(_) => owner.with(Data::OPAQUE),
            _ => owner.with(Data::Absent).get(key),
        }
    }

    /// Rules follow one resource to another through `Ref` and `Fn::GetAtt`, so a reference still answers to them.
    fn as_written(&self, value: Value<'r>, source: Source<'r>, key: &str) -> Option<Value<'r>> {
        let data = match (source, key) {
            (Source::Parameter { name, .. } | Source::Resource { name, attribute: None, .. }, "Ref") => {
                Data::string(name)
            }
            (Source::Resource { name, attribute: Some(attribute), .. }, "Fn::GetAtt") => {
                let parts = [name, attribute].map(|part| value.with(Data::string(part)));
                Data::List(self.stack.session.arena.alloc(parts))
            }
            (Source::Resource { .. }, "Ref" | "Fn::GetAtt") => Data::Absent,
            _ => return None,
        };
        Some(value.with(data))
    }

    /// A filter tests the items of a list, and the members of a map that a key names. After `*` it tests the map.
    fn filter(
        &self,
        owner: Hit<'r>,
        follows_key: bool,
        clauses: &'r Conjunctions<GuardClause<'r>>,
        scope: &Scope<'_, 'r>,
    ) -> Judged<Vec<Hit<'r>>> {
        let mut hits = match owner.value.data {
            _ if is_single(owner.value) && follows_key => return Ok(vec![owner.with(Data::Absent)]),
            Data::Map { .. } if follows_key => self.children(owner),
            _ => self.flatten(owner),
        };
        for hit in &mut hits {
            hit.when = self.logic.and(hit.when, self.clauses(clauses, &scope.at(hit.value), Self::clause)?.passes);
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
        if is_single(owner.value) || owner.value.items().is_some() {
            return Ok(vec![owner.with(Data::Absent)]);
        }
        let (wanted, mut hits) = (self.operand(&filter.compare_with, &scope.at(owner.value))?, self.children(owner));
        for hit in &mut hits {
            hit.when = self.logic.and(hit.when, self.binary(filter.comparator, key_of(*hit).value, &wanted)?);
        }
        hits.retain(|hit| hit.when.is_possible());
        Ok(hits)
    }

    /// The items of a list, or else the hit itself.
    pub fn flatten(&self, hit: Hit<'r>) -> Vec<Hit<'r>> {
        if hit.value.items().is_some() { self.children(hit) } else { vec![hit] }
    }
}

fn is_single(value: Value) -> bool {
    value.parts().next().is_some()
}

/// What stands for an open map's further members has no key that is known.
fn key_of(hit: Hit) -> Hit {
    if hit.value.is_present() { hit.with(Data::string(hit.value.name)) } else { hit }
}

/// Guard lets a rule write `bucket_name` or `bucketName` for `BucketName`.
fn spelling<'r>(key: &'r str, members: &[Value<'r>]) -> &'r str {
    if key.starts_with(char::is_uppercase) || members.iter().any(|member| member.name == key) {
        return key;
    }
    let letters = |name: &'r str| name.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase());
    members.iter().map(|member| member.name).find(|name| letters(name).eq(letters(key))).unwrap_or(key)
}
