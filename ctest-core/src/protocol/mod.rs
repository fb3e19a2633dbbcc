//! What a compiled test and `cargo ctest` say to each other: environment in, files out.
//!
//! `docs/protocol.md` gives the formats. The code on the test's side is in the macro's `harness`
//! folder.

mod description;
mod name;
#[cfg(feature = "descriptions")]
mod read;

use crate::design::Design;
pub use description::Description;
pub use name::{case_name, case_names, is_case_name};
#[cfg(feature = "descriptions")]
pub use read::UnreadableDescription;

/// The first field of every record. It changes with the meaning of anything in this module.
pub const VERSION: &str = "ctest1";

/// The start of the name of every variable below.
pub const VARIABLE_PREFIX: &str = "CARGO_CTEST_";

/// Names the folder to which cases append their records.
pub const RECORDS_VARIABLE: &str = "CARGO_CTEST_RECORDS";

/// When set, a case records the description of its test and runs nothing.
pub const DESCRIBE_VARIABLE: &str = "CARGO_CTEST_DESCRIBE";

/// Followed by a test's hash, names a file of rows that any case of it runs in place of its own.
pub const ROWS_VARIABLE: &str = "CARGO_CTEST_ROWS_";

/// When set for the build, a `rows` file that doesn't exist yet is no error.
pub const NEW_ROWS_FILES_VARIABLE: &str = "CARGO_CTEST_NEW_ROWS_FILES";

/// Leads the word of a row's line that names the rule which the row breaks.
pub const VIOLATED_MARK: char = '!';

/// A row as a test reads and records it: its cells, the rule that it breaks if it is negative,
/// then the name of its case.
pub fn row_line(design: &Design, row: &[usize], name: &str) -> String {
    let cells = design.model.parameters().iter().zip(row);
    let mut line: String = cells.map(|(p, &v)| format!("{} ", p.cell(v))).collect();
    if let Some(rule) = design.invalid.broken_by(row) {
        line += &format!("{VIOLATED_MARK}{} ", rule.name);
    }
    line + name
}

/// Tells one description from another.
pub fn hash(description: &str) -> String {
    format!("{:016X}", digest(description))
}

/// FNV-1a, folded so that the low bits depend on every byte. Names are made from it, so it can
/// never change.
fn digest(text: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in text.as_bytes() {
        hash = (hash ^ byte as u64).wrapping_mul(0x100_0000_01b3);
    }
    hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 32)
}
