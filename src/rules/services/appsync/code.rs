//! The JavaScript of resolvers and functions, of which AppSync runs only a part.

use rustc_hash::FxHashSet;

use super::tokens::{HOLE, REGEX, is_in_word, tokens};
use super::{FUNCTION, RESOLVER, place_of};
use crate::catalogue::{coded, rule};
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, check};
use crate::words::all_of;

rule!(CODE {
    id: "appsync-code",
    constraint: (
        "supported-feature",
        preflight(
            "pf-appsync-code-no-async pf-appsync-code-no-class pf-appsync-code-no-continue \
             pf-appsync-code-no-generator pf-appsync-code-no-increment-operator pf-appsync-code-no-instanceof \
             pf-appsync-code-no-promise pf-appsync-code-no-regex-literal pf-appsync-code-no-this \
             pf-appsync-code-no-try pf-appsync-code-no-while"
        )
        .says(&["The code contains one or more errors."])
    ),
    summary: "A resolver's code uses JavaScript that AppSync does not run, or lacks a handler.",
    explanation: "`APPSYNC_JS` is a subset of JavaScript, and AppSync checks the code when it is saved. The code \
        exports the functions `request` and `response`.",
    cure: "Rewrite it without that feature.",
    sources: &["https://docs.aws.amazon.com/appsync/latest/devguide/resolver-reference-js-version.html"],
    example: "
          Resources:
            Price:
              Type: AWS::AppSync::Resolver
              Properties:
                ApiId: !ImportValue shop-api
                TypeName: Query
                FieldName: price
                DataSourceName: prices
                Runtime: {Name: APPSYNC_JS, RuntimeVersion: 1.0.0}
                Code: |
        -         export async function request(ctx) { return {}; }
        +         export function request(ctx) { return {}; }
                  export function response(ctx) { return ctx.result; }
    ",
});

coded!(EXPORTS {
    rule: CODE,
    name: "exports-handlers",
    evidence: preflight("pf-appsync-code-request-response-exports-required")
        .says(&["Unable to find valid export for {}"]),
    help: "Write `export function request(ctx)` and `export function response(ctx)`.",
    example: "
          Type: AWS::AppSync::Resolver
        - Properties: {Code: 'export const request = () => 1; const response = () => 2;'}
        + Properties: {Code: 'export const request = () => 1; export const response = () => 2;'}
    ",
});

check!(Resource, [RESOLVER, FUNCTION], [CODE], check_code);

fn check_code(cx: &Cx, owner: &Resource) {
    for code in owner.present("Code") {
        let text: String = code.parts().map(|part| if let Part::Known(text) = part { text } else { HOLE }).collect();
        if text.is_empty() || !cx.session.charge(text.len()) {
            continue;
        }
        let (offsets, row): (Vec<_>, Vec<_>) = tokens(&text).into_iter().unzip();
        let mut reported = FxHashSet::default();
        for (index, &token) in row.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |before| row[before]);
            let after = row.get(index + 1).copied().unwrap_or_default();
            if let Some((feature, help)) = unsupported(before, token, after)
                && reported.insert(feature)
            {
                let written = if token == REGEX { "/" } else { token };
                let mut finding = cx.report(&CODE, code, format!("`Code` uses {feature}, which AppSync does not run"));
                if let Some(place) = place_of(cx, code, &text, offsets[index], written) {
                    finding.at(place);
                }
                finding.help(help).aws(&[]);
            }
        }
        if row.iter().all(|token| *token != REGEX && !token.contains(HOLE)) {
            check_exports(cx, code, &row);
        }
    }
}

/// The feature that a token stands for, and what to write in its place.
fn unsupported(before: &str, token: &str, after: &str) -> Option<(&'static str, &'static str)> {
    const WAITS: &str = "Return the value itself. AppSync waits for the data source between the two handlers.";
    // A property may have any name.
    if token.starts_with(is_in_word) && (before == "." || after == ":") {
        return None;
    }
    Some(match token {
        "async" if ["of", "in", "as"].contains(&after) => return None,
        "async" if after == "(" || after.starts_with(is_in_word) => ("`async`", WAITS),
        "Promise" if before == "new" || after == "." => ("`Promise`", WAITS),
        "class" => ("`class`", "Use plain objects and functions."),
        "continue" => ("`continue`", "Put the rest of the loop's body under an `if`."),
        "function" if after == "*" => ("a generator function", "Return a list."),
        "++" | "--" => ("`++` or `--`", "Write `n += 1` or `n -= 1`."),
        "instanceof" => ("`instanceof`", "Use `typeof` or `Array.isArray`."),
        "this" => ("`this`", "Pass the object as an argument."),
        "try" => ("`try`", "Test `ctx.error`, and call `util.error`."),
        "while" => ("`while`", "Loop over a list with `for … of`."),
        REGEX => ("a regular expression literal", "Use `util.matches`, with the pattern in a string."),
        _ => return None,
    })
}

fn check_exports(cx: &Cx, code: Value, row: &[&str]) {
    let Some(exported) = exports(row) else { return };
    let lacking: Vec<_> = ["request", "response"].into_iter().filter(|name| !exported.contains(name)).collect();
    if let Some(&first) = lacking.first() {
        cx.report(&EXPORTS, code, format!("`Code` does not export {}", all_of(&lacking))).aws(&[first]);
    }
}

/// The names that may be exported. None if any may be.
fn exports<'t>(row: &[&'t str]) -> Option<FxHashSet<&'t str>> {
    let mut names = FxHashSet::default();
    let (mut is_in_list, mut exports_variables) = (false, false);
    for (index, &token) in row.iter().enumerate() {
        is_in_list &= token != "}";
        match row[index..] {
            _ if is_in_list => {
                names.insert(token);
            }
            ["export", "*" | "default", ..] | ["export", "const" | "let" | "var", "[", ..] => return None,
            ["export", "{", ..] | ["export", "const" | "let" | "var", "{", ..] => is_in_list = true,
            ["export", "const" | "let" | "var", name, ..] => {
                names.insert(name);
                exports_variables = true;
            }
            ["export", "function", "*", name, ..]
            | ["export", "async", "function", "*", name, ..]
            | ["export", "async", "function", name, ..]
            | ["export", "function", name, ..] => {
                names.insert(name);
            }
            [",", name, "=", ..] if exports_variables => {
                names.insert(name);
            }
            _ => {}
        }
    }
    Some(names)
}
