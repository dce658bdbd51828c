//! The options that say what to judge, which `check` and `explain` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stackvet::{
    Budget, Date, File, FileKind, Fixes, Inventory, Limits, Mended, Pack, ParameterSet, Previous, Registry, Report,
    Request,
};

use super::pack_options::PackOptions;
use super::sources::Sources;
use super::{Failure, history, progress, project};
use crate::config::Config;
use crate::{folder, gate};

#[derive(clap::Args)]
pub struct Options {
    /// A parameter file to judge the template with; repeat it for each environment
    #[arg(long, value_name = "FILE")]
    parameters: Vec<PathBuf>,
    /// Judge the files as an update of what they were at this git revision, such as origin/main
    #[arg(long, value_name = "REVISION", group = "deployed")]
    since: Option<String>,
    /// Judge the files as an update of this file or folder; repeat it to add the output of describe-stacks
    #[arg(long, value_name = "PATH", group = "deployed")]
    previous: Vec<PathBuf>,
    /// Leave out the findings that the previous files have too
    #[arg(long, value_parser = ["new"], requires = "deployed")]
    only: Option<String>,
    /// A region to judge for; repeat it, or separate several with commas
    #[arg(long, value_delimiter = ',')]
    pub region: Vec<String>,
    #[command(flatten)]
    pub packs: PackOptions,
    /// The day against which retirement dates are judged [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    as_of: Option<Date>,
    /// A JSON or YAML file that lists the account's exports and resources
    #[arg(long, value_name = "FILE")]
    inventory: Option<PathBuf>,
    /// List the silenced findings, besides counting them
    #[arg(long)]
    suppressed: bool,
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
    pub fn read(paths: &[PathBuf], options: Options, registry: &'static Registry) -> Result<Self, Failure> {
        let config = Config::load(options.packs.config.as_deref(), registry)?;
        let pack = config.packs.select(options.packs.pack.as_deref())?;
        let mut budget = Budget::new(config.limits);
        budget.threads = crate::cores();

        let mut sources = Sources::new(options.filename)?;
        paths.iter().try_for_each(|path| sources.add(path))?;
        let surroundings = project::add_surroundings(paths, &mut sources, &budget.limits)?;
        let sets = options
            .parameters
            .iter()
            .map(|path| ParameterSet { file: Some(sources.add_file(path)), ..ParameterSet::default() });
        let today = crate::today();
        let mut request = Request {
            parameter_sets: sets.collect(),
            folder: sources.folder(),
            regions: options.region,
            inventory: options.inventory.as_deref().map(read_inventory).transpose()?.unwrap_or_default(),
            as_of: options.as_of.unwrap_or(today),
            lists_suppressed: options.suppressed,
            only_new: options.only.is_some(),
            registry,
            ..Request::new(sources.read(&budget.limits)?, today)
        };
        if let Some(revision) = &options.since {
            let all = [paths, &options.parameters, &surroundings].concat();
            let mut past = history::read(revision, &all, &sources, &budget.limits)?;
            let is_added = |file: &&mut File| surroundings.iter().any(|path| sources.name(path) == file.path);
            past.files.iter_mut().filter(is_added).for_each(|file| file.is_found = true);
            sources.unread.extend(past.notes);
            request.previous = Some(Previous { files: past.files, parameter_sets: None });
        } else if !options.previous.is_empty() {
            let files = read_previous(&options.previous, paths, &budget.limits)?;
            request.previous = Some(Previous { files, parameter_sets: None });
        }
        Ok(Self { request, pack, budget, sources })
    }

    /// A file that the user named, and that nothing else accounts for, is judged as a template: its finding
    /// then says why it is none.
    pub fn validate(&mut self) -> Result<Report, Failure> {
        let mut report = self.run()?;
        let is_suspect = |index: &usize| !holds_only_values(&self.request.files[*index]);
        let suspects: Vec<_> = self.strays(&report).filter(is_suspect).collect();
        if !suspects.is_empty() {
            suspects.into_iter().for_each(|index| self.request.files[index].is_template = true);
            report = self.run()?;
        }
        self.note_what_was_passed_over(&mut report);
        if let Some(complaint) = gate::lack_of_templates(&report, &self.request, &self.budget)? {
            return Err(complaint.into());
        }
        Ok(report)
    }

    pub fn fix(&self, fixes: Fixes) -> Result<Mended, Failure> {
        let mut mended = progress::during("Fixing", || stackvet::fix(&self.request, &self.pack, &self.budget, fixes))?;
        self.note_what_was_passed_over(&mut mended.report);
        Ok(mended)
    }

    fn run(&self) -> Result<Report, Failure> {
        let activity = format!("Checking {} files", self.request.files.len());
        Ok(progress::during(&activity, || stackvet::validate(&self.request, &self.pack, &self.budget))?)
    }

    /// The indexes of the named files that were taken for `other`, but for those whose name stands in a checked file,
    /// as an included snippet's does.
    fn strays(&self, report: &Report) -> impl Iterator<Item = usize> {
        let is_mentioned = |path: &str| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let mut files = self.request.files.iter().zip(&report.files);
            files.any(|(file, role)| {
                !matches!(role.kind, FileKind::Other | FileKind::Project) && file.text.contains(name)
            })
        };
        let others = report.files.iter().enumerate().filter(|(_, role)| role.kind == FileKind::Other);
        others
            .filter(move |(index, role)| !self.request.files[*index].is_found && !is_mentioned(&role.path))
            .map(|(index, _)| index)
    }

    fn note_what_was_passed_over(&self, report: &mut Report) {
        let reason = "this file holds values, but they fit none of the templates that were given";
        let strays = self.strays(report).map(|index| folder::unread(&report.files[index].path, reason));
        let notes: Vec<_> = strays.chain(self.sources.unread.iter().cloned()).collect();
        report.unchecked.extend(notes);
    }
}

/// The files of a previous folder get the paths that they would have in the folder that is checked.
fn read_previous(previous: &[PathBuf], paths: &[PathBuf], limits: &Limits) -> Result<Vec<File>, Failure> {
    let in_previous = |error| format!("--previous: {error}");
    let mut sources = Sources::new("previous".to_owned())?;
    previous.iter().try_for_each(|path| sources.add(path)).map_err(in_previous)?;
    let mut files = sources.read(limits).map_err(in_previous)?;
    let [olds, news] = [previous, paths].map(|side| side.iter().filter(|path| path.is_dir()).collect::<Vec<_>>());
    if let ([old], [new]) = (&olds[..], &news[..]) {
        let old = sources.name(old);
        for file in files.iter_mut().filter(|file| file.is_found) {
            if let Ok(within) = Path::new(&file.path).strip_prefix(&old) {
                file.path = sources.name(&new.join(within));
            }
        }
    }
    Ok(files)
}

/// It may be the parameter file of a template that was not given, as when a hook passes only the files that changed.
fn holds_only_values(file: &File) -> bool {
    let mut lines =
        file.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    let is_pair = |line: &str| line.split_once('=').is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric));
    let is_flat = |map: serde_yaml::Mapping| !map.values().any(serde_yaml::Value::is_mapping);
    lines.peek().is_some() && (lines.all(is_pair) || serde_yaml::from_str(&file.text).is_ok_and(is_flat))
}

fn read_inventory(path: &Path) -> Result<Inventory, Failure> {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let bytes = std::fs::read(path).map_err(|error| in_file(&error))?;
    Ok(serde_yaml::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| in_file(&error))?)
}
