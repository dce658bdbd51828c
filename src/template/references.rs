//! `Ref`, `Fn::GetAtt`, `DependsOn` and mapping names, resolved to what they name.

use super::cfn_lint::call_ids;
use super::functions::MALFORMED_FUNCTION;
use super::reader::{Block, TemplateReader};
use super::resource_types::MISSING_TRANSFORM;
use super::{ExprKind, NESTED_STACK, Pseudo, Target, rewrite};
use crate::catalogue::{Severity, coded, rule};
use crate::diagnostic::{Diagnostic, Patch};
use crate::registry::ResourceType;
use crate::source::{Entry, Kind, Span};
use crate::words::{any_of, quote};

const UNDEFINED_IN_GET_ATT: &str = "Template error: instance of Fn::GetAtt references undefined resource {}";
const UNRESOLVED_IN_CONDITIONS: &str = "Template format error: Unresolved dependencies [{}]. Cannot reference \
    resources in the Conditions block of the template";
const CONDITIONS_REPORT: &str = "https://github.com/aws-cloudformation/cfn-lint/issues/99";
const REF_REPORT: &str = "https://github.com/caktus/aws-web-stacks/pull/100";
const REF_ERROR: &str = "Template error: every Ref object must have a single String value.";
const NO_DOT_ERROR: &str = "Template error: if specifying one argument to Fn::GetAtt, that argument must be a \
    non-empty string in format <LogicalId>.<Attribute>";

rule!(UNDEFINED_NAME {
    id: "undefined-name",
    constraint: (
        "is-declared",
        refused("localstack/localstack tests/aws/services/cloudformation/engine/test_references.snapshot.json").says(
            &[
                "Template format error: Unresolved resource dependencies [{}] in the {} block of the template",
                UNDEFINED_IN_GET_ATT,
                UNRESOLVED_IN_CONDITIONS,
            ]
        )
    ),
    category: References,
    summary: "A reference names something that the template does not declare.",
    explanation: "`Ref` and an `Fn::Sub` variable name a parameter, a resource or a pseudo parameter; `Fn::GetAtt` and `DependsOn` a resource; `Fn::FindInMap` a mapping. Names are case-sensitive, and a condition cannot use a resource.",
    cure: "Correct the name or declare it. In `Fn::Sub`, write `${!Name}` for a variable that a shell or a policy should get as it is.",
    cfn_lint: call_ids!["E3005"],
    sources: &["https://github.com/aws-samples/cookiecutter-aws-sam-dotnet/issues/1", CONDITIONS_REPORT],
    example: "
          Parameters:
            Stage: {Type: String}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
        -       QueueName: !Ref stage
        +       QueueName: !Ref Stage
    ",
});

coded!(RESOURCE_IN_TEST {
    rule: UNDEFINED_NAME,
    name: "no-resource-in-test",
    evidence: refused(CONDITIONS_REPORT).says(&[UNRESOLVED_IN_CONDITIONS]),
    help: "Test the parameter that the resource is made from.",
    example: r#"
          Conditions:
        -   IsLive: !Equals [!Ref Jobs, live]
        +   IsLive: !Equals [!Ref "AWS::StackName", live]
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    "#,
});

coded!(UNDEFINED_MAPPING {
    rule: UNDEFINED_NAME,
    name: "mapping-is-declared",
    evidence: refused("https://github.com/aws-quickstart/quickstart-tableau-server/issues/83")
        .says(&["Template error: Mapping named '{}' is not present in the 'Mappings' section of template."]),
    help: "Declare it under `Mappings`.",
    example: "
        + Mappings: {Names: {shop: {Topic: alerts}}}
        > Resources: {Alerts: {Type: AWS::SNS::Topic, Properties: {DisplayName: !FindInMap [Names, shop, Topic]}}}
    ",
});

rule!(UNKNOWN_ATTRIBUTE {
    id: "unknown-attribute",
    constraint: (
        "exists",
        refused("https://github.com/cloudtools/stacker_blueprints/pull/46").says(&[
            "Template error: resource {} does not support attribute type {} in Fn::GetAtt",
            "Requested attribute {} does not exist in schema for {}",
        ])
    ),
    category: References,
    summary: "`Fn::GetAtt` asks for an attribute that the resource's type does not have.",
    explanation: "Each type gives a fixed set of attributes, which is not the set of its properties. For many types the name, id or ARN comes from `Ref` instead.",
    cure: "Use one of the type's attributes, or `Ref`.",
    cfn_lint: call_ids![],
    sources: &["https://github.com/dougmoscrop/serverless-plugin-log-subscription/issues/68"],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          Outputs:
            JobsArn:
        -     Value: !GetAtt Jobs.ARN
        +     Value: !GetAtt Jobs.Arn
    ",
});

