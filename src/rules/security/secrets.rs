//! Secrets that a template spells out, or takes in a way that shows them.
//!
//! These rules read the template as it is written, since what matters is where a value comes from.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::rules::{TemplateCx, check};
use crate::source::{Span, has_dynamic_reference};
use crate::template::{Branch, DefaultValue, Expr, ExprKind, Member, Parameter, Pseudo};
use crate::words::quote;

const CREDENTIALS: &str = "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/security-best-practices.html";

/// How the name of a secret ends, case and separators aside. A bare `secret` or `token` more often names one.
const SECRET_ENDINGS: [&str; 13] = [
    "password",
    "passwd",
    "passwordparam",
    "passphrase",
    "secretkey",
    "secretaccesskey",
    "secrettoken",
    "clientsecret",
    "jwtsecret",
    "authtoken",
    "apitoken",
    "githubtoken",
    "privatekey",
];

rule!(IN_PROPERTY {
    id: "plain-text-password",
    constraint: ("not-written-out", documented(CREDENTIALS)),
    category: Security,
    summary: "A password or a token is written in the template.",
    explanation: "Everyone who can read the repository, or call `GetTemplate` on the stack, has it.",
    cure: "Change the secret, keep the new one in Secrets Manager, and read it with `{{resolve:secretsmanager:…}}`.",
    cfn_lint: &["W2501"],
    sources: &[CREDENTIALS],
    example: "
          Resources:
            Operator:
              Type: AWS::IAM::User
              Properties:
                LoginProfile:
        -         Password: c0rrect-Horse
        +         Password: '{{resolve:secretsmanager:operator}}'
    ",
});

rule!(IN_ENVIRONMENT {
    id: "secret-in-environment",
    constraint: ("not-written-out", documented(CREDENTIALS)),
    category: Security,
    summary: "An environment variable holds a secret that is written in the template.",
    explanation: "The template shows it, and so do the console and the API of the service that runs the code.",
    cure: "Change the secret and keep the new one in Secrets Manager. Pass its ARN, or use a container's `Secrets`.",
    sources: &[CREDENTIALS],
    example: "
          Resources:
            Task:
              Type: AWS::ECS::TaskDefinition
              Properties:
                ContainerDefinitions:
                  - Name: web
                    Image: nginx
                    Memory: 512
                    Environment:
        -             - {Name: DB_PASSWORD, Value: c0rrect-Horse}
        +             - {Name: DB_SECRET_NAME, Value: orders}
    ",
});

rule!(IN_DEFAULT {
    id: "secret-in-default",
    constraint: ("no-default", documented(CREDENTIALS)),
    category: Security,
    summary: "A parameter for a secret has a default.",
    explanation: "`NoEcho` does not hide the template itself, and each stack that is given no value shares the one password.",
    cure: "Remove the `Default`, and change the secret wherever it was used.",
    sources: &[CREDENTIALS],
    example: "
          Parameters:
            AdminPassword:
              Type: String
              NoEcho: true
        -     Default: c0rrect-Horse
          Resources:
            Operator:
              Type: AWS::IAM::User
              Properties: {LoginProfile: {Password: !Ref AdminPassword}}
    ",
});

rule!(ECHOED {
    id: "secret-without-no-echo",
    constraint: ("has-no-echo", botocore("cloudformation ParameterDeclaration.NoEcho")),
    category: Security,
    severity: Warning,
    summary: "A parameter for a secret lacks `NoEcho`.",
    explanation: "Anyone who may describe the stack can read its value.",
    cure: "Add `NoEcho: true`.",
    cfn_lint: &["W2501"],
    sources: &[CREDENTIALS],
    example: "
          Parameters:
        >   Login:
              Type: String
        +     NoEcho: true
          Resources:
            Operator:
              Type: AWS::IAM::User
              Properties: {LoginProfile: {Password: !Ref Login}}
    ",
});

rule!(FROM_PARAMETER {
    id: "secret-from-parameter",
    constraint: ("dynamic-reference", documented(CREDENTIALS)),
    category: Security,
    severity: Info,
    summary: "A secret is passed as a parameter, where a dynamic reference would do.",
    explanation: "Whatever starts the deployment must then hold the secret, and it may stay behind in a parameter file or a log.",
    cure: "Keep it in Secrets Manager, and read it with `{{resolve:secretsmanager:…}}`.",
    cfn_lint: &["W1011"],
    sources: &[CREDENTIALS],
    example: "
        - Parameters:
        -   Login: {Type: String, NoEcho: true}
          Resources:
            Operator:
              Type: AWS::IAM::User
              Properties:
                LoginProfile:
        -         Password: !Ref Login
        +         Password: '{{resolve:secretsmanager:operator}}'
    ",
});

