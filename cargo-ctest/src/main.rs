//! The `cargo ctest` command.

fn main() {}
