//! What a service refuses, stated as data. The schema checker judges the values, and the message is made
//! from the constraint's own terms.
//!
//! ```text
//! constraints!(["AWS::DynamoDB::Table"], PROJECTION, [
//!     requires(&["NonKeyAttributes"])
//!         .within("GlobalSecondaryIndexes/*/Projection")
//!         .when(Is("ProjectionType", &["INCLUDE"]))
//!         .help("List the attributes to copy, or project `ALL` or `KEYS_ONLY`."),
//! ]);
//! ```

use super::arn::arn_service;
use super::kind::Kind;
use super::{Cx, schema};
use crate::eval::{Alternatives, Draft, Guard, Value};
use crate::registry::{Pattern, Schema};
use crate::report::words::{any_of, quote};
use crate::report::{Rule, Severity};

type Path = &'static str;
type Words = &'static [&'static str];

/// Enters a rule's constraints on resources of some types. They are built on first use.
macro_rules! constraints {
    ([$($type_name:expr),+ $(,)?], $rule:path, [$($constraint:expr),+ $(,)?] $(,)?) => {
        $crate::rules::check!(Resource, [$($type_name),+], [$rule], |cx, resource| {
            #[allow(unused_imports)]
            use $crate::rules::constraint::{When::*, *};
            static ALL: std::sync::LazyLock<Vec<Constraint>> = std::sync::LazyLock::new(|| vec![$($constraint),+]);
            ALL.iter().for_each(|constraint| constraint.check(cx, &$rule, resource));
        });
    };
}
pub(crate) use constraints;

