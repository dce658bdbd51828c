//! `AWS::Serverless::GraphQLApi`.

use rustc_hash::FxHashMap;

use super::Sam;
use super::build::{At, MapBuilder, map, tag_list};
use super::field::Field;
use super::function::{PERMISSION, invoke_permission};
use super::owner::Owner;
use super::role::{ROLE, document, role_for};
use super::rules::{API_DEFINITION, INVALID_VALUE, raised_in};
use crate::catalogue::coded;
use crate::source::Node;
use crate::words::quote;

const APPSYNC: &str = "appsync.amazonaws.com";

/// The types of authorizer that have settings: their key in SAM, and in CloudFormation.
const AUTHORIZERS: [(&str, &str, &str); 3] = [
    ("AWS_LAMBDA", "LambdaAuthorizer", "LambdaAuthorizerConfig"),
    ("OPENID_CONNECT", "OpenIDConnect", "OpenIDConnectConfig"),
    ("AMAZON_COGNITO_USER_POOLS", "UserPool", "UserPoolConfig"),
];

/// By the name that the API gives them, how to refer to its data sources or its functions.
type Members<'a> = FxHashMap<&'a str, Node<'a>>;

/// A property that is an S3 URI, or a local path that packaging turns into one.
fn packaged(uri: Field<'_>) -> Option<Field<'_>> {
    uri.if_set().map(|uri| uri.holding(uri.at.built_from([uri])))
}

fn of_api<'a>(api: Owner<'a>, at: At<'a>) -> MapBuilder<'a> {
    map! {at; "ApiId": at.attribute(api.id, "ApiId")}
}

fn code<'a>(api: Owner<'a>, member: Field<'a>) -> MapBuilder<'a> {
    of_api(api, member.at)
        .with("Code", member.get("InlineCode").if_set())
        .with("CodeS3Location", packaged(member.get("CodeUri")))
        .with("Runtime", member.get("Runtime").if_set().map(|runtime| runtime.at.map().pass(runtime, "Runtime")))
        .with("MaxBatchSize", member.get("MaxBatchSize"))
}

coded!(PIPELINE_IS_FILLED {
    rule: INVALID_VALUE,
    name: "pipeline-is-not-empty",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::GraphQLApi
              Properties:
                Functions: {load: {Id: !ImportValue load}}
        -       Resolvers: {Query: {links: {Pipeline: []}}}
        +       Resolvers: {Query: {links: {Pipeline: [load]}}}
    ",
});

coded!(PART_IS_DEFINED {
    rule: API_DEFINITION,
    name: "graphql-part-is-defined",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::GraphQLApi
              Properties:
                Functions: {load: {Id: !ImportValue load}}
        -       Resolvers: {Query: {links: {Pipeline: [fetch]}}}
        +       Resolvers: {Query: {links: {Pipeline: [load]}}}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn graphql_api(&mut self, api: Owner<'a>) {
        let (at, auth) = (api.at, api.get("Auth"));
        let mut functions = 0;
        let main = self.graphql_authorizer(api, auth, &mut functions);
        let additional: Vec<_> =
            auth.get("Additional").items().map(|it| self.graphql_authorizer(api, it, &mut functions)).collect();
        let properties = map! {api.properties.at;
            "Name": api.get("Name").or(at.text(api.stem)),
            "AdditionalAuthenticationProviders": additional,
            "LogConfig": self.graphql_logging(api),
            "Tags": tag_list(api.get("Tags")),
        };
        self.add_main(api, properties.and(main.entries).open_if(main.is_open).pass(api.properties, "GraphQlSettings"));

        let schema = of_api(api, at)
            .with("Definition", api.get("SchemaInline").if_set())
            .with("DefinitionS3Location", packaged(api.get("SchemaUri")));
        self.add(api, api.id_with("Schema"), "AWS::AppSync::GraphQLSchema", schema);
        for key in api.get("ApiKeys").fields() {
            self.add(
                api,
                api.id_with(self.id_part(key.key, key.at.span)),
                "AWS::AppSync::ApiKey",
                of_api(api, key.at).pass(key, "ApiKeySettings"),
            );
        }
        if let Some(cache) = api.get("Cache").if_set() {
            self.add(
                api,
                api.id_with("ApiCache"),
                "AWS::AppSync::ApiCache",
                of_api(api, cache.at).pass(cache, "Cache"),
            );
        }
        if let Some(domain) = api.get("DomainName").if_set() {
            let id = api.id_with("DomainName");
            self.add(api, id, "AWS::AppSync::DomainName", domain.at.map().pass(domain, "GraphQlDomain"));
            let association = of_api(api, domain.at).with("DomainName", domain.at.reference(id));
            self.add(
                api,
                api.id_with("DomainNameApiAssociation"),
                "AWS::AppSync::DomainNameApiAssociation",
                association,
            );
        }
        let sources = self.data_sources(api);
        let functions = self.graphql_functions(api, &sources);
        self.resolvers(api, &functions);
    }

    /// `functions` counts the Lambda authorizers, whose permissions are numbered.
    fn graphql_authorizer(&mut self, api: Owner<'a>, authorizer: Field<'a>, functions: &mut usize) -> MapBuilder<'a> {
        let (at, ty) = (authorizer.at, authorizer.get("Type"));
        let draft = map! {at; "AuthenticationType": ty.or(at.opaque())};
        let Some((_, key, becomes)) = AUTHORIZERS.into_iter().find(|row| ty.is(row.0)) else { return draft };
        let settings = authorizer.get(key);
        if settings.node.is_none() {
            self.require(settings, authorizer);
        }
        if let Some(function) = settings.get("AuthorizerUri").if_set() {
            *functions += 1;
            let id = api.id_with(&format!("ToLambdaAuthConnector{functions}WriteLambdaPermission"));
            let permission = invoke_permission(at, at.built_from([function]), APPSYNC);
            self.add_with(
                at.map(),
                id,
                PERMISSION,
                permission.with("SourceArn", at.built_from([at.reference(api.id)])),
            );
        }
        // Only the default authorizer has a default action.
        let is_kept = |field: &Field| field.key != "DefaultAction" || authorizer.key == "Auth";
        let kept = settings.fields().filter(is_kept).filter_map(|field| Some(field.entry_of(field.node?)));
        draft.with(
            becomes,
            settings.holding(settings.at.map().and(kept).if_filled().map_or(at.opaque(), |it| it.done())),
        )
    }

    fn graphql_logging(&mut self, api: Owner<'a>) -> Option<MapBuilder<'a>> {
        let logging = api.get("Logging");
        if logging.is("false") {
            return None;
        }
        let (at, id) = (logging.at, api.id_with("CloudWatchRole"));
        if !logging.get("CloudWatchLogsRoleArn").is_set() {
            self.add(api, id, ROLE, role_for(at, APPSYNC));
        }
        Some(
            map! {at; "FieldLogLevel": "ALL", "CloudWatchLogsRoleArn": at.attribute(id, "Arn")}
                .pass(logging, "GraphQlLogging"),
        )
    }

    fn data_sources(&mut self, api: Owner<'a>) -> Members<'a> {
        let mut sources = Members::default();
        for table in api.get("DataSources").get("DynamoDb").fields() {
            let config = map! {table.at; "AwsRegion": table.get("Region").or(table.at.reference("AWS::Region"))};
            let properties =
                map! {table.at; "Type": "AMAZON_DYNAMODB", "DynamoDBConfig": config.pass(table, "TableSourceSettings")};
            let granted = table.get("TableArn").if_set().unwrap_or(table.get("TableName"));
            sources.insert(table.key, self.data_source(api, table, ("DynamoDB", "Table"), granted, properties));
        }
        for function in api.get("DataSources").get("Lambda").fields() {
            let arn = function.get("FunctionArn").or(function.at.opaque());
            let properties =
                map! {function.at; "Type": "AWS_LAMBDA", "LambdaConfig": map! {arn.at; "LambdaFunctionArn": arn}};
            sources.insert(function.key, self.data_source(api, function, ("Lambda", "Lambda"), arn, properties));
        }
        sources
    }

    /// `words` go into the ids of the source and of its policy. Gives the source's name.
    fn data_source(
        &mut self,
        api: Owner<'a>,
        source: Field<'a>,
        words: (&str, &str),
        granted: Field<'a>,
        properties: MapBuilder<'a>,
    ) -> Node<'a> {
        let at = source.at;
        let id = at.join(&[api.stem, self.id_part(source.key, at.span), words.0, "DataSource"]);
        let (given, role) = (source.get("ServiceRoleArn"), at.join(&[id, "Role"]));
        if !given.is_set() {
            self.add(api, role, ROLE, role_for(at, APPSYNC));
            let policy = map! {at; "Roles": [at.reference(role)], "PolicyDocument": document(at, [granted])};
            self.add_with(
                at.map(),
                at.join(&[id, "To", words.1, "ConnectorPolicy"]),
                "AWS::IAM::ManagedPolicy",
                policy,
            );
        }
        let properties = properties
            .with("Name", source.get("Name").or(at.text(source.key)))
            .with("Description", source.get("Description"))
            .with("ServiceRoleArn", given.or(at.attribute(role, "Arn")));
        self.add(api, id, "AWS::AppSync::DataSource", properties.and(of_api(api, at).entries));
        at.attribute(id, "Name")
    }

    fn graphql_functions(&mut self, api: Owner<'a>, sources: &Members<'a>) -> Members<'a> {
        let mut functions = Members::default();
        for function in api.get("Functions").fields() {
            let (at, source) = (function.at, function.get("DataSource"));
            if let Some(existing) = function.get("Id").if_set().and_then(|id| id.node) {
                functions.insert(function.key, existing);
                continue;
            }
            let source = match source.text() {
                Some(name) if name.eq_ignore_ascii_case("none") => {
                    let id = api.id_with("NoneDataSource");
                    self.add(
                        api,
                        id,
                        "AWS::AppSync::DataSource",
                        of_api(api, at).with("Name", id).with("Type", "NONE"),
                    );
                    at.attribute(id, "Name")
                }
                Some(_) => self.member(source, sources, api.get("DataSources")),
                None => source.node.unwrap_or(at.opaque()),
            };
            let id = api.id_with(self.id_part(function.key, at.span));
            let properties = code(api, function)
                .with("Name", function.get("Name").or(at.text(function.key)))
                .with("DataSourceName", source)
                .with("Description", function.get("Description"))
                .with("SyncConfig", function.get("Sync").if_set());
            self.add(api, id, "AWS::AppSync::FunctionConfiguration", properties);
            functions.insert(function.key, at.attribute(id, "FunctionId"));
        }
        functions
    }

    fn resolvers(&mut self, api: Owner<'a>, functions: &Members<'a>) {
        for (ty, resolver) in
            api.get("Resolvers").fields().flat_map(|ty| ty.fields().map(move |resolver| (ty, resolver)))
        {
            let (at, pipeline) = (resolver.at, resolver.get("Pipeline"));
            if pipeline.is_list() && pipeline.is_empty() {
                self.refuse_value(&PIPELINE_IS_FILLED, pipeline, "must name at least one function");
            }
            let steps = at.list(pipeline.items().map(|name| self.member(name, functions, api.get("Functions"))));
            let mut properties = code(api, resolver);
            if !resolver.get("InlineCode").is_set() && !resolver.get("CodeUri").is_set() {
                // SAM supplies code that passes the last function's result on.
                properties.set("Code", at.opaque());
            }
            let properties = properties
                .with("TypeName", ty.key)
                .with("FieldName", resolver.get("FieldName").or(at.text(resolver.key)))
                .with("Kind", "PIPELINE")
                .with("PipelineConfig", map! {pipeline.at; "Functions": steps})
                .with("CachingConfig", resolver.get("Caching").if_set());
            let id = at.join(&[api.stem, self.id_part(ty.key, ty.at.span), self.id_part(resolver.key, at.span)]);
            self.add_with(
                api.inherited(at).with("DependsOn", api.id_with("Schema")),
                id,
                "AWS::AppSync::Resolver",
                properties,
            );
        }
    }

    /// The data source or function of that name, among those that `section` defines.
    fn member(&self, name: Field<'a>, members: &Members<'a>, section: Field<'a>) -> Node<'a> {
        let found = name.text().and_then(|name| members.get(name)).copied();
        let is_complete = || !section.is_open() && section.fields().all(|part| !part.is_open());
        if let Some(text) = name.text()
            && found.is_none()
            && !self.should_stop()
            && is_complete()
        {
            self.refuse(&PART_IS_DEFINED, name.span(), format!("{} has no {}", section.name(), quote(text)))
                .help("Define it there.")
                .suggest_name(self.cx.files, text, members.keys().copied());
        }
        found.unwrap_or(name.at.opaque())
    }
}
