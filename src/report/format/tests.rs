use serde_json::{Value, json};

use super::{Format, View};
use crate::{Budget, Date, File, Pack, Report, Request, Severity, Unchecked};

const HOSTILE: &str = "<img src=x> <!channel> ]]> & \"q\" [link](https://example.com) @everyone ` *b* {0}\n::error::own\r\n\
    # head ##[error] %0A \u{1b}[31m\u{0}\u{7f}\u{85}\u{9b}\u{202e}\u{2066}\u{2028}\u{ffff}";
const VERBOSE: View = View { verbose: true, fail_on: None, colour: false };
const SLIPPED: &str = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySecond: 5\n";

fn report(path: &str, text: &str, most_findings: usize) -> Report {
    let mut budget = Budget::default();
    budget.limits.findings = most_findings;
    let request = Request::new(vec![File::new(path, text)], Date::constant(2026, 12, 31));
    let mut report = crate::validate(&request, &Pack::baseline(), &budget).unwrap();
    report.unchecked.push(Unchecked {
        file: path.to_owned(),
        line: 2,
        reason: format!("the macro {path} runs in AWS"),
    });
    report
}

/// The text is a file's name, a resource's name, a type, a property and a value.
fn hostile() -> Report {
    let queue = json!({"Type": "AWS::SQS::Queue", "Properties": {HOSTILE: 1, "DelaySeconds": HOSTILE}});
    let template = json!({"Resources": {HOSTILE: {"Type": HOSTILE}, "Jobs": queue}});
    let mut report = report(HOSTILE, &format!("{template:#}"), 100);
    assert!(report.findings.iter().filter(|finding| finding.message.contains("<!channel>")).count() >= 3);
    // Outside backticks and uncut, as a pack's message or a `ConstraintDescription` may be.
    report.findings[0].help = Some(HOSTILE.to_owned());
    report
}

fn parsed(format: Format, report: &Report) -> Value {
    serde_json::from_str(&format.render(report)).unwrap()
}

#[test]
fn no_format_lets_a_template_act_on_a_terminal_or_a_runner() {
    let report = hostile();
    for format in Format::ALL {
        let text = format.render(&report);
        assert!(text.contains("everyone"), "{format:?}");
        let is_active = |c: char| (c.is_control() && c != '\n') || "\u{202e}\u{2066}\u{2028}\u{ffff}".contains(c);
        assert!(!text.contains(is_active) && !text.contains("##["), "{format:?}:\n{text}");
        let commands = text.lines().filter(|line| line.trim_start().starts_with("::") && line.trim() != ":::").count();
        let own = if format == Format::Github { report.findings.len() + report.unchecked.len() } else { 0 };
        assert_eq!(commands, own, "{format:?}:\n{text}");
    }
    assert_eq!(parsed(Format::Json, &report)["findings"][0]["help"], HOSTILE);
}

#[test]
fn no_format_lets_a_template_write_its_markup() {
    let report = hostile();
    let junit = Format::Junit.render(&report);
    assert!(["<img", "<!", "]]>", " & ", "\"q\""].iter().all(|markup| !junit.contains(markup)), "{junit}");
    let slack = Format::Slack.render(&report);
    assert!(
        !slack.contains(['<', '>']) && slack.matches("mrkdwn").count() == slack.matches("verbatim\": true").count()
    );
    assert!(Format::Github.render(&report).contains("%250A"));
    let sarif = parsed(Format::Sarif, &report)["runs"][0]["results"][0]["message"]["text"].to_string();
    assert!(sarif.contains("{{0}}") && !sarif.contains("]("), "{sarif}");

    let prose = without_code_spans(&Format::Markdown.render(&report).replace("<br>", " "));
    let markup = ["<", "[link]", "https://", "@everyone", "*b*", "\n# head"];
    assert!(prose.contains("everyone") && markup.iter().all(|markup| !prose.contains(markup)), "{prose}");
}

/// As in CommonMark, a span ends at the next run of as many backticks as began it.
fn without_code_spans(markdown: &str) -> String {
    let (mut prose, mut open) = (String::new(), None);
    for run in markdown.chars().collect::<Vec<_>>().chunk_by(|a, b| (*a == '`') == (*b == '`')) {
        match (run[0], open) {
            ('`', None) => open = Some(run.len()),
            ('`', Some(length)) if length == run.len() => open = None,
            (_, None) => prose.extend(run),
            (_, Some(_)) => assert!(!run.contains(&'\n'), "a code span is left open"),
        }
    }
    prose
}

