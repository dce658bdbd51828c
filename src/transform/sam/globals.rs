//! The `Globals` section, and how it joins a resource's own properties.

use rustc_hash::FxHashMap;

use super::Sam;
use super::field::Field;
use super::owner::{KINDS, SamKind};
use super::rules::{GLOBALS, INVALID_GLOBALS, raised_in};
use super::shape::Shape;
use crate::catalogue::coded;
use crate::source::{Entry, Node};
use crate::words::{any_of, near_miss, quote};

const INVALID_IGNORE: &str = "Resource {} has invalid resource attribute 'IgnoreGlobals'";
/// The lists that a resource replaces, where it extends all others.
const REPLACED: [&[&str]; 2] = [&["Architectures"], &["InstanceRequirements", "Architectures"]];

#[derive(Default)]
pub struct Globals<'a> {
    sections: FxHashMap<SamKind, Node<'a>>,
    /// Some of it is unknown or was refused, so any resource may have more properties than it shows.
    is_open: bool,
}

fn global_names(section: &'static str) -> impl Iterator<Item = &'static str> {
    Shape::named(section).properties.iter().filter(|property| property.is_global).map(|property| property.name)
}

fn section_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|row| row.1).filter(|name| global_names(name).next().is_some())
}

coded!(SECTION_EXISTS {
    rule: GLOBALS,
    name: "section-exists",
    evidence: raised_in!("plugins/globals/globals.py", INVALID_GLOBALS),
    example: "
          Transform: AWS::Serverless-2016-10-31
        - Globals: {Lambda: {Timeout: 30}}
        + Globals: {Function: {Timeout: 30}}
          Resources: {Ledger: {Type: AWS::Serverless::SimpleTable}}
    ",
});

coded!(SECTION_IS_MAP {
    rule: GLOBALS,
    name: "section-is-a-map",
    evidence: raised_in!("plugins/globals/globals.py", INVALID_GLOBALS),
    example: "
          Transform: AWS::Serverless-2016-10-31
        - Globals: {Function: [Timeout: 30]}
        + Globals: {Function: {Timeout: 30}}
          Resources: {Ledger: {Type: AWS::Serverless::SimpleTable}}
    ",
});

coded!(IGNORED_FORM {
    rule: GLOBALS,
    name: "ignore-is-star-or-list",
    evidence: raised_in!("plugins/globals/globals.py", INVALID_IGNORE),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Globals: {Function: {Timeout: 30}}
          Resources:
        -   Worker: {Type: AWS::Serverless::Function, IgnoreGlobals: Timeout}
        +   Worker: {Type: AWS::Serverless::Function, IgnoreGlobals: [Timeout]}
    ",
});

