use super::{WRITTEN, program};
use crate::fixture::Run;

#[test]
fn each_line_and_branch_has_its_count() {
    let text = WRITTEN.fixture.read("lcov.info");
    let source = WRITTEN.fixture.folder.join("src/lib.rs");
    let (first, rest) = text.split_once('\n').unwrap();
    assert_eq!(first, format!("SF:{}", source.display()));
    assert_eq!(
        rest.replace('\n', " "),
        "BRDA:2,0,0,0 BRDA:2,0,1,8 BRDA:3,0,0,4 BRDA:3,0,1,4 BRDA:6,0,0,- BRDA:6,0,1,- BRF:6 BRH:3 \
         DA:1,8 DA:2,8 DA:3,8 DA:4,8 DA:5,0 DA:6,0 DA:7,0 LF:7 LH:4 end_of_record "
    );
}

#[test]
fn genhtml_gives_the_same_figures() {
    let Some(mut genhtml) = program("genhtml") else {
        return;
    };
    Run::of(genhtml.args(["--branch-coverage", "-o", "genhtml", "lcov.info"]))
        .exits(0)
        .says("(4 of 7 lines)")
        .says("(3 of 6 branches)")
        .omits("WARNING");
    let code = &WRITTEN.report["code"];
    assert!(code["lines"]["covered"] == 4 && code["branches"]["covered"] == 3);
}
