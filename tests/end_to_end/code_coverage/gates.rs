//! The gates on branches and regions, and runs in which coverage can't be measured.

use super::{FUNCTION, measure, tally, with_body};

#[test]
fn a_gate_is_met_at_its_threshold_and_not_above_it() {
    let fixture = with_body("coverage-gates", "choose(flag || true);");
    let (run, code) = measure(&fixture, "--fail-under-branches 50 --fail-under-regions 60");
    run.exits(0).says("gate met: branch coverage of 50%");
    let (covered, total) = tally(&code["regions"]);
    assert_eq!(covered + 1, total);

    let run = fixture.ctest("--fail-under-branches 50.01");
    run.exits(3).says("the code has 50.0% (1 of 2)");
    let run = fixture.ctest("--fail-under-regions 100");
    run.exits(3).says("gate not met: region coverage of 100%");
    let run = fixture.ctest("--no-coverage --fail-under-regions 1");
    run.exits(2).says("--no-coverage");
}

#[test]
fn a_branch_gate_fails_where_there_is_no_branch() {
    let fixture = with_body("coverage-no-branch", "choose(flag);");
    fixture.edit("src/lib.rs", FUNCTION, "pub fn choose(_: bool) {}\n");
    let run = fixture.ctest("--fail-under-branches 0");
    run.exits(3)
        .says("the code has no branch outside its tests");
}

#[test]
fn results_survive_a_profile_that_cannot_be_read() {
    let body = r#"choose(flag);
        let own = std::path::PathBuf::from(std::env::var_os("LLVM_PROFILE_FILE").unwrap());
        std::fs::write(own.with_file_name("damaged.profraw"), "not a profile").unwrap();"#;
    let fixture = with_body("coverage-damaged", body);
    let (run, code) = measure(&fixture, "");
    run.exits(0)
        .says("2 passed")
        .says("code coverage was not measured: can't read the profile");
    assert!(code.is_null());
    // Exit code 6 comes before 3, and after 1.
    fixture.edit(
        "src/lib.rs",
        "choose(flag);",
        "ctest_macros::assume!(flag);",
    );
    let run = fixture.ctest("--fail-under-tway 100 --fail-under-branches 1");
    run.exits(6).says("gate not met: t-way");
    fixture.edit("src/lib.rs", "ctest_macros::assume!", "assert!");
    fixture.ctest("--fail-under-branches 1").exits(1);
}

#[cfg(unix)]
#[test]
fn results_survive_a_compiler_that_cannot_add_counters() {
    let fixture = with_body("coverage-refused", "choose(flag);");
    let refuse = r#"case "$*" in *instrument-coverage*) echo "no profiler here" >&2; exit 1;; esac
        exec rustc "$@""#;
    let rustc = super::script(&fixture, "rustc", refuse);
    let mut command = super::command(&fixture, "--fail-under-regions 1");
    let (run, code) = super::measure_with(&fixture, command.env("RUSTC", rustc));
    run.exits(6)
        .says("2 passed")
        .says("can't add coverage counters (no profiler here)");
    assert!(code.is_null());
}
