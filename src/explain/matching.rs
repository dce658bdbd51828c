//! Finds AWS's texts in what was pasted. Both are reduced to letters, digits, quotes and square brackets,
//! which is all that survives wrapping, tables, boxes and escaping.

use std::ops::Range;

/// Tools add and drop these.
const PREFIXES: [&str; 3] = ["Template format error: ", "Template error: ", "Resource handler returned message: "];
/// The longest that a varying part may be. A list of names is long, but the next error is further yet.
const LONGEST_GAP: usize = 1_500;
/// Fewer fixed letters than this are found in any text.
const FEWEST_LETTERS: usize = 10;
/// What the start of a text needs to stand for the whole.
const FEWEST_OF_A_START: usize = 28;
/// Enough to tell long texts apart, for when one was cut off.
const LONGEST_START: usize = 48;

pub struct Pasted(String);

#[derive(Clone, Debug)]
pub struct Fit {
    range: Range<usize>,
    /// How much fixed text was found: the more, the more specific.
    pub letters: usize,
    pub is_whole: bool,
}

impl Fit {
    pub fn overlaps(&self, other: &Fit) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}

impl Pasted {
    pub fn new(text: &str) -> Self {
        Self(reduce(&anstream::adapter::strip_str(&unescape(text)).to_string()))
    }

    /// Where `pattern`, with `{}` for what varies, or else a telling start of it, is found.
    pub fn fit(&self, pattern: &str) -> Option<Fit> {
        let pattern = PREFIXES.iter().fold(pattern, |pattern, prefix| pattern.strip_prefix(prefix).unwrap_or(pattern));
        let parts = fixed_parts(pattern);
        // The aside in "not well-formed. (line 1, column 2)" is not always there.
        let without_aside = || self.find(&fixed_parts(pattern.split_once(". (")?.0), FEWEST_LETTERS);
        self.find(&parts, FEWEST_LETTERS).or_else(without_aside).or_else(|| {
            let start = parts.first()?.trim_end_matches(['[', '\'']).chars().take(LONGEST_START).collect();
            Some(Fit { is_whole: false, ..self.find(&[start], FEWEST_OF_A_START)? })
        })
    }

    fn find(&self, parts: &[String], fewest_letters: usize) -> Option<Fit> {
        let letters = parts.iter().map(String::len).sum();
        let (first, rest) = parts.split_first().filter(|_| letters >= fewest_letters)?;
        if !rest.iter().all(|part| self.0.contains(part)) {
            return None;
        }
        let follow = |end: usize, part: &String| {
            let window = &self.0[end..self.0.len().min(end + LONGEST_GAP + part.len())];
            Some(end + window.find(part)? + part.len())
        };
        self.0.match_indices(first).find_map(|(start, _)| {
            let end = rest.iter().try_fold(start + first.len(), follow)?;
            Some(Fit { range: start..end, letters, is_whole: true })
        })
    }
}

fn fixed_parts(pattern: &str) -> Vec<String> {
    pattern.split("{}").map(reduce).filter(|part| !part.is_empty()).collect()
}

/// The result is ASCII.
fn reduce(text: &str) -> String {
    let keep = |c: char| match c {
        '\'' | '"' | '‘' | '’' | '“' | '”' => Some('\''),
        '[' | ']' => Some(c),
        _ => c.is_ascii_alphanumeric().then(|| c.to_ascii_lowercase()),
    };
    text.chars().filter_map(keep).collect()
}

/// Undoes the escapes of JSON and XML that would leave letters behind.
fn unescape(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.strip_prefix('u').and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        match code.and_then(char::from_u32) {
            Some(c) => plain.extend(std::iter::once(c).chain(piece.chars().skip("u0000".len()))),
            None => plain += piece.strip_prefix(['n', 'r', 't']).unwrap_or(piece),
        }
    }
    let plain = ["&apos;", "&quot;", "&#39;", "&#x27;"].iter().fold(plain, |text, quote| text.replace(quote, "'"));
    ["&lt;", "&gt;", "&amp;"].iter().fold(plain, |text, entity| text.replace(entity, " "))
}
