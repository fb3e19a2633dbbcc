//! Follow-up runs, and the causes that they name.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::fixture::{Fixture, Run, items, test};

const TESTS: &str = r#"
use std::io::Write;

fn log(name: &str, line: String) {
    let mut file = std::fs::File::options().create(true).append(true).open(name).unwrap();
    file.write_all((line + "\n").as_bytes()).unwrap();
}

#[combinatorial(constraints = "a == 3 => c", known_failure(when = "a == 2 && d"))]
fn several(#[values(1, 2, 3)] a: u8, b: bool, c: bool, d: bool, #[case_name] name: &str) -> Result<(), u8> {
    log("several.log", format!("{a} {c} {d} {name}"));
    assert!(!(a == 1 && b || a == 2 && d), "one");
    if a == 3 && !b { Err(7) } else { Ok(()) }
}

#[combinatorial(t = 1, include(a = true, b = true), include(a = false, b = false))]
fn hidden(a: bool, b: bool) {
    assert!(!a, "in front");
    assert!(!b, "behind");
}

#[combinatorial]
fn aborts(a: bool, b: bool, c: bool) {
    if a && !c { std::process::abort() }
}

#[combinatorial]
#[should_panic(expected = "no")]
fn panics(a: bool, b: bool, c: bool) {
    assert!(b && c, "no");
}

#[combinatorial]
fn always(a: bool, b: bool, c: bool) {
    panic!("whatever");
}

#[combinatorial]
fn once(a: bool, b: bool) {
    assert!(!(a && b) || std::fs::create_dir("once").is_err());
}

#[combinatorial(follow_ups = false)]
fn unfollowed(a: bool, b: bool, c: bool) {
    assert!(!a);
}

#[combinatorial(invalid_when(backwards = "from > to"))]
fn negative(
    #[values(1, 2, 3)] from: u8,
    #[values(1, 2, 3)] to: u8,
    #[values(5)] #[invalid(-1, 200)] age: i32,
    strict: bool,
) {
    assert!(!(age == -1 && strict), "age");
    assert!(from <= to || strict, "order");
}

#[combinatorial(serial)]
fn serial(#[values(1, 2, 3, 4, 5, 6)] a: u8, b: bool, c: bool) {
    std::fs::create_dir("lock").expect("overlap");
    std::thread::sleep(std::time::Duration::from_millis(5));
    std::fs::remove_dir("lock").unwrap();
    assert!(!(b && c));
}"#;

static RAN: LazyLock<(Run, Value, String)> = LazyLock::new(|| {
    let fixture = Fixture::with_tests(
        "causes",
        &format!("\n#[allow(unused)] mod all {{ use super::*; {TESTS} }}"),
    );
    let (run, report) = fixture.report("--test-threads 4");
    (run, report, fixture.read("several.log"))
});

fn ran(name: &str) -> &'static Value {
    test(&RAN.1, &format!("all::{name}"))
}

pub fn causes(test: &Value) -> impl Iterator<Item = &Value> {
    (items(&test["faults"]).iter()).flat_map(|fault| items(&fault["causes"]))
}

/// The expressions of a test's causes, in order. They must all be confirmed.
#[track_caller]
pub fn confirmed(test: &Value) -> Vec<&str> {
    assert!(
        causes(test).all(|c| c["confirmed"] == true),
        "{:#}",
        test["faults"]
    );
    let mut all: Vec<_> = causes(test)
        .map(|c| c["expression"].as_str().unwrap())
        .collect();
    all.sort_unstable();
    all
}

#[test]
fn every_kind_of_failure_gets_its_cause() {
    assert_eq!(confirmed(ran("several")), ["a == 1 && b", "a == 3 && !b"]);
    assert_eq!(confirmed(ran("aborts")), ["a && !c"]);
    assert_eq!(confirmed(ran("panics")), ["b && c"]);
    assert_eq!(confirmed(ran("serial")), ["b && c"]);
    RAN.0
        .exits(1)
        .says("cause (confirmed): a == 1 && b\n    | one\n")
        .omits("overlap");
}

