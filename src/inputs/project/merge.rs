//! Fragments made into one template, section by section, as `rain merge` does it.

use rustc_hash::FxHashMap;

use crate::budget::Refusal;
use crate::catalogue::rule;
use crate::inputs::Discovery;
use crate::inputs::plan::TemplateId;
use crate::report::FileKind;
use crate::source::{Document, Entry, FileId, Node};
use crate::words::quote;

rule!(CLASH {
    id: "fragments-clash",
    constraint: (
        "declared-once",
        documented(
            "https://github.com/aws-cloudformation/rain/blob/064fc52b652f6bb904194076bee1b719d9d7f6b7/internal/cmd/merge/util.go"
        )
    ),
    category: Structure,
    summary: "Two fragments of one template declare the same name in different ways.",
    explanation: "`rain merge` refuses that, and a tool that does not keeps only one of the two.",
    cure: "Rename one of them, or remove it.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          === news.yaml
          Resources:
        -   Jobs: {Type: AWS::SNS::Topic}
        +   News: {Type: AWS::SNS::Topic}
          === .stackvet.yaml
          format: 1
          deployments: [{template: [template.yaml, news.yaml]}]
    ",
});

/// Makes one template of `parts`, which is not empty. A part that does not parse is reported, and leaves the template
/// open, since it may have declared any name.
pub fn merged(discovery: &mut Discovery, parts: &[FileId]) -> Result<TemplateId, Refusal> {
    if let Some(&id) = discovery.merged.get(parts) {
        return Ok(id);
    }
    let (mut documents, mut bytes) = (Vec::new(), 0);
    for &part in parts {
        discovery.budget.proceed()?;
        discovery.absorb(part, FileKind::Template);
        let parsed = discovery.parse(part).clone();
        documents.extend(discovery.admit_document(part, parsed)?);
        bytes = discovery.files.get(part).text.len().max(bytes);
    }
    let is_open = documents.len() < parts.len();
    // An empty part adds nothing. If all are empty, so is the template, which is a finding.
    if is_open || documents.iter().any(|document| !document.root.is_null()) {
        documents.retain(|document| !document.root.is_null());
    }
    let roots: Vec<_> = documents.iter().map(|document| document.root).collect();
    let whole = documents.into_iter().reduce(|mut whole, part| {
        whole.quirks.extend(part.quirks);
        whole.aliased.extend(part.aliased);
        whole
    });
    let document = whole.map(|whole| Document { root: join(discovery, &roots).open_if(is_open), ..whole });
    let id = discovery.push_template(parts[0], document, bytes);
    for part in parts {
        discovery.plan.first_templates[part.index()].get_or_insert(id);
    }
    discovery.merged.insert(parts.to_vec(), id);
    Ok(id)
}

fn join<'a>(discovery: &Discovery<'a, '_>, roots: &[Node<'a>]) -> Node<'a> {
    if let Some(&stranger) = roots.iter().find(|root| root.as_map().is_none()) {
        return stranger;
    }
    let (mut sections, mut places) = (Vec::<Vec<&Entry>>::new(), FxHashMap::default());
    for entry in roots.iter().flat_map(Node::entries).filter(|entry| !entry.value.is_null()) {
        let place = *places.entry(entry.key).or_insert(sections.len());
        sections.resize_with(sections.len().max(place + 1), Vec::new);
        sections[place].push(entry);
    }
    let section = |alike: &Vec<&Entry<'a>>| Entry { value: join_section(discovery, alike), ..*alike[0] };
    roots[0].with_entries(discovery.arena, &sections.iter().map(section).collect::<Vec<_>>())
}

fn join_section<'a>(discovery: &Discovery<'a, '_>, alike: &[&Entry<'a>]) -> Node<'a> {
    let first = alike[0].value;
    if alike[0].key == "Transform" {
        let mut names: Vec<_> = alike.iter().flat_map(|entry| entry.value.one_or_many()).copied().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| name.text().is_none_or(|name| seen.insert(name)));
        return Node::list(discovery.arena, &names, first.span);
    }
    // A description, a version, or a section that its own rule will fault.
    if let Some(plain) = alike.iter().find(|entry| entry.value.as_map().is_none()) {
        return plain.value;
    }
    let (mut members, mut earlier) = (Vec::new(), FxHashMap::<_, &Entry>::default());
    for member in alike.iter().flat_map(|entry| entry.value.entries()) {
        match earlier.get(member.key) {
            // Each fragment may repeat what it needs, so that it can be read alone.
            Some(twin) if alike[0].key == "Metadata" || twin.value.to_json() == member.value.to_json() => {}
            Some(twin) => {
                let message = format!("another fragment has {} under `{}` too", quote(member.key), alike[0].key);
                discovery.sink.report(&CLASH, member.key_span, message).related(twin.key_span, "this one was judged");
            }
            None => {
                earlier.insert(member.key, member);
                members.push(*member);
            }
        }
    }
    first.with_entries(discovery.arena, &members)
}
