//! What a rule sends to a target in the place of the event.

use serde::de::IgnoredAny;

use super::{RULE, SCHEDULE};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::arn::arn_service;
use crate::rules::api::cases::cases;
use crate::rules::api::document::{self, JSON_SYNTAX};
use crate::rules::api::names::Names;
use crate::rules::api::requirement::{Named, matches};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

const MOST_PATHS: usize = 100;
const ONE_INPUT: &str = "Keep one of `Input`, `InputPath` and `InputTransformer`.";
const PATH_WORDS: &str = "be a JSONPath such as `$.detail`";

rule!(INPUT {
    id: "events-target-input",
    constraint: ("text-template-is-quoted", refused("https://github.com/hashicorp/terraform-provider-aws/issues/7280")),
    summary: "A target's input is not one that EventBridge can build.",
    explanation: "A target has one of `Input`, `InputPath` and `InputTransformer`. Input is JSON, so plain text stands in double quotes, and each `<name>` of a template is in `InputPathsMap`.",
    cure: "Add the name to `InputPathsMap`.",
    sources: &["https://docs.aws.amazon.com/eventbridge/latest/APIReference/API_InputTransformer.html"],
    example: r#"
          Resources:
            Stopped:
              Type: AWS::Events::Rule
              Properties:
                EventPattern: {source: [aws.ec2]}
                Targets:
                  - Id: pager
                    Arn: arn:aws:sns:us-east-1:111122223333:pager
                    InputTransformer:
                      InputPathsMap: {state: $.detail.state}
        -             InputTemplate: The instance is <state>
        +             InputTemplate: '"The instance is <state>"'
    "#,
});

constraints!(
    [RULE],
    INPUT,
    [
        forbids(&["InputPath", "InputTransformer"])
            .within("Targets/*")
            .when(Set("Input"))
            .help(ONE_INPUT)
            .named("one-input", preflight("pf-events-target-input-exclusive")),
        forbids(&["InputTransformer"])
            .within("Targets/*")
            .when(Set("InputPath"))
            .help(ONE_INPUT)
            .named("one-input", preflight("pf-events-target-input-exclusive")),
        forbids(&["Input", "InputPath"])
            .within("Targets/*")
            .when(IsArnOf("Arn", &["logs"]))
            .help("A log group takes the event itself, or an `InputTransformer`.")
            .named("log-group-takes-no-input", refused("https://github.com/aws/aws-cdk/issues/19451")),
        matches("Targets/*/InputPath", r"(?s)\$.*", PATH_WORDS)
            .help("Start it with `$`.")
            .named("path-form", preflight("pf-events-input-path-jsonpath")),
        matches("Targets/*/InputTransformer/InputPathsMap/*", r"(?s)\$.*", PATH_WORDS)
            .help("Start it with `$`.")
            .named("path-form", preflight("pf-events-input-path-jsonpath")),
    ]
);

