//! The command's flags, tested with the attribute. What each row should do is worked out from the
//! manual alone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ctest_macros::combinatorial;
use serde_json::Value;

use crate::fixture::{Fixture, Run, items, repository, test};

/// `sound` has four rows, and takes two of the four branches. `plain` takes the other two.
const SOURCE: &str = r#"
pub fn left(on: bool) -> u8 { if on { 1 } else { 2 } }
pub fn right(on: bool) -> u8 { if on { 3 } else { 4 } }

#[cfg(feature = "unbuildable")]
compile_error!("as asked");

#[cfg(test)]
use ctest_macros::{assume, combinatorial};

#[cfg(test)] #[combinatorial]
fn sound(a: bool, _b: bool, _c: bool) { assert!(left(a) < 3); }

#[cfg(test)] #[combinatorial]
fn half_skipped(on: bool) { assume!(on); }

#[cfg(test)] #[combinatorial] #[ignore]
fn half_failing(on: bool) { assert!(on); }

#[test]
fn plain() { assert!(right(true) < right(false)); }
"#;

/// The package of all cases. They may be processes of their own, so a file is the lock.
fn fixture() -> Fixture {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let lock = File::create(scratch.join("own_flags.lock")).unwrap();
    lock.lock().unwrap();
    let folder = scratch.join("fixtures/own_flags");
    let stamp = fs::read_to_string(repository().join("Cargo.lock")).unwrap() + SOURCE;
    if !fs::read_to_string(folder.join("stamp")).is_ok_and(|it| it == stamp) {
        let fixture = Fixture::new("own_flags")
            .manifest("[features]\nunbuildable = []")
            .file("src/lib.rs", SOURCE);
        // This settles its `Cargo.lock`.
        fixture.cargo("tree").exits(0);
        fixture.write("stamp", &stamp);
    }
    Fixture { folder }
}

/// Where a case may write. It doesn't exist yet.
fn output_folder(case: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("own_flags")
        .join(case);
    let _ = fs::remove_dir_all(&folder);
    folder
}

/// `NAME VALUE`, or nothing if the value is empty.
fn flag(name: &str, value: &str) -> String {
    if value.is_empty() {
        String::new()
    } else {
        format!("{name} {value}")
    }
}

fn switch(name: &str, on: bool) -> String {
    if on { name.to_owned() } else { String::new() }
}

