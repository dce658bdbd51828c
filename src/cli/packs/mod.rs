//! `stackvet packs`.

mod diff;
mod test;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use stackvet::{Document, Lock, PackFile, Registry};

use super::{Outcome, output};
use crate::config::{self, Config, ConfigFile};

#[derive(clap::Args)]
pub struct Args {
    /// The config file that names the packs
    #[arg(long, global = true, value_name = "FILE", env = "STACKVET_CONFIG")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List every version of every pack
    List,
    /// Publish new versions by entering their digests in the lock file
    Lock {
        /// Write nothing, and exit 1 if a version is not in the lock file
        #[arg(long)]
        check: bool,
        /// Accept changes to versions that are published already
        #[arg(long, conflicts_with = "check")]
        overwrite: bool,
    },
    /// Say what changes between two packs, and which findings would appear and go
    Diff(diff::Args),
    /// Run the packs' own good and bad examples
    Test(test::Args),
    /// Print the pack that matches a .cfnlintrc
    Import {
        /// cfn-lint's configuration
        file: PathBuf,
        /// What to call the pack
        #[arg(long, default_value = "team")]
        name: String,
    },
    /// Print a JSON Schema, for editors
    Schema { of: SchemaOf },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemaOf {
    Config,
    Pack,
    Project,
}

pub fn run(Args { config, command }: Args, registry: &'static Registry) -> Outcome {
    let load = || Config::load(config.as_deref(), registry);
    match command {
        Command::List => list(&load()?),
        Command::Lock { check, overwrite } => {
            lock(config.as_deref().ok_or("name the config file with --config")?, registry, check, overwrite)
        }
        Command::Diff(args) => diff::run(&args, &load()?),
        Command::Test(args) => test::run(&args, &load()?),
        Command::Import { file, name } => {
            let file = config::read(&file)?;
            print(&stackvet::import_cfn_lint(Document::new(&file.path, &file.text), &name)?)
        }
        Command::Schema { of } => {
            let generator = schemars::generate::SchemaSettings::draft07().into_generator();
            let schema = match of {
                SchemaOf::Config => generator.into_root_schema_for::<ConfigFile>(),
                SchemaOf::Pack => generator.into_root_schema_for::<PackFile>(),
                SchemaOf::Project => return print(stackvet::PROJECT_SCHEMA),
            };
            print(&format!("{:#}\n", schema.as_value()))
        }
    }
}

fn print(text: &str) -> Outcome {
    output::print(text)?;
    Ok(ExitCode::SUCCESS)
}

fn list(config: &Config) -> Outcome {
    const SHOWN_DIGEST: usize = "sha256:".len() + 12;

    let (packs, default) = (config.packs.all(), config.packs.select(None)?);
    let width = packs.iter().map(|pack| pack.label().len()).max().unwrap_or(0);
    let lines = packs.iter().map(|pack| {
        let (label, summary) = (pack.label(), pack.summary());
        let mark = if pack.id() == default.id() { " (default)" } else { "" };
        let (count, digest, description) = (summary.rule_count, summary.id.digest, summary.description.trim_end());
        format!("{label:width$}  {digest:.SHOWN_DIGEST$}  {count:3} rules  {description}{mark}\n")
    });
    print(&lines.collect::<String>())
}

fn lock(config: &Path, registry: &'static Registry, only_check: bool, overwrite: bool) -> Outcome {
    let (config, file) = Config::load_unverified(config, registry)?;
    let mut lock = match (file.path.exists(), overwrite) {
        (false, _) => Lock::default(),
        (true, false) => file.verify(&config.packs)?,
        // Only the built-in packs are held against the lock file, so the team's own may have changed.
        (true, true) => file.verify(&stackvet::Packs::built_in())?,
    };
    let (entered, path) = (lock.publish(&config.packs).join(", "), file.path.display());
    if entered.is_empty() {
        print(&format!("{path} is up to date.\n"))
    } else if only_check {
        print(&format!("{path} lacks {entered}; run `stackvet packs lock`.\n"))?;
        Ok(ExitCode::FAILURE)
    } else {
        std::fs::write(&file.path, lock.to_yaml()).map_err(|error| format!("cannot write {path}: {error}"))?;
        print(&format!("Published {entered} in {path}.\n"))
    }
}
