//! `AWS::Serverless::Connector`, and the `Connectors` that any resource may carry.

use rustc_hash::FxHashMap;

use super::Sam;
use super::build::{At, MapBuilder, map};
use super::field::Field;
use super::function::{PERMISSION, invoke_permission};
use super::output::{DEPENDS_ON, ID_IS_TAKEN};
use super::owner::{Owner, SamKind, TYPE_PREFIX};
use super::role::{document, resource_policy};
use super::rules::{CONNECTOR, INVALID_VALUE, raised_in};
use crate::catalogue::coded;
use crate::source::Node;
use crate::words::{all_of, any_of, quote};

const FUNCTION: &str = "AWS::Lambda::Function";
const MACHINE: &str = "AWS::StepFunctions::StateMachine";
const TABLE: &str = "AWS::DynamoDB::Table";
const BUCKET: &str = "AWS::S3::Bucket";
const QUEUE: &str = "AWS::SQS::Queue";
const TOPIC: &str = "AWS::SNS::Topic";
const BUS: &str = "AWS::Events::EventBus";
const RULE: &str = "AWS::Events::Rule";
const DATA_SOURCE: &str = "AWS::AppSync::DataSource";
const GRAPHQL_API: &str = "AWS::AppSync::GraphQLApi";
const REST_API: &str = "AWS::ApiGateway::RestApi";
const HTTP_API: &str = "AWS::ApiGatewayV2::Api";

const READ: &[&str] = &["Read"];
const WRITE: &[&str] = &["Write"];
const BOTH: &[&str] = &["Read", "Write"];

/// Where the permission goes.
#[derive(Clone, Copy)]
enum Placement {
    SourceRole,
    /// On the role of the function that polls the source.
    DestinationRole,
    /// With the service that calls.
    Function(&'static str),
    Queue,
    Topic,
}

/// A source, its destinations, the permissions that they take, and those of them that they require.
type Profile = (&'static str, &'static [&'static str], Placement, &'static [&'static str], &'static [&'static str]);

const PROFILES: &[Profile] = &[
    (FUNCTION, &[BUCKET, TABLE, QUEUE, MACHINE], Placement::SourceRole, BOTH, &[]),
    (FUNCTION, &[FUNCTION, TOPIC, BUS], Placement::SourceRole, WRITE, &[]),
    (FUNCTION, &["AWS::Location::PlaceIndex"], Placement::SourceRole, READ, &[]),
    (MACHINE, &[BUCKET, TABLE], Placement::SourceRole, BOTH, &[]),
    (MACHINE, &[MACHINE], Placement::SourceRole, BOTH, READ),
    (MACHINE, &[FUNCTION, TOPIC, QUEUE, BUS], Placement::SourceRole, WRITE, &[]),
    (DATA_SOURCE, &[TABLE], Placement::SourceRole, BOTH, &[]),
    (DATA_SOURCE, &[FUNCTION, BUS], Placement::SourceRole, WRITE, &[]),
    (RULE, &[BUS, MACHINE], Placement::SourceRole, WRITE, &[]),
    (RULE, &[FUNCTION], Placement::Function("events.amazonaws.com"), WRITE, &[]),
    (RULE, &[QUEUE], Placement::Queue, WRITE, &[]),
    (RULE, &[TOPIC], Placement::Topic, WRITE, &[]),
    (TOPIC, &[QUEUE], Placement::Queue, WRITE, &[]),
    (TOPIC, &[FUNCTION], Placement::Function("sns.amazonaws.com"), WRITE, &[]),
    (TABLE, &[FUNCTION], Placement::DestinationRole, READ, &[]),
    (QUEUE, &[FUNCTION], Placement::DestinationRole, BOTH, BOTH),
    (BUCKET, &[FUNCTION], Placement::Function("s3.amazonaws.com"), WRITE, &[]),
    (REST_API, &[FUNCTION], Placement::Function("apigateway.amazonaws.com"), WRITE, &[]),
    (HTTP_API, &[FUNCTION], Placement::Function("apigateway.amazonaws.com"), WRITE, &[]),
    (GRAPHQL_API, &[FUNCTION], Placement::Function("appsync.amazonaws.com"), WRITE, &[]),
];

/// A source or a destination: a resource of the template, or else one that its keys describe.
#[derive(Clone, Copy)]
struct End<'a> {
    written: Field<'a>,
    ty: &'a str,
    resource: Option<Field<'a>>,
}

/// By source and function, the event source mappings between them.
type Mappings<'a> = FxHashMap<(&'a str, &'a str), Vec<&'a str>>;

coded!(HAS_DESTINATION {
    rule: INVALID_VALUE,
    name: "connector-has-destination",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Orders:
              Type: AWS::SNS::Topic
              Connectors:
        -       ToInbox: {Properties: {Destination: [], Permissions: [Write]}}
        +       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}
    ",
});

coded!(SOURCE_HAS_NO_ID {
    rule: CONNECTOR,
    name: "source-reference-has-no-id",
    evidence: raised_in!("translator/translator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Orders:
              Type: AWS::SNS::Topic
              Connectors:
        -       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write], SourceReference: {Id: Orders}}}
        +       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}
    ",
});

