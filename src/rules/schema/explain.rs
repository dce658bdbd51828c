//! A violation in plain words, with its cure.

use super::collections::{meant_key, unset_keys};
use super::{Fault, Violation};
use crate::catalogue::{Constraint, Severity};
use crate::diagnostic::Patch;
use crate::eval::{Data, Draft, Resource, Source, Value};
use crate::registry::{self, Schema, Shape, Types};
use crate::rules::Cx;
use crate::source::LONG_NAMES;
use crate::template::{is_resource_attribute, rewrite};
use crate::words::{all_of, any_of, count, near_miss, quote};

/// `resource` is given where the schema is the resource's own, and so AWS's texts for it apply.
pub(super) fn report<'c, 'a>(
    cx: &'c Cx<'a>,
    broken: &'static Constraint,
    violation: &Violation,
    resource: Option<&Resource>,
) -> Draft<'c, 'a> {
    let Violation { value, ref fault, .. } = *violation;
    let is_about_text = matches!(
        fault,
        Fault::NotAllowed(_) | Fault::Pattern(_) | Fault::Format(_) | Fault::Length { .. } | Fault::Bound(..)
    ) || matches!(fault, Fault::Type(wanted) if value.shape() == Shape::Scalar && !wanted.types.has(Types::ARRAY | Types::OBJECT));
    let mut finding = if is_about_text { cx.report(broken, value, "") } else { cx.report_use(broken, value, "") };
    finding.only_if(violation.guard);
    let name = if value.name == super::KEY { "this key".to_owned() } else { quote(value.name) };
    let message = match fault {
        Fault::Type(wanted) => wrong_type(cx, &mut finding, value, wanted),
        Fault::NotAllowed(allowed) => not_allowed(cx, &mut finding, value, allowed),
        Fault::Pattern(pattern) => {
            let (complaint, help) = super::mismatch::describe(value, pattern);
            finding.help(help);
            suggest_attribute(cx, &mut finding, value, |other| {
                other.unknown().is_some_and(|other| *other.form() != registry::Form::Any)
                    && pattern.could_match(&other.pieces()) == Some(true)
            });
            match value.form_words() {
                Some(kind) => format!("{} gives {kind}, which is not what {name} takes", value.shown()),
                None => format!("{name} is {}, {complaint}", value.shown()),
            }
        }
        Fault::Format(formats) => {
            finding.help(match value.unknown() {
                Some(_) => "Check where the value comes from: `Ref` and each attribute give a different kind.",
                None => "Correct it, or read it from the resource with `Ref` or `Fn::GetAtt`.",
            });
            suggest_attribute(cx, &mut finding, value, |other| formats.iter().any(|format| format.may_fit(other)));
            format!(
                "{name} is {}, but must be {}",
                value.shown(),
                formats.iter().map(|format| format.wanted).collect::<Vec<_>>().join(" or ")
            )
        }
        &Fault::Length { bound, is_most } => wrong_length(&mut finding, value, bound, is_most),
        Fault::Bound(relation, bound) => format!(
            "{name} is {}, but must be {relation} {bound}",
            value.text().map_or_else(|| value.shown(), |text| text.chars().take(40).collect())
        ),
        &Fault::Count { found, bound: 0, is_most: true } => {
            format!("{name} has {}, but must be empty", count(found, "item"))
        }
        &Fault::Count { found, bound, is_most } => format!(
            "{name} has {}, but {} {bound}",
            count(found, "item"),
            if is_most { "may have at most" } else { "needs at least" }
        ),
        Fault::Duplicate { earlier, keys } => {
            finding.related(earlier.span, "the first").help("Remove one of them.");
            if keys.is_empty() {
                format!("{name} has this item twice")
            } else {
                format!("two items of {name} have the same {}", all_of(keys.iter()))
            }
        }
        Fault::UnknownKey { owner, schema } => unknown_key(cx, &mut finding, value, *owner, schema, resource),
        Fault::ReadOnly => {
            finding.at(value.key_span).help("Remove it. Once the resource exists, `Fn::GetAtt` or `Ref` may give it.");
            format!("{name} is set by AWS, not by a template")
        }
        Fault::Deprecated => {
            finding.at(value.key_span).help("See the resource's reference for what has taken its place.");
            format!("AWS has deprecated {name}")
        }
        Fault::Missing { owner, because } => missing(&mut finding, value, *owner, *because, resource.is_some()),
        Fault::MissingAll(keys) => {
            finding.at(value.key_span).help("Add one of them.");
            format!("{name} needs {}", any_of(keys))
        }
        Fault::Conflict(other) => {
            finding.given(*other).help(
                "Keep one. To choose between them, make each an `Fn::If` whose other branch is `!Ref AWS::NoValue`.",
            );
            format!("{name} cannot be set together with `{}`", other.name)
        }
        Fault::LacksItem => {
            finding.generic().given(value);
            format!("{name} lacks an item that it needs")
        }
        Fault::Refused(deciding) => refused(&mut finding, value, &name, deciding),
    };
    finding.message = message;
    if resource.is_some() && finding.aws_error.is_none() {
        super::aws_text::add(&mut finding, violation);
    }
    if violation.is_doubtful {
        finding.at_most(Severity::Warning).message += ", though AWS may accept it";
    }
    finding
}

