//! Rows that weren't compiled: `replay`, `-t`, and the lines that a fault offers to paste.

use serde_json::Value;

use crate::causes::{causes, confirmed};
use crate::fixture::{Fixture, Run, items, test};

const TESTS: &str = r#"
#[combinatorial(t = 1, constraints = "a == 3 => b")]
fn echo(#[values(1, 2, 3)] a: u8, b: bool, c: bool, #[values("x", "")] d: &str) {
    println!("got {a} {b} {c} {d:?}");
    assert!(!(a == 2 && b && !c && d == "x"), "rare");
}

#[combinatorial(constraints = "n > 500 => big")]
fn ranged(#[range(0..=1000)] n: u32, big: bool) {
    println!("got {n} {big}");
}"#;

#[test]
fn replay_runs_any_row_and_refuses_what_is_none() {
    let fixture = Fixture::with_tests("replay", TESTS);
    let replay = |words: &str| fixture.ctest(&format!("replay --no-coverage {words}"));
    let passed = replay("echo a=1 b=true c=true d=\"\"");
    assert_eq!(
        passed.exits(0).stdout,
        "got 1 true true \"\"\n\nresult: passed\n"
    );
    replay("echo d=x c=false b=true a=2")
        .exits(1)
        .says("got 2 true false")
        .says("| rare")
        .says("thread 'echo::a2_b_no_c_x_ct")
        .omits("CARGO_CTEST");
    replay("echo a=3").exits(0).says("got 3 true");
    replay("ranged n=777").exits(0).says("got 777 true");
    for (words, message) in [
        ("echo a=3 b=false", "| a == 3 => b"),
        ("echo a=4", "its values are `1`, `2`, `3`"),
        ("echo z=1", "there is no parameter `z`"),
        ("echo a", "write it as in `name=label`"),
        ("echo a=1 a=2", "given twice"),
        ("ranged n=777 big=false", "| n > 500 => big"),
        ("ranged n=1001", "`n` is never `1001`: it is in 0..=1000"),
        ("other", "the tests are:\n  echo"),
    ] {
        replay(words).exits(2).says(message).omits("got ");
    }
}

#[test]
fn replay_follows_the_metadata_and_keeps_a_row_s_output_from_github() {
    let source = r###"#[combinatorial] fn loud(#[values("::error::", "##[group]")] a: &str) { println!("{a}") }"###;
    let fixture = Fixture::with_tests("replay-loud", source)
        .manifest("[package.metadata.ctest]\nno-coverage = true");
    fixture.cargo("test --no-run").exits(0);
    for label in ["::error::", "##[group]"] {
        let mut command = fixture.ctest_command(&format!("replay loud a={label}"));
        let run = Run::of(command.env("GITHUB_ACTIONS", "true"));
        run.exits(0).omits("Compiling");
        assert!(run.stdout.starts_with("::stop-commands::"), "{}", run.text);
        // The line that names the row has the label too, but not at its start.
        let guards = run.text.matches("::stop-commands::").count();
        assert_eq!(guards, if label == "##[group]" { 2 } else { 1 });
    }
}

