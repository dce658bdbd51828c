//! The `Transform` section, and the way in which it and `Fn::Transform` name a macro.

use super::{Context, Expansion, INCLUDE, LANGUAGE_EXTENSIONS, SERVERLESS, loops};
use crate::catalogue::{Severity, coded, rule};
use crate::diagnostic::Patch;
use crate::source::{Entry, Node, Span};
use crate::words::{near_miss, quote};

const CALL_GUIDE: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/intrinsic-function-reference-transform.html";
const EXTENSIONS_GUIDE: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/transform-aws-languageextensions.html";

/// The transforms that AWS hosts. Those after the first three change nothing that a rule looks at.
const HOSTED: [&str; 7] = [
    SERVERLESS,
    LANGUAGE_EXTENSIONS,
    INCLUDE,
    "AWS::SecretsManager-2020-07-23",
    "AWS::SecretsManager-2024-09-16",
    "AWS::CodeDeployBlueGreen",
    "AWS::ServiceCatalog",
];

rule!(pub MALFORMED_TRANSFORM {
    id: "malformed-transform",
    constraint: ("known-keys", documented(CALL_GUIDE)),
    category: Transform,
    summary: "A transform is not written as a name, or as a map with `Name` and `Parameters`.",
    explanation: "CloudFormation looks transforms up before it evaluates anything, so each needs a name in plain text. `AWS::Include` also needs the parameter `Location`.",
    cure: "Give a name, a map with `Name` and optional `Parameters`, or a list of those.",
    cfn_lint: &["E1005"],
    sources: &["https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/transform-section-structure.html"],
    example: "
          Transform:
        -   Macro: AWS::LanguageExtensions
        +   Name: AWS::LanguageExtensions
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
    ",
});

rule!(UNKNOWN_TRANSFORM {
    id: "unknown-transform",
    constraint: (
        "exists",
        refused("https://github.com/aws-cloudformation/aws-cloudformation-templates/pull/363")
            .says(&["No transform named {} found."])
    ),
    category: Transform,
    summary: "The name of one of AWS's transforms is misspelt.",
    explanation: "A transform is found by its exact name. The date in a name is a fixed version, not a date to update.",
    cure: "Use the name that the finding offers.",
    example: "
        - Transform: AWS::LanguageExtension
        + Transform: AWS::LanguageExtensions
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
    ",
});

rule!(TRANSFORM_ORDER {
    id: "transform-order",
    constraint: ("extensions-come-first", documented(EXTENSIONS_GUIDE)),
    category: Transform,
    summary: "`AWS::LanguageExtensions` is listed after the SAM transform.",
    explanation: "Transforms run in the order listed, and SAM refuses a loop among the resources or a function as a deletion policy. Where the template has neither, this is a warning.",
    cure: "List `AWS::LanguageExtensions` first.",
    sources: &[EXTENSIONS_GUIDE, "https://github.com/aws-cloudformation/cfn-lint/issues/2346"],
    example: "
        - Transform: [AWS::Serverless-2016-10-31, AWS::LanguageExtensions]
        + Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]
          Resources:
            Fn::ForEach::Lanes:
              - Lane
              - [Fast, Slow]
              - Inbox${Lane}:
                  Type: AWS::SQS::Queue
    ",
});

/// One use of a transform or macro.
#[derive(Clone, Copy)]
pub struct MacroCall<'a> {
    /// A misspelt name of AWS's is mended.
    pub name: &'a str,
    pub span: Span,
    pub parameters: Option<&'a Node<'a>>,
}

/// Enters the declared transforms in the expansion.
pub fn read<'a>(expansion: &mut Expansion<'a>, cx: &Context<'a, '_>) {
    let Some(section) = expansion.root.get("Transform") else { return };
    let calls: Vec<_> = section.one_or_many().iter().filter_map(|node| read_call(node, cx)).collect();
    expansion.transforms.extend(calls.iter().map(|call| (call.name, call.span)));
    if let Some(call) = calls.iter().find(|call| !HOSTED.contains(&call.name)) {
        expansion.has_unknown_macro = true;
        let name = quote(call.name);
        cx.sink.unchecked(call.span, format!("macro {name} runs only in AWS, and may change any part of the template"));
    }
    check_order(expansion, cx);
    if calls.len() < section.one_or_many().len() {
        // What was meant may be any macro, and the section must not be reported a second time.
        expansion.has_unknown_macro |= !section.is_null();
        let hide = |entry: &Entry<'a>| match entry.key {
            "Transform" => Entry { value: Node::opaque(section.span), ..*entry },
            _ => *entry,
        };
        let entries: Vec<_> = expansion.root.entries().iter().map(hide).collect();
        expansion.root = expansion.root.with_entries(cx.arena, &entries);
    }
}

