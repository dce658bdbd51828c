//! What rotates a secret, and when.

use super::{ROTATION, SCHEDULE, SECRET};
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Evidence, coded};
use crate::eval::Resource;
use crate::rules::api::requirement::left_out;
use crate::rules::{Cx, check, constraints};

const HOSTED: Evidence = preflight("pf-secretsmanager-hosted-rotation");
const SUPERUSER: &[&str] = &["MasterSecretArn", "SuperuserSecretArn"];
/// One that names no strategy is reported as that.
const KNOWN_ENGINE: &str =
    "(?!.+(Single|Multi)User$).*|(Db2|MariaDB|MongoDB|MySQL|Oracle|PostgreSQL|Redshift|SQLServer)(Single|Multi)User";
const LEAST_HOURS: u32 = 4;
const HOURS_A_DAY: u32 = 24;

#[rustfmt::skip]
constraints!([SCHEDULE], ROTATION, [
    matches("HostedRotationLambda/RotationType", ".+(Single|Multi)User", "end in `SingleUser` or `MultiUser`")
        .help("Name the engine and the strategy, as in `PostgreSQLSingleUser`.").named("hosted-type-form", HOSTED),
    matches("HostedRotationLambda/RotationType", KNOWN_ENGINE, "name an engine that the transform is known to have")
        .broken_by("PostgresSingleUser").warns()
        .help("Use `Db2`, `MariaDB`, `MongoDB`, `MySQL`, `Oracle`, `PostgreSQL`, `Redshift` or `SQLServer`.")
        .named("hosted-engine-exists", HOSTED),
    forbids(SUPERUSER).within("HostedRotationLambda").when(Contains("RotationType", "SingleUser"))
        .help("Remove it, or use a `MultiUser` type.").named("superuser-needs-multi-user", HOSTED),
    exclusive(SUPERUSER).within("HostedRotationLambda").when(Contains("RotationType", "MultiUser"))
        .named("one-superuser", HOSTED),
]);

coded!(HAS_FUNCTION {
    rule: ROTATION,
    name: "needs-function",
    evidence: preflight("pf-secretsmanager-rotation-lambda")
        .says(&["No Lambda rotation function ARN is associated with this secret."]),
    help: "Add one. Only a secret that another service manages is rotated without a function.",
    example: "
          Resources:
            Login: {Type: AWS::SecretsManager::Secret}
            Rotation:
              Type: AWS::SecretsManager::RotationSchedule
              Properties:
        >       SecretId: !Ref Login
        +       RotationLambdaARN: !ImportValue rotator
    ",
});

coded!(EXPRESSION {
    rule: ROTATION,
    name: "schedule-form",
    evidence: preflight("pf-secretsmanager-rotation-rules"),
    help: "Write it as `rate(12 hours)`, `rate(30 days)` or `cron(0 2 ? * SUN *)`.",
    example: "
          Type: AWS::SecretsManager::RotationSchedule
        - Properties: {RotationRules: {ScheduleExpression: rate(1 hour)}}
        + Properties: {RotationRules: {ScheduleExpression: rate(4 hours)}}
    ",
});

coded!(WINDOW {
    rule: ROTATION,
    name: "window-fits-schedule",
    evidence: preflight("pf-secretsmanager-rotation-rules"),
    help: "Shorten it: a window ends before the next one starts, and by midnight UTC.",
    example: "
          Type: AWS::SecretsManager::RotationSchedule
        - Properties: {RotationRules: {ScheduleExpression: rate(4 hours), Duration: 6h}}
        + Properties: {RotationRules: {ScheduleExpression: rate(4 hours), Duration: 2h}}
    ",
});

check!(Resource, [SCHEDULE], [ROTATION], |cx, schedule| {
    check_function(cx, schedule);
    check_expression(cx, schedule);
});

fn check_function(cx: &Cx, schedule: &Resource) {
    let rotators = ["RotationLambdaARN", "HostedRotationLambda", "ExternalSecretRotationRoleArn"];
    // A secret with a `Type` is rotated by the partner that the type names.
    for (id, secret) in cx.targets(schedule, "SecretId", SECRET).into_iter().filter(|(_, it)| it.lacks("Type")) {
        let message = format!(
            "`{}` needs `RotationLambdaARN` or `HostedRotationLambda` to rotate `{}`",
            schedule.name, secret.name
        );
        cx.report_use(&HAS_FUNCTION, id, message).only_if(left_out(cx, schedule, &rotators));
    }
}

fn check_expression(cx: &Cx, schedule: &Resource) {
    for (expression, text) in schedule.texts("RotationRules/ScheduleExpression").filter(|(_, it)| !it.is_empty()) {
        let longest = match longest_window(&text.trim().to_ascii_lowercase()) {
            Ok(hours) => hours,
            Err(wanted) => {
                let message = format!("`ScheduleExpression` is {}, but must {wanted}", expression.shown());
                cx.report(&EXPRESSION, expression, message);
                continue;
            }
        };
        for (duration, text) in schedule.texts("RotationRules/Duration") {
            // One of more than a day is reported as that.
            let hours = text.strip_suffix('h').and_then(|it| it.parse::<u32>().ok()).filter(|&it| it <= HOURS_A_DAY);
            if hours.is_some_and(|hours| hours > longest) {
                let message =
                    format!("`Duration` is {}, but {} leaves {longest}h", duration.shown(), expression.shown());
                cx.report(&WINDOW, duration, message).given(expression);
            }
        }
    }
}

/// How many hours a window may last under an expression in lower case, or else what the expression must do.
fn longest_window(expression: &str) -> Result<u32, &'static str> {
    const FORM: &str = "be a `rate(…)` in hours or days, or a `cron(…)` of six fields";
    let (kind, body) = expression.strip_suffix(')').and_then(|it| it.split_once('(')).ok_or(FORM)?;
    let fields: Vec<_> = body.split_whitespace().collect();
    match (kind.trim(), &fields[..]) {
        ("rate", &[number, "hour" | "hours"]) => {
            number.parse().ok().filter(|it| (LEAST_HOURS..HOURS_A_DAY).contains(it)).ok_or("give 4 to 23 hours")
        }
        ("rate", &[number, "day" | "days"]) => {
            if matches!(number.parse::<u32>(), Ok(1..=1_000)) {
                Ok(HOURS_A_DAY)
            } else {
                Err("give 1 to 1,000 days")
            }
        }
        ("cron", &[minutes, hours, day, _, weekday, year]) => {
            if minutes.parse::<u32>() != Ok(0) {
                Err("have 0 as its minutes")
            } else if year != "*" {
                Err("have `*` as its year")
            } else if (day == "?") == (weekday == "?") {
                Err("have `?` as exactly one of its two days")
            } else if is_too_frequent(hours) {
                Err("leave 4 hours or more between rotations")
            } else {
                Ok(hours.parse::<u32>().ok().filter(|&it| it < HOURS_A_DAY).map_or(HOURS_A_DAY, |it| HOURS_A_DAY - it))
            }
        }
        _ => Err(FORM),
    }
}

fn is_too_frequent(hours: &str) -> bool {
    if let Some((_, step)) = hours.split_once('/') {
        return step.parse::<u32>().is_ok_and(|step| step < LEAST_HOURS);
    }
    let mut listed: Vec<u32> = hours.split(',').filter_map(|hour| hour.parse().ok()).collect();
    listed.sort_unstable();
    hours == "*" || listed.windows(2).any(|pair| (1..LEAST_HOURS).contains(&(pair[1] - pair[0])))
}