#[combinatorial(
    strength(3, [filter, shard, tway]),
    strength(3, [filter, branches, ordinary]),
    // The manual doesn't say which cases a shard gets, so these must not matter.
    constraints = r#"shard == "1/2" => filter in [name, exact] && tway != "50" && branches != "50""#,
    invalid_when(uncounted = "!coverage && (branches in [\"50\", \"100\"] || reports == all)"),
    invalid_once,
)]
fn a_run_exits_and_reports_as_the_manual_says(
    // The arguments, and the tests that they select.
    #[values(
        none = ("", &["sound", "half_skipped", "plain"]),
        name = ("soun", &["sound"]),
        exact = ("--exact sound", &["sound"]),
        skip = ("-- --skip half", &["sound", "plain"]),
        ignored = ("--ignored", &["half_failing"]),
        everything = ("-- --include-ignored", &["sound", "half_skipped", "half_failing", "plain"]),
        no_match = ("--exact soun", &[]),
    )]
    #[invalid(unknown = ("-- --sideways", &[]))]
    filter: (&str, &[&str]),
    #[values(none = "", "1/1", "1/2", empty = "99/99")]
    #[invalid("0/2", "3/2")]
    shard: &str,
    #[values(none = "", "1", "3")]
    #[invalid("0")]
    threads: &str,
    #[values(none = "", "3")]
    #[invalid("0")]
    t: &str,
    #[values(none = "", "50", "100", "3:100")]
    #[invalid("101", "0:50")]
    tway: &str,
    #[values(none = "", "50", "100")]
    #[invalid("NaN")]
    branches: &str,
    #[values(none = &[], json = &["json"], all = &["json", "html", "junit", "markdown", "lcov"])]
    reports: &[&str],
    #[values(none = "", "always", "never")]
    #[invalid("sometimes")]
    color: &str,
    #[values(none = "")]
    #[invalid("unbuildable")]
    features: &str,
    coverage: bool,
    ordinary: bool,
    follow_ups: bool,
    quiet: bool,
    #[violated] violated: Option<&str>,
    #[case_name] case: &str,
) {
    let arguments = [
        flag("--shard", shard),
        flag("--test-threads", threads),
        flag("-t", t),
        flag("--fail-under-tway", tway),
        flag("--fail-under-branches", branches),
        flag("--color", color),
        flag("--features", features),
        switch("--no-coverage", !coverage),
        switch("--ordinary-tests", ordinary),
        switch("--no-follow-ups", !follow_ups),
        switch("--quiet", quiet),
    ];
    let output = output_folder(case);
    let mut command = fixture().ctest_command(&arguments.join(" "));
    for report in reports {
        command.arg(format!("--{report}")).arg(output.join(report));
    }
    let run = Run::of(command.args(filter.0.split_whitespace()));

    if let Some(violated) = violated {
        run.exits(if violated == "features" { 4 } else { 2 })
            .says("error");
        assert_eq!(run.stdout, "");
        assert!(reports.iter().all(|report| !output.join(report).exists()));
        return;
    }

    let runs = |name| filter.1.contains(&name) && shard != "99/99";
    let whole = !["1/2", "99/99"].contains(&shard);
    let tway_met = match tway {
        "" => true,
        "50" => whole,
        _ => whole && !runs("half_skipped") && (tway == "100" || t == "3"),
    };
    let branch_percent = 50 * (u8::from(runs("sound")) + u8::from(ordinary && runs("plain")));
    let branches_met = branches.is_empty() || branch_percent >= branches.parse().unwrap();
    run.exits(match () {
        () if runs("half_failing") => 1,
        () if filter.1.is_empty() => 5,
        () if !tway_met || !branches_met => 3,
        () => 0,
    });

    if !filter.1.is_empty() {
        run.says("result:");
        assert_eq!(run.stdout.contains('\x1b'), color == "always");
    }
    assert_eq!(run.text.contains("Finished"), !quiet, "{}", run.text);
    let written = output.read_dir().into_iter().flatten().count();
    assert_eq!(written, reports.len(), "{}", run.text);
    for &report in reports {
        let text = fs::read_to_string(output.join(report)).unwrap();
        assert!(!text.contains('\x1b'), "{report} has colour codes");
    }
    if reports.is_empty() {
        return;
    }

    let report: Value = serde_json::from_slice(&fs::read(output.join("json")).unwrap()).unwrap();
    let cases = items(&test(&report, "sound")["cases"]);
    let passed = cases.iter().filter(|case| case["outcome"] == "passed");
    let rows = usize::from(runs("sound")) * if t == "3" { 8 } else { 4 };
    assert_eq!(passed.count(), if whole { rows } else { rows / 2 });
    let failing = test(&report, "half_failing");
    assert_eq!(
        failing["extra_runs"] != 0,
        follow_ups && runs("half_failing")
    );
    let gates = [tway, branches].into_iter().filter(|it| !it.is_empty());
    assert_eq!(items(&report["gates"]).len(), gates.count());
    if !coverage {
        assert!(report["code"].is_null());
    } else if whole && !filter.1.is_empty() {
        assert_eq!(report["code"]["branches"]["covered"], branch_percent / 25);
        assert_eq!(report["code"]["branches"]["total"], 4);
    }
}

const MODEL: &str = "
A: a1, a2, a3
B: b1, b2, ~bad
C: c1, c2
D: d1, d2
IF [A] = \"a1\" THEN [C] = \"c1\";
";

