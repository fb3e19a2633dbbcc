//! `--shard`, and `report` on JSON files and on records.

use std::fs;

use ctest_core::protocol::RECORDS_VARIABLE;
use serde_json::Value;

use crate::fixture::{Fixture, Run, items, manifest, test};

/// Each instantiation takes other branches, and a caught panic makes a count negative.
const LIBRARY: &str = r#"
pub fn pick<T: Into<u64>>(n: T, up: bool) -> u64 {
    let n = n.into();
    if n > 1 && up { n } else if size_of::<T>() > 1 { 1 } else { 0 }
}
pub fn risky(n: u8) -> u8 {
    let mut total = 0;
    for step in 0..n { total += 6 / (2 - step); }
    if total > 3 { 1 } else { 0 }
}
#[cfg(test)] mod tests {
    use ctest_macros::combinatorial;
    #[combinatorial(constraints = "n == 3 => up")]
    fn picks<#[types(u8, u32)] T: From<u8> + Into<u64>>(#[values(1, 2, 3)] #[invalid(0)] n: u8, up: bool, again: bool) {
        super::pick(T::from(n), up);
        let _ = again && std::panic::catch_unwind(|| super::risky(n)).is_ok();
    }
    #[test] fn ordinary() { super::risky(0); }
}"#;

/// `FAIL` and `ABORT` break one case.
const TESTS: &str = r#"
#[combinatorial(t = 2)] fn pairs(a: bool, b: bool) {
    assert!(!(a && b && std::env::var("FAIL").is_ok()), "asked to");
    if a && b && std::env::var("ABORT").is_ok() { std::process::abort() }
}
#[combinatorial] fn single(#[values(1)] a: u8) { let _ = a; }
#[combinatorial] #[ignore] fn ignored(a: bool) { let _ = a; }
"#;

fn merge(fixture: &Fixture, arguments: &str) -> (Run, Value) {
    fixture.report_of(&mut fixture.ctest_command(&format!("report --json report.json {arguments}")))
}

/// A report without what two runs of the same cases may differ in.
fn figures(mut report: Value) -> Value {
    report["shards"].take();
    for kind in ["tests", "ordinary"] {
        for test in report[kind].as_array_mut().unwrap() {
            for case in test["cases"].as_array_mut().unwrap() {
                case["seconds"].take();
            }
        }
    }
    report
}

#[test]
fn the_union_of_shards_is_the_report_of_one_run_even_with_one_given_twice() {
    let fixture = Fixture::new("shards-union").file("src/lib.rs", LIBRARY);
    let flags = "--ordinary-tests --no-llvm-cov -t 3";
    let gates = "--fail-under-tway 4:50 --fail-under-branches 50";
    let (_, whole) = fixture
        .report_of(&mut fixture.ctest_command(&format!("{flags} {gates} --json report.json")));
    for k in 1..=3 {
        fixture
            .ctest(&format!("{flags} --shard {k}/3 --json {k}.json"))
            .exits(0);
    }
    let (run, union) = merge(&fixture, &format!("3.json 1.json 2.json 1.json {gates}"));
    run.exits(0);
    assert_eq!(figures(union), figures(whole));
    merge(&fixture, "1.json 2.json").0.exits(3);

    fixture
        .ctest("--ordinary-tests -t 3 --shard 3/3 --json 3.json --no-coverage")
        .exits(0);
    merge(&fixture, &format!("1.json 2.json 3.json {gates}"))
        .0
        .exits(6);
}

#[test]
fn a_missing_shard_fails_whatever_it_held_and_an_empty_one_succeeds() {
    let fixture = Fixture::with_tests("shards-missing", TESTS);
    for k in 1..=6 {
        fixture
            .ctest(&format!("--no-coverage --shard {k}/6 --json {k}.json"))
            .exits(0);
    }
    let without = |absent| {
        let files = (1..=6)
            .filter(|&k| k != absent)
            .map(|k| format!("{k}.json "));
        merge(
            &fixture,
            &(files.collect::<String>() + "--fail-under-tway 0"),
        )
        .0
    };
    without(0).exits(0).says("5 passed");
    without(1).exits(3).says("shard 1/6 is missing");
    without(5).exits(3).says("single has no result for 1 case");
    without(6).exits(3).says("shard 6/6 is missing");
    fixture.ctest("report 6.json").exits(3);

    // Shards that were given other filters deal out other hands.
    fixture
        .ctest("--no-coverage --shard 5/6 --json 5.json pairs")
        .exits(0);
    without(0).exits(3).says("single has no result");
    fixture
        .ctest("--no-coverage --shard 1/2 no_such_test")
        .exits(5);
    fixture.ctest("--shard 3/2").exits(2).says("K from 1 to N");
}

#[test]
fn a_shard_leaves_the_metadatas_gates_to_report_which_needs_no_checkout() {
    let fixture = Fixture::with_tests("shards-gates", TESTS)
        .manifest("[package.metadata.ctest]\nfail-under-tway = 100");
    let shard = "--no-coverage --shard 1/1 --json 1.json --skip a_b_";
    fixture.ctest(shard).exits(0);
    fixture
        .ctest(&format!("{shard} --fail-under-tway 100"))
        .exits(3);
    fixture.ctest("report 1.json").exits(3).says("pairs has");
    let elsewhere = tempfile::tempdir().unwrap();
    fs::copy(
        fixture.folder.join("1.json"),
        elsewhere.path().join("1.json"),
    )
    .unwrap();
    Run::of(
        fixture
            .ctest_command("report 1.json")
            .current_dir(&elsewhere),
    )
    .exits(3);
    fixture.edit("Cargo.toml", "= 100", "= 10");
    fixture.ctest("report 1.json").exits(0);
}

