//! `cargo ctest features`.

mod model;
mod runs;

use serde_json::Value;

use crate::fixture::{Fixture, Run, items};

/// A package with an empty library, and these lines after its `[package]`.
fn package(name: &str, manifest: &str) -> Fixture {
    let fixture = Fixture::new(name);
    std::fs::remove_file(fixture.folder.join("Cargo.lock")).unwrap();
    add(&fixture, ".", name, &format!("{manifest}\n[workspace]"));
    fixture
}

fn add(fixture: &Fixture, folder: &str, name: &str, manifest: &str) {
    let head = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
    fixture.write(
        &format!("{folder}/Cargo.toml"),
        &format!("{head}\n{manifest}\n"),
    );
    fixture.write(&format!("{folder}/src/lib.rs"), "");
}

fn report(fixture: &Fixture, arguments: &str) -> (Run, Value) {
    let arguments = format!("features --json report.json {arguments}");
    fixture.report_of(&mut fixture.ctest_command(&arguments))
}

/// The features of each row of the matrix, in alphabetical order.
fn rows(fixture: &Fixture, arguments: &str) -> Vec<String> {
    let run = fixture.ctest(&format!("features --matrix {arguments}"));
    let matrix: Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
    let features = |job: &Value| job["features"].as_str().unwrap().to_owned();
    let mut rows: Vec<_> = items(&matrix["include"]).iter().map(features).collect();
    rows.sort();
    rows
}
