//! HCL into syntax trees. The parser bounds its own nesting and its chains of operators.

use std::borrow::Cow;
use std::ops::Range;

use hcl_edit::parser::Error;

use super::eval::Evaluator;
use crate::deployment::inputs::parameters::mask_line;
use crate::report::rule;
use crate::source::{FileId, SourceFile, Span};

rule!(NOT_HCL {
    id: "terraform-not-well-formed",
    category: Syntax,
    summary: "A Terraform file, or a template that Terraform fills in, does not parse.",
    explanation: "Terraform stops at the first thing that it cannot parse, so no stack is made.",
    cure: "Mend the quote, bracket or directive that the finding points at.",
    example: r#"
          === main.tf
          resource "aws_cloudformation_stack" "jobs" {
        -   name          "jobs"
        +   name        = "jobs"
            template_body = jsonencode({ Resources = { Jobs = { Type = "AWS::SQS::Queue" } } })
          }
    "#,
});

/// The parser compares each key of an object with every earlier one, and cannot be stopped.
const MOST_KEYS: usize = 20_000;
/// Words of the parser's errors for what Terraform itself accepts.
const PARSER_LIMITS: [&str; 2] = ["redefined object key", "at most"];
const MOST_JOINED_LINES: usize = 16;

/// None if the file cannot be read, which has been reported.
pub fn parse<Tree>(evaluator: &Evaluator, file: &SourceFile, parser: fn(&str) -> Result<Tree, Error>) -> Option<Tree> {
    let Evaluator { files, sink, budget, .. } = *evaluator;
    if memchr::memchr2_iter(b'=', b':', file.text.as_bytes()).count() > MOST_KEYS {
        sink.unchecked(file.head(), format!("this file was not read, as it has more than {MOST_KEYS} keys"));
        return None;
    }
    let (mut text, mut joined) = (disguise_pseudo_parameters(file.text), 0);
    let (error, start, is_our_limit) = loop {
        let error = match parser(&text) {
            Ok(tree) => return Some(tree),
            Err(error) => error,
        };
        let start = text.floor_char_boundary(error.location().offset());
        match break_in_expression(&text, start) {
            Some(gap) if joined < MOST_JOINED_LINES && !budget.is_stopped() => {
                text.to_mut().replace_range(gap.clone(), &" ".repeat(gap.len()));
                joined += 1;
            }
            gap => break (error, start, gap.is_some() || joined > 0),
        }
    };
    let span = Span::new(file.id, start..file.line_around(start).end);
    let cause = error.message().replace('\n', "\\n");
    if is_our_limit || PARSER_LIMITS.iter().any(|words| cause.contains(words)) {
        sink.unchecked(span, format!("this file could not be read: {cause}"));
    } else {
        mask_line(files, sink, span);
        sink.report(&NOT_HCL, span, format!("Terraform cannot parse this: {cause}"));
    }
    None
}

/// The line break at `offset`, if it is next to an operator. Terraform allows one there within a `for` or a
/// directive, and the parser does not.
fn break_in_expression(text: &str, offset: usize) -> Option<Range<usize>> {
    const OPERATORS: [&str; 11] = ["?", ":", "&&", "||", "==", "!", "+", "-", "*", "<", ">"];
    let (before, after) = (text[..offset].trim_end(), text[offset..].trim_start());
    let gap = before.len()..text.len() - after.len();
    let is_open = before.ends_with("for") || OPERATORS.iter().any(|it| before.ends_with(it) || after.starts_with(it));
    (is_open && text[gap.clone()].contains('\n')).then_some(gap)
}

/// Makes `${AWS::Region}` parse as a variable of the same length, so that the mistake is reported by
/// name and the rest of the file is still checked.
fn disguise_pseudo_parameters(text: &str) -> Cow<'_, str> {
    let mut disguised = Cow::Borrowed(text);
    for (start, opening) in text.match_indices("${AWS::").chain(text.match_indices("${!AWS::")) {
        if !text[..start].ends_with('$') {
            let end = start + opening.len();
            disguised.to_mut().replace_range(end - 2..end, "__");
        }
    }
    disguised
}

pub fn span_of(file: FileId, syntax: &impl hcl_edit::Span) -> Span {
    Span::new(file, syntax.span().unwrap_or_default())
}
