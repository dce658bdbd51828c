//! `Fn::Transform`: snippets are pasted in, and what any other macro could change becomes opaque.

use rustc_hash::{FxHashMap, FxHashSet};

use super::include::{self, Include, Snippet};
use super::rewrite::{Allowance, map_of, with_children};
use super::section::{self, MALFORMED_TRANSFORM, MacroCall};
use super::{Context, Expansion, INCLUDE, MACRO_CALL, Reading};
use crate::budget::Refusal;
use crate::catalogue::{coded, rule};
use crate::source::{self, Entry, FileId, Kind, Node, ParseError, Span};
use crate::words::quote;

const REFERENCE: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/transform-aws-include.html";

rule!(NESTED_INCLUDE {
    id: "nested-include",
    constraint: ("no-cycle", documented(REFERENCE)),
    category: Transform,
    summary: "An included snippet uses `AWS::Include` itself.",
    explanation: "CloudFormation does not run the macros in a macro's result. This is a warning, since a build step may paste the snippets in first, and an error where a snippet leads back to itself.",
    cure: "Paste the inner snippet into the outer one, or include both from the template.",
    sources: &[REFERENCE],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                Fn::Transform: {Name: AWS::Include, Parameters: {Location: queue.yaml}}
          === queue.yaml
          DelaySeconds: 5
        - Fn::Transform: {Name: AWS::Include, Parameters: {Location: queue.yaml}}
    ",
});

coded!(INCLUDE_IN_SNIPPET {
    rule: NESTED_INCLUDE,
    name: "no-include-in-snippet",
    evidence: documented(REFERENCE),
    severity: Warning,
    example: "
          Type: AWS::SQS::Queue
          Properties:
            Fn::Transform: {Name: AWS::Include, Parameters: {Location: queue.yaml}}
          === queue.yaml
        - Fn::Transform: {Name: AWS::Include, Parameters: {Location: delay.yaml}}
        + DelaySeconds: 5
          === delay.yaml
          DelaySeconds: 5
    ",
});

coded!(HAS_LOCATION {
    rule: MALFORMED_TRANSFORM,
    name: "include-has-location",
    evidence: documented(REFERENCE),
    help: "Give the snippet's S3 address as `Location` under `Parameters`.",
    example: r#"
          Type: AWS::SQS::Queue
          Properties:
        -   Fn::Transform: {Name: AWS::Include}
        +   Fn::Transform: {Name: AWS::Include, Parameters: {Location: "s3://shop/queue.yaml"}}
    "#,
});

coded!(LOCATION_IS_S3 {
    rule: MALFORMED_TRANSFORM,
    name: "include-location-is-s3",
    evidence: documented(REFERENCE),
    help: "Write `s3://bucket/key`, or a local path for packaging to upload.",
    example: r#"
          Type: AWS::SQS::Queue
          Properties:
        -   Fn::Transform: {Name: AWS::Include, Parameters: {Location: "https://example.com/queue.yaml"}}
        +   Fn::Transform: {Name: AWS::Include, Parameters: {Location: "s3://shop/queue.yaml"}}
    "#,
});

pub fn expand<'a>(expansion: &mut Expansion<'a>, cx: &Context<'a, '_>, allowance: &Allowance) -> Result<(), Refusal> {
    let root = expansion.root;
    let mut expander =
        Expander { expansion, cx, allowance, snippets: FxHashMap::default(), open_files: vec![root.span.file] };
    expander.expansion.root = expander.template(root)?;
    Ok(())
}

struct Expander<'a, 'e> {
    expansion: &'e mut Expansion<'a>,
    cx: &'e Context<'a, 'e>,
    allowance: &'e Allowance<'e>,
    /// None for a file that does not parse.
    snippets: FxHashMap<FileId, Option<Node<'a>>>,
    /// The template, and the snippets that are being pasted into it.
    open_files: Vec<FileId>,
}

