//! Unpacks tar, tar.gz and zip bodies in memory. An archive is often a whole repository, so only the files
//! that can matter count against the limits.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};

use stackvet::{Budget, File, Refusal, Unchecked};

use super::{Envelope, too_many_files};
use crate::server::Settings;
use crate::server::memory::Reservation;
use crate::server::problem::{Problem, quoted};

/// Templates, parameter files and Terraform have these. Such a file is never dropped for want of room.
const EXTENSIONS: [&str; 13] = [
    "yaml",
    "yml",
    "json",
    "template",
    "toml",
    "env",
    "properties",
    "params",
    "parameters",
    "tf",
    "tofu",
    "tfvars",
    "tftpl",
];

/// Any other file may be one that a template or Terraform includes, and is kept if it is text of this size or less.
const EXTRA_FILE_BYTES: u64 = 256 << 10;

/// How much of an oversized file is searched for signs of a template.
const PEEK_BYTES: u64 = 64 << 10;

/// What a tar entry's headers may take, long names and pax records included. The reader holds them in memory.
const TAR_HEADER_BYTES: u64 = 1 << 20;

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

    pub fn unpack(
        self,
        bytes: &[u8],
        settings: &Settings,
        budget: &Budget,
        reservation: &mut Reservation,
    ) -> Result<Envelope, Problem> {
        let mut folder = Folder {
            settings,
            budget,
            reservation,
            files: Shelf::default(),
            extras: Shelf::default(),
            oversized: Vec::new(),
        };
        let outcome = match self {
            Self::Tar => read_tar(bytes, &mut folder),
            Self::TarGz => read_tar(flate2::bufread::MultiGzDecoder::new(bytes), &mut folder),
            Self::Zip => read_zip(bytes, &mut folder),
        };
        match outcome {
            Ok(()) => folder.into_envelope(),
            Err(Failure::Refused(problem)) => Err(problem),
            // The readers' own messages quote the bytes that they met.
            Err(Failure::Unreadable) => Err(Problem::bad_request(match self {
                Self::Tar => {
                    "the body is not a whole tar archive; send one with `curl --data-binary`, and a tar.gz as `application/gzip`"
                }
                Self::TarGz => {
                    "the body is not a whole tar.gz archive; one gzipped template goes with `Content-Encoding: gzip` instead"
                }
                Self::Zip => "the body is not a whole zip archive whose files are stored or deflated, with no password",
            })),
        }
    }
}

enum Failure {
    Refused(Problem),
    Unreadable,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<io::Error> for Failure {
    fn from(_: io::Error) -> Self {
        Self::Unreadable
    }
}

fn read_tar(reader: impl Read, folder: &mut Folder) -> Result<(), Failure> {
    let (position, end) = (Cell::new(0), Cell::new(TAR_HEADER_BYTES));
    let mut archive = tar::Archive::new(Fenced { reader, position: &position, end: &end });
    for entry in archive.entries()? {
        let entry = entry?;
        let (entry_end, limit) = (position.get().saturating_add(entry.size()), folder.settings.archive_bytes);
        if entry_end > limit {
            return Err(
                Problem::limit("archive_bytes", format!("the archive inflates to more than {limit} bytes")).into()
            );
        }
        end.set(entry_end.saturating_add(TAR_HEADER_BYTES));
        folder.proceed()?;
        // This leaves out links, devices, and the pax header in which `git archive` names the commit.
        if entry.header().entry_type().is_file() {
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            folder.add(&path, entry.size(), entry)?;
        }
    }
    Ok(())
}

/// A reader that fails past `end`, which its owner moves on entry by entry.
struct Fenced<'a, R> {
    reader: R,
    position: &'a Cell<u64>,
    end: &'a Cell<u64>,
}

impl<R: Read> Read for Fenced<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position.get() > self.end.get() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let count = self.reader.by_ref().take(TAR_HEADER_BYTES).read(buffer)?;
        self.position.set(self.position.get() + count as u64);
        Ok(count)
    }
}

fn read_zip(bytes: &[u8], folder: &mut Folder) -> Result<(), Failure> {
    let mut archive = zip::ZipArchive::new(io::Cursor::new(bytes)).map_err(io::Error::from)?;
    for index in 0..archive.len() {
        folder.proceed()?;
        let entry = archive.by_index(index).map_err(io::Error::from)?;
        if entry.is_file() {
            let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
            folder.add(&path, entry.size(), entry)?;
        }
    }
    Ok(())
}

