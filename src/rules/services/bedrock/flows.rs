//! Flows: their nodes, and the connections between them.

use rustc_hash::FxHashMap;

use crate::catalogue::{coded, rule};
use crate::eval::{Choice, Data, Resource, Unknown, Value};
use crate::rules::api::clash::{Claims, clashes};
use crate::rules::api::document;
use crate::rules::api::names::Names;
use crate::rules::{Cx, check, constraints, requirements};
use crate::words::quote;

const FLOW: &str = "AWS::Bedrock::Flow";
/// The types of node that have something to configure, each under a key of its own name.
const CONFIGURED_TYPES: [&str; 11] = [
    "Agent",
    "Condition",
    "InlineCode",
    "KnowledgeBase",
    "LambdaFunction",
    "Lex",
    "Loop",
    "LoopController",
    "Prompt",
    "Retrieval",
    "Storage",
];

/// What a connection may name on the node at one of its ends.
struct Port {
    noun: &'static str,
    end: &'static str,
    used_at: &'static str,
    declared_at: &'static str,
}

const TARGET_INPUT: &str = "Configuration/Data/TargetInput";
const CONDITION_NAMES: &str = "Configuration/Condition/Conditions/*/Name";
const PORTS: [Port; 3] = [
    Port { noun: "output", end: "Source", used_at: "Configuration/Data/SourceOutput", declared_at: "Outputs/*/Name" },
    Port { noun: "input", end: "Target", used_at: TARGET_INPUT, declared_at: "Inputs/*/Name" },
    Port {
        noun: "condition",
        end: "Source",
        used_at: "Configuration/Conditional/Condition",
        declared_at: CONDITION_NAMES,
    },
];

rule!(GRAPH {
    id: "bedrock-flow",
    constraint: ("connected-node-exists", preflight("pf-bedrock-flow-connection-nodes")),
    summary: "A flow's nodes and connections do not make a flow that Bedrock can prepare.",
    explanation: "CloudFormation prepares a flow as it creates it. A flow has one `Input` node, and each connection joins an output or a condition of one node to another node.",
    cure: "Use the names that the nodes declare.",
    example: "
          Resources:
            Echo:
              Type: AWS::Bedrock::Flow
              Properties:
                Name: echo
                ExecutionRoleArn: !ImportValue role
                Definition:
                  Nodes:
                    - {Name: Start, Type: Input, Outputs: [{Name: document, Type: String}]}
                    - {Name: Finish, Type: Output, Inputs: [{Name: document, Type: String, Expression: $.data}]}
                  Connections:
                    - Name: Straight
                      Type: Data
                      Source: Start
        -             Target: End
        +             Target: Finish
                      Configuration: {Data: {SourceOutput: document, TargetInput: document}}
    ",
});

#[rustfmt::skip]
constraints!([FLOW], GRAPH, [
    exclusive(&["Definition", "DefinitionString", "DefinitionS3Location"]).help("Keep one of them.")
        .named("one-definition", preflight("pf-bedrock-flow-definition-source")
            .says(&["you can only specify one of Definition, DefinitionString or DefinitionS3Location"])),
]);

