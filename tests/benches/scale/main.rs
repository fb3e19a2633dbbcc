//! How time grows with the job: `cargo bench -p ctest-tests --bench scale [-- WORDS]`.
//!
//! Each job is timed at a usual size and at ten times that, on inputs made here. `WORDS` picks the
//! jobs whose interface or name holds them.

mod attribute;
mod command;
#[path = "../cpu/mod.rs"]
mod cpu;
mod files;
#[allow(dead_code)]
#[path = "../../end_to_end/fixture.rs"]
mod fixture;
mod follow_ups;
mod library;
mod source;

use std::env;

/// Prints a row of the table: the CPU seconds of `job`, in which `N` stands for each of `sizes`.
fn row(interface: &str, job: &str, sizes: [usize; 2], seconds: impl FnMut(usize) -> f64) {
    let words = env::args().skip(1).find(|word| !word.starts_with('-'));
    if words.is_none_or(|words| format!("{interface} {job}").contains(&words)) {
        let ([small, large], [quick, slow]) = (sizes, sizes.map(seconds));
        println!("| {interface} | {job} | {small} | {quick:.3} | {large} | {slow:.3} |");
    }
}

/// The CPU seconds of `cargo ctest` with these arguments.
fn seconds(fixture: &fixture::Fixture, arguments: &str) -> f64 {
    cpu::seconds(&mut fixture.ctest_command(arguments))
}

fn main() {
    println!("| through | job | N | CPU s | N | CPU s |\n|---|---|--:|--:|--:|--:|");
    attribute::rows();
    library::rows();
    files::rows();
    command::rows();
    follow_ups::rows();
}
