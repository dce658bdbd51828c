//! What a single value must be. The schema checker judges it.

use super::Words;
use crate::registry::{Bounds, Combinations, ListKeywords, Pattern, Schema};

#[derive(Clone, Copy, Debug)]
pub(super) enum Fit {
    OneOf(Words),
    NoneOf(Words),
    Range(f64, f64),
    Length(usize, usize),
    Items(usize, usize),
    /// `wanted` says what the pattern wants, in its place.
    Matches {
        pattern: &'static str,
        wanted: &'static str,
    },
}

impl Fit {
    pub fn schema(self) -> Schema {
        let any = Schema::default();
        match self {
            Self::OneOf(words) => {
                Schema { allowed: Some(words.iter().map(|&word| word.to_owned()).collect()), ignores_case: true, ..any }
            }
            Self::NoneOf(words) => {
                let not = Some(Box::new(Self::OneOf(words).schema()));
                Schema { combinations: Some(Box::new(Combinations { not, ..Combinations::default() })), ..any }
            }
            Self::Range(least, most) => {
                let bounds = Bounds { minimum: Some(least), maximum: Some(most), ..Bounds::default() };
                Schema { bounds: Some(Box::new(bounds)), ..any }
            }
            Self::Length(least, most) => Schema { min_length: Some(least), max_length: Some(most), ..any },
            Self::Items(least, most) => {
                let list = ListKeywords { min_items: Some(least), max_items: Some(most), ..ListKeywords::default() };
                Schema { list: Some(Box::new(list)), ..any }
            }
            Self::Matches { pattern, .. } => Schema { pattern: Some(Pattern::whole(pattern)), ..any },
        }
    }

    pub fn wanted(self) -> Option<&'static str> {
        if let Self::Matches { wanted, .. } = self { Some(wanted) } else { None }
    }
}