#[rustfmt::skip]
requirements!(DEFINITION, GRAPH, "{Echo: {Type: AWS::Bedrock::Flow, Properties: {Definition: {HERE: 1}}}}", [
    unique("Nodes/*/Name").help("Rename one of the nodes.")
        .named("node-names-differ", preflight("pf-bedrock-flow-node-name-unique")),
    unique("Connections/*/Name").help("Rename one of the connections.")
        .named("connection-names-differ", preflight("pf-bedrock-flow-connection-name-unique")),
    includes("Nodes/*/Type", &["Input"]).when(Set("Nodes")).help("Add the node at which the flow starts.")
        .named("needs-input-node", preflight("pf-bedrock-flow-input-node")
            .says(&["The flow is missing a required Flow Input node"])),
    at_most_of(1, "Nodes/*/Type", &["Input"]).help("Keep one `Input` node.")
        .named("one-input-node", preflight("pf-bedrock-flow-input-node")),
    one_of("Outputs/*/Name", &["document"]).within("Nodes/*").when(Is("Type", &["Input"]))
        .help("An `Input` node has one output, which is called `document`.")
        .named("input-node-gives-document", preflight("pf-bedrock-flow-input-node-output")),
    matches("Nodes/*/Inputs/*/Expression", r"\$\.data([.\[].*)?|\$\{.*", "start with `$.data`")
        .help("Write `$.data` for the whole input, or `$.data.key` for a part of it.")
        .named("input-expression", preflight("pf-bedrock-flow-input-expression")
            .says(&["Expression must start with $.data"])),
    includes("Conditions/*/Name", &["default"]).within("Nodes/*/Configuration/Condition")
        .help("Add a condition called `default`, with no `Expression`.")
        .named("needs-default-condition", preflight("pf-bedrock-flow-condition-default")),
    unique("Conditions/*/Name").within("Nodes/*/Configuration/Condition").help("Rename one of the conditions.")
        .named("condition-names-differ", preflight("pf-bedrock-flow-condition-unique")),
    unique("Conditions/*/Expression").within("Nodes/*/Configuration/Condition").help("Keep one of the conditions.")
        .named("condition-expressions-differ", preflight("pf-bedrock-flow-condition-unique")),
]);

coded!(IS_JSON {
    rule: GRAPH,
    name: "definition-is-json",
    evidence: preflight("pf-bedrock-flow-definition-string-json")
        .says(&["Could not parse DefinitionString to valid flow resource definition"]),
    help: "Write it as a JSON object, or as a map under `Definition`.",
    example: "
          Type: AWS::Bedrock::Flow
        - Properties: {DefinitionString: 'Nodes: []'}
        + Properties: {DefinitionString: '{}'}
    ",
});

coded!(IS_CONFIGURED {
    rule: GRAPH,
    name: "node-is-configured",
    evidence: preflight("pf-bedrock-flow-node-configuration"),
    help: "Give `Configuration` the key that is named after the node's `Type`.",
    example: "
          Type: AWS::Bedrock::Flow
        - Properties: {Definition: {Nodes: [{Type: Prompt}]}}
        + Properties: {Definition: {Nodes: [{Type: Prompt, Configuration: {Prompt: {}}}]}}
    ",
});

coded!(PORT_EXISTS {
    rule: GRAPH,
    name: "connected-port-exists",
    evidence: preflight("pf-bedrock-flow-connection-ports pf-bedrock-flow-connection-condition"),
    example: "
          Type: AWS::Bedrock::Flow
          Properties:
            Definition:
              Nodes: [{Name: Start, Outputs: [{Name: document}]}]
        -     Connections: [{Source: Start, Configuration: {Data: {SourceOutput: text}}}]
        +     Connections: [{Source: Start, Configuration: {Data: {SourceOutput: document}}}]
    ",
});

coded!(FED_ONCE {
    rule: GRAPH,
    name: "input-is-fed-once",
    evidence: preflight("pf-bedrock-flow-input-single-connection"),
    help: "Keep one connection, or give the node another input.",
    example: "
          Type: AWS::Bedrock::Flow
          Properties:
            Definition:
              Connections:
                - {Target: Finish, Configuration: {Data: {TargetInput: document}}}
        -       - {Target: Finish, Configuration: {Data: {TargetInput: document}}}
    ",
});

check!(Resource, [FLOW], [GRAPH, document::JSON_SYNTAX], check_flow);

fn check_flow(cx: &Cx, flow: &Resource) {
    for definition in flow.present("Definition") {
        check_definition(cx, definition);
    }
    for written in flow.present("DefinitionString") {
        // A substitution may stand where JSON takes no text.
        if written.holds("${") && !flow.lacks("DefinitionSubstitutions") {
            check_definition(cx, document::read(cx, written));
        } else if written.known_start().trim_start().starts_with(|first: char| first != '{') {
            cx.report(&IS_JSON, written, "`DefinitionString` is not a JSON object");
        } else {
            check_definition(cx, document::read_checked(cx, written));
        }
    }
}

