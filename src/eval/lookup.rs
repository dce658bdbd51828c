//! `Fn::FindInMap`. An unknown key gives an alternative for each key that the mapping has.

use rustc_hash::FxHashMap;

use super::expressions::MOST_ALTERNATIVES;
use super::{Choice, Data, Guard, Operation, Stack, Unknown, Value};
use crate::catalogue::{Constraint, coded, rule};
use crate::diagnostic::REGIONS;
use crate::registry::Shape;
use crate::source::{Entry, Kind, Node, has_dynamic_reference};
use crate::template::{Expr, ExprKind, Function, Pseudo};
use crate::transform::{LANGUAGE_EXTENSIONS, mapping_entry};
use crate::words::{any_of, quote};

/// Keys that one `Fn::FindInMap` may try before its result is taken as unknown.
const MOST_TRIES: usize = 2_000;
const NO_MAPPING: &str = "Template error: Unable to get mapping for {}::{}::{}";

rule!(MISSING_KEY {
    id: "missing-mapping-key",
    constraint: (
        "key-exists",
        refused("https://github.com/aws-quickstart/quickstart-datastax/issues/6").says(&[NO_MAPPING])
    ),
    category: References,
    summary: "`Fn::FindInMap` looks up a key that the mapping does not have.",
    explanation: "A look-up that finds nothing fails the whole deployment. It often happens only for one allowed value of a parameter, or in one region.",
    cure: "Add the key to the mapping, or give the look-up a fourth item, `{DefaultValue: ...}`.",
    cfn_lint: &["E1011"],
    example: r#"
          Mappings:
            Delays:
              us-east-1: {Seconds: 5}
        +     eu-west-1: {Seconds: 10}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
        >       DelaySeconds: !FindInMap [Delays, !Ref "AWS::Region", Seconds]
          === request.yaml
          regions: [eu-west-1]
    "#,
});

// A warning, as only two reports show the refusal.
coded!(MISSING_UNTAKEN {
    rule: MISSING_KEY,
    name: "key-exists-in-untaken-branch",
    evidence: refused("https://github.com/govuk-one-login/di-account-management-backend/commit/de57fdec6618df21aaa7b1b590583c6319209582")
        .says(&[NO_MAPPING]),
    severity: Warning,
    cfn_lint: &[],
    example: "
          Parameters:
            Stage: {Type: String, AllowedValues: [dev, prod]}
          Mappings:
            Delays:
              prod: {Seconds: 5}
        +     dev: {Seconds: 0}
          Conditions:
            IsProd: !Equals [!Ref Stage, prod]
          Resources:
        >   Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !If [IsProd, !FindInMap [Delays, !Ref Stage, Seconds], 0]}}
    ",
});

struct Lookup<'a, 's> {
    stack: &'s Stack<'a>,
    keys: [Choice<'a>; 3],
    /// The expressions that give the keys.
    written: &'s [Expr<'a>],
    here: Value<'a>,
    found: Vec<(Node<'a>, Guard)>,
    misses: Vec<Miss<'a>>,
    /// When an unknown key is none that the mapping has. Nobody has asked for such a value, so it is
    /// no finding, but nor does it ever get past this look-up.
    unlisted: Guard,
    tries: usize,
}

/// The entries of one level of the mappings, and whether there may be more.
type MappingLevel<'a> = (&'a [Entry<'a>], bool);

struct Miss<'a> {
    /// The keys down to the one that is missing.
    path: Vec<&'a str>,
    level: &'a [Entry<'a>],
    guard: Guard,
}

