//! Zip archives.

use std::io::{self, Cursor, Read};

use stackvet::Budget;
use zip::ZipArchive;
use zip::result::ZipError;

use super::listing::LONGEST_PATH;
use super::{Container, Listing, UnpackError, proceed};
use crate::folder::{Store, Visitor, decode_name};

/// The record that ends an archive starts so, and has this size without its comment.
const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const END_BYTES: usize = 22;

pub struct Zip<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    budget: &'a Budget,
}

impl<'a> Zip<'a> {
    pub fn open(bytes: &'a [u8], budget: &'a Budget) -> Result<Self, UnpackError> {
        let archive = ZipArchive::new(Cursor::new(bytes))?;
        // The reader settles for any archive within the body, such as a zipped function in one that was cut short.
        let end = memchr::memmem::rfind(bytes, END_SIGNATURE).unwrap_or_default() + END_BYTES + archive.comment().len();
        if archive.offset() > 0 || !bytes.get(end..).is_some_and(|rest| rest.iter().all(|&byte| byte == 0)) {
            return Err(UnpackError::Broken("it is cut short, or joined to another file"));
        }
        // The reader shows only one of them.
        if archive.has_duplicate_names() {
            return Err(UnpackError::Broken("two of its entries have the same name"));
        }
        Ok(Self { archive, budget })
    }
}

impl Container for Zip<'_> {
    fn list(&mut self, listing: &mut Listing) -> Result<(), UnpackError> {
        let directory = self.archive.metadata();
        for place in 0..directory.len() {
            proceed(self.budget)?;
            let entry = directory.entry(place)?;
            if entry.is_symlink() {
                let mut target = Vec::new();
                self.archive.by_index(place)?.take(LONGEST_PATH as u64).read_to_end(&mut target)?;
                listing.add_symbolic_link(&entry.name()?, &decode_name(&target))?;
            } else if entry.is_file() {
                listing.add_file(&entry.name()?, entry.size(), place)?;
            }
        }
        Ok(())
    }
}

impl Store for Zip<'_> {
    type Error = UnpackError;

    fn visit(&mut self, places: &[usize], visitor: &mut Visitor<UnpackError>) -> Result<(), UnpackError> {
        for &place in places {
            proceed(self.budget)?;
            visitor(place, &mut self.archive.by_index(place)?)?;
        }
        Ok(())
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        io::Error::from(error).into()
    }
}
