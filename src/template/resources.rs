//! The `Resources` section: each resource's frame, around its properties.

use super::reader::{Block, TemplateReader};
use super::resource_types::Types;
use super::sections::Sections;
use super::{Context, Existence, Expr, ExprKind, Member, RECORDED_VALIDATIONS, Resource, rewrite};
use crate::catalogue::{Constraint, coded, rule};
use crate::diagnostic::{Filing, Patch};
use crate::source::{Entry, Kind, Node, Span};
use crate::transform::{self, Expansion};
use crate::words::{near_miss, quote};

const FRAME: [&str; 4] = ["Type", "Properties", "Condition", "DependsOn"];
const EVALUATED: [&str; 5] = ["Metadata", "CreationPolicy", "UpdatePolicy", "DeletionPolicy", "UpdateReplacePolicy"];
/// No guide lists these, but CloudFormation lets them through.
const TOLERATED: [&str; 2] = ["Description", "Version"];

rule!(MALFORMED_RESOURCE {
    id: "malformed-resource",
    constraint: ("known-keys", refused(RECORDED_VALIDATIONS).says(&["Invalid template resource property '{}'"])),
    category: Structure,
    summary: "A resource lacks its `Type`, or has a key that resources do not have.",
    explanation: "A resource is a map with a `Type`, and perhaps `Properties`, `Condition`, `DependsOn`, `Metadata` and the four policies. Any other key is most often a property, or the next resource, at the wrong indentation.",
    cure: "Indent properties under `Properties`, and the resource's body under its name.",
    cfn_lint: &["E3001", "E3066"],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: jobs
        -     DelaySeconds: 5
        +       DelaySeconds: 5
    ",
});

rule!(NAME_CLASH {
    id: "name-clash",
    constraint: (
        "differs-from-parameters",
        refused("https://github.com/aws-cloudformation/cfn-lint/issues/1689")
            .says(&["Template error: all resources and parameters must have unique names. Common name(s):[{}]"])
    ),
    category: Structure,
    summary: "A resource and a parameter have the same name.",
    explanation: "`Ref` takes the names of both, so they must differ.",
    cure: "Rename one of them.",
    cfn_lint: &["E3007"],
    example: "
          Parameters:
            Jobs: {Type: String}
          Resources:
        -   Jobs:
        +   JobQueue:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Jobs
    ",
});

/// Whether a node is written as a resource is, with a `Type` such as `AWS::SQS::Queue` or `Custom::Seed`.
pub fn is_typed_resource(node: &Node) -> bool {
    let Some(name) = node.get("Type").and_then(Node::text) else { return false };
    name.contains("::") && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_-@".contains(&byte))
}

/// Whether a key is one that stands directly under a resource, such as `Type` or `DependsOn`.
pub fn is_resource_attribute(key: &str) -> bool {
    FRAME.contains(&key) || EVALUATED.contains(&key)
}

/// Names and types only. The rest refers to other names, and so is read once all are known.
pub fn declare<'a>(
    sections: &Sections<'a>,
    written: Node<'a>,
    expansion: &Expansion<'a>,
    cx: &Context<'a, '_>,
) -> Vec<Resource<'a>> {
    let mut types = Types::new(written, expansion, cx);
    let mut resources = Vec::new();
    let mut entries = sections.resources.entries().peekable();
    while let Some(entry) = entries.next() {
        // A resource's own keys at the level of its name would each pass for a broken resource.
        let is_slipped = |next: &&Entry| {
            is_resource_attribute(next.key)
                && !next.value.get("Type").and_then(Node::text).is_some_and(|name| name.contains("::"))
        };
        let slipped: Vec<_> = std::iter::from_fn(|| entries.next_if(is_slipped)).collect();
        let type_node = entry.value.get("Type");
        if slipped.is_empty() {
            check_frame(entry, cx);
        } else {
            report_slipped(entry, &slipped, cx);
        }
        let type_name = type_node.and_then(Node::text);
        let type_span = type_node.map_or(entry.key_span, |node| node.span);
        let unread = Expr::opaque(entry.key_span);
        resources.push(Resource {
            name: entry.key,
            key_span: entry.key_span,
            body: if slipped.is_empty() { entry.value } else { Node::opaque(entry.value.span) },
            type_name: type_name.unwrap_or_default(),
            type_span,
            facts: type_name.and_then(|name| types.resolve(name, type_span)),
            existence: Existence::Always,
            depends_on: Vec::new(),
            properties: Member { key: "Properties", key_span: entry.key_span, value: unread },
            attributes: unread,
        });
    }
    resources
}

coded!(IS_MAP {
    rule: MALFORMED_RESOURCE,
    name: "is-a-map",
    evidence: refused("https://github.com/serverless/serverless/pull/1443").says(&[
        "Template format error: Any Resources member must be an object.",
        "Template format error: Every Resources member must be an object.",
    ]),
    example: "
          Resources:
        -   Jobs: AWS::SQS::Queue
        +   Jobs: {Type: AWS::SQS::Queue}
    ",
});

