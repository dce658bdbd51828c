//! The processors and hosts that instances run on.

use super::INSTANCE;
use super::instances::{IMAGE, LAUNCH_SETTINGS};
use crate::catalogue::{Severity, coded};
use crate::eval::{Operation, Resource, Source, Unknown};
use crate::rules::{StackCx, check, constraints};
use crate::template::DefaultValue;

#[rustfmt::skip]
constraints!([INSTANCE], LAUNCH_SETTINGS, [
    range("CpuOptions/ThreadsPerCore", 1.0, 2.0).help("Give 1 to turn multithreading off, or else 2.")
        .named("thread-count-range", preflight("pf-ec2-cpu-options-combination")),
    range("CpuOptions/CoreCount", 1.0, f64::INFINITY).help("Give a number of cores that the instance type offers.")
        .named("core-count-range", preflight("pf-ec2-cpu-options-combination")),
    none_of("Tenancy", &["default", "dedicated"]).when(Set("HostResourceGroupArn")).help("Set `Tenancy: host`.")
        .named("host-group-needs-host", preflight("pf-ec2-host-resource-group-tenancy")
            .says(&["When HostResourceGroupArn is specified, tenancy must be set to 'host'"])),
    matches("InstanceType", r"(?!t\d).*", "not be a burstable type").broken_by("t3.micro")
        .when(Of("PlacementGroupName", "AWS::EC2::PlacementGroup", &Is("Strategy", &["cluster"])))
        .help("Choose a type such as `m5.large`, or a `spread` placement group.")
        .named("cluster-is-not-burstable", preflight("pf-ec2-pg-cluster-burstable")),
]);

coded!(OTHER_ARCHITECTURE {
    rule: IMAGE,
    name: "image-fits-processor",
    evidence: preflight("pf-ec2-instance-ami-arch"),
    help: "Graviton types need an `arm64` image, and the others an `x86_64` one.",
    cfn_lint: &[],
    example: "
          Type: AWS::EC2::Instance
          Properties:
            ImageId: '{{resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-arm64}}'
        -   InstanceType: t3.micro
        +   InstanceType: t4g.micro
    ",
});

check!(Stack, [INSTANCE], [IMAGE], |cx| cx.resources_of(INSTANCE).for_each(|it| check_architecture(cx, it)));

/// Graviton families have a `g` right after their generation. None for a family that is named in another way.
fn is_arm_type(name: &str) -> Option<bool> {
    let family = name.split_once('.')?.0.trim_end_matches("-flex");
    let (line, rest) = family.split_at(family.find(|c: char| c.is_ascii_digit())?);
    let variant = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    if line == "mac" || family.contains('-') { None } else { Some(family == "a1" || variant.starts_with('g')) }
}

/// Whether the key of one of AWS's public parameters names an Arm image.
fn is_arm_image(key: &str) -> Option<bool> {
    let path = key.trim_start_matches("{{resolve:ssm:").strip_prefix("/aws/service/")?;
    let (is_arm, is_x86) = (path.contains("arm64"), path.contains("x86_64") || path.contains("amd64"));
    if is_arm == is_x86 { None } else { Some(is_arm) }
}

/// The default key of the parameter that an image is read through.
fn default_key<'a>(cx: &StackCx<'a>, image: &Unknown) -> Option<&'a str> {
    let Source::Parameter { name, .. } = image.source else { return None };
    let parameter = cx.template.parameters.iter().find(|it| it.name == name && it.ty.is_stored)?;
    if let DefaultValue::Text(key, _) = parameter.default { Some(key) } else { None }
}

fn check_architecture(cx: &StackCx, instance: &Resource) {
    for image in instance.present("ImageId") {
        let Some(unknown) = image.unknown() else { continue };
        let read = unknown.term.filter(|term| matches!(term.operation, Operation::Dynamic | Operation::Stored));
        let keys = match read {
            Some(term) => term.operands.iter().flat_map(|operand| operand.each()).collect(),
            None => vec![image],
        };
        for key in keys {
            let (is_arm, most) = match key.unknown() {
                Some(_) => (default_key(cx, unknown).and_then(is_arm_image), Severity::Warning),
                None => (is_arm_image(&key.known_parts().collect::<String>()), Severity::Error),
            };
            let Some(is_arm) = is_arm else { continue };
            for (kind, _) in instance.texts("InstanceType").filter(|(_, name)| is_arm_type(name) == Some(!is_arm)) {
                // A caller who chooses the type can choose the image too.
                if most == Severity::Warning && kind.origin.is_some() {
                    continue;
                }
                let (ours, theirs) = if is_arm { ("x86", "Arm") } else { ("Arm", "x86") };
                let message =
                    format!("`InstanceType` is {}, an {ours} type, but `ImageId` is for {theirs}", kind.shown());
                cx.report_choice(&OTHER_ARCHITECTURE, kind, message).given(image).only_if(key.guard).at_most(most);
            }
        }
    }
}
