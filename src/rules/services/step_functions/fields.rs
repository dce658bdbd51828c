//! The fields that each part of a definition has, and the values that they take.

use std::cell::LazyCell;

use super::field_constraints::*;
use super::rules::{FIELD, VALUE};
use super::{Language, Machine};
use crate::catalogue::Constraint;
use crate::eval::{Choice, Data, Value};
use crate::registry::Shape;
use crate::rules::api::cases::first_causes;
use crate::rules::api::requirement::left_out;
use crate::source::ScalarType;
use crate::words::{any_of, quote};

const LARGEST: f64 = 99_999_999.0;
/// Bounds the alternatives of other fields that each field is held against.
const MOST_RIVALS: usize = 32;
const STATE_TYPES: [&str; 8] = ["Task", "Pass", "Choice", "Wait", "Succeed", "Fail", "Parallel", "Map"];

/// Each list of fields is separated by spaces.
pub struct Layout {
    noun: &'static str,
    fields: &'static [&'static str],
    /// One of each list must be set.
    needed: &'static [&'static str],
    /// At most one of each list may be set. The same goes for any field and its `…Path`.
    exclusive: &'static [&'static str],
}

const fn layout(noun: &'static str, fields: &'static [&'static str], needed: &'static [&'static str]) -> Layout {
    Layout { noun, fields, needed, exclusive: &[] }
}

const STATE: &str = "Type Comment QueryLanguage";
const DATA: &str = "InputPath OutputPath Output";
const STEP: &str = "Next End Assign";
const WORK: &str = "Parameters Arguments ResultSelector ResultPath Retry Catch";
const WAITS: &str = "Seconds SecondsPath Timestamp TimestampPath";
const FLOW: &str = "StartAt States Comment QueryLanguage";
const TASK: &str = "Resource Credentials TimeoutSeconds TimeoutSecondsPath HeartbeatSeconds HeartbeatSecondsPath";
const MAP: &str = "ItemProcessor Iterator Items ItemsPath ItemSelector ItemReader ItemBatcher ResultWriter Label \
    MaxConcurrency MaxConcurrencyPath ToleratedFailureCount ToleratedFailureCountPath ToleratedFailurePercentage \
    ToleratedFailurePercentagePath";
const TESTS: &str = "Condition And Or Not BooleanEquals BooleanEqualsPath StringMatches \
    IsNull IsPresent IsNumeric IsString IsBoolean IsTimestamp \
    StringEquals StringLessThan StringGreaterThan StringLessThanEquals StringGreaterThanEquals \
    StringEqualsPath StringLessThanPath StringGreaterThanPath StringLessThanEqualsPath StringGreaterThanEqualsPath \
    NumericEquals NumericLessThan NumericGreaterThan NumericLessThanEquals NumericGreaterThanEquals \
    NumericEqualsPath NumericLessThanPath NumericGreaterThanPath NumericLessThanEqualsPath NumericGreaterThanEqualsPath \
    TimestampEquals TimestampLessThan TimestampGreaterThan TimestampLessThanEquals TimestampGreaterThanEquals \
    TimestampEqualsPath TimestampLessThanPath TimestampGreaterThanPath TimestampLessThanEqualsPath \
    TimestampGreaterThanEqualsPath";

pub const DEFINITION: Layout = layout("a definition", &[FLOW, "Version TimeoutSeconds"], &["StartAt", "States"]);
pub const BRANCH: Layout = layout("a branch", &[FLOW, "ProcessorConfig"], &["StartAt", "States"]);
pub const CATCHER: Layout =
    layout("a catcher", &["ErrorEquals Next ResultPath Output Assign Comment"], &["ErrorEquals", "Next"]);
pub const RETRIER: Layout = layout(
    "a retrier",
    &["ErrorEquals IntervalSeconds MaxAttempts BackoffRate MaxDelaySeconds JitterStrategy Comment"],
    &["ErrorEquals"],
);
pub const CHOICE: Layout = Layout {
    exclusive: &[TESTS],
    ..layout("a choice rule", &["Variable Next Assign Output Comment", TESTS], &["Next", TESTS])
};
pub const INNER_CHOICE: Layout = Layout {
    exclusive: &[TESTS],
    ..layout("a rule within `And`, `Or` or `Not`", &["Variable Comment", TESTS], &[TESTS])
};

pub fn of_state(state_type: &str) -> Option<Layout> {
    Some(match state_type {
        "Task" => layout("a `Task` state", &[STATE, DATA, STEP, WORK, TASK], &["Resource"]),
        "Pass" => layout("a `Pass` state", &[STATE, DATA, STEP, "Parameters Result ResultPath"], &[]),
        "Choice" => layout("a `Choice` state", &[STATE, DATA, "Choices Default Assign"], &["Choices"]),
        "Wait" => Layout { exclusive: &[WAITS], ..layout("a `Wait` state", &[STATE, DATA, STEP, WAITS], &[WAITS]) },
        "Succeed" => layout("a `Succeed` state", &[STATE, DATA], &[]),
        "Fail" => layout("a `Fail` state", &[STATE, "Error ErrorPath Cause CausePath"], &[]),
        "Parallel" => layout("a `Parallel` state", &[STATE, DATA, STEP, WORK, "Branches"], &["Branches"]),
        "Map" => Layout {
            exclusive: &["ItemProcessor Iterator", "ItemSelector Parameters"],
            ..layout("a `Map` state", &[STATE, DATA, STEP, WORK, MAP], &["ItemProcessor Iterator"])
        },
        _ => return None,
    })
}

impl Layout {
    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.fields.iter().flat_map(|list| list.split(' '))
    }
}

/// What a field takes.
#[derive(Clone, Copy)]
pub enum Takes {
    Anything,
    Text,
    Boolean,
    Integer(f64, f64),
    Number(f64, f64),
    Word(&'static [&'static str]),
    Timestamp,
    List,
    FilledList,
    Map,
    Path,
    /// A path or an intrinsic function.
    PathOrCall,
    /// A tree in which keys that end in `.$` take a path or an intrinsic function.
    Payload,
}