/// What must be so for a constraint to apply. Texts are compared without regard to case, and an unknown
/// value meets none but `Set`.
#[derive(Clone, Copy, Debug)]
pub enum When {
    Is(Path, Words),
    /// For a property whose default is among the words.
    IsOrUnset(Path, Words),
    IsNot(Path, Words),
    /// For a property whose default is not among the words.
    IsNotOrUnset(Path, Words),
    StartsWith(Path, &'static str),
    /// An ARN of one of these services, whether written out, built, or read from a resource.
    IsArnOf(Path, Words),
    Above(Path, f64),
    Set(Path),
    Unset(Path),
    /// It holds for the resource of this type that the value at the path refers to.
    Of(Path, &'static str, &'static When),
}

#[derive(Debug)]
enum Demand {
    All(Words),
    Any(Words),
    None(Words),
    Exclusive(Words),
    Refused(Path),
    /// The words say what a pattern wants, in the place of the pattern.
    Fits(Path, Box<Schema>, Option<&'static str>),
    Takes(Path, Kind),
    Ordered {
        low: Path,
        high: Path,
        may_equal: bool,
    },
}

#[derive(Debug)]
pub struct Constraint {
    within: Path,
    conditions: Vec<When>,
    exemptions: Vec<Path>,
    demand: Demand,
    help: Option<&'static str>,
    aws_error: Option<usize>,
    severity: Severity,
}

fn demand(demand: Demand) -> Constraint {
    Constraint {
        within: "",
        conditions: Vec::new(),
        exemptions: Vec::new(),
        demand,
        help: None,
        aws_error: None,
        severity: Severity::Error,
    }
}

fn fits(path: Path, schema: Schema) -> Constraint {
    demand(Demand::Fits(path, Box::new(schema), None))
}

/// Each of the paths must be set.
pub fn requires(paths: Words) -> Constraint {
    demand(Demand::All(paths))
}

/// At least one of the paths must be set.
pub fn requires_any(paths: Words) -> Constraint {
    demand(Demand::Any(paths))
}

/// None of the paths may be set.
pub fn forbids(paths: Words) -> Constraint {
    demand(Demand::None(paths))
}

/// The reference at the path is refused, for what a [`When::Of`] finds at its other end.
pub fn refuses(path: Path) -> Constraint {
    demand(Demand::Refused(path))
}

/// At most one of the paths may be set.
pub fn exclusive(paths: Words) -> Constraint {
    demand(Demand::Exclusive(paths))
}

/// The case of the words does not matter.
pub fn one_of(path: Path, words: Words) -> Constraint {
    fits(
        path,
        Schema {
            allowed: Some(words.iter().map(|&word| word.to_owned()).collect()),
            ignores_case: true,
            ..Schema::default()
        },
    )
}

pub fn none_of(path: Path, words: Words) -> Constraint {
    let refused = Schema {
        allowed: Some(words.iter().map(|&word| word.to_owned()).collect()),
        ignores_case: true,
        ..Schema::default()
    };
    fits(path, Schema { not: Some(Box::new(refused)), ..Schema::default() })
}

pub fn range(path: Path, least: f64, most: f64) -> Constraint {
    fits(path, Schema { minimum: Some(least), maximum: Some(most), ..Schema::default() })
}

/// A name built with `Fn::Sub` is judged by its least length.
pub fn length(path: Path, least: usize, most: usize) -> Constraint {
    fits(path, Schema { min_length: Some(least), max_length: Some(most), ..Schema::default() })
}

pub fn items(path: Path, least: usize, most: usize) -> Constraint {
    fits(path, Schema { min_items: Some(least), max_items: Some(most), ..Schema::default() })
}

/// The whole value must match; one built with `Fn::Sub` is judged by its known parts. `wanted` completes
/// "but must …", as in "start with a letter".
pub fn matches(path: Path, pattern: &str, wanted: &'static str) -> Constraint {
    demand(Demand::Fits(
        path,
        Box::new(Schema { pattern: Some(Pattern::whole(pattern)), ..Schema::default() }),
        Some(wanted),
    ))
}

/// The value must be an ARN of one of these services, such as `sqs`, or with none of any service. Like the
/// next two, it judges references too, and offers the attribute that gives the right kind.
pub fn takes_arn(path: Path, services: Words) -> Constraint {
    demand(Demand::Takes(path, Kind::Arn(services)))
}

/// The value must be a name or an id, and so neither an ARN nor a URL.
pub fn takes_name(path: Path) -> Constraint {
    demand(Demand::Takes(path, Kind::Name))
}

pub fn takes_url(path: Path) -> Constraint {
    demand(Demand::Takes(path, Kind::Url))
}

pub fn at_most(low: Path, high: Path) -> Constraint {
    demand(Demand::Ordered { low, high, may_equal: true })
}

pub fn below(low: Path, high: Path) -> Constraint {
    demand(Demand::Ordered { low, high, may_equal: false })
}

/// The conditions of a constraint, where they hold.
struct Met<'a> {
    guard: Guard,
    witnesses: Vec<Value<'a>>,
}

impl Constraint {
    /// It holds for each map at this path, from which its own paths then start.
    pub fn within(self, path: Path) -> Self {
        Self { within: path, ..self }
    }

    /// With several, all must hold.
    pub fn when(mut self, condition: When) -> Self {
        self.conditions.push(condition);
        self
    }

    /// It does not hold where any of these paths is set. Unlike a condition, the message does not say so.
    pub fn unless(mut self, paths: Words) -> Self {
        self.exemptions.extend(paths);
        self
    }

    /// In the place of the rule's `cure`.
    pub fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    /// Which of the rule's `aws_errors` it draws. The faulted value fills the text's `{}`.
    pub fn aws(self, index: usize) -> Self {
        Self { aws_error: Some(index), ..self }
    }

