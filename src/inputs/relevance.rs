//! Which of a folder's files matter, by their paths alone.

use super::classify::{extension, folders};
use super::parameters;
use super::project::is_settings_file;
use crate::source::file_name;

/// Of templates, parameter files, Terraform, and the files that Terraform fills in.
const EXTENSIONS: [&str; 14] =
    ["yaml", "yml", "json", "jsonc", "template", "cfn", "cf", "toml", "tf", "tofu", "tfvars", "tftpl", "tpl", "tmpl"];

/// Large, common, and never of use.
const LOCK_FILES: [&str; 3] = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"];

/// Folders of what a tool fetched, bundled or keeps for itself.
const FOREIGN_FOLDERS: [&str; 15] = [
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vscode",
    "__MACOSX",
    "node_modules",
    ".yarn",
    ".terraform",
    ".terragrunt-cache",
    ".venv",
    "site-packages",
    ".mypy_cache",
    ".tox",
    ".gradle",
];

/// Whether a file of a folder or an archive may be a template, a parameter file, Terraform or a CDK manifest.
///
/// Any other matters only if one of those names it, or if it holds a template in spite of its name.
pub fn is_worth_reading(path: &str) -> bool {
    let name = file_name(path);
    let is_cdk_data =
        (name == "tree.json" || name.starts_with("asset.")) && folders(path).any(|folder| folder == "cdk.out");
    // `._NAME` holds macOS's attributes of the file NAME, and `.#NAME` is Emacs's lock on it.
    let is_sidecar = name.starts_with("._") || name.starts_with(".#");
    if is_sidecar || is_cdk_data || LOCK_FILES.contains(&name) || is_in_foreign_folder(path) {
        return false;
    }
    EXTENSIONS.contains(&extension(path).as_str()) || parameters::is_named_for_lines(path) || is_settings_file(path)
}

/// Whether a path leads through a folder of what a tool fetched or bundled, where no file is checked.
pub fn is_in_foreign_folder(path: &str) -> bool {
    let is_sam_store = |(folder, parent)| parent == ".aws-sam" && matches!(folder, "cache" | "deps");
    folders(path).any(|folder| FOREIGN_FOLDERS.contains(&folder) || is_cdk_asset(folder))
        || folders(path).zip(folders(path).skip(1)).any(is_sam_store)
}

fn is_cdk_asset(folder: &str) -> bool {
    folder.strip_prefix("asset.").is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_tells_whether_its_file_is_read() {
        let read = "app.yaml APP.YML prod.toml prod.ini .env.prod .infra/app.json .aws-sam/build/template.yaml \
            cdk.out/manifest.json tree.json asset.pipeline/app.yaml cache/app.yaml main.tf.json";
        let passed_over = "boot.sh stack ._app.yaml .#app.yaml package-lock.json cdk.out/tree.json .env.example \
            cdk.out/asset.1a2b/app.yaml a\\node_modules\\app.yaml .terraform/modules/main.tf .aws-sam/deps/a/b.json";
        read.split_whitespace().for_each(|path| assert!(is_worth_reading(path), "{path}"));
        passed_over.split_whitespace().for_each(|path| assert!(!is_worth_reading(path), "{path}"));
    }
}
