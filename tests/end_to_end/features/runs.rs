//! What cargo is made to build, and what is reported of it.

use serde_json::json;

use super::{add, package, report};
use crate::fixture::{Fixture, items, outcomes, test};

#[test]
fn a_broken_pair_is_named_exactly_with_its_error_and_a_command_that_repeats_it() {
    let fixture = package(
        "features_broken",
        "[features]\ndefault = ['std']\nstd = ['alloc']\nalloc = []\nserde = []\nfull = ['serde', 'x-y']\nx-y = []",
    );
    fixture.write(
        "src/lib.rs",
        "#[cfg(feature = \"std\")] fn helper() {}\n#[cfg(feature = \"serde\")] pub fn f() { helper() }",
    );
    let manifest = fixture.read("Cargo.toml");
    let (run, json) = report(
        &fixture,
        "--markdown report.md --junit report.xml --html report.html",
    );
    let words = "fails when `serde` is on and `std` is off";
    run.exits(1)
        .says(words)
        .says("cannot find function `helper`");
    let [fault] = items(&test(&json, "features")["faults"]) else {
        panic!("{}", run.text)
    };
    let [cause] = items(&fault["causes"]) else {
        panic!("{}", run.text)
    };
    assert_eq!(fault["location"], "src/lib.rs:2");
    assert_eq!(cause["values"], json!({"serde": "true", "std": "false"}));
    assert_eq!(cause["confirmed"], true);
    let replay = cause["replay"]
        .as_str()
        .unwrap()
        .strip_prefix("cargo ")
        .unwrap();
    fixture
        .cargo(replay)
        .exits(101)
        .says("cannot find function `helper`");
    assert!(fixture.read("report.md").contains("fails when"));
    assert_eq!(fixture.read("Cargo.toml"), manifest);
}

#[test]
fn a_failing_test_is_placed_at_its_panic() {
    let fixture = package("features_test", "[features]\na = []\nb = []");
    fixture.write(
        "src/lib.rs",
        "#[test]\nfn t() { assert!(!cfg!(feature = \"b\"), \"no b\") }",
    );
    let (run, _) = report(&fixture, "-- test --lib -- --test-threads=1");
    run.exits(1)
        .says("panics at src/lib.rs:2")
        .says("fails when `b` is on\n")
        .says("| no b");
}

#[test]
fn what_a_dev_dependency_turns_on_is_counted_even_in_a_build_that_fails() {
    let fixture = package(
        "features_cycle",
        "[features]\na = []\nb = []\n[dev-dependencies]\nhelper.path = 'helper'",
    );
    let cycle = "[dependencies]\nfeatures_cycle = { path = '..', features = ['a'] }";
    add(&fixture, "helper", "helper", cycle);
    report(&fixture, "--fail-under-tway 100")
        .0
        .exits(0)
        .omits("cargo turned on");
    let (run, json) = report(&fixture, "--fail-under-tway 100 -- check --tests");
    run.exits(3).says("cargo turned on `a`");
    assert_eq!(test(&json, "features")["tuples"]["passed"], 2);
    fixture
        .ctest("report report.json --fail-under-tway 100")
        .exits(3);
    fixture.write(
        "src/lib.rs",
        "#[cfg(feature = \"b\")] compile_error!(\"no\");",
    );
    let (_, json) = report(&fixture, "--no-follow-ups -- check --tests");
    assert!(outcomes(test(&json, "features"), "a", "false").is_empty());
    assert_eq!(test(&json, "features")["tuples"]["executed"], 2);
}

#[test]
fn the_shards_of_a_workspace_merge_into_the_figures_of_one_run() {
    let fixture = package(
        "features_shards",
        "resolver = '1'\n[features]\na = []\nb = []\n[package.metadata.ctest]\nfail-under-tway = 100\nfail-under-branches = 50",
    )
    .manifest("members = ['none', 'one']\ndefault-members = ['.', 'none', 'one']");
    add(&fixture, "none", "features_none", "");
    add(&fixture, "one", "features_one", "[features]\ndefault = []");
    let (run, whole) = report(&fixture, "");
    run.exits(0).says("7 passed").omits("warning");
    for shard in 1..=2 {
        fixture
            .ctest(&format!("features --shard {shard}/2 --json {shard}.json"))
            .exits(0);
    }
    fixture
        .ctest("report 1.json")
        .exits(3)
        .says("shard 2/2 is missing");
    let (run, merged) =
        fixture.report_of(&mut fixture.ctest_command("report 1.json 2.json --json report.json"));
    run.exits(0).says("gate met");
    for index in 0..3 {
        assert_eq!(
            merged["tests"][index]["tuples"],
            whole["tests"][index]["tuples"]
        );
    }
}

