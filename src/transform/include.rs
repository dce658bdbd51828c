//! Which of the request's files an `AWS::Include` means.

use super::INCLUDE;
use crate::source::{FileId, Files, Node};

/// The files that a template or snippet includes directly.
pub fn included_files(root: &Node, files: &Files) -> Vec<FileId> {
    let mut found = Vec::new();
    if files.get(root.span.file).text.contains(INCLUDE) {
        root.any(&mut |node| {
            if node.get("Name").and_then(Node::text) == Some(INCLUDE) {
                found.extend(node.dig(&["Parameters", "Location"]).and_then(|location| find(location, root, files)));
            }
            false
        });
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The file at a relative path, or else the only one whose path best fits the end of the location.
pub fn find(location: &Node, root: &Node, files: &Files) -> Option<FileId> {
    let (from, text) = (location.span.file, ending(location, root)?);
    let beside = location.text().and_then(|path| files.find_beside(from, path));
    beside.or_else(|| files.find_by_tail(text, |file| file != from && file != root.span.file))
}

/// How the location ends, with any `Fn::Sub` variables as they are written.
pub fn ending<'a>(location: &Node<'a>, root: &Node<'a>) -> Option<&'a str> {
    let Some(function) = location.as_function() else { return location.text() };
    match function.key {
        "Fn::Sub" => function.value.one_or_many().first()?.text(),
        "Fn::Join" => ending(function.value.items().get(1)?.items().last()?, root),
        "Ref" => {
            let parameter = root.dig(&["Parameters", function.value.text()?])?;
            parameter.get("Default").filter(|_| !super::constant::is_hidden(parameter))?.text()
        }
        _ => None,
    }
}
