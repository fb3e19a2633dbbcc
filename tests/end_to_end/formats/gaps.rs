use serde_json::json;

use super::WRITTEN;
use crate::fixture::{Fixture, items, test};

#[test]
fn a_parameter_that_never_changes_the_path_is_named() {
    // `size` is read by a condition, but both of its values fall on one side.
    let inert = |name| &test(&WRITTEN.report, name)["inert_parameters"];
    assert_eq!(inert("prices"), &json!(["size", "colour"]));
    assert_eq!([inert("hostile"), inert("ignored")], [&json!([]); 2]);
    (WRITTEN.run).says("may reach more:\n    `size`, `colour` in prices\n");
}

#[test]
fn an_inert_parameter_is_no_gap_once_all_the_code_has_run() {
    let source = "pub fn bit(on: bool) -> u8 { if on { 1 } else { 0 } }
        #[cfg(test)] #[ctest_macros::combinatorial] fn f(on: bool, _idle: bool) { bit(on); }";
    let fixture = Fixture::new("gaps-none").file("src/lib.rs", source);
    let (run, report) = fixture.report_of(&mut fixture.ctest_command("--json report.json"));
    run.exits(0).omits("never changed");
    assert_eq!(items(&test(&report, "f")["inert_parameters"]).len(), 1);
}

#[test]
fn branches_that_no_case_takes_are_listed_with_the_reached_ones_first() {
    WRITTEN.run.says(
        "no passing case takes 3 branches:\n    src/lib.rs:2:19 is never true\n    \
         src/lib.rs:6:8 is never reached\n",
    );
}

#[test]
fn each_branch_has_the_cases_that_took_it() {
    let prices = test(&WRITTEN.report, "prices");
    let takers = |branch: u64| {
        let mut groups = items(&prices["reach"]).iter();
        let group = groups
            .find(|it| items(&it["files"]["src/lib.rs"]["branches"]).contains(&branch.into()))?;
        let digits = group["cases"].as_str()?.chars();
        let bits =
            digits.flat_map(|digit| (0..4).map(move |bit| digit.to_digit(16).unwrap() >> bit & 1));
        let cases = items(&prices["cases"])
            .iter()
            .zip(bits)
            .filter(|(_, bit)| *bit == 1);
        let mut members =
            Vec::from_iter(cases.map(|(case, _)| case["values"]["member"].as_str().unwrap()));
        members.sort_unstable();
        Some(members)
    };
    assert_eq!(takers(0), None);
    assert_eq!(takers(1), Some([["false"; 4], ["true"; 4]].concat()));
    assert_eq!(takers(2), Some(vec!["true"; 4]));
    assert_eq!(takers(3), Some(vec!["false"; 4]));
}
