//! The part of a log that is explained: its first real failure, or else all of it.

use super::events::{self, Event, Log};
use super::failure::Rank;
use super::pasted::{Pasted, plain};
use super::reading::{self, Reading, highest_rank};

/// Bytes of a text in which patterns are looked for. Of a longer one, half come from its start and half from its end.
const MOST_SEARCHED: usize = 256 << 10;
/// Failed events whose reasons are read.
const MOST_FAILURES: usize = 40;

/// A piece of text, and the ways to read it.
pub struct Passage {
    pub pasted: Pasted,
    pub readings: Vec<Reading<'static>>,
}

/// The passage that is explained, and what else of the log bears on the answer.
pub struct Focus {
    pub passage: Passage,
    pub first_failure: Option<Event>,
    /// All that is searched of the log, if that is more than the passage.
    pub surroundings: Option<Pasted>,
}

impl Passage {
    fn new(pasted: Pasted) -> Self {
        Self { readings: reading::all(&pasted), pasted }
    }

    fn of(event: &Event) -> Self {
        let resource_type = event.resource_type.as_deref().unwrap_or_default();
        Self::new(Pasted::new(&format!("{} | {resource_type} | {}", event.status, event.reason)))
    }

    fn rank(&self) -> Option<Rank> {
        highest_rank(&self.readings)
    }
}

pub fn find(error: &str) -> Focus {
    let text = plain(error);
    let Log { events, is_exact } = events::read(error, &text);
    let whole = Pasted::new(&searched(&text));
    let failed: Vec<_> = events.iter().filter(|event| event.has_failed()).take(MOST_FAILURES).collect();
    let rollbacks = events.iter().filter(|event| event.gives_up()).take(MOST_FAILURES);
    let ranks: Vec<_> = failed.iter().copied().chain(rollbacks).map(|it| (it, rank_of_reason(it))).collect();
    // An update that fails as a whole, as over an export, gives its reason only on the stack's own event.
    let real: Vec<_> = ranks.iter().filter(|(_, rank)| *rank != Some(Rank::Wrapper)).collect();
    let first_real = real.iter().find(|(event, rank)| event.has_failed() || rank.is_some());
    let Some(first) =
        first_real.map(|(event, _)| *event).or_else(|| failed.iter().copied().find(|it| !it.is_cancelled()))
    else {
        return Focus { passage: Passage::new(whole), first_failure: None, surroundings: None };
    };

    let first_failure = Some(first.clone());
    let mut passage = Passage::of(first);
    let has_own_reason = first_real.is_some() && !first.reason.trim().is_empty();
    if has_own_reason && passage.rank() == Some(Rank::Wrapper) {
        passage.readings.clear();
    }
    // Tools also print the reason apart from its event. It can be told from the others' reasons only if they have none.
    let has_rival = real.iter().any(|(event, rank)| rank.is_some() && !std::ptr::eq(*event, first));
    if is_exact || has_rival || passage.rank() == Some(Rank::Specific) {
        return Focus { passage, first_failure, surroundings: Some(whole) };
    }
    let whole = Passage::new(whole);
    if whole.rank() > passage.rank() && !(has_own_reason && whole.rank() == Some(Rank::Wrapper)) {
        return Focus { passage: whole, first_failure, surroundings: None };
    }
    Focus { passage, first_failure, surroundings: Some(whole.pasted) }
}

fn rank_of_reason(event: &Event) -> Option<Rank> {
    Passage::new(Pasted::new(&event.reason)).rank()
}

fn searched(text: &str) -> String {
    if text.len() <= MOST_SEARCHED {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(MOST_SEARCHED / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - MOST_SEARCHED / 2)..];
    format!("{start}\n{end}")
}
