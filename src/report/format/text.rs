//! Lines of source with carets, as a compiler prints them.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{inert, prose};
use crate::report::words::count;
use crate::report::{Excerpt, FileKind, Finding, Location, Report, Severity};

pub fn render(report: &Report, renderer: &Renderer) -> String {
    let mut text: String = report.findings.iter().map(|finding| self::finding(finding, renderer) + "\n\n").collect();
    for unchecked in &report.unchecked {
        let title = Level::NOTE.with_name("not checked").primary_title(inert::line(&unchecked.reason));
        let origin = Origin::path(inert::line(&unchecked.file)).line(unchecked.line as usize);
        text.extend([&renderer.render(&[title.element(origin)]), "\n\n"]);
    }
    text.extend(prose::left_out(report, report.findings.len()).map(|note| note + "\n"));
    let checked = report.files.iter().filter(|file| file.kind != FileKind::Other).count();
    text + &format!("Checked {}. {}.\n", count(checked, "file"), prose::tally(report))
}

pub fn finding(finding: &Finding, renderer: &Renderer) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let title = level.primary_title(inert::line(&finding.message)).id(inert::line(&finding.rule));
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

/// The place is given apart from the excerpt, whose columns shift where it is cut or masked.
fn with_source<'a>(group: Group<'a>, location: &Location, excerpt: &Excerpt, kind: AnnotationKind) -> Group<'a> {
    let line = location.line as usize;
    let group =
        group.element(Origin::path(inert::line(&location.file)).line(line).char_column(location.column as usize));
    if excerpt.text.trim().is_empty() {
        return group;
    }
    let shifted = |offset| inert::line(excerpt.text.get(..offset).unwrap_or_default()).len();
    let carets: Annotation = kind.span(shifted(excerpt.highlight.start)..shifted(excerpt.highlight.end));
    group.element(Snippet::source(inert::line(&excerpt.text)).line_start(line).annotation(carets))
}
