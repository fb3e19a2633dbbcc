use ctest_macros::combinatorial;

#[combinatorial(constraints = "a => b; c || a; a; b => !a")]
fn contradiction(a: bool, b: bool, c: bool) {}

#[combinatorial(constraints = "size == 8 => a; a => b || size > 0; a => size < 4")]
fn unreachable_value(#[values(2, 8)] size: u8, a: bool, b: bool) {}

#[combinatorial(constraints = "a => b", include(a = true, b = false))]
fn impossible_include(a: bool, b: bool) {}

#[combinatorial(constraints = "a => b", known_failure(when = "a && !b"))]
fn impossible_known_failure(a: bool, b: bool) {}

fn main() {}