fn takes(field: &str) -> Takes {
    match field {
        "Type" => Takes::Word(&STATE_TYPES),
        "QueryLanguage" => Takes::Word(&["JSONPath", "JSONata"]),
        "JitterStrategy" => Takes::Word(&["FULL", "NONE"]),
        "StartAt" | "Next" | "Default" | "Resource" | "Comment" | "Error" | "Cause" | "Label" => Takes::Text,
        "End" | "BooleanEquals" | "Condition" => Takes::Boolean,
        "Seconds" | "IntervalSeconds" | "MaxAttempts" | "TimeoutSeconds" | "HeartbeatSeconds" => {
            Takes::Integer(0.0, LARGEST)
        }
        "MaxConcurrency" | "ToleratedFailureCount" => Takes::Integer(0.0, f64::INFINITY),
        "MaxDelaySeconds" => Takes::Integer(1.0, 31_622_400.0),
        "BackoffRate" => Takes::Number(1.0, f64::INFINITY),
        "ToleratedFailurePercentage" => Takes::Number(0.0, 100.0),
        "Retry" | "Catch" => Takes::List,
        "Choices" | "Branches" | "ErrorEquals" | "And" | "Or" => Takes::FilledList,
        "States" | "ItemProcessor" | "Iterator" | "ProcessorConfig" | "Not" => Takes::Map,
        "Parameters" | "ResultSelector" | "ItemSelector" | "Assign" | "Credentials" | "Arguments" | "Output" => {
            Takes::Payload
        }
        "ErrorPath" | "CausePath" => Takes::PathOrCall,
        _ if field == "Variable" || field.ends_with("Path") => Takes::Path,
        _ if field.starts_with("Is") => Takes::Boolean,
        _ if field.starts_with("Numeric") => Takes::Number(f64::NEG_INFINITY, f64::INFINITY),
        _ if field.starts_with("Timestamp") => Takes::Timestamp,
        _ if field.starts_with("String") => Takes::Text,
        _ => Takes::Anything,
    }
}

/// The one language that has a field, if only one has.
fn language_of(field: &str) -> Option<Language> {
    match field {
        "Arguments" | "Output" | "Items" | "Condition" => Some(Language::Jsonata),
        "Parameters" | "ResultSelector" | "Result" | "Variable" | "And" | "Or" | "Not" => Some(Language::JsonPath),
        _ if field.ends_with("Path") => Some(Language::JsonPath),
        _ => None,
    }
}

