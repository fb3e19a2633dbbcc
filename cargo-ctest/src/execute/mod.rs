//! Finds the combinatorial tests in built binaries, and runs their cases.

mod discover;
mod filter;
mod outcome;
mod platform;
mod process;
mod records;
mod rows;
mod runner;

pub use discover::{Test, discover};
pub use filter::Filter;
pub use outcome::{Failure, FailureKind, Outcome, Verdict};
pub use runner::{Runner, Settings, in_parallel};
