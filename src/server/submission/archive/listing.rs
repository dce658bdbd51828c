//! An archive's entries by path, with its links followed as they would be on disk.

use std::collections::BTreeMap;

use stackvet::{Budget, Unchecked, is_in_foreign_folder, is_worth_reading};

use super::{UnpackError, proceed};
use crate::folder::{Entry, unread};
use crate::server::problem::Problem;
use crate::server::submission::check_path;

/// More links than this on one path lead in a circle.
const MOST_HOPS: usize = 40;

/// Linux opens no longer path.
pub const LONGEST_PATH: usize = 4_096;

pub struct Listing {
    /// One path may be given several times.
    files: BTreeMap<String, Vec<Stored>>,
    symbolic_links: BTreeMap<String, String>,
    /// Hard links to a file that the archive lacks.
    orphans: Vec<String>,
    bytes: usize,
    most_bytes: usize,
}

#[derive(Clone, Copy)]
struct Stored {
    size: u64,
    place: usize,
}

impl Listing {
    /// `most_bytes` bounds the paths.
    pub fn new(most_bytes: usize) -> Self {
        Self { files: BTreeMap::new(), symbolic_links: BTreeMap::new(), orphans: Vec::new(), bytes: 0, most_bytes }
    }

    pub fn add_file(&mut self, path: &str, size: u64, place: usize) -> Result<(), Problem> {
        if let Some(path) = self.admit(path, "")? {
            self.files.entry(path).or_default().push(Stored { size, place });
        }
        Ok(())
    }

    /// The target is a path from the link's folder.
    pub fn add_symbolic_link(&mut self, path: &str, target: &str) -> Result<(), Problem> {
        if let Some(path) = self.admit(path, target)? {
            self.symbolic_links.insert(path, target.to_owned());
        }
        Ok(())
    }

    /// The target is the path of an earlier entry.
    pub fn add_hard_link(&mut self, path: &str, target: &str) -> Result<(), Problem> {
        let target = normalise(target);
        if let Some(&Stored { size, place }) = self.files.get(&target).and_then(|contents| contents.last()) {
            return self.add_file(path, size, place);
        }
        if let Some(further) = self.symbolic_links.get(&target).cloned() {
            return self.add_symbolic_link(path, &further);
        }
        let orphan = self.admit(path, "")?;
        self.orphans.extend(orphan);
        Ok(())
    }

    fn admit(&mut self, path: &str, target: &str) -> Result<Option<String>, Problem> {
        let path = normalise(path);
        self.bytes += path.len() + target.len();
        if self.bytes > self.most_bytes {
            let detail = format!("the archive's paths are longer than {} bytes in all", self.most_bytes);
            return Err(Problem::limit("body_bytes", detail));
        }
        if is_worth_reading(&path) {
            check_path(&path)?;
        }
        if path.is_empty() || path.len().max(target.len()) > LONGEST_PATH {
            return Ok(None);
        }
        Ok(Some(path))
    }

    pub fn symbolic_links(&self) -> Vec<String> {
        self.symbolic_links.keys().filter(|path| is_worth_reading(path)).cloned().collect()
    }

    /// The files, and notes on the links that may stand for templates and lead to nothing in the archive.
    pub fn into_entries(mut self, budget: &Budget) -> Result<(Vec<Entry>, Vec<Unchecked>), UnpackError> {
        let (mut entries, mut broken) = (Vec::new(), std::mem::take(&mut self.orphans));
        let entry = |path: &String, &Stored { size, place }: &Stored| Entry { path: path.clone(), size, place };
        for path in self.symbolic_links.keys().filter(|path| !is_in_foreign_folder(path)) {
            proceed(budget)?;
            let target = self.follow(path);
            match target.as_ref().and_then(|target| self.files.get(target)?.last()) {
                Some(content) => entries.push(entry(path, content)),
                // The files of a folder are read under their own paths.
                None if target.is_some_and(|target| self.is_folder(&target)) => {}
                None => broken.push(path.clone()),
            }
        }
        for (path, contents) in self.files.iter().filter(|(path, _)| !is_in_foreign_folder(path)) {
            entries.extend(contents.iter().map(|content| entry(path, content)));
        }
        let may_be_folder = |path: &str| std::path::Path::new(path).extension().is_none();
        let notes = broken.iter().filter(|path| is_worth_reading(path) || may_be_folder(path));
        let notes = notes.map(|path| unread(path, "this link leads to nothing in the archive, so it was not read"));
        Ok((entries, notes.take(budget.limits.files).collect()))
    }

    /// The path with no link left in it. None if it leaves the archive.
    fn follow(&self, path: &str) -> Option<String> {
        let (mut pending, mut reached, mut hops) = (names(path).rev().collect::<Vec<_>>(), String::new(), 0);
        while let Some(name) = pending.pop() {
            if name == ".." {
                reached.truncate(reached.rfind('/')?);
                continue;
            }
            let folder_end = reached.len();
            reached.extend(["/", name]);
            let Some(target) = self.symbolic_links.get(&reached[1..]) else { continue };
            hops += 1;
            if hops > MOST_HOPS || target.starts_with('/') {
                return None;
            }
            reached.truncate(folder_end);
            pending.extend(names(target).rev());
        }
        Some(reached.trim_start_matches('/').to_owned())
    }

    fn is_folder(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        path.is_empty() || self.files.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }
}

fn names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."))
}

fn normalise(path: &str) -> String {
    names(path).collect::<Vec<_>>().join("/")
}
