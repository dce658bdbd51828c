//! What a job may have on Fargate, on EC2 and on managed instances.

use super::{JOB, REGISTER_JOB, is_among};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Evidence, coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::requirement::When;
use crate::rules::services::ecs::memory_for;
use crate::rules::{Cx, check, constraints};

const FARGATE: When = When::Is("PlatformCapabilities/*", &["FARGATE"]);
const MANAGED_INSTANCES: When = When::Is("PlatformCapabilities/*", &["MANAGED_INSTANCES"]);
const EC2: When = When::Is("PlatformCapabilities/*", &["EC2"]);
const EC2_BY_DEFAULT: When = When::Unset("PlatformCapabilities");
const WINDOWS: When = When::StartsWith("ContainerProperties/RuntimePlatform/OperatingSystemFamily", "WINDOWS_");

const CONTAINER: &str = "ContainerProperties";
const ASKED: &str = "ContainerProperties/ResourceRequirements/*";
const TASK: &str = "EcsProperties/TaskProperties/*";

rule!(PLATFORM {
    id: "batch-job-platform",
    summary: "A job definition has a setting that its platform refuses, or lacks one that it needs.",
    explanation: "A job runs on one platform, which is EC2 unless `PlatformCapabilities` names another. Fargate needs \
        an execution role and gives no access to the host. Only Fargate has fractions of a vCPU.",
    cure: "Change the setting as the message says, or change `PlatformCapabilities`.",
    sources: &[REGISTER_JOB],
    example: "
          Resources:
            Report:
              Type: AWS::Batch::JobDefinition
              Properties:
                Type: container
                PlatformCapabilities: [FARGATE]
        >       ContainerProperties:
                  Image: busybox
        +         ExecutionRoleArn: !ImportValue execution-role
                  ResourceRequirements: [{Type: VCPU, Value: '0.25'}, {Type: MEMORY, Value: '512'}]
    ",
});

const NO_ROLE: Evidence = preflight("pf-batch-fargate-execution-role pf-batch-jd-ecs-fargate-execution-role")
    .says(&["executionRoleArn is required for Fargate jobs."]);
const HOST_SETTING: Evidence = preflight(
    "pf-batch-jd-fargate-linux-devices pf-batch-jd-fargate-max-swap pf-batch-jd-fargate-shared-memory-size \
    pf-batch-jd-fargate-swappiness pf-batch-jd-fargate-tmpfs",
)
.says(&["linuxParameter.{} is not allowed for Fargate."]);
const FARGATE_SETTING: Evidence =
    preflight("pf-batch-jd-fargate-platform-config-on-ec2 pf-batch-jd-runtime-platform-ec2-only")
        .says(&["{} not applicable for EC2."]);
const FRACTION: Evidence =
    preflight("pf-batch-jd-resource-requirements-vcpu-min").says(&["vCPU must be at least 1, got {}."]);

const FOR_FARGATE: &[&str] = &["FargatePlatformConfiguration", "RuntimePlatform"];

