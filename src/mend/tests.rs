//! Real rules have sound fixes, so these tests put fixes of their own on the findings of duplicate keys.

use super::*;
use crate::{Location, testing};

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

/// Mends the fixture with the edit that `edit_for` makes of each duplicate key's place, and gives its `Metadata`.
fn metadata_after(edit_for: impl Fn(Location) -> Edit) -> String {
    let judge = |request: &Request| {
        let mut report = validate(request, &Pack::baseline(), &Budget::default())?;
        for finding in report.findings.iter_mut().filter(|finding| finding.rule == "duplicate-key") {
            let edits = vec![edit_for(finding.location.clone())];
            finding.fix = Some(Fix { description: String::new(), safe: true, edits });
        }
        Ok(report)
    };
    let request = testing::request(FIXTURE);
    let mended = mend(&request, Fixes::Safe, judge).unwrap();
    let replayed = mended.files[0].edits.chunks(1).fold(request, |request, edit| apply(&request, edit));
    assert_eq!(Some(&replayed.files[0].text), mended.files[0].text.as_ref());
    let text = &mended.request.files[0].text;
    text["Metadata:".len()..text.find("Resources").unwrap()].split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fix_that_breaks_the_file_is_taken_back_and_the_others_are_kept() {
    let rename = |location: Location| {
        let text = if matches!(location.line, 4 | 5) { "[".to_owned() } else { format!("k{}", location.line) };
        Edit { location, text }
    };
    assert_eq!(metadata_after(rename), "a: 1 k3: é b: 1 b: 2 c: 1 k7: 2");
}

#[test]
fn fixes_of_one_place_go_in_turn_and_one_that_does_not_cure_goes_once() {
    let remark = |location: Location| Edit {
        text: format!(" #{}", location.line),
        location: Location { line: 2, column: 7, end_line: 2, end_column: 7, ..location },
    };
    assert_eq!(metadata_after(remark), "a: 1 #7 #5 #3 a: é b: 1 b: 2 c: 1 c: 2");
}
