//! Chooses edits that go together, and makes them.

use std::collections::BTreeMap;

use super::trial::Offer;
use crate::source::{Files, Position, SourceFile};
use crate::{Edit, Location, Request};

/// Up to `most` fixes, no two of which touch. One that is passed over comes up again in the next round.
pub fn compatible<'r>(candidates: impl Iterator<Item = Offer<'r>>, most: usize) -> Vec<Offer<'r>> {
    let mut ends_by_start = BTreeMap::new();
    let is_free = |(_, fix): &Offer<'r>| {
        let ranges = || fix.edits.iter().map(|edit| bounds(&edit.location));
        let is_taken = |(start, end)| ends_by_start.range(..=end).next_back().is_some_and(|(_, taken)| *taken >= start);
        let is_free = !ranges().any(is_taken);
        if is_free {
            ends_by_start.extend(ranges());
        }
        is_free
    };
    candidates.filter(is_free).take(most).collect()
}

type Point<'l> = (&'l str, u32, u32);

fn bounds(location: &Location) -> (Point<'_>, Point<'_>) {
    ((&location.file, location.line, location.column), (&location.file, location.end_line, location.end_column))
}

/// In this order no edit moves the place of a later one.
pub fn last_first<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> Vec<Edit> {
    let mut edits: Vec<_> = edits.into_iter().cloned().collect();
    edits.sort_by(|a, b| a.location.cmp(&b.location));
    edits.reverse();
    edits
}

/// The request with the edits made. They do not overlap, and are ordered by [`last_first`].
pub fn apply(request: &Request, edits: &[Edit]) -> Request {
    let files = Files::new(request.files.iter().map(|file| (file.path.as_str(), file.text.as_str())));
    let mut mended = request.clone();
    for edits in edits.chunk_by(|a, b| a.location.file == b.location.file) {
        let Some(id) = files.find(&edits[0].location.file) else { continue };
        let (source, text) = (files.get(id), &mut mended.files[id.index()].text);
        let byte_order_mark = text.len() - source.text.len();
        text.truncate(byte_order_mark);
        write_edited(source, edits, text);
    }
    mended
}

fn write_edited(source: &SourceFile, edits: &[Edit], out: &mut String) {
    let mut copied = 0;
    for Edit { location, text } in edits.iter().rev() {
        let start = source.offset(Position { line: location.line, column: location.column }).max(copied);
        out.extend([&source.text[copied..start], text]);
        copied = source.offset(Position { line: location.end_line, column: location.end_column }).max(start);
    }
    out.push_str(&source.text[copied..]);
}
