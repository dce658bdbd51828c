//! Signs that another tool has yet to fill a template in. Scripts, state machines and dashboards use the same marks,
//! so one counts only by where it stands.

use super::role::Suspicion;
use crate::source::{Node, SourceFile, Span};

/// `${env:` is not among them, as PowerShell and OpenTelemetry read it too, and nor is `${aws:`, which IAM does.
const SERVERLESS_VARIABLES: [&str; 7] = ["${self:", "${opt:", "${sls:", "${file(", "${param:", "${ssm:", "${cf:"];
/// Under these keys a value is a program's text.
const SCRIPT_KEYS: [&str; 11] = [
    "UserData",
    "Fn::Base64",
    "Metadata",
    "Code",
    "InlineCode",
    "Content",
    "Data",
    "BuildSpec",
    "Command",
    "EntryPoint",
    "commands",
];
const JINJA_STATEMENTS: [&str; 17] = [
    "if", "elif", "else", "endif", "for", "endfor", "set", "include", "import", "from", "macro", "endmacro", "block",
    "endblock", "extends", "raw", "endraw",
];
/// What Sceptre, Ansible and Cookiecutter give their templates. Any other `{{ name }}` may be an SSM document's.
const JINJA_ROOTS: [&str; 5] = ["sceptre_user_data", "stack_group_config", "cookiecutter.", "lookup(", "hostvars["];

fn is_jinja_expression(inside: &str) -> bool {
    let inside = inside.split("}}").next().unwrap_or(inside).trim_start_matches(['-', ' ']);
    JINJA_ROOTS.iter().any(|root| inside.starts_with(root)) || inside.replace(' ', "").contains("|default(")
}

pub fn has_jinja_variable(root: &Node) -> bool {
    holds(root, |text| text.split("{{").skip(1).any(is_jinja_expression))
}

pub fn has_organization_binding(root: &Node) -> bool {
    let resources = root.get("Resources").map(Node::entries).unwrap_or_default();
    ["OrganizationBindings", "DefaultOrganizationBinding"].iter().any(|key| root.get(key).is_some())
        || resources.iter().any(|resource| resource.value.get("OrganizationBinding").is_some())
}

/// Whether a tree has a variable of the Serverless Framework, and none of the sections that its parts lack.
pub fn has_serverless_variable(root: &Node) -> bool {
    let is_variable = |text: &str| text.contains('$') && SERVERLESS_VARIABLES.iter().any(|name| text.contains(name));
    ["AWSTemplateFormatVersion", "Transform", "Parameters"].iter().all(|key| root.get(key).is_none())
        && ["Resources", "Outputs", "Conditions"]
            .iter()
            .filter_map(|key| root.get(key))
            .any(|it| holds(it, is_variable))
}

/// Only a value of one line, outside any script, counts.
fn holds(node: &Node, is_marked: fn(&str) -> bool) -> bool {
    let mut entries = node.entries().iter().filter(|entry| !SCRIPT_KEYS.contains(&entry.key));
    node.text().is_some_and(|text| is_marked(text) && !text.contains('\n'))
        || node.items().iter().any(|item| holds(item, is_marked))
        || entries.any(|entry| holds(&entry.value, is_marked))
}

/// The paths in the `${file(...)}` variables of a Serverless Framework service.
pub fn serverless_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split("${file(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.trim_matches(['"', '\'', ' '])))
}

/// The tool whose mark is why a template does not parse at `error`.
pub fn explains_error(file: &SourceFile, error: Span) -> Option<Suspicion> {
    let failing = failing_lines(file, error);
    if failing.iter().any(|line| has_statement(line) || after_bare(line, "{{").is_some_and(is_jinja_expression))
        || (has_bare(&failing, "{{") && file.text.lines().any(has_statement))
    {
        Some(Suspicion::Unfilled)
    } else if SERVERLESS_VARIABLES.iter().chain(&["${env:"]).any(|mark| has_bare(&failing, mark))
        && !file.text.contains("AWSTemplateFormatVersion")
    {
        Some(Suspicion::Serverless)
    } else {
        None
    }
}

/// Whether a parameter file does not parse because a value is yet to be filled in.
pub fn fails_at_placeholder(file: &SourceFile, error: Span) -> bool {
    let failing = failing_lines(file, error);
    ["{{", "{%", "%{", "${"].iter().any(|mark| has_bare(&failing, mark))
}

/// The line of an error and the one before, since a parser may notice late. Within a block of text no mark is to blame.
fn failing_lines<'a>(file: &SourceFile<'a>, error: Span) -> Vec<&'a str> {
    let above = &file.text[..file.line_around(error.range().start).end];
    let lines = || above.lines().rev().filter(|line| !line.trim().is_empty());
    let outside_text = (0..2).filter(|&skipped| !is_within_block_text(lines().skip(skipped)));
    outside_text.filter_map(|skipped| lines().nth(skipped)).collect()
}

/// Takes a line and those above it, nearest first.
fn is_within_block_text<'t>(mut lines: impl Iterator<Item = &'t str>) -> bool {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut least = lines.next().map_or(0, indentation);
    lines.any(|line| {
        let is_owner = indentation(line) < least;
        least = least.min(indentation(line));
        is_owner && line.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>'])
    })
}

fn has_bare(lines: &[&str], mark: &str) -> bool {
    lines.iter().any(|line| after_bare(line, mark).is_some_and(|rest| !rest.starts_with("resolve:")))
}

/// Whether a line has a statement of Jinja or a directive of Terraform, outside quotes.
fn has_statement(line: &str) -> bool {
    ["{%", "%{"].iter().filter_map(|mark| after_bare(line, mark)).any(|rest| {
        let word = rest.trim_start_matches(['-', '+', '~', ' ']).split(|c: char| !c.is_alphanumeric()).next();
        word.is_some_and(|word| JINJA_STATEMENTS.contains(&word))
    })
}

/// What follows the first mark on a line, if that stands outside quotes and comments.
fn after_bare<'t>(line: &'t str, mark: &str) -> Option<&'t str> {
    let (before, after) = line.split_once(mark)?;
    let is_bare = before.matches(['"', '\'']).count().is_multiple_of(2) && !before.trim_start().starts_with('#');
    if is_bare { Some(after) } else { None }
}
