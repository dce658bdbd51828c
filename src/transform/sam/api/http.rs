//! `AWS::Serverless::HttpApi`.

use super::{ANY_METHOD, Api, DEFAULT_PATH};
use crate::transform::sam::Sam;
use crate::transform::sam::build::map;
use crate::transform::sam::field::Field;

impl<'a> Sam<'a, '_> {
    pub(super) fn http_api(&mut self, api: &Api<'a>) {
        let owner = api.owner;
        let (at, cors) = (owner.at, owner.get("CorsConfiguration"));
        let origins: Vec<_> = cors.get("AllowOrigins").items().collect();
        if cors.get("AllowCredentials").is_true() && matches!(origins[..], [only] if only.is("*")) {
            self.refuse_open_credentials(cors.get("AllowCredentials"));
        }
        self.check_definition(api);
        self.authorizers(owner);
        let info = map! {at; "x-name": owner.get("Name").if_set(), "description": owner.get("Description").if_set()};
        let body = api.body(map! {at;
            "components": owner.get("Auth").get("Authorizers").if_set().map(|it| map! {it.at; "securitySchemes": it}),
            "x-amazon-apigateway-cors": cors.if_set(),
            "x-amazon-apigateway-endpoint-configuration": owner.get("DisableExecuteApiEndpoint").if_set(),
            "x-info": info.if_filled(),
            "x-tags": owner.get("Tags").if_set(),
        });
        self.add_main(
            owner,
            map! {owner.properties.at;
                "Body": body,
                "BodyS3Location": self.definition_location(owner.get("DefinitionUri")),
                "FailOnWarnings": owner.get("FailOnWarnings").if_set(),
            },
        );

        let name = owner.get("StageName").or(at.text(DEFAULT_PATH));
        let stage =
            if name.is(DEFAULT_PATH) { owner.id_with("ApiGatewayDefaultStage") } else { self.stage_id(owner, name) };
        let settings = map! {at; "ApiId": at.reference(owner.id), "StageName": name, "AutoDeploy": true, "Tags": owner.get("Tags").if_set()};
        let settings = settings.pass(owner.properties, "StageSettings").with("RouteSettings", route_settings(api));
        self.add(owner, stage, "AWS::ApiGatewayV2::Stage", settings);
        self.regional_domain(owner, stage);
    }
}

/// The API's `RouteSettings` with those of its events.
fn route_settings<'a>(api: &Api<'a>) -> Option<Field<'a>> {
    let (at, own) = (api.owner.at, api.owner.get("RouteSettings"));
    let entries = api.routes.iter().filter_map(|route| {
        let method = if route.method == ANY_METHOD { "ANY".to_owned() } else { route.method.to_ascii_uppercase() };
        let key = if route.path == DEFAULT_PATH && route.method == ANY_METHOD {
            route.path
        } else {
            at.join(&[&method, " ", route.path])
        };
        Some(
            Field::absent(key, route.settings.at)
                .entry_of(route.at.only_if(route.condition, route.settings.if_set()?.node?)),
        )
    });
    let added = at.map().and(entries).if_filled()?.done();
    Some(own.holding(own.node.map_or(added, |node| at.merge(node, added))))
}
