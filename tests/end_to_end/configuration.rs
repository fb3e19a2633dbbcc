//! `[package.metadata.ctest]` and `[workspace.metadata.ctest]`, and the ordinary tests.

use crate::fixture::{Fixture, items, manifest, outcomes, test};

/// `half` passes 3 of its 4 pairs, and `slow` takes a second.
const TESTS: &str = r#"
#[combinatorial] fn whole(a: bool, b: bool) { let _ = (a, b); }
mod inner {
    #[ctest_macros::combinatorial] fn half(a: bool, b: bool) { ctest_macros::assume!(a || b); }
}
#[combinatorial] #[ignore] fn slow(a: bool) { std::thread::sleep(std::time::Duration::from_secs(a.into())); }
#[cfg(any())] #[combinatorial] fn unbuilt(a: bool) {}
"#;

fn configured(name: &str) -> (Fixture, impl Fn(&Fixture, &str)) {
    let fixture = Fixture::with_tests(name, TESTS);
    let plain = fixture.read("Cargo.toml");
    let set = move |fixture: &Fixture, tables: &str| {
        let tables = tables.replace("[P", "[package.metadata.ctest");
        let tables = tables.replace("[W", "[workspace.metadata.ctest");
        fixture.write("Cargo.toml", &format!("{plain}{tables}"));
    };
    (fixture, set)
}

#[test]
fn a_flag_beats_an_override_which_beats_the_package_which_beats_the_workspace() {
    let (fixture, set) = configured("configuration-order");
    let strict = "[W]\nfail-under-tway = 100\n";
    let for_half = "[W.tests.'inner::half']\nfail-under-tway = 75\n";
    for (tables, flags, code) in [
        (strict, "", 3),
        (strict, "--fail-under-tway 75", 0),
        (&format!("{strict}[P]\nfail-under-tway = '75%'"), "", 0),
        ("[P]\nfail-under-tway = [75, '2:76']", "", 3),
        (&format!("{for_half}[P]\nfail-under-tway = 100"), "", 0),
        (for_half, "--fail-under-tway 100", 3),
        (
            &format!("{for_half}[P.tests.'inner::half']\nfail-under-tway = 80"),
            "",
            3,
        ),
        (
            &format!("{strict}[P.tests.'inner::half']\nfail-under-tway = []"),
            "",
            0,
        ),
    ] {
        set(&fixture, tables);
        fixture.ctest(&format!("--no-coverage {flags}")).exits(code);
    }
}

#[test]
fn the_metadata_gives_time_outs_and_files_and_turns_coverage_off() {
    let (fixture, set) = configured("configuration-defaults");
    let defaults =
        "[P]\nno-coverage = true\njson = 'report.json'\ntimeout = 60\nno-follow-ups = true\n";
    set(
        &fixture,
        &format!("{defaults}[P.tests.slow]\ntimeout = '500ms'"),
    );
    let run = |flags| fixture.report_of(&mut fixture.ctest_command(flags));
    let (_, report) = run("--ignored");
    assert_eq!(test(&report, "slow")["follow_ups"], "off");
    assert_eq!(outcomes(test(&report, "slow"), "a", "true"), ["timed_out"]);
    assert!(report["code"].is_null());
    run("--ignored --timeout 60").0.exits(0);
}

#[test]
fn the_metadata_raises_the_strength_of_one_test_unless_a_flag_says_otherwise() {
    let tests = "#[combinatorial] fn one(_a: bool, _b: bool, _c: bool) {}
                 #[combinatorial] fn other(_a: bool, _b: bool, _c: bool) {}";
    let fixture = Fixture::with_tests("configuration-strength", tests)
        .manifest("[package.metadata.ctest.tests.one]\nt = 3");
    let cases = |flags| {
        let (_, report) = fixture.report(flags);
        ["one", "other"].map(|name| items(&test(&report, name)["cases"]).len())
    };
    assert_eq!([cases(""), cases("-t 2")], [[8, 4], [4, 4]]);
}