    /// The evidence that AWS refuses it is not firm, or AWS only ignores it.
    pub fn warns(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn check(&self, cx: &Cx, rule: &'static Rule, root: &Value) {
        for owner in root.at(self.within).into_iter().filter(|owner| owner.members().is_some()) {
            if let Some(met) = self.met(cx, &owner) {
                self.demand(cx, rule, owner, &|mut finding, value| self.complete(&mut finding, value, &met));
            }
        }
    }

    fn met<'a>(&self, cx: &'a Cx, owner: &Value<'a>) -> Option<Met<'a>> {
        let mut met = Met { guard: owner.guard, witnesses: Vec::new() };
        for condition in &self.conditions {
            let holding = condition.witnesses(cx, owner);
            met.witnesses.push(*holding.first()?);
            met.guard = cx.guards().and(met.guard, cx.guards().any(holding.iter().map(|value| value.guard)));
        }
        met.guard = cx.guards().and(met.guard, left_out(cx, owner, &self.exemptions));
        met.guard.is_possible().then_some(met)
    }

    fn demand(&self, cx: &Cx, rule: &'static Rule, owner: Value, file: &dyn Fn(Draft, Value)) {
        match &self.demand {
            Demand::All(paths) => {
                for (path, lacking) in
                    paths.iter().flat_map(|path| owner.absent(path).into_iter().map(move |lacking| (path, lacking)))
                {
                    file(cx.report(rule, lacking, format!("`{}` needs `{}`", owner.name, dotted(path))), lacking);
                }
            }
            Demand::Any(paths) => {
                let lacking = left_out(cx, &owner, paths);
                if lacking.is_possible() {
                    let mut finding = cx.report(
                        rule,
                        owner,
                        format!("`{}` needs {}", owner.name, any_of(paths.iter().map(|path| dotted(path)))),
                    );
                    finding.only_if(lacking).at(owner.key_span);
                    file(finding, owner);
                }
            }
            Demand::None(paths) => {
                for set in paths.iter().flat_map(|path| owner.present(path)).filter(|set| !may_be_empty_list(set)) {
                    let verb =
                        if rule.severity.min(self.severity) == Severity::Error { "cannot" } else { "should not" };
                    let mut finding = cx.report_use(rule, set, format!("`{}` {verb} be set", set.name));
                    if set.is("") {
                        finding.at_most(Severity::Warning);
                    }
                    file(finding, set);
                }
            }
            Demand::Refused(path) => {
                for value in owner.present(path) {
                    file(cx.report_use(rule, value, format!("AWS refuses `{}`", value.name)), value);
                }
            }
            Demand::Exclusive(paths) => {
                let set: Alternatives = paths.iter().flat_map(|path| owner.present(path)).filter(is_set).collect();
                for (index, &later) in set.iter().enumerate() {
                    let can_meet = |other: &&Value| cx.guards().and(other.guard, later.guard).is_possible();
                    for &earlier in set[..index].iter().filter(can_meet).take(1) {
                        let message = format!("`{}` cannot be set beside `{}`", later.name, earlier.name);
                        let mut finding = cx.report_use(rule, later, message);
                        finding.given(earlier);
                        file(finding, later);
                    }
                }
            }
            Demand::Fits(path, wanted, words) => {
                for value in owner.present(path).into_iter().filter(|value| !value.is("")) {
                    schema::report_as(cx, rule, value, wanted, *words).for_each(|finding| file(finding, value));
                }
            }
            Demand::Takes(path, kind) => {
                for value in owner.present(path) {
                    kind.check(cx, rule, value).into_iter().for_each(|finding| file(finding, value));
                }
            }
            &Demand::Ordered { low, high, may_equal } => {
                let pairs = owner.numbers(low).flat_map(|low| owner.numbers(high).map(move |high| (low, high)));
                for ((low, small), (high, large)) in
                    pairs.filter(|((_, small), (_, large))| small > large || (small == large && !may_equal))
                {
                    let relation = if may_equal { "at most" } else { "less than" };
                    let mut finding = cx.report_choice(
                        rule,
                        low,
                        format!("`{}` is {small}, but must be {relation} `{}`, which is {large}", low.name, high.name),
                    );
                    finding.given(high);
                    file(finding, low);
                }
            }
        }
    }

    fn complete(&self, finding: &mut Draft, value: Value, met: &Met) {
        let mut conjunction = "when";
        for (index, &witness) in met.witnesses.iter().enumerate() {
            // A bound on a value that the message gives already only keeps 0, which means none, out of it.
            if matches!(self.conditions[index], When::Above(..)) && finding.message.contains(&quote(witness.name)) {
                continue;
            }
            let state = match witness.text() {
                _ if witness.is_absent() => "left out".to_owned(),
                _ if matches!(self.conditions[index], When::IsArnOf(..)) => witness.shown(),
                Some(_) if !matches!(self.conditions[index], When::Set(_)) => witness.shown(),
                _ => "set".to_owned(),
            };
            finding.message +=
                &format!(" {} `{}` is {state}", std::mem::replace(&mut conjunction, "and"), witness.name);
            if let When::Of(_, type_name, _) = self.conditions[index] {
                finding.message += &format!(" in its `{}`", type_name.rsplit(':').next().unwrap_or_default());
            }
            finding.given(Value { guard: met.guard, ..witness });
        }
        let cure = finding.rule.cure;
        finding.only_if(met.guard);
        finding.at_most(self.severity);
        if finding.patch.is_none() {
            finding.help(self.help.unwrap_or(cure));
        }
        if let Some(index) = self.aws_error {
            finding.aws_nth(index, &[&value.render()]);
        }
    }
}

/// When all of these paths are surely left out.
pub fn left_out(cx: &Cx, owner: &Value, paths: &[Path]) -> Guard {
    cx.guards().all(paths.iter().map(|path| cx.guards().any(owner.absent(path).iter().map(|value| value.guard))))
}

/// A path as a message shows it.
pub fn dotted(path: &str) -> String {
    path.replace("/*", "").replace('/', ".")
}

fn may_be_empty_list(value: &Value) -> bool {
    value.count().is_some_and(|(least, _)| least == 0)
}

/// Many services take an empty string or list for no value.
fn is_set(value: &Value) -> bool {
    value.is_present() && !value.is("") && !may_be_empty_list(value)
}

impl When {
    /// The alternatives for which it holds.
    pub fn witnesses<'a>(self, cx: &'a Cx, owner: &Value<'a>) -> Alternatives<'a> {
        let Self::Of(path, type_name, inner) = self else {
            let mut found = owner.at(self.path());
            found.retain(|value| self.holds(value));
            return found;
        };
        let mut found = Alternatives::new();
        for (reference, target) in cx.targets(owner, path, type_name) {
            let narrow = |value: Value<'a>| Value { guard: cx.guards().and(value.guard, reference.guard), ..value };
            found.extend(inner.witnesses(cx, target).into_iter().map(narrow));
        }
        found
    }