impl<'a> Expander<'a, '_> {
    /// At the top level a macro reaches everything, so the sections stay and the whole is marked uncertain.
    fn template(&mut self, root: Node<'a>) -> Result<Node<'a>, Refusal> {
        let declared = root.get("Transform").map(Node::one_or_many).unwrap_or_default();
        let mut calls: Vec<_> = declared.iter().filter_map(declared_include).collect();
        if let Some(function) = root.get(MACRO_CALL) {
            let (includes, is_all) = self.includes(function);
            self.expansion.has_unknown_macro |= !is_all;
            calls.extend(includes);
        }
        let mut entries = self.siblings(root, 0)?;
        let mut is_root_open = root.is_open;
        for call in calls {
            match self.snippet(call, 0)? {
                Some(Node { kind: Kind::Map(sections), span, is_open }) => {
                    is_root_open |= is_open;
                    let is_whole = merge_sections(self.cx, &mut entries, sections);
                    if self.is_guess(span.file) {
                        self.expansion.has_unknown_macro = true;
                    } else if is_whole {
                        self.expansion.merged.push(span.file);
                    }
                }
                _ => self.expansion.has_unknown_macro = true,
            }
        }
        Ok(Node::map(self.cx.arena, &entries, root.span).open_if(is_root_open))
    }

    fn node(&mut self, key: Option<&str>, node: Node<'a>, depth: usize) -> Result<Node<'a>, Refusal> {
        if self.open_files.len() > 1 {
            self.allowance.spend(node.text().map_or(0, str::len))?;
            let most = self.cx.budget.limits.nesting;
            if depth > most {
                let detail = format!("with its snippets, the template is nested more than {most} deep");
                return Err(Refusal::Limit { limit: "nesting", detail });
            }
        }
        match node.entry(MACRO_CALL) {
            Some(function) => self.transformed(key, node, function, depth),
            None => with_children(self.cx.arena, node, |key, child| self.node(key, child, depth + 1)),
        }
    }

    fn transformed(
        &mut self,
        key: Option<&str>,
        map: Node<'a>,
        function: &Entry<'a>,
        depth: usize,
    ) -> Result<Node<'a>, Refusal> {
        let (calls, is_all) = self.includes(&function.value);
        if !is_all && self.cx.reading == Reading::Cautious {
            self.expansion.is_incomplete = true;
            return Ok(Node::opaque(map.span));
        }
        let (mut is_open, mut has_open_snippet) = (!is_all, false);
        let mut entries = self.siblings(map, depth)?;
        for &call in &calls {
            match self.snippet(call, depth)? {
                Some(snippet) if snippet.as_map().is_some() && self.is_guess(snippet.span.file) => {
                    merge(&mut entries, snippet.entries());
                    is_open = true;
                }
                Some(snippet) if entries.is_empty() && calls.len() == 1 && is_all => return Ok(snippet),
                Some(snippet) if snippet.as_map().is_some() => {
                    merge(&mut entries, snippet.entries());
                    has_open_snippet |= snippet.is_open;
                }
                Some(snippet) if !snippet.is_opaque() => {
                    let reason = format!("the snippet is {}, which cannot join the keys beside it", snippet.describe());
                    self.cx.sink.unchecked(call.span, reason);
                    is_open = true;
                }
                _ => is_open = true,
            }
        }
        self.expansion.is_incomplete |= is_open;
        // A call with nothing beside it stands for one unknown value, but for all of a resource's properties.
        let stands_for_value = entries.is_empty() && key != Some("Properties");
        if self.cx.reading == Reading::WrittenAlone && !stands_for_value {
            is_open = false;
        }
        Ok(map_of(self.cx.arena, &entries, is_open || has_open_snippet, map.span))
    }

    fn siblings(&mut self, map: Node<'a>, depth: usize) -> Result<Vec<Entry<'a>>, Refusal> {
        let siblings = map.entries().iter().filter(|entry| entry.key != MACRO_CALL);
        siblings
            .map(|entry| Ok(Entry { value: self.node(Some(entry.key), entry.value, depth + 1)?, ..*entry }))
            .collect()
    }

    fn is_guess(&self, file: FileId) -> bool {
        self.expansion.snippets.last().is_some_and(|last| last.file == file && last.is_guess)
    }

    /// The calls of `AWS::Include` in one `Fn::Transform`, and whether it has no others.
    fn includes(&mut self, function: &Node<'a>) -> (Vec<MacroCall<'a>>, bool) {
        let written = function.one_or_many();
        let mut calls: Vec<_> = written.iter().filter_map(|node| section::read_call(node, self.cx)).collect();
        self.expansion.transforms.extend(calls.iter().map(|call| (call.name, call.span)));
        if let Some(call) = calls.iter().find(|call| call.name != INCLUDE) {
            let reason = format!("macro {} runs only in AWS; the map that calls it was not judged", quote(call.name));
            self.cx.sink.unchecked(call.span, reason);
        }
        calls.retain(|call| call.name == INCLUDE);
        let is_all = calls.len() == written.len();
        (calls, is_all)
    }

    /// The included file's tree, expanded in turn. None if it cannot be had, which has then been said.
    fn snippet(&mut self, call: MacroCall<'a>, depth: usize) -> Result<Option<Node<'a>>, Refusal> {
        self.cx.budget.proceed()?;
        let Some((found @ Snippet { file, .. }, span)) = self.locate(call, depth == 0) else { return Ok(None) };
        let path = quote(self.cx.files.get(file).path);
        if self.open_files.contains(&file) {
            self.cx.sink.report(&NESTED_INCLUDE, span, format!("{path} includes itself"));
            return Ok(None);
        }
        if self.open_files.len() > 1 {
            let message = format!("{path} is included from a snippet, where CloudFormation runs no transform");
            self.cx.sink.report(&INCLUDE_IN_SNIPPET, span, message);
        }
        let Some(snippet) = self.parse(file)? else {
            self.cx.sink.unchecked(span, format!("{path} is empty or does not parse, so what it adds was not judged"));
            return Ok(None);
        };
        if found.is_guess {
            self.cx
                .sink
                .unchecked(span, format!("{path} may or may not be this snippet, so it draws warnings at most"));
        }
        self.open_files.push(file);
        // A chain of snippets recurses even where it nests no deeper.
        let expanded = self.node(None, snippet, depth + 1);
        self.open_files.pop();
        self.expansion.snippets.push(found);
        expanded.map(Some)
    }

    fn locate(&self, call: MacroCall<'a>, adds_sections: bool) -> Option<(Snippet, Span)> {
        let (root, sink) = (&self.expansion.root, self.cx.sink);
        let Some(location) = call.parameters.and_then(|parameters| parameters.get("Location")) else {
            sink.report(&HAS_LOCATION, call.span, "`AWS::Include` has no `Location`");
            return None;
        };
        if let Some(url) = location.text().filter(|url| url.starts_with("https://") || url.starts_with("http://")) {
            sink.report(
                &LOCATION_IS_S3,
                location.span,
                format!("the `Location` of `AWS::Include` is {}, but must be an S3 URI", quote(url)),
            );
            return None;
        }
        let file = Include { location: *location, adds_sections }.find(root, self.cx.files, self.cx.template_in);
        if file.is_none() {
            let name = include::ending(location, root).map_or("that is included here".to_owned(), quote);
            sink.unchecked(
                location.span,
                format!("the snippet {name} is not among the files; send it to have it judged"),
            );
        }
        Some((file?, location.span))
    }

    fn parse(&mut self, file: FileId) -> Result<Option<Node<'a>>, Refusal> {
        if let Some(&known) = self.snippets.get(&file) {
            return Ok(known);
        }
        let root = match source::parse_file(self.cx.arena, self.cx.files.get(file), self.cx.budget) {
            Ok(document) => {
                self.cx.sink.hide(&document.hidden, self.cx.files);
                Some(document.root).filter(|root| !root.is_null())
            }
            Err(ParseError::Syntax(_)) => None,
            Err(ParseError::Refused(refusal)) => return Err(refusal),
        };
        self.snippets.insert(file, root);
        Ok(root)
    }
}

fn declared_include<'a>(node: &Node<'a>) -> Option<MacroCall<'a>> {
    let name = node.get("Name").filter(|name| name.text() == Some(INCLUDE))?;
    Some(MacroCall {
        name: INCLUDE,
        span: name.span,
        parameters: Some(node.get("Parameters").filter(|node| node.as_map().is_some())?),
    })
}

