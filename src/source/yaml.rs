//! YAML into the tree: short forms become long ones, and aliases and merge keys are expanded.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::{
    Document, Entry, Kind, Node, ParseError, Quirk, ScalarType, Span, Syntax, SyntaxError, scalar, yaml_dialect,
    yaml_errors,
};
use crate::budget::Refusal;

/// The functions that have a short form.
pub const LONG_NAMES: [&str; 27] = [
    "Ref",
    "Fn::Sub",
    "Fn::GetAtt",
    "Fn::If",
    "Fn::Equals",
    "Fn::Not",
    "Fn::Join",
    "Fn::Select",
    "Fn::FindInMap",
    "Condition",
    "Fn::And",
    "Fn::Or",
    "Fn::Split",
    "Fn::ImportValue",
    "Fn::GetAZs",
    "Fn::Base64",
    "Fn::Cidr",
    "Fn::Transform",
    "Fn::GetStackOutput",
    "Fn::Length",
    "Fn::ToJsonString",
    "Fn::Contains",
    "Fn::EachMemberEquals",
    "Fn::EachMemberIn",
    "Fn::RefAll",
    "Fn::ValueOf",
    "Fn::ValueOfAll",
];

/// A long text repeated through aliases costs later layers as much as many values do.
const BYTES_PER_NODE: usize = 64;

pub fn parse<'a>(text: &'a str, builder: Builder<'a, '_>) -> Result<Document<'a>, ParseError> {
    let second = builder.fresh();
    let mut reader = YamlReader::new(text, text, builder);
    let mut root = reader.document();
    if reader.met_yaml_1_1 {
        let respelt = yaml_dialect::respell(text, second.budget).map_err(ParseError::Refused)?;
        reader = YamlReader::new(text, second.arena.alloc_str(&respelt), second);
        root = reader.document();
    }
    Ok(reader.builder.finish(root?))
}

/// An anchored value, with the size that each alias of it adds.
#[derive(Clone, Copy)]
struct Anchor<'a> {
    node: Node<'a>,
    nodes: usize,
    height: usize,
}

type Marked<'a> = (Event<'a>, granit_parser::Span);

struct YamlReader<'a, 'b> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    builder: Builder<'a, 'b>,
    anchors: FxHashMap<usize, Anchor<'a>>,
    nodes: usize,
    aliased_nodes: usize,
    deepest: usize,
    /// Where the last value ended. A block collection's own end lies past trailing comments.
    end: usize,
    met_yaml_1_1: bool,
}

impl<'a, 'b> YamlReader<'a, 'b> {
    /// The parser reads `respelt`, which is as long as `text`.
    fn new(text: &'a str, respelt: &'a str, builder: Builder<'a, 'b>) -> Self {
        let parser = Parser::new_from_str_with_options(respelt, yaml_dialect::options(builder.budget));
        let anchors = FxHashMap::default();
        Self { text, parser, builder, anchors, nodes: 0, aliased_nodes: 0, deepest: 0, end: 0, met_yaml_1_1: false }
    }

