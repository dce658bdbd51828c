//! The keywords for lists and maps. An item or a key that is there only under a condition counts only then.

use rustc_hash::FxHashMap;

use super::walk::Walk;
use super::{Fault, Keyword};
use crate::eval::{Choice, Data, Guard, Value};
use crate::registry::{Additional, KeyKeywords, ListKeywords, Schema};
use crate::rules::api::requirement::is_set;
use crate::words::near_miss;

/// Items that are not plain text are compared pair by pair, in lists up to this long.
const MOST_COMPARED: usize = 100;

/// How many of a map's keys are read to tell which it has set already.
const MOST_KEYS_READ: usize = 200;

impl<'a> Walk<'a, '_> {
    pub(super) fn list(&mut self, list: Value<'a>, items: &'a [Choice<'a>], schema: &'a Schema) {
        match (schema.list.as_ref().map_or(&[][..], |keywords| &keywords.prefix_items), schema.items.as_deref()) {
            ([], None) => {}
            ([], Some(wanted)) => items.iter().for_each(|item| self.choice(item, wanted)),
            (leading, rest) => self.by_position(list, items, leading, rest),
        }
        if let Some(keywords) = &schema.list {
            self.whole_list(list, items, keywords);
        }
    }

    /// An item that is left out takes no position, so the next may have several, each under its guard.
    fn by_position(&mut self, list: Value<'a>, items: &[Choice<'a>], leading: &'a [Schema], rest: Option<&'a Schema>) {
        let guards = self.guards;
        // When the next item has each position. The last stands for all after the leading ones.
        let mut positions = vec![Guard::NEVER; leading.len() + 1];
        positions[0] = list.guard;
        for item in items {
            for (wanted, &guard) in leading.iter().chain(rest).zip(&positions) {
                item.alternatives().iter().for_each(|&value| self.value_where(guard, value, wanted));
            }
            let (absent, present) =
                (self.when_absent(*item), guards.any(item.each().filter(Value::is_present).map(|it| it.guard)));
            // After an item that may or may not be there, no position is known.
            self.doubt(Value { guard: guards.without(list.guard, guards.or(absent, present)), ..list });
            for position in (0..leading.len()).rev() {
                positions[position + 1] = guards.or(positions[position + 1], guards.and(positions[position], present));
                positions[position] = guards.and(positions[position], absent);
            }
        }
    }

    fn whole_list(&mut self, list: Value<'a>, items: &'a [Choice<'a>], schema: &'a ListKeywords) {
        self.count(list, items, schema.min_items, schema.max_items);
        if let Some(wanted) = &schema.contains {
            let fitting: Vec<_> = items
                .iter()
                .flat_map(Choice::each)
                .filter(|item| !item.is_absent())
                .map(|item| self.may_fit(item, wanted))
                .collect();
            self.fault_if(list, self.guards.without(list.guard, self.guards.any(fitting)), Fault::LacksItem);
        }
        if items.len() > 1 && (schema.unique_items || !schema.unique_keys.is_empty()) {
            self.duplicates(items, &schema.unique_keys);
        }
        if let Some(bound) = schema.max_unique_items.filter(|&most| items.len() > most) {
            let found_before = self.violations.len();
            let found = items.iter().filter_map(|item| item.only()?.text()).collect::<rustc_hash::FxHashSet<_>>().len();
            if found > bound {
                self.fault(list, Fault::Count { found, bound, is_most: true });
                self.credit_after(found_before, Keyword::MaxUniqueItems);
            }
        }
    }

    fn count(&mut self, owner: Value<'a>, children: &[Choice<'a>], least: Option<usize>, most: Option<usize>) {
        if least.or(most).is_none() {
            return;
        }
        let Some((certain, possible)) = owner.with(Data::List(children)).count() else { return };
        if certain != possible {
            self.doubt(owner);
        }
        if let Some(bound) = most.filter(|&most| certain > most) {
            self.fault(owner, Fault::Count { found: certain, bound, is_most: true });
        }
        let may_have_more = matches!(owner.data, Data::Map { is_open: true, .. });
        match if may_have_more { None } else { least } {
            Some(bound) if possible < bound => {
                self.fault(owner, Fault::Count { found: possible, bound, is_most: false })
            }
            Some(bound) if certain == 0 && bound > 0 => {
                let is_empty = self.guards.all(children.iter().map(|&child| self.when_absent(child)));
                self.fault_if(owner, is_empty, Fault::Count { found: 0, bound, is_most: false });
            }
            _ => {}
        }
    }

    fn duplicates(&mut self, items: &'a [Choice<'a>], keys: &'a [String]) {
        let is_twin = |a: &Value<'a>, b: &Value<'a>| {
            if keys.is_empty() {
                a.is_same(b)
            } else {
                keys.iter().all(|key| a.get(key).is_present() && a.get(key).is_same(&b.get(key)))
            }
        };
        let mut texts = FxHashMap::default();
        let mut others: Vec<Value> = Vec::new();
        for (position, item) in
            items.iter().enumerate().flat_map(|(position, item)| item.each().map(move |item| (position, item)))
        {
            let earlier = match item.text() {
                Some(text) => Some(*texts.entry(text).or_insert((position, item)))
                    .filter(|&(first, _)| first != position)
                    .map(|(_, earlier)| earlier),
                None if item.is_present() && others.len() < MOST_COMPARED => {
                    let earlier = others.iter().copied().find(|earlier| {
                        is_twin(earlier, &item) && self.guards.and(earlier.guard, item.guard).is_possible()
                    });
                    others.push(item);
                    earlier
                }
                None => None,
            };
            if let Some(earlier) = earlier {
                self.fault_if(item, self.guards.and(item.guard, earlier.guard), Fault::Duplicate { earlier, keys });
            }
        }
    }

    pub(super) fn map(&mut self, map: Value<'a>, members: &'a [Choice<'a>], schema: &'a Schema) {
        let mut unknown = Vec::new();
        for member in members {
            if !self.member(member, schema) {
                for present in member.each().filter(|member| !member.is_absent()) {
                    self.fault(present, Fault::UnknownKey { owner: map, schema });
                }
                unknown.push(member.name());
            }
        }
        let misspelt: Vec<_> = unknown.iter().take(10).filter_map(|key| meant_key(key, map, schema)).collect();
        if let Some(keys) = &schema.keys {
            self.count(map, members, keys.min_properties, keys.max_properties);
        }
        if matches!(map.data, Data::Map { is_open: true, .. }) {
            self.doubt(map);
        }
        let get = |key: &'a String| {
            if misspelt.contains(&key.as_str()) { map.with(Data::OPAQUE).into() } else { map.get(key) }
        };
        for value in schema.required.iter().flat_map(|key| get(key).each()) {
            match value.data {
                Data::Absent => self.fault(value, Fault::Missing { owner: map, because: None }),
                _ if !value.is_present() || (self.is_test && !is_set(&value)) => self.doubt(value),
                _ => {}
            }
        }
        if let Some(keys) = &schema.keys {
            self.presence(map, keys, &get);
        }
    }

    /// False if the schema has no place for it.
    fn member(&mut self, member: &Choice<'a>, schema: &'a Schema) -> bool {
        if let Some(wanted) = schema.keys.as_ref().and_then(|keys| keys.property_names.as_ref()) {
            let found_before = self.violations.len();
            self.value(Value { name: super::KEY, ..member.key() }, wanted);
            if self.violations.len() > found_before {
                return true;
            }
        }
        if let Some(wanted) = schema.property(member.name()) {
            self.property(member, wanted, &schema.required);
            return true;
        }
        let mut is_known = false;
        for (_, wanted) in
            schema.pattern_properties().iter().filter(|(pattern, _)| pattern.matches(member.name()) != Some(false))
        {
            self.choice(member, wanted);
            is_known = true;
        }
        match &schema.additional {
            Additional::Refused => is_known,
            Additional::Checked(wanted) if !is_known => {
                self.choice(member, wanted);
                true
            }
            _ => true,
        }
    }

    fn property(&mut self, member: &Choice<'a>, wanted: &'a Schema, required: &[String]) {
        for &value in member.alternatives() {
            match (wanted.read_only, wanted.deprecated) {
                (true, _) if value.is_present() => {
                    self.fault(value, Fault::ReadOnly);
                    continue;
                }
                (_, true) if value.is_present() => self.fault(value, Fault::Deprecated),
                _ => {}
            }
            let is_blank = value.is("") && !required.iter().any(|key| key == member.name());
            // CloudFormation makes up a name for an empty one.
            if !(is_blank && value.name.ends_with("Name")) {
                let found_before = self.violations.len();
                self.value(value, wanted);
                // Many services take an empty string for no value.
                if is_blank {
                    self.make_doubtful_after(found_before);
                }
            }
        }
    }

    /// The keywords on which keys a map must or must not have together.
    fn presence(&mut self, map: Value<'a>, schema: &'a KeyKeywords, get: &dyn Fn(&'a String) -> Choice<'a>) {
        let present = |key| get(key).each().filter(is_set);
        let groups = [(&schema.required_or, Keyword::RequiredOr), (&schema.required_xor, Keyword::RequiredXor)];
        for (keys, keyword) in groups.into_iter().filter(|(keys, _)| !keys.is_empty()) {
            let has_none = self.guards.all(keys.iter().map(|key| self.when_absent(get(key))));
            if has_none.is_possible() {
                let found_before = self.violations.len();
                self.fault_if(map, has_none, Fault::MissingAll(keys.iter().map(String::as_str).collect()));
                self.credit_after(found_before, keyword);
            }
        }
        for (key, needs) in &schema.dependent_required {
            for (cause, lacking) in present(key).flat_map(|cause| {
                needs
                    .iter()
                    .flat_map(|key| get(key).each())
                    .filter(Value::is_absent)
                    .map(move |lacking| (cause, lacking))
            }) {
                self.fault_if(
                    lacking,
                    self.guards.and(lacking.guard, cause.guard),
                    Fault::Missing { owner: map, because: Some(cause) },
                );
            }
        }
        let exclusive =
            schema.required_xor.iter().enumerate().map(|(position, key)| (key, &schema.required_xor[..position]));
        let mut pairs: Vec<(&String, &String)> = Vec::new();
        for (key, others) in exclusive
            .chain(schema.dependent_excluded.iter().map(|(key, others)| (key, &others[..])))
            .filter(|(key, _)| present(key).next().is_some())
        {
            for other in others {
                if other != key && !pairs.contains(&(other, key)) && !pairs.contains(&(key, other)) {
                    pairs.push((key, other));
                }
            }
        }
        for (key, other) in pairs {
            present(key).flat_map(|a| present(other).map(move |b| (a, b))).for_each(|(a, b)| self.conflict(a, b));
        }
    }

    /// Faults the one whose being there is enough for both to be, or else the later.
    fn conflict(&mut self, a: Value<'a>, b: Value<'a>) {
        let both = self.guards.and(a.guard, b.guard);
        let (earlier, later) = if a.span <= b.span { (a, b) } else { (b, a) };
        let (faulted, other) =
            if earlier.guard == both && later.guard != both { (earlier, later) } else { (later, earlier) };
        self.fault_if(faulted, both, Fault::Conflict(other));
    }

    fn when_absent(&self, value: Choice) -> Guard {
        self.guards.any(value.each().filter(Value::is_absent).map(|absent| absent.guard))
    }
}

/// The keys of a schema that a map does not set yet, for a suggestion.
pub(super) fn unset_keys<'s>(map: Value, schema: &'s Schema) -> impl Iterator<Item = &'s str> {
    // A map may have thousands of unknown keys, each of which asks this.
    let members = map.members().unwrap_or_default().iter().take(MOST_KEYS_READ);
    let is_written = move |key: &str| {
        members.clone().any(|member| member.name() == key && member.each().any(|value| value.is_present()))
    };
    schema
        .properties
        .iter()
        .filter(move |(key, wanted)| !wanted.read_only && !is_written(key))
        .map(|(key, _)| key.as_str())
}

pub(super) fn meant_key<'s>(wrong: &str, map: Value, schema: &'s Schema) -> Option<&'s str> {
    near_miss(wrong, unset_keys(map, schema)).map(|miss| miss.text)
}
