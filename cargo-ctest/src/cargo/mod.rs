//! Everything that talks to cargo.

mod build;
mod instrumented;
mod launch;
mod selection;
pub mod sources;

pub use build::{Binary, Build, Built};
pub use instrumented::build_for_coverage;
pub use launch::run_as_target_runner;
pub use selection::Selection;

/// The cargo that started us, or else the one on the path.
pub fn command() -> std::process::Command {
    std::process::Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
