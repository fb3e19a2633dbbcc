use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{WRITTEN, program};
use crate::fixture::{Run, repository};

/// Written by the first version with format 1. It stands for users' files: never write it again.
const STORED: &str = "tests/fixtures/report-format-1.json";

/// Makes a schema refuse the fields that it doesn't name.
fn close(schema: &mut Value) {
    if let Some(fields) = schema.as_object_mut() {
        fields.values_mut().for_each(close);
        if fields.contains_key("properties") {
            fields.insert("additionalProperties".into(), false.into());
        }
    }
}

fn validate(report: &Path) -> Option<Run> {
    let schema = fs::read(repository().join("docs/report.schema.json")).unwrap();
    let mut schema = serde_json::from_slice(&schema).unwrap();
    close(&mut schema);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, schema.to_string()).unwrap();
    Some(Run::of(
        program("jsonschema")?
            .arg("-i")
            .arg(report)
            .arg(file.path()),
    ))
}

#[test]
fn the_schema_names_every_field_of_real_reports() {
    let fixture = &WRITTEN.fixture;
    let shard = fixture.ctest("--no-coverage --ordinary-tests --shard 1/2 --json shard.json");
    shard.says("result:");
    for report in [
        "report.json".into(),
        "shard.json".into(),
        repository().join(STORED),
    ] {
        validate(&report).inspect(|run| _ = run.exits(0));
    }
    let mut wrong = WRITTEN.report.clone();
    wrong["tests"][0]["cases"][0]["outcome"] = "fine".into();
    fixture.write("wrong.json", &wrong.to_string());
    validate("wrong.json".as_ref()).inspect(|run| _ = run.exits(1).says("'fine' is not one of"));
}

#[test]
fn a_stored_report_of_format_1_still_opens_and_gives_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = WRITTEN.fixture.ctest_command(
        "report --fail-under-branches 100 --html a.html --junit a.xml --lcov a.info --markdown a.md",
    );
    Run::of(command.arg(repository().join(STORED)).current_dir(&folder))
        .exits(1)
        .says("cause (confirmed): zone == Abroad && grams == 1000 && insured")
        .says("97.0%")
        .says("`member` never changed")
        .says("gate met: branch coverage of 100%");
    for (file, text) in [
        // The source is not at hand, so the page must do without.
        ("a.html", "\"text\":null"),
        ("a.xml", "tests=\"24\" failures=\"1\""),
        ("a.info", "BRF:14\nBRH:14"),
        ("a.md", "22 passed; 1 failed"),
    ] {
        let written = fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(written.contains(text), "{file} lacks {text}");
    }
}
