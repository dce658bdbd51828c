//! A role's ARN that is made from its name, and so lacks its path.

use super::IDENTIFIERS;
use super::grants::ROLE;
use super::resources::suggest_arn;
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::eval::{Data, Part, Source, Value};
use crate::rules::{Cx, check};
use crate::words::quote;

rule!(pub ROLE_PATH {
    id: "iam-role-path-left-out",
    constraint: ("codebuild-role", reference("AWS::CodeBuild::Project ServiceRole")),
    category: Iam,
    summary: "A role's ARN is made from its name, though the role has a `Path`.",
    explanation: "`Ref` gives only the role's name, while its ARN holds the path too. An ARN that is built from the name, by the template or by CodeBuild, is that of no role.",
    cure: "Use `Fn::GetAtt` with the role's `Arn`.",
    cfn_lint: &["E3050"],
    sources: &[IDENTIFIERS],
    example: r#"
          Resources:
            Builder:
              Type: AWS::IAM::Role
              Properties:
                Path: /ci/
                AssumeRolePolicyDocument:
                  Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: codebuild.amazonaws.com}}]
            Build:
              Type: AWS::CodeBuild::Project
              Properties:
        -       ServiceRole: !Ref Builder
        +       ServiceRole: !GetAtt Builder.Arn
                Artifacts: {Type: CODEPIPELINE}
                Source: {Type: CODEPIPELINE}
                Environment: {Type: LINUX_CONTAINER, ComputeType: BUILD_GENERAL1_SMALL, Image: "aws/codebuild/standard:7.0"}
    "#,
});

coded!(BUILT_ARN {
    rule: ROLE_PATH,
    name: "arn-holds-path",
    evidence: documented(IDENTIFIERS),
    example: "
          Resources:
            Caller: {Type: AWS::IAM::Role, Properties: {Path: /ci/}}
            Runner:
              Type: AWS::IAM::Role
              Properties:
                AssumeRolePolicyDocument:
        -         Statement: {Principal: {AWS: !Sub 'arn:aws:iam::${AWS::AccountId}:role/${Caller}'}}
        +         Statement: {Principal: {AWS: !GetAtt Caller.Arn}}
    ",
});

/// Looks for `:role/${Role}`.
pub(super) fn check_built_role_arn(cx: &Cx, arn: Value, severity: Severity) {
    if let Data::Built([.., Part::Known(before), Part::Hole(last)]) = arn.data
        && before.ends_with(":role/")
    {
        check_role_name(cx, &BUILT_ARN, arn, arn.with(Data::Unknown(last)), severity);
    }
}

check!(Resource, ["AWS::CodeBuild::Project"], [ROLE_PATH], |cx, project| {
    for role in project.at("ServiceRole") {
        check_role_name(cx, &ROLE_PATH, role, role, Severity::Error);
    }
});

fn check_role_name(cx: &Cx, broken: &'static Constraint, used: Value, name: Value, severity: Severity) {
    let is_ref = name.unknown().is_some_and(|it| matches!(it.source, Source::Resource { attribute: None, .. }));
    let Some(role) = cx.target(name).filter(|role| is_ref && role.type_name == ROLE) else { return };
    for (path, text) in role.texts("Path").filter(|&(_, text)| text != "/") {
        let message = format!("`{}` names `{}` without its `Path`, {}", used.name, role.name, quote(text));
        let mut finding = cx.report(broken, used, message);
        finding.given(path).at_most(severity).help(format!("Use `!GetAtt {}.Arn`.", role.name));
        suggest_arn(cx, &mut finding, used);
    }
}
