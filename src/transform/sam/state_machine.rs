//! `AWS::Serverless::StateMachine`.

use super::Sam;
use super::build::{map, tag_list};
use super::events::Target;
use super::owner::Owner;
use super::role::ROLE;

impl<'a> Sam<'a, '_> {
    pub(super) fn state_machine(&mut self, owner: Owner<'a>) {
        let role = owner.id_with("Role");
        if !owner.get("Role").is_set() {
            self.add(owner, role, ROLE, self.execution_role(owner, "states.amazonaws.com", Vec::new()));
        }
        let alias = self.machine_alias(owner);
        self.events(Target::machine(owner, if owner.get("UseAliasAsEventTarget").is_set() { alias } else { None }));
        let properties = map! {owner.properties.at;
            "RoleArn": owner.get("Role").or(owner.at.attribute(role, "Arn")),
            "DefinitionS3Location": self.definition_location(owner.get("DefinitionUri")),
            "Tags": tag_list(owner.get("Tags")),
        };
        self.add_main(owner, properties.pass(owner.properties, "MachineSettings"));
    }

    fn machine_alias(&mut self, owner: Owner<'a>) -> Option<&'a str> {
        let name = owner.get("AutoPublishAlias").if_set()?;
        let (at, version) = (name.at, owner.id_with("Version"));
        self.expect(name, name.text().is_some(), "a name, as it goes into a logical id");
        let id = at.join(&[owner.stem, "Alias", self.id_part(name.text().unwrap_or_default(), name.span())]);
        if name.text().is_none() {
            self.output.names.open_aliases.insert(owner.stem, id);
        }
        self.add(
            owner,
            version,
            "AWS::StepFunctions::StateMachineVersion",
            map! {at;
                "StateMachineArn": at.reference(owner.id),
                "StateMachineRevisionId": at.attribute(owner.id, "StateMachineRevisionId"),
            },
        );
        let preference = owner.get("DeploymentPreference").or(map! {at; "Type": "ALL_AT_ONCE"}.done());
        let published = map! {at; "StateMachineVersionArn": at.reference(version)}.done();
        self.add(
            owner,
            id,
            "AWS::StepFunctions::StateMachineAlias",
            map! {at;
                "Name": name,
                "DeploymentPreference": preference.node.map(|node| preference.holding(at.merge(published, node))),
            },
        );
        Some(id)
    }
}
