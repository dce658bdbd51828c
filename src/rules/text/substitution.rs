//! Text that wants an `Fn::Sub` or a `Ref` and has none, and an `Fn::Sub` that has nothing to do.

use rustc_hash::FxHashSet;

use super::lookalikes::{self, LOOKALIKE};
use crate::catalogue::{coded, rule};
use crate::diagnostic::Patch;
use crate::rules::{TemplateCx, check};
use crate::source::{self, Span};
use crate::template::{Expr, ExprKind, Pseudo, rewrite};

/// Each of these properties is a document in which its service fills in `${...}` itself.
const FILLED_BY_SERVICE: [&str; 5] = ["Body", "Definition", "DefinitionString", "TemplateBody", "ZipFile"];

rule!(SUB_NEEDED {
    id: "sub-needed",
    constraint: ("variable-needs-sub", UNPROVEN),
    category: References,
    severity: Warning,
    summary: "A plain string holds `${Name}`, or is the name of a pseudo parameter, and so is passed on as written.",
    explanation: "Only `Fn::Sub` fills in variables, and only `Ref` reads a pseudo parameter.",
    cure: "Put `!Sub` or `!Ref` before the string.",
    cfn_lint: &["E1029", "W1054"],
    example: r#"
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: "Alerts of ${AWS::StackName}"
        +       DisplayName: !Sub "Alerts of ${AWS::StackName}"
    "#,
});

rule!(SUB_NOT_NEEDED {
    id: "sub-not-needed",
    constraint: ("has-variable", UNPROVEN),
    category: Style,
    severity: Info,
    summary: "`Fn::Sub` is given a short text that has no variable.",
    explanation: "It does nothing, unless a variable was meant and is written without its `${ }`.",
    cure: "Remove the `Fn::Sub`, or write the variable as `${Name}`.",
    cfn_lint: &["W1020"],
    example: r#"
          Resources:
            Alerts:
              Type: AWS::SNS::Topic
              Properties:
        -       DisplayName: !Sub "Alerts"
        +       DisplayName: "Alerts"
    "#,
});

check!(Template, [], [SUB_NEEDED, SUB_NOT_NEEDED, LOOKALIKE], check_strings);

fn check_strings(cx: &TemplateCx) {
    let template = cx.template;
    let declared = std::cell::OnceCell::new();
    let is_declared = |name: &str| {
        let names = || {
            template
                .parameters
                .iter()
                .map(|parameter| parameter.name)
                .chain(template.resources.iter().map(|resource| resource.name))
        };
        let declared: &FxHashSet<_> = declared.get_or_init(|| names().collect());
        Pseudo::find(name).is_some() || declared.contains(name.split('.').next().unwrap_or(name))
    };
    template.resources.iter().for_each(|resource| visit(cx, &resource.properties.value, &is_declared));
    let exports = template.outputs.iter().filter_map(|output| output.export.as_ref());
    template
        .outputs
        .iter()
        .map(|output| &output.value)
        .chain(exports)
        .for_each(|member| visit(cx, &member.value, &is_declared));
}

fn visit(cx: &TemplateCx, expr: &Expr, is_declared: &dyn Fn(&str) -> bool) {
    if let ExprKind::Sub((parts, _)) = expr.kind {
        let fixed =
            parts.iter().filter_map(|part| if let ExprKind::Scalar(it) = part.kind { Some(it.text) } else { None });
        let is_script = fixed.clone().any(|text| text.trim_end().contains('\n'));
        cx.budget
            .until_stopped(fixed)
            .for_each(|text| lookalikes::check_fixed(cx, text, expr.span, is_script, is_declared));
    }
    match expr.kind {
        ExprKind::Scalar(scalar) => check_text(cx, scalar.text, expr.span, is_declared),
        ExprKind::Sub(([Expr { kind: ExprKind::Scalar(only), .. }], []))
            if !only.text.contains('\n') && cx.files.text(expr.span).contains("Sub") =>
        {
            cx.sink.report(&SUB_NOT_NEEDED, expr.span, "this `Fn::Sub` has no variable to fill in");
        }
        ExprKind::Sub((_, variables)) => variables.iter().for_each(|variable| visit(cx, variable, is_declared)),
        ExprKind::Map { members, .. } => {
            members
                .iter()
                .filter(|member| !FILLED_BY_SERVICE.contains(&member.key))
                .for_each(|member| visit(cx, &member.value, is_declared));
        }
        _ => expr.for_each_child(&mut |child| visit(cx, child, is_declared)),
    }
}

coded!(REF_NEEDED {
    rule: SUB_NEEDED,
    name: "pseudo-parameter-needs-ref",
    evidence: UNPROVEN,
    cfn_lint: &["W1054"],
    example: "
          Type: AWS::SNS::Topic
        - Properties: {DisplayName: AWS::StackName}
        + Properties: {DisplayName: !Ref AWS::StackName}
    ",
});

fn check_text(cx: &TemplateCx, text: &str, span: Span, is_declared: &dyn Fn(&str) -> bool) {
    lookalikes::check_plain(cx, text, span);
    if text.starts_with("AWS::") && Pseudo::find(text).is_some() {
        let patch = Patch::replace("Read it with `Ref`", span, rewrite::call(cx.files, span, "Ref", text));
        cx.sink
            .report(&REF_NEEDED, span, format!("this is the text `{text}`, not its value"))
            .help(format!("Write `!Ref {text}`."))
            .fix(patch);
    }
    if !text.contains('$') {
        return;
    }
    let variables = || source::variables(text).map(|variable| variable.name.unwrap_or_default());
    if let Some(name) = variables().find(|name| is_declared(name)) {
        let patch = if variables().all(is_declared) { rewrite::wrap_in_sub(cx.files, span) } else { None };
        let place = cx.files.narrow(span, &format!("${{{name}}}")).unwrap_or(span);
        cx.sink
            .report(&SUB_NEEDED, place, format!("`${{{name}}}` is not filled in, as this string has no `Fn::Sub`"))
            .cfn_lint(&["E1029"])
            .help("Put `!Sub` before the string.")
            .fix(patch);
    }
}
