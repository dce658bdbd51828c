//! The config file and the packs that it names, read from disk.

use std::path::Path;

use serde::Deserialize;
use stackvet::{Document, File, FileError, Limits, Packs};

use crate::server;

pub struct Config {
    pub packs: Packs,
    pub limits: Limits,
    pub server: server::Settings,
}

/// The config file of a stackvet service or command.
#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    /// The version of this file's format: 1.
    format: u32,
    /// The pack for requests that name none: `name@version`, or `name` for the newest.
    default_pack: Option<String>,
    /// Bounds on one validation.
    limits: Limits,
    /// The HTTP service.
    server: server::Settings,
}

/// Names the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{path}: {source}")]
    Unreadable { path: String, source: std::io::Error },
    #[error(transparent)]
    Invalid(#[from] FileError),
}

impl Config {
    /// With no path, the defaults and the built-in packs.
    pub fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        let mut packs = Packs::built_in();
        let Some(path) = path else {
            return Ok(Self { packs, limits: Limits::default(), server: server::Settings::default() });
        };
        let file = read(path)?;
        let document = Document::new(&file.path, &file.text);
        let ConfigFile { default_pack, limits, server, .. } = document.read()?;
        if let Some(wanted) = default_pack {
            packs.set_default(&wanted).map_err(|error| document.error(&["default_pack"], error.to_string()))?;
        }
        Ok(Self { packs, limits, server })
    }
}

fn read(path: &Path) -> Result<File, ConfigError> {
    let name = path.display().to_string();
    match std::fs::read(path) {
        Ok(bytes) => Ok(File::from_bytes(name, &bytes)),
        Err(source) => Err(ConfigError::Unreadable { path: name, source }),
    }
}
