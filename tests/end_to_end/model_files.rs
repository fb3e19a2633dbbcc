//! `generate` and `measure`, in a folder with no package.

use std::fs;

use serde_json::json;

use crate::fixture::{Fixture, Run, items};

const VOLUMES: &str = r#"# Of the 21 pairs, 17 are valid.
File system: FAT, FAT32, NTFS
Size:        10, 5000, 40000
Compression: on, off

IF [File system] = "FAT" THEN [Size] <= 4096;
IF [Compression] = "on"  THEN [File system] = "NTFS";
"#;

/// A folder that holds `model.pict`.
fn with_model(name: &str, model: &str) -> Fixture {
    let fixture = Fixture::new(&format!("model-files-{name}"));
    fs::remove_file(fixture.folder.join("Cargo.toml")).unwrap();
    fixture.file("model.pict", model)
}

/// Generates a suite, and has `measure` confirm that it is valid and complete.
fn complete_suite(fixture: &Fixture, shared_flags: &str, flags: &str) -> Run {
    let run = fixture.ctest(&format!("generate model.pict {shared_flags} {flags}"));
    fixture.write("suite.tsv", &run.exits(0).stdout);
    let measure = format!("measure model.pict suite.tsv --fail-under-tway 100 {shared_flags}");
    fixture
        .ctest(&measure)
        .exits(0)
        .omits("invalid")
        .omits("partial");
    run
}

/// Ten parameters of five values, for which no search reaches the lower bound.
fn hard_model() -> String {
    (0..10).map(|n| format!("p{n}: 0, 1, 2, 3, 4\n")).collect()
}

#[test]
fn every_effort_strategy_and_strength_gives_a_complete_suite() {
    let fixture = with_model("efforts", VOLUMES);
    for strength in ["", "-t 1", "-t 3"] {
        for flags in [
            "",
            "--effort fast",
            "--effort best --time 20ms --threads 2",
            "--strategy ipog",
            "--strategy aetg",
            "--strategy ttr",
        ] {
            let run = complete_suite(&fixture, strength, flags);
            assert!(run.stdout.starts_with("File system\tSize\tCompression\n"));
        }
    }
    complete_suite(&fixture, "-t max", "").says("Generated 10 rows at t = 3");
}

#[test]
fn cases_sets_the_size_of_a_suite_and_a_sample_claims_no_strength() {
    let fixture = with_model("cases", &hard_model()).file("small.pict", VOLUMES);
    complete_suite(&fixture, "", "--cases 80").says("Generated 80 rows at t = 2");
    let too_few = fixture.ctest("generate model.pict --cases 20");
    too_few.exits(2).says("`cases` is 20, but the suite takes");
    for strategy in ["random", "art", "rrt"] {
        let sample = |model| format!("generate {model} --cases 20 --strategy {strategy}");
        let run = fixture.ctest(&sample("model.pict"));
        run.exits(0).says("Generated 20 rows with").omits("t = 2");
        assert_eq!(run.stdout.lines().count(), 21);
        let run = fixture.ctest(&sample("small.pict"));
        run.exits(0).says("the model has only 10 valid rows");
    }
}

#[test]
fn only_the_seed_changes_the_suite() {
    let fixture = with_model("seeds", &hard_model());
    let suite = |seed| {
        fixture.ctest(&format!(
            "generate model.pict --effort fast -q --seed {seed}"
        ))
    };
    assert_eq!(suite(1).exits(0).stdout, suite(1).text);
    assert_ne!(suite(1).stdout, suite(2).stdout);
}

#[test]
fn aliases_take_turns_and_weights_fill_free_cells() {
    let many = Vec::from_iter((0..40).map(|n| n.to_string())).join(",");
    let fixture = with_model(
        "aliases",
        &format!("n: {many}\nos: mac, debian | ubuntu (1000)"),
    );
    let suite = complete_suite(&fixture, "-t 1", "").stdout;
    let count = |name| suite.matches(name).count();
    assert!(
        count("mac") <= 3 && count("debian").abs_diff(count("ubuntu")) <= 1,
        "{suite}"
    );
}

