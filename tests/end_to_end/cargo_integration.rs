//! Packages, targets and the environment, as `cargo test` has them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fixture::{Fixture, Run, items, manifest};

const TEST: &str = "#[cfg(test)] #[ctest_macros::combinatorial] fn same_name(_on: bool) {}";

fn targets(report: &Value) -> Vec<String> {
    let target =
        |test: &Value| format!("{} {}", test["package"], test["target"]["kind"]).replace('"', "");
    let mut targets: Vec<_> = items(&report["tests"]).iter().map(target).collect();
    targets.sort();
    targets
}

#[test]
fn selection_flags_choose_packages_targets_and_features() {
    let fixture = Fixture::new("selection")
        .file("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"one\", \"twö two\"]\ndefault-members = [\"one\"]")
        .file("one/Cargo.toml", &(manifest("one") + "[features]\nmore = []\n[[test]]\nname = \"own\"\nharness = false"))
        .file("one/src/lib.rs", TEST)
        .file("one/src/main.rs", &format!("fn main() {{}} #[cfg(feature = \"more\")] {TEST}"))
        .file("one/tests/outside.rs", TEST)
        .file("one/tests/own.rs", "fn main() { std::fs::write(\"ran\", \"\").unwrap() }")
        .file("twö two/Cargo.toml", &manifest("two"))
        .file("twö two/src/lib.rs", TEST);
    for (flags, expected) in [
        ("", &["one lib", "one test"][..]),
        ("--workspace", &["one lib", "one test", "two lib"]),
        ("--workspace --exclude one", &["two lib"]),
        (
            "--manifest-path one/Cargo.toml --test outside",
            &["one test"],
        ),
        ("-p one -p two --lib", &["one lib", "two lib"]),
        ("--bins -F more", &["one bin"]),
    ] {
        let (run, report) = fixture.report(flags);
        run.exits(0);
        assert_eq!(targets(&report), expected, "{flags}");
    }
    fixture
        .report("--workspace")
        .0
        .says("same_name (two, lib two)");
    assert!(!fixture.folder.join("one/ran").exists());
}

#[test]
fn a_case_gets_the_folder_and_environment_that_cargo_gives() {
    let source = r#"#[combinatorial] fn dumps(#[values(1)] _n: u8) {
        let variables = std::env::vars().map(|(name, value)| format!("{name}={value:?}\n"));
        std::fs::write("seen", variables.collect::<String>()).unwrap();
    }"#;
    let fixture = Fixture::with_tests("environment", source)
        .file(
            "build.rs",
            "fn main() { println!(\"cargo::rustc-env=FROM_SCRIPT=1\") }",
        )
        .file(
            ".cargo/config.toml",
            "[env]\nFROM_CONFIG = { value = \"src\", relative = true }",
        );
    let seen_by = |mut command: std::process::Command| {
        Run::of(command.current_dir(fixture.folder.join("src"))).exits(0);
        fixture
            .read("seen")
            .lines()
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let mut cargo = fixture.command(env!("CARGO"));
    cargo.args(["test", "--lib"]);
    let (theirs, ours) = (
        seen_by(cargo),
        seen_by(fixture.ctest_command("--no-coverage")),
    );
    for name in [
        "FROM_SCRIPT=",
        "FROM_CONFIG=",
        "OUT_DIR=",
        "CARGO_PKG_NAME=\"environment",
    ] {
        assert!(ours.iter().any(|line| line.starts_with(name)), "{name}");
    }
    let differences = theirs.symmetric_difference(&ours);
    let differences: Vec<_> = differences
        .filter(|line| !line.starts_with("CARGO_CTEST_"))
        .collect();
    assert_eq!(differences, [""; 0]);
}

#[cfg(unix)]
#[test]
fn the_users_target_runner_starts_the_cases_wherever_the_command_is_installed() {
    let source = "#[combinatorial] fn runs(_on: bool) { std::env::var(\"BY_RUNNER\").unwrap(); }";
    let fixture = Fixture::with_tests("runner", source)
        .file(
            ".cargo/config.toml",
            "[target.'cfg(unix)']\nrunner = \"env BY_RUNNER=1\"",
        )
        .file("with space/.keep", "");
    let installed = fixture.folder.join("with space/cargo-ctest");
    std::fs::hard_link(env!("CARGO_BIN_EXE_cargo-ctest-under-test"), &installed).unwrap();
    Run::of(fixture.command(installed).arg("--no-coverage"))
        .exits(0)
        .says("2 passed");
}

#[test]
fn a_run_without_coverage_shares_the_build_of_cargo_test() {
    let fixture = Fixture::new("shared_build").file("src/lib.rs", TEST);
    fixture
        .cargo("test --lib")
        .exits(0)
        .says("2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out");
    fixture
        .report("")
        .0
        .exits(0)
        .omits("Compiling shared_build");
    fixture
        .cargo("test --lib")
        .exits(0)
        .omits("Compiling shared_build");
}
