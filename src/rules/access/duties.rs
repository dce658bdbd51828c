//! Whether a role may do what its user's settings need, and may do so by the time that the user is created.

use super::Duty;
use crate::catalogue::{coded, rule};
use crate::eval::{Data, Part, Resource, Value};
use crate::rules::api::arn::arn_service;
use crate::rules::iam::grants::{Allowance, ROLE, RoleGrants};
use crate::rules::iam::one_or_many;
use crate::rules::order::{BEFORE_GRANT, require_first};
use crate::rules::services::{function_duties, function_of, state_machine_duties};
use crate::rules::{Cx, StackCx, check};

rule!(pub NOT_ALLOWED {
    id: "role-cannot-do-its-work",
    constraint: ("allows-action", UNPROVEN),
    category: Iam,
    severity: Warning,
    summary: "A role may not do what the template has it do.",
    explanation: "All the role's policies are in the template, and none allows the action on this resource. Unless a policy is attached elsewhere, each attempt is denied.",
    cure: "Allow the action on that resource in one of the role's policies.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
            Reports: {Type: AWS::SQS::Queue}
            Timer:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
                  Version: '2012-10-17'
                  Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: scheduler.amazonaws.com}}]
                Policies:
                  - PolicyName: send
                    PolicyDocument:
                      Version: '2012-10-17'
        -             Statement: [{Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Jobs.Arn}]
        +             Statement: [{Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Reports.Arn}]
            Nightly:
              Type: AWS::Scheduler::Schedule
              Properties:
                ScheduleExpression: rate(1 day)
                FlexibleTimeWindow: {Mode: 'OFF'}
        >       Target: {Arn: !GetAtt Reports.Arn, RoleArn: !GetAtt Timer.Arn}
    ",
});

coded!(BEFORE_ROLE_POLICY {
    rule: BEFORE_GRANT,
    name: "waits-for-role-policy",
    evidence: refused("https://github.com/BIBSYSDEV/nva-publication-api/commit/e17a9e7cd"),
    example: "
          Resources:
            Runner: {Type: AWS::IAM::Role}
            Joining:
              Type: AWS::IAM::Policy
              Properties: {Roles: [!Ref Runner], PolicyDocument: {Statement: {Effect: Allow, Action: 'ec2:*', Resource: '*'}}}
            Worker:
              Type: AWS::Lambda::Function
        +     DependsOn: Joining
        >     Properties: {Role: !GetAtt Runner.Arn, VpcConfig: {SubnetIds: [!ImportValue subnet]}}
    ",
});

/// By the service of a target, the action that sends to it.
const SENDING: [(&str, &str); 7] = [
    ("codebuild", "codebuild:StartBuild"),
    ("events", "events:PutEvents"),
    ("kinesis", "kinesis:PutRecord"),
    ("lambda", "lambda:InvokeFunction"),
    ("sns", "sns:Publish"),
    ("sqs", "sqs:SendMessage"),
    ("states", "states:StartExecution"),
];

/// Types whose own policies may let a role in, which its policies then need not.
const OWN_POLICIES: [(&str, &str); 5] = [
    ("events:", "AWS::Events::EventBusPolicy"),
    ("kinesis:", "AWS::Kinesis::ResourcePolicy"),
    ("sns:", "AWS::SNS::TopicPolicy"),
    ("sqs:", "AWS::SQS::QueuePolicy"),
    ("sqs:", "AWS::SQS::QueueInlinePolicy"),
];

/// When a service first uses the role for a duty.
#[derive(Clone, Copy, PartialEq)]
enum Tried {
    /// At creation too, but a Lambda rule reports a role that lacks the action altogether.
    ByLambda,
    AtCreation,
    Later,
}

/// The duties of a rule's or a schedule's role: to send to each target.
fn target_duties<'a>(cx: &StackCx<'a>) -> Vec<Duty<'a>> {
    let mut duties = Vec::new();
    for (type_name, path) in [("AWS::Events::Rule", "Targets/*"), ("AWS::Scheduler::Schedule", "Target")] {
        for (user, target) in
            cx.resources_of(type_name).flat_map(|it| it.present(path).into_iter().map(move |at| (it, at)))
        {
            for setting in target.present("Arn") {
                let is_plain = cx.target(setting).is_some_and(|it| it.type_name != "AWS::Events::ApiDestination");
                let sending = SENDING.iter().filter(|(service, _)| is_plain && arn_service(&setting) == Some(service));
                duties.extend(
                    sending.flat_map(|(_, action)| Duty::of(cx, (user, setting), action, (&target, "RoleArn"))),
                );
            }
        }
    }
    duties
}