fn many_mistakes(most_findings: usize) -> Report {
    let queue =
        |n| format!("  Q{n}:\n    Type: AWS::SQS::Queue\n    Properties: {{DelaySecond: 5}} # {}\n", "&".repeat(300));
    report("app.yaml", &format!("Resources:\n{}", (0..400).map(queue).collect::<String>()), most_findings)
}

#[test]
fn every_format_shows_what_was_not_checked_and_what_was_left_out() {
    let report = many_mistakes(3);
    let total = report.summary.errors + report.summary.warnings + report.summary.infos;
    let note = format!("{} of {total} findings not shown", total - 3);
    for format in Format::ALL {
        let text = format.render(&report);
        let left_out = if format == Format::Json { "\"errors\": 400" } else { &note };
        assert!(text.contains("runs in AWS") && text.contains(left_out), "{format:?}:\n{text}");
    }
}

#[test]
fn comments_and_chat_messages_stay_within_their_limits() {
    let mut report = many_mistakes(1_000);
    report.unchecked = vec![Unchecked { reason: "<".repeat(900), ..report.unchecked[0].clone() }; 60];
    let markdown = Format::Markdown.render_with(&report, VERBOSE);
    assert!(markdown.len() < 65_536 && markdown.contains("findings not shown") && markdown.contains("more parts"));

    (report.findings[0].message, report.findings[0].help) = ("&".repeat(5_000), Some("é".repeat(5_000)));
    let slack = parsed(Format::Slack, &report);
    let blocks = slack["blocks"].as_array().unwrap();
    assert!(
        blocks.len() <= 50 && blocks.iter().all(|block| block["text"]["text"].as_str().unwrap_or("").len() <= 3_000)
    );
    assert!(slack.to_string().contains("findings not shown") && slack.to_string().contains("55 more parts"));
}

#[test]
fn a_comment_counts_the_changes_that_it_has_no_room_for() {
    let topics = |count| {
        let resources: String = (0..count).map(|n| format!("  T{n}: {{Type: AWS::SNS::Topic}}\n")).collect();
        vec![File::new("app.yaml", format!("Resources:\n{resources}"))]
    };
    let mut request = Request::new(topics(11), Date::constant(2026, 12, 31));
    request.previous = Some(crate::Previous { files: topics(1), parameter_sets: None });
    let mut report = crate::validate(&request, &Pack::baseline(), &Budget::default()).unwrap();
    for change in report.changes.iter_mut().flatten() {
        change.parameter_sets = vec!["config/production.json".to_owned(); 45];
    }
    let markdown = Format::Markdown.render(&report);
    assert!(markdown.matches("- **add**").count() == 4 && markdown.contains("- and 6 more changes"), "{markdown}");
}

