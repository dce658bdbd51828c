//! The types that become one resource: tables, layers and applications.

use super::Sam;
use super::build::{map, tag_list};
use super::owner::Owner;
use super::refusals::error_if;
use super::rules::{INVALID_VALUE, raised_in};
use crate::catalogue::coded;
use crate::words::quote;

coded!(RETENTION {
    rule: INVALID_VALUE,
    name: "retention-policy-values",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Tools:
              Type: AWS::Serverless::LayerVersion
        -     Properties: {RetentionPolicy: Keep}
        +     Properties: {RetentionPolicy: Retain}
    ",
});

coded!(APPLICATION_ID {
    rule: INVALID_VALUE,
    name: "application-id-is-not-dynamic",
    evidence: raised_in!("plugins/application/serverless_app_plugin.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Application
        -     Properties: {Location: {ApplicationId: "{{resolve:ssm:shop}}", SemanticVersion: 1.0.0}}
        +     Properties: {Location: {ApplicationId: !Ref ShopId, SemanticVersion: 1.0.0}}
    "#,
});

impl<'a> Sam<'a, '_> {
    pub(super) fn simple_table(&mut self, owner: Owner<'a>) {
        let key = owner.get("PrimaryKey");
        let at = key.at;
        let (name, ty) = match key.get("Type").text() {
            _ if key.is_missing() => (at.text("id"), at.text("S")),
            // `String`, `Number` and `Binary` are `S`, `N` and `B`.
            ty => (
                key.get("Name").node.unwrap_or(at.opaque()),
                ty.and_then(|ty| ty.get(..1)).map_or(at.opaque(), |ty| at.text(ty)),
            ),
        };
        let properties = map! {owner.properties.at;
            "AttributeDefinitions": [map! {at; "AttributeName": name, "AttributeType": ty}],
            "KeySchema": [map! {at; "AttributeName": name, "KeyType": "HASH"}],
            "BillingMode": if owner.get("ProvisionedThroughput").is_set() { None } else { Some("PAY_PER_REQUEST") },
            "Tags": tag_list(owner.get("Tags")),
        };
        self.add_main(owner, properties.pass(owner.properties, "TableSettings"));
    }

    /// SAM ends a layer's id in a hash and rewrites each reference to it. Keeping the id comes to the same.
    pub(super) fn layer(&mut self, owner: Owner<'a>) {
        let retention = owner.get("RetentionPolicy");
        let is_policy = |text: &str| ["Retain", "Delete"].iter().any(|policy| policy.eq_ignore_ascii_case(text));
        if let Some(policy) = self.resolve(retention).filter(|policy| !is_policy(policy.text)) {
            let complaint = format!("must be `Retain` or `Delete`, but it is {}", quote(policy.text));
            self.refuse_value(&RETENTION, retention, &complaint).at_most(error_if(policy.is_certain));
        }
        self.output.names.hashed.insert(owner.id, owner.id);
        let properties = map! {owner.properties.at;
            "LayerName": owner.get("LayerName").or(owner.at.text(owner.stem)),
            "Content": self.archive(owner.get("ContentUri")),
        };
        self.add_main(owner, properties.pass(owner.properties, "LayerSettings"));
    }

    pub(super) fn application(&mut self, owner: Owner<'a>) {
        let location = owner.get("Location");
        let id = location.get("ApplicationId");
        if id.text().is_some_and(|id| id.contains("{{resolve:ssm:")) {
            self.refuse_value(&APPLICATION_ID, id, "holds a dynamic reference, which SAM cannot look up")
                .help("Write the ARN out.");
        }
        let published = || location.holding(location.at.built_from([id, location.get("SemanticVersion"), location]));
        let properties = map! {owner.properties.at;
            "TemplateURL": if location.text().is_some() { location } else { published() },
            "Tags": self.lambda_tags(owner),
        };
        self.add_main(owner, properties.pass(owner.properties, "StackSettings"));
    }
}
