//! One stack resource as a call.

use hcl_edit::expr::{Expression, TraversalOperator};
use rustc_hash::FxHashMap;

use super::eval::{Outcome, Scope};
use super::module::Declaration;
use super::references::S3_OBJECTS;
use super::value::{Data, HOLE, Member, Value};
use super::{STACK, encoding};
use crate::budget::Refusal;
use crate::catalogue::rule;
use crate::diagnostic::Patch;
use crate::inputs::Discovery;
use crate::inputs::capabilities::Grant;
use crate::inputs::classify::Role;
use crate::inputs::plan::{Argument, ArgumentValue, Call, ChangeSet, TemplateId};
use crate::inputs::tags::{Tag, Tags};
use crate::inputs::text::TracedText;
use crate::report::FileKind;
use crate::source::{self, Node, ParseError, Span, Syntax};
use crate::template::check_inline_size;
use crate::words;

rule!(COLLECTION_AS_PARAMETER {
    id: "terraform-list-as-parameter",
    constraint: (
        "one-string",
        refused("https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/347")
            .says(&["Inappropriate value for attribute \"{}\": element \"{}\": string required."])
    ),
    category: Types,
    summary: "Terraform passes a list or a map as a stack's parameter.",
    explanation: "`parameters` is a map of strings, even where the template declares a list type. CloudFormation takes a list as one string with commas.",
    cure: "Pass `join(\",\", list)`, or `jsonencode(map)`.",
    sources: &["https://registry.terraform.io/providers/hashicorp/aws/latest/docs/resources/cloudformation_stack"],
    example: r#"
          Parameters:
            Subnets: {Type: CommaDelimitedList}
          Resources:
            Group:
              Type: AWS::RDS::DBSubnetGroup
              Properties: {DBSubnetGroupDescription: Orders, SubnetIds: !Ref Subnets}
          === main.tf
          resource "aws_cloudformation_stack" "orders" {
            name          = "orders"
            template_body = file("template.yaml")
            parameters = {
        -     Subnets = aws_subnet.private[*].id
        +     Subnets = join(",", aws_subnet.private[*].id)
            }
          }
    "#,
});

const HIDDEN_NAME: &str = "****";

/// The templates that were built from strings, by their text and the place where it starts.
pub type Templates<'a> = FxHashMap<(&'a str, Span), Option<TemplateId>>;

pub struct Identity<'n> {
    /// Of the resource, whichever instance this is.
    pub address: &'n str,
    pub call: String,
}

pub fn read<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut Templates<'a>,
    scope: &Scope,
    resource: &Declaration,
    names: Identity,
) -> Result<(), Refusal> {
    let arena = discovery.arena;
    let keep = |value: &Value| value.public_text().map(|text| &*arena.alloc_str(&text));
    let given = |name| given(scope, resource, name);
    let (template, matched_url) = template(discovery, templates, scope, resource, names.address)?;
    let parameters = given("parameters");
    let arguments = parameters.as_ref().map(|map| arguments(discovery, map, template)).unwrap_or_default();
    mask_unknown_secrets(discovery, template, &arguments);
    let capabilities = given("capabilities").map_or(Some(Vec::new()), |names| granted(discovery, &names));
    let Some(template) = template else { return Ok(()) };
    // A stack set's stacks have regions and names of their own.
    let is_one_stack = resource.labels.first() == Some(&STACK);
    let provided = || Some(&*arena.alloc_str(&scope.region(provider_alias(resource))?));
    discovery.add_call(Call {
        name: names.call,
        template: Some(template),
        matched_url: matched_url.map(|url| (url, resource.header)),
        site: Some(resource.header),
        arguments,
        is_partial: parameters.is_some_and(|parameters| parameters.members().is_none()) || scope.interpreter.is_spent(),
        region: if is_one_stack { given("region").map_or_else(provided, |region| keep(&region)) } else { None },
        stack_name: if is_one_stack { given("name").and_then(|name| keep(&name)) } else { None },
        change_set: ChangeSet::Skipped,
        capabilities,
        tags: tags(arena, scope, resource),
        ..Call::default()
    })
}

fn arguments<'a>(discovery: &Discovery<'a, '_>, parameters: &Value, template: Option<TemplateId>) -> Vec<Argument<'a>> {
    let (Data::Map(members) | Data::OpenMap(members)) = &parameters.data else { return Vec::new() };
    let (mut arguments, mut has_hidden_name) = (Vec::new(), false);
    for (mut name, member) in members.iter().filter(|(_, member)| !member.value.is_null()) {
        // The keys of a sensitive map are secret too, but for those that the template shows anyway.
        if parameters.is_secret && declaration(discovery, template, name).is_none() {
            if std::mem::replace(&mut has_hidden_name, true) {
                continue;
            }
            name = HIDDEN_NAME;
        }
        check_is_scalar(discovery, name, member);
        let Member { key_span, value, .. } = member;
        let text =
            value.text().map_or(ArgumentValue::Unknown, |text| ArgumentValue::Text(discovery.arena.alloc_str(&text)));
        let argument = Argument::new(discovery.arena.alloc_str(name), *key_span, text, value.span);
        arguments.push(Argument { is_secret: value.holds_secret, ..argument });
    }
    arguments
}

