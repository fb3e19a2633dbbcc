//! Crates to test on. They share one target folder, so the macro is built once for all.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A package that is its own workspace and has `ctest-macros` as a dev-dependency.
pub struct Fixture {
    pub folder: PathBuf,
}

impl Fixture {
    /// A package with an empty library. No two tests may use one `name`.
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("fixtures")
            .join(name);
        let _ = fs::remove_dir_all(&folder);
        let fixture = Self { folder }
            .file("Cargo.toml", &format!("[workspace]\n{}", manifest(name)))
            .file("src/lib.rs", "");
        // With the repository's versions, all that a fixture needs is at hand.
        fs::copy(
            repository().join("Cargo.lock"),
            fixture.folder.join("Cargo.lock"),
        )
        .unwrap();
        fixture
    }

    /// A package whose library has these unit tests, with both macros imported on line 1.
    pub fn with_tests(name: &str, source: &str) -> Self {
        let imports =
            "#![cfg(test)] #[allow(unused_imports)] use ctest_macros::{assume, combinatorial};";
        Self::new(name).file("src/lib.rs", &format!("{imports}{source}"))
    }

    pub fn file(self, path: &str, content: &str) -> Self {
        self.write(path, content);
        self
    }

    /// Adds lines to the manifest, whose last table is `[dev-dependencies]`.
    pub fn manifest(self, lines: &str) -> Self {
        let manifest = self.read("Cargo.toml") + lines + "\n";
        self.file("Cargo.toml", &manifest)
    }

    pub fn write(&self, path: &str, content: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap()
    }

    /// Replaces text that the file must hold.
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let content = self.read(path);
        assert!(content.contains(from), "{path} lacks {from}");
        self.write(path, &content.replace(from, to));
    }

    /// A command in the package's folder, with an environment that is the same everywhere.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env(
                "CARGO_TARGET_DIR",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("target"),
            )
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TERM_COLOR", "never")
            .env("RUST_BACKTRACE", "0")
            .env_remove("RUST_TEST_THREADS")
            .env_remove("GITHUB_ACTIONS");
        command
    }

    /// `cargo ctest` with these arguments, which are split at spaces.
    pub fn ctest_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
        command.arg("ctest").args(arguments.split_whitespace());
        command
    }

    pub fn ctest(&self, arguments: &str) -> Run {
        Run::of(&mut self.ctest_command(arguments))
    }

    /// Runs `cargo ctest --no-coverage`, and reads its JSON report.
    pub fn report(&self, arguments: &str) -> (Run, Value) {
        self.report_of(
            &mut self.ctest_command(&format!("--no-coverage --json report.json {arguments}")),
        )
    }

    /// Runs a command that writes `report.json`, and reads that.
    pub fn report_of(&self, command: &mut Command) -> (Run, Value) {
        let path = self.folder.join("report.json");
        let _ = fs::remove_file(&path);
        let run = Run::of(command);
        let json = fs::read(path).unwrap_or_else(|_| panic!("no report:\n{}", run.text));
        (run, serde_json::from_slice(&json).unwrap())
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        Run::of(
            self.command(env!("CARGO"))
                .args(arguments.split_whitespace()),
        )
    }
}

/// The manifest of a package with `ctest-macros` as its last dev-dependency.
pub fn manifest(name: &str) -> String {
    let macros = repository().join("ctest-macros");
    format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dev-dependencies]\nctest-macros.path = {macros:?}\n"
    )
}

/// A process that has ended.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    /// Standard error, then standard output.
    pub text: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Self {
            code: output.status.code(),
            text: String::from_utf8_lossy(&output.stderr).into_owned() + &stdout,
            stdout,
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.text.contains(text),
            "`{text}` is not in:\n{}",
            self.text
        );
        self
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Self {
        assert!(!self.text.contains(text), "`{text}` is in:\n{}", self.text);
        self
    }
}

/// The entries of a JSON array.
#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array
        .as_array()
        .unwrap_or_else(|| panic!("no array: {array}"))
}

/// The test of a report that has this name.
#[track_caller]
pub fn test<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found = items(&report["tests"])
        .iter()
        .find(|test| test["name"] == name);
    found.unwrap_or_else(|| panic!("no test `{name}` in {report:#}"))
}

/// The outcomes of the cases of a test in which `parameter` has `label`, without repeats.
pub fn outcomes<'a>(test: &'a Value, parameter: &str, label: &str) -> Vec<&'a str> {
    let cases = items(&test["cases"])
        .iter()
        .filter(|case| case["values"][parameter] == label);
    let mut outcomes: Vec<_> = cases
        .map(|case| case["outcome"].as_str().unwrap())
        .collect();
    outcomes.sort_unstable();
    outcomes.dedup();
    outcomes
}
