//! The instrumented build keeps the user's settings, and stays apart from their own builds.

use super::{FUNCTION, command, measure_with, tally, with_body};
use crate::fixture::{Fixture, Run};

/// With no dependency it is quick to build under any settings. Exit code 5 says that it built.
fn without_tests(name: &str, source: &str) -> Fixture {
    let manifest = format!("[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    Fixture::new(name)
        .file("Cargo.toml", &manifest)
        .file("src/lib.rs", source)
}

#[test]
fn the_users_own_build_stays_fresh() {
    let fixture = with_body("coverage-cache", "choose(flag);");
    fixture.cargo("test --no-run").exits(0);
    fixture.ctest("").exits(0).says("Compiling coverage-cache");
    fixture.cargo("test --no-run").exits(0).omits("Compiling");
    fixture.ctest("").exits(0).omits("Compiling");
}

#[test]
fn flags_from_the_environment_and_from_files_still_apply() {
    let source = "#[cfg(not(wanted))] compile_error!(\"the flag is missing\");";
    let fixture = without_tests("coverage-flags", source);
    let run = |flags: Option<&str>| {
        let mut command = command(&fixture, "");
        command
            .env_remove("RUSTFLAGS")
            .envs(flags.map(|flags| ("RUSTFLAGS", flags)));
        Run::of(&mut command)
    };
    run(None)
        .exits(4)
        .says("the flag is missing")
        .omits("building again");
    run(Some("--cfg wanted")).exits(5);
    fixture.write(
        ".cargo/config.toml",
        "build.rustflags = [\"--cfg\", \"wanted\"]",
    );
    run(None).exits(5);
}

#[cfg(unix)]
#[test]
fn the_users_wrappers_still_run_and_a_change_of_ours_rebuilds() {
    let fixture = without_tests("coverage-wrappers", FUNCTION);
    let wrapper = |name: &str| {
        let body = format!("[ -z \"$CARGO_CRATE_NAME\" ] || echo \"$*\" > {name}.log; exec \"$@\"");
        super::script(&fixture, name, &body)
    };
    Run::of(command(&fixture, "").env("RUSTC_WRAPPER", wrapper("outer"))).exits(5);
    assert!(fixture.read("outer.log").contains("coverage_wrappers"));

    Run::of(command(&fixture, "").env("RUSTC_WORKSPACE_WRAPPER", wrapper("first"))).exits(5);
    assert!(fixture.read("first.log").contains("-Cinstrument-coverage"));

    wrapper("second");
    fixture.write(
        ".cargo/config.toml",
        "build.rustc-workspace-wrapper = \"./second\"",
    );
    Run::of(&mut command(&fixture, "")).exits(5);
    assert!(fixture.read("second.log").contains("-Cinstrument-coverage"));
}

#[test]
fn unstable_features_work_just_where_they_do_without_coverage() {
    let fixture = without_tests("coverage-feature", "#![feature(never_type)]");
    let plain = Run::of(&mut command(&fixture, "--no-coverage"));
    Run::of(&mut command(&fixture, "")).exits(plain.code.unwrap());
    Run::of(command(&fixture, "").env("RUSTC_BOOTSTRAP", "1")).exits(5);
}

#[test]
fn a_build_script_that_probes_the_compiler_gets_the_usual_answer() {
    let probe = r##"use std::{env::var, process::Command};
        fn main() {
            let out = var("OUT_DIR").unwrap();
            std::fs::write(format!("{out}/probe.rs"), "#![feature(never_type)]").unwrap();
            let works = |mut rustc: Command| {
                rustc.args(["--crate-type=lib", "--emit=metadata", "probe.rs"]).current_dir(&out);
                rustc.output().unwrap().status.success()
            };
            let mut wrapped = Command::new(var("RUSTC_WORKSPACE_WRAPPER").unwrap());
            wrapped.arg(var("RUSTC").unwrap());
            assert_eq!(works(wrapped), works(Command::new(var("RUSTC").unwrap())));
            assert!(var("RUSTC_BOOTSTRAP").is_err() && option_env!("RUSTC_BOOTSTRAP").is_none());
        }"##;
    let fixture = without_tests("coverage-probe", "").file("build.rs", probe);
    Run::of(&mut command(&fixture, "")).exits(5);
}

#[test]
fn a_stripped_release_build_with_lto_and_remapped_paths_is_measured() {
    let test = "#[ctest_macros::combinatorial] fn it(flag: bool) { coverage_release::choose(flag || true); }";
    let fixture = Fixture::new("coverage-release")
        .manifest("[profile.release]\nlto = \"thin\"\nstrip = true")
        .file("src/lib.rs", FUNCTION)
        .file("tests/it.rs", test);
    let remap = format!(
        "--remap-path-prefix={}=/elsewhere",
        fixture.folder.display()
    );
    let mut command = command(&fixture, "--release");
    let (run, code) = measure_with(&fixture, command.env("CARGO_ENCODED_RUSTFLAGS", remap));
    run.exits(0);
    assert_eq!(tally(&code["files"]["src/lib.rs"]["branches"]), (1, 2));
}

#[test]
fn a_copy_of_a_workspace_is_measured_with_the_build_of_the_original() {
    let copy = with_body("coverage-copy", "choose(flag || true);");
    copy.edit("Cargo.toml", "coverage-copy", "coverage-original");
    let original = with_body("coverage-original", "choose(flag || true);");
    original.ctest("").exits(0);
    let (run, code) = measure_with(&copy, &mut command(&copy, ""));
    run.exits(0).omits("Compiling");
    assert_eq!(tally(&code["files"]["src/lib.rs"]["branches"]), (1, 2));
}