coded!(HAS_NAME {
    rule: MALFORMED_TRANSFORM,
    name: "name-is-text",
    evidence: documented(EXTENSIONS_GUIDE),
    help: "Write the name as plain text, alone or as `Name` beside `Parameters`.",
    example: r#"
        - Transform: !Sub "AWS::LanguageExtensions"
        + Transform: AWS::LanguageExtensions
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    "#,
});

coded!(PARAMETERS_ARE_MAP {
    rule: MALFORMED_TRANSFORM,
    name: "parameters-are-a-map",
    evidence: documented(CALL_GUIDE),
    help: "Write each argument as `Key: value`.",
    example: r#"
          Type: AWS::SQS::Queue
          Properties:
        -   Fn::Transform: {Name: AWS::Include, Parameters: "s3://shop/queue.yaml"}
        +   Fn::Transform: {Name: AWS::Include, Parameters: {Location: "s3://shop/queue.yaml"}}
    "#,
});

/// Reads a name or a map with one. None if it was reported.
pub fn read_call<'a>(node: &Node<'a>, cx: &Context<'a, '_>) -> Option<MacroCall<'a>> {
    let is_map = node.as_map().is_some() && node.as_function().is_none();
    let stray = node.entries().iter().find(|entry| is_map && !matches!(entry.key, "Name" | "Parameters"));
    if let Some(Entry { key, key_span, .. }) = stray {
        cx.sink
            .report(&MALFORMED_TRANSFORM, *key_span, format!("a transform has no key {}", quote(key)))
            .help("It takes `Name` and `Parameters`. The macro's own arguments go under `Parameters`.")
            .suggest_keyword(cx.files, key, ["Name", "Parameters"]);
        return None;
    }
    let (name, parameters) = (node.get("Name").unwrap_or(node), node.get("Parameters"));
    let Some(text) = name.text().filter(|text| !text.is_empty()) else {
        if !name.is_opaque() {
            let found = if name.text().is_some() { "empty" } else { name.describe() };
            cx.sink.report(&HAS_NAME, name.span, format!("a transform needs a name, but this is {found}"));
        }
        return None;
    };
    if let Some(wrong) = parameters.filter(|node| node.text().is_some() || node.as_list().is_some()) {
        let message = format!("the `Parameters` of {} must be a map, not {}", quote(text), wrong.describe());
        cx.sink.report(&PARAMETERS_ARE_MAP, wrong.span, message);
        return None;
    }
    Some(MacroCall { name: mend_name(text, name.span, cx), span: name.span, parameters })
}

/// An account's own macros have no colon in their names, so one with a colon means one of AWS's.
fn mend_name<'a>(name: &'a str, span: Span, cx: &Context) -> &'a str {
    if HOSTED.contains(&name) || !name.contains(':') {
        return name;
    }
    let meant = match near_miss(name, HOSTED) {
        Some(miss) => miss.text,
        None if name.starts_with("AWS::Serverless") => SERVERLESS,
        None => return name,
    };
    cx.sink
        .report(&UNKNOWN_TRANSFORM, span, format!("AWS has no transform {}", quote(name)))
        .aws(&[name])
        .help(format!("Did you mean `{meant}`?"))
        .fix(Patch::rename(cx.files, span, name, meant));
    meant
}

fn check_order(expansion: &Expansion, cx: &Context) {
    let place = |wanted| expansion.transforms.iter().find(|(name, _)| *name == wanted).map(|&(_, span)| span);
    let (Some(sam), Some(extensions)) = (place(SERVERLESS), place(LANGUAGE_EXTENSIONS)) else { return };
    if extensions < sam {
        return;
    }
    let stops_sam = |resource: &Entry| {
        let is_function = |key| resource.value.get(key).and_then(Node::as_function).is_some();
        loops::is_loop(resource) || is_function("DeletionPolicy") || is_function("UpdateReplacePolicy")
    };
    let fails = expansion.root.get("Resources").is_some_and(|resources| resources.entries().iter().any(stops_sam));
    let swap = vec![(sam, cx.files.text(extensions).to_owned()), (extensions, cx.files.text(sam).to_owned())];
    cx.sink
        .report(&TRANSFORM_ORDER, extensions, format!("`{LANGUAGE_EXTENSIONS}` is listed after `{SERVERLESS}`"))
        .help("List it first: transforms run in order, and SAM does not understand the extensions.")
        .at_most(if fails { Severity::Error } else { Severity::Warning })
        .fix(Patch::new("Swap the two transforms", swap));
}