fn tags<'a>(arena: &'a bumpalo::Bump, scope: &Scope, resource: &Declaration) -> Tags<'a> {
    let (value, outcome) = scope.attempt(false, || scope.setting(resource, "tags"));
    let mut tags = Tags { is_open: matches!(outcome, Outcome::Fails(_)), ..Tags::default() };
    let Some(map) = value.filter(|value| !value.is_null()).map(|value| scope.paid(value)) else { return tags };
    // The keys of a sensitive map are secret too.
    tags.is_open |= map.is_secret || !matches!(map.data, Data::Map(_));
    if let Data::Map(members) | Data::OpenMap(members) = &map.data
        && !map.is_secret
    {
        for (key, Member { value, .. }) in members.iter().filter(|(_, member)| !member.value.is_null()) {
            let text = value.public_text().map(|text| &*arena.alloc_str(&text));
            tags.set(Tag { key: arena.alloc_str(key), value: text, span: text.and(Some(value.span)) });
        }
    }
    tags
}

fn declaration<'a>(discovery: &Discovery<'a, '_>, template: Option<TemplateId>, name: &str) -> Option<&'a Node<'a>> {
    discovery.plan.templates[template?].document.as_ref()?.root.dig(&["Parameters", name])
}

fn granted<'a>(discovery: &Discovery, names: &Value) -> Option<Vec<&'a str>> {
    let items = names.items()?;
    let known: Vec<_> = items.iter().filter_map(|name| Some((name.public_text()?, name.span))).collect();
    let meant = grant(discovery, known.iter().map(|(name, span)| (&**name, *span)));
    if known.len() == items.len() { meant } else { None }
}

/// The provider takes the three names and no other.
pub fn grant<'a, 'n>(discovery: &Discovery, names: impl Iterator<Item = (&'n str, Span)>) -> Option<Vec<&'a str>> {
    let Grant { meant, faults } = Grant::read(names, discovery.files);
    for mut fault in faults {
        (fault.severity, fault.aws_error) = (fault.rule().severity, None);
        discovery.sink.push(fault);
    }
    meant
}

/// A list, or a string with an unknown part, still shows what it is made of. Binding masks only known values.
fn mask_unknown_secrets(discovery: &Discovery, template: Option<TemplateId>, arguments: &[Argument]) {
    let is_unread = template.is_none_or(|id| discovery.plan.templates[id].document.is_none());
    let is_no_echo = |name: &str| declaration(discovery, template, name).is_some_and(|it| it.get("NoEcho").is_some());
    let may_be_secret =
        |argument: &&Argument| is_unread || (argument.value == ArgumentValue::Unknown && is_no_echo(argument.name));
    arguments.iter().filter(may_be_secret).for_each(|argument| discovery.sink.secret(argument.span, ""));
}

/// At least so many: the provider drops the white space from JSON, and the carriage returns from YAML.
fn bytes_sent(body: &str) -> usize {
    let is_json = source::syntax_of(body) == Syntax::Json;
    let is_dropped = |c: char| c == '\r' || HOLE.starts_with(c) || (is_json && c.is_ascii_whitespace());
    body.split(is_dropped).map(str::len).sum()
}

fn given(scope: &Scope, resource: &Declaration, name: &str) -> Option<Value> {
    let (value, outcome) = scope.attempt(false, || scope.setting(resource, name));
    if let Outcome::Fails(span) = outcome {
        let reason = format!("with the values seen here, Terraform fails on this part of `{name}`");
        scope.interpreter.sink.unchecked(span, reason);
    }
    value.filter(|value| !value.is_null()).map(|value| scope.paid(value))
}

/// The `west` of `provider = aws.west`.
fn provider_alias<'h>(resource: &Declaration<'h>) -> Option<&'h str> {
    match resource.attribute("provider").and_then(Expression::as_traversal)?.operators.first()?.value() {
        TraversalOperator::GetAttr(alias) => Some(alias.as_str()),
        _ => None,
    }
}

