//! The command, on crates that are already built.

use std::fs;

use crate::fixture::{Fixture, manifest};
use crate::source::{each, numbers};
use crate::{cpu, row, seconds};

const FORMATS: &str = "--json r.json --html r.html --junit r.xml --lcov r.info --markdown r.md";

/// The seconds of a run, once a filter that takes no case has had it built.
fn warm(fixture: &Fixture, arguments: &str) -> f64 {
    fixture.ctest(&format!("{arguments} --exact none")).exits(5);
    seconds(fixture, arguments)
}

fn tests(source: &str) -> Fixture {
    Fixture::with_tests(
        "scale_command",
        &format!("#[allow(unused)] mod a {{ use super::*; {source} }}"),
    )
}

fn many_cases(count: usize) -> Fixture {
    let values = each(count / 100, |value| format!("{value},"));
    let tens = numbers(2, 10);
    tests(&format!(
        "#[combinatorial(t = 3)] fn f({tens}, #[values({values})] n: u32) {{}}"
    ))
}

/// A library of this many lines in files of 200, of which each of 500 cases runs a quarter.
fn library(lines: usize) -> Fixture {
    let (fixture, files) = (Fixture::new("scale_library"), lines / 200);
    for file in 0..files {
        let function = |f| {
            let (modulus, limit) = (f + 2, (file * 20 + f) % 500);
            format!(
                "fn f{f}(x: u32) -> u32 {{\nlet mut y = x;\nif x % {modulus} == 1 {{\ny += 1;\n}}\n\
                 if x > {limit} && y != 77 {{\ny ^= 3;\n}}\ny\n}}\n"
            )
        };
        let calls = each(20, |f| format!("f{f}(x) ^ "));
        let text = each(20, function) + &format!("pub fn all(x: u32) -> u32 {{ {calls} 0 }}");
        fixture.write(&format!("src/m{file}.rs"), &text);
    }
    let modules = each(files, |file| format!("pub mod m{file};"));
    let calls = each(files / 4, |file| {
        format!("m{}::all(p0 * 50 + p1 * 5 + n);", file * 4)
    });
    let tens = numbers(2, 10);
    let test = format!("fn f({tens}, #[values(0, 1, 2, 3, 4)] n: u32) {{ {calls} }}");
    let attributes = "#[cfg(test)] #[ctest_macros::combinatorial(t = 3)]";
    fixture.file("src/lib.rs", &format!("{modules} {attributes} {test}"))
}

/// Each crate calls the one before.
fn workspace(crates: usize) -> Fixture {
    let root = "[workspace]\nresolver = '3'\nmembers = ['link*']";
    let fixture = Fixture::new("scale_workspace").file("Cargo.toml", root);
    for i in 0..crates {
        let before = i.checked_sub(1).map(|before| format!("link{before}"));
        let (dependency, call) = before.map_or((String::new(), "1".to_owned()), |name| {
            (
                format!("[dependencies]\n{name}.path = '../{name}'"),
                format!("{name}::go(on)"),
            )
        });
        let source = format!(
            "pub fn go(on: bool) -> u8 {{ if on {{ {call} }} else {{ 0 }} }}
             #[cfg(test)] #[ctest_macros::combinatorial] fn f(a: bool, b: bool) {{ go(a && b); }}"
        );
        fixture.write(
            &format!("link{i}/Cargo.toml"),
            &(manifest(&format!("link{i}")) + &dependency),
        );
        fixture.write(&format!("link{i}/src/lib.rs"), &source);
    }
    fixture
}

pub fn rows() {
    let run = |job, sizes, arguments, source: &dyn Fn(usize) -> String| {
        row("command", job, sizes, |n| {
            warm(&tests(&source(n)), &format!("--no-coverage {arguments}"))
        });
    };
    row("command", "N cases", [500, 5_000], |n| {
        warm(&many_cases(n), "--no-coverage")
    });
    run("N functions of 2 cases", [50, 500], "", &|n| {
        each(n, |i| format!("#[combinatorial] fn f{i}(a: bool) {{}}"))
    });
    run(
        "N parameters, gated at t = 3",
        [10, 100],
        "--fail-under-tway 3:10",
        &|n| format!("#[combinatorial] fn f({}) {{}}", numbers(n, 4)),
    );
    run("N constraints", [100, 1_000], "", &|n| {
        let constraints = each(n, |i| {
            let (p, value) = (i % 50, i / 50 % 10);
            let (q, other) = ((p + 1 + i / 500 * 7) % 50, (i * 7 + i / 50) % 10);
            format!("p{p} == {value} => p{q} != {other};")
        });
        let options = format!("effort = \"fast\", constraints = {constraints:?}");
        format!("#[combinatorial({options})] fn f({}) {{}}", numbers(50, 10))
    });
    run("N ordinary tests", [200, 2_000], "--ordinary-tests", &|n| {
        each(n, |i| format!("#[test] fn t{i}() {{}}")) + "#[combinatorial] fn f(a: bool) {}"
    });
    row("command", "N crates, with coverage", [3, 30], |n| {
        warm(&workspace(n), "--no-llvm-cov")
    });
    row(
        "command",
        "500 cases on N lines, with coverage and every report",
        [5_000, 50_000],
        |n| warm(&library(n), &format!("--no-llvm-cov {FORMATS}")),
    );
    let mut built = None;
    row(
        "command",
        "`report` on N shards, of 10,000 lines",
        [10, 100],
        |n| {
            let fixture = built.get_or_insert_with(|| library(10_000));
            for k in 1..=n {
                fixture
                    .ctest(&format!("--no-llvm-cov --shard {k}/{n} --json {k}.json"))
                    .exits(0);
            }
            seconds(
                fixture,
                &format!("report {}", each(n, |k| format!("{}.json ", k + 1))),
            )
        },
    );
    row("command", "`list` of N cases", [500, 5_000], |n| {
        warm(&many_cases(n), "list")
    });
    row(
        "command",
        "`report` on the records of N cases",
        [500, 5_000],
        |n| {
            let fixture = many_cases(n);
            let records = fixture.folder.join("records");
            fs::create_dir(&records).unwrap();
            fixture.ctest("list --json plan.json").exits(0);
            let mut test = fixture.command(env!("CARGO"));
            cpu::seconds(
                test.args(["test", "--lib"])
                    .env("CARGO_CTEST_RECORDS", records),
            );
            seconds(&fixture, "report plan.json records")
        },
    );
}
