//! Fills in quoted strings, heredocs and the files that `templatefile()` reads.

mod layout;
mod unescaped;

use std::rc::Rc;

use hcl_edit::Spanned;
use hcl_edit::expr::Expression;
use hcl_edit::parser::parse_expr;
use hcl_edit::template::{Directive, Element, HeredocTemplate, IfDirective, Interpolation, Template};

use super::eval::Scope;
use super::value::{Data, HOLE, Value};
use crate::inputs::text::{TracedText, range_in};
use crate::source::{FileId, Span};
use layout::{Layout, Stripped};
use unescaped::Unescaped;

impl Scope<'_, '_> {
    pub fn quoted(&self, template: &Template, span: Span) -> Value {
        match template.as_single_element() {
            // A lone interpolation keeps its value's type.
            Some(Element::Interpolation(only)) if Unescaped::find(self, only).is_none() => self.eval(&only.expr),
            _ => self.fill(template, span, |text| Literals::Quoted(Stripped::new(template, text))).at(span),
        }
    }

    pub fn heredoc(&self, heredoc: &HeredocTemplate, span: Span) -> Data {
        let is_indented = self.interpreter.files.text(span).starts_with("<<-");
        self.fill(&heredoc.template, span, |text| Literals::Lines(Layout::new(&heredoc.template, text, is_indented)))
    }

    pub fn fill_file(&self, file: FileId, vars: &Value, span: Span) -> Option<Value> {
        let interpreter = self.interpreter;
        let source = interpreter.files.get(file);
        let parse = || interpreter.parser.template(source).map(Rc::new);
        let parsed = interpreter.parsed_templates.borrow_mut().entry(file).or_insert_with(parse).clone();
        let template = match parsed {
            Ok(template) => template,
            Err(_) if self.is_forgiving() || !self.spend(source.text.len(), span) => return None,
            Err(fault) => {
                fault.report(interpreter, source);
                return None;
            }
        };
        let mut scope = self.in_file(file);
        scope.vars = Some(vars);
        let whole = Span::new(file, 0..source.text.len());
        Some(scope.fill(&template, whole, |text| Literals::Lines(Layout::new(&template, text, false))).at(span))
    }

    /// `lay_out` gets the text of the file.
    fn fill(&self, template: &Template, span: Span, lay_out: impl FnOnce(&str) -> Literals) -> Data {
        let files = self.interpreter.files;
        let lines = memchr::memchr_iter(b'\n', files.text(span).as_bytes());
        if !self.spend(span.range().len(), span) || !self.spend(lines.count() * size_of::<[Span; 4]>(), span) {
            return Data::Unknown;
        }
        let literals = lay_out(files.get(self.file).text);
        let mut filler = Filler { literals, text: TracedText::default(), unescaped: Vec::new() };
        let is_known = filler.template(self, template).is_some();
        if self.is_forgiving() && !filler.unescaped.is_empty() {
            return self.fail(span).data;
        }
        unescaped::report(self, filler.unescaped);
        if is_known { Data::Text(Rc::new(filler.text)) } else { Data::Unknown }
    }
}

enum Literals {
    Quoted(Stripped),
    Lines(Layout),
}

struct Filler {
    literals: Literals,
    text: TracedText,
    unescaped: Vec<Unescaped>,
}

/// Each step gives None if an unknown may add or remove whole lines, so that no hole can stand for it.
impl Filler {
    fn template(&mut self, scope: &Scope, template: &Template) -> Option<()> {
        let mut is_known = true;
        for element in template.iter() {
            let span = scope.span(element);
            let before = self.text.bytes();
            // What follows an unknown part may still hold a mistake to report.
            is_known &= self.element(scope, element, span).is_some();
            let added =
                if element.as_directive().is_some() { 0 } else { (self.text.bytes() - before).max(span.range().len()) };
            if !scope.spend(added + size_of::<Value>(), span) {
                return None;
            }
        }
        if is_known { Some(()) } else { None }
    }

    fn element(&mut self, scope: &Scope, element: &Element, span: Span) -> Option<()> {
        match element {
            Element::Literal(literal) => self.literal(scope, literal, span),
            Element::Interpolation(interpolation) => self.interpolation(scope, interpolation, span),
            Element::Directive(directive) => return self.directive(scope, directive, span),
        }
        Some(())
    }

    fn literal(&mut self, scope: &Scope, literal: &Spanned<String>, span: Span) {
        let files = scope.interpreter.files;
        match &self.literals {
            Literals::Lines(layout) => {
                for range in layout.kept(span.range()) {
                    let span = Span::new(span.file, range);
                    self.text.push_verbatim(files.text(span), span);
                }
            }
            Literals::Quoted(stripped) => {
                let written = files.text(span);
                // Within a directive, the parser leaves the escapes as they are.
                let reread = if written.contains('\\') { parse_expr(&format!("\"{written}\"")).ok() } else { None };
                let whole = reread.as_ref().and_then(Expression::as_str).unwrap_or(literal);
                let mut kept = whole;
                if stripped.starts.contains(&span.range().start) {
                    kept = kept.trim_start();
                }
                if stripped.ends.contains(&span.range().end) {
                    kept = kept.trim_end();
                }
                self.text.append_part(&TracedText::align(whole, written, span), range_in(whole, kept));
            }
        }
    }

    fn interpolation(&mut self, scope: &Scope, interpolation: &Interpolation, span: Span) {
        if let Some(unescaped) = Unescaped::find(scope, interpolation) {
            if unescaped.is_for_sub {
                self.text.push_verbatim(scope.interpreter.files.text(span), span);
            } else {
                self.text.push(HOLE, span);
            }
            return self.unescaped.push(unescaped);
        }
        match scope.eval(&interpolation.expr).traced() {
            // Whole lines are best mended where they were written, and a word where it is used.
            Some(text) if text.as_str().contains('\n') => self.text.append(&text),
            Some(text) => self.text.push_spelt(&text, span, str::to_owned),
            None => self.text.push(HOLE, span),
        }
    }

    fn directive(&mut self, scope: &Scope, directive: &Directive, span: Span) -> Option<()> {
        match directive {
            Directive::If(IfDirective { if_expr, else_expr, .. }) => match scope.eval(&if_expr.cond_expr).truth() {
                Some(true) => self.template(scope, &if_expr.template),
                Some(false) => else_expr.as_ref().map_or(Some(()), |other| self.template(scope, &other.template)),
                None => self.unknown(scope, span),
            },
            Directive::For(directive) => {
                let intro = &directive.for_expr;
                match scope.turns(intro.key_var.as_ref(), &intro.value_var, &intro.collection_expr) {
                    Some(turns) => turns.iter().try_for_each(|turn| self.template(&scope.with(turn), &intro.template)),
                    None => self.unknown(scope, span),
                }
            }
        }
    }

    fn unknown(&mut self, scope: &Scope, span: Span) -> Option<()> {
        if scope.interpreter.files.text(span).contains('\n') {
            return None;
        }
        self.text.push(HOLE, span);
        Some(())
    }
}
