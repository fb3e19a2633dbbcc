//! The `cargo ctest` command.

fn main() -> std::process::ExitCode {
    cargo_ctest::main()
}
