//! `DeploymentPreference`: CodeDeploy shifts an alias to each new version.

use crate::source::{Entry, Node};
use crate::transform::sam::Sam;
use crate::transform::sam::build::map;
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::Owner;
use crate::transform::sam::refusals::error_if;
use crate::transform::sam::role::{ROLE, role_for};
use crate::transform::sam::rules::CONFLICT;

const APPLICATION: &str = "ServerlessDeploymentApplication";
const SERVICE_ROLE: &str = "CodeDeployServiceRole";

#[derive(Clone, Copy)]
pub struct Rollout<'a> {
    preference: Field<'a>,
    condition: Option<Node<'a>>,
}

impl<'a> Sam<'a, '_> {
    pub(super) fn plan_rollout(&mut self, owner: Owner<'a>, alias: Option<&'a str>) {
        let Some(preference) = owner.get("DeploymentPreference").if_set() else { return };
        let (at, enabled) = (preference.at, preference.get("Enabled"));
        let resolved = self.resolve(enabled);
        if resolved.is_some_and(|enabled| matches!(enabled.text, "false" | "False" | "")) {
            return;
        }
        let is_certain = enabled.node.is_none() || resolved.is_some_and(|enabled| enabled.is_certain);
        let Some(alias) = alias else {
            if !preference.is_unknown && owner.get("AutoPublishAlias").is_missing() {
                self.refuse(
                    &CONFLICT,
                    at.span,
                    "`DeploymentPreference` shifts an alias, but `AutoPublishAlias` is not set",
                )
                .aws_reason("'DeploymentPreference' requires AutoPublishAlias property to be specified.")
                .help("Add `AutoPublishAlias`, such as `live`.")
                .at_most(error_if(is_certain));
            }
            return;
        };
        if is_certain {
            self.require(preference.get("Type"), preference);
        }
        let group = owner.id_with("DeploymentGroup");
        let update =
            map! {at; "ApplicationName": at.reference(APPLICATION), "DeploymentGroupName": at.reference(group)};
        let value = update.pass(preference.get("Hooks"), "Hooks").done();
        self.output.insert(
            alias,
            &["UpdatePolicy"],
            at,
            Entry { key: "CodeDeployLambdaAliasUpdate", key_span: at.span, value },
        );

        let is_passed = matches!(self.resolved_text(preference.get("PassthroughCondition")), Some("true" | "True"));
        let condition = if is_passed { owner.condition } else { None };
        self.add_with(
            map! {at; "Condition": condition},
            group,
            "AWS::CodeDeploy::DeploymentGroup",
            map! {at;
                "ApplicationName": at.reference(APPLICATION),
                "DeploymentConfigName": at.built_from([preference.get("Type")]),
                "ServiceRoleArn": preference.get("Role").or(at.attribute(SERVICE_ROLE, "Arn")),
                "TriggerConfigurations": preference.get("TriggerConfigurations").if_set(),
                "AlarmConfiguration": self.alarm_choice(preference.get("Alarms")),
            },
        );
        self.rollouts.push(Rollout { preference, condition });
    }

    fn alarm_choice(&self, alarms: Field<'a>) -> Option<Node<'a>> {
        alarms.if_set().filter(|alarms| !alarms.is_no_value())?;
        Some(match alarms.as_if() {
            Some((condition, then, otherwise)) => {
                alarms.at.choice(condition, self.alarms(then), self.alarms(otherwise))
            }
            None => self.alarms(alarms),
        })
    }

    fn alarms(&self, alarms: Field<'a>) -> Node<'a> {
        if !self.expect(alarms, alarms.is_list(), "a list of alarm names") {
            return alarms.at.opaque();
        }
        let named: Vec<_> =
            alarms.items().filter(|name| !name.is_no_value()).map(|name| map! {name.at; "Name": name}).collect();
        map! {alarms.at; "Enabled": !named.is_empty(), "Alarms": named}.done()
    }

    /// Makes the application and the role that all rollouts share.
    pub(in crate::transform::sam) fn expand_rollouts(&mut self) {
        let rollouts = std::mem::take(&mut self.rollouts);
        let Some(at) = rollouts.first().map(|first| first.preference.at) else { return };
        let condition = self.shared_condition("ServerlessCodeDeployCondition", rollouts.iter().map(|it| it.condition));
        let mut shared = vec![(APPLICATION, "AWS::CodeDeploy::Application", map! {at; "ComputePlatform": "Lambda"})];
        if rollouts.iter().any(|rollout| !rollout.preference.get("Role").is_set()) {
            shared.push((SERVICE_ROLE, ROLE, role_for(at, "codedeploy.amazonaws.com")));
        }
        // SAM overwrites a written resource of either id without a word.
        for (id, ty, properties) in shared {
            if !self.written.contains_key(id) {
                self.add_with(map! {at; "Condition": condition}, id, ty, properties);
            }
        }
    }
}