coded!(STORED_PROPERTY {
    rule: IN_PROPERTY,
    name: "stored-encrypted",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Keep it in Secrets Manager, or in a `SecureString` that `ssm-secure` reads.",
    example: "
          Type: AWS::IAM::User
          Properties:
        -   LoginProfile: {Password: '{{resolve:ssm:/operator}}'}
        +   LoginProfile: {Password: '{{resolve:ssm-secure:/operator}}'}
    ",
});

coded!(STORED_VARIABLE {
    rule: IN_ENVIRONMENT,
    name: "stored-encrypted",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Keep it in Secrets Manager, or in a `SecureString` that `ssm-secure` reads.",
    example: "
          Type: AWS::Lambda::Function
          Properties:
        -   Environment: {Variables: {DB_PASSWORD: '{{resolve:ssm:/orders}}'}}
        +   Environment: {Variables: {DB_PASSWORD: '{{resolve:secretsmanager:orders}}'}}
    ",
});

check!(Template, [], [IN_PROPERTY, IN_ENVIRONMENT, IN_DEFAULT, ECHOED, FROM_PARAMETER], |cx| {
    let secret_parameters = RefCell::default();
    for resource in &cx.template.resources {
        let search = Search { cx, type_name: resource.type_name, secret_parameters: &secret_parameters };
        search.visit(&resource.properties.value);
    }
    let used = secret_parameters.take();
    for (index, parameter) in cx.template.parameters.iter().enumerate() {
        if used.contains(&index) || (names_secret(parameter.name) && takes_free_text(parameter)) {
            check_parameter(cx, parameter);
        }
    }
});

/// The search through one resource's properties.
struct Search<'s, 'c, 'a> {
    cx: &'s TemplateCx<'c, 'a>,
    type_name: &'a str,
    /// The parameters that have been found to fill a secret.
    secret_parameters: &'s RefCell<FxHashSet<usize>>,
}

impl Search<'_, '_, '_> {
    fn visit(&self, expr: &Expr) {
        let ExprKind::Map { members, .. } = expr.kind else {
            return expr.for_each_child(&mut |child| self.visit(child));
        };
        for member in members {
            match member.key {
                "Environment" | "EnvironmentVariables" | "RuntimeEnvironmentVariables" | "Variables" => {
                    self.environment(&member.value);
                }
                key if key == "SecretString" || names_secret(key) => {
                    self.secret(&IN_PROPERTY, key, &member.value, Severity::Error)
                }
                _ => self.visit(&member.value),
            }
        }
    }

    /// Services take variables as a map, or as a list of names and values.
    fn environment(&self, expr: &Expr) {
        let ExprKind::Map { members, .. } = expr.kind else {
            return expr.for_each_child(&mut |child| self.environment(child));
        };
        let get = |key: &str| members.iter().find(|member| member.key == key).map(|member| &member.value);
        let names = get("Name").map(Expr::branches).unwrap_or_default();
        if let Some(value) = get("Value")
            && names.iter().any(|name| literal(&name.expr).is_some())
        {
            let kinds = get("Type").map(Expr::branches).unwrap_or_default();
            return self
                .cx
                .budget
                .until_stopped(value.branches())
                .for_each(|value| self.variable(&names, &kinds, &value));
        }
        for Member { key, value, .. } in members {
            if names_secret_variable(key) {
                self.secret(&IN_ENVIRONMENT, key, value, Severity::Error)
            } else {
                self.environment(value)
            }
        }
    }

    /// One branch of a variable's `Value`, beside all those of its `Name` and its `Type`.
    fn variable(&self, names: &[Branch], kinds: &[Branch], value: &Branch) {
        let is_secret = |name: &Option<&str>| name.is_some_and(names_secret_variable);
        let (names, kinds) = (literals_beside(names, value, None), literals_beside(kinds, value, Some("PLAINTEXT")));
        let Some(name) = names.iter().copied().find(is_secret).flatten() else { return };
        let is_plain = |kind: &Option<&str>| *kind == Some("PLAINTEXT");
        if names.iter().all(is_secret) && kinds.iter().all(is_plain) {
            self.secret(&IN_ENVIRONMENT, name, &value.expr, Severity::Error);
        } else if kinds.is_empty() || kinds.iter().any(is_plain) {
            self.secret(&IN_ENVIRONMENT, name, &value.expr, Severity::Warning);
        }
    }

    fn secret(&self, broken: &'static Constraint, name: &str, value: &Expr, severity: Severity) {
        let (sink, is_property) = (self.cx.sink, std::ptr::eq(broken, &IN_PROPERTY));
        match value.kind {
            ExprKind::Scalar(scalar) if scalar.text.starts_with("{{resolve:ssm:") => {
                let stored = if is_property { &STORED_PROPERTY } else { &STORED_VARIABLE };
                sink.report(
                    stored,
                    value.span,
                    format!("{} is read from a parameter that is not encrypted", quote(name)),
                );
            }
            ExprKind::Scalar(scalar) if is_placeholder(self.type_name, scalar.text) => {}
            ExprKind::Scalar(scalar) => report_written(self.cx, broken, name, scalar.text, value.span, severity),
            ExprKind::Sub((parts, _)) if parts.len() == 1 => self.secret(broken, name, &parts[0], severity),
            ExprKind::Parameter(index) => {
                self.secret_parameters.borrow_mut().insert(index);
                // A secret's own value has to come from somewhere.
                if is_property && name != "SecretString" {
                    let message = format!("{} is passed in as a parameter", quote(name));
                    sink.report(&FROM_PARAMETER, value.span, message);
                }
            }
            ExprKind::If { branches, .. } => {
                branches.iter().for_each(|branch| self.secret(broken, name, branch, severity))
            }
            _ => self.visit(value),
        }
    }
}

