//! Cargo's habits in a terminal, and shell completions.

use crate::fixture::{Fixture, Run};

const TESTS: &str = "#[combinatorial] fn pairs(a: bool, b: bool) { assert!(a || b); }";
const RUN: &str = "--no-coverage --no-follow-ups";

#[test]
fn colour_and_quiet_follow_the_flags_and_then_cargos_configuration() {
    let fixture = Fixture::with_tests("terminal-colour", TESTS);
    let run = |flags: &str| {
        let mut command = fixture.ctest_command(&format!("{RUN} {flags}"));
        Run::of(command.env_remove("CARGO_TERM_COLOR"))
    };
    run("").omits("\x1b").says("failed pairs::");
    run("--color always").says("\x1b[31mFAILED");
    run("--quiet")
        .omits("failed pairs::")
        .says("result: FAILED");
    fixture.write(
        ".cargo/config.toml",
        "[term]\ncolor = 'always'\nquiet = true",
    );
    run("").says("\x1b[31mFAILED");
    run("--color never").omits("\x1b").omits("failed pairs::");
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_files() {
    let fixture = Fixture::with_tests("terminal-pipe", TESTS);
    for (arguments, code) in [
        (&format!("{RUN} --json report.json")[..], 1),
        ("report report.json", 1),
        ("list", 0),
        ("completions zsh", 0),
        ("--help", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(fixture.ctest_command(arguments).stdout(writer));
        run.exits(code).omits("panicked").omits("error");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_our_words_and_leaves_the_others_to_cargo() {
    let fixture = Fixture::new("terminal-completions");
    fixture.write("script", &fixture.ctest("completions bash").stdout);
    let complete = |words: &str| {
        let program = format!(
            r#"_cargo() {{ COMPREPLY=(theirs); }}; source ./script
            COMP_WORDS=({words}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _cargo_or_ctest cargo "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo -n "${{COMPREPLY[@]}}""#
        );
        Run::of(fixture.command("bash").args(["-c", &program])).text
    };
    assert_eq!(complete("cargo ctest --sha"), "--shard");
    assert_eq!(complete("cargo ctest report --allow"), "--allow-flaky");
    assert_eq!(complete("cargo ctest --color al"), "always");
    assert_eq!(complete("cargo build --sha"), "theirs");
}
