//! The report in each format, read by the programs that it is meant for. A test that needs such a
//! program is skipped without it.

mod gaps;
mod github;
mod html;
mod json;
mod junit;
mod lcov;
mod markdown;

use std::env;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::fixture::{Fixture, Run};

/// The figures can be counted by eye.
const LIBRARY: &str = r#"pub fn price(member: bool, size: u8) -> u8 {
    let base = if size > 100 { "é" .len() as u8 } else { size };
    if member { base / 2 } else { base } // </script><img src=x>
}
pub fn free(open: bool) -> bool {
    if open { false } else { true }
}
"#;

/// What the failing case panics with, before its long tail.
const MESSAGE: &str =
    "</script><img src=x> ]]> &amp; \"100%\" @all ##[error]y\n::error::x\n```\n# | a";

/// A label that holds markup of each kind.
const LABEL: &str = "<img src=x>|`*a*`,%0A";

fn tests() -> String {
    format!(
        r#"use ctest_macros::{{assume, combinatorial}};
#[combinatorial(t = 3)]
fn prices(member: bool, #[values(2, 8)] size: u8, #[values(red = 0, blue = 1)] colour: u8) {{
    assert!(formats::price(member, size) <= size + colour);
}}
#[combinatorial(constraints = "text == plain => !loud")]
fn hostile(#[values({LABEL:?}, "a\nb\0\u{{1b}}[2J", plain = "")] text: &str, loud: bool) {{
    assume!(loud || !text.starts_with('a'));
    if loud && text.starts_with('<') {{
        println!("\0<out>\u{{ffff}}");
        panic!("{{}}\u{{1b}}[31m\u{{7}}\r{{}}", {MESSAGE:?}, "é".repeat(100_000));
    }}
}}
#[combinatorial(known_failure(when = "code == 1", reason = "<b>"))]
fn exits(#[values(0, 1, 2)] code: i32, #[values(1)] #[invalid(0)] _divisor: u8) {{
    if code > 0 {{ std::process::exit(code) }}
}}
#[combinatorial] #[ignore] fn ignored(_flag: bool) {{}}
#[test] fn ordinary() {{}}
"#
    )
}

/// One run on GitHub Actions that wrote every format.
struct Written {
    fixture: Fixture,
    run: Run,
    report: Value,
}

static WRITTEN: LazyLock<Written> = LazyLock::new(|| {
    let fixture = Fixture::new("formats")
        .file(
            "src/lib.rs",
            &format!("\u{feff}{}", LIBRARY.replace('\n', "\r\n")),
        )
        .file("tests/all.rs", &tests());
    let mut command = fixture.ctest_command(
        "--fail-under-tway 100 --fail-under-branches 50 --json report.json --junit junit.xml \
         --lcov lcov.info --markdown summary.md --html new/report.html",
    );
    command.env("GITHUB_ACTIONS", "true");
    command.env("GITHUB_WORKSPACE", fixture.folder.parent().unwrap());
    let (run, report) = fixture.report_of(&mut command);
    run.exits(1);
    Written {
        fixture,
        run,
        report,
    }
});

/// The program that `CTEST_<NAME>` names, or else the one on the `PATH`, in the folder of that run.
fn program(name: &str) -> Option<Command> {
    let variable = format!("CTEST_{}", name.to_uppercase().replace('-', "_"));
    let on_path = || {
        let mut paths = Vec::from_iter(env::split_paths(&env::var_os("PATH")?)).into_iter();
        paths.find_map(|folder| Some(folder.join(name)).filter(|path| path.is_file()))
    };
    let found = env::var_os(&variable).map(Into::into).or_else(on_path);
    if found.is_none() {
        eprintln!("skipped: install {name}, or set {variable}");
    }
    found.map(|path| WRITTEN.fixture.command(path))
}

#[test]
fn a_file_that_cannot_be_written_costs_no_other() {
    let fixture = Fixture::with_tests("formats-unwritable", "#[combinatorial] fn f(_a: bool) {}");
    let run = fixture.ctest("--no-coverage --json src/lib.rs/x --markdown summary.md");
    run.exits(2)
        .says("can't write `src/lib.rs/x`")
        .omits("::error");
    assert!(fixture.read("summary.md").contains("2 passed; 0 failed"));
    fixture.ctest("--no-coverage --lcov lcov.info").exits(2);
}