#[test]
fn a_failure_that_is_not_about_features_says_so() {
    let fixture = package("features_plain", "[features]\na = []\nb = []");
    fixture.ctest("features -- check --tests").exits(0);
    fixture
        .ctest("features -- check --examples")
        .exits(5)
        .says("built no target");
    fixture.write("src/lib.rs", "compile_error!(\"always\");");
    fixture
        .ctest("features")
        .exits(1)
        .says("it fails for every row")
        .omits("fails when");
    for (arguments, message) in [
        ("-- chekc", "could not start the build"),
        ("-- check --nonsense", "could not start the build"),
        ("--all-features", "the rows choose the features"),
        ("-- check -Fa", "the rows choose the features"),
        ("-p other", "no package `other`"),
        ("--fail-under-branches 5", "no code coverage"),
    ] {
        fixture
            .ctest(&format!("features {arguments}"))
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_report_of_tests_keeps_its_code_coverage_when_merged_with_one_of_features() {
    let source = "pub fn not(on: bool) -> bool { !on }
        #[cfg(test)] #[ctest_macros::combinatorial] fn both(on: bool) { assert_ne!(not(on), on); }";
    let fixture = Fixture::new("features_mixed").file("src/lib.rs", source);
    fixture.ctest("--json tests.json").exits(0);
    fixture.ctest("features --json features.json").exits(0);
    let merged = fixture.ctest("report tests.json features.json --fail-under-regions 100");
    merged.exits(0).says("3 passed");
}

#[test]
fn a_cause_whose_first_error_moves_is_one_fault_and_another_cause_is_another() {
    let fixture = package(
        "features_moving",
        "[features]\nstd = []\na = []\nb = []\nc = []\nx = []\ny = []",
    );
    let mut source = "#[cfg(feature = \"std\")] type T = u8;\n".to_owned();
    for name in ["a", "b", "c"] {
        source += &format!("#[cfg(feature = {name:?})] pub fn {name}(_: T) {{}}\n");
    }
    source += "pub fn always(_: T) {}
        #[cfg(all(feature = \"x\", feature = \"y\"))] compile_error!(\"both\");";
    fixture.write("src/lib.rs", &source);
    let (run, json) = report(&fixture, "");
    let faults = items(&test(&json, "features")["faults"]);
    let causes = faults.iter().flat_map(|fault| items(&fault["causes"]));
    let mut causes: Vec<_> = causes.map(|it| it["expression"].as_str()).collect();
    causes.sort_unstable();
    assert_eq!(causes, [Some("!std"), Some("x && y")], "{}", run.text);
    assert_eq!(faults.len(), 2, "{}", run.text);
}

#[test]
fn an_override_for_the_test_named_features_applies_and_does_not_stop_a_run_of_tests() {
    let source =
        "#[cfg(all(feature = \"a\", feature = \"b\", feature = \"c\"))] compile_error!(\"no\");
        #[cfg(test)] #[ctest_macros::combinatorial] fn any(_on: bool) {}";
    let fixture = Fixture::new("features_override")
        .file("src/lib.rs", source)
        .manifest("[features]\na = []\nb = []\nc = []\n[package.metadata.ctest.tests.features]")
        .manifest("t = 3\nno-follow-ups = true\nfail-under-tway = 100");
    fixture.ctest("--no-coverage").exits(0);
    let (run, json) = report(&fixture, "");
    run.exits(1).says("7 passed; 1 failed").says("gate not met");
    assert_eq!(test(&json, "features")["follow_ups"], "off");
}

#[test]
fn follow_ups_end_at_four_for_each_row_unless_the_flag_asks_for_more() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let features = names.map(|name| format!("{name} = []\n")).concat();
    let fixture = package("features_many", &format!("[features]\n{features}"));
    let error = |pair: &[&str]| {
        let (on, off) = (pair[0], pair[1]);
        format!("#[cfg(all(feature = {on:?}, not(feature = {off:?})))] compile_error!({on:?});\n")
    };
    fixture.write("src/lib.rs", &String::from_iter(names.chunks(2).map(error)));
    let (run, json) = report(&fixture, "");
    run.exits(1).says("raise --follow-up-runs");
    let most = 4 * items(&test(&json, "features")["cases"]).len();
    assert_eq!(test(&json, "features")["extra_runs"], most);
    let (_, json) = report(&fixture, &format!("--follow-up-runs {}", most + 1));
    assert_eq!(test(&json, "features")["extra_runs"], most + 1);
}