fn check_parameter(cx: &TemplateCx, parameter: &Parameter) {
    // Its value, and so its default, is only a key in Parameter Store.
    if parameter.ty.is_stored {
        return;
    }
    if let DefaultValue::Text(text, span) = parameter.default {
        report_written(cx, &IN_DEFAULT, parameter.name, text, span, Severity::Error);
    }
    if !parameter.is_secret && !matches!(parameter.default, DefaultValue::Text(text, _) if is_stand_in(text)) {
        let message = format!("`{}` takes a secret, but is not `NoEcho`", parameter.name);
        cx.sink.report(&ECHOED, parameter.key_span, message);
    }
}

fn report_written(
    cx: &TemplateCx,
    broken: &'static Constraint,
    name: &str,
    text: &str,
    span: Span,
    severity: Severity,
) {
    if !text.trim().is_empty() && !is_stand_in(text) {
        cx.sink.secret(Some(span), text);
        let mut finding = cx.sink.report(broken, span, format!("{} is written out in plain text", quote(name)));
        finding.at_most(severity);
        // cfn-lint looks only at passwords.
        if !name.ends_with("Password") && name != "PasswordParam" {
            finding.cfn_lint(&[]);
        }
    }
}

/// Whether a text is a switch, or says where a secret is kept.
fn is_stand_in(text: &str) -> bool {
    ["true", "false", "yes", "no", "none", "enabled", "disabled", "{}"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
        || ["arn:", "/", "$.", "{%", "#{", "https://", "s3://"].iter().any(|start| text.starts_with(start))
        || has_dynamic_reference(text)
}

/// Whether a text is a variable of the document that a resource of this type holds.
fn is_placeholder(type_name: &str, text: &str) -> bool {
    match type_name {
        "AWS::SSM::Document" => text.starts_with("{{") && text.ends_with("}}"),
        "AWS::StepFunctions::StateMachine" => text.starts_with("${") && text.ends_with('}'),
        _ => false,
    }
}

fn takes_free_text(parameter: &Parameter) -> bool {
    parameter.ty.aws.is_none() && !parameter.ty.is_number && parameter.body.get("AllowedValues").is_none()
}

fn literal<'a>(expr: &Expr<'a>) -> Option<&'a str> {
    match expr.kind {
        ExprKind::Scalar(scalar) => Some(scalar.text),
        _ => None,
    }
}

/// The text of each branch that may be taken together with `other`. One that is left out has the default.
fn literals_beside<'a>(branches: &[Branch<'a>], other: &Branch, default: Option<&'a str>) -> Vec<Option<&'a str>> {
    let text = |branch: &Branch<'a>| match branch.expr.kind {
        ExprKind::Pseudo(Pseudo::NoValue) => default,
        _ => literal(&branch.expr),
    };
    branches.iter().filter(|branch| branch.may_go_with(other)).map(text).collect()
}

fn names_secret(name: &str) -> bool {
    SECRET_ENDINGS.iter().any(|ending| ends_in(name, ending))
}

/// In a resource's own properties, `ApiKey` and `AccessToken` are ids and settings.
fn names_secret_variable(name: &str) -> bool {
    names_secret(name) || ends_in(name, "apikey") || ends_in(name, "accesstoken")
}

fn ends_in(name: &str, ending: &str) -> bool {
    let mut letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
    ending.bytes().rev().all(|wanted| letters.next().is_some_and(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