#[test]
fn follow_ups_are_valid_avoid_known_failures_and_are_counted_apart() {
    let (test, log) = (ran("several"), &RAN.2);
    let runs = items(&test["cases"]).len() as u64 + test["extra_runs"].as_u64().unwrap();
    assert_eq!(log.lines().count() as u64, runs);
    assert!(!log.lines().any(|line| line.starts_with("3 false")));
    let known = ["2 true true", "2 false true"].map(|start| log.matches(start).count());
    assert_eq!(known.iter().sum::<usize>(), 1, "{log}");
}

#[test]
fn a_fault_behind_another_is_found_and_adds_no_case() {
    let test = ran("hidden");
    assert_eq!(confirmed(test), ["a", "b"]);
    assert_eq!(test["faults"][1]["cases"], json!([]));
    assert_eq!(
        (items(&test["cases"]).len(), &test["tuples"]["passed"]),
        (2, &json!(2))
    );
    RAN.0.says("found only by follow-ups");
}

#[test]
fn flaky_tests_and_those_that_always_fail_are_called_so() {
    assert_eq!(ran("always")["faults"][0]["causes"][0]["values"], json!({}));
    assert_eq!(ran("always")["extra_runs"], 1);
    let fault = &ran("once")["faults"][0];
    assert_eq!(
        (&fault["flaky"], &fault["causes"]),
        (&json!(true), &json!([]))
    );
    RAN.0.says("it fails for every row").says("flaky: ");
}

#[test]
fn a_cause_of_negative_cases_names_what_is_invalid() {
    assert_eq!(
        confirmed(ran("negative")),
        ["(from > to) && !strict", "age == -1 && strict"]
    );
}

#[test]
fn a_test_can_turn_its_follow_ups_off() {
    let test = ran("unfollowed");
    assert_eq!(
        (&test["extra_runs"], &test["follow_ups"]),
        (&json!(0), &json!("off"))
    );
    RAN.0
        .says("failing cases:\n    a = true, b = ")
        .says("rerun the first: cargo test");
}

#[test]
fn follow_ups_keep_to_their_budget_and_a_hang_does_not_eat_it() {
    let fixture = Fixture::with_tests(
        "budget",
        "#[combinatorial(t = 1, include(a = true, b = true), include(a = false, b = false))]
        fn hangs(a: bool, b: bool) {
            assert!(!a);
            if b { std::thread::sleep(std::time::Duration::from_secs(600)) }
        }",
    );
    let ending = |flags: &str| {
        let (run, report) = fixture.report(flags);
        run.exits(1);
        let test = report["tests"][0].clone();
        (test["follow_ups"].clone(), test)
    };
    let (how, test) = ending("--timeout 10m --test-threads 4");
    assert_eq!((how, confirmed(&test)), (json!("finished"), vec!["a", "b"]));
    let offers = causes(&test).map(|cause| cause["known_failure"].is_string());
    assert!(offers.eq([true, false]), "the second may only be slow");
    let (how, test) = ending("--follow-up-runs 1");
    assert_eq!(
        (how, &test["extra_runs"]),
        (json!("out_of_runs"), &json!(1))
    );
    assert_eq!(test["faults"][0]["causes"][0]["confirmed"], false);
    let (how, test) = ending("--follow-up-time 500ms");
    assert_eq!(
        (how, items(&test["faults"]).len()),
        (json!("out_of_time"), 1)
    );
    let (how, test) = ending("--no-follow-ups");
    assert_eq!((how, &test["extra_runs"]), (json!("off"), &json!(0)));
}

#[test]
fn a_slow_range_leaves_time_for_the_other_tests() {
    let fixture = Fixture::with_tests(
        "budget-shared",
        "#[combinatorial]
        fn a_slow(#[range(..)] n: u64) {
            std::thread::sleep(std::time::Duration::from_millis(500));
            assert!(n < 1 << 40);
        }
        #[combinatorial] fn b_quick(#[range(0..=9)] n: u8) { assert!(n < 5) }",
    );
    let (_, report) = fixture.report("--follow-up-time 6s --test-threads 1");
    assert_eq!(test(&report, "a_slow")["follow_ups"], "out_of_time");
    assert_eq!(confirmed(test(&report, "b_quick")), ["n in 5..=9"]);
}

