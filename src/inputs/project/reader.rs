//! The text of a project file. Whatever is not understood is an error on its line.

use super::pattern::Pattern;
use super::{Deployment, Settings};
use crate::budget::Refusal;
use crate::catalogue::rule;
use crate::diagnostic::{Exception, Filing, Ignore, Sink, Waiver};
use crate::inputs::Parsed;
use crate::inputs::parameters::mask_line;
use crate::registry::{Region, Registry};
use crate::source::{Entry, Files, Kind, Node, ParseError, Quirk, SourceFile, Span};
use crate::words::{any_of, quote};

/// Of globs, deployments and exceptions, in all the project files of a request.
pub const MOST_ENTRIES: usize = 2_000;
const FORMAT: &str = "1";

pub const KEYS: [&str; 5] = ["format", "regions", "exclude", "deployments", "ignore"];
pub const DEPLOYMENT_KEYS: [&str; 9] =
    ["template", "parameters", "file", "name", "region", "regions", "account_id", "stack_name", "capabilities"];
pub const IGNORE_KEYS: [&str; 5] = ["rule", "file", "resource", "reason", "expires"];

rule!(pub MALFORMED {
    id: "malformed-project-file",
    constraint: ("understood", documented("docs/project.md")),
    category: Structure,
    summary: "`.stackvet.yaml` holds something that is not understood, or names a file that is not there.",
    explanation: "A setting that was passed over would leave a deployment unchecked without a word.",
    cure: "Correct it. `stackvet packs schema project` prints the file's JSON Schema.",
    example: "
          Resources:
            Jobs: {Type: AWS::SQS::Queue}
          === .stackvet.yaml
          format: 1
        - regoins: [eu-west-1]
        + regions: [eu-west-1]
    ",
});

pub struct SettingsReader<'a, 'r> {
    pub files: &'r Files<'a>,
    pub sink: &'r Sink,
    pub registry: &'static Registry,
    /// How many more entries may be read.
    pub room: usize,
}

