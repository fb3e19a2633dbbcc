//! The sizes past which one function would take too long to expand or compile. The limits on a
//! model itself are in `ctest_core::limits`.

/// Cases of one test.
pub(crate) const CASES: usize = 10_000;

/// Tuples to cover, valid or not.
pub(crate) const TUPLES: u64 = 20_000_000;

/// Combinations of types, each of which compiles the body again.
pub(crate) const TYPE_COMBINATIONS: usize = 256;

/// Different `#[cfg]` predicates on values and parameters. Each doubles the work of planning.
pub(crate) const CFG_PREDICATES: usize = 5;

/// Calls in a sequence.
pub(crate) const SEQUENCE: usize = 100;
