//! Files that use each other's names, and so seem to be merged before they are deployed, though nothing says so.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Refusal;
use crate::inputs::Discovery;
use crate::inputs::classify::folders;
use crate::inputs::role::{Role, Suspicion};
use crate::source::{self, FileId, Node};
use crate::words::quote;

const FOLDERS: [&str; 6] = ["parts", "fragments", "partials", "snippets", "includes", "sections"];
const SECTIONS: [&str; 4] = ["Resources", "Parameters", "Conditions", "Mappings"];
/// A name that more files declare is a common one, and tells nothing.
const MOST_LENDERS: usize = 8;

#[derive(Clone, Copy)]
struct Part<'a> {
    file: FileId,
    root: Node<'a>,
    folder: &'a str,
    /// It has the heading of a whole template.
    is_headed: bool,
    /// It lacks `Resources`, or lies in a folder that is named for fragments.
    is_plainly_part: bool,
}

impl Part<'_> {
    /// One folder is the other, or lies right in it.
    fn is_near(&self, other: &Part) -> bool {
        let above = |folder: &'_ str| folder.rfind('/').unwrap_or(0);
        let [own, theirs] = [self.folder, other.folder];
        own == theirs || own == &theirs[..above(theirs)] || theirs == &own[..above(own)]
    }
}

/// Lets each template that seems to be a fragment use names that it does not declare. All else in it is judged.
pub fn open(discovery: &mut Discovery) -> Result<(), Refusal> {
    if discovery.files.all().len() == 1 {
        return Ok(());
    }
    let mut parts = Vec::new();
    for role in [Role::Template, Role::Suspect(Suspicion::Fragment)] {
        for file in discovery.with_role(role) {
            let Some(root) = discovery.root(file.id) else { continue };
            let is_headed = root.get("AWSTemplateFormatVersion").is_some() || root.get("Transform").is_some();
            let is_filed_so = folders(file.path).next().is_some_and(|name| FOLDERS.contains(&name));
            let folder = file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let is_plainly_part = !is_headed && (role != Role::Template || is_filed_so);
            parts.push(Part { file: file.id, root, folder, is_headed, is_plainly_part });
        }
    }
    if parts.len() < 2 || parts.iter().all(|part| part.is_headed) {
        return Ok(());
    }
    let mut lenders = FxHashMap::<&str, Vec<(&Part, bool)>>::default();
    for part in &parts {
        declared(part).for_each(|(name, is_resource)| lenders.entry(name).or_default().push((part, is_resource)));
    }
    for part in parts.iter().filter(|part| discovery.roles[part.file.index()] == Role::Template) {
        discovery.budget.proceed()?;
        if let Some(lender) = lender_of(part, &lenders) {
            discovery.unmerged.insert(part.file);
            let other = quote(discovery.files.get(lender).path);
            let reason = format!(
                "this uses names of {other}, so the two seem to be merged, and its names were not checked; list them as one `template` in `.stackvet.yaml`"
            );
            discovery.sink.unchecked(discovery.files.get(part.file).head(), reason);
        }
    }
    Ok(())
}

/// Each name that a file declares, and whether it is a resource's.
fn declared<'a>(part: &Part<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    let members = |section| part.root.get(section).map(Node::entries).unwrap_or_default();
    SECTIONS
        .into_iter()
        .flat_map(move |section| members(section).iter().map(move |it| (it.key, section == "Resources")))
}

/// A forgotten parameter is often a neighbour's too. So one of the files must plainly be a part, or the other must
/// have two of the resources that this one uses.
fn lender_of(part: &Part, lenders: &FxHashMap<&str, Vec<(&Part, bool)>>) -> Option<FileId> {
    let (own, mut borrowed): (FxHashSet<_>, _) = (declared(part).map(|(name, _)| name).collect(), Vec::new());
    part.root.any(&mut |node| {
        borrowed.extend(used_names(node).into_iter().filter(|name| !own.contains(name)));
        false
    });
    borrowed.sort_unstable();
    borrowed.dedup();
    let mut has_lent = FxHashSet::default();
    let offers = borrowed.iter().filter_map(|name| lenders.get(name)).filter(|all| all.len() <= MOST_LENDERS).flatten();
    let mut near = offers.filter(|(other, _)| part.is_near(other) && !(part.is_headed && other.is_headed));
    let is_telling = |&&(other, is_resource): &&(&Part, bool)| {
        part.is_plainly_part || other.is_plainly_part || (is_resource && !has_lent.insert(other.file))
    };
    near.find(is_telling).map(|(other, _)| other.file)
}

fn used_names<'a>(node: &Node<'a>) -> Vec<&'a str> {
    let Some(call) = node.as_function() else { return Vec::new() };
    let Some(first) = call.value.one_or_many().first().and_then(Node::text) else { return Vec::new() };
    let stem = |name: &'a str| name.split('.').next().unwrap_or(name);
    match call.key {
        "Ref" | "Fn::GetAtt" | "Fn::If" | "Fn::FindInMap" => vec![stem(first)],
        "Fn::Sub" if call.value.as_list().is_none() => {
            source::variables(first).filter_map(|it| it.name).map(stem).collect()
        }
        _ => Vec::new(),
    }
}
