//! The documents that Systems Manager runs.

use super::steps;
use crate::catalogue::{Severity, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::document;
use crate::rules::{Cx, check, constraints, requirements};
use crate::words::any_of;

pub(super) const DOCUMENT: &str = "AWS::SSM::Document";

rule!(pub(super) CONTENT {
    id: "ssm-document",
    constraint: ("version-fits-type", preflight("pf-ssm-document-schema")),
    summary: "A document's name or content does not suit its type.",
    explanation: "`DocumentType` is `Command` unless it is set, and each type has its own `schemaVersion`. Each step has an action and a name of its own. Names that start with `aws-`, `amazon` or `amzn` are kept for AWS.",
    cure: "Give each step a name of its own, and jump only to those.",
    cfn_lint: &["E3051"],
    sources: &["https://docs.aws.amazon.com/systems-manager/latest/userguide/documents-schemas-features.html"],
    example: "
          Resources:
            Pause:
              Type: AWS::SSM::Document
              Properties:
        +       DocumentType: Automation
                Content:
        >         schemaVersion: '0.3'
                  mainSteps:
                    - {name: pause, action: 'aws:sleep', inputs: {Duration: PT1M}}
    ",
});

requirements!(
    OUTLINE,
    CONTENT,
    "Steps: {Type: AWS::SSM::Document, Properties: {DocumentType: Command, Content: {HERE}}}",
    [
        requires(&["schemaVersion"]).help("Add `'2.2'` for a command, or `'0.3'` for an automation.").named(
            "needs-version",
            documented("https://docs.aws.amazon.com/systems-manager/latest/userguide/sysman-doc-syntax.html")
        ),
        requires(&["mainSteps"])
            .when(Is("schemaVersion", &["0.3", "2.0", "2.2"]))
            .help("List the steps in it.")
            .named("needs-main-steps", preflight("pf-ssm-document-content")),
        requires(&["runtimeConfig"])
            .when(Is("schemaVersion", &["1.2"]))
            .help("For `mainSteps`, use version `'2.2'`.")
            .named("needs-runtime-config", preflight("pf-ssm-document-content")),
        requires(&["name", "action"])
            .within("mainSteps/*")
            .help("Give each step both.")
            .named("step-needs-name-and-action", preflight("pf-ssm-document-content")),
        requires(&["type"])
            .within("parameters/*")
            .help("Add a type, such as `String`.")
            .named("parameter-needs-type", preflight("pf-ssm-document-content")),
    ]
);

#[rustfmt::skip]
requirements!(DETAILS, CONTENT, "Steps: {Type: AWS::SSM::Document, Properties: {Content: {HERE}}}", [
    items("mainSteps", 1, usize::MAX).help("Add a step.").named("has-a-step", preflight("pf-ssm-document-content")),
    forbids(&["runtimeConfig"]).when(Is("schemaVersion", &["2.0", "2.2"])).when(Set("mainSteps"))
        .help("Remove it. It is for version `'1.2'`.")
        .named("runtime-config-needs-old-version", preflight("pf-ssm-document-content")),
    matches("mainSteps/*/name", r"[\w.-]+", "hold only letters, digits and `_`").aws_quotes_value().help("Rename it.")
        .named("step-name-characters", preflight("pf-ssm-document-content").says(&["StepName: {} is invalid."])),
    forbids(&["nextStep"]).within("mainSteps/*").when(Is("isEnd", TRUE)).help("Keep one of the two.")
        .named("last-step-has-no-next", preflight("pf-ssm-document-content")),
    // An automation has further types, such as `List<AWS::EC2::Instance::Id>`.
    matches("parameters/*/type", "String|StringList|Boolean|Integer|MapList|StringMap|.*(::|<).*",
        "be `String`, `StringList`, `Boolean`, `Integer`, `MapList` or `StringMap`").aws_quotes_value()
        .help("Use one of these, in this case.")
        .named("parameter-type-values", preflight("pf-ssm-document-content").says(&["Parameter type: {} is invalid."])),
]);

#[rustfmt::skip]
requirements!(SESSION, CONTENT, "Shell: {Type: AWS::SSM::Document, \
    Properties: {DocumentType: Session, Content: {HERE}}}", [
    requires(&["sessionType"]).help("Add one, such as `Standard_Stream`.")
        .named("session-needs-type", preflight("pf-ssm-document-content")),
    one_of("sessionType", &["Standard_Stream", "InteractiveCommands", "NonInteractiveCommands", "Port"])
        .help("Use `Standard_Stream`, `InteractiveCommands`, `NonInteractiveCommands` or `Port`.")
        .named("session-type-values", preflight("pf-ssm-document-content")),
    requires(&["properties"]).when(Is("sessionType", &["InteractiveCommands", "NonInteractiveCommands", "Port"]))
        .help("Give the command or the port in it.")
        .named("session-needs-properties", preflight("pf-ssm-document-content")),
]);

#[rustfmt::skip]
constraints!([DOCUMENT], CONTENT, [
    none_of("DocumentFormat", &["JSON", "YAML"]).when(Is("DocumentType", &["ChangeCalendar"])).help("Use `TEXT`.")
        .named("calendar-is-text", preflight("pf-ssm-document-schema")),
    none_of("DocumentFormat", &["TEXT"]).when(Is("DocumentType", &["Command", "Automation", "Policy", "Session"]))
        .help("Use `JSON` or `YAML`.").named("text-is-for-calendars", preflight("pf-ssm-document-schema")),
    requires(&["Requires"]).when(Is("DocumentType", &["ApplicationConfiguration"]))
        .help("Name its `ApplicationConfigurationSchema` document.")
        .named("configuration-needs-schema", preflight("pf-ssm-document-schema")),
]);

coded!(NOT_JSON {
    rule: CONTENT,
    name: "text-fits-format",
    evidence: preflight("pf-ssm-document-content").says(&["JSON not well-formed."]),
    help: "Set `DocumentFormat: YAML`, or write the content as a map.",
    example: "
        Type: AWS::SSM::Document
      - Properties: {DocumentFormat: JSON, Content: 'schemaVersion: 2.2'}
      + Properties: {DocumentFormat: YAML, Content: 'schemaVersion: 2.2'}
    ",
});

coded!(RESERVED_NAME {
    rule: CONTENT,
    name: "name-not-reserved",
    evidence: preflight("pf-ssm-document-name").says(&["Invalid document name {}"]),
    help: "Start it with a word of your own.",
    example: "
          Type: AWS::SSM::Document
        - Properties: {Name: aws-patch}
        + Properties: {Name: shop-patch}
    ",
});

coded!(pub(super) STEP_NAMES {
    rule: CONTENT,
    name: "step-names-unique",
    evidence: preflight("pf-ssm-document-content"),
    example: "
          Type: AWS::SSM::Document
          Properties:
            DocumentType: Automation
            Content:
              schemaVersion: '0.3'
              mainSteps:
                - {name: rest, action: 'aws:sleep'}
        -       - {name: rest, action: 'aws:sleep'}
        +       - {name: pause, action: 'aws:sleep'}
    ",
});

coded!(pub(super) NEXT_STEP {
    rule: CONTENT,
    name: "next-step-exists",
    evidence: preflight("pf-ssm-document-content"),
    example: "
          Type: AWS::SSM::Document
          Properties:
            DocumentType: Automation
            Content:
              schemaVersion: '0.3'
              mainSteps:
                - {name: rest, action: 'aws:sleep'}
        -       - {name: pause, action: 'aws:sleep', nextStep: stop}
        +       - {name: pause, action: 'aws:sleep'}
    ",
});

check!(Resource, [DOCUMENT], [CONTENT, document::JSON_SYNTAX], |cx, resource| {
    check_name(cx, resource);
    for (kind, name) in resource.texts_or("DocumentType", "Command") {
        let versions: &[&str] = match name {
            "Command" => &["1.0", "1.2", "2.0", "2.2"],
            "Automation" => &["0.3"],
            "Policy" => &["2.0", "2.2"],
            "Session" => &["1.0"],
            _ => continue,
        };
        for written in resource.present("Content") {
            let content = document::read_checked(cx, written);
            if content.text().is_some() {
                cx.session.sink.unchecked(written.span, "a document that is given as a YAML string is not read");
                for (format, _) in resource.texts_or("DocumentFormat", "JSON").filter(|&(_, it)| it == "JSON") {
                    let mut finding =
                        cx.report(&NOT_JSON, written, "`Content` is no JSON, but `DocumentFormat` is not `YAML`");
                    finding.given(format).given(kind);
                    // CloudFormation may pick the format itself where none is named.
                    if format.is_absent() {
                        finding.at_most(Severity::Warning);
                    }
                }
            }
            let content = cx.only_where(content, kind.guard);
            check_version(cx, content, (kind, name), versions);
            OUTLINE.check(cx, &content);
            DETAILS.check(cx, &content);
            steps::check(cx, content, name);
            if name == "Session" {
                SESSION.check(cx, &content);
            }
        }
    }
});

/// The start of a document's name that marks it as AWS's own.
pub(super) fn reserved_prefix<'v>(name: Value<'v>) -> Option<&'v str> {
    let start = name.known_start();
    let prefixes = ["aws-", "amazon", "amzn", "AWSEC2", "AWSConfigRemediation", "AWSSupport"];
    prefixes.into_iter().find_map(|own| start.get(..own.len()).filter(|it| it.eq_ignore_ascii_case(own)))
}

fn check_name(cx: &Cx, resource: &Resource) {
    for name in resource.present("Name") {
        if let Some(prefix) = reserved_prefix(name) {
            let message = format!("`Name` is {}, but names that start with `{prefix}` are kept for AWS", name.shown());
            cx.report(&RESERVED_NAME, name, message).aws(&[&name.render()]);
        }
    }
}

fn check_version(cx: &Cx, content: Value, (kind, name): (Value, &str), versions: &[&str]) {
    for version in content.present("schemaVersion") {
        let is_listed = |listed: &&str| listed.parse().ok() == version.number();
        if version.text().is_some() && !versions.iter().any(is_listed) {
            let message =
                format!("`schemaVersion` is {}, but a `{name}` document takes {}", version.shown(), any_of(versions));
            cx.report(&CONTENT, version, message)
                .given(kind)
                .help("Change it, or set `DocumentType`, which is `Command` unless it is set.");
        }
    }
}