coded!(REF_ARGUMENT {
    rule: MALFORMED_FUNCTION,
    name: "ref-is-a-name",
    evidence: refused(REF_REPORT).says(&[REF_ERROR]),
    example: "
          Outputs:
        -   Queue: {Value: {Ref: [Jobs]}}
        +   Queue: {Value: {Ref: Jobs}}
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    ",
});

coded!(GET_ATT_ARGUMENTS {
    rule: MALFORMED_FUNCTION,
    name: "get-att-arguments",
    evidence: refused("https://github.com/awslabs/aws-cfn-template-flip/pull/40").says(&[
        "Template error: every Fn::GetAtt object requires two non-empty parameters, the resource name and the resource attribute",
    ]),
    example: "
          Outputs:
        -   Queue: {Value: !GetAtt [Jobs]}
        +   Queue: {Value: !GetAtt [Jobs, Arn]}
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    ",
});

coded!(GET_ATT_TEXT {
    rule: MALFORMED_FUNCTION,
    name: "get-att-has-a-dot",
    evidence: refused("https://github.com/aws-samples/ecs-refarch-cloudformation/issues/55").says(&[NO_DOT_ERROR]),
    example: "
          Outputs:
        -   Queue: {Value: !GetAtt JobsArn}
        +   Queue: {Value: !GetAtt Jobs.Arn}
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    ",
});

coded!(COMPUTED_REF {
    rule: MISSING_TRANSFORM,
    name: "computed-ref",
    evidence: refused(REF_REPORT).says(&[REF_ERROR]),
    example: r#"
        + Transform: AWS::LanguageExtensions
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
        > Outputs: {Queue: {Value: {Ref: !Join ["", [Jo, bs]]}}}
    "#,
});

coded!(COMPUTED_GET_ATT {
    rule: MISSING_TRANSFORM,
    name: "computed-get-att-resource",
    evidence: refused("https://github.com/cloudtools/troposphere/issues/1067"),
    example: r#"
        + Transform: AWS::LanguageExtensions
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
        > Outputs: {Queue: {Value: !GetAtt [!Join ["", [Jo, bs]], Arn]}}
    "#,
});