fn check_is_scalar(discovery: &Discovery, name: &str, member: &Member) {
    let Member { written, value, .. } = member;
    if !value.is_list() && !value.is_map() {
        return;
    }
    let is_flat = value.items().unwrap_or_default().iter().all(|item| !item.is_list() && !item.is_map());
    let is_joinable = value.is_list() && is_flat;
    let kind = if value.is_list() { "a list" } else { "a map" };
    let opening = if is_joinable { "join(\",\", " } else { "jsonencode(" };
    let message = format!("{} is {kind}, but a stack's `parameters` are strings", words::quote(name));
    let mut finding = discovery.sink.report(&COLLECTION_AS_PARAMETER, *written, message);
    finding.help(format!("Pass it as one string: `{opening}...)`.")).aws(&["parameters", name]);
    // A tfvars file can call no function.
    if discovery.role(written.file) == Role::Terraform {
        let edits = vec![(written.before(), opening.to_owned()), (written.after(), ")".to_owned())];
        finding.fix(Patch { is_safe: is_joinable, ..Patch::new(format!("Wrap it in `{opening}...)`"), edits) });
    }
}

/// The resource's template, and the known end of its URL if only that led to it. If it cannot be had, the report says so.
pub fn template<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut Templates<'a>,
    scope: &Scope,
    resource: &Declaration,
    address: &str,
) -> Result<(Option<TemplateId>, Option<&'a str>), Refusal> {
    let url = given(scope, resource, "template_url");
    let url = url.as_ref().and_then(Value::traced);
    let inline = given(scope, resource, "template_body");
    if let Some(Value { data: Data::Text(body), span, .. }) = &inline {
        check_inline_size(bytes_sent(body.as_str()), *span, discovery.sink);
    }
    let body = inline.or_else(|| uploaded(scope, url.as_ref()?.as_str()));
    let matched_url = match (&body, &url) {
        (None, Some(url)) if scope.spend(discovery.files.all().len() * size_of::<Span>(), resource.header) => {
            url.as_str().rsplit(HOLE).next().map(|ending| &*discovery.arena.alloc_str(ending))
        }
        _ => None,
    };
    let file = match &body {
        Some(body) => scope.whole_file(body),
        None => matched_url.and_then(|url| discovery.find_template_by_tail(url)),
    };
    let template = match (file, body) {
        (Some(file), _) => Some(discovery.template(file)?),
        (None, Some(Value { data: Data::Text(text), span, .. })) => {
            from_text(discovery, templates, &text.redacted(HOLE), span, &|place| scope.place_clear_of_secrets(place))?
        }
        _ => None,
    };
    if template.is_none() {
        let reason = format!(
            "the template of `{address}` is not among the files, is sensitive, or is known only when Terraform runs"
        );
        discovery.sink.unchecked(resource.header, reason);
    }
    Ok((template, matched_url))
}

/// What the module itself puts at a URL.
fn uploaded(scope: &Scope, url: &str) -> Option<Value> {
    let path = url.split('?').next()?;
    let objects = S3_OBJECTS.iter().flat_map(|ty| scope.instance.module.resources(ty));
    let matching = objects.take_while(|object| scope.spend(size_of::<Value>(), object.header)).filter_map(|object| {
        let key = scope.paid(scope.argument(object, "key")?).traced()?.as_str().trim_start_matches('/').to_owned();
        if !key.ends_with(HOLE) && path.strip_suffix(&key)?.ends_with('/') { Some((key.len(), object)) } else { None }
    });
    let (_, object) = matching.max_by_key(|&(length, _)| length)?;
    let content = scope.argument(object, "content").map(|content| scope.paid(content));
    content.or_else(|| scope.read_file(&scope.argument(object, "source")?, object.header))
}

/// None if the unknown parts of the text leave too little to check.
pub fn from_text<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut Templates<'a>,
    text: &TracedText,
    span: Span,
    adjust: &dyn Fn(Span) -> Span,
) -> Result<Option<TemplateId>, Refusal> {
    let start = text.locate(0..0).unwrap_or(span);
    let key = (&*discovery.arena.alloc_str(text.as_str()), start);
    if let Some(&known) = templates.get(&key) {
        return Ok(known);
    }
    let parsed = encoding::parse(discovery.arena, text, span, adjust, discovery.budget);
    let is_blurred = |root: &Node| {
        root.is_opaque()
            || root.entries().iter().any(|section| section.value.is_opaque() && section.key != "Description")
    };
    let is_checkable = match &parsed {
        Ok(document) => !is_blurred(&document.root),
        Err(error) => matches!(error, ParseError::Refused(_)) || !text.as_str().contains(HOLE),
    };
    let id = if is_checkable { Some(discovery.add_template(start.file, parsed, text.as_str().len())?) } else { None };
    if !matches!(discovery.role(start.file), Role::Terraform | Role::TerraformValues | Role::TerraformPlan) {
        discovery.absorb(start.file, FileKind::Template);
    }
    // Encoded values and quoted strings have no line breaks of their own.
    if let Some(written) = text.locate(0..text.as_str().len())
        && text.has_written_lines()
    {
        discovery.plan.filled.push(written);
    }
    templates.insert(key, id);
    Ok(id)
}
