//! For the formats that mark a line of a repository, which seldom holds what the CDK wrote.

use std::borrow::Cow;

use crate::diagnostic::CodePlace;
use crate::report::{Excerpt, Finding, Location, Related};

/// The finding as it stands in the app's own code, with the template as its first related place.
pub fn moved(finding: &Finding) -> Cow<'_, Finding> {
    let Some(CodePlace { file, line, column }) = finding.source.clone() else { return Cow::Borrowed(finding) };
    // The excerpt and the hash are of the template's line, and the app's text is not at hand.
    let mut moved = Finding { source: None, excerpt: Excerpt::default(), line_hash: None, ..finding.clone() };
    moved.location = Location { file, line, column, end_line: line, end_column: column.saturating_add(1) };
    let (location, excerpt) = (finding.location.clone(), finding.excerpt.clone());
    moved.related.insert(0, Related { location, message: "in the generated template".to_owned(), excerpt });
    Cow::Owned(moved)
}
