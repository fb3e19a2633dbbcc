//! The limits of model files and suites.

use ctest_core::limits;

use super::capped;
use crate::fixture::{Fixture, Run};

#[test]
fn a_model_file_with_too_many_parameters_is_refused() {
    let lines = (0..=limits::PARAMETERS).map(|i| format!("p{i}: a, b\n"));
    let fixture = Fixture::new("limit-parameters").file("model.pict", &String::from_iter(lines));
    let mut command = capped(&fixture, env!("CARGO_BIN_EXE_cargo-ctest-under-test"));
    Run::of(command.args(["ctest", "generate", "model.pict"]))
        .exits(2)
        .says(&limits::PARAMETERS.to_string());
}
