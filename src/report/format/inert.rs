//! Keeps users' text from acting on a terminal or on a CI runner that reads the log.

use serde::Serialize;

/// GitHub's and Azure's runners obey these wherever they stand on a line.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// Whether it breaks a line, starts an escape sequence, reorders what is shown, or is barred from XML.
fn is_active(c: char) -> bool {
    let is_bidi = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_bidi || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with what would act spelled out: `\n`, `\u{1b}`.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) && c != '\t' { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    defuse_log_commands(shown, "\\[")
}

/// JSON that reads back as it was, and is harmless when printed.
pub fn json(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string_pretty(value).expect("reports have only strings for keys");
    // The controls below the space are escaped already. All that is replaced here can stand only in a string.
    if !text.is_ascii() || text.contains('\u{7f}') {
        text = text.chars().fold(String::with_capacity(text.len()), |mut escaped, c| {
            if c > ' ' && is_active(c) {
                escaped += &format!("\\u{:04x}", u32::from(c))
            } else {
                escaped.push(c)
            }
            escaped
        });
    }
    defuse_log_commands(text, "\\u005b") + "\n"
}

fn defuse_log_commands(text: String, bracket: &str) -> String {
    if !text.contains('#') {
        return text;
    }
    LOG_COMMANDS.iter().fold(text, |text, command| text.replace(command, &command.replace('[', bracket)))
}