fn refused(finding: &mut Draft, value: Value, name: &str, deciding: &[&str]) -> String {
    let mut others: Vec<_> = deciding.iter().copied().filter(|&key| key != value.name).collect();
    others.sort_unstable();
    others.dedup();
    finding.generic();
    let beside = if others.is_empty() { "here".to_owned() } else { format!("with this {}", all_of(&others)) };
    match value.text() {
        Some(_) if others.is_empty() => return format!("{name} cannot be {}", value.shown()),
        Some(_) => return format!("{name} cannot be {} {beside}", value.shown()),
        None => {}
    }
    finding.given(value);
    if value.members().is_some() && others.iter().any(|key| !value.lacks(key)) {
        format!("{name} cannot have {} as they are set", all_of(&others))
    } else {
        format!("{name} cannot be set {beside}")
    }
}

fn wrong_type(cx: &Cx, finding: &mut Draft, value: Value, wanted: &Schema) -> String {
    let (files, types) = (cx.files(), wanted.types);
    let kinds = [
        (Types::STRING, "a string"),
        (Types::INTEGER, "a whole number"),
        (Types::NUMBER, "a number"),
        (Types::BOOLEAN, "`true` or `false`"),
        (Types::ARRAY, "a list"),
        (Types::OBJECT, "a map"),
    ];
    let expected =
        kinds.iter().filter(|(ty, _)| types.has(*ty)).map(|(_, words)| *words).collect::<Vec<_>>().join(" or ");
    let written = files.text(value.span);
    let is_item = value.key_span == value.span && files.line_before(value.span).trim_end().ends_with(['-', '[', ',']);
    let first_key = value.members().and_then(<[_]>::first).map(|member| member.name());
    let is_computed = value.origin.is_some() || !matches!(value.data, Data::List(_)) || written.starts_with('!');
    let (help, patch) = match value.shape() {
        Shape::Scalar if !types.has(Types::ARRAY | Types::OBJECT) => {
            finding.help(match value.is("") {
                true => "To leave the property out, give `!Ref AWS::NoValue` in an `Fn::If`.",
                false => "A string is taken too, if it spells such a value and nothing else.",
            });
            return format!("`{}` is {}, but must be {expected}", value.name, value.shown());
        }
        Shape::Scalar if types.has(Types::ARRAY) && may_hold_commas(value) => {
            ("Split it with `Fn::Split`, or put it in `[ ]` if it is one item.", rewrite::split(files, value.span))
        }
        Shape::Map if types.has(Types::ARRAY) && value.name == "Tags" && value.lacks("Key") => {
            ("This type takes its tags as a list: `- {Key: team, Value: data}`.", None)
        }
        Shape::Scalar | Shape::Map if types.has(Types::ARRAY) => {
            let is_one_item =
                value.shape() == Shape::Scalar && value.unknown().is_none_or(|unknown| unknown.facts.is_some());
            let patch = rewrite::wrap_in_list(files, value.span).map(|patch| Patch { is_safe: is_one_item, ..patch });
            ("Put it in `[ ]`, or after a `- `, even if there is only one.", patch)
        }
        Shape::List if is_item && is_computed => {
            ("It is a list already, and lists are not flattened: give it without the `[ ]` or `- ` around it.", None)
        }
        Shape::List if types.has(Types::STRING) => {
            ("Pick one item with `Fn::Select`, or join them with `Fn::Join`.", rewrite::join(files, value.span))
        }
        Shape::List if value.name == "Tags" => ("This type takes its tags as a map: `team: data`.", None),
        Shape::List => ("Remove the `- ` or `[ ]` around it.", None),
        Shape::Map => ("Check the indentation of the lines below it.", None),
        _ => ("Indent its keys under it.", None),
    };
    match first_key.and_then(|key| function_meant(key, value)) {
        Some(function_help) => finding.help(function_help),
        None => finding.help(help).fix(patch),
    };
    let place = if is_item { format!("each item of `{}`", value.name) } else { format!("`{}`", value.name) };
    format!("{place} must be {expected}, but {} is {}", cx.subject(value), value.shape().describe())
}

