//! Which of a project's files can bear on the findings in one of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use stackvet::{FileKind, FileRole, Report, normalize_path};

use super::document::{Document, Documents};
use super::mentions::{self, Finder};

/// What only a report on the whole project tells.
#[derive(Default)]
pub struct Survey {
    roles: FxHashMap<String, FileRole>,
    /// By a file's name, the others that have a part in its findings, as the first of two exports has.
    related: FxHashMap<String, BTreeSet<String>>,
}

impl Survey {
    pub fn of(report: &Report) -> Self {
        let mut related = FxHashMap::<_, BTreeSet<_>>::default();
        for finding in &report.findings {
            let others = finding.related.iter().map(|it| &it.location.file).filter(|it| **it != finding.location.file);
            related.entry(finding.location.file.clone()).or_default().extend(others.cloned());
        }
        Self { roles: report.files.iter().map(|role| (role.path.clone(), role.clone())).collect(), related }
    }

    /// Whether the file is, or looks like, one that is checked.
    pub fn is_ours(&self, document: &Document) -> bool {
        self.roles.get(&document.file.path).is_some_and(|role| role.kind != FileKind::Other) || document.may_deploy()
    }
}

pub struct Links<'d> {
    survey: &'d Survey,
    /// In the order of their names. The other lists go by the same indexes.
    documents: Vec<&'d Document>,
    /// Absolute, with `/` between folders.
    paths: Vec<String>,
    /// The files that each deploys, includes or gives values to.
    uses: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
}

impl<'d> Links<'d> {
    pub fn new(documents: &'d Documents, survey: &'d Survey) -> Self {
        let documents: Vec<&Document> = documents.values().map(AsRef::as_ref).collect();
        let paths = documents.iter().map(|it| it.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        let none = vec![Vec::new(); documents.len()];
        let mut links = Self { survey, paths: paths.collect(), documents, uses: none.clone(), users: none };
        for (user, used) in [links.by_name(), links.by_pairing(), links.by_module()].concat() {
            links.uses[user].push(used);
            links.users[used].push(user);
        }
        links
    }

    /// The file, whatever deploys it, all that those use, and their project files.
    pub fn around(&self, name: &str) -> BTreeSet<&'d str> {
        let Some(own) = self.index(name) else { return BTreeSet::new() };
        let mut around = reach([own], &self.users);
        if self.documents[own].is_project_file() {
            around.extend(0..self.documents.len());
        }
        for project in (0..self.documents.len()).filter(|&index| self.documents[index].is_project_file()) {
            around.extend(self.deployed_with(project, &around));
        }
        around.extend(self.survey.related.get(name).into_iter().flatten().filter_map(|other| self.index(other)));
        reach(around, &self.uses).into_iter().map(|index| self.documents[index].file.path.as_str()).collect()
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.documents.binary_search_by_key(&name, |document| &document.file.path).ok()
    }

    fn folder(&self, index: usize) -> &str {
        mentions::folders(&self.paths[index]).next().unwrap_or_default()
    }

    /// A project file that lies above any of the files, and what its deployments add to them.
    fn deployed_with(&self, project: usize, files: &BTreeSet<usize>) -> Vec<usize> {
        let folder = self.folder(project);
        let within = |index: usize| self.paths[index].strip_prefix(folder)?.strip_prefix('/');
        let given: Vec<_> = files.iter().filter_map(|&index| within(index)).map(str::to_owned).collect();
        if given.is_empty() {
            return Vec::new();
        }
        let members: BTreeMap<_, _> = (0..self.paths.len()).filter_map(|index| Some((within(index)?, index))).collect();
        let list = || members.keys().map(|&path| path.to_owned()).collect();
        let companions = stackvet::companions(&self.documents[project].file, &given, list);
        companions.iter().filter_map(|path| members.get(path.as_str()).copied()).chain([project]).collect()
    }

    /// A script or a workflow may name every template, and bears on none. A project file's names are read as globs.
    fn by_name(&self) -> Vec<(usize, usize)> {
        let (finder, mut links) = (Finder::new(&self.paths), Vec::new());
        for (user, document) in self.documents.iter().enumerate() {
            let is_service = document.file_name().starts_with("serverless.");
            if (is_service || self.survey.is_ours(document)) && !document.is_project_file() {
                let named = document.mentions().iter().filter_map(|mention| finder.find(&self.paths[user], mention));
                links.extend(named.map(|used| (user, used)));
            }
        }
        links
    }

    fn by_pairing(&self) -> Vec<(usize, usize)> {
        let pair = |role: &FileRole| Some((self.index(&role.path)?, self.index(role.template.as_ref()?)?));
        self.survey.roles.values().filter_map(pair).collect()
    }

