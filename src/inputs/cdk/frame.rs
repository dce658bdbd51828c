//! The lines of a stack trace, as Node and jsii's hosts write them.

use crate::source::{Node, file_name};

const LONGEST_FRAME: usize = 1_024;
const MOST_FRAMES: usize = 100;

const EXTENSIONS: [&str; 14] =
    ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "py", "java", "kt", "go", "cs", "fs"];
/// Where package managers put libraries: right in a project's own folder, or anywhere.
pub const PROJECT_LIBRARY_FOLDERS: [&str; 3] = ["node_modules", ".venv", ".yarn"];
const OTHER_LIBRARY_FOLDERS: [&str; 5] = ["site-packages", "dist-packages", "aws-cdk-lib", "@aws-cdk", ".nuget"];
/// The starts of the names of what jsii unpacks, and of Python's own library.
const RUNTIME_NAMES: [&str; 4] = ["jsii-kernel", "jsii-runtime", "jsii-java-runtime", "python3."];
/// Java names a frame's class, and of its file no more than the last name.
const LIBRARY_FUNCTIONS: [&str; 13] = [
    "software.amazon.",
    "software.constructs.",
    "io.github.cdklabs.",
    "java.",
    "jdk.",
    "sun.",
    "kotlin.",
    "org.apache.maven.",
    "org.codehaus.",
    "org.gradle.",
    "org.junit.",
    "Amazon.",
    "runtime.",
];

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub function: &'a str,
    /// As the machine that synthesised knew it.
    pub path: &'a str,
    pub line: u32,
    /// 1 where the language records none.
    pub column: u32,
}

impl<'a> Frame<'a> {
    /// Reads `name (path:line:column)`, in which the name and the column may be missing.
    pub fn parse(text: &'a str) -> Option<Self> {
        if text.len() > LONGEST_FRAME {
            return None;
        }
        let text = text.trim();
        let text = text.strip_prefix("at ").unwrap_or(text);
        let (function, place) = text.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", text));
        let (rest, last) = split_number(place)?;
        let (path, line, column) = match split_number(rest) {
            Some((path, line)) => (path, line, last.max(1)),
            None => (rest, last, 1),
        };
        let path = path.strip_prefix("async ").unwrap_or(path);
        let path = path.strip_prefix("file://").unwrap_or(path);
        if line == 0 { None } else { Some(Self { function, path, line, column }) }
    }

    pub fn is_absolute(&self) -> bool {
        is_absolute(self.path)
    }

    /// False for the CDK, any other library, Node and jsii.
    pub fn may_be_users(&self) -> bool {
        let is_source = file_name(self.path).rsplit_once('.').is_some_and(|(_, it)| EXTENSIONS.contains(&it));
        let is_library = |name: &str| {
            PROJECT_LIBRARY_FOLDERS.contains(&name)
                || OTHER_LIBRARY_FOLDERS.contains(&name)
                || RUNTIME_NAMES.iter().any(|start| name.starts_with(start))
        };
        let is_node =
            self.path.starts_with("internal/") || (self.path.ends_with(".js") && names(self.path).count() == 1);
        // jsii's kernel runs from a temporary folder of any name.
        let is_kernel = names(self.path).rev().take(2).eq(["program.js", "lib"]);
        // `node:fs`, a URL, or code that `eval` made.
        let is_no_file = self.path.match_indices(':').any(|(at, _)| at > 2);
        let is_foreign = is_node
            || is_kernel
            || is_no_file
            || names(self.path).any(is_library)
            || self.path.contains("/pkg/mod/")
            || LIBRARY_FUNCTIONS.iter().any(|start| self.function.starts_with(start));
        is_source && !is_foreign
    }
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':')
}

pub fn names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."))
}

/// The frames of a trace, the innermost first. They end at synthesis, as the line that calls `app.synth()` says
/// nothing of what the CDK then makes.
pub fn frames<'a>(trace: &Node<'a>) -> impl Iterator<Item = Frame<'a>> + use<'a> {
    let is_synthesis = |line: &str| ["App.synth ", "Stage.synth "].iter().any(|call| line.contains(call));
    let lines = trace.items().iter().take(MOST_FRAMES).filter_map(Node::text);
    lines.take_while(move |line| !is_synthesis(line)).filter_map(Frame::parse)
}
