use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{WRITTEN, program};
use crate::fixture::{Fixture, Run, repository};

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

/// Against the whole schema, or one of its definitions.
fn validate(report: &Path, definition: Option<&str>) -> Option<Run> {
    let schema = fs::read(repository().join("docs/report.schema.json")).unwrap();
    let mut schema: Value = serde_json::from_slice(&schema).unwrap();
    if let Some(name) = definition {
        schema = json!({ "$ref": format!("#/$defs/{name}"), "$defs": schema["$defs"] });
    }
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
        validate(&report, None).inspect(|run| _ = run.exits(0));
    }
    let mut wrong = WRITTEN.report.clone();
    wrong["tests"][0]["cases"][0]["outcome"] = "fine".into();
    fixture.write("wrong.json", &wrong.to_string());
    validate("wrong.json".as_ref(), None)
        .inspect(|run| _ = run.exits(1).says("'fine' is not one of"));
}

#[test]
fn the_schema_names_every_field_of_the_other_commands() {
    let source = "pub fn half(n: u16) -> u16 { if n > 900 { 0 } else { n / 2 } }
        #[cfg(test)] #[ctest_macros::combinatorial]
        fn f(#[range(0..=999)] n: u16, a: bool) { assert!(!a || half(n) / 100 != 2) }";
    let fixture = Fixture::new("formats-schemas")
        .file("src/lib.rs", source)
        .file("model.pict", "a: 1, 2, ~0\nb: x, y\n")
        .file("suite.tsv", "a\tb\n1\tx\n~0\ty\n3\tx\n");
    for (definition, arguments) in [
        ("exploration", "explore --cases 50 --seed 1"),
        ("comparison", "compare --strategies auto,random --repeats 2"),
        (
            "measurement",
            "measure model.pict suite.tsv --fail-under-tway 100",
        ),
    ] {
        fixture.report_of(&mut fixture.ctest_command(&format!("{arguments} --json report.json")));
        validate(&fixture.folder.join("report.json"), Some(definition))
            .inspect(|run| _ = run.exits(0));
    }
}

#[test]
fn a_stored_report_of_format_1_still_opens_and_gives_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = WRITTEN.fixture.ctest_command(
        "report --fail-under-branches 100 --html a.html --junit a.xml --lcov a.info --markdown a.md --json a.json",
    );
    Run::of(command.arg(repository().join(STORED)).current_dir(&folder))
        .exits(1)
        .says("cause (confirmed): zone == Abroad && grams == 1000 && insured")
        .says("97.0%")
        .says("gate met: branch coverage of 100%");
    for (file, text) in [
        // The source is not at hand, so the page must do without.
        ("a.html", "\"text\":null"),
        ("a.xml", "tests=\"24\" failures=\"1\""),
        ("a.info", "BRF:14\nBRH:14"),
        ("a.json", "\"inert_parameters\":[\"member\"]"),
        ("a.md", "22 passed; 1 failed"),
    ] {
        let written = fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(written.contains(text), "{file} lacks {text}");
    }
}
