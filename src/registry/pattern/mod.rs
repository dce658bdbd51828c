//! Java regular expressions, as schemas and `AllowedPattern` hold them.
//!
//! Most patterns are tried on a few short strings, so building an automaton would cost far more than it saves.
//! A pattern is only parsed, and [`walk`] follows its tree. The rare ones that need backtracking (back-references,
//! atomic groups, possessive repeats) go to fancy-regex.

mod java;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use java::Dialect;
use tree::Node;

const MAX_SOURCE_BYTES: usize = 16 * 1024;
const MAX_NESTING: u32 = 100;
const MAX_CACHED_PATTERNS: usize = 128;
const MAX_CACHED_SOURCE_BYTES: usize = 1024;

/// Backtracking is dearer to compile and to run, so its limits are tighter.
const MAX_BACKTRACKING_SOURCE_BYTES: usize = 512;
const MAX_BACKTRACKING_TEXT_BYTES: usize = 1024;
const MAX_BACKTRACKS: usize = 10_000;
const MAX_AUTOMATON_BYTES: usize = 32 * 1024;

/// Compiled on first use.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub source: String,
    whole: bool,
    program: OnceLock<Option<Arc<Program>>>,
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

#[derive(Debug)]
enum Program {
    Tree(Node),
    /// In fancy-regex's syntax. An automaton takes kilobytes and a request may hold thousands of patterns, so one is
    /// built for each match and dropped.
    Backtracking(String),
}

impl Pattern {
    /// A pattern that may match anywhere in the text, as in a schema.
    pub fn new(source: impl Into<String>) -> Pattern {
        Pattern { source: source.into(), whole: false, program: OnceLock::new() }
    }

    /// A pattern that must match all of the text, as `AllowedPattern` must.
    pub fn whole(source: &str) -> Pattern {
        Pattern { whole: true, ..Pattern::new(source) }
    }

    /// False if the pattern is malformed, too large, or uses syntax that is not supported.
    pub fn is_usable(&self) -> bool {
        self.program().is_some()
    }

    /// `None` if the pattern is not usable, or the answer would take too much work.
    pub fn matches(&self, text: &str) -> Option<bool> {
        match self.program()? {
            Program::Tree(tree) => walk::could_match(tree, &[Piece::Known(text)]),
            Program::Backtracking(_) if text.len() > MAX_BACKTRACKING_TEXT_BYTES => None,
            Program::Backtracking(syntax) => automaton(syntax)?.is_match(text).ok(),
        }
    }

    /// `Some(false)` only if no way of filling the unknown pieces gives a match.
    pub fn could_match(&self, pieces: &[Piece]) -> Option<bool> {
        match (self.program()?, pieces) {
            (Program::Tree(tree), _) => walk::could_match(tree, pieces),
            (Program::Backtracking(_), [Piece::Known(text)]) => self.matches(text),
            (Program::Backtracking(_), _) => None,
        }
    }

    fn program(&self) -> Option<&Program> {
        self.program.get_or_init(|| self.shared_program()).as_deref()
    }

    /// Templates and schemas repeat their patterns, so programs are shared through a small cache.
    fn shared_program(&self) -> Option<Arc<Program>> {
        type Cache = HashMap<(String, bool), Option<Arc<Program>>>;
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);

        if self.source.len() > MAX_CACHED_SOURCE_BYTES {
            return self.compile().map(Arc::new);
        }
        let key = (self.source.clone(), self.whole);
        if let Some(program) = cache().get(&key) {
            return program.clone();
        }
        let program = self.compile().map(Arc::new);
        let mut cache = cache();
        if cache.len() >= MAX_CACHED_PATTERNS {
            cache.clear();
        }
        cache.insert(key, program.clone());
        program
    }

    fn compile(&self) -> Option<Program> {
        if self.source.len() > MAX_SOURCE_BYTES {
            return None;
        }
        let translate = |dialect| {
            let syntax = java::translate(&self.source, dialect)?;
            Some(if self.whole { format!(r"\A(?:{syntax})\z") } else { syntax })
        };
        if let Some(syntax) = translate(Dialect::Tree) {
            let mut parser = regex_syntax::ParserBuilder::new().nest_limit(MAX_NESTING).build();
            return parser.parse(&syntax).ok().map(|hir| Program::Tree(Node::of(&hir)));
        }
        if self.source.len() > MAX_BACKTRACKING_SOURCE_BYTES {
            return None;
        }
        translate(Dialect::Backtracking).filter(|syntax| automaton(syntax).is_some()).map(Program::Backtracking)
    }
}

fn automaton(syntax: &str) -> Option<fancy_regex::Regex> {
    let mut builder = fancy_regex::RegexBuilder::new(syntax);
    builder.backtrack_limit(MAX_BACKTRACKS).delegate_size_limit(MAX_AUTOMATON_BYTES).build().ok()
}
