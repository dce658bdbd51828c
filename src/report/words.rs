//! The small pieces that messages are made of.

use std::fmt::Display;

const LONGEST_QUOTE: usize = 100;
const LONGEST_LISTING: usize = 8;

/// A user's value in backticks, cut to a length that a message can bear.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        _ if text.is_empty() => "an empty string".to_owned(),
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// "`a`, `b` or `c`", cut short when there are many.
pub fn any_of(items: impl IntoIterator<Item = impl Display>) -> String {
    listing(items, "or")
}

/// "`a`, `b` and `c`", cut short when there are many.
pub fn all_of(items: impl IntoIterator<Item = impl Display>) -> String {
    listing(items, "and")
}

fn listing(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(LONGEST_LISTING).map(|item| quote(&item.to_string())).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => "nothing".to_owned(),
    }
}

/// "1 item", "2 items".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A candidate that the user probably meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearMiss<'a> {
    pub text: &'a str,
    /// Edits between the two, case aside.
    pub distance: usize,
    /// No other candidate is as near.
    pub is_alone: bool,
}

/// The candidate that `wrong` is a slip of the keys away from, or else one that it is the start or end of.
pub fn near_miss<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<NearMiss<'a>> {
    if wrong.is_empty() || wrong.len() > LONGEST_QUOTE * 3 {
        return None;
    }
    let lower = wrong.to_ascii_lowercase();
    let most_edits = (wrong.len() / 3).clamp(1, 3);
    let mut best: Option<NearMiss> = None;
    for text in candidates.into_iter().filter(|text| *text != wrong) {
        let gap = text.len().abs_diff(wrong.len());
        let other = text.to_ascii_lowercase();
        let is_part = |short: &str, long: &str| short.len() >= 4 && (long.starts_with(short) || long.ends_with(short));
        let edits =
            (gap <= most_edits).then(|| strsim::osa_distance(&lower, &other)).filter(|&edits| edits <= most_edits);
        let Some(distance) =
            edits.or_else(|| (is_part(&lower, &other) || is_part(&other, &lower)).then_some(most_edits + gap))
        else {
            continue;
        };
        match &mut best {
            Some(best) if distance == best.distance => best.is_alone &= best.text == text,
            Some(best) if distance > best.distance => {}
            _ => best = Some(NearMiss { text, distance, is_alone: true }),
        }
    }
    best
}

/// Fills each `{}` of a pattern in turn.
pub fn fill(pattern: &str, parts: &[&str]) -> String {
    let parts = parts.iter().copied().take(pattern.matches("{}").count()).chain(std::iter::repeat(""));
    pattern.split("{}").zip(parts).flat_map(|(fixed, part)| [fixed, part]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_beats_a_part_and_a_stranger_is_no_near_miss() {
        let nearest =
            |wrong, candidates: &[&'static str]| near_miss(wrong, candidates.iter().copied()).map(|miss| miss.text);
        assert_eq!(nearest("DelaySecond", &["DelaySecondsLimit", "DelaySeconds"]), Some("DelaySeconds"));
        assert_eq!(nearest("Name", &["Tags", "BucketName"]), Some("BucketName"));
        assert_eq!(nearest("Colour", &["Delay"]), None);
    }

    #[test]
    fn long_listings_are_cut() {
        assert_eq!(any_of(["a", "b", "c"]), "`a`, `b` or `c`");
        assert!(all_of(0..40).ends_with("`7` and 32 more"));
    }
}
