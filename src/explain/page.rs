//! Rules and explanations as text for people.

use annotate_snippets::Renderer;
use similar::TextDiff;

use super::{Cause, CauseKind, Explanation, FirstFailure};
use crate::report::format::{inert, text};
use crate::{Constraint, Example, ExampleFile, OwnRule, Rule};

const WIDTH: usize = 100;
/// Where many causes fit, the less likely get one line each.
pub const MOST_IN_FULL: usize = 3;
pub const UNKNOWN: &str = "Unknown: stackvet does not know this error text. If it only says that something else \
    failed, give the output of `aws cloudformation describe-stack-events` instead.";

impl Rule {
    /// All that is known of the rule, as plain text.
    pub fn page(&self) -> String {
        let head = format!("{} ({}, {})\n{}", self.id, self.severity.name(), self.category.name(), wrap(self.summary));
        let mut blocks = vec![head, advice(self.explanation, self.cure), before_and_after(&self.example())];
        let mut add_list = |title: &str, items: &[&str]| {
            if !items.is_empty() {
                blocks.push(format!("{title}:\n  {}", items.join("\n  ").replace("{}", "…")));
            }
        };
        let constraints: Vec<_> = self.constraints().into_iter().map(constraint_line).collect();
        add_list("Constraints", &constraints.iter().map(String::as_str).collect::<Vec<_>>());
        add_list(&format!("{} says", self.refused_by()), &self.aws_errors());
        add_list("cfn-lint", self.cfn_lint);
        add_list("Sources", self.sources);
        blocks.join("\n\n") + "\n"
    }
}

impl OwnRule {
    /// All that the pack says of the rule, as plain text.
    pub fn page(&self) -> String {
        let lock = if self.locked { ", locked" } else { "" };
        let head = format!("{} ({}, policy{lock}, in {})", self.id, self.severity.name(), self.pack);
        let mut blocks = vec![format!("{head}\n{}", wrap(&self.summary))];
        blocks.extend(self.explanation.split_terminator("\n\n").map(wrap));
        blocks.extend(self.cure.split_terminator("\n\n").map(|cure| wrap(&format!("Cure: {cure}"))));
        for definition in &self.definitions {
            let lines: String = definition.text.lines().map(|line| format!("\n  {line}")).collect();
            blocks.push(format!("Source ({}, line {}):{lines}", definition.file, definition.line));
        }
        blocks.join("\n\n").lines().map(|line| inert::line(line.replace('\t', "    ").trim_end()) + "\n").collect()
    }
}

fn constraint_line(constraint: &Constraint) -> String {
    let evidence = match constraint.evidence.source() {
        Some(source) => format!("{}: {source}", constraint.evidence.kind().name()),
        None => "no source".to_owned(),
    };
    format!("{} ({}, since {}; {evidence})", constraint.id(), constraint.severity().name(), constraint.since())
}

impl Explanation {
    /// The explanation as plain text.
    pub fn render(&self) -> String {
        self.page(&Renderer::plain())
    }

    /// Like [`Explanation::render`], with ANSI colours in the findings.
    pub fn render_in_colour(&self) -> String {
        self.page(&Renderer::styled())
    }

    fn page(&self, renderer: &Renderer) -> String {
        let mut blocks: Vec<_> = self.first_failure.iter().map(FirstFailure::sentence).collect();
        match self.causes.len() {
            0 => blocks.push(wrap(UNKNOWN)),
            1 => {}
            several if self.causes.iter().all(|cause| cause.aws_error.is_empty()) => {
                blocks.push(format!("{several} rules make this check."));
            }
            several => blocks.push(format!("{several} causes fit this text; the likeliest is first.")),
        }
        for (index, cause) in self.causes.iter().enumerate() {
            blocks.push(heading(cause));
            if index < MOST_IN_FULL {
                blocks.extend(in_full(cause));
            }
            blocks.extend(cause.findings.iter().map(|finding| text::finding(finding, renderer)));
        }
        if !self.other_findings.is_empty() {
            blocks.push("The files have these errors, which may or may not be behind the text:".to_owned());
            blocks.extend(self.other_findings.iter().map(|finding| text::finding(finding, renderer)));
        }
        blocks.extend(self.unchecked.iter().map(|unchecked| text::unchecked(unchecked, renderer)));
        blocks.join("\n\n") + "\n"
    }
}

impl FirstFailure {
    pub(super) fn sentence(&self) -> String {
        let resource_type = self.resource_type.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let time = self.time.as_ref().map(|time| format!(" at {time}")).unwrap_or_default();
        format!("First failure: `{}`{resource_type}, {}{time}.", self.resource, self.status)
    }
}

fn heading(cause: &Cause) -> String {
    let doubt = if cause.partial { " (a guess from a part of the text)" } else { "" };
    format!("{}{doubt}\n{}", cause.rule, wrap(&cause.summary))
}

fn in_full(cause: &Cause) -> Vec<String> {
    let mut blocks = vec![advice(&cause.cause, &cause.cure)];
    if cause.kind == CauseKind::Rule {
        blocks.push(before_and_after(&cause.example));
    }
    if !cause.commands.is_empty() {
        blocks.push(format!("Run next:\n  {}", cause.commands.join("\n  ")));
    }
    blocks
}

fn advice(cause: &str, cure: &str) -> String {
    format!("{}\n\n{}", wrap(&format!("Cause: {cause}")), wrap(&format!("Cure: {cure}")))
}

pub fn before_and_after(example: &Example) -> String {
    let text_of = |files: &[ExampleFile], path: &str| {
        files.iter().find(|file| file.path == path).map(|file| file.text.clone()).unwrap_or_default()
    };
    let added = example.good.iter().filter(|file| text_of(&example.bad, &file.path).is_empty());
    let paths: Vec<_> = example.bad.iter().chain(added).map(|file| file.path.as_str()).collect();
    let mut lines = vec!["Before (-) and after (+):".to_owned()];
    for path in &paths {
        if paths.len() > 1 {
            lines.push(format!("    # {path}"));
        }
        let diff = TextDiff::from_lines(text_of(&example.bad, path), text_of(&example.good, path));
        lines.extend(diff.iter_all_changes().map(|line| format!("  {} {}", line.tag(), line.value().trim_end())));
    }
    lines.join("\n")
}

fn wrap(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