/// An import and a nested stack's output are how a joined list travels.
fn may_hold_commas(value: Value) -> bool {
    let is_passed_on =
        |source| matches!(source, Source::Import | Source::Resource { type_name: "AWS::CloudFormation::Stack", .. });
    value.text().is_some_and(|text| text.contains(','))
        || value.unknown().is_some_and(|unknown| is_passed_on(unknown.source))
}

fn function_meant(key: &str, map: Value) -> Option<String> {
    let is_function = |name: &str| name == "Ref" || name.starts_with("Fn::");
    if let Some(function) = map.members()?.iter().find(|member| is_function(member.name())) {
        return Some(format!(
            "`{}` works only as the one key of its map. Check the indentation of the keys beside it.",
            function.name()
        ));
    }
    let long_name = |name: &&str| name.trim_start_matches("Fn::").eq_ignore_ascii_case(key.trim_start_matches('!'));
    let meant = LONG_NAMES
        .into_iter()
        .find(long_name)
        .or(near_miss(key, LONG_NAMES).filter(|miss| miss.distance <= 1).map(|miss| miss.text))?;
    Some(if meant == "Condition" {
        "A condition gives no value. Choose one with `Fn::If`.".to_owned()
    } else {
        format!("Did you mean the function `{meant}`?")
    })
}

fn not_allowed(cx: &Cx, finding: &mut Draft, value: Value, allowed: &[String]) -> String {
    let words = || allowed.iter().map(String::as_str);
    let mut nearest: Vec<_> = words().collect();
    if let Some(number) = value.number() {
        let size = |word: &str| word.parse().unwrap_or(f64::MAX);
        nearest.sort_by(|a, b| size(a).total_cmp(&size(b)));
        let above = nearest.partition_point(|word| size(word) < number);
        nearest = nearest.into_iter().take(above + 2).skip(above.saturating_sub(2)).collect();
    }
    let lead = if nearest.len() < allowed.len() { "The nearest that it takes are" } else { "Use" };
    finding.help(format!("{lead} {}.", any_of(nearest)));
    if let Some(text) = value.text()
        && value.number().is_none()
    {
        let is_retyped =
            matches!(text, "true" | "false") && !cx.files().text(finding.span).to_lowercase().contains(text);
        match cx.files().text(finding.span) {
            written if is_retyped && words().any(|word| word == written) => {
                let patch = Patch::replace("Put it in quotes", finding.span, format!("\"{written}\""));
                finding.help(format!("YAML reads a bare `{written}` as `{text}`. Put it in quotes.")).fix(patch.safe())
            }
            _ => finding.suggest_keyword(cx.files(), text, words()),
        };
    }
    format!("`{}` cannot be {}", value.name, value.shown())
}

fn wrong_length(finding: &mut Draft, value: Value, bound: usize, is_most: bool) -> String {
    let limit = format!("{} {bound}", if is_most { "may have at most" } else { "needs at least" });
    finding.help(if is_most { "Shorten it." } else { "Give it a longer value, or leave it out." });
    match (value.text(), value.unknown()) {
        (_, Some(_)) => format!("`{}` is {}, but {limit} characters", value.name, value.shown()),
        (Some(_), _) => format!(
            "`{}` is {}, which has {}, but {limit}",
            value.name,
            value.shown(),
            count(value.least_length(), "character")
        ),
        (None, _) => format!(
            "`{}` is {}, which has {} or more, but {limit}",
            value.name,
            value.shown(),
            count(value.least_length(), "character")
        ),
    }
}

