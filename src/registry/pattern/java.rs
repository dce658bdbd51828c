//! Rewrites Java's regular expressions in the syntax of Rust's regex crates, keeping Java's meaning.

/// Each Unicode property is some kilobytes of ranges.
const MAX_PROPERTIES: usize = 40;
/// Ignoring case takes a step for each character of each range.
const MAX_FOLDED_CHARACTERS: u32 = 2_500_000;
const MAX_CLASS_NESTING: usize = 8;
const NOTHING: &str = r"[^\x00-\x{10FFFF}]";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// For regex-syntax, which has no look-around: each becomes a group whose name says what it is.
    Tree,
    /// For fancy-regex.
    Backtracking,
}

#[derive(Clone, Copy)]
pub struct LookAround {
    pub behind: bool,
    pub negated: bool,
}

/// Java's opening, our group's name, and the meaning. Java allows no `_` in names, so these cannot clash.
const LOOK_AROUNDS: [(&str, &str, LookAround); 4] = [
    ("?=", "ahead_", LookAround { behind: false, negated: false }),
    ("?!", "not_ahead_", LookAround { behind: false, negated: true }),
    ("?<=", "behind_", LookAround { behind: true, negated: false }),
    ("?<!", "not_behind_", LookAround { behind: true, negated: true }),
];

impl LookAround {
    /// The look-around that a group of [`Dialect::Tree`] stands for.
    pub fn named(name: &str) -> Option<LookAround> {
        LOOK_AROUNDS.iter().find(|(_, prefix, _)| name.starts_with(prefix)).map(|(.., look)| *look)
    }
}

/// `None` if the pattern is malformed, too costly, or needs something that the dialect lacks.
pub fn translate(source: &str, dialect: Dialect) -> Option<String> {
    let source = expand_quotations(source);
    let attempt = |classes_nest| {
        let (out, costs) = (String::new(), Costs::default());
        Translator { rest: &source, out, dialect, classes_nest, costs }.run()
    };
    // In Java a `[` inside a class opens another, but some published patterns mean the character.
    attempt(true).or_else(|| attempt(false))
}

/// Replaces each `\Q...\E` with its characters, escaped.
fn expand_quotations(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut characters = source.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            out.push(character);
        } else if let Some(quotation) = characters.as_str().strip_prefix('Q') {
            let (quoted, rest) = quotation.split_once(r"\E").unwrap_or((quotation, ""));
            out.extend(quoted.chars().map(|character| format!(r"\x{{{:X}}}", u32::from(character))));
            characters = rest.chars();
        } else {
            out.push('\\');
            out.extend(characters.next());
        }
    }
    out
}

/// What a character or an escape stands for.
enum Atom {
    /// A code point, which may be half of a surrogate pair.
    Code(u32),
    /// A class, in Rust's syntax.
    Class(String),
}

#[derive(Default)]
struct Costs {
    ignores_case: bool,
    properties: usize,
    characters_in_ranges: u32,
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    dialect: Dialect,
    classes_nest: bool,
    costs: Costs,
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Option<String> {
        let mut open_groups = 0_usize;
        while let Some(character) = self.next() {
            match character {
                '(' => {
                    open_groups += 1;
                    self.group()?;
                }
                ')' => {
                    open_groups = open_groups.checked_sub(1)?;
                    self.out.push(')');
                }
                '[' => self.class(0)?,
                '\\' => self.escape_outside_class()?,
                '*' | '+' | '?' => self.quantifier(&character.to_string())?,
                '{' => match self.bounds() {
                    Some(bounds) => self.quantifier(&format!("{{{bounds}}}"))?,
                    None => self.push_atom(Atom::Code('{'.into())),
                },
                '$' => self.end_of_last_line("$"),
                '^' | '.' | '|' => self.out.push(character),
                _ => self.push_atom(Atom::Code(character.into())),
            }
        }
        let Costs { ignores_case, properties, characters_in_ranges } = self.costs;
        let affordable =
            properties <= MAX_PROPERTIES && !(ignores_case && characters_in_ranges > MAX_FOLDED_CHARACTERS);
        (open_groups == 0 && affordable).then_some(self.out)
    }