#[test]
fn sub_models_raise_and_lower_the_number_of_rows() {
    let parameters = "a: 1, 2, 3\nb: <a>\nc: <a>\nd: x\n";
    for (sub_model, rows) in [("{a, b, c} @ 3", 27), ("{a, b, c} @ 1", 3)] {
        let fixture = with_model("sub-models", &format!("{parameters}{sub_model}"));
        complete_suite(&fixture, "", "").says(&format!("Generated {rows} rows"));
        let measured = fixture.ctest("measure model.pict suite.tsv");
        measured.says("at the strength that the model gives them");
    }
}

#[test]
fn flags_set_the_separators_and_the_case_rule() {
    let fixture = with_model("syntax", "a\tx,1/y\t!z\nA\t\n");
    let flags = "--value-separator tab --alias-separator / --negative-prefix ! --case-sensitive";
    let run = complete_suite(&fixture, flags, "");
    assert_eq!(run.stdout, "a\tA\nx,1\t\"\"\n!z\t\"\"\n");
    run.says("1 of them negative");
    fixture.write("suite.tsv", "a\tA\n!z\t\n");
    let measured = fixture.ctest(&format!("measure model.pict suite.tsv {flags}"));
    measured
        .says("from 1 negative row")
        .says("(0 of 1 valid tuple)");
}

#[test]
fn given_rows_come_first_without_what_the_model_no_longer_allows() {
    let rows =
        "Size,Colour,File system,Compression\n5000,red,NTFS,on\n5000,,FAT,off\n10,,ext4,on\n";
    let fixture = with_model("given", VOLUMES).file("old.csv", rows);
    let run = complete_suite(&fixture, "", "--rows old.csv");
    assert_eq!(run.stdout.lines().nth(1), Some("NTFS\t5000\ton"));
    run.says("old.csv:1: ignoring columns that name no parameter: `Colour`")
        .says("old.csv:3: ignoring a row that breaks `IF [File system] = \"FAT\"")
        .says("old.csv:4: ignoring a cell: `ext4` is not a value of `File system`")
        .says("NTFS\t10\ton");
}

#[test]
fn invalid_rows_earn_nothing_and_partial_rows_only_their_cells() {
    let rows = "File system,Size,Compression\nFAT,5000,on\nNTFS,10,\nexFAT,40000,off\nFAT,,on\n";
    let fixture = with_model("measure", VOLUMES).file("suite.csv", rows);
    let mut command = fixture.ctest_command("measure model.pict suite.csv --json report.json");
    let (run, report) = fixture.report_of(&mut command);
    run.exits(0)
        .says("2-way coverage: 5.8% (1 of 17 valid tuples) from 1 valid row, 1 of them partial")
        .says("16 missing tuples:\n    File system = FAT, Size = 10\n")
        .says("suite.csv:2: breaks `IF [File system] = \"FAT\" THEN [Size] <= 4096` (model.pict:6)")
        .says("suite.csv:2: breaks `IF [Compression]")
        .says("suite.csv:4: `exFAT` is not a value")
        .says("suite.csv:5: breaks `IF [Compression]");
    let test = &report["tests"][0];
    let tuples = json!({ "valid": 17, "excused": 0, "planned": 1, "executed": 0, "passed": 0 });
    assert_eq!(test["tuples"], tuples);
    assert_eq!(
        test["missing"][0],
        json!({ "File system": "FAT", "Size": "10" })
    );
    let lines = items(&test["invalid_rows"]).iter().map(|row| &row["line"]);
    assert_eq!(Vec::from_iter(lines), [2, 4, 5]);

    let gate = |pct| {
        fixture.ctest(&format!(
            "measure model.pict suite.csv --fail-under-tway {pct}"
        ))
    };
    gate("5.88").exits(0);
    gate("5.89").exits(3).says("gate not met");
}

