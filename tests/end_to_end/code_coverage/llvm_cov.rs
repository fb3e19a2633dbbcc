//! Both readers against llvm-cov's own summary, and an llvm-cov that can't be trusted.
//!
//! The tests that need a real one take it from `CTEST_LLVM_COV`, and llvm-profdata from beside it.

use std::env;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{command, files_in, from_folder, measure, measure_with, tally, with_body};
use crate::fixture::{Fixture, Run};

/// llvm-cov's summary of each file, from a build and a run in which `cargo ctest` has no part.
fn summary_by_hand(fixture: &Fixture, llvm_cov: &str) -> Value {
    let out = fixture.folder.join("by-hand");
    fs::create_dir(&out).unwrap();
    let rustc = |arguments: &str| {
        let mut rustc = fixture.command("rustc");
        // With one object for each crate, the linker drops nothing.
        let flags = "--edition=2024 --cfg=by_hand -Ccodegen-units=1 --out-dir=by-hand -Lby-hand \
            -Cinstrument-coverage -Zcoverage-options=branch";
        rustc.args(flags.split(' ')).args(arguments.split(' '));
        rustc.env("CARGO_BIN_EXE_coverage-oracle", out.join("main"));
        Run::of(rustc.env("RUSTC_BOOTSTRAP", "1")).exits(0);
    };
    rustc("src/lib.rs --crate-type=lib --crate-name=coverage_oracle");
    for program in ["src/main.rs", "tests/first.rs", "tests/second.rs"] {
        rustc(&format!("{program} --extern=coverage_oracle"));
    }
    for test in ["first", "second"] {
        let mut test = fixture.command(out.join(test));
        Run::of(test.env("LLVM_PROFILE_FILE", out.join("raw/%p.profraw"))).exits(0);
    }

    let (before, after) = llvm_cov.rsplit_once("llvm-cov").unwrap();
    let mut merge = fixture.command(format!("{before}llvm-profdata{after}"));
    merge
        .args(["merge", "-o", "all.profdata"])
        .args(files_in(&out.join("raw")));
    Run::of(merge.current_dir(&out)).exits(0);
    let mut export = fixture.command(llvm_cov);
    let arguments =
        "export -summary-only -instr-profile=all.profdata first -object=second -object=main";
    let export = Run::of(export.args(arguments.split(' ')).current_dir(&out));
    fs::remove_dir_all(out).unwrap();
    let mut export: Value = serde_json::from_str(&export.exits(0).stdout).unwrap();
    export["data"][0]["files"].take()
}

#[test]
fn both_readers_give_llvm_covs_own_summary() {
    let Ok(llvm_cov) = env::var("CTEST_LLVM_COV") else {
        return eprintln!("skipped: CTEST_LLVM_COV is not set");
    };
    let fixture = from_folder("coverage-oracle");
    let summary = summary_by_hand(&fixture, &llvm_cov);
    for (arguments, reader) in [("", "llvm-cov"), ("--no-llvm-cov", "built-in")] {
        let mut command = command(&fixture, arguments);
        let (run, code) = measure_with(&fixture, command.env("LLVM_COV", &llvm_cov));
        run.exits(0).omits("warning: LLVM_COV");
        assert_eq!(code["reader"], reader);
        let files = code["files"].as_object().unwrap();
        assert_eq!(files.len(), 8);
        for (path, ours) in files {
            let is_this =
                |file: &&Value| Path::new(file["filename"].as_str().unwrap()).ends_with(path);
            let theirs = &summary.as_array().unwrap().iter().find(is_this).unwrap()["summary"];
            for kind in ["branches", "regions", "lines"] {
                let count = |key| theirs[kind][key].as_u64().unwrap();
                let mut expected = (count("covered"), count("count"));
                if (&**path, kind) == ("src/unused.rs", "branches") {
                    // llvm-cov loses the branches of a function that has no machine code.
                    assert_eq!(expected, (0, 0));
                    expected = (0, 2);
                }
                assert_eq!(tally(&ours[kind]), expected, "{kind} of {path} by {reader}");
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn an_unusable_llvm_cov_is_named_and_changes_no_figure() {
    let fixture = with_body("coverage-bad-tool", "choose(flag || true);");
    let (_, expected) = measure(&fixture, "--no-llvm-cov");
    assert_eq!(tally(&expected["branches"]), (1, 2));
    let empty = r#"echo '{"data": [{"functions": []}]}'"#;
    for (body, reason) in [
        (None, "it can't be run"),
        (Some("kill -KILL $$"), "it failed (signal"),
        (
            Some("echo 'error: a.o: too new' >&2; exit 1"),
            "it failed (exit status: 1): too new",
        ),
        (Some("echo '{\"data\": ['"), "its output can't be read"),
        (
            Some(empty),
            "its counts for src/lib.rs are not those in the profiles",
        ),
    ] {
        if let Some(body) = body {
            super::script(&fixture, "tool", body);
        }
        let mut command = command(&fixture, "--fail-under-branches 50");
        let (run, code) = measure_with(&fixture, command.env("LLVM_COV", "./tool"));
        run.exits(0)
            .says(&format!("LLVM_COV names `./tool`, but {reason}"));
        assert_eq!(code, expected);
    }
}

#[cfg(unix)]
#[test]
fn an_llvm_cov_on_the_path_is_found() {
    let Ok(llvm_cov) = env::var("CTEST_LLVM_COV") else {
        return eprintln!("skipped: CTEST_LLVM_COV is not set");
    };
    let fixture = with_body("coverage-on-path", "choose(flag);");
    let path = env::var("PATH").unwrap();
    super::script(
        &fixture,
        "llvm-cov",
        &format!("PATH='{path}' exec '{llvm_cov}' \"$@\""),
    );
    let mut command = command(&fixture, "");
    command.env("PATH", format!("{}:{path}", fixture.folder.display()));
    let (run, code) = measure_with(&fixture, &mut command);
    run.exits(0).omits("warning");
    assert_eq!(code["reader"], "llvm-cov");
}
