//! The failures, held against each other and against the rules.

use std::collections::HashSet;

use super::*;
use crate::explain::failure::FailureText;
use crate::explain::pattern::split_at_holes;

#[test]
fn each_failure_has_an_id_of_its_own_a_source_and_real_rules() {
    let mut ids = HashSet::new();
    for failure in Failure::all() {
        let id = &failure.id;
        assert!(ids.insert(id) && Rule::find(id).is_none(), "{id} is taken");
        assert!(!failure.sources.is_empty(), "{id} has no source");
        assert!(failure.rules.iter().all(|rule| Rule::find(rule).is_some()), "{id} lists a rule that does not exist");
        for prose in [&failure.summary, &failure.cause, &failure.cure] {
            let mut holes = split_at_holes(prose).into_iter().filter_map(|(_, hole)| hole);
            assert!(holes.all(|hole| hole.is_empty() || hole.contains('|')), "{id} needs words for an unknown name");
        }
    }
}

#[test]
fn each_failure_is_the_first_cause_of_its_sample() {
    let answers = Failure::all().iter().map(|failure| (failure.id.as_str(), first_cause(&failure.sample).rule));
    assert_eq!(answers.filter(|(own, first)| own != first).collect::<Vec<_>>(), []);
}

#[test]
fn each_text_of_a_failure_can_be_found() {
    let is_lost = |known: &&FailureText| {
        let stretches = split_at_holes(known.text).into_iter();
        let sample: String = stretches.flat_map(|(fixed, hole)| [fixed, hole.map_or("", |_| " Orders ")]).collect();
        known.fit(&Pasted::new(&sample)).is_none()
    };
    assert_eq!(FailureText::all().iter().filter(is_lost).map(|known| known.text).collect::<Vec<_>>(), [""; 0]);
}

/// A failure may come before a rule only if it lists the rule.
#[test]
fn every_text_that_a_rule_declares_leads_back_to_it() {
    let mut lost = Vec::new();
    for rule in Rule::all() {
        for text in rule.aws_errors() {
            let readings = reading::all(&Pasted::new(&format!("AWS: {}", text.replace("{}", "Orders"))));
            let likeliest = reading::likeliest(&readings);
            let is_given = likeliest.iter().any(|reading| reading.subject.id() == rule.id);
            let thief = likeliest.first().and_then(|first| first.failure());
            if !is_given || thief.is_some_and(|failure| !failure.rules.iter().any(|id| id == rule.id)) {
                lost.push(format!("{}: {text}: {:?}", rule.id, likeliest.first().map(|first| first.subject.id())));
            }
        }
    }
    assert!(lost.is_empty(), "\n{}", lost.join("\n"));
}
