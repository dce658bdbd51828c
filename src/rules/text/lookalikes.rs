//! Text that looks like a function or a variable, and is deployed as it stands.

use crate::catalogue::{coded, rule};
use crate::diagnostic::Patch;
use crate::rules::TemplateCx;
use crate::source::Span;
use crate::template::{Pseudo, rewrite};

rule!(pub LOOKALIKE {
    id: "function-as-text",
    constraint: ("tag-not-quoted", UNPROVEN),
    category: References,
    severity: Warning,
    summary: "A string looks like a function or a variable, but is passed on as written.",
    explanation: "Within quotes, `!Ref` is no tag. A variable needs its `$`, and only `Fn::Sub` turns `${!` into `${`.",
    cure: "Take the tag out of the quotes.",
    example: r#"
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: "!Ref AWS::StackName"
        +       DisplayName: !Ref AWS::StackName
    "#,
});

coded!(HAS_DOLLAR {
    rule: LOOKALIKE,
    name: "variable-has-dollar",
    evidence: UNPROVEN,
    help: "Put a `$` before the brace.",
    example: "
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: !Sub '${AWS::StackName} in {AWS::Region}'}
        + Properties: {DisplayName: !Sub '${AWS::StackName} in ${AWS::Region}'}
    ",
});

coded!(ESCAPE_IN_SUB {
    rule: LOOKALIKE,
    name: "escape-needs-sub",
    evidence: UNPROVEN,
    help: "Remove the `!`.",
    example: "
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: '${!aws:username}'}
        + Properties: {DisplayName: '${aws:username}'}
    ",
});

const TAGS: [&str; 8] = ["FindInMap", "GetAtt", "If", "ImportValue", "Join", "Ref", "Select", "Sub"];

/// For a string that is no part of an `Fn::Sub`.
pub fn check_plain(cx: &TemplateCx, text: &str, span: Span) {
    if let Some((tag, argument)) = text.strip_prefix('!').and_then(|rest| rest.split_once(' '))
        && TAGS.contains(&tag)
    {
        let is_name = argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":.".contains(&byte));
        let message = format!("`!{tag}` stands within a string, so it is text and no function");
        let mut finding = cx.sink.report(&LOOKALIKE, span, message);
        if tag == "Ref" && is_name {
            finding.fix(Patch::replace("Make it a `Ref`", span, rewrite::call(cx.files, span, "Ref", argument)));
        }
    }
    if !text.contains('!') {
        return;
    }
    // Without a colon it may be the shell's `${!name}`.
    let mut escaped = text.split("${!").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_policy_variable =
        |name: &&str| name.split_once(':').is_some_and(|(_, key)| key.starts_with(char::is_alphabetic));
    if let Some(name) = escaped.find(is_policy_variable) {
        let (written, meant) = (format!("${{!{name}}}"), format!("${{{name}}}"));
        let message = format!("`{written}` keeps its `!`, as this string has no `Fn::Sub`");
        let place = cx.files.narrow(span, &written).unwrap_or(span);
        cx.sink.report(&ESCAPE_IN_SUB, place, message).fix(Patch::rename(cx.files, span, &written, &meant));
    }
}

/// For the fixed text of an `Fn::Sub`. A script has braces of its own, so there only a pseudo parameter counts.
pub fn check_fixed(cx: &TemplateCx, text: &str, span: Span, is_script: bool, is_declared: &dyn Fn(&str) -> bool) {
    for (at, _) in text.match_indices('{').filter(|&(at, _)| !text[..at].ends_with(['$', '{', '#', '%', '@'])) {
        let rest = &text[at + 1..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != ':' && c != '.').unwrap_or(rest.len());
        let name = &rest[..end];
        if rest[end..].starts_with('}') && if is_script { Pseudo::find(name).is_some() } else { is_declared(name) } {
            let written = format!("{{{name}}}");
            // The same variable may stand in this string with its `$` too.
            let is_alone = cx.files.text(span).matches(&written).nth(1).is_none();
            let place = if is_alone { cx.files.narrow(span, &written) } else { None };
            cx.sink
                .report(&HAS_DOLLAR, place.unwrap_or(span), format!("`{written}` has no `$`, so it is not filled in"))
                .fix(place.map(|place| Patch::replace("Add the `$`", place, format!("${written}"))));
            return;
        }
    }
}