const INEXACT: &str = r#"
#[combinatorial]
fn calls(#[sequence(len = 3, "read", "close")] calls: Vec<&str>) { assert!(!calls.contains(&"close")) }

#[combinatorial]
fn diagonal(#[range(0..=100)] a: u8, #[range(0..=100)] b: u8) { assert!(a + b < 150) }

#[combinatorial]
fn scattered(#[range(1..=100)] a: u8) { assert!(a % 3 != 0) }

#[combinatorial]
fn set_up(#[values(1, bad = "".parse().unwrap())] _a: u8, _b: bool) {}

#[combinatorial]
fn unsure(a: bool, b: bool) { assert!(a || b) }"#;

#[test]
fn no_known_failure_is_offered_that_could_leave_the_test_red() {
    let fixture = Fixture::with_tests("inexact", INEXACT);
    for flags in ["--skip unsure", "unsure --follow-up-runs 1"] {
        let (run, report) = fixture.report(flags);
        run.says("to keep testing it: ").omits("known_failure(");
        let ran = items(&report["tests"]).iter();
        for test in ran.filter(|test| test["status"] == "selected") {
            assert!(causes(test).count() > 0, "{test:#}");
        }
    }
}

#[test]
fn a_higher_strength_adds_cases_to_the_compiled_ones() {
    let fixture = Fixture::with_tests("raised", TESTS);
    let (run, plain) = fixture.report("echo");
    run.exits(0);
    let (run, raised) = fixture.report("echo -t 4");
    run.exits(1).omits("Compiling");
    let (plain, raised) = (test(&plain, "echo"), test(&raised, "echo"));
    let names = |test: &Value| -> Vec<Value> {
        items(&test["cases"])
            .iter()
            .map(|case| case["name"].clone())
            .collect()
    };
    assert!(names(raised).starts_with(&names(plain)));
    assert_eq!(
        (names(raised).len(), raised["strength"].as_u64()),
        (20, Some(4))
    );
    assert_eq!(
        [&raised["tuples"]["executed"], &raised["tuples"]["passed"]],
        [20, 19]
    );
    assert_eq!(confirmed(raised), ["a == 2 && b && !c && d == x"]);
    run.says("rerun the first: cargo ctest replay");
}

/// The values that a cause's printed lines use: its own, with an interval's simplest number.
#[cfg(unix)]
fn example_of(cause: &Value) -> Value {
    serde_json::from_str(&cause["values"].to_string().replace("-3..=-2", "-2")).unwrap()
}

/// Runs a printed command in a shell, with the command under test as `cargo ctest`.
#[cfg(unix)]
fn in_shell(fixture: &Fixture, command: &Value) -> Run {
    let script = format!(
        "cargo() {{ \"$CTEST\" \"$@\"; }}; {}",
        command.as_str().unwrap()
    );
    let mut shell = fixture.command("sh");
    shell.env("CTEST", env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
    Run::of(shell.args(["-c", &script]))
}

#[test]
#[cfg(unix)]
fn whatever_the_labels_the_printed_lines_work_when_pasted() {
    let texts = r##""", "a b", " a", "it's", "\"", "\"q\"", "a=b", "a\nb", "on", "type", "$HOME `x` !",
        "a//b", "1e", "007", "true", "-1", "a;b", "é", "\u{feff}", r"a\b", "a::b", "_", "\0", "(", "*""##;
    let lists = [
        (
            "#[values(VALUES, fine = \"ok\")] r#in: &str",
            texts,
            "r#in == \"ok\"",
        ),
        (
            "#[values(VALUES, 9)] v: i64",
            "-1, 1, one = 1, i64::MIN, 1 + 1, 3 as i64, -(4), 1 << 5",
            "v == 9",
        ),
        (
            "#[values(VALUES, Some((0, 0.5)))] v: Option<(u8, f32)>",
            "None, Some((1, -1.5)), on = Some((2, 0.0))",
            "v == Some((0, 0.5))",
        ),
        (
            "#[values(VALUES, 'k')] v: char",
            r"'\'', ' ', '\n', '1'",
            "v == 'k'",
        ),
        ("#[range(-3..=3)] v: i8", "", "v > -2"),
        ("", "", "size_of::<T>() == 1"),
    ];
    let mut source = String::new();
    for (index, (parameter, values, is_fine)) in lists.iter().enumerate() {
        let (generics, parameter) = match parameter.replace("VALUES", values) {
            none if none.is_empty() => (
                "<#[types(u8, Vec<u8>, &'static str, [u8; 4], (u8, u8), fn(u8) -> u8)] T>",
                none,
            ),
            some => ("", some + ","),
        };
        source += &format!(
            "\n#[combinatorial(/*{index}*/)] fn t{index}{generics}({parameter} on: bool) {{ assert!(!on || {is_fine}, \"planted\"); }}"
        );
    }
    let fixture = Fixture::with_tests("pasted", &source);
    let (_, before) = fixture.report("--follow-up-runs 1000");
    for (index, (parameter, ..)) in lists.iter().enumerate() {
        let test = test(&before, &format!("t{index}"));
        let failing = items(&test["faults"][0]["cases"]).len();
        if parameter.starts_with("#[range") {
            assert_eq!(confirmed(test), ["v in -3..=-2 && on"]);
        } else {
            assert_eq!(confirmed(test).len(), failing, "{:#}", test["faults"]);
        }
        let mut options = String::new();
        for cause in causes(test) {
            let example = example_of(cause);
            let labels = example.as_object().unwrap();
            let replayed = in_shell(&fixture, &cause["replay"]);
            replayed.exits(1).says("| planted");
            for (name, label) in labels {
                let label = ctest_core::label::write(label.as_str().unwrap());
                replayed.says(&format!("{name} = {label}"));
            }
            for line in ["include", "known_failure"] {
                options += &format!("{},", cause[line].as_str().unwrap());
            }
        }
        source = source.replace(&format!("/*{index}*/"), &options);
    }
    let (run, after) = Fixture::with_tests("pasted", &source).report("--fail-under-tway 100");
    run.exits(0);
    for (before, after) in items(&before["tests"]).iter().zip(items(&after["tests"])) {
        let known = items(&after["cases"])
            .iter()
            .filter(|case| case["outcome"] == "known_failure");
        let known: Vec<_> = known.map(|case| &case["values"]).collect();
        assert!(
            causes(before).all(|cause| known.contains(&&example_of(cause))),
            "{known:?}"
        );
    }
}