/// A copy in which each text that holds a `${…}` is unknown, since `DefinitionSubstitutions` may change it.
fn hide_placeholders<'v>(cx: &'v Cx, value: Value<'v>) -> Value<'v> {
    let arena = cx.session.arena;
    let all = |choices: &[Choice<'v>]| {
        &*arena.alloc_slice_fill_iter(choices.iter().map(|choice| choice.map(arena, |it| hide_placeholders(cx, it))))
    };
    value.with(match value.data {
        _ if !cx.session.charge(size_of::<Choice>()) => Data::OPAQUE,
        Data::List(items) => Data::List(all(items)),
        Data::Map { members, is_open } => Data::Map { members: all(members), is_open },
        _ if value.holds("${") => Data::Unknown(&Unknown::STRING),
        _ => return value,
    })
}

fn check_definition(cx: &Cx, definition: Value) {
    DEFINITION.check(cx, &hide_placeholders(cx, definition));
    for node in definition.present("Nodes/*") {
        check_configuration(cx, node);
    }
    let connections = definition.present("Connections/*");
    let inputs = connections.iter().map(|connection| Claims::at(cx, connection, &["Target", TARGET_INPUT]));
    for clash in clashes(cx, inputs) {
        clash.report(cx, &FED_ONCE, format!("two connections feed the input {} of one node", clash.value.shown()));
    }
    if !definition.lacks("Nodes") {
        check_ends(cx, definition, &connections);
    }
}

fn check_configuration(cx: &Cx, node: Value) {
    for (kind, name) in node.texts("Type").filter(|(_, name)| CONFIGURED_TYPES.contains(name)) {
        for lacking in node.at("Configuration").iter().flat_map(|configuration| configuration.absent(name)) {
            let message = format!("a node of the `Type` `{name}` needs `Configuration.{name}`");
            cx.report_use(&IS_CONFIGURED, kind, message).given(lacking);
        }
    }
}

fn check_ends(cx: &Cx, definition: Value, connections: &[Value]) {
    let names = definition.at("Nodes/*/Name");
    if names.iter().any(|name| name.holds("${")) {
        return;
    }
    let nodes = Names::of_values(cx, names);
    for connection in connections {
        for (end, name) in connection.texts("Source").chain(connection.texts("Target")) {
            if !name.contains("${") {
                let message = || format!("`{}` is {}, but no node has that name", end.name, end.shown());
                nodes.require(cx, &GRAPH, (end, name), message);
            }
        }
    }
    for port in &PORTS {
        check_ports(cx, definition, connections, port);
    }
}

fn check_ports(cx: &Cx, definition: Value, connections: &[Value], port: &Port) {
    let mut by_node: FxHashMap<&str, Vec<Value>> = FxHashMap::default();
    for node in definition.present("Nodes/*") {
        // A `Condition` node without its conditions is reported as that.
        let is_unconfigured =
            node.lacks("Configuration/Condition") && node.texts("Type").any(|(_, it)| it == "Condition");
        if is_unconfigured && port.declared_at == CONDITION_NAMES {
            continue;
        }
        for (_, name) in node.texts("Name") {
            let ports = node.at(port.declared_at).into_iter().map(|port| hide_placeholders(cx, port));
            by_node.entry(name).or_default().extend(ports);
        }
    }
    let declared: FxHashMap<_, _> =
        by_node.into_iter().map(|(node, ports)| (node, Names::of_values(cx, ports))).collect();
    for connection in connections {
        for (end, node) in connection.texts(port.end) {
            let Some(ports) = declared.get(node) else { continue };
            for (used, name) in connection.texts(port.used_at).filter(|(_, name)| !name.contains("${")) {
                let message =
                    || format!("`{}` is {}, but {} has no such {}", used.name, used.shown(), quote(node), port.noun);
                if let Some(mut finding) = ports.require(cx, &PORT_EXISTS, (used, name), message) {
                    finding.given(end);
                }
            }
        }
    }
}
