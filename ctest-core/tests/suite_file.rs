//! Suite files read the same however they were saved, and what is written reads back.

use ctest_core::suite_file::{Aliases, Cause, Suite, read, write};
use ctest_core::{Cell, Model, Parameter, PartialRow, Row, label};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn model_of(parameters: &[(&str, &[&str])]) -> Model {
    let parameter = |&(name, labels): &(&str, &[&str])| Parameter::new(name, labels.to_vec());
    Model::new(parameters.iter().map(parameter).collect()).unwrap()
}

fn sample() -> Model {
    model_of(&[
        ("os", &["Linux", "Mac, old"]),
        ("scale", &["1.50", "2"]),
        ("strict", &["true", "false"]),
    ])
}

fn suite(text: &str, model: &Model) -> Suite {
    read(text, model, &Aliases::new()).unwrap()
}

/// The rows of a file in which every cell can be read.
fn cells(suite: Suite) -> Vec<PartialRow> {
    assert!(
        suite.rows.iter().all(|row| row.unread.is_empty()),
        "{suite:?}"
    );
    suite.rows.into_iter().map(|row| row.cells).collect()
}

fn whole(rows: &[Row]) -> Vec<PartialRow> {
    let whole = |row: &Row| row.iter().copied().map(Some).collect();
    rows.iter().map(whole).collect()
}

/// The value that `text` names among `labels`.
fn lookup(labels: &[&str], text: &str) -> Result<usize, Cause> {
    let row = &suite(&format!("p\n{text}"), &model_of(&[("p", labels)])).rows[0];
    row.cells[0].ok_or_else(|| row.unread[0].cause)
}

#[test]
fn files_as_people_save_them_read_like_a_clean_one() {
    for text in [
        "os\tscale\tstrict\nLinux\t1.50\ttrue\nMac, old\t2\tfalse\n",
        "\u{feff}os\tscale\tstrict\r\nLinux\t1.50\ttrue\r\nMac, old\t2\tfalse",
        "os\tscale\tstrict\rLinux\t1.50\ttrue\rMac, old\t2\tfalse\r",
        "os,scale,strict\nLinux,1.5,TRUE\n\"Mac, old\",2.0,FALSE\n",
        "sep=;\nOS;Scale;Strict;\nlinux;1,5;True;\n;;;\nMac, old;2;false;\n",
        "\"os\",\"scale\",\"strict\"\n\"Linux\",\"1.50\",\"true\"\n\"Mac, old\",\"2\",\"false\"",
        "Tests by os, scale\n\nos, scale, strict\n\nLinux , 1.50, true\n \"Mac, old\" ,2,false",
        "#\tstrict\tos\tnote\tscale\n1\ttrue\tLinux\t\"a\nb\"\t1.50\n2\tfalse\tMac, old\t\t2\n",
        "os\tscale\tstrict\nLinux\t1.50\ttrue\nos\tscale\tstrict\nMac, old\t2\tfalse\n",
    ] {
        let expected = whole(&[vec![0, 0, 0], vec![1, 1, 1]]);
        assert_eq!(cells(suite(text, &sample())), expected, "{text}");
    }
}

#[test]
fn blank_cells_short_rows_and_missing_columns_are_open() {
    let suite = suite("strict,colour,os\n,red,Linux\nfalse\n", &sample());
    assert_eq!(suite.missing_columns, [1]);
    assert_eq!(suite.extra_columns, ["colour"]);
    assert_eq!(cells(suite), [[Some(0), None, None], [None, None, Some(1)]]);
}

#[test]
fn a_blank_cell_is_the_empty_value_where_there_is_one() {
    let model = model_of(&[("a", &["x"]), ("b", &["y", ""])]);
    let rows = cells(suite("a\tb\nx\t\nx\t\"\"\nx\n", &model));
    let seconds: Vec<_> = rows.iter().map(|row| row[1]).collect();
    assert_eq!(seconds, [Some(1), Some(1), None]);
}

#[test]
fn an_unread_cell_comes_with_its_line_and_cause() {
    let model = sample();
    let text = "title\r\nos,note,scale\r\nLinux,\"two\r\nlines\",2\r\n\r\nLinus,,2,true\r\n";
    let suite = suite(text, &model);
    let row = &suite.rows[1];
    assert_eq!((suite.header_line, suite.rows[0].line, row.line), (2, 3, 6));
    assert_eq!(row.cells, [None, Some(1), None]);
    let causes: Vec<_> = row.unread.iter().map(|c| c.describe(&model)).collect();
    let expected = [
        "`Linus` is not a value of `os`, which has `Linux`, `Mac, old`",
        "`true` lies past the last column",
    ];
    assert_eq!(causes, expected);
}

#[test]
fn a_changed_spelling_counts_only_where_it_is_unambiguous() {
    assert_eq!(lookup(&["ab", "AB"], "AB"), Ok(1));
    assert_eq!(lookup(&["ab", "AB"], "Ab"), Err(Cause::Ambiguous(0)));
    assert_eq!(lookup(&["1.0", "1.00"], "1"), Err(Cause::Ambiguous(0)));
    assert_eq!(lookup(&["007", "1e3"], "7"), Ok(0));
    assert_eq!(lookup(&["007", "1e3"], "1.00E+03"), Ok(1));
    assert_eq!(lookup(&["a\tb", "c"], r"a\tb"), Ok(0));
    for (label, other) in [
        ("3.1", "3.10"),
        ("1", "1,000"),
        ("9007199254740993", "9007199254740992"),
    ] {
        assert_eq!(lookup(&[label], other), Err(Cause::UnknownValue(0)));
    }
}

