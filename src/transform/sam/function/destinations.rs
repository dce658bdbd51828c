//! `EventInvokeConfig`: where the results of asynchronous calls go.

use crate::catalogue::coded;
use crate::source::Node;
use crate::transform::sam::Sam;
use crate::transform::sam::build::map;
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::Owner;
use crate::transform::sam::refusals::error_if;
use crate::transform::sam::role::grant;
use crate::transform::sam::rules::{INVALID_VALUE, raised_in};

coded!(DESTINATION_IS_GIVEN {
    rule: INVALID_VALUE,
    name: "destination-in-both-branches",
    evidence: raised_in!("model/sam_resources.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Conditions: {IsEast: !Equals [!Ref "AWS::Region", us-east-1]}
          Resources:
            Worker:
              Type: AWS::Serverless::Function
              Properties:
                EventInvokeConfig:
                  DestinationConfig:
        -           OnFailure: {Type: Lambda, Destination: !If [IsEast, !ImportValue east, !Ref "AWS::NoValue"]}
        +           OnFailure: {Type: Lambda, Destination: !If [IsEast, !ImportValue east, !ImportValue west]}
    "#,
});

impl<'a> Sam<'a, '_> {
    /// Gives the policies that the function's role needs for them.
    pub(super) fn destinations(&mut self, owner: Owner<'a>, alias: Option<&'a str>) -> Vec<Node<'a>> {
        let Some(config) = owner.get("EventInvokeConfig").if_set() else { return Vec::new() };
        let (at, id) = (config.at, owner.id_with("EventInvokeConfig"));
        let given = config.get("DestinationConfig");
        let (mut destinations, mut grants) = (given.at.map(), Vec::new());
        for outcome in ["OnSuccess", "OnFailure"].into_iter().filter_map(|key| given.get(key).if_set()) {
            let destination = self.destination(owner, at.join(&[id, outcome.key]), outcome);
            destinations.set(outcome.key, map! {outcome.at; "Destination": destination});
            grants.push(grant(outcome.at, [destination]));
        }
        let properties = map! {at;
            "FunctionName": at.reference(owner.id),
            "Qualifier": if alias.is_some() { at.opaque() } else { at.text("$LATEST") },
            "DestinationConfig": destinations.if_filled(),
        };
        let attributes = owner.inherited(at).with("DependsOn", alias);
        self.add_with(attributes, id, "AWS::Lambda::EventInvokeConfig", properties.pass(config, "EventInvokeSettings"));
        grants
    }

    /// SAM makes a queue or a topic where none is given.
    fn destination(&mut self, owner: Owner<'a>, stem: &'a str, outcome: Field<'a>) -> Field<'a> {
        let (at, given) = (outcome.at, outcome.get("Destination"));
        let (id, ty, arn) = match self.resolved_text(outcome.get("Type")) {
            Some("SQS") => {
                let id = at.join(&[stem, "Queue"]);
                (id, "AWS::SQS::Queue", at.attribute(id, "Arn"))
            }
            Some("SNS") => {
                let id = at.join(&[stem, "Topic"]);
                (id, "AWS::SNS::Topic", at.reference(id))
            }
            _ => return self.given_destination(outcome),
        };
        let Some((when_absent, value)) = self.fall_back(given, arn) else { return given };
        let condition = match (owner.condition, when_absent) {
            (Some(one), Some(other)) => {
                Some(self.add_condition(at, at.join(&[id, "Condition"]), "Fn::And", &[one, other]))
            }
            (one, other) => one.or(other),
        };
        self.add_with(owner.inherited(at).with("Condition", condition), id, ty, at.map());
        given.holding(value)
    }

    fn given_destination(&self, outcome: Field<'a>) -> Field<'a> {
        let given = outcome.get("Destination");
        if outcome.get("Type").text().is_some() {
            self.require(given, outcome);
            if given.as_if().is_some_and(|(_, then, otherwise)| then.is_no_value() != otherwise.is_no_value()) {
                self.refuse_value(
                    &DESTINATION_IS_GIVEN,
                    given,
                    "may be `AWS::NoValue`, but SAM makes only queues and topics",
                )
                .help("Give an ARN in both branches.")
                .at_most(error_if(!self.is_undecided(given)));
                return given.holding(given.at.opaque());
            }
        }
        given.or(outcome.at.opaque())
    }
}
