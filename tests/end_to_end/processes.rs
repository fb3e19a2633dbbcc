//! Cases as processes: how many run at once, and that none is left behind.

use crate::fixture::{Fixture, Run};

/// Its cases fail if another runs at the same time.
fn exclusive(attributes: &str, name: &str) -> String {
    format!(
        "{attributes} fn {name}(_a: bool, _b: bool) {{
            std::fs::create_dir(\"lock\").unwrap();
            std::thread::sleep(std::time::Duration::from_millis(50));
            std::fs::remove_dir(\"lock\").unwrap();
        }}"
    )
}

#[test]
fn serial_cases_run_alone_and_one_thread_runs_one_at_a_time() {
    let source = exclusive("#[combinatorial(serial)]", "ours")
        + &exclusive("#[combinatorial] #[serial_test::serial]", "below")
        + &exclusive("#[combinatorial]", "plain");
    let fixture = Fixture::with_tests("serial", &source)
        .manifest("serial_test = { version = \"3\", default-features = false }");
    fixture
        .report("--skip plain --test-threads 4")
        .0
        .exits(0)
        .says("8 passed");
    fixture
        .cargo("test ours -- --test-threads 4")
        .exits(0)
        .says("4 passed");
    fixture
        .report("--test-threads 1")
        .0
        .exits(0)
        .says("12 passed");
    Run::of(
        fixture
            .ctest_command("--no-coverage")
            .env("RUST_TEST_THREADS", "1"),
    )
    .exits(0);
    Run::of(
        fixture
            .ctest_command("--no-coverage")
            .env("RUST_TEST_THREADS", "x"),
    )
    .exits(2)
    .says("RUST_TEST_THREADS");
}

#[test]
fn cases_run_in_parallel() {
    let source = r#"#[combinatorial] fn meets(first: bool) {
        std::fs::write(format!("{first}"), "").unwrap();
        while !std::fs::exists(format!("{}", !first)).unwrap() { std::thread::yield_now() }
    }"#;
    Fixture::with_tests("parallel", source)
        .report("--test-threads 2")
        .0
        .exits(0);
}

#[test]
fn endless_or_invalid_output_is_cut_short() {
    let source = r#"#[combinatorial] fn prints(endless: bool) {
        use std::io::Write;
        loop {
            std::io::stdout().write_all(&[0xff; 1 << 20]).unwrap();
            assert!(endless, "{}", "long ".repeat(1 << 20));
        }
    }"#;
    let fixture = Fixture::with_tests("output", source);
    let (run, _) = fixture.report("--timeout 2s");
    run.exits(1).says("1 failed; 1 timed out");
    assert!(run.text.len() + fixture.read("report.json").len() < 200_000);
}

#[cfg(unix)]
mod unix {
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    /// Each case starts a child that holds a lock for as long as it lives.
    const STARTS_A_CHILD: &str = r#"#[combinatorial] fn starts(waits: bool) {
        let lock = std::fs::File::create(format!("new-{waits}")).unwrap();
        lock.lock().unwrap();
        let mut child = std::process::Command::new("sleep").arg("600").stdin(lock).spawn().unwrap();
        std::fs::rename(format!("new-{waits}"), format!("lock-{waits}")).unwrap();
        if waits { child.wait().unwrap(); }
    }"#;

    #[track_caller]
    fn soon(what: &str, mut done: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !done() {
            assert!(Instant::now() < deadline, "{what} never came");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn child_ends(fixture: &Fixture, waits: bool) {
        let lock = std::fs::File::open(fixture.folder.join(format!("lock-{waits}"))).unwrap();
        soon("the child's end", || lock.try_lock().is_ok());
    }

    #[test]
    fn children_end_with_their_case_or_its_time_out() {
        let fixture = Fixture::with_tests("children", STARTS_A_CHILD);
        fixture
            .report("--timeout 2s")
            .0
            .exits(1)
            .says("1 passed; 0 failed; 1 timed out");
        child_ends(&fixture, false);
        child_ends(&fixture, true);
    }

    #[test]
    fn ctrl_c_ends_the_cases_and_leaves_no_file() {
        let fixture = Fixture::with_tests("interrupt", STARTS_A_CHILD).file("report.json", "old");
        let temporary = tempfile::tempdir().unwrap();
        let mut command = fixture.ctest_command("--no-coverage --timeout 10m --json report.json");
        command
            .env("TMPDIR", temporary.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut running = command.spawn().unwrap();
        soon("the case", || {
            fixture.folder.join("lock-true").exists() || running.try_wait().unwrap().is_some()
        });
        kill(Pid::from_raw(running.id() as i32), Signal::SIGINT).expect("it ended early");
        Run::from(running.wait_with_output().unwrap())
            .exits(130)
            .says("interrupted");
        child_ends(&fixture, true);
        assert_eq!(fixture.read("report.json"), "old");
        assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
    }
}
