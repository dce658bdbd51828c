//! Which files are in view for an open one, and reading them with the command's reader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stackvet::{Limits, Refusal, is_worth_reading};

use super::checker::{Unfinished, survive};
use super::document::{Document, Documents};
use crate::cli::sources::Sources;
use crate::cli::{Failure, project, walk};

/// Files and folders of any kind, under a workspace folder or the root of a repository or a project.
const MOST_ENTRIES: usize = 200_000;
/// The same for a folder in which a file merely lies, as it may be a home directory.
const MOST_STRAY_ENTRIES: usize = 1_000;
/// Of the files that would be kept in memory.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// A workspace folder, the root of a repository or a project, or a part of one of those.
    Tree(PathBuf),
    /// The folder of a file that belongs to no such tree.
    Stray(PathBuf),
    /// One file, and what a project file deploys with it.
    File(PathBuf),
    /// A buffer that is no file.
    Untitled(PathBuf),
}

impl Scope {
    /// The widest first. The later ones serve where a limit refuses the earlier.
    pub fn candidates(path: &Path, workspace_folders: &[PathBuf]) -> Vec<Self> {
        let own_folder = match path.parent() {
            Some(folder) if path.is_absolute() => folder,
            _ => return vec![Self::Untitled(path.to_owned())],
        };
        let workspace = workspace_folders.iter().filter(|folder| own_folder.starts_with(folder)).min().cloned();
        let top = workspace
            .or_else(|| Some(project::nearest(own_folder, own_folder)?.parent()?.to_owned()))
            .or_else(|| own_folder.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned));
        let mut scopes = vec![Self::File(path.to_owned())];
        match top {
            Some(top) => {
                let folders = own_folder.ancestors().take_while(|folder| folder.starts_with(&top));
                scopes.extend(folders.map(|folder| Self::Tree(folder.to_owned())));
            }
            None => scopes.push(Self::Stray(own_folder.to_owned())),
        }
        scopes.reverse();
        scopes
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Tree(path) | Self::Stray(path) | Self::File(path) | Self::Untitled(path) => path,
        }
    }

    /// Empty sources, which name each file as the command would if it were run in the scope's folder.
    pub fn sources(&self) -> Sources {
        Sources::at(match self {
            Self::Tree(folder) | Self::Stray(folder) => folder.clone(),
            Self::File(path) => path.parent().unwrap_or(path).to_owned(),
            Self::Untitled(_) => PathBuf::new(),
        })
    }

    /// What a request calls the file.
    pub fn name(&self, path: &Path) -> String {
        let sources = self.sources();
        sources.name(&sources.relative(path))
    }

    /// Those of `known` that have not changed are kept, with all that was worked out about them.
    pub fn read(&self, known: &Documents, limits: &Limits) -> Result<Documents, Unfinished> {
        let read = || self.read_once(known, limits);
        // A file may be saved or deleted while its folder is read.
        let retry = |error: Failure| if error.is::<Refusal>() { Err(error) } else { read() };
        survive(|| read().or_else(retry).map_err(|error| Unfinished::Refused(error.to_string())))
    }

    fn read_once(&self, known: &Documents, limits: &Limits) -> Result<Documents, Failure> {
        let mut sources = self.sources();
        match self {
            Self::Tree(folder) if folder.is_dir() => add_folder(&mut sources, folder, MOST_ENTRIES, limits)?,
            Self::Stray(folder) if folder.is_dir() => add_folder(&mut sources, folder, MOST_STRAY_ENTRIES, limits)?,
            Self::File(path) if path.is_file() => sources.add_found(path)?,
            _ => return Ok(Documents::new()),
        }
        project::add_surroundings(&[self.path().to_owned()], &mut sources, limits)?;
        let mut documents = Documents::new();
        for file in sources.read_if_any(limits)? {
            let Some(path) = sources.path(&file.path) else { continue };
            let document = match known.get(&file.path) {
                Some(old) if old.file == file => old.clone(),
                _ => Arc::new(Document::on_disk(file, sources.absolute(path))),
            };
            documents.insert(document.file.path.clone(), document);
        }
        Ok(documents)
    }
}

/// Nobody chose the folder for checking, so its size is looked at first.
fn add_folder(sources: &mut Sources, folder: &Path, most_entries: usize, limits: &Limits) -> Result<(), Failure> {
    let mut bytes = 0;
    for (count, entry) in walk::unignored(folder).flatten().enumerate() {
        if count > most_entries {
            return Err(Refusal::BadRequest(format!("it holds more than {most_entries} files and folders")).into());
        }
        if is_worth_reading(&entry.path().to_string_lossy()) {
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            bytes += if size <= limits.file_bytes as u64 { size } else { 0 };
        }
        if bytes > MOST_BYTES {
            return Err(Refusal::BadRequest(format!("it holds more than {MOST_BYTES} bytes of files to read")).into());
        }
    }
    sources.add(folder)
}
