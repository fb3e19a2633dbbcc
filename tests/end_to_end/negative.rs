//! Invalid values and combinations, in tests and in model files.

use serde_json::{Value, json};

use crate::fixture::{Fixture, items, outcomes, repository, test};

/// The registration example, with its fault not yet known.
fn registration(name: &str) -> Fixture {
    let read =
        |path| std::fs::read_to_string(repository().join("examples/registration").join(path));
    let fixture = Fixture::new(name)
        .file("src/lib.rs", &read("src/lib.rs").unwrap())
        .file("tests/register.rs", &read("tests/register.rs").unwrap());
    fixture.edit(
        "tests/register.rs",
        "use registration",
        &format!("use {name}"),
    );
    fixture.edit(
        "tests/register.rs",
        "    known_failure(",
        "    // known_failure(",
    );
    fixture
}

fn counts(test: &Value) -> [u64; 4] {
    ["required", "excused", "planned", "passed"].map(|key| test["negative"][key].as_u64().unwrap())
}

#[test]
fn a_wrong_error_code_is_caught_and_costs_only_negative_coverage() {
    let fixture = registration("wrong_code");
    let (run, report) = fixture.report("--fail-under-tway 100");
    run.exits(1)
        .says("cause (confirmed): family == digits\n")
        .says("is missing 5 negative tuples:\n    family = digits, title = Mr\n")
        .says("has 68.7% (11 of 16 negative tuples)");
    let register = test(&report, "names_the_field_to_correct");
    assert_eq!(outcomes(register, "family", "digits"), ["failed"]);
    assert_eq!(outcomes(register, "family", "Miller"), ["passed"]);
    assert_eq!(
        [&register["tuples"]["valid"], &register["tuples"]["passed"]],
        [15, 15]
    );
    assert_eq!(counts(register), [16, 0, 16, 11]);
    assert_eq!(
        register["negative"]["missing"][4],
        json!({"family": "digits", "address": "US"})
    );
    for case in items(&register["cases"]) {
        let name = case["name"].as_str().unwrap();
        match case["violated"].as_str() {
            Some(rule) => assert!(name.contains(&format!("::invalid_{rule}_")), "{name}"),
            None => assert!(!name.contains("invalid"), "{name}"),
        }
    }

    fixture.edit("tests/register.rs", "// known_failure(", "known_failure(");
    let (run, report) = fixture.report("--fail-under-tway 100");
    run.exits(0)
        .says("5 more negative tuples that only known failures hold");
    assert_eq!(counts(&report["tests"][0]), [11, 5, 11, 11]);
    fixture
        .ctest("list")
        .says("cases at t = 2, 8 of them negative")
        .says("  invalid: family = digits\n")
        .says("  invalid when title_abroad: title == Sir && address == US\n");
}

