//! The model of the `csv` crate, whose right answers come from running all of its 14,848 rows.

use serde_json::Value;

use crate::causes::confirmed;
use crate::fixture::{Fixture, items, outcomes, test};

const EXAMPLE: &str = include_str!("../../examples/csv/tests/round_trip.rs");

fn fixture(name: &str, source: &str) -> Fixture {
    Fixture::new(name)
        .manifest("csv = \"=1.4.0\"")
        .file("tests/csv.rs", source)
}

fn without_known_failures() -> String {
    let start = EXAMPLE.find("    known_failure(").unwrap();
    let end = start + EXAMPLE[start..].find("\n)]").unwrap();
    EXAMPLE[..start].to_owned() + &EXAMPLE[end..]
}

fn loses_the_backslash(values: &Value) -> bool {
    values["double_quote"] == "false" && values["field"] == "backslash"
}

fn strips_the_mark(values: &Value) -> bool {
    values["style"] == "Necessary" && values["field"] == "byte_order_mark"
}

#[test]
fn thirty_rows_cover_the_403_pairs_and_name_both_causes() {
    let (run, report) = fixture("csv_failing", &without_known_failures()).report("");
    run.exits(1)
        .says("field = backslash")
        .says("field = byte_order_mark");
    let test = test(&report, "round_trip");
    for figure in ["valid", "planned", "executed"] {
        assert_eq!(test["tuples"][figure], 403, "{figure}");
    }
    assert!(test["tuples"]["passed"].as_u64() < Some(403));
    assert_eq!(test["other_strengths"][0]["required"], 2958);
    assert_eq!(
        confirmed(test),
        [
            "!double_quote && field == backslash",
            "style == Necessary && field == byte_order_mark"
        ]
    );
    assert!(test["extra_runs"].as_u64() <= Some(40), "{}", run.text);
    let cases = items(&test["cases"]);
    assert!(cases.len() <= 30, "{} rows", cases.len());
    for case in cases {
        let fails = loses_the_backslash(&case["values"]) || strips_the_mark(&case["values"]);
        assert_eq!(
            case["outcome"],
            if fails { "failed" } else { "passed" },
            "{case}"
        );
    }
}

#[test]
fn with_its_two_known_failures_the_example_meets_a_full_gate() {
    let (run, report) = fixture("csv_known", EXAMPLE).report("--fail-under-tway 100");
    run.exits(0);
    let test = test(&report, "round_trip");
    let tuples = &test["tuples"];
    assert_eq!(
        [&tuples["valid"], &tuples["excused"], &tuples["passed"]],
        [403, 2, 401]
    );
    let known = items(&test["cases"])
        .iter()
        .filter(|case| case["outcome"] == "known_failure");
    let known: Vec<_> = known
        .map(|c| {
            (
                loses_the_backslash(&c["values"]),
                strips_the_mark(&c["values"]),
            )
        })
        .collect();
    assert_eq!(known, [(true, false), (false, true)]);
}

#[test]
fn the_hang_at_a_capacity_of_one_times_out_and_is_named() {
    let source = EXAMPLE.replace("#[values(2, 8192)]", "#[values(1, 2, 8192)]");
    let (run, report) = fixture("csv_hang", &source).report("--timeout 1s --test-threads 8");
    run.exits(1);
    assert!(outcomes(test(&report, "round_trip"), "capacity", "1").contains(&"timed_out"));
    let causes = confirmed(test(&report, "round_trip"));
    assert!(
        causes.contains(&"terminator == CRLF && capacity == 1"),
        "{}",
        run.text
    );
}
