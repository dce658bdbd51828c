//! `stackvet check`.

use std::path::PathBuf;
use std::process::ExitCode;

use stackvet::{Budget, File, Request};

use crate::config::Config;

#[derive(clap::Args)]
pub struct Args {
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> super::Outcome {
    let config = Config::load(None)?;
    let files = args
        .paths
        .iter()
        .map(|path| Ok(File::from_bytes(path.to_string_lossy(), &std::fs::read(path)?)))
        .collect::<std::io::Result<_>>()?;
    let report = stackvet::validate(
        &Request::new(files, crate::today()),
        &*config.packs.select(None)?,
        &Budget::new(config.limits),
    )?;
    println!("{}", serde_json::to_string_pretty(&report)?);
    Ok(ExitCode::from(u8::from(!report.valid)))
}
