//! What the transform makes.

use indoc::indoc;

use super::*;

#[test]
fn globals_merge_maps_extend_lists_and_yield_to_the_resource() {
    let root = expanded(indoc! {"
        Transform: AWS::Serverless-2016-10-31
        Globals:
          Function:
            {Runtime: python3.13, Handler: app.run, Timeout: 9, MemorySize: 256, Layers: [a], Architectures: [arm64],
             Environment: {Variables: {A: one, B: two}}}
        Resources:
          Worker:
            Type: AWS::Serverless::Function
            IgnoreGlobals: [MemorySize]
            Properties:
              {CodeUri: src/, Timeout: null, Layers: [b], Architectures: [x86_64], Environment: {Variables: {B: three}}}
    "});
    let properties = &root["Resources"]["Worker"]["Properties"];
    assert_eq!(properties["Environment"]["Variables"], json!({"A": "one", "B": "three"}));
    assert_eq!((&properties["Layers"], &properties["Architectures"]), (&json!(["a", "b"]), &json!(["x86_64"])));
    assert!(["Timeout", "MemorySize"].iter().all(|key| properties.get(key).is_none()));
    assert!(root.get("Globals").is_none());
}

#[test]
fn dotted_names_become_the_generated_ids() {
    let root = expanded(indoc! {"
        Resources:
          Worker:
            Type: AWS::Serverless::Function
            Properties:
              AutoPublishAlias: blue-1
              Events: {Browse: {Type: Api, Properties: {Path: /, Method: get}}}
        Outputs:
          Alias: {Value: !Ref Worker.Alias}
          Url: {Value: !Sub '${ServerlessRestApi}/${ServerlessRestApi.Stage}/${!Worker.Alias}/${Worker.Arn}'}
          Pinned: {Value: !GetAtt Worker.Version.FunctionArn}
          Spelled: {Value: !Ref WorkerVersion0123456789}
    "});
    assert_eq!(
        ids(&root),
        "ServerlessRestApi ServerlessRestApiDeployment# ServerlessRestApiProdStage Worker WorkerAliasblueD1 \
         WorkerBrowsePermissionProd WorkerRole WorkerVersion#"
    );
    let value = |name| &root["Outputs"][name]["Value"];
    assert_eq!(value("Alias")["Ref"], "WorkerAliasblueD1");
    assert_eq!(
        value("Url")["Fn::Sub"],
        "${ServerlessRestApi}/${ServerlessRestApiProdStage}/${!Worker.Alias}/${Worker.Arn}"
    );
    let version = value("Spelled")["Ref"].as_str().unwrap();
    assert_eq!(root["Resources"][version]["Type"], "AWS::Lambda::Version");
    assert_eq!(value("Pinned")["Fn::GetAtt"], json!([version, "FunctionArn"]));
}

#[test]
fn a_bucket_keeps_its_own_notifications_and_waits_for_the_permission() {
    let root = expanded(indoc! {"
        Resources:
          Uploads:
            Type: AWS::S3::Bucket
            DependsOn: Scanner
            Properties: {NotificationConfiguration: {LambdaConfigurations: [{Event: own}]}}
          Scanner:
            Type: AWS::Serverless::Function
            Properties:
              Events: {Arrived: {Type: S3, Properties: {Bucket: !Ref Uploads, Events: [made, made]}}}
    "});
    let bucket = &root["Resources"]["Uploads"];
    assert_eq!(bucket["DependsOn"], json!(["Scanner", "ScannerArrivedPermission"]));
    assert_eq!(
        bucket["Properties"]["NotificationConfiguration"]["LambdaConfigurations"],
        json!([{"Function": {"Fn::GetAtt": ["Scanner", "Arn"]}, "Event": "made"}, {"Event": "own"}])
    );
}

#[test]
fn the_implicit_api_exists_when_any_of_its_functions_does() {
    let function = |n| {
        format!(
            "  F{n}:\n    Type: AWS::Serverless::Function\n    Condition: C{n}\n    \
             Properties: {{Events: {{E: {{Type: HttpApi, Properties: {{Path: /{n}, Method: get}}}}}}}}\n"
        )
    };
    let conditions: String = (0..11).map(|n| format!("  C{n}: !Equals [a, b]\n")).collect();
    let root = expanded(&format!("Conditions:\n{conditions}Resources:\n{}", (0..11).map(function).collect::<String>()));
    assert_eq!(root["Resources"]["ServerlessHttpApiApiGatewayDefaultStage"]["Condition"], "ServerlessHttpApiCondition");
    let either = &root["Conditions"]["ServerlessHttpApiCondition"]["Fn::Or"];
    assert_eq!((either[0]["Fn::Or"].as_array().unwrap().len(), &either[1]), (10, &json!({"Condition": "C10"})));
}

#[test]
fn a_role_is_generated_only_where_none_is_given() {
    let root = expanded(indoc! {"
        Conditions: {HasRole: !Equals [a, b]}
        Resources:
          Given: {Type: AWS::Serverless::Function, Properties: {Role: arn}}
          Maybe: {Type: AWS::Serverless::Function, Properties: {Role: !If [HasRole, arn, !Ref AWS::NoValue]}}
    "});
    assert_eq!(ids(&root), "Given Maybe MaybeRole");
    assert_eq!(root["Resources"]["MaybeRole"]["Condition"], "NOTHasRole");
    assert_eq!(
        root["Resources"]["Maybe"]["Properties"]["Role"]["Fn::If"][2],
        json!({"Fn::GetAtt": ["MaybeRole", "Arn"]})
    );
}

#[test]
fn a_dependency_on_a_connector_moves_to_what_it_makes() {
    let root = expanded(indoc! {"
        Resources:
          Inbox: {Type: AWS::SQS::Queue}
          Ledger: {Type: AWS::Serverless::SimpleTable}
          Later: {Type: AWS::SNS::Topic, DependsOn: WorkerUses}
          Worker:
            Type: AWS::Serverless::Function
            Connectors:
              Uses: {Properties: {Destination: [{Id: Inbox}, {Id: Ledger}], Permissions: [Write]}}
    "});
    assert_eq!(
        root["Resources"]["Later"]["DependsOn"],
        json!(["WorkerUsesPolicyDestination0", "WorkerUsesPolicyDestination1"])
    );
    assert!(root["Resources"]["WorkerUsesPolicyDestination1"].to_string().contains(r#"{"Ref":"WorkerRole"}"#));
    assert!(root["Resources"]["Worker"].get("Connectors").is_none());
}

#[test]
fn apis_share_a_usage_plan_and_a_zone() {
    let api = |name| {
        format!(
            "  {name}:\n    Type: AWS::Serverless::Api\n    Properties:\n      StageName: v1\n      \
             Auth: {{UsagePlan: {{CreateUsagePlan: SHARED}}}}\n      \
             Domain: {{DomainName: {name}.example.com, CertificateArn: arn, Route53: {{HostedZoneId: Z1}}}}\n"
        )
    };
    let root = expanded(&format!("Resources:\n{}{}", api("A"), api("B")));
    assert_eq!(
        ids(&root),
        "A ABasePathMapping ADeployment# ApiGatewayDomainName# ApiGatewayDomainName# Av1Stage B BBasePathMapping \
         BDeployment# Bv1Stage RecordSetGroup# ServerlessApiKey ServerlessUsagePlan ServerlessUsagePlanKey"
    );
    assert_eq!(root["Resources"]["ServerlessUsagePlan"]["Properties"]["ApiStages"][1]["Stage"]["Ref"], "Bv1Stage");
}

#[test]
fn graphql_and_websocket_apis_have_their_parts() {
    let root = expanded(indoc! {"
        Resources:
          Chat:
            Type: AWS::Serverless::WebSocketApi
            Properties: {RouteSelectionExpression: x, Routes: {$connect: {FunctionArn: arn}}}
          Shop:
            Type: AWS::Serverless::GraphQLApi
            Properties:
              Auth: {Type: AWS_IAM}
              SchemaUri: schema.graphql
              Logging: false
              DataSources: {Lambda: {Stock: {FunctionArn: arn}}}
              Functions: {count: {DataSource: Stock, CodeUri: count.js, Runtime: {Name: APPSYNC_JS, Version: 1.0.0}}}
              Resolvers: {Query: {stock: {Pipeline: [count]}}}
    "});
    assert_eq!(
        ids(&root),
        "Chat ChatConnectIntegration ChatConnectPermission ChatConnectRoute ChatDefaultStage Shop ShopQuerystock \
         ShopSchema ShopStockLambdaDataSource ShopStockLambdaDataSourceRole \
         ShopStockLambdaDataSourceToLambdaConnectorPolicy Shopcount"
    );
}

#[test]
fn packaging_supplies_local_code_and_built_images() {
    let root = expanded(indoc! {"
        Resources:
          Child: {Type: AWS::Serverless::Application, Properties: {Location: child.yaml}}
          Image:
            Type: AWS::Serverless::Function
            IgnoreGlobals: '*'
            Metadata: {Dockerfile: Dockerfile}
            Properties: {PackageType: Image}
    "});
    assert_eq!(root["Resources"]["Child"]["Properties"]["TemplateURL"], "child.yaml");
    assert_eq!(root["Resources"]["Image"]["Metadata"]["Dockerfile"], "Dockerfile");
}

#[test]
fn globals_times_resources_is_bounded() {
    let layers = vec!["a"; 200].join(", ");
    let functions: String = (0..200).map(|n| format!("  F{n}: {{Type: AWS::Serverless::Function}}\n")).collect();
    let text = format!(
        "Transform: AWS::Serverless-2016-10-31\nGlobals: {{Function: {{Layers: [{layers}]}}}}\nResources:\n{functions}"
    );
    let budget = Budget::new(Limits { expanded_nodes: 20_000, ..Limits::default() });
    assert!(matches!(try_run(&text, &budget), Err(Refusal::Limit { limit: "expanded_nodes", .. })));
}
