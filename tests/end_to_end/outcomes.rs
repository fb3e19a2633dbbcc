//! What becomes of a case, and what it earns.

use std::sync::LazyLock;

use serde_json::Value;

use crate::fixture::{Fixture, Run, items, outcomes, test};

const TESTS: &str = r#"
#[combinatorial]
fn ends(
    #[values("well", "panic", "abort", "exit", "hang", "unmet", "caught", "clears")] how: &str,
    #[values(1, 2)] n: u8,
) {
    assume!(how != "unmet");
    match how {
        "panic" => panic!("first line\n\x1b[31m::error::second {n}"),
        "abort" => { eprintln!("last words"); std::process::abort() }
        "exit" => std::process::exit(0),
        "hang" => loop { std::thread::park() },
        "caught" => assert!(std::panic::catch_unwind(|| panic!()).is_err()),
        "clears" => std::env::vars_os().for_each(|(name, _)| unsafe { std::env::remove_var(name) }),
        _ => {}
    }
}

#[combinatorial]
fn returns(#[values("1", "x")] text: &str) -> Result<(), std::num::ParseIntError> {
    text.parse::<u8>().map(drop)
}

#[combinatorial]
fn returns_a_code(#[values(0, 3)] code: u8) -> std::process::ExitCode {
    code.into()
}

fn broken<T>() -> T { panic!("expected") }

#[combinatorial]
#[should_panic(expected = "expected")]
fn must_panic(#[values(right = "expected", wrong = "other", none = "", value = broken())] message: &str) {
    assert!(message.is_empty(), "{message}");
}

