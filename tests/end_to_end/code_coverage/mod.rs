//! Code coverage. Fixtures keep each function on one line with one condition where they can, so
//! that the right figures can be counted by eye.

mod build;
mod cases;
mod gates;
mod llvm_cov;
mod measured_code;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::fixture::{Fixture, Run, repository};

/// A function with two branches, on one line.
const FUNCTION: &str = "pub fn choose(flag: bool) -> u8 { if flag { 1 } else { 2 } }\n";

/// A package whose library is [`FUNCTION`], with a unit test of two cases that has this body.
fn with_body(name: &str, body: &str) -> Fixture {
    let test =
        format!("#[cfg(test)] #[ctest_macros::combinatorial] fn unit(flag: bool) {{ {body} }}");
    Fixture::new(name).file("src/lib.rs", &format!("{FUNCTION}{test}"))
}

/// A package with the sources of the folder in `tests/fixtures` that has its name.
fn from_folder(name: &str) -> Fixture {
    let folder = repository().join("tests/fixtures").join(name);
    let fixture = Fixture::new(name);
    for file in files_in(&folder) {
        let path = file.strip_prefix(&folder).unwrap().to_str().unwrap();
        fixture.write(path, &fs::read_to_string(&file).unwrap());
    }
    fixture
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| {
        if path.is_dir() {
            files_in(&path)
        } else {
            vec![path]
        }
    };
    paths.flat_map(files).collect()
}

/// `cargo ctest` with coverage and a JSON report.
fn command(fixture: &Fixture, arguments: &str) -> Command {
    let mut command = fixture.ctest_command(&format!("--json report.json {arguments}"));
    command.env_remove("LLVM_COV").env_remove("RUSTC_BOOTSTRAP");
    command
}

/// Runs with coverage and returns the report's `code`, once sure that no profile was left.
fn measure(fixture: &Fixture, arguments: &str) -> (Run, Value) {
    measure_with(fixture, &mut command(fixture, arguments))
}

fn measure_with(fixture: &Fixture, command: &mut Command) -> (Run, Value) {
    let (run, mut report) = fixture.report_of(command);
    for file in files_in(&fixture.folder) {
        assert!(
            file.extension().is_none_or(|it| it != "profraw"),
            "{file:?}"
        );
    }
    (run, report["code"].take())
}

/// How many are covered, and how many there are.
#[track_caller]
fn tally(tally: &Value) -> (u64, u64) {
    let count = |key| {
        tally[key]
            .as_u64()
            .unwrap_or_else(|| panic!("no tally: {tally}"))
    };
    (count("covered"), count("total"))
}

/// Each measured file with its tally of one kind.
fn by_file<'a>(code: &'a Value, kind: &str) -> Vec<(&'a str, (u64, u64))> {
    let files = code["files"].as_object().unwrap().iter();
    files
        .map(|(path, file)| (&**path, tally(&file[kind])))
        .collect()
}

/// Writes a shell script into the package, and returns its path.
#[cfg(unix)]
fn script(fixture: &Fixture, name: &str, body: &str) -> PathBuf {
    // Another thread's fork could hold open a file that we wrote, and then it can't be run.
    let mut write = fixture.command("sh");
    let program = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    Run::of(write.args(["-c", program, "sh", name, body])).exits(0);
    fixture.folder.join(name)
}
