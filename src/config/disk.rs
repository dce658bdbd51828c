//! The operator's files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use stackvet::File;

use super::ConfigError;

/// What a path that is written in `file` means.
pub fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(path)
}

pub fn read(path: &Path) -> Result<File, ConfigError> {
    let bytes = fs::read(path).map_err(|cause| ConfigError::Unreadable { path: path.to_owned(), cause })?;
    Ok(File::from_bytes(path.to_string_lossy(), &bytes))
}

/// The file, or those directly in the folder that have one of the extensions, sorted by name.
pub fn read_all(path: &Path, extensions: &[&str]) -> Result<Vec<File>, ConfigError> {
    if !path.is_dir() {
        return Ok(vec![read(path)?]);
    }
    let paths = list(path, extensions).map_err(|cause| ConfigError::Unreadable { path: path.to_owned(), cause })?;
    paths.iter().map(|path| read(path)).collect()
}

/// Hidden files are those of editors and of Kubernetes volumes. A folder with nothing to read is a slip that would
/// otherwise drop rules in silence.
fn list(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !is_hidden && extensions.iter().any(|&wanted| path.extension().is_some_and(|own| own == wanted)) {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return Err(io::Error::other(format!("the folder holds no .{} file", extensions.join(" or ."))));
    }
    paths.sort();
    Ok(paths)
}
