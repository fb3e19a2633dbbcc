//! The attribute in the crates, modules and macros that users have.

use crate::fixture::{Fixture, items, manifest};

#[test]
fn it_works_renamed_in_a_strict_no_std_crate_of_edition_2021() {
    let source = r#"#![no_std]
    #![forbid(unsafe_code)]
    #![deny(warnings, missing_docs, unused, rust_2018_idioms, unreachable_pub, unused_results)]
    #![deny(unused_qualifications, trivial_casts, clippy::pedantic, clippy::nursery)]
    //! Strict.
    #[cfg(test)]
    ct::value_list! { crate = ct; sizes = [1, 2] }
    #[cfg(test)]
    #[ct::combinatorial(serial, known_failure(when = "size == 2 && a"))]
    fn strict(#[values_from(sizes)] size: u8, #[values("1.5")] ratio: f32, a: bool, b: bool, c: bool, d: bool,
              #[case_name] name: &str, #[fixture(&[size; 2][..])] pair: &[u8]) -> Result<(), u8> {
        ct::assume!(ratio > 1.0 && !name.is_empty() && (b || c || d));
        if a && pair[0] == 2 { Err(size) } else { Ok(()) }
    }
    #[ct::combinatorial]
    #[should_panic(expected = "always")]
    fn outside_a_test_module(_on: bool) -> ! { panic!("always") }
    "#;
    let package = manifest("strict")
        .replace("2024", "2021")
        .replace("[dev-dependencies]", "[dependencies]");
    let package = package.replace(
        "ctest-macros.path",
        "ct.package = \"ctest-macros\"\nct.path",
    );
    let fixture = Fixture::new("strict")
        .file("Cargo.toml", &format!("[workspace]\n{package}"))
        .file("src/lib.rs", source);
    fixture.cargo("test --lib").exits(0).omits("warning");
    fixture.cargo("build").exits(0).omits("warning");
}

#[test]
fn it_needs_no_prelude_and_works_in_edition_2015() {
    let source = r#"#![no_std] #![no_implicit_prelude] #![cfg(test)] #![allow(dead_code, unused_macros)]
    extern crate ctest_macros as ct; extern crate std as s;
    struct Option; struct Some; struct None; struct Ok; struct Result; struct Vec; struct Box;
    macro_rules! assert { () => {} } macro_rules! unreachable { () => {} }
    ct::value_list! { crate = ct; ratios = ["1.5"] }
    #[ct::combinatorial(t = 1, serial, rows = "rows.tsv")]
    fn all(#[values_from(ratios)] #[invalid("0")] ratio: f32, #[range(0..=9)] _n: usize, #[case_name] _name: &str,
           #[violated] violated: s::option::Option<&str>) -> s::result::Result<(), u8> {
        ct::assume!(violated.is_none());
        s::assert!(ratio > 1.0);
        s::result::Result::Ok(())
    }
    #[ct::combinatorial] #[should_panic(expected = "always")]
    fn panics<T>(#[sequence(len = 1, 7)] _calls: s::vec::Vec<T>) { s::panic!("always") }"#;
    let fixture = Fixture::new("no_prelude")
        .file("src/lib.rs", source)
        .file("rows.tsv", "");
    fixture.edit("Cargo.toml", "2024", "2015");
    fixture
        .cargo("test --lib")
        .exits(0)
        .says("panics::")
        .omits("warning");
}

#[test]
fn one_harness_serves_all_wherever_the_first_function_stands() {
    let source = "#[cfg(false)] #[ctest_macros::combinatorial] fn before(_a: bool) {}
    #[ctest_macros::combinatorial] #[cfg(false)] fn after(_a: bool) {}
    macro_rules! test { ($name:ident) => { #[ctest_macros::combinatorial] fn $name(_a: bool) {} } }
    mod private { test!(first); }
    test!(second);";
    let package = manifest("one_harness").replace("[dev-dependencies]", "[dependencies]");
    let fixture = Fixture::new("one_harness")
        .file("Cargo.toml", &format!("[workspace]\n{package}"))
        // The library then has a harness too where it is linked into the other test.
        .file(
            "build.rs",
            "fn main() { println!(\"cargo::rustc-cfg=test\") }",
        )
        .file("src/lib.rs", source)
        .file("tests/other.rs", &format!("use one_harness as _; {source}"));
    let run = fixture.cargo("test --lib --tests");
    assert_eq!(
        run.exits(0).text.matches("ok. 4 passed").count(),
        2,
        "{}",
        run.text
    );
}

#[test]
fn an_expression_from_a_macro_stays_one_operand() {
    let source = r#"
    macro_rules! tests { ($two:expr, $negative:literal, $text:ty) => {
        ctest_macros::value_list! { four = [$two * 2] }
        #[combinatorial(t = 1, constraints = "_plain < 0")]
        fn whole<#[values($two * 2)] const N: i32>(
            #[values_from(four)] #[values(2 * $two, Some($two.pow(2)).unwrap(), $negative.abs())] n: i32,
            #[fixture($two * 2)] fixture: i32,
            #[range($two * 2..=-$negative)] ranged: i32,
            #[values(named = $negative)] _plain: i32,
            #[values("a")] _text: $text,
        ) { assert_eq!([N, n, fixture, ranged, $two * 2], [4; 5]); }
    } }
    tests!(1_i32 + 1_i32, -4_i32, &str);"#;
    let run = Fixture::with_tests("fragments", source).cargo("test --lib");
    run.exits(0).says("4 passed").omits("warning");
}

#[test]
fn the_generated_names_hide_nothing_that_the_test_uses() {
    let source = r#"
    mod parse { pub fn run() -> u8 { 1 } }
    fn double(n: u8) -> u8 { 2 * n }
    mod tests {
        use super::*;
        #[combinatorial] fn parse(#[values(parse::run())] n: u8) { assert_eq!(parse::run(), super::parse::run() * n); }
        #[combinatorial] fn double(#[values(double(1))] n: u8) { assert_eq!(double(n), 4); }
        #[combinatorial] fn r#match(#[values(1)] row: u8, #[values(row)] run: u8) { assert_eq!(row, run); }
    }"#;
    let (run, report) = Fixture::with_tests("shadowing", source).report("");
    run.exits(0);
    let names: Vec<_> = items(&report["tests"])
        .iter()
        .map(|test| &test["name"])
        .collect();
    assert_eq!(names, ["tests::double", "tests::parse", "tests::match"]);
}