#[test]
fn a_case_that_failed_once_has_failed_unless_flaky_ones_are_allowed() {
    let fixture = Fixture::with_tests("shards-flaky", TESTS);
    Run::of(
        fixture
            .ctest_command("--no-coverage --json bad.json")
            .env("FAIL", "1"),
    )
    .exits(1);
    fixture.ctest("--no-coverage --json good.json").exits(0);
    for files in ["bad.json good.json", "good.json bad.json good.json"] {
        let (run, report) = merge(&fixture, files);
        run.exits(1).says("flaky").says("asked to");
        assert_eq!(test(&report, "pairs")["tuples"]["passed"], 3);
        let (run, report) = merge(
            &fixture,
            &format!("{files} --allow-flaky --fail-under-tway 100"),
        );
        run.exits(0).says("flaky");
        assert!(items(&test(&report, "pairs")["faults"]).is_empty());
    }
    let (run, report) = merge(&fixture, "bad.json bad.json --allow-flaky");
    run.exits(1).omits("flaky:");
    let alone: Value = serde_json::from_str(&fixture.read("bad.json")).unwrap();
    assert_eq!(report, alone);
}

#[test]
fn results_of_another_model_or_other_source_are_refused() {
    let fixture = Fixture::with_tests("shards-refused", TESTS);
    fixture
        .ctest("--no-coverage --shard 1/2 --json 1.json")
        .exits(0);
    let second = |from, to| {
        fixture.edit("src/lib.rs", from, to);
        fixture
            .ctest("--no-coverage --shard 2/2 --json 2.json")
            .exits(0);
        fixture.ctest("report 1.json 2.json")
    };
    second("\n", "\r\n").exits(0);
    second("asked to", "told to")
        .exits(2)
        .says("differ in the source of `shards-refused`");
    second("t = 2", "t = 1")
        .exits(2)
        .says("differ in the model of `pairs`");

    fixture.write("cut.json", &fixture.read("1.json")[..200]);
    fixture
        .ctest("report cut.json")
        .exits(2)
        .says("`cut.json` is not a report");
    fixture.edit("1.json", "\"format\":1", "\"format\":2");
    fixture.ctest("report 1.json").exits(2).says("has format 2");
}

#[test]
fn records_from_another_runner_merge_and_a_case_with_none_did_not_pass() {
    let fixture = Fixture::with_tests("shards-records", TESTS);
    let record = |folder: &str, filter: &str, variable: &str| {
        let mut cargo = fixture.command(env!("CARGO"));
        cargo
            .args(["test", "--lib", filter, "--", "--test-threads=1"])
            .env(variable, "1");
        Run::of(cargo.env(RECORDS_VARIABLE, fixture.folder.join(folder)))
    };
    fixture.ctest("list --json plan.json").exits(0);
    record("records/1", "pairs", "PASS").exits(0);
    for inputs in ["records", "plan.json records"] {
        merge(&fixture, inputs)
            .0
            .exits(3)
            .says("single has no result");
    }
    record("records/2", "single", "PASS").exits(0);
    let (run, report) = merge(&fixture, "records records/1 --fail-under-tway 100");
    run.exits(0).says("5 passed");
    assert_eq!(test(&report, "ignored")["status"], "ignored");

    record("failed", "pairs", "FAIL").exits(101);
    merge(&fixture, "plan.json records failed")
        .0
        .exits(1)
        .says("src/lib.rs:3")
        .says("flaky");
    record("aborted", "pairs", "ABORT");
    merge(&fixture, "plan.json aborted records")
        .0
        .exits(1)
        .says("never ended");
    merge(&fixture, "plan.json aborted records --allow-flaky")
        .0
        .exits(0);

    fixture.edit("src/lib.rs", "t = 2", "t = 1");
    fixture
        .ctest("report records")
        .exits(2)
        .says("another model of `shards_records::pairs`");
    fixture.edit(
        "src/lib.rs",
        "\n#[combinatorial(t = 1)]",
        "\n\n#[combinatorial(t = 2)]",
    );
    fixture
        .ctest("report records")
        .exits(2)
        .says("other source");
}

#[test]
fn runs_of_two_packages_merge_with_their_notes_and_gates_by_name() {
    let library = "pub fn bit(on: bool) -> u8 { if on { 1 } else { 0 } }
        #[cfg(test)] #[ctest_macros::combinatorial] fn NAME(on: bool) { ctest_macros::assume!(on); bit(on); }";
    let gates = "[package.metadata.ctest]\nfail-under-branches = 50\nfail-under-tway = 100\n";
    let fixture = Fixture::new("shards-packages")
        .file(
            "Cargo.toml",
            "[workspace]\nresolver = '3'\nmembers = ['left', 'right']",
        )
        .file("left/src/main.rs", "fn main() {}");
    for name in ["left", "right"] {
        fixture.write(&format!("{name}/Cargo.toml"), &(manifest(name) + gates));
        fixture.write(
            &format!("{name}/src/lib.rs"),
            &library.replace("NAME", &name[..1]),
        );
    }
    for name in ["left", "right"] {
        fixture
            .ctest(&format!("-p {name} --lib --json {name}.json"))
            .exits(3);
    }
    (fixture.ctest("report left.json right.json").exits(3))
        .says("did not build them: bin left of left")
        .says("l (left) has 50.0%")
        .says("gate met: branch coverage of 50% in left")
        .says("gate met: branch coverage of 50% in right");
}