coded!(IGNORED_IS_SET {
    rule: GLOBALS,
    name: "ignored-is-set",
    evidence: raised_in!("plugins/globals/globals.py", INVALID_IGNORE),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Globals: {Function: {Timeout: 30}}
          Resources:
        -   Worker: {Type: AWS::Serverless::Function, IgnoreGlobals: [MemorySize]}
        +   Worker: {Type: AWS::Serverless::Function, IgnoreGlobals: [Timeout]}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn read_globals(&mut self) {
        let Some(entry) = self.template.node.and_then(|root| root.entry("Globals")) else { return };
        let globals = Field::of(self.template.at, entry);
        self.blame_on("Globals");
        self.globals.is_open = globals.is_open() || !self.is_section(globals);
        for section in globals.fields() {
            match SamKind::named(section.key).filter(|kind| global_names(kind.name()).next().is_some()) {
                Some(kind) => {
                    let properties = self.read_section(kind, section);
                    self.globals.sections.insert(kind, properties);
                }
                None => {
                    self.refuse(&SECTION_EXISTS, section.at.span, format!("SAM has no section {}", section.name()))
                        .help(format!("Its sections are {}.", any_of(section_names())))
                        .suggest_keyword(self.cx.files, section.key, section_names());
                    self.globals.is_open = true;
                }
            }
        }
    }

    fn is_section(&self, section: Field<'a>) -> bool {
        let is_map = section.is_map() && !section.is_function();
        if !is_map && !self.is_undecided(section) {
            let found = section.node.map_or("empty", |node| node.describe());
            self.refuse(
                &SECTION_IS_MAP,
                section.at.span,
                format!("{} must be a map, but it is {found}", section.name()),
            )
            .help("Indent its settings under it, or remove it.");
        }
        is_map
    }

    /// A refused property still reaches the resources, as opaque, so that none is said to lack it.
    fn read_section(&self, kind: SamKind, section: Field<'a>) -> Node<'a> {
        let shape = Shape::named(kind.name());
        let mut draft = section.at.map();
        if !self.is_section(section) || section.is_open() {
            draft.is_open = true;
        }
        for field in section.fields() {
            let property = shape.property(field.key);
            if property.is_some_and(|property| property.is_global) {
                draft.set(field.key, field);
                continue;
            }
            let text = format!("{} cannot be set for every {}", field.name(), section.name());
            let mut finding = self.refuse(&GLOBALS, field.at.span, text);
            finding.aws_reason(format!("'{}' is not a supported property of '{}'.", field.key, section.key));
            let meant = if property.is_some() {
                finding.help("Set it on each resource.");
                property.filter(|property| property.is_required).map(|property| property.name)
            } else {
                finding.help("Remove it.").suggest_keyword(self.cx.files, field.key, global_names(kind.name()));
                near_miss(field.key, global_names(kind.name())).map(|miss| miss.text)
            };
            if let Some(name) = meant.filter(|name| *name == field.key || section.get(name).node.is_none()) {
                draft.set(name, field.at.opaque());
            }
        }
        draft.done()
    }

    pub(super) fn with_globals(&mut self, kind: SamKind, resource: Field<'a>) -> Field<'a> {
        let own = resource.get("Properties");
        let at = own.at;
        let is_null = resource.node.and_then(|node| node.get("Properties")).is_some_and(Node::is_null);
        if is_null {
            self.expect(own, false, "a map");
            return own.holding(at.opaque());
        }
        let mut shared = at.map();
        if let Some(&section) = self.globals.sections.get(&kind) {
            shared.entries = self.not_ignored(section, resource.get("IgnoreGlobals"));
            shared.is_open = section.is_open && !resource.get("IgnoreGlobals").is("*");
        }
        if self.globals.is_open || own.is_unknown {
            shared.is_open = true;
        }
        let local = own.node.unwrap_or_else(|| at.map().done());
        let shared = REPLACED
            .iter()
            .filter(|path| local.dig(path).is_some())
            .fold(shared.done(), |node, path| self.without(node, path));
        self.output.charge(shared);
        own.holding(at.merge(shared, local))
    }

    fn not_ignored(&self, section: Node<'a>, ignored: Field<'a>) -> Vec<Entry<'a>> {
        let mut entries = section.entries().to_vec();
        if ignored.is("*") {
            entries.clear();
        } else if self.is_surely_set(ignored) && !ignored.is_list() {
            self.refuse(&IGNORED_FORM, ignored.span(), "`IgnoreGlobals` must be `\"*\"` or a list of property names");
        }
        for item in ignored.items().filter(|item| !self.is_undecided(*item)) {
            let name = item.text().unwrap_or_default();
            if section.get(name).is_none() && !section.is_open {
                self.refuse(
                    &IGNORED_IS_SET,
                    item.span(),
                    format!("`IgnoreGlobals` names {}, which `Globals` does not set", quote(name)),
                )
                .help("Remove it from the list.")
                .suggest_keyword(self.cx.files, name, section.entries().iter().map(|entry| entry.key));
            }
            entries.retain(|entry| entry.key != name);
        }
        entries
    }

    fn without(&self, node: Node<'a>, path: &[&str]) -> Node<'a> {
        let (Some(entries), [key, rest @ ..]) = (node.as_map(), path) else { return node };
        let kept = entries.iter().filter(|entry| entry.key != *key || !rest.is_empty()).map(|&entry| Entry {
            value: if entry.key == *key { self.without(entry.value, rest) } else { entry.value },
            ..entry
        });
        self.template.at.on(node.span).map().and(kept).open_if(node.is_open).done()
    }
}
