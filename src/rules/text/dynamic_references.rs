//! `{{resolve:...}}`: its form, and where each service's may stand.

use rustc_hash::FxHashSet;

use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::rules::{TemplateCx, check};
use crate::source::Span;
use crate::template::cfn_lint::{Site, set_ids};
use crate::template::{Expr, ExprKind, FILLED, Function, Parameter, Resource};
use crate::words::quote;

const GUIDE: &str = "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/dynamic-references.html";
const SECRETS_GUIDE: &str =
    "https://docs.aws.amazon.com/secretsmanager/latest/userguide/cfn-example_reference-secret.html";
const MOST_REFERENCES: usize = 60;

/// The only properties that take `ssm-secure`, each by its last key.
const SECURE_PROPERTIES: [(&str, &[&str]); 10] = [
    ("AWS::DirectoryService::MicrosoftAD", &["Password"]),
    ("AWS::DirectoryService::SimpleAD", &["Password"]),
    ("AWS::ElastiCache::ReplicationGroup", &["AuthToken"]),
    ("AWS::IAM::User", &["Password"]),
    ("AWS::KinesisFirehose::DeliveryStream", &["Password"]),
    ("AWS::OpsWorks::App", &["Password"]),
    ("AWS::OpsWorks::Stack", &["Password", "DbPassword"]),
    ("AWS::RDS::DBCluster", &["MasterUserPassword"]),
    ("AWS::RDS::DBInstance", &["MasterUserPassword"]),
    ("AWS::Redshift::Cluster", &["MasterUserPassword"]),
];

rule!(MALFORMED {
    id: "malformed-dynamic-reference",
    constraint: ("secret-form", documented(SECRETS_GUIDE)),
    category: References,
    summary: "A dynamic reference does not have the form of its service.",
    explanation: "The forms are `{{resolve:ssm:name:version}}`, the same with `ssm-secure`, and `{{resolve:secretsmanager:secret:SecretString:key:stage:version}}`. All after the name may be left out. With a space inside the braces it is plain text.",
    cure: "Write it in that form.",
    cfn_lint: &["E1050", "W1053"],
    sources: &[GUIDE],
    example: r#"
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: "{{resolve:secretsmanager:shop/mailer:sender}}"
        +       DisplayName: "{{resolve:secretsmanager:shop/mailer:SecretString:sender}}"
    "#,
});

rule!(MISPLACED {
    id: "misplaced-dynamic-reference",
    constraint: (
        "property-takes-secure",
        refused("https://github.com/aws/serverless-application-model/issues/1528")
            .says(&["SSM Secure reference is not supported in: [{}]"])
    ),
    category: References,
    summary: "A dynamic reference stands where CloudFormation does not resolve it.",
    explanation: "`ssm-secure` works in eleven password properties only. No reference is resolved in a condition, nor a secret in an output, and a function such as `Fn::Split` sees the reference, not its value.",
    cure: "Keep the secret in Secrets Manager and refer to it in the property itself, or have the code read it at run time.",
    cfn_lint: &["E1017", "E1018", "E1022", "E1027", "E1051", "E1052", "W1051", "E6101"],
    sources: &[GUIDE],
    example: r#"
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: "{{resolve:ssm-secure:/shop/sender}}"
        +       DisplayName: "{{resolve:secretsmanager:shop/sender}}"
    "#,
});

coded!(PARAMETER_FORM {
    rule: MALFORMED,
    name: "parameter-form",
    evidence: refused("https://github.com/aws/aws-cdk/issues/18747")
        .says(&["Incorrect format is used in the following SSM reference: [{}]"]),
    example: "
          Type: AWS::SNS::Topic
          Properties:
        -   DisplayName: '{{resolve:ssm:/shop/sender:latest}}'
        +   DisplayName: '{{resolve:ssm:/shop/sender:3}}'
    ",
});

