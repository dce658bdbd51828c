//! Lines of source with carets, as a compiler prints them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::fold::{self, Block, Brief};
use super::plan::Plan;
use super::{View, inert, prose};
use crate::catalogue::Severity;
use crate::diagnostic::{SuppressedBy, Suppression};
use crate::report::{Excerpt, FileKind, Finding, Location, Report, Unchecked};
use crate::words::count;

pub fn render(report: &Report, view: View, renderer: &Renderer) -> String {
    let findings = fold::findings(&report.findings, view, fold::IN_FULL).into_iter().map(|block| match block {
        Block::Full(found) => finding(found, renderer),
        Block::Rest(rest) => {
            let title = level(rest[0]).primary_title(fold::title(&rest)).id(inert::line(&rest[0].rule));
            in_brief(Group::with_title(title), fold::brief_findings(&rest, view, true), renderer)
        }
    });
    let parts = fold::unchecked(report, view).into_iter().map(|block| match block {
        Block::Full(part) => unchecked(part, renderer),
        Block::Rest(rest) => {
            let title = Level::NOTE.with_name("not checked").primary_title(format!("{} more like this", rest.len()));
            in_brief(Group::with_title(title), fold::brief_unchecked(&rest), renderer)
        }
    });
    let mut text: String = findings.chain(parts).map(|block| block + "\n\n").collect();
    text.extend(report.suppressed.iter().filter_map(suppressed));
    text.extend(prose::left_out(report, report.findings.len()).map(|note| note + "\n"));
    text.extend(fold::counted_infos(report, view).map(|(_, note)| note + "\n"));
    if fold::hides_any(report, view) {
        text.extend([fold::HINT, "\n\n"]);
    }
    text.extend(Plan::of(report).map(plan));
    let checked = report.files.iter().filter(|file| file.kind != FileKind::Other).count();
    text + &format!("Checked {}. {}.\n", count(checked, "file"), prose::tally(report))
}

fn in_brief(title: Group, briefs: Vec<Brief>, renderer: &Renderer) -> String {
    let mut text = renderer.render(&[title]);
    for Brief { places, words, .. } in briefs {
        // The arrow also keeps a path that starts with `::` from being a workflow command.
        let places = places.map(|places| format!("--> {places}"));
        text += &format!("\n  {}", places.into_iter().chain(words).collect::<Vec<_>>().join(": "));
    }
    text
}

fn plan(plan: Plan) -> String {
    let width = plan.lines.iter().map(|(action, _)| action.len()).max().unwrap_or(0);
    let lines = plan
        .lines
        .iter()
        .map(|(action, what)| format!("{action:width$}  {what}"))
        .chain(plan.left_out(plan.lines.len()));
    lines.fold(format!("{}.\n", plan.title), |text, line| format!("{text}  {line}\n")) + "\n"
}

fn suppressed(finding: &Finding) -> Option<String> {
    let Suppression { by, reason } = finding.suppression.as_ref()?;
    let by = match by {
        SuppressedBy::Template => "the template",
        SuppressedBy::Pack => "the pack",
        SuppressedBy::Project => "the project",
    };
    Some(format!("{}\n  suppressed by {by}: {}\n\n", finding.one_line(), inert::line(reason)))
}

pub fn unchecked(unchecked: &Unchecked, renderer: &Renderer) -> String {
    let title = Level::NOTE.with_name("not checked").primary_title(inert::line(&unchecked.reason));
    renderer.render(&[title.element(Origin::path(inert::line(&unchecked.file)).line(unchecked.line as usize))])
}

fn level(finding: &Finding) -> Level<'static> {
    match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    }
}

pub fn finding(finding: &Finding, renderer: &Renderer) -> String {
    let title = level(finding).primary_title(inert::line(&finding.message)).id(inert::line(&finding.rule));
    let fix = finding.fix.iter().map(|fix| {
        let name = if fix.safe { "fix" } else { "unsafe fix" };
        Level::HELP.with_name(name).message(inert::line(&fix.description))
    });
    let main = with_source(Group::with_title(title), &finding.location, &finding.excerpt, AnnotationKind::Primary)
        .elements(finding.help.iter().map(|help| Level::HELP.message(inert::line(help))))
        .elements(prose::circumstances(finding).into_iter().map(|note| Level::NOTE.message(note)))
        .elements(fix);
    let related = finding.related.iter().map(|related| {
        let group = Group::with_title(Level::NOTE.secondary_title(inert::line(&related.message)));
        with_source(group, &related.location, &related.excerpt, AnnotationKind::Context)
    });
    renderer.render(&std::iter::once(main).chain(related).collect::<Vec<_>>())
}

fn with_source<'a>(group: Group<'a>, location: &Location, excerpt: &Excerpt, kind: AnnotationKind) -> Group<'a> {
    let (path, line, column) = (inert::line(&location.file), location.line as usize, location.column as usize);
    let origin = Origin::path(path.clone()).line(line).char_column(column);
    if excerpt.text.trim().is_empty() {
        return group.element(origin);
    }
    let up_to = |offset| inert::line(excerpt.text.get(..offset).unwrap_or_default());
    let before = up_to(excerpt.highlight.start);
    let carets = kind.span(before.len()..up_to(excerpt.highlight.end).len());
    let snippet = Snippet::source(inert::line(&excerpt.text)).line_start(line).annotation(carets);
    // A snippet with a path works out its own column, which is wrong once the line is cut or masked.
    if before.chars().count() + 1 == column {
        group.element(snippet.path(path))
    } else {
        group.element(origin).element(snippet)
    }
}
