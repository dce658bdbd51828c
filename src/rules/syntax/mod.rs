//! Files that do not parse, and what parses but reads otherwise than it looks.

mod causes;
mod quirks;

use crate::catalogue::{coded, rule};
use crate::diagnostic::Sink;
use crate::source::{Files, Node, SourceFile, Span, Syntax, SyntaxError};
pub use quirks::report_quirks;

rule!(NOT_WELL_FORMED {
    id: "not-well-formed",
    constraint: (
        "is-yaml",
        refused("https://github.com/Netflix/metaflow-tools/issues/31")
            .says(&["Template format error: YAML not well-formed. (line {}, column {})"])
    ),
    category: Syntax,
    summary: "The file is not valid YAML or JSON.",
    explanation: "CloudFormation reads a body that starts with `{` as JSON and any other as YAML, and stops at the first thing that it cannot parse.",
    cure: "Mend the indentation, quote or bracket that the finding points at.",
    cfn_lint: &["E0000"],
    example: "
          Resources:
            Logs:
              Type: AWS::Logs::LogGroup
        -       Properties:
        +     Properties:
                RetentionInDays: 30
    ",
});

coded!(NOT_JSON {
    rule: NOT_WELL_FORMED,
    name: "is-json",
    evidence: refused("https://aws.amazon.com/premiumsupport/knowledge-center/cloudformation-template-validation/")
        .says(&["Template format error: JSON not well-formed. (line {}, column {})"]),
    example: r#"
          === template.json
        - {"Resources": {"Jobs" {"Type": "AWS::SQS::Queue"}}}
        + {"Resources": {"Jobs": {"Type": "AWS::SQS::Queue"}}}
    "#,
});

coded!(KEY_NOT_TEXT {
    rule: NOT_WELL_FORMED,
    name: "key-is-text",
    evidence: refused("https://github.com/aws/amazon-eks-pod-identity-webhook/issues/30")
        .says(&["Template format error: [{}] map keys must be strings; received a map instead"]),
    example: r#"
          Type: AWS::SQS::Queue
          Metadata:
        -   !Ref "AWS::Region": home
        +   us-east-1: home
    "#,
});

rule!(NOT_A_TEMPLATE {
    id: "not-a-template",
    constraint: (
        "is-a-map-of-sections",
        refused("https://github.com/aws/aws-cli/issues/3238").says(&["Template format error: unsupported structure."])
    ),
    category: Syntax,
    summary: "What was sent is no CloudFormation template.",
    explanation: "A template is a map of sections. An empty body, a file's name in place of its content, a parameter file or another tool's configuration is refused before anything in it is looked at.",
    cure: "Send the template's own text. With curl, that is `--data-binary @template.yaml`, and with the AWS CLI, `--template-body file://template.yaml`.",
    example: "
        - template.yaml
        + Resources:
        +   Jobs:
        +     Type: AWS::SQS::Queue
    ",
});

/// Reports a file that does not parse, by its cause where the text shows one.
pub fn report_error(error: &SyntaxError, files: &Files, sink: &Sink) {
    let file = files.get(error.span.file);
    if let Some(cause) = causes::of_text(file.text) {
        return report_other_kind(file, &cause, sink);
    }
    let (name, broken) = match error.syntax {
        Syntax::Yaml if error.message == SyntaxError::KEY_NOT_TEXT => ("YAML", &KEY_NOT_TEXT),
        Syntax::Yaml => ("YAML", &NOT_WELL_FORMED),
        Syntax::Json => ("JSON", &NOT_JSON),
    };
    let (span, message, help) = match causes::of_error(file, error.span) {
        Some((span, cause)) => (span, cause.message, Some(cause.help)),
        None => (error.span, error.message.as_str(), error.help),
    };
    mask_possible_default(file, span, sink);
    let position = file.position(span.range().start);
    let mut finding = sink.report(broken, span, format!("this is not valid {name}: {message}"));
    finding.help = help.map(str::to_owned);
    if error.message == SyntaxError::KEY_NOT_TEXT {
        finding.aws(&["..."]);
    } else {
        finding.aws(&[&position.line.to_string(), &position.column.to_string()]);
    }
}

/// Without a tree there is no telling which default is a secret, so near `NoEcho` only a line's key is shown.
fn mask_possible_default(file: &SourceFile, span: Span, sink: &Sink) {
    const BORDERS: [&str; 2] = ["\nResources:", "\"Resources\":"];

    let line = file.line_around(span.range().start);
    let start = BORDERS.iter().filter_map(|border| file.text[..line.start].rfind(border)).max().unwrap_or(0);
    let end = BORDERS.iter().filter_map(|border| file.text[line.end..].find(border)).min();
    let around = &file.text[start..end.map_or(file.text.len(), |end| line.end + end)];
    let is_among_resources = start > 0 && !file.text[start..line.end].contains("Parameters");
    if around.contains("NoEcho") && !is_among_resources {
        let text = file.text[line.clone()].trim_start();
        let is_key = |key: &str| ["Default", "Type", "NoEcho", "Description"].contains(&key.trim_matches('"'));
        let value = text.split_once(": ").filter(|(key, _)| is_key(key)).map_or(text, |(_, value)| value);
        sink.secret(Some(Span::new(file.id, line.end - value.len()..line.end)), "");
    }
}

/// Reports a file that parses but is plainly something else, and says whether it did.
pub fn report_not_a_template(file: &SourceFile, root: &Node, sink: &Sink) -> bool {
    if root.get("Resources").is_some() {
        return false;
    }
    let Some(cause) = causes::of_text(file.text).or_else(|| causes::of_tree(root)) else { return false };
    report_other_kind(file, &cause, sink);
    true
}

/// Reports a file that is no template, and masks its excerpt: it may be a parameter file with secrets in it.
fn report_other_kind(file: &SourceFile, cause: &causes::Cause, sink: &Sink) {
    sink.secret(Some(file.head()), "");
    sink.report(&NOT_A_TEMPLATE, file.head().before(), cause.message).help(cause.help);
}

#[cfg(test)]
mod tests;
