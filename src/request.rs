//! What a caller asks: files, and the deployments to judge them for.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::registry::Registry;
use crate::report::Fix;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Everything that a validation may know. The core reads nothing else.
#[derive(Clone, Debug)]
pub struct Request {
    /// Templates, parameter files, Terraform and CDK output, under paths relative to one root.
    pub files: Vec<File>,
    /// Where the paths start, from the top of the file system. It serves only to place a project file whose path starts
    /// with `..`, and is shown nowhere.
    pub folder: String,
    /// The deployments to judge. With none, a template is judged for all the values it allows.
    pub parameter_sets: Vec<ParameterSet>,
    /// Regions for the deployments that name none of their own.
    pub regions: Vec<String>,
    /// What the caller knows to exist in the account.
    pub inventory: Inventory,
    /// The deployment as it stands. With it the files are judged as an update, and without it as new stacks.
    pub previous: Option<Previous>,
    /// Leave out the findings that the previous files have too.
    pub only_new: bool,
    /// The day against which retirement dates and expiry dates are judged.
    pub as_of: Date,
    /// The real date, where someone else chose `as_of`. No earlier day gets a request past a locked rule.
    pub today: Date,
    /// List the silenced findings, besides counting them.
    pub lists_suppressed: bool,
    /// What is known of AWS.
    pub registry: &'static Registry,
}

impl Request {
    /// A request as of today, with the embedded registry and no parameter sets, regions or inventory.
    pub fn new(files: Vec<File>, today: Date) -> Self {
        Self {
            files,
            folder: String::new(),
            parameter_sets: Vec::new(),
            regions: Vec::new(),
            inventory: Inventory::default(),
            previous: None,
            only_new: false,
            as_of: today,
            today,
            lists_suppressed: false,
            registry: Registry::embedded(),
        }
    }

    /// A file that the fix would rewrite, and that must not be, as some of its bytes were lost in decoding.
    pub fn lossy_file_under(&self, fix: &Fix) -> Option<&File> {
        self.files.iter().find(|file| file.is_lossy && fix.edits.iter().any(|edit| edit.location.file == file.path))
    }

    /// Whoever gives one file alone means it as a template.
    pub(crate) fn is_one_given_file(&self) -> bool {
        let mut files = self.files.iter().filter(|file| !file.is_found || !crate::inputs::is_settings_file(&file.path));
        files.next().is_some_and(|only| !only.is_found) && files.next().is_none()
    }
}

/// What is deployed now.
#[derive(Clone, Debug, Default)]
pub struct Previous {
    /// The files that it was deployed from. A template may be the output of `aws cloudformation get-template`, and its
    /// values that of `describe-stacks`.
    pub files: Vec<File>,
    /// None takes the request's, each file in its previous version.
    pub parameter_sets: Option<Vec<ParameterSet>>,
}

/// One file of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A name with `/` between folders. It is never opened.
    pub path: String,
    /// The content.
    pub text: String,
    /// The caller named this file as a template, so it is one whatever it holds.
    pub is_template: bool,
    /// It was found in a folder or an archive, so being the only file does not make it a template.
    pub is_found: bool,
    /// Some of its bytes could not be decoded, and U+FFFD stands for them. No fix is applied to it.
    pub is_lossy: bool,
    /// It was saved with UTF-8's byte order mark, which `text` leaves out and a diff must have.
    pub has_mark: bool,
}

impl File {
    /// A file whose kind is to be told from its content.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            is_template: false,
            is_found: false,
            is_lossy: false,
            has_mark: false,
        }
    }

    /// Reads UTF-8, or the UTF-16 that a byte order mark announces.
    pub fn from_bytes(path: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        Self { is_lossy, has_mark: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()), ..Self::new(path, text) }
    }

    /// As [`File::from_bytes`], but plain UTF-8 is not copied.
    pub fn from_vec(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) if text.starts_with(BYTE_ORDER_MARK) => Self::from_bytes(path, text.as_bytes()),
            Ok(text) => Self::new(path, text),
            Err(error) => Self::from_bytes(path, error.as_bytes()),
        }
    }

    /// The text, after the byte order mark if it has one.
    pub fn marked_text(&self) -> Cow<'_, str> {
        if self.has_mark { [BYTE_ORDER_MARK, &self.text].concat().into() } else { self.text.as_str().into() }
    }
}

/// One deployment of a template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParameterSet {
    /// What findings call this set. By default, its file's path or its position.
    pub name: Option<String>,
    /// The template's path. It may be left out when there is one root template.
    pub template: Option<String>,
    /// The path of a parameter file among the request's files.
    pub file: Option<String>,
    /// Values, in any shape that a JSON parameter file may have. They override the file's.
    pub parameters: Option<serde_json::Value>,
    /// The stack's region.
    pub region: Option<String>,
    /// The stack's account.
    pub account_id: Option<String>,
    /// The stack's name.
    pub stack_name: Option<String>,
    /// The capabilities that the deployment grants. Without the list they are not checked.
    pub capabilities: Option<Vec<String>>,
    /// The stack's tags, which a pack's rules see on each resource that takes tags. They override the file's.
    pub tags: Option<BTreeMap<String, String>>,
}

/// What exists in the account. A kind that is listed is complete; one that is absent is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Inventory {
    /// The names that the account's stacks export.
    pub exports: Option<Vec<String>>,
    /// By an export's name, the stacks outside the request that import it.
    pub imports: Option<BTreeMap<String, Vec<String>>>,
    /// Ids, names or ARNs, by resource type.
    pub resources: BTreeMap<String, Vec<String>>,
}
