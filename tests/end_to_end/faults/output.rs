//! Cases that print too much, or what is not text.

use crate::fixture::Fixture;

#[test]
fn endless_or_invalid_output_is_cut_short() {
    let source = r#"#[combinatorial] fn prints(endless: bool) {
        use std::io::Write;
        loop {
            std::io::stdout().write_all(&[0xff; 1 << 20]).unwrap();
            assert!(endless, "{}", "long ".repeat(1 << 20));
        }
    }"#;
    let fixture = Fixture::with_tests("output", source);
    let (run, _) = fixture.report("--timeout 2s");
    run.exits(1).says("1 failed; 1 timed out");
    assert!(run.text.len() + fixture.read("report.json").len() < 200_000);
}

#[test]
fn the_first_and_last_words_of_a_flood_are_heard() {
    let source = r#"fn flood() {
        let line = "x".repeat(1 << 20);
        (0..100).for_each(|_| println!("{line}"));
    }
    #[combinatorial] fn case(#[values(1)] _n: u8) { println!("first words"); flood(); println!("last words") }
    #[test] fn ordinary() { flood() }"#;
    let fixture = Fixture::with_tests("flood", source);
    let (run, _) = fixture.report("--ordinary-tests");
    run.exits(0).says("ordinary tests: 1 passed");
    let replay = fixture.ctest("replay --no-coverage case _n=1");
    let said: Vec<_> = replay.text.lines().filter(|it| it.len() < 200).collect();
    for words in ["first words", "bytes left out]", "last words"] {
        assert!(said.iter().any(|line| line.contains(words)), "{said:?}");
    }
}

#[test]
fn caught_panics_take_no_room_and_hide_no_failure() {
    let source = r#"#[combinatorial] fn catches(#[values(1)] _n: u8) {
        for _ in 0..2000 { let _ = std::panic::catch_unwind(|| panic!("caught")); }
        let records = std::fs::read_dir(std::env::var("CARGO_CTEST_RECORDS").unwrap()).unwrap();
        let bytes: u64 = records.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        panic!("small: {}", bytes < 1000);
    }"#;
    let (_, report) = Fixture::with_tests("caught", source).report("");
    let fault = &report["tests"][0]["faults"][0];
    assert_eq!(fault["message"], "small: true");
    assert!(fault["location"].as_str().unwrap().ends_with("lib.rs:5"));
}
