//! What SAM asks of an OpenAPI definition before it writes settings into it.

use super::{ANY_METHOD, Api, INTEGRATION};
use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::{Owner, SamKind};
use crate::transform::sam::rules::{API_DEFINITION, raised_in};

const ENDPOINT: &str = "x-amazon-apigateway-endpoint-configuration";

/// The properties that SAM writes into the definition, and refuses where it has none to write into.
const REST_SETTINGS: &[&str] = &["Cors", "Auth", "GatewayResponses", "Models", "DisableExecuteApiEndpoint"];
const HTTP_SETTINGS: &[&str] =
    &["CorsConfiguration", "Auth", "Tags", "Name", "Description", "DisableExecuteApiEndpoint"];

/// Whether the text is like `3.0` or `3.0.1`, with one of `majors` first.
pub fn is_version(text: &str, majors: &[u8]) -> bool {
    matches!(text.as_bytes(), [major, b'.', b'0'..=b'9'] | [major, b'.', b'0'..=b'9', b'.', b'0'..=b'9'] if majors.contains(major))
}

/// A value, or each branch that an `Fn::If` gives it.
fn branches(field: Field<'_>) -> Vec<Field<'_>> {
    match field.as_if() {
        Some((_, then, otherwise)) => [then, otherwise].into_iter().filter(|branch| !branch.is_no_value()).collect(),
        None => vec![field],
    }
}

coded!(IS_OPEN_API {
    rule: API_DEFINITION,
    name: "is-open-api",
    evidence: raised_in!("model/api/api_generator.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::Api
              Properties:
                StageName: live
                Auth: {DefaultAuthorizer: AWS_IAM}
        -       DefinitionBody: {swagger: "2.0"}
        +       DefinitionBody: {swagger: "2.0", paths: {}}
    "#,
});

coded!(METHOD_SPELLING {
    rule: API_DEFINITION,
    name: "method-is-lower-case",
    evidence: raised_in!("open_api/open_api.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::HttpApi
              Properties:
                Auth: {EnableIamAuthorizer: true, DefaultAuthorizer: AWS_IAM}
        -       DefinitionBody: {openapi: 3.0.1, paths: {/links: {GET: {}}}}
        +       DefinitionBody: {openapi: 3.0.1, paths: {/links: {get: {}}}}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn check_definition(&self, api: &Api<'a>) {
        let owner = api.owner;
        let (body, uri, is_rest) =
            (owner.get("DefinitionBody"), owner.get("DefinitionUri"), owner.kind == SamKind::Api);
        let is_given = |field: &Field<'a>| {
            self.is_surely_set(*field) || (field.key == "DisableExecuteApiEndpoint" && field.text().is_some())
        };
        let settings = if is_rest { REST_SETTINGS } else { HTTP_SETTINGS };
        let setting = settings.iter().map(|key| owner.get(key)).find(is_given);
        if let Some(setting) = setting
            && self.is_surely_set(uri)
        {
            let text = format!(
                "SAM writes {} into the definition, which it cannot do to one at `DefinitionUri`",
                setting.name()
            );
            let mut finding = self.refuse(&API_DEFINITION, setting.at.span, text);
            finding
                .help("Put the definition under `DefinitionBody`, with `AWS::Include` if it is a file.")
                .related(uri.at.span, "the definition is elsewhere");
            if is_rest && matches!(setting.key, "Auth" | "Cors" | "Models") {
                finding.aws_reason(format!(
                    "{} works only with inline Swagger specified in 'DefinitionBody' property.",
                    setting.key
                ));
            }
        }
        if !self.is_surely_set(body) || (body.is_open() && !body.is_function()) {
            return;
        }
        let is_version_3 = body.get("openapi").text().is_some_and(|version| is_version(version, b"3"));
        let is_valid = body.get("paths").is_map() && (is_version_3 || (is_rest && body.get("swagger").is_set()));
        let is_edited =
            setting.is_some() || if is_rest { owner.get("BinaryMediaTypes").is_set() } else { !api.routes.is_empty() };
        if is_valid {
            self.check_paths(owner, body, is_edited, is_version_3);
            self.check_sections(owner, body, is_version_3);
        } else if is_edited
            && !["paths", "openapi"].iter().any(|key| self.is_undecided(body.get(key)) && body.get(key).node.is_some())
        {
            let version = if is_rest { "`swagger` or a 3.x `openapi`" } else { "a 3.x `openapi`" };
            self.refuse(
                &IS_OPEN_API,
                body.at.span,
                "SAM has to add to `DefinitionBody`, which is no OpenAPI definition that it can read",
            )
            .help(format!("Write it out, with {version} and a map of `paths`."));
        }
    }

    fn check_paths(&self, owner: Owner<'a>, body: Field<'a>, is_edited: bool, is_version_3: bool) {
        let (auth, is_rest) = (owner.get("Auth"), owner.kind == SamKind::Api);
        let has_default =
            auth.get("DefaultAuthorizer").text().is_some() || (is_rest && auth.get("ApiKeyRequired").is_set());
        let is_read = if is_rest { is_edited || is_version_3 } else { has_default };
        if !is_read {
            return;
        }
        for path in body.get("paths").fields() {
            let choice = path.get("Fn::If");
            if choice.node.is_some() {
                self.expect(choice, choice.is_list(), "a list");
            }
            for item in branches(path).into_iter().filter(|item| self.expect(*item, item.is_map(), "a map of methods"))
            {
                if is_rest && is_version_3 {
                    self.check_preflight(item.get("options"));
                }
                if has_default {
                    item.fields().for_each(|method| self.check_secured_method(method, is_rest));
                }
            }
        }
    }

    fn check_preflight(&self, options: Field<'a>) {
        let responses = options.get("responses");
        let parts = [options, responses, responses.get("200"), responses.get("200").get("headers")];
        for part in parts.into_iter().filter(|part| part.is_set()) {
            self.expect(part, part.is_map(), "a map");
        }
    }

    /// A method to which SAM adds the API's default authorizer or key.
    fn check_secured_method(&self, method: Field<'a>, is_rest: bool) {
        let skipped: &[_] =
            if is_rest { &["parameters", "summary", "description"] } else { &["parameters", "options"] };
        if skipped.contains(&method.key) {
            return;
        }
        if !is_rest && (method.key == "any" || method.key.contains(char::is_uppercase)) {
            self.refuse(
                &METHOD_SPELLING,
                method.at.span,
                format!("SAM cannot add the default authorizer to the method {}", method.name()),
            )
            .help(format!("Write methods in lower case, and any method as `{ANY_METHOD}`."));
        }
        for operation in
            branches(method).into_iter().filter(|it| self.expect(*it, it.is_map(), "a map that defines a method"))
        {
            let security = operation.get("security");
            if is_rest && security.node.is_some() && operation.get(INTEGRATION).is_set() {
                self.expect(security, security.is_list(), "a list");
                for item in security.items() {
                    self.expect(item, item.is_map(), "a map");
                }
            }
        }
    }

    /// The other parts that SAM writes into.
    fn check_sections(&self, owner: Owner<'a>, body: Field<'a>, is_version_3: bool) {
        let mut maps = Vec::new();
        if owner.get("DisableExecuteApiEndpoint").node.is_some() {
            let servers = if is_version_3 { body.get("servers").items().collect() } else { vec![body] };
            maps.extend(servers.into_iter().flat_map(|server| [server, server.get(ENDPOINT)]));
        }
        if owner.kind == SamKind::Api {
            let is_secured = ["Authorizers", "DefaultAuthorizer", "ApiKeyRequired"]
                .iter()
                .any(|key| owner.get("Auth").get(key).is_set());
            if is_secured {
                maps.push(body.get("securityDefinitions"));
            }
        } else {
            maps.push(body.get("components"));
            if owner.get("CorsConfiguration").is_set() {
                maps.push(body.get("x-amazon-apigateway-cors"));
            }
            if let Some(tags) = body.get("tags").if_set() {
                self.expect(tags, tags.is_list(), "a list");
            }
            self.check_info(owner, body.get("info"));
        }
        for map in maps.into_iter().filter(|map| map.is_set()) {
            self.expect(map, map.is_map(), "a map");
        }
    }

    fn check_info(&self, owner: Owner<'a>, info: Field<'a>) {
        if info.is_set()
            && (owner.get("Name").is_set() || owner.get("Description").is_set())
            && !self.expect(info, info.is_map(), "a map")
        {
            return;
        }
        self.forbid_both(owner.get("Description"), info.get("description"));
        if info.get("title").referenced() != Some("AWS::StackName") {
            self.forbid_both(owner.get("Name"), info.get("title"));
        }
    }
}
