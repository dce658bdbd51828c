//! What resolvers and functions are made of, and the data sources and functions that they name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::HANDLER;
use super::{API, EVENT_API, FUNCTION, NAMESPACE, RESOLVER, RESOLVERS, SOURCE};
use crate::catalogue::coded;
use crate::catalogue::evidence::preflight;
use crate::eval::{Resource, Value};
use crate::rules::api::names::Names;
use crate::rules::api::requirement::{Named, Requirement, When, forbids, requires};
use crate::rules::services::parts::names_by_api;
use crate::rules::{StackCx, check, constraints};

const fn beside_code(templates: Requirement, code: When) -> Named {
    templates.when(code).help("Keep the code, or the two mapping templates.").named(
        "code-takes-no-templates",
        preflight(
            "pf-appsync-res-code-and-mapping-template-exclusive pf-appsync-fn-code-and-mapping-template-exclusive",
        )
        .says(&["Request and Response mapping templates can not be supplied with provided resolver runtime."]),
    )
}

const CODE_IS_IN_S3: When = When::Contains("CodeS3Location", "s3://");
const REQUEST_TEMPLATE: Requirement = forbids(&["RequestMappingTemplate"]);
const LONE_RESPONSE_TEMPLATE: Requirement = forbids(&["ResponseMappingTemplate"]).unless(&["RequestMappingTemplate"]);

#[rustfmt::skip]
constraints!([RESOLVER, FUNCTION], RESOLVERS, [
    beside_code(REQUEST_TEMPLATE, Set("Code")),
    beside_code(REQUEST_TEMPLATE, CODE_IS_IN_S3),
    beside_code(LONE_RESPONSE_TEMPLATE, Set("Code")),
    beside_code(LONE_RESPONSE_TEMPLATE, CODE_IS_IN_S3),
    forbids(&["Code"]).when(CODE_IS_IN_S3).help("Keep one.")
        .named("one-code",
            preflight("pf-appsync-res-code-and-s3-location-exclusive pf-appsync-fn-code-and-s3-location-exclusive")
                .says(&["Cannot set both the Code and the CodeS3Location."])),
    one_of("Runtime/RuntimeVersion", &["1.0.0"]).when(Is("Runtime/Name", &["APPSYNC_JS"])).help("Use `1.0.0`.")
        .named("runtime-version",
            preflight("pf-appsync-res-runtime-version-value pf-appsync-fn-runtime-version-value")),
    one_of("ConflictHandler", &["NONE"]).within("SyncConfig").when(Is("ConflictDetection", &["NONE"]))
        .help("Detect conflicts by `VERSION`, or remove the handler.")
        .named("handler-needs-detection", preflight("pf-appsync-res-sync-conflict-detection-none-with-handler \
            pf-appsync-fn-sync-conflict-detection-none-with-handler")),
    requires(&["LambdaConflictHandlerConfig"]).within("SyncConfig").when(Is("ConflictHandler", &["LAMBDA"]))
        .help("Name the function that settles conflicts.")
        .named("conflict-handler-needs-function",
            preflight("pf-appsync-res-sync-conflict-handler-lambda-requires-config \
            pf-appsync-fn-sync-conflict-handler-lambda-requires-config")),
]);

#[rustfmt::skip]
constraints!([RESOLVER], RESOLVERS, [
    range("CachingConfig/Ttl", 1.0, 3600.0).help("Give up to an hour, in seconds.")
        .named("cache-ttl-range", preflight("pf-appsync-res-caching-ttl-range")),
    forbids(&["DataSourceName"]).when(Is("Kind", &["PIPELINE"])).help("Remove it. Each function names its own.")
        .named("pipeline-takes-no-data-source", preflight("pf-appsync-res-pipeline-forbids-data-source")
            .says(&["The Pipeline resolver cannot have datasource."])),
    forbids(&["PipelineConfig/Functions"]).when(Is("Kind", &["UNIT"])).help("Use `PIPELINE`, or remove them.")
        .named("unit-takes-no-functions", preflight("pf-appsync-res-unit-forbids-pipeline-config")),
]);

