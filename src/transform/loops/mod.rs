//! `Fn::ForEach`: each loop gives way to the entries that it makes.

mod rules;

use rustc_hash::FxHashMap;

use super::constant::{Constants, Failure};
use super::rewrite::{Allowance, map_of, with_children};
use super::substitute::Substitution;
use super::{Context, Expansion, LANGUAGE_EXTENSIONS, Reading, add_transform_patch};
use crate::budget::Refusal;
use crate::catalogue::Severity;
use crate::source::{Entry, Node, Span};
use crate::words::quote;
use rules::{BODY_IS_INDENTED, KEY_IS_UNIQUE, LAYOUT, LOOP_KEY, LOOP_SECTION, LOOP_WITHOUT_TRANSFORM, MALFORMED_LOOP};

const FUNCTION: &str = "Fn::ForEach";

pub fn is_loop(entry: &Entry) -> bool {
    entry.key.starts_with(FUNCTION)
}

/// Says whether there was a loop. Loops are expanded even without the transform, so that its lack is one error.
pub fn expand<'a>(expansion: &mut Expansion<'a>, cx: &Context<'a, '_>, allowance: &Allowance) -> Result<bool, Refusal> {
    let root = expansion.root;
    let mut expander = Expander { expansion, cx, allowance, first_loop: None, scope: Scope::default() };
    // Conditions come first, since another loop's collection may depend on one that a loop makes.
    let with_conditions = with_children(cx.arena, root, |key, section| match key {
        Some("Conditions") => expander.node(section, false),
        Some(name @ ("Parameters" | "Mappings" | "Rules")) => Ok(without_loops(name, section, cx)),
        _ => Ok(section),
    })?;
    expander.expansion.root = with_conditions;
    expander.expansion.root = with_children(cx.arena, with_conditions, |key, section| match key {
        Some("Resources" | "Outputs") => expander.node(section, true),
        _ => Ok(section),
    })?;
    let first_loop = expander.first_loop;
    if let Some(first) = first_loop
        && !expansion.uses(LANGUAGE_EXTENSIONS)
        && !expansion.has_unknown_macro
    {
        let message = format!("{} needs the transform `{LANGUAGE_EXTENSIONS}`", quote(first.key));
        cx.sink.report(&LOOP_WITHOUT_TRANSFORM, first.key_span, message).fix(add_transform_patch(
            &root,
            cx.files,
            LANGUAGE_EXTENSIONS,
        ));
    }
    Ok(first_loop.is_some())
}

fn without_loops<'a>(name: &str, section: Node<'a>, cx: &Context<'a, '_>) -> Node<'a> {
    let (loops, others): (Vec<Entry>, Vec<Entry>) = section.entries().iter().partition(|entry| is_loop(entry));
    for entry in &loops {
        cx.sink.report(&LOOP_SECTION, entry.key_span, format!("`{FUNCTION}` cannot stand in `{name}`"));
    }
    if loops.is_empty() { section } else { map_of(cx.arena, &others, true, section.span) }
}

/// What the loops around the present entry say of it.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    /// One of them runs over a default.
    is_tentative: bool,
    /// One of them runs over an unknown item, so the keys made are stand-ins.
    is_unknown: bool,
    /// The innermost item.
    item: Option<&'a str>,
    /// The innermost item that no logical id may hold.
    unfit_item: Option<&'a str>,
}

/// A map whose loops are being expanded.
#[derive(Default)]
struct Target<'a> {
    entries: Vec<Entry<'a>>,
    places: FxHashMap<&'a str, Span>,
    /// Its keys are logical ids.
    has_ids: bool,
    /// A loop may add keys that cannot be known.
    is_open: bool,
    /// So may a snippet in the map, or in a loop's body.
    was_open: bool,
    /// A key made twice has been reported. The others in the same body would only repeat that.
    has_clash: bool,
}

struct Expander<'a, 'e> {
    expansion: &'e mut Expansion<'a>,
    cx: &'e Context<'a, 'e>,
    allowance: &'e Allowance<'e>,
    first_loop: Option<Entry<'a>>,
    scope: Scope<'a>,
}

