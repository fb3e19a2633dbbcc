//! The sizes past which one function would take too long to expand or compile. The limits on a
//! model itself are in `ctest_core::limits`.

/// Cases of one test.
pub(crate) const CASES: usize = 10_000;

/// Tuples to cover, valid or not.
pub(crate) const TUPLES: u64 = 20_000_000;

/// [Steps](ctest_core::limits::STEPS) to check the constraints, and again to make the rows.
pub(crate) const STEPS: u64 = 1_000_000_000;

/// Combinations of types, each of which compiles the body again.
pub(crate) const TYPE_COMBINATIONS: usize = 256;

/// Different `#[cfg]` predicates on values and parameters. Each doubles the work of planning.
pub(crate) const CFG_PREDICATES: usize = 5;

/// Calls in a sequence.
pub(crate) const SEQUENCE: usize = 100;

/// Brackets and operators around any token of a value, a type or an option. syn recurses on each,
/// with the large frames of an unoptimised build.
pub(crate) const NESTING: usize = 256;

/// Inputs that are generic or may borrow a temporary. Each holds all the later ones, and the
/// compiler recurses on that.
pub(crate) const NESTED_INPUTS: usize = 100;

/// Values in the dispatcher, which repeats some for each combination of types.
pub(crate) const WRITTEN_VALUES: usize = 20_000;

/// Cases of one test, times its parameters. Each is text in the test binary.
pub(crate) const CELLS: usize = 2_000_000;

/// Lines of a `rows` file that hold text. Stale rows make no cases, so it is above [`CASES`].
pub(crate) const ROWS_FILE_LINES: usize = 2 * CASES;

/// The size of a `rows` file.
pub(crate) const ROWS_FILE_MEGABYTES: usize = 50;
