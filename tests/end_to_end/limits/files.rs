//! The limits of model files, suites and a package's features.

use ctest_core::limits;

use super::capped;
use crate::fixture::{Fixture, Run};

/// `count` parameters, each with the numbers below `values`.
fn parameters(count: usize, values: usize) -> String {
    let values = Vec::from_iter((0..values).map(|value| value.to_string())).join(",");
    String::from_iter((0..count).map(|i| format!("p{i}: {values}\n")))
}

fn run(name: &str, model: &str, suite: &str, arguments: &str) -> Run {
    let fixture = (Fixture::new(name).file("model.pict", model)).file("suite.tsv", suite);
    let mut command = capped(&fixture, env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
    Run::of(command.arg("ctest").args(arguments.split(' ')))
}

#[test]
fn a_model_file_with_too_many_parameters_is_refused() {
    let model = parameters(limits::PARAMETERS + 1, 2);
    run("limit-parameters", &model, "", "generate model.pict")
        .exits(2)
        .says("model.pict:2001:1: a model is limited to 2000 parameters");
}

#[test]
fn a_model_file_with_too_many_values_in_all_is_refused() {
    let copies = String::from_iter((1..limits::PARAMETERS).map(|i| format!("p{i}: <p0>\n")));
    let model = parameters(1, limits::VALUES) + &copies;
    run("limit-values", &model, "", "generate model.pict")
        .exits(2)
        .says("model.pict:51:1: a model is limited to 500000 values in all");
}

#[test]
fn too_many_tuples_or_whole_rows_to_measure_are_refused() {
    for t in ["6", "max"] {
        let arguments = format!("measure model.pict suite.tsv -t {t}");
        run("limit-tuples", &parameters(100, 10), "p0\n0", &arguments)
            .exits(2)
            .says("model.pict: there are too many tuples to count");
    }
}

#[test]
fn a_comparison_of_many_values_is_measured_exactly() {
    let model = parameters(2, 300) + "[p0] < [p1];";
    let arguments = "measure model.pict suite.tsv";
    run("limit-compared", &model, "p0,p1\n0,1\n1,0", arguments)
        .exits(0)
        .says("(1 of 44850 valid tuples) from 1 valid row");
}

#[test]
fn a_package_with_too_many_features_is_refused_by_name() {
    let features = String::from_iter((0..=limits::PARAMETERS).map(|i| format!("f{i} = []\n")));
    let fixture = Fixture::new("limit_features").manifest(&format!("[features]\n{features}"));
    let mut command = capped(&fixture, env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
    Run::of(command.args(["ctest", "features", "--matrix"]))
        .exits(2)
        .says("features of `limit_features`: 2001 parameters are past the limit of 2000");
}

#[test]
fn constraints_that_keep_millions_of_values_are_refused() {
    let model = parameters(2, limits::VALUES) + &"[p0] >= 1 OR [p1] >= 1;\n".repeat(1_000);
    run("limit-kept", &model, "", "generate model.pict")
        .exits(2)
        .says("more than the limit of 50000000 steps");
}
