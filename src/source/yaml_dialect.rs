//! The parser reads YAML 1.2. This respells the little that only YAML 1.1 allows, byte for byte, so spans hold.

use granit_parser::{ErrorKind, Options, Parser, ScanError};

use crate::budget::{Budget, Refusal};

/// Only the parser can tell these places from the same bytes in a string, so each costs one more reading.
const MOST_BYTES_REREAD: usize = 32 << 20;

pub fn options(budget: &Budget) -> Options {
    let mut options = Options::default();
    options.block_scalar_eof_without_line_feed = true;
    options.bom_inside_document_as_content = true;
    options.flow_nesting_limit = budget.limits.nesting.saturating_add(1);
    options.block_nesting_limit = options.flow_nesting_limit;
    options
}

/// A lone dash in a flow list, as in `!Join [-, [a, b]]`, or a comment with no space before it.
pub fn is_yaml_1_1(error: &ScanError) -> bool {
    matches!(error.kind(), ErrorKind::PlainScalarStartsWithDashFlowIndicator | ErrorKind::CommentNotSeparated)
}

/// The text with a letter for each such dash, and spaces for each such comment.
pub fn respell(text: &str, budget: &Budget) -> Result<String, Refusal> {
    let (mut text, mut reread) = (text.to_owned(), 0);
    while reread < MOST_BYTES_REREAD {
        budget.proceed()?;
        let error = Parser::new_from_str_with_options(&text, options(budget)).find_map(Result::err);
        let Some(at) = error.filter(is_yaml_1_1).and_then(|error| error.marker().byte_offset()) else { break };
        let stand_in = match text.get(at..).and_then(|rest| rest.split(['\n', '\r']).next()) {
            Some(line) if line.starts_with('-') => "x".to_owned(),
            Some(line) if line.starts_with('#') => " ".repeat(line.len()),
            _ => break,
        };
        text.replace_range(at..at + stand_in.len(), &stand_in);
        reread += at;
    }
    Ok(text)
}
