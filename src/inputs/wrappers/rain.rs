//! Rain's directives, which `rain pkg` turns into plain CloudFormation. What they give is unknown; the rest is judged.

use crate::inputs::Discovery;
use crate::inputs::role::{Role, Suspicion};
use crate::source::{Entry, Kind, Node};

const PREFIX: &str = "Rain::";
/// The sections that packaging takes out, and whose names others may use.
const SECTIONS: [&str; 4] = ["Rain", "Modules", "Constants", "Packages"];

/// A module's file has the look of a template, but takes other parameters and may name its parent's resources.
pub fn set_modules_aside(discovery: &mut Discovery) {
    if discovery.files.all().len() == 1 {
        return;
    }
    for parent in discovery.with_role(Role::Template) {
        let Some(root) = discovery.root(parent.id) else { continue };
        for path in module_paths(&root, parent.text) {
            if let Some(module) = discovery.files.find_beside(parent.id, path).filter(|&module| module != parent.id) {
                discovery.roles[module.index()] = Role::Suspect(Suspicion::RainModule);
            }
        }
    }
}

/// The tree does not keep what follows an unknown tag, so the paths after `!Rain::Module` are read from the text.
fn module_paths<'a>(root: &Node<'a>, text: &'a str) -> Vec<&'a str> {
    let section = |key| root.get(key).map(Node::entries).unwrap_or_default();
    let mut paths: Vec<_> = section("Modules").iter().filter_map(|module| module.value.get("Source")?.text()).collect();
    if section("Resources").iter().any(is_module) {
        let first_word = |rest: &'a str| rest.split([' ', ':', '"', '\'', '\n', '\r', '}']).find(|it| !it.is_empty());
        paths.extend(text.split("Rain::Module").skip(1).filter_map(first_word));
    }
    paths
}

fn is_module(resource: &Entry) -> bool {
    resource.value.get("Type").is_some_and(|name| name.is_opaque() || is_directive(name))
}

fn is_directive(node: &Node) -> bool {
    matches!(node.entries(), [only] if only.key.starts_with(PREFIX))
}

fn is_section(entry: &Entry) -> bool {
    let names_source = |module: &Entry| module.value.get("Source").is_some();
    entry.key == "Rain" || (entry.key == "Modules" && entry.value.entries().iter().any(names_source))
}

/// The template less what Rain will replace.
pub fn unwrapped<'a>(discovery: &Discovery<'a, '_>, root: Node<'a>) -> Node<'a> {
    let section = root.entries().iter().find(|entry| is_section(entry));
    if section.is_none() && !discovery.files.text(root.span).contains(PREFIX) {
        return root;
    }
    if let Some(section) = section {
        note(discovery, section);
    }
    let mut is_open = section.is_some();
    let kept = root.entries().iter().filter(|entry| section.is_none() || !SECTIONS.contains(&entry.key));
    let mut sections: Vec<_> = kept.map(|entry| Entry { value: blanked(discovery, entry.value), ..*entry }).collect();
    for resources in sections.iter_mut().filter(|entry| entry.key == "Resources" && entry.value.as_map().is_some()) {
        let is_rains = |entry: &&Entry| is_module(entry) && discovery.files.text(entry.value.span).contains(PREFIX);
        let (modules, plain): (Vec<&Entry>, Vec<&Entry>) = resources.value.entries().iter().partition(is_rains);
        is_open |= !modules.is_empty();
        resources.value =
            resources.value.with_entries(discovery.arena, &plain.into_iter().copied().collect::<Vec<_>>());
    }
    if root.as_map().is_some() { root.with_entries(discovery.arena, &sections).open_if(is_open) } else { root }
}

fn note(discovery: &Discovery, entry: &Entry) {
    discovery.sink.unchecked(entry.key_span, "`rain pkg` fills this in; check what that writes");
}

/// A tag is opaque already. This does the same for a directive's long form, and for a constant in a string.
fn blanked<'a>(discovery: &Discovery<'a, '_>, node: Node<'a>) -> Node<'a> {
    let arena = discovery.arena;
    match node.kind {
        Kind::Map([directive]) if is_directive(&node) => {
            note(discovery, directive);
            Node::opaque(node.span)
        }
        Kind::Scalar(scalar) if ["${Rain::", "${Const::"].iter().any(|mark| scalar.text.contains(mark)) => {
            Node::opaque(node.span)
        }
        Kind::Map(entries) => {
            let entries = entries.iter().map(|entry| Entry { value: blanked(discovery, entry.value), ..*entry });
            node.with_entries(arena, &entries.collect::<Vec<_>>())
        }
        Kind::List(items) => {
            Node::list(arena, &items.iter().map(|&it| blanked(discovery, it)).collect::<Vec<_>>(), node.span)
        }
        _ => node,
    }
}
