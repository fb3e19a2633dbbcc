//! However a case or a run ends, nothing that it started goes on.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::TempDir;

use super::soon;
use crate::fixture::{Fixture, Run};

/// Each case starts two children, which hold its lock for as long as either lives. One has no
/// environment, and the other is in a group of its own, as a daemon is.
const STARTS_CHILDREN: &str = r#"#[combinatorial] fn starts(waits: bool) {
    use std::os::unix::process::CommandExt;
    let lock = std::fs::File::create(format!("new-{waits}")).unwrap();
    lock.lock().unwrap();
    let sleep = || {
        let mut sleep = std::process::Command::new("sleep");
        sleep.arg("600").stdin(lock.try_clone().unwrap());
        sleep
    };
    let _daemon = sleep().process_group(0).spawn().unwrap();
    let mut child = sleep().env_clear().spawn().unwrap();
    std::fs::rename(format!("new-{waits}"), format!("lock-{waits}")).unwrap();
    if waits { child.wait().unwrap(); }
}"#;

fn children_end(fixture: &Fixture, waits: bool) {
    let lock = File::open(fixture.folder.join(format!("lock-{waits}"))).unwrap();
    soon("the children's end", || lock.try_lock().is_ok());
}

/// Starts a run in a group of its own, and returns once a case has made `file`.
fn start(fixture: &Fixture, arguments: &str, file: &str) -> (Child, TempDir) {
    let temporary = tempfile::tempdir().unwrap();
    let mut command = fixture.ctest_command(arguments);
    command.env("TMPDIR", temporary.path()).process_group(0);
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut running = piped.spawn().unwrap();
    soon("the case", || {
        fixture.folder.join(file).exists() || running.try_wait().unwrap().is_some()
    });
    (running, temporary)
}

/// To the whole group, as a terminal or a CI system does.
fn send(running: &Child, signal: Signal) {
    killpg(Pid::from_raw(running.id() as i32), signal).expect("it ended early");
}

#[test]
fn children_and_daemons_end_after_a_pass_or_a_time_out() {
    let fixture = Fixture::with_tests("children", STARTS_CHILDREN);
    let (run, _) = fixture.report("--timeout 2s --no-follow-ups");
    run.exits(1).says("1 passed; 0 failed; 1 timed out");
    children_end(&fixture, false);
    children_end(&fixture, true);
}

#[test]
fn a_signal_or_a_kill_leaves_no_process_and_no_file() {
    let fixture = Fixture::with_tests("interrupt", STARTS_CHILDREN).file("report.json", "old");
    for signal in [
        Signal::SIGINT,
        Signal::SIGTERM,
        Signal::SIGHUP,
        Signal::SIGKILL,
    ] {
        let arguments = "--no-coverage --timeout 10m --json report.json";
        let (running, temporary) = start(&fixture, arguments, "lock-true");
        send(&running, signal);
        let run = Run::from(running.wait_with_output().unwrap());
        let is_empty = || temporary.path().read_dir().unwrap().count() == 0;
        if signal == Signal::SIGKILL {
            soon("the folder's removal", is_empty);
        } else {
            run.exits(130).says("interrupted");
            assert!(is_empty());
        }
        children_end(&fixture, true);
        assert_eq!(fixture.read("report.json"), "old");
        fs::remove_file(fixture.folder.join("lock-true")).unwrap();
    }
}

#[test]
fn the_time_for_which_a_run_is_stopped_counts_against_no_case() {
    let source = r#"#[combinatorial] fn waits(#[values(1)] _n: u8) {
        let nap = || std::thread::sleep(std::time::Duration::from_millis(100));
        std::fs::write("started", "").unwrap();
        while !std::fs::exists("go").unwrap() { nap() }
        nap();
    }"#;
    let fixture = Fixture::with_tests("stopped", source);
    let (running, _temporary) = start(&fixture, "--no-coverage --timeout 3s", "started");
    send(&running, Signal::SIGSTOP);
    std::thread::sleep(Duration::from_millis(3100));
    send(&running, Signal::SIGCONT);
    fixture.write("go", "");
    Run::from(running.wait_with_output().unwrap()).exits(0);
}

#[test]
fn a_hang_up_does_not_end_a_run_under_nohup() {
    let source = r#"#[combinatorial] fn hangs_up(#[values(1)] _n: u8) {
        let script = format!("kill -HUP {}; sleep 0.3", std::os::unix::process::parent_id());
        assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }"#;
    let fixture = Fixture::with_tests("nohup", source);
    let script = r#"trap "" HUP; exec "$0" ctest --no-coverage"#;
    let program = env!("CARGO_BIN_EXE_cargo-ctest-under-test");
    Run::of(fixture.command("sh").args(["-c", script, program]))
        .exits(0)
        .says("1 passed");
}

#[test]
fn a_signal_after_the_last_case_still_leaves_the_old_report() {
    let source =
        "pub fn f() {} #[cfg(test)] #[ctest_macros::combinatorial] fn any(_on: bool) { f() }";
    let fixture = Fixture::new("late-signal")
        .file("src/lib.rs", source)
        .file("report.json", "old")
        .file(
            "llvm-cov",
            "#!/bin/sh\n[ -e sent ] || kill -INT $PPID; touch sent; sleep 0.3",
        );
    let tool = fixture.folder.join("llvm-cov");
    fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = fixture.ctest_command("--json report.json");
    Run::of(command.env("LLVM_COV", tool)).exits(130);
    assert_eq!(fixture.read("report.json"), "old");
}

#[test]
fn a_run_that_a_case_started_leaves_nothing_when_the_outer_one_ends() {
    let outer = r#"#[combinatorial] fn outer(#[values(1)] _n: u8) {
        let mut inner = std::process::Command::new(std::env::var("INNER").unwrap());
        let _inner = inner.args("ctest starts --no-coverage --timeout 10m".split(' ')).spawn().unwrap();
        while !std::fs::exists("lock-true").unwrap() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }"#;
    let fixture = Fixture::with_tests("nested", &format!("{STARTS_CHILDREN}{outer}"));
    let temporary = tempfile::tempdir().unwrap();
    let mut command = fixture.ctest_command("outer --no-coverage --timeout 10m");
    let program = command.get_program().to_owned();
    Run::of(
        command
            .env("INNER", program)
            .env("TMPDIR", temporary.path()),
    )
    .exits(0);
    children_end(&fixture, true);
    soon("the folders' removal", || {
        temporary.path().read_dir().unwrap().count() == 0
    });
}

#[test]
fn an_interrupted_exploration_without_a_fault_has_not_failed() {
    let source = r#"#[combinatorial] fn any(#[range(0..=u64::MAX)] _n: u64) {
        std::fs::write("started", "").unwrap();
    }"#;
    let fixture = Fixture::with_tests("explore-interrupted", source);
    let (running, _temporary) = start(&fixture, "explore --no-coverage --time 10m", "started");
    send(&running, Signal::SIGINT);
    Run::from(running.wait_with_output().unwrap())
        .exits(130)
        .says("result: interrupted. 0 faults");
}
