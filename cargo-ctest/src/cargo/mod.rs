//! Everything that talks to cargo.

mod build;
mod launch;
mod selection;

pub use build::{Binary, Build};
pub use launch::run_as_target_runner;
pub use selection::Selection;
