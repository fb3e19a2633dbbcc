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
mod repeat;
mod report;
mod terminal;

use std::process::ExitCode;

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(code) = cargo::run_as_target_runner().or_else(code_coverage::run_as_rustc_wrapper) {
        return code;
    }
    match commands::run(cli::parse()) {
        Ok(exit) => exit.into(),
        Err(error) => {
            terminal::error(format_args!("{error:#}"));
            exit::Exit::of_error(&error).into()
        }
    }
}
