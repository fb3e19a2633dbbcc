//! LLVM's binary formats, as far as rustc uses them.
//!
//! They are described in "LLVM Code Coverage Mapping Format" and "Instrumentation Profile Format"
//! at <https://llvm.org/docs/>. All are read as little-endian.

mod bytes;
pub mod indexed_profile;
pub mod mapping;
pub mod objects;
pub mod raw_profile;

/// What ties a function's counters in a profile to its mapping in a binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionKey {
    /// The [`hash`] of its symbol name.
    pub name: u64,
    /// A hash of its source.
    pub body: u64,
}

/// LLVM's hash of a name or of a list of files: the first half of the MD5 sum.
fn hash(bytes: &[u8]) -> u64 {
    u128::from_le_bytes(md5::compute(bytes).0) as u64
}