/// Each row of the model that has one of these values of `B`.
fn model_rows(values: &[&'static str]) -> Vec<Vec<&'static str>> {
    let mut rows = vec![Vec::new()];
    for values in [&["a1", "a2", "a3"], values, &["c1", "c2"], &["d1", "d2"]] {
        let longer = |row: &Vec<_>| {
            values
                .iter()
                .map(|&value| [&row[..], &[value]].concat())
                .collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(longer).collect();
    }
    rows.retain(|row| row[0] != "a1" || row[2] == "c1");
    rows
}

/// The sets of `size` values that stand together in some row.
fn tuples<'a>(rows: &[Vec<&'a str>], size: u32) -> BTreeSet<Vec<&'a str>> {
    let masks = (0..16_u8).filter(|mask| mask.count_ones() == size);
    let pick = |mask: u8, row: &Vec<&'a str>| {
        (0..4)
            .filter(|place| mask >> place & 1 == 1)
            .map(|place| row[place])
            .collect()
    };
    masks
        .flat_map(|mask| rows.iter().map(move |row| pick(mask, row)))
        .collect()
}

#[combinatorial(
    constraints = "cases == 18 => t != max",
    invalid_when(too_few = "cases == 2 && strategy in [none, ipog, aetg, ttr]")
)]
fn generate_prints_the_suite_that_the_manual_says(
    #[values(none = ("", 2), one = ("1", 1), three = ("3", 3), max = ("max", 4))]
    #[invalid(zero = ("0", 0), five = ("5", 5))]
    t: (&str, u32),
    #[values(none = "", "ipog", "aetg", "ttr", "random", "art", "rrt")]
    #[invalid("magic")]
    strategy: &str,
    #[values(
        none = "",
        fast = "--effort fast",
        timed = "--time 10ms",
        best = "--effort best --time 10ms --threads 2"
    )]
    #[invalid(no_thread = "--time 10ms --threads 0", no_time = "--time soon")]
    effort: &str,
    #[values(0, 2, 18)] cases: usize,
    #[values(none = "", "7")]
    #[invalid("-1")]
    seed: &str,
    #[values(",", ";")]
    #[invalid(",,")]
    separator: &str,
    given: bool,
    invalid_once: bool,
    quiet: bool,
    #[violated] violated: Option<&str>,
    #[case_name] case: &str,
) {
    let place = Fixture {
        folder: output_folder(case),
    }
    .file("model.pict", &MODEL.replace(',', separator))
    .file("given.csv", "A,B,C,D\na3,b2,c2,d2\n");
    let arguments = [
        "generate model.pict".to_owned(),
        flag("-t", t.0),
        flag("--strategy", strategy),
        effort.to_owned(),
        switch(&format!("--cases {cases}"), cases > 0),
        flag("--seed", seed),
        flag("--value-separator", separator),
        switch("--rows given.csv", given),
        switch("--invalid-once", invalid_once),
        switch("--quiet", quiet),
    ]
    .join(" ");
    let run = place.ctest(&arguments);
    if violated.is_some() {
        assert_eq!(run.exits(2).says("error").stdout, "");
        return;
    }
    run.exits(0);
    let draws = ["random", "art", "rrt"].contains(&strategy);
    let warns = draws && effort.contains("--time");
    assert_eq!(run.text.contains("warning"), warns, "{}", run.text);
    assert_eq!(run.text == run.stdout, quiet && !warns, "{}", run.text);
    if !effort.contains("--time") {
        assert_eq!(place.ctest(&arguments).stdout, run.stdout);
    }

    let mut lines = run
        .stdout
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    assert_eq!(lines.next().unwrap(), ["A", "B", "C", "D"]);
    let (negative, valid): (Vec<_>, Vec<_>) = lines.partition(|row| row[1] == "~bad");
    let (all_negative, all_valid) = (model_rows(&["~bad"]), model_rows(&["b1", "b2"]));
    assert!(valid.iter().all(|row| all_valid.contains(row)), "{valid:?}");
    assert!(
        negative.iter().all(|row| all_negative.contains(row)),
        "{negative:?}"
    );
    assert!(!given || valid[0] == ["a3", "b2", "c2", "d2"], "{valid:?}");
    assert!(cases == 0 || valid.len() == cases, "{valid:?}");
    if !draws {
        assert_eq!(tuples(&valid, t.1), tuples(&all_valid, t.1));
    }
    if invalid_once {
        assert_eq!(negative.len(), 1);
    } else {
        let missing = &tuples(&all_negative, t.1) - &tuples(&negative, t.1);
        assert!(
            !missing.iter().any(|it| it.contains(&"~bad")),
            "{missing:?}"
        );
    }
}
