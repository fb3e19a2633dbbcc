use std::env;

use super::{LABEL, MESSAGE, WRITTEN, program};
use crate::fixture::{Run, items};

#[test]
fn the_file_is_valid_by_the_schema_of_jenkins() {
    let (Some(schema), Some(mut xmllint)) = (env::var_os("CTEST_JUNIT_XSD"), program("xmllint"))
    else {
        return eprintln!("skipped: set CTEST_JUNIT_XSD to the path of junit-10.xsd");
    };
    Run::of(
        xmllint
            .args(["--noout", "junit.xml", "--schema"])
            .arg(schema),
    )
    .exits(0);
}

#[test]
fn a_parser_gets_back_the_outcomes_and_the_text() {
    let Some(_) = program("xmllint") else { return };
    let query = |path: &str| {
        let run = Run::of(
            program("xmllint")
                .unwrap()
                .args(["--xpath", path, "junit.xml"]),
        );
        run.exits(0).stdout.trim_end().to_owned()
    };
    let cases = || {
        items(&WRITTEN.report["tests"])
            .iter()
            .flat_map(|test| items(&test["cases"]))
    };
    let count = |outcomes: &[&str]| {
        cases()
            .filter(|it| outcomes.iter().any(|o| it["outcome"] == *o))
            .count()
    };
    // The two gates are cases too, and one is not met.
    for (element, total, expected) in [
        ("testcase", "/*/@tests", cases().count() + 2),
        ("failure", "/*/@failures", count(&["failed"]) + 1),
        ("error", "/*/@errors", count(&["crashed"])),
        (
            "skipped",
            "//@skipped",
            count(&["skipped", "known_failure"]),
        ),
    ] {
        let both = query(&format!("concat(count(//{element}), ' ', sum({total}))"));
        assert!(
            expected > 0 && both == format!("{expected} {expected}"),
            "{element}: {both}"
        );
    }
    let failed = "//testsuite[@name='formats::all::hostile']/testcase[failure]";
    let headline = query(&format!("string({failed}/failure/@message)"));
    assert!(
        headline.starts_with(&format!("{MESSAGE}\\u{{7}}\\réé")),
        "{headline}"
    );
    let details = query(&format!("string({failed}/failure)"));
    assert!(details.contains(LABEL) && details.contains(MESSAGE) && details.len() < 50_000);
    assert_eq!(query("count(//img | //b)"), "0");
}
