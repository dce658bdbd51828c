//! `Fn::Sub`: its text cut into fixed parts and variables, each variable with its own span.

use std::cell::LazyCell;

use super::functions::MALFORMED_FUNCTION;
use super::reader::TemplateReader;
use super::references::Unresolved;
use super::resource_types::MISSING_TRANSFORM;
use super::{Expr, ExprKind};
use crate::catalogue::{coded, rule};
use crate::diagnostic::{Diagnostic, Patch};
use crate::source::{self, Entry, Kind, Node, Scalar, ScalarType, Span, Variable};
use crate::words::quote;

rule!(UNUSED_SUB_VARIABLE {
    id: "unused-sub-variable",
    constraint: ("is-used", UNPROVEN),
    category: Style,
    severity: Warning,
    summary: "`Fn::Sub` is given a variable that its text does not use.",
    explanation: "The value is dropped, which often means that the text has a slip in it.",
    cure: "Use the variable as `${Name}`, or remove it.",
    cfn_lint: &["W1019"],
    example: r#"
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
        -       QueueName: !Sub ["Team-jobs", {Team: data}]
        +       QueueName: !Sub ["${Team}-jobs", {Team: data}]
    "#,
});

coded!(SUB_ARGUMENTS {
    rule: MALFORMED_FUNCTION,
    name: "sub-arguments",
    evidence: refused("https://github.com/sparkleformation/sparkle_formation/issues/222").says(&[
        "Template error: One or more Fn::Sub intrinsic functions don't specify expected arguments. Specify a string as first argument, and an optional second argument to specify a mapping of values to replace in the string",
    ]),
    example: r#"
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: !Sub ["${AWS::StackName}"]}
        + Properties: {DisplayName: !Sub "${AWS::StackName}"}
    "#,
});

coded!(VARIABLE_NAME {
    rule: MALFORMED_FUNCTION,
    name: "sub-variable-name",
    evidence: refused("https://github.com/kirodotdev/KiroCrew/pull/2596").says(&[
        "Template error: variable names in Fn::Sub syntax must contain only alphanumeric characters, underscores, periods, and colons",
    ]),
    example: r#"
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: !Sub "${TEAM:-shop}"}
        + Properties: {DisplayName: !Sub "${!TEAM:-shop}"}
    "#,
});

coded!(UNUSED_KEY_NAME {
    rule: MALFORMED_FUNCTION,
    name: "sub-unused-key-name",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: !Sub [alerts, {team-name: shop}]}
        + Properties: {DisplayName: alerts}
    ",
});

coded!(COMPUTED_TEXT {
    rule: MISSING_TRANSFORM,
    name: "computed-sub-text",
    evidence: refused("https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/1948"),
    example: r#"
        + Transform: AWS::LanguageExtensions
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
        >     Properties: {DisplayName: {Fn::Sub: !Join ["-", [shop, alerts]]}}
    "#,
});

/// Finds each variable of a string in the source, where escapes and folded lines move it about.
struct Locator<'a> {
    whole: Span,
    source: &'a str,
    /// How much of the source has been passed.
    passed: usize,
}

impl Locator<'_> {
    fn next(&mut self, variable: &str) -> Span {
        let rest = &self.source[self.passed..];
        let mut dollars = memchr::memchr_iter(b'$', rest.as_bytes());
        let Some(offset) = dollars.find(|&at| rest[at..].starts_with(variable)) else {
            self.passed = self.source.len();
            return self.whole;
        };
        let start = self.whole.range().start + self.passed + offset;
        self.passed += offset + variable.len();
        Span::new(self.whole.file, start..start + variable.len())
    }
}

