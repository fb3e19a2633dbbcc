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