#[test]
fn quotes_in_labels_are_read_as_pict_and_as_spreadsheets_write_them() {
    let model = model_of(&[("a", &["\"", "\"x\""]), ("b", &[",", "\""])]);
    let expected = whole(&[vec![0, 1], vec![1, 0]]);
    assert_eq!(cells(suite("a\tb\n\"\t\"\n\"x\"\t,\n", &model)), expected);
    let csv = "a,b\n\"\"\"\",\"\"\"\"\n\"\"\"x\"\"\",\",\"\n";
    assert_eq!(cells(suite(csv, &model)), expected);
}

#[test]
fn aliases_take_turns_unless_they_name_another_value_too() {
    let model = model_of(&[("os", &["linux", "mac"])]);
    let cell = Cell {
        parameter: 0,
        value: 0,
    };
    let aliases = Aliases::from([(cell, vec!["debian".into(), "mac".into()])]);
    let text = write(&vec![vec![0]; 3], &model, &aliases);
    assert_eq!(text, "os\nlinux\ndebian\nlinux\n");
}

#[test]
fn a_header_that_is_absent_or_ambiguous_is_an_error() {
    let error = |text, model| read(text, model, &Aliases::new()).unwrap_err().to_string();
    let (sample, twins) = (sample(), model_of(&[("ab", &["1"]), ("AB", &["1"])]));
    assert!(error("\nLinux\t2\ttrue\n", &sample).starts_with("2: expected a header"));
    assert_eq!(error("os,OS\n", &sample), "1: `OS` heads two columns");
    assert_eq!(
        error("ab,Ab\n", &twins),
        "1: `Ab` could be more than one parameter"
    );
    assert_eq!(suite("\n \n", &sample).rows, []);
}

fn awkward_text(length: usize) -> impl Strategy<Value = String> {
    let pieces = "a|A|n|1|0|.|,|;|\"|\"|\\| |\t|\n|\r|é|\u{feff}|\u{a0}|#";
    vec(select(pieces.split('|').collect::<Vec<_>>()), 0..length).prop_map(|p| p.concat())
}

/// A model with awkward names, aliases for some values, and rows.
fn awkward_suite() -> impl Strategy<Value = (Model, Aliases, Vec<Row>)> {
    let labels = vec(btree_set(awkward_text(4), 1..5), 3);
    let aliases = vec((any::<[Index; 2]>(), awkward_text(3)), 0..4);
    let rows = vec(any::<[Index; 3]>(), 0..8);
    let parts = (btree_set(awkward_text(4), 1..4), labels, aliases, rows);
    parts.prop_map(|(names, labels, picks, rows)| {
        let parameters = names.into_iter().zip(labels);
        let model = Model::new(parameters.map(|(n, l)| Parameter::new(n, l)).collect()).unwrap();
        let sizes = model.sizes();
        let mut aliases = Aliases::new();
        for ([parameter, value], alias) in picks {
            let parameter = parameter.index(sizes.len());
            let value = value.index(sizes[parameter]);
            aliases
                .entry(Cell { parameter, value })
                .or_default()
                .push(alias);
        }
        let row = |picks: &[Index; 3]| sizes.iter().zip(picks).map(|(&n, i)| i.index(n)).collect();
        let rows = rows.iter().map(row).collect();
        (model, aliases, rows)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_reads_back((model, aliases, rows) in awkward_suite()) {
        let suite = read(&write(&rows, &model, &aliases), &model, &aliases).unwrap();
        prop_assert!(suite.extra_columns.is_empty() && suite.missing_columns.is_empty());
        prop_assert_eq!(cells(suite), whole(&rows));
    }

    #[test]
    fn plain_labels_survive_spreadsheet_quoting(
        labels in btree_set("[a ,;\"']{1,4}", 1..5),
        separator in select(vec![",", ";", "\t"]),
    ) {
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        let labels: Vec<&str> = labels.into_iter().filter(|l| label::write(l) == *l).collect();
        let model = model_of(&[("p", &[&labels[..], &["z"]].concat()), ("q", &["z"])]);
        let line = |label: &&str| format!("\"{}\"{separator}z\r\n", label.replace('"', "\"\""));
        let text = format!("p{separator}q\r\n{}", labels.iter().map(line).collect::<String>());
        let rows: Vec<Row> = (0..labels.len()).map(|value| vec![value, 0]).collect();
        prop_assert_eq!(cells(suite(&text, &model)), whole(&rows));
    }

    #[test]
    fn damaged_files_give_real_values_and_lines_or_an_error(
        (model, aliases, rows) in awkward_suite(),
        place in any::<Index>(),
        damage in awkward_text(20),
    ) {
        let mut text = write(&rows, &model, &aliases);
        let places: Vec<usize> = text.char_indices().map(|(place, _)| place).collect();
        text.insert_str(*place.get(&places), &damage);
        let lines = 1..=text.split(['\n', '\r']).count();
        match read(&text, &model, &aliases) {
            Err(error) => prop_assert!(lines.contains(&error.line)),
            Ok(suite) => for row in suite.rows {
                prop_assert!(lines.contains(&row.line));
                prop_assert!(row.cells.iter().zip(model.sizes()).all(|(&v, size)| v < Some(size)));
            },
        }
    }
}
