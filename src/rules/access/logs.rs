//! A function whose role may write only to other functions' log groups.

use super::duties::NOT_ALLOWED;
use crate::catalogue::coded;
use crate::eval::{Part, Value};
use crate::rules::iam::grants::{ROLE, RoleGrants, WRITE_LOGS};
use crate::rules::iam::one_or_many;
use crate::rules::{StackCx, check};

const FUNCTION: &str = "AWS::Lambda::Function";
const PREFIX: &str = ":log-group:/aws/lambda/";

coded!(OWN_LOG {
    rule: NOT_ALLOWED,
    name: "allows-own-log",
    evidence: UNPROVEN,
    help: "A function logs to `/aws/lambda/` and its own name. Allow that group.",
    example: "
          Resources:
            Runner:
              Type: AWS::IAM::Role
              Properties:
                Policies:
                  - PolicyDocument:
                      Statement:
        -               - {Effect: Allow, Action: 'logs:*', Resource: 'arn:aws:logs:*:*:log-group:/aws/lambda/import:*'}
        +               - {Effect: Allow, Action: 'logs:*', Resource: 'arn:aws:logs:*:*:log-group:/aws/lambda/export:*'}
        >   Worker: {Type: AWS::Lambda::Function, Properties: {FunctionName: export, Role: !GetAtt Runner.Arn}}
    ",
});

check!(Stack, [ROLE], [NOT_ALLOWED], check_logs);

fn check_logs(cx: &StackCx) {
    let mut grants = std::cell::LazyCell::new(|| RoleGrants::of(cx));
    let functions = cx.resources_of(FUNCTION).filter(|function| function.lacks("LoggingConfig/LogGroup"));
    for function in cx.session.budget.until_stopped(functions) {
        for name in function.present("FunctionName") {
            for (arn, role) in cx.targets(function, "Role", ROLE) {
                let Some(allowances) = grants.allowing(role, WRITE_LOGS) else { continue };
                let groups: Vec<_> = allowances.iter().flat_map(|(_, it)| it.get("Resource").each()).collect();
                let listed: Vec<_> = groups.iter().flat_map(|&group| one_or_many(group)).collect();
                if let Some(first) = listed.first()
                    && groups.iter().all(Value::is_present)
                    && listed.iter().all(|&group| is_for_another(group, name))
                {
                    let message = format!(
                        "`{}` cannot write its log: `{}` allows that only in other functions' log groups",
                        function.name, role.name
                    );
                    cx.report_use(&OWN_LOG, name, message).given(arn).related(first.span, "allowed here");
                }
            }
        }
    }
}

/// One character, or one unknown part by its name.
#[derive(PartialEq)]
enum Atom {
    Character(char),
    Unknown(Option<String>),
}

fn atoms(value: Value) -> Vec<Atom> {
    let of_part = |part| match part {
        Part::Known(text) => text.chars().map(Atom::Character).collect(),
        Part::Hole(unknown) => vec![Atom::Unknown(unknown.label())],
    };
    value.parts().flat_map(of_part).collect()
}

/// Whether a log group's ARN surely names another function than `name`: the two first differ at a known character
/// that is no wildcard.
fn is_for_another(group: Value, name: Value) -> bool {
    let (pattern, prefix) = (atoms(group), PREFIX.chars().map(Atom::Character).collect::<Vec<_>>());
    let Some(start) = pattern.windows(prefix.len()).position(|window| window == prefix) else { return false };
    let wanted = atoms(name).into_iter().chain([Atom::Character(':')]);
    let parting =
        pattern[start + prefix.len()..].iter().zip(wanted).find(|(a, b)| **a != *b || *b == Atom::Unknown(None));
    matches!(parting, Some((Atom::Character(allowed), Atom::Character(_))) if !"*?$".contains(*allowed))
}
