//! Matches a pattern's tree against text that may have holes in it.
//!
//! Each node takes the set of positions at which it may start to the set at which it may end. Nothing backtracks and
//! no counted repeat is unrolled. On known text the answer is exact; with holes it errs towards a match.

use std::ops::RangeInclusive;

use regex_syntax::hir::Look;
use smallvec::SmallVec;

use super::Piece;
use super::tree::{Around, Class, Node};

const BASE_STEPS: usize = 50_000;
const STEPS_PER_CHARACTER: usize = 200;
const MAX_STEPS: usize = 10_000_000;

/// `None` if the steps run out.
pub fn could_match(tree: &Node, pieces: &[Piece]) -> Option<bool> {
    let mut cells = SmallVec::<[Cell; 128]>::new();
    for piece in pieces {
        match piece {
            Piece::Known(text) if text.is_ascii() => cells.extend(text.bytes().map(|byte| Cell::Known(byte.into()))),
            Piece::Known(text) => cells.extend(text.chars().map(Cell::Known)),
            Piece::Any => cells.push(Cell::Run { colons: true }),
            Piece::Word => cells.extend([Cell::NotColon, Cell::Run { colons: false }]),
        }
    }
    let steps = MAX_STEPS.min(BASE_STEPS + STEPS_PER_CHARACTER.saturating_mul(cells.len()));
    let runs = pieces.iter().filter(|piece| !matches!(piece, Piece::Known(_))).count();
    let leading_runs = cells.iter().take_while(|cell| cell.is_run()).count();
    let trailing_runs = cells.iter().rev().take_while(|cell| cell.is_run()).count();
    let mut walk = Walk { cells: &cells, runs, leading_runs, trailing_runs, steps };
    let last_start = if tree.is_anchored() { leading_runs } else { cells.len() };
    Some(!walk.ends(tree, (0..=last_start).collect(), Mode::Possibly)?.is_empty())
}

#[derive(Clone, Copy)]
enum Cell {
    Known(char),
    /// One unknown character.
    NotColon,
    /// Any number of unknown characters.
    Run {
        colons: bool,
    },
}

impl Cell {
    fn is_run(self) -> bool {
        matches!(self, Cell::Run { .. })
    }
}

/// Sorted indexes of the cell that comes next. The index of a run means anywhere within it.
type Positions = SmallVec<[usize; 6]>;

/// Whether a match must hold for some filling of the holes, or for all. Negation swaps the two.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Possibly,
    Certainly,
}

/// The characters that one step may consume.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    Character(char),
    Class(&'a Class),
}

impl Wanted<'_> {
    fn accepts(self, character: char) -> bool {
        match self {
            Wanted::Character(wanted) => wanted == character,
            Wanted::Class(class) => class.has(character),
        }
    }

    /// The parser makes a literal of a class with one member.
    fn is_only_colon(self) -> bool {
        matches!(self, Wanted::Character(':'))
    }
}

struct Walk<'a> {
    cells: &'a [Cell],
    runs: usize,
    leading_runs: usize,
    trailing_runs: usize,
    steps: usize,
}

