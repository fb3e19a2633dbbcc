//! The `cargo ctest` command.

#[expect(
    dead_code,
    unused_imports,
    reason = "no subcommand measures coverage yet"
)]
mod code_coverage;

fn main() {}