coded!(ID_STANDS_ALONE {
    rule: CONNECTOR,
    name: "id-stands-alone",
    evidence: raised_in!("model/connector/connector.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Orders:
              Type: AWS::SNS::Topic
              Connectors:
        -       ToInbox: {Properties: {Destination: {Id: Inbox, Type: AWS::SQS::Queue}, Permissions: [Write]}}
        +       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}
    ",
});

coded!(ID_IS_A_RESOURCE {
    rule: CONNECTOR,
    name: "id-is-a-resource",
    evidence: raised_in!("model/connector/connector.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Orders:
              Type: AWS::SNS::Topic
              Connectors:
        -       ToInbox: {Properties: {Destination: {Id: Outbox}, Permissions: [Write]}}
        +       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}
    ",
});

coded!(PAIR_IS_SUPPORTED {
    rule: CONNECTOR,
    name: "pair-is-supported",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Orders:
              Type: AWS::SNS::Topic
              Connectors:
        -       ToInbox: {Properties: {Destination: {Id: Orders}, Permissions: [Write]}}
        +       ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}
    ",
});

coded!(ROLE_IS_KNOWN {
    rule: CONNECTOR,
    name: "role-is-in-template",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Inbox: {Type: AWS::SQS::Queue}
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Role: !ImportValue role}
        >     Connectors: {ToInbox: {Properties: {Destination: {Id: Inbox}, Permissions: [Write]}}}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn expand_connectors(&mut self, owners: &[Owner<'a>], resources: Field<'a>) {
        let mut connectors: Vec<_> = owners.iter().filter(|owner| owner.kind == SamKind::Connector).copied().collect();
        for source in resources.fields().filter(|resource| resource.get("Connectors").node.is_some()) {
            self.blame_on(source.key);
            let embedded = source.get("Connectors");
            if self.expect(embedded, embedded.is_map(), "a map of connectors") {
                connectors.extend(embedded.fields().filter_map(|connector| self.embedded(source, connector)));
            }
        }
        let mappings = if connectors.is_empty() { Mappings::default() } else { self.event_source_mappings() };
        for connector in connectors {
            if self.should_stop() {
                return;
            }
            self.blame_on(connector.id);
            let destinations = connector.get("Destination");
            if destinations.is_list() && destinations.is_empty() {
                self.refuse_value(&HAS_DESTINATION, destinations, "must not be empty");
            }
            let suffix = |index| if destinations.is_list() { format!("Destination{index}") } else { String::new() };
            let connect = |(index, destination)| self.connect(connector, destination, &suffix(index), &mappings);
            let generated = destinations.one_or_many().enumerate().filter_map(connect).collect();
            self.output.dissolved.insert(connector.id, generated);
        }
    }

    fn embedded(&self, source: Field<'a>, connector: Field<'a>) -> Option<Owner<'a>> {
        let at = connector.at;
        if !self.expect(connector, connector.is_map(), "a map with `Properties`") {
            return None;
        }
        let id = at.join(&[self.alphanumeric(source.key), self.id_part(connector.key, at.span)]);
        if let Some(written) = self.written.get(id) {
            self.refuse(
                &ID_IS_TAKEN,
                at.span,
                format!("SAM names this connector {}, and the template already has that id", quote(id)),
            )
            .help("Rename one of the two.")
            .related(written.at.span, "the id is taken here")
            .aws(&[source.key, id, "AWS::Serverless::Connector"]);
            return None;
        }
        self.check_keys(connector, "EmbeddedConnector");
        let properties = self.shaped(connector.get("Properties"), "EmbeddedConnector");
        let reference = properties.get("SourceReference");
        if reference.get("Id").node.is_some() {
            self.refuse(
                &SOURCE_HAS_NO_ID,
                reference.get("Id").at.span,
                "`SourceReference` takes no `Id`: the source is the resource itself",
            );
            return None;
        }
        let own = map! {reference.at; "Id": source.key}.done();
        let own = map! {at; "Source": reference.holding(reference.node.map_or(own, |node| at.merge(own, node)))}.done();
        let properties = properties.holding(at.merge(properties.node?, own));
        Some(self.owner(SamKind::Connector, Field::new(id, at, connector.node?), properties))
    }

    fn event_source_mappings(&self) -> Mappings<'a> {
        let mut mappings = Mappings::default();
        let resources = self.output.all().iter().map(|entry| Field::of(self.template.at, entry));
        for mapping in resources.filter(|resource| resource.get("Type").is("AWS::Lambda::EventSourceMapping")) {
            let named = |key| mapping.get("Properties").get(key).resource();
            if let Some(ends) = named("EventSourceArn").zip(named("FunctionName")) {
                mappings.entry(ends).or_default().push(mapping.key);
            }
        }
        mappings
    }

    /// Makes the one resource that connects the source to a destination, and gives its id.
    fn connect(
        &mut self,
        connector: Owner<'a>,
        destination: Field<'a>,
        suffix: &str,
        mappings: &Mappings<'a>,
    ) -> Option<&'a str> {
        let (source, destination) = self.end(connector.get("Source")).zip(self.end(destination))?;
        let placement = self.profile(source, destination, connector.get("Permissions"))?;
        let at = if suffix.is_empty() { connector.at } else { destination.written.at };
        let (name, ty, properties) = self.connection(at, placement, source, destination);
        let id = at.join(&[connector.stem, name, suffix]);
        let attributes = connector.inherited(at).with("DependsOn", connector.resource.get("DependsOn"));
        self.add_with(attributes.with("Metadata", connector.resource.get("Metadata")), id, ty, properties);
        // What uses the permission at once has to wait for it.
        let ends = source.resource.zip(destination.resource).map(|(source, destination)| (source.key, destination.key));
        let waiting = match (placement, ends.and_then(|ends| mappings.get(&ends)).map(Vec::as_slice)) {
            (Placement::DestinationRole, Some(&[mapping])) => Some(mapping),
            _ if (source.ty, destination.ty) == (MACHINE, MACHINE) => source.resource.map(|machine| machine.key),
            _ => None,
        };
        if let Some(waiting) = waiting {
            self.output.append(waiting, DEPENDS_ON, at, at.text(id));
        }
        Some(id)
    }

    /// The end of its id, its type and its properties.
    fn connection(
        &self,
        at: At<'a>,
        placement: Placement,
        source: End<'a>,
        destination: End<'a>,
    ) -> (&'static str, &'static str, MapBuilder<'a>) {
        let policy = |holder, other: End<'a>| {
            let keys: &[_] = if other.ty == MACHINE && source.ty != RULE { &["Arn", "Name"] } else { &["Arn"] };
            let granted = keys.iter().map(|key| other.written.holding(self.detail(other, key)));
            let properties =
                map! {at; "Roles": [self.role_name(holder, other)], "PolicyDocument": document(at, granted)};
            ("Policy", "AWS::IAM::ManagedPolicy", properties)
        };
        let sending = || resource_policy(at, [self.detail(source, "Arn"), self.detail(destination, "Arn")]);
        match placement {
            Placement::SourceRole => policy(source, destination),
            Placement::DestinationRole => policy(destination, source),
            Placement::Queue => (
                "QueuePolicy",
                "AWS::SQS::QueuePolicy",
                map! {at; "Queues": [self.detail(destination, "QueueUrl")], "PolicyDocument": sending()},
            ),
            Placement::Topic => (
                "TopicPolicy",
                "AWS::SNS::TopicPolicy",
                map! {at; "Topics": [self.detail(destination, "Arn")], "PolicyDocument": sending()},
            ),
            Placement::Function(service) => {
                let keys: &[_] = match source.ty {
                    REST_API | HTTP_API if source.resource.is_none() => &["ResourceId", "Qualifier"],
                    REST_API | HTTP_API | GRAPHQL_API => &["ResourceId"],
                    _ => &["Arn"],
                };
                let parts = keys.iter().map(|key| self.detail(source, key)).chain(source.written.get("Qualifier").node);
                let account = if source.ty == BUCKET { Some(at.reference("AWS::AccountId")) } else { None };
                let permission = invoke_permission(at, self.detail(destination, "Arn"), service)
                    .with("SourceArn", at.built_from(parts))
                    .with("SourceAccount", account);
                ("WriteLambdaPermission", PERMISSION, permission)
            }
        }
    }

    fn end(&self, written: Field<'a>) -> Option<End<'a>> {
        let (id, ty) = (written.get("Id"), written.get("Type"));
        if written.is_open() || self.is_undecided(id) || self.is_undecided(ty) {
            return None;
        }
        let Some(name) = id.text() else {
            self.require(if written.is_set() { ty } else { id }, written);
            let ty = ty.text()?;
            let ty = ty.strip_prefix(TYPE_PREFIX).and_then(SamKind::named).map_or(ty, |kind| kind.plain_type());
            return Some(End { written, ty, resource: None });
        };
        if let Some(stray) = written.fields().find(|field| !matches!(field.key, "Id" | "Qualifier")) {
            self.refuse(&ID_STANDS_ALONE, stray.at.span, format!("{} cannot stand beside `Id`", stray.name())).help(
                "Use `Id` alone for a resource of this template, and `Type` with `Arn` and the like for any other.",
            );
            return None;
        }
        let resource = self.output.get(name).map(|entry| Field::of(written.at, entry));
        if resource.is_none() && !self.has_hidden_resources && !self.output.is_incomplete {
            self.refuse(
                &ID_IS_A_RESOURCE,
                id.span(),
                format!("`Id` names {}, which is no resource of this template", quote(name)),
            )
            .suggest_name(self.cx.files, name, self.output.all().iter().map(|entry| entry.key));
        }
        Some(End { written, ty: resource?.get("Type").text()?, resource })
    }

    fn profile(&self, source: End<'a>, destination: End<'a>, permissions: Field<'a>) -> Option<Placement> {
        let from_source = || PROFILES.iter().filter(|profile| profile.0 == source.ty);
        let pair = || format!("from {} to {}", quote(source.ty), quote(destination.ty));
        let Some(&(_, _, placement, allowed, required)) =
            from_source().find(|profile| profile.1.contains(&destination.ty))
        else {
            let reachable: Vec<_> = from_source().flat_map(|profile| profile.1).collect();
            self.refuse(&PAIR_IS_SUPPORTED, destination.written.at.span, format!("SAM has no connector {}", pair()))
                .help(format!(
                    "From this source it reaches {}. Write the policy out for any other.",
                    any_of(reachable)
                ));
            return None;
        };
        if !permissions.is_list() {
            return Some(placement);
        }
        let Some(given) = permissions.items().map(Field::text).collect::<Option<Vec<_>>>() else {
            return Some(placement);
        };
        if given.is_empty() || given.iter().any(|name| !allowed.contains(name)) {
            self.refuse(
                &CONNECTOR,
                permissions.span(),
                format!("a connector {} takes the permission {}", pair(), any_of(allowed)),
            );
        } else if required.iter().any(|name| !given.contains(name)) {
            self.refuse(
                &CONNECTOR,
                permissions.span(),
                format!("a connector {} needs the permission {}", pair(), all_of(required)),
            );
        }
        Some(placement)
    }

    /// An end's `Arn`, `Name`, `QueueUrl` or the like. For a resource of the template, only the reference matters.
    fn detail(&self, end: End<'a>, key: &'a str) -> Node<'a> {
        let (given, at) = (end.written.get(key), end.written.get("Id").at);
        if let Some(resource) = end.resource {
            return at.built_from([at.reference(resource.key)]);
        }
        self.require(given, end.written);
        given.node.unwrap_or(at.opaque())
    }

    fn role_name(&self, holder: End<'a>, other: End<'a>) -> Node<'a> {
        let Some(resource) = holder.resource else { return self.detail(holder, "RoleName") };
        let (at, properties) = (holder.written.get("Id").at, resource.get("Properties"));
        let is_other = |arn: Field<'a>| match other.resource {
            Some(other) => arn.resource() == Some(other.key),
            None => self.identity(arn) == self.identity(other.written.get("Arn")),
        };
        let role = match holder.ty {
            FUNCTION => properties.get("Role"),
            MACHINE => properties.get("RoleArn"),
            DATA_SOURCE => properties.get("ServiceRoleArn"),
            _ => properties
                .get("Targets")
                .items()
                .find(|target| is_other(target.get("Arn")))
                .unwrap_or(properties)
                .get("RoleArn"),
        };
        if role.resource().is_none() && !self.is_undecided(role) {
            self.refuse(
                &ROLE_IS_KNOWN,
                at.span,
                format!("SAM cannot tell which role of this template {} uses", resource.name()),
            )
            .help("Give its role by `Fn::GetAtt`, or describe it to the connector by `Type`, `Arn` and `RoleName`.");
        }
        role.resource().map_or(at.opaque(), |role| at.built_from([at.reference(role)]))
    }
}