coded!(STAGE_OR_ID {
    rule: MALFORMED,
    name: "stage-or-version-id",
    evidence: documented(SECRETS_GUIDE),
    severity: Warning,
    example: "
          Type: AWS::SNS::Topic
          Properties:
        -   DisplayName: '{{resolve:secretsmanager:shop:SecretString:sender:AWSCURRENT:a1}}'
        +   DisplayName: '{{resolve:secretsmanager:shop:SecretString:sender:AWSCURRENT}}'
    ",
});

coded!(PART_COUNT {
    rule: MALFORMED,
    name: "secret-part-count",
    evidence: documented(SECRETS_GUIDE),
    severity: Warning,
    example: "
          Type: AWS::SNS::Topic
          Properties:
        -   DisplayName: '{{resolve:secretsmanager:shop:SecretString:sender:::a1}}'
        +   DisplayName: '{{resolve:secretsmanager:shop:SecretString:sender::a1}}'
    ",
});

coded!(KNOWN_SERVICE {
    rule: MALFORMED,
    name: "known-service",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::SNS::Topic
          Properties:
        -   DisplayName: '{{resolve:parameters:/shop/sender}}'
        +   DisplayName: '{{resolve:ssm:/shop/sender}}'
    ",
});

coded!(NO_SPACE {
    rule: MALFORMED,
    name: "no-inner-space",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Remove the space.",
    cfn_lint: &["W1053"],
    example: "
          Type: AWS::SNS::Topic
          Properties:
        -   DisplayName: '{{ resolve:ssm:/shop/sender }}'
        +   DisplayName: '{{resolve:ssm:/shop/sender}}'
    ",
});

coded!(COUNT {
    rule: MISPLACED,
    name: "count",
    evidence: documented(GUIDE),
    severity: Warning,
    help: "Use parameters of the type `AWS::SSM::Parameter::Value<String>` for some.",
    cfn_lint: &[],
    example: "
          Type: Custom::Seed
          Properties:
            Rows: [
              '{{resolve:ssm:1}}', '{{resolve:ssm:2}}', '{{resolve:ssm:3}}', '{{resolve:ssm:4}}', '{{resolve:ssm:5}}',
              '{{resolve:ssm:6}}', '{{resolve:ssm:7}}', '{{resolve:ssm:8}}', '{{resolve:ssm:9}}', '{{resolve:ssm:10}}',
              '{{resolve:ssm:11}}', '{{resolve:ssm:12}}', '{{resolve:ssm:13}}', '{{resolve:ssm:14}}', '{{resolve:ssm:15}}',
              '{{resolve:ssm:16}}', '{{resolve:ssm:17}}', '{{resolve:ssm:18}}', '{{resolve:ssm:19}}', '{{resolve:ssm:20}}',
              '{{resolve:ssm:21}}', '{{resolve:ssm:22}}', '{{resolve:ssm:23}}', '{{resolve:ssm:24}}', '{{resolve:ssm:25}}',
              '{{resolve:ssm:26}}', '{{resolve:ssm:27}}', '{{resolve:ssm:28}}', '{{resolve:ssm:29}}', '{{resolve:ssm:30}}',
              '{{resolve:ssm:31}}', '{{resolve:ssm:32}}', '{{resolve:ssm:33}}', '{{resolve:ssm:34}}', '{{resolve:ssm:35}}',
              '{{resolve:ssm:36}}', '{{resolve:ssm:37}}', '{{resolve:ssm:38}}', '{{resolve:ssm:39}}', '{{resolve:ssm:40}}',
              '{{resolve:ssm:41}}', '{{resolve:ssm:42}}', '{{resolve:ssm:43}}', '{{resolve:ssm:44}}', '{{resolve:ssm:45}}',
              '{{resolve:ssm:46}}', '{{resolve:ssm:47}}', '{{resolve:ssm:48}}', '{{resolve:ssm:49}}', '{{resolve:ssm:50}}',
              '{{resolve:ssm:51}}', '{{resolve:ssm:52}}', '{{resolve:ssm:53}}', '{{resolve:ssm:54}}', '{{resolve:ssm:55}}',
              '{{resolve:ssm:56}}', '{{resolve:ssm:57}}', '{{resolve:ssm:58}}', '{{resolve:ssm:59}}', '{{resolve:ssm:60}}',
        -     '{{resolve:ssm:61}}',
              ]
    ",
});

