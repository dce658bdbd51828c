//! The options that say what to judge, which `check` and `explain` share.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stackvet::{Budget, Date, FileKind, Inventory, Pack, ParameterSet, Report, Request};

use super::sources::{NOTHING_FOUND, Sources};
use super::{Failure, progress};
use crate::config::Config;

#[derive(clap::Args)]
pub struct Options {
    /// A parameter file to judge the template with; repeat it for each environment
    #[arg(long, value_name = "FILE")]
    parameters: Vec<PathBuf>,
    /// A region to judge for; repeat it, or separate several with commas
    #[arg(long, value_delimiter = ',')]
    region: Vec<String>,
    /// The rule pack, as NAME or NAME@VERSION
    #[arg(long)]
    pack: Option<String>,
    /// A config file with packs and limits
    #[arg(long, value_name = "FILE", env = "STACKVET_CONFIG")]
    config: Option<PathBuf>,
    /// The day against which retirement dates are judged [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    as_of: Option<Date>,
    /// A JSON or YAML file that lists the account's exports and resources
    #[arg(long, value_name = "FILE")]
    inventory: Option<PathBuf>,
    /// What to call standard input
    #[arg(long, value_name = "NAME", default_value = "stdin")]
    filename: String,
}

/// All that a validation needs, and where its files came from.
pub struct Inputs {
    pub request: Request,
    pub pack: Arc<Pack>,
    pub budget: Budget,
    pub sources: Sources,
}

impl Inputs {
    pub fn read(paths: &[PathBuf], options: Options) -> Result<Self, Failure> {
        let config = Config::load(options.config.as_deref())?;
        let pack = config.packs.select(options.pack.as_deref())?;
        let mut budget = Budget::new(config.limits);
        budget.threads = std::thread::available_parallelism().map_or(1, NonZero::get);

        let mut sources = Sources::new(options.filename, budget.limits.clone())?;
        paths.iter().try_for_each(|path| sources.add(path))?;
        let sets = options
            .parameters
            .iter()
            .map(|path| ParameterSet { file: Some(sources.add_file(path)), ..ParameterSet::default() });
        let request = Request {
            parameter_sets: sets.collect(),
            regions: options.region,
            inventory: options.inventory.as_deref().map(read_inventory).transpose()?.unwrap_or_default(),
            ..Request::new(sources.read()?, options.as_of.unwrap_or_else(crate::today))
        };
        Ok(Self { request, pack, budget, sources })
    }

    /// A file that the user named, and that nothing else accounts for, is judged as a template: its finding
    /// then says why it is none.
    pub fn validate(&mut self) -> Result<Report, Failure> {
        let mut report = self.run()?;
        let strays: Vec<_> = (0..report.files.len()).filter(|&index| self.is_stray(index, &report)).collect();
        if !strays.is_empty() {
            strays.into_iter().for_each(|index| self.request.files[index].is_template = true);
            report = self.run()?;
        }
        if report.files.iter().all(|file| file.kind == FileKind::Other) {
            return Err(NOTHING_FOUND.into());
        }
        report.unchecked.extend(self.sources.skipped());
        Ok(report)
    }

    fn run(&self) -> Result<Report, Failure> {
        let activity = format!("Checking {} files", self.request.files.len());
        Ok(progress::during(&activity, || stackvet::validate(&self.request, &self.pack, &self.budget))?)
    }

    /// A snippet that a template includes is `other` too, but the template has its name in it.
    fn is_stray(&self, index: usize, report: &Report) -> bool {
        let path = report.files[index].path.as_str();
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut files = self.request.files.iter().zip(&report.files);
        report.files[index].kind == FileKind::Other
            && self.sources.is_named(path)
            && !files.any(|(file, role)| role.kind != FileKind::Other && file.text.contains(name))
    }
}

fn read_inventory(path: &Path) -> Result<Inventory, Failure> {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let bytes = std::fs::read(path).map_err(|error| in_file(&error))?;
    Ok(serde_yaml::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| in_file(&error))?)
}
