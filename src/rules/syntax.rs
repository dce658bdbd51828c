//! Files that do not parse, and what parses but reads otherwise than it looks.

use crate::report::{Sink, rule};
use crate::source::{Files, Syntax, SyntaxError};

rule!(NOT_WELL_FORMED {
    id: "not-well-formed",
    category: Syntax,
    summary: "The file is not valid YAML or JSON.",
    explanation: "CloudFormation reads a body that starts with `{` as JSON and any other as YAML, and stops at the first thing that it cannot parse.",
    cure: "Mend the indentation, quote or bracket that the finding points at.",
    aws_errors: &[
        "Template format error: YAML not well-formed. (line {}, column {})",
        "Template format error: JSON not well-formed. (line {}, column {})"
    ],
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

pub fn report_error(error: &SyntaxError, files: &Files, sink: &Sink) {
    let (name, text) = match error.syntax {
        Syntax::Yaml => ("YAML", 0),
        Syntax::Json => ("JSON", 1),
    };
    let position = files.get(error.span.file).position(error.span.range().start);
    let mut finding = sink.report(&NOT_WELL_FORMED, error.span, format!("this is not valid {name}: {}", error.message));
    finding.aws_nth(text, &[&position.line.to_string(), &position.column.to_string()]).help =
        error.help.map(str::to_owned);
}