#[test]
fn many_faults_and_long_messages_are_printed_in_part() {
    let test =
        |i| format!("#[combinatorial] fn f{i:02}(a: bool) {{ assert!(a, \"{{a:9000}}.\") }}");
    let source: String = (0..75).map(test).collect();
    let (run, report) = Fixture::with_tests("many-faults", &source).report("");
    assert_eq!(items(&report["tests"]).iter().flat_map(causes).count(), 75);
    assert_eq!(run.stdout.matches("\nfault: ").count(), 20);
    run.says("\n55 more faults:\n    f20 panics at src/lib.rs:1, in 1 of 2 cases: !a\n")
        .says("... and 5 others (see --json)");
    assert_eq!(run.text.matches(" failed f").count(), 50);
    assert!(run.stdout.lines().all(|line| line.len() < 1_100));
}

#[test]
#[cfg_attr(windows, ignore = "there `process::exit` writes no profile")]
fn code_that_only_failing_cases_reach_is_a_hint_and_follow_ups_earn_no_coverage() {
    let library = "pub fn price(big: bool, far: bool) -> u32 {
        if big && far {
            return 0;
        }
        if far {
            return 2;
        }
        1
    }";
    let tests = "#[ctest_macros::combinatorial(t = 1, include(big = true, far = true), include(big = false, far = false))]
    fn costs(big: bool, far: bool) { assert!(hints::price(big, far) > 0); }";
    let fixture = Fixture::new("hints")
        .file("src/lib.rs", library)
        .file("tests/it.rs", tests);
    let report = |flags: &str| {
        fixture.report_of(
            &mut fixture.ctest_command(&format!("--no-llvm-cov --json report.json {flags}")),
        )
    };
    let ((run, with), (_, without)) = (report(""), report("--no-follow-ups"));
    run.says("code that only failing cases reach:\n    src/lib.rs:2-3\n");
    assert_eq!(confirmed(&with["tests"][0]), ["big && far"]);
    assert_eq!(with["code"], without["code"]);
    assert_eq!(with["tests"][0]["tuples"], without["tests"][0]["tuples"]);
    fixture.ctest("replay costs").omits("Compiling");
    let files = fixture.folder.read_dir().unwrap();
    assert!(
        files
            .map(|file| file.unwrap().path())
            .all(|p| p.extension().is_none_or(|e| e != "profraw"))
    );
}

#[test]
fn cases_and_replays_make_the_backtraces_that_were_asked_for_and_follow_ups_none() {
    let source = r#"#[combinatorial] fn fails(a: bool, b: bool) {
        use std::io::Write;
        let mut log = std::fs::File::options().create(true).append(true).open("log").unwrap();
        log.write_all(std::env::var("RUST_BACKTRACE").unwrap().as_bytes()).unwrap();
        assert!(a || b);
    }"#;
    let fixture = Fixture::with_tests("backtraces", source);
    for arguments in [
        "--no-coverage",
        "replay --no-coverage fails a=false b=false",
    ] {
        Run::of(fixture.ctest_command(arguments).env("RUST_BACKTRACE", "1")).exits(1);
    }
    let log = fixture.read("log");
    assert!(
        log.contains('0') && log.replace('0', "") == "11111",
        "{log}"
    );
    assert!(log.starts_with("1111") && log.ends_with('1'), "{log}");
}

#[test]
fn a_known_failure_makes_no_backtrace() {
    let source = r#"#[combinatorial(known_failure(when = "a", reason = ""))]
        fn f(a: bool) { assert_eq!(std::env::var("RUST_BACKTRACE").unwrap(), "1", "{a}") }"#;
    let mut command =
        Fixture::with_tests("known_backtraces", source).ctest_command("--no-coverage");
    (Run::of(command.env("RUST_BACKTRACE", "1")).exits(0)).says("1 passed; 0 failed; 1 known");
}

#[test]
fn a_cause_does_not_repeat_what_its_rule_says() {
    let source = r#"#[combinatorial(invalid_when(clash = "on && n != 1"))]
    fn refuses(on: bool, #[values(1, 2, 3)] n: u8, _other: bool) { assert!(!on || n == 1) }"#;
    let (_, report) = Fixture::with_tests("rule-cause", source).report("");
    let causes = Vec::from_iter(causes(&report["tests"][0]));
    assert_eq!(causes.len(), 1);
    assert_eq!(causes[0]["expression"], "(on && n != 1)");
    assert_eq!(causes[0]["values"]["on"], "true");
}
