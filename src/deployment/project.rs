//! What a report says of a project: which files went together, and nothing of those that it leaves out.

use rustc_hash::FxHashMap;

use super::Deployments;
use crate::diagnostic::Found;
use crate::inputs::MALFORMED_PROJECT;
use crate::report::{FileKind, FileRole};
use crate::source::SourceFile;

impl Deployments<'_> {
    /// An excluded file is still read for the locked rules, or as another's nested stack.
    pub fn heed_project(&self, found: &mut Found) {
        let (excluded, policy) = (&self.inputs.plan.excluded, self.inputs.policy);
        if !excluded.is_empty() {
            found.diagnostics.retain(|it| policy.locks(it) || !it.spans().any(|span| excluded.contains(&span.file)));
            found.unchecked.retain(|(span, _)| !excluded.contains(&span.file));
        }
        // Under a pack from before that rule, a slip must not pass in silence.
        if !policy.runs(MALFORMED_PROJECT.rule()) {
            let slips = found.diagnostics.iter().filter(|it| it.rule().id == MALFORMED_PROJECT.rule().id);
            found.unchecked.extend(slips.map(|slip| (slip.span, slip.message.clone())));
        }
    }

    pub fn roles(&self) -> Vec<FileRole> {
        let (inputs, mut paired) = (self.inputs, FxHashMap::default());
        for run in &self.schedule.calls {
            let Some(file) = run.call.and_then(|call| call.file) else { continue };
            let pair = Some((run.template, run.doubt.is_some()));
            paired
                .entry(file)
                .and_modify(|known: &mut Option<_>| {
                    if *known != pair {
                        *known = None
                    }
                })
                .or_insert(pair);
        }
        let role = |(file, &kind): (&SourceFile, &FileKind)| {
            let pair = paired.get(&file.id).copied().flatten();
            FileRole {
                path: file.path.to_owned(),
                kind,
                template: pair.map(|(template, _)| inputs.path_of(template).to_owned()),
                guessed: pair.is_some_and(|(_, is_guess)| is_guess),
            }
        };
        inputs.files.all().iter().zip(&inputs.plan.kinds).map(role).collect()
    }
}
