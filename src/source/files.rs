//! The request's files, and places in them. Places are byte ranges until a report is written.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{file_name, normalize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    const PREVIOUS: u32 = 1 << 31;

    /// Among the files of its own side.
    pub fn index(self) -> usize {
        (self.0 & !Self::PREVIOUS) as usize
    }

    /// It belongs to the deployment as it stands, in which no finding may stand.
    pub fn is_previous(self) -> bool {
        self.0 & Self::PREVIOUS != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: narrow(range.start), end: narrow(range.end.max(range.start)) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From this span's start to the other's end.
    pub fn to(self, other: Span) -> Span {
        if self.file == other.file { Span { end: other.end.max(self.end), ..self } } else { self }
    }

    /// The empty span before this one, for an insertion.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span after this one, for an insertion.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// An empty span overlaps one that it lies inside of.
    pub fn overlaps(self, other: Span) -> bool {
        self.file == other.file && self.start < other.end && other.start < self.end
    }
}

/// Both start at 1. Columns count Unicode scalar values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct SourceFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    /// Without its byte order mark.
    pub text: &'a str,
    line_starts: OnceLock<Vec<usize>>,
    /// The characters before each block, so that a column on a line of megabytes costs no count of them all.
    block_starts: OnceLock<Vec<usize>>,
}

const BLOCK_BYTES: usize = 4_096;

fn count_characters(bytes: &[u8]) -> usize {
    let continues_one = |byte: &&u8| *byte & 0xC0 == 0x80;
    bytes.len() - bytes.iter().filter(continues_one).count()
}

impl<'a> SourceFile<'a> {
    /// The first line, for what is said of the file as a whole.
    pub fn head(&self) -> Span {
        Span::new(self.id, 0..memchr::memchr2(b'\n', b'\r', self.text.as_bytes()).unwrap_or(self.text.len()))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let (index, start) = self.line_at(offset);
        let count = |n: usize| u32::try_from(n + 1).unwrap_or(u32::MAX);
        let columns = if offset - start <= BLOCK_BYTES {
            self.text[start..offset].chars().count()
        } else {
            self.characters_before(offset) - self.characters_before(start)
        };
        Position { line: count(index), column: count(columns) }
    }

    /// The inverse of [`Self::position`].
    pub fn offset(&self, position: Position) -> usize {
        let index = |number: u32| (number as usize).saturating_sub(1);
        let mut start = self.line_starts().get(index(position.line)).copied().unwrap_or(self.text.len());
        let mut columns = index(position.column);
        if columns > BLOCK_BYTES {
            let wanted = self.characters_before(start) + columns;
            let block = self.block_starts().partition_point(|&before| before <= wanted) - 1;
            start = self.text.ceil_char_boundary(block * BLOCK_BYTES);
            columns = wanted - self.block_starts()[block];
        }
        self.text[start..].char_indices().nth(columns).map_or(self.text.len(), |(at, _)| start + at)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK_BYTES;
        self.block_starts()[block] + count_characters(&self.text.as_bytes()[block * BLOCK_BYTES..offset])
    }

    fn block_starts(&self) -> &[usize] {
        self.block_starts.get_or_init(|| {
            let mut starts = vec![0];
            for block in self.text.as_bytes().chunks_exact(BLOCK_BYTES) {
                starts.push(starts[starts.len() - 1] + count_characters(block));
            }
            starts
        })
    }

    /// The line that holds `offset`, without its line break.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let (index, start) = self.line_at(offset);
        let end = self.line_starts().get(index + 1).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    /// The line break that the file uses, for edits that add lines.
    pub fn newline(&self) -> &'static str {
        if self.text[self.line_around(0).end..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts();
        let index = starts.partition_point(|&start| start <= offset) - 1;
        (index, starts[index])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }
}

#[derive(Debug)]
pub struct Files<'a> {
    files: Vec<SourceFile<'a>>,
    by_path: FxHashMap<String, FileId>,
    by_name: FxHashMap<&'a str, Vec<FileId>>,
    /// They can be read by their ids, but are never found by a path.
    previous: Option<&'a Files<'a>>,
}

