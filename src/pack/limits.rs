//! The regions and resource types to which a pack limits its stacks.

use super::document::no_such;
use crate::catalogue::rule;
use crate::diagnostic::REGIONS;
use crate::registry::{Region, Registry};
use crate::rules::{StackCx, check};
use crate::words::{all_of, any_of, quote};

rule!(pub REGION_NOT_ALLOWED {
    id: "region-not-allowed",
    constraint: ("listed", documented("the pack's own `regions`")),
    category: Policy,
    summary: "The stack is deployed in a region that the pack does not allow.",
    explanation: "A pack's `regions` lists where its stacks may run, as a service control policy or a rule on data residency would. A pack without that list allows every region.",
    cure: "Deploy in one of the pack's regions, or ask its owners to add this one.",
    options: &[RuleOption { name: "allow", summary: "The allowed regions, which a pack's `regions` sets.", default: Texts(&["*"]) }],
    example: "
        > Resources:
            Jobs:
              Type: AWS::SQS::Queue
          === request.yaml
        - regions: [us-east-1]
        + regions: [eu-west-1]
          === pack.yaml
          regions: [eu-*]
    ",
});

rule!(pub TYPE_NOT_ALLOWED {
    id: "resource-type-not-allowed",
    constraint: ("listed", documented("the pack's own `resource_types`")),
    category: Policy,
    summary: "A resource has a type that the pack does not allow.",
    explanation: "A pack's `resource_types` lists what its stacks may and may not create. It also holds for the resources that a transform generates. A pack without it allows every type.",
    cure: "Use a type that the pack allows, or ask its owners for an exception.",
    options: &[
        RuleOption { name: "allow", summary: "The allowed types, which a pack's `resource_types.allow` sets.", default: Texts(&["*"]) },
        RuleOption { name: "deny", summary: "The types that are not allowed even so, which `resource_types.deny` sets.", default: Texts(&[]) },
    ],
    example: "
          Resources:
            Deployers:
        -     Type: AWS::IAM::User
        +     Type: AWS::IAM::Group
          === pack.yaml
          resource_types:
            deny: [AWS::IAM::User]
    ",
});

check!(Stack, [], [REGION_NOT_ALLOWED], limit_region);
check!(Stack, [], [TYPE_NOT_ALLOWED], limit_types);

/// A nested stack is where its parent is, which is one mistake.
fn limit_region(cx: &StackCx) {
    let allowed = cx.policy.texts(REGION_NOT_ALLOWED.rule, "allow");
    let Some(section) = cx.template.written.entry("Resources") else { return };
    if cx.is_nested {
        return;
    }
    match cx.region() {
        Some(region) if !matches_any(allowed, region.name()) => {
            cx.report_at(
                &REGION_NOT_ALLOWED,
                section.key_span,
                cx.stack.guard,
                format!("the pack does not allow stacks in {REGIONS}"),
            )
            .help(format!("Deploy in {}.", any_of(allowed)));
        }
        None if !cx.registry.regions().all(|region| matches_any(allowed, region.name())) => {
            cx.session
                .sink
                .unchecked(section.key_span, "the pack allows only some regions, and this deployment names none");
        }
        _ => {}
    }
}

fn limit_types(cx: &StackCx) {
    let [allowed, denied] = ["allow", "deny"].map(|option| cx.policy.texts(TYPE_NOT_ALLOWED.rule, option));
    for (index, resource) in cx.template.resources.iter().enumerate() {
        let help = match resource.type_name {
            "" => continue,
            name if matches_any(denied, name) => {
                "Use another type, or ask the pack's owners for an exception.".to_owned()
            }
            name if !matches_any(allowed, name) => format!("It allows only {}.", all_of(allowed)),
            _ => continue,
        };
        let message =
            format!("the pack does not allow {}, the type of {}", quote(resource.type_name), quote(resource.name));
        cx.report_at(&TYPE_NOT_ALLOWED, resource.type_span, cx.stack.exists(index), message).help(help);
    }
}

/// Says what is wrong with a pattern in a pack file.
pub type Check = fn(&'static Registry, &str) -> Result<(), String>;

pub fn check_region(registry: &'static Registry, pattern: &str) -> Result<(), String> {
    let names = || registry.regions().map(Region::name);
    if names().any(|name| matches(pattern, name)) { Ok(()) } else { Err(no_such("region", pattern, names())) }
}

/// A slip in `deny` would allow the type in silence. Only AWS's own types can be known.
pub fn check_type(registry: &'static Registry, pattern: &str) -> Result<(), String> {
    if pattern.starts_with("AWS::Serverless::") {
        return Err(
            "types are judged after transforms, so name those that SAM generates, such as `AWS::Lambda::*`".to_owned()
        );
    }
    let is_foreign = !pattern.to_ascii_uppercase().starts_with("AWS:");
    if is_foreign || registry.type_names().any(|name| matches(pattern, name)) {
        return Ok(());
    }
    Err(no_such("resource type", pattern, registry.type_names()))
}

fn matches_any(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

fn matches(pattern: &str, name: &str) -> bool {
    crate::words::wildcard::matches(pattern, name, u8::eq)
}
