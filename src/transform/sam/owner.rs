//! A SAM resource with its Globals merged in and its properties checked.

use super::Sam;
use super::build::{At, MapBuilder, map};
use super::field::Field;
use super::rules::{IGNORED, INVALID_VALUE};
use super::shape::Shape;
use crate::catalogue::coded;
use crate::source::Node;
use crate::words::{any_of, near_miss, quote};

pub const TYPE_PREFIX: &str = "AWS::Serverless::";

/// The keys beside `Properties` that reach CloudFormation.
pub const ATTRIBUTES: [&str; 6] =
    ["Condition", "DependsOn", "DeletionPolicy", "UpdateReplacePolicy", "UpdatePolicy", "Metadata"];
const OWN_KEYS: [&str; 4] = ["Type", "Properties", "Connectors", "IgnoreGlobals"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SamKind {
    Function,
    Api,
    HttpApi,
    WebSocketApi,
    GraphQlApi,
    StateMachine,
    SimpleTable,
    LayerVersion,
    Application,
    Connector,
    CapacityProvider,
    NetworkConnector,
    MicrovmImage,
    WebFunction,
}

/// Each kind's name in a type, in `Globals` and among the shapes, and the type of its main resource.
pub const KINDS: [(SamKind, &str, &str); 14] = [
    (SamKind::Function, "Function", "AWS::Lambda::Function"),
    (SamKind::Api, "Api", "AWS::ApiGateway::RestApi"),
    (SamKind::HttpApi, "HttpApi", "AWS::ApiGatewayV2::Api"),
    (SamKind::WebSocketApi, "WebSocketApi", "AWS::ApiGatewayV2::Api"),
    (SamKind::GraphQlApi, "GraphQLApi", "AWS::AppSync::GraphQLApi"),
    (SamKind::StateMachine, "StateMachine", "AWS::StepFunctions::StateMachine"),
    (SamKind::SimpleTable, "SimpleTable", "AWS::DynamoDB::Table"),
    (SamKind::LayerVersion, "LayerVersion", "AWS::Lambda::LayerVersion"),
    (SamKind::Application, "Application", "AWS::CloudFormation::Stack"),
    (SamKind::Connector, "Connector", "AWS::IAM::ManagedPolicy"),
    (SamKind::CapacityProvider, "CapacityProvider", "AWS::Lambda::CapacityProvider"),
    (SamKind::NetworkConnector, "NetworkConnector", "AWS::Lambda::NetworkConnector"),
    (SamKind::MicrovmImage, "MicrovmImage", "AWS::Lambda::MicrovmImage"),
    (SamKind::WebFunction, "WebFunction", "AWS::Lambda::WebFunction"),
];

impl SamKind {
    pub fn named(name: &str) -> Option<Self> {
        KINDS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn plain_type(self) -> &'static str {
        KINDS[self as usize].2
    }
}

#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub kind: SamKind,
    pub id: &'a str,
    /// How the ids of the resources that it generates start.
    pub stem: &'a str,
    pub at: At<'a>,
    pub resource: Field<'a>,
    pub properties: Field<'a>,
    /// Absent too where it names no condition, which is reported once, on the main resource.
    pub condition: Option<Node<'a>>,
}

impl<'a> Owner<'a> {
    pub fn get(self, property: &'a str) -> Field<'a> {
        self.properties.get(property)
    }

    pub fn id_with(self, suffix: &str) -> &'a str {
        self.at.join(&[self.stem, suffix])
    }

    /// The attributes that the resources it generates inherit.
    pub fn inherited(self, at: At<'a>) -> MapBuilder<'a> {
        let policy = |key| Some(self.resource.get(key)).filter(|policy| policy.is("Retain") || policy.is("Delete"));
        map! {at;
            "Condition": self.condition,
            "DeletionPolicy": policy("DeletionPolicy"),
            "UpdateReplacePolicy": policy("UpdateReplacePolicy"),
        }
    }

    /// The attributes of its main resource.
    pub fn attributes(self) -> MapBuilder<'a> {
        ATTRIBUTES.iter().fold(self.at.map(), |draft, key| draft.with(key, self.resource.get(key)))
    }
}

coded!(TYPE_EXISTS {
    rule: INVALID_VALUE,
    name: "resource-type-exists",
    evidence: refused("https://github.com/aws/aws-cli/issues/7226"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
        -   Ledger: {Type: AWS::Serverless::Table}
        +   Ledger: {Type: AWS::Serverless::SimpleTable}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn read_owner(&mut self, resource: Field<'a>) -> Option<Owner<'a>> {
        let name = resource.get("Type").text()?.strip_prefix(TYPE_PREFIX)?;
        self.blame_on(resource.key);
        let kind = SamKind::named(name).or_else(|| self.guess_kind(resource, name))?;
        self.check_keys(resource, kind.name());
        let properties = self.with_globals(kind, resource);
        Some(self.owner(kind, resource, self.shaped(properties, kind.name())))
    }

    pub(super) fn owner(&self, kind: SamKind, resource: Field<'a>, properties: Field<'a>) -> Owner<'a> {
        let is_defined = |condition: &Node<'a>| condition.text().is_some_and(|name| self.has_condition(name));
        let condition = resource.get("Condition").node.filter(is_defined);
        let stem = self.alphanumeric(resource.key);
        Owner { kind, id: resource.key, stem, at: resource.at, resource, properties, condition }
    }

    fn guess_kind(&mut self, resource: Field<'a>, name: &str) -> Option<SamKind> {
        let names = KINDS.map(|row| row.1);
        self.refuse(&TYPE_EXISTS, resource.get("Type").span(), format!("SAM has no resource type {}", quote(name)))
            .cfn_lint(&["E0001", "E3006"])
            .help(format!("Its types are {}.", any_of(names)))
            .suggest_keyword(self.cx.files, name, names);
        self.output.put(resource.entry_of(map! {resource.at; "Type": resource.at.opaque()}.done()));
        near_miss(name, names).filter(|miss| miss.distance <= 2).and_then(|miss| SamKind::named(miss.text))
    }

    pub(super) fn check_keys(&self, resource: Field<'a>, shape: &'static str) {
        let known = || ATTRIBUTES.into_iter().chain(OWN_KEYS);
        for stray in resource.fields().filter(|field| known().all(|key| key != field.key)) {
            let text = format!("SAM drops {}, which stands beside `Properties`", stray.name());
            let mut finding = self.refuse(&IGNORED, stray.at.span, text);
            match Shape::named(shape).property(stray.key) {
                Some(_) => finding.help("Move it under `Properties`."),
                None => finding.help("Remove it.").suggest_keyword(self.cx.files, stray.key, known()),
            };
        }
    }
}