#[test]
fn ci_formats_place_a_finding_as_their_readers_expect() {
    let report = report("my infra/a,b.yaml", SLIPPED, 100);
    let finding = &report.findings[0];
    let annotation =
        format!("::error file=my infra/a%2Cb.yaml,line=5,endLine=5,col=7,endColumn=18,title={}::", finding.rule);
    assert!(Format::Github.render(&report).starts_with(&annotation));
    let issue = &parsed(Format::Gitlab, &report)[0];
    assert_eq!(issue["location"], json!({"path": "my infra/a,b.yaml", "lines": {"begin": 5, "end": 5}}));
    assert_eq!((&issue["severity"], &issue["fingerprint"]), (&json!("critical"), &json!(finding.fingerprint)));
    assert!(
        Format::Junit
            .render(&report)
            .contains(r#"<testsuites name="stackvet" tests="2" failures="1" errors="0" skipped="1">"#)
    );

    let run = &parsed(Format::Sarif, &report)["runs"][0];
    let (result, region) =
        (&run["results"][0], json!({"startLine": 5, "startColumn": 7, "endLine": 5, "endColumn": 18}));
    let place = json!({"artifactLocation": {"uri": "my%20infra/a%2Cb.yaml"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    let fingerprints = json!({"stackvet/v1": finding.fingerprint, "primaryLocationLineHash": "ec3d1a2dc200ac2f:1"});
    assert_eq!(result["partialFingerprints"], fingerprints);
    let replacement = json!({"deletedRegion": region, "insertedContent": {"text": "DelaySeconds"}});
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], json!([replacement]));
}

#[test]
fn a_result_in_an_app_does_not_have_the_hash_of_the_templates_line() {
    let mut report = report("cdk.out/app.yaml", SLIPPED, 100);
    report.findings[0].source = Some(crate::CodePlace { file: "lib/shop.ts".to_owned(), line: 12, column: 5 });
    let result = &parsed(Format::Sarif, &report)["runs"][0]["results"][0];
    assert_eq!(result["partialFingerprints"], json!({"stackvet/v1": report.findings[0].fingerprint}));
}

#[test]
fn gitlab_can_tell_apart_two_notes_with_one_reason() {
    let mut report = report("app.yaml", SLIPPED, 100);
    let alone = parsed(Format::Gitlab, &report);
    report.unchecked.push(Unchecked { line: 4, ..report.unchecked[0].clone() });
    let both = parsed(Format::Gitlab, &report);
    assert_eq!(both[1], alone[1]);
    assert_ne!(both[1]["fingerprint"], both[2]["fingerprint"]);
}

#[test]
fn concise_has_a_line_for_each_finding_and_no_other() {
    let mut report = report("infra/app.yaml", SLIPPED, 100);
    let finding = format!("infra/app.yaml:5:7: error[unknown-property] {}\n", report.findings[0].message);
    let note = "infra/app.yaml:2:1: note[unchecked] the macro infra/app.yaml runs in AWS\n";
    assert_eq!(Format::Concise.render(&report), format!("{finding}{note}"));
    report.unchecked.clear();
    assert_eq!(Format::Concise.render(&report), finding);
    report.findings[0].location.file = " ::error::own".to_owned();
    assert!(Format::Concise.render(&report).starts_with("./ ::error::own:5:7: "));
}

#[test]
fn repeats_are_folded_and_every_error_keeps_its_place() {
    let mut report = many_mistakes(1_000);
    let text = Format::Text.render(&report);
    assert_eq!(text.matches("^^^^^^^^^^^\n").count(), 3);
    assert!(text.contains("error[unknown-property]: 397 more of this rule\n  --> app.yaml:13: "), "{text}");
    assert!((0..400).all(|n| text.contains(&format!("--> app.yaml:{}:", 4 + 3 * n))));
    assert_eq!(Format::Text.render_with(&report, VERBOSE).matches("^^^^^^^^^^^\n").count(), 400);

    report.findings.iter_mut().for_each(|finding| finding.message = "long ".repeat(50));
    let lines: Vec<_> = (3..400).map(|n| (4 + 3 * n).to_string()).collect();
    let markdown = Format::Markdown.render(&report);
    assert!(markdown.contains(&format!("  - `app.yaml:{}`", lines.join(", "))) && !markdown.contains("not shown"));

    report.findings.retain(|finding| finding.severity == Severity::Error);
    report.findings.iter_mut().take(399).for_each(|finding| finding.severity = Severity::Warning);
    let text = Format::Text.render(&report);
    assert!(text.contains(&format!("  --> app.yaml:{} and 384 more lines\n", lines[..12].join(", "))), "{text}");
    assert!(text.contains("--> app.yaml:1201:18"));
    let gated = Format::Text.render_with(&report, View { fail_on: Some(Severity::Warning), ..View::default() });
    assert!(gated.contains("--> app.yaml:1198: long"));
}

#[test]
fn what_was_not_checked_is_folded_by_kind() {
    let mut report = report("app.yaml", SLIPPED, 100);
    let part = |line| Unchecked { file: "a.yaml".to_owned(), line, reason: format!("`Child{line}` is missing") };
    report.unchecked.splice(..0, (1..=6).map(part));
    let (text, markdown) = (Format::Text.render(&report), Format::Markdown.render(&report));
    assert!(text.contains("not checked: 3 more like this\n  --> a.yaml:4, 5, 6\n"), "{text}");
    assert!(markdown.contains("- 3 more like this\n  - `a.yaml:4, 5, 6`\n"), "{markdown}");
    assert!([text, markdown].iter().all(|it| it.contains("Child3") && !it.contains("Child4") && it.contains("in AWS")));
    assert!(Format::Text.render_with(&report, VERBOSE).contains("Child6"));
}

#[test]
fn a_security_rules_score_is_that_of_its_gravest_finding() {
    let mut report = many_mistakes(3);
    for (gravest, score) in [(Severity::Info, "2.0"), (Severity::Warning, "5.0"), (Severity::Error, "8.0")] {
        for (finding, severity) in report.findings.iter_mut().zip([Severity::Info, gravest, Severity::Info]) {
            (finding.category, finding.severity) = (crate::Category::Security, severity);
        }
        let rule = &parsed(Format::Sarif, &report)["runs"][0]["tool"]["driver"]["rules"][0];
        assert_eq!(rule["properties"], json!({"tags": ["security"], "security-severity": score}));
    }
}
