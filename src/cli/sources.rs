//! Finds and reads the files that the command is pointed at.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use stackvet::{File, Limits, Unchecked};

use super::Failure;

pub const STANDARD_INPUT: &str = "-";
pub const NOTHING_FOUND: &str = "found no template to check; hidden and ignored files are read only when named";

/// Of templates, parameter files, Terraform, and the files that Terraform fills in.
const EXTENSIONS: &[&str] = &[
    "yaml",
    "yml",
    "json",
    "jsonc",
    "template",
    "cfn",
    "cf",
    "env",
    "properties",
    "ini",
    "params",
    "parameters",
    "tf",
    "tofu",
    "tfvars",
    "tftpl",
    "tpl",
    "tmpl",
];
/// Large, common, and never of use.
const BULKY_FILES: [&str; 4] = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "tree.json"];

struct Source {
    path: PathBuf,
    /// The user gave this very file, not a folder that holds it.
    is_named: bool,
}

/// The files to read, by their names in the request: their paths from the working directory.
pub struct Sources {
    files: BTreeMap<String, Source>,
    too_large: Vec<String>,
    working_directory: PathBuf,
    standard_input_name: String,
    limits: Limits,
}

impl Sources {
    pub fn new(standard_input_name: String, limits: Limits) -> io::Result<Self> {
        let working_directory = std::env::current_dir()?;
        Ok(Self { files: BTreeMap::new(), too_large: Vec::new(), working_directory, standard_input_name, limits })
    }

    pub fn add(&mut self, path: &Path) -> Result<(), Failure> {
        if !path.is_dir() {
            self.add_file(path);
            return Ok(());
        }
        // A rule such as `cdk.out/*` further up hides all that a folder holds, though the user asked for it.
        if self.add_folder(path, true)? == 0 {
            self.add_folder(path, false)?;
        }
        Ok(())
    }

    /// Gives the file's name in the request.
    pub fn add_file(&mut self, path: &Path) -> String {
        let name = if path == STANDARD_INPUT { self.standard_input_name.clone() } else { self.name(path) };
        self.files.insert(name.clone(), Source { path: path.to_owned(), is_named: true });
        name
    }

    /// Gives the number of files that it found.
    fn add_folder(&mut self, folder: &Path, heeds_parents: bool) -> Result<usize, Failure> {
        let mut walk = WalkBuilder::new(folder);
        // What one user ignores everywhere must not make their verdict differ from CI's.
        walk.parents(heeds_parents).git_global(false).require_git(false).filter_entry(is_of_use);
        let mut found = 0;
        for entry in walk.build() {
            let entry = entry?;
            // A link to a file is read; a link to a folder is not entered.
            let Some(metadata) = entry.path().metadata().ok().filter(|metadata| metadata.is_file()) else { continue };
            let name = self.name(entry.path());
            if metadata.len() > self.limits.file_bytes as u64 {
                self.too_large.push(name);
            } else {
                self.files.entry(name).or_insert(Source { path: entry.into_path(), is_named: false });
            }
            found += 1;
        }
        Ok(found)
    }

    fn name(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.working_directory).unwrap_or(path);
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn read(&self) -> Result<Vec<File>, Failure> {
        let most = self.limits.files;
        match self.files.len() {
            0 => return Err(NOTHING_FOUND.into()),
            found if found > most => {
                return Err(format!(
                    "found {found} files, more than {most}; name a smaller folder, or raise `limits.files`"
                )
                .into());
            }
            _ => {}
        }
        let read = |(name, source): (&String, &Source)| match read(&source.path, self.limits.file_bytes) {
            Ok(bytes) => Ok(File::from_bytes(name, &bytes)),
            Err(error) => Err(format!("{name}: {error}").into()),
        };
        self.files.iter().map(read).collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.files.get(name).is_some_and(|source| source.is_named)
    }

    /// Where a file is on disk. Standard input is nowhere.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.files.get(name).map(|source| source.path.as_path()).filter(|path| *path != STANDARD_INPUT)
    }

    /// The files that were found but not read.
    pub fn skipped(&self) -> impl Iterator<Item = Unchecked> {
        let reason = format!("the file is larger than {} bytes, so it was not read", self.limits.file_bytes);
        self.too_large.iter().map(move |file| Unchecked { file: file.clone(), line: 1, reason: reason.clone() })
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

fn is_of_use(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return name != "node_modules" && !name.starts_with("asset.");
    }
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    (EXTENSIONS.contains(&extension.as_str()) || name.starts_with("samconfig")) && !BULKY_FILES.contains(&name.as_ref())
}
