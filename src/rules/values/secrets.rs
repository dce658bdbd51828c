//! `NoEcho` values in the places where CloudFormation shows them all the same.

use crate::catalogue::rule;
use crate::rules::{TemplateCx, check};
use crate::template::{Expr, ExprKind};

rule!(SECRET_SHOWN {
    id: "no-echo-shown",
    constraint: ("stays-masked", UNPROVEN),
    category: Parameters,
    severity: Warning,
    summary: "A `NoEcho` parameter is used in an output or in `Metadata`.",
    explanation: "`NoEcho` masks a value in the stack's parameters only. Anyone who may describe the stack can read its outputs and its resources' metadata.",
    cure: "Keep the value in Secrets Manager, and pass on the secret's ARN.",
    cfn_lint: &["W2010"],
    sources: &["https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/parameters-section-structure.html"],
    example: "
          Parameters:
            Token: {Type: String, NoEcho: true}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
        - Outputs:
        -   Token:
        -     Value: !Ref Token
    ",
});

check!(Template, [], [SECRET_SHOWN], |cx| {
    let mut unreported: Vec<_> = cx.template.parameters.iter().map(|parameter| parameter.is_secret).collect();
    if unreported.contains(&true) {
        cx.template.outputs.iter().for_each(|output| visit(cx, &output.value.value, "an output", &mut unreported));
        cx.template
            .resources
            .iter()
            .for_each(|resource| visit(cx, &resource.attributes, "`Metadata`", &mut unreported));
    }
});

/// Reports the first use of each secret. `unreported` has a flag for each parameter.
fn visit(cx: &TemplateCx, expr: &Expr, place: &str, unreported: &mut [bool]) {
    match expr.kind {
        ExprKind::Parameter(index) if std::mem::take(&mut unreported[index]) => {
            let message = format!("`{}` is `NoEcho`, but is not masked in {place}", cx.template.parameters[index].name);
            cx.sink.report(&SECRET_SHOWN, expr.span, message);
        }
        _ => expr.for_each_child(&mut |child| visit(cx, child, place, unreported)),
    }
}