#[combinatorial(known_failure(when = "n > 1", reason = "too big"))]
fn still_fails(#[values(1, 2)] n: u8) { assert_eq!(n, 1); }

#[combinatorial(known_failure(when = "n == 2", reason = "too big"))]
fn was_fixed(#[values(1, 2)] n: u8) { assert!(n > 0); }

#[combinatorial(known_failure(when = "n == value"))]
fn fails_too_early(#[values(1, value = broken())] n: u8) { assert_eq!(n, 1); }

#[combinatorial]
#[ignore = "not today"]
fn ignored(_on: bool) { std::fs::write("ignored body ran", "").unwrap(); }

#[test]
fn not_ours_ct0000000000() { std::fs::write("other test ran", "").unwrap(); }
"#;

static RAN: LazyLock<(Fixture, Run, Value)> = LazyLock::new(|| {
    let fixture = Fixture::with_tests("outcomes", TESTS);
    let (run, report) = fixture.report("--timeout 3s --test-threads 3");
    (fixture, run, report)
});

fn named(name: &str) -> &'static Value {
    test(&RAN.2, name)
}

fn failure(test: &str, parameter: &str, label: &str) -> &'static Value {
    let mut cases = items(&named(test)["cases"]).iter();
    &cases
        .find(|case| case["values"][parameter] == label)
        .unwrap()["failure"]
}

fn line_of(text: &str) -> String {
    format!(
        "src/lib.rs:{}",
        1 + TESTS.lines().position(|line| line.contains(text)).unwrap()
    )
}

#[test]
fn a_hang_an_abort_and_an_early_exit_fail_only_their_own_cases() {
    RAN.1
        .exits(1)
        .says("| last words")
        .says(": 0 before the case ended");
    for (how, outcome) in [
        ("well", "passed"),
        ("caught", "passed"),
        ("clears", "passed"),
        ("panic", "failed"),
        ("abort", "crashed"),
        ("exit", "crashed"),
        ("hang", "timed_out"),
        ("unmet", "skipped"),
    ] {
        assert_eq!(outcomes(named("ends"), "how", how), [outcome], "{how}");
    }
}

#[test]
fn only_cases_that_ran_to_their_end_earn_tuples() {
    let tuples = &named("ends")["tuples"];
    let figures = ["valid", "planned", "executed", "passed"].map(|name| &tuples[name]);
    assert_eq!(figures, [16, 16, 8, 6]);
    let missing = items(&named("ends")["missing"]);
    assert_eq!(missing.len(), 10);
    assert!(missing.iter().all(|tuple| tuple["how"] != "well"));
}

#[test]
fn a_panic_is_reported_with_its_values_message_and_place() {
    let place = line_of("first line");
    assert_eq!(failure("ends", "how", "panic")["location"], place);
    RAN.1
        .says("how = panic")
        .says(&place)
        .says("| first line\n")
        .says("| ::error::second")
        .omits("\x1b");
    let kinds = items(&named("ends")["faults"])
        .iter()
        .map(|fault| fault["kind"].as_str().unwrap());
    let mut kinds: Vec<_> = kinds.collect();
    kinds.sort_unstable();
    assert_eq!(kinds, ["crash", "panic", "time_out"]);
}

#[test]
fn the_rerun_command_runs_that_case_alone_and_shows_its_values() {
    let mut cases = items(&named("ends")["cases"]).iter();
    let case = cases.find(|case| case["outcome"] == "failed" && case["values"]["n"] == "2");
    let command = case.unwrap()["rerun"].as_str().unwrap();
    let rerun = RAN.0.cargo(command.strip_prefix("cargo ").unwrap());
    rerun
        .exits(101)
        .says("0 passed; 1 failed")
        .says("how = panic, n = 2");
}

#[test]
fn a_returned_error_fails_with_its_text() {
    assert_eq!(outcomes(named("returns"), "text", "1"), ["passed"]);
    let error = failure("returns", "text", "x");
    assert_eq!(error["kind"], "error");
    assert_eq!(
        error["message"],
        "Error: ParseIntError { kind: InvalidDigit }"
    );
    assert_eq!(outcomes(named("returns_a_code"), "code", "0"), ["passed"]);
    assert_eq!(outcomes(named("returns_a_code"), "code", "3"), ["failed"]);
}

#[test]
fn should_panic_judges_the_body_alone() {
    for (label, outcome) in [
        ("right", "passed"),
        ("wrong", "failed"),
        ("none", "failed"),
        ("value", "failed"),
    ] {
        assert_eq!(
            outcomes(named("must_panic"), "message", label),
            [outcome],
            "{label}"
        );
    }
    assert_eq!(
        failure("must_panic", "message", "value")["location"],
        line_of("fn broken")
    );
}

#[test]
fn a_known_failure_must_fail_in_its_body() {
    assert_eq!(outcomes(named("still_fails"), "n", "2"), ["known_failure"]);
    assert_eq!(outcomes(named("was_fixed"), "n", "2"), ["failed"]);
    assert_eq!(outcomes(named("fails_too_early"), "n", "value"), ["failed"]);
    RAN.1
        .says("the known failure `n == 2` (too big) did not fail")
        .says("narrow `when`");
}

#[test]
fn plain_cargo_test_agrees_on_every_case_that_ends() {
    let run = RAN
        .0
        .cargo("test --lib -- --skip abort --skip exit --skip hang --skip clears --skip not_ours");
    for case in items(&RAN.2["tests"])
        .iter()
        .flat_map(|test| items(&test["cases"]))
    {
        let name = case["name"].as_str().unwrap();
        let verdict = match case["outcome"].as_str().unwrap() {
            _ if name.starts_with("ignored") => "ignored, not today",
            "failed" => "FAILED",
            "crashed" | "timed_out" => continue,
            _ if name.contains("clears") => continue,
            _ => "ok",
        };
        run.says(&format!("test {name} ... {verdict}"));
    }
}

#[test]
fn ignored_bodies_and_other_tests_never_run() {
    assert_eq!(named("ignored")["status"], "ignored");
    RAN.0
        .ctest("list")
        .exits(0)
        .says("ignored (src/lib.rs:")
        .says("how: well, panic");
    for trace in ["ignored body ran", "other test ran"] {
        assert!(!RAN.0.folder.join(trace).exists(), "{trace}");
    }
}
