//! The CPU and memory of tasks and their containers.

use super::fargate::requires_fargate;
use super::{TASK, TASK_PARAMETERS};
use crate::catalogue::{coded, rule};
use crate::eval::{Resource, Value};
use crate::rules::api::requirement::left_out;
use crate::rules::{Cx, check, constraints};

/// A task's `Cpu` in units or its `Memory` in MiB, which may also be written as `1 vCPU` or `2GB`.
fn amounts<'a>(task: &Value<'a>, key: &'static str) -> impl Iterator<Item = (Value<'a>, f64)> + use<'a> {
    task.texts(key).filter_map(|(value, text)| {
        let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let factor = match text[number.len()..].to_ascii_lowercase().as_str() {
            "" => 1.0,
            "vcpu" | "gb" => 1_024.0,
            _ => return None,
        };
        Some((value, number.trim().parse::<f64>().ok()? * factor))
    })
}

/// Whether so many GiB go with so many CPU units, and in words which do. None for a CPU size that is not offered.
pub fn memory_for(cpu: f64, gibibytes: f64) -> Option<(bool, &'static str)> {
    let steps = |least, most, step: f64| (least..=most).contains(&gibibytes) && gibibytes % step == 0.0;
    Some(match cpu {
        256.0 => ([0.5, 1.0, 2.0].contains(&gibibytes), "512, 1024 or 2048"),
        512.0 => (steps(1.0, 4.0, 1.0), "1024 to 4096 in steps of 1024"),
        1_024.0 => (steps(2.0, 8.0, 1.0), "2048 to 8192 in steps of 1024"),
        2_048.0 => (steps(4.0, 16.0, 1.0), "4096 to 16384 in steps of 1024"),
        4_096.0 => (steps(8.0, 30.0, 1.0), "8192 to 30720 in steps of 1024"),
        8_192.0 => (steps(16.0, 60.0, 4.0), "16384 to 61440 in steps of 4096"),
        16_384.0 => (steps(32.0, 120.0, 8.0), "32768 to 122880 in steps of 8192"),
        32_768.0 => ([60.0, 120.0, 244.0].contains(&gibibytes), "61440, 122880 or 249856"),
        _ => return None,
    })
}

rule!(FARGATE_SIZE {
    id: "ecs-fargate-size",
    constraint: (
        "memory-fits-cpu",
        refused("https://github.com/towardsthecloud/aws-cdk-examples/issues/1")
            .says(&["No Fargate configuration exists for given values"])
    ),
    summary: "Fargate offers no task with this CPU and this memory.",
    explanation: "Fargate has fixed CPU sizes, and each goes with a range of memory sizes.",
    cure: "Choose a pair that Fargate offers, such as 256 and 512, or 1024 and 2048.",
    cfn_lint: &["E3047"],
    sources: &["https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task-cpu-memory-error.html"],
    example: "
          Resources:
            Task:
              Type: AWS::ECS::TaskDefinition
              Properties:
                RequiresCompatibilities: [FARGATE]
                NetworkMode: awsvpc
                Cpu: '1024'
        -       Memory: '1024'
        +       Memory: '2048'
                ContainerDefinitions: [{Name: web, Image: nginx}]
    ",
});

coded!(CPU_SIZE {
    rule: FARGATE_SIZE,
    name: "cpu-values",
    evidence: botocore("ecs RegisterTaskDefinitionRequest.memory"),
    help: "Choose 256, 512, 1024, 2048, 4096, 8192, 16384 or 32768.",
    example: "
          Type: AWS::ECS::TaskDefinition
        - Properties: {RequiresCompatibilities: [FARGATE], Cpu: '300'}
        + Properties: {RequiresCompatibilities: [FARGATE], Cpu: '256'}
    ",
});

check!(Resource, [TASK], [FARGATE_SIZE], check_fargate_size);

fn check_fargate_size(cx: &Cx, task: &Resource) {
    let fargate = requires_fargate(cx, task);
    if !fargate.is_possible() {
        return;
    }
    for (cpu, units) in amounts(task, "Cpu") {
        if memory_for(units, 0.0).is_none() {
            cx.report(&CPU_SIZE, cpu, format!("`Cpu` is {}, which is not a size that Fargate offers", cpu.shown()))
                .only_if(fargate);
        }
        // Nobody expects every pair from two menus of sizes to work.
        let is_from_menus = |memory: &Value| is_menu(task, "Cpu") && is_menu(task, memory.name);
        for (memory, mebibytes) in amounts(task, "Memory").filter(|(memory, _)| !is_from_menus(memory)) {
            if let Some((false, offered)) = memory_for(units, mebibytes / 1_024.0) {
                let (shown, cpu_shown) = (memory.shown(), cpu.shown());
                let message = format!("`Memory` is {shown}, but on Fargate a `Cpu` of {cpu_shown} goes with {offered}");
                cx.report(&FARGATE_SIZE, memory, message).given(cpu).only_if(fargate);
            }
        }
    }
}

