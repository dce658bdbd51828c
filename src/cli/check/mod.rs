//! `stackvet check`.

mod save;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use stackvet::{Fixes, Format, Mended, Registry, Report, Severity, View};

use super::inputs::{self, Inputs};
use super::{Failure, output};
use crate::gate;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mending").multiple(true))]
#[command(after_help = "Exit codes: 0 passed, 1 findings at or above --fail-on, 2 could not run.")]
pub struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    inputs: inputs::Options,
    /// How to write the report
    #[arg(long, default_value = "text")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    format: Format,
    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: Level,
    /// In text and Markdown, show every finding in full, and the infos too
    #[arg(short, long)]
    verbose: bool,
    /// Apply the safe fixes to the files, then report what is left
    #[arg(long, group = "mending")]
    fix: bool,
    /// Print the fixes as a unified diff and change nothing
    #[arg(long, group = "mending")]
    diff: bool,
    /// With --fix or --diff, include the fixes that need a look
    #[arg(long, requires = "mending")]
    unsafe_fixes: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Error,
    Warning,
    Info,
    Never,
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Never => None,
        }
    }
}

pub fn run(args: Args, registry: &'static Registry) -> super::Outcome {
    let mut inputs = Inputs::read(&args.paths, args.inputs, registry)?;
    let mut report = inputs.validate()?;
    let view = View { verbose: args.verbose, fail_on: args.fail_on.severity(), colour: true };
    let fixes = if args.unsafe_fixes { Fixes::All } else { Fixes::Safe };
    if args.diff || args.fix {
        let mut mended = inputs.fix(fixes)?;
        let undecoded = gate::note_undecoded(&mut mended, fixes);
        if args.diff {
            // The files stay as they are, and so does the verdict on them.
            output::print(&mended.diff)?;
            output::remark(&format!("Would apply {}.\n", tally(&mended)))?;
        } else {
            save(&inputs, &mended, fixes, args.format, view)?;
            report = mended.report;
        }
        if !undecoded.is_empty() {
            let lines: Vec<_> = undecoded.iter().map(|note| format!("{}: {}", note.file, note.reason)).collect();
            return Err(lines.join("\n").into());
        }
    } else {
        print(&report, None, args.format, view)?;
    }
    Ok(ExitCode::from(u8::from(view.fail_on.is_some_and(|severity| report.reaches(severity)))))
}

/// Saves the mended files and reports on them. Standard input is mended onto standard output, as by a filter.
fn save(inputs: &Inputs, mended: &Mended, fixes: Fixes, format: Format, view: View) -> Result<(), Failure> {
    let mut is_filter = false;
    for (old, new) in inputs.request.files.iter().zip(&mended.request.files) {
        match inputs.sources.path(&new.path) {
            Some(_) if old.text == new.text => {}
            Some(path) => {
                save::replace(path, &old.text, &new.text).map_err(|error| format!("{}: {error}", new.path))?
            }
            None => {
                let text = new.marked_text();
                output::print(if new.is_lossy { &inputs.sources.standard_input } else { text.as_bytes() })?;
                is_filter = true;
            }
        }
    }
    output::remark(&format!("Applied {}.\n", tally(mended)))?;
    if is_filter {
        output::remark(&format.render_with(&mended.report, view))?;
    } else {
        print(&mended.report, Some(fixes), format, view)?;
    }
    Ok(())
}

/// The fixes that were `tried` and are still offered have been taken back, so the hint does not promise them again.
fn print(report: &Report, tried: Option<Fixes>, format: Format, view: View) -> Result<(), Failure> {
    output::print_in_colour(&format.render_with(report, view))?;
    if format != Format::Text || tried == Some(Fixes::All) {
        return Ok(());
    }
    let fixes = || report.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let safe = if tried.is_none() { fixes().filter(|fix| fix.safe).count() } else { 0 };
    let hint = match (safe, fixes().count() - safe) {
        (0, 0) => return Ok(()),
        (safe, 0) => format!("--fix mends {safe}.\n"),
        (0, other) => format!("--fix --unsafe-fixes mends {other}.\n"),
        (safe, other) => format!("--fix mends {safe}, and {other} more with --unsafe-fixes.\n"),
    };
    Ok(output::print(hint)?)
}

fn tally(mended: &Mended) -> String {
    let (fixes, files) = (mended.applied.len(), mended.files.len());
    format!(
        "{fixes} {} to {files} {}",
        if fixes == 1 { "fix" } else { "fixes" },
        if files == 1 { "file" } else { "files" }
    )
}