const USE_IN_PROPERTY: &str = "Refer to it in a property itself. A stored value that functions must work on comes in by a \
    parameter of the type `AWS::SSM::Parameter::Value<...>`.";

coded!(NOT_FOR_ARN {
    rule: MISPLACED,
    name: "not-for-secret-arn",
    evidence: UNPROVEN,
    severity: Warning,
    help: USE_IN_PROPERTY,
    example: "
          Type: AWS::RDS::DBProxy
          Properties:
        -   Auth: [{SecretArn: '{{resolve:secretsmanager:orders}}'}]
        +   Auth: [{SecretArn: !ImportValue orders-secret}]
    ",
});

coded!(NOT_IN_OUTPUT {
    rule: MISPLACED,
    name: "no-secret-in-output",
    evidence: UNPROVEN,
    severity: Warning,
    help: USE_IN_PROPERTY,
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
        - Outputs:
        -   Sender: {Value: '{{resolve:secretsmanager:shop}}'}
    ",
});

coded!(NOT_IN_CONDITION {
    rule: MISPLACED,
    name: "not-in-condition",
    evidence: UNPROVEN,
    severity: Warning,
    help: USE_IN_PROPERTY,
    example: "
        - Conditions:
        -   IsLive: !Equals ['{{resolve:ssm:/stage}}', live]
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
    ",
});

coded!(NOT_AN_OPERAND {
    rule: MISPLACED,
    name: "not-an-operand",
    evidence: UNPROVEN,
    severity: Warning,
    help: USE_IN_PROPERTY,
    example: "
          Type: Custom::Seed
          Properties:
        -   Zones: !Split [',', '{{resolve:ssm:/zones}}']
        +   Zones: '{{resolve:ssm:/zones}}'
    ",
});

check!(Template, [], [MALFORMED, MISPLACED], check_references);

/// Where a string stands.
#[derive(Clone, Copy)]
enum Place<'p> {
    /// With the last key above it.
    Property(&'p Resource<'p>, &'p str),
    Output,
    Condition,
    /// Within a function that works on the text as it is written.
    Operand(&'static str),
}

struct Search<'s> {
    cx: &'s TemplateCx<'s, 's>,
    /// The different references so far. Templates in production use a few of them far more than 60 times.
    found: FxHashSet<String>,
}

fn check_references(cx: &TemplateCx) {
    if !cx.template.may_hold(cx.files, "resolve:") {
        return;
    }
    cx.template.parameters.iter().for_each(|parameter| check_description(cx, parameter));
    let mut search = Search { cx, found: FxHashSet::default() };
    cx.template
        .resources
        .iter()
        .for_each(|resource| search.visit(&resource.properties.value, Place::Property(resource, "")));
    cx.template.outputs.iter().for_each(|output| search.visit(&output.value.value, Place::Output));
    cx.template
        .conditions
        .iter()
        .for_each(|condition| condition.test.for_each_operand(&mut |operand| search.visit(operand, Place::Condition)));
}

coded!(NOT_IN_DESCRIPTION {
    rule: MISPLACED,
    name: "versioned-in-description",
    evidence: refused("https://github.com/Sage-Bionetworks/aws-infra/commit/15abb5514c6dfaf7575dd31ce5ebc1e3899ae3f3")
        .says(&["Template error: parameter {} should not contain ssm versionless resolver"]),
    help: "Move the example into a comment, or give the reference a version.",
    cfn_lint: &[],
    example: "
          Parameters:
        -   Token: {Type: String, Description: 'For example {{resolve:ssm-secure:/shop/token}}'}
        +   Token: {Type: String, Description: 'For example {{resolve:ssm-secure:/shop/token:1}}'}
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
    ",
});

