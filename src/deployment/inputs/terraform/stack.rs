//! One stack resource as a call.

use hcl_edit::expr::{Expression, TraversalOperator};
use rustc_hash::FxHashMap;

use super::eval::Scope;
use super::module::Declaration;
use super::references::S3_OBJECTS;
use super::value::{Data, HOLE, Member, Value};
use super::{STACK, encoding};
use crate::budget::Refusal;
use crate::deployment::inputs::Inputs;
use crate::deployment::inputs::classify::Role;
use crate::deployment::inputs::text::TracedText;
use crate::deployment::plan::{Argument, ArgumentValue, Call, TemplateId};
use crate::report::{FileKind, Patch, rule, words};
use crate::source::{self, Node, ParseError, Span, Syntax};
use crate::template::check_inline_size;

rule!(COLLECTION_AS_PARAMETER {
    id: "terraform-list-as-parameter",
    category: Types,
    summary: "Terraform passes a list or a map as a stack's parameter.",
    explanation: "`parameters` is a map of strings, even where the template declares a list type. CloudFormation takes a list as one string with commas.",
    cure: "Pass `join(\",\", list)`, or `jsonencode(map)`.",
    aws_errors: &["Inappropriate value for attribute \"parameters\": element \"{}\": string required."],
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

/// The templates that were built from strings, by their text and the place where it starts.
pub type Templates<'a> = FxHashMap<(&'a str, Span), Option<TemplateId>>;

pub struct Names<'n> {
    /// Of the resource, whichever instance this is.
    pub address: &'n str,
    pub call: String,
}

pub fn read<'a>(
    inputs: &mut Inputs<'a, '_>,
    templates: &mut Templates<'a>,
    scope: &Scope,
    resource: &Declaration,
    names: Names,
) -> Result<(), Refusal> {
    let arena = inputs.arena;
    let keep = |value: &Value| value.text().map(|text| &*arena.alloc_str(&text));
    let given = |name| given(scope, resource, name);
    let parameters = given("parameters").filter(|parameters| scope.spend(parameters.weight, parameters.span));
    let mut arguments = Vec::new();
    if let Some(Data::Map(members) | Data::OpenMap(members)) = parameters.as_ref().map(|parameters| &parameters.data) {
        for (name, member) in members.iter().filter(|(_, member)| !member.value.is_null()) {
            check_is_scalar(inputs, name, member);
            let value = keep(&member.value).map_or(ArgumentValue::Unknown, ArgumentValue::Text);
            let (name_span, span) = (Some(member.key_span), Some(member.value.span));
            arguments.push(Argument { name: arena.alloc_str(name), name_span, value, span });
        }
    }
    let template = template(inputs, templates, scope, resource, names.address)?;
    mask_unknown_secrets(inputs, template, &arguments);
    let Some(template) = template else { return Ok(()) };
    // A stack set's stacks have regions and names of their own.
    let is_one_stack = resource.labels().first() == Some(&STACK);
    let provided = || Some(&*arena.alloc_str(&scope.region(provider_alias(resource))?));
    inputs.add_call(Call {
        name: names.call,
        template: Some(template),
        site: Some(resource.header()),
        arguments,
        is_partial: parameters.is_some_and(|parameters| parameters.members().is_none()) || scope.evaluator.is_spent(),
        region: given("region").map_or_else(provided, |region| keep(&region)).filter(|_| is_one_stack),
        stack_name: given("name").and_then(|name| keep(&name)).filter(|_| is_one_stack),
        skips_change_set: true,
        capabilities: given("capabilities").map_or(Some(Vec::new()), |names| names.items()?.iter().map(keep).collect()),
        ..Call::default()
    })
}

/// A list, or a string with an unknown part, still shows what it is made of. Binding masks only known values.
fn mask_unknown_secrets(inputs: &Inputs, template: Option<TemplateId>, arguments: &[Argument]) {
    let root = template.and_then(|id| Some(inputs.plan.templates[id].document.as_ref()?.root));
    let may_be_secret = |argument: &&Argument| {
        root.is_none_or(|root| {
            argument.value == ArgumentValue::Unknown && root.dig(&["Parameters", argument.name, "NoEcho"]).is_some()
        })
    };
    arguments.iter().filter(may_be_secret).for_each(|argument| inputs.sink.secret(argument.span, ""));
}

/// At least so many: the provider drops the white space from JSON, and the carriage returns from YAML.
fn bytes_sent(body: &str) -> usize {
    let is_json = source::syntax_of(body) == Syntax::Json;
    let is_dropped = |c: char| c == '\r' || HOLE.starts_with(c) || (is_json && c.is_ascii_whitespace());
    body.split(is_dropped).map(str::len).sum()
}

fn given(scope: &Scope, resource: &Declaration, name: &str) -> Option<Value> {
    resource.attribute(name).map(|expression| scope.eval(expression)).filter(|value| !value.is_null())
}

