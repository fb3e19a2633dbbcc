use ctest_macros::combinatorial;

// Each `end` that is invalid is also before every `start`.
#[combinatorial(invalid_when(reversed = "start > end", wide = "end - start > 5"))]
fn value_never_alone(#[values(0, 1)] start: i32, #[values(0, 9)] #[invalid(-1)] end: i32) {}

#[combinatorial(constraints = "a => b; c || !c", invalid_when(first = "a && c", second = "b && c"))]
fn combination_never_alone(a: bool, b: bool, c: bool) {}

#[combinatorial(constraints = "a => b", invalid_when(lone = "a && !b", huge = "n > 5"))]
fn combination_in_no_row(a: bool, b: bool, #[values(1, 2)] n: u8) {}

#[combinatorial(invalid_when(on = "a", off = "!a"))]
fn no_valid_row(a: bool, b: bool) {}

#[combinatorial(constraints = "c => a && b")]
fn valid_value_in_no_row(#[invalid(true)] a: bool, #[invalid(true)] b: bool, c: bool) {}

#[combinatorial(include(a = true, b = true), known_failure(when = "a && b"))]
fn invalid_twice(#[invalid(true)] a: bool, #[invalid(true)] b: bool) {}

fn main() {}
