//! The command line. Each subcommand is a module with its `Args` and its `run`.

mod check;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a subcommand that could not run exits with.
const COULD_NOT_RUN: u8 = 2;

/// An exit code, or why the command could not run.
type Outcome = Result<ExitCode, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check templates, folders or standard input
    Check(check::Args),
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("stackvet: {error}");
        ExitCode::from(COULD_NOT_RUN)
    })
}