impl Walk<'_> {
    /// Where a match of the node may end. The parser's nesting limit bounds the recursion.
    fn ends(&mut self, node: &Node, mut starts: Positions, mode: Mode) -> Option<Positions> {
        self.spend(starts.len() + 1)?;
        // After a repeat, `$` is asked at every position. Runs may be empty, and so do not count as characters.
        if let Some(most_left) = node.most_left() {
            let first = self.cells.len().saturating_sub(most_left.saturating_add(self.runs));
            starts.drain(..starts.partition_point(|&start| start < first));
        }
        if starts.is_empty() {
            return Some(starts);
        }
        match node {
            Node::Literal(literal) => {
                if self.runs == 0 {
                    return self.literal_on_known(literal, starts);
                }
                for character in literal.chars() {
                    if starts.is_empty() {
                        break;
                    }
                    self.spend(starts.len() + 1)?;
                    starts = self.consume(Wanted::Character(character), &starts, mode);
                }
                Some(starts)
            }
            Node::Class(class) => Some(self.consume(Wanted::Class(class), &starts, mode)),
            Node::Look(look) => {
                starts.retain(|position| self.holds(*look, *position).unwrap_or(mode == Mode::Possibly));
                Some(starts)
            }
            Node::Repeat { body, least, most } => self.repeat(body, *least, *most, starts, mode),
            Node::LookAround(around) => self.look_around(around, starts, mode),
            Node::Concatenation(parts) => self.concatenation(parts, starts, mode),
            Node::Alternation { branches, .. } => {
                let mut ends = Positions::new();
                for branch in branches {
                    ends.extend(self.ends(branch, starts.clone(), mode)?);
                }
                ends.sort_unstable();
                ends.dedup();
                Some(ends)
            }
        }
    }

    /// With no holes, each start leads to one end at most.
    fn literal_on_known(&mut self, literal: &str, mut starts: Positions) -> Option<Positions> {
        let (mut compared, length) = (0, literal.chars().count());
        starts.retain(|start| {
            if compared > self.steps {
                return false;
            }
            let pairs = literal.chars().zip(&self.cells[*start..]);
            let same = pairs.take_while(|&(wanted, cell)| matches!(cell, Cell::Known(it) if *it == wanted)).count();
            (compared, *start) = (compared + same, *start + same);
            same == length
        });
        self.spend(compared)?;
        Some(starts)
    }

    fn concatenation(&mut self, parts: &[Node], mut positions: Positions, mode: Mode) -> Option<Positions> {
        for (index, part) in parts.iter().enumerate() {
            // Neither moves, so in `(?<!-)$` the cheap `$` may thin out the positions first.
            if let (Node::LookAround(_), Some(next @ Node::Look(_))) = (part, parts.get(index + 1)) {
                positions = self.ends(next, positions, mode)?;
            }
            positions = self.ends(part, positions, mode)?;
            if positions.is_empty() {
                break;
            }
        }
        Some(positions)
    }

    fn consume(&self, wanted: Wanted, starts: &[usize], mode: Mode) -> Positions {
        let mut ends = Positions::new();
        for &start in starts {
            let end = match self.cells.get(start) {
                Some(Cell::Known(character)) if wanted.accepts(*character) => start + 1,
                _ if mode == Mode::Certainly => continue,
                Some(Cell::NotColon) if !wanted.is_only_colon() => start + 1,
                Some(Cell::Run { colons }) if *colons || !wanted.is_only_colon() => start,
                _ => continue,
            };
            self.reach(&mut ends, end, mode);
        }
        ends
    }

    /// Adds a position and, since a run may end anywhere, those after the runs that it stands in.
    fn reach(&self, positions: &mut Positions, mut position: usize, mode: Mode) {
        if positions.last().is_some_and(|last| *last >= position) {
            return;
        }
        positions.push(position);
        while mode == Mode::Possibly && self.is_run(position) {
            position += 1;
            positions.push(position);
        }
    }

    fn repeat(
        &mut self,
        body: &Node,
        least: u32,
        most: Option<u32>,
        mut frontier: Positions,
        mode: Mode,
    ) -> Option<Positions> {
        let (least, most) = (least as usize, most.unwrap_or(u32::MAX) as usize);
        if let (Node::Class(class), 0) = (body, self.runs) {
            return self.repeat_class(class, least..=most, &frontier, mode);
        }
        for _ in 0..least {
            let next = self.ends(body, frontier.clone(), mode)?;
            if next == frontier {
                break;
            }
            frontier = next;
        }
        // A bound that the text is too short to reach is no bound.
        if let Node::Class(class) = body
            && most - least >= self.cells.len()
        {
            return self.repeat_class(class, 0..=usize::MAX, &frontier, mode);
        }
        // A position reached again, after more rounds, can lead nowhere new.
        let mut ends = frontier.clone();
        for _ in least..most {
            for position in self.ends(body, std::mem::take(&mut frontier), mode)? {
                if let Err(place) = ends.binary_search(&position) {
                    self.spend(ends.len() - place)?;
                    ends.insert(place, position);
                    frontier.push(position);
                }
            }
            if frontier.is_empty() {
                break;
            }
        }
        Some(ends)
    }

    /// The commonest case by far, in one pass. It counts cells, so on text with holes it takes no bounds.
    fn repeat_class(
        &mut self,
        class: &Class,
        times: RangeInclusive<usize>,
        starts: &[usize],
        mode: Mode,
    ) -> Option<Positions> {
        let (least, most) = times.into_inner();
        let is_member = |cell: &&Cell| match cell {
            Cell::Known(character) => class.has(*character),
            _ => mode == Mode::Possibly,
        };
        let (mut ends, mut stretch_end) = (Positions::new(), 0);
        for &start in starts {
            if start >= stretch_end {
                stretch_end = start + self.cells[start..].iter().take_while(is_member).count();
                self.spend(stretch_end - start)?;
            }
            let first = (start + least).max(ends.last().map_or(0, |last| last + 1));
            ends.extend(first..stretch_end.min(start.saturating_add(most)) + 1);
        }
        Some(ends)
    }

    fn look_around(&mut self, around: &Around, starts: Positions, mode: Mode) -> Option<Positions> {
        let Around { look, ref body, .. } = *around;
        let mode = if look.negated == (mode == Mode::Possibly) { Mode::Certainly } else { Mode::Possibly };
        let mut kept = Positions::new();
        for start in starts {
            let found = if look.behind {
                self.matches_before(around, start, mode)?
            } else {
                let mut from = Positions::new();
                self.reach(&mut from, start, mode);
                !self.ends(body, from, mode)?.is_empty()
            };
            if found != look.negated {
                kept.push(start);
            }
        }
        Some(kept)
    }

    fn matches_before(&mut self, around: &Around, position: usize, mode: Mode) -> Option<bool> {
        if self.is_run(position) || position.checked_sub(1).is_some_and(|before| self.is_run(before)) {
            return Some(mode == Mode::Possibly);
        }
        // Runs may be empty, so a match may span that many more cells than it has characters.
        let first = around.longest.map_or(0, |length| position.saturating_sub(length.saturating_add(self.runs)));
        Some(self.ends(&around.body, (first..=position).collect(), mode)?.contains(&position))
    }

    /// `None` if that depends on how the holes are filled.
    fn holds(&self, look: Look, position: usize) -> Option<bool> {
        // Each side is a character, the edge of the text, or not known.
        let side = |index: Option<usize>| match index.and_then(|index| self.cells.get(index)) {
            _ if self.is_run(position) => None,
            Some(Cell::Known(character)) => Some(Some(*character)),
            Some(_) => None,
            None => Some(None),
        };
        let (before, after) = (side(position.checked_sub(1)), side(Some(position)));
        let is_word = |side: Option<char>| side.is_some_and(|c| c.is_alphanumeric() || c == '_');
        match look {
            Look::Start if position > self.leading_runs => Some(false),
            Look::Start => before.map(|before| before.is_none()),
            Look::End if position + self.trailing_runs < self.cells.len() => Some(false),
            Look::End => after.map(|after| after.is_none()),
            Look::StartLF => before.map(|before| before.is_none_or(|c| c == '\n')),
            Look::EndLF => after.map(|after| after.is_none_or(|c| c == '\n' || c == '\r')),
            Look::WordUnicode => Some(is_word(before?) != is_word(after?)),
            Look::WordUnicodeNegate => Some(is_word(before?) == is_word(after?)),
            _ => None,
        }
    }

    fn is_run(&self, position: usize) -> bool {
        self.cells.get(position).is_some_and(|cell| cell.is_run())
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.checked_sub(steps)?;
        Some(())
    }
}
