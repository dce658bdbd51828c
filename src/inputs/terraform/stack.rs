//! One stack resource as a call.

use hcl_edit::expr::{Expression, TraversalOperator};

use super::STACK;
use super::body::{self, BuiltTemplates};
use super::eval::{Outcome, Scope};
use super::module::Declaration;
use super::value::{Data, Member, Value};
use crate::budget::Refusal;
use crate::catalogue::rule;
use crate::diagnostic::Patch;
use crate::inputs::Discovery;
use crate::inputs::capabilities::Grant;
use crate::inputs::plan::{Argument, ArgumentValue, Call, ChangeSet, TemplateId};
use crate::inputs::role::Role;
use crate::inputs::tags::{Tag, Tags};
use crate::source::{Node, Span};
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

pub struct Identity<'n> {
    /// Of the resource, whichever instance this is.
    pub address: &'n str,
    pub call: String,
}

pub fn read<'a>(
    discovery: &mut Discovery<'a, '_>,
    templates: &mut BuiltTemplates<'a>,
    scope: &Scope,
    resource: &Declaration,
    names: Identity,
) -> Result<(), Refusal> {
    let arena = discovery.arena;
    let keep = |value: &Value| value.public_text().map(|text| &*arena.alloc_str(&text));
    let given = |name| scope.stack_setting(resource, name);
    let (template, matched_url) = body::template(discovery, templates, scope, resource, names.address)?;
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
