//! Full disks, other builds, other versions, and unusual places.

use std::fs;

use crate::fixture::{Fixture, Run};

/// Has a shell script start each test binary, as `"$@"`.
#[cfg(unix)]
fn with_runner(fixture: Fixture, script: &str) -> Fixture {
    let config = format!("[target.'cfg(unix)']\nrunner = [\"sh\", \"-c\", {script:?}, \"sh\"]");
    fixture.file(".cargo/config.toml", &config)
}

#[cfg(unix)]
#[test]
fn a_record_that_cant_be_written_is_blamed_on_no_case() {
    let source = r#"#[combinatorial(known_failure(when = "on", reason = "it is"))] fn any(on: bool) { assert!(!on) }"#;
    // Only the cases meet the limit, as on a disk that fills in mid-run.
    let script = r#"trap "" XFSZ; [ "$1" = "$1$CARGO_CTEST_DESCRIBE" ] && ulimit -f 0; exec "$@""#;
    let fixture = with_runner(Fixture::with_tests("full-disk", source), script);
    fixture.write("report.json", "old");
    fixture
        .ctest("--no-coverage --json report.json")
        .exits(2)
        .says("can't write to the temporary folder")
        .says("File too large")
        .omits("crashed");
    assert_eq!(fixture.read("report.json"), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_or_a_result_that_cant_be_written_is_an_error() {
    let fixture = Fixture::with_tests("full-report", "#[combinatorial] fn any(_on: bool) {}");
    let run = fixture.ctest("--no-coverage --json /dev/full");
    run.exits(2).says("2 passed").says("No space left");
    let mut command = fixture.ctest_command("--no-coverage --json report.json");
    Run::of(command.stdout(fs::File::create("/dev/full").unwrap()))
        .exits(2)
        .says("can't write to standard output");
    assert!(fixture.read("report.json").contains("passed"));
}

#[cfg(unix)]
#[test]
fn a_case_that_uses_up_its_files_still_passes() {
    let source = r#"#[combinatorial] fn opens(_on: bool) {
        while let Ok(file) = std::fs::File::open("Cargo.toml") { std::mem::forget(file) }
    }"#;
    let fixture = Fixture::with_tests("no-files", source);
    let fixture = with_runner(fixture, r#"ulimit -n 64; exec "$@""#);
    fixture.ctest("--no-coverage").exits(0).says("2 passed");
}

#[cfg(unix)]
#[test]
fn a_macro_of_another_version_is_named() {
    let fixture = Fixture::with_tests("other-version", "#[combinatorial] fn any(_on: bool) {}");
    let script = r#""$@"; printf 'ctest99\tnews\n' > "$CARGO_CTEST_RECORDS/1.ctest""#;
    with_runner(fixture, script)
        .ctest("--no-coverage")
        .exits(2)
        .says("built with ctest-macros 0.")
        .says("update both to the same version");
}

#[cfg(unix)]
#[test]
fn a_binary_that_is_rebuilt_in_mid_run_gives_no_result() {
    let source = r#"#[combinatorial] fn replaces(_on: bool) {
        let binary = std::env::current_exe().unwrap();
        std::fs::copy(&binary, "new").unwrap();
        std::fs::rename("new", binary).unwrap();
    }"#;
    Fixture::with_tests("rebuilt", source)
        .ctest("--no-coverage --test-threads 1")
        .exits(2)
        .says("rebuilt or removed during the run")
        .omits("passed");
}

#[test]
fn a_program_started_with_no_environment_leaves_no_profile() {
    let test = r#"#[ctest_macros::combinatorial] fn starts(_on: bool) {
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_litter"));
        assert!(program.env_clear().status().unwrap().success());
    }"#;
    let fixture = Fixture::new("litter")
        .file("src/main.rs", "fn main() {}")
        .file("tests/it.rs", test)
        .file("default_1_0_1.profraw", "the user's own");
    fixture.ctest("").exits(0).says("2 passed");
    let names = fs::read_dir(&fixture.folder).unwrap().flatten();
    let names = names.map(|entry| entry.file_name().into_string().unwrap());
    let profiles: Vec<_> = names.filter(|name| name.ends_with(".profraw")).collect();
    assert_eq!(profiles, ["default_1_0_1.profraw"]);
}

#[test]
fn the_profile_of_the_users_own_build_is_kept_though_it_comes_in_mid_run() {
    let test = r#"#[ctest_macros::combinatorial] fn starts(#[values(1)] _n: u8) {
        for program in [env!("CARGO_BIN_EXE_own-profile"), &std::env::var("OWN").unwrap()] {
            assert!(std::process::Command::new(program).env_clear().status().unwrap().success());
        }
    }"#;
    let fixture = Fixture::new("own-profile")
        .file("src/main.rs", "fn main() {}")
        .file("tests/it.rs", test);
    let build = fixture.cargo("rustc --bins --target-dir own -- -Cinstrument-coverage");
    build.exits(0);
    let own = fixture.folder.join("own/debug/own-profile");
    Run::of(fixture.ctest_command("").env("OWN", own)).exits(0);
    let names = fs::read_dir(&fixture.folder).unwrap().flatten();
    let profiles = names.filter(|it| it.path().extension().is_some_and(|it| it == "profraw"));
    assert_eq!(profiles.count(), 1);
}

#[cfg(unix)]
#[test]
fn more_threads_than_there_are_files_for_still_run_every_case() {
    let source = r#"#[combinatorial] fn naps(#[values(1, 2, 3, 4, 5, 6)] _a: u8, #[values(1, 2, 3, 4)] _b: u8) {
        std::thread::sleep(std::time::Duration::from_millis(300));
    }"#;
    let fixture = Fixture::with_tests("few-files", source);
    fixture.ctest("list").exits(0);
    let script = r#"ulimit -n 64; exec "$0" ctest --no-coverage --test-threads 64"#;
    let program = env!("CARGO_BIN_EXE_cargo-ctest-under-test");
    Run::of(fixture.command("sh").args(["-c", script, program]))
        .exits(0)
        .says("24 passed");
}

#[test]
fn a_temporary_folder_that_is_missing_is_named() {
    let fixture = Fixture::with_tests("no-temporary", "#[combinatorial] fn any(_on: bool) {}");
    fixture.ctest("--no-coverage").exits(0);
    let missing = fixture.folder.join("missing");
    let mut command = fixture.ctest_command("--no-coverage");
    Run::of(command.envs(["TMPDIR", "TMP"].map(|name| (name, &missing))))
        .exits(2)
        .says("can't write to the temporary folder")
        .says("missing");
}
