//! The `Events` of a function or a state machine.

mod poller;
mod push;
mod route;
mod schedule;

use super::Sam;
use super::build::{At, MapBuilder};
use super::field::Field;
use super::function::{PERMISSION, invoke_permission};
use super::owner::{Owner, SamKind};
use super::role::{ROLE, grant, role_for};
use super::rules::{CONFLICT, EVENT, IGNORED, raised_in};
use crate::catalogue::coded;
use crate::source::Node;
use crate::words::{any_of, near_miss, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    RestApi,
    HttpApi,
    Schedule,
    Pattern,
    Scheduler,
    S3,
    Sns,
    Logs,
    Iot,
    Cognito,
    Alexa,
    /// With the property that holds the source's ARN. Self-managed Kafka has none, and an empty name.
    Poller(&'static str),
}

/// An event's `Type`, the shape of its properties, and what it makes.
type EventType = (&'static str, &'static str, Source);

const FUNCTION_EVENTS: &[EventType] = &[
    ("Api", "FunctionRestRoute", Source::RestApi),
    ("HttpApi", "HttpRoute", Source::HttpApi),
    ("SQS", "QueuePoller", Source::Poller("Queue")),
    ("S3", "S3Event", Source::S3),
    ("SNS", "SnsEvent", Source::Sns),
    ("Schedule", "FunctionSchedule", Source::Schedule),
    ("ScheduleV2", "Scheduler", Source::Scheduler),
    ("EventBridgeRule", "FunctionPattern", Source::Pattern),
    ("CloudWatchEvent", "FunctionPattern", Source::Pattern),
    ("CloudWatchLogs", "LogsEvent", Source::Logs),
    ("IoTRule", "IotEvent", Source::Iot),
    ("Cognito", "CognitoEvent", Source::Cognito),
    ("AlexaSkill", "AlexaSkillEvent", Source::Alexa),
    ("DynamoDB", "StreamPoller", Source::Poller("Stream")),
    ("Kinesis", "StreamPoller", Source::Poller("Stream")),
    ("MSK", "MskPoller", Source::Poller("Stream")),
    ("MQ", "MqPoller", Source::Poller("Broker")),
    ("DocumentDB", "DocumentDbPoller", Source::Poller("Cluster")),
    ("SelfManagedKafka", "KafkaPoller", Source::Poller("")),
];

const MACHINE_EVENTS: &[EventType] = &[
    ("Api", "MachineRestRoute", Source::RestApi),
    ("Schedule", "MachineSchedule", Source::Schedule),
    ("ScheduleV2", "Scheduler", Source::Scheduler),
    ("EventBridgeRule", "MachinePattern", Source::Pattern),
    ("CloudWatchEvent", "MachinePattern", Source::Pattern),
];

/// What events call: a function, a state machine, or the alias of either.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub owner: Owner<'a>,
    id: &'a str,
    /// An `Fn::GetAtt` gives its ARN, and not a `Ref`.
    has_arn_attribute: bool,
}

impl<'a> Target<'a> {
    pub fn function(owner: Owner<'a>, alias: Option<&'a str>) -> Self {
        Self { owner, id: alias.unwrap_or(owner.id), has_arn_attribute: alias.is_none() }
    }

    pub fn machine(owner: Owner<'a>, alias: Option<&'a str>) -> Self {
        Self { owner, id: alias.unwrap_or(owner.id), has_arn_attribute: false }
    }

    pub fn name(self, at: At<'a>) -> Node<'a> {
        at.reference(self.id)
    }

    fn arn(self, at: At<'a>) -> Node<'a> {
        if self.has_arn_attribute { at.attribute(self.id, "Arn") } else { at.reference(self.id) }
    }
}

#[derive(Clone, Copy)]
struct Event<'a> {
    name: &'a str,
    /// The owner's id and the event's name.
    id: &'a str,
    at: At<'a>,
    ty: &'static str,
    source: Source,
    properties: Field<'a>,
    target: Target<'a>,
}

impl<'a> Event<'a> {
    fn get(self, property: &'a str) -> Field<'a> {
        self.properties.get(property)
    }

    fn id_with(self, suffix: &str) -> &'a str {
        self.at.join(&[self.id, suffix])
    }

