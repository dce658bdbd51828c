//! A request for several regions skips checks in all but the first, and must find what each region finds alone.

use std::collections::BTreeSet;

use super::constraints::whole;
use super::properties::{bad_examples, validate};
use super::{assert_none, check, example_files, request_of};
use crate::{Example, Request, Rule};

/// Those that rules speak of come after one that few do, and another partition stands between two of the first.
const REGIONS: [&str; 6] = ["eu-west-1", "us-east-1", "us-west-1", "cn-north-1", "cn-northwest-1", "ap-southeast-5"];

/// Each finding's place and constraint, once for each region that it names.
fn said(request: &Request, regions: &[&str]) -> BTreeSet<String> {
    let request = Request { regions: regions.iter().map(ToString::to_string).collect(), ..request.clone() };
    let findings = validate(&request).map(|report| report.findings).unwrap_or_default();
    let mut said = BTreeSet::new();
    for finding in findings {
        let (location, id) = (&finding.location, finding.constraint.unwrap_or(finding.rule));
        let place = format!("{}:{}:{}", location.file, location.line, location.column);
        said.extend(finding.regions.iter().map(|region| format!("{place} {id} in {region}")));
    }
    said
}

#[test]
fn several_regions_at_once_give_what_each_gives_alone() {
    let constraints = Rule::all().iter().flat_map(|rule| rule.declarations());
    let coded = constraints.filter_map(|constraint| {
        let bad = whole(&Example::parse(constraint.example?).bad);
        Some((constraint.rule.id, request_of(example_files(&bad)).0))
    });
    let mut faults = Vec::new();
    for (id, request) in bad_examples().chain(coded) {
        let apart: BTreeSet<_> = REGIONS.iter().flat_map(|region| said(&request, &[region])).collect();
        faults.extend(said(&request, &REGIONS).symmetric_difference(&apart).map(|fault| format!("{id}: {fault}")));
    }
    assert_none(faults);
}

#[test]
fn the_region_reaches_a_check_through_conditions_mappings_references_and_nested_stacks() {
    check(
        "
        Mappings:
          Delays: {eu-west-1: {Seconds: 5}, us-east-1: {Seconds: 901}}  #~ error property-range
        Conditions:
          IsHome: !Equals [!Ref AWS::Region, eu-west-1]
          IsAway: !Not [!Condition IsHome]
        Resources:
          Mapped: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !FindInMap [Delays, !Ref AWS::Region, Seconds]}}
          Chosen: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !If [IsAway, 902, 5]}}  #~ error property-range
          Abroad: {Type: AWS::SQS::Queue, Condition: IsAway, Properties: {DelaySeconds: 903}}  #~ error property-range
          Failed: {Type: AWS::SQS::Queue, Properties: {FifoQueue: !If [IsAway, true, !Ref AWS::NoValue]}}
          Jobs:
            Type: AWS::SQS::Queue
            Properties:
              RedrivePolicy: {deadLetterTargetArn: !GetAtt Failed.Arn, maxReceiveCount: 3}  #~ error sqs-dead-letter-kind
        === request.yaml
        regions: [eu-west-1, us-east-1]
        ",
    );
    check(
        "
        Conditions:
          IsHome: !Equals [!Ref AWS::Region, eu-west-1]
        Resources:
          Child:
            Type: AWS::CloudFormation::Stack
            Properties: {TemplateURL: child.yaml, Parameters: {Delay: !If [IsHome, 5, 901]}}  #~ error property-range
        === child.yaml
        Parameters:
          Delay: {Type: Number}
        Resources:
          Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Delay}}
        === request.yaml
        regions: [eu-west-1, us-east-1]
        ",
    );
}

#[test]
fn what_a_parent_reaches_in_one_region_only_is_still_judged_in_the_others() {
    check(
        "
        Resources:
          Child:
            Type: AWS::CloudFormation::Stack
            Properties: {TemplateURL: child.yaml, Parameters: {Stage: dev}}
        === child.yaml
        Parameters:
          Stage: {Type: String}
        Mappings:
          Delays: {eu-west-1: {Seconds: 5}, us-east-1: {Seconds: 901}}  #~ error property-range
        Conditions:
          IsWanted: !Or [!Equals [!Ref AWS::Region, eu-west-1], !Equals [!Ref Stage, prod]]
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Condition: IsWanted
            Properties: {DelaySeconds: !FindInMap [Delays, !Ref AWS::Region, Seconds]}
        === request.yaml
        regions: [eu-west-1, us-east-1]
        ",
    );
}
