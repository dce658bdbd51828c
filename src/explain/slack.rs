//! An explanation as a Slack message in Block Kit.

use serde_json::{Value, json};

use super::page::{MOST_IN_FULL, UNKNOWN, before_and_after};
use super::{Cause, Explanation};
use crate::report::format::inert;
use crate::report::format::slack::{escape, section};

/// Under Slack's 3,000 characters for a section.
const SECTION_BYTES: usize = 2_900;

impl Explanation {
    /// The causes as a Slack message in Block Kit, without their findings.
    pub fn render_for_slack(&self) -> String {
        let Some(likeliest) = self.causes.first() else {
            return inert::json(&json!({"text": UNKNOWN}));
        };
        let (in_full, others) = self.causes.split_at(self.causes.len().min(MOST_IN_FULL));
        let mut blocks: Vec<_> = in_full.iter().flat_map(blocks).collect();
        if !others.is_empty() {
            let rules: Vec<_> = others.iter().map(|cause| cause.rule).collect();
            blocks.push(section(&format!("Less likely: `{}`", rules.join("`, `"))));
        }
        inert::json(&json!({"text": escape(likeliest.summary, SECTION_BYTES), "blocks": blocks}))
    }
}

fn blocks(cause: &Cause) -> [Value; 3] {
    let doubt = if cause.partial { ", as a guess from the start of the text" } else { "" };
    let Cause { rule, summary, cause: why, cure, example, .. } = cause;
    let advice = format!("*{rule}*{doubt}\n{summary}\n*Cause:* {why}\n*Cure:* {cure}");
    [
        section(&escape(&advice, SECTION_BYTES)),
        section(&format!("```{}```", escape(&before_and_after(example), SECTION_BYTES))),
        json!({"type": "divider"}),
    ]
}
