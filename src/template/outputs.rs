//! The `Outputs` section.

use super::reader::{Block, TemplateReader};
use super::sections::Section;
use super::{Expr, Member, Output, RECORDED_VALIDATIONS, descriptions};
use crate::catalogue::{Constraint, Severity, coded, rule};
use crate::diagnostic::Filing;
use crate::source::{Entry, Kind};
use crate::words::{all_of, quote};

pub(super) const OUTPUTS_SECTION: &str =
    "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/outputs-section-structure.html";

rule!(MALFORMED_OUTPUT {
    id: "malformed-output",
    constraint: (
        "has-value",
        refused(RECORDED_VALIDATIONS)
            .says(&["Template format error: Every Outputs member must contain a Value object"])
    ),
    category: Structure,
    summary: "An output lacks its `Value`, or has a key that outputs do not have.",
    explanation: "An output is a map with a `Value`, and perhaps a `Description`, a `Condition` and an `Export`, which is a map with a `Name`.",
    cure: "Give the output that form.",
    cfn_lint: &["E6001", "E6002", "E6003"],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          Outputs:
        -   JobsUrl: !Ref Jobs
        +   JobsUrl:
        +     Value: !Ref Jobs
    ",
});

coded!(KNOWN_KEYS {
    rule: MALFORMED_OUTPUT,
    name: "known-keys",
    evidence: documented(OUTPUTS_SECTION),
    cfn_lint: &["E6001"],
    example: "
          Outputs:
        -   Url: {Value: !Ref Jobs, Name: jobs}
        +   Url: {Value: !Ref Jobs, Export: {Name: jobs}}
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    ",
});

coded!(EXPORT_HAS_NAME {
    rule: MALFORMED_OUTPUT,
    name: "export-has-name",
    evidence: documented(OUTPUTS_SECTION),
    example: "
          Outputs:
        -   Url: {Value: !Ref Jobs, Export: jobs}
        +   Url: {Value: !Ref Jobs, Export: {Name: jobs}}
          Resources: {Jobs: {Type: AWS::SQS::Queue}}
    ",
});

impl<'a> TemplateReader<'a, '_> {
    pub fn outputs(&mut self, section: Section<'a>) -> Vec<Output<'a>> {
        self.block = Block::Outputs;
        section.entries().map(|entry| self.output(entry)).collect()
    }

    fn output(&mut self, entry: &Entry<'a>) -> Output<'a> {
        let body = entry.value;
        if let Some(description) = body.entry("Description") {
            descriptions::check(description, &descriptions::OF_OUTPUT, self.cx);
        }
        let unread = Member { key: "Value", key_span: entry.key_span, value: Expr::opaque(entry.key_span) };
        Output {
            name: entry.key,
            key_span: entry.key_span,
            body,
            existence: self.existence(&body),
            value: self
                .main_entry(&MALFORMED_OUTPUT, entry, &["Value", "Description", "Condition", "Export"])
                .map_or(unread, |value| self.member(value)),
            export: body.entry("Export").and_then(|export| self.export(export)),
        }
    }

    fn export(&mut self, export: &Entry<'a>) -> Option<Member<'a>> {
        // No record shows whether AWS takes an `Export` that a condition chooses.
        if export.value.as_function().is_some_and(|call| call.key == "Fn::If") {
            self.has_read_all = false;
            self.report_lacking(&EXPORT_HAS_NAME, export, "Name")
                .at_most(Severity::Warning)
                .help("Put the `Fn::If` under `Name`, or give the output a `Condition`.");
            return None;
        }
        let name = self.main_entry(&EXPORT_HAS_NAME, export, &["Name"])?;
        Some(Member { key: name.key, key_span: name.key_span, value: self.static_name(&name.value, true)? })
    }

    /// Finds the first of `keys`, which the owner must have, and reports any key that is not among them.
    fn main_entry(
        &mut self,
        needed: &'static Constraint,
        owner: &Entry<'a>,
        keys: &[&'static str],
    ) -> Option<&'a Entry<'a>> {
        let (body, main) = (owner.value, keys[0]);
        let is_frame = matches!(body.kind, Kind::Map(_)) && body.as_function().is_none();
        let found = body.entry(main);
        if let Some(unknown) = body.entries().iter().find(|entry| is_frame && !keys.contains(&entry.key)) {
            self.has_read_all = false;
            self.cx
                .sink
                .report(
                    &KNOWN_KEYS,
                    unknown.key_span,
                    format!("{} cannot stand under {}", quote(unknown.key), quote(owner.key)),
                )
                .help(format!("It takes only {}. Check the indentation.", all_of(keys)))
                .suggest_keyword(
                    self.cx.files,
                    unknown.key,
                    keys.iter()
                        .copied()
                        .filter(|key| body.entry(key).is_none() && key.len().abs_diff(unknown.key.len()) < 3),
                );
        } else if found.is_none() && !body.may_hide_keys() {
            self.report_lacking(needed, owner, main).help(format!("Indent `{main}: ...` under it."));
        }
        self.has_read_all &= found.is_some();
        found
    }

    fn report_lacking(&self, needed: &'static Constraint, owner: &Entry, key: &str) -> Filing<'_> {
        let mut finding = self.cx.sink.report(needed, owner.key_span, format!("{} has no `{key}`", quote(owner.key)));
        finding.cfn_lint(if owner.value.as_map().is_some() { &["E6002"] } else { &["E6001", "E6003"] });
        finding
    }
}
