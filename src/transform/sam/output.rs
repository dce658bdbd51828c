//! The resources and conditions that the transform has made, and the template that they end up in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sam;
use super::build::{At, MapBuilder, digest, map};
use super::field::Field;
use super::owner::Owner;
use super::references::GeneratedNames;
use super::rules::{LOGICAL_ID, raised_in};
use crate::catalogue::coded;
use crate::source::{Entry, Node};
use crate::transform::rewrite::Allowance;
use crate::words::quote;

/// SAM lets a generated resource of these types replace a written one of the same type.
const REPLACEABLE: [&str; 5] = [
    "AWS::SNS::Topic",
    "AWS::ApiGateway::DomainName",
    "AWS::ApiGateway::DomainNameV2",
    "AWS::ApiGateway::BasePathMapping",
    "AWS::ApiGateway::BasePathMappingV2",
];
/// The most conditions that one `Fn::Or` takes.
const WIDEST_OR: usize = 10;

pub const DEPENDS_ON: &[&str] = &["DependsOn"];

const TAKEN: &str =
    "Transforming resource with id [{}] attempts to create a new resource with id [{}] and type \"{}\".";

/// What is to be added at one path of a resource: items to a list, or entries to a map.
struct Addition<'a> {
    path: &'static [&'static str],
    at: At<'a>,
    items: Vec<Node<'a>>,
    entries: Vec<Entry<'a>>,
}

pub struct Output<'a, 'c> {
    resources: Vec<Entry<'a>>,
    positions: FxHashMap<&'a str, usize>,
    additions: FxHashMap<&'a str, Vec<Addition<'a>>>,
    /// What [`Output::is_first`] was asked.
    seen: FxHashSet<String>,
    conditions: Vec<Entry<'a>>,
    condition_names: FxHashSet<&'a str>,
    pub allowance: &'c Allowance<'c>,
    pub generated: FxHashSet<&'a str>,
    /// Connectors leave no resource of their own id. A `DependsOn` on one means what it generated.
    pub dissolved: FxHashMap<&'a str, Vec<&'a str>>,
    pub names: GeneratedNames<'a>,
    /// Something unknown may generate resources that are not here.
    pub is_incomplete: bool,
}

impl<'a, 'c> Output<'a, 'c> {
    pub fn new(written: Field<'a>, allowance: &'c Allowance<'c>) -> Self {
        let resources = written.node.map(|node| node.entries().to_vec()).unwrap_or_default();
        Self {
            positions: resources.iter().enumerate().map(|(position, entry)| (entry.key, position)).collect(),
            resources,
            additions: FxHashMap::default(),
            seen: FxHashSet::default(),
            conditions: Vec::new(),
            condition_names: FxHashSet::default(),
            allowance,
            generated: FxHashSet::default(),
            dissolved: FxHashMap::default(),
            names: GeneratedNames::default(),
            is_incomplete: false,
        }
    }