#[test]
fn a_partial_row_that_no_one_constraint_forbids_is_invalid() {
    let model = "a: 0, 1\nb: <a>\nc: <a>\n[a] <= [b];\n[b] <= [c];\n";
    let fixture = with_model("partial", model).file("suite.tsv", "a\tc\n1\t0\n");
    let run = fixture.ctest("measure model.pict suite.tsv");
    run.says("suite.tsv:1: every row leaves open the parameters with no column: `b`")
        .says("(model.pict:4) or `[b] <= [c]` (model.pict:5), however it is completed")
        .says("(0 of 9 valid tuples)");
}

#[test]
fn files_in_utf_16_read_like_clean_ones() {
    let fixture = with_model("utf-16", &VOLUMES.replace("off", "désactivé"));
    let clean = complete_suite(&fixture, "", "").stdout;
    for name in ["model.pict", "suite.tsv"] {
        let text = format!("\u{feff}{}", fixture.read(name).replace('\n', "\r\n"));
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        fs::write(fixture.folder.join(name), bytes).unwrap();
    }
    assert_eq!(fixture.ctest("generate model.pict").stdout, clean);
    fixture
        .ctest("measure model.pict suite.tsv --fail-under-tway 100")
        .exits(0);
}

#[test]
fn bad_input_exits_with_2_and_names_its_place_and_cause() {
    let fixture = with_model("bad", VOLUMES)
        .file("bad.pict", "a: 1\n[a] = ;")
        .file("headless.tsv", "\nFAT\t10\toff\n");
    fs::write(fixture.folder.join("latin.pict"), b"a: 1\nb: caf\xe9\n").unwrap();
    for (arguments, cause) in [
        ("generate bad.pict", "bad.pict:2:7: expected a number"),
        (
            "measure bad.pict headless.tsv",
            "bad.pict:2:7: expected a number",
        ),
        (
            "generate latin.pict",
            "latin.pict:2: this line is not UTF-8",
        ),
        ("generate absent.pict", "can't read `absent.pict`"),
        (
            "generate model.pict --rows absent.tsv",
            "can't read `absent.tsv`",
        ),
        (
            "measure model.pict headless.tsv",
            "headless.tsv:2: expected a header",
        ),
        (
            "generate model.pict -t 4",
            "model.pict:4:1: strength 4 is not between",
        ),
        (
            "generate model.pict -t 0",
            "expected a strength of 1 or more",
        ),
        (
            "generate model.pict --value-separator ab",
            "expected one character",
        ),
    ] {
        assert_eq!(fixture.ctest(arguments).exits(2).says(cause).stdout, "");
    }
}

#[test]
fn a_misspelt_value_is_told_on_standard_error() {
    let fixture = with_model("misspelt", &VOLUMES.replace("\"FAT\"", "\"FAT16\""));
    let run = complete_suite(&fixture, "", "--quiet");
    run.says("warning: model.pict:6:20: `\"FAT16\"` matches no value of `File system`");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let fixture = with_model("pipe", &hard_model());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = fixture.ctest_command("generate model.pict --effort fast");
    Run::of(command.stdout(writer)).exits(0).omits("panicked");
}

/// Only Linux shows when the command has started to catch the signal.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_best_suite_so_far() {
    use std::process::Stdio;

    let fixture = with_model("ctrl-c", &hard_model());
    let mut command = fixture.ctest_command("generate model.pict --time 60s --threads 1");
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (id, started) = (child.id().to_string(), std::time::Instant::now());
    let threads = || fs::read_dir(format!("/proc/{id}/task")).unwrap();
    let name = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("comm"));
    while !threads()
        .flatten()
        .flat_map(name)
        .any(|name| name == "ctrl-c\n")
    {
        assert!(started.elapsed().as_secs() < 30, "the signal is not caught");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Run::of(fixture.command("sh").args(["-c", "kill -INT $0", &id])).exits(0);
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(started.elapsed().as_secs() < 60, "the search went on");
    fixture.write("suite.tsv", &run.exits(0).stdout);
    fixture
        .ctest("measure model.pict suite.tsv --fail-under-tway 100")
        .exits(0);
}