const fn versioned(template: When) -> Named {
    requires(&["FunctionVersion"])
        .when(template)
        .unless(&["Runtime", "Code", "CodeS3Location"])
        .help("Add `FunctionVersion: '2018-05-29'`.")
        .named(
            "templates-need-version",
            preflight("pf-appsync-fn-vtl-requires-function-version")
                .says(&["The FunctionVersion can not be null to create a function."]),
        )
}

#[rustfmt::skip]
constraints!([FUNCTION], RESOLVERS, [
    one_of("FunctionVersion", &["2018-05-29"]).help("Functions have no other version.")
        .named("function-version", preflight("pf-appsync-fn-function-version-value")),
    versioned(Set("RequestMappingTemplate")),
    versioned(Contains("RequestMappingTemplateS3Location", "s3://")),
]);

coded!(FUNCTION_BY_NAME {
    rule: RESOLVERS,
    name: "function-not-by-name",
    evidence: refused("https://github.com/anomalyco/sst/issues/5312")
        .says(&["The specified functions [{}] must exist before referencing them from a resolver."]),
    help: "Give the function's `FunctionId`, with `Fn::GetAtt`.",
    example: "
          Resources:
            Load: {Type: AWS::AppSync::FunctionConfiguration, Properties: {Name: load}}
        -   Books: {Type: AWS::AppSync::Resolver, Properties: {PipelineConfig: {Functions: [!GetAtt Load.Name]}}}
        +   Books: {Type: AWS::AppSync::Resolver, Properties: {PipelineConfig: {Functions: [!GetAtt Load.FunctionId]}}}
    ",
});

check!(Stack, [RESOLVER], [RESOLVERS], check_pipelines);

fn check_pipelines(cx: &StackCx) {
    let mut names = FxHashSet::default();
    for function in cx.resources_of(FUNCTION) {
        names.insert(function.name);
        names.extend(function.texts("Name").map(|(_, name)| name));
    }
    let is_name = |step: &Value| match cx.target(*step) {
        Some(it) => it.type_name == FUNCTION && matches!(step.attribute(), Some("Name" | "DataSourceName")),
        None => step.text().is_some_and(|text| names.contains(text)),
    };
    for step in cx.resources_of(RESOLVER).flat_map(|it| it.present("PipelineConfig/Functions/*")).filter(is_name) {
        let message = format!("`Functions` takes each function's id, but {} is a name", step.shown());
        cx.report_use(&FUNCTION_BY_NAME, step, message).aws(&[&step.render()]);
    }
}

// Only a warning, since another stack may have added the data source to a live API.
coded!(SOURCE_EXISTS {
    rule: RESOLVERS,
    name: "data-source-exists",
    evidence: preflight(
        "pf-appsync-res-data-source-exists pf-appsync-fn-data-source-exists \
         pf-appsync-ns-integration-data-source-exists"
    ),
    severity: Warning,
    help: "Give the data source's `Name` with `Fn::GetAtt`, which also waits for it.",
    example: "
          Resources:
            Api: {Type: AWS::AppSync::GraphQLApi}
            Books: {Type: AWS::AppSync::DataSource, Properties: {ApiId: !GetAtt Api.ApiId, Name: books}}
        -   List: {Type: AWS::AppSync::Resolver, Properties: {ApiId: !GetAtt Api.ApiId, DataSourceName: library}}
        +   List: {Type: AWS::AppSync::Resolver, Properties: {ApiId: !GetAtt Api.ApiId, DataSourceName: books}}
    ",
});

coded!(BATCHES_NEED_LAMBDA {
    rule: RESOLVERS,
    name: "batches-need-lambda",
    evidence: preflight(
        "pf-appsync-res-max-batch-size-requires-lambda-ds pf-appsync-fn-max-batch-size-requires-lambda-ds"
    ),
    help: "Remove it.",
    example: "
          Resources:
        -   Books: {Type: AWS::AppSync::DataSource, Properties: {Type: NONE}}
        +   Books: {Type: AWS::AppSync::DataSource, Properties: {Type: AWS_LAMBDA}}
        >   List: {Type: AWS::AppSync::Resolver, Properties: {DataSourceName: !GetAtt Books.Name, MaxBatchSize: 10}}
    ",
});