impl Takes {
    /// Whether the value is surely not what it takes. `is_typed` says that quotes around a scalar count.
    fn refuses(self, value: Value, is_typed: bool) -> bool {
        let is_quoted = is_typed && matches!(value.data, Data::Scalar(scalar) if scalar.ty == ScalarType::String);
        let is_not = |shape| ![shape, Shape::Any].contains(&value.shape());
        let fails = |fits: &dyn Fn(&str) -> bool| is_not(Shape::Scalar) || value.text().is_some_and(|text| !fits(text));
        let is_within = |least, most| !is_quoted && value.number().is_some_and(|it| (least..=most).contains(&it));
        match self {
            Self::Text | Self::Path | Self::PathOrCall => is_not(Shape::Scalar),
            Self::Boolean => fails(&|_| !is_quoted && value.boolean().is_some()),
            Self::Integer(least, most) => {
                fails(&|_| is_within(least, most) && value.number().is_some_and(|it| it.fract() == 0.0))
            }
            Self::Number(least, most) => fails(&|_| is_within(least, most)),
            Self::Word(words) => fails(&|text| words.contains(&text)),
            Self::Timestamp => fails(&|text| !text.contains(' ') && text.parse::<jiff::Timestamp>().is_ok()),
            Self::List => is_not(Shape::List),
            Self::FilledList => is_not(Shape::List) || value.count() == Some((0, 0)),
            Self::Map => is_not(Shape::Map),
            Self::Anything | Self::Payload => false,
        }
    }

    /// The constraint that a refused value breaks, and words for what is wanted.
    fn demand(self) -> (&'static Constraint, String) {
        match self {
            Self::Text | Self::Path | Self::PathOrCall => (&VALUE_TYPE, "a string".to_owned()),
            Self::Boolean => (&VALUE_TYPE, "an unquoted `true` or `false`".to_owned()),
            Self::Integer(least, most) => (&VALUE, format!("an unquoted whole number{}", bounds(least, most))),
            Self::Number(least, most) => (&VALUE, format!("an unquoted number{}", bounds(least, most))),
            Self::Word(words) => (&KEYWORD, any_of(words)),
            Self::Timestamp => (&TIMESTAMP, "a time such as `2030-01-31T08:00:00Z`".to_owned()),
            Self::List => (&VALUE_TYPE, "a list".to_owned()),
            Self::FilledList => (&FILLED_LIST, "a list of at least one item".to_owned()),
            Self::Map => (&VALUE_TYPE, "a map".to_owned()),
            Self::Anything | Self::Payload => (&VALUE_TYPE, "any value".to_owned()),
        }
    }
}

fn bounds(least: f64, most: f64) -> String {
    match (least.is_finite(), most.is_finite()) {
        (true, true) => format!(" from {least} to {most}"),
        (true, false) => format!(" of at least {least}"),
        _ => String::new(),
    }
}