    /// Terraform's files go by folders. The first of a module's files stands for it.
    fn by_module(&self) -> Vec<(usize, usize)> {
        let ends_in = |index: usize, endings: &[&str]| endings.iter().any(|ending| self.paths[index].ends_with(ending));
        let (mut modules, mut links) = (FxHashMap::default(), Vec::new());
        let code: Vec<_> =
            (0..self.paths.len()).filter(|&index| ends_in(index, &[".tf", ".tofu", ".tf.json"])).collect();
        for &file in &code {
            let first = *modules.entry(normalize_path(self.folder(file))).or_insert(file);
            links.extend([(file, first), (first, file)]);
        }
        let module_in = |folder: &str| modules.get(&normalize_path(folder)).copied();
        for &file in &code {
            let sources = self.documents[file].mentions().iter().filter(|mention| mention.starts_with('.'));
            let called = sources.filter_map(|path| module_in(&format!("{}/{path}", self.folder(file))));
            links.extend(called.map(|module| (file, module)));
        }
        for values in (0..self.paths.len()).filter(|&index| ends_in(index, &[".tfvars", ".tfvars.json"])) {
            if let Some(module) = mentions::folders(&self.paths[values]).find_map(module_in) {
                links.extend([(values, module), (module, values)]);
            }
        }
        links
    }
}

/// The files, and all to which the links lead from them.
fn reach(files: impl IntoIterator<Item = usize>, links: &[Vec<usize>]) -> BTreeSet<usize> {
    let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(files));
    while let Some(file) = waiting.pop() {
        if reached.insert(file) {
            waiting.extend(&links[file]);
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use stackvet::{Budget, Date, File, Pack, Request};

    use super::*;

    const QUEUE: &str = "Resources: {Jobs: {Type: AWS::SQS::Queue}}\n";

    fn parent(child: &str) -> String {
        format!("Resources: {{Child: {{Type: AWS::CloudFormation::Stack, Properties: {{TemplateURL: {child}}}}}}}\n")
    }

    fn around(name: &str, files: &[(&str, &str)]) -> String {
        let files: Vec<_> =
            files.iter().map(|&(path, text)| File { is_found: true, ..File::new(path, text) }).collect();
        let document = |file: &File| Arc::new(Document::on_disk(file.clone(), format!("/repo/{}", file.path).into()));
        let documents: Documents = files.iter().map(|file| (file.path.clone(), document(file))).collect();
        let request = Request::new(files, Date::constant(2026, 12, 31));
        let survey = Survey::of(&stackvet::validate(&request, &Pack::baseline(), &Budget::default()).unwrap());
        Vec::from_iter(Links::new(&documents, &survey).around(name)).join(" ")
    }

    #[test]
    fn a_shared_child_does_not_tie_its_parents_together() {
        let (parent, workflow) = (parent("../child.yaml"), "run: deploy a/app.yaml b/app.yaml other.yaml");
        let files = [
            ("a/app.yaml", &*parent),
            ("b/app.yaml", &parent),
            ("child.yaml", QUEUE),
            ("other.yaml", QUEUE),
            ("ci.yaml", workflow),
        ];
        assert_eq!(around("a/app.yaml", &files), "a/app.yaml child.yaml");
        assert_eq!(around("child.yaml", &files), "a/app.yaml b/app.yaml child.yaml");
        assert_eq!(around("other.yaml", &files), "other.yaml");
    }

    #[test]
    fn values_go_with_their_template() {
        let template = format!("Parameters: {{Stage: {{Type: String}}}}\n{QUEUE}");
        let files = [
            (".stackvet.yaml", "format: 1\ndeployments: [{template: b/app.yaml, parameters: config/*.json}]"),
            ("a/app.yaml", &template),
            ("a/prod.json", r#"{"Stage": "prod"}"#),
            ("b/app.yaml", &template),
            ("config/dev.json", r#"{"Stage": "dev"}"#),
        ];
        assert_eq!(around("a/app.yaml", &files), ".stackvet.yaml a/app.yaml a/prod.json");
        assert_eq!(around("a/prod.json", &files), ".stackvet.yaml a/app.yaml a/prod.json");
        assert_eq!(around("b/app.yaml", &files), ".stackvet.yaml b/app.yaml config/dev.json");
        assert_eq!(around(".stackvet.yaml", &files).split(' ').count(), files.len());
    }

    #[test]
    fn terraform_goes_by_modules() {
        let stack = "resource \"aws_cloudformation_stack\" \"a\" { template_body = file(\"${path.module}/q.yaml\") }";
        let files = [
            ("live/env/prod.tfvars", ""),
            ("live/main.tf", "module \"a\" { source = \"../queue\" }"),
            ("other/main.tf", ""),
            ("queue/a.tf", ""),
            ("queue/main.tf", stack),
            ("queue/q.yaml", QUEUE),
        ];
        assert_eq!(
            around("queue/q.yaml", &files),
            "live/env/prod.tfvars live/main.tf queue/a.tf queue/main.tf queue/q.yaml"
        );
    }
}
