//! JSON documents, each in a zstd frame of its own, so that a request decodes only what it needs.
//!
//! `NAME.zst` holds the frames end to end. `NAME.index` has a line for each: its key, its length, and the regions
//! that it describes, as a hexadecimal mask. Lines are sorted by key, and a key's first line is its default.

use std::io::Read;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use ruzstd::decoding::StreamingDecoder;

use super::Region;

/// No document of AWS's is a tenth as long.
const LONGEST_DOCUMENT: u64 = 32 << 20;

pub struct Archive<T> {
    entries: Vec<Entry<T>>,
    /// Where each key's entries start.
    firsts: FxHashMap<&'static str, usize>,
    decode: fn(&[u8]) -> Result<T, String>,
}

struct Entry<T> {
    key: &'static str,
    regions: u128,
    frame: &'static [u8],
    decoded: OnceLock<Option<Box<T>>>,
}

impl<T> Archive<T> {
    pub fn new(
        index: &'static str,
        mut frames: &'static [u8],
        decode: fn(&[u8]) -> Result<T, String>,
    ) -> Result<Self, &'static str> {
        let mut words = index.split_ascii_whitespace();
        let mut entries = Vec::new();
        let misfit = "it does not fit the `.zst` file of its name";
        while let Some(key) = words.next() {
            let frame = words.next().and_then(|length| frames.split_off(..length.parse().ok()?)).ok_or(misfit)?;
            let regions = words.next().and_then(|mask| u128::from_str_radix(mask, 16).ok()).ok_or(misfit)?;
            entries.push(Entry { key, regions, frame, decoded: OnceLock::new() });
        }
        if entries.is_empty() || !frames.is_empty() {
            return Err(misfit);
        }
        let firsts = entries.iter().enumerate().rev().map(|(index, entry)| (entry.key, index)).collect();
        Ok(Archive { entries, firsts, decode })
    }

    /// Decodes every document, and keeps none.
    pub fn verify(&self) -> Result<(), String> {
        for entry in &self.entries {
            self.read(entry).map_err(|cause| format!("`{}` does not decode: {cause}", entry.key))?;
        }
        Ok(())
    }

    /// Each key once, in order.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries.chunk_by(|left, right| left.key == right.key).map(|variants| variants[0].key)
    }

    pub fn has(&self, key: &str, region: Region) -> bool {
        self.find(key, Some(region)).is_some()
    }

    pub fn has_variants(&self, key: &str) -> bool {
        self.variants(key).nth(1).is_some()
    }

    /// The key's document for the region or, given no region, its default. It is decoded once, and cannot fail to be
    /// in an archive that has been verified.
    pub fn get(&self, key: &str, region: Option<Region>) -> Option<&T> {
        let entry = self.find(key, region)?;
        entry.decoded.get_or_init(|| self.read(entry).ok().map(Box::new)).as_deref()
    }

    fn find(&self, key: &str, region: Option<Region>) -> Option<&Entry<T>> {
        self.variants(key).find(|entry| region.is_none_or(|region| entry.regions & region.bit() != 0))
    }

    fn variants(&self, key: &str) -> impl Iterator<Item = &Entry<T>> {
        let first = self.firsts.get(key).copied().unwrap_or(self.entries.len());
        self.entries[first..].iter().take_while(move |entry| entry.key == key)
    }

    fn read(&self, entry: &Entry<T>) -> Result<T, String> {
        let mut json = Vec::new();
        let decoder = StreamingDecoder::new(entry.frame).map_err(|error| error.to_string())?;
        decoder.take(LONGEST_DOCUMENT).read_to_end(&mut json).map_err(|error| error.to_string())?;
        (self.decode)(&json)
    }
}
