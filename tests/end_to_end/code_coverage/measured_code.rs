//! Which code is in the total.

use serde_json::json;

use super::{FUNCTION, by_file, from_folder, measure, tally, with_body};
use crate::fixture::Fixture;

fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}\n")
}

#[test]
fn test_code_generated_code_and_dependencies_are_left_out() {
    let fixture = from_folder("coverage-test-code")
        .manifest("[dependencies]\ndependency.path = \"dependency\"")
        .file("dependency/Cargo.toml", &package("dependency", ""));
    fixture.edit(
        "Cargo.toml",
        "[workspace]",
        "[workspace]\nexclude = [\"dependency\"]",
    );
    for arguments in ["--all-targets", "--all-targets --no-llvm-cov"] {
        let (run, code) = measure(&fixture, arguments);
        run.exits(0);
        let branches = [
            ("src/by_macro.rs", (0, 2)),
            ("src/elsewhere/renamed.rs", (0, 2)),
            ("src/included.rs", (0, 2)),
            // The unit test takes one of these two branches, and the integration test the other.
            ("src/lib.rs", (2, 8)),
            ("src/nested/child.rs", (0, 2)),
            ("src/nested/mod.rs", (0, 2)),
        ];
        assert_eq!(by_file(&code, "branches"), branches);
        assert_eq!(tally(&code["branches"]), (2, 18));
        assert_eq!(tally(&code["lines"]), (1, 10));
    }
}

#[test]
fn functions_that_no_case_calls_keep_their_branches() {
    let fixture = with_body("coverage-uncalled", "choose(flag);");
    let others = "pub fn plain(flag: bool) -> u8 { if flag { 1 } else { 2 } }
        pub fn generic<T>(flag: bool, a: T, b: T) -> T { if flag { a } else { b } }\n";
    fixture.edit("src/lib.rs", FUNCTION, &format!("{FUNCTION}{others}"));
    let (_, code) = measure(&fixture, "");
    assert_eq!(tally(&code["branches"]), (2, 6));
    assert_eq!(tally(&code["lines"]), (1, 3));
}

#[test]
fn modules_that_the_linker_drops_stay_in_the_total() {
    let test =
        "#[ctest_macros::combinatorial] fn it(flag: bool) { coverage_dropped::a::choose(flag); }";
    let fixture = Fixture::new("coverage-dropped")
        .file("src/lib.rs", "pub mod a; pub mod b;")
        .file("src/a.rs", FUNCTION)
        .file("src/b.rs", FUNCTION)
        .file("tests/it.rs", test);
    let mut command = super::command(&fixture, "--test it");
    // An incremental build has an object for each module.
    // An incremental build has an object for each module.
    let (_, code) = super::measure_with(&fixture, command.env("CARGO_INCREMENTAL", "1"));
    let expected = [("src/a.rs", (2, 2)), ("src/b.rs", (0, 2))];
    assert_eq!(by_file(&code, "branches"), expected);
}

#[test]
#[cfg_attr(windows, ignore = "there `process::exit` writes no profile")]
fn a_workspace_counts_what_is_selected_or_linked_and_names_the_rest() {
    let identity =
        "#[proc_macro] pub fn same(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
        cov_host::choose(true); input }";
    let main = "fn main() { if std::env::args().len() > 1 { std::process::exit(3) } }";
    let test = r#"#[ctest_macros::combinatorial] fn it(flag: bool) {
        cov_macro::same!(cov_linked::choose(flag));
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_cov-program"));
        assert_eq!(program.arg("x").status().unwrap().code(), Some(3));
    }"#;
    let host = "cov-host.path = \"../host\"";
    let fixture = Fixture::new("coverage-workspace")
        .manifest(
            "cov-linked.path = \"linked é\"\ncov-macro.path = \"macro\"\ncov-idle.path = \"idle\"",
        )
        .manifest("[build-dependencies]\ncov-host.path = \"host\"")
        .file("build.rs", "fn main() { cov_host::choose(true); }")
        .file("src/bin/cov-program.rs", main)
        .file("tests/it.rs", test)
        .file("linked é/Cargo.toml", &package("cov-linked", ""))
        .file("linked é/src/lib.rs", FUNCTION)
        .file(
            "idle/Cargo.toml",
            &package("cov-idle", "[lib]\ntest = false"),
        )
        .file("idle/src/lib.rs", FUNCTION)
        .file("idle/src/main.rs", main)
        .file("host/Cargo.toml", &package("cov-host", ""))
        .file("host/src/lib.rs", FUNCTION)
        .file(
            "macro/Cargo.toml",
            &package(
                "cov-macro",
                &format!("[lib]\nproc-macro = true\n[dependencies]\n{host}"),
            ),
        )
        .file("macro/src/lib.rs", identity);
    let linked = ("linked é/src/lib.rs", (2, 2));
    let program = ("src/bin/cov-program.rs", (1, 2));

    let (run, code) = measure(&fixture, "");
    run.exits(0)
        .omits("linked by no case")
        .omits("not in the total");
    assert_eq!(by_file(&code, "branches"), [linked, program]);

    let (run, code) = measure(&fixture, "-p coverage-workspace -p cov-id* --test it");
    let idle = ("idle/src/lib.rs", (0, 2));
    assert_eq!(by_file(&code, "branches"), [idle, linked, program]);
    assert_eq!(code["unlinked_packages"], json!(["cov-idle"]));
    assert_eq!(code["unbuilt_targets"], json!(["bin cov-idle of cov-idle"]));
    run.says("linked by no case: cov-idle")
        .says("did not build them: bin cov-idle");
}
