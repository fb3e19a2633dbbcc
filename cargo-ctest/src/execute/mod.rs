//! Finds the combinatorial tests in built binaries, and runs their cases.

mod discover;
mod filter;
mod ordinary;
mod outcome;
mod platform;
mod process;
mod recorded;
mod records;
mod rows;
mod runner;
mod shard;

pub use discover::{Test, discover};
pub use filter::Filter;
pub use ordinary::Ordinary;
pub use outcome::{Failure, FailureKind, Outcome, Verdict};
pub use recorded::Recorded;
pub use runner::{Runner, Settings, in_parallel};
pub use shard::Shard;
