use serde_json::Value;

use super::reader::{DEPLOYMENT_KEYS, IGNORE_KEYS, KEYS};
use super::{PROJECT_SCHEMA, companions};
use crate::testing::{check, report};
use crate::{File, Report};

const LOCKS_RANGES: &str = "
        === pack.yaml
        rules: {property-range: {locked: true}}";

fn reasons(report: &Report) -> Vec<&str> {
    report.unchecked.iter().map(|note| note.reason.as_str()).collect()
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema: Value = serde_json::from_str(PROJECT_SCHEMA).unwrap();
    let maps = [&schema, &schema["definitions"]["deployment"], &schema["definitions"]["ignore"]];
    for (map, keys) in maps.into_iter().zip([&KEYS[..], &DEPLOYMENT_KEYS, &IGNORE_KEYS]) {
        let described = map["properties"].as_object().unwrap();
        assert!(described.len() == keys.len() && keys.iter().all(|key| described.contains_key(*key)), "{keys:?}");
    }
}

#[test]
fn each_mistake_stands_on_its_line() {
    check(
        "
        Resources:
          Jobs: {Type: AWS::SQS::Queue}
        === .stackvet.yaml
        format: 1
        pack: lax #~ error malformed-project-file: request chooses
        regions: [eu-west-1, eu-wset-2] #~ error malformed-project-file: eu-west-2
        exclude: ['../other', 'a[b'] #~ error malformed-project-file: within #~ error malformed-project-file: a[b
        deployments:
          - template.yaml #~ error malformed-project-file: must be a map
          - {parameters: prod.json} #~ error malformed-project-file: no `template`
          - {template: tempalte.yaml} #~ error malformed-project-file: template.yaml
          - {template: template.yaml, account_id: 12} #~ error malformed-project-file: 12 digits
        ignore:
          - {rule: malformed-project-file, reason: It cannot be silenced.}
          - {rule: unused-parameter} #~ error malformed-project-file: `reason`
          - {rule: unused-parameter, reason: Soon, expires: June} #~ error malformed-project-file: YYYY
        ",
    );
    for (text, words) in [("format: 2", "only format 1"), ("regions: [eu-west-1]", "must start"), ("a: [", "not valid")]
    {
        let found =
            report(&format!("Resources: {{Jobs: {{Type: AWS::SQS::Queue}}}}\n=== .stackvet.yaml\n{text}")).findings;
        assert!(matches!(&found[..], [only] if only.message.contains(words)), "{text}: {found:?}");
    }
}

#[test]
fn a_pack_without_the_rule_lists_a_mistake_as_unchecked() {
    let report = report(
        "
        Resources: {Jobs: {Type: AWS::SQS::Queue}}
        === .stackvet.yaml
        {format: 1, regoins: [eu-west-1]}
        === request.yaml
        pack: baseline@1",
    );
    assert!(report.valid && reasons(&report) == ["the project file has no key `regoins`"]);
}

#[test]
fn what_is_left_out_is_counted_and_stays_under_lock() {
    let fixture = |marker: &str, pack: &str| {
        format!(
            "
        === infra/.stackvet.yaml
        format: 1
        exclude: [legacy]
        ignore: [{{rule: property-range, file: app.yaml, resource: J*, reason: Known}}]
        === infra/app.yaml
        Resources:
          Jobs: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: 901}}}} {marker}
          Mail: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: 902}}}} #~ error property-range
        === infra/legacy/old.yaml
        Resources:
          Old: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: 903}}}} {marker}
          Odd: {{Type: AWS::SQS::Queu}}
        === legacy/other.yaml
        Resources:
          Old: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: 904}}}} #~ error property-range{pack}"
        )
    };
    check(&fixture("", ""));
    check(&fixture("#~ error property-range", LOCKS_RANGES));
    let report = report(&fixture("", ""));
    assert_eq!((report.summary.excluded, report.summary.suppressed), (Some(1), 1));
    assert_eq!(reasons(&report), ["this list leaves out 1 file"]);
}

#[test]
fn harmless_values_and_regions_get_nothing_past_a_lock() {
    let fixture = |marker: &str, pack: &str| {
        format!(
            "
        Parameters:
          Stage: {{Type: String}}
        Conditions:
          IsProd: !Equals [!Ref Stage, prod]
          IsHome: !Equals [!Ref AWS::Region, us-east-1]
        Resources:
          Jobs: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: !If [IsProd, 901, 0]}}}} {marker}
          Mail: {{Type: AWS::SQS::Queue, Properties: {{DelaySeconds: !If [IsHome, 902, 0]}}}} {marker}
        === .stackvet.yaml
        format: 1
        regions: [eu-west-1]
        deployments: [{{template: template.yaml, parameters: {{Stage: dev}}}}]{pack}"
        )
    };
    check(&fixture("", ""));
    check(&fixture("#~ error property-range", LOCKS_RANGES));
}

