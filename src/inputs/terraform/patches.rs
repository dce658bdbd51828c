//! Rules write their fixes in YAML or JSON, which is not always what a template's place holds.

use crate::diagnostic::Diagnostic;
use crate::inputs::plan::Plan;
use crate::report::FileKind;
use crate::source::{Files, Span};

impl Plan<'_> {
    /// Takes away the fixes that would break what Terraform reads.
    pub fn drop_unfit_patches(&self, diagnostics: &mut [Diagnostic], files: &Files) {
        let fits = |(span, new): &(Span, String)| {
            let old = files.text(*span);
            if self.filled.iter().any(|filled| filled.contains(*span)) {
                ![old, new].iter().any(|text| text.contains("${") || text.contains("%{"))
            } else {
                self.kinds[span.file.index()] != FileKind::Terraform || is_word_for_word(old, new)
            }
        };
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| !diagnostic.rule().is_about_terraform()) {
            diagnostic.patch.take_if(|patch| !patch.edits.iter().all(fits));
        }
    }
}

/// The two differ in letters and digits alone, so the new one is HCL if the old one was.
fn is_word_for_word(old: &str, new: &str) -> bool {
    let skeleton = |text: &str| text.replace(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'), "");
    let is_reference = old.starts_with("var.") || old.starts_with("local.") || old.contains("${");
    !old.is_empty() && !new.is_empty() && !is_reference && skeleton(old) == skeleton(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_may_take_the_place_of_a_word() {
        assert!(is_word_for_word("DelaySecond", "DelaySeconds"));
        assert!(is_word_for_word("\"AWS::SQS::Queu\"", "\"AWS::SQS::Queue\""));
        assert!(!is_word_for_word("Ref", "Fn::GetAtt"));
        assert!(!is_word_for_word("", "Type: String"));
        assert!(!is_word_for_word("var.runtime", "python3.13"));
    }
}
