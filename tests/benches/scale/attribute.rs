//! The unoptimised macro, and the compiler's work on what it writes.

use crate::fixture::Fixture;
use crate::source::{list, numbers};
use crate::{cpu, row};

const BUILD: &str = "test --lib --no-run";

fn test(options: &str, parameters: &str) -> String {
    format!("#[combinatorial({options})] fn f({parameters}) {{}}")
}

fn functions(count: usize) -> String {
    let test = test("", &numbers(4, 3));
    String::from_iter((0..count).map(|n| test.replace("fn f", &format!("fn f{n}")) + "\n"))
}

/// The CPU time of a cargo command in cargo's default profile.
fn seconds(fixture: &Fixture, command: &str) -> f64 {
    let mut cargo = fixture.command(env!("CARGO"));
    cargo
        .env_remove("CARGO_INCREMENTAL")
        .env_remove("CARGO_PROFILE_DEV_DEBUG");
    cpu::seconds(cargo.args(command.split(' ')))
}

/// A package of `tests` that `command` has yet to see, though it has built the dependencies.
fn package(tests: &str, command: &str) -> Fixture {
    let fixture = Fixture::with_tests("scale_attribute", "");
    seconds(&fixture, command);
    let source = format!("#![allow(unused)] {}{tests}", fixture.read("src/lib.rs"));
    fixture.file("src/lib.rs", &source)
}

fn built(job: &str, sizes: [usize; 2], tests: impl Fn(usize) -> String) {
    row("macro", job, sizes, |n| {
        seconds(&package(&tests(n), BUILD), BUILD)
    });
}

pub fn rows() {
    built("N functions of 9 cases, built", [50, 500], functions);
    row("macro", "N functions of 9 cases, checked", [50, 500], |n| {
        seconds(&package(&functions(n), "check --tests"), "check --tests")
    });
    row(
        "macro",
        "N functions of 9 cases, rebuilt after an edit",
        [50, 500],
        |n| {
            let fixture = package(&functions(n), BUILD);
            seconds(&fixture, BUILD);
            let source = fixture
                .read("src/lib.rs")
                .replacen("{}", "{ assert!(p0 < 3) }", 1);
            seconds(&fixture.file("src/lib.rs", &source), BUILD)
        },
    );
    built("N parameters of 2 values", [100, 1000], |n| {
        test("", &numbers(n, 2))
    });
    built("N values of a parameter", [100, 1000], |n| {
        test("", &numbers(1, n))
    });
    built("N constraints on 50 parameters", [100, 1000], |n| {
        let rule = |i| {
            let (a, b) = (i % 50, (i + 1 + i / 50) % 50);
            format!("p{a} == {} => p{b} != {};", 1 + i % 7, 1 + i / 7 % 7)
        };
        let rules = String::from_iter((0..n).map(rule));
        test(&format!("constraints = {rules:?}"), &numbers(50, 8))
    });
    built("a bound on the sum of N parameters", [2, 20], |n| {
        let sum = list(n, |p| format!("p{p}")).replace(',', " +");
        test(
            &format!("constraints = \"{sum} <= {}\"", n + 1),
            &numbers(n, 4),
        )
    });
    built("t = 6 on N parameters of 2 values", [8, 12], |n| {
        test("t = 6", &numbers(n, 2))
    });
    built("N cases", [500, 5000], |n| {
        test(&format!("cases = {n}"), &numbers(10, 5))
    });
    built("N combinations of types, 30 parameters", [32, 256], |n| {
        let types = |count| list(count, |length| format!("[u8; {length}]"));
        let generics = format!(
            "fn f<#[types({})] A, #[types({})] B>",
            types(n / 16),
            types(16)
        );
        test("t = 1", &numbers(30, 5)).replace("fn f", &generics)
    });
    built("N `#[cfg]` predicates, 10 parameters", [1, 5], |n| {
        let values = list(n, |i| format!("#[cfg(feature = \"f{i}\")] {i}"));
        test(
            "",
            &format!("#[values(9, {values})] c: u8, {}", numbers(10, 4)),
        )
    });
    built("a sequence of N calls", [10, 100], |n| {
        test(
            "",
            &format!("#[sequence(len = {n}, 1, 2, 3, 4, 5)] calls: Vec<u8>"),
        )
    });
    built("N invalid values on 10 ranges", [30, 300], |n| {
        let invalid = list(n / 10, |i| (2000 + i).to_string());
        let parameter = |p| format!("#[range(0..=1000)] #[invalid({invalid})] p{p}: u32");
        test("invalid_once", &list(10, parameter))
    });
    row("macro", "N stored rows", [500, 5000], |n| {
        let line = |cell: &dyn Fn(usize) -> String| list(10, cell) + "\n";
        let digits = |i: usize| line(&|p| (i * 1951 / 5_usize.pow(p as u32) % 5).to_string());
        let rows = line(&|p| format!("p{p}")) + &String::from_iter((0..n).map(digits));
        let fixture = package(&test("rows = \"rows.csv\"", &numbers(10, 5)), BUILD);
        seconds(&fixture.file("rows.csv", &rows), BUILD)
    });
}