coded!(HAS_TYPE {
    rule: MALFORMED_RESOURCE,
    name: "has-type",
    evidence: refused(RECORDED_VALIDATIONS)
        .says(&["Template format error: [/Resources/{}] Every Resources object must contain a Type member."]),
    help: "Add one beside `Properties`. If this is no resource, its indentation has slipped.",
    example: "
          Resources:
        -   Jobs: {Properties: {DelaySeconds: 5}}
        +   Jobs: {Type: AWS::SQS::Queue}
    ",
});

coded!(TYPE_IS_TEXT {
    rule: MALFORMED_RESOURCE,
    name: "type-is-text",
    evidence: refused("https://github.com/aws-cloudformation/cfn-lint/issues/1630")
        .says(&["Template format error: [/Resources/{}] Every Type member must be a string."]),
    help: "Write it out, as in `Type: AWS::SQS::Queue`.",
    example: r#"
          Resources:
        -   Jobs: {Type: !Sub "AWS::SQS::Queue"}
        +   Jobs: {Type: AWS::SQS::Queue}
    "#,
});

fn report_malformed<'c>(broken: &'static Constraint, cx: &Context<'_, 'c>, span: Span, message: String) -> Filing<'c> {
    let mut finding = cx.sink.report(broken, span, message);
    finding.cfn_lint(&["E3001"]);
    finding
}

fn report_slipped(resource: &Entry, slipped: &[&Entry], cx: &Context) {
    let Some((first, last)) = slipped.first().zip(slipped.last()) else { return };
    let step = resource.value.entries().first().map_or(2, |own| {
        cx.files.line_before(own.key_span).len().saturating_sub(cx.files.line_before(first.key_span).len())
    });
    report_malformed(
        &IS_MAP,
        cx,
        first.key_span,
        format!("`{}` is not indented under {}, so it is read as another resource", first.key, quote(resource.key)),
    )
    .help(format!("Indent it, and what follows, one level further than {}.", quote(resource.key)))
    .fix(rewrite::indent(cx.files, first.key_span.to(last.value.span), step).map(Patch::safe));
}

fn check_frame(resource: &Entry, cx: &Context) {
    let body = resource.value;
    let name = || quote(resource.key);
    match (body.kind, body.get("Type")) {
        (Kind::Opaque, _) => {}
        (Kind::Map(_), Some(ty)) if ty.text().is_some() || ty.is_opaque() => {}
        (Kind::Map(_), Some(ty)) => {
            report_malformed(
                &TYPE_IS_TEXT,
                cx,
                ty.span,
                format!("the `Type` of {} is {}, but must be plain text", name(), ty.describe()),
            )
            .aws(&[resource.key]);
        }
        (Kind::Map(entries), None)
            if body.is_open
                || entries
                    .iter()
                    .any(|entry| near_miss(entry.key, ["Type"]).is_some_and(|miss| miss.distance <= 1)) => {}
        (Kind::Map(_), None) => {
            report_malformed(&HAS_TYPE, cx, resource.key_span, format!("the resource {} has no `Type`", name()))
                .aws(&[resource.key]);
        }
        _ => {
            report_malformed(
                &IS_MAP,
                cx,
                resource.key_span,
                format!("the resource {} is {}, but must be a map with a `Type`", name(), body.describe()),
            )
            .help("Indent its `Type` and `Properties` under its name.");
        }
    }
}

coded!(DEPENDS_ON_NAMES {
    rule: MALFORMED_RESOURCE,
    name: "depends-on-names",
    evidence: refused("https://github.com/cloudtools/troposphere/issues/709")
        .says(&["Template format error: DependsOn must be a string or list of strings."]),
    help: "Write the name alone. For a dependency that holds only under a condition, refer to the resource inside an `Fn::If` in `Metadata`.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
        -   Alerts: {Type: AWS::SNS::Topic, DependsOn: !Ref Jobs}
        +   Alerts: {Type: AWS::SNS::Topic, DependsOn: Jobs}
    ",
});

