//! A unified diff that shows no secret.

use similar::{Change, TextDiff};

use crate::report::format::inert;
use crate::words::count;
use crate::{File, Location, Report};

const CONTEXT_LINES: usize = 3;

/// A file before or after mending, with the report that knows its secrets.
pub struct Side<'s> {
    pub file: &'s File,
    report: &'s Report,
    secrets: Vec<&'s Location>,
    /// It does not parse, so any line may hold a secret that could not be seen.
    is_opaque: bool,
}

impl<'s> Side<'s> {
    /// It is shown even if it does not parse, since the secrets of the mended side mark the same lines.
    pub fn before(file: &'s File, report: &'s Report) -> Self {
        let secrets = report.secrets.iter().filter(|secret| secret.file == file.path).collect();
        Self { file, report, secrets, is_opaque: false }
    }

    pub fn after(file: &'s File, report: &'s Report) -> Self {
        Self { is_opaque: super::unparsed(report).contains(file.path.as_str()), ..Self::before(file, report) }
    }

    pub fn has_secrets(&self) -> bool {
        self.is_opaque || !self.secrets.is_empty() || self.report.known_secrets.is_in(&self.file.text)
    }

    fn is_secret(&self, index: Option<usize>, text: &str) -> bool {
        let holds = |secret: &&Location| {
            index.is_some_and(|index| (secret.line as usize..=secret.end_line as usize).contains(&(index + 1)))
        };
        self.is_opaque || self.secrets.iter().any(holds) || self.report.known_secrets.is_in(text)
    }
}

/// If any line of context would show a secret, the diff has no context. A change on a secret's own line is left out,
/// with a remark.
pub fn unified(old: &Side, new: &Side) -> String {
    let (old_text, new_text) = (old.file.marked_text(), new.file.marked_text());
    let diff = TextDiff::from_lines(&*old_text, &*new_text);
    let is_secret = |line: Change<&str>| {
        old.is_secret(line.old_index(), line.value()) || new.is_secret(line.new_index(), line.value())
    };
    // The hunks that can be shown, and how many cannot.
    let hunks = |context_lines| {
        let (mut shown, mut hidden) = (String::new(), 0);
        for hunk in diff.unified_diff().context_radius(context_lines).iter_hunks() {
            if hunk.iter_changes().any(is_secret) {
                hidden += 1;
            } else {
                shown += &hunk.to_string();
            }
        }
        (shown, hidden)
    };
    let (mut shown, mut hidden) = hunks(CONTEXT_LINES);
    if hidden > 0 {
        (shown, hidden) = hunks(0);
    }
    let path = inert::line(&new.file.path);
    let mut text = String::new();
    if hidden > 0 {
        text += &format!("# {path}: {} not shown, since the lines may hold a NoEcho value\n", count(hidden, "change"));
    }
    if !shown.is_empty() {
        text += &format!("--- a/{path}\n+++ b/{path}\n{shown}");
    }
    text
}
