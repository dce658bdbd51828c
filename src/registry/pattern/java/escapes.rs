//! The escapes that stand for a character or a class, inside brackets or out.

use super::{Atom, Translator};

impl Translator<'_> {
    /// Reads what follows a backslash.
    pub(super) fn escape(&mut self) -> Option<Atom> {
        let letter = self.next()?;
        let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
        let class = |members: &str| Some(Atom::Class(format!("[{negation}{members}]")));
        let code = match letter {
            'd' | 'D' => return class("0-9"),
            'w' | 'W' => return class("0-9A-Za-z_"),
            's' | 'S' => return class(r"\t-\r "),
            'h' | 'H' => return class(r"\t\x{180E}\p{Zs}"),
            'v' | 'V' => return class(r"\n-\r\x{85}\x{2028}\x{2029}"),
            'p' | 'P' => return class(&self.property()?),
            'a' => 0x07,
            'e' => 0x1B,
            'f' => 0x0C,
            'n' => 0x0A,
            'r' => 0x0D,
            't' => 0x09,
            'c' => u32::from(self.next()?) ^ 0x40,
            '0' => self.digits(if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 }, 8)?,
            'x' if self.eat("{") => u32::from_str_radix(self.until('}')?, 16).ok()?,
            'x' => self.digits(2, 16)?,
            'u' => self.utf16()?,
            _ if letter.is_ascii_alphanumeric() => return None,
            _ => letter.into(),
        };
        Some(Atom::Code(code))
    }

    /// The members of `\p{Name}` or `\pN`. Java's POSIX names cover ASCII alone.
    fn property(&mut self) -> Option<String> {
        const POSIX: [&str; 13] = [
            "ASCII", "Alnum", "Alpha", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct", "Space", "Upper",
            "XDigit",
        ];
        let name = if self.eat("{") { self.until('}')? } else { self.take_while(1, |c| c.is_ascii_alphabetic()) };
        let name = match name {
            "Lower" | "Upper" if self.ignores_case => "Alpha",
            "Ll" | "Lu" | "Lt" if self.ignores_case => "LC",
            _ => name,
        };
        if POSIX.contains(&name) {
            return Some(format!("[:{}:]", name.to_ascii_lowercase()));
        }
        self.properties += 1;
        Some(format!(r"\p{{{}}}", name.strip_prefix("Is").unwrap_or(name)))
    }

    /// The digits of `\uXXXX`, with those of a second if the two are a surrogate pair.
    fn utf16(&mut self) -> Option<u32> {
        let first = self.digits(4, 16)?;
        let after_first = self.rest;
        if (0xD800..0xDC00).contains(&first)
            && self.eat(r"\u")
            && let Some(second @ 0xDC00..0xE000) = self.digits(4, 16)
        {
            return Some(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00));
        }
        self.rest = after_first;
        Some(first)
    }

    fn digits(&mut self, most: usize, radix: u32) -> Option<u32> {
        u32::from_str_radix(self.take_while(most, |c| c.is_digit(radix)), radix).ok()
    }
}