    fn owner(self) -> Owner<'a> {
        self.target.owner
    }

    fn arn(self) -> Node<'a> {
        self.target.arn(self.at)
    }

    fn calls_function(self) -> bool {
        self.owner().kind == SamKind::Function
    }

    /// Lets `service` call the function.
    fn permission(self, service: &'a str) -> MapBuilder<'a> {
        invoke_permission(self.at, self.target.name(self.at), service)
    }
}

coded!(TENANT_EVENTS {
    rule: CONFLICT,
    name: "tenancy-takes-api-events",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                TenancyConfig: {TenantIsolationMode: PER_TENANT}
                Events:
        -         Hourly: {Type: Schedule, Properties: {Schedule: rate(1 hour)}}
        +         Browse: {Type: Api, Properties: {Path: /links, Method: get}}
    ",
});

coded!(EVENT_ATTRIBUTE {
    rule: IGNORED,
    name: "event-has-no-attributes",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
        -         Hourly: {Type: Schedule, Properties: {Schedule: rate(1 hour)}, DependsOn: Inbox}
        +         Hourly: {Type: Schedule, Properties: {Schedule: rate(1 hour)}}
    ",
});

coded!(TYPE_EXISTS {
    rule: EVENT,
    name: "type-exists",
    evidence: raised_in!("model/__init__.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
        -         Hourly: {Type: Timer, Properties: {Schedule: rate(1 hour)}}
        +         Hourly: {Type: Schedule, Properties: {Schedule: rate(1 hour)}}
    ",
});

impl<'a> Sam<'a, '_> {
    /// Makes what the events need, and gives the policies that they add to a function's role.
    pub(super) fn events(&mut self, target: Target<'a>) -> Vec<Node<'a>> {
        let written = target.owner.get("Events");
        self.output.is_incomplete |= written.is_open();
        let mut events: Vec<_> = written.fields().filter_map(|event| self.read_event(event, target)).collect();
        // The permission of a default route covers the function's other routes.
        events.sort_by_key(|event| !event.is_default_route());
        let mut grants = Vec::new();
        for event in events {
            if self.should_stop() {
                break;
            }
            self.subject.event = Some(event.name);
            match event.source {
                Source::RestApi => self.rest_route(event),
                Source::HttpApi => self.http_route(event),
                Source::Schedule => self.rule(event, "ScheduleSettings"),
                Source::Pattern => self.rule(event, "PatternSettings"),
                Source::Scheduler => self.scheduler(event),
                Source::S3 => self.bucket_notification(event),
                Source::Sns => self.subscription(event),
                Source::Logs => self.log_filter(event),
                Source::Iot => self.topic_rule(event),
                Source::Cognito => self.user_pool_trigger(event),
                Source::Alexa => self.permit(
                    event,
                    event.permission("alexa-appkit.amazon.com").pass(event.properties, "AlexaSkillEvent"),
                ),
                Source::Poller(source) => grants.extend(self.poller(event, event.get(source))),
            }
        }
        self.subject.event = None;
        grants
    }

    fn read_event(&mut self, event: Field<'a>, target: Target<'a>) -> Option<Event<'a>> {
        self.subject.event = Some(event.key);
        let types = if target.owner.kind == SamKind::Function { FUNCTION_EVENTS } else { MACHINE_EVENTS };
        let Some((ty, shape, source)) = self.event_type(event, types) else {
            self.output.is_incomplete = true;
            return None;
        };
        let tenancy = target.owner.get("TenancyConfig");
        if self.is_surely_set(tenancy) && !matches!(source, Source::RestApi | Source::HttpApi) {
            self.refuse(
                &TENANT_EVENTS,
                event.get("Type").span(),
                "a function with `TenancyConfig` takes only `Api` and `HttpApi` events",
            )
            .related(tenancy.at.span, "`TenancyConfig` is set here");
        }
        let mut properties = event.get("Properties");
        if properties.node.is_none() && event.node?.get("Properties").is_some() {
            self.expect(properties, false, "a map");
            properties.is_unknown = true;
        }
        for stray in event.fields().filter(|field| matches!(field.key, "Condition" | "DependsOn")) {
            self.refuse(&EVENT_ATTRIBUTE, stray.at.span, format!("SAM ignores {} on an event", stray.name()))
                .help("It holds only on a whole resource. Remove it, or write the trigger as a resource of its own.");
        }
        let properties =
            self.shaped(if properties.is_unknown { properties.holding(event.at.opaque()) } else { properties }, shape);
        let id = target.owner.id_with(self.id_part(event.key, event.at.span));
        Some(Event { name: event.key, id, at: event.at, ty, source, properties, target })
    }

    /// A slip in the type is reported, and read as what was meant.
    fn event_type(&self, event: Field<'a>, types: &[EventType]) -> Option<EventType> {
        if !self.expect(event, event.is_map() && !event.is_function(), "a map of `Type` and `Properties`") {
            return None;
        }
        let ty = event.get("Type");
        self.require(ty, event);
        let name = ty.if_set().filter(|ty| self.expect(*ty, ty.text().is_some(), "a string"))?.text()?;
        let find = |name: &str| types.iter().find(|row| row.0 == name).copied();
        find(name).or_else(|| {
            let names = || types.iter().map(|row| row.0);
            self.refuse(
                &TYPE_EXISTS,
                ty.span(),
                format!("SAM has no event type {} for this kind of resource", quote(name)),
            )
            .help(format!("Use {}.", any_of(names())))
            .suggest_keyword(self.cx.files, name, names());
            find(near_miss(name, names()).filter(|miss| miss.is_alone && miss.distance == 0)?.text)
        })
    }

    fn permit(&mut self, event: Event<'a>, permission: MapBuilder<'a>) {
        self.add(event.owner(), event.id_with("Permission"), PERMISSION, permission);
    }

    /// Makes a role by which `service` calls the target and sends to `dead_letters`, and gives its ARN.
    fn caller_role(
        &mut self,
        event: Event<'a>,
        service: &'a str,
        boundary: Field<'a>,
        dead_letters: Option<Field<'a>>,
    ) -> Node<'a> {
        let (at, id) = (event.at, event.id_with("Role"));
        let policy = grant(at, [event.properties.holding(event.arn())].into_iter().chain(dead_letters));
        let role = role_for(at, service).with("Policies", [policy]).with("PermissionsBoundary", boundary.if_set());
        self.add(event.owner(), id, ROLE, role);
        at.attribute(id, "Arn")
    }

    /// The written resource that a `Ref` names, if it is of the type that the event attaches to.
    fn attached(&self, field: Field<'a>, id: Option<&'a str>, wanted: &str) -> Option<Field<'a>> {
        let resource = id.and_then(|id| self.written.get(id).copied());
        let ty = resource.map(|resource| resource.get("Type"));
        if ty.is_some_and(|ty| ty.is(wanted)) {
            return resource;
        }
        let may_be_hidden = id.is_some() && ty.map_or(self.has_hidden_resources, |ty| ty.text().is_none());
        let may_be_resolved = self.is_undecided(field) && resource.is_none();
        if !may_be_hidden && !may_be_resolved {
            let text = format!("{} must be a `Ref` to an `{wanted}` of this template", field.name());
            let mut finding = self.refuse(&EVENT, field.span(), text);
            finding.help("SAM adds the trigger to that resource, so it cannot be a parameter, an import or an ARN.");
            finding.aws_reason(match wanted {
                "AWS::S3::Bucket" => "S3 events must reference an S3 bucket in the same template.".to_owned(),
                "AWS::Cognito::UserPool" => {
                    "Cognito events must reference a Cognito UserPool in the same template.".to_owned()
                }
                _ => format!("{} must be a valid reference to an '{wanted}' resource in same template.", field.key),
            });
            if let (Some(id), None) = (id, resource) {
                let resources = self.template.get("Resources").fields();
                finding.suggest_name(
                    self.cx.files,
                    id,
                    resources.filter(|it| it.get("Type").is(wanted)).map(|it| it.key),
                );
            }
        }
        None
    }
}
