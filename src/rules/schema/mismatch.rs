//! Why a text does not match a pattern, in words where the pattern gives some away.

use crate::eval::{Part, Value};
use crate::registry::{Pattern, Piece};
use crate::rules::api::arn::may_be_arn;
use crate::words::{any_of, count, quote};

/// How many of a text's characters are each tried against the pattern.
const MOST_TRIED: usize = 128;
const LONGEST_TRIED: usize = 4_096;

/// What completes "`Name` is `text`, …", and the help.
pub(super) fn describe(value: Value, pattern: &Pattern) -> (String, String) {
    if pattern.source.trim_start_matches(['^', '(']).starts_with("arn:") && !may_be_arn(value) {
        return ("but must be an ARN".to_owned(), arn_help(value));
    }
    if let Some(words) = listed_words(&pattern.source) {
        return (format!("but must be {}", any_of(words)), "Use one of those.".to_owned());
    }
    match foreign_character(value, pattern) {
        Some(capital) if capital.is_uppercase() && !may_hold(pattern, 'Z') => {
            ("but may hold no capital letters".to_owned(), "Write it in lower case.".to_owned())
        }
        Some(character) => {
            let named =
                if character == ' ' { "a space".to_owned() } else { quote(&character.escape_debug().to_string()) };
            (format!("but may not hold {named}"), format!("Remove or replace it. {}", must_match(pattern)))
        }
        None => {
            let known = value.text().and_then(|text| out_of_range(text, pattern).or_else(|| misfit(text, pattern)));
            let complaint = known.or_else(|| wrong_opening(value.known_start(), pattern));
            (complaint.unwrap_or_else(|| "which is not put together as AWS wants it".to_owned()), must_match(pattern))
        }
    }
}

/// For a pattern that only lists a few words, as `^(on|off)$` does.
fn listed_words(pattern: &str) -> Option<Vec<&str>> {
    let inside = pattern.strip_prefix("^(")?.strip_suffix(")$")?.trim_start_matches("?:");
    let is_plain = inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"|_-".contains(&byte));
    if is_plain { Some(inside.split('|').collect()) } else { None }
}

fn fits(pattern: &Pattern, pieces: &[Piece]) -> bool {
    pattern.could_match(pieces) != Some(false)
}

/// Of the numbers from one that is taken to one that is not, the last that is.
fn last_taken(mut taken: usize, mut refused: usize, is_taken: impl Fn(usize) -> bool) -> usize {
    while taken.abs_diff(refused) > 1 {
        let middle = taken.midpoint(refused);
        *if is_taken(middle) { &mut taken } else { &mut refused } = middle;
    }
    taken
}

/// For a pattern that spells out a range of numbers digit by digit.
fn out_of_range(text: &str, pattern: &Pattern) -> Option<String> {
    let number = text.parse::<u32>().ok().filter(|number| number.to_string() == text)? as usize;
    let is_taken = |number: usize| pattern.could_match(&[Piece::Known(&number.to_string())]) == Some(true);
    let sample = [1, 5, 30, 60, 100, 300, 1_000, 3_600].into_iter().find(|&sample| is_taken(sample))?;
    let bound = last_taken(sample, number, is_taken);
    Some(format!("but must be {} {bound}", if bound < number { "at most" } else { "at least" }))
}

/// For a text that is too long, stops short, or ends wrongly.
fn misfit(text: &str, pattern: &Pattern) -> Option<String> {
    let (length, last) = (text.chars().count(), text.chars().last());
    let of_length = |length| pattern.could_match(&[Piece::Known(&"a".repeat(length))]) == Some(true);
    if length <= LONGEST_TRIED && !of_length(length) && !of_length(length + 1) && of_length(8) && length > 8 {
        return Some(format!("but may have at most {} characters", last_taken(8, length, of_length)));
    }
    if length < 8 && !of_length(length) && of_length(8) {
        return Some(format!("but needs at least {}", count(last_taken(8, length, of_length), "character")));
    }
    let Some(last) = last else { return Some("but may not be empty".to_owned()) };
    let ending = last.to_string();
    if !fits(pattern, &[Piece::Known(text), Piece::Any]) {
        None
    } else if !last.is_alphanumeric() && !fits(pattern, &[Piece::Any, Piece::Known(&ending)]) {
        Some(format!("but may not end with {}", quote(&ending)))
    } else {
        Some("which lacks a part that must follow".to_owned())
    }
}

