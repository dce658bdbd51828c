//! A statement's `Condition`: its operators, keys and values.

use std::net::IpAddr;

use super::GRAMMAR;
use super::dialect::Enforcer::{Iam, S3};
use super::dialect::Kind;
use super::resources::suggest_arn;
use super::walk::PolicyWalk;
use super::wording::{LEGACY_PARSING, SYNTAX_ERRORS, Wording};
use crate::catalogue::{coded, rule};
use crate::eval::{Choice, Value};
use crate::registry::Shape;
use crate::rules::api::arn::may_be_arn;
use crate::template::cfn_lint::value_ids;
use crate::words::{near_miss, quote};

const OPERATORS_PAGE: &str =
    "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_condition_operators.html";
const SET_PREFIXES: [&str; 2] = ["ForAnyValue:", "ForAllValues:"];

/// What an operator compares.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Text,
    Number,
    Date,
    Truth,
    Address,
    Arn,
    Binary,
}

const OPERATORS: [(&str, Operand); 27] = [
    ("StringEquals", Operand::Text),
    ("StringLike", Operand::Text),
    ("Bool", Operand::Truth),
    ("ArnLike", Operand::Arn),
    ("ArnEquals", Operand::Arn),
    ("StringNotEquals", Operand::Text),
    ("StringNotLike", Operand::Text),
    ("StringEqualsIgnoreCase", Operand::Text),
    ("StringNotEqualsIgnoreCase", Operand::Text),
    ("ArnNotEquals", Operand::Arn),
    ("ArnNotLike", Operand::Arn),
    ("Null", Operand::Truth),
    ("IpAddress", Operand::Address),
    ("NotIpAddress", Operand::Address),
    ("NumericEquals", Operand::Number),
    ("NumericNotEquals", Operand::Number),
    ("NumericLessThan", Operand::Number),
    ("NumericLessThanEquals", Operand::Number),
    ("NumericGreaterThan", Operand::Number),
    ("NumericGreaterThanEquals", Operand::Number),
    ("DateEquals", Operand::Date),
    ("DateNotEquals", Operand::Date),
    ("DateLessThan", Operand::Date),
    ("DateLessThanEquals", Operand::Date),
    ("DateGreaterThan", Operand::Date),
    ("DateGreaterThanEquals", Operand::Date),
    ("BinaryEquals", Operand::Binary),
];

/// Much-used keys after `aws:`, with those that are a slip away from them. Any other key is let be.
const GLOBAL_KEYS: [&str; 18] = [
    "SourceArn",
    "SourceAccount",
    "SecureTransport",
    "SourceIp",
    "SourceOwner",
    "SourceVpc",
    "SourceVpce",
    "SourceOrgID",
    "PrincipalArn",
    "PrincipalAccount",
    "PrincipalOrgID",
    "PrincipalOrgPaths",
    "RequestedRegion",
    "ResourceAccount",
    "MultiFactorAuthPresent",
    "Referer",
    "TagKeys",
    "CurrentTime",
];

