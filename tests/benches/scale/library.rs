//! The optimised library.

pub fn rows() {}
