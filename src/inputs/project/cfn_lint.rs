//! What a team has already told cfn-lint: its regions, and what to leave out.

use super::Settings;
use super::pattern::Pattern;
use super::reader::SettingsReader;
use crate::diagnostic::{Exception, Ignore, Waiver, is_cfn_lint_id};
use crate::inputs::Parsed;
use crate::source::{Node, SourceFile, Span};
use crate::words::quote;

impl<'a> SettingsReader<'a, '_> {
    /// The file is another tool's, so what is not understood is listed as unchecked, and is no error.
    pub fn read_cfn_lint(&mut self, file: &SourceFile, parsed: &Parsed<'a>) -> Settings<'a> {
        let mut settings = Settings::default();
        let Ok(document) = parsed else {
            self.sink.unchecked(file.head(), "cfn-lint's settings do not parse, so none was applied");
            return settings;
        };
        let texts = |key| -> Vec<(&'a str, Span)> {
            let nodes = document.root.get(key).map(Node::one_or_many).unwrap_or_default();
            nodes.iter().filter_map(|node| Some((node.text()?, node.span))).collect()
        };
        let words =
            |key| texts(key).into_iter().flat_map(|(text, span)| text.split(',').map(move |it| (it.trim(), span)));
        let sink = self.sink;
        let pass_over = |(text, span)| sink.unchecked(span, format!("{} was not applied", quote(text)));
        for (name, span) in words("regions") {
            match self.registry.region(name) {
                Some(_) if settings.regions.contains(&name) => {}
                Some(_) => settings.regions.push(name),
                None => pass_over((name, span)),
            }
        }
        for (text, span) in texts("ignore_templates") {
            if self.take_room(span)
                && let Ok(pattern) = Pattern::new(text, span)
            {
                settings.exclude.push(pattern);
            } else {
                pass_over((text, span));
            }
        }
        let mandatory: Vec<_> = words("mandatory_checks").map(|(id, _)| id).take(self.room).collect();
        for (id, span) in words("ignore_checks").filter(|(id, _)| is_cfn_lint_id(id)) {
            let reason = "cfn-lint's `ignore_checks`".to_owned();
            let ignore = Ignore { rule: Some(id.to_owned()), file: None, resource: None, reason, expires: None };
            if !self.take_room(span) || mandatory.iter().any(|kept| kept.starts_with(id) || id.starts_with(kept)) {
                pass_over((id, span));
            } else if let Ok(exception) = Exception::new(&ignore) {
                settings.waivers.push(Waiver { exception, span });
            }
        }
        settings
    }
}
