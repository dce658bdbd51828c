//! Unpacks tar, tar.gz and zip bodies in memory, whole or not at all. An archive is often a whole repository, so it
//! is listed first, and only the files that matter are read.

mod listing;
mod tar;
mod zip;

use std::io;

use stackvet::{Budget, Refusal};

use super::Envelope;
use crate::config::Settings;
use crate::folder::{self, Folder, Store};
use crate::server::memory::Reservation;
use crate::server::problem::Problem;
use listing::Listing;

#[derive(Clone, Copy)]
pub enum Archive {
    Tar,
    TarGz,
    Zip,
}

impl Archive {
    pub fn of(media_type: &str) -> Option<Self> {
        match media_type.strip_prefix("application/")? {
            "x-tar" | "tar" => Some(Self::Tar),
            "gzip" | "x-gzip" | "x-compressed-tar" => Some(Self::TarGz),
            "zip" | "x-zip-compressed" => Some(Self::Zip),
            _ => None,
        }
    }

    /// For a form's part, which curl gives no type that says.
    pub fn of_content(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::TarGz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ if bytes.get(257..263).is_some_and(|magic| matches!(magic, b"ustar\0" | b"ustar ")) => Some(Self::Tar),
            _ => None,
        }
    }

    /// `name` is what a refusal calls the bytes.
    pub fn unpack(
        self,
        bytes: &[u8],
        name: &str,
        settings: &Settings,
        budget: &Budget,
        reservation: &mut Reservation,
    ) -> Result<Envelope, Problem> {
        let outcome = match self {
            Self::Tar => read(Ok(tar::Tar::plain(bytes, settings, budget)), settings, budget, reservation),
            Self::TarGz => read(tar::Tar::gzipped(bytes, settings, budget), settings, budget, reservation),
            Self::Zip => read(zip::Zip::open(bytes, budget), settings, budget, reservation),
        };
        outcome.map_err(|error| match error {
            UnpackError::Refused(problem) => problem,
            UnpackError::Broken(cause) => self.not_whole(name, cause),
        })
    }

    fn not_whole(self, name: &str, cause: &str) -> Problem {
        let (format, advice) = match self {
            Self::Tar => ("tar", "send it with `curl --data-binary`, and a tar.gz as `application/gzip`"),
            Self::TarGz => ("tar.gz", "one gzipped template goes with `Content-Encoding: gzip` instead"),
            Self::Zip => ("zip", "its files must be stored or deflated, with no password"),
        };
        Problem::bad_request(format!(
            "{name} is not a whole {format} archive: {cause}. Check that the command that made it succeeded; {advice}"
        ))
    }
}

/// An open archive of one format.
trait Container: Store<Error = UnpackError> {
    /// Adds every entry, and fails unless the archive is whole.
    fn list(&mut self, listing: &mut Listing) -> Result<(), UnpackError>;
}

fn read(
    archive: Result<impl Container, UnpackError>,
    settings: &Settings,
    budget: &Budget,
    reservation: &mut Reservation,
) -> Result<Envelope, UnpackError> {
    let (mut archive, mut listing) = (archive?, Listing::new(settings.body_bytes));
    archive.list(&mut listing)?;
    let links = listing.symbolic_links();
    let (entries, broken_links) = listing.into_entries(budget)?;
    let mut reserve = |bytes| Ok(reservation.grow(bytes)?);
    let reader = folder::FolderReader::new(&budget.limits, settings.body_bytes as u64, &mut reserve);
    let Folder { files, mut unread } = reader.read(entries, &mut archive)?;
    unread.extend(broken_links);
    Ok(Envelope { files, unread, links, ..Envelope::default() })
}

fn proceed(budget: &Budget) -> Result<(), Refusal> {
    if budget.is_stopped() { Err(Refusal::Stopped) } else { Ok(()) }
}

pub enum UnpackError {
    Refused(Problem),
    /// The cause, in our words: the readers' own messages quote the bytes that they met.
    Broken(&'static str),
}

impl From<Problem> for UnpackError {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<Refusal> for UnpackError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

impl From<io::Error> for UnpackError {
    fn from(_: io::Error) -> Self {
        Self::Broken("it is cut short, damaged or of another format")
    }
}