impl<'v> Machine<'v, '_> {
    /// False if it is no map, or its fields are at fault, so that nothing should be drawn from what it lacks.
    pub(super) fn check_fields(&self, owner: Value<'v>, layout: &Layout, language: Language) -> bool {
        let Some(members) = owner.members() else {
            if owner.shape() != Shape::Any && !owner.is_absent() && !matches!(takes(owner.name), Takes::Map) {
                let message = format!("`{}` holds {}, but {} is a map", owner.name, owner.shown(), layout.noun);
                self.cx.report(&VALUE_TYPE, owner, message);
            }
            return false;
        };
        let unset = LazyCell::new(|| layout.names().filter(|name| owner.get(name).is_absent()).collect::<Vec<_>>());
        let mut is_sound = true;
        for field in members.iter().flat_map(Choice::each).filter(|field| !field.is_absent()) {
            if layout.names().any(|name| name == field.name) {
                is_sound &= self.check_field(field, language);
                continue;
            }
            let message = format!("{} is not a field of {}", quote(field.name), layout.noun);
            let mut finding = self.cx.report(&FIELD, field.key(), message);
            finding.aws(&[field.name]).help("Remove it.");
            finding.suggest_keyword(self.cx.files(), field.name, unset.iter().copied());
            is_sound = false;
        }
        is_sound && self.check_needed(owner, layout) && self.check_exclusive(owner, layout)
    }

    /// False if only the other language has the field.
    fn check_field(&self, field: Value<'v>, language: Language) -> bool {
        let (only, help) = match (language_of(field.name), language) {
            (Some(Language::Jsonata), Language::JsonPath) => ("JSONata", "Give the state `QueryLanguage: JSONata`."),
            (Some(Language::JsonPath), Language::Jsonata) => {
                ("JSONPath", "Use `Arguments`, `Output` or `Condition`, with `{% … %}` expressions.")
            }
            _ => {
                self.check_value(field, language);
                return true;
            }
        };
        let message = format!("`{}` is a field of {only}, which this state does not use", field.name);
        self.cx.report(&LANGUAGE_FIELD, field.key(), message).help(help);
        false
    }

    pub(super) fn check_value(&self, field: Value<'v>, language: Language) {
        let takes = takes(field.name);
        let may_be_expression = language != Language::JsonPath && field.text().is_some_and(|text| text.contains("{%"));
        if may_be_expression || !takes.refuses(field, self.is_text) {
            return self.check_expressions(field, takes, language);
        }
        let (broken, wanted) = takes.demand();
        let message = format!("`{}` is {}, but must be {wanted}", field.name, field.shown());
        let mut finding = self.cx.report(broken, field, message);
        finding.help(format!("Make it {wanted}."));
        if let (Takes::Word(words), Some(text)) = (takes, field.text()) {
            finding.suggest_keyword(self.cx.files(), text, words.iter().copied());
        }
    }

    /// False if it always lacks a field.
    fn check_needed(&self, owner: Value<'v>, layout: &Layout) -> bool {
        let lacking = |&list: &&'static str| (list, left_out(self.cx, &owner, &list.split(' ').collect::<Vec<_>>()));
        let gaps = first_causes(self.cx, layout.needed.iter().map(lacking));
        for &(list, guard) in &gaps {
            let wanted =
                if list == TESTS { "a test, such as `StringEquals`".to_owned() } else { any_of(list.split(' ')) };
            let mut finding = self.cx.report(&REQUIRED_FIELD, owner, format!("{} needs {wanted}", layout.noun));
            finding.only_if(guard).at(owner.key_span).help(format!("Add {wanted} to `{}`.", owner.name));
            if !list.contains(' ') {
                finding.aws(&[list]);
            }
        }
        self.cx.guards().any(gaps.iter().map(|&(_, guard)| guard)) != owner.guard
    }

    /// False if it always has two fields that exclude each other.
    fn check_exclusive(&self, owner: Value<'v>, layout: &Layout) -> bool {
        let set = owner.present("*");
        let mut pairs = Vec::new();
        for list in layout.exclusive {
            let among: Vec<_> = set.iter().filter(|field| list.split(' ').any(|name| name == field.name)).collect();
            for (index, &second) in among.iter().enumerate() {
                let others = among[..index].iter().filter(|first| first.name != second.name);
                pairs.extend(others.map(|&first| (first, second)).take(MOST_RIVALS));
            }
        }
        for path in &set {
            let plain = path.name.strip_suffix("Path").filter(|name| !["Result", "Output"].contains(name));
            let Some(plain) = plain else { continue };
            pairs.extend(set.iter().filter(|field| field.name == plain).map(|field| (field, path)).take(MOST_RIVALS));
        }
        let guards = self.cx.guards();
        let clashes =
            first_causes(self.cx, pairs.into_iter().map(|pair| (pair, guards.and(pair.0.guard, pair.1.guard))));
        for &((&first, second), guard) in &clashes {
            let message = format!("{} cannot have both `{}` and `{}`", layout.noun, first.name, second.name);
            self.cx.report(&EXCLUSIVE_FIELDS, second.key(), message).given(first).only_if(guard).clashes_with(first);
        }
        guards.any(clashes.iter().map(|&(_, guard)| guard)) != owner.guard
    }
}
