//! Cases that do things to their own process.

use crate::fixture::Fixture;

fn with_calls(name: &str, source: &str) -> Fixture {
    let calls = r#"#[allow(dead_code)] unsafe extern "C" {
        safe fn fork() -> i32;
        safe fn wait(status: &mut i32) -> i32;
        safe fn close(file: i32) -> i32;
        safe fn _exit(code: i32) -> !;
    }"#;
    Fixture::with_tests(name, &format!("{calls}{source}"))
}

#[test]
fn a_forked_child_does_not_speak_for_its_case() {
    let source = r#"#[combinatorial] fn child_panics(#[range(0..=999)] _n: u16) {
        assert!(fork() != 0);
        wait(&mut 0);
    }
    #[combinatorial] fn parent_leaves(#[values(1)] _n: u8) {
        if fork() != 0 { wait(&mut 0); _exit(0) }
    }"#;
    let fixture = with_calls("forks", source);
    let run = fixture.ctest("explore child_panics --no-coverage --cases 8");
    run.exits(0).says("8 new cases");
    let run = fixture.ctest("parent_leaves --no-coverage --no-follow-ups");
    run.exits(1).says("1 crashed");
}

#[test]
fn a_case_that_closes_every_file_is_judged_as_any_other() {
    let source = r#"#[combinatorial] fn closes(on: bool) {
        (0..64).for_each(|file| _ = close(file));
        assert!(on, "it is off");
    }"#;
    with_calls("closes", source)
        .ctest("--no-coverage")
        .exits(1)
        .says("it is off")
        .says("1 passed; 1 failed");
}