#[test]
fn a_deployment_takes_files_values_regions_and_capabilities() {
    let fixture = "
        Parameters:
          Delay: {Type: Number}
          Token: {Type: String, NoEcho: true, MaxLength: 3}
        Resources:
          Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Delay, QueueName: !Ref Token}}
          Admins: {Type: AWS::IAM::Group} #~ error missing-capability
        === env/prod.json
        {\"Delay\": \"901\"} #~ error property-range
        === .stackvet.yaml
        format: 1
        deployments:
          - template: template.yaml
            file: env/*.json
            parameters: {Token: hunter2} #~ error parameter-constraint
            regions: [eu-west-1, us-east-1]
            capabilities: []
          - {template: cdk.out/app.json}";
    check(fixture);
    let report = report(fixture);
    let delay = report.findings.iter().find(|finding| finding.rule == "property-range").unwrap();
    assert_eq!((&delay.parameters[..], delay.regions.len()), (&["Delay".to_owned()][..], 2));
    assert_eq!(report.files[1].template.as_deref(), Some("template.yaml"));
    assert!(reasons(&report).iter().any(|reason| reason.starts_with("`cdk.out/app.json` is not among")));
    assert!(!crate::Format::Text.render(&report).contains("hunter2"));
}

#[test]
fn fragments_share_their_sections_transforms_and_silencers() {
    check(
        "
        === .stackvet.yaml
        format: 1
        deployments: [{template: [main.yaml, 'parts/*.yaml'], parameters: {Stage: dev}}]
        === main.yaml
        Parameters:
          Stage: {Type: String}
        Outputs:
          Queue: {Value: !Ref JobsA}
        === parts/jobs.yaml
        Transform: AWS::LanguageExtensions
        Parameters:
          Stage: {Type: String}
        Resources:
          Fn::ForEach::Queues: [Id, [A, B], {'Jobs${Id}': {Type: AWS::SQS::Queue}}]
          Known:
            Type: AWS::SQS::Queue
            Metadata: {stackvet: {ignore: [{rule: property-range, reason: Known}]}}
            Properties: {DelaySeconds: 901, QueueName: !Ref Stage}
        === parts/news.yaml
        Resources:
          News: {Type: AWS::SNS::Topic, Properties: {DisplayName: '{{resolve:ssm:/a:b}}'}} #~ error malformed-dynamic-reference
          Known: {Type: AWS::SNS::Topic} #~ error fragments-clash
        ",
    );
}

#[test]
fn fragments_that_are_all_empty_make_an_empty_template() {
    check(
        "
        === .stackvet.yaml
        format: 1
        deployments: [{template: [jobs.yaml, news.yaml]}]
        === jobs.yaml
        # To come. #~ error not-a-template: empty
        === news.yaml
        # To come.
        ",
    );
}

#[test]
fn cfn_lints_settings_serve_only_without_a_project_file() {
    let fixture = |marker: &str, project: &str| {
        format!(
            "
        Parameters:
          Spare: {{Type: String}} {marker}
        Resources:
          Jobs: {{Type: AWS::SQS::Queue}}
        === .cfnlintrc
        ignore_checks: [W2]{project}"
        )
    };
    let unused = |project| report(&fixture("", project)).findings.iter().any(|it| it.rule == "unused-parameter");
    assert!(!unused("") && unused("\n        === .stackvet.yaml\n        format: 1"));
}

#[test]
fn a_part_of_a_project_brings_the_files_that_it_is_deployed_with() {
    let project =
        "{format: 1, deployments: [{template: 'apps/*', parameters: 'env/*'}, {template: [main, 'parts/*']}]}";
    let all = || ["apps/a", "apps/b", "env/dev", "main", "parts/x", "parts/y"].map(str::to_owned).to_vec();
    let of = |given: &str| companions(&File::new(".stackvet.yaml", project), &[given.to_owned()], all);
    assert_eq!(of("apps/a"), ["env/dev"]);
    assert_eq!(of("env/dev"), ["apps/a", "apps/b"]);
    assert_eq!(of("parts/x"), ["main", "parts/y"]);
}
