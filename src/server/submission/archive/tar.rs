//! Tar archives, plain or gzipped. Several in a row are read as one.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read};

use stackvet::Budget;
use tar::EntryType;

use super::{Container, Listing, UnpackError, proceed};
use crate::config::Settings;
use crate::folder::{Store, Visitor, decode_name};
use crate::server::gzip::Inflated;
use crate::server::problem::Problem;

const BLOCK_BYTES: u64 = 512;

/// What an entry's headers may take, long names and pax records included. The reader holds them in memory.
const HEADER_BYTES: u64 = 1 << 20;

/// An archive that inflates to less is held in memory. A larger one is inflated anew for each pass.
const HELD_BYTES: u64 = 4 << 20;

pub struct Tar<'a> {
    bytes: Cow<'a, [u8]>,
    is_gzipped: bool,
    most_bytes: u64,
    budget: &'a Budget,
}

impl<'a> Tar<'a> {
    pub fn plain(bytes: &'a [u8], settings: &Settings, budget: &'a Budget) -> Self {
        Self { bytes: bytes.into(), is_gzipped: false, most_bytes: settings.archive_bytes, budget }
    }

    pub fn gzipped(bytes: &'a [u8], settings: &Settings, budget: &'a Budget) -> Result<Self, UnpackError> {
        let (mut tar, mut inflated) = (Self::plain(bytes, settings, budget), Vec::new());
        if (Inflated::new(bytes, budget).take(HELD_BYTES).read_to_end(&mut inflated)? as u64) < HELD_BYTES {
            tar.bytes = inflated.into();
        } else {
            tar.is_gzipped = true;
        }
        Ok(tar)
    }

    fn reader(&self) -> Box<dyn Read + '_> {
        if self.is_gzipped { Box::new(Inflated::new(&self.bytes, self.budget)) } else { Box::new(&*self.bytes) }
    }
}

fn archive<R: Read>(reader: R) -> tar::Archive<R> {
    let mut archive = tar::Archive::new(reader);
    // Zeros end one archive, and another may follow.
    archive.set_ignore_zeros(true);
    archive
}

impl Container for Tar<'_> {
    fn list(&mut self, listing: &mut Listing) -> Result<(), UnpackError> {
        let (position, fence, mut end) = (Cell::new(0), Cell::new(HEADER_BYTES), 0);
        let mut archive = archive(Fenced { reader: self.reader(), position: &position, fence: &fence });
        for (place, entry) in archive.entries()?.enumerate() {
            proceed(self.budget)?;
            let entry = entry?;
            let kind = entry.header().entry_type();
            let stored = if kind.is_gnu_sparse() { entry.header().entry_size()? } else { entry.size() };
            end = position.get().saturating_add(stored);
            if end > self.most_bytes {
                let detail = format!("the archive inflates to more than {} bytes", self.most_bytes);
                return Err(Problem::limit("archive_bytes", detail).into());
            }
            fence.set(end.saturating_add(HEADER_BYTES));
            let path = decode_name(&entry.path_bytes());
            let target = || decode_name(&entry.link_name_bytes().unwrap_or_default());
            match kind {
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    listing.add_file(&path, entry.size(), place)?;
                }
                EntryType::Symlink => listing.add_symbolic_link(&path, &target())?,
                EntryType::Link => listing.add_hard_link(&path, &target())?,
                // Folders, devices, and the pax header in which `git archive` names the commit.
                _ => {}
            }
        }
        // Only a block of zeros after the last entry tells a whole archive from one that was cut between two.
        match position.get() {
            0 => Err(UnpackError::Broken("it is empty")),
            length if length.saturating_sub(end) < BLOCK_BYTES => Err(UnpackError::Broken("it is cut short")),
            _ => Ok(()),
        }
    }
}

impl Store for Tar<'_> {
    type Error = UnpackError;

    fn visit(&mut self, places: &[usize], visitor: &mut Visitor<UnpackError>) -> Result<(), UnpackError> {
        let count = places.last().map_or(0, |last| last + 1);
        for (place, entry) in archive(self.reader()).entries()?.take(count).enumerate() {
            proceed(self.budget)?;
            let mut entry = entry?;
            if places.binary_search(&place).is_ok() {
                visitor(place, &mut entry)?;
            }
        }
        Ok(())
    }
}

/// A reader that fails past `fence`, which its owner moves on entry by entry.
struct Fenced<'a, R> {
    reader: R,
    position: &'a Cell<u64>,
    fence: &'a Cell<u64>,
}

impl<R: Read> Read for Fenced<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position.get() > self.fence.get() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let count = self.reader.by_ref().take(HEADER_BYTES).read(buffer)?;
        self.position.set(self.position.get() + count as u64);
        Ok(count)
    }
}
