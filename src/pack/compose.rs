//! Makes a pack of its file and the packs that it extends.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::content::{Content, PrivateType};
use super::document::{Document, FileError, no_such};
use super::file::{Details, Level, LevelOrDetails, PackFile};
use super::guard::{GUARD_RULE, GuardFile};
use super::setting::{ConstraintSetting, OptionValue, Setting, is_syntax_error};
use super::{Pack, ReadFiles, limits};
use crate::catalogue::{Category, Rule};
use crate::diagnostic::Exception;
use crate::registry::Registry;
use crate::request::File;
use crate::words;

pub struct Composer<'c> {
    pub document: Document<'c>,
    pub file: &'c PackFile,
    pub registry: &'static Registry,
    pub read: &'c ReadFiles<'c>,
    pub content: Content,
}

impl Composer<'_> {
    pub fn compose(mut self, parents: &[Arc<Pack>]) -> Result<Pack, FileError> {
        let file = self.file;
        parents.iter().for_each(|parent| self.content.overlay(&parent.content));
        self.add_guard_rules()?;
        self.add_schemas()?;
        self.add_limits()?;
        for (&category, LevelOrDetails(details)) in &file.categories {
            self.set_category(category, details)?;
        }
        for (id, LevelOrDetails(details)) in &file.rules {
            self.set_rule(id, details)?;
        }
        self.add_exceptions()?;
        self.check_tests()?;
        Ok(Pack {
            description: file.description.clone(),
            extends: file.extends.clone(),
            path: Some(self.document.path().to_owned()),
            tests: file.tests.clone(),
            ..Pack::new(&file.name, file.version.get(), self.content)
        })
    }

    /// The files that the list under `key` names.
    fn named_files(&self, key: &str, paths: &[String], extension: &str) -> Result<Vec<File>, FileError> {
        let mut files = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let read = (self.read)(self.document.path(), path, extension);
            files.extend(read.map_err(|cause| self.document.error(&[key, &index.to_string()], cause))?);
        }
        Ok(files)
    }

    /// A rule that replaces an extended pack's keeps that one's setting. As in cfn-guard, the pack's own files may
    /// share a rule's name, and then all of those rules run.
    fn add_guard_rules(&mut self) -> Result<(), FileError> {
        let mut own: BTreeMap<String, Vec<Arc<GuardFile>>> = BTreeMap::new();
        for source in self.named_files("guard", &self.file.guard, "guard")? {
            let file = Arc::new(GuardFile::parse(&source)?);
            for name in file.rule_names() {
                if Rule::find(name).is_some() {
                    let cause =
                        format!("stackvet has a rule `{name}` too; findings and silencers could not tell them apart");
                    return Err(FileError { file: source.path.clone(), line: file.line_of(name), cause });
                }
                self.content.rules.entry(name.to_owned()).or_insert_with(|| Setting::new(&GUARD_RULE));
                let files = own.entry(name.to_owned()).or_default();
                if files.iter().all(|other| other.digest != file.digest) {
                    files.push(file.clone());
                }
            }
            if self.was_once_unread(Path::new(&source.path)) {
                self.content.once_unread.push(source.path);
            }
        }
        self.content.guard_files.extend(own);
        Ok(())
    }

    /// stackvet 0.1 read the files that are named, and the `.guard` files directly in a folder that is.
    fn was_once_unread(&self, file: &Path) -> bool {
        let base = Path::new(self.document.path()).parent().unwrap_or(Path::new(""));
        let is_named = |path: &Path| self.file.guard.iter().any(|named| base.join(named) == path);
        let is_guard = file.extension().is_some_and(|extension| extension == "guard");
        !(is_named(file) || (is_guard && file.parent().is_some_and(is_named)))
    }

    fn add_schemas(&mut self) -> Result<(), FileError> {
        for file in self.named_files("schemas", &self.file.schemas, "json")? {
            let private = PrivateType::read(&file)?;
            self.content.private_types.insert(private.resource_type.name.clone(), Arc::new(private));
        }
        Ok(())
    }

    /// The keys `regions` and `resource_types` are the options of two rules.
    fn add_limits(&mut self) -> Result<(), FileError> {
        let PackFile { regions, resource_types, .. } = self.file;
        let lists: [(&[&str], _, _, _, limits::Check); 3] = [
            (&["regions"], regions, limits::REGION_NOT_ALLOWED.rule, "allow", limits::check_region),
            (
                &["resource_types", "allow"],
                &resource_types.allow,
                limits::TYPE_NOT_ALLOWED.rule,
                "allow",
                limits::check_type,
            ),
            (
                &["resource_types", "deny"],
                &resource_types.deny,
                limits::TYPE_NOT_ALLOWED.rule,
                "deny",
                limits::check_type,
            ),
        ];
        for (keys, patterns, rule, option, check) in lists {
            let Some(patterns) = patterns else { continue };
            for (index, pattern) in patterns.iter().enumerate() {
                check(self.registry, pattern)
                    .map_err(|cause| self.document.error(&[keys, &[&index.to_string()]].concat(), cause))?;
            }
            let setting = self.content.rules.entry(rule.id.to_owned()).or_insert_with(|| Setting::new(rule));
            setting.is_on = Some(true);
            setting.options.insert(option, OptionValue::Texts(patterns.clone()));
        }
        Ok(())
    }

    /// Only rules that the pack already holds are touched, so a later release adds none to it.
    fn set_category(&mut self, category: Category, details: &Details) -> Result<(), FileError> {
        let fault = |cause: String| Err(self.document.error(&["categories", category.name()], cause));
        if !details.options.is_empty() {
            return fault("a category has no options; give them to a rule".to_owned());
        }
        let is_member = |setting: &&mut Setting| setting.rule.category == category && !is_syntax_error(setting.rule);
        let members: Vec<_> = self.content.rules.values_mut().filter(is_member).collect();
        if members.is_empty() && details.level != Some(Level::Off) {
            let name = category.name();
            return fault(format!("the pack has no rule of category `{name}`; extend one that has, or name the rules"));
        }
        members.into_iter().for_each(|setting| choose(setting, details));
        Ok(())
    }

    fn set_rule(&mut self, id: &str, details: &Details) -> Result<(), FileError> {
        let rule = self.find_rule(id, &["rules", id])?;
        if is_syntax_error(rule) && !matches!(details.level, None | Some(Level::On | Level::Error)) {
            return Err(self.document.error(&["rules", id], always_reported(id)));
        }
        if id.contains('/') {
            return self.set_constraint(id, rule, details);
        }
        let setting = self.content.rules.entry(id.to_owned()).or_insert_with(|| Setting::new(rule));
        setting.is_on = Some(true);
        choose(setting, details);
        for (name, value) in &details.options {
            let fault = |cause| self.document.error(&["rules", id, "options", name], cause);
            let Some(option) = rule.options.iter().find(|option| option.name == name) else {
                let names = words::all_of(rule.options.iter().map(|option| option.name));
                return Err(fault(format!("`{id}` has no option {}; it has {names}", words::quote(name))));
            };
            if let Some(kind) = value.misfit(option.default) {
                return Err(fault(format!("`{name}` should be a list of {kind}")));
            }
            setting.options.insert(option.name, value.clone());
        }
        Ok(())
    }

    /// A rule's id sorts before those of its constraints, so the same pack may have turned the rule on.
    fn set_constraint(&mut self, id: &str, rule: &Rule, details: &Details) -> Result<(), FileError> {
        let fault = |cause: String| Err(self.document.error(&["rules", id], cause));
        if !details.options.is_empty() {
            return fault(format!("a constraint has no options; give them to `{}`", rule.id));
        }
        let is_on = details.level != Some(Level::Off);
        if is_on && self.content.setting(rule.id).is_none() {
            return fault(format!("its rule is off in this pack; add `{}: on`", rule.id));
        }
        let (severity, is_locked) = (details.level.and_then(Level::severity), details.locked);
        let setting = self.content.constraints.entry(id.to_owned()).or_default();
        setting.overlay(ConstraintSetting { is_on: Some(is_on), severity, is_locked });
        Ok(())
    }

    fn add_exceptions(&mut self) -> Result<(), FileError> {
        for (index, ignore) in self.file.ignore.iter().enumerate() {
            let index = index.to_string();
            if let Some(id) = &ignore.rule
                && is_syntax_error(self.find_rule(id, &["ignore", &index, "rule"])?)
            {
                return Err(self.document.error(&["ignore", &index, "rule"], always_reported(id)));
            }
            let exception = Exception::new(ignore).map_err(|cause| self.document.error(&["ignore", &index], cause))?;
            self.content.exceptions.insert(exception.subject(), exception);
        }
        Ok(())
    }

    fn check_tests(&self) -> Result<(), FileError> {
        for (index, test) in self.file.tests.iter().enumerate() {
            for id in &test.expect {
                self.find_rule(id, &["tests", &index.to_string(), "expect"])?;
            }
        }
        Ok(())
    }

    fn find_rule(&self, id: &str, keys: &[&str]) -> Result<&'static Rule, FileError> {
        self.content.find_rule(id).ok_or_else(|| {
            let twins: Vec<_> = Rule::all().iter().filter(|rule| rule.cfn_lint.contains(&id)).collect();
            let cause = match twins.as_slice() {
                [] => {
                    let noun = if id.contains('/') { "constraint" } else { "rule" };
                    no_such(noun, id, self.content.ids_like(id).iter().map(String::as_str))
                }
                _ => format!("`{id}` is cfn-lint's id; use {}", words::any_of(twins.iter().map(|rule| rule.id))),
            };
            self.document.error(keys, cause)
        })
    }
}

fn choose(setting: &mut Setting, details: &Details) {
    setting.is_locked = details.locked.or(setting.is_locked);
    if let Some(level) = details.level {
        setting.is_on = Some(level != Level::Off);
        setting.severity = level.severity().or(setting.severity);
    }
}

fn always_reported(id: &str) -> String {
    format!("`{id}` is always an error, since a file that cannot be read has not been checked")
}