/// A key that the map has already stays as it is. False if there was one.
fn merge<'a>(entries: &mut Vec<Entry<'a>>, added: &[Entry<'a>]) -> bool {
    let (present, count) = (entries.iter().map(|entry| entry.key).collect::<FxHashSet<_>>(), entries.len());
    entries.extend(added.iter().filter(|entry| !present.contains(entry.key)));
    entries.len() == count + added.len()
}

/// A section that both the template and the snippet have gets the entries of both. False if one of the snippet's is lost.
fn merge_sections<'a>(cx: &Context<'a, '_>, sections: &mut Vec<Entry<'a>>, added: &[Entry<'a>]) -> bool {
    let added_by_key: FxHashMap<_, _> = added.iter().map(|section| (section.key, section.value)).collect();
    let mut is_whole = true;
    for section in sections.iter_mut() {
        match (section.value.as_map(), added_by_key.get(section.key)) {
            (Some(own), Some(more)) => {
                let mut entries = own.to_vec();
                is_whole &= merge(&mut entries, more.entries());
                section.value = section.value.with_entries(cx.arena, &entries).open_if(more.is_open);
            }
            (None, Some(more)) => is_whole &= more.entries().is_empty(),
            (_, None) => {}
        }
    }
    merge(sections, added);
    is_whole
}
