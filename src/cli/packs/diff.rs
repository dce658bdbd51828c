//! `stackvet packs diff`.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use stackvet::{Budget, Finding, Limits, Pack, Report, Request};

use crate::cli::sources::Sources;
use crate::cli::{Failure, Outcome, progress, project};
use crate::config::Config;
use crate::gate;

#[derive(clap::Args)]
pub struct Args {
    /// The pack in use, as NAME or NAME@VERSION
    old: String,
    /// The pack to move to
    new: String,
    /// Files or folders to judge with both
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A region to judge them for; repeat it, or separate several with commas
    #[arg(long, value_delimiter = ',', requires = "paths")]
    region: Vec<String>,
}

pub fn run(args: &Args, config: &Config) -> Outcome {
    let (old, new) = (config.packs.select(Some(&args.old))?, config.packs.select(Some(&args.new))?);
    let changes: String = old.changes_to(&new).iter().map(|change| format!("{change}\n")).collect();
    let mut text = match changes.as_str() {
        "" => format!("{} and {} do the same.\n", old.label(), new.label()),
        _ => format!("From {} to {}:\n{changes}", old.label(), new.label()),
    };
    if !args.paths.is_empty() {
        text += &changed_findings(args, &old, &new, config)?;
    }
    super::print(&text)
}

fn changed_findings(args: &Args, old: &Pack, new: &Pack, config: &Config) -> Result<String, Failure> {
    let mut sources = Sources::new("stdin".to_owned())?;
    args.paths.iter().try_for_each(|path| sources.add(path))?;
    project::add_surroundings(&args.paths, &mut sources, &config.limits)?;
    let request = Request {
        folder: sources.folder(),
        regions: args.region.clone(),
        registry: config.registry,
        ..Request::new(sources.read(&config.limits)?, crate::today())
    };
    // With a cap, a finding would seem to go when it was only left out.
    let budget = Budget::new(Limits { findings: usize::MAX, ..config.limits.clone() });
    let judge = |pack| progress::during("Checking", || stackvet::validate(&request, pack, &budget));
    let (before, after) = (judge(old)?, judge(new)?);
    if let Some(complaint) = gate::lack_of_templates(&after, &request, &budget)? {
        return Err(complaint.into());
    }
    let (appear, go) = (only_in(&after, &before), only_in(&before, &after));
    let lines = appear.iter().map(|finding| line('+', finding)).chain(go.iter().map(|finding| line('-', finding)));
    Ok(format!(
        "\nFindings: {} would appear and {} go. Errors: {} -> {}. Not checked: {} -> {}.\n{}",
        appear.len(),
        go.len(),
        before.summary.errors,
        after.summary.errors,
        before.unchecked.len(),
        after.unchecked.len(),
        lines.collect::<String>()
    ))
}

/// A finding whose severity changes goes and appears.
fn only_in<'r>(report: &'r Report, other: &Report) -> Vec<&'r Finding> {
    let shared: FxHashSet<_> = other.findings.iter().map(|finding| (&finding.fingerprint, finding.severity)).collect();
    report.findings.iter().filter(|finding| !shared.contains(&(&finding.fingerprint, finding.severity))).collect()
}

fn line(sign: char, finding: &Finding) -> String {
    format!("{sign} {}\n", finding.one_line())
}