impl<'a> SettingsReader<'a, '_> {
    fn fault(&self, span: Span, message: impl Into<String>) -> Filing<'_> {
        self.sink.report(&MALFORMED, span, message)
    }

    pub fn read(&mut self, file: &SourceFile, parsed: &Parsed<'a>) -> Result<Settings<'a>, Refusal> {
        let mut settings = Settings::default();
        let document = match parsed {
            Ok(document) => document,
            Err(ParseError::Refused(refusal)) => return Err(refusal.clone()),
            Err(ParseError::Syntax(error)) => {
                mask_line(self.files, self.sink, error.span);
                self.fault(error.span, format!("the project file is not valid YAML: {}", error.message)).help =
                    error.help.map(str::to_owned);
                return Ok(settings);
            }
        };
        document.quirks.iter().for_each(|quirk| self.report_quirk(quirk));
        let root = document.root;
        match root.get("format") {
            Some(format) if format.text() == Some(FORMAT) => {}
            // It decides what the other keys mean.
            Some(other) => {
                self.fault(other.span, format!("this stackvet reads only format {FORMAT} of the project file"));
                return Ok(settings);
            }
            None => drop(self.fault(file.head(), format!("the project file must start with `format: {FORMAT}`"))),
        }
        for entry in self.known(&root, "the project file", &KEYS) {
            match entry.key {
                "regions" => settings.regions = self.regions(entry),
                "exclude" => settings.exclude = self.patterns(entry),
                "deployments" => settings.deployments = self.each(entry, Self::deployment),
                "ignore" => settings.waivers = self.each(entry, Self::waiver),
                _ => {}
            }
        }
        Ok(settings)
    }

    fn report_quirk(&self, quirk: &Quirk) {
        let (span, message) = match *quirk {
            Quirk::DuplicateKey { key, later, .. } => (later, format!("{} is given twice", quote(key))),
            Quirk::ExtraDocument(span) => (span, "a project file has one YAML document".to_owned()),
            Quirk::UnknownTag { span, .. } => (span, "a project file takes no tags; put this in quotes".to_owned()),
            _ => return,
        };
        mask_line(self.files, self.sink, span);
        self.fault(span, message);
    }

    /// The entries of a map whose keys are among these. The others are reported.
    fn known(&self, map: &Node<'a>, owner: &str, keys: &[&'static str]) -> Vec<&'a Entry<'a>> {
        let (known, strays): (Vec<&Entry>, Vec<&Entry>) =
            map.entries().iter().partition(|entry| keys.contains(&entry.key));
        for stray in strays {
            // It may be a slip for `parameters`.
            if stray.value.as_map().is_some() {
                self.sink.secret(Some(stray.value.span), "");
            }
            let mut finding = self.fault(stray.key_span, format!("{owner} has no key {}", quote(stray.key)));
            match stray.key {
                "pack" | "rules" => finding.help("The request chooses the pack. To silence a rule, use `ignore`."),
                _ => finding.help(format!("It takes {}.", any_of(keys))),
            };
            finding.suggest_keyword(self.files, stray.key, keys.iter().copied().filter(|key| map.get(key).is_none()));
        }
        known
    }

    /// Counts one entry. False if there is no room for it, which is reported once.
    pub fn take_room(&mut self, span: Span) -> bool {
        if self.room == 0 {
            return false;
        }
        self.room -= 1;
        if self.room == 0 {
            self.fault(span, format!("project files may have {MOST_ENTRIES} entries in all, and the rest is not read"));
        }
        self.room > 0
    }

    /// Reads each map of a list.
    fn each<T>(&mut self, entry: &Entry<'a>, read: fn(&mut Self, &Node<'a>) -> Option<T>) -> Vec<T> {
        if !matches!(entry.value.kind, Kind::List(_) | Kind::Null | Kind::Opaque) {
            self.fault(entry.key_span, format!("`{}` must be a list, with a `- ` before each entry", entry.key));
        }
        let mut all = Vec::new();
        for item in entry.value.items() {
            if item.as_map().is_none() {
                self.fault(
                    item.span,
                    format!("each entry of `{}` must be a map, but this is {}", entry.key, item.describe()),
                );
            } else if self.take_room(item.span) {
                all.extend(read(self, item));
            }
        }
        all
    }

    /// As it is written, so that an account's id keeps its zeros.
    fn text(&self, key: &str, node: &Node<'a>) -> Option<&'a str> {
        if node.text().is_none() && !node.is_opaque() {
            self.sink.secret(Some(node.span), "");
            self.fault(node.span, format!("`{key}` takes text here, but this is {}", node.describe()));
        }
        node.text()
    }

    fn texts(&self, entry: &Entry<'a>) -> Vec<(&'a str, Span)> {
        if entry.value.is_null() {
            return Vec::new();
        }
        entry.value.one_or_many().iter().filter_map(|node| Some((self.text(entry.key, node)?, node.span))).collect()
    }

    fn regions(&self, entry: &Entry<'a>) -> Vec<&'a str> {
        let mut known = Vec::new();
        for (name, span) in self.texts(entry) {
            if self.registry.region(name).is_none() {
                let names = self.registry.regions().map(Region::name);
                self.fault(span, format!("there is no region {}", quote(name))).suggest_name(self.files, name, names);
            } else if !known.contains(&name) {
                known.push(name);
            }
        }
        known
    }

    fn patterns(&mut self, entry: &Entry<'a>) -> Vec<Pattern<'a>> {
        let mut patterns = Vec::new();
        for (text, span) in self.texts(entry) {
            if !self.take_room(span) {
                break;
            }
            match Pattern::new(text, span) {
                Ok(pattern) => patterns.push(pattern),
                Err(cause) => drop(self.fault(span, format!("{} is no path or glob: {cause}", quote(text)))),
            }
        }
        patterns
    }

    fn deployment(&mut self, item: &Node<'a>) -> Option<Deployment<'a>> {
        let mut deployment = Deployment::default();
        let entries = self.known(item, "a deployment", &DEPLOYMENT_KEYS);
        for entry in &entries {
            let text = || self.text(entry.key, &entry.value);
            match entry.key {
                "template" => {
                    deployment.templates = self.patterns(entry);
                    deployment.is_merged = entry.value.as_list().is_some();
                }
                "parameters" if entry.value.any(&mut |node| node.as_map().is_some()) => {
                    // Until a template says which of them are secret, any may be.
                    self.sink.secret(Some(entry.value.span), "");
                    deployment.values = Some(entry.value);
                }
                "parameters" | "file" => deployment.files.extend(self.patterns(entry)),
                "region" | "regions" => deployment.regions.extend(self.regions(entry)),
                "capabilities" => deployment.capabilities = Some(self.texts(entry)),
                "name" => deployment.name = text(),
                "stack_name" => deployment.stack_name = text(),
                _ => deployment.account_id = text().filter(|id| self.is_account(id, entry.value.span)),
            }
        }
        let is_empty = |node: &Node| node.is_null() || node.as_list().is_some_and(<[_]>::is_empty);
        if item.get("template").is_none_or(is_empty) && entries.len() == item.entries().len() {
            self.fault(
                item.entries().first().map_or(item.span, |it| it.key_span),
                "this deployment names no `template`",
            );
        }
        if deployment.templates.is_empty() { None } else { Some(deployment) }
    }

    fn is_account(&self, id: &str, span: Span) -> bool {
        let is_account = id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit());
        if !is_account {
            self.fault(span, format!("`account_id` is {}, but must be 12 digits", quote(id)));
        }
        is_account
    }

    /// One that is not understood in full silences nothing, as it may be meant more narrowly.
    fn waiver(&mut self, item: &Node<'a>) -> Option<Waiver> {
        let entries = self.known(item, "an entry of `ignore`", &IGNORE_KEYS);
        let texts: Vec<_> = entries.iter().filter_map(|entry| self.text(entry.key, &entry.value)).collect();
        if texts.len() < item.entries().len() {
            return None;
        }
        let text = |key| item.get(key).and_then(Node::text).map(str::to_owned);
        let span = item.get("rule").map_or(item.entries().first()?.key_span, |rule| rule.span);
        let Ok(expires) = text("expires").map(|day| day.parse()).transpose() else {
            self.fault(item.get("expires")?.span, "`expires` must be a day, as YYYY-MM-DD");
            return None;
        };
        let reason = text("reason").unwrap_or_default();
        let ignore = Ignore { rule: text("rule"), file: text("file"), resource: text("resource"), reason, expires };
        match Exception::new(&ignore) {
            Ok(exception) => Some(Waiver { exception, span }),
            Err(cause) => {
                self.fault(span, format!("this entry of `ignore` silences nothing: {cause}"));
                None
            }
        }
    }
}