    fn document(&mut self) -> Result<Node<'a>, ParseError> {
        let mut root = Node::new(Kind::Null, self.builder.span(0..0));
        loop {
            let event = self.next()?;
            if matches!(event.0, Event::StreamEnd { .. }) {
                return Ok(root);
            }
            if event.0.is_node() {
                let node = self.node(event, 0)?;
                if root.is_null() {
                    root = node;
                } else if !node.is_null() {
                    self.builder
                        .quirks
                        .push(Quirk::ExtraDocument(node.entries().first().map_or(node.span, |entry| entry.key_span)));
                }
            }
        }
    }

    /// An event is large, and is copied once for each call that it is returned from.
    #[inline(always)]
    fn next(&mut self) -> Result<Marked<'a>, ParseError> {
        match self.parser.next_event() {
            Some(Ok(event)) => Ok(event),
            Some(Err(error)) => Err(self.failure(&error)),
            None => Err(self.error(self.end..self.end, "the file ends too early".to_owned(), None)),
        }
    }

    #[cold]
    fn failure(&mut self, error: &ScanError) -> ParseError {
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return self.builder.too_deep();
        }
        self.met_yaml_1_1 = yaml_dialect::is_yaml_1_1(error);
        let (range, message, help) = yaml_errors::describe(error, self.text);
        self.error(range, message, help)
    }

    fn error(&self, range: Range<usize>, message: String, help: Option<&'static str>) -> ParseError {
        ParseError::Syntax(SyntaxError { syntax: Syntax::Yaml, span: self.builder.span(range), message, help })
    }

    fn node(&mut self, (event, place): Marked<'a>, depth: usize) -> Result<Node<'a>, ParseError> {
        let range = place.byte_range().unwrap_or(self.end..self.end);
        let (nodes_before, deepest_before) = (self.nodes, std::mem::replace(&mut self.deepest, depth));
        self.nodes += 1;
        let (node, anchor_id, tag) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (self.scalar(value, style, tag.as_deref(), range), anchor_id, tag)
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                (self.list(style, range.start, depth + 1)?, anchor_id, tag)
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                (self.map(style, range.start, depth + 1)?, anchor_id, tag)
            }
            Event::Alias { anchor_id, .. } => (self.alias(anchor_id, range, depth)?, 0, None),
            _ => return Err(self.error(range, "a value is missing here".to_owned(), None)),
        };
        let node = match (tag, place.tag_span().and_then(|tag| tag.byte_range())) {
            (Some(tag), Some(tag_range)) => self.tagged(node, &tag, tag_range),
            _ => node,
        };
        if anchor_id != 0 {
            self.anchors
                .insert(anchor_id, Anchor { node, nodes: self.nodes - nodes_before, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn scalar(&mut self, value: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>, range: Range<usize>) -> Node<'a> {
        let written = self.text.get(range.clone()).unwrap_or_default();
        let is_plain = matches!(style, ScalarStyle::Plain { .. });
        if is_plain && (written.is_empty() || (value == "~" && written != "~")) {
            let span = self.builder.span(self.end..self.end);
            return if tag.is_some() { Node::string("", span) } else { Node::new(Kind::Null, span) };
        }
        let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
        let start = if is_block { self.block_indicator(range.start) } else { range.start };
        self.end = start + self.text.get(start..range.end).unwrap_or_default().trim_end().len();
        let span = self.builder.span(start..self.end);
        let text = if written == "-" && is_plain { written } else { self.builder.keep(value) };
        self.nodes += text.len() / BYTES_PER_NODE;
        let is_resolved = match tag {
            Some(tag) => matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")),
            None => is_plain,
        };
        if !is_resolved {
            return Node::string(text, span);
        }
        if scalar::has_leading_zero(text) {
            self.builder.quirks.push(Quirk::LeadingZero(span));
        }
        Node::new(scalar::resolve(self.builder.arena, text), span)
    }

    /// The parser starts a block scalar at its text, a line or more below its `|` or `>`.
    fn block_indicator(&self, start: usize) -> usize {
        let gap = self.text.get(self.end..start).unwrap_or_default().trim_end();
        let header = gap.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        gap[header..].find(['|', '>']).map_or(start, |at| self.end + header + at)
    }

    fn list(&mut self, style: StructureStyle, start: usize, depth: usize) -> Result<Node<'a>, ParseError> {
        self.builder.check_depth(depth)?;
        let first = self.builder.items.len();
        let start = if style == StructureStyle::Flow { start } else { self.first_dash(start) };
        self.end = self.end.max(start);
        while let Some(event) = self.member(style)? {
            let item = self.node(event, depth)?;
            self.builder.items.push(item);
        }
        Ok(self.builder.close_list(first, self.builder.span(start..self.end)))
    }

    /// The parser starts a list that is level with its key after the dash.
    fn first_dash(&self, start: usize) -> usize {
        let after_key = self.text.get(self.end..start).filter(|gap| gap.trim_start().starts_with(':'));
        let line = after_key.and_then(|gap| gap.rsplit_once(['\n', '\r'])).map_or("", |(_, line)| line);
        start - line.trim_start().len()
    }

    fn map(&mut self, style: StructureStyle, start: usize, depth: usize) -> Result<Node<'a>, ParseError> {
        self.builder.check_depth(depth)?;
        let first = self.builder.entries.len();
        let mut merged = Vec::new();
        while let Some(event) = self.member(style)? {
            let (key, key_span) = self.key(event)?;
            let (event, quirks_before) = (self.next()?, self.builder.quirks.len());
            let mut value = self.node(event, depth)?;
            if value.is_null() && value.span.range().is_empty() {
                value.span = key_span;
            }
            if key == "<<" && value.one_or_many().iter().all(|source| source.as_map().is_some()) {
                // The merge and its aliases are one thing to mend.
                let within = self.builder.quirks.split_off(quirks_before);
                self.builder.quirks.extend(within.into_iter().filter(|quirk| !matches!(quirk, Quirk::Alias(_))));
                self.builder.quirks.push(Quirk::MergeKey(key_span.to(self.builder.span(self.end..self.end))));
                merged.extend(value.one_or_many().iter().flat_map(Node::entries));
            } else {
                self.builder.entries.push(Entry { key, key_span, value });
            }
        }
        if !merged.is_empty() {
            let mut present: FxHashSet<_> = self.builder.entries[first..].iter().map(|entry| entry.key).collect();
            self.builder.entries.extend(merged.into_iter().filter(|entry: &&Entry| present.insert(entry.key)));
        }
        Ok(self.builder.close_map(first, self.builder.span(start..self.end)))
    }

    /// The event that opens a collection's next member, or none at its end.
    #[inline(always)]
    fn member(&mut self, style: StructureStyle) -> Result<Option<Marked<'a>>, ParseError> {
        let (event, place) = self.next()?;
        if !matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
            self.builder.check_room()?;
            return Ok(Some((event, place)));
        }
        let closing = place.byte_range().filter(|range| style == StructureStyle::Flow && !range.is_empty());
        self.end = closing.map_or(self.end, |range| range.start + 1);
        Ok(None)
    }

    fn key(&mut self, (event, place): Marked<'a>) -> Result<(&'a str, Span), ParseError> {
        let range = place.byte_range().unwrap_or(self.end..self.end);
        let span = self.builder.span(range.clone());
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } if tag.as_ref().is_none_or(|tag| !tag.is_custom()) => {
                self.end = range.end;
                let key = self.builder.keep(value);
                let nodes = 1 + key.len() / BYTES_PER_NODE;
                self.nodes += nodes - 1;
                if matches!(style, ScalarStyle::Plain { .. }) && tag.is_none() {
                    match scalar::resolve(self.builder.arena, key) {
                        _ if scalar::has_leading_zero(key) => self.builder.quirks.push(Quirk::LeadingZero(span)),
                        Kind::Scalar(scalar) if scalar.ty == ScalarType::String => {}
                        Kind::Scalar(scalar) => {
                            self.builder.quirks.push(Quirk::UntextualKey { key, span, ty: Some(scalar.ty) })
                        }
                        _ => self.builder.quirks.push(Quirk::UntextualKey { key, span, ty: None }),
                    }
                }
                if anchor_id != 0 {
                    self.anchors.insert(anchor_id, Anchor { node: Node::string(key, span), nodes, height: 0 });
                }
                Ok((key, span))
            }
            Event::Alias { anchor_id, .. }
                if self.anchors.get(&anchor_id).is_some_and(|anchor| anchor.node.text().is_some()) =>
            {
                Ok((self.alias(anchor_id, range, 0)?.text().unwrap_or_default(), span))
            }
            _ => {
                let help = "A key is plain text: to build one, write its whole map as JSON in an `Fn::Sub`. A value that starts with `{{` needs quotes; a placeholder must be filled in before the template is checked.";
                Err(self.error(range, SyntaxError::KEY_NOT_TEXT.to_owned(), Some(help)))
            }
        }
    }

    fn alias(&mut self, anchor_id: usize, range: Range<usize>, depth: usize) -> Result<Node<'a>, ParseError> {
        let Some(&anchor) = self.anchors.get(&anchor_id) else {
            return Err(self.error(range, "this alias stands inside the value that it names".to_owned(), None));
        };
        self.deepest = depth + anchor.height;
        self.builder.check_depth(self.deepest)?;
        self.nodes += anchor.nodes;
        self.aliased_nodes += anchor.nodes;
        let most = self.builder.budget.limits.alias_nodes;
        if self.aliased_nodes > most {
            return Err(ParseError::Refused(Refusal::Limit {
                limit: "alias_nodes",
                detail: format!("YAML aliases expand to more than {most} values"),
            }));
        }
        self.end = range.end;
        self.builder.quirks.push(Quirk::Alias(self.builder.span(range)));
        self.builder.aliased.push(anchor.node.span);
        Ok(anchor.node)
    }

    fn tagged(&mut self, mut value: Node<'a>, tag: &Tag, tag_range: Range<usize>) -> Node<'a> {
        if matches!(tag.core_suffix(), Some("str" | "int" | "float" | "bool" | "null" | "seq" | "map")) {
            return value;
        }
        let written = self.text.get(tag_range.clone()).unwrap_or_default();
        let key_span = self.builder.span(tag_range.clone());
        if self.end < tag_range.end {
            self.end = tag_range.end;
            value.span = key_span;
        }
        let span = self.builder.span(tag_range.start..self.end);
        match long_name(written) {
            Some(key) => Node::map(self.builder.arena, &[Entry { key, key_span, value }], span),
            None if written == "!" => value,
            None => {
                self.builder.quirks.push(Quirk::UnknownTag { tag: written, span: key_span });
                Node::opaque(span)
            }
        }
    }
}

fn long_name(tag: &str) -> Option<&'static str> {
    let short = tag.strip_prefix('!')?;
    LONG_NAMES.into_iter().find(|long| long.strip_prefix("Fn::").unwrap_or(long) == short)
}