    fn group(&mut self) -> Option<()> {
        if let Some(index) = LOOK_AROUNDS.iter().position(|(opening, ..)| self.eat(opening)) {
            self.open_look_around(index);
        } else if self.eat("?>") {
            self.push_backtracking("(?>")?;
        } else if self.eat("?<") {
            let name = self.until('>').filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric()))?;
            self.out += &format!("(?<{name}>");
        } else if self.eat("?") {
            let flags = self.take_while(usize::MAX, |flag| "imsu-".contains(flag));
            self.costs.ignores_case |= flags.contains('i');
            let colon = self.take_while(1, |c| c == ':');
            if colon.is_empty() && !self.rest.starts_with(')') {
                return None;
            }
            self.out += &format!("(?{flags}{colon}");
        } else {
            self.out.push('(');
        }
        Some(())
    }

    fn open_look_around(&mut self, index: usize) {
        let (opening, name, _) = LOOK_AROUNDS[index];
        self.out += &match self.dialect {
            Dialect::Tree => format!("(?<{name}{}>", self.out.len()),
            Dialect::Backtracking => format!("({opening}"),
        };
    }

    /// Java's `$` and `\Z` also match before a final line break.
    fn end_of_last_line(&mut self, end: &str) {
        self.out += &format!("(?:{end}|");
        self.open_look_around(0);
        self.out += r"\r?\n\z))";
    }

    /// The inside of `{2}`, `{2,}` or `{2,5}`. Any other brace is a character.
    fn bounds(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let bounds = self.take_while(usize::MAX, |c| c.is_ascii_digit() || c == ',');
        if bounds.starts_with(|c: char| c.is_ascii_digit()) && self.eat("}") {
            return Some(bounds);
        }
        self.rest = start;
        None
    }

    fn quantifier(&mut self, quantifier: &str) -> Option<()> {
        self.out += quantifier;
        if self.eat("+") {
            self.push_backtracking("+")?;
        } else if self.eat("?") {
            self.out.push('?');
        }
        Some(())
    }

    fn class(&mut self, depth: usize) -> Option<()> {
        if depth == MAX_CLASS_NESTING {
            return None;
        }
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        let start = self.out.len();
        loop {
            match self.next()? {
                ']' if self.out.len() > start => break,
                '[' if self.classes_nest => self.class(depth + 1)?,
                '&' if self.out.len() > start && !self.rest.starts_with("&]") && self.eat("&") => self.out += "&&",
                character => self.class_member(character)?,
            }
        }
        self.out.push(']');
        Some(())
    }

    /// A `-` makes a range only between two characters.
    fn class_member(&mut self, first: char) -> Option<()> {
        let atom = self.atom(first)?;
        let ends_early = self.rest.starts_with("-]") || (self.classes_nest && self.rest.starts_with("-["));
        match atom {
            Atom::Code(low) if !ends_early && self.eat("-") => match self.next().and_then(|last| self.atom(last))? {
                Atom::Code(high) => self.push_range(low, high)?,
                class => [atom, Atom::Code('-'.into()), class].into_iter().for_each(|atom| self.push_atom(atom)),
            },
            _ => self.push_atom(atom),
        }
        Some(())
    }

    fn atom(&mut self, first: char) -> Option<Atom> {
        if first == '\\' { self.escape() } else { Some(Atom::Code(first.into())) }
    }

    fn escape_outside_class(&mut self) -> Option<()> {
        let start = self.rest;
        match self.next()? {
            letter @ ('A' | 'z' | 'b' | 'B') => self.out.extend(['\\', letter]),
            'Z' => self.end_of_last_line(r"\z"),
            'R' => self.out += r"(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])",
            digit @ '1'..='9' => self.push_backtracking(&format!(r"(?:\{digit})"))?,
            'k' => {
                let name = self.until('>')?;
                self.push_backtracking(&format!(r"\k{name}>"))?;
            }
            _ => {
                self.rest = start;
                let atom = self.escape()?;
                self.push_atom(atom);
            }
        }
        Some(())
    }

    fn escape(&mut self) -> Option<Atom> {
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
        if POSIX.contains(&name) {
            return Some(format!("[:{}:]", name.to_ascii_lowercase()));
        }
        self.costs.properties += 1;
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

    fn push_atom(&mut self, atom: Atom) {
        match atom {
            Atom::Class(class) => self.out += &class,
            Atom::Code(code) => match char::from_u32(code) {
                Some(plain) if plain.is_ascii_alphanumeric() => self.out.push(plain),
                Some(_) => self.out += &format!(r"\x{{{code:X}}}"),
                None => self.out += NOTHING,
            },
        }
    }

    /// No text holds a lone surrogate, so those are trimmed from the ends.
    fn push_range(&mut self, low: u32, high: u32) -> Option<()> {
        self.costs.characters_in_ranges = self.costs.characters_in_ranges.saturating_add(high.checked_sub(low)?);
        let surrogates = 0xD800..0xE000;
        let low = if surrogates.contains(&low) { surrogates.end } else { low };
        let high = if surrogates.contains(&high) { surrogates.start - 1 } else { high };
        self.out += &if low <= high { format!(r"\x{{{low:X}}}-\x{{{high:X}}}") } else { NOTHING.into() };
        Some(())
    }

    fn push_backtracking(&mut self, syntax: &str) -> Option<()> {
        (self.dialect == Dialect::Backtracking).then(|| self.out += syntax)
    }

    fn next(&mut self) -> Option<char> {
        self.take_while(1, |_| true).chars().next()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn take_while(&mut self, most: usize, accepts: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|c| accepts(*c)).map(char::len_utf8).sum();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn digits(&mut self, most: usize, radix: u32) -> Option<u32> {
        u32::from_str_radix(self.take_while(most, |c| c.is_digit(radix)), radix).ok()
    }
}