    pub fn get(&self, id: &str) -> Option<&Entry<'a>> {
        self.positions.get(id).map(|&position| &self.resources[position])
    }

    pub fn all(&self) -> &[Entry<'a>] {
        &self.resources
    }

    /// Replaces any resource of the same id.
    pub fn put(&mut self, resource: Entry<'a>) {
        self.charge(resource.value);
        let position = *self.positions.entry(resource.key).or_insert(self.resources.len());
        match self.resources.get_mut(position) {
            Some(earlier) => *earlier = resource,
            None => self.resources.push(resource),
        }
    }

    /// Counts a node each time that it is used: sharing it is free here, but not for later layers.
    pub fn charge(&self, node: Node<'a>) {
        node.any(&mut |node| self.allowance.spend(node.text().map_or(0, str::len)).is_err());
    }

    /// For an item that a list must not get twice, given by the parts that tell it from others.
    pub fn is_first(&mut self, identity: &[&str]) -> bool {
        self.seen.insert(digest(&identity.join("\n")))
    }

    /// Adds to the list at `path` of a resource, written or generated.
    pub fn append(&mut self, id: &'a str, path: &'static [&'static str], at: At<'a>, item: Node<'a>) {
        self.charge(item);
        self.addition(id, path, at).items.push(item);
    }

    /// Adds to the map at `path` of a resource, and says whether the key is new.
    pub fn insert(&mut self, id: &'a str, path: &'static [&'static str], at: At<'a>, entry: Entry<'a>) -> bool {
        let entries = &mut self.addition(id, path, at).entries;
        let is_new = entries.iter().all(|other| other.key != entry.key);
        if is_new {
            entries.push(entry);
        }
        is_new
    }

    fn addition(&mut self, id: &'a str, path: &'static [&'static str], at: At<'a>) -> &mut Addition<'a> {
        let additions = self.additions.entry(id).or_default();
        let position = additions.iter().position(|addition| addition.path == path).unwrap_or_else(|| {
            additions.push(Addition { path, at, items: Vec::new(), entries: Vec::new() });
            additions.len() - 1
        });
        &mut additions[position]
    }

    /// A resource with all that was added to it, and without SAM's own keys.
    fn completed(&self, resource: Field<'a>, mut node: Node<'a>) -> Node<'a> {
        let additions = self.additions.get(resource.key).map(Vec::as_slice).unwrap_or_default();
        let mut depends_on = resource.get("DependsOn").one_or_many();
        let is_dissolved = |name: Field| name.text().is_some_and(|name| self.dissolved.contains_key(name));
        let is_changed =
            !additions.is_empty() || resource.get("Connectors").node.is_some() || depends_on.any(is_dissolved);
        if !is_changed || !resource.is_map() {
            return node;
        }
        let kept = node.entries().iter().filter(|entry| entry.key != "Connectors" && !entry.value.is_null());
        let draft = resource.at.on(node.span).map().and(kept.copied()).open_if(node.is_open);
        let added =
            additions.iter().filter(|addition| addition.path == DEPENDS_ON).flat_map(|addition| &addition.items);
        node = draft.with("DependsOn", self.dependencies(resource.get("DependsOn"), added.copied())).done();
        for Addition { path, at, items, entries } in additions.iter().filter(|addition| addition.path != DEPENDS_ON) {
            let leaf = if items.is_empty() {
                at.map().and(entries.iter().copied()).done()
            } else {
                at.list(items.iter().copied())
            };
            node = at.merge(path.iter().rfold(leaf, |inner, key| at.map().with(key, inner).done()), node);
        }
        node
    }

    fn dependencies(&self, written: Field<'a>, added: impl Iterator<Item = Node<'a>>) -> Option<Field<'a>> {
        let mut names = Vec::new();
        for name in written.one_or_many().filter_map(|name| name.node).chain(added) {
            match name.text().and_then(|name| self.dissolved.get(name)) {
                Some(generated) => names.extend(generated.iter().map(|id| Node::string(id, name.span))),
                None => names.push(name),
            }
        }
        let mut seen = FxHashSet::default();
        names.retain(|name| name.text().is_none_or(|name| seen.insert(name)));
        if written.node.is_none() && names.is_empty() { None } else { Some(written.holding(written.at.list(names))) }
    }
}

coded!(pub ID_IS_TAKEN {
    rule: LOGICAL_ID,
    name: "is-free",
    evidence: raised_in!("translator/translator.py", TAKEN),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
        >   Worker: {Type: AWS::Serverless::Function}
        -   WorkerRole: {Type: AWS::IAM::Role}
        +   AdminRole: {Type: AWS::IAM::Role}
    ",
});

