//! Which Terraform files bear on a stack, and their syntax trees. A repository's other files are never parsed.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::structure::Body;

use super::STACK;
use super::eval::Interpreter;
use super::hcl::Fault;
use crate::budget::Refusal;
use crate::source::{self, Files, SourceFile, file_name};

/// The blocks whose overrides can change what a stack is given.
const OVERRIDDEN: [&str; 6] = ["resource", "data", "variable", "locals", "module", "provider"];

pub fn folder_of(path: &str) -> String {
    source::normalize(&format!("{path}/.."))
}

pub fn is_override(path: &str) -> bool {
    let name = file_name(path).trim_end_matches(".json");
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

/// Terraform passes over hidden files, and OpenTofu over a `.tf` file that has a `.tofu` twin.
fn is_loaded(file: &SourceFile, files: &Files) -> bool {
    let twin = file.path.strip_suffix(".tf").and_then(|stem| files.find(&format!("{stem}.tofu")));
    !file_name(file.path).starts_with('.') && twin.is_none()
}

pub struct ModuleFolders<'f> {
    files: BTreeMap<String, Vec<&'f SourceFile<'f>>>,
    /// Those with a stack, and those that may call one of these.
    relevant: BTreeSet<String>,
}

pub struct Source<'f> {
    pub file: &'f SourceFile<'f>,
    /// None if it was not read, which has been reported.
    pub body: Option<Body>,
}

impl Source<'_> {
    pub fn is_unread_override(&self) -> bool {
        self.body.is_none() && is_override(self.file.path) && OVERRIDDEN.iter().any(|it| self.file.text.contains(it))
    }
}

impl<'f> ModuleFolders<'f> {
    pub fn new(sources: &[&'f SourceFile<'f>], interpreter: &Interpreter) -> Result<Self, Refusal> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for &file in sources.iter().filter(|file| is_loaded(file, interpreter.files)) {
            files.entry(folder_of(file.path)).or_default().push(file);
        }
        let (mut callers, mut pending) = (BTreeMap::<&str, BTreeSet<&str>>::new(), Vec::new());
        for (folder, file) in files.iter().flat_map(|(folder, files)| files.iter().map(move |file| (folder, file))) {
            if file.text.contains(STACK) {
                pending.push(folder.as_str());
            }
            for path in local_sources(file.text) {
                interpreter.budget.proceed()?;
                if let Some((callee, _)) = files.get_key_value(&source::normalize(&format!("{folder}/{path}"))) {
                    callers.entry(callee).or_default().insert(folder);
                }
            }
        }
        let mut relevant = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            relevant.insert(folder.to_owned());
            pending.extend(callers.remove(folder).into_iter().flatten());
        }
        Ok(Self { files, relevant })
    }

    /// Whether a file of values lies within a module that has variables and leads to no stack.
    pub fn is_for_another(&self, path: &str) -> bool {
        let folder = folder_of(path);
        let mut around = [&*folder].into_iter().chain(folder.rmatch_indices('/').map(|(end, _)| &folder[..end]));
        around.find_map(|folder| self.files.get_key_value(folder)).is_some_and(|(folder, files)| {
            !self.relevant.contains(folder) && files.iter().any(|file| file.text.contains("variable"))
        })
    }

    /// In the order in which Terraform merges them. Without room for a file that has a stack, there is no report.
    pub fn parse(&self, interpreter: &Interpreter) -> Result<Vec<Source<'f>>, Refusal> {
        let mut files: Vec<_> = self.relevant.iter().flat_map(|folder| &self.files[folder]).copied().collect();
        // If room runs out, it is for the largest files without a stack.
        files.sort_by_cached_key(|file| (!file.text.contains(STACK), file.text.len(), file.path));
        let mut sources = Vec::new();
        for file in files {
            interpreter.budget.proceed()?;
            let body = if file.path.ends_with(".json") {
                interpreter.sink.unchecked(file.head(), "Terraform's JSON syntax is not read; check a plan instead");
                None
            } else {
                match interpreter.parser.body(file) {
                    Err(Fault::TooLarge(refusal)) if file.text.contains(STACK) => return Err(refusal),
                    parsed => parsed.inspect_err(|fault| fault.report(interpreter, file)).ok(),
                }
            };
            sources.push(Source { file, body });
        }
        sources.sort_by_key(|source| (is_override(source.file.path), source.file.path));
        Ok(sources)
    }
}

/// The paths that follow the word `source`. Some may be no module's.
pub fn local_sources(text: &str) -> impl Iterator<Item = &str> {
    text.split("source").skip(1).filter_map(|after| {
        let value =
            after.trim_start_matches(['"', ' ', '\t']).strip_prefix(['=', ':'])?.trim_start().strip_prefix('"')?;
        value.split('"').next().filter(|path| path.starts_with('.'))
    })
}
