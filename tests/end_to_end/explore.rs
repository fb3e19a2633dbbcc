//! `explore` and `compare`, and the causes of failures on ranges and sequences.

use std::collections::HashSet;

use serde_json::Value;

use crate::fixture::{Fixture, Run, items, test};

fn report(fixture: &Fixture, arguments: &str) -> (Run, Value) {
    fixture.report_of(&mut fixture.ctest_command(&format!("{arguments} --json report.json")))
}

/// The expressions of the causes of all faults, in order.
fn causes(test: &Value) -> Vec<&str> {
    let causes = items(&test["faults"])
        .iter()
        .flat_map(|f| items(&f["causes"]));
    let mut causes: Vec<_> = causes.map(|c| c["expression"].as_str().unwrap()).collect();
    causes.sort_unstable();
    causes
}

const LOGGED: &str = r#"
fn log(file: &str, line: String) {
    let mut file = std::fs::File::options().create(true).append(true).open(file).unwrap();
    std::io::Write::write_all(&mut file, (line + "\n").as_bytes()).unwrap();
}

#[combinatorial(constraints = "a => n < 40", known_failure(when = "n > 55"))]
fn logged(#[range(1..=60)] #[invalid(0)] n: u8, a: bool, b: bool) {
    log("log", format!("{n} {a} {b}"));
    assert!(n <= 55);
}

#[combinatorial(serial)]
fn alone(#[range(..)] _n: u32) {
    std::fs::create_dir("busy").unwrap();
    std::fs::remove_dir("busy").unwrap();
}

