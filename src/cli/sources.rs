//! Finds and reads the files that the command is pointed at.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use stackvet::{File, Limits, Unchecked, is_worth_reading};

use super::{Failure, walk};
use crate::folder::{self, Entry, Store, Visitor};

pub const STANDARD_INPUT: &str = "-";

struct Source {
    path: PathBuf,
    /// Known for a file that was found in a folder. None for one that the user named, which may be a stream.
    size: Option<u64>,
}

/// The files to choose from, by their names in the request: their paths from the working directory.
pub struct Sources {
    files: BTreeMap<String, Source>,
    /// What may have mattered and was not read.
    pub unread: Vec<Unchecked>,
    /// As it came, for when it is written back.
    pub standard_input: Vec<u8>,
    working_directory: PathBuf,
    standard_input_name: String,
}

impl Sources {
    pub fn new(standard_input_name: String) -> io::Result<Self> {
        Ok(Self { standard_input_name, ..Self::at(std::env::current_dir()?) })
    }

    /// As if the command were run in that folder. The paths that are added must then be absolute.
    pub fn at(working_directory: PathBuf) -> Self {
        Self {
            files: BTreeMap::new(),
            unread: Vec::new(),
            standard_input: Vec::new(),
            working_directory,
            standard_input_name: String::new(),
        }
    }

    pub fn working_directory(&self) -> &Path {
        &self.working_directory
    }

    pub fn add(&mut self, path: &Path) -> Result<(), Failure> {
        if !path.is_dir() {
            self.add_file(path);
            return Ok(());
        }
        let found = walk::walk(path)?;
        for (path, size) in found.files {
            self.files.entry(self.name(&path)).or_insert(Source { path, size: Some(size) });
        }
        for (path, reason) in found.left_out {
            self.unread.push(folder::unread(&self.name(&path), reason));
        }
        Ok(())
    }

    /// Gives the file's name in the request.
    pub fn add_file(&mut self, path: &Path) -> String {
        let name = if path == STANDARD_INPUT { self.standard_input_name.clone() } else { self.name(path) };
        self.files.insert(name.clone(), Source { path: path.to_owned(), size: None });
        name
    }

    /// Adds a file as if a folder had held it, unless it is there already.
    pub fn add_found(&mut self, path: &Path) -> io::Result<()> {
        let absolute = self.absolute(path);
        if !self.paths().any(|known| self.absolute(known) == absolute) {
            self.files.insert(self.name(path), Source { size: Some(absolute.metadata()?.len()), path: absolute });
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.values().map(|source| source.path.as_path())
    }

    pub fn folder(&self) -> String {
        self.working_directory.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Resolves `..` by the names alone, as the core does.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = PathBuf::new();
        for part in self.working_directory.join(path).components() {
            if part == Component::ParentDir {
                absolute.pop();
            } else {
                absolute.push(part);
            }
        }
        absolute
    }

    /// The way to an absolute path from the working directory. It stays absolute if the two share only the root.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let mut up = PathBuf::new();
        for above in self.working_directory.ancestors().filter(|folder| folder.parent().is_some()) {
            if let Ok(rest) = path.strip_prefix(above) {
                return up.join(rest);
            }
            up.push("..");
        }
        path.to_owned()
    }

    /// What the request calls the file.
    pub fn name(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.working_directory).unwrap_or(path);
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        folder::decode_name(path.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn read(&mut self, limits: &Limits) -> Result<Vec<File>, Failure> {
        let files = self.read_if_any(limits)?;
        if files.is_empty() {
            return Err(crate::gate::no_template(&files, &self.unread).into());
        }
        Ok(files)
    }

    pub fn read_if_any(&mut self, limits: &Limits) -> Result<Vec<File>, Failure> {
        let mut disk = Disk { files: self.files.iter().collect(), unread: &mut self.unread };
        let entry = |(place, (name, source)): (usize, &(&String, &Source))| {
            Some(Entry { path: name.to_string(), size: source.size?, place })
        };
        let entries = disk.files.iter().enumerate().filter_map(entry).collect();
        let folder = folder::FolderReader::new(limits, u64::MAX, &mut |_| Ok(())).read(entries, &mut disk)?;

        let mut files = folder.files;
        for (name, source) in self.files.iter().filter(|(_, source)| source.size.is_none()) {
            let bytes = read(&source.path, limits.file_bytes).map_err(|error| format!("{name}: {error}"))?;
            files.push(File::from_bytes(name, &bytes));
            if source.path == Path::new(STANDARD_INPUT) {
                self.standard_input = bytes;
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        // What one path left out, another may have named.
        self.unread.retain(|note| !files.iter().any(|file| Path::new(&file.path).starts_with(&note.file)));
        self.unread.extend(folder.unread);
        self.unread.sort();
        self.unread.dedup();
        Ok(files)
    }

    /// Where a file is on disk. Standard input is nowhere.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.files.get(name).map(|source| source.path.as_path()).filter(|path| *path != STANDARD_INPUT)
    }
}

struct Disk<'a> {
    files: Vec<(&'a String, &'a Source)>,
    unread: &'a mut Vec<Unchecked>,
}

impl Store for Disk<'_> {
    type Error = Failure;

    fn visit(&mut self, places: &[usize], visitor: &mut Visitor<Failure>) -> Result<(), Failure> {
        for &place in places {
            let (name, source) = self.files[place];
            match std::fs::File::open(&source.path) {
                Ok(mut file) => visitor(place, &mut file)?,
                Err(error) if is_worth_reading(name) => return Err(format!("{name}: {error}").into()),
                // It is more likely somebody else's key than a template.
                Err(error) => self.unread.push(folder::unread(name, format!("the file was not read: {error}"))),
            }
        }
        Ok(())
    }
}

/// Reads a file or standard input. Past `most` bytes it stops, so an endless stream is refused too.
pub fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let stream: Box<dyn Read> =
        if path == STANDARD_INPUT { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    if stream.take((most as u64).saturating_add(1)).read_to_end(&mut bytes)? > most {
        return Err(io::Error::other(format!("larger than {most} bytes")));
    }
    Ok(bytes)
}