#[rustfmt::skip]
constraints!([JOB], PLATFORM, [
    items("PlatformCapabilities", 0, 1).help("Write a job definition for each platform.")
        .named("one-platform", preflight("pf-batch-jd-platform-capabilities-single")
            .says(&["Exactly 1 capability must be provided."])),

    requires(&["ExecutionRoleArn"]).within(CONTAINER).when_root(FARGATE).named("fargate-needs-execution-role", NO_ROLE),
    requires(&["ExecutionRoleArn"]).within(TASK).when_root(FARGATE).named("fargate-needs-execution-role", NO_ROLE),
    none_of("Type", &["multinode"]).when(FARGATE)
        .named("fargate-has-one-node", preflight("pf-batch-fargate-multinode")
            .says(&["Fargate does not support MNP jobs"])),
    forbids(&["Devices", "MaxSwap", "SharedMemorySize", "Swappiness", "Tmpfs"])
        .within("ContainerProperties/LinuxParameters").when_root(FARGATE)
        .named("fargate-linux-parameters", HOST_SETTING),
    forbids(&["Ulimits"]).within(CONTAINER).when_root(FARGATE)
        .named("fargate-has-no-ulimits", preflight("pf-batch-jd-fargate-ulimits")
            .says(&["ulimits is not applicable for Fargate."])),
    none_of("Privileged", TRUE).within(CONTAINER).when_root(FARGATE)
        .named("fargate-is-not-privileged", preflight("pf-batch-jd-fargate-privileged")),
    forbids(&["Volumes/*/Host/SourcePath"]).within(CONTAINER).when_root(FARGATE)
        .named("fargate-has-no-host-path", preflight("pf-batch-jd-fargate-volume-host-source-path")
            .says(&["host.sourcePath should not be set for volumes in Fargate."])),
    none_of("Type", &["GPU"]).within(ASKED).when_root(FARGATE)
        .named("fargate-has-no-gpu", preflight("pf-batch-jd-resource-requirements-gpu-not-fargate")
            .says(&["GPU is not applicable for Fargate."])),
    one_of("LogConfiguration/LogDriver", &["awslogs", "splunk", "awsfirelens"]).within(CONTAINER).when_root(FARGATE)
        .aws_quotes_value()
        .named("fargate-log-driver", preflight("pf-batch-jd-fargate-log-driver")
            .says(&["Log driver for Fargate is not valid: {}"])),
    range("EphemeralStorage/SizeInGiB", 21.0, 200.0).within(CONTAINER).when_root(FARGATE)
        .named("fargate-storage-range", preflight("pf-batch-jd-fargate-ephemeral-storage-range")
            .says(&["Ephemeral storage for Fargate tasks can be only between range 21 GiB to 200 GiB"])),
    none_of("FargatePlatformConfiguration/PlatformVersion", &["1.0.0", "1.1.0", "1.2.0", "1.3.0"])
        .within(CONTAINER).when(Set("Volumes/*/EfsVolumeConfiguration")).aws_quotes_value()
        .help("Use `1.4.0` or `LATEST`.")
        .named("efs-platform-version", preflight("pf-batch-jd-fargate-efs-platform-version")
            .says(&["EFS is supported for Fargate platform versions 1.4.0 or later, provided {}"])),

    one_of("RuntimePlatform/CpuArchitecture", &["X86_64", "ARM64"]).within(CONTAINER)
        .named("architecture-values", preflight("pf-batch-jd-runtime-platform-cpu-arch-value")),
    matches("RuntimePlatform/OperatingSystemFamily", "(?i)LINUX|WINDOWS_SERVER_.+",
            "be `LINUX` or a Windows Server, such as `WINDOWS_SERVER_2022_CORE`").within(CONTAINER)
        .named("system-values", preflight("pf-batch-jd-runtime-platform-os-family-value")),
    none_of("RuntimePlatform/CpuArchitecture", &["ARM64"]).within(CONTAINER).when_root(WINDOWS)
        .named("windows-is-x86", preflight("pf-batch-jd-runtime-platform-windows-x86")
            .says(&["Windows supported only by X86_64 cpuArchitecture"])),
    range("Value", 1.0, f64::MAX).within(ASKED).when(Is("Type", &["VCPU"])).when_root(WINDOWS).aws_quotes_value()
        .named("windows-needs-whole-vcpu", preflight("pf-batch-jd-runtime-platform-windows-vcpu-min")
            .says(&["vCPU must be at least 1 for Windows Job definition, got {}."])),

    forbids(FOR_FARGATE).within(CONTAINER).when_root(EC2).named("ec2-has-no-fargate-settings", FARGATE_SETTING),
    forbids(FOR_FARGATE).within(CONTAINER).when_root(EC2_BY_DEFAULT)
        .named("ec2-has-no-fargate-settings", FARGATE_SETTING),
    range("Value", 1.0, f64::MAX).within(ASKED).when(Is("Type", &["VCPU"])).when_root(EC2).aws_quotes_value()
        .named("ec2-needs-whole-vcpu", FRACTION),
    range("Value", 1.0, f64::MAX).within(ASKED).when(Is("Type", &["VCPU"])).when_root(EC2_BY_DEFAULT).aws_quotes_value()
        .named("ec2-needs-whole-vcpu", FRACTION),

    forbids(&["NodeProperties"]).when(MANAGED_INSTANCES)
        .named("managed-instances-have-one-node", preflight("pf-batch-jd-mi-no-multinode")
            .says(&["MANAGED_INSTANCES does not support MNP jobs"])),
    forbids(&[CONTAINER]).when(MANAGED_INSTANCES).help("Describe the container in `EcsProperties`.")
        .named("managed-instances-run-tasks", preflight("pf-batch-jd-mi-requires-ecs-properties")
            .says(&["Cannot use ECS containerProperties for MANAGED_INSTANCES"])),
    one_of("RuntimePlatform/OperatingSystemFamily", &["LINUX"]).within(TASK).when_root(MANAGED_INSTANCES)
        .aws_quotes_value()
        .named("managed-instances-run-linux", preflight("pf-batch-jd-mi-os-family-linux")
            .says(&["runtimePlatform for MANAGED_INSTANCES only supports LINUX operatingSystemFamily, provided {}."])),
]);