/// Where a text stops being the start of any that is taken.
fn wrong_opening(text: &str, pattern: &Pattern) -> Option<String> {
    let start = |length| &text[..text.floor_char_boundary(length)];
    let may_open = |length| fits(pattern, &[Piece::Known(start(length)), Piece::Any]);
    if text.len() > LONGEST_TRIED || may_open(text.len()) {
        return None;
    }
    let (right, wrong) = text.split_at(start(last_taken(0, text.len(), may_open)).len());
    let next = quote(&wrong.chars().next()?.escape_debug().to_string());

    Some(match right {
        "" => format!("but may not start with {next}"),
        _ => format!(
            "but {next} may not follow {}",
            quote(&right[right.floor_char_boundary(right.len().saturating_sub(24))..])
        ),
    })
}

fn arn_help(value: Value) -> String {
    match value.text().filter(|name| !name.is_empty() && value.name.contains("PolicyArn")) {
        Some(name) => format!(
            "A policy of AWS's is named like {}, some with `service-role/` before the name. `Ref` gives the ARN of one in this template.",
            quote(&format!("arn:aws:iam::aws:policy/{name}"))
        ),
        None => "Give the whole ARN, from `arn:` on. For a resource of this template, that is most often `!GetAtt Name.Arn`.".to_owned(),
    }
}

/// The first known character that the pattern has no place for.
fn foreign_character(value: Value, pattern: &Pattern) -> Option<char> {
    let known = value.parts().filter_map(|part| match part {
        Part::Known(text) => Some(text),
        Part::Hole(_) => None,
    });
    let suspects = known.flat_map(str::chars).filter(|character| !character.is_ascii_lowercase());
    suspects.take(MOST_TRIED).find(|&character| !may_hold(pattern, character))
}

fn may_hold(pattern: &Pattern, character: char) -> bool {
    fits(pattern, &[Piece::Any, Piece::Known(character.encode_utf8(&mut [0; 4])), Piece::Any])
}

fn must_match(pattern: &Pattern) -> String {
    format!("It must match {}.", quote(&pattern.source))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Data, Guard};
    use crate::source::Files;

    #[test]
    fn a_mismatch_is_put_in_words() {
        let span = Files::new([("a", "")]).all()[0].head();
        for (pattern, text, expected) in [
            ("^([3-9][0-9]|[1-8][0-9]{2}|900)$", "901", "but must be at most 900"),
            ("^([3-9][0-9]|[1-8][0-9]{2}|900)$", "5", "but must be at least 30"),
            ("^[a-z]{3,12}$", "abcdefghijklmnop", "but may have at most 12 characters"),
            ("^(true|false)$", "enabled", "but must be `true` or `false`"),
            ("^[a-z]{3,12}$", "ab", "but needs at least 3 characters"),
            ("^[a-z][a-z0-9-]*[a-z0-9]$", "1st", "but may not start with `1`"),
            ("^[a-z][a-z0-9-]*[a-z0-9]$", "first-", "but may not end with `-`"),
            ("^[a-z](-?[a-z])*$", "one--two", "but `-` may not follow `one-`"),
            ("^alias/[a-z]+/[a-z]+$", "alias/shop", "which lacks a part that must follow"),
        ] {
            let value = Value::new(Data::string(text), "Name", span, Guard::ALWAYS);
            assert_eq!(describe(value, &Pattern::new(pattern)).0, expected, "{pattern} {text}");
        }
    }
}
