//! The models of PICT's own tests get PICT's verdicts. They are read from `$CTEST_SHARED`.

use std::path::Path;

use crate::fixture::{Fixture, Run};

/// Our flags for some of PICT's: those of both subcommands, and those of `generate` alone.
fn flags(options: &str) -> (Vec<String>, Vec<String>) {
    let (mut shared, mut own) = (Vec::new(), Vec::new());
    for option in shlex::split(options).unwrap() {
        let value = option.get(3..).unwrap_or_default();
        match option[1..2].to_lowercase().as_str() {
            "o" => shared.push(format!("--strength={value}")),
            "d" => shared.push(format!("--value-separator={value}")),
            "a" => shared.push(format!("--alias-separator={value}")),
            "c" => shared.push("--case-sensitive".to_owned()),
            "e" => own.push(format!("--rows={value}")),
            "r" => own.push("--seed=7".to_owned()),
            _ => panic!("unknown option {option}"),
        }
    }
    (shared, own)
}

/// Whether the output has `error: MODEL:LINE:COLUMN: cause`.
fn names_a_place(run: &Run, model: &str) -> bool {
    let Some((_, rest)) = run.text.split_once(&format!("error: {model}:")) else {
        return false;
    };
    let parts: Vec<&str> = rest.splitn(3, ':').collect();
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    matches!(parts[..], [line, column, cause] if is_number(line) && is_number(column) && cause.len() > 10)
}

#[test]
fn good_models_give_complete_suites_and_bad_ones_a_place_and_a_cause() {
    let Some(shared) = std::env::var_os("CTEST_SHARED") else {
        eprintln!("skipped: CTEST_SHARED is not set");
        return;
    };
    let folder = Path::new(&shared).join("pict-suite");
    let (models, scratch) = (Fixture { folder }, Fixture::new("pict-suite"));
    let expected = models.read("expected.tsv");
    assert!(expected.lines().count() > 300);
    for line in expected.lines().skip(1) {
        println!("{line}");
        let [model, options, result] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("expected three cells");
        };
        let (shared, own) = flags(options);
        let run = Run::of(
            models
                .ctest_command("generate")
                .arg(model)
                .args(&shared)
                .args(own),
        );
        if result == "SUCCESS" {
            scratch.write("suite.tsv", &run.exits(0).stdout);
            let mut measure = models.ctest_command("measure --fail-under-tway 100");
            measure
                .arg(model)
                .arg(scratch.folder.join("suite.tsv"))
                .args(&shared);
            Run::of(&mut measure)
                .exits(0)
                .omits("invalid row")
                .omits("of them partial");
        } else {
            assert_eq!(run.exits(2).stdout, "");
            match result {
                "BAD_OPTION" => _ = run.says("--rows"),
                "BAD_ROWSEED_FILE" => _ = run.says("can't read"),
                _ => assert!(names_a_place(&run, model), "{}", run.text),
            }
        }
    }
}