#[combinatorial]
#[ignore]
fn ignored(#[range(..)] _n: u32) { panic!() }"#;

#[test]
fn explored_cases_never_share_a_name() {
    let source = r#"
#[combinatorial]
fn named(#[range(..)] _n: u32, #[case_name] name: &str) {
    std::fs::create_dir(std::path::Path::new("names").join(name)).unwrap();
}"#;
    let fixture = Fixture::with_tests("explore-names", source).file("names/.keep", "");
    let (run, report) = report(&fixture, "explore --no-coverage --cases 500 --seed 1");
    run.exits(0);
    assert_eq!(test(&report, "named")["passed"], 500);
}

#[test]
fn explore_runs_each_row_that_should_pass_once_and_then_stops() {
    let fixture = Fixture::with_tests("explore-logged", LOGGED);
    let explore = |seed: &str| {
        fixture.write("log", "");
        let arguments = format!("explore --no-coverage --cases 3000 --test-threads 4 {seed}");
        let (run, report) = report(&fixture, &arguments);
        run.exits(0).says(&format!("--seed {}", report["seed"]));
        run.says("none of them negative, and no valid row is left");
        report
    };
    let report = explore("");
    assert_eq!(items(&report["tests"]).len(), 2);
    assert_eq!(test(&report, "alone")["passed"], 3000);
    assert_eq!(test(&report, "logged")["stop"], "none_left");
    let explored = fixture.read("log");
    fixture.write("log", "");
    fixture.cargo("test --lib logged").exits(0);
    let compiled = fixture.read("log");
    let is_passing =
        |line: &&str| (1..=55).contains(&line.split(' ').next().unwrap().parse().unwrap());
    let all: Vec<_> = explored
        .lines()
        .chain(compiled.lines().filter(is_passing))
        .collect();
    assert!(explored.lines().all(|line| is_passing(&line)));
    assert_eq!(
        (all.len(), HashSet::<_>::from_iter(&all).len()),
        (2 * (39 + 55), all.len())
    );

    let some = |seed: &str| {
        fixture.write("log", "");
        let arguments = format!("explore logged --no-coverage --cases 10 --seed {seed}");
        fixture.ctest(&arguments).exits(0);
        fixture.read("log")
    };
    assert!(some("1") == some("1") && some("1") != some("2"));
}

const FATAL: &str = r#"
#[combinatorial]
fn fatal(#[range(0..=99)] n: u8) {
    // Together these take longer than the time-out, which is for each row.
    std::thread::sleep(std::time::Duration::from_millis(25));
    match n {
        17 => std::process::abort(),
        60 => loop { let _ = std::panic::catch_unwind(|| panic!()); std::thread::park_timeout(std::time::Duration::from_millis(5)) },
        71 => std::process::exit(0),
        _ => assert!(n != 83),
    }
}"#;

#[test]
fn a_crash_or_a_hang_in_a_batch_is_blamed_on_its_row() {
    let fixture = Fixture::with_tests("explore-fatal", FATAL);
    let (run, report) = report(&fixture, "explore --no-coverage --timeout 1s --seed 1");
    run.exits(1);
    let fatal = test(&report, "fatal");
    assert_eq!(
        (&fatal["cases_run"], &fatal["passed"]),
        (&96.into(), &92.into())
    );
    assert_eq!(causes(fatal), ["n == 17", "n == 60", "n == 71", "n == 83"]);
}

const NARROWED: &str = r#"
#[combinatorial]
fn block(#[range(-5000..=5000)] n: i32, #[range(0.0..=1.0)] x: f32, on: bool, idle: bool) {
    assert!(!(on && (1200..2500).contains(&n) && x > 0.25), "{idle}");
}

#[combinatorial]
fn edge(#[range(..)] n: u64, #[values(1, 2, 3)] _idle: u8) {
    assert!(n < 1 << 40);
}

#[combinatorial]
fn calls(#[sequence(len = 6, "open", "read", "close")] calls: Vec<&str>, _idle: bool) {
    let mut after = calls.iter().skip_while(|&&call| call != "close");
    assert!(!after.any(|&call| call == "read"));
}"#;

#[test]
fn a_cause_is_narrowed_to_intervals_and_to_the_calls_that_matter() {
    let fixture = Fixture::with_tests("explore-narrowed", NARROWED);
    let (_, suite) = fixture.report("");
    let edge = "n in 1099511627776..=18446744073709551615";
    assert_eq!(causes(test(&suite, "edge")), [edge]);
    let calls = "calls_1 == close && calls_2 == read && calls_3 == none";
    assert_eq!(causes(test(&suite, "calls")), [calls]);

    let (run, explored) = report(
        &fixture,
        "explore block --no-coverage --cases 2000 --seed 1",
    );
    run.exits(1);
    let block = test(&explored, "block");
    let expression = "n in 1200..=2499 && x in 0.25000003..=1.0 && on";
    assert_eq!(causes(block), [expression]);
    let cause = &block["faults"][0]["causes"][0];
    assert_eq!(cause["confirmed"], true);
    let replay = shlex::split(cause["replay"].as_str().unwrap()).unwrap();
    fixture
        .ctest(&replay[2..].join(" "))
        .exits(1)
        .says("n = 1200");
    fixture
        .ctest("replay --no-coverage block n=2500 x=0.5 on=true")
        .exits(0);
    fixture
        .ctest("replay --no-coverage block n=5001")
        .exits(2)
        .says("-5000..=5000");

    let pasted = ["include", "known_failure"].map(|key| cause[key].as_str().unwrap());
    let attribute = format!("#[combinatorial({})]\nfn block", pasted.join(", "));
    fixture.edit("src/lib.rs", "#[combinatorial]\nfn block", &attribute);
    fixture.ctest("block --no-coverage -t 3").exits(0);
    fixture
        .ctest("explore block --no-coverage --cases 2000")
        .exits(0);
}

#[test]
fn the_metadata_turns_off_the_follow_ups_of_explore() {
    let fixture = Fixture::with_tests("explore-unfollowed", NARROWED)
        .manifest("[package.metadata.ctest]\nno-follow-ups = true");
    let (_, report) = report(&fixture, "explore edge --no-coverage --cases 99 --seed 1");
    assert_eq!(test(&report, "edge")["follow_ups"], "off");
}

const COVERED: &str = r#"
pub fn check(n: u8) {
    if n == 77 {
        std::hint::black_box(n);
    }
    if n == 130 {
        panic!();
    }
}

#[cfg(test)]
#[ctest_macros::combinatorial]
fn covered(#[range(..)] n: u8) { check(n) }"#;

#[test]
fn the_curves_count_faults_and_only_the_branches_of_passing_cases() {
    let fixture = Fixture::new("explore-covered").file("src/lib.rs", COVERED);
    let (run, report) = report(&fixture, "explore --seed 1");
    run.exits(1).says("75");
    let covered = test(&report, "covered");
    let curve = items(&covered["curve"]);
    let first = covered["faults"][0]["first_case"].as_u64();
    for moment in curve {
        assert_eq!(moment["faults"] == 1, moment["cases"].as_u64() >= first);
    }
    let branches = |moment: &Value| moment["branches"]["covered"].clone();
    assert_eq!([&curve[0], curve.last().unwrap()].map(branches), [2, 3]);
    assert_eq!(covered["missed_branches"][0], "src/lib.rs:6:8 true");
}

const COMPARED: &str = r#"
#[combinatorial]
fn pair(#[values(0, 1, 2, 3)] a: u8, #[values(0, 1, 2, 3)] b: u8, #[values(0, 1, 2, 3)] _c: u8, #[values(0, 1, 2, 3)] _d: u8) {
    assert!(a != 1 || b != 2);
    assert!(a != 3 || b != 0);
    assert!(a != 0 || b != 3);
}"#;

#[test]
fn compare_shows_that_arrays_find_faults_of_pairs_more_often_than_random_suites() {
    let fixture = Fixture::with_tests("compared", COMPARED);
    let arguments = "compare --no-coverage --strategies auto,random --repeats 30 --seed 1";
    let (run, report) = report(&fixture, arguments);
    run.exits(0).says("Tukey");
    let [auto, random] = items(&test(&report, "pair")["strategies"]) else {
        panic!("{report}");
    };
    let runs = items(&auto["runs"]).iter().chain(items(&random["runs"]));
    assert!(runs.clone().count() == 60 && runs.into_iter().all(|run| run["cases"] == 16));
    let [ours, theirs] = [auto, random].map(|entrant| &entrant["measures"]["faults"]);
    assert_eq!(
        (&ours["mean"], &auto["measures"]["tway"]["mean"]),
        (&3.0.into(), &1.0.into())
    );
    assert_eq!([&ours["group"], &theirs["group"]], ["a", "b"]);
    let ties = items(&random["runs"])
        .iter()
        .filter(|run| items(&run["faults"]).len() == 3);
    assert_eq!(theirs["a12"], ties.count() as f64 / 60.0);
    fixture
        .ctest("compare --strategies art,art")
        .exits(2)
        .says("twice");
}

const STATEFUL: &str = r#"
static EARLIER: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
fn earlier() -> u32 { EARLIER.fetch_add(1, std::sync::atomic::Ordering::Relaxed) }

#[combinatorial]
fn slowing(#[range(..)] _n: u32) {
    if earlier() >= 30 { std::thread::sleep(std::time::Duration::from_secs(1)) }
}

#[combinatorial]
fn leaking(#[range(..)] _n: u32) { assert!(earlier() < 5) }"#;

#[test]
fn rows_that_share_a_process_neither_outlast_the_time_nor_get_a_false_cause() {
    let fixture = Fixture::with_tests("explore-stateful", STATEFUL);
    let (run, slow) = report(
        &fixture,
        "explore slowing --no-coverage --test-threads 1 --time 1s",
    );
    run.exits(0);
    // The slow rows are the last of the batch that would end at 100.
    assert!(test(&slow, "slowing")["cases_run"].as_u64() < Some(100));

    let (run, leaky) = report(&fixture, "explore leaking --no-coverage --cases 20");
    run.exits(1);
    let leaking = test(&leaky, "leaking");
    assert!(leaking["faults"][0]["flaky"] == true && causes(leaking).is_empty());
}
