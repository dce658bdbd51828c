//! `DefinitionSubstitutions`, which CloudFormation puts into the definition's text.

use std::ops::Range;

use super::rules::SUBSTITUTION;
use crate::catalogue::coded;
use crate::eval::{Choice, Data, Part, Unknown, Value};
use crate::rules::Cx;
use crate::rules::api::names::Names;

const KEY: &str = "DefinitionSubstitutions";

/// Each `${Name}`, with the name. `${A,B}` names two.
fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.:, ".contains(c));
    crate::source::variables(text).filter_map(move |it| Some((it.range, it.name.filter(|name| is_name(name))?)))
}

/// The definition with an unknown in the place of each placeholder that may be filled.
pub fn fill<'v>(cx: &'v Cx, machine: &Value<'v>, definition: Value<'v>) -> Value<'v> {
    if machine.get(KEY).is_absent() {
        return definition;
    }
    let given = Names::of_keys(cx, machine.at(KEY));
    let is_filled = |name: &str| name.contains(',') || given.lacking(cx, name, definition.guard) != definition.guard;
    fill_with(cx, definition, &is_filled)
}

fn fill_with<'v>(cx: &'v Cx, value: Value<'v>, is_filled: &dyn Fn(&str) -> bool) -> Value<'v> {
    let arena = cx.session.arena;
    let all = |choices: &[Choice<'v>]| {
        &*arena.alloc_slice_fill_iter(choices.iter().map(|choice| choice.map(arena, |it| fill_with(cx, it, is_filled))))
    };
    let holds_one = |text: &str| placeholders(text).any(|(_, name)| is_filled(name));
    value.with(match value.data {
        _ if !cx.session.charge(0) => Data::OPAQUE,
        Data::List(items) => Data::List(all(items)),
        Data::Map { members, is_open } => {
            let known: Vec<_> = members.iter().copied().filter(|member| !holds_one(member.name())).collect();
            Data::Map { members: all(&known), is_open: is_open || known.len() < members.len() }
        }
        _ if value.known_parts().any(holds_one) => match with_holes(value, is_filled)[..] {
            [Part::Hole(unknown)] => Data::Unknown(unknown),
            ref parts => Data::Built(arena.alloc_slice_copy(parts)),
        },
        _ => return value,
    })
}

fn with_holes<'v>(value: Value<'v>, is_filled: &dyn Fn(&str) -> bool) -> Vec<Part<'v>> {
    let mut parts = Vec::new();
    for part in value.parts() {
        let Part::Known(text) = part else {
            parts.push(part);
            continue;
        };
        let mut done = 0;
        for (place, _) in placeholders(text).filter(|(_, name)| is_filled(name)) {
            parts.extend([Part::Known(&text[done..place.start]), Part::Hole(&Unknown::STRING)]);
            done = place.end;
        }
        parts.push(Part::Known(&text[done..]));
    }
    parts.retain(|part| !matches!(part, Part::Known("")));
    parts
}

coded!(LEFT_AS_WRITTEN {
    rule: SUBSTITUTION,
    name: "given",
    evidence: reference("AWS::StepFunctions::StateMachine DefinitionSubstitutions"),
    severity: Warning,
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            DefinitionSubstitutions: {Stage: live}
            Definition:
              StartAt: Go
              States:
        -       Go: {Type: Pass, Result: '${Region}', End: true}
        +       Go: {Type: Pass, Result: '${Stage}', End: true}
    ",
});

/// Reports the placeholders that [`fill`] has left.
pub fn check_left(cx: &Cx, machine: &Value, definition: Value) {
    let has_substitutions = !machine.present(KEY).is_empty();
    let mut pending = vec![(definition, false)];
    while let Some((value, is_resource)) = pending.pop() {
        if let Data::List(inner) | Data::Map { members: inner, .. } = value.data {
            let is_task = value.get("Type").each().any(|kind| kind.is("Task"));
            pending.extend(
                inner
                    .iter()
                    .flat_map(Choice::alternatives)
                    .rev()
                    .map(|&it| (it, is_resource || (is_task && it.name == "Resource"))),
            );
        }
        if (is_resource || has_substitutions)
            && let Some((_, name)) = value.known_parts().flat_map(placeholders).next()
        {
            let message = format!("`{}` holds `${{{name}}}`, but `{KEY}` has no `{name}`", value.name);
            let given = machine.get(KEY).each().flat_map(|map| map.members().unwrap_or_default());
            let broken = if is_resource { &SUBSTITUTION } else { &LEFT_AS_WRITTEN };
            cx.report(broken, value, message).suggest_name(
                cx.files(),
                name,
                given.take(200).map(|member| member.name()),
            );
        }
    }
}
