//! `${...}` that is meant for CloudFormation, or names nothing, where Terraform reads it first.

use hcl_edit::expr::Expression;
use hcl_edit::template::Interpolation;

use crate::catalogue::rule;
use crate::diagnostic::Patch;
use crate::inputs::terraform::eval::Scope;
use crate::source::Span;
use crate::words;

const READ_AS_FUNCTION: &str =
    "Missing open parenthesis; Function selector must be followed by an open parenthesis to begin the function call.";
const NOT_IN_VARS: &str = "Invalid value for \"vars\" parameter: vars map does not contain key \"{}\"";
const READ_AS_RESOURCE: &str =
    "A reference to a resource type must be followed by at least one attribute access, specifying the resource name.";

rule!(UNESCAPED {
    id: "terraform-unescaped-variable",
    constraint: (
        "escaped-or-given",
        refused(
            "https://github.com/hashicorp/hcl/blob/0c221811/hclsyntax/parser.go \
            https://github.com/hashicorp/terraform/issues/33090 \
            https://github.com/hashicorp/terraform/issues/35428"
        )
        .says(&[READ_AS_FUNCTION, NOT_IN_VARS, READ_AS_RESOURCE])
    ),
    category: Syntax,
    summary: "Terraform reads a `${...}` that it cannot fill in.",
    explanation: "In a quoted string, a heredoc or a file given to `templatefile()`, Terraform evaluates each `${...}` itself. It fails on a variable of `Fn::Sub`, and on any name that it is not given.",
    cure: "Write `$${...}` for what CloudFormation should get, or read the template with `file()`, which changes nothing.",
    sources: &["https://developer.hashicorp.com/terraform/language/expressions/strings"],
    example: r#"
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
        -       QueueName: !Sub "${AWS::StackName}-${suffix}"
        +       QueueName: !Sub "$${AWS::StackName}-${suffix}"
          === main.tf
          resource "aws_cloudformation_stack" "jobs" {
            name          = "jobs"
            template_body = templatefile("template.yaml", { suffix = "jobs" })
          }
    "#,
});

pub struct Unescaped {
    /// Of the whole `${...}`.
    span: Span,
    name_span: Span,
    has_attribute: bool,
    /// The template gives the name a meaning, so the `$` that is missing is the whole mistake.
    pub is_for_sub: bool,
}

impl Unescaped {
    pub fn find(scope: &Scope, interpolation: &Interpolation) -> Option<Self> {
        let (is_literal, reference) = match &interpolation.expr {
            Expression::UnaryOp(negation) => (true, &negation.expr),
            reference => (false, reference),
        };
        let traversal = reference.as_traversal();
        let root = traversal.map_or(reference, |traversal| &traversal.expr);
        if !root.is_variable() {
            return None;
        }
        let name_span = scope.span(root);
        let source = scope.interpreter.files.get(scope.file);
        let name = scope.interpreter.files.text(name_span);
        let is_pseudo = name.contains("::");
        if !is_pseudo && !scope.lacks(name, traversal.is_some()) {
            return None;
        }
        let is_key =
            |(start, _)| source.text[start + name.len()..].trim_start_matches(['"', ' ']).starts_with([':', '=']);
        let is_declared =
            || scope.spend(source.text.len() / 8, name_span) && source.text.match_indices(name).any(is_key);
        let is_for_sub = is_pseudo || is_literal || is_declared();
        Some(Self { span: scope.span(interpolation), name_span, has_attribute: traversal.is_some(), is_for_sub })
    }
}

/// One finding for each line's variables of `Fn::Sub`, and one for each other name.
pub fn report(scope: &Scope, mut found: Vec<Unescaped>) {
    found.sort_by_key(|unescaped| unescaped.span);
    found.dedup_by_key(|unescaped| unescaped.span);
    let source = scope.interpreter.files.get(scope.file);
    let line = |unescaped: &Unescaped| source.line_around(unescaped.span.range().start);
    for group in found.chunk_by(|a, b| a.is_for_sub && b.is_for_sub && line(a) == line(b)) {
        report_group(scope, &group[0], group);
    }
}

fn report_group(scope: &Scope, first: &Unescaped, group: &[Unescaped]) {
    /// What a finding takes.
    const BYTES: usize = 4_096;
    if !scope.spend(BYTES + scope.vars.map_or(0, |vars| vars.weight), first.span) {
        return;
    }
    let files = scope.interpreter.files;
    let name = files.text(first.name_span);
    let written = words::all_of(group.iter().map(|unescaped| files.text(unescaped.span)));
    let escaped = words::all_of(group.iter().map(|unescaped| format!("${}", files.text(unescaped.span))));
    let mut finding = scope.interpreter.sink.report(&UNESCAPED, first.span, "");
    if first.is_for_sub {
        let edits = group.iter().map(|unescaped| (unescaped.span.before(), "$".to_owned()));
        finding.message =
            format!("Terraform tries to fill in {written} itself, before CloudFormation gets the template");
        finding.help(format!("Write {escaped}, which Terraform passes on with one `$`."));
        finding.fix(Patch::new("Double the `$`", edits.collect()).safe());
    } else {
        finding.message = format!("Terraform cannot fill in {written}, as it is given no {}", words::quote(name));
        finding.help(format!("Give it a value, or write {escaped} to pass it on as text."));
        let given = scope.vars.filter(|vars| !vars.is_secret).and_then(|vars| vars.members());
        finding.suggest_name(files, name, given.into_iter().flat_map(|vars| vars.names()));
    }
    if name.contains("::") {
        finding.aws_as(READ_AS_FUNCTION, &[]);
    } else if scope.vars.is_some() {
        finding.aws_as(NOT_IN_VARS, &[name]);
    } else if !first.has_attribute {
        finding.aws_as(READ_AS_RESOURCE, &[]);
    } else {
        finding.without_aws();
    }
}
