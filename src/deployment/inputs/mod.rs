//! Tells what each file is, and reads from them the templates and the calls.

use bumpalo::Bump;

use super::plan::{Plan, TemplateSource};
use crate::budget::{Budget, Refusal};
use crate::report::{FileKind, Sink};
use crate::request::Request;
use crate::rules::syntax;
use crate::source::{self, Files, ParseError};

/// There is one arena for each thread that may be used.
pub fn discover<'a>(
    _request: &'a Request,
    files: &Files<'a>,
    arenas: &'a mut [Bump],
    budget: &Budget,
    sink: &Sink,
) -> Result<Plan<'a>, Refusal> {
    let mut plan = Plan::default();
    let parsed =
        super::parallel::map(files.all(), arenas, |arena| arena, |arena, file| source::parse_file(arena, file, budget));
    for (file, parsed) in files.all().iter().zip(parsed) {
        let document = match parsed {
            Ok(document) => Some(document),
            Err(ParseError::Refused(refusal)) => return Err(refusal),
            Err(ParseError::Syntax(error)) => {
                syntax::report_error(&error, files, sink);
                None
            }
        };
        plan.kinds.push(FileKind::Template);
        plan.roots.extend(document.as_ref().map(|document| document.root));
        plan.templates.push(TemplateSource { file: file.id, document, bytes: file.text.len(), is_generated: false });
    }
    Ok(plan)
}
