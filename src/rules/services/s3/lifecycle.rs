//! A bucket's lifecycle rules.

use super::BUCKET;
use crate::catalogue::evidence::preflight;
use crate::catalogue::{Evidence, coded, rule};
use crate::eval::{Guard, Resource, Value};
use crate::rules::api::cases::first_causes;
use crate::rules::api::requirement::{FALSE, Requirement, one_of};
use crate::rules::{Cx, check, constraints};

const RULES: &str = "LifecycleConfiguration/Rules/*";
const TRANSITIONS_GUIDE: &str =
    "https://docs.aws.amazon.com/AmazonS3/latest/userguide/lifecycle-transition-general-considerations.html";

/// The classes in the order in which objects can move through them, each with the days that a rule must leave
/// an object in it.
const CLASSES: [(&str, f64); 6] = [
    ("STANDARD_IA", 30.0),
    ("INTELLIGENT_TIERING", 0.0),
    ("ONEZONE_IA", 30.0),
    ("GLACIER_IR", 90.0),
    ("GLACIER", 90.0),
    ("DEEP_ARCHIVE", 0.0),
];
/// Far more than the classes can fill, and a bound on the pairs that are compared.
const MOST_STEPS: usize = 24;

/// Where a rule says what happens to current objects, and to old versions.
const TIMELINES: [([&str; 2], &[&str]); 2] = [
    (["Transition", "Transitions/*"], &["ExpirationInDays"]),
    (
        ["NoncurrentVersionTransition", "NoncurrentVersionTransitions/*"],
        &["NoncurrentVersionExpirationInDays", "NoncurrentVersionExpiration/NoncurrentDays"],
    ),
];

const EXPIRES_EARLY: &str =
    "'Days' in the Expiration action for filter '{}' must be greater than 'Days' in the Transition action";
const MOVES_BACK: &str = "'Days' in the 'Transition' action for StorageClass '{}' for filter '{}' must be greater than \
    'Days' in the 'Transition' action for StorageClass '{}'";
const MOVES_EARLY: &str =
    "'Days' in the 'Transition' action for StorageClass '{}' for filter '{}' must be {} days more than";

rule!(ORDER {
    id: "s3-lifecycle-order",
    constraint: ("expires-last", preflight("pf-s3-lifecycle-days-order").says(&[EXPIRES_EARLY])),
    summary: "The steps of a lifecycle rule come in an order, or at intervals, that S3 refuses.",
    explanation: "Objects move only to colder classes, and expire after their last move. A rule leaves them 30 days in an infrequent-access class, and 90 in a Glacier class, before it moves them on.",
    cure: "Put the later step further out, or remove the earlier one.",
    sources: &[TRANSITIONS_GUIDE],
    example: "
          Resources:
            Archive:
              Type: AWS::S3::Bucket
              Properties:
                LifecycleConfiguration:
                  Rules:
                    - Status: Enabled
                      Transitions: [{StorageClass: GLACIER, TransitionInDays: 90}]
        -             ExpirationInDays: 30
        +             ExpirationInDays: 365
    ",
});

#[derive(Clone, Copy)]
struct Step<'a> {
    class: Value<'a>,
    /// Its place in [`CLASSES`].
    rank: usize,
    days: Value<'a>,
    day: f64,
    is_for_current: bool,
}

impl Step<'_> {
    fn guard(&self, cx: &Cx) -> Guard {
        cx.guards().and(self.days.guard, self.class.guard)
    }
}

fn steps<'a>(rule: &Value<'a>, paths: [&'a str; 2]) -> Vec<Step<'a>> {
    let is_for_current = paths[0] == "Transition";
    let mut steps = Vec::new();
    for transition in paths.iter().flat_map(|path| rule.present(path)).take(MOST_STEPS) {
        for (class, name) in transition.texts("StorageClass") {
            let Some(rank) = CLASSES.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) else { continue };
            steps.extend(transition.numbers("TransitionInDays").map(|(days, day)| Step {
                class,
                rank,
                days,
                day,
                is_for_current,
            }));
        }
    }
    steps.truncate(MOST_STEPS);
    steps.sort_by_key(|step| step.rank);
    steps
}

