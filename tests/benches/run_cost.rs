//! What a warm run costs, beside nextest and cargo-llvm-cov, which must be on `PATH`:
//! `cargo bench -p ctest-tests --bench run_cost`.

mod cpu;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const RUNS: usize = 5;

const TRIVIAL_LIBRARY: &str = "pub fn bit(on: bool) -> u8 { if on { 1 } else { 0 } }";
const TRIVIAL_TEST: &str = "#[ctest_macros::combinatorial(t = 10)]
fn all(a: bool, b: bool, c: bool, d: bool, e: bool, f: bool, g: bool, h: bool, i: bool, j: bool) {
    std::hint::black_box([a, b, c, d, e, f, g, h, i, j].map(subject::bit));
}";
const CSV_TEST: &str = include_str!("../../examples/csv/tests/round_trip.rs");

/// Our arguments to cargo, and the peer's.
const PAIRS: [[&str; 2]; 2] = [
    ["ctest --no-coverage", "nextest run"],
    ["ctest", "llvm-cov nextest"],
];

fn write_package(folder: &Path, test: &str) {
    let macros = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ctest-macros");
    let manifest = format!(
        "[workspace]\n[package]\nname = \"subject\"\nedition = \"2024\"\n\
         [dev-dependencies]\nctest-macros.path = {macros:?}\ncsv = \"=1.4.0\"\n"
    );
    for (path, text) in [
        ("Cargo.toml", &manifest[..]),
        ("src/lib.rs", TRIVIAL_LIBRARY),
        ("tests/cases.rs", test),
    ] {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn main() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("run_cost");
    let programs = folder.join("bin");
    fs::create_dir_all(&programs).unwrap();
    let ours = env!("CARGO_BIN_EXE_cargo-ctest-under-test");
    fs::copy(ours, programs.join("cargo-ctest")).unwrap();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&path))).unwrap();
    let seconds = |arguments: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&folder);
        cargo.env("PATH", &path).env_remove("LD_LIBRARY_PATH");
        // Else the peer alone spends tens of milliseconds on the backtrace of each known failure.
        cargo.env("RUST_BACKTRACE", "0");
        cpu::seconds(cargo.env("CARGO_TARGET_DIR", folder.join("target")))
    };

    println!("| cases | ours | CPU s | peer | CPU s | ratio |\n|---|---|--:|---|--:|--:|");
    for (name, test) in [("1,024 trivial", TRIVIAL_TEST), ("csv example", CSV_TEST)] {
        write_package(&folder, test);
        for pair in PAIRS {
            // The first run builds.
            let runs: Vec<_> = (0..=RUNS).map(|_| pair.map(seconds)).collect();
            let [ours, peer] = [0, 1].map(|side| {
                let mut times: Vec<f64> = runs[1..].iter().map(|run| run[side]).collect();
                times.sort_by(f64::total_cmp);
                times[RUNS / 2]
            });
            let ([our_words, peer_words], ratio) = (pair, ours / peer);
            println!(
                "| {name} | `{our_words}` | {ours:.2} | `{peer_words}` | {peer:.2} | {ratio:.2} |"
            );
        }
    }
}
