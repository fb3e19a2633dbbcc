use super::{MESSAGE, WRITTEN};
use crate::fixture::{Fixture, Run};

#[test]
fn each_fault_and_unmet_gate_is_one_annotation_and_nothing_else_is_a_command() {
    let (mut commands, mut resume) = (Vec::new(), None);
    for line in WRITTEN.run.text.split(['\n', '\r']) {
        if resume.is_some() {
            resume.take_if(|end| end == line);
        } else if let Some(token) = line.strip_prefix("::stop-commands::") {
            resume = Some(format!("::{token}::"));
        } else if line.trim_start().starts_with("::") {
            commands.push(line);
        } else {
            assert!(!line.contains("##["), "{line}");
        }
    }
    let heads: Vec<_> = commands
        .iter()
        .filter_map(|line| line.split("::").nth(1))
        .collect();
    assert_eq!(
        heads,
        [
            "error title=gate not met%3A t-way coverage of 100%25",
            "error file=formats/tests/all.rs,line=14,title=exits crashes in 2 of 5 cases",
            "error file=formats/tests/all.rs,line=11,title=hostile panics in 1 of 5 cases",
        ]
    );
    let message = commands[2].replace("%0A", "\n").replace("%25", "%");
    assert!(
        message.contains(MESSAGE) && message.contains(",%0A"),
        "{message}"
    );
    assert!(message.chars().count() < 4096 && !message.contains(['\x1b', '\x07']));
}

#[test]
fn a_listed_label_is_no_command() {
    let source = r###"#[combinatorial] fn f(#[values("::error::x", "##[error]y")] _a: &str) {}"###;
    let fixture = Fixture::with_tests("github-list", source);
    let run = Run::of(fixture.ctest_command("list").env("GITHUB_ACTIONS", "true"));
    let (first, rest) = run.exits(0).stdout.split_once('\n').unwrap();
    let token = first.strip_prefix("::stop-commands::").unwrap();
    assert!(rest.contains("##[error]y") && rest.ends_with(&format!("\n::{token}::\n")));
}

#[test]
fn the_workflow_in_the_docs_passes_actionlint() {
    let Some(mut actionlint) = super::program("actionlint") else {
        return;
    };
    let page = include_str!("../../../docs/ci.md");
    let (_, blocks) = page.split_once("```yaml\n").unwrap();
    WRITTEN
        .fixture
        .write("workflow.yml", blocks.split_once("```").unwrap().0);
    Run::of(actionlint.arg("workflow.yml")).exits(0);
}