coded!(DIRECT_NEEDS_LAMBDA {
    rule: HANDLER,
    name: "direct-needs-lambda",
    evidence: preflight("pf-appsync-ns-handler-lambda-requires-config")
        .says(&["Handlers with DIRECT behavior must use a Lambda data source."]),
    help: "Use `CODE`, or a Lambda data source.",
    example: "
          Resources:
        -   Feed: {Type: AWS::AppSync::DataSource, Properties: {Type: HTTP}}
        +   Feed: {Type: AWS::AppSync::DataSource, Properties: {Type: AWS_LAMBDA}}
            News:
              Type: AWS::AppSync::ChannelNamespace
              Properties:
        >       HandlerConfigs: {OnPublish: {Behavior: DIRECT, Integration: {DataSourceName: !GetAtt Feed.Name}}}
    ",
});

/// The data sources of a stack, by the index of their API and their name. None where two share both.
struct Sources<'a>(FxHashMap<(usize, &'a str), Option<&'a Resource<'a>>>);

impl<'a> Sources<'a> {
    fn of(cx: &StackCx<'a>) -> Self {
        let mut sources = FxHashMap::default();
        for source in cx.resources_of(SOURCE) {
            if let (Some(api), Some(name)) = (api_of(cx, source), source.get("Name").only().and_then(|it| it.text())) {
                sources.entry((api.index, name)).and_modify(|only| *only = None).or_insert(Some(source));
            }
        }
        Self(sources)
    }

    /// Each `Type` but Lambda that the data source which a value names may have.
    fn other_types(&self, cx: &StackCx<'a>, user: &Resource, name: Value<'a>) -> Vec<Value<'a>> {
        let by_text = || *self.0.get(&(api_of(cx, user)?.index, name.text()?))?;
        let source = cx.target(name).filter(|source| source.type_name == SOURCE).or_else(by_text);
        let types = source.into_iter().flat_map(|source| source.texts("Type"));
        types.filter(|&(_, kind)| kind != "AWS_LAMBDA").map(|(kind, _)| kind).collect()
    }
}

fn api_of<'a>(cx: &StackCx<'a>, part: &Resource) -> Option<&'a Resource<'a>> {
    cx.target(part.get("ApiId").only()?).filter(|api| [API, EVENT_API].contains(&api.type_name))
}

check!(Stack, [RESOLVER, FUNCTION, NAMESPACE], [RESOLVERS, HANDLER], |cx| {
    check_sources_exist(cx);
    check_source_types(cx);
});

fn check_sources_exist(cx: &StackCx) {
    let Some(declared) = names_by_api(cx, &[SOURCE], "ApiId", "Name") else { return };
    let none = Names::of_values(cx, []);
    for user in [RESOLVER, FUNCTION, NAMESPACE].into_iter().flat_map(|type_name| cx.resources_of(type_name)) {
        let Some(api) = api_of(cx, user) else { continue };
        for (value, name) in
            user.texts("DataSourceName").chain(user.texts("HandlerConfigs/*/Integration/DataSourceName"))
        {
            let message = || {
                format!(
                    "`DataSourceName` is {}, but the template gives `{}` no such data source",
                    value.shown(),
                    api.name
                )
            };
            declared.get(&api.index).unwrap_or(&none).require(cx, &SOURCE_EXISTS, (value, name), message);
        }
    }
}

fn check_source_types(cx: &StackCx) {
    let sources = Sources::of(cx);
    let report = |broken, user, setting: Value, name| {
        for kind in sources.other_types(cx, user, name) {
            let (key, value) = (setting.name, setting.shown());
            let message = format!("`{key}` is {value}, which needs a Lambda data source, not one of {}", kind.shown());
            cx.report_use(broken, setting, message).given(name).given(kind).aws(&[]);
        }
    };
    for user in cx.resources_of(RESOLVER).chain(cx.resources_of(FUNCTION)) {
        for (size, _) in user.numbers("MaxBatchSize").filter(|&(_, size)| size > 0.0) {
            for name in user.present("DataSourceName") {
                report(&BATCHES_NEED_LAMBDA, user, size, name);
            }
        }
    }
    for namespace in cx.resources_of(NAMESPACE) {
        for handler in namespace.present("HandlerConfigs/*") {
            for direct in handler.at("Behavior").into_iter().filter(|behavior| behavior.is("DIRECT")) {
                for name in handler.present("Integration/DataSourceName") {
                    report(&DIRECT_NEEDS_LAMBDA, namespace, direct, name);
                }
            }
        }
    }
}
