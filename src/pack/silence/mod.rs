//! Decides which findings are silenced, and notices the silencers that are of no use.

mod metadata;
mod places;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pack;
use super::setting::is_syntax_error;
use crate::catalogue::rule;
use crate::diagnostic::{Diagnostic, Exception, Sink, SuppressedBy, Suppression, Waiver, Waivers, is_cfn_lint_id};
use crate::inputs::MALFORMED_PROJECT;
use crate::source::{Files, Node, Span};
use crate::words::{LONGEST_TEXT, quote, shortened};
use metadata::{MetadataReader, Silencer, Target, cfn_lint_prefixes};
use places::{Place, Scopes};

rule!(UNUSED_SILENCER {
    id: "unused-silencer",
    constraint: ("silences-something", UNPROVEN),
    category: Style,
    severity: Info,
    summary: "A silencer silences nothing.",
    explanation: "One that outlives its finding hides the next mistake of that kind. Those in cfn-lint's `ignore_checks` are left alone, since cfn-lint may still need them.",
    cure: "Remove it, or correct the rule's id.",
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
        -     Metadata:
        -       stackvet:
        -         ignore:
        -           - rule: duplicate-key
        -             reason: The generator writes one key twice.
    ",
});

/// Looking for a near miss is slow, and a template may hold any number of unknown names.
const MOST_SUGGESTIONS: usize = 50;

pub struct Silencing<'s, 'a> {
    pack: &'s Pack,
    files: &'s Files<'a>,
    waivers: &'s Waivers,
    as_of: Date,
    scopes: Scopes<'a>,
    /// By the span of their scope and what they name. Of twins, only the first is here, and so of use.
    index: FxHashMap<(Span, Target<'a>), Silencer<'a>>,
    silencers: Vec<Silencer<'a>>,
    /// By where they are written, since an alias puts one silencer in many scopes.
    used_silencers: FxHashSet<Span>,
    used_exceptions: FxHashSet<&'s str>,
}

impl<'s, 'a> Silencing<'s, 'a> {
    /// Malformed silencers are reported to `sink`.
    pub fn new(
        pack: &'s Pack,
        files: &'s Files<'a>,
        roots: &[Node<'a>],
        waivers: &'s Waivers,
        as_of: Date,
        sink: &Sink,
    ) -> Self {
        let (scopes, reader) = (Scopes::of(roots), MetadataReader { files, sink });
        let (mut index, mut silencers) = (FxHashMap::default(), Vec::new());
        for scope in scopes.templates.iter().chain(&scopes.resources) {
            for silencer in reader.silencers(scope) {
                index.entry((scope.span, silencer.target)).or_insert(silencer);
                silencers.push(silencer);
            }
        }
        let (used_silencers, used_exceptions) = Default::default();
        Self { pack, files, waivers, as_of, scopes, index, silencers, used_silencers, used_exceptions }
    }

    /// Sets the finding's `suppression`, or else says in its help why a silencer for it does not hold.
    pub fn apply(&mut self, diagnostic: &mut Diagnostic, is_locked: bool) {
        debug_assert!(
            diagnostic.cfn_lint.is_some() || diagnostic.rule().cfn_lint.len() <= 1,
            "`{}` has several cfn-lint ids, so each finding must say which are its own",
            diagnostic.rule().id
        );
        if is_syntax_error(diagnostic.rule()) {
            return;
        }
        let (silencer, exceptions) = (self.silencer_for(diagnostic), self.exceptions_for(diagnostic, is_locked));
        let waivers = self.waivers_for(diagnostic);
        let waiver = waivers.iter().find(|waiver| waiver.exception.expired(self.as_of).is_none());
        let in_force = exceptions.iter().find(|exception| exception.expired(self.as_of).is_none());
        if let Some(silencer) = silencer
            && !is_locked
        {
            diagnostic.suppression =
                Some(Suppression { by: SuppressedBy::Template, reason: shortened(silencer.reason, LONGEST_TEXT) });
        } else if let Some(waiver) = waiver
            && !is_locked
        {
            let reason = shortened(&waiver.exception.ignore.reason, LONGEST_TEXT);
            diagnostic.suppression = Some(Suppression { by: SuppressedBy::Project, reason });
        } else if let Some(Exception { ignore, .. }) = in_force {
            diagnostic.suppression = Some(Suppression { by: SuppressedBy::Pack, reason: ignore.reason.clone() });
        } else {
            let pack = self.pack.label();
            if silencer.is_some() {
                diagnostic.add_help(&format!("Pack `{pack}` locks this rule, so `Metadata` cannot silence it."));
            }
            if let Some(day) = exceptions.iter().filter_map(|exception| exception.expired(self.as_of)).max() {
                diagnostic.add_help(&format!("The exception for it in pack `{pack}` ended on {day}."));
            }
            if let Some(waiver) = waivers.first() {
                diagnostic.add_help(&match waiver.exception.expired(self.as_of) {
                    Some(day) if !is_locked => format!("The project's exception for it ended on {day}."),
                    _ => format!("Pack `{pack}` locks this rule, so the project file cannot silence it."),
                });
            }
        }
    }

    /// The narrowest of the template's silencers that cover the finding. All of them count as used.
    fn silencer_for(&mut self, diagnostic: &Diagnostic) -> Option<Silencer<'a>> {
        if self.index.is_empty() {
            return None;
        }
        let index: &FxHashMap<(Span, Target), Silencer<'a>> = &self.index;
        let (constraint, mut narrowest) = (diagnostic.constraint.id(), None);
        for scope in self.scopes.places(diagnostic).flat_map(|place| [place.resource, place.template]).flatten() {
            let cfn_lint = cfn_lint_prefixes(diagnostic).map(Target::CfnLint);
            for target in cfn_lint.chain([&constraint, diagnostic.id()].map(Target::Rule)) {
                let Some(&silencer) = index.get(&(scope.span, target)) else { continue };
                self.used_silencers.insert(silencer.span);
                narrowest.get_or_insert(silencer);
            }
        }
        narrowest
    }