/// CloudFormation scans even this for references. The refusal on record is of `ssm-secure`.
fn check_description(cx: &TemplateCx, parameter: &Parameter) {
    let Some(description) = parameter.body.get("Description") else { return };
    let references = description.text().unwrap_or_default().split("{{resolve:").skip(1);
    for (body, _) in cx.budget.until_stopped(references).filter_map(|rest| rest.split_once("}}")) {
        let fields: Vec<_> = body.split(':').collect();
        if let [service @ ("ssm" | "ssm-secure"), _] = fields[..]
            && form_fault(&fields).is_none()
        {
            let message =
                format!("the `Description` of `{}` holds a dynamic reference without a version", parameter.name);
            let place = cx.files.narrow(description.span, body).unwrap_or(description.span);
            let severity = if service == "ssm" { Severity::Warning } else { Severity::Error };
            cx.sink.report(&NOT_IN_DESCRIPTION, place, message).aws(&[parameter.name]).at_most(severity);
        }
    }
}

impl<'s> Search<'s> {
    fn visit(&mut self, expr: &Expr<'s>, place: Place<'s>) {
        if let Some(text) = expr.outline() {
            return self.check_text(&text, expr.span, place);
        }
        match (expr.kind, place) {
            (ExprKind::Map { members, .. }, Place::Property(resource, _)) => {
                members.iter().for_each(|member| self.visit(&member.value, Place::Property(resource, member.key)))
            }
            (ExprKind::Call(Function::Split, _), _) => {
                expr.for_each_child(&mut |child| self.visit(child, Place::Operand("Fn::Split")))
            }
            (ExprKind::Call(Function::Base64, _), _) => {
                expr.for_each_child(&mut |child| self.visit(child, Place::Operand("Fn::Base64")))
            }
            _ => expr.for_each_child(&mut |child| self.visit(child, place)),
        }
    }

    fn check_text(&mut self, text: &str, whole: Span, place: Place) {
        if !text.contains("resolve:") {
            return;
        }
        let bodies = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
        for body in self.cx.budget.until_stopped(bodies).filter(|body| body.trim_start().starts_with("resolve:")) {
            let reference = format!("{{{{{body}}}}}");
            let span = self.cx.files.narrow(whole, &reference).unwrap_or(whole);
            let fields: Vec<_> = body.split(':').skip(1).collect();
            let is_new = self.found.len() <= MOST_REFERENCES && self.found.insert(body.to_owned());
            if is_new && self.found.len() > MOST_REFERENCES {
                let message = format!(
                    "the template has more than the {MOST_REFERENCES} different dynamic references that CloudFormation documents as its limit"
                );
                self.cx.sink.report(&COUNT, span, message);
            }
            if body.trim() != body {
                let patch = crate::diagnostic::Patch::rename(self.cx.files, span, body, body.trim());
                let message = "with a space inside its braces, this is plain text and is not resolved";
                self.cx.sink.report(&NO_SPACE, span, message).fix(patch);
            } else if let Some((broken, fault)) = form_fault(&fields) {
                let mut finding = self.cx.sink.report(broken, span, format!("{} {fault}", quote(&reference)));
                finding.cfn_lint(&["E1050"]).help(MALFORMED.rule.explanation).aws(&[&reference]);
            } else {
                self.check_place(&fields, span, place);
            }
        }
    }

