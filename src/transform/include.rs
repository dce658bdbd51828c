//! Which of the request's files an `AWS::Include` means.

use super::{INCLUDE, MACRO_CALL};
use crate::source::{FileId, Files, Folders, Located, Node, compare_folders};

/// The `Location` of one `AWS::Include`.
#[derive(Clone, Copy)]
pub struct Include<'a> {
    pub location: Node<'a>,
    /// It stands at the top level, so its snippet holds sections.
    pub adds_sections: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Snippet {
    pub file: FileId,
    /// It has the location's last name, but lies in other folders than the location names.
    pub is_guess: bool,
}

/// The includes that a template or a snippet calls directly.
pub fn includes<'a>(root: &Node<'a>) -> Vec<Include<'a>> {
    let mut found = Vec::new();
    let mut add = |calls: Option<&Node<'a>>, adds_sections| {
        for call in calls.map(Node::one_or_many).unwrap_or_default() {
            if call.get("Name").and_then(Node::text) == Some(INCLUDE) {
                found
                    .extend(call.dig(&["Parameters", "Location"]).map(|&location| Include { location, adds_sections }));
            }
        }
    };
    add(root.get("Transform"), true);
    root.any(&mut |node| {
        add(node.get(MACRO_CALL), std::ptr::eq(node, root));
        false
    });
    found
}

impl<'a> Include<'a> {
    /// The file at a relative path, or else the only one whose path best fits the end of the location.
    /// `template_in` gives the tree of a file that reads as a template.
    pub fn find(
        &self,
        root: &Node<'a>,
        files: &Files,
        template_in: &dyn Fn(FileId) -> Option<Node<'a>>,
    ) -> Option<Snippet> {
        let (from, text) = (self.location.span.file, ending(&self.location, root)?);
        // A whole template that shares the snippet's name is a namesake.
        let is_whole = |other: Node| {
            other.get("AWSTemplateFormatVersion").is_some() || (!self.adds_sections && other.get("Resources").is_some())
        };
        let may_be_snippet = |file| file != from && file != root.span.file && !template_in(file).is_some_and(is_whole);
        let Located { file, is_by_tail } = files.locate(self.location.text().and(Some(from)), text, may_be_snippet)?;
        let known_end = text.rsplit('}').next().unwrap_or(text);
        let folders = compare_folders(known_end, files.get(file).path, files.get(from).path);
        Some(Snippet { file, is_guess: is_by_tail && folders == Folders::Differ })
    }
}

/// How a location or a URL ends, with any `Fn::Sub` variables as they are written.
pub fn ending<'a>(location: &Node<'a>, root: &Node<'a>) -> Option<&'a str> {
    let Some(function) = location.as_function() else { return location.text() };
    match function.key {
        "Fn::Sub" => function.value.one_or_many().first()?.text(),
        "Fn::Join" => ending(function.value.items().get(1)?.items().last()?, root),
        "Ref" => {
            let parameter = root.dig(&["Parameters", function.value.text()?])?;
            if super::constant::is_hidden(parameter) { None } else { parameter.get("Default")?.text() }
        }
        _ => None,
    }
}
