//! Runtimes that Lambda has retired, or is about to.

use super::FUNCTION;
use crate::eval::Resource;
use crate::registry::Runtime;
use crate::report::{Patch, Rule, rule};
use crate::rules::{Cx, check};

const RUNTIMES: &str = "https://docs.aws.amazon.com/lambda/latest/dg/lambda-runtimes.html";

rule!(RETIRED {
    id: "lambda-runtime-retired",
    category: Lifecycle,
    summary: "Lambda no longer creates functions with this runtime.",
    explanation: "Some time after a runtime is deprecated, Lambda refuses new functions that use it, and later still it refuses updates to those that exist.",
    cure: "Move the function to a supported runtime.",
    aws_errors: &["The runtime parameter of {} is no longer supported for creating or updating AWS Lambda functions."],
    cfn_lint: &["E2531", "E2533"],
    sources: &[RUNTIMES],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
        -       Runtime: python3.6
        +       Runtime: python3.14
    ",
});

rule!(DEPRECATED {
    id: "lambda-runtime-deprecated",
    category: Lifecycle,
    severity: Warning,
    summary: "A function's runtime is deprecated.",
    explanation: "It gets no more security patches, and Lambda has named the day from which it refuses new functions that use it.",
    cure: "Move the function to a supported runtime.",
    cfn_lint: &["W2531"],
    sources: &[RUNTIMES],
    example: "
          Resources:
            Worker:
              Type: AWS::Lambda::Function
              Properties:
                Role: arn:aws:iam::111122223333:role/worker
                Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
                Handler: worker.run
        -       Runtime: python3.9
        +       Runtime: python3.14
          === request.yaml
          as_of: 2026-06-01
    ",
});

check!(Resource, [FUNCTION], [RETIRED, DEPRECATED], check_runtime);

fn check_runtime(cx: &Cx, function: &Resource) {
    for (value, name) in function.texts("Runtime") {
        let Some(runtime) = Runtime::find(name) else { continue };
        let Some((rule, state)) = state(runtime, cx) else { continue };
        let mut finding = cx.report(rule, value, format!("the runtime `{name}` {state}"));
        finding.help(rule.cure).aws(&[name]);
        if let Some(successor) = runtime.successor {
            let patch = Patch::rename(cx.files(), finding.span, name, successor);
            finding.help(format!("Test the code on `{successor}`, and move to it.")).fix(patch);
        }
    }
}

fn state(runtime: &Runtime, cx: &Cx) -> Option<(&'static Rule, String)> {
    let since = runtime.deprecated;
    Some(match (runtime.create_blocked, runtime.update_blocked) {
        (_, Some(day)) if day <= cx.as_of => {
            (&RETIRED, format!("is retired: Lambda has neither created nor updated functions with it since {day}"))
        }
        (Some(day), _) if day <= cx.as_of => {
            (&RETIRED, format!("is retired: Lambda has created no function with it since {day}"))
        }
        _ if cx.as_of < since => return None,
        (Some(day), _) => {
            (&DEPRECATED, format!("was deprecated on {since}, and is refused for new functions from {day}"))
        }
        (None, _) => (&DEPRECATED, format!("was deprecated on {since}")),
    })
}