impl<'a> TemplateReader<'a, '_> {
    pub fn sub(&mut self, call: &Entry<'a>) -> Option<ExprKind<'a>> {
        let (text, variables) = match call.value.kind {
            Kind::Scalar(_) => (call.value, &[][..]),
            Kind::List([text, variables]) if variables.may_hide_keys() || text.is_opaque() => {
                return None;
            }
            Kind::List([text, variables]) if variables.as_map().is_some() && variables.as_function().is_none() => {
                (*text, variables.entries())
            }
            Kind::Map(_) if call.value.as_function().is_some() => (call.value, &[][..]),
            _ => (Node { kind: Kind::Null, ..call.value }, &[][..]),
        };
        if text.as_function().is_some() {
            self.require_extensions(&COMPUTED_TEXT, text.span, "a function as the text of `Fn::Sub`");
            return None;
        }
        let Some(content) = text.text() else {
            self.report_form(&SUB_ARGUMENTS, call, "[text, {Name: value}]");
            return None;
        };

        if let Some(wrong) = variables.iter().find(|variable| !is_name(variable.key)) {
            let is_used = source::variables(content).any(|variable| variable.name == Some(wrong.key));
            self.report_call(
                if is_used { &VARIABLE_NAME } else { &UNUSED_KEY_NAME },
                wrong.key_span,
                format!("{} cannot name a variable of `Fn::Sub`", quote(wrong.key)),
            )
            .help("Use only letters, digits and `_`, here and in the text.");
            return None;
        }
        let arena = self.cx.arena;
        let values = &*arena.alloc_slice_fill_iter(variables.iter().map(|variable| self.expr(&variable.value)));
        let parts = self.parts(content, text.span, variables);
        self.report_unused_variables(&parts, variables);
        Some(ExprKind::Sub(arena.alloc((&*arena.alloc_slice_copy(&parts), values))))
    }

    fn parts(&mut self, content: &'a str, span: Span, variables: &[Entry<'a>]) -> Vec<Expr<'a>> {
        let fixed = |text| Expr { span, kind: ExprKind::Scalar(Scalar { text, ty: ScalarType::String }) };
        let mut locator = Locator { whole: span, source: self.cx.files.text(span), passed: 0 };
        let mut parts = Vec::new();
        let mut copied = 0;
        // A name or an ARN has no white space.
        let is_script = LazyCell::new(|| content.contains(char::is_whitespace));
        for Variable { range, name } in source::variables(content).take_while(|_| !self.cx.sink.is_full()) {
            let start = std::mem::replace(&mut copied, range.end);
            let Some(name) = name else {
                parts.push(fixed(&content[start..range.end - "!".len()]));
                continue;
            };
            let (before, place) = (&content[start..range.start], locator.next(&content[range]));
            let kind = self.variable(name.trim(), place, variables).unwrap_or_else(|finding| {
                self.file(finding, |finding| self.suggest_escape(finding, name, place, *is_script));
                ExprKind::Opaque
            });
            parts.extend([fixed(before), Expr { span: place, kind }]);
        }
        parts.push(fixed(&content[copied..]));
        parts
    }

    fn variable(&mut self, name: &'a str, span: Span, variables: &[Entry<'a>]) -> Result<ExprKind<'a>, Unresolved> {
        if let Some(index) = variables.iter().position(|variable| variable.key == name) {
            return Ok(ExprKind::Variable(index));
        }
        let is_declared = self.parameters.index(name).or(self.resources.index(name)).is_some();
        let is_custom_attribute =
            || name.split_once('.').is_some_and(|(resource, _)| self.resources.index(resource).is_some());
        if !is_declared && !is_name(name) && !is_custom_attribute() {
            let finding = Diagnostic::new(
                &VARIABLE_NAME,
                span,
                format!("{} is not a name that `Fn::Sub` can fill in", quote(&format!("${{{name}}}"))),
            );

            return Err(Some(Box::new(finding)));
        }
        match name.split_once('.') {
            Some((resource, attribute)) => self.attribute_of((resource, span), (attribute, span), span),
            None => self.named(name, span),
        }
    }

    /// Scripts and policies have variables of their own in the same braces.
    fn suggest_escape(&self, finding: &mut Diagnostic, name: &str, span: Span, is_script: bool) {
        let is_foreign = !name.starts_with("AWS::")
            && !name.contains('.')
            && !name.starts_with(|c: char| c.is_ascii_uppercase() && name.contains(char::is_lowercase));
        // A script may be joined from many short texts, so only a pseudo parameter is surely not its own variable.
        if !name.starts_with("AWS::") {
            finding.needs_a_look();
        }
        let is_shell_variable = is_script && !name.contains(char::is_lowercase);
        if finding.help.is_none() || (is_foreign && (finding.patch.is_none() || is_shell_variable)) {
            let patch = Patch::rename(self.cx.files, span, &format!("${{{name}}}"), &format!("${{!{name}}}"));
            finding
                .help(format!(
                    "If a script or a policy should get it as it is, write {}. Otherwise declare it.",
                    quote(&format!("${{!{name}}}"))
                ))
                .fix(patch);
        }
    }

    fn report_unused_variables(&self, parts: &[Expr], variables: &[Entry]) {
        let mut is_used = vec![false; variables.len()];
        for part in parts {
            match part.kind {
                ExprKind::Variable(index) => is_used[index] = true,
                ExprKind::Opaque => return,
                _ => {}
            }
        }
        for (variable, _) in variables.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            let help = format!("Use it as `${{{}}}`, or remove it.", variable.key);
            self.cx
                .sink
                .report(
                    &UNUSED_SUB_VARIABLE,
                    variable.key_span,
                    format!("the text of this `Fn::Sub` does not use {}", quote(variable.key)),
                )
                .help(help);
        }
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:".contains(&byte))
}