check!(Resource, [BUCKET], [ORDER], check_order);

fn check_order(cx: &Cx, bucket: &Resource) {
    for rule in bucket.present(RULES) {
        for (transitions, expirations) in TIMELINES {
            let steps = steps(&rule, transitions);
            for (index, step) in steps.iter().enumerate() {
                check_step(cx, &rule, step, &steps[..index]);
            }
            for (expiry, day) in expirations.iter().flat_map(|path| rule.numbers(path)) {
                check_expiry(cx, &rule, (expiry, day), &steps);
            }
        }
    }
}

fn check_expiry(cx: &Cx, rule: &Value, (expiry, day): (Value, f64), steps: &[Step]) {
    let later = steps.iter().rev().filter(|step| step.day >= day);
    for (step, guard) in first_causes(cx, later.map(|step| (step, step.guard(cx)))) {
        let message = format!(
            "`{}` is {day}, but must be greater than the `TransitionInDays` to {}, which is {}",
            expiry.name,
            step.class.shown(),
            step.day
        );
        let mut finding = cx.report(&ORDER, expiry, message);
        finding.given(step.days).given(step.class).only_if(guard);
        finding.help("Expire the objects later, or remove the transition.");
        if expiry.name == "ExpirationInDays" {
            finding.aws(&[&filter(rule)]);
        }
    }
}

/// As S3's errors show it.
fn filter(rule: &Value) -> String {
    format!("(prefix={})", rule.get("Prefix").or_unknown().render())
}

coded!(CHINA_MINIMUM {
    rule: ORDER,
    name: "infrequent-access-after-30-days",
    evidence: reference("AWS::S3::Bucket Transition.TransitionInDays"),
    severity: Warning,
    help: "Give 30 days or more, or use `INTELLIGENT_TIERING`.",
    example: "
          Type: AWS::S3::Bucket
          Properties:
            LifecycleConfiguration:
              Rules:
                - Transitions:
        -           - {StorageClass: STANDARD_IA, TransitionInDays: 7}
        +           - {StorageClass: STANDARD_IA, TransitionInDays: 30}
          === request.yaml
          regions: [cn-north-1]
    ",
});

fn check_step(cx: &Cx, rule: &Value, step: &Step, warmer: &[Step]) {
    let is_early = |earlier: &&Step| {
        earlier.rank == step.rank || step.day <= earlier.day || step.day < earlier.day + CLASSES[earlier.rank].1
    };
    let both = |earlier: &Step| cx.guards().and(earlier.guard(cx), step.guard(cx));
    let clashes = first_causes(cx, warmer.iter().rev().filter(is_early).map(|earlier| (earlier, both(earlier))));
    for &(earlier, guard) in &clashes {
        report_early(cx, rule, step, earlier, guard);
    }
    // S3 has dropped this minimum, but the reference of the China regions keeps it.
    let is_in_china = cx.environment.partition() == Some("aws-cn");
    let name = CLASSES[step.rank].0;
    if clashes.is_empty() && is_in_china && name.ends_with("_IA") && step.day < 30.0 {
        let message = format!("`TransitionInDays` is {}, and S3 may refuse less than 30 for `{name}`", step.day);
        cx.report(&CHINA_MINIMUM, step.days, message).given(step.class);
    }
}

coded!(CLASS_ONCE {
    rule: ORDER,
    name: "one-transition-per-class",
    evidence: preflight("pf-s3-lifecycle-transition-storage-class-duplicate"),
    help: "Keep one of them.",
    example: "
          Type: AWS::S3::Bucket
          Properties:
            LifecycleConfiguration:
              Rules:
                - Transitions:
                    - {StorageClass: GLACIER, TransitionInDays: 30}
        -           - {StorageClass: GLACIER, TransitionInDays: 365}
    ",
});