#[test]
fn the_gate_demands_both_kinds_of_coverage_and_neither_earns_the_other() {
    let source = r#"
        #[combinatorial]
        fn only_valid(#[invalid(true)] a: bool, b: bool, #[violated] violated: Option<&str>) {
            assume!(violated.is_none() && !a && (b || !b));
        }
        #[combinatorial]
        fn only_negative(#[invalid(true)] a: bool, b: bool, c: bool) { assume!(a); _ = (b, c); }
        #[combinatorial(t = 3, strength(4, [a, b, c, d]))]
        #[should_panic(expected = "always")]
        fn panics(#[invalid(true)] a: bool, b: bool, c: bool, d: bool, e: bool) {
            panic!("always {a} {b} {c} {d} {e}");
        }
    "#;
    let (run, report) = Fixture::with_tests("negative-gate", source).report("--fail-under-tway 1");
    run.exits(3);
    let shortfalls = [
        "only_negative has 0.0% (0 of 8 tuples)",
        "only_valid has 0.0% (0 of 2 negative tuples)",
    ];
    assert_eq!(report["gates"][0]["shortfalls"], json!(shortfalls));
    assert_eq!(counts(test(&report, "only_negative")), [4, 0, 4, 4]);
    // Six pairs of flags with four values each, and the eight values of `b`, `c` and `d`.
    assert_eq!(counts(test(&report, "panics")), [32, 0, 32, 32]);
}

#[test]
fn a_rows_file_keeps_negative_rows_and_drops_those_that_are_invalid_twice() {
    let source = r#"
        #[combinatorial(rows = "rows.tsv", invalid_once)]
        fn stored(#[values(1, 2)] #[invalid(0)] a: u8, #[values(1, 2, 3)] #[invalid(0)] b: u8) {
            assert!(a + b > 0);
        }
    "#;
    let fixture =
        Fixture::with_tests("negative-rows", source).file("rows.tsv", "a\tb\n0\t3\n0\t0\n");
    fixture.ctest("optimize --time 10ms").exits(0);
    let rows = fixture.read("rows.tsv");
    assert!(
        rows.ends_with("\n0\t3\n1\t0\n") && rows.lines().count() == 9,
        "{rows}"
    );
    let (run, report) = fixture.report("--fail-under-tway 100");
    run.exits(0);
    assert_eq!(items(&report["tests"][0]["cases"]).len(), 8);
}

#[test]
fn rows_that_were_not_compiled_know_what_they_violate() {
    let source = r#"
        #[combinatorial(t = 1, invalid_when(both = "b && c"))]
        fn mixed(#[values(1, 2)] #[invalid(0)] a: u8, b: bool, c: bool, d: bool, #[violated] v: Option<&str>) {
            assert_eq!(v, if a == 0 { Some("a") } else { (b && c).then_some("both") });
            assert!(!(a == 0 && c && d));
        }
    "#;
    let fixture = Fixture::with_tests("negative-uncompiled", source);
    fixture.report("--fail-under-tway 100").0.exits(0);
    let (run, report) = fixture.report("-t 3");
    run.exits(1);
    let [fault] = items(&report["tests"][0]["faults"]) else {
        panic!("{}", run.text);
    };
    let cause = json!({"a": "0", "c": "true", "d": "true"});
    assert_eq!(fault["causes"][0]["values"], cause);
    // `a = 0` meets 11 pairs of flags, and `both` the 4 of `a` and `d`.
    assert_eq!(counts(&report["tests"][0])[..3], [15, 0, 15]);

    let replay = |cells| fixture.ctest(&format!("replay --no-coverage mixed {cells}"));
    replay("a=2 b=true c=true d=true").exits(0);
    replay("a=0 b=true").exits(0);
    replay("a=0 b=true c=true")
        .exits(2)
        .says("at most one invalid");
}

const MODEL: &str =
    "Size: 1, 2, ~-1\nName: a, b, ~none\nMode: x, y\nIF [Size] < 0 THEN [Mode] = \"x\";\n";

#[test]
fn each_negative_value_of_a_model_file_meets_what_it_can() {
    let fixture = Fixture::new("negative-generate").file("model.pict", MODEL);
    let run = fixture.ctest("generate model.pict");
    run.exits(0).says("8 rows at t = 2, 4 of them negative");
    assert!(run.stdout.lines().all(|row| row.matches('~').count() < 2));
    fixture.write("suite.tsv", &run.stdout);
    let measure = "measure model.pict suite.tsv --fail-under-tway 100";
    fixture
        .ctest(measure)
        .exits(0)
        .says("100% (7 of 7 negative tuples) from 4 negative rows");

    fixture.write(
        "given.tsv",
        "Size\tName\tMode\n2\t~none\ty\n~-1\t~none\tx\n",
    );
    let run = fixture.ctest("generate model.pict --invalid-once --rows given.tsv");
    run.says("6 rows")
        .says("\n2\t~none\ty\n")
        .says("given.tsv:3: ignoring a row");
    fixture.write("suite.tsv", &run.stdout);
    fixture.ctest(measure).exits(3);
    fixture.ctest(&format!("{measure} --invalid-once")).exits(0);

    fixture.write(
        "model.pict",
        &format!("{MODEL}IF [Size] < 0 THEN [Name] = \"none\";\n"),
    );
    let run = fixture.ctest("generate model.pict");
    run.exits(0)
        .says("model.pict:1:1: `Size = ~-1` is not tested")
        .says("invalid value Name = ~none");
}

#[test]
fn measure_keeps_valid_negative_and_invalid_rows_apart() {
    let suite = "Size,Name,Mode\n1,a,x\n-1,b,x\n2,~none,\n~-1,~none,x\n~-1,,y\n~-1,a,y\n";
    let fixture = Fixture::new("negative-measure")
        .file("model.pict", MODEL)
        .file("suite.csv", suite);
    let mut command = fixture.ctest_command("measure model.pict suite.csv --json report.json");
    let (run, report) = fixture.report_of(&mut command);
    run.says("(3 of 12 valid tuples) from 1 valid row")
        .says("(3 of 7 negative tuples) from 2 negative rows, 1 of them partial")
        .says("4 missing negative tuples:\n    Size = ~-1, Name = a\n")
        .says("suite.csv:5: holds more than one negative value: Size = ~-1, Name = ~none")
        .says("suite.csv:6: breaks `IF [Size] < 0")
        .says("suite.csv:7: breaks `IF [Size] < 0")
        .omits("IsPositive");
    assert_eq!(counts(&report["tests"][0]), [7, 0, 3, 0]);
}
