//! Events that Lambda polls for: queues, streams, brokers and clusters.

use super::Event;
use crate::catalogue::coded;
use crate::source::Node;
use crate::transform::sam::Sam;
use crate::transform::sam::build::{MapBuilder, map};
use crate::transform::sam::field::Field;
use crate::transform::sam::role::grant;
use crate::transform::sam::rules::{EVENT, INVALID_VALUE, raised_in};

fn type_of(access: Field<'_>) -> &str {
    access.get("Type").text().unwrap_or_default()
}

fn is_login(access: &Field) -> bool {
    type_of(*access).ends_with("_AUTH")
}

coded!(GROUP_IS_FOR_KAFKA {
    rule: EVENT,
    name: "consumer-group-is-for-kafka",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: SQS
        -           Properties: {Queue: !ImportValue inbox, ConsumerGroupId: shop}
        +           Properties: {Queue: !ImportValue inbox}
    ",
});

coded!(HAS_LOGIN {
    rule: EVENT,
    name: "has-a-login",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: MQ
                    Properties:
                      Broker: !ImportValue broker
        -             SourceAccessConfigurations: [{Type: VIRTUAL_HOST, URI: private}]
        +             SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: shop}]
    ",
});

coded!(ONE_LOGIN {
    rule: EVENT,
    name: "has-one-login-at-most",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: MQ
                    Properties:
                      Broker: !ImportValue broker
        -             SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: shop}, {Type: BASIC_AUTH, URI: shop}]
        +             SourceAccessConfigurations: [{Type: BASIC_AUTH, URI: shop}]
    ",
});

coded!(WHOLE_VPC {
    rule: EVENT,
    name: "kafka-subnet-goes-with-group",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: SelfManagedKafka
                    Properties:
        -             SourceAccessConfigurations: [{Type: VPC_SUBNET, URI: private}]
        +             SourceAccessConfigurations: [{Type: VPC_SUBNET, URI: private}, {Type: VPC_SECURITY_GROUP, URI: private}]
    ",
});

coded!(ONE_TOPIC {
    rule: INVALID_VALUE,
    name: "kafka-has-one-topic",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: SelfManagedKafka
        -           Properties: {Topics: [orders, refunds]}
        +           Properties: {Topics: [orders]}
    ",
});

