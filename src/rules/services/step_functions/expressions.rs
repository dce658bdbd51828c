//! Paths, intrinsic functions and JSONata expressions.

use super::fields::Takes;
use super::rules::{EXPRESSION, LANGUAGE};
use super::{Language, Machine};
use crate::catalogue::coded;
use crate::eval::{Choice, Value};
use crate::registry::Shape;
use crate::rules::api::readings::leaves;
use crate::words::quote;

const FUNCTIONS: &str = "States.Array States.ArrayContains States.ArrayGetItem States.ArrayLength \
    States.ArrayPartition States.ArrayRange States.ArrayUnique States.Base64Decode States.Base64Encode States.Format \
    States.Hash States.JsonMerge States.JsonToString States.MathAdd States.MathRandom States.StringSplit \
    States.StringToJson States.UUID";

/// Whether its brackets and its single quotes all close.
fn is_closed(call: &str) -> bool {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_i64, false, false);
    for byte in call.bytes() {
        match byte {
            _ if is_escaped => {}
            b'\'' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    depth == 0 && !is_quoted && call.ends_with(')')
}

const DELIMITER_HELP: &str = "Close the expression, and leave no space or line break around it.";

coded!(PATH {
    rule: EXPRESSION,
    name: "path-form",
    evidence: preflight("pf-sfn-asl-jsonpath-syntax"),
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              StartAt: Go
              States:
        -       Go: {Type: Succeed, InputPath: order}
        +       Go: {Type: Succeed, InputPath: $.order}
    ",
});

coded!(RESULT_PATH {
    rule: EXPRESSION,
    name: "result-not-in-context",
    evidence: documented(LANGUAGE),
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              StartAt: Go
              States:
        -       Go: {Type: Pass, ResultPath: $$.order, End: true}
        +       Go: {Type: Pass, ResultPath: $.order, End: true}
    ",
});

coded!(ONE_PLACE {
    rule: EXPRESSION,
    name: "path-names-one-place",
    evidence: preflight("pf-sfn-asl-jsonpath-syntax").says(&["Value is not a Reference Path"]),
    help: "Write it without `*`, `..` and filters.",
    example: "
        Type: AWS::StepFunctions::StateMachine
        Properties:
          Definition:
            StartAt: Go
            States:
      -       Go: {Type: Pass, ResultPath: '$.orders[*]', End: true}
      +       Go: {Type: Pass, ResultPath: $.orders, End: true}
    ",
});

coded!(VARIABLE_NAME {
    rule: EXPRESSION,
    name: "variable-name",
    evidence: preflight("pf-sfn-asl-jsonpath-syntax"),
    help: "Rename it, with letters, digits and `_`, and a letter first.",
    example: "
        Type: AWS::StepFunctions::StateMachine
        Properties:
          Definition:
            StartAt: Go
            States:
      -       Go: {Type: Pass, Assign: {order-id: 1}, End: true}
      +       Go: {Type: Pass, Assign: {orderId: 1}, End: true}
    ",
});

coded!(NEEDS_SUFFIX {
    rule: EXPRESSION,
    name: "path-needs-key-suffix",
    evidence: documented(LANGUAGE),
    severity: Info,
    help: "End the key in `.$` to have it evaluated.",
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              StartAt: Go
              States:
        -       Go: {Type: Pass, Parameters: {id: $.order.id}, End: true}
        +       Go: {Type: Pass, Parameters: {id.$: $.order.id}, End: true}
    ",
});

/// Whether a text looks like a path or a call of an intrinsic function.
fn looks_evaluated(text: &str) -> bool {
    let is_path = ["$.", "$$.", "$["].iter().any(|start| text.starts_with(start)) && !text.contains(' ');
    is_path || text.split_once('(').is_some_and(|(name, _)| FUNCTIONS.split(' ').any(|known| known == name))
}

coded!(JSONATA_CLOSED {
    rule: EXPRESSION,
    name: "jsonata-closed",
    evidence: preflight("pf-sfn-asl-query-language"),
    help: DELIMITER_HELP,
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              QueryLanguage: JSONata
              StartAt: Go
              States:
        -       Go: {Type: Succeed, Output: '{% 1'}
        +       Go: {Type: Succeed, Output: '{% 1 %}'}
    ",
});

coded!(JSONATA_TRIMMED {
    rule: EXPRESSION,
    name: "jsonata-trimmed",
    evidence: UNPROVEN,
    severity: Warning,
    help: DELIMITER_HELP,
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              QueryLanguage: JSONata
              StartAt: Go
              States:
        -       Go: {Type: Succeed, Output: ' {% 1 %}'}
        +       Go: {Type: Succeed, Output: '{% 1 %}'}
    ",
});

coded!(RESULT_EXISTS {
    rule: EXPRESSION,
    name: "result-exists",
    evidence: documented(LANGUAGE),
    help: "Read `$states.input`. A result exists only in the `Output` and `Assign` of a `Task`, `Map` or `Parallel`, and an error only in a `Catch`.",
    example: "
          Type: AWS::StepFunctions::StateMachine
          Properties:
            Definition:
              QueryLanguage: JSONata
              StartAt: Go
              States:
        -       Go: {Type: Succeed, Output: '{% $states.result %}'}
        +       Go: {Type: Succeed, Output: '{% $states.input %}'}
    ",
});

impl<'v> Machine<'v, '_> {
    pub(super) fn check_expressions(&self, field: Value<'v>, takes: Takes, language: Language) {
        if field.name == "Assign" && field.members().is_some() {
            field.present("*").into_iter().for_each(|variable| self.check_variable(variable));
        }
        match (takes, language) {
            (Takes::Path, _) => self.check_path(field),
            (Takes::PathOrCall, _) => self.check_path_or_call(field),
            (Takes::Payload, Language::JsonPath) => self.check_payload(field),
            (Takes::Map | Takes::List | Takes::FilledList, _) => {}
            (_, Language::Jsonata) if field.name != "Comment" => {
                leaves(self.cx, field).into_iter().for_each(|leaf| self.check_jsonata(leaf))
            }
            _ => {}
        }
    }

    fn check_variable(&self, variable: Value) {
        let name = variable.name.strip_suffix(".$").unwrap_or(variable.name);
        let is_stray = |it: char| it.is_ascii() && !it.is_ascii_alphanumeric() && it != '_';
        let fault = if name == "states" {
            "is kept for Step Functions"
        } else if !name.contains("${") && (name.contains(is_stray) || name.starts_with(|it: char| it.is_ascii_digit()))
        {
            "is no valid name"
        } else {
            return;
        };
        self.cx.report(
            &VARIABLE_NAME,
            variable.key(),
            format!("`Assign` has the variable {}, which {fault}", quote(name)),
        );
    }

    fn check_path(&self, field: Value) {
        let Some(text) = field.text().map(str::trim) else { return };
        if !text.starts_with('$') {
            self.cx.report(&PATH, field, format!("`{}` is {}, which is no JSONPath", field.name, field.shown()));
        } else if field.name == "ResultPath" && text.starts_with("$$") {
            let message = format!("`ResultPath` is {}, but the context object cannot be written to", field.shown());
            self.cx.report(&RESULT_PATH, field, message);
        } else if ["ResultPath", "ItemsPath"].contains(&field.name)
            && !text.contains(['\'', '"', '\\'])
            && ["[*]", ".*", "..", "[?"].iter().any(|mark| text.contains(mark))
        {
            let message = format!("`{}` is {}, but must name a single place", field.name, field.shown());
            self.cx.report(&ONE_PLACE, field, message);
        }
    }

    fn check_payload(&self, payload: Value<'v>) {
        if payload.count().is_none() && payload.members().is_none() {
            return;
        }
        for inner in payload.at("*") {
            // Some services take paths themselves, under keys such as `InputPath` and `InputPathsMap`.
            let is_for_service = inner.name.ends_with("Path") || payload.name.contains("Paths");
            if payload.members().is_some() && inner.name.ends_with(".$") {
                self.check_path_or_call(inner);
            } else if payload.members().is_some() && !is_for_service && inner.text().is_some_and(looks_evaluated) {
                let message = format!("`{}` is {}, which is passed on as plain text", inner.name, inner.shown());
                self.cx.report_use(&NEEDS_SUFFIX, inner, message);
            } else {
                self.check_payload(inner);
            }
        }
    }

    fn check_path_or_call(&self, field: Value) {
        let text = field.text().map(str::trim);
        let function = text.and_then(|text| text.split_once('(')).map(|(name, _)| name.trim_end());
        let function = function.filter(|name| name.starts_with("States."));
        let (fault, help) = match (text, function) {
            (_, Some(name)) if !FUNCTIONS.split(' ').any(|known| known == name) => {
                ("calls no intrinsic function that exists", "Call one such as `States.Format`.")
            }
            (Some(call), Some(_)) if is_closed(call) => return,
            (Some(_), Some(_)) => {
                ("leaves a bracket or a quote open", "Close it. Within a string, write `'` as `\\'`.")
            }
            (Some(path), None) if path.starts_with('$') => return,
            (None, _) if !matches!(field.shape(), Shape::List | Shape::Map) => return,
            _ => (
                "is neither a JSONPath nor an intrinsic function",
                "Write a path such as `$.order.id`, or for a fixed value drop the `.$` from the key.",
            ),
        };
        let mut finding =
            self.cx.report(&EXPRESSION, field, format!("`{}` is {}, which {fault}", field.name, field.shown()));
        finding.aws(&[field.name]).help(help);
        if let Some(name) = function.filter(|name| !FUNCTIONS.split(' ').any(|known| known == *name)) {
            finding.suggest_keyword(self.cx.files(), name, FUNCTIONS.split(' '));
        }
    }

    fn check_jsonata(&self, leaf: Value) {
        let Some(text) = leaf.text().filter(|text| text.trim_start().starts_with("{%")) else { return };
        if !text.starts_with("{%") || !text.ends_with("%}") {
            let message =
                format!("`{}` is {}, but JSONata must start with `{{%` and end with `%}}`", leaf.name, leaf.shown());
            let broken = if text.trim_end().ends_with("%}") { &JSONATA_TRIMMED } else { &JSONATA_CLOSED };
            self.cx.report(broken, leaf, message);
        }
    }

    /// Reports the JSONata in a field that reads a result where there is none.
    pub(super) fn check_reads_no_result(&self, field: Choice<'v>) {
        for leaf in leaves(self.cx, field) {
            let expression = leaf.text().filter(|text| text.starts_with("{%")).unwrap_or_default();
            if let Some(read) = ["$states.result", "$states.errorOutput"].iter().find(|it| expression.contains(*it)) {
                let message = format!("`{}` reads `{read}`, which does not exist there", leaf.name);
                self.cx.report(&RESULT_EXISTS, leaf, message);
            }
        }
    }
}
