//! `AWS::Serverless::Api`.

use super::Api;
use super::definition::is_version;
use super::usage_plan::PlanShare;
use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::build::{MapBuilder, map, tag_list};
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::Owner;
use crate::transform::sam::rules::{CONFLICT, INVALID_VALUE, raised_in};

coded!(STAGE_NAME {
    rule: INVALID_VALUE,
    name: "stage-name-is-not-empty",
    evidence: raised_in!("model/eventsources/push.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
        -     Properties: {StageName: ""}
        +     Properties: {StageName: live}
    "#,
});

coded!(VERSION_FORM {
    rule: INVALID_VALUE,
    name: "open-api-version-form",
    evidence: raised_in!("model/api/api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       OpenApiVersion: "3"
        +       OpenApiVersion: 3.0.1
    "#,
});

coded!(STATUS_CODE {
    rule: INVALID_VALUE,
    name: "status-code-is-numeric",
    evidence: raised_in!("model/apigateway.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       GatewayResponses: {UNAUTHORIZED: {StatusCode: denied}}
        +       GatewayResponses: {UNAUTHORIZED: {StatusCode: 401}}
    ",
});

coded!(CORS_ORIGIN {
    rule: INVALID_VALUE,
    name: "cors-origin-is-not-empty",
    evidence: refused("aws/serverless-application-model samtranslator/swagger/swagger.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       Cors: {AllowOrigin: ""}
        +       Cors: {AllowOrigin: "'*'"}
    "#,
});

coded!(OPEN_CREDENTIALS {
    rule: CONFLICT,
    name: "credentials-need-named-origin",
    evidence: raised_in!("model/api/api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
        -       Cors: {AllowCredentials: true}
        +       Cors: {AllowCredentials: true, AllowOrigin: "'https://example.com'"}
    "#,
});

impl<'a> Sam<'a, '_> {
    /// Gives its part in the usage plan that APIs share, if it has one.
    pub(super) fn rest_api(&mut self, api: &Api<'a>) -> Option<PlanShare<'a>> {
        let owner = api.owner;
        let (at, auth) = (owner.at, owner.get("Auth"));
        self.check_rest_settings(api);
        self.check_definition(api);
        self.check_cors_quotes(api);
        self.authorizers(owner);
        let body = api.body(map! {at;
            "securityDefinitions": auth.get("Authorizers").if_set(),
            "definitions": owner.get("Models").if_set(),
            "x-amazon-apigateway-policy": auth.get("ResourcePolicy").if_set(),
            "x-amazon-apigateway-cors": owner.get("Cors").if_set(),
            "x-amazon-apigateway-gateway-responses": owner.get("GatewayResponses").if_set(),
        });
        let properties = map! {owner.properties.at;
            "Body": body,
            "BodyS3Location": self.definition_location(owner.get("DefinitionUri")),
            "DisableExecuteApiEndpoint": owner.get("DisableExecuteApiEndpoint"),
            "EndpointConfiguration": self.endpoint(owner.get("EndpointConfiguration")),
        };
        self.add_main(owner, properties.pass(owner.properties, "RestApiSettings"));

        let deployment = self.hashed_id(owner.id_with("Deployment"), owner.id);
        self.add(owner, deployment, "AWS::ApiGateway::Deployment", map! {at; "RestApiId": at.reference(owner.id)});
        let stage = self.stage_id(owner, owner.get("StageName"));
        let settings = map! {at;
            "RestApiId": at.reference(owner.id), "DeploymentId": at.reference(deployment), "Tags": tag_list(owner.get("Tags")),
        };
        self.add(owner, stage, "AWS::ApiGateway::Stage", settings.pass(owner.properties, "RestStageSettings"));
        self.rest_domain(owner, stage);
        self.usage_plan(owner, stage)
    }

    fn check_rest_settings(&self, api: &Api<'a>) {
        let owner = api.owner;
        let (stage, version) = (owner.get("StageName"), owner.get("OpenApiVersion"));
        if stage.is("") {
            self.refuse_value(&STAGE_NAME, stage, "must not be empty");
        }
        // SAM turns a number into text only for version 3, and only where it writes the definition.
        let is_taken = |text| is_version(text, if version.is_string() { b"23" } else { b"3" });
        if self.is_surely_set(version) && !version.text().is_some_and(is_taken) {
            self.refuse_value(&VERSION_FORM, version, "must be a version in quotes, such as `'2.0'` or `'3.0.1'`");
        }
        self.check_cors(owner);
        for status in owner.get("GatewayResponses").fields().filter_map(|response| response.get("StatusCode").if_set())
        {
            let is_code =
                status.text().is_some_and(|code| code.len() <= 3 && code.bytes().all(|byte| byte.is_ascii_digit()));
            if !is_code && !self.is_undecided(status) {
                self.refuse_value(&STATUS_CODE, status, "must be an HTTP status code, written out");
            }
        }
    }

    fn check_cors(&self, owner: Owner<'a>) {
        let cors = owner.get("Cors");
        let (origin, credentials) = (cors.get("AllowOrigin"), cors.get("AllowCredentials"));
        if origin.is("") {
            self.refuse_value(&CORS_ORIGIN, origin, "must not be empty");
        } else if credentials.is_true() && (origin.is_missing() || origin.is("'*'")) {
            self.refuse_open_credentials(credentials);
        }
    }

    pub(super) fn refuse_open_credentials(&self, credentials: Field<'a>) {
        self.refuse(
            &OPEN_CREDENTIALS,
            credentials.at.span,
            "`AllowCredentials` cannot be true while every origin is allowed",
        )
        .help("Name the origins that may send credentials.");
    }

    fn endpoint(&self, config: Field<'a>) -> Option<MapBuilder<'a>> {
        let config = config.if_set()?;
        let Some(ty) = config.get("Type").if_set() else { return Some(map! {config.at; "Types": [config]}) };
        let (ids, old_ids) = (config.get("VpcEndpointIds"), config.get("VPCEndpointIds"));
        self.forbid_both(old_ids, ids);
        Some(map! {config.at;
            "Types": [ty], "VpcEndpointIds": old_ids.if_set().or(ids.if_set()), "IpAddressType": config.get("IpAddressType"),
        })
    }
}