    fn check_place(&self, fields: &[&str], span: Span, place: Place) {
        let service = fields.first().copied().unwrap_or_default();
        let takes_secure = |resource: &Resource, key| {
            SECURE_PROPERTIES.iter().any(|(type_name, keys)| *type_name == resource.type_name && keys.contains(&key))
        };
        let (broken, message) = match place {
            Place::Property(resource, key) if service == "ssm-secure" && !takes_secure(resource, key) => {
                let path = format!(
                    "{}/{}",
                    resource.type_name,
                    resource
                        .body
                        .path_to(span)
                        .into_iter()
                        .take_while(|step| !step.starts_with("Fn::"))
                        .collect::<Vec<_>>()
                        .join("/")
                );
                self.cx
                    .sink
                    .report(
                        &MISPLACED,
                        span,
                        format!("`{key}` of `{}` does not take an `ssm-secure` reference", resource.type_name),
                    )
                    .cfn_lint(&["E1027"])
                    .aws(&[&path]);
                return;
            }
            Place::Property(_, key)
                if service == "secretsmanager"
                    && (key.ends_with("SecretArn") || key == "ValueFrom")
                    && !fields.contains(&"SecretString") =>
            {
                (&NOT_FOR_ARN, format!("`{key}` takes a secret's ARN, but this reference gives the secret itself"))
            }
            Place::Output if service != "ssm" => {
                (&NOT_IN_OUTPUT, "a secret is not resolved in an output, which gets the reference as text".to_owned())
            }
            Place::Condition => (
                &NOT_IN_CONDITION,
                "a dynamic reference is not resolved in a condition, which compares it as text".to_owned(),
            ),
            Place::Operand(function) if function == "Fn::Split" || service != "ssm" => {
                (&NOT_AN_OPERAND, format!("`{function}` works on the text of this reference, before it is resolved"))
            }
            _ => return,
        };
        let id = match (place, service) {
            (Place::Property(..), _) => Some("W1051"),
            (Place::Operand("Fn::Split"), _) => Site::of(&self.cx.template.written, span).call_id(),
            (_, "ssm-secure") => Some("E1027"),
            (Place::Operand(_), _) => None,
            (_, "secretsmanager") => Some("E1051"),
            _ => Some("E1052"),
        };
        set_ids(&mut self.cx.sink.report(broken, span, message), id);
    }
}

/// The constraint that the fields after `resolve` break, and how.
fn form_fault(fields: &[&str]) -> Option<(&'static Constraint, &'static str)> {
    let (&service, rest) = fields.split_first()?;
    // An ARN as the name has colons of its own.
    let name_fields = match (service, rest.first()) {
        (_, Some(&"arn")) => 6 + usize::from(service == "secretsmanager"),
        _ => 1,
    };
    let (name, options) = rest.split_at_checked(name_fields).unwrap_or((rest, &[]));
    // What is filled in may stand for several of an ARN's fields, even its first.
    let is_arn = name_fields > 1 || has_arn_ending(service, options);
    let is_partly_filled = is_arn && name.iter().any(|field| field.contains(FILLED));
    let is_version = |field: &&str| field.contains(FILLED) || field.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = |field: &&str| {
        !field.is_empty()
            && field.replace(FILLED, "").bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte))
    };
    match (service, options) {
        _ if service.contains(FILLED) || is_partly_filled => None,
        ("ssm" | "ssm-secure", _) if !name.last().is_some_and(is_name) => {
            Some((&PARAMETER_FORM, "does not name a parameter, in letters, digits and `_.-/`"))
        }
        ("ssm" | "ssm-secure", _) if options.len() > 1 || !options.iter().all(is_version) => {
            Some((&PARAMETER_FORM, "may have only a version number after the parameter's name"))
        }
        ("secretsmanager", _) if name.concat().is_empty() => Some((&MALFORMED, "names no secret")),
        ("secretsmanager", [kind, ..]) if !matches!(*kind, "" | "SecretString") && !kind.contains(FILLED) => {
            Some((&MALFORMED, "needs `SecretString` between the secret and its key"))
        }
        ("secretsmanager", [_, _, stage, version]) if !stage.is_empty() && !version.is_empty() => {
            Some((&STAGE_OR_ID, "gives both a version's stage and its id"))
        }
        ("secretsmanager", [_, _, _, _, _, ..]) => Some((&PART_COUNT, "has too many parts")),
        ("ssm" | "ssm-secure" | "secretsmanager", _) => None,
        _ => Some((&KNOWN_SERVICE, "names a service other than `ssm`, `ssm-secure` and `secretsmanager`")),
    }
}

/// Whether the fields after a reference's name hold the end of a secret's or a parameter's ARN.
fn has_arn_ending(service: &str, options: &[&str]) -> bool {
    if service == "secretsmanager" {
        let before_kind = options.split(|field| matches!(*field, "" | "SecretString")).next().unwrap_or_default();
        matches!(before_kind, [.., "secret", _])
    } else {
        options.iter().any(|field| field.starts_with("parameter"))
    }
}