#[test]
fn a_mistake_in_the_metadata_is_named_with_its_file_and_the_nearest_name() {
    let (fixture, set) = configured("configuration-mistakes");
    for (tables, words) in [
        (
            "[P]\nfail-under-t-way = 1",
            "unknown key `fail-under-t-way`; the nearest is `fail-under-tway`",
        ),
        (
            "[W]\ntimeouts = 1",
            "[workspace.metadata.ctest]: unknown key `timeouts`",
        ),
        ("[P.tests.whole]\njson = 'x'", "`whole`: unknown key `json`"),
        (
            "[P]\nfail-under-regions = 101",
            "`fail-under-regions`: expected a percentage",
        ),
        ("[P]\nno-coverage = 'yes'", "expected `true` or `false`"),
        (
            "[P.tests.hole]",
            "`tests.hole` names no combinatorial test; the nearest is `whole`",
        ),
        ("[W.tests.half]", "the nearest is `inner::half`"),
    ] {
        set(&fixture, tables);
        let run = fixture.ctest("--no-coverage");
        run.exits(2).says("Cargo.toml: [").says(words);
    }
    set(&fixture, "[P.tests.unbuilt]\ntimeout = 1");
    fixture.ctest("--no-coverage").exits(0);
}

const SIGN: &str = "pub fn sign(n: i8) -> i8 { if n < 0 { -1 } else { 1 } }";

#[test]
fn a_packages_gate_on_code_is_on_its_own_files_and_the_workspaces_on_the_rest() {
    let member = |name: &str, values| {
        let test = format!(
            "#[ctest_macros::combinatorial] fn t(#[values({values})] n: i8) {{ super::sign(n); }}"
        );
        (
            manifest(name),
            format!("{SIGN}\n#[cfg(test)] mod tests {{ {test} }}"),
        )
    };
    let (full, half) = (member("gated-full", "-1, 1"), member("gated-half", "1, 2"));
    let fixture = Fixture::new("configuration-code")
        .file("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['full', 'half']\nmetadata.ctest.fail-under-branches = 100")
        .file("full/Cargo.toml", &full.0)
        .file("full/src/lib.rs", &full.1)
        .file("half/Cargo.toml", &half.0)
        .file("half/src/lib.rs", &half.1);
    fixture.ctest("").exits(3).says("3 of 4");
    fixture.ctest("--no-coverage").exits(0).says("warning");
    fixture.write(
        "half/Cargo.toml",
        &(half.0 + "[package.metadata.ctest]\nfail-under-branches = 50"),
    );
    fixture.ctest("").exits(0);
    fixture.edit("half/Cargo.toml", "= 50", "= 51");
    fixture.ctest("").exits(3).says("gated-half has 50.0%");
}

#[test]
fn ordinary_tests_join_the_result_and_the_code_coverage_when_asked_for() {
    let tests = r#"
        #[ctest_macros::combinatorial] fn positive(#[values(1, 2)] n: i8) { super::sign(n); }
        #[test] fn negative() { super::sign(-1); }
        #[test] #[should_panic] fn panicking() { super::sign(-1); panic!() }
        #[test] #[ignore] fn bad_assertion() { super::sign(-1); panic!("two\nlines") }
        #[test] #[ignore] fn bad_exit() { std::process::exit(0) }
        #[test] #[ignore] fn bad_result() -> Result<(), u8> { Err(7) }
        #[test] #[ignore] #[should_panic] fn bad_calm() {}"#;
    let fixture = Fixture::new("ordinary")
        .file(
            "src/lib.rs",
            &format!("{SIGN}\n#[cfg(test)] mod tests {{ {tests} }}"),
        )
        .manifest("[package.metadata.ctest]\nordinary-tests = true");
    let run = |flags: &str| {
        let (run, report) =
            fixture.report_of(&mut fixture.ctest_command(&format!("--json report.json {flags}")));
        (
            run,
            report["code"]["branches"]["covered"].as_u64().unwrap(),
            report,
        )
    };
    let (ran, branches, _) = run("");
    ran.exits(0)
        .says("ordinary tests: 2 passed; 0 failed; 4 skipped");
    assert_eq!((branches, run("--no-ordinary-tests").1), (2, 1));

    let (ran, branches, report) = run("--include-ignored --skip negative");
    ran.exits(1).says("tests::bad_assertion");
    assert_eq!(branches, 1);
    let failures = items(&report["ordinary"][0]["cases"])
        .iter()
        .map(|case| &case["failure"]);
    let failures: Vec<_> = failures
        .take(4)
        .map(|it| [&it["kind"], &it["location"], &it["message"]])
        .collect();
    assert_eq!(failures[0], ["panic", "src/lib.rs:6", "two\nlines"]);
    assert_eq!(failures[1][0], "expectation");
    assert_eq!(failures[2][0], "crash");
    assert_eq!(failures[3], ["error", "src/lib.rs", "Error: 7"]);
}
