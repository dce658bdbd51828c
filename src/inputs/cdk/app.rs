//! From a path on the machine that synthesised to one among the request's files.

use super::frame::{Frame, PROJECT_LIBRARY_FOLDERS, is_absolute, names};
use crate::source::normalize;

/// The folders in which an app keeps its entry point.
const CODE_FOLDERS: [&str; 7] = ["bin", "lib", "src", "dist", "build", "out", "test"];
/// What may stand above the folder of all home folders, besides a drive.
const MOUNTS: [&str; 9] = ["mnt", "var", "usr", "export", "local", "data", "nfs", "cygdrive", "Volumes"];

/// The folder that holds `cdk.json`, by its two names.
#[derive(Debug)]
pub struct App<'a> {
    /// In the request.
    folder: String,
    /// On the machine that synthesised.
    origin: Vec<&'a str>,
}

impl<'a> App<'a> {
    /// `command` is the `app` of `cdk.json`, if that is among the files.
    pub fn new(folder: &str, command: &str, traces: impl Iterator<Item = Vec<Frame<'a>>>) -> Self {
        let (mut entry, mut installed) = (None::<Frame>, None);
        for frames in traces {
            // A trace may be cut short, so its outermost frame is not always the entry point.
            let outermost = frames.iter().rfind(|frame| frame.is_absolute() && frame.may_be_users());
            entry = entry.into_iter().chain(outermost.copied()).min_by_key(|frame| names(frame.path).count());
            if let (None, Some(own)) = (installed, outermost) {
                installed = frames.iter().find_map(|library| project_of(library.path, own.path));
            }
        }
        let entry: Vec<_> = entry.iter().flat_map(|frame| names(frame.path)).collect();
        let folders = &entry[..entry.len().saturating_sub(1)];
        let home = home_depth(folders);
        let by_command = command.split_whitespace().take(50).find_map(|word| {
            let script: Vec<_> = names(word.trim_matches(['"', '\''])).collect();
            if script.is_empty() { None } else { entry.strip_suffix(&script[..]).map(<[_]>::len) }
        });
        let by_name = names(folder).next_back().and_then(|own| folders.iter().rposition(|name| *name == own));
        let by_custom = folders.len() - folders.iter().rev().take_while(|name| CODE_FOLDERS.contains(name)).count();
        let depths = [by_command, by_name.map(|index| index + 1).filter(|&depth| depth > home), installed];
        let depth = depths.into_iter().flatten().next().unwrap_or(by_custom).max(home).min(folders.len());
        // An absolute path may lead through a home folder, and means nothing to a code host.
        let folder = if is_absolute(folder) { String::new() } else { normalize(folder) };
        Self { folder, origin: folders[..depth].to_vec() }
    }

    /// None for a frame that is not in the app's repository.
    pub fn path_of(&self, frame: &Frame) -> Option<String> {
        if !frame.may_be_users() {
            return None;
        }
        let path: Vec<_> = names(frame.path).collect();
        let home = home_depth(&path);
        let within = if frame.is_absolute() {
            let shared = path.iter().zip(&self.origin).take_while(|(a, b)| a == b).count();
            let steps_up = self.origin.len() - shared;
            if shared < home || (steps_up > 0 && shared == home) {
                return None;
            }
            "../".repeat(steps_up) + &path[shared..].join("/")
        } else if home > 0 || frame.path.starts_with('~') {
            return None;
        } else {
            by_package(frame).unwrap_or_else(|| path.join("/"))
        };
        if path.contains(&"..") { None } else { Some(normalize(&format!("{}/{within}", self.folder))) }
    }
}

/// The depth of the folder in which a library is installed, if that holds the user's file too.
fn project_of(library: &str, own: &str) -> Option<usize> {
    let depth = names(library).position(|name| PROJECT_LIBRARY_FOLDERS.contains(&name))?;
    let project: Vec<_> = names(library).take(depth).collect();
    let is_shared = depth > home_depth(&project) && names(own).take(depth).eq(project);
    if is_shared { Some(depth) } else { None }
}

/// How many of a path's first names make up a home folder.
fn home_depth(path: &[&str]) -> usize {
    let is_mount = |name: &str| name.trim_end_matches(':').len() == 1 || MOUNTS.contains(&name);
    let mounts = path.iter().take_while(|name| is_mount(name)).count();
    match path.get(mounts) {
        Some(&("home" | "Users" | "users")) => mounts + 2,
        Some(&"root") => mounts + 1,
        _ => 0,
    }
}

/// Where Maven and Gradle keep the file of `com.shop.Orders.<init>`.
fn by_package(frame: &Frame) -> Option<String> {
    let language = match frame.path.rsplit_once('.')? {
        (stem, _) if stem.contains(['/', '\\']) => return None,
        (_, "java") => "java",
        (_, "kt") => "kotlin",
        _ => return None,
    };
    let package = frame.function.rsplitn(3, '.').nth(2).unwrap_or_default();
    Some(format!("src/main/{language}/{}/{}", package.replace('.', "/"), frame.path))
}
