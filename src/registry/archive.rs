//! Embedded JSON documents, each in a zstd frame of its own, so that a request decodes only what it needs.
//!
//! `NAME.zst` holds the frames end to end. `NAME.index` has a line for each: its key, its length, and the regions
//! that it describes, as a hexadecimal mask. Lines are sorted by key, and a key's first line is its default.

use std::io::Read;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use ruzstd::decoding::StreamingDecoder;
use serde::de::DeserializeOwned;

use super::Region;

/// The archive that `data/` holds under this name.
macro_rules! embedded {
    ($name:literal) => {
        std::sync::LazyLock::new(|| {
            $crate::registry::archive::Archive::new(
                include_str!(concat!("../../data/", $name, ".index")),
                include_bytes!(concat!("../../data/", $name, ".zst")),
            )
        })
    };
}
pub(super) use embedded;

pub struct Archive<T> {
    entries: Vec<Entry<T>>,
    /// Where each key's entries start.
    firsts: FxHashMap<&'static str, usize>,
}

pub struct Entry<T> {
    pub key: &'static str,
    regions: u128,
    frame: &'static [u8],
    decoded: OnceLock<Option<Box<T>>>,
}

impl<T> Archive<T> {
    pub fn new(index: &'static str, mut frames: &'static [u8]) -> Self {
        let mut words = index.split_ascii_whitespace();
        let next_entry = || {
            let key = words.next()?;
            let frame = frames.split_off(..words.next()?.parse().ok()?)?;
            let regions = u128::from_str_radix(words.next()?, 16).ok()?;
            Some(Entry { key, regions, frame, decoded: OnceLock::new() })
        };
        let entries: Vec<_> = std::iter::from_fn(next_entry).collect();
        let firsts = entries.iter().enumerate().rev().map(|(index, entry)| (entry.key, index)).collect();
        Archive { entries, firsts }
    }

    /// Each key once, in order.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries.chunk_by(|left, right| left.key == right.key).map(|variants| variants[0].key)
    }

    /// The key's entry for the region or, given no region, its default.
    pub fn find(&self, key: &str, region: Option<Region>) -> Option<&Entry<T>> {
        self.entries[*self.firsts.get(key)?..]
            .iter()
            .take_while(|entry| entry.key == key)
            .find(|entry| region.is_none_or(|region| entry.regions & region.bit() != 0))
    }

    #[cfg(test)]
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }
}

impl<T> Entry<T> {
    /// Decodes the document, once. Tests decode every entry, so a build that passes them never gives `None`.
    pub fn decode_with(&self, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<&T> {
        let decode = || {
            let mut json = Vec::new();
            StreamingDecoder::new(self.frame).ok()?.read_to_end(&mut json).ok()?;
            read(&json).map(Box::new)
        };
        self.decoded.get_or_init(decode).as_deref()
    }
}

impl<T: DeserializeOwned> Entry<T> {
    pub fn decode(&self) -> Option<&T> {
        self.decode_with(|json| serde_json::from_slice(json).ok())
    }
}
