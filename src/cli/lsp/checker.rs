//! Runs the core with the command line's settings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use stackvet::{Budget, Edit, File, Fixes, Limits, Pack, Refusal, Registry, Report, Request};

pub struct Checker {
    pub pack: Arc<Pack>,
    pub limits: Limits,
    pub regions: Vec<String>,
    pub registry: &'static Registry,
}

/// Why there is no result.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfinished {
    #[error("an edit overtook the work")]
    Stopped,
    #[error("{0}")]
    Refused(String),
}

impl Checker {
    pub fn budget(&self) -> Budget {
        // The limit on findings is kept for each file, so that other files' do not crowd out an open one's.
        let mut budget = Budget::new(Limits { findings: usize::MAX, ..self.limits.clone() });
        // The editor needs cores too.
        budget.threads = crate::cores().div_ceil(2);
        budget
    }

    pub fn request(&self, folder: String, files: Vec<File>) -> Request {
        Request {
            folder,
            regions: self.regions.clone(),
            registry: self.registry,
            ..Request::new(files, crate::today())
        }
    }

    pub fn validate(&self, request: &Request, budget: &Budget) -> Result<Report, Unfinished> {
        survive(|| Ok(stackvet::validate(request, &self.pack, budget)?))
    }

    /// The edits of all the safe fixes in one file, if it has any.
    pub fn mend(&self, mut request: Request, name: &str, budget: &Budget) -> Result<Option<Vec<Edit>>, Unfinished> {
        // No fix touches a lossy file, so calling all the others lossy keeps the fixes to this one.
        request.files.iter_mut().for_each(|file| file.is_lossy = file.path != name);
        let mended = survive(|| Ok(stackvet::fix(&request, &self.pack, budget, Fixes::Safe)?))?;
        Ok(mended.files.into_iter().next().map(|file| file.edits))
    }
}

impl From<Refusal> for Unfinished {
    fn from(refusal: Refusal) -> Self {
        if refusal == Refusal::Stopped { Self::Stopped } else { Self::Refused(refusal.to_string()) }
    }
}

/// A panic costs this piece of work, and not the server.
pub fn survive<T>(work: impl FnOnce() -> Result<T, Unfinished>) -> Result<T, Unfinished> {
    let bug = || Unfinished::Refused("a bug in stackvet ended the check; its log says where".to_owned());
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(bug()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_refusal_that_quotes_nothing() {
        let outcome = survive::<()>(|| panic!("hunter2"));
        assert!(
            matches!(outcome, Err(Unfinished::Refused(cause)) if cause.contains("bug") && !cause.contains("hunter2"))
        );
    }
}
