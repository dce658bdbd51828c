//! One environment's `parameter_overrides`, with the files that it includes.

use rustc_hash::FxHashMap;

use super::{check_yaml, scalars, words};
use crate::budget::{Budget, Refusal};
use crate::catalogue::Severity;
use crate::inputs::Discovery;
use crate::inputs::parameters::reader::ValuesReader;
use crate::inputs::parameters::{self, Unreadable};
use crate::inputs::plan::{Argument, ArgumentValue};
use crate::inputs::role::Role;
use crate::report::FileKind;
use crate::source::{Document, Entry, FileId, Kind, Node};

const EXTENSIONS: [&str; 3] = [".toml", ".yaml", ".yml"];
const DEEPEST_INCLUDE: usize = 16;
/// What reading a value costs, beside its text.
const BYTES_PER_VALUE: usize = 256;

/// What the environments of one samconfig share.
pub struct Shared<'a> {
    config: FileId,
    parsed: FxHashMap<FileId, Result<Document<'a>, Unreadable>>,
    /// Aliases and includes have the same text read many times.
    bytes_left: usize,
}

impl Shared<'_> {
    pub fn new(config: FileId, budget: &Budget) -> Self {
        Self { config, parsed: FxHashMap::default(), bytes_left: budget.limits.evaluation_bytes }
    }
}

pub struct Overrides<'o, 'a, 'r> {
    discovery: &'o mut Discovery<'a, 'r>,
    reader: &'o mut ValuesReader<'a, 'r>,
    shared: &'o mut Shared<'a>,
    /// The included files that are being read, outermost first.
    open: Vec<FileId>,
    /// Of lists and maps, through all those files.
    depth: usize,
}

impl<'o, 'a, 'r> Overrides<'o, 'a, 'r> {
    pub fn new(
        discovery: &'o mut Discovery<'a, 'r>,
        reader: &'o mut ValuesReader<'a, 'r>,
        shared: &'o mut Shared<'a>,
    ) -> Self {
        Self { discovery, reader, shared, open: Vec::new(), depth: 0 }
    }

    /// SAM takes the quotes off its values once more for each file or `$include` that they come through.
    pub fn read(&mut self, overrides: &Node<'a>) -> Result<(), Refusal> {
        let first = self.reader.set.call.arguments.len();
        if overrides.text() != Some("") {
            self.item(overrides)?;
        }
        for index in first..self.reader.set.call.arguments.len() {
            let arena = self.discovery.arena;
            let argument = &mut self.reader.set.call.arguments[index];
            argument.name = words::unquote(arena, argument.name);
            if let ArgumentValue::Text(text) = argument.value {
                argument.value = ArgumentValue::Text(words::unquote(arena, text));
                self.spend(text.len())?;
            }
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        let Some(left) = self.shared.bytes_left.checked_sub(bytes + BYTES_PER_VALUE) else {
            let (path, most) =
                (self.discovery.files.get(self.shared.config).path, self.discovery.budget.limits.evaluation_bytes);
            let detail = format!("the overrides of `{path}` take more than {most} bytes to read");
            return Err(Refusal::Limit { limit: "evaluation_bytes", detail });
        };
        self.shared.bytes_left = left;
        self.discovery.budget.proceed()
    }

    fn item(&mut self, item: &Node<'a>) -> Result<(), Refusal> {
        // Tracing a string takes several times its size.
        self.spend(item.text().map_or(0, |text| 8 * text.len()))?;
        self.depth += 1;
        match item.kind {
            _ if self.depth > self.discovery.budget.limits.nesting => {
                self.give_up(item, "this is nested too deep to read")
            }
            Kind::Scalar(scalar) => match scalar.text.strip_prefix("file://") {
                Some(path) => self.include(item, path)?,
                None => words::read(self.reader, item),
            },
            Kind::List(items) => items.iter().try_for_each(|item| self.item(item))?,
            Kind::Map(_) if item.get("ParameterKey").is_some() && item.get("ParameterValue").is_some() => {
                self.reader
                    .lost(item.span, "SAM takes `ParameterKey` and `ParameterValue` for names, and drops this value")
                    .help("Write the entry as `Name: value`.")
                    .at_most(Severity::Warning);
            }
            Kind::Map(entries) => entries.iter().try_for_each(|entry| self.entry(entry))?,
            Kind::Opaque => self.give_up(item, "this value has a tag"),
            Kind::Null => {}
        }
        self.depth -= 1;
        Ok(())
    }

    fn entry(&mut self, entry: &Entry<'a>) -> Result<(), Refusal> {
        if entry.key == "$include" && !entry.value.is_null() {
            if entry.value.as_map().is_some() {
                self.reader.lost(entry.value.span, "SAM takes only a string or a list for `$include`");
                return Ok(());
            }
            return self.read(&entry.value);
        }
        self.spend(entry.value.one_or_many().iter().map(|item| item.text().map_or(0, str::len) + 16).sum())?;
        let (text, surprise) = scalars::sent(self.discovery.arena, &entry.value, self.discovery.files);
        let value = text.map_or(ArgumentValue::Unknown, ArgumentValue::Text);
        let argument = Argument::new(entry.key, entry.key_span, value, entry.value.span);
        self.reader.add(Argument { surprise, ..argument }, entry.key_span);
        Ok(())
    }

    fn include(&mut self, item: &Node<'a>, path: &str) -> Result<(), Refusal> {
        if !EXTENSIONS.iter().any(|extension| path.ends_with(extension)) {
            self.reader
                .fault(item.span, "SAM includes only files whose names end in `.toml`, `.yaml` or `.yml`")
                .help("Write the values as a map of names in one of those.");
            return Ok(());
        }
        let file = match self.discovery.find_from(item.span.file, path) {
            Some(file) if self.discovery.role(file) != Role::Template && self.open.len() < DEEPEST_INCLUDE => file,
            _ => {
                self.give_up(item, "this file could not be included");
                return Ok(());
            }
        };
        if self.open.contains(&file) {
            self.reader.fault(item.span, "SAM refuses files that include each other").help("Break the circle here.");
            return Ok(());
        }
        self.discovery.absorb(file, FileKind::Parameters);
        if !self.shared.parsed.contains_key(&file) {
            let parsed = parameters::parse(self.discovery, self.discovery.files.get(file))?;
            parsed.iter().for_each(|document| check_yaml(self.reader, &document.quirks));
            self.shared.parsed.insert(file, parsed);
        }
        match self.shared.parsed[&file].as_ref().map(|document| document.root) {
            Ok(root) => {
                self.open.push(file);
                self.read(&root)?;
                self.open.pop();
            }
            Err(unreadable) => self.reader.unreadable(unreadable.clone()),
        }
        Ok(())
    }

    /// What cannot be read may override anything before it.
    fn give_up(&mut self, item: &Node, reason: &str) {
        self.discovery.sink.unchecked(item.span, format!("{reason}, so the values before it are unknown"));
        self.reader.set.call.arguments.iter_mut().for_each(|earlier| earlier.value = ArgumentValue::Unknown);
    }
}
