//! Reads the command's paths as they were at a commit, with git.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use stackvet::{File, Limits, Unchecked};

use super::Failure;
use super::sources::{STANDARD_INPUT, Sources};
use crate::folder::{self, Entry, FolderReader, Store, Visitor};

/// What the paths held, and what a report should say of that.
#[derive(Default)]
pub struct Past {
    pub files: Vec<File>,
    pub notes: Vec<Unchecked>,
}

pub fn read(revision: &str, paths: &[PathBuf], sources: &Sources, limits: &Limits) -> Result<Past, Failure> {
    let mut past = Past::default();
    for path in paths {
        if path == STANDARD_INPUT {
            return Err("standard input has no history; use --previous".into());
        }
        let (folder, file) = match path.file_name() {
            Some(name) if !path.is_dir() => (path.parent().unwrap_or(Path::new("")), Some(name.to_string_lossy())),
            _ => (path.as_path(), None),
        };
        let git = Git(Path::new(".").join(folder));
        let (commit, has_moved_on) = git.base(revision)?;
        let blobs = git.find(&commit, git.sources(&commit, file.as_deref())?)?;
        let entry = |(place, blob): (usize, &Blob)| {
            let path = sources.name(&if file.is_some() { path.clone() } else { folder.join(&blob.name) });
            Entry { path, size: blob.size, place }
        };
        let entries: Vec<_> = blobs.iter().enumerate().map(entry).collect();
        let mut store = Blobs { git: &git, blobs: &blobs };
        if file.is_none() {
            past.files.extend(FolderReader::new(limits, u64::MAX, &mut |_| Ok(())).read(entries, &mut store)?.files);
        } else if let [only] = &entries[..] {
            store.visit(&[0], &mut |_, content| {
                let mut bytes = Vec::new();
                content.take(limits.file_bytes as u64 + 1).read_to_end(&mut bytes)?;
                past.files.push(File::from_vec(&only.path, bytes));
                Ok(())
            })?;
        }
        if has_moved_on && past.notes.is_empty() {
            let reason = format!(
                "`{revision}` has commits that are not here, so the update was judged from where the two parted"
            );
            past.notes.push(folder::unread(&sources.name(path), reason));
        }
    }
    // A file may be named, and lie in a named folder too.
    past.files.sort_by(|a, b| (&a.path, a.is_found).cmp(&(&b.path, b.is_found)));
    past.files.dedup_by(|later, kept| later.path == kept.path);
    if past.files.is_empty()
        && let Some(path) = paths.first()
    {
        let reason = format!(
            "`{revision}` has none of these files, so all was judged as new; for generated files use --previous"
        );
        past.notes.push(folder::unread(&sources.name(path), reason));
    }
    Ok(past)
}

struct Blob {
    name: String,
    id: String,
    size: u64,
}

/// Git, run in this folder.
struct Git(PathBuf);

impl Git {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.0).args(arguments).stdin(Stdio::null());
        command
    }

    /// Its output, split at each NUL. Git's own complaint is the failure.
    fn words(&self, arguments: &[&str]) -> Result<Vec<String>, Failure> {
        let output = self.command(arguments).output().map_err(|error| format!("--since needs git: {error}"))?;
        if !output.status.success() {
            return Err(format!("--since: {}", String::from_utf8_lossy(&output.stderr).trim()).into());
        }
        Ok(output.stdout.split(|&byte| byte == 0).filter(|word| !word.is_empty()).map(folder::decode_name).collect())
    }

    /// The last commit that `HEAD` shares with a revision, and whether the revision has gone on from there.
    fn base(&self, revision: &str) -> Result<(String, bool), Failure> {
        self.words(&["rev-parse", "--git-dir"])?;
        let line = |arguments: &[&str]| Some(self.words(arguments).ok()?.first()?.trim().to_owned());
        let tip = line(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .ok_or_else(|| format!("--since: git knows no commit `{revision}`; a shallow clone must fetch it first"))?;
        // A shallow clone may not reach back to it.
        let base = line(&["merge-base", "HEAD", &tip]).unwrap_or_else(|| tip.clone());
        let has_moved_on = base != tip;
        Ok((base, has_moved_on))
    }

    /// The files of this folder, or one of them, each with the path from the repository's root at which the commit has
    /// it. What has been moved here since is found where it was.
    fn sources(&self, commit: &str, file: Option<&str>) -> Result<Vec<(String, String)>, Failure> {
        let prefix = self.words(&["rev-parse", "--show-prefix"])?.concat();
        let prefix = prefix.trim_end_matches('\n');
        let names = match file {
            Some(name) => vec![name.to_owned()],
            None => self.words(&["ls-tree", "-r", "-z", "--name-only", commit])?,
        };
        let mut sources: BTreeMap<_, _> =
            names.into_iter().map(|name| (name.clone(), [prefix, &name].concat())).collect();
        let options =
            ["diff", "--no-relative", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--"];
        for [_, old, new] in self.words(&options)?.as_chunks().0 {
            if let Some(name) = new.strip_prefix(prefix)
                && file.map_or(!old.starts_with(prefix), |file| file == name)
            {
                sources.insert(name.to_owned(), old.clone());
            }
        }
        Ok(sources.into_iter().collect())
    }

    /// Runs `cat-file` on a list. A file holds the list, so that neither side waits for the other.
    fn batch(&self, mode: &str, objects: impl Iterator<Item = String>) -> io::Result<std::process::Child> {
        let mut list = tempfile::tempfile()?;
        list.write_all(objects.map(|object| object + "\n").collect::<String>().as_bytes())?;
        list.rewind()?;
        self.command(&["cat-file", mode, "--follow-symlinks"]).stdin(list).stdout(Stdio::piped()).spawn()
    }

    /// Those of the sources that lead to a file, through any links.
    fn find(&self, commit: &str, mut sources: Vec<(String, String)>) -> Result<Vec<Blob>, Failure> {
        sources.retain(|(_, path)| !path.contains('\n'));
        let output = self
            .batch("--batch-check", sources.iter().map(|(_, path)| format!("{commit}:{path}")))?
            .wait_with_output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (mut lines, mut blobs) = (text.lines(), Vec::new());
        for (name, _) in sources {
            match lines.next().ok_or("--since: git could not read the commit")?.split(' ').collect::<Vec<_>>()[..] {
                [id, "blob", size] => blobs.push(Blob { name, id: id.to_owned(), size: size.parse()? }),
                // A second line says where the link leads.
                ["symlink" | "dangling" | "loop" | "notdir", _] => drop(lines.next()),
                _ => {}
            }
        }
        Ok(blobs)
    }
}

struct Blobs<'a> {
    git: &'a Git,
    blobs: &'a [Blob],
}

impl Store for Blobs<'_> {
    type Error = Failure;

    fn visit(&mut self, places: &[usize], visitor: &mut Visitor<Failure>) -> Result<(), Failure> {
        let mut git = self.git.batch("--batch", places.iter().map(|&place| self.blobs[place].id.clone()))?;
        let mut output = BufReader::new(git.stdout.take().ok_or("--since: git has no output")?);
        for &place in places {
            // A line that names the object comes before its bytes, and a line break after them.
            output.skip_until(b'\n')?;
            let mut content = output.by_ref().take(self.blobs[place].size);
            visitor(place, &mut content)?;
            io::copy(&mut content, &mut io::sink())?;
            output.skip_until(b'\n')?;
        }
        if git.wait()?.success() { Ok(()) } else { Err("--since: git could not read the commit".into()) }
    }
}