coded!(COLDER_LATER {
    rule: ORDER,
    name: "colder-class-comes-later",
    evidence: preflight("pf-s3-lifecycle-transition-waterfall-order").says(&[MOVES_BACK]),
    example: "
          Type: AWS::S3::Bucket
          Properties:
            LifecycleConfiguration:
              Rules:
                - Transitions:
                    - {StorageClass: STANDARD_IA, TransitionInDays: 90}
        -           - {StorageClass: GLACIER, TransitionInDays: 60}
        +           - {StorageClass: GLACIER, TransitionInDays: 120}
    ",
});

coded!(MINIMUM_STAY {
    rule: ORDER,
    name: "minimum-stay",
    evidence: preflight("pf-s3-lifecycle-days-order pf-s3-lifecycle-min-storage-duration-chain").says(&[MOVES_EARLY]),
    example: "
          Type: AWS::S3::Bucket
          Properties:
            LifecycleConfiguration:
              Rules:
                - Transitions:
                    - {StorageClass: STANDARD_IA, TransitionInDays: 30}
        -           - {StorageClass: GLACIER, TransitionInDays: 45}
        +           - {StorageClass: GLACIER, TransitionInDays: 60}
    ",
});

fn report_early(cx: &Cx, rule: &Value, step: &Step, earlier: &Step, guard: Guard) {
    let (name, (other, gap)) = (CLASSES[step.rank].0, CLASSES[earlier.rank]);
    let start = format!("`TransitionInDays` to `{name}` is {}, but must be", step.day);
    let (broken, message, last_part) = if earlier.rank == step.rank {
        (&CLASS_ONCE, format!("the rule has two transitions to the `StorageClass` `{name}`"), None)
    } else if step.day <= earlier.day {
        (
            &COLDER_LATER,
            format!("{start} greater than that to `{other}`, which is {}", earlier.day),
            Some(other.to_owned()),
        )
    } else {
        let message = format!("{start} at least {gap} more than that to `{other}`, which is {}", earlier.day);
        (&MINIMUM_STAY, message, Some(gap.to_string()))
    };
    let mut finding = cx.report(broken, step.days, message);
    finding.given(step.class).given(earlier.days).given(earlier.class).only_if(guard);
    // S3's texts were recorded for current objects, and name their action.
    if step.is_for_current
        && let Some(last_part) = last_part
    {
        finding.aws(&[name, &filter(rule), &last_part]);
    }
}

rule!(pub SETTING {
    id: "s3-lifecycle-setting",
    summary: "A lifecycle rule has a number that S3 does not take, or lacks one that it needs.",
    explanation: "A transition needs a day or a date, and a rule does not mix the two. Versions and uploads expire after 1 day or more, and a rule keeps up to 100 newer versions. A range of sizes must not be empty.",
    cure: "Give a whole number of days, from 1 up.",
    sources: &["https://docs.aws.amazon.com/AmazonS3/latest/API/API_LifecycleRule.html"],
    example: "
          Resources:
            Archive:
              Type: AWS::S3::Bucket
              Properties:
                LifecycleConfiguration:
                  Rules:
                    - Status: Enabled
        -             NoncurrentVersionExpiration: {NoncurrentDays: 0}
        +             NoncurrentVersionExpiration: {NoncurrentDays: 1}
    ",
});

const MOST_DAYS: f64 = i32::MAX as f64;
const MARKER: Requirement =
    one_of("ExpiredObjectDeleteMarker", FALSE).within(RULES).help("Remove delete markers in a rule of their own.");
const MARKER_BESIDE: Evidence = preflight("pf-s3-lifecycle-delete-marker-exclusive");

