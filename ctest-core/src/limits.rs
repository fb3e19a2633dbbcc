//! The sizes past which a model is refused, so that no input can hang its reader.

/// Parameters in a model.
pub const PARAMETERS: usize = 2_000;

/// Values of one parameter.
pub const VALUES: usize = 10_000;

/// Constraints in a model.
pub const CONSTRAINTS: usize = 50_000;

/// Depth of brackets and operators in the text of one constraint.
pub const NESTING: usize = 100;

/// Nodes that one constraint may compile to. Only arithmetic comes near it.
pub const CONDITION_NODES: usize = 200_000;

/// Strength of a covering array. A strength that takes in every parameter may be higher.
pub const STRENGTH: usize = 6;

/// Steps to read a model file: one for each comparison of two values and each byte of a reused
/// value, and eight for each value that a constraint keeps.
pub const MODEL_FILE_STEPS: usize = 50_000_000;

/// Values of all the parameters of a model file.
pub const MODEL_FILE_VALUES: usize = 500_000;

/// Sub-models in a model file.
pub const SUB_MODELS: usize = 5_000;

/// Sets of parameters to combine, where a model file lowers the strength of some parameters.
pub const PARAMETER_SETS: usize = 20_000;

/// Combinations of values that one `invalid_when` condition has tested one by one.
pub const INVALID_COMBINATIONS: usize = 100;

/// Rows in a generated suite, unless the caller sets another limit.
pub const ROWS: usize = 1_000_000;

/// Tuples that a generated suite must cover, unless the caller sets another limit.
pub const TUPLES: u64 = 2_000_000_000;

/// Steps for one suite, unless the caller sets another limit. They count the work that the limits
/// on rows and tuples leave open: that on constraints, and that of the strategies which go row by
/// row. A step is about as dear as looking at one node of a decision diagram.
pub const STEPS: u64 = 100_000_000_000;

/// Steps to decide whether a tuple is forbidden, where the reason is asked for.
pub const QUESTION_STEPS: u64 = 1_000_000_000;

/// Pairs of values that one constraint may compare or compute with.
pub const COMPARED_PAIRS: usize = 4_000_000;

/// Steps to work out the constraints of one text. Comparing two values is one, and an operation on
/// them is 32.
pub const CONSTRAINT_STEPS: usize = 40_000_000;

/// Tuples that one measurement may look at.
pub const MEASURED_TUPLES: u64 = 4_000_000_000;

/// Steps that a meter may take to judge tuples. A step is about as dear as evaluating one node of a
/// condition.
pub const MEASURE_STEPS: u64 = 50_000_000_000;

/// Valid rows that a measurement at full strength may count.
pub const MEASURED_ROWS: u64 = 2_000_000;

/// Rows of a suite, times the parameters of its model.
pub const SUITE_CELLS: usize = 50_000_000;

/// Tuples for the `aetg` and `ttr` strategies, which list them one by one.
pub const LISTED_TUPLES: u64 = 200_000_000;
