//! Undoes what Slack and the keyboard do to pasted text.

const FENCE: &str = "```";

/// The text as its author had it, code fences still in it.
pub fn restore(text: &str) -> String {
    // Links go first: the angle brackets that the author wrote are still entities then.
    let text = unlink(text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let text = text.replace(['\u{a0}', '\u{202f}'], " ").replace(['\u{200b}', '\u{feff}'], "");
    text.split_inclusive('\n').map(straighten_quotes).collect()
}

/// What is in each code fence, or all of the text if it has none. The last fence need not be closed.
pub fn code_blocks(text: &str) -> Vec<&str> {
    if !text.contains(FENCE) {
        let inline = text.trim().strip_prefix('`').and_then(|code| code.strip_suffix('`'));
        return vec![inline.unwrap_or(text)];
    }
    text.split(FENCE).skip(1).step_by(2).map(without_language).collect()
}

fn without_language(block: &str) -> &str {
    match block.split_once('\n') {
        Some((language, code)) if language.trim().chars().all(|c| c.is_ascii_lowercase()) => code,
        _ => block,
    }
}

/// Slack sends what looks like an address as `<address>` or `<address|what was typed>`.
fn unlink(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>').and_then(|(link, rest)| Some((as_typed(link)?, rest))) {
            Some(((sigil, typed), rest)) => plain.extend([sigil, typed, rest]),
            None => plain.extend(["<", piece]),
        }
    }
    plain
}

/// None for what is no link, such as the `String` of `List<String>` from an app that escapes nothing.
fn as_typed(link: &str) -> Option<(&str, &str)> {
    let (target, label) = link.split_once('|').unwrap_or((link, link));
    match target.split_at_checked(1)? {
        (sigil @ ("@" | "#"), _) => Some((sigil, label.trim_start_matches(sigil))),
        _ if target.contains("://") || target.starts_with("mailto:") || target.starts_with("tel:") => Some(("", label)),
        _ => None,
    }
}

/// Curly quotes become straight, but for apostrophes and those within a string in straight quotes.
fn straighten_quotes(line: &str) -> String {
    let last_straight = line.rfind('"');
    let mut opened_by = None;
    let mut straight = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let is_quoted = opened_by == Some('"') && Some(at) < last_straight;
        let is_apostrophe = || {
            straight.ends_with(char::is_alphanumeric) && line[at + c.len_utf8()..].starts_with(char::is_alphanumeric)
        };
        let replacement = match c {
            '“' | '”' | '„' if !is_quoted => '"',
            '‘' | '’' if !is_apostrophe() => '\'',
            _ => c,
        };
        if replacement == '"' {
            opened_by = opened_by.xor(Some(c));
        }
        straight.push(replacement);
    }
    straight
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_are_decoded_once() {
        assert_eq!(restore("Type: List&lt;String&gt; # &amp;lt;"), "Type: List<String> # &lt;");
    }

    #[test]
    fn links_become_what_was_typed() {
        assert_eq!(restore("[<http://s3.amazonaws.com|s3.amazonaws.com>]"), "[s3.amazonaws.com]");
        assert_eq!(restore("<https://example.com/?a=1&amp;b=2>"), "https://example.com/?a=1&b=2");
        assert_eq!(restore("<mailto:ops@example.com|ops@example.com> <#C1|ops> <@U1>"), "ops@example.com #ops @U1");
        assert_eq!(restore("List<String> <> a < b &lt;http://a&gt;"), "List<String> <> a < b <http://a>");
    }

    #[test]
    fn quotes_and_spaces_are_made_plain() {
        assert_eq!(restore("\u{a0} {“Type”: \"A\", \"B\": “C”}"), "  {\"Type\": \"A\", \"B\": \"C\"}");
        assert_eq!(restore("Description: ‘it’s ours’"), "Description: 'it’s ours'");
        assert_eq!(restore("\"Note\": \"say “hi”\""), "\"Note\": \"say “hi”\"");
    }

    #[test]
    fn code_is_taken_out_of_its_fences() {
        assert_eq!(code_blocks("why? ```yaml\nA: 1\n``` and ```B:\n  2"), ["A: 1\n", "B:\n  2"]);
        assert_eq!(code_blocks("`{}`"), ["{}"]);
        assert_eq!(code_blocks("A: 1\n"), ["A: 1\n"]);
    }
}