impl<'a> TemplateReader<'a, '_> {
    pub fn reference(&mut self, call: &Entry<'a>) -> Option<ExprKind<'a>> {
        let Some(name) = call.value.text() else {
            if call.value.as_function().is_some() {
                self.require_extensions(&COMPUTED_REF, call.value.span, "a function inside `Ref`");
            } else {
                self.report_form(&REF_ARGUMENT, call, "Name");
            }
            return None;
        };
        self.named(name, call.value.span)
            .map_err(|finding| self.file(finding, |finding| self.suggest_get_att(finding, name, call)))
            .ok()
    }

    fn suggest_get_att(&self, finding: &mut Diagnostic, name: &str, call: &Entry) {
        if name.split_once('.').is_some_and(|(resource, _)| self.resources.index(resource).is_some()) {
            let short = self.cx.files.text(call.key_span).starts_with('!');
            let patch = Patch::rename(self.cx.files, call.key_span, "Ref", if short { "GetAtt" } else { "Fn::GetAtt" });
            finding.help(format!("An attribute is read with `!GetAtt {name}`.")).fix(patch);
        }
    }

    /// Files what a failed look-up gave, after the caller has added what only it knows.
    pub fn file(&self, finding: Unresolved, amend: impl FnOnce(&mut Diagnostic)) {
        if let Some(mut finding) = finding {
            amend(&mut finding);
            self.set_call_id(&mut finding);
            self.cx.sink.push(*finding);
        }
    }

    /// What `Ref` or `${name}` gives.
    pub fn named(&mut self, name: &'a str, span: Span) -> Result<ExprKind<'a>, Unresolved> {
        if let Some(index) = self.parameters.resolve(name) {
            return Ok(ExprKind::Parameter(index));
        }
        if let Some(pseudo) = Pseudo::find(name) {
            return Ok(ExprKind::Pseudo(pseudo));
        }
        let resource = self.resource_named(name, span, true)?;
        self.uses.resources.push(resource);
        let facts = self.types[resource].1.map(|facts| &facts.reference);
        Ok(ExprKind::Resource(self.cx.arena.alloc(Target { resource, attribute: None, facts })))
    }

    pub fn dependency(&mut self, name: &str, span: Span) -> Option<usize> {
        self.resource_named(name, span, false).map_err(|finding| self.file(finding, |_| {})).ok()
    }

    fn resource_named(&mut self, name: &str, span: Span, takes_parameters: bool) -> Result<usize, Unresolved> {
        let is_early = matches!(self.block, Block::Conditions | Block::Rules);
        let found = self.resources.resolve(name);
        if let Some(index) = found
            && !is_early
        {
            return Ok(index);
        }
        self.has_read_all = false;
        if self.cx.budget.is_stopped()
            || self.cx.sink.is_full()
            || (found.is_none() && self.may_be_hidden(name, takes_parameters))
        {
            return Err(None);
        }
        if found.is_some() {
            let message = format!(
                "`{name}` is a resource, and `{}` are worked out before any resource exists",
                self.block.name()
            );
            let mut finding = Diagnostic::new(&RESOURCE_IN_TEST, span, message);
            if self.block == Block::Conditions {
                finding.aws(&[name]);
            }
            return Err(Some(Box::new(finding)));
        }
        let wanted = if takes_parameters { "parameter or resource" } else { "resource" };
        let mut finding =
            Box::new(Diagnostic::new(&UNDEFINED_NAME, span, format!("there is no {wanted} {}", quote(name))));
        if self.block == Block::Conditions {
            finding.aws_as(UNRESOLVED_IN_CONDITIONS, &[name]);
        } else {
            finding.aws(&[name, self.block.name()]);
        }
        if self.parameters.index(name).is_some() {
            finding.help(format!("`{name}` is a parameter, whose value is read with `!Ref {name}`."));
        } else if self.conditions.index(name).is_some() {
            finding.help(format!("`{name}` is a condition. Use it through `Fn::If` or `Condition`."));
        } else if self.may_suggest() {
            let mut candidates = Vec::new();
            if takes_parameters {
                candidates.extend(self.parameters.all().chain(Pseudo::ALL.map(Pseudo::name)));
            }
            if !is_early {
                candidates.extend(self.resources.all());
            }
            finding.help("Declare it, or correct the name. A value from another stack comes in by a parameter or `Fn::ImportValue`.");
            finding.suggest_name(self.cx.files, name, candidates);
        }
        Err(Some(finding))
    }

    /// Whether a macro, a module or a mistake already reported may be why the name is not found.
    fn may_be_hidden(&self, name: &str, takes_parameters: bool) -> bool {
        let is_made_by = |&(declared, type_name): &(&str, &str)| {
            name.starts_with(declared) || (type_name.starts_with("AWS::Serverless::") && name.starts_with("Serverless"))
        };
        self.resources.is_open
            || (takes_parameters && self.parameters.is_open)
            || self.strays.contains(&name)
            || self.makers.iter().any(is_made_by)
    }

    pub fn get_att(&mut self, call: &Entry<'a>) -> Option<ExprKind<'a>> {
        let whole = call.value.span;
        let parts = match call.value.kind {
            Kind::Scalar(dotted) => {
                dotted.text.split_once('.').map(|(resource, attribute)| ((resource, whole), (attribute, whole)))
            }
            Kind::List([resource, _]) if resource.is_opaque() => return None,
            Kind::List([resource, _]) if resource.as_function().is_some() => {
                self.require_extensions(&COMPUTED_GET_ATT, resource.span, "a function as the resource of `Fn::GetAtt`");
                return None;
            }
            Kind::List([resource, attribute])
                if let Some(name) = resource.text()
                    && (attribute.as_function().is_some() || attribute.is_opaque()) =>
            {
                self.expr(attribute);
                return self.attribute_named((name, resource.span), ("", attribute.span), call.key_span.to(whole));
            }
            Kind::List([resource, attribute]) => {
                resource.text().zip(attribute.text()).map(|(name, key)| ((name, resource.span), (key, attribute.span)))
            }
            _ => None,
        };
        match parts.filter(|((resource, _), (attribute, _))| !resource.is_empty() && !attribute.is_empty()) {
            Some((resource, attribute)) => self.attribute_named(resource, attribute, call.key_span.to(whole)),
            None => {
                let broken = if call.value.text().is_some() { &GET_ATT_TEXT } else { &GET_ATT_ARGUMENTS };
                self.report_form(broken, call, "Resource.Attribute");
                None
            }
        }
    }

    /// What `Fn::GetAtt` gives. An empty attribute is one whose name is not known.
    fn attribute_named(
        &mut self,
        resource: (&'a str, Span),
        attribute: (&'a str, Span),
        call_span: Span,
    ) -> Option<ExprKind<'a>> {
        self.attribute_of(resource, attribute, call_span).map_err(|finding| self.file(finding, |_| {})).ok()
    }

    pub fn attribute_of(
        &mut self,
        (name, name_span): (&'a str, Span),
        (attribute, span): (&'a str, Span),
        call_span: Span,
    ) -> Result<ExprKind<'a>, Unresolved> {
        // In `Queue.QueueName` the resource's name stands twice, and a fix must find the first.
        let dotted =
            if name_span == span { self.cx.files.narrow(span, &[name, ".", attribute].concat()) } else { None };
        let name_span = dotted.map_or(name_span, |dotted| {
            Span::new(dotted.file, dotted.range().start..dotted.range().start + name.len())
        });
        let resource = self.resource_named(name, name_span, false).map_err(|mut finding| {
            if let Some(finding) = &mut finding
                && matches!(self.block, Block::Resources | Block::Outputs)
            {
                finding.aws_as(UNDEFINED_IN_GET_ATT, &[name]);
            }
            finding
        })?;
        self.uses.resources.push(resource);
        let (type_name, type_facts) = self.types[resource];
        let facts = type_facts.and_then(|facts| facts.attribute(attribute));
        let is_free = attribute.is_empty() || type_facts.is_some_and(|facts| has_free_attribute(facts, attribute));
        if let Some(type_facts) = type_facts
            && facts.is_none()
            && !is_free
        {
            let finding = self.unknown_attribute(name, type_name, type_facts, (attribute, span), call_span);
            return Err(Some(Box::new(finding)));
        }
        Ok(ExprKind::Resource(self.cx.arena.alloc(Target { resource, attribute: Some(attribute), facts })))
    }

    fn unknown_attribute(
        &self,
        name: &str,
        type_name: &str,
        facts: &ResourceType,
        (attribute, span): (&str, Span),
        call_span: Span,
    ) -> Diagnostic {
        let files = self.cx.files;
        let known = || facts.attributes.iter().map(|known| known.name.as_str());
        let mut finding =
            Diagnostic::new(&UNKNOWN_ATTRIBUTE, span, format!("`{name}` has no attribute {}", quote(attribute)));
        finding.aws(&[name, attribute]);
        if type_name == NESTED_STACK {
            let patch = Patch::rename(
                files,
                span,
                attribute,
                &format!("Outputs.{}", attribute.rsplit('.').next().unwrap_or_default()),
            );
            finding.help("A nested stack's outputs are read as `Outputs.Name`.").fix(patch);
        } else if facts.reference.name.eq_ignore_ascii_case(attribute) || attribute == "Ref" {
            finding
                .help(format!("`!Ref {name}` gives that value."))
                .fix(rewrite::reference(files, call_span, name, None));
        } else if facts.attributes.is_empty() {
            finding.help(format!("`{type_name}` has no attributes. `!Ref {name}` gives its name or id."));
        } else {
            finding
                .help(format!("`{type_name}` gives {}, and its name or id through `Ref`.", any_of(known())))
                .suggest_keyword(files, attribute, known());
        }
        finding
    }

    /// Some if the mapping is declared. With a default value, AWS does not say what a missing one does.
    pub fn mapping_named(&mut self, name: &str, span: Span, has_default: bool) -> Option<()> {
        let found = self.mappings.resolve(name);
        if found.is_none() && !self.mappings.is_open && !self.strays.contains(&name) {
            let mut finding =
                self.report_call(&UNDEFINED_MAPPING, span, format!("there is no mapping {}", quote(name)));
            finding.aws(&[name]).at_most(if has_default { Severity::Warning } else { Severity::Error });
            if self.may_suggest() {
                finding.suggest_name(self.cx.files, name, self.mappings.all());
            }
        }
        found.map(drop)
    }
}

/// Why a name gave nothing: a finding to file, or none where that is no mistake.
pub type Unresolved = Option<Box<Diagnostic>>;

/// Whether the attribute is one of those that a resource makes up for itself.
fn has_free_attribute(facts: &ResourceType, attribute: &str) -> bool {
    let Some((head, _)) = attribute.split_once('.') else { return false };
    // ElastiCache's reference spells `ReadEndPoint.Addresses.List` with a dot that its schema lacks.
    if attribute.strip_suffix(".List").is_some_and(|stem| facts.attribute(&format!("{stem}List")).is_some()) {
        return true;
    }
    let is_keyed = facts
        .attribute(head)
        .is_some_and(|head| matches!(head.shape, crate::registry::Shape::Map | crate::registry::Shape::Any));
    let has_listed_keys =
        || facts.attributes.iter().any(|known| known.name.strip_prefix(head).is_some_and(|rest| rest.starts_with('.')));
    (head == "Outputs"
        && matches!(facts.name.as_str(), NESTED_STACK | "AWS::ServiceCatalog::CloudFormationProvisionedProduct"))
        || (is_keyed && !has_listed_keys())
}