fn unknown_key(
    cx: &Cx,
    finding: &mut Draft,
    value: Value,
    owner: Value,
    schema: &Schema,
    resource: Option<&Resource>,
) -> String {
    let (key, files) = (value.name, cx.files());
    let written = owner
        .members()
        .unwrap_or_default()
        .iter()
        .find(|member| member.name() == key)
        .map_or(value.key_span, |member| member.key_span());
    let top = resource.filter(|resource| resource.written.each().any(|properties| properties.span == owner.span));
    let keys = || {
        unset_keys(owner, schema).chain(
            owner
                .members()
                .unwrap_or_default()
                .iter()
                .filter(|member| !member.is_present() && member.name() != key)
                .map(|member| member.name()),
        )
    };
    finding.at(written);
    if resource.is_some() {
        finding.aws(&[key]);
    }
    if let Some(meant) = meant_key(key, owner, schema) {
        finding.explains(owner.get(meant).or_unknown()).suggest_keyword(files, key, keys());
    } else if top.is_some() && key != "Type" && is_resource_attribute(key) {
        finding.help("It belongs to the resource itself: line it up with `Type`.");
    } else if let Some(help) = function_meant(key, owner)
        && (key == "Ref" || key.starts_with("Fn:"))
    {
        finding.help(help);
    } else if let Some((pattern, _)) = schema.pattern_properties().first() {
        finding.help(format!("A key here must match {}.", quote(&pattern.source)));
        return format!("{} cannot be a key of `{}`", quote(key), owner.name);
    } else if resource
        .and_then(|resource| resource.facts)
        .is_some_and(|facts| top.is_none() && facts.schema.property(key).is_some())
    {
        finding.help("It is a property of the resource itself. Check its indentation.");
    } else {
        finding.help(format!("Remove it, or check its indentation. What may still be set here: {}.", any_of(keys())));
        // A private type's schema is the pack's.
        if resource.is_some_and(|resource| cx.registry.resource_type(resource.type_name, None).is_some()) {
            finding.add_help(&format!("If AWS added it after {}, these schemas are too old.", cx.registry.date()));
        }
    }
    match top {
        Some(resource) => format!("`{}` has no property {}", resource.type_name, quote(key)),
        None => format!("`{}` has no property {}", owner.name, quote(key)),
    }
}

fn missing(finding: &mut Draft, value: Value, owner: Value, because: Option<Value>, is_own_schema: bool) -> String {
    finding.help(format!("Add `{}`.", value.name));
    if is_own_schema {
        finding.aws(&[value.name]);
    }
    match because {
        Some(cause) => {
            finding.given(cause);
            format!("`{}` needs `{}` when `{}` is set", owner.name, value.name, cause.name)
        }
        None => format!("`{}` lacks the required property `{}`", owner.name, value.name),
    }
}

/// If the value is read from a resource, and that resource gives another value that `fits`, offers it with a fix.
pub fn suggest_attribute(cx: &Cx, finding: &mut Draft, value: Value, fits: impl Fn(Value) -> bool) {
    let Some((unknown, Source::Resource { name, type_name, attribute: used, .. })) =
        value.unknown().map(|unknown| (unknown, unknown.source))
    else {
        return;
    };
    let Some(facts) = cx.registry.resource_type(type_name, None) else { return };
    let attributes = facts.attributes.iter().map(|attribute| (Some(attribute.name.as_str()), attribute));
    let mut candidates: Vec<_> =
        [(None, &facts.reference)].into_iter().chain(attributes).filter(|&(attribute, _)| attribute != used).collect();
    candidates.sort_by_key(|&(attribute, _)| attribute.map_or(0, str::len));
    let is_fitting = |&&(_, candidate): &&(Option<&str>, &registry::Attribute)| {
        let mut other = *unknown;
        other.facts = Some(candidate);
        candidate.shape != Shape::List
            && (candidate.form != registry::Form::Any || !candidate.kinds.is_empty())
            && fits(value.with(Data::Unknown(&other)))
    };
    if let Some(&(attribute, _)) = candidates.iter().find(is_fitting) {
        let reading = attribute.map_or(format!("!Ref {name}"), |attribute| format!("!GetAtt {name}.{attribute}"));
        let patch = if cx.files().text(finding.span).contains(name) {
            rewrite::reference(cx.files(), finding.span, name, attribute)
        } else {
            None
        };
        finding.help(format!("Use `{reading}`.")).fix(patch);
    }
}
