//! Alarms on other alarms.

use crate::eval::Part;
use crate::report::rule;
use crate::rules::{check, constraints};

const COMPOSITE: &str = "AWS::CloudWatch::CompositeAlarm";

rule!(RULE {
    id: "cloudwatch-composite-alarm",
    summary: "A composite alarm's rule or suppressor is not well formed.",
    explanation: "The rule must not start or end in white space, which a YAML block leaves there. A suppressor needs both of its periods.",
    cure: "Open the block with `>-`, and give a suppressor its two periods in seconds.",
    sources: &["https://docs.aws.amazon.com/AmazonCloudWatch/latest/APIReference/API_PutCompositeAlarm.html"],
    example: r#"
          Resources:
            Down:
              Type: AWS::CloudWatch::CompositeAlarm
              Properties:
        -       AlarmRule: "ALARM(errors) OR ALARM(latency)\n"
        +       AlarmRule: "ALARM(errors) OR ALARM(latency)"
    "#,
});

constraints!(
    [COMPOSITE],
    RULE,
    [requires(&["ActionsSuppressorWaitPeriod", "ActionsSuppressorExtensionPeriod"])
        .when(Set("ActionsSuppressor"))
        .help("Give it in seconds, such as 60.")]
);

check!(Resource, [COMPOSITE], [RULE], |cx, alarm| {
    for rule in alarm.present("AlarmRule") {
        let starts = matches!(rule.parts().next(), Some(Part::Known(text)) if text.starts_with(char::is_whitespace));
        let ends = matches!(rule.parts().last(), Some(Part::Known(text)) if text.ends_with(char::is_whitespace));
        if starts || ends {
            let message = format!("`AlarmRule` {} white space", if starts { "starts with" } else { "ends in" });
            cx.report(&RULE, rule, message)
                .help("Remove it. A YAML block drops its last line break if it opens with `>-`.");
        }
    }
});
