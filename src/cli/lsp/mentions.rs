//! The files that a text seems to name. A wrong guess costs time, or a finding until the next survey.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use stackvet::normalize_path;

/// No file system takes a longer path.
const LONGEST_PATH: usize = 4_096;

/// The words that may be paths, or the ends of URLs.
pub fn in_text(text: &str) -> Vec<String> {
    let ends_word = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"./\\-_+@".contains(byte);
    let (bytes, mut words, mut end) = (text.as_bytes(), BTreeSet::new(), 0);
    while let Some(dot) = memchr::memchr(b'.', &bytes[end..]).map(|offset| end + offset) {
        let start = bytes[..dot].iter().rposition(ends_word).map_or(0, |before| before + 1);
        end = bytes[dot..].iter().position(ends_word).map_or(bytes.len(), |offset| dot + offset);
        if end - start <= LONGEST_PATH {
            words.insert(&text[start..end]);
        }
    }
    words.into_iter().map(|word| word.replace('\\', "/")).collect()
}

/// Finds files by their index in a list of paths.
pub struct Finder<'p> {
    /// By [`normalize_path`].
    by_path: FxHashMap<String, usize>,
    /// By each end of a path, in whole names. None where several files share it.
    by_tail: FxHashMap<&'p str, Option<usize>>,
}

impl<'p> Finder<'p> {
    pub fn new(paths: &'p [String]) -> Self {
        let mut by_tail = FxHashMap::default();
        for (index, path) in paths.iter().enumerate() {
            for tail in tails(path) {
                by_tail.entry(tail).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        Self { by_path: paths.iter().map(|path| normalize_path(path)).zip(0..).collect(), by_tail }
    }

    /// The file at that path from the folder of `from` or from one above, or else the one with the longest common tail.
    pub fn find(&self, from: &str, mention: &str) -> Option<usize> {
        // Most words are no file's name.
        if !self.by_tail.contains_key(tails(mention).last()?) {
            return None;
        }
        let beside = folders(from).find_map(|folder| self.by_path.get(&normalize_path(&format!("{folder}/{mention}"))));
        beside.copied().or_else(|| *tails(mention).find_map(|tail| self.by_tail.get(tail))?)
    }
}

/// The folders above a path, the nearest first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// The longest first.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_or_a_url_finds_its_file_among_namesakes() {
        let paths = ["/r/a/app.yaml", "/r/b/app.yaml", "/r/c/é.json"].map(str::to_owned);
        let finder = Finder::new(&paths);
        for (text, found) in [
            ("TemplateURL: ../b/app.yaml # the queue", Some(1)),
            ("template_file = \"a/app.yaml\"", Some(0)),
            ("!Sub https://${Bucket}.s3.amazonaws.com/${Prefix}b/app.yaml?versionId=1", Some(1)),
            ("file(\"${path.module}/é.json\")", Some(2)),
            ("s3://bucket/app.yaml", None),
            ("!GetAtt Jobs.Arn", None),
        ] {
            assert_eq!(in_text(text).iter().find_map(|word| finder.find("/r/c/x.yaml", word)), found, "{text}");
        }
    }
}
