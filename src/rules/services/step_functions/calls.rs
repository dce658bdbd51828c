//! What a state machine's tasks need of its role.

use super::substitutions;
use crate::eval::{Choice, Value};
use crate::rules::StackCx;
use crate::rules::access::Duty;
use crate::rules::api::document;
use crate::rules::services::function_of;

const INVOKE: &str = "lambda:InvokeFunction";

/// Each integration, the argument that names its object, and the action that it takes.
const INTEGRATIONS: [(&str, &str, &str); 7] = [
    (":::dynamodb:getItem", "TableName", "dynamodb:GetItem"),
    (":::dynamodb:putItem", "TableName", "dynamodb:PutItem"),
    (":::dynamodb:updateItem", "TableName", "dynamodb:UpdateItem"),
    (":::lambda:invoke", "FunctionName", INVOKE),
    (":::sns:publish", "TopicArn", "sns:Publish"),
    (":::sqs:sendMessage", "QueueUrl", "sqs:SendMessage"),
    (":::states:startExecution", "StateMachineArn", "states:StartExecution"),
];

pub fn duties<'c>(cx: &'c StackCx) -> Vec<Duty<'c>> {
    let mut duties = Vec::new();
    for machine in cx.resources_of("AWS::StepFunctions::StateMachine") {
        let written = ["Definition", "DefinitionString"].into_iter().flat_map(|key| machine.present(key));
        let mut flows: Vec<_> = written.map(|it| document::read(cx, substitutions::fill(cx, machine, it))).collect();
        while let Some(flow) = flows.pop() {
            for state in flow.present("States/*").into_iter().filter(|state| state.members().is_some()) {
                flows.extend(["Branches/*", "ItemProcessor", "Iterator"].iter().flat_map(|path| state.present(path)));
                for (object, action) in calls(cx, state) {
                    duties.extend(Duty::of(cx, (machine, object), action, (machine, "RoleArn")));
                }
            }
        }
    }
    duties
}

/// The resources of the stack that a task acts on in the machine's own name.
fn calls<'v>(cx: &StackCx, state: Value<'v>) -> Vec<(Value<'v>, &'static str)> {
    if !state.lacks("Credentials") {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for resource in state.present("Resource") {
        if function_of(cx, resource).is_some() {
            calls.push((resource, INVOKE));
        }
        for &(_, argument, action) in INTEGRATIONS.iter().filter(|(name, ..)| resource.holds(name)) {
            let blocks = ["Parameters", "Arguments"].into_iter().flat_map(|key| state.present(key));
            let objects = blocks.flat_map(|block| Choice::each(&block.get(argument)));
            calls.extend(objects.filter(|&object| cx.target(object).is_some()).map(|object| (object, action)));
        }
    }
    calls
}
