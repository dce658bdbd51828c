//! ECS task definitions, services and clusters.

mod containers;
mod fargate;
mod links;
mod load_balancing;
mod services;

use crate::eval::{Guard, Value};
use crate::rules::Cx;

pub(super) const SERVICE: &str = "AWS::ECS::Service";
pub(super) const TASK: &str = "AWS::ECS::TaskDefinition";

const TASK_PARAMETERS: &str =
    "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_definition_parameters.html";
const CREATE_SERVICE: &str = "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CreateService.html";

/// When one of the values at a path is this text.
fn when_is(cx: &Cx, owner: &Value, path: &str, text: &str) -> Guard {
    cx.guards().any(owner.at(path).iter().filter(|value| value.is(text)).map(|value| value.guard))
}

/// When none of the values at a path can be the wanted one. An unknown may be.
fn when_lacks(cx: &Cx, owner: &Value, path: &str, wanted: &Value) -> Guard {
    let may_be = |value: &&Value| {
        !value.is_absent() && value.text().zip(wanted.text()).is_none_or(|(text, wanted)| text == wanted)
    };
    cx.guards().without(owner.guard, cx.guards().any(owner.at(path).iter().filter(may_be).map(|value| value.guard)))
}

#[cfg(test)]
mod tests;