/// The files that have been unpacked so far.
struct Folder<'a> {
    settings: &'a Settings,
    budget: &'a Budget,
    reservation: &'a mut Reservation,
    files: Shelf,
    extras: Shelf,
    oversized: Vec<String>,
}

/// Sorted, so that the report does not depend on the archiver. A later entry replaces an earlier, as on disk.
#[derive(Default)]
struct Shelf {
    texts: BTreeMap<String, String>,
    bytes: usize,
}

impl Folder<'_> {
    fn proceed(&self) -> Result<(), Problem> {
        if self.budget.is_stopped() { Err(Refusal::Stopped.into()) } else { Ok(()) }
    }

    fn add(&mut self, path: &str, size: u64, content: impl Read) -> Result<(), Failure> {
        let names: Vec<_> = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let (name, path) = (names.last().copied().unwrap_or_default(), names.join("/"));
        // `._NAME` holds macOS's attributes of the file NAME.
        if name.is_empty() || name.starts_with("._") || stackvet::is_in_foreign_folder(&path) {
            return Ok(());
        }
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if !EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)) {
            self.add_extra(path, size, content)
        } else if size > self.budget.limits.file_bytes as u64 {
            self.pass_over(path, content)
        } else {
            self.add_file(path, size, content)
        }
    }

    fn add_file(&mut self, path: String, size: u64, content: impl Read) -> Result<(), Failure> {
        let limit = self.settings.body_bytes;
        if self.files.texts.len() >= self.budget.limits.files {
            return Err(too_many_files(self.budget.limits.files).into());
        }
        if self.files.bytes as u64 + size > limit as u64 {
            return Err(Problem::limit(
                "body_bytes",
                format!("the archive's files are larger than {limit} bytes in all"),
            )
            .into());
        }
        Ok(self.files.put(read_file(path, size, content)?, self.reservation)?)
    }

    fn add_extra(&mut self, path: String, size: u64, content: impl Read) -> Result<(), Failure> {
        let limits = &self.budget.limits;
        let has_room = self.extras.texts.len() < limits.files && self.extras.bytes < self.settings.body_bytes / 4;
        if has_room && size <= EXTRA_FILE_BYTES.min(limits.file_bytes as u64) {
            let file = read_file(path, size, content)?;
            if !file.text.contains('\0') {
                self.extras.put(file, self.reservation)?;
            }
        }
        Ok(())
    }

    /// An oversized data file is only noted. An oversized template is refused, as it would be if it were sent alone.
    fn pass_over(&mut self, path: String, content: impl Read) -> Result<(), Failure> {
        let mut start = Vec::new();
        content.take(PEEK_BYTES).read_to_end(&mut start)?;
        let File { path, text, .. } = File::from_bytes(path, &start);
        if stackvet::shows_template(&text) {
            return Err(self.too_large(&path).into());
        }
        if self.oversized.len() >= self.budget.limits.files {
            return Err(too_many_files(self.budget.limits.files).into());
        }
        self.reservation.grow(path.len())?;
        self.oversized.push(path);
        Ok(())
    }

    fn too_large(&self, path: &str) -> Problem {
        Problem::limit("file_bytes", format!("{} is larger than {} bytes", quoted(path), self.budget.limits.file_bytes))
    }

    fn into_envelope(self) -> Result<Envelope, Problem> {
        if let Some(path) = self.oversized.first().filter(|_| self.files.texts.is_empty()) {
            return Err(self.too_large(path));
        }
        let limits = &self.budget.limits;
        let mut texts = self.files.texts;
        let room = limits.files.saturating_sub(texts.len());
        texts.extend(self.extras.texts.into_iter().take(room));
        let reason = format!("the file was not read: it is larger than {} bytes", limits.file_bytes);
        Ok(Envelope {
            files: texts.into_iter().map(|(path, text)| File::new(path, text)).collect(),
            unread: self
                .oversized
                .into_iter()
                .map(|file| Unchecked { file, line: 1, reason: reason.clone() })
                .collect(),
            ..Envelope::default()
        })
    }
}

impl Shelf {
    fn put(&mut self, file: File, reservation: &mut Reservation) -> Result<(), Problem> {
        let bytes = file.path.len() + file.text.len();
        reservation.grow(bytes)?;
        self.bytes += bytes;
        self.texts.insert(file.path, file.text);
        Ok(())
    }
}

/// The limits were checked against `size`, so an entry that holds more or less is not believed.
fn read_file(path: String, size: u64, content: impl Read) -> Result<File, Failure> {
    let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or_default());
    content.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == size { Ok(File::from_bytes(path, &bytes)) } else { Err(Failure::Unreadable) }
}