const fn dots_only(path: &'static str) -> Named {
    matches(path, r#"(?s)(?!.*\[\s*['"]).*"#, "name its fields with dots, not in brackets")
        .broken_by("$.detail['state']")
        .help("Write it as in `$.detail.state`.")
        .named("path-has-no-quoted-key", preflight("pf-events-input-path-jsonpath"))
}

constraints!(
    [RULE],
    INPUT,
    [dots_only("Targets/*/InputPath"), dots_only("Targets/*/InputTransformer/InputPathsMap/*")]
);

check!(Resource, [RULE], [INPUT, JSON_SYNTAX], check_inputs);

fn check_inputs(cx: &Cx, rule: &Resource) {
    for target in rule.present("Targets/*") {
        target.present("Input").into_iter().for_each(|input| check_json(cx, target, input));
        for transformer in target.present("InputTransformer") {
            transformer.present("InputPathsMap").into_iter().for_each(|paths| check_paths(cx, paths));
            let names = Names::of_keys(cx, transformer.at("InputPathsMap"));
            for template in transformer.present("InputTemplate") {
                check_placeholders(cx, transformer, template, &names);
                check_template(cx, template);
            }
        }
    }
}

coded!(PATH_NAMES {
    rule: INPUT,
    name: "path-names",
    evidence: preflight("pf-events-input-transformer-limits"),
    help: "Give up to 100 paths names of your own. The `aws.events.` variables need no entry.",
    example: "
          Type: AWS::Events::Rule
        - Properties: {Targets: [{InputTransformer: {InputPathsMap: {aws.events.rule-name: $.id}}}]}
        + Properties: {Targets: [{InputTransformer: {InputPathsMap: {id: $.id}}}]}
    ",
});

fn check_paths(cx: &Cx, paths: Value) {
    let number = paths.members().unwrap_or_default().iter().filter(|path| path.is_present()).count();
    if number > MOST_PATHS {
        let message = format!("`InputPathsMap` has {number} entries, but may have at most {MOST_PATHS}");
        cx.report_use(&PATH_NAMES, paths, message);
    }
    for path in paths.present("*").into_iter().filter(|path| path.name.starts_with("aws.events.")) {
        let message = format!("`InputPathsMap` has the key {}, which EventBridge keeps for itself", quote(path.name));
        cx.report(&PATH_NAMES, path.key(), message);
    }
}

check!(Resource, [SCHEDULE], [INPUT, JSON_SYNTAX], check_scheduled_input);

/// A schedule sends any text to a queue or a topic, and fills in its `<aws.scheduler.…>` first.
fn check_scheduled_input(cx: &Cx, schedule: &Resource) {
    let takes_json = |target: &Value| {
        matches!(arn_service(&target.get("Arn").or_unknown()), Some("lambda" | "states" | "events" | "scheduler"))
    };
    for target in cases(cx, schedule.get("Target"), &["Arn"]).into_iter().filter(takes_json) {
        for input in target.present("Input").into_iter().filter(|input| !input.render().contains('<')) {
            check_json(cx, target, input);
        }
    }
}

coded!(INPUT_JSON {
    rule: INPUT,
    name: "input-is-json",
    evidence: preflight("pf-events-target-input-json pf-scheduler-target-input-json")
        .says(&["JSON syntax error in input for target {}"]),
    help: "Put plain text in double quotes, within the string: `'\"text\"'`.",
    example: r#"
          Type: AWS::Events::Rule
          Properties:
        -   Targets: [{Id: pager, Input: stopped}]
        +   Targets: [{Id: pager, Input: '"stopped"'}]
    "#,
});

fn check_json(cx: &Cx, target: Value, input: Value) {
    if document::read_checked(cx, input).text().is_some_and(|text| !is_json(text)) {
        let mut finding = cx.report(&INPUT_JSON, input, format!("`Input` is {}, which is not JSON", input.shown()));
        if let Some((_, id)) = target.texts("Id").next() {
            finding.aws(&[id]);
        }
    }
}

/// A template may hold several values, one to a line.
fn is_json(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}

/// The name of the placeholder whose `<` this text follows, and the text after its `>`.
fn placeholder(text: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    text.split_once('>').filter(|(name, _)| is_name(name))
}

coded!(PLACEHOLDER {
    rule: INPUT,
    name: "placeholder-is-mapped",
    evidence: preflight("pf-events-input-transformer-placeholders"),
    example: r#"
          Type: AWS::Events::Rule
          Properties:
            Targets:
              - InputTransformer:
                  InputPathsMap: {state: $.detail.state}
        -         InputTemplate: '{"now": <status>}'
        +         InputTemplate: '{"now": <state>}'
    "#,
});

fn check_placeholders(cx: &Cx, transformer: Value, template: Value, names: &Names) {
    let known = template.known_parts();
    // The predefined names, such as `aws.events.event`, are the only ones with a dot.
    let used =
        known.flat_map(|text| text.split('<').skip(1)).filter_map(placeholder).filter(|(name, _)| !name.contains('.'));
    for (name, _) in used {
        let message = || format!("`InputTemplate` uses `<{name}>`, which `InputPathsMap` lacks");
        if let Some(mut finding) = names.require(cx, &PLACEHOLDER, (template, name), message) {
            if transformer.lacks("InputPathsMap") {
                finding.at_most(Severity::Warning);
            }
            return;
        }
    }
}

coded!(WHOLE_EVENT {
    rule: INPUT,
    name: "whole-event-needs-object",
    evidence: preflight("pf-events-input-transformer-json-var"),
    help: "Make it the value of a field: `{\"event\": <aws.events.event.json>}`.",
    example: r#"
          Type: AWS::Events::Rule
          Properties:
            Targets:
              - InputTransformer:
        -         InputTemplate: '[<aws.events.event.json>]'
        +         InputTemplate: '{"event": <aws.events.event.json>}'
    "#,
});

coded!(TEMPLATE_JSON {
    rule: INPUT,
    name: "template-gives-json",
    evidence: documented(
        "https://docs.aws.amazon.com/AmazonCloudWatchEvents/latest/APIReference/API_InputTransformer.html"
    ),
    severity: Warning,
    example: r#"
          Type: AWS::Events::Rule
          Properties:
            Targets:
              - InputTransformer:
                  InputPathsMap: {state: $.detail.state}
        -         InputTemplate: '{"now": <state>'
        +         InputTemplate: '{"now": <state>}'
    "#,
});

fn check_template(cx: &Cx, template: Value) {
    let Some(text) = template.text() else { return };
    let mut pieces = text.split('<');
    let start = pieces.next().unwrap_or_default().to_owned();
    let filled = pieces.fold(start, |filled, piece| match placeholder(piece) {
        Some((_, rest)) => filled + "1" + rest,
        None => filled + "<" + piece,
    });
    if text.contains("<aws.events.event.json>") && !text.trim_start().starts_with(['{', '<']) {
        cx.report(&WHOLE_EVENT, template, "`InputTemplate` uses `<aws.events.event.json>`, but is no JSON object");
    } else if !is_json(&filled) {
        let broken = if text.trim_start().starts_with(['{', '[', '"']) { &TEMPLATE_JSON } else { &INPUT };
        cx.report(broken, template, format!("`InputTemplate` is {}, which does not give JSON", template.shown()))
            .help("Write JSON, or put each line of plain text in double quotes, within the string.");
    }
}
