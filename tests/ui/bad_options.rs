use ctest_macros::combinatorial;

#[combinatorial(strenght = 3, t = "2", seed = 1, seed = 2)]
fn several_at_once(a: bool) {}

#[combinatorial(t = 2 constraints = "a")]
fn no_comma(a: bool) {}

#[combinatorial(effort = "best", strategy = "fastest")]
fn unknown_choices(a: bool) {}

#[combinatorial(strength(3), include(a), known_failure(reason = "why"))]
fn malformed_lists(a: bool) {}

#[combinatorial(strength(3, [a, b]), include(a = true, a = false), known_failure(when = "a; b"))]
fn senseless_lists(a: bool, b: bool) {}

#[combinatorial(t = 0)]
fn no_strength(a: bool) {}

#[combinatorial(rows = "missing.tsv")]
fn no_file(a: bool) {}

fn main() {}