    /// Those of the project file that cover the finding. None covers a mistake in that file.
    fn waivers_for(&self, diagnostic: &Diagnostic) -> Vec<&'s Waiver> {
        let (waivers, mut matching) = (self.waivers, Vec::new());
        if waivers.paths.is_empty() || diagnostic.rule().id == MALFORMED_PROJECT.rule().id {
            return matching;
        }
        let is_for = |exception: &Exception| {
            let names_twin = |id: &String| cfn_lint_prefixes(diagnostic).any(|prefix| prefix == id);
            exception.is_for(diagnostic, false) || exception.ignore.rule.as_ref().is_some_and(names_twin)
        };
        for place in self.scopes.places(diagnostic) {
            let Some((list, path)) = waivers.paths.get(&place.span.file) else { continue };
            let covers = |waiver: &&Waiver| is_for(&waiver.exception) && place.is_covered_by(&waiver.exception, path);
            matching.extend(waivers.lists[*list].iter().filter(covers));
        }
        matching
    }

    fn is_covered(&self, place: &Place, exception: &Exception) -> bool {
        place.is_covered_by(exception, self.files.get(place.span.file).path)
    }

    fn exceptions_for(&mut self, diagnostic: &Diagnostic, is_locked: bool) -> Vec<&'s Exception> {
        let mut matching = Vec::new();
        for (subject, exception) in &self.pack.content.exceptions {
            if exception.is_for(diagnostic, is_locked)
                && self.scopes.places(diagnostic).any(|place| self.is_covered(&place, exception))
            {
                self.used_exceptions.insert(subject);
                matching.push(exception);
            }
        }
        matching
    }

    /// For when every finding has been through [`Self::apply`].
    pub fn report_unused(&self, sink: &Sink) {
        self.report_unused_silencers(sink);
        self.report_unused_exceptions(sink);
        // Whether one of a project is idle cannot be told from a part of the project, but its name can.
        let named =
            self.waivers.lists.iter().flatten().filter_map(|it| Some((it.exception.ignore.rule.as_ref()?, it.span)));
        let unknown = named.filter(|(id, _)| !is_cfn_lint_id(id) && self.pack.content.find_rule(id).is_none());
        unknown.enumerate().for_each(|(count, (id, span))| self.report_unknown(id, span, count, sink));
    }

    fn report_unknown(&self, id: &str, span: Span, count: usize, sink: &Sink) {
        let noun = if id.contains('/') { "constraint" } else { "rule" };
        let message = format!("there is no {noun} {}, so this silences nothing", quote(id));
        let mut finding = sink.report(&UNUSED_SILENCER, span, message);
        finding.help("Use the id that the finding shows.");
        if count < MOST_SUGGESTIONS {
            finding.suggest_name(self.files, id, self.pack.content.ids_like(id).iter().map(String::as_str));
        }
    }

    /// A silencer for a rule that is off may be meant for another pack, and is left alone.
    fn report_unused_silencers(&self, sink: &Sink) {
        let content = &self.pack.content;
        let unused = self.silencers.iter().filter(|silencer| !self.used_silencers.contains(&silencer.span));
        for (count, &Silencer { target, span, .. }) in unused.enumerate() {
            let Target::Rule(id) = target else { continue };
            if content.find_rule(id).is_none() {
                self.report_unknown(id, span, count, sink);
            } else if content.runs(id) && id != UNUSED_SILENCER.rule().id {
                sink.report(&UNUSED_SILENCER, span, format!("`{id}` finds nothing here to silence"))
                    .help("Remove the silencer, unless other parameters or regions need it.");
            }
        }
    }

    fn report_unused_exceptions(&self, sink: &Sink) {
        let content = &self.pack.content;
        for (subject, exception) in &content.exceptions {
            let runs = exception.ignore.rule.as_ref().is_some_and(|id| content.runs(id));
            if !runs || !exception.is_exact() || self.used_exceptions.contains(subject.as_str()) {
                continue;
            }
            let mut scopes = self.scopes.templates.iter().chain(&self.scopes.resources);
            if let Some(scope) = scopes.find(|scope| self.is_covered(&self.scopes.place(scope.head), exception)) {
                let message = format!("the pack's exception for {} silences nothing", quote(subject));
                sink.report(&UNUSED_SILENCER, scope.head, message)
                    .help("Its owners can drop it from their next version.");
            }
        }
    }
}
