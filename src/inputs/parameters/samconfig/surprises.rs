//! Where SAM sends something else than what seems to be written, a finding on the value says why.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Patch};
use crate::inputs::plan::Plan;
use crate::source::Files;

pub const CUT: &str = "SAM ends a value at its first space or double quote, and drops the rest. Write `Key=\"a b\"`, with the quotes inside the string.";
pub const LINE_BREAK: &str = "SAM parts pairs at spaces only, so a line break and what follows it are sent as part of the value. Start each line with a space, or use a list.";
const COMMA: &str = "SAM parts pairs at spaces only, so the comma and what clings to it are sent as part of the value.";
pub const BOOLEAN: &str = "SAM sends a boolean as Python spells it, `True` or `False`. Put the value in quotes.";
pub const NUMBER: &str =
    "SAM sends a number as Python spells it, so `1.10` as `1.1` and `012` as `12`. Put the value in quotes.";

pub fn in_bare_value(value: &str) -> Option<&'static str> {
    if value.starts_with(['"', '\'']) {
        None
    } else if value.contains('\n') {
        Some(LINE_BREAK)
    } else if value.ends_with(',') || value.split_once(',').is_some_and(|(_, rest)| rest.contains('=')) {
        Some(COMMA)
    } else {
        None
    }
}

impl Plan<'_> {
    /// A rule's own fix knows nothing of what the tool does to the value, so it gives way.
    pub fn explain_surprises(&self, diagnostics: &mut [Diagnostic], files: &Files) {
        let arguments = self.calls.iter().flat_map(|call| &call.arguments);
        let surprises: FxHashMap<_, _> =
            arguments.filter_map(|argument| argument.span.zip(argument.surprise)).collect();
        for diagnostic in diagnostics {
            let Some(&surprise) = surprises.get(&diagnostic.span) else { continue };
            let help = diagnostic.help.take().filter(|help| help != surprise);
            diagnostic.help(help.map_or(surprise.to_owned(), |help| format!("{surprise} {help}")));
            let written = files.text(diagnostic.span);
            let quoted = match surprise {
                _ if written.contains([',', '[', '\n']) || written.starts_with("- ") => None,
                BOOLEAN => Some(written.to_lowercase()),
                NUMBER => Some(written.to_owned()),
                _ => None,
            };
            diagnostic.fix(
                quoted.map(|text| Patch::replace("Put the value in quotes", diagnostic.span, format!("\"{text}\""))),
            );
        }
    }
}
