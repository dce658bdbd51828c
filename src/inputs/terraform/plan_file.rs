//! The output of `terraform show -json`, in which Terraform has worked the values out itself.

use rustc_hash::FxHashSet;

use super::body::{self, BuiltTemplates};
use super::{STACK, STACK_SET, stack};
use crate::budget::Refusal;
use crate::inputs::Discovery;
use crate::inputs::plan::{Argument, ArgumentValue, Call, ChangeSet, TemplateId};
use crate::inputs::tags::{Tag, Tags};
use crate::inputs::text::TracedText;
use crate::source::{Entry, Node, SourceFile, Span};
use crate::words;

/// What CloudFormation gives back for a `NoEcho` value, and so what the state holds.
const HIDDEN: &str = "****";

struct Resource<'a> {
    node: &'a Node<'a>,
    values: &'a Node<'a>,
    /// These two have the shape of `values`, with `true` for what is so.
    unknown: Option<&'a Node<'a>>,
    sensitive: Option<&'a Node<'a>>,
}

pub fn read<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut BuiltTemplates<'a>,
    file: &SourceFile<'a>,
) -> Result<(), Refusal> {
    let Some(root) = discovery.root(file.id) else { return Ok(()) };
    // A plan is one long line, on which any provider's secrets stand in the clear.
    discovery.sink.secret(Some(Span::new(file.id, 0..file.text.len())), "");
    let mut resources = Vec::new();
    match root.get("resource_changes") {
        Some(changes) => resources.extend(changes.items().iter().filter_map(changed)),
        None => {
            let modules = ["planned_values", "values"].into_iter().filter_map(|key| root.dig(&[key, "root_module"]));
            modules.for_each(|module| collect(module, &mut resources));
        }
    }
    resources.retain(|resource| {
        matches!(resource.own("type"), Some(STACK | STACK_SET)) && resource.own("mode") != Some("data")
    });
    if resources.is_empty() {
        discovery.sink.unchecked(file.head(), format!("this plan has no `{STACK}` to check"));
    }
    let region = only_region(&root);
    resources.iter().try_for_each(|resource| resource.read(discovery, templates, region))
}

/// None for a resource that is destroyed.
fn changed<'a>(node: &'a Node<'a>) -> Option<Resource<'a>> {
    let change = node.get("change")?;
    let values = change.get("after").filter(|after| after.as_map().is_some())?;
    Some(Resource { node, values, unknown: change.get("after_unknown"), sensitive: change.get("after_sensitive") })
}

fn collect<'a>(module: &'a Node<'a>, resources: &mut Vec<Resource<'a>>) {
    let items = |key| module.get(key).map(Node::items).unwrap_or_default();
    resources.extend(items("resources").iter().filter_map(|node| {
        Some(Resource { node, values: node.get("values")?, unknown: None, sensitive: node.get("sensitive_values") })
    }));
    items("child_modules").iter().for_each(|child| collect(child, resources));
}

/// The region of the plan's AWS provider, if there is just one.
fn only_region<'a>(root: &Node<'a>) -> Option<&'a str> {
    let providers = root.dig(&["configuration", "provider_config"])?.entries().iter().map(|provider| &provider.value);
    let of_aws: Vec<_> =
        providers.filter(|provider| provider.get("name").and_then(Node::text) == Some("aws")).collect();
    let [only] = of_aws[..] else { return None };
    only.dig(&["expressions", "region", "constant_value"])?.text()
}

fn is_flagged(flags: Option<&Node>) -> bool {
    flags.is_some_and(|flags| flags.any(&mut |flag| flag.text() == Some("true")))
}

