use ctest_macros::combinatorial;

#[combinatorial(invalid_when = "a && b", invalid_when(), invalid_when(both = a && b))]
fn bad_option(a: bool, b: bool) {}

#[combinatorial(invalid_when(a = "b", two = "a; b", typo = "c"))]
fn bad_conditions(#[invalid(true)] a: bool, b: bool) {}

#[combinatorial]
fn bad_values(#[invalid(0)] only: u8, #[values(1)] #[invalid()] none: u8) {}

#[combinatorial(invalid_once)]
fn nothing_invalid(a: bool, #[violated] violated: Option<&str>) {}

#[combinatorial]
fn violated_with_values(#[invalid(true)] a: bool, #[violated] #[values(None)] violated: Option<&str>) {}

fn main() {}
