//! Which cases earn coverage.

use std::process::Stdio;

use super::{FUNCTION, command, measure, tally, with_body};
use crate::fixture::{Fixture, Run};

#[test]
fn only_cases_that_pass_without_a_panic_earn_coverage() {
    let tests = "#[cfg(test)] mod tests {
        use ctest_macros::{assume, combinatorial};
        #[combinatorial] fn passes(flag: bool) { if flag { super::choose(true); } }
        #[combinatorial] fn fails(flag: bool) { super::choose(flag); panic!() }
        #[combinatorial] fn exits(flag: bool) { super::choose(flag); std::process::exit(0) }
        #[combinatorial] fn unmet(flag: bool) { assume!(super::choose(flag) == 9); }
        #[combinatorial] #[should_panic] fn panics(flag: bool) { super::choose(flag); panic!() }
        #[test] fn ordinary() { super::choose(false); }
    }";
    let fixture = Fixture::new("coverage-cases").file("src/lib.rs", &format!("{FUNCTION}{tests}"));
    let (run, code) = measure(&fixture, "");
    run.exits(1).says("2 #[should_panic] cases");
    assert_eq!(tally(&code["branches"]), (1, 2));
    assert_eq!(code["should_panic_cases"], 2);

    let (_, code) = measure(&fixture, "fails");
    assert_eq!(tally(&code["branches"]), (0, 2));
}

#[test]
fn two_runs_at_once_keep_their_profiles_apart() {
    // Each run's cases wait until the other run has started one.
    let body = r#"let side = std::env::var("SIDE").unwrap();
        choose(side == "a");
        std::fs::write(format!("{side}.{flag}"), "").unwrap();
        while !["a", "b"].iter().all(|side| std::fs::exists(format!("{side}.{flag}")).unwrap()) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }"#;
    let fixture = with_body("coverage-twice", body);
    let start = |side| {
        let mut command = fixture.ctest_command("--timeout 10m");
        command
            .env("SIDE", side)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.spawn().unwrap()
    };
    for run in ["a", "b"].map(start) {
        Run::from(run.wait_with_output().unwrap())
            .exits(0)
            .says("1/2  50.0%");
    }
}

#[test]
fn a_profile_is_gone_before_the_next_case_starts() {
    let body = r#"choose(flag);
        let own = std::path::PathBuf::from(std::env::var_os("LLVM_PROFILE_FILE").unwrap());
        assert_eq!(own.ancestors().nth(2).unwrap().read_dir().unwrap().count(), 1);"#;
    let fixture = with_body("coverage-disk", body);
    let scratch = fixture.folder.join("scratch é");
    std::fs::create_dir(&scratch).unwrap();
    let mut command = command(&fixture, "--test-threads 1");
    let (run, code) = super::measure_with(&fixture, command.env("TMPDIR", &scratch));
    run.exits(0);
    assert_eq!(tally(&code["branches"]), (2, 2));
    assert_eq!(scratch.read_dir().unwrap().count(), 0);
}