/// Whether conditions or a parameter choose the value among more than two.
fn is_menu(task: &Value, key: &str) -> bool {
    task.at(key).len() > 2
}

rule!(RESOURCES {
    id: "ecs-container-resources",
    constraint: ("memory-fits-task", preflight("pf-ecs-container-memory-over-task")),
    summary: "A container has no memory setting, or asks for more than its task has.",
    explanation: "Memory is set on the task or on each container. A reservation is at most the limit, and the \
        containers share what the task has.",
    cure: "Raise the task's size, or lower the containers'.",
    sources: &[TASK_PARAMETERS],
    example: "
          Resources:
            Task:
              Type: AWS::ECS::TaskDefinition
              Properties:
                Memory: '512'
                ContainerDefinitions:
        -         - {Name: web, Image: nginx, Memory: 1024}
        +         - {Name: web, Image: nginx, Memory: 512}
    ",
});

const RESERVATION_TEXT: &str = "'memory' must be greater than or equal to 'memoryReservation'";

constraints!(
    [TASK],
    RESOURCES,
    [at_most("MemoryReservation", "Memory")
        .within("ContainerDefinitions/*")
        .when(Above("Memory", 0.0))
        .help("The reservation is the soft limit, and `Memory` the hard one. Swap them, or raise `Memory`.")
        .named("reservation-within-limit", preflight("pf-ecs-container-memory-reservation").says(&[RESERVATION_TEXT]))]
);

coded!(NEEDS_MEMORY {
    rule: RESOURCES,
    name: "needs-memory",
    evidence: preflight("pf-ecs-container-memory-required").says(&[
        "Invalid setting for container '{}'. At least one of 'memory' or 'memoryReservation' must be specified."
    ]),
    help: "Set one of them, or `Memory` on the task.",
    example: "
          Type: AWS::ECS::TaskDefinition
          Properties:
        -   ContainerDefinitions: [{Name: web}]
        +   ContainerDefinitions: [{Name: web, Memory: 512}]
    ",
});

check!(Resource, [TASK], [RESOURCES], check_container_memory);

fn check_container_memory(cx: &Cx, task: &Resource) {
    let containers = task.present("ContainerDefinitions/*");
    let unsized_task = cx.guards().without(left_out(cx, task, &["Memory"]), requires_fargate(cx, task));
    for container in &containers {
        let lacking = cx.guards().and(unsized_task, left_out(cx, container, &["Memory", "MemoryReservation"]));
        if lacking.is_possible() {
            let name = container.get("Name").or_unknown();
            let message = format!("the container {} needs `Memory` or `MemoryReservation`", name.shown());
            cx.report_use(&NEEDS_MEMORY, name, message).only_if(lacking).aws(&[&name.render()]);
        }
    }
}

coded!(RESERVATIONS_FIT {
    rule: RESOURCES,
    name: "reservations-fit-task",
    evidence: botocore("ecs ContainerDefinition.memory"),
    example: "
          Type: AWS::ECS::TaskDefinition
          Properties:
            Memory: '512'
        -   ContainerDefinitions: [{MemoryReservation: 512}, {MemoryReservation: 256}]
        +   ContainerDefinitions: [{MemoryReservation: 256}, {MemoryReservation: 256}]
    ",
});

coded!(CPU_FITS {
    rule: RESOURCES,
    name: "cpu-fits-task",
    evidence: preflight("pf-ecs-fargate-container-cpu-over-task"),
    example: "
          Type: AWS::ECS::TaskDefinition
          Properties:
            Cpu: '256'
        -   ContainerDefinitions: [{Cpu: 256}, {Cpu: 128}]
        +   ContainerDefinitions: [{Cpu: 128}, {Cpu: 128}]
    ",
});

check!(Resource, [TASK], [RESOURCES], check_container_totals);

fn check_container_totals(cx: &Cx, task: &Resource) {
    let containers = task.present("ContainerDefinitions/*");
    let shares = [
        (&RESOURCES, "Memory", "Memory"),
        (&RESERVATIONS_FIT, "MemoryReservation", "Memory"),
        (&CPU_FITS, "Cpu", "Cpu"),
    ];
    for (broken, key, task_key) in shares {
        if is_menu(task, task_key) {
            continue;
        }
        for (limit, most) in amounts(task, task_key) {
            let mut sure_total = 0.0;
            for (value, amount) in containers.iter().flat_map(|container| container.numbers(key)) {
                // Hard limits may add up to more than the task has.
                let is_added = key != "Memory" && sure_total <= most && cx.guards().implies(limit.guard, value.guard);
                if is_added {
                    sure_total += amount;
                }
                let excess = if amount > most {
                    format!("a container's `{key}` is {amount}")
                } else if is_added && sure_total > most {
                    format!("the containers' `{key}` adds up to {sure_total}")
                } else {
                    continue;
                };
                let message = format!("{excess}, but the task's `{task_key}` is only {}", limit.shown());
                cx.report(broken, value, message).given(limit);
            }
        }
    }
}
