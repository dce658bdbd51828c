//! Java regular expressions, as schemas and `AllowedPattern` hold them.

/// Compiled on first use.
#[derive(Debug)]
pub struct Pattern {
    pub source: String,
}

/// A stretch of a string that is only partly known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Known(&'a str),
    /// Any text, or none.
    Any,
    /// Some text, with no colon in it.
    Word,
}
