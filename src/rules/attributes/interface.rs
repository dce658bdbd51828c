//! The template's `Metadata`, and in it the layout of the console's parameter form.

use crate::catalogue::{Severity, coded, rule};
use crate::rules::{TemplateCx, check};
use crate::source::{Node, Span};
use crate::template::report_null;
use crate::words::quote;

rule!(INTERFACE {
    id: "parameter-interface",
    constraint: ("parameter-exists", UNPROVEN),
    category: Structure,
    severity: Warning,
    summary: "`AWS::CloudFormation::Interface` names a parameter that does not exist, or has a key that it does not take.",
    explanation: "It lays out the console's form with `ParameterGroups` and `ParameterLabels`. The console passes over what it does not understand.",
    cure: "Correct the name, or remove it.",
    cfn_lint: &["E4001", "W4001"],
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-resource-cloudformation-interface.html"
    ],
    example: "
          Metadata:
            AWS::CloudFormation::Interface:
              ParameterGroups:
        -       - Parameters: [Stages]
        +       - Parameters: [Stage]
          Parameters:
            Stage: {Type: String}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Stage
    ",
});

check!(Template, [], [INTERFACE, crate::template::NULL_VALUE], check_metadata);

fn check_metadata(cx: &TemplateCx) {
    let root = cx.template.expansion.root;
    let Some(metadata) = root.get("Metadata") else { return };
    // The refusal of null is recorded for other sections only.
    metadata.any(&mut |node| {
        if node.is_null() {
            report_null(node.span, root, cx.sink).at_most(Severity::Warning);
        }
        false
    });
    let Some(interface) = metadata.get("AWS::CloudFormation::Interface") else { return };
    check_keys(cx, interface, &["ParameterGroups", "ParameterLabels"]);
    for group in interface.get("ParameterGroups").map(Node::one_or_many).unwrap_or_default() {
        check_keys(cx, group, &["Label", "Parameters"]);
        if let Some(label) = group.get("Label") {
            check_keys(cx, label, &["default"]);
        }
        for name in group.get("Parameters").map(Node::items).unwrap_or_default() {
            if let Some(text) = name.text() {
                check_name(cx, text, name.span);
            }
        }
    }
    for label in interface.get("ParameterLabels").map(Node::entries).unwrap_or_default() {
        check_name(cx, label.key, label.key_span);
        check_keys(cx, &label.value, &["default"]);
    }
}

coded!(IS_MAP {
    rule: INTERFACE,
    name: "is-map",
    evidence: UNPROVEN,
    cfn_lint: &["E4001"],
    example: "
          Metadata:
        -   AWS::CloudFormation::Interface: [ParameterGroups]
        +   AWS::CloudFormation::Interface: {ParameterGroups: []}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
    ",
});

coded!(KNOWN_KEYS {
    rule: INTERFACE,
    name: "known-keys",
    evidence: UNPROVEN,
    cfn_lint: &["E4001"],
    example: "
          Metadata:
        -   AWS::CloudFormation::Interface: {Groups: []}
        +   AWS::CloudFormation::Interface: {ParameterGroups: []}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
    ",
});

fn check_keys(cx: &TemplateCx, map: &Node, keys: &[&'static str]) {
    let help = || format!("It takes {}.", crate::words::all_of(keys));
    if map.text().is_some() || map.as_list().is_some() {
        cx.sink
            .report(&IS_MAP, map.span, format!("this is {}, but the console expects a map", map.describe()))
            .help(help());
    }
    for entry in map.entries().iter().filter(|entry| !keys.contains(&entry.key) && !entry.key.starts_with("Fn::")) {
        cx.sink
            .report(&KNOWN_KEYS, entry.key_span, format!("the console does not read {} here", quote(entry.key)))
            .help(help())
            .suggest_keyword(cx.files, entry.key, keys.iter().copied());
    }
}

fn check_name(cx: &TemplateCx, name: &str, span: Span) {
    let parameters = &cx.template.parameters;
    if !cx.template.has_more_parameters && parameters.len() <= 1_000 && cx.template.parameter(name).is_none() {
        cx.sink
            .report(&INTERFACE, span, format!("there is no parameter {}", quote(name)))
            .cfn_lint(&["W4001"])
            .suggest_name(cx.files, name, parameters.iter().map(|parameter| parameter.name));
    }
}
