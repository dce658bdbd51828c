//! Rewrites Java's regular expressions in the syntax of Rust's regex crates, keeping Java's meaning.

mod escapes;

/// Each Unicode property is some kilobytes of ranges.
const MAX_PROPERTIES: usize = 40;
const MAX_CLASS_NESTING: usize = 8;
const NOTHING: &str = r"[^\x00-\x{10FFFF}]";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// For regex-syntax, which has no look-around: each becomes a group whose name says what it is.
    #[default]
    Tree,
    /// For fancy-regex.
    Backtracking,
}

#[derive(Clone, Copy, Debug)]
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
    let attempt = |classes_nest| Translator { rest: &source, dialect, classes_nest, ..Translator::default() }.run();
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
struct Translator<'a> {
    rest: &'a str,
    out: String,
    dialect: Dialect,
    classes_nest: bool,
    properties: usize,
    captures: u32,
    /// Java's `(?i)` covers ASCII alone, so both cases are written out. Rust's would fold all of Unicode, slowly.
    ignores_case: bool,
    /// What `ignores_case` was outside each open group.
    open_groups: Vec<bool>,
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Option<String> {
        while let Some(character) = self.next() {
            match character {
                '(' => self.group()?,
                ')' => {
                    self.ignores_case = self.open_groups.pop()?;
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
        if self.open_groups.is_empty() && self.properties <= MAX_PROPERTIES { Some(self.out) } else { None }
    }

    fn group(&mut self) -> Option<()> {
        self.open_groups.push(self.ignores_case);
        if let Some(index) = LOOK_AROUNDS.iter().position(|(opening, ..)| self.eat(opening)) {
            self.open_look_around(index);
        } else if self.eat("?>") {
            self.push_backtracking("(?>")?;
        } else if self.eat("?<") {
            let name = self.until('>').filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric()))?;
            self.captures += 1;
            self.out += &format!("(?<{name}>");
        } else if self.eat("?") {
            self.flags()?;
        } else {
            self.captures += 1;
            self.out.push('(');
        }
        Some(())
    }

    /// The rest of `(?flags:`, which opens a group, or of `(?flags)`, which holds to the end of the enclosing one.
    fn flags(&mut self) -> Option<()> {
        let flags = self.take_while(usize::MAX, |flag| "ims-".contains(flag));
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        self.ignores_case = (self.ignores_case || on.contains('i')) && !off.contains('i');
        let flags = format!("{}-i{}", on.replace('i', ""), off.replace('i', ""));
        if self.eat(")") {
            self.open_groups.pop();
            self.out += &format!("(?{flags})");
            return Some(());
        }
        if !self.eat(":") {
            return None;
        }
        self.out += &format!("(?{flags}:");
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
            digit @ '1'..='9' => {
                let group = self.group_number(digit.to_digit(10)?);
                self.push_back_reference(&format!(r"\{group}"))?;
            }
            'k' => {
                let name = self.until('>')?;
                self.push_back_reference(&format!(r"\k{name}>"))?;
            }
            _ => {
                self.rest = start;
                let atom = self.escape()?;
                self.push_atom(atom);
            }
        }
        Some(())
    }

    /// A back-reference takes further digits for as long as they name a group.
    fn group_number(&mut self, mut number: u32) -> u32 {
        while let Some(digit) = self.rest.chars().next().and_then(|next| next.to_digit(10))
            && number * 10 + digit <= self.captures
        {
            number = number * 10 + digit;
            self.next();
        }
        number
    }

    fn push_atom(&mut self, atom: Atom) {
        match atom {
            Atom::Class(class) => self.out += &class,
            Atom::Code(code) => match char::from_u32(code) {
                Some(letter) if self.ignores_case && letter.is_ascii_alphabetic() => {
                    self.out.extend(['[', letter.to_ascii_lowercase(), letter.to_ascii_uppercase(), ']']);
                }
                Some(plain) if plain.is_ascii_alphanumeric() => self.out.push(plain),
                Some(_) => self.out += &format!(r"\x{{{code:X}}}"),
                None => self.out += NOTHING,
            },
        }
    }

    /// No text holds a lone surrogate, so those are trimmed from the ends.
    fn push_range(&mut self, low: u32, high: u32) -> Option<()> {
        if low > high {
            return None;
        }
        if self.ignores_case {
            (low..=high.min('z'.into())).for_each(|code| self.push_atom(Atom::Code(code)));
        }
        let surrogates = 0xD800..0xE000;
        let low = if surrogates.contains(&low) { surrogates.end } else { low };
        let high = if surrogates.contains(&high) { surrogates.start - 1 } else { high };
        self.out += &if low <= high { format!(r"\x{{{low:X}}}-\x{{{high:X}}}") } else { NOTHING.into() };
        Some(())
    }

    fn push_back_reference(&mut self, reference: &str) -> Option<()> {
        self.push_backtracking(&format!("(?{}:{reference})", if self.ignores_case { "i" } else { "" }))
    }

    fn push_backtracking(&mut self, syntax: &str) -> Option<()> {
        if self.dialect != Dialect::Backtracking {
            return None;
        }
        self.out += syntax;
        Some(())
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
}