    pub fn path(self) -> Path {
        use When::*;
        let (Is(path, _)
        | IsOrUnset(path, _)
        | IsNot(path, _)
        | IsNotOrUnset(path, _)
        | StartsWith(path, _)
        | IsArnOf(path, _)
        | Above(path, _)
        | Set(path)
        | Unset(path)
        | Of(path, ..)) = self;
        path
    }

    fn holds(self, value: &Value) -> bool {
        let is_among = |words: Words| value.text().map(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)));
        match self {
            Self::Is(_, words) => is_among(words) == Some(true),
            Self::IsOrUnset(_, words) => is_among(words) == Some(true) || value.is_absent(),
            Self::IsNot(_, words) => is_among(words) == Some(false),
            Self::IsNotOrUnset(_, words) => is_among(words) == Some(false) || value.is_absent(),
            Self::StartsWith(_, prefix) => value
                .text()
                .and_then(|text| text.get(..prefix.len()))
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix)),
            Self::IsArnOf(_, services) => arn_service(value).is_some_and(|service| services.contains(&service)),
            Self::Above(_, bound) => value.number().is_some_and(|number| number > bound),
            Self::Set(_) => is_set(value),
            Self::Unset(_) => value.is_absent(),
            Self::Of(.., inner) => inner.holds(value),
        }
    }
}