coded!(FARGATE_SIZE {
    rule: PLATFORM,
    name: "fargate-size",
    evidence: preflight("pf-batch-fargate-cpu-memory").says(&["Fargate resource requirements ({}) not valid."]),
    help: "Choose a pair that Fargate offers, such as 0.25 and 512, or 1 and 2048.",
    example: "
          Type: AWS::Batch::JobDefinition
          Properties:
            PlatformCapabilities: [FARGATE]
            ContainerProperties:
        -     ResourceRequirements: [{Type: VCPU, Value: '1'}, {Type: MEMORY, Value: '1024'}]
        +     ResourceRequirements: [{Type: VCPU, Value: '1'}, {Type: MEMORY, Value: '2048'}]
    ",
});

check!(Resource, [JOB], [PLATFORM], check_fargate_size);

/// The alternatives of what the container asks for of one type.
fn amounts<'a>(cx: &Cx, job: &Value<'a>, kind: &str) -> Vec<(Value<'a>, f64)> {
    const MOST: usize = 64;
    let mut found = Vec::new();
    for asked in job.present(ASKED) {
        let kinds = asked.present("Type");
        let is_kind = cx.guards().any(kinds.iter().filter(|it| is_among(it, &[kind])).map(|it| it.guard));
        found.extend(asked.numbers("Value").map(|(value, number)| (cx.narrow(value, is_kind), number)));
    }
    found.retain(|(value, _)| value.guard.is_possible());
    found.truncate(MOST);
    found
}

fn check_fargate_size(cx: &Cx, job: &Resource) {
    let fargate = cx.guards().any(FARGATE.witnesses(cx, job).iter().map(|value| value.guard));
    if !fargate.is_possible() {
        return;
    }
    let (processors, memories) = (amounts(cx, job, "VCPU"), amounts(cx, job, "MEMORY"));
    // Nobody expects every pair from two menus of sizes to work.
    let is_from_menus = processors.len() > 2 && memories.len() > 2;
    for (cpu, vcpus) in processors {
        if memory_for(vcpus * 1_024.0, 0.0).is_none() {
            let message = format!("`VCPU` is {vcpus}, but Fargate offers 0.25, 0.5, 1, 2, 4, 8, 16 or 32");
            cx.report(&FARGATE_SIZE, cpu, message).only_if(fargate);
        }
        if is_from_menus {
            continue;
        }
        for &(memory, mebibytes) in &memories {
            if let Some((false, offered)) = memory_for(vcpus * 1_024.0, mebibytes / 1_024.0) {
                let message =
                    format!("`MEMORY` is {mebibytes}, but on Fargate a `VCPU` of {vcpus} goes with {offered}");
                cx.report(&FARGATE_SIZE, memory, message).given(cpu).only_if(fargate);
            }
        }
    }
}
