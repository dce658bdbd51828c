//! What a script asks of `cfn-init` and `cfn-signal`, held against the template that they will read.

use crate::catalogue::{coded, rule};
use crate::rules::{TemplateCx, check};
use crate::source::{Node, Span};
use crate::template::{Expr, FILLED};
use crate::words::any_of;

rule!(ARGUMENT {
    id: "helper-script-argument",
    constraint: ("config-set-exists", UNPROVEN),
    category: References,
    severity: Warning,
    summary: "A script names a resource or a config set that the template does not have.",
    explanation: "`cfn-init` or `cfn-signal` then fails on the instance, and a stack that waits for a signal rolls back.",
    cure: "Correct the name.",
    sources: &["https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/cfn-init.html"],
    example: "
          Resources:
            Host:
              Type: AWS::EC2::Instance
              Metadata:
                AWS::CloudFormation::Init:
                  configSets: {setup: [tools]}
                  tools: {packages: {yum: {git: []}}}
              Properties:
                ImageId: '{{resolve:ssm:/images/base}}'
                UserData:
        -         Fn::Base64: !Sub cfn-init --stack ${AWS::StackName} --resource Host --configsets install
        +         Fn::Base64: !Sub cfn-init --stack ${AWS::StackName} --resource Host --configsets setup
    ",
});

coded!(RESOURCE_EXISTS {
    rule: ARGUMENT,
    name: "resource-exists",
    evidence: UNPROVEN,
    example: "
          Resources:
            Host:
              Type: AWS::EC2::Instance
              Properties:
        -       UserData: {Fn::Base64: !Sub 'cfn-signal --stack ${AWS::StackName} --resource Server'}
        +       UserData: {Fn::Base64: !Sub 'cfn-signal --stack ${AWS::StackName} --resource Host'}
    ",
});

check!(
    Template,
    ["AWS::EC2::Instance", "AWS::EC2::LaunchTemplate", "AWS::AutoScaling::LaunchConfiguration"],
    [ARGUMENT],
    |cx| {
        if cx.template.may_hold(cx.files, "cfn-") {
            cx.template.resources.iter().for_each(|resource| visit(cx, &resource.properties.value));
        }
    }
);

fn visit(cx: &TemplateCx, expr: &Expr) {
    let Some(script) = expr.outline() else { return expr.for_each_child(&mut |child| visit(cx, child)) };
    if script.contains("cfn-") {
        let script = script.replace("\\\n", " ");
        let commands =
            script.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(|it| it.split([';', '&', '|']));
        cx.budget
            .until_stopped(commands)
            .filter(|it| it.contains("cfn-init") || it.contains("cfn-signal"))
            .for_each(|it| check_command(cx, it, expr.span));
    }
}

/// The word after an option, without its quotes.
fn argument<'t>(command: &'t str, names: [&str; 2]) -> Option<&'t str> {
    let mut words = command.split([' ', '\t', '=']).filter(|word| !word.is_empty());
    Some(words.find(|word| names.contains(word)).and(words.next())?.trim_matches(['"', '\'']))
}

fn is_literal(word: &&str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-,".contains(&byte))
}

fn check_command(cx: &TemplateCx, command: &str, script: Span) {
    let declared = cx.template.expansion.root.get("Resources").filter(|section| !section.is_open);
    // A stack that is named in text is another one.
    if argument(command, ["--stack", "-s"]) != Some(FILLED) {
        return;
    }
    let Some((declared, name)) = declared.zip(argument(command, ["--resource", "-r"]).filter(is_literal)) else {
        return;
    };
    let place = |word| cx.files.narrow(script, word).unwrap_or(script);
    let Some(resource) = declared.get(name) else {
        let message = format!("this script names the resource `{name}`, but there is none");
        cx.sink.report(&RESOURCE_EXISTS, place(name), message);
        return;
    };
    let init = resource.get("Metadata").and_then(|it| it.get("AWS::CloudFormation::Init"));
    let is_plain = |map: &&Node| !map.is_open && map.as_function().is_none();
    let Some(sets) = init.and_then(|init| init.get("configSets")).filter(is_plain) else { return };
    let asked = argument(command, ["--configsets", "-c"]).filter(is_literal).unwrap_or_default();
    for set in asked.split(',').filter(|set| !set.is_empty() && sets.get(set).is_none()) {
        cx.sink
            .report(
                &ARGUMENT,
                place(set),
                format!("`cfn-init` is to run the config set `{set}`, which `{name}` does not have"),
            )
            .help(format!("It has {}.", any_of(sets.entries().iter().map(|entry| entry.key))));
    }
}
