//! The limits of gates and reports, and damaged input to `report`.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::capped;
use crate::fixture::{Fixture, Run, items, repository};

fn ctest(fixture: &Fixture, arguments: &str) -> Run {
    let mut command = capped(fixture, env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
    Run::of(command.arg("ctest").args(arguments.split(' ')))
}

/// A report with a failure and code coverage, and a folder with no package to merge it in.
fn stored() -> (Value, Fixture, tempfile::TempDir) {
    let text = fs::read(repository().join("tests/fixtures/report-format-1.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let fixture = Fixture {
        folder: folder.path().to_owned(),
    };
    (serde_json::from_slice(&text).unwrap(), fixture, folder)
}

#[test]
fn a_gate_on_too_many_tuples_is_refused_before_any_case_runs() {
    let parameters = String::from_iter((0..40).map(|p| format!("_p{p}: bool,")));
    let source = format!("#[combinatorial] fn f({parameters}) {{ panic!() }}");
    let fixture = Fixture::with_tests("limit-gate", &source);
    (fixture
        .ctest("--no-coverage --fail-under-tway 10:50")
        .exits(2))
    .says("can't gate `f` at t = 10")
    .says(&ctest_core::limits::MEASURED_TUPLES.to_string())
    .omits("failed");
}

#[test]
fn a_report_that_is_huge_deep_or_cut_short_is_refused() {
    let (report, fixture, _folder) = stored();
    let huge = File::create(fixture.folder.join("huge.json")).unwrap();
    huge.set_len(1_000_000_001).unwrap();
    (ctest(&fixture, "report huge.json").exits(2))
        .says("`huge.json` is larger than a report may be");

    let (text, deep) = (report.to_string(), "[".repeat(1_000_000));
    for damaged in [
        "",
        &text[..text.len() - 1],
        &deep,
        &format!(r#"{{"format":1,"unknown":{deep}"#),
        &format!(r#"{{"format":1,"code":{{"unknown":{deep}"#),
        &format!(r#"{{"format":1,"metadata":{{"workspace":{deep}"#),
    ] {
        fixture.write("bad.json", damaged);
        (ctest(&fixture, "report bad.json").exits(2)).says("`bad.json` is not a report");
    }
}

#[test]
fn a_report_that_contradicts_itself_is_refused() {
    let (report, fixture, _folder) = stored();
    let cases = items(&report["tests"][0]["cases"]);
    let failed = cases.iter().position(|it| it["outcome"] == "failed");
    let file = "/code/files/src~1lib.rs";
    let region = format!("{file}/functions/0/regions/0");
    for (place, value, reason) in [
        (
            format!("/tests/0/cases/{}/outcome", failed.unwrap()),
            json!("passed"),
            "the outcome of",
        ),
        (
            "/tests/1/cases/0/progress".into(),
            json!("pending"),
            "the outcome of",
        ),
        ("/tests/0/status".into(), json!("ignored"), "the status of"),
        ("/tests/0/cases".into(), json!(cases[1..]), "the cases"),
        ("/tests/0/strength".into(), json!(1), "the strength"),
        ("/tests/0/parameters".into(), json!({}), "the parameters"),
        ("/tests/0/description".into(), json!("?"), "the description"),
        (format!("{region}/4"), json!(123_456), "don't add up"),
        (format!("{region}/2"), json!(u32::MAX), "don't add up"),
    ] {
        let mut damaged = report.clone();
        *damaged.pointer_mut(&place).expect(&place) = value;
        fixture.write("bad.json", &damaged.to_string());
        (ctest(&fixture, "report bad.json").exits(2))
            .says("`bad.json` is damaged")
            .says(reason);
    }
}

#[test]
fn no_figure_that_a_report_states_is_taken_over() {
    fn inflate(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(inflate),
            Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match &key[..] {
                "covered" | "passed" | "planned" | "executed" | "excused" => *value = json!(999),
                _ => inflate(value),
            }),
            _ => {}
        }
    }
    let (mut report, fixture, _folder) = stored();
    let merged = |report: &Value| {
        fixture.write("in.json", &report.to_string());
        ctest(&fixture, "report in.json --json out.json").exits(1);
        fixture.read("out.json")
    };
    let honest = merged(&report);
    inflate(&mut report);
    assert_eq!(merged(&report), honest);
}
