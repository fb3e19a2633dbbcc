//! The variables and records of `docs/protocol.md`, used without the command.

use ctest_core::protocol::{self, Description};

use crate::fixture::{Fixture, Run};

const TESTS: &str = r#"
#[combinatorial(t = 1)]
#[tokio::test]
async fn sums<#[types(u8, u64)] T: From<u8> + Into<u64>>(
    #[values(1, 2, 3)] a: u8,
    #[values("10", &(a * 100).to_string())] b: &str,
) {
    let sum = T::from(a).into() + b.parse::<u64>().unwrap();
    panic!("{sum} in {} bytes", size_of::<T>());
}"#;

/// The fields of each record that the first case writes when `variable` is set.
fn ask(fixture: &Fixture, variable: &str, value: &str) -> Vec<Vec<String>> {
    let listing = fixture.cargo("test --lib -- --list").stdout;
    let case = listing.split_once(": test").unwrap().0;
    let folder = tempfile::tempdir().unwrap();
    let mut command = fixture.command(env!("CARGO"));
    command.args(["test", "--lib", case]).env(variable, value);
    // Since nothing that it stands for ran, the test must not pass.
    Run::of(command.env(protocol::RECORDS_VARIABLE, folder.path())).exits(101);
    let file = folder
        .path()
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let fields = |line: &str| {
        line.split('\t')
            .map(|f| ctest_core::label::read(f).into_owned())
            .collect()
    };
    let records = std::fs::read_to_string(file).unwrap();
    records
        .lines()
        .map(fields)
        .filter(|record: &Vec<_>| record[3] != "panic")
        .collect()
}

#[test]
fn a_built_test_describes_itself_and_runs_a_batch_of_any_rows() {
    let fixture = Fixture::with_tests("protocol", TESTS)
        .manifest("tokio = { version = \"1\", features = [\"macros\", \"rt\"] }")
        .file("rows", "0 0 0 a\n1 1 1 b\n0 2 1 c\n0 0 0 d\n");
    let [described] = &ask(&fixture, protocol::DESCRIBE_VARIABLE, "1")[..] else {
        panic!("a body ran");
    };
    let hash = protocol::hash(&described[5]);
    assert_eq!(
        described[..5],
        [
            protocol::VERSION,
            &hash,
            "protocol::sums",
            "described",
            &format!("src{}lib.rs:2", std::path::MAIN_SEPARATOR)
        ]
    );
    let description: Description = described[5].parse().unwrap();
    assert_eq!(
        (description.design.model.sizes(), description.rows.len()),
        (vec![2, 3, 2], 3)
    );

    let records = ask(
        &fixture,
        &format!("{}{hash}", protocol::ROWS_VARIABLE),
        "rows",
    );
    let ends: Vec<_> = records
        .iter()
        .map(|record| record[3..].join(" / "))
        .collect();
    assert_eq!(
        ends,
        [
            "failed / 0 0 0 a / body 11 in 1 bytes",
            "failed / 1 1 1 b / body 202 in 8 bytes",
            "failed / 0 2 1 c / set_up attempt to multiply with overflow",
            "failed / 0 0 0 d / body 11 in 1 bytes",
        ]
    );
}
