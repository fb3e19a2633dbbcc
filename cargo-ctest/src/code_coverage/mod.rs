//! Branch, region and line coverage of the user's non-test code.
//!
//! 1. [`Instrumentation`] has Cargo build the workspace's crates with counters.
//! 2. Each case writes its counters to a folder of its own, and a [`Measurement`] sums them.
//! 3. `code_map` reads from the binaries where each counter belongs, and `sources` takes out what
//!    is test code.
//! 4. The built-in reader or llvm-cov gives each place its count, and `figures` sums them up.

mod code_map;
mod counts;
mod figures;
mod formats;
mod hints;
mod instrument;
mod litter;
mod llvm_cov;
mod measurement;
mod profiles;
mod reach;
mod sources;
mod sums;
mod toolchain;
mod visits;

pub use code_map::Products;
pub use counts::{Branch, Region};
pub use figures::{Figures, FileCoverage, Tally};
pub use hints::{Hints, Lines};
pub use instrument::{Instrumentation, run_as_rustc_wrapper};
pub use litter::Litter;
pub use measurement::{CodeCoverage, Ending, Measurement, Reader, Snapshot};
pub use profiles::{discard_profiles, record_profiles};
pub use reach::Reach;
pub use sums::{FileSums, FunctionSums, Totals};
