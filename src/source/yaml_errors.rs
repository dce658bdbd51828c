//! The YAML parser's errors in plain words.

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

const ALIGN: &str = "Keys of one map, and dashes of one list, start in the same column.";

/// The place, what is wrong there, and the likely cure.
pub fn describe(error: &ScanError, text: &str) -> (Range<usize>, String, Option<&'static str>) {
    let marker = error.marker();
    let start = marker
        .byte_offset()
        .or_else(|| text.char_indices().nth(marker.index()).map(|(offset, _)| offset))
        .unwrap_or(text.len());
    let start = text.floor_char_boundary(start);
    let (before, after) = text.split_at(start);
    let line_so_far = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let range = start..start + after.chars().next().filter(|c| !matches!(c, '\n' | '\r')).map_or(0, char::len_utf8);
    match explain(error.kind(), line_so_far, after) {
        Some((message, help)) => (range, message.to_owned(), Some(help)),
        None => (range, error.info(), None),
    }
}

fn explain(kind: &ErrorKind, line_so_far: &str, rest: &str) -> Option<(&'static str, &'static str)> {
    use ErrorKind as K;
    let is_second_tag =
        rest.starts_with('!') && line_so_far.split_whitespace().next_back().is_some_and(|word| word.starts_with('!'));
    let has_odd_space = line_so_far.contains('\u{a0}') || rest.starts_with('\u{a0}');
    Some(match kind {
        _ if is_second_tag => (
            "two short forms follow each other, and YAML allows a value only one tag",
            "Write the outer function in its long form, on a line of its own: `Fn::Base64: !Sub ...`.",
        ),
        _ if has_odd_space => {
            ("this line holds no-break spaces, which YAML takes for text", "Replace them with ordinary spaces.")
        }
        K::TabNotAllowed
        | K::TabInBlockIndentation
        | K::TabInIndentation
        | K::TabAtBlockScalarStart
        | K::TabInPlainScalar => ("this line is indented with a tab", "YAML indents with spaces only."),
        K::MappingValueNotAllowed | K::InvalidColonPlacement
            if line_so_far.contains(": ") && line_so_far.contains("Fn::") =>
        {
            (
                "a long-form function starts on the line of the key that holds it",
                "Move the function to the next line, indented under its key, or use its short form.",
            )
        }
        K::MappingValueNotAllowed | K::InvalidColonPlacement if line_so_far.contains(": ") => (
            "this value holds `: `, which YAML takes for a second key on the line",
            "Put the value in quotes, or start the second key on a line of its own.",
        ),
        K::MappingValueNotAllowed | K::InvalidColonPlacement | K::InvalidSimpleKey => (
            "this key is indented under a line that already has its value",
            "Line it up with the key above, or add the `:` that the line above lacks.",
        ),
        K::SimpleKeyExpected => (
            "this line is no `key: value` pair",
            "Add the missing `:` and a space after it, or indent the line under its key.",
        ),
        K::ExpectedBlockMappingKey | K::InvalidIndentation | K::ExpectedDocumentStart => {
            ("this line does not line up with the keys around it", ALIGN)
        }
        K::ExpectedBlockSequenceEntry => ("this line does not line up with the list that it is in", ALIGN),
        K::BlockSequenceEntryNotAllowed => {
            ("a list item cannot start here", "Start each `- ` on a line of its own, or put the value in quotes.")
        }
        K::UnclosedQuotedScalar | K::InvalidQuotedScalarIndent | K::DocumentIndicatorInQuotedScalar => {
            ("this quoted string is never closed", "Add its closing quote.")
        }
        K::InvalidTrailingSingleQuotedScalar | K::InvalidTrailingDoubleQuotedScalar => (
            "text follows the closing quote of a string",
            "Put the whole value in quotes. A quote may be missing on a line above.",
        ),
        K::UnknownQuotedScalarEscape | K::InvalidQuotedScalarHexEscape => (
            "a backslash in this string starts no escape that YAML has",
            "Use single quotes, in which a backslash is plain text.",
        ),
        K::UnclosedFlowCollection { .. }
        | K::UnexpectedEofFlowSequence
        | K::UnexpectedEofFlowMapping
        | K::MismatchedFlowCollectionEnd { .. } => {
            ("a `[` or `{` is not closed by its partner", "Add the missing bracket.")
        }
        K::ExpectedFlowMappingSeparator | K::ExpectedFlowSequenceSeparator => (
            "a comma or a closing bracket is missing before this",
            "Inside `[ ]` and `{ }`, a value that holds `${...}`, brackets or commas needs quotes.",
        ),
        K::UnknownAnchor | K::MissingAnchorOrAliasName => (
            "a value that starts with `*` or `&` is a YAML alias or anchor, and this one names nothing",
            "Put the value in quotes.",
        ),
        K::UnexpectedCharacter { .. } => ("a bare value cannot start with this character", "Put the value in quotes."),
        _ => return None,
    })
}