impl<'a> Files<'a> {
    /// Takes pairs of path and text.
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::numbered(0, files)
    }

    /// The files of the deployment as it stands.
    pub fn previous(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::numbered(FileId::PREVIOUS, files)
    }

    pub fn after(self, previous: &'a Files<'a>) -> Self {
        Self { previous: Some(previous), ..self }
    }

    fn numbered(first: u32, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files: Vec<_> = (first..)
            .zip(files)
            .map(|(index, (path, text))| SourceFile {
                id: FileId(index),
                path,
                text: text.trim_start_matches('\u{feff}'),
                line_starts: OnceLock::new(),
                block_starts: OnceLock::new(),
            })
            .collect();
        let by_path = files.iter().map(|file| (normalize(file.path), file.id)).collect();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for file in &files {
            by_name.entry(file_name(file.path)).or_default().push(file.id);
        }
        Self { files, by_path, by_name, previous: None }
    }

    pub fn get(&self, id: FileId) -> &SourceFile<'a> {
        &self.side_of(id)[id.index()]
    }

    /// Whether its side has no other file.
    pub fn is_alone(&self, id: FileId) -> bool {
        self.side_of(id).len() == 1
    }

    fn side_of(&self, id: FileId) -> &[SourceFile<'a>] {
        match self.previous {
            Some(previous) if id.is_previous() => &previous.files,
            _ => &self.files,
        }
    }

    pub fn all(&self) -> &[SourceFile<'a>] {
        &self.files
    }

    /// The file at a path from the request's root.
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(&normalize(path)).copied()
    }

    /// The file at a path from the folder of another.
    pub fn find_beside(&self, from: FileId, path: &str) -> Option<FileId> {
        self.find(&format!("{}/../{path}", self.get(from).path))
    }

    /// The file that a URL or a path means. A path that is written in `from` is looked for beside that first.
    /// `is_candidate` says which files a mere tail may stand for.
    pub fn locate(&self, from: Option<FileId>, url: &str, is_candidate: impl Fn(FileId) -> bool) -> Option<Located> {
        if let Some(from) = from
            && !url.contains("://")
            && let Some(file) = self.find_beside(from, url)
        {
            return Some(Located { file, is_by_tail: false });
        }
        let without_query = url.split('?').next().unwrap_or(url);
        Some(Located { file: self.find_by_tail(without_query, is_candidate)?, is_by_tail: true })
    }

    /// The file whose path shares the longest tail with the URL, counted in whole names, if no other shares as much.
    fn find_by_tail(&self, url: &str, is_candidate: impl Fn(FileId) -> bool) -> Option<FileId> {
        let candidates = self.by_name.get(file_name(url))?.iter().filter(|&&file| is_candidate(file));
        let scored: Vec<_> = candidates.map(|&file| (shared_names(self.get(file).path, url), file)).collect();
        let longest = scored.iter().map(|&(names, _)| names).max()?;
        let mut best = scored.iter().filter(|&&(names, _)| names == longest);
        match (best.next(), best.next()) {
            (Some(&(_, only)), None) => Some(only),
            _ => None,
        }
    }

    /// The shortest end of a file's path, in whole names, that no other file's path has.
    pub fn distinct_tail(&self, file: FileId) -> &'a str {
        let path = self.get(file).path;
        let namesakes = self.by_name.get(file_name(path)).into_iter().flatten().filter(|&&other| other != file);
        let shared = namesakes.map(|&other| shared_names(self.get(other).path, path)).max().unwrap_or(0);
        path.rmatch_indices(['/', '\\']).nth(shared).map_or(path, |(slash, _)| &path[slash + 1..])
    }

    /// The text as the user wrote it, quotes and all.
    pub fn text(&self, span: Span) -> &'a str {
        self.get(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The last place within `span` where `needle` is written. The last, since a tag comes first.
    pub fn narrow(&self, span: Span, needle: &str) -> Option<Span> {
        let start = span.range().start + self.text(span).rfind(needle)?;
        Some(Span::new(span.file, start..start + needle.len()))
    }

    /// What stands on the span's line before it.
    pub fn line_before(&self, span: Span) -> &'a str {
        let line = self.get(span.file).line_around(span.range().start);
        self.text(Span::new(span.file, line.start..span.range().start))
    }
}

/// How many names two paths have in common at their ends.
fn shared_names(a: &str, b: &str) -> usize {
    a.rsplit(['/', '\\']).zip(b.rsplit(['/', '\\'])).take_while(|(ours, theirs)| ours == theirs).count()
}

#[derive(Clone, Copy, Debug)]
pub struct Located {
    pub file: FileId,
    /// Only the end of the URL fits it, so it may be a namesake.
    pub is_by_tail: bool,
}
