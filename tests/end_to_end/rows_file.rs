//! `rows = "file.tsv"` and `cargo ctest optimize`.

use std::collections::BTreeSet;

use crate::fixture::{Fixture, items, test};

const TEST: &str = r#"
#[combinatorial(rows = "rows/stored.tsv", effort = "fast", include(_a = 2, _b = 1))]
fn stored(
    #[values(0, 1, 2)] _a: u8, #[values(0, 1, 2)] _b: u8, #[values(0, 1, 2)] _c: u8,
    #[values(0, 1, 2)] _d: u8, #[values(0, 1, 2)] _e: u8, #[values("", " x", "a\tb")] _f: &str,
) {}"#;

/// The rows of a run that covers everything, with each one's labels joined.
fn rows(fixture: &Fixture) -> BTreeSet<String> {
    let (run, report) = fixture.report("--fail-under-tway 100");
    run.exits(0);
    let row = |case: &serde_json::Value| {
        case["values"]
            .as_object()
            .unwrap()
            .values()
            .map(|label| label.as_str().unwrap())
            .collect()
    };
    items(&test(&report, "stored")["cases"])
        .iter()
        .map(row)
        .collect()
}

#[test]
fn optimize_writes_the_missing_file_and_the_macro_then_follows_it() {
    let fixture = Fixture::with_tests("optimize", TEST);
    fixture
        .cargo("test")
        .exits(101)
        .says("run `cargo ctest optimize`");
    fixture
        .ctest("optimize --time 1s")
        .exits(0)
        .says("Wrote rows/stored.tsv");
    let file = fixture.read("rows/stored.tsv");
    let optimized = rows(&fixture);
    assert_eq!(optimized.len(), file.lines().count() - 1);
    assert!(optimized.iter().any(|row| row.starts_with("21")));

    fixture.edit("src/lib.rs", "rows = \"rows/stored.tsv\",", "");
    assert!(optimized.len() < rows(&fixture).len());
    fixture.ctest("optimize").exits(2).says("add `rows = ");
}

#[test]
fn stored_rows_stay_while_they_are_valid_and_the_rest_is_added() {
    let saved = "\u{feff}_B;_a;_c;_d;_e;_f\r\n1;0;2;2;2;\"a\tb\"\r\n\r\n2;2;2;2;2;\"a\tb\"\r\n9;1;0;0;0;\"a\tb\"\r\n";
    let fixture = Fixture::with_tests("stored", TEST).file("rows/stored.tsv", saved);
    let before = rows(&fixture);
    assert!(
        before.contains("01222a\tb") && before.contains("22222a\tb"),
        "{before:?}"
    );

    fixture.edit("rows/stored.tsv", "1;0;2;2;2", "1;1;1;1;1");
    assert!(rows(&fixture).contains("11111a\tb"));

    fixture.edit(
        "src/lib.rs",
        "effort",
        "constraints = \"_a + _b < 4\", effort",
    );
    fixture.edit("src/lib.rs", "_f: &str,", "_f: &str, #[values(7)] _g: u8");
    let after = rows(&fixture);
    assert!(after.contains("11111a\tb7") && !after.iter().any(|row| row.starts_with("22")));

    fixture.write("rows/stored.tsv", "_a\t_b\n0\t0\t0\n");
    fixture
        .cargo("test")
        .exits(101)
        .says("rows/stored.tsv:2: `0` lies past the last column");
}

#[test]
fn a_file_in_another_encoding_is_refused_with_the_fix() {
    let fixture = Fixture::with_tests("rows_encoding", TEST).file("rows/stored.tsv", "");
    let utf16 = "\u{feff}_a\r\n1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for bytes in [utf16.collect(), b"_a;_f\r\n1;caf\xe9\r\n".to_vec()] {
        std::fs::write(fixture.folder.join("rows/stored.tsv"), bytes).unwrap();
        fixture
            .cargo("test --lib")
            .exits(101)
            .says("`rows/stored.tsv` is not in UTF-8: save it again");
    }
}

#[test]
fn optimize_never_drops_what_another_configuration_stored() {
    let more = "#[cfg(feature = \"more\")]";
    for (parameters, lacked) in [
        (format!("{more} _b: bool"), "`_b`"),
        (format!("#[values(1, {more} 2)] _b: u8"), "`_b = 2`"),
    ] {
        let source =
            format!("#[combinatorial(rows = \"rows.tsv\")] fn f(_a: bool, {parameters}) {{}}");
        let fixture =
            Fixture::with_tests("optimize_cfg", &source).manifest("[features]\nmore = []");
        fixture.ctest("optimize").exits(0);
        fixture.ctest("optimize -F more").exits(0);
        let stored = fixture.read("rows.tsv");
        fixture.ctest("optimize").exits(2).says(lacked);
        assert_eq!(fixture.read("rows.tsv"), stored);
    }
}
