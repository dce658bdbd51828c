//! Real rules have sound fixes, so these tests put fixes of their own on the findings of duplicate keys.

use super::*;
use crate::{Fix, Location, testing};

const FIXTURE: &str = "
    Metadata:
      a: 1
      a: é
      b: 1
      b: 2
      c: 1
      c: 2
    Resources:
      Jobs:
        Type: AWS::SQS::Queue
";

/// Mends the fixture with the edits that `edits_for` makes of each duplicate key's place, and gives its `Metadata`.
fn metadata_after(edits_for: impl Fn(Location) -> Vec<Edit>) -> String {
    let judge = |request: &Request| {
        let mut report = validate(request, &Pack::baseline(), &Budget::default())?;
        for finding in report.findings.iter_mut().filter(|finding| finding.rule == "duplicate-key") {
            let edits = edits_for(finding.location.clone());
            finding.fix = Some(Fix { description: String::new(), safe: true, edits });
        }
        Ok(report)
    };
    let request = testing::request(FIXTURE);
    let mended = mend(&request, Fixes::Safe, &Budget::default(), judge).unwrap();
    let replayed = mended.files[0].edits.chunks(1).fold(request, |request, edit| apply(&request, edit));
    assert_eq!(Some(&replayed.files[0].text), mended.files[0].text.as_ref());
    let text = &mended.request.files[0].text;
    text["Metadata:".len()..text.find("Resources").unwrap()].split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fix_that_breaks_the_file_is_taken_back_and_the_others_are_kept() {
    let rename = |location: Location| {
        let text = if matches!(location.line, 4 | 5) { "[".to_owned() } else { format!("k{}", location.line) };
        vec![Edit { location, text }]
    };
    assert_eq!(metadata_after(rename), "a: 1 k3: é b: 1 b: 2 c: 1 k7: 2");
}

#[test]
fn a_fix_that_leaves_its_finding_is_taken_back() {
    let rename = |location: Location| {
        let text = if location.line == 5 { "'b'".to_owned() } else { format!("k{}", location.line) };
        vec![Edit { location, text }]
    };
    assert_eq!(metadata_after(rename), "a: 1 k3: é b: 1 b: 2 c: 1 k7: 2");
}

#[test]
fn fixes_that_touch_one_place_go_in_turn() {
    let rename_and_remark = |location: Location| {
        let shared = Location { line: 2, column: 7, end_line: 2, end_column: 7, ..location.clone() };
        let remark = Edit { location: shared, text: format!(" #{}", location.line) };
        vec![remark, Edit { text: format!("k{}", location.line), location }]
    };
    assert_eq!(metadata_after(rename_and_remark), "a: 1 #7 #5 #3 k3: é b: 1 k5: 2 c: 1 k7: 2");
}

/// The fixture's first file after its safe fixes.
fn safely_mended(fixture: &str) -> (String, String) {
    let request = testing::request(fixture);
    let mended = fix(&request, &testing::pack(fixture), &Budget::default(), Fixes::Safe).unwrap();
    (request.files[0].text.clone(), mended.request.files[0].text.clone())
}

#[test]
fn a_safe_fix_that_adds_an_error_or_repeats_a_key_is_taken_back_and_the_others_are_kept() {
    let (before, after) = safely_mended(
        "
        Resources:
          Slow: {Type: 'AWS::SQS::Queue', Properties: {DelaySecond: 901}}
          Twice: {Type: 'AWS::SQS::Queue', Properties: {DelaySecond: 1, delaySeconds: 2}}
          Moved:
            Type: AWS::SQS::Queue
            Properties:
              DelaySeconds: 1
            DelaySeconds: 2
          Sound: {Type: 'AWS::SQS::Queue', Properties: {DelaySecond: 5, Queuename: a}}
        === pack.yaml
        rules: {duplicate-key: 'off'}
        ",
    );
    let expected = before.replace("DelaySecond: 5, Queuename", "DelaySeconds: 5, QueueName");
    assert_eq!(after, expected.replace("DelaySecond: 1,", "DelaySeconds: 1,"));
}

#[test]
fn no_fix_is_safe_that_may_change_what_something_else_reads() {
    for fixture in [
        "
        Parameters:
          Mode: {Type: String, Default: enabled}
        Resources:
          Tick: {Type: 'AWS::Events::Rule', Properties: {ScheduleExpression: rate(1 hour), State: !Ref Mode}}",
        "
        Mappings:
          Modes: {all: {State: enabled}}
        Resources:
          Tick:
            Type: AWS::Events::Rule
            Properties: {ScheduleExpression: rate(1 hour), State: !FindInMap [Modes, all, State]}",
        "
        Transform: AWS::LanguageExtensions
        Resources:
          Fn::ForEach::Ticks:
            - Mode
            - [enabled]
            - Tick${Mode}: {Type: 'AWS::Events::Rule', Properties: {ScheduleExpression: rate(1 hour), State: !Ref Mode}}",
        "
        Transform: Tidy
        Resources:
          Jobs: {Type: 'AWS::SQS::Queue', Properties: {delaySeconds: 5}}",
        "
        Parameters:
          Home: {Type: String}
        Resources:
          Note: {Type: 'AWS::SSM::Parameter', Properties: {Type: String, Value: !Sub 'cd ${home}'}}
          Path: {Type: 'AWS::SSM::Parameter', Properties: {Type: String, Value: !Sub '${HOME}/bin'}}",
        "
        Mappings:
          Lanes: {Yes: {Count: 1}}
        Resources:
          Jobs: {Type: 'AWS::SQS::Queue'}",
    ] {
        let (before, after) = safely_mended(fixture);
        assert!(testing::report(fixture).findings.iter().any(|finding| finding.fix.is_some()), "{fixture}");
        assert_eq!(after, before);
    }
}

#[test]
fn a_list_becomes_the_text_that_was_written() {
    let (_, after) = safely_mended(
        "
        Parameters:
          Codes: {Type: CommaDelimitedList, Default: [se, no, 0x10, 'a']}
        Resources:
          Jobs: {Type: 'AWS::SQS::Queue'}",
    );
    assert!(after.contains(r#"Default: "se,no,0x10,a""#), "{after}");
}

#[test]
fn a_diff_has_the_byte_order_mark_that_its_file_was_saved_with() {
    let saved = "\u{feff}Resources:\n  Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySecond: 5}}\n";
    let request = Request { files: vec![File::from_bytes("jobs.yaml", saved.as_bytes())], ..testing::request(FIXTURE) };
    let diff = fix(&request, &Pack::baseline(), &Budget::default(), Fixes::All).unwrap().diff;
    assert!(diff.contains("@@\n \u{feff}Resources:\n-  Jobs"), "{diff}");
}