constraints!(
    [BUCKET],
    SETTING,
    [
        items("LifecycleConfiguration/Rules", 0, 1000)
            .help("Merge some of the rules.")
            .named("rule-count", botocore("s3 PutBucketLifecycleConfiguration")),
        range("NoncurrentVersionExpiration/NoncurrentDays", 1.0, MOST_DAYS)
            .within(RULES)
            .named("noncurrent-days-range", botocore("s3 NoncurrentVersionExpiration.NoncurrentDays")),
        range("NoncurrentVersionExpirationInDays", 1.0, MOST_DAYS)
            .within(RULES)
            .named("noncurrent-days-range", botocore("s3 NoncurrentVersionExpiration.NoncurrentDays")),
        range("AbortIncompleteMultipartUpload/DaysAfterInitiation", 1.0, MOST_DAYS)
            .within(RULES)
            .warns()
            .named("abort-days-range", UNPROVEN),
        range("NoncurrentVersionExpiration/NewerNoncurrentVersions", 0.0, 100.0)
            .within(RULES)
            .help("Keep up to 100 versions.")
            .named("kept-versions-range", botocore("s3 NoncurrentVersionExpiration.NewerNoncurrentVersions")),
        below("ObjectSizeGreaterThan", "ObjectSizeLessThan")
            .within(RULES)
            .help("No object has such a size. Swap the two.")
            .named("size-order", preflight("pf-s3-lifecycle-object-size-order")),
        requires_any(&["TransitionInDays", "TransitionDate"])
            .within("LifecycleConfiguration/Rules/*/Transitions/*")
            .help("Say when the objects move.")
            .warns()
            .named("transition-needs-time", UNPROVEN),
    ]
);

#[rustfmt::skip]
constraints!([BUCKET], SETTING, [
    unique("TagFilters/*/Key").within(RULES)
        .help("An object must have all of a rule's tags. Write one rule for each value.")
        .named("tag-keys-differ", preflight("pf-s3-lifecycle-tag-key-duplicate")),
    MARKER.when(Set("ExpirationInDays")).named("marker-stands-alone", MARKER_BESIDE),
    MARKER.when(Set("ExpirationDate")).unless(&["ExpirationInDays"]).named("marker-stands-alone", MARKER_BESIDE),
    MARKER.when(Set("TagFilters")).unless(&["ExpirationInDays", "ExpirationDate"])
        .named("marker-stands-alone", MARKER_BESIDE),
]);

coded!(ONE_UNIT {
    rule: SETTING,
    name: "days-or-dates",
    evidence: preflight("pf-s3-lifecycle-date-days-mix"),
    help: "Use only days or only dates, or split the rule in two.",
    example: "
          Type: AWS::S3::Bucket
          Properties:
            LifecycleConfiguration:
              Rules:
                - ExpirationInDays: 400
        -         Transitions: [{StorageClass: GLACIER, TransitionDate: '2030-01-01T00:00:00Z'}]
        +         Transitions: [{StorageClass: GLACIER, TransitionInDays: 90}]
    ",
});

check!(Resource, [BUCKET], [SETTING], check_units);

fn check_units(cx: &Cx, bucket: &Resource) {
    const DAYS: [&str; 3] = ["ExpirationInDays", "Transition/TransitionInDays", "Transitions/*/TransitionInDays"];
    const DATES: [&str; 3] = ["ExpirationDate", "Transition/TransitionDate", "Transitions/*/TransitionDate"];
    for rule in bucket.present(RULES) {
        let set = |paths: [&'static str; 3]| paths.into_iter().flat_map(|path| rule.present(path)).take(MOST_STEPS);
        let pairs = set(DATES).flat_map(|date| set(DAYS).map(move |days| (date, days)));
        let mixes = pairs.map(|(date, days)| ((date, days), cx.guards().and(date.guard, days.guard)));
        for ((date, days), guard) in first_causes(cx, mixes) {
            let message =
                format!("`{}` and `{}` cannot be in one rule, which goes by dates or by days", date.name, days.name);
            cx.report_use(&ONE_UNIT, date, message).given(days).only_if(guard).explains(rule);
        }
    }
}