impl<'a> Expander<'a, '_> {
    fn severity(&self) -> Severity {
        if self.scope.is_tentative { Severity::Warning } else { Severity::Error }
    }

    fn node(&mut self, node: Node<'a>, has_ids: bool) -> Result<Node<'a>, Refusal> {
        if !node.entries().iter().any(is_loop) {
            return with_children(self.cx.arena, node, |_, child| self.node(child, false));
        }
        let places = node.entries().iter().map(|entry| (entry.key, entry.key_span)).collect();
        let mut target = Target { places, has_ids, was_open: node.is_open, ..Target::default() };
        for entry in node.entries() {
            if is_loop(entry) {
                self.run(entry, &mut target)?;
            } else {
                target.entries.push(Entry { value: self.node(entry.value, false)?, ..*entry });
            }
        }
        // A property's stand-in key would be judged as if the user had written it.
        if !has_ids && target.is_open {
            target.entries.retain(|made| node.entry(made.key).is_some());
        }
        self.expansion.is_incomplete |= target.is_open;
        if self.cx.reading == Reading::WrittenAlone {
            target.is_open = false;
        }
        Ok(map_of(self.cx.arena, &target.entries, target.is_open || target.was_open, node.span))
    }

    fn run(&mut self, entry: &Entry<'a>, target: &mut Target<'a>) -> Result<(), Refusal> {
        self.first_loop.get_or_insert(*entry);
        let (outer, span) = (self.scope, entry.key_span.to(entry.value.span));
        let (identifier, collection, body) = match self.parts(entry) {
            Some(parts @ (_, _, body)) if !target.has_ids || self.check_indentation(body) => parts,
            _ => {
                target.is_open = true;
                return Ok(());
            }
        };
        target.was_open |= body.is_open;
        let mut items = self.items(entry, collection)?;
        self.expansion.items.extend(items.iter().map(|item| item.span));
        if self.scope.is_tentative && !outer.is_tentative {
            self.expansion.tentative.push(span);
            self.expansion.is_incomplete = true;
            add_name_starts(body, &mut self.expansion.tentative_names);
            if self.cx.reading != Reading::Cautious && items.is_empty() {
                // Other values may give it items.
                items.push(Node::opaque(collection.span));
            }
        }
        let within = self.scope;
        for item in items {
            self.allowance.spend(0)?;
            let unfit_item = item.text().filter(|text| !is_alphanumeric(text)).or(within.unfit_item);
            self.scope =
                Scope { is_unknown: within.is_unknown || item.is_opaque(), item: item.text(), unfit_item, ..within };
            if item.is_opaque() {
                target.is_open = true;
            }
            for made in Substitution::new(identifier, item, span, self.cx, self.allowance).body(body)? {
                if is_loop(&made) {
                    self.run(&made, target)?;
                } else if self.admit(&made, target) {
                    target.entries.push(Entry { value: self.node(made.value, false)?, ..made });
                }
            }
        }
        self.scope = outer;
        Ok(())
    }

    /// The identifier, the collection and the body. None if the loop was reported.
    fn parts(&self, entry: &Entry<'a>) -> Option<(&'a str, &'a Node<'a>, &'a Node<'a>)> {
        let name = quote(entry.key);
        let has_name = entry.key.strip_prefix("Fn::ForEach::").is_some_and(|name| !name.is_empty());
        let (span, message) = match entry.value.items() {
            _ if !has_name => (entry.key_span, format!("{name} needs a name of its own, as in `{FUNCTION}::Queues`")),
            [identifier, collection, body] => match (identifier.text(), body.as_map()) {
                (Some(identifier), Some(_)) => return Some((identifier, collection, body)),
                _ if identifier.is_opaque() || body.is_opaque() => return None,
                (None, _) => (
                    identifier.span,
                    format!("the identifier of {name} must be text, but is {}", identifier.describe()),
                ),
                (_, None) => (body.span, format!("the body of {name} must be a map, but is {}", body.describe())),
            },
            _ if entry.value.is_opaque() => return None,
            _ => (entry.key_span, format!("{name} is not a list of three items")),
        };
        self.cx.sink.report(&LAYOUT, span, message);
        None
    }

    /// Reports a resource whose `Type` stands level with its name, where each turn would make it again.
    /// False if it did.
    fn check_indentation(&self, body: &Node) -> bool {
        let Some(slipped) = body.entry("Type").filter(|entry| entry.value.text().is_some()) else { return true };
        self.cx.sink.report(
            &BODY_IS_INDENTED,
            slipped.key_span,
            "`Type` is not indented under the name of the resource that this loop makes",
        );
        false
    }

    /// The collection's items. One opaque item stands for all that are not known.
    fn items(&mut self, entry: &Entry<'a>, collection: &Node<'a>) -> Result<Vec<Node<'a>>, Refusal> {
        let constants = Constants::new(self.expansion.root, self.cx, self.allowance);
        let list = constants.value(collection);
        let written = list.as_ref().map(Node::items).unwrap_or_default();
        let known = |item| constants.value(item).ok().filter(|item| item.text().is_some());
        let mut items: Vec<_> = written.iter().filter_map(known).collect();
        self.allowance.check()?;
        self.scope.is_tentative |= constants.is_guess();
        let name = quote(entry.key);
        let refuse = |span, reason: String, severity| {
            self.cx
                .sink
                .report(&MALFORMED_LOOP, span, format!("{name} cannot run over its collection: {reason}"))
                .help("Give a list, a `CommaDelimitedList` parameter, a list in a mapping, or `Fn::Split` of a string.")
                .at_most(severity);
        };
        match list {
            Ok(list) if list.as_list().is_some_and(|all| all.len() == items.len()) => return Ok(items),
            _ if self.expansion.has_unknown_macro => {}
            Ok(other) if other.as_list().is_none() => {
                refuse(collection.span, format!("it is {}, not a list", other.describe()), Severity::Error);
            }
            Err(Failure::Wrong(span, reason)) => refuse(span, reason, self.severity()),
            _ if let Some(reason) = unfit_collection(collection, &self.expansion.root) => {
                refuse(collection.span, reason, Severity::Error)
            }
            _ if self.scope.is_unknown => {}
            _ => {
                let reason = format!("the items of {name} are not known, so what depends on them was not judged");
                self.cx.sink.unchecked(collection.span, reason);
            }
        }
        items.push(Node::opaque(collection.span));
        Ok(items)
    }

    /// Whether a key that a loop made may join the map. If not, says why.
    fn admit(&self, made: &Entry<'a>, target: &mut Target<'a>) -> bool {
        let earlier = target.places.insert(made.key, made.key_span);
        let is_unfit = target.has_ids && !is_alphanumeric(made.key);
        if earlier.is_none() && !is_unfit {
            return true;
        }
        // The key is a stand-in for those of an unknown item.
        if self.scope.is_unknown {
            return false;
        }
        let (key, sink) = (quote(made.key), self.cx.sink);
        if is_unfit {
            let culprit = self.scope.unfit_item.filter(|item| made.key.contains(item));
            let cause = culprit.map_or("the loop".to_owned(), |item| format!("the item {}", quote(item)));
            sink.report(
                &LOOP_KEY,
                made.key_span,
                format!("{cause} makes the logical id {key}, which is not alphanumeric"),
            )
            .help(match culprit {
                Some(_) => "Write `&{…}` for `${…}` in the key, which drops all but letters and digits.",
                None => "Beside the loop's identifier in `${…}`, the key may hold only letters and digits.",
            })
            .at_most(self.severity());
            target.is_open = true;
        } else if let Some(earlier) = earlier
            && !std::mem::replace(&mut target.has_clash, true)
        {
            let item = quote(self.scope.item.unwrap_or_default());
            sink.report(&KEY_IS_UNIQUE, made.key_span, format!("the item {item} makes the key {key} a second time"))
                .related(earlier, "the same key")
                .aws(&[made.key])
                .at_most(self.severity());
        }
        false
    }
}

/// Why a collection can be no list while the transform runs, whatever the parameters hold.
fn unfit_collection(collection: &Node, root: &Node) -> Option<String> {
    let call = collection.as_function()?;
    match call.key {
        "Ref" => {
            let name = call.value.text()?;
            let ty = root.dig(&["Parameters", name, "Type"])?.text()?;
            match ty {
                "String" | "Number" => Some(format!("{} is a `{ty}` parameter, not a list", quote(name))),
                _ => None,
            }
        }
        "Fn::Split" => unfit_source(call.value.items().get(1)?),
        _ => unfit_source(collection),
    }
}

fn unfit_source(node: &Node) -> Option<String> {
    let call = node.as_function().filter(|call| matches!(call.key, "Fn::GetAtt" | "Fn::ImportValue"))?;
    Some(format!("`{}` gives its value only after the loops have run", call.key))
}

/// The text before the first variable in each key that a loop's body makes.
fn add_name_starts<'a>(body: &Node<'a>, starts: &mut Vec<&'a str>) {
    for entry in body.entries() {
        match entry.value.items() {
            [_, _, inner] if is_loop(entry) => add_name_starts(inner, starts),
            _ => starts.extend(entry.key.split(['$', '&']).next()),
        }
    }
}

fn is_alphanumeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
