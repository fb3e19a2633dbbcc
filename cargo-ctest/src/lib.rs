//! The `cargo ctest` command. It is a library only so that the end-to-end tests can build it, and
//! offers nothing else.

mod cargo;
mod cli;
mod code_coverage;
mod commands;
mod configuration;
mod execute;
mod exit;
mod features;
mod files;
mod follow_up;
mod formats;
mod interrupt;
mod model_file;
mod percent;
mod platform;
mod repeat;
mod report;
mod scratch;
mod terminal;

use std::process::ExitCode;

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    // Cargo, or the command itself, may have started this program for a part of a run.
    let part = (cargo::run_as_target_runner())
        .or_else(scratch::run_as_guard)
        .or_else(code_coverage::run_as_rustc_wrapper);
    if let Some(code) = part {
        return code;
    }
    let exit = commands::run(cli::parse()).unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        exit::Exit::of_error(&error)
    });
    scratch::finish();
    exit.into()
}
