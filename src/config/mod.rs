//! The config file and the packs that it names, read from disk.

use std::path::Path;

use stackvet::{Limits, Packs};

use crate::server;

pub struct Config {
    pub packs: Packs,
    pub limits: Limits,
    pub server: server::Settings,
}

/// Names the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl Config {
    /// With no path, the defaults and the built-in packs.
    pub fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        match path {
            None => {
                Ok(Self { packs: Packs::built_in(), limits: Limits::default(), server: server::Settings::default() })
            }
            Some(path) => Err(ConfigError(format!("{}: config files are not read yet", path.display()))),
        }
    }
}
