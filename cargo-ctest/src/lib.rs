//! The `cargo ctest` command. It is a library only so that the end-to-end tests can build it, and
//! offers nothing else.

mod cargo;
mod cli;
#[expect(
    dead_code,
    unused_imports,
    reason = "no subcommand measures coverage yet"
)]
mod code_coverage;
mod commands;
mod execute;
mod exit;
mod files;
mod interrupt;
mod model_file;
mod percent;
mod report;
mod terminal;

use std::process::ExitCode;

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(code) = cargo::run_as_target_runner() {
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
