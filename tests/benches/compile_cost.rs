//! What the attribute costs to compile, beside rstest: `cargo bench -p ctest-tests --bench compile_cost`.
//!
//! Each figure is the CPU time of cargo and all that it starts, the least of several runs that
//! alternate between the two crates.

mod cpu;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CSV_EXAMPLE: &str = include_str!("../../examples/csv/tests/round_trip.rs");
const TOKIO: &str = "tokio = { version = \"1\", features = [\"macros\", \"rt\"] }\n";

struct Crate(PathBuf);

impl Crate {
    fn new(folder: PathBuf, dependency: &str) -> Self {
        fs::create_dir_all(folder.join("src")).unwrap();
        let package = "[workspace]\n[package]\nname = \"subject\"\nedition = \"2024\"";
        fs::write(
            folder.join("Cargo.toml"),
            format!("{package}\n[dependencies]\n{dependency}\n"),
        )
        .unwrap();
        let made = Self(folder);
        made.seconds("", "fetch");
        made
    }

    /// The CPU time of a cargo command, once `source` is the library.
    fn seconds(&self, source: &str, command: &str) -> f64 {
        fs::write(self.0.join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(command.split(' '))
            .arg("--quiet")
            .current_dir(&self.0);
        cargo.env("CARGO_TARGET_DIR", self.0.join("target"));
        cpu::seconds(&mut cargo)
    }

    fn cold_build(&self, incremental: bool) -> f64 {
        self.seconds("", "clean");
        self.seconds(
            "",
            &format!("build --config build.incremental={incremental}"),
        )
    }

    /// With the dependencies built, and nothing kept from an earlier build of the tests.
    fn test_build(&self, source: &str) -> f64 {
        self.seconds("", "build");
        self.seconds("", "clean -p subject");
        self.seconds(source, "test --lib --no-run")
    }
}

/// Types and values in about the mix that real tests have.
const PARAMETERS: [(&str, &[&str]); 8] = [
    ("Mode", &["Mode::A", "Mode::B", "Mode::C", "Mode::D"]),
    ("&str", &["\"a\"", "\"bc\"", "\"def\"", "\"\""]),
    ("bool", &["false", "true"]),
    ("u32", &["1", "2"]),
    ("Option<u8>", &["None", "Some(1)"]),
    ("(u8, u8)", &["(1, 2)", "(3, 4)"]),
    ("bool", &["false", "true"]),
    ("usize", &["0", "usize::MAX"]),
];

/// `count` functions whose parameters have `sizes` values.
fn functions(attribute: &str, count: usize, sizes: &[usize], asyncness: &str) -> String {
    let (mut parameters, mut names) = (String::new(), String::new());
    for (place, (&size, (ty, values))) in sizes.iter().zip(PARAMETERS).enumerate() {
        parameters += &format!("#[values({})] p{place}: {ty},", values[..size].join(", "));
        names += &format!("p{place},");
    }
    let function = |n| {
        format!(
            "{attribute} {asyncness} fn test{n}({parameters}) {{ std::hint::black_box(({names})); }}\n"
        )
    };
    "#![allow(dead_code)] enum Mode { A, B, C, D }\n".to_owned()
        + &(0..count).map(function).collect::<String>()
}

/// The least of `runs` results of each of two measurements.
fn least(runs: usize, first: impl Fn() -> f64, second: impl Fn() -> f64) -> (f64, f64) {
    let both = (0..runs).map(|_| (first(), second()));
    both.fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)))
}

fn print_row(what: &str, (ours, rstest): (f64, f64)) {
    println!(
        "| {what} | {ours:.2} s | {rstest:.2} s | {:.2} |",
        ours / rstest
    );
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let macros = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ctest-macros");
    let dependencies = [
        format!("ctest-macros.path = {macros:?}"),
        "rstest = \"0.29\"".to_owned(),
    ];
    let crates = |extra: &str| {
        [0, 1].map(|n| {
            Crate::new(
                scratch.path().join(n.to_string()),
                &format!("{extra}{}", dependencies[n]),
            )
        })
    };
    let [ours, rstest] = crates("");
    println!("| what | ctest-macros | rstest | ratio |\n|---|---|---|---|");
    // Cargo builds a path dependency incrementally, which costs more, and any other one not.
    for (what, incremental) in [
        (
            "cold build of the dependency, as from a registry or git",
            false,
        ),
        ("cold build of the dependency, from a path", true),
    ] {
        print_row(
            what,
            least(
                3,
                || ours.cold_build(incremental),
                || rstest.cold_build(incremental),
            ),
        );
    }

    let compare = |what, t, count, sizes: &[usize], asyncness| {
        let ours_source = functions(
            &format!("#[ctest_macros::combinatorial(t = {t})]"),
            count,
            sizes,
            asyncness,
        );
        let rstest_source = functions("#[rstest::rstest]", count, sizes, asyncness);
        print_row(
            what,
            least(
                3,
                || ours.test_build(&ours_source),
                || rstest.test_build(&rstest_source),
            ),
        );
    };
    compare(
        "1 function, 1,024 cases",
        8,
        1,
        &[4, 4, 2, 2, 2, 2, 2, 2],
        "",
    );
    compare(
        "100 functions, all 12 cases of each",
        3,
        100,
        &[3, 2, 2],
        "",
    );
    compare(
        "100 functions, all 36 cases of each",
        4,
        100,
        &[3, 3, 2, 2],
        "",
    );
    compare(
        "the same at t = 2, where rstest still builds all 36",
        2,
        100,
        &[3, 3, 2, 2],
        "",
    );
    let tests: String = (0..12)
        .map(|n| format!("#[test] fn test{n}() {{}}"))
        .collect();
    let empty: String = (0..100)
        .map(|n| format!("mod test{n} {{ {tests} }}"))
        .collect();
    let theirs = functions("#[rstest::rstest]", 100, &[3, 2, 2], "");
    print_row(
        "100 modules of 12 empty `#[test]`s, against those 12 cases of each",
        least(3, || ours.test_build(&empty), || rstest.test_build(&theirs)),
    );
    crates(TOKIO);
    compare(
        "100 async functions, all 12 cases of each",
        3,
        100,
        &[3, 2, 2],
        "#[tokio::test] async",
    );

    // Outside a test build the compiler drops what the macro wrote, which leaves the macro's time.
    const COPIES: usize = 10;
    let start = CSV_EXAMPLE.find("#[combinatorial(").unwrap();
    let known = CSV_EXAMPLE.find("    known_failure(").unwrap()..CSV_EXAMPLE.find("\n)]").unwrap();
    let test = CSV_EXAMPLE[start..known.start].to_owned() + &CSV_EXAMPLE[known.end..];
    for t in ["t = 2", "t = 3"] {
        let source = format!(
            "use ctest_macros::combinatorial;\n{}",
            test.replace("t = 2", t).repeat(COPIES)
        );
        let (with, without) = least(
            4,
            || ours.seconds(&source, "check"),
            || ours.seconds("", "check"),
        );
        println!(
            "expanding the csv model at {t}: {:.0} ms",
            (with - without) * 1e3 / COPIES as f64
        );
    }
}