/// Step Functions tries a role's access to its log when the state machine is created.
fn logging_duties<'a>(cx: &StackCx<'a>) -> Vec<Duty<'a>> {
    let mut duties = Vec::new();
    for machine in cx.resources_of("AWS::StepFunctions::StateMachine") {
        for level in machine.present("LoggingConfiguration/Level").into_iter().filter(|level| !level.is("OFF")) {
            duties.extend(Duty::of(cx, (machine, level), "logs:CreateLogDelivery", (machine, "RoleArn")));
        }
    }
    duties
}

check!(Stack, [ROLE], [NOT_ALLOWED, BEFORE_GRANT], check_duties);

fn check_duties(cx: &StackCx) {
    let all = [
        (Tried::ByLambda, function_duties(cx)),
        (Tried::AtCreation, logging_duties(cx)),
        (Tried::Later, target_duties(cx)),
        (Tried::Later, state_machine_duties(cx)),
    ];
    let mut grants = std::cell::LazyCell::new(|| RoleGrants::of(cx));
    let duties = all.into_iter().flat_map(|(tried, duties)| duties.into_iter().map(move |it| (tried, it)));
    for (tried, duty) in cx.session.budget.until_stopped(duties) {
        let Duty { user, setting, action, arn, role } = duty;
        let Some(allowances) = grants.allowing(role, action) else { continue };
        // A function joins subnets, but the action is on its network interfaces.
        let object = if action.starts_with("ec2:") { None } else { function_of(cx, setting).or(cx.target(setting)) };
        let covers = |(_, statement): &&Allowance| object.is_none_or(|object| may_cover(cx, statement, object));
        let covering: Vec<_> = allowances.iter().filter(covers).copied().collect();
        if may_have_own_policy(cx, action) {
            continue;
        }
        if !covering.is_empty() && tried != Tried::Later {
            let purpose = format!("allows its role `{action}`");
            require_first(cx, &BEFORE_ROLE_POLICY, (user, setting), &covering, &purpose);
        } else if covering.is_empty() && !(allowances.is_empty() && tried == Tried::ByLambda) {
            let on = object.map(|object| format!(" on `{}`", object.name)).unwrap_or_default();
            let message = format!("`{}` needs `{action}`{on}, but no policy of `{}` allows that", user.name, role.name);
            cx.report_use(&NOT_ALLOWED, setting, message).given(arn);
        }
    }
}

/// False only if each of the statement's resources is another one of the stack.
fn may_cover(cx: &Cx, statement: &Value, object: &Resource) -> bool {
    let is_another = |listed: Value| match listed.parts().next() {
        Some(Part::Hole(start)) => {
            let start = listed.with(Data::Unknown(start));
            let named = function_of(cx, start).or(cx.target(start));
            arn_service(&start).is_some() && named.is_some_and(|named| named.index != object.index)
        }
        _ => false,
    };
    statement.lacks("Resource") || !one_or_many(statement.get("Resource")).all(is_another)
}

fn may_have_own_policy(cx: &StackCx, action: &str) -> bool {
    let names_an_arn = |permission: &Resource| permission.at("Principal").iter().any(|it| it.may_start_with("arn:"));
    let lets_roles_in = |policy: &Resource| {
        let statements = policy.at("PolicyDocument/Statement").into_iter().flat_map(one_or_many);
        statements.flat_map(|it| it.at("Principal/AWS")).any(|principal| !principal.is_absent())
            || policy.lacks("PolicyDocument")
    };
    if action.starts_with("lambda:") {
        return cx.resources_of("AWS::Lambda::Permission").any(names_an_arn);
    }
    let types = OWN_POLICIES.iter().filter(|(service, _)| action.starts_with(service));
    cx.session.charge(cx.template.resources.len())
        && types.flat_map(|(_, name)| cx.resources_of(name)).any(lets_roles_in)
}