rule!(pub CONDITION {
    id: "policy-condition",
    constraint: (
        "known-operator",
        preflight("pf-iam-policy-condition-operator pf-iam-policy-condition-null-ifexists").says(&[SYNTAX_ERRORS])
    ),
    category: Iam,
    summary: "A statement's `Condition` has an unknown operator or a malformed key.",
    explanation: "A condition maps operators from a fixed list to keys such as `aws:SourceArn`, and each key to one value or a list of them.",
    cure: "Write it as `Operator: {service:Key: value}`.",
    cfn_lint: value_ids!["E3510", "E3512", "E3513", "E3530"],
    sources: &[OPERATORS_PAGE],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
                      Action: s3:GetObject
                      Resource: arn:aws:s3:::example-archive/*
                      Condition:
        -               StringEqual: {"aws:PrincipalTag/team": data}
        +               StringEquals: {"aws:PrincipalTag/team": data}
    "#,
});

rule!(pub CONDITION_VALUE {
    id: "policy-condition-value",
    constraint: ("address", preflight("pf-iam-policy-condition-ip-value").says(&[LEGACY_PARSING])),
    category: Iam,
    summary: "A condition's value is not of the kind that its operator compares.",
    explanation: "IAM refuses an identity policy with a date, an address or an ARN that it cannot read. Where a service takes one, the condition never matches.",
    cure: "Correct the value, or compare it with a `String` operator.",
    sources: &[OPERATORS_PAGE],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
                    - Effect: Allow
                      Action: s3:GetObject
                      Resource: arn:aws:s3:::example-archive/*
                      Condition:
        -               IpAddress: {"aws:SourceIp": 203.0.113.0/42}
        +               IpAddress: {"aws:SourceIp": 203.0.113.0/24}
    "#,
});

coded!(IS_MAP {
    rule: CONDITION,
    name: "is-map",
    evidence: documented(GRAMMAR),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {Bool: aws:SecureTransport}
        +       Condition: {Bool: {aws:SecureTransport: true}}
    ",
});

// IAM stores a key that it does not know, which then never matches.
coded!(KEY_HAS_SERVICE {
    rule: CONDITION,
    name: "key-has-service",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Write it as `service:Key`, with no space after the colon.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {Bool: {SecureTransport: true}}
        +       Condition: {Bool: {aws:SecureTransport: true}}
    ",
});

coded!(KEY_EXISTS {
    rule: CONDITION,
    name: "global-key-exists",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {Bool: {aws:SecureTransprt: true}}
        +       Condition: {Bool: {aws:SecureTransport: true}}
    ",
});

coded!(NUMBER {
    rule: CONDITION_VALUE,
    name: "number",
    evidence: preflight("pf-iam-policy-condition-numeric-value").says(&[LEGACY_PARSING]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {NumericLessThan: {aws:MultiFactorAuthAge: 1h}}
        +       Condition: {NumericLessThan: {aws:MultiFactorAuthAge: 3600}}
    ",
});

coded!(DATE {
    rule: CONDITION_VALUE,
    name: "date",
    evidence: preflight("pf-iam-policy-condition-date-value").says(&[LEGACY_PARSING]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {DateLessThan: {aws:CurrentTime: tomorrow}}
        +       Condition: {DateLessThan: {aws:CurrentTime: '2027-01-31'}}
    ",
});

coded!(TRUTH {
    rule: CONDITION_VALUE,
    name: "boolean",
    evidence: UNPROVEN,
    severity: Warning,
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {Bool: {aws:SecureTransport: always}}
        +       Condition: {Bool: {aws:SecureTransport: true}}
    ",
});

coded!(ARN {
    rule: CONDITION_VALUE,
    name: "arn",
    evidence: preflight("pf-iam-policy-condition-arn-value").says(&[LEGACY_PARSING]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {ArnLike: {ecs:cluster: main}}
        +       Condition: {ArnLike: {ecs:cluster: 'arn:aws:ecs:*:*:cluster/main'}}
    ",
});

coded!(BINARY {
    rule: CONDITION_VALUE,
    name: "base64",
    evidence: preflight("pf-iam-policy-condition-binary-value").says(&[SYNTAX_ERRORS]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
        -       Condition: {BinaryEquals: {aws:PrincipalTag/seal: red wax}}
        +       Condition: {BinaryEquals: {aws:PrincipalTag/seal: cmVkIHdheA==}}
    ",
});

impl PolicyWalk<'_, '_> {
    pub fn conditions(&self, element: Choice) {
        for &operator in element.each().flat_map(|condition| self.condition_map(condition, "operators")) {
            let Some(operand) = operand_of(operator.name()) else {
                self.unknown_operator(operator);
                continue;
            };
            for &test in operator.each().flat_map(|tests| self.condition_map(tests, "condition keys")) {
                // Only the key is judged here, which no condition chooses.
                if self.condition_key(test.or_unknown()) {
                    self.strings(test).for_each(|wanted| self.condition_value(operator.name(), operand, wanted));
                }
            }
        }
    }

    fn condition_map<'v>(&self, map: Value<'v>, keys: &str) -> &'v [Choice<'v>] {
        if matches!(map.shape(), Shape::List | Shape::Scalar) && map.unknown().is_none() {
            let message = format!("`{}` must be a map of {keys}, but is {}", map.name, map.shown());
            let mut finding = self.report_use(&IS_MAP, map, message);
            if map.text().is_some_and(|name| self.cx.has_condition(name)) {
                finding.help("A template's condition does not apply here. Put the statement in an `Fn::If`.");
            }
        }
        map.members().unwrap_or_default()
    }

    fn unknown_operator(&self, operator: Choice) {
        let name = operator.name();
        let is_used = |tests: &Value| !tests.is_absent() && tests.members().is_none_or(|tests| !tests.is_empty());
        let Some(tests) = operator.each().find(is_used) else { return };
        let mut finding = self.report_use(&CONDITION, tests, format!("{} is not a condition operator", quote(name)));
        finding.at(operator.key_span()).aws_by(self.dialect, &[(Iam, SYNTAX_ERRORS)], &[]);
        let (prefix, rest) = name.split_once(':').unwrap_or(("", name));
        let base = rest.strip_suffix("IfExists").unwrap_or(rest);
        let known = || OPERATORS.iter().map(|&(known, _)| known);
        if base == "Null" && base != rest {
            finding.help("`Null` itself tests whether the key exists, so it takes no `IfExists`.");
        } else if known().any(|known| known == base) {
            finding.help("Only `ForAnyValue:` or `ForAllValues:` may come before an operator.").suggest_name(
                self.cx.files(),
                prefix,
                ["ForAnyValue", "ForAllValues"],
            );
        } else {
            finding
                .help("Put each key under an operator such as `StringEquals`, `ArnLike` or `Bool`.")
                .suggest_keyword(self.cx.files(), base, known());
        }
    }

    /// False if the key is so wrong that its value is not worth judging.
    fn condition_key(&self, test: Value) -> bool {
        let Some((service, key)) = test.name.split_once(':') else {
            self.report_use(&KEY_HAS_SERVICE, test, format!("the condition key {} names no service", quote(test.name)))
                .at(test.key_span);
            return false;
        };
        let is_known = || GLOBAL_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
        if service.eq_ignore_ascii_case("aws")
            && !key.contains('/')
            && !is_known()
            && near_miss(key, GLOBAL_KEYS).is_some_and(|miss| miss.distance == 1)
        {
            self.report_use(&KEY_EXISTS, test, format!("AWS has no condition key {}", quote(test.name)))
                .at(test.key_span)
                .suggest_name(self.cx.files(), key, GLOBAL_KEYS);
        }
        true
    }

    fn condition_value(&self, operator: &str, operand: Operand, value: Value) {
        let text = value.text().map(str::trim);
        let is_not = |fits: fn(&str) -> bool| text.is_some_and(|text| !text.contains("${") && !fits(text));
        let (broken, wanted, refusers): (_, _, &[_]) = match operand {
            Operand::Number if is_not(|text| text.parse::<f64>().is_ok()) => (&NUMBER, "a number", &[Iam]),
            Operand::Date if is_not(is_date) => (&DATE, "a date such as `2027-01-31T00:00:00Z`", &[Iam]),
            Operand::Address if is_not(is_address) => (&CONDITION_VALUE, "an IP address or range", &[Iam, S3]),
            Operand::Truth if is_not(|text| text.to_ascii_lowercase().parse::<bool>().is_ok()) => {
                (&TRUTH, "`true` or `false`", &[])
            }
            Operand::Arn if is_no_arn(value) => (&ARN, "an ARN", &[Iam]),
            Operand::Binary if is_not(is_base64) => (&BINARY, "text in base64", &[Iam]),
            _ => return,
        };
        // Only the parser of identity policies is known to read values; a trust policy goes through another.
        let refusers = if self.dialect.kind == Kind::Trust { &[] } else { refusers };
        let message = format!("`{operator}` needs {wanted} for {}, but is given {}", quote(value.name), value.shown());
        let mut finding = self.cx.report(broken, value, message);
        let iam_text = if operand == Operand::Binary { SYNTAX_ERRORS } else { LEGACY_PARSING };
        let texts: &[_] = if refusers.is_empty() { &[] } else { &[(Iam, iam_text)] };
        finding.at_most(self.refused_by(refusers)).aws_by(self.dialect, texts, &[]);
        if operand == Operand::Arn {
            suggest_arn(self.cx, &mut finding, value);
        }
    }
}

fn operand_of(operator: &str) -> Option<Operand> {
    let name = SET_PREFIXES.iter().find_map(|prefix| operator.strip_prefix(prefix)).unwrap_or(operator);
    let name = name.strip_suffix("IfExists").filter(|&name| name != "Null").unwrap_or(name);
    OPERATORS.iter().find(|&&(known, _)| known == name).map(|&(_, operand)| operand)
}

/// Seconds since 1970, or ISO 8601 down to any unit.
fn is_date(text: &str) -> bool {
    let year = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_rest = |byte: u8| byte.is_ascii_digit() || b"-:.+TZtz ".contains(&byte);
    year > 0 && (year == text.len() || (year >= 4 && text.bytes().all(is_rest)))
}

fn is_address(text: &str) -> bool {
    let (address, bits) = text.split_once('/').unwrap_or((text, "0"));
    match (address.parse::<IpAddr>(), bits.parse::<u8>()) {
        (Ok(address), Ok(bits)) => bits <= if address.is_ipv4() { 32 } else { 128 },
        _ => false,
    }
}

fn is_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    text.len().is_multiple_of(4) && text.trim_end_matches('=').bytes().all(is_digit)
}

fn is_no_arn(value: Value) -> bool {
    let is_pattern = value.is("") || value.known_start().starts_with(['*', '?', '$']);
    !is_pattern && !may_be_arn(value)
}
