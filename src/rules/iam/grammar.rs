//! The elements that a policy and each of its statements may and must have.

use super::GRAMMAR;
use super::dialect::Enforcer::{Iam, Kms, S3};
use super::dialect::{Kind, Need};
use super::visit::one_or_many;
use super::walk::{PolicyWalk, when_empty};
use super::wording::{SYNTAX_ERRORS, Wording};
use crate::catalogue::{Severity, coded, rule};

use crate::eval::{Choice, Data, Value};
use crate::registry::Shape;
use crate::template::cfn_lint::value_ids;
use crate::words::{all_of, quote};

const POLICY_ELEMENTS: &[&str] = &["Version", "Id", "Statement"];
const STATEMENT_ELEMENTS: &[&str] =
    &["Effect", "Action", "Resource", "Principal", "Condition", "Sid", "NotAction", "NotResource", "NotPrincipal"];

const NO_ACTIONS: &str = "Policy statement must contain actions.";
const NO_RESOURCES: &str = "Policy statement must contain resources.";
const MISSING_FIELD: &str = "Missing required field {}";
const NO_PRINCIPAL: &str = "Policy document should not specify a principal.";
const INVALID_REPOSITORY_POLICY: &str =
    "Invalid parameter at 'PolicyText' failed to satisfy constraint: 'Invalid repository policy provided'";

