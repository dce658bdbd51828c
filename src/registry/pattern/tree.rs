//! A parsed pattern, with all that the walk would otherwise work out at each step.

use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::java::LookAround;

#[derive(Debug)]
pub enum Node {
    Literal(Box<str>),
    Class(Class),
    Look(Look),
    Repeat {
        body: Box<Node>,
        least: u32,
        most: Option<u32>,
    },
    LookAround(Box<Around>),
    Concatenation(Box<[Node]>),
    Alternation {
        branches: Box<[Node]>,
        /// See [`Node::most_left`].
        most_left: Option<usize>,
    },
}

#[derive(Debug)]
pub struct Around {
    pub look: LookAround,
    pub body: Node,
    /// In bytes, and so at least in characters.
    pub longest: Option<usize>,
    /// Every match of the body runs to the end of the text.
    pub ends_the_text: bool,
}

#[derive(Debug, Default)]
pub struct Class {
    /// A bit for each ASCII character, which is nearly all that is ever asked.
    ascii: [u64; 2],
    beyond_ascii: Box<[hir::ClassUnicodeRange]>,
}

impl Node {
    /// The parser's nesting limit bounds the recursion.
    pub fn of(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Empty => Self::Concatenation(Box::default()),
            HirKind::Literal(literal) => Self::Literal(String::from_utf8_lossy(&literal.0).into()),
            HirKind::Class(hir::Class::Unicode(class)) => Self::Class(Class::of(class.ranges())),
            // The parser gives a class of bytes only for the class that is empty.
            HirKind::Class(hir::Class::Bytes(_)) => Self::Class(Class::default()),
            HirKind::Look(look) => Self::Look(*look),
            HirKind::Repetition(repeat) => {
                Self::Repeat { body: Box::new(Self::of(&repeat.sub)), least: repeat.min, most: repeat.max }
            }
            HirKind::Capture(group) => match group.name.as_deref().and_then(LookAround::named) {
                Some(look) => Self::LookAround(Box::new(Around::of(look, &group.sub))),
                None => Self::of(&group.sub),
            },
            HirKind::Concat(parts) => Self::Concatenation(parts.iter().map(Self::of).collect()),
            HirKind::Alternation(branches) => {
                let branches: Box<[_]> = branches.iter().map(Self::of).collect();
                let most_left = branches.iter().try_fold(0, |most, branch| Some(branch.most_left()?.max(most)));
                Self::Alternation { branches, most_left }
            }
        }
    }

    /// For a node that can match only near the end of the text, as Java's `$` can, how many characters may be left.
    pub fn most_left(&self) -> Option<usize> {
        match self {
            Self::Look(Look::End) => Some(0),
            Self::LookAround(around) if around.ends_the_text && !around.look.behind && !around.look.negated => {
                around.longest
            }
            Self::Alternation { most_left, .. } => *most_left,
            _ => None,
        }
    }

    /// Whether every match starts where the text does.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Look(look) => *look == Look::Start,
            Self::Concatenation(parts) => parts.first().is_some_and(Self::is_anchored),
            Self::Alternation { branches, .. } => branches.iter().all(Self::is_anchored),
            _ => false,
        }
    }
}

impl Around {
    fn of(look: LookAround, body: &Hir) -> Self {
        // These take a look-around within the body for a group.
        let facts = body.properties();
        let ends_the_text = facts.explicit_captures_len() == 0 && facts.look_set_suffix().contains(Look::End);
        Self { look, body: Node::of(body), longest: facts.maximum_len(), ends_the_text }
    }
}

impl Class {
    fn of(ranges: &[hir::ClassUnicodeRange]) -> Self {
        let mut ascii = [0; 2];
        for code in ranges.iter().flat_map(|range| range.start() as usize..=(range.end() as usize).min(0x7f)) {
            ascii[code / 64] |= 1 << (code % 64);
        }
        Self { ascii, beyond_ascii: ranges.iter().filter(|range| !range.end().is_ascii()).copied().collect() }
    }

    pub fn has(&self, character: char) -> bool {
        let code = character as usize;
        if let Some(bits) = self.ascii.get(code / 64) {
            return bits >> (code % 64) & 1 == 1;
        }
        let candidate = self.beyond_ascii.get(self.beyond_ascii.partition_point(|range| range.end() < character));
        candidate.is_some_and(|range| range.start() <= character)
    }
}
