//! What a file is, from its name and content alone.

use bumpalo::Bump;

use super::project::is_settings_file;
use super::relevance::{is_in_foreign_folder, is_worth_reading};
use super::role::{Role, Suspicion};
use super::signs::{may_have_resources, opens_as_template, shows_template};
use super::{Parsed, parameters, unfilled};
use crate::budget::Budget;
use crate::source::{self, Document, Entry, Kind, Node, ParseError, Quirk, SourceFile, file_name};
use crate::template::{SECTIONS, is_typed_resource};
use crate::words;

/// The keys that a template has at its top only under a transform.
const TRANSFORM_SECTIONS: [&str; 3] = ["Globals", "Hooks", "Fn::Transform"];
/// The first names of other tools' YAML and JSON files, some of which are large.
const FOREIGN_STEMS: [&str; 10] = [
    "package",
    "composer",
    "tree",
    "cdk",
    "serverless",
    "docker-compose",
    "buildspec",
    "appspec",
    "openapi",
    "swagger",
];

/// The file's role, and its tree if it had to be parsed. `given` is the role that the request gives it.
pub fn classify<'a>(
    arena: &'a Bump,
    file: &SourceFile<'a>,
    given: Option<Role>,
    is_alone: bool,
    budget: &Budget,
) -> (Role, Option<Parsed<'a>>) {
    let by_name = match (terraform_role(file.path), given) {
        (_, Some(role)) if role != Role::Template => return (role, None),
        (Some(role), _) => Some(role),
        (None, None) if is_settings_file(file.path) && !is_in_foreign_folder(file.path) => {
            return (Role::Settings, None);
        }
        (None, None) if is_in_foreign_folder(file.path) && !is_alone => return (Role::Other, None),
        (None, None) if !is_alone => role_by_name(file),
        (None, _) => None,
    };
    if let Some(role) = by_name
        && !may_pose(file)
    {
        return (role, None);
    }
    let parsed = source::parse_file(arena, file, budget);
    let is_plain_template = parsed.as_ref().is_ok_and(|document| has_typed_resources(&document.root));
    let role = match (&parsed, by_name) {
        (_, Some(role)) if !is_plain_template => role,
        (Ok(document), _) if !is_plain_template && is_terraform_plan(&document.root) => Role::TerraformPlan,
        _ if is_alone || given.is_some() => Role::Template,
        (Ok(document), _) => by_content(file, document),
        (Err(error), _) => unparsed(file, error),
    };
    (role, Some(parsed))
}

pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).skip(1)
}

/// In lower case.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

fn terraform_role(path: &str) -> Option<Role> {
    match extension(path.strip_suffix(".json").unwrap_or(path)).as_str() {
        _ if is_in_foreign_folder(path) => None,
        "tf" | "tofu" => Some(Role::Terraform),
        "tfvars" => Some(Role::TerraformValues),
        _ => None,
    }
}

/// None for a file whose content decides.
fn role_by_name(file: &SourceFile) -> Option<Role> {
    let name = file_name(file.path);
    let stem = name.split('.').next().unwrap_or(name);
    let is_foreign = FOREIGN_STEMS.contains(&stem) || folders(file.path).any(|folder| folder == ".github");
    match extension(name).as_str() {
        "yaml" | "yml" | "json" | "toml" | "template" if !is_worth_reading(file.path) => Some(Role::Other),
        "toml" if stem.starts_with("samconfig") || file.text.contains(".deploy.parameters]") => Some(Role::Parameters),
        "yaml" | "yml" if stem.starts_with("samconfig") => Some(Role::Parameters),
        "yaml" | "yml" | "json" if stem == "appspec" => Some(Role::Other),
        "yaml" | "yml" | "json" if !is_foreign || may_have_resources(file.text) => None,
        "cfn" | "cf" | "jsonc" if shows_template(file.text) => None,
        "template" => None,
        _ if parameters::is_named_for_lines(file.path) => Some(Role::Values),
        "j2" | "jinja" | "jinja2" if shows_template(file.text) => Some(Role::Suspect(Suspicion::Unfilled)),
        _ if opens_as_template(file.text) && file.text.contains("::") => Some(Role::Suspect(Suspicion::OddlyNamed)),
        _ => Some(Role::Other),
    }
}

/// Whether a file may be a plain template in spite of its name. A backup, or the input of another tool, is none.
fn may_pose(file: &SourceFile) -> bool {
    let is_deployable = match extension(file.path).as_str() {
        "" | "txt" => true,
        "tpl" | "tmpl" | "tftpl" => false,
        _ => is_worth_reading(file.path),
    };
    is_deployable && may_have_resources(file.text)
}