rule!(pub STRUCTURE {
    id: "policy-structure",
    constraint: (
        "needs-resource",
        preflight("pf-iam-policy-statement-resource-required").says(&[NO_RESOURCES, MISSING_FIELD])
    ),
    category: Iam,
    summary: "A policy or a statement lacks an element, or has one that it may not have.",
    explanation: "Every statement has an `Effect` and an `Action`. An identity policy adds a `Resource` and no `Principal`, a trust policy a `Principal` and no `Resource`, and most resource policies both. Lists do not nest, and `Fn::If` does not splice one list into another.",
    cure: "Give each statement the elements that its kind of policy takes.",
    cfn_lint: value_ids!["E3510", "E3512", "E3513", "E3530"],
    sources: &[GRAMMAR, "https://github.com/aws/aws-cdk/issues/24314"],
    example: r#"
          Resources:
            Read:
              Type: AWS::IAM::ManagedPolicy
              Properties:
                PolicyDocument:
                  Version: "2012-10-17"
                  Statement:
        >           - Effect: Allow
                      Action: s3:GetObject
        +             Resource: arn:aws:s3:::example-archive/*
    "#,
});

coded!(POLICY_IS_MAP {
    rule: STRUCTURE,
    name: "policy-is-map",
    evidence: preflight("pf-apigw-rest-api-policy-document pf-logs-resource-policy-json"),
    help: "Give a map with a `Statement`, or that map as JSON.",
    example: "
          Type: AWS::ApiGateway::RestApi
          Properties:
        -   Policy: private
        +   Policy: {Statement: {Effect: Deny, Principal: '*', Action: execute-api:Invoke}}
    ",
});

coded!(STATEMENT_IS_MAP {
    rule: STRUCTURE,
    name: "statement-is-map",
    evidence: documented(GRAMMAR),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
        -     Statement: [[{Effect: Allow, Action: s3:GetObject, Resource: '*'}]]
        +     Statement: [{Effect: Allow, Action: s3:GetObject, Resource: '*'}]
    ",
});

coded!(ITEM_IS_STRING {
    rule: STRUCTURE,
    name: "item-is-string",
    evidence: documented(GRAMMAR),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Resource: '*'
        -       Action: [s3: GetObject]
        +       Action: [s3:GetObject]
    ",
});

coded!(KNOWN_ELEMENTS {
    rule: STRUCTURE,
    name: "known-elements",
    evidence: preflight("pf-iam-policy-unknown-toplevel-field pf-iam-policy-statement-unknown-field").says(&[
        SYNTAX_ERRORS,
        "Invalid policy syntax",
        "MalformedPolicy"
    ]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Action: s3:GetObject
                Resource: '*'
        -       Comment: reports
        +       Sid: reports
    ",
});

coded!(NEEDS_STATEMENT {
    rule: STRUCTURE,
    name: "needs-statement",
    evidence: preflight("pf-iam-policy-statement-required").says(&[SYNTAX_ERRORS, MISSING_FIELD]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
        -     Statement: []
        +     Statement: [{Effect: Allow, Action: s3:GetObject, Resource: '*'}]
    ",
});

coded!(NEEDS_EFFECT {
    rule: STRUCTURE,
    name: "needs-effect",
    evidence: preflight("pf-iam-policy-effect-required").says(&[SYNTAX_ERRORS, MISSING_FIELD]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
        -     Statement: {Action: s3:GetObject, Resource: '*'}
        +     Statement: {Effect: Allow, Action: s3:GetObject, Resource: '*'}
    ",
});

coded!(NEEDS_ACTION {
    rule: STRUCTURE,
    name: "needs-action",
    evidence: preflight("pf-iam-policy-action-required").says(&[NO_ACTIONS, MISSING_FIELD]),
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
        -     Statement: {Effect: Allow, Resource: '*'}
        +     Statement: {Effect: Allow, Action: s3:GetObject, Resource: '*'}
    ",
});

coded!(NEEDS_PRINCIPAL {
    rule: STRUCTURE,
    name: "needs-principal",
    evidence: preflight(
        "pf-s3-bucket-policy-principal pf-dynamodb-resource-policy-principal pf-kms-key-policy-statement"
    )
    .says(&[MISSING_FIELD]),
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
        -     Statement: {Effect: Allow, Action: sts:AssumeRole}
        +     Statement: {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: ec2.amazonaws.com}}
    ",
});

coded!(ONE_OF_PAIR {
    rule: STRUCTURE,
    name: "element-or-negation",
    evidence: preflight("pf-iam-policy-exclusive-fields").says(&[SYNTAX_ERRORS]),
    help: "Keep one, or make two statements.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Action: s3:GetObject
                Resource: '*'
        -       NotAction: s3:PutObject
    ",
});

coded!(IDENTITY_PRINCIPAL {
    rule: STRUCTURE,
    name: "identity-has-no-principal",
    evidence: preflight("pf-iam-identity-policy-no-principal").says(&[NO_PRINCIPAL]),
    help: "Remove it. The policy applies to whoever it is attached to.",
    example: "
          Type: AWS::IAM::RolePolicy
          Properties:
            PolicyDocument:
              Statement:
                Effect: Allow
                Action: s3:GetObject
                Resource: '*'
        -       Principal: {AWS: '111122223333'}
    ",
});

coded!(TRUST_RESOURCE {
    rule: STRUCTURE,
    name: "trust-has-no-resource",
    evidence: preflight("pf-iam-trust-policy-no-resource").says(&["Has prohibited field {}"]),
    help: "Remove it. The role itself is the resource.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
                Principal: {Service: ec2.amazonaws.com}
        -       Resource: '*'
    ",
});

coded!(TRUST_NEGATION {
    rule: STRUCTURE,
    name: "trust-names-principals",
    evidence: UNPROVEN,
    severity: Warning,
    help: "Name who may assume the role under `Principal`.",
    example: "
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Statement:
                Effect: Allow
                Action: sts:AssumeRole
        -       NotPrincipal: {AWS: '111122223333'}
        +       Principal: {AWS: '444455556666'}
    ",
});

coded!(REPOSITORY_RESOURCE {
    rule: STRUCTURE,
    name: "repository-has-no-resource",
    evidence: refused("https://github.com/aws/aws-cdk/issues/24314").says(&[INVALID_REPOSITORY_POLICY]),
    help: "Remove it. The policy applies to what it is attached to.",
    example: "
          Type: AWS::ECR::Repository
          Properties:
            RepositoryPolicyText:
              Statement:
                Effect: Allow
                Action: ecr:BatchGetImage
        -       Resource: '*'
    ",
});

impl PolicyWalk<'_, '_> {
    /// Checks all of a policy but its statements. False if it is no map, so that there are none to check.
    pub fn outline(&self, policy: Value) -> bool {
        let Some(members) = policy.members() else {
            if policy.text().is_some_and(|text| !text.trim().is_empty()) {
                let message = format!("`{}` is {}, which is not a policy", policy.name, policy.shown());
                self.report(&POLICY_IS_MAP, policy, message);
            }
            return false;
        };
        // Outside IAM, an empty map is a way to give no policy.
        if members.is_empty() && self.dialect.kind != Kind::Trust && self.dialect.principal != Need::Refused {
            return false;
        }
        if members.iter().any(|member| member.name() == "Effect") && policy.lacks("Statement") {
            let message = format!("`{}` holds a statement where a whole policy must be", policy.name);
            self.report(&NEEDS_STATEMENT, policy, message).help("Put it in a list under `Statement`.").aws_by(
                self.dialect,
                &[(Iam, SYNTAX_ERRORS)],
                &[],
            );
            return false;
        }
        if self.has_only(policy, POLICY_ELEMENTS, "a policy") {
            self.require(policy, &["Statement"], Severity::Error);
            self.version(policy);
        }
        let statements = policy.get("Statement");
        for item in one_or_many(statements) {
            let is_whole = || statements.each().any(|whole| whole.span == item.span);
            let help = match item.shape() {
                Shape::Scalar if item.unknown().is_none() => "Write it as a map with an `Effect` and an `Action`.",
                Shape::List if !is_whole() => "Lists do not nest. Give each statement its own item and `Fn::If`.",
                _ => continue,
            };
            self.report_use(
                &STATEMENT_IS_MAP,
                item,
                format!("a statement must be a map, but this is {}", item.shown()),
            )
            .help(help);
        }
        true
    }

    /// Checks which elements a statement has.
    pub fn elements(&self, statement: Value) {
        // A stray key is most likely the missing element, misspelt or wrongly indented.
        if !self.has_only(statement, STATEMENT_ELEMENTS, "a statement") {
            return;
        }
        let action = if self.dialect.enforcer == Kms { Need::Expected } else { Need::Required };
        self.require(statement, &["Effect"], Severity::Error);
        self.pair(statement, ["Action", "NotAction"], action);
        self.pair(statement, ["Resource", "NotResource"], self.dialect.resource);
        self.pair(statement, ["Principal", "NotPrincipal"], self.dialect.principal);
    }

    fn has_only(&self, map: Value, elements: &'static [&'static str], noun: &str) -> bool {
        let mut is_clean = true;
        let unset = std::cell::LazyCell::new(|| Vec::from_iter(elements.iter().copied().filter(|it| map.lacks(it))));
        let strays = map.members().unwrap_or_default().iter().filter(|member| !elements.contains(&member.name()));
        for (key_span, stray) in
            strays.filter_map(|stray| Some((stray.key_span(), stray.each().find(|it| !it.is_absent())?)))
        {
            is_clean = false;
            let help = if STATEMENT_ELEMENTS.contains(&stray.name) {
                "It belongs in a statement. Check its indentation.".to_owned()
            } else {
                format!("The elements are {}.", all_of(elements.iter().filter(|it| !it.starts_with("Not"))))
            };
            self.report_use(&KNOWN_ELEMENTS, stray, format!("{} is not an element of {noun}", quote(stray.name)))
                .at(key_span)
                .help(help)
                .aws_by(self.dialect, &[(Iam, SYNTAX_ERRORS)], &[])
                .suggest_keyword(self.cx.files(), stray.name, unset.iter().copied());
        }
        is_clean
    }

    /// An element and its negation, of which a statement has at most one.
    fn pair(&self, statement: Value, names: [&'static str; 2], need: Need) {
        let [plain, negated] = names.map(|name| statement.get(name));
        match need {
            Need::Refused => return [plain, negated].into_iter().for_each(|element| self.refuse(element)),
            Need::Required => self.require(statement, &names, Severity::Error),
            Need::Expected => self.require(statement, &names, Severity::Warning),
            Need::Optional => {}
        }
        if self.dialect.kind == Kind::Trust && negated.name() == "NotPrincipal" {
            return self.refuse(negated);
        }
        for second in negated.each().filter(Value::is_present) {
            for first in plain.each().filter(Value::is_present) {
                let message = format!("a statement cannot have both `{}` and `{}`", first.name, second.name);
                self.report_use(&ONE_OF_PAIR, second, message).given(first).at(negated.key_span()).aws_by(
                    self.dialect,
                    &[(Iam, SYNTAX_ERRORS)],
                    &[],
                );
            }
        }
    }

    fn refuse(&self, element: Choice) {
        let broken = match self.dialect.kind {
            Kind::Identity => &IDENTITY_PRINCIPAL,
            Kind::Trust if element.name() == "NotPrincipal" => &TRUST_NEGATION,
            Kind::Trust => &TRUST_RESOURCE,
            Kind::Resource | Kind::Filter => &REPOSITORY_RESOURCE,
        };
        for set in element.each().filter(Value::is_present) {
            let mut finding = self.report_use(broken, set, format!("{} cannot have `{}`", self.dialect.noun, set.name));
            finding.at(element.key_span());
            // Other services than IAM read identity policies too.
            if self.dialect.kind == Kind::Identity {
                finding.aws_by(self.dialect, &[(Iam, NO_PRINCIPAL)], &[]);
            } else {
                finding.aws(&[set.name]);
            }
        }
    }

    /// One of the elements must be there, and hold something.
    fn require(&self, map: Value, names: &[&'static str], severity: Severity) {
        let (name, element) = (names[0], map.get(names[0]));
        if element.only().is_some_and(|only| matches!(only.data, Data::Scalar(_) | Data::Map { .. })) {
            return;
        }
        let lacking = self.cx.guards().all(names.iter().map(|name| when_empty(self.cx, map.get(name))));
        if !lacking.is_possible() {
            return;
        }
        let owner = if name == "Statement" { "this policy" } else { "this statement" };
        let need = if severity == Severity::Error { "must have one" } else { "has no effect without one" };
        let whose = if name == "Statement" { "" } else { "a statement of " };
        let (fault, help) = if element.is_absent() {
            let help = format!("Add `{name}`. If it is there, check its indentation and its dash.");
            (format!("{owner} has no `{name}`"), help)
        } else {
            (format!("`{name}` is empty"), format!("Give it an item, or leave {owner} out when it has none."))
        };
        let (broken, identity_text) = match name {
            "Statement" => (&NEEDS_STATEMENT, SYNTAX_ERRORS),
            "Effect" => (&NEEDS_EFFECT, SYNTAX_ERRORS),
            "Action" => (&NEEDS_ACTION, NO_ACTIONS),
            "Resource" => (&STRUCTURE, NO_RESOURCES),
            _ => (&NEEDS_PRINCIPAL, MISSING_FIELD),
        };
        let iam_text = if self.dialect.kind == Kind::Identity { identity_text } else { MISSING_FIELD };
        self.report_use(broken, element.or_unknown(), format!("{fault}, and {whose}{} {need}", self.dialect.noun))
            .only_if(lacking)
            .at_most(severity)
            .help(help)
            .aws_by(self.dialect, &[(Iam, iam_text), (S3, MISSING_FIELD)], &[name]);
    }

    pub fn report_not_string(&self, item: Value) {
        let help = match item.members() {
            Some([only]) if only.each().all(|value| value.text().is_some()) => {
                "If this is one string, remove the space after its colon."
            }
            Some(_) => "Check the indentation here.",
            None => {
                "Lists do not nest, and `Fn::If` does not splice. Give each item its own `Fn::If`, or choose between whole lists."
            }
        };
        let message = format!("`{}` takes strings, but this item is {}", item.name, item.shape().describe());
        self.report_use(&ITEM_IS_STRING, item, message).help(help);
    }
}