impl<'a> Resource<'a> {
    fn own(&self, key: &str) -> Option<&'a str> {
        self.node.get(key)?.text()
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.values.get(key)?.text().filter(|text| !text.is_empty())
    }

    fn is_sensitive(&self, key: &str) -> bool {
        self.sensitive.is_some_and(|flags| flags.text() == Some("true") || is_flagged(flags.get(key)))
    }

    fn public_text(&self, key: &str) -> Option<&'a str> {
        if self.is_sensitive(key) { None } else { self.text(key) }
    }

    fn capabilities(&self, discovery: &Discovery) -> Option<Vec<&'a str>> {
        if is_flagged(self.unknown("capabilities")) || self.is_sensitive("capabilities") {
            return None;
        }
        let names = self.values.get("capabilities")?.items();
        stack::grant(discovery, names.iter().filter_map(|name| Some((name.text()?, name.span))))
    }

    /// `tags_all` has the provider's `default_tags` too.
    fn tags(&self) -> Tags<'a> {
        let mut tags = Tags::default();
        for name in ["tags_all", "tags"] {
            let unknown = self.unknown(name);
            tags.is_open |= self.is_sensitive(name) || unknown.and_then(Node::text) == Some("true");
            if self.is_sensitive("tags") || self.is_sensitive(name) {
                continue;
            }
            Tags::read(self.values.get(name), Node::text).known.into_iter().for_each(|tag| tags.set(tag));
            for entry in unknown.map(Node::entries).unwrap_or_default().iter().filter(|it| is_flagged(Some(&it.value)))
            {
                tags.set(Tag { key: entry.key, value: None, span: None });
            }
        }
        tags
    }

    fn unknown(&self, key: &str) -> Option<&'a Node<'a>> {
        self.unknown?.get(key)
    }

    fn read(
        &self,
        discovery: &mut Discovery<'a, '_>,
        templates: &mut BuiltTemplates<'a>,
        region: Option<&'a str>,
    ) -> Result<(), Refusal> {
        let site = self.node.get("address").unwrap_or(self.node).span;
        let address = self.own("address").unwrap_or(STACK);
        if self.is_sensitive("template_body") && self.text("template_url").is_none() {
            let reason = "is sensitive, and a plan does not tell which part; check the Terraform files instead";
            discovery.sink.unchecked(site, format!("the template of {} {reason}", words::quote(address)));
            return Ok(());
        }
        let Some(template) = self.template(discovery, templates)? else {
            let reason =
                format!("the template of {} is neither in the plan nor among the files", words::quote(address));
            discovery.sink.unchecked(site, reason);
            return Ok(());
        };
        let is_one_stack = self.own("type") == Some(STACK);
        let capabilities = self.capabilities(discovery);
        discovery.add_call(Call {
            name: address.to_owned(),
            template: Some(template),
            matched_url: self.text("template_url").map(|url| (url, site)),
            site: Some(site),
            arguments: self.arguments(discovery),
            is_partial: self.unknown.is_none()
                || self.unknown("parameters").is_some_and(|flag| flag.text() == Some("true")),
            region: if is_one_stack { self.public_text("region").or(region) } else { None },
            stack_name: if is_one_stack { self.public_text("name") } else { None },
            change_set: ChangeSet::Skipped,
            capabilities,
            tags: self.tags(),
            ..Call::default()
        })
    }

    fn template(
        &self,
        discovery: &mut Discovery<'a, '_>,
        templates: &mut BuiltTemplates<'a>,
    ) -> Result<Option<TemplateId>, Refusal> {
        // With a URL, the body is what the state remembers of the last deployment.
        if let Some(url) = self.text("template_url") {
            return discovery.find_template_by_tail(url).map(|file| discovery.template(file)).transpose();
        }
        let Some((text, body)) = self.text("template_body").zip(self.values.get("template_body")) else {
            return Ok(None);
        };
        body::from_text(
            discovery,
            templates,
            &TracedText::unquoted(text, body.span, discovery.files),
            body.span,
            &|place| place,
        )
    }

    fn arguments(&self, discovery: &Discovery) -> Vec<Argument<'a>> {
        let flags = self.sensitive.and_then(|flags| flags.get("parameters")).and_then(Node::as_map);
        let flagged: Option<FxHashSet<_>> =
            flags.map(|flags| flags.iter().filter(|flag| is_flagged(Some(&flag.value))).map(|flag| flag.key).collect());
        let is_all_secret = flagged.is_none() && self.is_sensitive("parameters");
        let is_secret = |name| is_all_secret || flagged.as_ref().is_some_and(|flagged| flagged.contains(name));
        let argument = |entry: &Entry<'a>, value| Argument {
            is_secret: is_secret(entry.key),
            ..Argument::new(entry.key, entry.key_span, value, entry.value.span)
        };
        let known = self.values.get("parameters").map(Node::entries).unwrap_or_default().iter().filter_map(|entry| {
            let text = entry.value.text()?;
            if is_secret(entry.key) {
                discovery.sink.secret(None, text);
            }
            Some((
                entry.key,
                argument(entry, if text == HIDDEN { ArgumentValue::Unknown } else { ArgumentValue::Text(text) }),
            ))
        });
        let unknown = self.unknown("parameters").map(Node::entries).unwrap_or_default().iter();
        let unknown = unknown
            .filter(|entry| is_flagged(Some(&entry.value)))
            .map(|entry| (entry.key, argument(entry, ArgumentValue::Unknown)));
        known.chain(unknown).collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
    }
}
