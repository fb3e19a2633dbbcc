//! `#[range]` and `#[sequence]` in arrays.

use serde_json::{Value, json};

use crate::fixture::{Fixture, items, test};

/// Each body fails with the values that it was given.
const TESTS: &str = r#"
#[combinatorial(t = 1)]
fn widths(
    #[range(..)] a: i8,
    #[range(1..=u8::MAX)] b: u16,
    #[range(-(1 << 40)..-5)] c: isize,
    #[range(0..=u128::MAX)] d: u128,
    #[range(..)] e: i128,
    #[range(0.0..1.0)] f: f32,
    #[range(-f64::MAX..=2)] g: f64,
) {
    panic!("{a} {b} {c} {d} {e} {f:?} {g:?}");
}

#[combinatorial(constraints = "small => n < size", include(n = 70))]
fn bounded(#[range(0..=100)] #[values(9)] n: u8, #[values(40, 200)] size: u8, small: bool) {
    assert!(!small || n < size);
}

#[combinatorial(invalid_when(odd = "n == 7"))]
fn negative(#[range(1..=50)] #[invalid(0, 51)] n: u8, #[violated] violated: Option<&str>) {
    assert_eq!(violated, match n { 0 | 51 => Some("n"), 7 => Some("odd"), _ => None });
}

macro_rules! doubled {
    ($ty:ty, $n:expr) => { #[combinatorial] fn doubled(#[range($n..=$n * 2)] _n: $ty) {} };
}
doubled!(u8, 1 + 1);

#[combinatorial(t = 3, constraints = "ops_1 != pop")]
fn calls(#[sequence(len = 3, "push", "pop")] ops: Vec<String>) {
    panic!("{}", ops.join(" "));
}"#;

fn labels(case: &Value) -> Vec<&str> {
    let values = case["values"].as_object().unwrap().values();
    values.map(|label| label.as_str().unwrap()).collect()
}

#[test]
fn a_body_gets_the_boundary_values_and_the_calls_that_the_report_names() {
    let (_, report) = Fixture::with_tests("domains", TESTS).report("");
    let widths = test(&report, "widths");
    for case in items(&widths["cases"]) {
        assert_eq!(case["failure"]["message"], labels(case).join(" "));
    }
    for (name, boundaries) in [
        ("a", "-128 -127 -1 0 1 126 127"),
        ("b", "1 2 254 255"),
        ("c", "-1099511627776 -1099511627775 -7 -6"),
        ("d", &format!("0 1 {} {}", u128::MAX - 1, u128::MAX)),
        ("f", "0.0 1e-45 0.9999999 0.99999994"),
    ] {
        let boundaries: Vec<_> = boundaries.split(' ').collect();
        assert_eq!(widths["parameters"][name], json!(boundaries));
    }

    let bounded = test(&report, "bounded");
    let numbers: Vec<_> = "9 0 1 8 10 39 40 41 69 70 71 99 100".split(' ').collect();
    assert_eq!(bounded["parameters"]["n"], json!(numbers));
    assert_eq!(bounded["tuples"]["passed"], 13 * 2 + 13 * 2 + 4);

    let doubled = &test(&report, "doubled")["parameters"]["_n"];
    assert_eq!(*doubled, json!(["2", "3", "4"]));

    let negative = items(&test(&report, "negative")["cases"]);
    assert_eq!(negative.len(), 9);
    assert!(negative.iter().all(|case| case["outcome"] == "passed"));

    let calls = items(&test(&report, "calls")["cases"]);
    assert_eq!(calls.len(), 1 + 1 + 2 + 4);
    for case in calls {
        let written = labels(case).join(" ").replace("none", "");
        assert_eq!(case["failure"]["message"], written.trim_end());
    }
}

const SAMPLED: &str = r#"
#[combinatorial(strategy = "rrt", cases = 40, exclusion(shape = "cube"), constraints = "on => x < 0.5")]
fn sampled(#[range(-500..=500)] n: i32, #[range(0.0..=1.0)] x: f64, on: bool, #[case_name] name: &str) {
    assert!(!on || x < 0.5);
    std::fs::write(name, format!("{n} {on} {x:?}")).unwrap();
}"#;

#[test]
fn a_drawn_number_is_shown_as_it_is_and_earns_no_tuple() {
    let fixture = Fixture::with_tests("sampled", SAMPLED);
    let (run, report) = fixture.report("--fail-under-tway 100");
    run.exits(3);
    let sampled = test(&report, "sampled");
    let (cases, listing) = (items(&sampled["cases"]), fixture.ctest("list"));
    assert_eq!(cases.len(), 40);
    let mut pairs = std::collections::HashSet::new();
    for case in cases {
        let label = |name: &str| case["values"][name].as_str().unwrap();
        let name = case["name"].as_str().unwrap().rsplit("::").next().unwrap();
        assert_eq!(fixture.read(name), ["n", "on", "x"].map(label).join(" "));
        listing.says(label("x"));
        let is_listed = |name| items(&sampled["parameters"][name]).contains(&case["values"][name]);
        for pair in [["n", "x"], ["n", "on"], ["x", "on"]] {
            if pair.into_iter().all(is_listed) {
                pairs.insert((pair, pair.map(label)));
            }
        }
    }
    assert_eq!(sampled["tuples"]["valid"], 7 * 7 + 7 * 2 + 7 + 3);
    assert_eq!(sampled["tuples"]["passed"], pairs.len());
}