impl<'a> TemplateReader<'a, '_> {
    /// Reads all but the names and types. Gives, for each resource, those that it may depend on.
    pub fn define_resources(&mut self, resources: &mut [Resource<'a>]) -> Vec<Vec<usize>> {
        self.block = Block::Resources;
        self.uses = Default::default();
        let define = |resource: &mut Resource<'a>| {
            self.define(resource);
            let uses = std::mem::take(&mut self.uses);
            uses.resources.into_iter().chain(resource.depends_on.iter().map(|&(index, _)| index)).collect()
        };
        resources.iter_mut().map(define).collect()
    }

    fn define(&mut self, resource: &mut Resource<'a>) {
        let body = resource.body;
        if let Some(index) = self.parameters.index(resource.name) {
            self.cx
                .sink
                .report(
                    &NAME_CLASH,
                    resource.key_span,
                    format!("`{}` is the name of both a resource and a parameter", resource.name),
                )
                .related(self.parameters.declared[index].span, "the parameter")
                .aws(&[resource.name]);
        }
        let is_sound = body.as_map().is_some() && !body.is_open && self.check_attributes(resource);
        self.has_read_all &= is_sound;
        resource.existence = match self.existence(&body) {
            Existence::Always if !is_sound => Existence::Unknown,
            existence => existence,
        };
        resource.depends_on = body.get("DependsOn").map(|names| self.depends_on(names)).unwrap_or_default();
        resource.properties = self.properties(resource, is_sound);
        let evaluated = body.entries().iter().filter(|entry| EVALUATED.contains(&entry.key));
        let members: Vec<_> = evaluated.map(|entry| self.member(entry)).collect();
        resource.attributes = Expr {
            span: resource.key_span,
            kind: ExprKind::Map { members: self.cx.arena.alloc_slice_copy(&members), is_open: !is_sound },
        };
    }

    fn properties(&mut self, resource: &Resource<'a>, is_sound: bool) -> Member<'a> {
        let empty = |span| Expr { span, kind: ExprKind::Map { members: &[], is_open: !is_sound } };
        let Some(entry) = resource.body.entry("Properties") else {
            return Member { value: empty(resource.key_span), ..resource.properties };
        };
        let mut value = match entry.value.kind {
            Kind::Null if !is_sound => empty(entry.key_span),
            Kind::Map(_) if entry.value.as_function().is_none() => {
                let is_sam =
                    self.expansion.uses(transform::SERVERLESS) || resource.type_name.starts_with("AWS::Serverless::");
                let map = self.map(&entry.value, |reader, entry| {
                    reader.allows_null = is_sam && matches!(entry.key, "Definition" | "Body" | "DefinitionBody");
                    reader.local_path(resource.type_name, entry).unwrap_or_else(|| reader.member(entry))
                });
                self.allows_null = false;
                Expr { span: entry.value.span, kind: map }
            }
            _ => self.expr(&entry.value),
        };
        if let ExprKind::Map { is_open, .. } = &mut value.kind {
            *is_open |= !is_sound;
        }
        Member { key: entry.key, key_span: entry.key_span, value }
    }

    /// False if there is a key that does not belong.
    fn check_attributes(&mut self, resource: &Resource<'a>) -> bool {
        let entries = resource.body.entries();
        let is_unknown = |entry: &Entry| !is_resource_attribute(entry.key) && !TOLERATED.contains(&entry.key);
        let Some(first) = entries.iter().position(is_unknown) else { return true };
        let entry = &entries[first];
        let is_untyped =
            resource.type_name.is_empty() && near_miss(entry.key, ["Type"]).is_none_or(|miss| miss.distance > 1);
        if is_untyped || resource.type_name.starts_with("AWS::Serverless::") {
            return false;
        }
        let files = self.cx.files;
        let mut finding = report_malformed(
            &MALFORMED_RESOURCE,
            self.cx,
            entry.key_span,
            format!("{} cannot stand directly under the resource `{}`", quote(entry.key), resource.name),
        );
        finding.aws(&[entry.key]);
        if resource.facts.is_some_and(|facts| facts.schema.property(entry.key).is_some()) {
            finding.help("It is a property: indent it under `Properties`.");
            let is_there_too =
                |stray: &Entry| is_unknown(stray) && resource.body.dig(&["Properties", stray.key]).is_some();
            if !entries.iter().any(is_there_too) {
                finding.fix(rewrite::move_into_properties(files, entries, first, is_unknown).map(Patch::safe));
            }
        } else if entry.value.get("Type").is_some() {
            finding.help(format!("If it is a resource of its own, line it up with `{}`.", resource.name));
        } else if matches!(entry.key, "Connectors" | "IgnoreGlobals") {
            finding.cfn_lint(&["E3066"]).help(format!("Only SAM has it. Add `Transform: {}`.", transform::SERVERLESS));
        } else {
            let missing = FRAME.into_iter().chain(EVALUATED).filter(|key| resource.body.entry(key).is_none());
            finding
                .help("A property goes under `Properties`, and a note of your own under `Metadata`.")
                .suggest_keyword(files, entry.key, missing);
        }
        false
    }

    fn depends_on(&mut self, names: &Node<'a>) -> Vec<(usize, Span)> {
        let resolve = |node: &Node<'a>| match node.text() {
            Some(name) => Some((self.dependency(name, node.span)?, node.span)),
            None if node.is_opaque() => None,
            None => {
                self.has_read_all = false;
                let name = node.get("Ref").and_then(Node::text).filter(|name| self.resources.index(name).is_some());
                let message =
                    format!("`DependsOn` takes the names of resources as plain text, but this is {}", node.describe());
                let bare = name.map(|name| rewrite::string(self.cx.files, node.span, name));
                report_malformed(&DEPENDS_ON_NAMES, self.cx, node.span, message)
                    .fix(bare.map(|bare| Patch::replace("Write the name alone", node.span, bare).safe()));
                None
            }
        };
        names.one_or_many().iter().filter_map(resolve).collect()
    }
}