impl<'a> Stack<'a> {
    pub(super) fn find_in_map(
        &self,
        keys: [Choice<'a>; 3],
        written: &[Expr<'a>],
        default: Option<Choice<'a>>,
        here: Value<'a>,
    ) -> Choice<'a> {
        let keys = keys.map(|key| {
            self.operand(key, Shape::Scalar, "each key of `Fn::FindInMap`", Function::FindInMap.aws_error())
        });
        let lookup = Lookup::run(self, keys, written, here);
        if lookup.tries > MOST_TRIES {
            self.session
                .sink
                .unchecked(here.span, "this look-up has too many possible keys, so its result was not judged");
            return here.into();
        }
        let Some(default) = default else {
            let reach = self.guards().without(here.reach, lookup.unlisted);
            lookup.misses.iter().for_each(|miss| lookup.report(&MISSING_KEY, miss, reach, ""));
            return self.choose(lookup.results(reach), here);
        };
        let missed = self.guards().any(lookup.misses.iter().map(|miss| miss.guard).chain([lookup.unlisted]));
        let fallback = default.each().map(|value| self.only_where(value, missed));
        self.choose(lookup.results(here.reach).into_iter().chain(fallback), here)
    }

    /// CloudFormation makes a look-up even where its branch is not taken, which is under the guard of `here`.
    pub(super) fn look_up_untaken(&self, expr: &Expr<'a>, here: Value<'a>) {
        let is_plain =
            |key: &Expr| matches!(key.kind, ExprKind::Scalar(_) | ExprKind::Parameter(_) | ExprKind::Pseudo(_));
        match expr.kind {
            _ if !here.guard.is_possible() => {}
            // `branch` does this for a nested `Fn::If`.
            ExprKind::If { .. } => {}
            ExprKind::Call(Function::FindInMap, written @ [name, first, second]) if written.iter().all(is_plain) => {
                if !self.template.expansion.uses(LANGUAGE_EXTENSIONS) {
                    let here = Value { span: expr.span, ..here };
                    let lookup =
                        Lookup::run(self, [name, first, second].map(|key| self.inner(key, here)), written, here);
                    let note = ", and is asked for it even where this branch is not taken";
                    // A key that is written out misses in the branch that is taken too, which says enough.
                    let is_chosen = |miss: &&Miss| {
                        written[..miss.path.len()].iter().any(|key| !matches!(key.kind, ExprKind::Scalar(_)))
                    };
                    lookup
                        .misses
                        .iter()
                        .filter(is_chosen)
                        .for_each(|miss| lookup.report(&MISSING_UNTAKEN, miss, here.reach, note));
                }
            }
            _ => expr.for_each_child(&mut |child| self.look_up_untaken(child, here)),
        }
    }
}

impl<'a, 's> Lookup<'a, 's> {
    fn run(stack: &'s Stack<'a>, keys: [Choice<'a>; 3], written: &'s [Expr<'a>], here: Value<'a>) -> Self {
        let (found, misses, unlisted) = (Vec::new(), Vec::new(), Guard::NEVER);
        let mut lookup = Self { stack, keys, written, here, found, misses, unlisted, tries: 0 };
        lookup.descend((&stack.template.mappings, stack.template.has_more_mappings), &mut Vec::new(), here.guard);
        lookup
    }

    fn descend(&mut self, level: MappingLevel<'a>, path: &mut Vec<&'a str>, guard: Guard) {
        let guards = self.stack.guards();
        for key in self.keys[path.len()].each() {
            let guard = guards.and(guard, key.guard);
            let variable = key
                .unknown()
                .and_then(|unknown| unknown.variable)
                .or_else(|| if key.text().is_none() { self.stack.derive("key", &[key]) } else { None });
            match (key.text(), variable) {
                _ if !guard.is_possible() || self.tries > MOST_TRIES => {}
                (Some(text), _) => self.follow(level, (text, mapping_entry(level.0, text)), path, guard),
                (None, Some(variable)) => {
                    let tried = guards
                        .closed_values(variable)
                        .unwrap_or_else(|| level.0.iter().map(|entry| entry.key).collect());
                    let by_key: FxHashMap<_, _> = level.0.iter().take(MOST_TRIES).map(|it| (it.key, it)).collect();
                    let mut listed = Guard::NEVER;
                    for text in tried.into_iter().take(MOST_TRIES + 1) {
                        let is_this = guards.equals(variable, text);
                        listed = guards.or(listed, is_this);
                        let entry = by_key.get(text).copied().or_else(|| mapping_entry(level.0, text));
                        self.follow(level, (text, entry), path, guards.and(guard, is_this));
                    }
                    self.unlisted = guards.or(self.unlisted, guards.without(guard, listed));
                }
                (None, None) => self.found.push((Node::opaque(self.here.span), guard)),
            }
        }
    }

    fn follow(
        &mut self,
        (level, is_open): MappingLevel<'a>,
        (key, entry): (&'a str, Option<&'a Entry<'a>>),
        path: &mut Vec<&'a str>,
        guard: Guard,
    ) {
        self.tries += 1;
        if !guard.is_possible() {
            return;
        }
        path.push(key);
        match entry {
            Some(entry) if path.len() == self.keys.len() || entry.value.is_opaque() => {
                self.found.push((entry.value, guard))
            }
            Some(entry) => self.descend((entry.value.entries(), entry.value.is_open), path, guard),
            None if is_open => {
                self.found.push((Node::opaque(self.here.span), guard));
            }
            None => self.misses.push(Miss { path: path.clone(), level, guard }),
        }
        path.pop();
    }

    /// Equal texts make one alternative.
    fn results(&self, reach: Guard) -> Vec<Value<'a>> {
        let mut merged: Vec<(Node, Guard)> = Vec::new();
        let mut places = FxHashMap::default();
        for &(node, guard) in &self.found {
            let place = node.text().map_or(merged.len(), |text| *places.entry(text).or_insert(merged.len()));
            match merged.get_mut(place) {
                Some((_, any)) => *any = self.stack.guards().or(*any, guard),
                None => merged.push((node, guard)),
            }
        }
        let value_of = |&(node, guard)| self.value_of(node, Value { guard, reach, ..self.here });
        let values: Vec<_> = merged.iter().map(value_of).collect();
        if merged.len() > MOST_ALTERNATIVES && merged.iter().all(|(node, _)| node.text().is_some()) {
            let all = Choice::among(self.stack.session.arena, &values, self.here);
            return vec![self.stack.computed(Unknown::STRING, Operation::Choice, &[all], self.here)];
        }
        values
    }

    fn value_of(&self, node: Node<'a>, here: Value<'a>) -> Value<'a> {
        let session = self.stack.session;
        let data = match node.kind {
            Kind::Scalar(scalar) if has_dynamic_reference(scalar.text) => {
                self.stack.dynamic(Data::Scalar(scalar), here).data
            }
            Kind::Scalar(scalar) => Data::Scalar(scalar),
            Kind::List(items) if session.has_room(0) => Data::List(
                session.arena.alloc_slice_fill_iter(items.iter().map(|&item| self.value_of(item, here).into())),
            ),
            _ => return self.stack.computed(Unknown::OPAQUE, Operation::Lookup, &self.keys, here),
        };
        Value { origin: Some(node.span), ..here.with(data) }
    }

    fn report(&self, broken: &'static Constraint, miss: &Miss<'a>, reach: Guard, note: &str) {
        let Some((&missing, above)) = miss.path.split_last() else { return };
        let (keys, key) = (self.keys[above.len()], self.keys[above.len()].or_unknown());
        let region = self.stack.region().map(|region| region.name());
        let is_region =
            Some(missing) == region && matches!(self.written[above.len()].kind, ExprKind::Pseudo(Pseudo::Region));
        let shown = if is_region { format!("`{REGIONS}`") } else { quote(missing) };
        let message = match above {
            [] => format!("there is no mapping {shown}"),
            [mapping] => format!("the mapping `{mapping}` has no key {shown}"),
            [mapping, first, ..] => format!("the mapping `{mapping}` has no key {shown} under {}", quote(first)),
        };
        let names = || miss.level.iter().map(|entry| entry.key);
        let rendered = self.keys.map(|key| key.or_unknown().render());
        let parts: Vec<_> =
            (0..self.keys.len()).map(|level| miss.path.get(level).copied().unwrap_or(&rendered[level])).collect();
        let is_written_here = key.is(missing) && key.origin.is_none() && !is_region;
        let mut finding = self.stack.report_at(
            broken,
            if is_written_here { key.span } else { self.here.span },
            reach,
            message + note,
        );
        finding
            .only_if(miss.guard)
            .aws(&parts)
            .help(format!("It has {}. Add the key, or give the look-up a `DefaultValue`.", any_of(names())));
        if let Some(origin) = keys.each().find(|key| key.is(missing)).and_then(|key| key.origin) {
            finding.related(origin, "the key comes from here");
        }
        if is_written_here {
            finding.suggest_name(self.stack.files(), missing, names());
        }
    }
}
