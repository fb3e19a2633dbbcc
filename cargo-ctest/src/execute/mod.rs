//! Finds the combinatorial tests in built binaries, and runs their cases.

mod asking;
mod batch;
mod capture;
mod discover;
mod filter;
mod findings;
mod ordinary;
mod outcome;
pub mod process;
mod progress;
mod recorded;
mod records;
mod rows;
mod runner;
mod shard;

pub use batch::Batch;
pub use discover::{Test, discover};
pub use filter::Filter;
pub use findings::Findings;
pub use ordinary::Ordinary;
pub use outcome::{Failure, FailureKind, Outcome, Verdict};
pub use recorded::Recorded;
pub use records::OtherVersion;
pub use runner::{Runner, Settings, in_parallel};
pub use shard::Shard;