coded!(FILLED_LISTS {
    rule: INVALID_VALUE,
    name: "kafka-lists-are-not-empty",
    evidence: raised_in!("model/eventsources/pull.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                Events:
                  Trigger:
                    Type: SelfManagedKafka
        -           Properties: {KafkaBootstrapServers: []}
        +           Properties: {KafkaBootstrapServers: ["kafka.example.com:9092"]}
    "#,
});

impl<'a> Sam<'a, '_> {
    /// Makes the mapping, and gives the policy that the function's role needs for it.
    pub(super) fn poller(&mut self, event: Event<'a>, source: Field<'a>) -> Option<Node<'a>> {
        let at = event.at;
        let failure = event.get("DestinationConfig").get("OnFailure");
        let destination = failure.if_set().map(|failure| {
            if failure.is_open() {
                return map! {failure.at; "OnFailure": failure.holding(failure.at.opaque())};
            }
            map! {failure.at; "OnFailure": map! {failure.at; "Destination": failure.get("Destination")}}
        });
        let servers = event.get("KafkaBootstrapServers").if_set();
        let document_db =
            if event.ty == "DocumentDB" { Some(at.map().pass(event.properties, "DocumentDbSettings")) } else { None };
        let mut mapping = map! {at;
            "FunctionName": event.target.name(at),
            "EventSourceArn": if event.properties.is_unknown { source.or(at.opaque()) } else { source },
            "DestinationConfig": destination,
            "SelfManagedEventSource": servers.map(|it| map! {it.at; "Endpoints": map! {it.at; "KafkaBootstrapServers": it}}),
            "DocumentDBEventSourceConfig": document_db,
        }
        .pass(event.properties, "MappingSettings");
        self.kafka_settings(event, &mut mapping);
        let mut granted = self.secrets(event, source);
        if matches!(type_of(failure), "SQS" | "SNS" | "S3") {
            granted.push(failure.get("Destination"));
        }
        self.add(event.owner(), event.id, "AWS::Lambda::EventSourceMapping", mapping);
        if granted.is_empty() { None } else { Some(grant(at, granted)) }
    }

    fn kafka_settings(&self, event: Event<'a>, mapping: &mut MapBuilder<'a>) {
        let group = event.get("ConsumerGroupId");
        let settings = map! {group.at; "ConsumerGroupId": group.if_set(), "SchemaRegistryConfig": event.get("SchemaRegistryConfig").if_set()};
        match event.ty {
            "MSK" => mapping.set("AmazonManagedKafkaEventSourceConfig", settings.if_filled()),
            "SelfManagedKafka" => mapping.set("SelfManagedKafkaEventSourceConfig", settings.if_filled()),
            ty if self.is_surely_set(group) => {
                self.refuse(
                    &GROUP_IS_FOR_KAFKA,
                    group.at.span,
                    format!("`ConsumerGroupId` is for Kafka, not for `{ty}`"),
                )
                .help("Remove it.");
            }
            _ => {}
        }
    }

    /// Checks how Lambda logs in to the source, and gives the secrets that the role must read for that.
    fn secrets(&self, event: Event<'a>, source: Field<'a>) -> Vec<Field<'a>> {
        let access = event.get("SourceAccessConfigurations");
        let uris = |wanted: &dyn Fn(&Field) -> bool| {
            access.items().filter(|it| wanted(it)).map(|it| it.get("URI")).collect::<Vec<_>>()
        };
        let mut secrets = match event.ty {
            "MQ" | "DocumentDB" => {
                self.check_logins(access, true);
                [uris(&is_login), vec![source]].concat()
            }
            "SelfManagedKafka" => {
                self.check_logins(access, false);
                self.check_kafka(event, access);
                uris(&|it| is_login(it) || type_of(*it) == "SERVER_ROOT_CA_CERTIFICATE")
            }
            "MSK" => uris(&|it| type_of(*it) == "CLIENT_CERTIFICATE_TLS_AUTH"),
            _ => return Vec::new(),
        };
        secrets.extend(event.get("SchemaRegistryConfig").get("AccessConfigs").items().map(|it| it.get("URI")));
        secrets
    }

    fn check_logins(&self, access: Field<'a>, is_required: bool) {
        let logins: Vec<_> = access.items().filter(is_login).collect();
        let is_known = access.is_list() && access.items().all(|item| !type_of(item).is_empty());
        match logins[..] {
            [] if is_required && is_known => {
                self.refuse(
                    &HAS_LOGIN,
                    access.at.span,
                    "`SourceAccessConfigurations` has no item of type `BASIC_AUTH`",
                )
                .help("Add one, whose `URI` is the ARN of the secret that holds the login.");
            }
            [login] if is_required => self.require(login.get("URI"), login),
            [first, second, ..] => {
                self.refuse(&ONE_LOGIN, second.span(), "`SourceAccessConfigurations` has a second way to log in")
                    .help("Keep one.")
                    .related(first.span(), "the first");
            }
            _ => {}
        }
    }

    fn check_kafka(&self, event: Event<'a>, access: Field<'a>) {
        let topics = event.get("Topics");
        if topics.is_list() && topics.items().count() != 1 {
            self.refuse_value(&ONE_TOPIC, topics, "must hold exactly one topic")
                .help("Write one event for each topic.");
        }
        for list in
            [access, event.get("KafkaBootstrapServers")].into_iter().filter(|list| list.is_list() && list.is_empty())
        {
            self.refuse_value(&FILLED_LISTS, list, "must not be empty");
        }
        for item in access.items().filter(|item| !matches!(type_of(*item), "" | "IAM_AUTH" | "IAM_OAUTHBEARER_AUTH")) {
            self.require(item.get("URI"), item);
        }
        let has = |ty| access.items().any(|item| type_of(item) == ty);
        if has("VPC_SUBNET") != has("VPC_SECURITY_GROUP") && !has("") {
            self.refuse(
                &WHOLE_VPC,
                access.at.span,
                "`SourceAccessConfigurations` needs both `VPC_SUBNET` and `VPC_SECURITY_GROUP`, or neither",
            );
        }
    }
}