/// `app.template`, `app.template.json`, `template.yaml` or `app.cfn.yaml`.
fn is_named_as_template(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let stem = [".yaml", ".yml", ".json"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    // `.env.template` and `nginx.conf.template` are other tools' files with blanks in them.
    match stem.split('.').collect::<Vec<_>>()[..] {
        ["template"] => true,
        [first, "template" | "cfn"] => !first.is_empty(),
        _ => false,
    }
}

fn unparsed(file: &SourceFile, error: &ParseError) -> Role {
    let has = |sign| file.text.contains(sign);
    let opening = file.text.trim_start_matches(|c: char| c == '{' || c.is_whitespace());
    let is_template = shows_template(file.text)
        || (opening.starts_with("Parameters:") && has("Type:"))
        || (is_named_as_template(file.path) && (has("AWS::") || has("\"Resources\"")));
    let is_parameters = ["\"ParameterKey\"", "- ParameterKey:", "template-file-path:"].into_iter().any(has)
        || opening.starts_with("\"Parameters\"");
    match error {
        ParseError::Syntax(error) if is_template => {
            unfilled::explains_error(file, error.span).map_or(Role::Template, Role::Suspect)
        }
        ParseError::Syntax(error) if is_parameters && !unfilled::fails_at_placeholder(file, error.span) => {
            Role::Parameters
        }
        // It is past a limit, which refuses the request if the file is ours.
        ParseError::Refused(_) if is_template => Role::Template,
        _ => Role::Suspect(Suspicion::Unparsed),
    }
}

fn is_terraform_plan(root: &Node) -> bool {
    root.get("format_version").is_some()
        && ["resource_changes", "planned_values", "terraform_version"].iter().any(|key| root.get(key).is_some())
}

fn by_content(file: &SourceFile, document: &Document) -> Role {
    let (root, name, is_named) = (&document.root, file_name(file.path), is_named_as_template(file.path));
    let has = |key| root.get(key).is_some();
    let version = root.get("AWSTemplateFormatVersion").and_then(Node::text).unwrap_or_default();
    if is_template(root) || (is_named && has_only_sections(root) && declares_something(root)) {
        return if version.ends_with("-OC") || unfilled::has_organization_binding(root) {
            Role::Suspect(Suspicion::OrgFormation)
        } else if folders(file.path).any(|folder| folder == ".ebextensions") {
            Role::Suspect(Suspicion::Beanstalk)
        } else if file.text.contains("{{") && unfilled::has_jinja_variable(root) {
            Role::Suspect(Suspicion::Unfilled)
        } else if has("ROSTemplateFormatVersion") {
            Role::Other
        } else if unfilled::has_serverless_variable(root) {
            Role::Suspect(Suspicion::Serverless)
        } else {
            Role::Template
        };
    }
    let hides_template =
        document.quirks.iter().any(|quirk| matches!(quirk, Quirk::ExtraDocument(_))) && shows_template(file.text);
    match parameters::recognise(root) {
        _ if has("version") && has("artifacts") && name == "manifest.json" => Role::CdkManifest,
        _ if has("version") && name.ends_with(".assets.json") => Role::CdkAssets,
        _ if has("version") && root.get("Resources").is_some_and(|section| section.as_list().is_some()) => Role::Other,
        _ if has("service") && has("provider") && has("resources") => Role::Suspect(Suspicion::Serverless),
        _ if declares_something(root) && !has_only_sections(root) => Role::Suspect(Suspicion::StraySection),
        _ if declares_something(root) || hides_template => Role::Suspect(Suspicion::Fragment),
        Some(Role::Parameters) => Role::Parameters,
        _ if root.any(&mut |node| is_resource(node)) => Role::Suspect(Suspicion::Fragment),
        // Whatever emptied it, a deployment of it fails. The CDK writes `{}` for a stack that it skips.
        _ if is_named && root.is_null() => Role::Template,
        _ if is_named && matches!(root.kind, Kind::Map([])) && !name.ends_with(".template.json") => Role::Template,
        _ if is_named => Role::Suspect(Suspicion::Misnamed),
        role => role.unwrap_or(Role::Other),
    }
}

/// Whether a tree is meant as a whole template, though it may be a broken one.
fn is_template(root: &Node) -> bool {
    let names_aws_transform = |node: &Node| node.text().is_some_and(|name| name.starts_with("AWS::"));
    let holds_resources = |entry: &Entry| {
        let is_typed =
            |member: &Entry| member.value.get("Type").and_then(Node::text).is_some_and(|it| it.contains("::"));
        entry.value.entries().iter().any(is_typed)
            && (entry.key == "Resources" || words::near_miss(entry.key, ["Resources"]).is_some())
    };
    let is_broken_section = |section: &Node| match section.kind {
        Kind::Map(_) => has_only_sections(root),
        Kind::Null => has_only_sections(root) || root.entries().iter().any(|entry| is_resource(&entry.value)),
        _ => has_only_sections(root) && section.any(&mut |node| is_resource(node)),
    };
    root.get("AWSTemplateFormatVersion").is_some()
        || root.get("Transform").is_some_and(|section| section.one_or_many().iter().any(names_aws_transform))
        || root.entries().iter().any(holds_resources)
        || root.get("Resources").is_some_and(is_broken_section)
        || (root.get("Fn::Transform").is_some() && has_only_sections(root) && declares_something(root))
}

fn has_only_sections(root: &Node) -> bool {
    root.entries().iter().all(|entry| SECTIONS.contains(&entry.key) || TRANSFORM_SECTIONS.contains(&entry.key))
}

/// Whether it has a section as a template writes it, and not as a parameter file does.
fn declares_something(root: &Node) -> bool {
    let has_section = |key: &&str| root.get(key).is_some_and(|section| section.text().is_none());
    let parameters = root.get("Parameters").map(Node::entries).unwrap_or_default();
    ["Resources", "Outputs", "Mappings", "Conditions"].iter().any(has_section)
        || parameters.iter().any(|parameter| parameter.value.get("Type").is_some())
}

fn has_typed_resources(root: &Node) -> bool {
    root.get("Resources").is_some_and(|section| section.entries().iter().any(|entry| is_resource(&entry.value)))
}

/// Other tools' files have types with `::` in them too, and so do parameters.
fn is_resource(node: &Node) -> bool {
    let name = node.get("Type").and_then(Node::text).unwrap_or_default();
    is_typed_resource(node)
        && (name.starts_with("Custom::") || name.ends_with("::MODULE") || name.split("::").count() == 3)
}
