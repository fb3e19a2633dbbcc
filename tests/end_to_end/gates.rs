//! The t-way gate, filters and exit codes.

use crate::fixture::{Fixture, items, test};

const TESTS: &str = r#"
#[combinatorial]
fn whole(#[values("red", "green", "blue")] _colour: &str, _big: bool, _round: bool) {}

mod inner {
    #[ctest_macros::combinatorial]
    fn in_part(#[values(1, 2, 3)] n: u8) { ctest_macros::assume!(n != 3); }
}

#[combinatorial]
#[ignore]
fn failing(on: bool) { assert!(on); }
"#;

#[test]
fn the_gate_holds_for_each_test_unrounded() {
    let fixture = Fixture::with_tests("gate_each", TESTS);
    let (run, report) = fixture.report("--fail-under-tway 66.67");
    run.exits(3)
        .says("inner::in_part has 66.6% (2 of 3 tuples)")
        .says("n = 3");
    assert_eq!(report["gates"][0]["met"], false);
    assert_eq!(items(&report["gates"][0]["shortfalls"]).len(), 1);
    fixture.report("--fail-under-tway 66.66").0.exits(0);
    fixture.report("").0.exits(0);

    // Six rows hold six of the twelve triples.
    fixture.report("whole --fail-under-tway 3:50").0.exits(0);
    fixture.report("whole --fail-under-tway 3:51").0.exits(3);
}

#[test]
fn a_test_left_out_whole_is_listed_and_one_run_in_part_keeps_its_denominator() {
    let fixture = Fixture::with_tests("gate_filters", TESTS);
    let (run, report) = fixture.report("whole --fail-under-tway 100");
    run.exits(0);
    let left_out = test(&report, "inner::in_part");
    assert_eq!(left_out["status"], "filtered_out");
    assert_eq!(
        [
            &left_out["tuples"]["planned"],
            &left_out["tuples"]["executed"]
        ],
        [3, 0]
    );
    assert!(
        items(&left_out["cases"])
            .iter()
            .all(|case| case["outcome"] == "skipped")
    );

    let advised = fixture.ctest("whole -- --nocapture");
    advised.exits(2).says("`cargo ctest replay`");

    for arguments in [
        "--fail-under-tway 100 whole --skip red",
        "--fail-under-tway 100 -- whole --skip red",
    ] {
        let (run, report) = fixture.report(arguments);
        run.exits(3);
        let tuples = &test(&report, "whole")["tuples"];
        assert_eq!(tuples["valid"], 16);
        assert!(tuples["passed"].as_u64() <= Some(12));
    }
    fixture
        .report("--exact whole --fail-under-tway 100")
        .0
        .exits(0);
}

#[test]
fn the_first_exit_code_that_applies_wins() {
    let fixture = Fixture::with_tests("exit_codes", TESTS);
    fixture
        .report("--include-ignored --fail-under-tway 100")
        .0
        .exits(1);
    fixture
        .report("--ignored")
        .0
        .exits(1)
        .says("1 passed; 1 failed");
    fixture
        .report("nothing --fail-under-tway 0")
        .0
        .exits(5)
        .says("matches the filter");
    fixture
        .report("failing")
        .0
        .exits(5)
        .says("ignored or skipped");
    for usage in [
        "--fail-under-tway 101",
        "--timeout soon",
        "--test-threads 0",
        "-p other",
        "--features none",
        "--json one --html ./one",
    ] {
        fixture.ctest(&format!("--no-coverage {usage}")).exits(2);
    }
    fixture.write("src/lib.rs", "#[test] fn plain() {}");
    fixture
        .report("")
        .0
        .exits(5)
        .says("no #[combinatorial] test");
    fixture.write("src/lib.rs", "broken");
    fixture.ctest("--no-coverage").exits(4).says("lib.rs:1:1");
    fixture.write("Cargo.toml", "[package");
    fixture.ctest("--no-coverage").exits(2).says("Cargo.toml:1");
}

#[test]
fn the_next_strength_is_a_labelled_estimate_past_the_cap() {
    let parameters: String = (0..40)
        .map(|p| format!("#[values(0, 1, 2, 3, 4, 5)] _p{p}: u8,"))
        .collect();
    let source = format!("#[combinatorial(effort = \"fast\")] fn wide({parameters}) {{}}");
    let (run, report) = Fixture::with_tests("estimate", &source).report("");
    run.exits(0).says("(estimate)");
    assert_eq!(
        test(&report, "wide")["other_strengths"][0]["estimated"],
        true
    );
}

#[test]
fn a_test_of_known_failures_alone_meets_no_gate_and_says_why() {
    let source = r#"#[combinatorial(known_failure(when = "a || !a", reason = ""))]
        fn f(a: bool, _b: bool) { panic!("{a}") }"#;
    let (run, _) = Fixture::with_tests("gate_excused", source).report("--fail-under-tway 0");
    run.exits(3)
        .says("f has no tuple outside its known failures");
}

#[test]
fn a_run_of_many_tests_prints_the_worst_and_counts_the_rest() {
    let test =
        |i| format!("#[combinatorial] fn f{i:02}(#[values({i})] n: u8) {{ assert!(n < 55) }}");
    let fixture = Fixture::with_tests("gate_many", &String::from_iter((0..80).map(test)));
    let (run, report) = fixture.report("--fail-under-tway 100 --skip f00 --no-follow-ups");
    run.exits(1)
        .says("5 more faults:")
        .says("passed at t+1\nf55 ")
        .says("other tests: 29 at 100%, 1 filtered out")
        .says("... and 5 more reasons");
    assert_eq!(items(&report["gates"][0]["shortfalls"]).len(), 25);
}