impl<'a> Sam<'a, '_> {
    /// Makes the resource that keeps the owner's id.
    pub(super) fn add_main(&mut self, owner: Owner<'a>, mut properties: MapBuilder<'a>) {
        if owner.properties.is_open() {
            properties.is_open = true;
            self.output.is_incomplete = true;
        }
        let ty = owner.resource.get("Type");
        let resource = owner
            .attributes()
            .with("Type", ty.holding(Node::string(owner.kind.plain_type(), ty.span())))
            .with("Properties", owner.properties.holding(properties.done()));
        let value = Node { span: owner.resource.span(), ..resource.done() };
        self.output.put(Entry { key: owner.id, key_span: owner.at.span, value });
    }

    /// Makes a resource that inherits the owner's condition. It stands where its properties do.
    pub(super) fn add(&mut self, owner: Owner<'a>, id: &'a str, ty: &'static str, properties: MapBuilder<'a>) {
        self.add_with(owner.inherited(properties.at), id, ty, properties);
    }

    pub(super) fn add_with(
        &mut self,
        attributes: MapBuilder<'a>,
        id: &'a str,
        ty: &'static str,
        properties: MapBuilder<'a>,
    ) {
        let at = properties.at;
        self.output.names.offer(self.subject.resource, ty, id);
        if let Some(written) = self.written.get(id)
            && !(REPLACEABLE.contains(&ty) && written.get("Type").is(ty))
        {
            let text = format!("SAM generates an `{ty}` named {}, and the template already has that id", quote(id));
            self.refuse(&ID_IS_TAKEN, at.span, text)
                .help("Rename one of the two.")
                .related(written.at.span, "the id is taken here")
                .aws(&[self.subject.resource, id, ty]);
            return;
        }
        let value = map! {at; "Type": ty, "Properties": properties}.and(attributes.entries).done();
        self.output.put(Entry { key: id, key_span: at.span, value });
        self.output.generated.insert(id);
    }

    /// An id that ends in a hash of `content`.
    pub(super) fn hashed_id(&mut self, prefix: &'a str, content: &str) -> &'a str {
        let id = self.template.at.join(&[prefix, &digest(content)]);
        self.output.names.hashed.insert(prefix, id);
        id
    }

    pub(super) fn has_condition(&self, name: &'a str) -> bool {
        !self.template.get("Conditions").get(name).is_missing() || self.output.condition_names.contains(name)
    }

    /// Defines `name` as `function` of other conditions, and gives the name as a node.
    pub(super) fn add_condition(&mut self, at: At<'a>, name: &'a str, function: &'a str, of: &[Node<'a>]) -> Node<'a> {
        if !self.has_condition(name) {
            let mut operands: Vec<_> = of.iter().map(|&name| map! {at; "Condition": name}.done()).collect();
            while operands.len() > WIDEST_OR {
                let group = |chunk: &[Node<'a>]| match chunk {
                    [only] => *only,
                    _ => at.function(function, at.list(chunk.iter().copied())),
                };
                operands = operands.chunks(WIDEST_OR).map(group).collect();
            }
            let value = at.function(function, at.list(operands));
            self.output.conditions.push(Entry { key: name, key_span: at.span, value });
            self.output.condition_names.insert(name);
        }
        at.text(name)
    }

    /// The condition of a resource that several others share: none unless each of them has one.
    pub(super) fn shared_condition(
        &mut self,
        name: &'a str,
        of: impl Iterator<Item = Option<Node<'a>>>,
    ) -> Option<Node<'a>> {
        let mut conditions = of.collect::<Option<Vec<_>>>()?;
        let mut seen = FxHashSet::default();
        conditions.retain(|condition| seen.insert(condition.text()));
        match conditions[..] {
            [] => None,
            [only] => Some(only),
            [first, ..] => Some(self.add_condition(self.template.at.on(first.span), name, "Fn::Or", &conditions)),
        }
    }

    pub(super) fn finish(&self) -> Node<'a> {
        let Self { template, output, .. } = self;
        let Some(root) = template.node.filter(|root| root.as_map().is_some()) else { return template.at.opaque() };
        let mut draft = template
            .at
            .map()
            .and(root.entries().iter().filter(|entry| entry.key != "Globals").copied())
            .open_if(root.is_open);
        for entry in draft.entries.iter_mut().filter(|entry| entry.key == "Resources" && entry.value.as_map().is_some())
        {
            let at = template.at.on(entry.value.span);
            let kept = output.resources.iter().filter(|resource| !output.dissolved.contains_key(resource.key));
            let completed = kept.map(|it| Entry { value: output.completed(Field::of(at, it), it.value), ..*it });
            entry.value = at.map().and(completed).open_if(output.is_incomplete || entry.value.is_open).done();
        }
        if let Some(first) = output.conditions.first() {
            let (at, written) = (template.at.on(first.key_span), template.get("Conditions"));
            let added = at.map().and(output.conditions.iter().copied()).done();
            draft.set("Conditions", written.holding(written.node.map_or(added, |node| at.merge(added, node))));
        }
        output.names.rewrite(template.at, draft.done(), &|id| output.positions.contains_key(id))
    }
}
