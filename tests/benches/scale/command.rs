//! The command, on crates that are already built.

pub fn rows() {}