/// The `west` of `provider = aws.west`.
fn provider_alias<'h>(resource: &Declaration<'h>) -> Option<&'h str> {
    match resource.attribute("provider").and_then(Expression::as_traversal)?.operators.first()?.value() {
        TraversalOperator::GetAttr(alias) => Some(alias.as_str()),
        _ => None,
    }
}

fn check_is_scalar(inputs: &Inputs, name: &str, member: &Member) {
    let Member { written, value, .. } = member;
    let is_flat = value.items().unwrap_or_default().iter().all(|item| !item.is_list() && !item.is_map());
    let (kind, opening) = match value.is_list() {
        true if is_flat => ("a list", "join(\",\", "),
        true => ("a list", "jsonencode("),
        false if value.is_map() => ("a map", "jsonencode("),
        false => return,
    };
    let message = format!("{} is {kind}, but a stack's `parameters` are strings", words::quote(name));
    let mut finding = inputs.sink.report(&COLLECTION_AS_PARAMETER, *written, message);
    finding.help(format!("Pass it as one string: `{opening}...)`.")).aws(&[name]);
    // A tfvars file can call no function.
    if inputs.role(written.file) == Role::Terraform {
        let edits = vec![(written.before(), opening.to_owned()), (written.after(), ")".to_owned())];
        finding.fix(Patch {
            is_safe: value.is_list() && is_flat,
            ..Patch::new(format!("Wrap it in `{opening}...)`"), edits)
        });
    }
}

/// The resource's template. If it cannot be had, the report says so.
pub fn template<'a>(
    inputs: &mut Inputs<'a, '_>,
    templates: &mut Templates<'a>,
    scope: &Scope,
    resource: &Declaration,
    address: &str,
) -> Result<Option<TemplateId>, Refusal> {
    let url = given(scope, resource, "template_url");
    let url = url.as_ref().and_then(Value::traced);
    let inline = given(scope, resource, "template_body");
    if let Some(Value { data: Data::Text(body), span, .. }) = &inline {
        check_inline_size(bytes_sent(body.as_str()), *span, inputs.sink);
    }
    let body = inline.or_else(|| uploaded(scope, url.as_ref()?.as_str()));
    let file = match &body {
        Some(body) => scope.whole_file(body),
        None => url.and_then(|url| inputs.find_template_by_tail(url.as_str())),
    };
    let template = match (file, body) {
        (Some(file), _) => Some(inputs.template(file)?),
        (None, Some(Value { data: Data::Text(text), span, .. })) => from_text(inputs, templates, &text, span)?,
        _ => None,
    };
    if template.is_none() {
        let reason =
            format!("the template of `{address}` is not among the files, or is known only when Terraform runs");
        inputs.sink.unchecked(resource.header(), reason);
    }
    Ok(template)
}

/// What the module itself puts at a URL.
fn uploaded(scope: &Scope, url: &str) -> Option<Value> {
    let path = url.split('?').next()?;
    let resources = &scope.instance.module.resources;
    let objects =
        S3_OBJECTS.iter().flat_map(|&ty| resources.range((ty, "")..).take_while(move |((other, _), _)| *other == ty));
    let matching = objects.filter_map(|(_, object)| {
        let key = scope.argument(object, "key")?.traced()?.as_str().trim_start_matches('/').to_owned();
        (!key.ends_with(HOLE) && path.strip_suffix(&key)?.ends_with('/')).then_some((key.len(), object))
    });
    let (_, object) = matching.max_by_key(|&(length, _)| length)?;
    scope.argument(object, "content").or_else(|| scope.read_file(&scope.argument(object, "source")?, object.header()))
}

/// None if the unknown parts of the text leave too little to check.
pub fn from_text<'a>(
    inputs: &mut Inputs<'a, '_>,
    templates: &mut Templates<'a>,
    text: &TracedText,
    span: Span,
) -> Result<Option<TemplateId>, Refusal> {
    let start = text.locate(0..0).unwrap_or(span);
    let key = (&*inputs.arena.alloc_str(text.as_str()), start);
    if let Some(&known) = templates.get(&key) {
        return Ok(known);
    }
    let parsed = encoding::parse(inputs.arena, text, span, inputs.budget);
    let is_blurred = |root: &Node| {
        root.is_opaque()
            || root.entries().iter().any(|section| section.value.is_opaque() && section.key != "Description")
    };
    let is_checkable = match &parsed {
        Ok(document) => !is_blurred(&document.root),
        Err(error) => matches!(error, ParseError::Refused(_)) || !text.as_str().contains(HOLE),
    };
    let id = is_checkable.then(|| inputs.add_template(start.file, parsed, text.as_str().len())).transpose()?;
    if !matches!(inputs.role(start.file), Role::Terraform | Role::TerraformValues | Role::TerraformPlan) {
        inputs.absorb(start.file, FileKind::Template);
    }
    // Encoded values and quoted strings have no line breaks of their own.
    if let Some(written) = text.locate(0..text.as_str().len()).filter(|_| text.has_written_lines()) {
        inputs.plan.filled.push(written);
    }
    templates.insert(key, id);
    Ok(id)
}
