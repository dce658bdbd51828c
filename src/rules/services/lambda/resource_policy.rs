//! The statements that permissions add to a function's policy.

use rustc_hash::FxHashMap;

use super::PERMISSION;
use crate::catalogue::{coded, rule};
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, StackCx, check};

const MOST_BYTES: usize = 20_480;
/// The JSON of a statement without its values, with the shortest `Sid` and function ARN.
const BARE_STATEMENT: usize = 125;
/// `,"Condition":{"ArnLike":{"AWS:SourceArn":""}}`
const BARE_CONDITION: usize = 45;

rule!(STATEMENT {
    id: "lambda-permission-statement",
    constraint: (
        "not-on-latest",
        preflight("pf-lambda-perm-function-name-latest")
            .says(&["We currently do not support adding policies for $LATEST."])
    ),
    summary: "A permission makes a statement that Lambda will not add to the function's policy.",
    explanation: "Each permission is a statement in one policy of up to 20 KB. `$LATEST` has no policy of its own.",
    cure: "Name the function alone, or an alias.",
    sources: &["https://docs.aws.amazon.com/lambda/latest/api/API_AddPermission.html"],
    example: "
          Parameters:
            Worker: {Type: String}
          Resources:
            Invite:
              Type: AWS::Lambda::Permission
              Properties:
                Action: lambda:InvokeFunction
                Principal: '111122223333'
        -       FunctionName: !Sub ${Worker}:$LATEST
        +       FunctionName: !Ref Worker
    ",
});

check!(Resource, [PERMISSION], [STATEMENT], check_qualifier);

/// Only for a name with unknown parts, since the schema judges one that is known in full.
fn check_qualifier(cx: &Cx, permission: &Resource) {
    for name in permission.present("FunctionName").into_iter().filter(|name| name.text().is_none()) {
        if matches!(name.parts().last(), Some(Part::Known(end)) if end.ends_with(":$LATEST")) {
            cx.report(&STATEMENT, name, "`FunctionName` ends in `:$LATEST`, which takes no permission").aws(&[]);
        }
    }
}

coded!(POLICY_SIZE {
    rule: STATEMENT,
    name: "policy-size",
    evidence: preflight("pf-lambda-perm-policy-size")
        .says(&["The final policy size ({}) is bigger than the limit (20480)."]),
    help: "Cover several sources with one permission, by a `*` in `SourceArn`.",
    example: "
          Transform: AWS::LanguageExtensions
          Resources:
            Fn::ForEach::Tens:
              - Ten
        -     - [a, b, c, d, e, f, g, h, i, j, k, l]
        +     - [a]
              - Fn::ForEach::Ones:
                  - One
                  - [a, b, c, d, e, f, g, h, i, j]
                  - Invite${Ten}${One}:
                      Type: AWS::Lambda::Permission
        >             Properties:
        >               FunctionName: worker
                        Action: lambda:InvokeFunction
                        Principal: events.amazonaws.com
                        SourceArn: arn:aws:events:us-east-1:111122223333:rule/a
    ",
});

check!(Stack, [PERMISSION], [STATEMENT], check_policy_sizes);

fn check_policy_sizes(cx: &StackCx) {
    // Only permissions under the same conditions are added up.
    let mut sizes = FxHashMap::default();
    for permission in cx.resources_of(PERMISSION) {
        for name in permission.present("FunctionName") {
            let function = match cx.target(name) {
                Some(target) if target.type_name.starts_with("AWS::Lambda::") => (Some(target.index), None),
                _ if name.text().is_some() => (None, name.text()),
                _ => continue,
            };
            let size = sizes.entry((function, name.guard)).or_insert(0_usize);
            let had_room = *size <= MOST_BYTES;
            *size = size.saturating_add(least_size(permission));
            if had_room && *size > MOST_BYTES {
                let message =
                    format!("with `{}`, the policy of {} takes more than 20 KB", permission.name, name.shown());
                cx.report_use(&POLICY_SIZE, name, message).aws(&[&size.to_string()]);
            }
        }
    }
}

fn least_size(permission: &Resource) -> usize {
    let least = |key| permission.at(key).iter().map(Value::least_length).min().unwrap_or(0);
    let condition = if permission.has("SourceArn") { BARE_CONDITION } else { 0 };
    let values = ["Action", "Principal", "SourceArn", "SourceAccount"].map(least);
    values.into_iter().fold(BARE_STATEMENT + condition, usize::saturating_add)
}
