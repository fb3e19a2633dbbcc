//! Cases as processes: how many run at once.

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
